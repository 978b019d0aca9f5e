//! Decides from a graph's labels which kind of model it is.

use protocol::{DotKind, DotReading};

use super::automaton::{Automaton, EdgeLabel};
use super::label::{parse_mealy_label, split_at_slash};
use super::mealy::{self, StateOutput};
use super::{mdp, system};

/// The kinds that are read from DOT only where Discern wrote them.
const DECLARED_KINDS: [&str; 6] = ["plts", "piots", "scheduler", "npa", "mdp", "timed"];

#[derive(Clone, Copy)]
pub(super) enum Interpretation {
    Mealy,
    Moore(StateOutput),
    Mdp,
    Kripke,
    Lts,
    /// One of [`DECLARED_KINDS`].
    Declared(&'static str),
}

pub(super) fn choose_interpretation(
    automaton: &Automaton,
    requested: Option<DotKind>,
) -> Interpretation {
    let declared = automaton.declared_kind.as_deref().unwrap_or_default();
    let is_overridden = requested.is_some_and(|kind| kind.keyword() != declared);
    if !is_overridden && let Some(kind) = DECLARED_KINDS.iter().find(|kind| **kind == declared) {
        return Interpretation::Declared(kind);
    }
    match requested.or(DotKind::from_keyword(declared)) {
        Some(DotKind::Mealy) if mealy::parse_labels(automaton).is_ok() => Interpretation::Mealy,
        Some(DotKind::Mealy) => {
            mealy::find_state_output(automaton).map_or(Interpretation::Mealy, Interpretation::Moore)
        }
        Some(DotKind::Mdp) => Interpretation::Mdp,
        Some(DotKind::Kripke) => Interpretation::Kripke,
        Some(DotKind::Lts) => Interpretation::Lts,
        None => detect_interpretation(automaton),
    }
}

fn detect_interpretation(automaton: &Automaton) -> Interpretation {
    let is_mealy = mealy::parse_labels(automaton).is_ok();
    if mdp::has_probabilities(automaton, is_mealy) {
        return Interpretation::Mdp;
    }
    let is_explicit = |label: &EdgeLabel| {
        label.is_html || label.lines.iter().any(|line| split_at_slash(line).is_some())
    };
    if is_mealy && automaton.labels.iter().any(is_explicit) {
        return Interpretation::Mealy;
    }
    if automaton.labels.iter().all(|label| label.lines.is_empty()) && system::has_sets(automaton) {
        return Interpretation::Kripke;
    }
    // Without a slash, two lines are two inputs where states have outputs, or else input and output.
    match mealy::find_state_output(automaton) {
        Some(location) if mealy::is_deterministic(automaton) => Interpretation::Moore(location),
        None if is_mealy => Interpretation::Mealy,
        _ => Interpretation::Lts,
    }
}

/// Says how the graph was read, for the page and the API.
pub(super) fn describe_reading(
    automaton: &Automaton,
    interpretation: Interpretation,
) -> DotReading {
    let (kind, explanation) = match interpretation {
        Interpretation::Mealy => ("mealy", "Each label is an input and an output."),
        Interpretation::Moore(StateOutput::Acceptance) => (
            "mealy",
            "Each label is an input. The output is accept or reject, as its target state is \
             accepting or not.",
        ),
        Interpretation::Moore(_) => {
            ("mealy", "Each label is an input. The output is the one written on its target state.")
        }
        Interpretation::Mdp => (
            "mdp",
            "Probabilities are 1 and rewards are 0 unless a label gives them. The discount is 0.9.",
        ),
        Interpretation::Kripke => ("kripke", "Each state's label is a set of atomic propositions."),
        Interpretation::Lts => ("lts", "Each label is an action."),
        Interpretation::Declared(kind) => (kind, "The file declares this kind."),
    };
    let mut explanation = explanation.to_owned();
    if matches!(interpretation, Interpretation::Lts) && automaton.declared_kind.is_none() {
        explanation += &explain_missing_output(automaton).unwrap_or_default();
    }
    DotReading { model: automaton.name.clone(), kind: kind.to_owned(), explanation }
}

/// A Mealy machine with one mistyped label would otherwise be an lts for no visible reason.
fn explain_missing_output(automaton: &Automaton) -> Option<String> {
    automaton.labels.iter().find(|label| parse_mealy_label(&label.lines).is_some())?;
    let label = mealy::parse_labels(automaton).err()?;
    let subject = if label.lines.is_empty() { "an edge without a label" } else { &label.quote() };
    Some(format!(" It is not a Mealy machine, because {subject} has no output."))
}
