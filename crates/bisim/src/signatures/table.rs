//! Numbers the distinct signatures of one round or one split, from 1.

use hashbrown::HashTable;
use model::{ActionIndex, Edge, sort_distinct, widen};

/// The group of the states that were not revisited. They all still agree, and differ from every
/// marked state, which can reach a block that is newer than any they can.
pub(super) const UNMARKED: u32 = 0;

/// Stands for the action in a pair that records an inert step and its target's group.
/// It is the greatest, so the newest such group sorts last.
const INERT: u32 = u32::MAX;

#[inline(always)]
fn pair(action: u32, target: u32) -> u64 {
    u64::from(action) << 32 | u64::from(target)
}

#[derive(Default)]
pub(crate) struct SignatureTable {
    /// All signatures end to end, and then the one that is being worked out.
    pairs: Vec<u64>,
    /// Group `g` ends at `ends[g]`, and group 0 is empty.
    ends: Vec<u32>,
    /// The block that each group is a part of.
    pub(super) blocks: Vec<u32>,
    /// Each group with its hash, so that growing the table reads no signature.
    groups: HashTable<(u32, u32)>,
}

impl SignatureTable {
    /// With room for all of a graph's signatures, since growing leaves holes in the memory.
    pub(super) fn for_graph(graph: &model::Graph) -> Self {
        let room = || Vec::with_capacity(graph.state_count() + 1);
        Self {
            pairs: Vec::with_capacity(graph.edge_count()),
            ends: room(),
            blocks: room(),
            groups: HashTable::new(),
        }
    }

    pub fn reset(&mut self, states: usize) {
        self.pairs.clear();
        self.ends.clear();
        self.blocks.clear();
        self.add_alone(0);
        // Clearing costs the table's capacity, which a small block must not pay for a large one.
        if self.groups.capacity() > 8 * states + 64 {
            self.groups = HashTable::new();
        }
        self.groups.clear();
    }

    /// Counts group 0 too.
    pub fn group_count(&self) -> usize {
        self.ends.len()
    }

    /// A new group that no other state will join.
    #[inline(always)]
    pub fn add_alone(&mut self, block: u32) -> u32 {
        self.ends.push(self.pairs.len() as u32);
        self.blocks.push(block);
        self.ends.len() as u32 - 1
    }

    /// The group of a state of `block` with these edges. With `group_of`, silent steps within the block are inert.
    #[inline(always)]
    pub(super) fn group(
        &mut self,
        edges: &[Edge],
        block: u32,
        block_of: &[u32],
        group_of: Option<&[u32]>,
    ) -> u32 {
        let start = self.pairs.len();
        // Inert pairs sort last, so the silent edges, which come first, are taken last.
        let silent = group_of
            .map_or(0, |_| edges.iter().take_while(|edge| edge.action == ActionIndex::TAU).count());
        self.pairs.extend(
            edges[silent..].iter().map(|edge| pair(edge.action.0, block_of[edge.target.index()])),
        );
        for edge in &edges[..silent] {
            let target = block_of[edge.target.index()];
            self.pairs.push(
                group_of
                    .filter(|_| target == block)
                    .map_or(pair(0, target), |groups| pair(INERT, groups[edge.target.index()])),
            );
        }
        let count = sort_distinct(&mut self.pairs[start..], |pair| pair);
        self.pairs.truncate(start + count);
        // Only the newest group can hold pairs that name all the others.
        if let Some((&last, others)) = self.pairs[start..].split_last()
            && last > pair(INERT, UNMARKED)
            && others.iter().all(|pair| self.signature(last as u32).binary_search(pair).is_ok())
        {
            self.pairs.truncate(start);
            return last as u32;
        }
        self.intern_last(start, block)
    }

    /// The group of a set of numbers.
    pub fn intern(&mut self, numbers: impl Iterator<Item = u64>) -> u32 {
        let start = self.pairs.len();
        self.pairs.extend(numbers);
        let count = sort_distinct(&mut self.pairs[start..], |number| number);
        self.pairs.truncate(start + count);
        self.intern_last(start, 0)
    }

    #[inline(always)]
    fn intern_last(&mut self, start: usize, block: u32) -> u32 {
        let (signature, mix) = (&self.pairs[start..], |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        let hash = (mix(signature.iter().fold(u64::from(block), |hash, &pair| mix(hash, pair)), 0)
            >> 32) as u32;
        let is_same = |&(group, other): &(u32, u32)| {
            other == hash
                && self.blocks[group as usize] == block
                && self.signature(group).iter().eq(signature)
        };
        if let Some(&(group, _)) = self.groups.find(widen(hash), is_same) {
            self.pairs.truncate(start);
            return group;
        }
        let group = self.add_alone(block);
        self.groups.insert_unique(widen(hash), (group, hash), |&(_, hash)| widen(hash));
        group
    }

    #[inline(always)]
    fn signature(&self, group: u32) -> &[u64] {
        let group = group as usize;
        &self.pairs[self.ends[group - 1] as usize..self.ends[group] as usize]
    }
}
