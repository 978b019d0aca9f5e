//! A refinable partition: each block is a range of one array, with its marked states in front,
//! so that marking is O(1) and a split costs no more than the marked states.

use std::collections::VecDeque;

use model::{StateIndex, in_strides};

use crate::Partition;

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    marked_end: u32,
    end: u32,
}

pub(super) struct Blocks {
    states: Vec<StateIndex>,
    position: Vec<u32>,
    pub block_of: Vec<u32>,
    blocks: Vec<Block>,
    /// The blocks with marked states. First in, first out lets marks gather before a visit.
    queue: VecDeque<u32>,
    /// Those that were dear to look at last time. They wait until no other has marks.
    deferred: VecDeque<u32>,
    pub is_dear: Vec<bool>,
    /// Scratch space: each group's size, then its next free position.
    cursors: Vec<u32>,
}

impl Blocks {
    pub fn new(block_of: Vec<u32>, sizes: Vec<u32>) -> Self {
        let (mut states, mut position) =
            (vec![StateIndex(0); block_of.len()], vec![0; block_of.len()]);
        // Growing it would hold two copies for a moment.
        let (mut blocks, mut start) = (Vec::with_capacity(block_of.len() + 1), 0);
        for size in sizes {
            blocks.push(Block { start, marked_end: start, end: start });
            start += size;
        }
        in_strides(0..block_of.len(), |state| {
            let end = &mut blocks[block_of[state] as usize].end;
            (states[*end as usize], position[state]) = (StateIndex::new(state), *end);
            *end += 1;
        });
        let is_dear = vec![false; blocks.len().max(block_of.len() + 1)];
        Self {
            states,
            position,
            block_of,
            blocks,
            is_dear,
            queue: VecDeque::new(),
            deferred: VecDeque::new(),
            cursors: Vec::new(),
        }
    }

    pub fn finish(self) -> Partition {
        Partition::from_keys(self.block_of, self.blocks.len())
    }

    pub fn has_marks(&self) -> bool {
        !self.queue.is_empty() || !self.deferred.is_empty()
    }

    /// For a block with one marked state.
    #[inline(always)]
    pub fn split_off_one(&mut self, block: u32) {
        let Block { start, marked_end, .. } = self.blocks[block as usize];
        self.blocks[block as usize].start = marked_end;
        self.block_of[self.states[start as usize].index()] = self.blocks.len() as u32;
        self.blocks.push(Block { start, marked_end: start, end: marked_end });
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    pub fn of(&self, state: StateIndex) -> u32 {
        self.block_of[state.index()]
    }

    pub fn members(&self, block: u32) -> &[StateIndex] {
        let Block { start, end, .. } = self.blocks[block as usize];
        &self.states[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn marked(&self, block: u32) -> &[StateIndex] {
        let Block { start, marked_end, .. } = self.blocks[block as usize];
        &self.states[start as usize..marked_end as usize]
    }

    #[inline(always)]
    pub fn has_unmarked(&self, block: u32) -> bool {
        let Block { marked_end, end, .. } = self.blocks[block as usize];
        marked_end < end
    }

    pub fn next_marked(&mut self) -> Option<u32> {
        self.queue.pop_front().or_else(|| self.deferred.pop_front())
    }

    /// A state that is alone in its block stays unmarked: there is nothing left to split.
    #[inline(always)]
    pub fn mark(&mut self, state: StateIndex) {
        let index = self.of(state);
        let block = &mut self.blocks[index as usize];
        if block.end - block.start == 1 || block.marked_end == block.end {
            return;
        }
        let at = self.position[state.index()];
        if at < block.marked_end {
            return;
        }
        if block.marked_end == block.start {
            if self.is_dear[index as usize] { &mut self.deferred } else { &mut self.queue }
                .push_back(index);
        }
        let displaced = std::mem::replace(&mut self.states[block.marked_end as usize], state);
        self.states[at as usize] = displaced;
        self.position[displaced.index()] = at;
        self.position[state.index()] = block.marked_end;
        block.marked_end += 1;
    }

    /// Cuts a block into the groups of its marked states and group 0, its unmarked ones.
    /// The largest keeps the block. Clears the marks.
    pub fn split(&mut self, block: u32, marked: &[StateIndex], group_of: &[u32], groups: usize) {
        let Block { start, marked_end, end } = self.blocks[block as usize];
        self.cursors.clear();
        self.cursors.resize(groups, 0);
        self.cursors[0] = end - marked_end;
        marked.iter().for_each(|state| self.cursors[group_of[state.index()] as usize] += 1);
        let largest = (0..groups).max_by_key(|&group| self.cursors[group]);
        let first_new = self.blocks.len() as u32;
        let mut next = start;
        for group in (1..groups).chain([0]) {
            let size = std::mem::replace(&mut self.cursors[group], next);
            let part = Block { start: next, marked_end: next, end: next + size };
            next += size;
            if Some(group) == largest {
                self.blocks[block as usize] = part;
            } else if size > 0 {
                self.blocks.push(part);
            }
        }
        for &state in marked {
            let cursor = &mut self.cursors[group_of[state.index()] as usize];
            self.states[*cursor as usize] = state;
            self.position[state.index()] = *cursor;
            *cursor += 1;
        }
        for (number, part) in (first_new..).zip(&self.blocks[first_new as usize..]) {
            for state in &self.states[part.start as usize..part.end as usize] {
                self.block_of[state.index()] = number;
            }
        }
    }
}
