//! The probability of each outcome of an application.
//!
//! Probability flows through the product from its initial state. What reaches a state by
//! equivalent traces is pooled there, so the work grows with the classes, not their interleavings.

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use model::{ActionIndex, Budget, Observer, OutOfBudget, Ratio, StateIndex};
use rustc_hash::FxBuildHasher;

use crate::cost::{MemoryMeter, cost, count_bytes};
use crate::{Alphabet, Application, Class, DELTA, Move, Process, Scheduler, TAU, Trace};

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub class: Class,
    /// One trace of the class that a run really has.
    pub trace: Trace,
    pub probability: Ratio,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    /// Along the move of a state at this index.
    Move { state: StateIndex, index: usize, amount: Ratio },
    /// From a finished state into the outcome at this index.
    Finish { state: StateIndex, outcome: usize, amount: Ratio },
}

/// Sequences as paths in one tree, so that extending one costs the same however long it is.
#[derive(Default)]
struct Sequences(IndexSet<(usize, ActionIndex), FxBuildHasher>);

impl Sequences {
    const EMPTY: usize = usize::MAX;

    fn extended(&mut self, sequence: usize, action: ActionIndex) -> usize {
        self.0.insert_full((sequence, action)).0
    }

    fn spelt(&self, mut sequence: usize) -> Trace {
        let mut trace = Vec::new();
        while let Some(&(before, action)) = self.0.get_index(sequence) {
            trace.extend(
                (action != TAU && (action != DELTA || !trace.is_empty())).then_some(action),
            );
            sequence = before;
        }
        trace.reverse();
        trace
    }
}

/// By projections: one trace that has them, and the probability of all such.
type Pool = IndexMap<Vec<usize>, (usize, Ratio), FxBuildHasher>;

/// With the spare capacity of the tables that hold them.
const SEQUENCE_BYTES: usize = 48;
const ENTRY_BYTES: usize = 112;

/// In the order in which they are first reached.
pub fn outcomes(
    product: &Process,
    observer: &mut impl Observer<Flow>,
    budget: &mut Budget,
) -> Result<Vec<Outcome>, OutOfBudget> {
    let mut pooling = Pooling::new(product, budget)?;
    for state in product.in_order(|_| true) {
        let pool = std::mem::take(&mut pooling.pools[state.index()]);
        if product.is_finished(state) {
            for (trace, amount) in pool.values() {
                let outcome = pooling.finish_run(*trace, amount, budget)?;
                observer.notify(|| Flow::Finish { state, outcome, amount: amount.clone() });
            }
        } else {
            for (index, one) in product.moves(state).iter().enumerate() {
                pooling.follow_move(&pool, one, budget)?;
                observer.notify(|| Flow::Move {
                    state,
                    index,
                    amount: model::sum(pool.values().map(|one| &one.1)) * &one.probability,
                });
            }
        }
        let pool_bytes = pool.iter().map(|(seen, (_, amount))| count_entry_bytes(seen, amount));
        pooling.memory.release(pool_bytes.sum());
    }
    let found = pooling.found.into_iter();
    Ok(found.map(|(class, (trace, probability))| Outcome { class, trace, probability }).collect())
}

fn count_entry_bytes(projections: &[usize], amount: &Ratio) -> usize {
    ENTRY_BYTES + 8 * projections.len() + count_bytes(amount)
}

/// The probability that is still in the product, and that which has reached an outcome.
struct Pooling<'a> {
    alphabet: &'a Alphabet,
    sequences: Sequences,
    /// For each state.
    pools: Vec<Pool>,
    found: IndexMap<Class, (Trace, Ratio), FxBuildHasher>,
    memory: MemoryMeter,
}

impl<'a> Pooling<'a> {
    fn new(product: &'a Process, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        budget.spend(32 * product.rows.len())?;
        let mut pools = vec![Pool::default(); product.rows.len()];
        let projections = vec![Sequences::EMPTY; product.alphabet.ports.len()];
        pools[product.initial.index()].insert(projections, (Sequences::EMPTY, Ratio::ONE));
        Ok(Self {
            alphabet: &product.alphabet,
            sequences: Sequences::default(),
            pools,
            found: IndexMap::default(),
            memory: MemoryMeter::default(),
        })
    }

    /// Adds what flows from `pool` along `transition` to the pool of its target.
    fn follow_move(
        &mut self,
        pool: &Pool,
        transition: &Move,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        let Move { action, target, probability } = transition;
        for (projections, (trace, amount)) in pool {
            let sequence_count = self.sequences.0.len();
            let mut projections = projections.clone();
            for projection in &mut projections[self.alphabet.seen_at(*action)] {
                *projection = self.sequences.extended(*projection, *action);
            }
            let part = amount * probability;
            budget.spend(24 + 2 * cost(&part) + projections.len())?;
            match self.pools[target.index()].entry(projections) {
                Entry::Occupied(mut entry) => entry.get_mut().1 += part,
                Entry::Vacant(entry) => {
                    self.memory.allocate(count_entry_bytes(entry.key(), &part), budget)?;
                    entry.insert((self.sequences.extended(*trace, *action), part));
                }
            }
            let new_sequence_count = self.sequences.0.len() - sequence_count;
            self.memory.allocate(SEQUENCE_BYTES * new_sequence_count, budget)?;
        }
        Ok(())
    }

    /// Adds `amount` to the outcome of the sequence `trace`, and returns that outcome's index.
    fn finish_run(
        &mut self,
        trace: usize,
        amount: &Ratio,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        let trace = self.sequences.spelt(trace);
        budget.spend(32 + 3 * trace.len() + cost(amount))?;
        let entry = self.found.entry(self.alphabet.class(&trace));
        if matches!(entry, Entry::Vacant(_)) {
            self.memory
                .allocate(2 * ENTRY_BYTES + 16 * trace.len() + count_bytes(amount), budget)?;
        }
        let outcome = entry.index();
        entry.or_insert((trace, Ratio::ZERO)).1 += amount;
        Ok(outcome)
    }
}

impl Process {
    /// The outcomes of this system under a scheduler.
    pub fn under(
        &self,
        scheduler: &Scheduler,
        budget: &mut Budget,
    ) -> Result<Vec<Outcome>, OutOfBudget> {
        outcomes(&Application::new(self, scheduler, budget)?.product, &mut (), budget)
    }
}

/// An outcome's probability in each of two applications.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    pub trace: Trace,
    pub probabilities: [Ratio; 2],
}

impl Contrast {
    pub fn differs(&self) -> bool {
        self.probabilities[0] != self.probabilities[1]
    }
}

/// Every outcome of either.
pub fn contrast(both: [&[Outcome]; 2]) -> Vec<Contrast> {
    let mut all = IndexMap::<_, _, FxBuildHasher>::default();
    for (side, outcomes) in both.into_iter().enumerate() {
        for Outcome { class, trace, probability } in outcomes {
            let blank = || Contrast { trace: trace.clone(), probabilities: Default::default() };
            all.entry(class).or_insert_with(blank).probabilities[side] = probability.clone();
        }
    }
    all.into_values().collect()
}
