//! An ADS of least depth, by iterative deepening over sets of current states. The problem is
//! NP-hard, hence the budget. What is learnt of each set is kept from one depth to the next.

use model::{InputIndex, Machine, StateIndex, Table};
use rustc_hash::FxHashMap;

use crate::cost::{estimate_entry_cost, estimate_sort_cost};
use crate::overlap::Grouping;
use crate::refinement::Refinement;
use crate::validity::Stepper;
use crate::{Budget, Decision, OutOfBudget, Policy, depth_of};

/// The search recurses once for each level.
const MAX_DEPTH: u32 = 1000;
/// From this depth on, deepening level by level is slow enough to try the bounds first.
const MIN_DEPTH_FOR_BOUNDS: usize = 32;

#[derive(Clone, Copy)]
struct Known {
    /// No tree for the set is shallower.
    at_least: u32,
    /// The first input and the depth of the best tree found.
    best: Option<(InputIndex, u32)>,
}

pub struct Shortest<'a> {
    table: &'a Table,
    stepper: Stepper<'a>,
    outputs: usize,
    known: FxHashMap<Vec<StateIndex>, Known>,
}

impl<'a> Shortest<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            table: &machine.table,
            stepper: Stepper::new(&machine.table, Grouping::Cliques),
            outputs: machine.outputs.len().max(2),
            known: FxHashMap::default(),
        }
    }

    /// Whether `machine` has an ADS. If it has, the policy is that of one of least depth.
    pub fn decide(machine: &'a Machine, budget: &mut Budget) -> Result<Decision, OutOfBudget> {
        let decision = Decision::new(&machine.table, budget)?;
        match decision.policy() {
            Some(policy) if !meets_lower_bound(&machine.table, policy, budget)? => {}
            _ => return Ok(decision),
        }
        let mut search = Self::new(machine);
        let depth = search.depth(&machine.table.states().collect::<Vec<_>>(), budget)? as usize;
        let solved =
            search.known.into_iter().filter_map(|(states, known)| Some((states, known.best?.0)));
        Ok(Decision::Exists(Policy::Listed { inputs: solved.collect(), depth }))
    }

    /// The least depth for `states`, in ascending order. The machine must have an ADS.
    pub fn depth(
        &mut self,
        states: &[StateIndex],
        budget: &mut Budget,
    ) -> Result<u32, OutOfBudget> {
        for depth in 0..=MAX_DEPTH {
            if self.fits(states, depth, budget)? {
                return Ok(depth);
            }
        }
        Err(OutOfBudget)
    }

    /// The policy of the trees that [`Self::depth`] has found.
    pub fn input_for(&self, states: &[StateIndex]) -> Option<InputIndex> {
        Some(self.known.get(states)?.best?.0)
    }

    /// A tree of depth d has at most q^d leaves. Overlapping outputs only tell fewer states apart.
    fn floor(&self, states: usize) -> u32 {
        if states < 2 { 0 } else { (states - 1).ilog(self.outputs) + 1 }
    }

    fn fits(
        &mut self,
        states: &[StateIndex],
        depth: u32,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        if states.len() < 2 {
            return Ok(true);
        }
        // Hashing the set, and the cache misses of a large table.
        budget.spend(states.len() / 4 + 6 + self.known.len().min(1 << 20) / (1 << 16))?;
        let fresh = Known { at_least: self.floor(states.len()), best: None };
        let known = self.known.get(states).copied().unwrap_or(fresh);
        if known.best.is_some_and(|(_, best)| best <= depth) {
            return Ok(true);
        }
        if depth < known.at_least {
            return Ok(false);
        }
        let input = self.first_input(states, depth, budget)?;
        if !self.known.contains_key(states) {
            budget.spend(estimate_entry_cost(states.len()))?;
        }
        // The set may have been met again further down, and solved more shallowly there.
        let known = self.known.entry(states.to_vec()).or_insert(fresh);
        match input {
            Some(input) if known.best.is_none_or(|(_, best)| depth < best) => {
                known.best = Some((input, depth))
            }
            Some(_) => {}
            None => known.at_least = depth + 1,
        }
        Ok(input.is_some())
    }

    fn first_input(
        &mut self,
        states: &[StateIndex],
        depth: u32,
        budget: &mut Budget,
    ) -> Result<Option<InputIndex>, OutOfBudget> {
        'inputs: for input in self.table.inputs() {
            let Some(mut parts) = self.stepper.collect_targets(states, input, budget)? else {
                continue;
            };
            // The largest part is the likeliest to fail.
            parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
            for part in parts {
                if !self.fits(&part, depth - 1, budget)? {
                    continue 'inputs;
                }
            }
            return Ok(Some(input));
        }
        Ok(None)
    }
}

/// Whether the tree of `policy` is known to have the least depth without a search. No ADS is
/// shallower than the longest of the shortest separating sequences.
fn meets_lower_bound(
    table: &Table,
    policy: &Policy,
    budget: &mut Budget,
) -> Result<bool, OutOfBudget> {
    let Policy::Splitting(tree) = policy else {
        return Ok(matches!(policy, Policy::SingleInput { .. }));
    };
    if table.state_count() <= MIN_DEPTH_FOR_BOUNDS || !Refinement::is_applicable(table) {
        return Ok(false);
    }
    let lower_bound = Refinement::new(table, budget)?.round_count;
    if lower_bound < MIN_DEPTH_FOR_BOUNDS {
        return Ok(false);
    }
    let mut charge = Ok(());
    let depth = depth_of(table, |states| {
        // The caller walks the tree once more, to grow it or to report its depth.
        charge = budget.spend(2 * estimate_sort_cost(states.len()));
        charge.ok().and_then(|()| tree.input_for(states))
    });
    charge.map(|()| depth == lower_bound)
}
