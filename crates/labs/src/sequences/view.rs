//! A machine's picture, and the short names that its long outputs get in it.

use std::collections::BTreeMap;

use model::{InputIndex, Machine, Response, StateIndex, TransitionSystem};
use protocol::counted;
use scene::{Layout, Room};

use super::subject::MOST_INPUTS;
use crate::drawing::{Drawing, Focus};

/// Past these, a machine is of more use as a table.
const MAX_DRAWN_STATES: usize = 32;
const MAX_DRAWN_ARROWS: usize = 150;
/// Past this many transitions, an arrow is labelled with their count.
const MAX_LABELLED_TRANSITIONS: usize = 5 * Layout::MAX_ARROWS;
/// Learned protocols have outputs as long as a sentence. Those are numbered, with a key.
const LONGEST_OUTPUT: usize = 14;

pub(super) struct View {
    /// Has the states' names, and their transitions if it is drawn.
    pub system: TransitionSystem,
    pub drawing: Option<Drawing>,
    /// Short names for the outputs, if their own are too long.
    pub aliases: Option<Vec<String>>,
    /// Whether arrows list their transitions. Otherwise they have only a count.
    is_labelled: bool,
}

impl View {
    pub fn new(machine: &Machine, room: Room) -> Self {
        if machine.table.state_count() > MAX_DRAWN_STATES {
            let system = machine.as_system(false);
            return Self { system, drawing: None, aliases: None, is_labelled: false };
        }
        let is_labelled = machine.table.input_count() <= MOST_INPUTS
            || machine.estimate_transition_count() <= MAX_LABELLED_TRANSITIONS;
        let is_wordy = machine.outputs.iter().any(|output| output.chars().count() > LONGEST_OUTPUT);
        let aliases: Option<Vec<_>> = (is_labelled && is_wordy)
            .then(|| (1..=machine.outputs.len()).map(|number| format!("o{number}")).collect());
        let system = if is_labelled {
            build_labelled_system(machine, aliases.as_ref().unwrap_or(&machine.outputs))
        } else {
            build_counted_system(machine)
        };
        let mut arrows = system.steps_where(&system.states().collect::<Vec<_>>(), |_, _| true);
        arrows.sort();
        arrows.dedup();
        let drawing =
            (arrows.len() <= MAX_DRAWN_ARROWS).then(|| Drawing::of(&system, room)).flatten();
        Self { system, drawing, aliases, is_labelled }
    }

    /// Adds the transition of `machine` from `source` on `input` to `focus`, if it is defined.
    pub fn highlight_transition(
        &self,
        machine: &Machine,
        focus: Focus,
        source: StateIndex,
        input: InputIndex,
    ) -> Focus {
        let Some(response) = machine.table.get(source, input) else { return focus };
        let step = (source, response.target);
        if !self.is_labelled {
            return focus.with_steps([step]);
        }
        let outputs = self.aliases.as_ref().unwrap_or(&machine.outputs);
        let name = &machine.inputs[input.index()];
        if machine.rows.is_none() || machine.table.input_count() <= MOST_INPUTS {
            return focus.with_keyed_transitions([(step, format_label(name, response, outputs))]);
        }
        // The labels are the file's rows, and an input class can match several of them.
        let rows = machine.list_transitions().filter(|&(state, pattern, row)| {
            (state, row.target) == step && is_overlapping(pattern, name)
        });
        focus.with_keyed_transitions(
            rows.map(|(_, pattern, row)| (step, format_label(pattern, row, outputs))),
        )
    }
}

/// Whether some bit vector matches both patterns.
fn is_overlapping(first: &str, second: &str) -> bool {
    first.chars().zip(second.chars()).all(|bits| !matches!(bits, ('0', '1') | ('1', '0')))
}

fn format_label(input: &str, response: Response, outputs: &[String]) -> String {
    format!("{input}/{}", outputs[response.output.index()])
}

/// The labels have the input classes, as the buttons and the table do, if those are few. Otherwise
/// they have the file's rows, of which there can be far fewer.
fn build_labelled_system(machine: &Machine, outputs: &[String]) -> TransitionSystem {
    let to_edge =
        |input: &str, response: Response| (format_label(input, response, outputs), response.target);
    machine.to_labelled_system(|state| {
        if machine.table.input_count() <= MOST_INPUTS {
            let leaving = machine.table.leaving(state);
            leaving
                .map(|(input, response)| to_edge(&machine.inputs[input.index()], response))
                .collect()
        } else {
            let leaving = machine.list_transitions().filter(|&(source, ..)| source == state);
            leaving.map(|(_, input, response)| to_edge(input, response)).collect()
        }
    })
}

fn build_counted_system(machine: &Machine) -> TransitionSystem {
    let mut counts = vec![BTreeMap::<StateIndex, usize>::new(); machine.table.state_count()];
    for (source, _, response) in machine.list_transitions() {
        *counts[source.index()].entry(response.target).or_default() += 1;
    }
    machine.to_labelled_system(|state| {
        let counts = counts[state.index()].iter();
        counts.map(|(&target, &count)| (counted(count, "transition"), target)).collect()
    })
}
