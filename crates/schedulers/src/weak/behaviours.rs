//! The distinct distributions of outcomes that deterministic schedulers up to a depth can cause.

use std::rc::Rc;

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use model::{ActionIndex, Budget, OutOfBudget, Ratio};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::beliefs::{Belief, Beliefs};
use crate::cost::{MemoryMeter, cost, count_bytes};
use crate::process::gathered;
use crate::{Application, Class, Process, Scheduler, outcomes};

/// Outcomes by their number, sorted.
pub(super) type Distribution = Vec<(usize, Ratio)>;

/// Each with a scheduler that causes it. Those of less depth come first.
type Set = IndexMap<Distribution, Plan, FxBuildHasher>;

/// An entry of a `Set` or of the table of outcomes, without its terms or events.
const ENTRY_BYTES: usize = 160;

fn count_set_bytes(set: &Set) -> usize {
    set.keys().map(count_distribution_bytes).sum()
}

fn count_distribution_bytes(distribution: &Distribution) -> usize {
    ENTRY_BYTES + distribution.iter().map(|term| count_bytes(&term.1)).sum::<usize>()
}

/// A deterministic scheduler that shares its subtrees.
#[derive(Clone, Default)]
pub(super) struct Plan(Rc<Vec<(ActionIndex, Plan)>>);

impl Plan {
    fn with(&self, action: ActionIndex, then: &Self) -> Self {
        Self(Rc::new(self.0.iter().cloned().chain([(action, then.clone())]).collect()))
    }

    pub fn scheduler(&self) -> Scheduler {
        let (mut scheduler, mut open) = (Scheduler::idle(), vec![(self, Scheduler::ROOT)]);
        while let Some((plan, node)) = open.pop() {
            open.extend(
                plan.0
                    .iter()
                    .map(|(action, then)| (then, scheduler.grow(node, *action, Ratio::ONE))),
            );
        }
        scheduler
    }
}

pub(super) struct Behaviours<'a> {
    beliefs: Beliefs<'a>,
    outcomes: IndexSet<Class, FxBuildHasher>,
    prefixed: FxHashMap<(ActionIndex, usize), usize>,
    known: FxHashMap<(Belief, usize), Rc<Set>>,
    memory: MemoryMeter,
}

impl<'a> Behaviours<'a> {
    pub fn new(system: &'a Process) -> Self {
        Self {
            beliefs: Beliefs::new(system),
            outcomes: IndexSet::default(),
            prefixed: FxHashMap::default(),
            known: FxHashMap::default(),
            memory: MemoryMeter::default(),
        }
    }

    pub fn spelt<'d>(&'d self, distribution: &'d Distribution) -> Vec<(&'d Class, &'d Ratio)> {
        distribution.iter().map(|(outcome, chance)| (&self.outcomes[*outcome], chance)).collect()
    }

    pub fn of(
        &mut self,
        belief: Belief,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Rc<Set>, OutOfBudget> {
        if let Some(known) = self.known.get(&(belief, depth)) {
            return Ok(known.clone());
        }
        let set = match depth.checked_sub(1) {
            None => Set::from_iter([(self.unprompted(belief, budget)?, Plan::default())]),
            Some(less) => self.deeper(belief, less, budget)?,
        };
        let bytes = count_set_bytes(&set);
        budget.spend(bytes / 8)?;
        self.memory.allocate(bytes, budget)?;
        Ok(self.known.entry((belief, depth)).or_insert(set.into()).clone())
    }

    /// The outcomes if nothing more is sent.
    fn unprompted(
        &mut self,
        belief: Belief,
        budget: &mut Budget,
    ) -> Result<Distribution, OutOfBudget> {
        let mut terms = Vec::new();
        for (state, weight) in &self.beliefs.weights[belief] {
            let application =
                Application::from_state(self.beliefs.system, *state, &Scheduler::idle(), budget)?;
            for outcome in outcomes(&application.product, &mut (), budget)? {
                budget.spend(2 * cost(&outcome.probability) + cost(weight))?;
                self.memory.allocate(4 * outcome.class.0.len(), budget)?;
                terms.push((
                    self.outcomes.insert_full(outcome.class).0,
                    outcome.probability * weight,
                ));
            }
        }
        Ok(gathered(terms))
    }

    fn deeper(
        &mut self,
        belief: Belief,
        less: usize,
        budget: &mut Budget,
    ) -> Result<Set, OutOfBudget> {
        let (mut set, successors) = (
            Set::clone(&*self.of(belief, less, budget)?),
            self.beliefs.successors(belief, budget)?,
        );
        let blank = || Set::from_iter([(Vec::new(), Plan::default())]);
        let mut found = Vec::new();
        for &(input, next) in &successors.sends {
            found.push(self.branched(&blank(), (input, &Ratio::ONE, next), less, budget)?);
        }
        let mut observations = successors.observations.iter();
        found.push(observations.try_fold(blank(), |so_far, (action, chance, next)| {
            let longer = self.branched(&so_far, (*action, chance, *next), less, budget)?;
            self.memory.release(count_set_bytes(&so_far));
            Ok(longer)
        })?);
        self.memory.release(found.iter().map(count_set_bytes).sum());
        for (distribution, plan) in found.into_iter().flatten() {
            set.entry(distribution).or_insert(plan);
        }
        Ok(set)
    }

    /// Every way to give the schedulers `so_far` one more branch at their root.
    fn branched(
        &mut self,
        so_far: &Set,
        (action, chance, next): (ActionIndex, &Ratio, Belief),
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Set, OutOfBudget> {
        let mut set = Set::default();
        for (distribution, then) in self.of(next, depth, budget)?.iter() {
            let mut branch = Vec::with_capacity(distribution.len());
            for (outcome, part) in distribution {
                budget.spend(4 + cost(part))?;
                branch.push((self.prefix(action, *outcome, budget)?, part * chance));
            }
            for (before, plan) in so_far {
                let terms = [&before[..], &branch].concat();
                budget.spend(24 + terms.iter().map(|term| cost(&term.1) / 2).sum::<usize>())?;
                if let Entry::Vacant(entry) = set.entry(gathered(terms)) {
                    self.memory.allocate(count_distribution_bytes(entry.key()), budget)?;
                    entry.insert(plan.with(action, then));
                }
            }
        }
        Ok(set)
    }

    fn prefix(
        &mut self,
        action: ActionIndex,
        outcome: usize,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        if let Some(&known) = self.prefixed.get(&(action, outcome)) {
            return Ok(known);
        }
        let trace = [&[action], &self.outcomes[outcome].0[..]].concat();
        budget.spend(24 + 2 * trace.len())?;
        self.memory.allocate(ENTRY_BYTES + 4 * trace.len(), budget)?;
        let longer = self.outcomes.insert_full(self.beliefs.system.alphabet.outcome(&trace)).0;
        self.prefixed.insert((action, outcome), longer);
        Ok(longer)
    }
}
