//! Preset distinguishing sequences (Definition 3), by search over the successor tree.
//!
//! A node is an uncertainty: the current states, grouped by the outputs seen so far. A branch ends
//! at an invalid input, or at an uncertainty that was met before. Deciding whether a PDS exists is
//! PSPACE-complete (Theorem 1), hence the budget.
//!
//! With overlapping outputs, groups overlap too: two states share one until their outputs differ.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use indexmap::IndexSet;
use model::{InputIndex, Observer, StateIndex, Table};
use rustc_hash::FxBuildHasher;

use crate::cost::{create_unlimited_budget, estimate_entry_cost, estimate_sort_cost};
use crate::overlap::Grouping;
use crate::validity::Stepper;
use crate::{Budget, Decision, Invalid, OutOfBudget, Policy};

/// Groups of current states, each sorted, in order and without repeats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Uncertainty(Box<[StateIndex]>);

/// Ends each group; one flat slice makes a node one allocation.
const END: StateIndex = StateIndex(u32::MAX);

impl Uncertainty {
    pub fn initial(table: &Table) -> Self {
        Self(table.states().chain([END]).collect())
    }

    pub fn groups(&self) -> impl Iterator<Item = &[StateIndex]> {
        self.0.split(|&state| state == END).filter(|group| !group.is_empty())
    }

    /// How many pairs are still to be told apart.
    pub fn confusion(&self) -> u64 {
        self.groups().map(|group| group.len() as u64 * (group.len() as u64 - 1) / 2).sum()
    }

    /// A state that is alone matters only because later inputs must be defined in it. So it is
    /// dropped unless `keep_alone`.
    pub fn after(
        &self,
        table: &Table,
        input: InputIndex,
        keep_alone: bool,
    ) -> Result<Self, Invalid> {
        SuccessorBuilder::new(table, keep_alone)
            .build_successor(self, input, &mut create_unlimited_budget())
            .expect("the budget is unlimited")
    }
}

/// Computes [`Uncertainty::after`] under a budget, and reuses its buffers.
struct SuccessorBuilder<'a> {
    stepper: Stepper<'a>,
    keep_alone: bool,
    has_overlaps: bool,
    targets: Vec<StateIndex>,
    /// The groups, as ranges of `targets`.
    ranges: Vec<Range<usize>>,
}

impl<'a> SuccessorBuilder<'a> {
    fn new(table: &'a Table, keep_alone: bool) -> Self {
        Self {
            stepper: Stepper::new(table, Grouping::Cliques),
            keep_alone,
            has_overlaps: table.has_overlapping_outputs(),
            targets: Vec::new(),
            ranges: Vec::new(),
        }
    }

    fn build_successor(
        &mut self,
        uncertainty: &Uncertainty,
        input: InputIndex,
        budget: &mut Budget,
    ) -> Result<Result<Uncertainty, Invalid>, OutOfBudget> {
        self.targets.clear();
        self.ranges.clear();
        for group in uncertainty.groups() {
            let validity = self.stepper.visit_parts(group, input, budget, |members| {
                if self.keep_alone || members.len() > 1 {
                    self.ranges.push(self.targets.len()..self.targets.len() + members.len());
                    self.targets.extend(members.iter().map(|(response, _)| response.target));
                }
            })?;
            if let Err(invalid) = validity {
                return Ok(Err(invalid));
            }
        }
        budget.spend(2 * estimate_sort_cost(self.ranges.len()) + self.targets.len() / 2 + 16)?;
        let mut groups: Vec<_> = self.ranges.drain(..).map(|range| &self.targets[range]).collect();
        groups.sort_unstable();
        groups.dedup();
        if self.has_overlaps {
            groups = remove_subsets(&groups, budget)?;
        }
        let mut states = Vec::with_capacity(groups.iter().map(|group| group.len() + 1).sum());
        for group in groups {
            states.extend(group);
            states.push(END);
        }
        Ok(Ok(Uncertainty(states.into())))
    }
}

/// The `groups` that are in no other. A sequence that resolves a group resolves its subsets.
fn remove_subsets<'a>(
    groups: &[&'a [StateIndex]],
    budget: &mut Budget,
) -> Result<Vec<&'a [StateIndex]>, OutOfBudget> {
    let mut maximal = Vec::new();
    for &group in groups {
        let mut lookup_count = 0;
        let is_subset = groups.iter().filter(|other| other.len() > group.len()).any(|other| {
            group.iter().all(|state| {
                lookup_count += 1;
                other.binary_search(state).is_ok()
            })
        });
        budget.spend(groups.len() / 4 + lookup_count)?;
        if !is_subset {
            maximal.push(group);
        }
    }
    Ok(maximal)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Breadth first.
    Shortest,
    /// The least confusion first. Often much quicker; the result may be longer.
    Greedy,
}

/// One edge of the successor tree. The nodes that are kept are numbered as they are found, from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub parent: usize,
    pub input: InputIndex,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Kept(Uncertainty),
    Repeated(Uncertainty),
    Invalid(Invalid),
}

/// A sequence that resolves `start`, or nothing if there is none.
pub fn search(
    table: &Table,
    start: Uncertainty,
    strategy: Strategy,
    budget: &mut Budget,
    observer: &mut impl Observer<Event>,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    if start.confusion() == 0 {
        return Ok(Some(Vec::new()));
    }
    let mut successors = SuccessorBuilder::new(table, !table.is_complete());
    let mut seen: IndexSet<_, FxBuildHasher> = IndexSet::from_iter([start]);
    let mut origins = vec![(0, InputIndex(0))];
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((_, parent))) = open.pop() {
        for input in table.inputs() {
            let next = successors.build_successor(&seen[parent], input, budget)?;
            observer.notify(|| Event {
                parent,
                input,
                outcome: outcome(&next, |next| seen.contains(next)),
            });
            let Ok(next) = next else { continue };
            let confusion = next.confusion();
            let length = next.0.len();
            if seen.insert(next) {
                budget.spend(estimate_entry_cost(length))?;
                origins.push((parent, input));
                if confusion == 0 {
                    return Ok(Some(inputs_to_last(&origins)));
                }
                open.push(Reverse((
                    if strategy == Strategy::Greedy { confusion } else { 0 },
                    seen.len() - 1,
                )));
            }
        }
    }
    Ok(None)
}

fn outcome(
    next: &Result<Uncertainty, Invalid>,
    is_known: impl Fn(&Uncertainty) -> bool,
) -> Outcome {
    match next.clone() {
        Ok(next) if is_known(&next) => Outcome::Repeated(next),
        Ok(next) => Outcome::Kept(next),
        Err(invalid) => Outcome::Invalid(invalid),
    }
}

/// `origins` has each node's parent and the input from it; the root is 0.
pub(crate) fn inputs_to_last(origins: &[(usize, InputIndex)]) -> Vec<InputIndex> {
    let nodes = std::iter::successors(Some(origins.len() - 1), |&node| Some(origins[node].0));
    let mut inputs: Vec<_> =
        nodes.take_while(|&node| node > 0).map(|node| origins[node].1).collect();
    inputs.reverse();
    inputs
}

/// A PDS of the machine, or `None` if it has none. The test for an ADS is charged to `budget` too.
pub fn decide(
    table: &Table,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    match Decision::new(table, budget)?.policy() {
        Some(&Policy::SingleInput { depth }) => Ok(Some(vec![InputIndex(0); depth])),
        policy => find(table, policy.is_some(), strategy, budget),
    }
}

/// From the start, without a search if the machine is known to lack an ADS: a PDS would be one.
pub fn find(
    table: &Table,
    has_ads: bool,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    if has_ads {
        search(table, Uncertainty::initial(table), strategy, budget, &mut ())
    } else {
        Ok(None)
    }
}
