//! KISS2, the state tables of the logic synthesis benchmarks: after `.i` and `.o`, one row a line,
//! with input bits, present state, next state and output bits. `.model NAME` opens a further table.

mod classes;
mod names;
mod patterns;
mod write;

use model::{Kind, Machine, Model, Report, StateIndex, SystemBuilder, Table};
use protocol::{Diagnostic, Severity, counted, grouped};
use rustc_hash::FxHashSet;

use crate::source::{Diagnostics, Line, lines, shortened};
use crate::{Document, normalize};
use names::NameComments;
pub(crate) use patterns::build_pattern_machine;
pub(crate) use write::write;

/// The name of the pattern of zero bits, as after `.o 0`.
const EMPTY_PATTERN: &str = "ε";

struct Row<'a> {
    input: &'a str,
    /// Nothing for `*`: every state.
    source: Option<StateIndex>,
    /// Nothing for `*`: the transition is left undefined.
    target: Option<StateIndex>,
    output: &'a str,
}

/// A number from a directive, with where it stands.
#[derive(Clone, Copy)]
struct Count<'a>(usize, Line<'a>, &'a str);

#[derive(Default)]
struct Draft<'a> {
    name: Option<&'a str>,
    first_line: Option<Line<'a>>,
    input_bits: Option<Count<'a>>,
    output_bits: Option<Count<'a>>,
    row_count: Option<Count<'a>>,
    state_count: Option<Count<'a>>,
    reset: Option<(Line<'a>, &'a str)>,
    states: SystemBuilder,
    rows: Vec<Row<'a>>,
    /// The line of each of `rows`.
    row_lines: Vec<Line<'a>>,
    names: NameComments<'a>,
}

pub(crate) fn read(text: &str, file_name: Option<&str>, report: Report) -> Document {
    let mut drafts = vec![Draft { name: file_name, ..Draft::default() }];
    let mut diagnostics = Diagnostics::default();
    for line in lines(text) {
        let content =
            line.text.split('#').next().unwrap_or_default().trim_start_matches('\u{FEFF}').trim();
        if let Some(name) = content.strip_prefix(".model") {
            drafts.pop_if(|draft| draft.input_bits.is_none() && draft.rows.is_empty());
            drafts.push(Draft {
                name: Some(name.trim()).filter(|name| !name.is_empty()),
                first_line: Some(line),
                ..Draft::default()
            });
        } else if let Some(Err(error)) = drafts.last_mut().map(|draft| draft.add(line, content)) {
            diagnostics.push(error);
        }
        if diagnostics.is_full() {
            break;
        }
    }
    let is_sound = diagnostics.errors() == 0;
    let built = drafts.into_iter().filter(|_| is_sound).map(|draft| draft.finish(report));
    let machines =
        built.filter_map(|machine| machine.map_err(|error| diagnostics.push(error)).ok());
    let machines: Vec<_> = machines.collect();
    if let Some(note) = machines.iter().find_map(explain_input_classes) {
        diagnostics.push(note);
    }
    Document::of_machines(machines.into_iter().map(Model::Machine).collect(), diagnostics)
}

/// Returns a note if some row's input is not the name of an input class.
fn explain_input_classes(machine: &Machine) -> Option<Diagnostic> {
    let names: FxHashSet<_> = machine.inputs.iter().map(String::as_str).collect();
    let row = machine.rows.as_ref()?.iter().find(|row| !names.contains(&*row.input))?;
    let message = format!(
        "Input vectors that behave alike in every state form one input, named by one pattern of \
         them. So {} has {}, and none is named {}. Downloads keep every row.",
        shortened(&machine.name),
        counted(machine.inputs.len(), "input"),
        shortened(&row.input)
    );
    Some(Diagnostic::new(Severity::Note, message))
}

impl<'a> Draft<'a> {
    fn add(&mut self, line: Line<'a>, content: &'a str) -> Result<(), Diagnostic> {
        if content.is_empty() {
            self.names.read_comment(line.text);
            return Ok(());
        }
        self.first_line.get_or_insert(line);
        let words: Vec<_> = content.split_whitespace().take(5).collect();
        let count = || match words[1..] {
            [word] if word.parse::<usize>().is_ok() => {
                Ok(word.parse().ok().map(|number| Count(number, line, word)))
            }
            _ => Err(line.error(content, format!("{} takes one whole number.", words[0]))),
        };
        match words[0].to_ascii_lowercase().as_str() {
            ".i" | ".o" if !self.rows.is_empty() => {
                return Err(
                    line.error(content, "A second table needs a line “.model NAME” before it.")
                );
            }
            ".i" => self.input_bits = count()?,
            ".o" => self.output_bits = count()?,
            ".p" => self.row_count = count()?,
            ".s" => self.state_count = count()?,
            ".r" => self.reset = words.get(1).map(|&state| (line, state)),
            ".e" | ".end" | ".start_kiss" | ".end_kiss" | ".ilb" | ".ob" | ".inputs"
            | ".outputs" | ".code" | ".type" | ".latch_order" => {}
            other if other.starts_with('.') => {
                return Err(
                    line.error(words[0], format!("KISS2 has no directive {}.", shortened(other)))
                );
            }
            _ => self.add_row(line, content, words)?,
        }
        Ok(())
    }

    fn add_row(
        &mut self,
        line: Line<'a>,
        content: &'a str,
        mut words: Vec<&'a str>,
    ) -> Result<(), Diagnostic> {
        let (Some(Count(inputs, ..)), Some(Count(outputs, ..))) =
            (self.input_bits, self.output_bits)
        else {
            return Err(line.error(
                content,
                "A KISS2 table starts with .i and .o, its numbers of input and output bits.",
            ));
        };
        words.splice(..0, (inputs == 0).then_some(&content[..0]));
        words.extend((outputs == 0).then_some(&content[..0]));
        let [input, source, target, output] = words[..] else {
            return Err(line
                .error(content, "A row has input bits, a state, the next state and output bits."));
        };
        for (bits, count, directive) in [(input, inputs, ".i"), (output, outputs, ".o")] {
            if bits.len() != count || !Machine::is_pattern(bits) {
                return Err(line
                    .error(bits, format!("Expected {count} of 0, 1 and -, as {directive} says.")));
            }
        }
        let [source, target] = [source, target].map(|name| {
            (name != "*").then(|| self.states.state(&normalize(self.names.get_state_name(name))))
        });
        self.rows.push(Row { input, source, target, output });
        self.row_lines.push(line);
        Ok(())
    }

    fn finish(mut self, report: Report) -> Result<Machine, Diagnostic> {
        let first_line = self.first_line.unwrap_or(Line { number: 1, text: "" });
        let miscount = |Count(stated, line, word): Count, found: usize, what: &str| {
            let cause = if found < stated { " Was it cut short?" } else { "" };
            let error = line.error(
                word,
                format!(
                    "This counts {} {what}, but the table has {}.{cause}",
                    grouped(stated),
                    grouped(found)
                ),
            );
            error.mended("Correct the count", line.place(word), found.to_string())
        };
        if let Some(count) = self.row_count.filter(|count| count.0 != self.rows.len()) {
            return Err(miscount(count, self.rows.len(), "rows"));
        }
        let first = self.rows.iter().find_map(|row| row.source.or(row.target));
        self.states.initial.push(
            first.ok_or_else(|| first_line.error(first_line.text, "This table has no rows."))?,
        );
        let mut states = self.states.finish(Kind::Lts, &normalize(self.name.unwrap_or("machine")));
        if let Some(count) = self.state_count.filter(|count| count.0 != states.state_count()) {
            return Err(miscount(count, states.state_count(), "states"));
        }
        let reset = self.reset.map(|(line, name)| {
            states
                .state_named(&normalize(self.names.get_state_name(name)))
                .ok_or_else(|| line.error(name, "No row has this state."))
        });
        states.initial[0] = reset.unwrap_or(Ok(states.initial[0]))?;
        if let Some(machine) = self.names.build_machine(&self.rows, &states) {
            return Ok(machine);
        }
        classes::build_machine(&self.rows, states, Table::MAX_CELLS, report).map_err(|error| {
            let message = error.format_message(|index| self.row_lines[index].number);
            match error.row() {
                Some(index) => self.row_lines[index].error(self.rows[index].input, message),
                None => first_line.error(first_line.text, message),
            }
        })
    }
}
