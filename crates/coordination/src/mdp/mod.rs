//! The controller's Markov decision process, and its optimal policy.
//!
//! `sweeps` is the value iteration that students watch. `exact` is policy iteration in rationals,
//! for small models and for discount 1. `fast` is for large ones, and hands those with long runs
//! to `precise`. Each tests the others.

mod cycles;
pub mod exact;
pub mod fast;
pub mod faults;
pub mod precise;
pub mod sweeps;

use std::ops::Range;

use model::{ActionIndex, Budget, Edge, OutOfBudget, Probabilistic, Ratio, StateIndex, Transition};

/// Up to this many states, the values are exact if the budget allows.
const MOST_EXACT_STATES: usize = 60;

/// An action in a state.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub state: StateIndex,
    pub action: ActionIndex,
    /// Its part of the state's transitions.
    first: u32,
    end: u32,
}

pub struct Mdp<'a> {
    pub model: &'a Probabilistic,
    /// By state, and within a state in the order in which the text first names the actions.
    pub choices: Vec<Choice>,
    starts: Vec<u32>,
}

/// For each state, the index of a choice. A terminal state has none.
pub type Policy = Vec<Option<u32>>;

#[derive(Clone, Debug)]
pub struct Solution {
    pub values: Vec<f64>,
    pub policy: Policy,
    pub exact: Option<Vec<Ratio>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// With discount 1, this state is on a cycle that gains without bound.
    EarnsForever(StateIndex),
    /// With discount 1, no policy leads from this state to an end, and no reward on the way is positive.
    LosesForever(StateIndex),
    /// The same, with rewards of both signs.
    NeverEnds(StateIndex),
    /// With discount 1, this state is on a cycle whose rewards cancel, so that their sum has no limit.
    Swings(StateIndex),
    /// Floating point cannot tell values of this size apart by ε.
    TooFine,
    OutOfBudget,
}

impl From<OutOfBudget> for Refusal {
    fn from(_: OutOfBudget) -> Self {
        Self::OutOfBudget
    }
}

impl<'a> Mdp<'a> {
    pub fn new(model: &'a Probabilistic) -> Self {
        let (mut choices, mut starts) = (Vec::new(), vec![0]);
        for state in model.system.states() {
            let mut first = 0;
            for edges in model.system.graph.edges(state).chunk_by(|a, b| a.action == b.action) {
                choices.push(Choice {
                    state,
                    action: edges[0].action,
                    first,
                    end: first + edges.len() as u32,
                });
                first += edges.len() as u32;
            }
            starts.push(choices.len() as u32);
        }
        Self { model, choices, starts }
    }

    pub fn states(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateIndex> + ExactSizeIterator + Clone + use<> {
        self.model.system.states()
    }

    #[inline]
    pub fn choices_of(&self, state: StateIndex) -> Range<u32> {
        self.starts[state.index()]..self.starts[state.index() + 1]
    }

    fn edges(
        &self,
        choice: u32,
    ) -> impl Iterator<Item = (&'a Edge, &'a model::Weight)> + Clone + use<'a> {
        let (Choice { state, first, end, .. }, graph) =
            (self.choices[choice as usize], &self.model.system.graph);
        let part = first as usize..end as usize;
        graph.edges(state)[part.clone()].iter().zip(&self.model.weights[graph.row(state)][part])
    }

    pub fn transitions(
        &self,
        choice: u32,
    ) -> impl Iterator<Item = Transition<'a>> + Clone + use<'a> {
        let numbers = &self.model.numbers;
        self.edges(choice).map(|(edge, weight)| Transition {
            action: edge.action,
            target: edge.target,
            probability: &numbers[weight.probability as usize],
            reward: &numbers[weight.reward as usize],
        })
    }

    /// Every value is within `epsilon` of the optimum, or is the nearest float to its exact value.
    /// Of equally good actions, the first is taken.
    pub fn solve(&self, epsilon: f64, budget: &mut Budget) -> Result<Solution, Refusal> {
        let (is_small, is_total) =
            (self.model.system.state_count() <= MOST_EXACT_STATES, self.model.discount.is_one());
        if is_small {
            match exact::solve(self, &mut budget.share(4)) {
                Err(Refusal::OutOfBudget) => {}
                answer => return answer,
            }
        }
        match fast::solve(self, epsilon, budget) {
            Err(Refusal::TooFine) if is_total => exact::solve(self, budget),
            Err(Refusal::TooFine) => exact::solve(self, budget).map_err(|_| Refusal::TooFine),
            Err(Refusal::OutOfBudget) if is_total => exact::solve(self, &mut budget.share(2)),
            answer => answer,
        }
    }

    /// The optimal global sequence: the policy's action and its likeliest other successor, until a
    /// state is terminal or repeats.
    pub fn follow(&self, policy: &Policy) -> Vec<Edge> {
        let (mut state, mut visited, mut path) =
            (self.model.initial(), vec![false; policy.len()], Vec::new());
        while let Some(choice) =
            policy[state.index()].filter(|_| !std::mem::replace(&mut visited[state.index()], true))
        {
            let likeliest = self
                .transitions(choice)
                .min_by_key(|one| (one.target == state, std::cmp::Reverse(one.probability)));
            path.extend(likeliest.map(|one| Edge { action: one.action, target: one.target }));
            state = path[path.len() - 1].target;
        }
        path
    }
}
