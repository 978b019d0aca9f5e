//! The exact search for an ADS where outputs overlap.
//!
//! An ADS of a machine also serves every subset of its states, so a valid input never has to be
//! taken back. For each set that is reached, any valid sequence that splits it will do. A set that
//! has none proves that there is no ADS.

use indexmap::{IndexMap, IndexSet};
use model::{InputIndex, StateIndex, Table};
use rustc_hash::FxBuildHasher;

use super::{Decision, Policy};
use crate::cost::estimate_entry_cost;
use crate::overlap::Grouping;
use crate::pds::inputs_to_last;
use crate::validity::Stepper;
use crate::{Budget, OutOfBudget};

/// Of a set's inputs that split it, only this many are compared.
const MAX_COMPARED_INPUTS: usize = 256;

/// A set's input, and the indices of the sets that it leads to.
struct Expansion {
    input: InputIndex,
    children: Vec<usize>,
}

/// The sets that are reached, the first being all states. A single state has no expansion.
type Sets = IndexMap<Vec<StateIndex>, Option<Expansion>, FxBuildHasher>;

pub(super) fn decide_exactly(table: &Table, budget: &mut Budget) -> Result<Decision, OutOfBudget> {
    let mut stepper = Stepper::new(table, Grouping::Cliques);
    let mut sets = Sets::from_iter([(table.states().collect(), None)]);
    let mut open = vec![0];
    while let Some(mut index) = open.pop() {
        let (states, expansion) = sets.get_index(index).expect("open has indices of sets");
        if states.len() < 2 || expansion.is_some() {
            continue;
        }
        let Some(inputs) = find_splitting_sequence(table, states, budget)? else {
            return Ok(Decision::Stuck(states.clone()));
        };
        for input in inputs {
            // A set on the way that has an expansion already is split by that.
            let Some((states, None)) = sets.get_index(index) else { break };
            let mut children = Vec::new();
            for part in stepper.collect_targets(states, input, budget)?.unwrap_or_default() {
                budget.spend(estimate_entry_cost(part.len()))?;
                let entry = sets.entry(part);
                children.push(entry.index());
                entry.or_insert(None);
            }
            open.extend(&children);
            let next = children[0];
            sets[index] = Some(Expansion { input, children });
            index = next;
        }
    }
    let depth = compute_depth(&sets);
    let inputs =
        sets.into_iter().filter_map(|(states, expansion)| Some((states, expansion?.input)));
    Ok(Decision::Exists(Policy::Listed { inputs: inputs.collect(), depth }))
}

/// The length of the longest path from the first set, by a depth-first search without recursion.
fn compute_depth(sets: &Sets) -> usize {
    let mut depths = vec![None; sets.len()];
    let mut stack = vec![0];
    while let Some(&index) = stack.last() {
        let children = sets[index].as_ref().map_or(&[][..], |expansion| &expansion.children);
        let height = stack.len();
        stack.extend(children.iter().filter(|&&child| depths[child].is_none()));
        if stack.len() == height {
            let deepest = children.iter().filter_map(|&child| depths[child]).max();
            depths[index] = Some(deepest.map_or(0, |depth: usize| depth + 1));
            stack.pop();
        }
    }
    depths[0].unwrap_or(0)
}

/// A shortest sequence of valid inputs whose last gets outputs that differ from two of `states`,
/// or `None` if there is none. `states` is in ascending order.
pub fn find_splitting_sequence(
    table: &Table,
    states: &[StateIndex],
    budget: &mut Budget,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    let mut stepper = Stepper::new(table, Grouping::Cliques);
    let mut seen = IndexSet::<_, FxBuildHasher>::from_iter([states.to_vec()]);
    let mut origins = vec![(0, InputIndex(0))];
    let mut parent = 0;
    while parent < seen.len() {
        // Each with the pairs that it leaves together, since fewer make a smaller tree.
        let mut splitting = Vec::new();
        for input in table.inputs() {
            let Some(mut parts) = stepper.collect_targets(&seen[parent], input, budget)? else {
                continue;
            };
            if parts.len() > 1 {
                let pair_count: u64 = parts.iter().map(|part| (part.len() as u64).pow(2)).sum();
                splitting.push((pair_count, input));
            } else if seen.insert(parts.swap_remove(0)) {
                budget.spend(estimate_entry_cost(states.len()))?;
                origins.push((parent, input));
            }
            if splitting.len() == MAX_COMPARED_INPUTS {
                break;
            }
        }
        if let Some((_, input)) = splitting.into_iter().min() {
            origins.push((parent, input));
            return Ok(Some(inputs_to_last(&origins)));
        }
        parent += 1;
    }
    Ok(None)
}
