//! Graphs that are read as labelled transition systems or Kripke structures.

use indexmap::IndexSet;
use model::{ActionIndex, Kind, StateIndex, SystemBuilder, TransitionSystem, fresh_name};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::automaton::{Automaton, EdgeLabel, State};
use super::label::{parse_propositions, parse_set_label, split_items, unescape};
use super::names::{choose_names, choose_names_from_labels, is_redundant};
use super::read::Context;
use crate::actions::ActionTable;

pub(super) const SILENT_LABEL: &str = "τ";

pub(super) fn is_silent_label(name: &str) -> bool {
    matches!(name, SILENT_LABEL | "tau" | "ε" | "ϵ" | "epsilon" | "λ")
}

/// The actions that a label names, each with whether it is silent by default.
fn parse_actions(automaton: &Automaton, label: &EdgeLabel) -> Vec<(String, bool)> {
    if automaton.declared_kind.is_some() && label.is_present {
        let text = label.lines.join(" ");
        return vec![(unescape(&text), text == SILENT_LABEL)];
    }
    let mut names: Vec<_> = split_items(&label.lines).into_iter().map(unescape).collect();
    if names.is_empty() {
        names.push(SILENT_LABEL.to_owned());
    }
    let add_visibility = |name: String| {
        let is_silent = is_silent_label(&name);
        (name, is_silent)
    };
    names.into_iter().map(add_visibility).collect()
}

fn add_transitions(
    automaton: &Automaton,
    builder: &mut SystemBuilder,
    context: &mut Context,
) -> Option<Vec<String>> {
    let mut distinct = IndexSet::<(String, bool), FxBuildHasher>::default();
    let mut label_to_items = Vec::new();
    for label in &automaton.labels {
        let actions = parse_actions(automaton, label).into_iter();
        label_to_items.push(Vec::from_iter(actions.map(|action| distinct.insert_full(action).0)));
    }
    context.reserve_transitions(automaton, |label| label_to_items[label].len())?;
    let items = distinct.iter().map(|(name, is_silent)| (name.as_str(), *is_silent));
    let table = ActionTable::new(items, context.options.silent, automaton.declared_kind.is_none());
    for name in &table.actions[1..] {
        builder.visible_action(name);
    }
    for transition in &automaton.transitions {
        for &item in &label_to_items[transition.label as usize] {
            builder.graph.add(transition.source, table.label_to_action[item], transition.target);
        }
    }
    context.document.labels.extend(table.listed_labels);
    table.warnings.into_iter().for_each(|warning| context.reporter.diagnostics.push(warning));
    Some(table.actions)
}

pub(super) fn build_lts(automaton: &Automaton, context: &mut Context) -> Option<TransitionSystem> {
    let names = choose_names_from_labels(automaton, &mut context.reporter);
    let mut builder = automaton.create_builder(&names);
    let actions = add_transitions(automaton, &mut builder, context)?;
    if let Some(label) = automaton.labels.iter().find(|label| label.lines.is_empty())
        && automaton.declared_kind.is_none()
    {
        context.reporter.add_note(label.offset, "An edge without a label is a silent step.");
    }
    add_accepting_loops(automaton, &actions, &mut builder, context);
    if let [_, (_, offset), ..] = automaton.initial[..] {
        let name = join_initial_states(&names, &mut builder);
        let message = format!(
            "An lts has one initial state, so a new state {name} has a silent step to each of \
             those that are marked."
        );
        context.reporter.add_note(offset, message);
    }
    Some(finish_system(automaton, builder, Kind::Lts))
}

fn add_accepting_loops(
    automaton: &Automaton,
    actions: &[String],
    builder: &mut SystemBuilder,
    context: &mut Context,
) {
    let Some(first) = automaton.states.iter().find(|state| state.is_accepting) else { return };
    let taken: FxHashSet<_> = actions.iter().map(String::as_str).collect();
    let name = fresh_name("accept", |name| taken.contains(name));
    let action = builder.visible_action(&name);
    for (index, state) in StateIndex::range(automaton.states.len()).zip(&automaton.states) {
        if state.is_accepting {
            builder.graph.add(index, action, index);
        }
    }
    let message = format!("Each accepting state has a loop on the new action {name}.");
    context.reporter.add_note(first.offset, message);
}

/// Returns the name of the new initial state.
fn join_initial_states(names: &[String], builder: &mut SystemBuilder) -> String {
    let taken: FxHashSet<_> = names.iter().map(String::as_str).collect();
    let name = fresh_name("start", |name| taken.contains(name));
    let start = builder.state(&name);
    for target in std::mem::replace(&mut builder.initial, vec![start]) {
        builder.graph.add(start, ActionIndex::TAU, target);
    }
    name
}

pub(super) fn has_sets(automaton: &Automaton) -> bool {
    automaton.states.iter().any(|state| parse_set_label(&state.label).is_some())
}

pub(super) fn build_kripke(
    automaton: &Automaton,
    context: &mut Context,
) -> Option<TransitionSystem> {
    let has_sets = has_sets(automaton);
    let parse_label = |state: &State| {
        if has_sets || is_redundant(&state.label, state) {
            return parse_set_label(&state.label).unwrap_or((state.label.clone(), Vec::new()));
        }
        // The kind was chosen by the user, so the labels list propositions without braces.
        let (title, list) = state.label.split_once('\n').unwrap_or(("", &state.label));
        (title.to_owned(), parse_propositions(list))
    };
    let labels: Vec<_> = automaton.states.iter().map(parse_label).collect();
    let titles = labels.iter().map(|(title, _)| title.as_str());
    let names = choose_names(automaton, titles, &mut context.reporter);
    let mut builder = automaton.create_builder(&names);
    for (state, (_, propositions)) in StateIndex::range(labels.len()).zip(&labels) {
        let set = builder.label_set(propositions);
        builder.label(state, set);
    }
    // No action of a Kripke structure is observed, so there is no choice of silent ones to offer.
    let listed_count = context.document.labels.len();
    add_transitions(automaton, &mut builder, context)?;
    context.document.labels.truncate(listed_count);
    context.report_unused_acceptance(automaton);
    Some(finish_system(automaton, builder, Kind::Kripke))
}

fn finish_system(automaton: &Automaton, builder: SystemBuilder, kind: Kind) -> TransitionSystem {
    TransitionSystem { pins: automaton.collect_pins(), ..builder.finish(kind, &automaton.name) }
}
