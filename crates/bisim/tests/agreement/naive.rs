//! The three equivalences straight from their definitions, sharing no code with the crate.

use bisim::Equivalence;
use model::{ActionIndex, Kind, StateIndex, TransitionSystem};

pub type Relation = Vec<Vec<bool>>;

/// A state's steps as (action, target), where action 0 is silent.
pub fn steps(system: &TransitionSystem, state: usize) -> Vec<(u32, usize)> {
    let edges = system.graph.edges(StateIndex::new(state)).iter();
    let seen = |action: ActionIndex| if system.kind == Kind::Kripke { 0 } else { action.0 };
    edges.map(|edge| (seen(edge.action), edge.target.index())).collect()
}

/// The states that `from` reaches by silent steps through states that are `allowed`.
fn drift(system: &TransitionSystem, from: usize, allowed: &[bool]) -> Vec<usize> {
    let mut found = vec![from];
    let mut next = 0;
    while let Some(&state) = found.get(next) {
        for (action, target) in steps(system, state) {
            if action == 0 && allowed[target] && !found.contains(&target) {
                found.push(target);
            }
        }
        next += 1;
    }
    found
}

/// Whether an infinite silent path from `state` stays among the `allowed` states.
pub fn diverges(system: &TransitionSystem, state: usize, allowed: &[bool]) -> bool {
    let mut ends = vec![state];
    for _ in 0..system.state_count() {
        let steps = ends.iter().flat_map(|&end| steps(system, end));
        ends = steps.filter(|&(action, to)| action == 0 && allowed[to]).map(|s| s.1).collect();
        ends.sort();
        ends.dedup();
    }
    !ends.is_empty()
}

/// Whether `t` answers every step of `s`, as a bisimulation `related` of this kind demands.
fn answers(
    system: &TransitionSystem,
    kind: Equivalence,
    related: &Relation,
    s: usize,
    t: usize,
) -> bool {
    let strong = kind == Equivalence::Strong;
    let starts = if strong { vec![t] } else { drift(system, t, &related[s]) };
    steps(system, s).into_iter().all(|(action, next)| {
        let matches = |&(other, reply): &(u32, usize)| other == action && related[next][reply];
        (!strong && action == 0 && related[next][t])
            || starts.iter().any(|&start| steps(system, start).iter().any(matches))
    })
}

/// Starts from "same labels" and drops every pair that fails a clause, a whole round at a time.
pub fn equivalence(system: &TransitionSystem, kind: Equivalence) -> Relation {
    let count = system.state_count();
    let table = |holds: &dyn Fn(usize, usize) -> bool| -> Relation {
        (0..count).map(|s| (0..count).map(|t| holds(s, t)).collect()).collect()
    };
    let labels = |state| system.labels(StateIndex::new(state));
    let mut related = table(&|s, t| labels(s) == labels(t));
    loop {
        let mut next = table(&|s, t| {
            related[s][t]
                && answers(system, kind, &related, s, t)
                && answers(system, kind, &related, t, s)
        });
        // Divergence is defined on classes, so it waits until the relation is an equivalence.
        if next == related && kind == Equivalence::StutterDiv {
            let divergent = |state: usize| diverges(system, state, &related[state]);
            next = table(&|s, t| related[s][t] && divergent(s) == divergent(t));
        }
        if next == related {
            return related;
        }
        related = next;
    }
}
