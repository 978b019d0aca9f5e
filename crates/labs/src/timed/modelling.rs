//! Holding a student's timed automaton to a given one.

use model::{Budget, Model, Timed};
use protocol::Rich;
use scene::rich;
use timed::conformance::decide;
use timed::{Graph, Stuck};

use super::words;
use crate::obstacle::Obstacle;
use crate::topic::Relation;

pub(super) const RELATIONS: &[Relation] =
    &[Relation { id: "conformance", phrase: |_| Some("conformance both ways"), difference }];

fn difference(both: [&Model; 2], budget: &mut Budget) -> Result<Option<Rich>, Obstacle> {
    let models = both.map(|model| model.timed().expect("the topic accepts only timed models"));
    let graphs = [determinised(models[0], budget)?, determinised(models[1], budget)?];
    for (own, who) in [(0, "your model"), (1, "the given model")] {
        let decision =
            decide([models[own], models[1 - own]], [&graphs[own], &graphs[1 - own]], budget)?;
        if let Some(trace) = decision.failure {
            return Ok(Some(rich!(
                "After {}, {} refuses or forbids more than the other.",
                words::format_full_trace(&trace),
                who
            )));
        }
    }
    Ok(None)
}

fn determinised(model: &Timed, budget: &mut Budget) -> Result<Graph, Obstacle> {
    Graph::new(model, &mut (), budget).map_err(|stuck| match stuck {
        Stuck::Clash(_) => {
            rich!("Two edges on one action can both be taken, but reset different clocks.").into()
        }
        _ => Obstacle::Budget,
    })
}
