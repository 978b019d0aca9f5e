//! Partitions of the states into numbered blocks.

use model::{StateIndex, TransitionSystem, in_strides, typed_index};

typed_index!(
    /// A block of one partition.
    BlockIndex
);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    block_of: Vec<BlockIndex>,
    block_count: usize,
}

impl Partition {
    /// Groups the states by a key below `bound`, numbering the blocks by their first states.
    pub fn by_key(keys: impl Iterator<Item = usize>, bound: usize) -> Self {
        Self::from_keys(keys.map(|key| key as u32).collect(), bound)
    }

    pub(crate) fn from_keys(mut keys: Vec<u32>, bound: usize) -> Self {
        let (mut block_of_key, mut block_count) = (vec![u32::MAX; bound], 0);
        in_strides(0..keys.len(), |state| {
            let block = &mut block_of_key[keys[state] as usize];
            if *block == u32::MAX {
                (*block, block_count) = (block_count as u32, block_count + 1);
            }
            keys[state] = *block;
        });
        Self { block_of: keys.into_iter().map(BlockIndex).collect(), block_count }
    }

    pub(crate) fn into_keys(self) -> Vec<u32> {
        self.block_of.into_iter().map(|block| block.0).collect()
    }

    /// The first state of each block.
    pub fn firsts(&self) -> Vec<StateIndex> {
        let mut firsts = vec![StateIndex(0); self.block_count];
        in_strides(0..self.state_count(), |back| {
            let state = self.state_count() - 1 - back;
            firsts[self.block_of[state].index()] = StateIndex::new(state);
        });
        firsts
    }

    /// States share a block when they have the same labels.
    pub fn by_labels(system: &TransitionSystem) -> Self {
        if system.labelling.is_empty() {
            return Self {
                block_of: vec![BlockIndex(0); system.state_count()],
                block_count: system.state_count().min(1),
            };
        }
        let sets = system.states().map(|state| system.label_set(state).index());
        Self::by_key(sets, system.label_sets.len())
    }

    /// The partition of the first `states` states, numbered as [`Self::by_key`] does.
    pub fn restricted(&self, states: usize) -> Self {
        Self::by_key(self.block_of[..states].iter().map(|block| block.index()), self.block_count)
    }

    pub fn block_count(&self) -> usize {
        self.block_count
    }

    pub fn state_count(&self) -> usize {
        self.block_of.len()
    }

    #[inline]
    pub fn block_of(&self, state: StateIndex) -> BlockIndex {
        self.block_of[state.index()]
    }

    pub fn together(&self, one: StateIndex, other: StateIndex) -> bool {
        self.block_of(one) == self.block_of(other)
    }

    /// Takes time linear in all the states; use [`Self::blocks`] to list every block.
    pub fn members(&self, block: BlockIndex) -> Vec<StateIndex> {
        let states = StateIndex::range(self.state_count());
        states.filter(|&state| self.block_of(state) == block).collect()
    }

    pub fn blocks(&self) -> Groups {
        Groups::new(self.state_count(), |state| self.block_of[state].index(), self.block_count)
    }

    /// Moves `states` to a new block.
    pub fn split_off(&mut self, states: &[StateIndex]) -> BlockIndex {
        let block = BlockIndex::new(self.block_count);
        states.iter().for_each(|state| self.block_of[state.index()] = block);
        self.block_count += 1;
        block
    }
}

/// The states of each group in ascending order, all in one flat array.
pub struct Groups {
    offsets: Vec<u32>,
    states: Vec<StateIndex>,
}

impl Groups {
    pub(crate) fn new(states: usize, group_of: impl Fn(usize) -> usize, count: usize) -> Self {
        // Shifted by one, so that filling a group turns its start into the next one's.
        let mut offsets = vec![0u32; count + 2];
        in_strides(0..states, |state| offsets[group_of(state) + 2] += 1);
        in_strides(0..count, |group| offsets[group + 2] += offsets[group + 1]);
        let mut states = vec![StateIndex(0); offsets[count + 1] as usize];
        in_strides(0..states.len(), |state| {
            let next = &mut offsets[group_of(state) + 1];
            states[*next as usize] = StateIndex::new(state);
            *next += 1;
        });
        offsets.pop();
        Self { offsets, states }
    }

    #[inline]
    pub fn get(&self, group: usize) -> &[StateIndex] {
        &self.states[self.offsets[group] as usize..self.offsets[group + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[StateIndex]> {
        (0..self.offsets.len() - 1).map(|group| self.get(group))
    }
}
