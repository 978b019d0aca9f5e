//! While many states change their blocks, all blocks are split at once, in one pass over the graph
//! in the order of its memory. That needs no predecessors, and often ends the work.

use model::{Graph, Progress, Report, StateIndex, in_strides};

use super::table::SignatureTable;

/// The rounds go on while one in this many states moves.
const SHARE: usize = 16;

pub(super) struct Rounds {
    pub block_of: Vec<u32>,
    pub sizes: Vec<u32>,
    /// The blocks that left a larger part in the last round. None, once the partition is stable.
    pub moved: Vec<u32>,
}

pub(super) fn run(
    graph: &Graph,
    block_of: Vec<u32>,
    blocks: usize,
    stuttering: bool,
    report: Report,
) -> Rounds {
    let mut rounds = Rounds { sizes: sizes(&block_of, blocks), block_of, moved: Vec::new() };
    let (mut table, mut group_of) =
        (SignatureTable::for_graph(graph), vec![0; graph.state_count()]);
    loop {
        let Rounds { block_of, sizes: old_sizes, .. } = &rounds;
        table.reset(graph.state_count());
        in_strides(0..graph.state_count(), |state| {
            let block = block_of[state];
            group_of[state] = match old_sizes[block as usize] {
                1 => table.add_alone(block),
                _ => table.group(
                    graph.edges(StateIndex::new(state)),
                    block,
                    block_of,
                    stuttering.then_some(&group_of),
                ),
            };
        });
        std::mem::swap(&mut rounds.block_of, &mut group_of);
        let moved = rounds.take_stock(&table.blocks);
        report(Progress::Refining { blocks: table.group_count() - 1 });
        if table.group_count() > graph.state_count() {
            rounds.moved.clear();
        }
        if rounds.moved.is_empty() || moved * SHARE < graph.state_count() {
            return rounds;
        }
    }
}

fn sizes(block_of: &[u32], blocks: usize) -> Vec<u32> {
    let mut sizes = vec![0; blocks];
    in_strides(0..block_of.len(), |state| sizes[block_of[state] as usize] += 1);
    sizes
}

impl Rounds {
    /// Returns how many states moved. Block 0 is empty.
    fn take_stock(&mut self, parents: &[u32]) -> usize {
        let mut largest = vec![0; self.sizes.len()];
        self.sizes = sizes(&self.block_of, parents.len());
        self.moved.clear();
        let mut moved = 0;
        in_strides(1..parents.len(), |block| {
            let (heir, mut loser) = (&mut largest[parents[block] as usize], block as u32);
            if self.sizes[block] > self.sizes[*heir as usize] {
                std::mem::swap(heir, &mut loser);
            }
            self.moved.extend((loser != 0).then_some(loser));
            moved += self.sizes[loser as usize] as usize;
        });
        moved
    }
}
