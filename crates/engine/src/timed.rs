//! The JS package's tasks on timed models.

use formats::Document;
use model::{Budget, Report, Timed};
use protocol::{ConformsResult, ConformsTask, Failure, RefusalsResult, RefusalsTask, TimedStep};
use timed::{Graph, Stuck, conformance};

use crate::source::Source;
use crate::tasks::{budget, document};

/// The graph is missing if the budget ran out.
fn determinised<'a>(
    document: &'a Document,
    name: Option<&str>,
    budget: &mut Budget,
) -> Result<(&'a Timed, Option<Graph>), Failure> {
    let model = document.model(name)?;
    let model = model.timed().ok_or_else(|| {
        Failure::new(format!("This task is for timed models, and {} is none.", model.name()))
    })?;
    match Graph::new(model, &mut (), budget) {
        Err(Stuck::Clash(edges)) => Err(document.clash(model, edges).into()),
        graph => Ok((model, graph.ok())),
    }
}

pub fn refusals(
    task: RefusalsTask,
    source: &mut Source,
    report: Report,
) -> Result<RefusalsResult, Failure> {
    let (name, budget) = (task.input.model.clone(), &mut budget(task.budget, report));
    let document = document(task.input, source, report);
    let too_large = || {
        Failure::budget_exhausted("The refusals graph is too large for the budget. Raise budget.")
    };
    let (model, graph) = determinised(&document, name.as_deref(), budget)?;
    let graph = graph.ok_or_else(too_large)?;
    let locations = labs::refusals_graph(model, &graph, budget).map_err(|_| too_large())?;
    let reachable = timed::reachable(model, &graph, budget).ok();
    Ok(RefusalsResult {
        locations,
        reachable: reachable.map(|all| {
            all.into_iter().map(|location| model.system.state_name(location).into_owned()).collect()
        }),
    })
}

pub fn conforms(
    task: ConformsTask,
    source: &mut Source,
    report: Report,
) -> Result<ConformsResult, Failure> {
    let (document, budget) =
        (document(task.input, source, report), &mut budget(task.budget, report));
    let (own, own_graph) = determinised(&document, Some(&task.implementation), budget)?;
    let (due, due_graph) = determinised(&document, Some(&task.specification), budget)?;
    let decision = own_graph.zip(due_graph).and_then(|(first, second)| {
        conformance::decide([own, due], [&first, &second], budget).ok()
    });
    let written = |trace: timed::simulation::Trace| {
        trace
            .into_iter()
            .map(|step| TimedStep { delay: step.delay.to_string(), action: step.action })
            .collect()
    };
    Ok(ConformsResult {
        holds: decision.as_ref().map(|decision| decision.failure.is_none()),
        trace: decision.and_then(|decision| decision.failure).map(written),
    })
}
