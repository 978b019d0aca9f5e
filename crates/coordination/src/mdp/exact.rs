//! Policy iteration in rationals, which evaluates a policy by sparse Gaussian elimination.
//!
//! With discount 1 a state that can stay forever at no reward may *rest*, which is worth 0. The
//! search starts from a policy that ends or rests for certain, and switches only for a strict gain.
//! So if it ever comes to a policy that does not end, that policy earns forever.

use std::collections::BTreeMap;

use model::{Budget, OutOfBudget, Ratio, StateIndex};

use super::{Mdp, Policy, Refusal, Solution};

/// The budget units of one multiplication and addition of numbers of this size.
fn cost(number: &Ratio) -> usize {
    let words = model::bits(number) / 64;
    24 + words * (24 + words * 3 / 4)
}

/// The memory that a number takes in a row.
fn count_bytes(number: &Ratio) -> usize {
    100 + model::bits(number) / 8
}

impl Mdp<'_> {
    /// Q(s, a), given the values of the states.
    pub fn worth(&self, choice: u32, values: &[Ratio]) -> Ratio {
        let terms = self.transitions(choice).map(|one| {
            one.probability * (one.reward + &self.model.discount * &values[one.target.index()])
        });
        terms.fold(Ratio::ZERO, |sum, term| sum + term)
    }

    fn reward(&self, choice: u32) -> Ratio {
        self.transitions(choice).fold(Ratio::ZERO, |sum, one| sum + one.probability * one.reward)
    }

    fn all_choices(&self) -> std::ops::Range<u32> {
        0..self.choices.len() as u32
    }

    /// For each state, a choice by which it can stay forever at no reward, among those `allowed`.
    fn rests(
        &self,
        allowed: impl Fn(u32) -> bool,
        budget: &mut Budget,
    ) -> Result<Policy, OutOfBudget> {
        if !self.model.discount.is_one() {
            return Ok(vec![None; self.states().len()]);
        }
        budget.spend(10 * self.model.weights.len())?;
        let mut kept: Vec<_> = self
            .all_choices()
            .map(|choice| allowed(choice) && self.reward(choice).is_zero())
            .collect();
        self.keep_recurring(&mut kept, budget)?;
        Ok(self
            .states()
            .map(|state| self.choices_of(state).find(|&choice| kept[choice as usize]))
            .collect())
    }

    /// With discount 1, fails with a state from which the policy never ends.
    pub(super) fn check_ends(&self, policy: &Policy) -> Result<(), StateIndex> {
        match self.model.discount.is_one() {
            true => self
                .proper(|state| policy[state.index()].is_none(), policy.iter().flatten().copied())
                .map(drop),
            false => Ok(()),
        }
    }
}

/// The value of each state under a policy.
pub fn evaluate(mdp: &Mdp, policy: &Policy, budget: &mut Budget) -> Result<Vec<Ratio>, Refusal> {
    let rests = mdp.rests(
        |choice| policy[mdp.choices[choice as usize].state.index()] == Some(choice),
        budget,
    )?;
    let policy =
        policy.iter().zip(rests).map(|(choice, rest)| choice.filter(|_| rest.is_none())).collect();
    mdp.check_ends(&policy).map_err(Refusal::NeverEnds)?;
    Ok(values(mdp, &policy, budget)?)
}

fn values(mdp: &Mdp, policy: &Policy, budget: &mut Budget) -> Result<Vec<Ratio>, OutOfBudget> {
    let equations = policy.iter().map(|choice| {
        let transitions = choice.iter().flat_map(|&choice| mdp.transitions(choice));
        let terms =
            transitions.map(|one| (one.target.index(), one.probability * &mdp.model.discount));
        (choice.map_or(Ratio::ZERO, |choice| mdp.reward(choice)), terms.collect())
    });
    solve_equations(equations, budget)
}

/// x(s) = a constant + a linear combination of the unknowns, by their indices.
pub(super) type Equation = (Ratio, BTreeMap<usize, Ratio>);

/// Solves a non-singular system, by rewriting each equation in terms of later unknowns only.
pub(super) fn solve_equations(
    equations: impl Iterator<Item = Equation>,
    budget: &mut Budget,
) -> Result<Vec<Ratio>, OutOfBudget> {
    let mut rows: Vec<Equation> = Vec::new();
    for (state, (mut constant, mut row)) in equations.enumerate() {
        while let Some((earlier, factor)) =
            row.first_entry().filter(|first| *first.key() < state).map(|first| first.remove_entry())
        {
            constant += &factor * &rows[earlier].0;
            budget.spend((cost(&factor) + cost(&constant)) * (1 + rows[earlier].1.len()))?;
            rows[earlier]
                .1
                .iter()
                .for_each(|(&later, weight)| *row.entry(later).or_default() += &factor * weight);
        }
        let leaves = Ratio::ONE - row.remove(&state).unwrap_or_default();
        row.values_mut().for_each(|weight| *weight /= &leaves);
        let numbers = row.values().chain([&constant]);
        budget.spend(numbers.map(|number| cost(number) + count_bytes(number)).sum())?;
        rows.push((constant / leaves, row));
    }
    let mut values = vec![Ratio::ZERO; rows.len()];
    for (state, (constant, row)) in rows.into_iter().enumerate().rev() {
        values[state] =
            row.iter().fold(constant, |sum, (&later, weight)| sum + weight * &values[later]);
        budget.spend(cost(&values[state]) * (1 + row.len()))?;
    }
    Ok(values)
}

/// With discount 1, a policy that ends or rests for certain.
pub(super) fn first_policy(mdp: &Mdp, rests: &Policy) -> Result<Policy, Refusal> {
    if !mdp.model.discount.is_one() {
        return Ok(mdp.states().map(|state| mdp.choices_of(state).next()).collect());
    }
    mdp.proper(
        |state| mdp.choices_of(state).is_empty() || rests[state.index()].is_some(),
        mdp.all_choices(),
    )
    .map_err(|state| {
        let rewards: Vec<_> = mdp
            .reachable(state)
            .into_iter()
            .flat_map(|state| mdp.choices_of(state))
            .map(|choice| mdp.reward(choice))
            .collect();
        match (
            rewards.iter().any(|reward| *reward > Ratio::ZERO),
            rewards.iter().any(|reward| *reward < Ratio::ZERO),
        ) {
            (true, true) => Refusal::NeverEnds(state),
            (true, false) => Refusal::EarnsForever(state),
            (false, _) => Refusal::LosesForever(state),
        }
    })
}

/// Refuses, without arithmetic on values, a model in which some state cannot come to an end.
pub(super) fn check_ends(mdp: &Mdp, budget: &mut Budget) -> Result<(), Refusal> {
    first_policy(mdp, &mdp.rests(|_| true, budget)?).map(drop)
}

pub fn solve(mdp: &Mdp, budget: &mut Budget) -> Result<Solution, Refusal> {
    let rests = mdp.rests(|_| true, budget)?;
    let mut policy = first_policy(mdp, &rests)?;
    loop {
        let values = values(mdp, &policy, budget)?;
        let mut worths = Vec::with_capacity(mdp.choices.len());
        for choice in mdp.all_choices() {
            worths.push(mdp.worth(choice, &values));
            budget.spend(cost(&worths[choice as usize]) * mdp.transitions(choice).count())?;
        }
        let best =
            |state| mdp.choices_of(state).rev().max_by_key(|&choice| &worths[choice as usize]);
        let mut is_stable = true;
        for state in mdp.states() {
            if let Some(choice) =
                best(state).filter(|&choice| worths[choice as usize] > values[state.index()])
            {
                (policy[state.index()], is_stable) = (Some(choice), false);
            }
        }
        if is_stable {
            let policy = if mdp.model.discount.is_one() {
                settled(mdp, policy, &rests, &values, &worths, budget)?
            } else {
                mdp.states().map(best).collect()
            };
            return Ok(Solution {
                values: values.iter().map(model::float).collect(),
                policy,
                exact: Some(values),
            });
        }
        mdp.check_ends(&policy).map_err(Refusal::EarnsForever)?;
    }
}

/// No policy that ends does better. One that never ends could, only by swinging through states of
/// negative value along choices that lose nothing.
fn settled(
    mdp: &Mdp,
    policy: Policy,
    rests: &Policy,
    values: &[Ratio],
    worths: &[Ratio],
    budget: &mut Budget,
) -> Result<Policy, Refusal> {
    let value = |choice: usize| &values[mdp.choices[choice].state.index()];
    let mut tight: Vec<_> =
        worths.iter().enumerate().map(|(choice, worth)| worth == value(choice)).collect();
    mdp.keep_recurring(&mut tight, budget)?;
    if let Some(choice) =
        (0..tight.len()).find(|&choice| tight[choice] && *value(choice) < Ratio::ZERO)
    {
        return Err(Refusal::Swings(mdp.choices[choice].state));
    }
    Ok(policy
        .into_iter()
        .zip(rests)
        .zip(values)
        .map(|((choice, rest), value)| rest.filter(|_| value.is_zero()).or(choice))
        .collect())
}
