//! What a tester uses where there is no ADS: sequences that separate two states, a characterising
//! set, and UIO sequences. Outputs separate two states only if they differ however their don't-care
//! bits fall.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::num::NonZeroU32;

use indexmap::IndexSet;
use model::{InputIndex, OutputIndex, Response, StateIndex, Table};
use rustc_hash::FxBuildHasher;

use crate::cost::{estimate_entry_cost, estimate_sort_cost};
use crate::overlap::estimate_comparison_cost;
use crate::pds::inputs_to_last;
use crate::refinement::Refinement;
use crate::{Budget, OutOfBudget};

/// Two states that no sequence separates, or `None` if the machine is minimal.
pub fn find_inseparable_pair(
    table: &Table,
    budget: &mut Budget,
) -> Result<Option<[StateIndex; 2]>, OutOfBudget> {
    if !Refinement::is_applicable(table) {
        return Ok(Separators::new(table, budget)?.inseparable());
    }
    let equivalent = Refinement::new(table, budget)?.find_equivalent_states();
    Ok(equivalent.map(|states| [states[0], states[1]]))
}

/// For each pair of states, a shortest sequence that is defined in both and gets outputs that
/// differ. Found by a breadth-first search backwards over the pairs, in time O(pn²).
pub struct Separators<'a> {
    table: Cow<'a, Table>,
    /// By [`get_pair_index`], with 0 for a pair that nothing separates.
    lengths: Vec<u32>,
}

/// The index of two distinct states in a triangular table.
#[inline]
fn get_pair_index([first, second]: [StateIndex; 2]) -> usize {
    let high = first.max(second).index();
    high * (high - 1) / 2 + first.min(second).index()
}

/// For each pair, a linked list of the pairs that an input takes to it.
struct PairPredecessors {
    heads: Vec<Option<NonZeroU32>>,
    /// A source and the next link. Link 0 is unused.
    links: Vec<(u32, Option<NonZeroU32>)>,
}

impl PairPredecessors {
    /// Returns false if `source` is the last that was added for `target`.
    fn add_edge(&mut self, source: usize, target: usize) -> bool {
        let head = self.heads[target];
        if head.is_some_and(|link| self.links[link.get() as usize].0 == source as u32) {
            return false;
        }
        self.heads[target] = NonZeroU32::new(self.links.len() as u32);
        self.links.push((source as u32, head));
        true
    }

    fn list_sources(&self, target: usize) -> impl Iterator<Item = usize> {
        let links =
            std::iter::successors(self.heads[target], |link| self.links[link.get() as usize].1);
        links.map(|link| self.links[link.get() as usize].0 as usize)
    }
}

impl<'a> Separators<'a> {
    pub fn new(table: &'a Table, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        // A length, a list head and a queue entry for each pair.
        const PAIR_BYTES: usize = 12;
        let state_count = table.state_count();
        let pair_count = state_count.checked_mul(state_count - 1).ok_or(OutOfBudget)? / 2;
        budget.spend(pair_count.checked_mul(PAIR_BYTES).ok_or(OutOfBudget)?)?;
        budget.spend(size_of::<Response>() * state_count * table.input_count())?;
        let mut separators = Self { table: table.to_state_major(), lengths: vec![0; pair_count] };
        let mut predecessors =
            PairPredecessors { heads: vec![None; pair_count], links: vec![(0, None)] };
        let mut queue = VecDeque::with_capacity(pair_count);
        for second in table.states() {
            for pair in StateIndex::range(second.index()).map(|first| [first, second]) {
                if separators.scan_pair(pair, &mut predecessors, budget)? {
                    separators.lengths[get_pair_index(pair)] = 1;
                    queue.push_back(get_pair_index(pair) as u32);
                }
            }
        }
        while let Some(target) = queue.pop_front() {
            for source in predecessors.list_sources(target as usize) {
                if separators.lengths[source] == 0 {
                    separators.lengths[source] = separators.lengths[target as usize] + 1;
                    queue.push_back(source as u32);
                }
            }
        }
        Ok(separators)
    }

    /// Returns whether one input separates `pair`. If none does, adds its edges to `predecessors`.
    fn scan_pair(
        &self,
        pair: [StateIndex; 2],
        predecessors: &mut PairPredecessors,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        // Its bytes with their spare room, or the cache misses of adding and following it.
        const EDGE_COST: usize = 16;
        let table = &*self.table;
        let position = table.inputs().position(|input| self.is_start(pair, input, 1));
        budget.spend(estimate_comparison_cost(
            table,
            position.map_or(2 * table.input_count(), |index| index + 1),
        ))?;
        if position.is_some() {
            return Ok(true);
        }
        for [first, second] in table.inputs().filter_map(|input| self.get_responses(pair, input)) {
            let targets = [first.target, second.target];
            if first.target != second.target
                && predecessors.add_edge(get_pair_index(pair), get_pair_index(targets))
            {
                budget.spend(EDGE_COST)?;
            }
        }
        Ok(false)
    }

    #[inline]
    fn get_responses(&self, pair: [StateIndex; 2], input: InputIndex) -> Option<[Response; 2]> {
        Some([self.table.get(pair[0], input)?, self.table.get(pair[1], input)?])
    }

    /// Whether `input` starts a sequence of at most `length` inputs that separates `pair`.
    #[inline]
    fn is_start(&self, pair: [StateIndex; 2], input: InputIndex, length: u32) -> bool {
        self.get_responses(pair, input).is_some_and(|[first, second]| {
            self.table.outputs_differ(first.output, second.output)
                || length > 1
                    && self.length([first.target, second.target]).is_some_and(|rest| rest < length)
        })
    }

    pub fn pairs(&self) -> impl Iterator<Item = [StateIndex; 2]> + use<> {
        let states = self.table.states();
        states.clone().flat_map(move |one| {
            states.clone().skip(one.index() + 1).map(move |other| [one, other])
        })
    }

    pub fn length(&self, pair: [StateIndex; 2]) -> Option<u32> {
        if pair[0] == pair[1] {
            return None;
        }
        Some(self.lengths[get_pair_index(pair)]).filter(|&length| length > 0)
    }

    pub fn sequence(&self, mut pair: [StateIndex; 2]) -> Option<Vec<InputIndex>> {
        let lengths = (1..=self.length(pair)?).rev();
        let step = |length| {
            let input = self.table.inputs().find(|&input| self.is_start(pair, input, length))?;
            pair = self.get_responses(pair, input)?.map(|response| response.target);
            Some(input)
        };
        lengths.map(step).collect()
    }

    /// Two states that nothing tells apart. A machine without any is minimal.
    pub fn inseparable(&self) -> Option<[StateIndex; 2]> {
        self.pairs().find(|&pair| self.length(pair).is_none())
    }

    /// Sequences that between them separate every pair that can be. Long ones are taken first,
    /// since they tend to separate other pairs on the way.
    pub fn characterising_set(
        &self,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<InputIndex>>, OutOfBudget> {
        let table = &*self.table;
        budget.spend(self.lengths.len().saturating_mul(16))?;
        let mut open: Vec<_> = self.pairs().filter(|&pair| self.length(pair).is_some()).collect();
        open.sort_by_key(|&pair| self.length(pair));
        let mut set = Vec::new();
        while let Some(sequence) = open.pop().and_then(|pair| self.sequence(pair)) {
            for input in &sequence {
                budget.spend(
                    input.index()
                        + table.state_count()
                        + estimate_comparison_cost(table, open.len()) / 2,
                )?;
            }
            let runs: Vec<_> = table.states().map(|state| table.run(state, &sequence)).collect();
            open.retain(|[first, second]| {
                let mut steps = runs[first.index()].iter().zip(&runs[second.index()]);
                !steps.any(|(a, b)| table.outputs_differ(a.output, b.output))
            });
            set.push(sequence);
        }
        Ok(set)
    }
}

/// A shortest sequence whose outputs from `state` differ from those from each of `rivals`, and that
/// is defined in each for as long as they agree. With all other states as rivals, it is a UIO.
pub fn unique_sequence(
    table: &Table,
    state: StateIndex,
    rivals: &[StateIndex],
    budget: &mut Budget,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    find_excluding_sequence(table, state, rivals, |output| output, budget)
}

/// As [`unique_sequence`], where the run from `state` shows `observe(output)` for each output. That
/// is how a device with fixed values for the don't-care bits is told from `rivals`.
pub fn find_excluding_sequence(
    table: &Table,
    state: StateIndex,
    rivals: &[StateIndex],
    observe: impl Fn(OutputIndex) -> OutputIndex,
    budget: &mut Budget,
) -> Result<Option<Vec<InputIndex>>, OutOfBudget> {
    let mut seen: IndexSet<_, FxBuildHasher> = IndexSet::from_iter([(state, rivals.to_vec())]);
    let mut origins = vec![(0, InputIndex(0))];
    let mut agreeing = Vec::new();
    let mut parent = 0;
    while parent < seen.len() && !rivals.is_empty() {
        for input in table.inputs() {
            let (state, rivals) = &seen[parent];
            budget.spend(1)?;
            let Some(response) = table.get(*state, input) else { continue };
            let observed = Response { output: observe(response.output), ..response };
            budget.spend(estimate_comparison_cost(table, rivals.len()))?;
            if !collect_agreeing(table, observed, rivals, input, &mut agreeing) {
                continue;
            }
            budget.spend(estimate_sort_cost(agreeing.len()) + 16)?;
            agreeing.sort_unstable();
            agreeing.dedup();
            if seen.insert((response.target, agreeing.clone())) {
                budget.spend(estimate_entry_cost(agreeing.len()))?;
                origins.push((parent, input));
            }
            if agreeing.is_empty() {
                return Ok(Some(inputs_to_last(&origins)));
            }
        }
        parent += 1;
    }
    Ok(rivals.is_empty().then(Vec::new))
}

/// Fills `agreeing` with the targets of the `rivals` whose outputs do not differ from `observed`.
/// Returns false if `input` is undefined in a rival, or merges one with the observed run.
fn collect_agreeing(
    table: &Table,
    observed: Response,
    rivals: &[StateIndex],
    input: InputIndex,
    agreeing: &mut Vec<StateIndex>,
) -> bool {
    agreeing.clear();
    for &rival in rivals {
        let Some(response) = table.get(rival, input) else { return false };
        if table.outputs_differ(response.output, observed.output) {
            continue;
        }
        if response.target == observed.target {
            return false;
        }
        agreeing.push(response.target);
    }
    true
}
