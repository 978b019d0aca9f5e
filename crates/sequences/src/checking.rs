//! A checking sequence from an ADS, without resets, after Hennie (1964).
//!
//! A tour first identifies each state in turn, and the first one again. An implementation with no
//! more states that passes it has exactly these states, and each leg of the tour is known to lead
//! from one to the next. Each transition is then tried and its target identified. Between tries
//! only trusted moves are made: legs of the tour, and transitions that have been tried.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::{InputIndex, StateIndex, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Runs the ADS, to confirm the state that the segment starts in.
    Identify,
    Transfer,
    /// Tries one transition.
    Test,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub purpose: Purpose,
    pub from: StateIndex,
    pub inputs: Vec<InputIndex>,
}

/// The machine is not strongly connected: the first of these states cannot reach the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unreachable(pub [StateIndex; 2]);

type Way = (Vec<InputIndex>, StateIndex);

/// The shortest way from `start` to a goal, where `moves` gives the ways on from each state.
fn nearest(
    table: &Table,
    start: StateIndex,
    moves: impl Fn(StateIndex) -> Vec<Way>,
    is_goal: impl Fn(StateIndex) -> bool,
) -> Option<Way> {
    let mut settled = vec![false; table.state_count()];
    let mut open = BinaryHeap::from([Reverse((0, start, Vec::new()))]);
    while let Some(Reverse((length, state, inputs))) = open.pop() {
        if is_goal(state) {
            return Some((inputs, state));
        }
        if !std::mem::replace(&mut settled[state.index()], true) {
            let fresh = moves(state).into_iter().filter(|(_, next)| !settled[next.index()]);
            open.extend(fresh.map(|(more, next)| {
                Reverse((length + more.len(), next, [&inputs[..], &more].concat()))
            }));
        }
    }
    None
}

fn steps(table: &Table, state: StateIndex, allowed: impl Fn(InputIndex) -> bool) -> Vec<Way> {
    let leaving = table.leaving(state).filter(|&(input, _)| allowed(input));
    leaving.map(|(input, response)| (vec![input], response.target)).collect()
}

pub fn is_strongly_connected(table: &Table) -> bool {
    let reaches = |from, to| {
        nearest(table, from, |state| steps(table, state, |_| true), |state| state == to).is_some()
    };
    table
        .states()
        .all(|state| reaches(state, StateIndex::new((state.index() + 1) % table.state_count())))
}

/// A state's part of the tour.
#[derive(Clone, Default)]
struct Leg {
    identify: Vec<InputIndex>,
    /// Where identifying it leaves the machine.
    after: StateIndex,
    transfer: Vec<InputIndex>,
    next: StateIndex,
}

struct Builder<'a> {
    table: &'a Table,
    legs: Vec<Leg>,
    tested: Vec<Vec<bool>>,
    segments: Vec<Segment>,
}

/// `identifiers` has the inputs that identify each state. Those of any two states must start with
/// one sequence that separates the two, as the branches of an ADS do.
pub fn sequence(
    table: &Table,
    initial: StateIndex,
    identifiers: &[Vec<InputIndex>],
) -> Result<Vec<Segment>, Unreachable> {
    let tested = vec![vec![false; table.input_count()]; table.state_count()];
    let mut builder =
        Builder { table, legs: tour(table, initial, identifiers)?, tested, segments: Vec::new() };
    let mut state = initial;
    for _ in table.states() {
        let Leg { after, transfer, next, .. } = builder.identify(state);
        builder.push(Purpose::Transfer, after, transfer);
        state = next;
    }
    while let Some(target) = builder.test_next(state) {
        state = target;
    }
    Ok(builder.segments)
}

fn tour(
    table: &Table,
    initial: StateIndex,
    identifiers: &[Vec<InputIndex>],
) -> Result<Vec<Leg>, Unreachable> {
    let mut legs = vec![Leg::default(); table.state_count()];
    let mut left: Vec<_> = table.states().filter(|&state| state != initial).collect();
    let mut state = initial;
    for _ in table.states() {
        let identify = identifiers[state.index()].clone();
        let after = table.run(state, &identify).last().map_or(state, |response| response.target);
        let goals = if left.is_empty() { vec![initial] } else { left.clone() };
        let way = nearest(
            table,
            after,
            |state| steps(table, state, |_| true),
            |state| goals.contains(&state),
        );
        let (transfer, next) = way.ok_or(Unreachable([after, goals[0]]))?;
        left.retain(|&other| other != next);
        legs[state.index()] = Leg { identify, after, transfer, next };
        state = next;
    }
    Ok(legs)
}

impl Builder<'_> {
    fn push(&mut self, purpose: Purpose, from: StateIndex, inputs: Vec<InputIndex>) {
        self.segments.extend((!inputs.is_empty()).then_some(Segment { purpose, from, inputs }));
    }

    fn identify(&mut self, state: StateIndex) -> Leg {
        let leg = self.legs[state.index()].clone();
        self.push(Purpose::Identify, state, leg.identify.clone());
        leg
    }

    /// Confirms `state`, goes to an untried transition and takes it. Returns its target.
    fn test_next(&mut self, state: StateIndex) -> Option<StateIndex> {
        let leg = self.identify(state);
        let untried = |state: StateIndex| {
            self.table.leaving(state).find(|(input, _)| !self.tested[state.index()][input.index()])
        };
        let trusted = |state: StateIndex| {
            let leg = &self.legs[state.index()];
            let mut ways =
                steps(self.table, state, |input| self.tested[state.index()][input.index()]);
            ways.push(([&leg.identify[..], &leg.transfer].concat(), leg.next));
            ways
        };
        // Where the ADS ends is known only if all its transitions have been tried.
        let passed = std::iter::once(state).chain(
            self.table.run(state, &leg.identify).into_iter().map(|response| response.target),
        );
        let is_known = passed
            .zip(&leg.identify)
            .all(|(state, input)| self.tested[state.index()][input.index()]);
        let (first, start) =
            if is_known { (Vec::new(), leg.after) } else { (leg.transfer, leg.next) };
        let (rest, source) = nearest(self.table, start, trusted, |state| untried(state).is_some())?;
        let (input, response) = untried(source)?;
        self.push(Purpose::Transfer, leg.after, [first, rest].concat());
        self.push(Purpose::Test, source, vec![input]);
        self.tested[source.index()][input.index()] = true;
        Some(response.target)
    }
}
