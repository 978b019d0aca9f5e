//! What a scheduler knows of a system after a trace: how likely each of its states is.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use model::{ActionIndex, Budget, OutOfBudget, Ratio};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Process;
use crate::cost::{cost, count_bytes};
use crate::process::Weights;

pub(super) type Belief = usize;

pub(super) const START: Belief = 0;

/// The memory of a successor, and of a belief without its weights.
const ENTRY_BYTES: usize = 96;

pub(super) struct Successors {
    pub sends: Vec<(ActionIndex, Belief)>,
    /// What waiting can bring, and how likely it is.
    pub observations: Vec<(ActionIndex, Ratio, Belief)>,
}

/// Found as they are needed, each once.
pub(super) struct Beliefs<'a> {
    pub system: &'a Process,
    /// Each adds up to 1.
    pub weights: IndexSet<Weights, FxBuildHasher>,
    successors: FxHashMap<Belief, Rc<Successors>>,
}

impl<'a> Beliefs<'a> {
    pub fn new(system: &'a Process) -> Self {
        Self {
            system,
            weights: IndexSet::from_iter([system.start()]),
            successors: FxHashMap::default(),
        }
    }

    pub fn successors(
        &mut self,
        belief: Belief,
        budget: &mut Budget,
    ) -> Result<Rc<Successors>, OutOfBudget> {
        if let Some(known) = self.successors.get(&belief) {
            return Ok(known.clone());
        }
        let (system, weights) = (self.system, self.weights[belief].clone());
        let observable: BTreeSet<_> = weights
            .iter()
            .flat_map(|&(state, _)| system.observations(state))
            .map(|one| one.action)
            .collect();
        let mut found = Successors { sends: Vec::new(), observations: Vec::new() };
        for action in system.alphabet.inputs().chain(observable) {
            let mut next = system.step(&weights, action, budget)?;
            let chance = model::sum(next.iter().map(|one| &one.1));
            next.iter_mut().for_each(|one| one.1 /= &chance);
            next.shrink_to_fit();
            let bytes: usize = next.iter().map(|one| count_bytes(&one.1)).sum();
            budget.spend(ENTRY_BYTES + next.iter().map(|one| 2 * cost(&one.1)).sum::<usize>())?;
            let (next, is_new) = self.weights.insert_full(next);
            if is_new {
                budget.spend(ENTRY_BYTES + bytes)?;
            }
            match system.alphabet.is_input(action) {
                true => found.sends.push((action, next)),
                false => found.observations.push((action, chance, next)),
            }
        }
        Ok(self.successors.entry(belief).or_insert(found.into()).clone())
    }
}
