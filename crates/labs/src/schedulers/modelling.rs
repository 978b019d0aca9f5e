//! Holding a student's probabilistic system to a given one.

use std::collections::BTreeSet;

use model::{Budget, Flavour, Model, Probabilistic};
use protocol::{Diagnostic, Rich};
use scene::rich;
use schedulers::{Alphabet, Process, strong};

use super::speech::Speech;
use crate::obstacle::Obstacle;
use crate::topic::Relation;

pub(super) const RELATIONS: &[Relation] = &[Relation {
    id: "schedulers",
    phrase: |model| (model.flavour() == Some(Flavour::Piots)).then_some("every scheduler"),
    difference,
}];

fn difference(both: [&Model; 2], budget: &mut Budget) -> Result<Option<Rich>, Obstacle> {
    let [yours, given] =
        both.map(|model| model.probabilistic().expect("the topic accepts only these"));
    if !interface(yours).is_subset(&interface(given)) {
        return Err(Obstacle::Located(Diagnostic::error(
            "Your port lines may list only the actions of the given model, each at the same port.",
        )));
    }
    let alphabet = Alphabet::of(given);
    let witness = strong::witness(
        [&Process::new(yours, &alphabet), &Process::new(given, &alphabet)],
        budget,
    )?;
    let reason = |trace: Vec<_>| {
        rich!(
            "The trace {} has another probability in the given model.",
            Speech::new(&alphabet).format_full_trace(&trace)
        )
    };
    Ok(witness.map(|witness| {
        witness.trace.map_or_else(|| "Their outputs have other probabilities.".into(), reason)
    }))
}

fn interface(model: &Probabilistic) -> BTreeSet<(&String, Option<&String>)> {
    model
        .system
        .actions
        .iter()
        .zip(model.port_of.iter().map(|port| port.map(|port| &model.ports[port.index()])))
        .collect()
}
