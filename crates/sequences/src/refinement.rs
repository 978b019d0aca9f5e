//! Moore's partition refinement, for a complete machine without overlapping outputs. After round k,
//! two states share a block exactly if no sequence of k inputs separates them.
//!
//! The largest part of a block keeps its number, and a round reads only the predecessors of states
//! that got a new one. So a state is renumbered O(log n) times, however many rounds there are.

use std::cell::Cell;
use std::cmp::Ordering;

use model::{StateIndex, Table};

use crate::{Budget, OutOfBudget};

pub(crate) struct Refinement {
    state_to_block: Vec<u32>,
    blocks: Vec<Block>,
    /// The length of the longest of the shortest separating sequences.
    pub round_count: usize,
}

struct Block {
    size: usize,
    /// Also has states that have since moved to other blocks.
    members: Vec<StateIndex>,
}

impl Refinement {
    pub fn is_applicable(table: &Table) -> bool {
        !table.has_overlapping_outputs() && table.is_complete()
    }

    pub fn new(table: &Table, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let predecessors = collect_predecessors(table, budget)?;
        let mut dirty: Vec<_> = table.states().collect();
        let mut is_dirty = vec![true; dirty.len()];
        let mut refinement = Self {
            state_to_block: vec![0; dirty.len()],
            blocks: vec![Block { size: dirty.len(), members: dirty.clone() }],
            round_count: 0,
        };
        loop {
            let old_block_count = refinement.blocks.len();
            for parts in refinement.group_by_signature(table, &mut dirty, budget)? {
                refinement.split_block(parts, &is_dirty);
            }
            if refinement.blocks.len() == old_block_count {
                return Ok(refinement);
            }
            refinement.round_count += 1;
            dirty.drain(..).for_each(|state| is_dirty[state.index()] = false);
            for state in
                refinement.blocks[old_block_count..].iter().flat_map(|block| &block.members)
            {
                budget.spend(8 + predecessors[state.index()].len())?;
                for &source in &predecessors[state.index()] {
                    if !std::mem::replace(&mut is_dirty[source.index()], true) {
                        dirty.push(source);
                    }
                }
            }
        }
    }

    /// For each block with `dirty` states, those states grouped by their signatures: their outputs
    /// in the first round, and afterwards the blocks of their successors.
    fn group_by_signature(
        &self,
        table: &Table,
        dirty: &mut [StateIndex],
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Vec<StateIndex>>>, OutOfBudget> {
        let lookup_count = Cell::new(0usize);
        let get_block = |state: &StateIndex| self.state_to_block[state.index()];
        let get_signature = |&state: &StateIndex| {
            let lookup_count = &lookup_count;
            table.leaving(state).map(move |(_, response)| {
                lookup_count.update(|count| count.saturating_add(1));
                if self.round_count == 0 { response.output.0 } else { get_block(&response.target) }
            })
        };
        let compare = |a: &StateIndex, b: &StateIndex| -> Ordering {
            get_block(a).cmp(&get_block(b)).then_with(|| get_signature(a).cmp(get_signature(b)))
        };
        dirty.sort_unstable_by(compare);
        let to_parts = |states: &[StateIndex]| {
            states.chunk_by(|a, b| compare(a, b).is_eq()).map(<[_]>::to_vec).collect()
        };
        let groups = dirty.chunk_by(|a, b| get_block(a) == get_block(b)).map(to_parts).collect();
        budget.spend(lookup_count.get())?;
        budget.spend(40 * dirty.len())?;
        Ok(groups)
    }

    /// Splits a block into the dirty `parts` and its other states, which share one signature.
    fn split_block(&mut self, mut parts: Vec<Vec<StateIndex>>, is_dirty: &[bool]) {
        let number = self.state_to_block[parts[0][0].index()];
        let block = &mut self.blocks[number as usize];
        block.size -= parts.iter().map(Vec::len).sum::<usize>();
        parts.sort_by_key(Vec::len);
        if let Some(largest) = parts.pop_if(|largest| largest.len() > block.size) {
            block.size = largest.len();
            let mut clean = std::mem::replace(&mut block.members, largest);
            clean.retain(|state| {
                self.state_to_block[state.index()] == number && !is_dirty[state.index()]
            });
            parts.push(clean);
        }
        for members in parts.into_iter().filter(|members| !members.is_empty()) {
            let number = self.blocks.len() as u32;
            members.iter().for_each(|state| self.state_to_block[state.index()] = number);
            self.blocks.push(Block { size: members.len(), members });
        }
    }

    /// The first class of two or more equivalent states, or `None` if the machine is minimal.
    pub fn find_equivalent_states(&self) -> Option<Vec<StateIndex>> {
        let is_shared = |&&block: &&u32| self.blocks[block as usize].size > 1;
        let &block = self.state_to_block.iter().find(is_shared)?;
        let states = StateIndex::range(self.state_to_block.len());
        Some(states.filter(|state| self.state_to_block[state.index()] == block).collect())
    }
}

fn collect_predecessors(
    table: &Table,
    budget: &mut Budget,
) -> Result<Vec<Vec<StateIndex>>, OutOfBudget> {
    // The bytes of each state's list of predecessors, and of its block.
    budget.spend(table.state_count().saturating_mul(96))?;
    let mut predecessors = vec![Vec::new(); table.state_count()];
    for source in table.states() {
        budget.spend(table.input_count())?;
        for (_, response) in table.leaving(source) {
            let sources = &mut predecessors[response.target.index()];
            if sources.last() != Some(&source) {
                budget.spend(6)?;
                sources.push(source);
            }
        }
    }
    Ok(predecessors)
}
