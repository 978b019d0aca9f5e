//! Graphs that are read as Mealy machines: with outputs on their edges, or on their states.

use model::{Kind, Machine, MachineBuilder, Unbuildable};
use protocol::{Diagnostic, MAX_FILE_BYTES};
use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::{Automaton, EdgeLabel, Transition};
use super::label::{parse_mealy_label, parse_moore_label, split_items, unescape};
use super::names::{self, choose_names, choose_names_from_labels, collect_ids};
use super::read::Context;
use super::system::is_silent_label;
use crate::kiss2::build_pattern_machine;
use crate::machine_errors;

/// For each label, its outputs, each with its inputs.
type Pairs = Vec<Vec<(Vec<String>, String)>>;

/// Where the outputs of a machine's states are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StateOutput {
    /// After the name, as in `q | out`.
    Field,
    Acceptance,
    WholeLabel,
}

/// Fails with the first label that is not `input/output`.
pub(super) fn parse_labels(automaton: &Automaton) -> Result<Pairs, &EdgeLabel> {
    automaton.labels.iter().map(|label| parse_mealy_label(&label.lines).ok_or(label)).collect()
}

pub(super) fn find_state_output(automaton: &Automaton) -> Option<StateOutput> {
    let states = &automaton.states;
    if states.iter().all(|state| parse_moore_label(&state.label).is_some()) {
        return Some(StateOutput::Field);
    }
    if automaton.has_accepting_state() {
        return Some(StateOutput::Acceptance);
    }
    // Labels that repeat cannot be names.
    let distinct: FxHashSet<_> = states.iter().map(|state| &state.label).collect();
    let is_informative = states.iter().all(|state| !names::is_redundant(&state.label, state));
    (is_informative && (2..states.len()).contains(&distinct.len()))
        .then_some(StateOutput::WholeLabel)
}

/// Whether there is one initial state, no silent step, and one target for each state and input.
pub(super) fn is_deterministic(automaton: &Automaton) -> bool {
    let inputs: Vec<_> = automaton.labels.iter().map(|label| split_items(&label.lines)).collect();
    let is_silent = |items: &Vec<&str>| {
        items.is_empty() || items.iter().any(|item| is_silent_label(&unescape(item)))
    };
    if automaton.initial.len() > 1 || inputs.iter().any(is_silent) {
        return false;
    }
    let mut targets = FxHashMap::default();
    automaton.transitions.iter().all(|transition| {
        inputs[transition.label as usize].iter().all(|&input| {
            *targets.entry((transition.source, input)).or_insert(transition.target)
                == transition.target
        })
    })
}

pub(super) fn build_from_edges(automaton: &Automaton, context: &mut Context) -> Option<Machine> {
    let pairs = match parse_labels(automaton) {
        Ok(pairs) => pairs,
        Err(label) => {
            let subject = if label.lines.is_empty() { "An empty label" } else { &label.quote() };
            let message = format!("{subject} is not “input / output”, as a Mealy machine needs.");
            return context.reporter.fail(label.offset, message);
        }
    };
    let count_inputs = |label: usize| pairs[label].iter().map(|(inputs, _)| inputs.len()).sum();
    context.reserve_transitions(automaton, count_inputs)?;
    check_output_size(automaton, context, |transition| {
        let groups = pairs[transition.label as usize].iter();
        groups.map(|(inputs, output)| inputs.len() as u64 * output.len() as u64).sum()
    })?;
    let mut builder = MachineBuilder::default();
    for transition in &automaton.transitions {
        for (inputs, output) in &pairs[transition.label as usize] {
            for input in inputs {
                builder.add(transition.source, input, output, transition.target, transition.offset);
            }
        }
    }
    let names = collect_ids(automaton);
    let titles = automaton.states.iter().map(|state| &*state.label);
    names::report_unused_title(automaton, titles, &names, &mut context.reporter);
    context.report_unused_acceptance(automaton);
    finish_machine(automaton, builder, &names, context)
}

/// Each transition gives the output of its target.
pub(super) fn build_from_states(
    automaton: &Automaton,
    location: StateOutput,
    context: &mut Context,
) -> Option<Machine> {
    if let Some(label) = automaton.labels.iter().find(|label| label.lines.is_empty()) {
        let message = "This edge has no label, and a Mealy machine needs an input on each.";
        return context.reporter.fail(label.offset, message);
    }
    let parse_inputs =
        |label: &EdgeLabel| split_items(&label.lines).into_iter().map(unescape).collect();
    let inputs: Vec<Vec<String>> = automaton.labels.iter().map(parse_inputs).collect();
    context.reserve_transitions(automaton, |label| inputs[label].len())?;
    let (names, outputs) = collect_names_and_outputs(automaton, location, context);
    check_output_size(automaton, context, |transition| {
        let output = &outputs[transition.target.index()];
        inputs[transition.label as usize].len() as u64 * output.len() as u64
    })?;
    let mut builder = MachineBuilder::default();
    for transition in &automaton.transitions {
        let output = &outputs[transition.target.index()];
        for input in &inputs[transition.label as usize] {
            builder.add(transition.source, input, output, transition.target, transition.offset);
        }
    }
    if location != StateOutput::Acceptance {
        context.report_unused_acceptance(automaton);
    }
    finish_machine(automaton, builder, &names, context)
}

/// An output that the file gives once is repeated for each input.
fn check_output_size(
    automaton: &Automaton,
    context: &mut Context,
    measure: impl Fn(&Transition) -> u64,
) -> Option<()> {
    if automaton.transitions.iter().map(measure).sum::<u64>() <= MAX_FILE_BYTES as u64 {
        return Some(());
    }
    let limit = MAX_FILE_BYTES / 1_000_000;
    let message = format!("The outputs of all transitions are over the limit of {limit} MB.");
    context.reporter.fail(automaton.offset, message)
}

fn collect_names_and_outputs(
    automaton: &Automaton,
    location: StateOutput,
    Context { reporter, .. }: &mut Context,
) -> (Vec<String>, Vec<String>) {
    let states = automaton.states.iter();
    match location {
        StateOutput::Field => {
            let (titles, outputs): (Vec<_>, _) =
                states.filter_map(|state| parse_moore_label(&state.label)).unzip();
            (choose_names(automaton, titles.into_iter(), reporter), outputs)
        }
        StateOutput::Acceptance => {
            let outputs = states.map(|state| if state.is_accepting { "accept" } else { "reject" });
            (choose_names_from_labels(automaton, reporter), outputs.map(str::to_owned).collect())
        }
        StateOutput::WholeLabel => {
            (collect_ids(automaton), states.map(|state| unescape(&state.label)).collect())
        }
    }
}

fn finish_machine(
    automaton: &Automaton,
    builder: MachineBuilder<u32>,
    names: &[String],
    context: &mut Context,
) -> Option<Machine> {
    automaton.get_single_initial(&mut context.reporter)?;
    let mut states = automaton.create_builder(names).finish(Kind::Lts, &automaton.name);
    states.pins = automaton.collect_pins();
    if automaton.has_bit_patterns {
        let Context { reporter, remaining_cells, .. } = context;
        let locate = |offset, message| Diagnostic::error(message).at(reporter.locate(offset));
        return build_pattern_machine(&builder, states, remaining_cells, automaton.offset, locate)
            .map_err(|error| reporter.diagnostics.push(error))
            .ok();
    }
    let problem = match builder.finish(states, &mut context.remaining_cells) {
        Ok(machine) => return Some(machine),
        Err(problem) => problem,
    };
    let is_nondeterministic = matches!(problem, Unbuildable::Conflicts(_));
    let advice = if is_nondeterministic { " Read the file as an lts instead." } else { "" };
    let mut diagnostics = std::mem::take(&mut context.reporter.diagnostics);
    let locate = |offset, message: String| {
        Diagnostic::error(message + advice).at(context.reporter.locate(offset))
    };
    machine_errors(problem, automaton.offset, locate, &mut diagnostics);
    context.reporter.diagnostics = diagnostics;
    None
}
