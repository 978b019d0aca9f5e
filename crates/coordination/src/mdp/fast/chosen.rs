//! One policy's rows, kept up to date as it changes, and their evaluation.

use model::{Budget, OutOfBudget, StateIndex};

use super::PER_UNIT;
use super::rows::{Rows, Term, larger, worth};
use crate::mdp::Mdp;

const MOST_SWEEPS: usize = 12;
/// The squared cosine from which two sweeps' changes count as terms of one geometric series.
const PARALLEL: f64 = 0.995;

/// Each state has a row with room for any of its choices. What is not used has weight 0.
pub struct Chosen {
    rows: Rows,
    /// The state of each row, and the row of each state.
    states: Vec<u32>,
    places: Vec<u32>,
    /// By how much each row changed in the last sweep.
    changes: Vec<f64>,
}

impl Chosen {
    pub fn new(mdp: &Mdp, all: &Rows) -> Self {
        let (mut rows, count) = (Rows::default(), mdp.states().len());
        let room = |state: StateIndex| {
            mdp.choices_of(state)
                .map(|choice| all.terms(choice as usize).len() as u32)
                .max()
                .unwrap_or(0)
        };
        let ends = mdp.states().scan(0, |end, state| {
            *end += room(state);
            Some((0.0, *end))
        });
        rows.heads.extend(ends);
        rows.terms = vec![Term::default(); rows.heads.last().map_or(0, |head| head.1 as usize)];
        Self {
            rows,
            states: (0..count as u32).collect(),
            places: (0..count as u32).collect(),
            changes: vec![0.0; count],
        }
    }

    #[inline]
    pub fn switch(&mut self, state: usize, all: &Rows, choice: usize) {
        let (place, terms) = (self.places[state] as usize, all.terms(choice));
        let (room, end) = (self.rows.terms(place).len(), self.rows.heads[place].1 as usize);
        let padded = terms.iter().copied().chain(std::iter::repeat(Term::default()));
        self.rows.terms[end - room..end]
            .iter_mut()
            .zip(padded)
            .for_each(|(slot, term)| *slot = term);
        self.rows.heads[place].0 = all.heads[choice].0;
    }

    /// Puts each state after its likeliest successor. In that order one sweep carries a value all
    /// the way back along the likely path.
    pub fn reorder(&mut self) {
        const PLACED: u32 = u32::MAX;
        let (old, mut order) =
            (std::mem::take(&mut self.rows), Vec::with_capacity(self.states.len()));
        let likeliest = |place: usize| {
            old.terms(place).first().map_or(place as u32, |term| self.places[term.target as usize])
        };
        let mut next: Vec<_> = (0..self.states.len()).map(likeliest).collect();
        for root in 0..next.len() {
            let (first, mut place) = (order.len(), root);
            while next[place] != PLACED {
                order.push(place as u32);
                place = std::mem::replace(&mut next[place], PLACED) as usize;
            }
            order[first..].reverse();
        }
        self.rows = Rows {
            heads: Vec::with_capacity(old.heads.len()),
            terms: Vec::with_capacity(old.terms.len()),
        };
        for (new, place) in (0..).zip(&mut order) {
            old.terms(*place as usize).iter().for_each(|&term| self.rows.terms.push(term));
            self.rows.close(old.heads[*place as usize].0);
            *place = self.states[*place as usize];
            self.places[*place as usize] = new;
        }
        self.states = order;
    }

    /// Sweeps until no change is above `enough`. No jump goes further than `horizon` sweeps would.
    pub fn evaluate(
        &mut self,
        values: &mut [f64],
        enough: f64,
        horizon: f64,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        let (Self { rows, states, changes, .. }, mut last_norm) = (self, 0.0);
        for _ in 0..MOST_SWEEPS {
            budget.spend((rows.terms.len() + 4 * states.len()) / PER_UNIT + 1)?;
            let (mut largest, mut norm, mut overlap, mut start) = (0.0, 0.0, 0.0, 0);
            for ((&(reward, end), &state), last) in
                rows.heads.iter().zip(&*states).zip(&mut *changes)
            {
                let value = worth(
                    reward,
                    &rows.terms[std::mem::replace(&mut start, end as usize)..end as usize],
                    values,
                );
                let change = value - std::mem::replace(&mut values[state as usize], value);
                (largest, norm) = (larger(largest, change), norm + change * change);
                overlap += change * std::mem::replace(last, change);
            }
            if largest <= enough {
                break;
            }
            let (ratio, is_parallel) =
                (overlap / last_norm, overlap * overlap > PARALLEL * norm * last_norm);
            if last_norm > 0.0 && is_parallel && (0.3..1.0).contains(&ratio) {
                let ahead = (ratio / (1.0 - ratio)).min(horizon);
                states
                    .iter()
                    .zip(&*changes)
                    .for_each(|(&state, change)| values[state as usize] += ahead * change);
                norm = 0.0;
            }
            last_norm = norm;
        }
        Ok(())
    }
}
