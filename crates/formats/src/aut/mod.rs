//! Aldebaran files, as CADP and mCRL2 write them: `des (initial, transitions, states)`, then one
//! `(source, label, target)` a line.
//!
//! A label may hold commas, brackets and quotes, so a line is read from both ends and the label
//! is what is left. This is the hot loop of every large file, hence no grammar library.

mod labels;
mod plain;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use model::{
    ActionIndex, GraphBuilder, Kind, MAX_STATES, MAX_TRANSITIONS, Model, Progress, Report,
    StateIndex, StateNames, TransitionSystem,
};
use protocol::{Diagnostic, Failure, Severity, grouped};

use crate::actions::ActionTable;
use crate::source::{Diagnostics, Line, lines, shortened, too_many_transitions};
use crate::{Document, ReadOptions, SilentLabel, normalize, written_actions};
use labels::Labels;

pub(crate) fn read(text: &str, options: &ReadOptions, report: Report) -> Document {
    let mut body = Body {
        text,
        at: 0,
        lines: 0,
        count: 0,
        graph: GraphBuilder::default(),
        labels: Labels::new(text),
        states: 0,
    };
    let header = match Header::read(body.next_line().unwrap_or(Line { number: 1, text })) {
        Ok(header) => header,
        Err(error) => return Document::failed(vec![error]),
    };
    // The shortest line has 8 bytes, so the file's size vouches for what is reserved.
    let room = text.len() / 8;
    (body.graph, body.states) = (
        GraphBuilder::with_capacity(header.states.min(room), header.transitions.min(room)),
        header.states,
    );
    let mut diagnostics = Diagnostics::default();
    while !diagnostics.is_full() {
        body.add_plain_lines(header.transitions);
        let Some(line) = body.next_line() else { break };
        body.count += 1;
        // Lines past the header's count are only counted, for the message.
        if body.count <= header.transitions {
            body.add(line).unwrap_or_else(|error| diagnostics.push(error));
        }
        if body.count.is_multiple_of(1 << 17) {
            report(Progress::Reading { bytes: body.at, total: text.len() });
        }
    }
    if body.count != header.transitions && !diagnostics.is_full() {
        diagnostics.push(header.miscount(body.count));
    }
    match diagnostics.errors() {
        0 => body.finish(&header, options),
        _ => Document::failed(diagnostics.finish()),
    }
}

struct Header<'a> {
    line: Line<'a>,
    initial: usize,
    transitions: usize,
    transitions_text: &'a str,
    states: usize,
}

impl<'a> Header<'a> {
    fn read(line: Line<'a>) -> Result<Self, Diagnostic> {
        let text = line.text.trim();
        let malformed = || {
            line.error(text, "An .aut file starts with des (initial state, transitions, states).")
        };
        let keyword = text.get(..3).filter(|word| word.eq_ignore_ascii_case("des"));
        let inside = keyword.and_then(|_| text[3..].trim().strip_prefix('(')?.strip_suffix(')'));
        let fields: Vec<_> = inside.ok_or_else(malformed)?.splitn(4, ',').map(str::trim).collect();
        let &[initial, transitions, states] = &fields[..] else { return Err(malformed()) };
        let header = Self {
            line,
            initial: number(line, initial)?,
            transitions: number(line, transitions)?,
            transitions_text: transitions,
            states: number(line, states)?,
        };
        if header.transitions > MAX_TRANSITIONS {
            Err(line.error(transitions, too_many_transitions()))
        } else if header.states > MAX_STATES {
            let limit = grouped(MAX_STATES);
            Err(line.error(states, format!("This is over the limit of {limit} states.")))
        } else if header.initial >= header.states {
            Err(no_such_state(line, initial, header.states))
        } else {
            Ok(header)
        }
    }

    fn miscount(&self, found: usize) -> Diagnostic {
        let cause = if found < self.transitions { " Was it cut short?" } else { "" };
        let message = format!(
            "The header counts {} transitions, but the file has {}.{cause}",
            grouped(self.transitions),
            grouped(found)
        );
        let place = self.line.place(self.transitions_text);
        Diagnostic::error(message).at(place).mended("Correct the header", place, found.to_string())
    }
}

struct Body<'a> {
    text: &'a str,
    /// How many bytes, lines and transitions have been read.
    at: usize,
    lines: u32,
    count: usize,
    /// Until the end, an edge's action is its label's number.
    graph: GraphBuilder,
    labels: Labels<'a>,
    states: usize,
}

impl<'a> Body<'a> {
    /// The next that is not blank.
    fn next_line(&mut self) -> Option<Line<'a>> {
        let (line, before) =
            (lines(&self.text[self.at..]).find(|line| !trim(line.text).is_empty())?, self.lines);
        let end = Line::offset(self.text, line.text) + line.text.len();
        self.at = self.text.len().min(end + 1 + usize::from(self.text[end..].starts_with("\r\n")));
        self.lines = before + line.number;
        Some(Line { number: self.lines, ..line })
    }

    /// A browser optimises a function only between its calls, so this one stops every thousand lines.
    #[inline(never)]
    fn add_plain_lines(&mut self, most: usize) {
        let (first, last) = (self.count, most.min(self.count | 1023));
        while self.count < last
            && let Some(line) = plain::line(self.text.as_bytes(), self.at)
                .filter(|line| (line.source.max(line.target) as usize) < self.states)
        {
            let action = ActionIndex(self.labels.intern(line.label.0, line.label.1));
            self.graph.add(StateIndex(line.source), action, StateIndex(line.target));
            (self.at, self.count) = (line.next, self.count + 1);
        }
        self.lines += (self.count - first) as u32;
    }

    fn add(&mut self, line: Line<'a>) -> Result<(), Diagnostic> {
        let text = trim(line.text);
        let malformed = || line.error(text, "A transition is written (source, \"label\", target).");
        let (source, label, target) = fields(text).ok_or_else(malformed)?;
        let (source, target) = (self.state(line, source)?, self.state(line, target)?);
        let label = unquoted(line, label)?;
        let action = ActionIndex(self.labels.intern(Line::offset(self.text, label), label.len()));
        self.graph.add(source, action, target);
        Ok(())
    }

    #[inline]
    fn state(&self, line: Line, text: &str) -> Result<StateIndex, Diagnostic> {
        match number(line, text)? {
            state if state < self.states => Ok(StateIndex::new(state)),
            _ => Err(no_such_state(line, text, self.states)),
        }
    }

    fn finish(mut self, header: &Header, options: &ReadOptions) -> Document {
        let usual = if self.labels.iter().any(|label| label == "tau") { "tau" } else { "i" };
        let labels = self.labels.iter().map(|label| (label, label == usual));
        let table = ActionTable::new(labels, options.silent, true);
        self.graph.rename_actions(|label| table.label_to_action[label.index()]);
        let system = TransitionSystem {
            kind: Kind::Lts,
            name: normalize(options.file_name.unwrap_or("model")).into_owned(),
            names: Rc::new(StateNames::Numbered),
            actions: table.actions.into(),
            label_sets: vec![Vec::new()],
            labelling: Vec::new(),
            initial: vec![StateIndex::new(header.initial)],
            graph: self.graph.finish(self.states),
            pins: BTreeMap::new(),
        };
        let is_silent_i = |(label, is_silent): &(String, bool)| *is_silent && label == "i";
        let has_silent_i = usual == "i" && table.listed_labels.iter().any(is_silent_i);
        Document {
            diagnostics: table.warnings.into_iter().chain(repeats(header, &system)).collect(),
            models: vec![Model::System(system)],
            silent_label: if has_silent_i { SilentLabel::I } else { SilentLabel::Tau },
            labels: table.listed_labels,
            ..Document::default()
        }
    }
}

fn repeats(header: &Header, system: &TransitionSystem) -> Option<Diagnostic> {
    let (listed, distinct) = (header.transitions, system.transition_count());
    let message = format!(
        "The file lists {} transitions, of which {} are distinct. A repeat counts once.",
        grouped(listed),
        grouped(distinct)
    );
    (listed > distinct).then(|| Diagnostic::new(Severity::Note, message))
}

/// `str::trim`, but quick where there is plainly nothing to trim.
#[inline]
fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

#[inline]
fn fields(text: &str) -> Option<(&str, &str, &str)> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?;
    let first = inside.bytes().position(|byte| byte == b',')?;
    let last = inside.bytes().rposition(|byte| byte == b',').filter(|&last| last > first)?;
    Some((trim(&inside[..first]), trim(&inside[first + 1..last]), trim(&inside[last + 1..])))
}

#[inline]
fn unquoted<'a>(line: Line, label: &'a str) -> Result<&'a str, Diagnostic> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    match label.strip_prefix(QUOTES) {
        Some(rest) => {
            rest.strip_suffix(QUOTES).ok_or_else(|| line.error(label, "This quote is not closed."))
        }
        None if label.is_empty() => Err(line.error(label, "This transition has no label.")),
        None if label.ends_with(QUOTES) => Err(line.error(label, "This quote was never opened.")),
        None => Ok(label),
    }
}

/// A number too large for any limit reads as the largest there is.
#[inline]
fn number(line: Line, text: &str) -> Result<usize, Diagnostic> {
    text.parse::<u32>().map(|number| number as usize).or_else(|error| {
        if *error.kind() == std::num::IntErrorKind::PosOverflow {
            Ok(usize::MAX)
        } else if text.contains('/') {
            let message = "This is mCRL2's probabilistic .aut dialect, which has a distribution \
                           in place of a state. Only plain .aut files can be read.";
            Err(line.error(text, message))
        } else {
            Err(line.error(text, format!("Expected a whole number, not “{}”.", shortened(text))))
        }
    })
}

#[cold]
fn no_such_state(line: Line, text: &str, states: usize) -> Diagnostic {
    let (state, count) = (shortened(text), grouped(states));
    let message = format!("There is no state {state}: the header counts {count}, numbered from 0.");
    line.error(text, message)
}

pub(crate) fn write(
    system: &TransitionSystem,
    silent_label: SilentLabel,
) -> Result<String, Failure> {
    if system.kind == Kind::Kripke {
        return Err(Failure::new("An .aut file cannot hold the labels of a kripke model."));
    }
    let has_tau = system.graph.transitions().any(|(_, edge)| edge.action == ActionIndex::TAU);
    let mut actions = written_actions(system, |name| name == "tau" || (name == "i" && !has_tau));
    if silent_label == SilentLabel::I {
        actions[ActionIndex::TAU.index()] = "i".to_owned();
    }
    let (transitions, states) = (system.transition_count(), system.state_count());
    let mut out = format!("des ({},{transitions},{states})\n", system.initial[0].0);
    for (source, edge) in system.graph.transitions() {
        let _ =
            writeln!(out, "({},\"{}\",{})", source.0, actions[edge.action.index()], edge.target.0);
    }
    Ok(out)
}
