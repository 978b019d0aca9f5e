//! The JS package's task on formulas.

use logic::{Checker, Evidence};
use model::{Report, StateIndex};
use protocol::{CheckResult, CheckTask, Failure, Lasso};

use crate::source::Source;
use crate::tasks::{budget, read, system};

pub fn check(task: CheckTask, source: &mut Source, report: Report) -> Result<CheckResult, Failure> {
    let model = read(task.input, source, report)?;
    let (system, budget) = (system(&model)?, &mut budget(task.budget, report));
    let (formula, mut checker) =
        (formats::text::formula::formula(&task.formula, system)?, Checker::new(system));
    if checker.check(&formula, budget).is_err() {
        return Ok(CheckResult::default());
    }
    let names = |states: &[StateIndex]| {
        states.iter().map(|&state| system.state_name(state).into_owned()).collect()
    };
    let failing =
        system.initial.iter().copied().find(|&state| !checker.holds(formula.whole(), state));
    let evidence = checker.evidence(
        &formula,
        formula.whole(),
        failing.unwrap_or(system.initial[0]),
        &mut budget.share(1),
    );
    let lasso = |Evidence { run, .. }| {
        let (stem, cycle) = run.states.split_at(run.returns.unwrap_or(run.states.len()));
        Lasso { stem: names(stem), cycle: names(cycle) }
    };
    let states: Vec<_> =
        system.states().filter(|&state| checker.holds(formula.whole(), state)).collect();
    Ok(CheckResult {
        holds: Some(failing.is_none()),
        states: Some(names(&states)),
        evidence: evidence.ok().flatten().map(lasso),
    })
}
