//! Formulas from their definitions: CTL by iterating its fixpoints, and path formulas on lassos.

use logic::Run;
use model::formula::{Binary, Formula, Part, Unary};
use model::{StateIndex, TransitionSystem};

pub fn successors(system: &TransitionSystem, state: StateIndex) -> Vec<StateIndex> {
    let targets: Vec<_> = system.steps(state).map(|edge| edge.target).collect();
    if targets.is_empty() { vec![state] } else { targets }
}

fn connect(operator: Binary, one: bool, other: bool) -> bool {
    match operator {
        Binary::And => one && other,
        Binary::Or => one || other,
        Binary::Implies => !one || other,
        _ => one == other,
    }
}

/// A temporal operator over some positions, given what `next` makes of a set of them.
fn temporal(
    part: &Part,
    of: &dyn Fn(usize) -> Vec<bool>,
    next: &dyn Fn(&[bool]) -> Vec<bool>,
) -> Option<Vec<bool>> {
    let operands: Vec<_> = part.operands().map(of).collect();
    let (a, b) = (operands.first()?, operands.last()?);
    let (start, unfold): (bool, fn(bool, bool, bool) -> bool) = match part {
        Part::Unary(Unary::Next, _) => return Some(next(a)),
        Part::Unary(Unary::Finally, _) => (false, |a, _, later| a || later),
        Part::Unary(Unary::Globally, _) => (true, |a, _, later| a && later),
        Part::Binary(Binary::Until, ..) => (false, |a, b, later| b || a && later),
        Part::Binary(Binary::WeakUntil, ..) => (true, |a, b, later| b || a && later),
        Part::Binary(Binary::Release, ..) => (true, |a, b, later| b && (a || later)),
        Part::Unary(Unary::Not, _) => return Some(a.iter().map(|holds| !holds).collect()),
        Part::Binary(operator, ..) => {
            return Some(a.iter().zip(b).map(|(&a, &b)| connect(*operator, a, b)).collect());
        }
        _ => return None,
    };
    Some((0..=a.len()).fold(vec![start; a.len()], |set, _| {
        next(&set).into_iter().enumerate().map(|(at, later)| unfold(a[at], b[at], later)).collect()
    }))
}

pub fn ctl(system: &TransitionSystem, formula: &Formula, place: usize) -> Vec<bool> {
    let of = |operand| ctl(system, formula, operand);
    match formula.part(place) {
        Part::Constant(value) => vec![*value; system.state_count()],
        Part::Label(name) => {
            system.states().map(|state| system.labels(state).contains(name)).collect()
        }
        &Part::Unary(quantifier @ (Unary::All | Unary::Exists), path) => {
            let some = quantifier == Unary::Exists;
            let next = |set: &[bool]| {
                system
                    .states()
                    .map(|state| {
                        successors(system, state).iter().any(|next| set[next.index()] == some)
                            == some
                    })
                    .collect()
            };
            temporal(formula.part(path), &of, &next).unwrap()
        }
        part => temporal(part, &of, &|_| unreachable!()).unwrap(),
    }
}

/// At each position of a lasso. `holds` decides the formulas about states.
pub fn on_lasso(
    run: &Run,
    formula: &Formula,
    place: usize,
    holds: &dyn Fn(usize, StateIndex) -> bool,
) -> Vec<bool> {
    if formula.is_state(place) {
        return run.states.iter().map(|&state| holds(place, state)).collect();
    }
    let next = |set: &[bool]| set[1..].iter().copied().chain([set[run.returns.unwrap()]]).collect();
    temporal(formula.part(place), &|operand| on_lasso(run, formula, operand, holds), &next).unwrap()
}

/// Every lasso that begins with `states` and has up to `more` further states.
pub fn lassos(system: &TransitionSystem, states: &[StateIndex], more: usize) -> Vec<Run> {
    let mut next = successors(system, states[states.len() - 1]);
    next.dedup();
    let closed = (0..states.len())
        .filter(|&at| next.contains(&states[at]))
        .map(|at| Run { states: states.to_vec(), returns: Some(at) });
    closed
        .chain(
            next.iter()
                .filter(|_| more > 0)
                .flat_map(|&state| lassos(system, &[states, &[state]].concat(), more - 1)),
        )
        .collect()
}
