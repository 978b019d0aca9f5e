//! An MDP's numbers as floats, laid out to be read in order.

use crate::mdp::{Mdp, Refusal};

/// Rows of terms: a choice's reward, and its discounted probabilities, the largest first.
#[derive(Default)]
pub struct Rows {
    /// Each with the end of its terms.
    pub heads: Vec<(f64, u32)>,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Term {
    pub weight: f64,
    pub target: u32,
}

impl Rows {
    #[inline]
    pub fn terms(&self, row: usize) -> &[Term] {
        &self.terms[row.checked_sub(1).map_or(0, |before| self.heads[before].1 as usize)
            ..self.heads[row].1 as usize]
    }

    #[inline]
    pub fn worth(&self, row: usize, values: &[f64]) -> f64 {
        worth(self.heads[row].0, self.terms(row), values)
    }

    /// The first of the best rows in a range, with its worth.
    #[inline(always)]
    pub fn best(&self, rows: std::ops::Range<u32>, values: &[f64]) -> (f64, Option<u32>) {
        let mut start =
            rows.start.checked_sub(1).map_or(0, |before| self.heads[before as usize].1 as usize);
        let (mut best, mut choice) = (f64::NEG_INFINITY, u32::MAX);
        for (&(reward, end), row) in
            self.heads[rows.start as usize..rows.end as usize].iter().zip(rows)
        {
            let worth = worth(
                reward,
                &self.terms[std::mem::replace(&mut start, end as usize)..end as usize],
                values,
            );
            (best, choice) = if worth > best { (worth, row) } else { (best, choice) };
        }
        (best, (choice != u32::MAX).then_some(choice))
    }

    pub fn close(&mut self, reward: f64) {
        self.heads.push((reward, self.terms.len() as u32));
    }

    pub fn of(mdp: &Mdp) -> Result<Self, Refusal> {
        let (numbers, discount): (Vec<_>, _) = (
            mdp.model.numbers.iter().map(model::float).collect(),
            model::float(&mdp.model.discount),
        );
        let fading = model::float(&(model::Ratio::ONE - &mdp.model.discount));
        let mut rows = Self {
            heads: Vec::with_capacity(mdp.choices.len()),
            terms: Vec::with_capacity(mdp.model.weights.len()),
        };
        for (index, choice) in (0..).zip(&mdp.choices) {
            // Summed, not subtracted from 1, so that a tiny chance of leaving keeps its digits.
            let (first, mut reward, mut leaves, mut loops) = (rows.terms.len(), 0.0, fading, false);
            for (edge, weight) in mdp.edges(index) {
                let probability = numbers[weight.probability as usize];
                reward += probability * numbers[weight.reward as usize];
                if edge.target == choice.state {
                    loops = true;
                } else {
                    leaves += discount * probability;
                    rows.terms.push(Term { weight: discount * probability, target: edge.target.0 });
                }
            }
            let likeliest = (first..rows.terms.len()).reduce(|best, at| {
                if rows.terms[at].weight > rows.terms[best].weight { at } else { best }
            });
            likeliest.into_iter().for_each(|likeliest| rows.terms.swap(first, likeliest));
            if loops {
                rows.terms[first..].iter_mut().for_each(|term| term.weight /= leaves);
                reward = if reward == 0.0 { 0.0 } else { reward / leaves };
            }
            if reward == f64::INFINITY {
                return Err(if fading == 0.0 && mdp.model.discount.is_one() {
                    Refusal::EarnsForever(choice.state)
                } else {
                    Refusal::TooFine
                });
            }
            rows.close(reward);
        }
        Ok(rows)
    }
}

/// Short rows are the rule, and a loop would spend more on itself than on them.
#[inline(always)]
pub fn worth(reward: f64, terms: &[Term], values: &[f64]) -> f64 {
    let of = |term: &Term| term.weight * values[term.target as usize];
    match terms {
        [a, b] => reward + of(a) + of(b),
        [a, b, c] => (reward + of(a)) + (of(b) + of(c)),
        _ => terms.iter().fold(reward, |sum, term| sum + of(term)),
    }
}

/// Without the care for NaN that makes `f64::max` a call in wasm.
#[inline]
pub fn larger(size: f64, number: f64) -> f64 {
    if number.abs() > size { number.abs() } else { size }
}
