//! The JS package's tasks on probabilistic systems.

use model::{Flavour, Report};
use protocol::{
    ApplyResult, ApplyTask, ClassResult, Failure, RelateResult, RelateTask, Relation,
    RelationVerdict,
};
use schedulers::relation::{self, Verdict};
use schedulers::weak::{MAX_DEPTH, Power};
use schedulers::{Alphabet, Outcome, Process, Scheduler};

use crate::source::Source;
use crate::tasks::{budget, document, find};

/// The memory of one event in the result and in its JSON.
const EVENT_BYTES: usize = 40;

pub fn apply(task: ApplyTask, source: &mut Source, report: Report) -> Result<ApplyResult, Failure> {
    let name = task.system.or(task.input.model.clone());
    let document = document(task.input, source, report);
    let system = find(&document, name.as_deref(), Flavour::Piots)?;
    let scheduler = find(&document, task.scheduler.as_deref(), Flavour::Scheduler)?;
    document.fit(system, scheduler)?;
    let alphabet = Alphabet::of(system);
    let budget = &mut budget(task.budget, report);
    let too_large = |_| {
        Failure::budget_exhausted("This application is too large for the budget. Raise budget.")
    };
    let outcomes = Process::new(system, &alphabet)
        .under(&Scheduler::new(scheduler, &alphabet), budget)
        .map_err(too_large)?;
    for outcome in &outcomes {
        budget.spend(EVENT_BYTES * outcome.trace.len()).map_err(too_large)?;
    }
    let class = |Outcome { trace, probability, .. }| ClassResult {
        trace: trace.iter().map(|&action| alphabet.name(action).to_owned()).collect(),
        probability: probability.to_string(),
    };
    Ok(ApplyResult { classes: outcomes.into_iter().map(class).collect() })
}

pub fn relate(
    task: RelateTask,
    source: &mut Source,
    report: Report,
) -> Result<RelateResult, Failure> {
    let depth = task.depth.unwrap_or(3) as usize;
    if depth > MAX_DEPTH {
        return Err(Failure::new(format!("depth may be {MAX_DEPTH} at most.")));
    }
    let document = document(task.input, source, report);
    let r = find(&document, Some(&task.implementation), Flavour::Piots)?;
    let s = find(&document, Some(&task.specification), Flavour::Piots)?;
    document.fit(r, s)?;
    let (alphabet, budget) = (Alphabet::of(r), &mut budget(task.budget, report));
    let both = [&Process::new(r, &alphabet), &Process::new(s, &alphabet)];
    let verdict = match task.relation {
        Relation::Strong => relation::strong(both, budget),
        Relation::WeakDeterministic => relation::weak(both, Power::Deterministic, depth, budget),
        Relation::WeakProbabilistic => relation::weak(both, Power::Probabilistic, depth, budget),
    };
    let (verdict, witness) = match verdict {
        Err(_) => (None, None),
        Ok(Verdict::Holds) => (Some(RelationVerdict::Holds), None),
        Ok(Verdict::HoldsToDepth(_)) => (Some(RelationVerdict::HoldsToDepth), None),
        Ok(Verdict::Fails(scheduler)) => (
            Some(RelationVerdict::Fails),
            Some(labs::scheduler_text("witness", &scheduler, &alphabet)),
        ),
    };
    Ok(RelateResult { verdict, witness })
}
