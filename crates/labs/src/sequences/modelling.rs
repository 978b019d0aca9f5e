//! Holding a student's machine to a given one.

use model::{Budget, Machine};
use protocol::{Diagnostic, Rich};
use scene::{rich, text};
use sequences::equivalence::{Comparison, Witness, compare_machines};

use crate::obstacle::Obstacle;
use crate::stutter::modelling::trace_difference;
use crate::topic::Relation;

pub(super) const RELATIONS: &[Relation] = &[Relation {
    id: "outputs",
    phrase: |_| Some("their outputs on every input sequence"),
    difference: |both, budget| {
        let machines = both.map(|model| model.machine().expect("the topic accepts only machines"));
        if machines.iter().any(|machine| machine.rows.is_some()) {
            return find_pattern_difference(machines, budget);
        }
        trace_difference(machines.map(|machine| machine.as_system(true)).each_ref(), false, budget)
    },
}];

/// Where the answer depends on don't-care bits, neither a yes nor a no is certain.
fn find_pattern_difference(
    machines: [&Machine; 2],
    budget: &mut Budget,
) -> Result<Option<Rich>, Obstacle> {
    match compare_machines(machines, budget)? {
        Comparison::Equivalent => Ok(None),
        Comparison::Different(witness) => Ok(Some(describe_witness(&witness))),
        Comparison::Overlapping(witness) => Err(rich!(
            "{} Whether those are equal depends on a don't-care bit, so the models are neither \
             certain to agree nor certain to differ.",
            describe_witness(&witness)
        )
        .into()),
        Comparison::Incomparable => Err(Obstacle::Located(Diagnostic::error(
            "One model has a “bits” line, so both must have bit patterns for inputs and outputs, \
             of the same widths.",
        ))),
    }
}

fn describe_witness(Witness { inputs, outputs }: &Witness) -> Rich {
    let [own, given] = outputs.each_ref().map(|output| match output {
        Some(output) => rich!("answers {}", output.as_str()),
        None => "has no transition".into(),
    });
    let inputs = text::joined(inputs.iter().map(|input| input.as_str().into()), " ");
    rich!(
        "At the end of the input sequence {}, your model {} and the given one {}.",
        inputs,
        own,
        given
    )
}
