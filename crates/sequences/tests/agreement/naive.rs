//! Exhaustive searches straight from Definitions 3 and 4, sharing no code with the crate.

use std::collections::{BTreeMap, BTreeSet};

use model::{InputIndex, StateIndex, Table};

/// The outputs, or nothing if the sequence is not defined.
pub fn outputs(table: &Table, mut state: StateIndex, inputs: &[InputIndex]) -> Option<Vec<u32>> {
    let step = |&input: &InputIndex| {
        let response = table.get(state, input)?;
        state = response.target;
        Some(response.output.0)
    };
    inputs.iter().map(step).collect()
}

pub fn is_pds(table: &Table, inputs: &[InputIndex]) -> bool {
    let answers: Option<BTreeSet<_>> =
        table.states().map(|state| outputs(table, state, inputs)).collect();
    answers.is_some_and(|answers| answers.len() == table.state_count())
}

/// Works out every subset of the states, as a bit mask, depth by depth.
pub fn least_ads_depth(table: &Table) -> Option<usize> {
    let all = (1usize << table.state_count()) - 1;
    let mut solved: Vec<_> = (0..=all).map(|set| set.count_ones() < 2).collect();
    for depth in 0.. {
        if solved[all] {
            return Some(depth);
        }
        let works = |set: usize, input| {
            let mut parts = BTreeMap::<_, usize>::new();
            for state in table.states().filter(|state| set >> state.0 & 1 == 1) {
                let Some(response) = table.get(state, input) else { return false };
                *parts.entry(response.output).or_default() |= 1 << response.target.0;
            }
            parts.values().map(|part| part.count_ones()).sum::<u32>() == set.count_ones()
                && parts.values().all(|&part| solved[part])
        };
        let next: Vec<_> = (0..=all)
            .map(|set| solved[set] || table.inputs().any(|input| works(set, input)))
            .collect();
        if next == solved {
            break;
        }
        solved = next;
    }
    None
}

/// Lemma 2's machine: each start state's current state, and the first state that it agrees with.
pub fn shortest_pds_length(table: &Table) -> Option<usize> {
    let start: Vec<_> = table.states().map(|state| (state, 0)).collect();
    let (mut seen, mut level) = (BTreeSet::from([start.clone()]), vec![start]);
    for length in 0.. {
        if level.is_empty() {
            break;
        }
        if level.iter().any(|one| one.iter().enumerate().all(|(index, &(_, first))| first == index))
        {
            return Some(length);
        }
        let step = |one: &Vec<(StateIndex, usize)>, input| {
            let moved: Vec<_> = one
                .iter()
                .map(|&(state, first)| Some((table.get(state, input)?, first)))
                .collect::<Option<_>>()?;
            let first = |at: usize| {
                moved.iter().position(|other| {
                    (other.0.output, other.1) == (moved[at].0.output, moved[at].1)
                })
            };
            (0..moved.len())
                .map(|at| Some((moved[at].0.target, first(at)?)))
                .collect::<Option<Vec<_>>>()
        };
        let next: Vec<_> = level
            .iter()
            .flat_map(|one| table.inputs().filter_map(|input| step(one, input)))
            .collect();
        level = next.into_iter().filter(|one| seen.insert(one.clone())).collect();
    }
    None
}

/// Every sequence of up to `length` inputs, the shortest first.
pub fn sequences(table: &Table, length: usize) -> Vec<Vec<InputIndex>> {
    let mut all = vec![Vec::new()];
    let mut next = 0;
    while next < all.len() && all[next].len() < length {
        let longer: Vec<_> =
            table.inputs().map(|input| [&all[next][..], &[input]].concat()).collect();
        all.extend(longer);
        next += 1;
    }
    all
}

/// Whether `implementation` in `state` answers as `specification` does in its first state, to every
/// sequence that the specification defines.
pub fn conforms(implementation: &Table, state: StateIndex, specification: &Table) -> bool {
    let (mut seen, mut open) = (BTreeSet::new(), vec![(state, StateIndex(0))]);
    while let Some((actual, specified)) = open.pop() {
        for (input, expected) in specification.leaving(specified) {
            let response = implementation.get(actual, input).unwrap();
            if response.output != expected.output {
                return false;
            }
            open.extend(
                seen.insert((response.target, expected.target))
                    .then_some((response.target, expected.target)),
            );
        }
    }
    true
}
