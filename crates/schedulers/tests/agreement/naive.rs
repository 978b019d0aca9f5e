//! The paper's definitions, followed to the letter.

use std::collections::BTreeMap;

use model::{ActionIndex, Ratio, StateIndex};
use schedulers::{Alphabet, Conduct, DELTA, Outcome, Process, Scheduler, TAU, Trace};

/// By projections.
pub type Distribution = BTreeMap<Vec<Trace>, Ratio>;

pub fn projections(alphabet: &Alphabet, trace: &[ActionIndex]) -> Vec<Trace> {
    let sees = |port, action| {
        action == DELTA || alphabet.port(action).is_some_and(|at| at.index() == port)
    };
    (0..alphabet.ports.len())
        .map(|port| trace.iter().copied().filter(|&action| sees(port, action)).collect())
        .collect()
}

/// Every finished run, one by one, without its closing δs.
pub fn runs(system: &Process, scheduler: &Scheduler) -> Vec<(Trace, Ratio)> {
    let mut open = vec![(system.initial, Some(Scheduler::ROOT), Trace::new(), Ratio::ONE)];
    let mut runs = Vec::new();
    while let Some((state, node, mut trace, chance)) = open.pop() {
        let moves = node.map_or(&[][..], |node| scheduler.moves(node));
        let mut go = |state, node, action, probability: &Ratio| {
            let longer = trace.iter().copied().chain([action]).filter(|&action| action != TAU);
            open.push((state, node, longer.collect(), &chance * probability));
        };
        match node.map_or(Conduct::Stop, |node| scheduler.conduct(node, &system.alphabet)) {
            Conduct::Flip => {
                moves.iter().for_each(|one| go(state, Some(one.target), TAU, &one.probability))
            }
            Conduct::Send(input) => system
                .after(state, input)
                .for_each(|(next, p)| go(next, Some(moves[0].target), input, p)),
            Conduct::Stop if system.after(state, DELTA).count() > 0 => {
                while trace.pop_if(|last| *last == DELTA).is_some() {}
                runs.push((trace, chance));
            }
            _ => {
                for seen in system.observations(state) {
                    let child = moves.iter().find(|one| one.action == seen.action);
                    go(seen.target, child.map(|one| one.target), seen.action, &seen.probability);
                }
            }
        }
    }
    runs
}

pub fn distribution(system: &Process, scheduler: &Scheduler) -> Distribution {
    let mut all = Distribution::new();
    for (trace, chance) in runs(system, scheduler) {
        *all.entry(projections(&system.alphabet, &trace)).or_default() += chance;
    }
    all
}

pub fn as_distribution(alphabet: &Alphabet, outcomes: &[Outcome]) -> Distribution {
    outcomes
        .iter()
        .map(|one| (projections(alphabet, &one.trace), one.probability.clone()))
        .collect()
}

/// Definition 2.
pub fn probability(system: &Process, state: StateIndex, trace: &[ActionIndex]) -> Ratio {
    let Some((&first, rest)) = trace.split_first() else { return Ratio::ONE };
    system
        .after(state, first)
        .fold(Ratio::ZERO, |sum, (next, p)| sum + p * probability(system, next, rest))
}

/// Every trace over the alphabet of exactly this length.
pub fn words(alphabet: &Alphabet, length: usize) -> Vec<Trace> {
    (0..length).fold(vec![Vec::new()], |words, _| {
        words
            .iter()
            .flat_map(|word| alphabet.visible().map(move |action| [&word[..], &[action]].concat()))
            .collect()
    })
}

/// Every deterministic scheduler up to a depth, as the traces to its leaves.
fn trees(alphabet: &Alphabet, depth: usize) -> Vec<Vec<Trace>> {
    let mut all = vec![vec![Trace::new()]];
    if depth > 0 {
        let smaller = trees(alphabet, depth - 1);
        let under = |action: ActionIndex| -> Vec<Vec<Trace>> {
            smaller
                .iter()
                .map(|tree| tree.iter().map(|trace| [&[action], &trace[..]].concat()).collect())
                .collect()
        };
        all.extend(alphabet.inputs().flat_map(under));
        let observable = alphabet.visible().filter(|&action| !alphabet.is_input(action));
        all.extend(observable.fold(vec![Vec::new()], |so_far, action| {
            under(action)
                .iter()
                .flat_map(|branch| so_far.iter().map(move |tree| [&tree[..], branch].concat()))
                .collect()
        }));
    }
    // A wait that leads to no input is a leaf.
    all.retain(|tree| {
        tree[0].is_empty() || tree.iter().flatten().any(|&action| alphabet.is_input(action))
    });
    all
}

pub fn schedulers(alphabet: &Alphabet, depth: usize) -> Vec<Scheduler> {
    let grown = |tree: Vec<Trace>| {
        let mut scheduler = Scheduler::idle();
        for trace in tree {
            trace.into_iter().fold(Scheduler::ROOT, |node, action| {
                let known = scheduler
                    .moves(node)
                    .iter()
                    .find(|one| one.action == action)
                    .map(|one| one.target);
                known.unwrap_or_else(|| scheduler.grow(node, action, Ratio::ONE))
            });
        }
        scheduler
    };
    trees(alphabet, depth).into_iter().map(grown).collect()
}
