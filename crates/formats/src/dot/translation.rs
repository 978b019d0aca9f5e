//! The kinds with probabilities or clocks are translated to model text, whose reader checks them.

use std::fmt::{Arguments, Write};

use model::{Model, StateIndex};
use protocol::{MAX_FILE_BYTES, Place};

use super::automaton::Automaton;
use super::label::unescape;
use super::names::choose_names_from_labels;
use super::read::Context;
use crate::source::{Line, lines};
use crate::text::{quoted, read_statements};

pub(super) struct Translation<'n> {
    names: &'n [String],
    /// One statement a line.
    text: String,
    /// For each statement, the byte offset in the DOT file of what it translates.
    offsets: Vec<u32>,
}

impl<'n> Translation<'n> {
    /// Starts with the header, the states and the initial state.
    pub fn new(
        automaton: &Automaton,
        kind: &str,
        names: &'n [String],
        is_state: impl Fn(StateIndex) -> bool,
        context: &mut Context,
    ) -> Option<Self> {
        let initial = automaton.get_single_initial(&mut context.reporter)?;
        let mut translation = Self { names, text: String::new(), offsets: Vec::new() };
        let header = format_args!("{kind} {}", quoted(&automaton.name));
        translation.add_statement(automaton.offset, header);
        for index in StateIndex::range(names.len()).filter(|&index| is_state(index)) {
            let state = &automaton.states[index.index()];
            let name = quoted(&names[index.index()]);
            translation.add_statement(state.offset, format_args!("state {name}"));
            if let Some((x, y)) = state.pin {
                translation.add_statement(state.offset, format_args!("at {name} ({x}, {y})"));
            }
        }
        let initial = quoted(&names[initial.index()]);
        translation.add_statement(automaton.offset, format_args!("init {initial}"));
        Some(translation)
    }

    pub fn add_statement(&mut self, offset: u32, statement: Arguments) {
        if !self.is_too_large() {
            let _ = writeln!(self.text, "{statement}");
            self.offsets.push(offset);
        }
    }

    /// Every transition repeats two names, which the DOT file may give only once.
    fn is_too_large(&self) -> bool {
        self.text.len() > MAX_FILE_BYTES
    }

    pub fn add_transition(
        &mut self,
        offset: u32,
        source: StateIndex,
        target: StateIndex,
        label: &str,
    ) {
        if self.is_too_large() {
            return;
        }
        let [source, target] = [source, target].map(|state| quoted(&self.names[state.index()]));
        self.add_statement(offset, format_args!("{source} -> {target} : {label}"));
    }

    pub fn finish(self, Context { reporter, document, .. }: &mut Context) -> Option<Model> {
        if self.is_too_large() {
            let limit = MAX_FILE_BYTES / 1_000_000;
            let message = format!("As model text, this graph is over the limit of {limit} MB.");
            return reporter.fail(self.offsets[0], message);
        }
        let statements = lines(&self.text)
            .zip(&self.offsets)
            .map(|(line, &offset)| Line { number: reporter.get_line_number(offset), ..line });
        let mut result = read_statements(reporter.text, statements);
        // Line numbers are those of the DOT file, but columns are those of the translation.
        let relocate = |place: &mut Place| {
            let line = reporter.get_line(place.line);
            *place = line.place(line.text.trim());
        };
        for diagnostic in &mut result.diagnostics {
            diagnostic.place.iter_mut().for_each(relocate);
            diagnostic.mend = None;
        }
        let origins = result.origins.values_mut().flat_map(|origin| {
            std::iter::once(&mut origin.header).chain(origin.actions.iter_mut().flatten())
        });
        for place in origins.chain(result.edge_places.values_mut().flatten()) {
            *place = Place { line: place.line, column: 1, end: 1 };
        }
        result.diagnostics.into_iter().for_each(|diagnostic| reporter.diagnostics.push(diagnostic));
        document.origins.extend(result.origins);
        document.edge_places.extend(result.edge_places);
        result.models.into_iter().next()
    }
}

/// Reads a graph that Discern wrote, whose labels and `statements` are model text.
pub(super) fn build_declared(
    automaton: &Automaton,
    kind: &str,
    statements: &[String],
    context: &mut Context,
) -> Option<Model> {
    context.reserve_transitions(automaton, |_| 1)?;
    let names = choose_names_from_labels(automaton, &mut context.reporter);
    let mut translation = Translation::new(automaton, kind, &names, |_| true, context)?;
    for statement in statements {
        translation.add_statement(automaton.offset, format_args!("{}", unescape(statement)));
    }
    let labels: Vec<_> =
        automaton.labels.iter().map(|label| unescape(&label.lines.join(" "))).collect();
    for edge in &automaton.transitions {
        let label = &labels[edge.label as usize];
        translation.add_transition(edge.offset, edge.source, edge.target, label);
    }
    translation.finish(context)
}
