//! Edits of single lines, gathered by the line of the old text that each belongs to.

use std::collections::BTreeMap;

use protocol::LineEdit;

use crate::source::{Line, lines};
use crate::text::habits::statement_text;

#[derive(Default)]
pub(super) struct Pad(BTreeMap<u32, Slot>);

#[derive(Default)]
struct Slot {
    /// What stands in place of the line.
    own: Vec<String>,
    /// New lines below it.
    added: Vec<String>,
}

impl Pad {
    fn slot(&mut self, line: Line) -> &mut Slot {
        self.0
            .entry(line.number)
            .or_insert_with(|| Slot { own: vec![line.text.to_owned()], added: Vec::new() })
    }

    /// Replaces slices of a line, which come in order.
    pub fn splice<'a>(
        &mut self,
        line: Line<'a>,
        parts: impl IntoIterator<Item = (&'a str, String)>,
    ) {
        let (mut text, mut done) = (String::new(), 0);
        for (old, new) in parts {
            let start = Line::offset(line.text, old);
            text.extend([&line.text[done..start], &new]);
            done = start + old.len();
        }
        self.slot(line).own = vec![text + &line.text[done..]];
    }

    /// Puts any number of statements in place of a line's own. Its comment stays.
    pub fn replace(&mut self, line: Line, statements: Vec<String>) {
        let old = statement_text(line).unwrap_or(line.text);
        let (indent, rest) = line.text.split_at(Line::offset(line.text, old));
        let rest = &rest[old.len()..];
        let mut own: Vec<_> =
            statements.iter().map(|statement| format!("{indent}{statement}")).collect();
        match (own.first_mut(), rest.find('#')) {
            (Some(first), _) => first.push_str(rest),
            (None, Some(comment)) => own.push(format!("{indent}{}", &rest[comment..])),
            (None, None) => {}
        }
        self.slot(line).own = own;
    }

    pub fn add_below(&mut self, line: Line, text: String) {
        self.slot(line).added.push(text);
    }

    pub fn edits(&self) -> Vec<LineEdit> {
        let edit = |(&line, Slot { own, added }): (&u32, &Slot)| LineEdit {
            line,
            lines: [&own[..], added].concat(),
        };
        self.0.iter().map(edit).collect()
    }
}

/// The text after its edits, as the editor would have it.
pub fn applied(text: &str, edits: &[LineEdit]) -> String {
    let (mut out, mut edits) = (String::new(), edits.iter().peekable());
    for line in lines(text.trim_start_matches('\u{FEFF}')) {
        match edits.next_if(|edit| edit.line == line.number) {
            Some(edit) => edit.lines.iter().for_each(|text| out.extend([text, "\n"])),
            None => out.extend([line.text, "\n"]),
        }
    }
    out
}
