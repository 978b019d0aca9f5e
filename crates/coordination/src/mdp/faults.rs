//! The probability that a policy leads from the initial state to a fault state.
//!
//! Graph search finds the states from which it is 0 or 1. For the others it is solved in rationals
//! if that is cheap, and otherwise by iterating a lower and an upper bound until they meet.

use std::collections::BTreeMap;

use model::{Budget, Edge, GraphBuilder, OutOfBudget, Ratio, StateIndex};

use super::{Mdp, Policy, exact};

/// The largest error of `FaultProbability::Approximate`.
pub const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub enum FaultProbability {
    Exact(Ratio),
    /// Within `TOLERANCE` of a probability that is strictly between 0 and 1.
    Approximate(f64),
}

/// The Markov chain of a policy.
struct Chain<'a> {
    mdp: &'a Mdp<'a>,
    /// The policy, without a choice in the states whose probability is 0 or 1.
    undecided: Policy,
    /// For each state, whether its probability is 1.
    is_certain: Vec<bool>,
}

pub fn compute_fault_probability(
    mdp: &Mdp,
    policy: &Policy,
    budget: &mut Budget,
) -> Result<FaultProbability, OutOfBudget> {
    budget.spend(10 * (mdp.model.weights.len() + policy.len()))?;
    let chain = Chain::new(mdp, policy);
    let initial = mdp.model.initial().index();
    if chain.undecided[initial].is_none() {
        return Ok(FaultProbability::Exact(u8::from(chain.is_certain[initial]).into()));
    }
    match chain.solve_exactly(&mut budget.share(10)) {
        Ok(mut probabilities) => Ok(FaultProbability::Exact(probabilities.swap_remove(initial))),
        Err(OutOfBudget) => {
            chain.iterate_bounds(initial, budget).map(FaultProbability::Approximate)
        }
    }
}

impl<'a> Chain<'a> {
    fn new(mdp: &'a Mdp, policy: &Policy) -> Self {
        let mut reversed = GraphBuilder::default();
        for (state, choice) in mdp.states().zip(policy) {
            if let Some(choice) = choice.filter(|_| !mdp.model.is_fault(state)) {
                for (&Edge { action, target }, _) in mdp.edges(choice) {
                    reversed.add(target, action, state);
                }
            }
        }
        let reversed = reversed.finish(policy.len());
        let mark_ancestors = |mut stack: Vec<StateIndex>| {
            let mut is_marked = vec![false; policy.len()];
            while let Some(state) = stack.pop() {
                if !std::mem::replace(&mut is_marked[state.index()], true) {
                    stack.extend(reversed.edges(state).iter().map(|edge| edge.target));
                }
            }
            is_marked
        };
        let may_reach = mark_ancestors(mdp.model.faults.clone());
        let may_avoid =
            mark_ancestors(mdp.states().filter(|state| !may_reach[state.index()]).collect());
        let undecided = (0..policy.len())
            .map(|state| policy[state].filter(|_| may_reach[state] && may_avoid[state]))
            .collect();
        Self { mdp, undecided, is_certain: may_avoid.iter().map(|may_avoid| !may_avoid).collect() }
    }

    fn solve_exactly(&self, budget: &mut Budget) -> Result<Vec<Ratio>, OutOfBudget> {
        let equations = self.undecided.iter().zip(&self.is_certain).map(|(choice, &is_certain)| {
            let transitions = choice.iter().flat_map(|&choice| self.mdp.transitions(choice));
            let terms: BTreeMap<_, _> =
                transitions.map(|one| (one.target.index(), one.probability.clone())).collect();
            (u8::from(is_certain).into(), terms)
        });
        exact::solve_equations(equations, budget)
    }

    fn iterate_bounds(&self, initial: usize, budget: &mut Budget) -> Result<f64, OutOfBudget> {
        let numbers: Vec<_> = self.mdp.model.numbers.iter().map(model::float).collect();
        let mut bounds: Vec<_> =
            self.is_certain.iter().map(|&is_certain| [f64::from(is_certain); 2]).collect();
        let mut order = Vec::new();
        for (state, choice) in self.undecided.iter().enumerate() {
            if let Some(choice) = *choice {
                bounds[state] = [0.0, 1.0];
                order.push((state, choice));
            }
        }
        while bounds[initial][1] - bounds[initial][0] > TOLERANCE {
            order.reverse();
            for &(state, choice) in &order {
                let mut sums = [0.0; 2];
                let mut term_count = 0;
                for (edge, weight) in self.mdp.edges(choice) {
                    let [lower, upper] = bounds[edge.target.index()];
                    sums[0] += numbers[weight.probability as usize] * lower;
                    sums[1] += numbers[weight.probability as usize] * upper;
                    term_count += 1;
                }
                budget.spend(1 + term_count / 2)?;
                // Rounding outwards keeps both bounds valid.
                let rounding = f64::EPSILON * (term_count + 2) as f64;
                bounds[state] = [sums[0] * (1.0 - rounding), sums[1] * (1.0 + rounding)];
            }
        }
        Ok(bounds[initial][0].midpoint(bounds[initial][1]))
    }
}
