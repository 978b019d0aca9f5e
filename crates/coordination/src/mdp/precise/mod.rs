//! Policy iteration with iterative refinement, for models whose runs are long.
//!
//! With discount 0.9999 a Bellman residual must be 10,000 times smaller than ε, which can be below
//! the rounding error of a float. So values and residuals are double-doubles here. Each round solves
//! the greedy policy's equations for a correction, in floats. Only the final residual is trusted,
//! together with a bound on its own rounding error.
//!
//! A round costs one sparse linear solve. The weak case is a large graph that both mixes slowly and
//! fills in under elimination, such as a big three-dimensional grid.

mod double;
mod linear;

use model::{Budget, OutOfBudget, Ratio, StateIndex};

use super::{Mdp, Policy, Refusal, Solution, exact};
use double::Double;
use linear::{LinearSolver, Row};

/// Covers the absolute error of products that underflow.
const UNDERFLOW_ERROR: f64 = 1e-290;

/// Q(s, a) − V(s) of one choice.
#[derive(Clone, Copy)]
struct Advantage {
    value: f64,
    /// An upper bound on the rounding error of `value`.
    error: f64,
}

struct Solver<'a> {
    mdp: &'a Mdp<'a>,
    numbers: Vec<Double>,
    discount: Double,
    /// 1 − γ, rounded once.
    deficit: f64,
    values: Vec<Double>,
    /// For each choice, under `values`.
    advantages: Vec<Advantage>,
    linear_solver: LinearSolver,
}

/// Returns values within `epsilon` of the optimum, starting from `estimates`.
///
/// With discount 1, returns `Refusal::TooFine` if a cycle can be followed forever without loss.
pub fn solve(
    mdp: &Mdp,
    estimates: &[f64],
    epsilon: f64,
    budget: &mut Budget,
) -> Result<Solution, Refusal> {
    let is_total = mdp.model.discount.is_one();
    let mut solver = Solver::new(mdp, estimates, budget)?;
    // With discount 1 this is a guess, which `bound_total_error` corrects.
    let mut horizon = if is_total { 1.0 } else { 1.0 / solver.deficit };
    let mut policy =
        exact::first_policy(mdp, &vec![None; estimates.len()]).map_err(|_| Refusal::TooFine)?;
    solver.update_advantages(budget)?;
    if is_total {
        // From the values of a policy that terminates, every improvement terminates too.
        solver.evaluate_policy(&policy, budget)?;
    }
    loop {
        let (residual, noise) = solver.measure_residual();
        let tolerance = epsilon / horizon / 16.0;
        // Values must be accurate to within `tolerance`, or their errors would break ties.
        if residual <= (tolerance / horizon / 4.0).max(4.0 * noise) {
            if residual > tolerance || solver.find_largest_value() * f64::EPSILON > epsilon {
                return Err(Refusal::TooFine);
            }
            let greedy = solver.choose_first_within(tolerance);
            let error = if is_total {
                solver.bound_total_error(&greedy, residual + tolerance, epsilon / 2.0, budget)?
            } else {
                residual * horizon
            };
            // The other half of `epsilon` is for rounding the values to floats.
            if error <= epsilon / 2.0 {
                let values = solver.values.iter().map(|value| value.high).collect();
                return Ok(Solution { values, policy: greedy, exact: None });
            }
            horizon *= 4.0 * error / epsilon;
        }
        solver.improve_policy(&mut policy, budget)?;
        solver.evaluate_policy(&policy, budget)?;
    }
}

impl<'a> Solver<'a> {
    fn new(mdp: &'a Mdp, estimates: &[f64], budget: &mut Budget) -> Result<Self, OutOfBudget> {
        // The vectors of the solver and of an elimination take about 250 bytes a state.
        budget.spend(250 * estimates.len() + 16 * mdp.choices.len())?;
        budget.spend(100 * mdp.model.numbers.len())?;
        Ok(Self {
            mdp,
            numbers: mdp.model.numbers.iter().map(Double::from_ratio).collect(),
            discount: Double::from_ratio(&mdp.model.discount),
            deficit: model::float(&(Ratio::ONE - &mdp.model.discount)),
            values: estimates.iter().map(|&estimate| estimate.into()).collect(),
            advantages: Vec::new(),
            linear_solver: LinearSolver::default(),
        })
    }

    fn count_entries(&self) -> usize {
        self.mdp.model.weights.len() + self.mdp.choices.len() + self.values.len()
    }

    fn find_largest_value(&self) -> f64 {
        self.values.iter().map(|value| value.high.abs()).fold(0.0, f64::max)
    }

    /// Returns `Refusal::TooFine` on overflow.
    fn update_advantages(&mut self, budget: &mut Budget) -> Result<(), Refusal> {
        budget.spend(3 * self.count_entries())?;
        let largest_value = self.find_largest_value();
        let choices = 0..self.mdp.choices.len() as u32;
        self.advantages =
            choices.map(|choice| self.compute_advantage(choice, largest_value)).collect();
        if self.advantages.iter().any(|advantage| !advantage.error.is_finite()) {
            return Err(Refusal::TooFine);
        }
        Ok(())
    }

    fn compute_advantage(&self, choice: u32, largest_value: f64) -> Advantage {
        let mut sum = -self.values[self.mdp.choices[choice as usize].state.index()];
        let mut magnitude = 2.0 * largest_value;
        let mut operation_count = 8.0;
        for (edge, weight) in self.mdp.edges(choice) {
            let probability = self.numbers[weight.probability as usize];
            let reward = self.numbers[weight.reward as usize];
            sum = sum + probability * (reward + self.discount * self.values[edge.target.index()]);
            magnitude += (probability.high + UNDERFLOW_ERROR / Double::EPSILON) * reward.high.abs();
            operation_count += 1.0;
        }
        let error = operation_count * (magnitude * Double::EPSILON + UNDERFLOW_ERROR);
        Advantage { value: sum.high, error: error + sum.high.abs() * f64::EPSILON }
    }

    fn find_best_advantage(&self, state: StateIndex) -> Option<Advantage> {
        let advantages = self.mdp.choices_of(state).map(|choice| self.advantages[choice as usize]);
        advantages.max_by(|left, right| left.value.total_cmp(&right.value))
    }

    /// Returns an upper bound on the Bellman residual, and the part of it that is rounding error.
    fn measure_residual(&self) -> (f64, f64) {
        let mut residual: f64 = 0.0;
        let mut noise: f64 = 0.0;
        for best in self.mdp.states().filter_map(|state| self.find_best_advantage(state)) {
            residual = residual.max(best.error - best.value);
            noise = noise.max(best.error);
        }
        for advantage in self.advantages.iter().filter(|one| one.value + one.error > 0.0) {
            residual = residual.max(advantage.value + advantage.error);
            noise = noise.max(advantage.error);
        }
        (residual, noise)
    }

    /// In each state, the first choice that is certainly within `tolerance` of the best, or the best.
    fn choose_first_within(&self, tolerance: f64) -> Policy {
        let choose = |state| {
            let best = self.find_best_advantage(state)?.value;
            self.mdp.choices_of(state).find(|&choice| {
                let Advantage { value, error } = self.advantages[choice as usize];
                value == best || value - error >= best - tolerance
            })
        };
        self.mdp.states().map(choose).collect()
    }

    /// The discounted probability of each successor of `choice`.
    fn list_terms(&self, choice: u32) -> impl Iterator<Item = (u32, f64)> {
        self.mdp.edges(choice).map(|(edge, weight)| {
            (edge.target.0, self.discount.high * self.numbers[weight.probability as usize].high)
        })
    }

    fn sum_terms(&self, choice: u32, values: &[f64]) -> f64 {
        self.list_terms(choice).map(|(target, weight)| weight * values[target as usize]).sum()
    }

    /// Sweeps in place in both directions, so that an improvement can cross a chain in one round.
    fn improve_policy(&self, policy: &mut Policy, budget: &mut Budget) -> Result<(), OutOfBudget> {
        budget.spend(2 * self.count_entries())?;
        let mut gains = vec![0.0; policy.len()];
        for state in self.mdp.states().chain(self.mdp.states().rev()) {
            let mut best_gain = f64::NEG_INFINITY;
            // The current choice comes first, and so wins a tie.
            for choice in policy[state.index()].into_iter().chain(self.mdp.choices_of(state)) {
                let gain = self.advantages[choice as usize].value + self.sum_terms(choice, &gains);
                if gain > best_gain {
                    best_gain = gain;
                    policy[state.index()] = Some(choice);
                }
            }
            if policy[state.index()].is_some() {
                gains[state.index()] = best_gain;
            }
        }
        Ok(())
    }

    /// Moves `values` to those of `policy`, up to the error of one linear solve.
    fn evaluate_policy(&mut self, policy: &Policy, budget: &mut Budget) -> Result<(), Refusal> {
        let rows = self.build_rows(policy, |choice| self.advantages[choice as usize].value);
        let corrections = self.linear_solver.solve(&rows, budget)?;
        for (value, correction) in self.values.iter_mut().zip(corrections) {
            *value = *value + correction.into();
        }
        self.update_advantages(budget)
    }

    fn build_rows(&self, policy: &Policy, get_constant: impl Fn(u32) -> f64) -> Vec<Row> {
        let build_row = |(state, choice): (u32, &Option<u32>)| match *choice {
            None => Row { constant: 0.0, terms: Vec::new(), deficit: 1.0 },
            Some(choice) => Row {
                constant: get_constant(choice),
                terms: self.list_terms(choice).filter(|term| term.0 != state).collect(),
                deficit: self.deficit,
            },
        };
        (0..).zip(policy).map(build_row).collect()
    }

    /// With discount 1, returns a bound on the error of `values`, or a number above `max_error`.
    ///
    /// No advantage may be above `residual`, and none of `greedy` below its negation. For
    /// c = 2 · `residual`, this finds run lengths W ≥ 0 such that every choice strictly decreases
    /// V + cW, and `greedy` does not decrease V − cW. The optimum lies between the two.
    fn bound_total_error(
        &mut self,
        greedy: &Policy,
        residual: f64,
        max_error: f64,
        budget: &mut Budget,
    ) -> Result<f64, Refusal> {
        let mut slowest = greedy.clone();
        loop {
            budget.spend(2 * self.count_entries())?;
            self.mdp.check_ends(&slowest).map_err(|_| Refusal::TooFine)?;
            let rows = self.build_rows(&slowest, |_| 1.0);
            let lengths = self.linear_solver.solve(&rows, budget)?;
            let longest = lengths.iter().copied().fold(0.0, f64::max);
            let error_bound = 2.0 * residual * longest;
            if error_bound > max_error {
                return Ok(error_bound);
            }
            let mut is_certified = lengths.iter().all(|&length| length >= 0.0);
            let previous = slowest.clone();
            for (index, choice) in (0..).zip(&self.mdp.choices) {
                let state = choice.state.index();
                let rounding = longest * f64::EPSILON * f64::from(choice.end - choice.first + 4);
                let descent = lengths[state] - self.sum_terms(index, &lengths) - rounding;
                let Advantage { value, error } = self.advantages[index as usize];
                let is_bounded = value + error < 2.0 * residual * descent;
                if !is_bounded || greedy[state] == Some(index) && descent < 0.5 {
                    is_certified = false;
                    slowest[state] = Some(index);
                }
            }
            if is_certified {
                return Ok(error_bound);
            }
            if slowest == previous {
                return Err(Refusal::TooFine);
            }
        }
    }
}
