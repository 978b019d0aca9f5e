//! The strong relation (Definitions 11 and 17, which Theorem 1 shows to be one).
//!
//! If there is an input ?i, SG(σ ?i) sends its last input exactly when σ happened. So the relation
//! is equality of the probabilities of all global traces, which Tzeng's algorithm decides in cubic
//! time: breadth first, keep only the traces whose weight vectors are linearly independent.
//!
//! Over the rationals its numbers grow to thousands of digits, so it runs modulo primes. A
//! difference modulo a prime is a difference. Agreement is made certain either by a basis that
//! passes an exact check, or by primes whose product exceeds any possible difference.

mod basis;

use dashu_int::ops::{BitTest, Gcd};
use indexmap::IndexSet;
use model::{ActionIndex, Budget, Natural, OutOfBudget, Ratio};
use rustc_hash::FxBuildHasher;

use crate::cost::{MemoryMeter, TERM_BYTES, cost};
use crate::process::gathered;
use crate::{Contrast, Process, Scheduler, Trace, contrast};
use basis::{Basis, Field};

#[derive(Clone, Debug)]
pub struct Witness {
    /// A shortest trace whose probabilities differ. Systems without inputs have none to show.
    pub trace: Option<Trace>,
    pub scheduler: Scheduler,
}

/// Nothing, if the relation holds. The two must share their alphabet.
pub fn witness(both: [&Process; 2], budget: &mut Budget) -> Result<Option<Witness>, OutOfBudget> {
    let Some(input) = both[0].alphabet.inputs().next() else {
        let scheduler = Scheduler::idle();
        let [one, other] = [both[0].under(&scheduler, budget)?, both[1].under(&scheduler, budget)?];
        let differs = contrast([&one, &other]).iter().any(Contrast::differs);
        return Ok(differs.then_some(Witness { trace: None, scheduler }));
    };
    let trace = Union::new(both, budget)?.shortest_difference(budget)?;
    Ok(trace.map(|trace| Witness {
        scheduler: Scheduler::generated(&[&trace[..], &[input]].concat()),
        trace: Some(trace),
    }))
}

/// The reachable states of both systems, numbered from their initial states 0 and 1. A vector has
/// the second system's weights negated, so its sum is the difference of two probabilities.
struct Union<'a> {
    /// For each visible action, for each state, its targets with the places of their probabilities.
    matrices: Vec<Vec<Vec<(usize, usize)>>>,
    numbers: IndexSet<&'a Ratio, FxBuildHasher>,
    size: usize,
}

enum Search {
    Differs(Trace),
    Agrees(Basis),
}

impl<'a> Union<'a> {
    fn new(both: [&'a Process; 2], budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let actions = both[0].alphabet.visible();
        let mut states =
            IndexSet::<_, FxBuildHasher>::from_iter([(0, both[0].initial), (1, both[1].initial)]);
        let mut union = Self {
            matrices: vec![Vec::new(); actions.clone().count()],
            numbers: IndexSet::default(),
            size: 0,
        };
        while let Some(&(side, state)) = states.get_index(union.size) {
            // The memory of the state's rows outweighs the time to build them.
            budget.spend(64 * (union.matrices.len() + both[side].moves(state).len()))?;
            for (matrix, action) in union.matrices.iter_mut().zip(actions.clone()) {
                let entry = |(target, number)| {
                    (states.insert_full((side, target)).0, union.numbers.insert_full(number).0)
                };
                matrix.push(both[side].after(state, action).map(entry).collect());
            }
            union.size += 1;
        }
        Ok(union)
    }

    fn shortest_difference(&self, budget: &mut Budget) -> Result<Option<Trace>, OutOfBudget> {
        let mut common = Natural::ONE;
        for denominator in self.numbers.iter().map(|number| number.denominator()) {
            budget.spend(16 + common.bit_len() / 16)?;
            common *= denominator / (&common).gcd(denominator);
        }
        // If any trace differs, one shorter than the number of states does.
        let (mut found, mut longest, mut bits) = (None, self.size - 1, 0);
        let residue_cost: usize =
            self.numbers.iter().map(|number| Field::EUCLID_COST + cost(number)).sum();
        let mut memory = MemoryMeter::default();
        for field in Field::all().filter(|field| !field.divides(&common)) {
            budget.spend(Field::SEARCH_COST + residue_cost)?;
            memory.release_all();
            match self.search(field, longest, &mut memory, budget)? {
                Search::Differs(trace) => (longest, found) = (trace.len() - 1, Some(trace)),
                Search::Agrees(basis) if bits == 0 && self.is_proof(&basis, budget)? => break,
                Search::Agrees(_) => {}
            }
            // A difference, times `common` to the trace's length, is a whole number up to that power.
            bits += Field::BITS;
            if bits > longest as u64 * common.bit_len() as u64 {
                break;
            }
        }
        Ok(found)
    }

    fn search(
        &self,
        field: Field,
        longest: usize,
        memory: &mut MemoryMeter,
        budget: &mut Budget,
    ) -> Result<Search, OutOfBudget> {
        let numbers: Vec<_> = self.numbers.iter().map(|number| field.residue(number)).collect();
        let mut start = vec![0; self.size];
        start[..2].copy_from_slice(&[1, field.negated(1)]);
        let mut basis = Basis::new(field);
        basis.insert(&start, budget)?;
        let mut open = std::collections::VecDeque::from([(Trace::new(), start)]);
        while let Some((trace, vector)) =
            open.pop_front().filter(|(trace, _)| trace.len() < longest)
        {
            for (matrix, action) in self.matrices.iter().zip((1..).map(ActionIndex)) {
                budget.spend(8 + self.size / 4)?;
                let mut next = vec![0; self.size];
                for (row, &weight) in matrix.iter().zip(&vector).filter(|(_, weight)| **weight != 0)
                {
                    budget.spend(1 + row.len() / 2)?;
                    row.iter().for_each(|&(target, number)| {
                        next[target] = field.plus_times(next[target], weight, numbers[number])
                    });
                }
                let longer = || [&trace[..], &[action]].concat();
                if field.sum(&next) != 0 {
                    return Ok(Search::Differs(longer()));
                }
                if basis.insert(&next, budget)? {
                    memory.allocate(8 * self.size + 4 * trace.len(), budget)?;
                    open.push_back((longer(), next));
                }
            }
        }
        Ok(Search::Agrees(basis))
    }

    /// Whether the basis, read as small fractions, spans a space that holds the start, is closed
    /// under every action, and has only vectors that sum to 0.
    fn is_proof(&self, basis: &Basis, budget: &mut Budget) -> Result<bool, OutOfBudget> {
        let entry_count = basis.count_nonzero_entries();
        budget.spend(entry_count.saturating_mul(Field::EUCLID_COST + TERM_BYTES))?;
        let Some(rows) = basis.fractions() else { return Ok(false) };
        let mut row_of = vec![None; self.size];
        basis.pivots.iter().zip(&rows).for_each(|(&pivot, row)| row_of[pivot] = Some(row));
        let mut is_spanned = |terms: Vec<(usize, Ratio)>| {
            budget.spend(8 + terms.iter().map(|term| 2 * cost(&term.1)).sum::<usize>())?;
            let vector = gathered(terms);
            let parts =
                vector.iter().filter_map(|(column, factor)| Some((row_of[*column]?, factor)));
            let terms: Vec<_> = parts
                .flat_map(|(row, factor)| row.iter().map(move |(at, entry)| (*at, entry * factor)))
                .collect();
            budget.spend(terms.iter().map(|term| 2 * cost(&term.1)).sum())?;
            Ok(gathered(terms) == vector)
        };
        let mut holds = is_spanned(vec![(0, Ratio::ONE), (1, Ratio::NEG_ONE)])?;
        for row in &rows {
            holds &= model::sum(row.iter().map(|entry| &entry.1)).is_zero();
            for matrix in &self.matrices {
                let terms = row.iter().flat_map(|(at, entry)| {
                    matrix[*at]
                        .iter()
                        .map(move |&(target, number)| (target, entry * self.numbers[number]))
                });
                holds = holds && is_spanned(terms.collect())?;
            }
        }
        Ok(holds)
    }
}
