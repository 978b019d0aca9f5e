//! Approximate solutions of one policy's equations x = b + γPx, in floating point.
//!
//! Sparse elimination is fast on rings, chains and trees, where iteration is slow. BiCGSTAB is
//! fast on well-connected graphs, where elimination fills in. The two take turns with growing
//! limits. No result is trusted: the caller checks its residual.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::{Budget, OutOfBudget};

use crate::mdp::Refusal;

/// The factor by which BiCGSTAB must reduce the squared norm of the residual.
const SQUARED_TOLERANCE: f64 = 1e-18;
/// At effort 1: the operations of an elimination for each entry, and the iterations of BiCGSTAB.
const ELIMINATION_WORK_FACTOR: usize = 30;
const MAX_ITERATIONS: usize = 100;

/// The equation of one state.
#[derive(Clone)]
pub struct Row {
    pub constant: f64,
    /// The discounted probability of each other state. A self-loop is implicit.
    pub terms: Vec<(u32, f64)>,
    /// 1 minus all weights, the self-loop's included. Storing it avoids every subtraction in the
    /// pivots, as in the algorithm of Grassmann, Taksar and Heyman.
    pub deficit: f64,
}

impl Row {
    fn compute_pivot(&self) -> f64 {
        self.terms.iter().fold(self.deficit, |sum, term| sum + term.1)
    }

    fn sum_terms(&self, values: &[f64]) -> f64 {
        self.terms.iter().map(|&(target, weight)| weight * values[target as usize]).sum()
    }
}

/// Remembers which method worked, since successive policies have similar graphs.
#[derive(Default)]
pub struct LinearSolver {
    /// Both limits are multiplied by 4 to this power.
    effort: u32,
    is_elimination_skipped: bool,
}

impl LinearSolver {
    /// Returns `Refusal::TooFine` if elimination finds `rows` singular.
    pub fn solve(&mut self, rows: &[Row], budget: &mut Budget) -> Result<Vec<f64>, Refusal> {
        let entry_count: usize = rows.iter().map(|row| row.terms.len() + 1).sum();
        loop {
            let factor = 4usize.saturating_pow(self.effort);
            if !self.is_elimination_skipped {
                let max_work = factor.saturating_mul(ELIMINATION_WORK_FACTOR * entry_count);
                if let Some(solution) = eliminate(rows, max_work, budget)? {
                    return Ok(solution);
                }
            }
            let system = Preconditioned::new(rows, entry_count);
            let solution = system.run_bicgstab(factor.saturating_mul(MAX_ITERATIONS), budget)?;
            self.is_elimination_skipped = solution.is_some();
            match solution {
                Some(solution) => return Ok(solution),
                None => self.effort += 1,
            }
        }
    }
}

/// Gaussian elimination in Markowitz order. Returns `None` after `max_work` operations.
fn eliminate(
    rows: &[Row],
    max_work: usize,
    budget: &mut Budget,
) -> Result<Option<Vec<f64>>, Refusal> {
    budget.spend(rows.iter().map(|row| 30 + 4 * row.terms.len()).sum())?;
    let mut elimination = Elimination::new(rows);
    let mut queue: BinaryHeap<_> =
        (0..rows.len()).map(|state| Reverse((elimination.estimate_fill(state), state))).collect();
    let mut order = Vec::with_capacity(rows.len());
    let mut total_work = 0;
    while let Some(Reverse((queued_fill, state))) = queue.pop() {
        budget.spend(10)?;
        let fill = elimination.estimate_fill(state);
        if fill > queued_fill {
            queue.push(Reverse((fill, state)));
            continue;
        }
        total_work += elimination.eliminate_state(state, budget)?;
        if total_work > max_work {
            return Ok(None);
        }
        order.push(state);
    }
    let mut solution = vec![0.0; rows.len()];
    for state in order.into_iter().rev() {
        let row = &elimination.rows[state];
        solution[state] = (row.constant + row.sum_terms(&solution)) / row.compute_pivot();
    }
    Ok(Some(solution))
}

struct Elimination {
    rows: Vec<Row>,
    /// For each state, the rows that have had a term for it.
    predecessors: Vec<Vec<u32>>,
    /// For each state, how many of its predecessors are not eliminated.
    in_degrees: Vec<u32>,
    is_eliminated: Vec<bool>,
    /// For each state, the index of its term in the row being updated. Other entries are stale.
    term_indices: Vec<u32>,
}

impl Elimination {
    fn new(rows: &[Row]) -> Self {
        let mut predecessors = vec![Vec::new(); rows.len()];
        for (state, row) in (0..).zip(rows) {
            for &(target, _) in &row.terms {
                predecessors[target as usize].push(state);
            }
        }
        Self {
            rows: rows.to_vec(),
            in_degrees: predecessors.iter().map(|sources| sources.len() as u32).collect(),
            predecessors,
            is_eliminated: vec![false; rows.len()],
            term_indices: vec![0; rows.len()],
        }
    }

    fn estimate_fill(&self, state: usize) -> u64 {
        u64::from(self.in_degrees[state]) * self.rows[state].terms.len() as u64
    }

    /// Substitutes the row of `state` into the remaining rows. Returns the number of operations.
    fn eliminate_state(&mut self, state: usize, budget: &mut Budget) -> Result<usize, Refusal> {
        let row = self.rows[state].clone();
        let pivot = row.compute_pivot();
        if pivot == 0.0 {
            return Err(Refusal::TooFine);
        }
        self.is_eliminated[state] = true;
        for &(target, _) in &row.terms {
            self.in_degrees[target as usize] -= 1;
        }
        let mut work = 0;
        for source in std::mem::take(&mut self.predecessors[state]) {
            if self.is_eliminated[source as usize] {
                continue;
            }
            let old_length = self.rows[source as usize].terms.len();
            self.substitute_row(source, state, &row, pivot);
            let new_terms = self.rows[source as usize].terms.len() + 1 - old_length;
            work += old_length + row.terms.len();
            // A new term and its predecessor entry are retained, in 20 bytes.
            budget.spend(2 + (old_length + row.terms.len()) / 2 + 20 * new_terms)?;
        }
        Ok(work)
    }

    /// Replaces the term for `state` in the row of `source` by a multiple of `row`.
    fn substitute_row(&mut self, source: u32, state: usize, row: &Row, pivot: f64) {
        let updated = &mut self.rows[source as usize];
        let index = updated.terms.iter().position(|term| term.0 as usize == state);
        let index = index.expect("a remaining predecessor has a term for the state");
        let factor = updated.terms.swap_remove(index).1 / pivot;
        updated.constant += factor * row.constant;
        updated.deficit += factor * row.deficit;
        for (index, &(target, _)) in (0..).zip(&updated.terms) {
            self.term_indices[target as usize] = index;
        }
        for &(target, weight) in row.terms.iter().filter(|term| term.0 != source) {
            match updated.terms.get_mut(self.term_indices[target as usize] as usize) {
                Some(term) if term.0 == target => term.1 += factor * weight,
                _ => {
                    updated.terms.push((target, factor * weight));
                    self.predecessors[target as usize].push(source);
                    self.in_degrees[target as usize] += 1;
                }
            }
        }
    }
}

/// The equivalent system x − Gx = g, where x ↦ Gx + g is a symmetric Gauss–Seidel sweep.
struct Preconditioned<'a> {
    rows: &'a [Row],
    inverse_pivots: Vec<f64>,
    entry_count: usize,
}

impl<'a> Preconditioned<'a> {
    fn new(rows: &'a [Row], entry_count: usize) -> Self {
        let inverse_pivots = rows.iter().map(|row| 1.0 / row.compute_pivot()).collect();
        Self { rows, inverse_pivots, entry_count }
    }

    /// Returns G · `values` + `constant_factor` · g.
    fn sweep(&self, mut values: Vec<f64>, constant_factor: f64) -> Vec<f64> {
        for state in (0..values.len()).chain((0..values.len()).rev()) {
            let row = &self.rows[state];
            let sum = constant_factor * row.constant + row.sum_terms(&values);
            values[state] = sum * self.inverse_pivots[state];
        }
        values
    }

    fn multiply(&self, values: &[f64]) -> Vec<f64> {
        let swept = self.sweep(values.to_vec(), 0.0);
        swept.into_iter().zip(values).map(|(swept, value)| value - swept).collect()
    }

    /// Returns `None` on a breakdown, or after `max_iterations`.
    fn run_bicgstab(
        &self,
        max_iterations: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<f64>>, OutOfBudget> {
        let mut solution = vec![0.0; self.rows.len()];
        let mut residual = self.sweep(solution.clone(), 1.0);
        let shadow = residual.clone();
        let mut direction = residual.clone();
        let mut rho = dot(&shadow, &residual);
        let threshold = SQUARED_TOLERANCE * rho;
        for _ in 0..max_iterations {
            budget.spend(self.entry_count + 3 * self.rows.len())?;
            let direction_image = self.multiply(&direction);
            let alpha = rho / dot(&shadow, &direction_image);
            if !alpha.is_finite() {
                break;
            }
            add_scaled(&mut solution, alpha, &direction);
            add_scaled(&mut residual, -alpha, &direction_image);
            if dot(&residual, &residual) <= threshold {
                return Ok(Some(solution));
            }
            let residual_image = self.multiply(&residual);
            let omega = dot(&residual_image, &residual) / dot(&residual_image, &residual_image);
            add_scaled(&mut solution, omega, &residual);
            add_scaled(&mut residual, -omega, &residual_image);
            let next_rho = dot(&shadow, &residual);
            let beta = next_rho / rho * alpha / omega;
            rho = next_rho;
            for ((entry, image), residual) in
                direction.iter_mut().zip(direction_image).zip(&residual)
            {
                *entry = residual + beta * (*entry - omega * image);
            }
        }
        Ok(None)
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, addend: &[f64]) {
    for (sum, addend) in sum.iter_mut().zip(addend) {
        *sum += factor * addend;
    }
}
