//! s ∥ G, the application of a scheduler to a system (Definitions 10 and 14).

use indexmap::IndexSet;
use model::{ActionIndex, Budget, OutOfBudget, Ratio, StateIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cost::{MemoryMeter, count_bytes};
use crate::{Conduct, Move, Process, Scheduler, TAU};

/// With the spare capacity of the tables that hold them.
const PAIR_BYTES: usize = 96;
const NODE_BYTES: usize = 384;

pub struct Application {
    /// The scheduler, followed by the unlisted leaves that the system leads it to.
    pub scheduler: Scheduler,
    /// For each state of the product, the system's state and the scheduler's node.
    pub pairs: Vec<(StateIndex, StateIndex)>,
    /// It has no cycle but the δ loops of finished states.
    pub product: Process,
}

impl Application {
    pub fn new(
        system: &Process,
        scheduler: &Scheduler,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        Self::from_state(system, system.initial, scheduler, budget)
    }

    pub(crate) fn from_state(
        system: &Process,
        start: StateIndex,
        scheduler: &Scheduler,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let mut memory = MemoryMeter::default();
        budget.spend(32 * scheduler.nodes.len())?;
        let mut completed = scheduler.clone();
        let mut branches: FxHashMap<(StateIndex, ActionIndex), StateIndex> = scheduler
            .indices()
            .flat_map(|node| {
                scheduler.moves(node).iter().map(move |one| ((node, one.action), one.target))
            })
            .collect();
        let mut pairs = IndexSet::<_, FxBuildHasher>::from_iter([(start, Scheduler::ROOT)]);
        let mut rows = Vec::new();
        while let Some(&(state, node)) = pairs.get_index(rows.len()) {
            let node_count = completed.nodes.len();
            let mut row = Vec::new();
            let mut add = |action, pair, probability: &Ratio| {
                let target = StateIndex::new(pairs.insert_full(pair).0);
                row.push(Move { action, target, probability: probability.clone() });
            };
            match completed.conduct(node, &system.alphabet) {
                Conduct::Flip => completed
                    .moves(node)
                    .iter()
                    .for_each(|side| add(TAU, (state, side.target), &side.probability)),
                Conduct::Send(input) => {
                    let child = completed.moves(node)[0].target;
                    system
                        .after(state, input)
                        .for_each(|(target, probability)| add(input, (target, child), probability));
                }
                Conduct::Stop => system
                    .observations(state)
                    .for_each(|one| add(one.action, (one.target, node), &one.probability)),
                Conduct::Wait => {
                    for one in system.observations(state) {
                        let child = branches
                            .entry((node, one.action))
                            .or_insert_with(|| completed.grow(node, one.action, Ratio::ONE));
                        add(one.action, (one.target, *child), &one.probability);
                    }
                }
            }
            row.shrink_to_fit();
            let leaf_count = completed.nodes.len() - node_count;
            let row_bytes: usize = row.iter().map(|one| count_bytes(&one.probability)).sum();
            budget.spend(16 + 8 * row.len() + 48 * leaf_count)?;
            memory.allocate(PAIR_BYTES + row_bytes + NODE_BYTES * leaf_count, budget)?;
            rows.push(row);
        }
        for (number, leaf) in (1..).zip(&mut completed.nodes[scheduler.nodes.len()..]) {
            leaf.name = format!("leaf{number}");
        }
        let product = Process::from_rows(&system.alphabet, StateIndex(0), rows);
        Ok(Self { scheduler: completed, pairs: pairs.into_iter().collect(), product })
    }
}
