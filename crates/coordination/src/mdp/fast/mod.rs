//! Modified policy iteration in floating point, for large models.
//!
//! A round is one Bellman sweep in place, in alternating directions, so that news crosses a grid at
//! once. Cheaper sweeps then evaluate the policy that it chose, and jump ahead when their changes
//! have become a geometric series. None of that is trusted: the answer stands only when a Bellman
//! sweep changes so little that, over the expected length of a run, the error is below ε.
//!
//! If the sweeps stall, or reach the rounding error of floats first, `precise` takes over.
//!
//! A choice's loop back to its own state is solved out beforehand, which leaves the optimum as it is.

mod chosen;
mod rows;

use model::{Budget, StateIndex};

use super::{Mdp, Policy, Refusal, Solution, exact, precise};
use chosen::Chosen;
use rows::{Rows, larger};

/// An evaluation stops once its changes are this much smaller than the Bellman sweep's.
const GAIN: f64 = 10.0;
/// After this many rounds only Bellman sweeps are made, which are sure to converge.
const MOST_HASTY_ROUNDS: usize = 300;
/// So many multiplications are a unit of a budget.
const PER_UNIT: usize = 4;
/// The sweeps have stalled if this many rounds do not reduce the change by the factor `GAIN`.
const STALL_ROUNDS: usize = 20;
/// Up to this horizon, discounting alone makes the sweeps converge quickly.
const SHORT_HORIZON: f64 = 100.0;

struct Solver<'a> {
    mdp: &'a Mdp<'a>,
    rows: Rows,
    values: Vec<f64>,
    policy: Policy,
    chosen: Chosen,
    /// How often a state has changed its choice since `chosen` was put in order.
    switches: usize,
}

pub fn solve(mdp: &Mdp, epsilon: f64, budget: &mut Budget) -> Result<Solution, Refusal> {
    let (is_total, count) = (mdp.model.discount.is_one(), mdp.model.system.state_count());
    if is_total {
        exact::check_ends(mdp, budget)?;
    }
    let rows = Rows::of(mdp)?;
    let mut solver = Solver {
        chosen: Chosen::new(mdp, &rows),
        mdp,
        rows,
        values: vec![0.0; count],
        policy: vec![None; count],
        switches: 0,
    };
    // How many steps an error can add up over. With discount 1 it is a guess, until it is checked.
    let mut horizon = if is_total {
        1.0
    } else {
        model::float(&(model::Ratio::ONE / (model::Ratio::ONE - &mdp.model.discount)))
    };
    if !is_total {
        solver.start_low(horizon);
    }
    let widest = mdp.choices.iter().map(|choice| choice.end - choice.first).max().unwrap_or(0);

    let largest_reward =
        mdp.model.numbers.iter().map(|number| model::float(number).abs()).fold(0.0, f64::max);
    let mut earlier_change = f64::INFINITY;
    for round in 0.. {
        budget.spend((solver.rows.terms.len() + 4 * count) / PER_UNIT + 1)?;

        let (change, size) = solver.sweep(round % 2 == 0);
        let rounding = (size + largest_reward) * f64::EPSILON * f64::from(widest + 4);
        let mut has_stalled = change <= rounding && rounding * horizon * 2.0 > epsilon;
        if round % STALL_ROUNDS == 0 && (is_total || horizon > SHORT_HORIZON) {
            has_stalled |= change * GAIN > earlier_change;
            earlier_change = change;
        }
        if (change + rounding) * horizon <= epsilon {
            let checked =
                if is_total { solver.longest_run(epsilon, budget)? } else { Some(horizon) };
            let Some(checked) = checked else {
                return precise::solve(mdp, &solver.values, epsilon, budget);
            };
            if checked <= horizon {
                break;
            }
            horizon = checked;
        } else if !size.is_finite() {
            return Err(Refusal::TooFine);
        } else if has_stalled {
            return precise::solve(mdp, &solver.values, epsilon, budget);
        } else if !is_total && round < MOST_HASTY_ROUNDS {
            // An order pays only if the policy keeps to it for a while.
            if round % 3 == 2 && solver.switches > count / 8 {
                solver.chosen.reorder();
                solver.switches = 0;
            }
            let enough = (change / GAIN).max(epsilon / horizon / 4.0);
            solver.chosen.evaluate(&mut solver.values, enough, horizon, budget)?;
        }
    }
    // Actions that differ by less than the values' own error count as tied.
    let policy =
        mdp.states().map(|state| solver.first_within(state, epsilon / horizon / 4.0)).collect();
    Ok(Solution { values: solver.values, policy, exact: None })
}

impl Solver<'_> {
    /// From below, a value rises as soon as a better way is found anywhere ahead of it.
    fn start_low(&mut self, horizon: f64) {
        let mdp = self.mdp;
        let best = |state| {
            mdp.choices_of(state)
                .map(|choice| self.rows.heads[choice as usize].0)
                .reduce(f64::max)
                .unwrap_or(0.0)
        };
        let low = mdp.states().map(best).fold(f64::INFINITY, f64::min).min(0.0) * horizon;
        let moving = mdp.states().filter(|&state| !mdp.choices_of(state).is_empty());
        moving.for_each(|state| self.values[state.index()] = low.max(f64::MIN / 4.0));
    }

    /// Returns the largest change and the largest value.
    fn sweep(&mut self, backwards: bool) -> (f64, f64) {
        let (count, mut change, mut size) = (self.values.len(), 0.0, 0.0);
        for at in 0..count {
            let state = if backwards { count - 1 - at } else { at };
            let (best, choice) =
                self.rows.best(self.mdp.choices_of(StateIndex::new(state)), &self.values);
            if choice.is_some() {
                (change, size) = (larger(change, best - self.values[state]), larger(size, best));
                self.values[state] = best;
                if std::mem::replace(&mut self.policy[state], choice) != choice {
                    self.chosen.switch(state, &self.rows, choice.unwrap_or_default() as usize);
                    self.switches += 1;
                }
            }
        }
        (change, size)
    }

    fn first_within(&self, state: StateIndex, tolerance: f64) -> Option<u32> {
        let (mut best, mut first) = (f64::NEG_INFINITY, None);
        for choice in self.mdp.choices_of(state).rev() {
            let worth = self.rows.worth(choice as usize, &self.values);
            if worth >= best - tolerance {
                (best, first) = (best.max(worth), Some(choice));
            }
        }
        first
    }

    /// With discount 1: a bound on the expected length of a run that loses under `epsilon` at each
    /// choice. Every other run is worse than the error could make up for. Returns `None` if the
    /// bound does not converge within `MAX_LENGTH_SWEEPS` sweeps.
    fn longest_run(&self, epsilon: f64, budget: &mut Budget) -> Result<Option<f64>, Refusal> {
        const MAX_LENGTH_SWEEPS: usize = 200;
        let (mdp, rows) = (self.mdp, &self.rows);
        let is_good = |(row, choice): (usize, &super::Choice)| {
            !rows.terms(row).is_empty()
                && rows.worth(row, &self.values)
                    >= self.values[choice.state.index()] - 2.0 * epsilon
        };
        let good: Vec<_> = mdp.choices.iter().enumerate().map(is_good).collect();
        let mut recurring = good.clone();
        mdp.keep_recurring(&mut recurring, budget)?;
        if recurring.contains(&true) {
            return Err(Refusal::TooFine);
        }
        let mut lengths = vec![1.0; self.values.len()];
        let mut order: Vec<_> = (0..good.len()).filter(|&row| good[row]).collect();
        for _ in 0..MAX_LENGTH_SWEEPS {
            budget.spend((rows.terms.len() + 4 * lengths.len()) / PER_UNIT + 1)?;
            let mut change = 0.0;
            order.reverse();
            let before = lengths.clone();
            for &row in &order {
                let (state, length) = (
                    mdp.choices[row].state.index(),
                    rows.terms(row)
                        .iter()
                        .fold(1.0, |sum, term| sum + term.weight * lengths[term.target as usize]),
                );
                lengths[state] = length.max(lengths[state]);
                change = larger(change, lengths[state] - before[state]);
            }
            if change <= 0.5 {
                return Ok(Some(2.0 * lengths.into_iter().fold(1.0, f64::max)));
            }
        }
        Ok(None)
    }
}
