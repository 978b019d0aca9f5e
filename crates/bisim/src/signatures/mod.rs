//! The classes of a large system, by signature refinement (Blom and Orzan) with inductive
//! signatures (Martens and Laveaux).
//!
//! A state's signature is the set of (action, block) pairs of its steps. Each block is cut into
//! groups of equal signature; the largest group keeps the block, and only the predecessors of the
//! states that moved are looked at again. So a state moves at most log n times.
//!
//! With stutter cycles collapsed, states are numbered so that silent steps lead downwards.
//! A state then joins the group of a silent successor that can do all that it can.
//! Signatures never inherit pairs, so they stay linear in the edges even on a long silent chain.
//!
//! The weak case is a state with many edges, or with many silent ancestors in its block, that is
//! revisited for many rounds: all of those are read again each time. It then gives up, for `slices`.
//!
//! Everything lives in flat `u32` arrays, since the time goes on cache misses.

mod blocks;
mod rounds;
mod table;

use model::{Graph, Progress, Report, StateIndex};

use crate::Partition;
use crate::predecessors::Predecessors;
use blocks::Blocks;
pub(crate) use table::SignatureTable;
use table::UNMARKED;

/// A block is dear if looking at it reads more than this.
const DEAR: u64 = 256;

/// The classes, or else a partition on the way to them, once more has been read again than
/// `patience` times the graph and twice that much for each edge into a state that moved.
pub(crate) fn refine(
    graph: &Graph,
    start: Partition,
    stuttering: bool,
    patience: u64,
    report: Report,
) -> Result<Partition, Partition> {
    if patience == 0 {
        return Err(start);
    }
    let (count, states) = (start.block_count(), graph.state_count());
    let rounds::Rounds { block_of, sizes, moved } =
        rounds::run(graph, start.into_keys(), count, stuttering, report);
    if moved.is_empty() {
        return Ok(Partition::from_keys(block_of, sizes.len()));
    }
    let mut refinement = Refinement {
        graph,
        stuttering,
        predecessors: Predecessors::new(graph, stuttering, |source| {
            sizes[block_of[source.index()] as usize] > 1
        }),
        blocks: Blocks::new(block_of, sizes),
        table: SignatureTable::default(),
        group_of: vec![UNMARKED; states],
        marked: Vec::new(),
        read: 0,
        due: 0,
    };
    refinement.mark_predecessors(moved.into_iter());
    while refinement.blocks.has_marks() {
        if !refinement.advance(patience) {
            return Err(refinement.blocks.finish());
        }
        report(Progress::Refining { blocks: refinement.blocks.count() });
    }
    Ok(refinement.blocks.finish())
}

struct Refinement<'a> {
    graph: &'a Graph,
    stuttering: bool,
    predecessors: Predecessors,
    blocks: Blocks,
    table: SignatureTable,
    /// Within the block being split; `UNMARKED` at all other times.
    group_of: Vec<u32>,
    marked: Vec<StateIndex>,
    /// The states and edges that have been read, and the edges into states that have moved.
    read: u64,
    due: u64,
}

impl Refinement<'_> {
    /// Splits some blocks. False, if its patience has run out.
    #[inline(never)]
    fn advance(&mut self, patience: u64) -> bool {
        let (size, pause) =
            ((self.graph.state_count() + self.graph.edge_count()) as u64, self.read + (1 << 17));
        while self.read < pause
            && let Some(block) = self.blocks.next_marked()
        {
            let before = self.read;
            self.split(block);
            self.blocks.is_dear[block as usize] = self.read - before > DEAR;
            if self.read > patience * (size + 2 * self.due) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn split(&mut self, block: u32) {
        self.collect_marked(block);
        let first_new = self.blocks.count() as u32;
        if let [_] = self.blocks.marked(block) {
            // Chains come apart one state at a time, and that state needs no signature.
            self.read += 1;
            self.blocks.split_off_one(block);
        } else {
            self.split_by_signature(block);
        }
        self.mark_predecessors(first_new..self.blocks.count() as u32);
    }

    #[inline(never)]
    fn split_by_signature(&mut self, block: u32) {
        self.marked.clear();
        self.marked.extend(self.blocks.marked(block).iter().copied());
        if self.stuttering || self.marked.len() > 64 {
            self.marked.sort_unstable();
        }
        self.table.reset(self.marked.len());
        for &state in &self.marked {
            let edges = self.graph.edges(state);
            self.group_of[state.index()] = self.table.group(
                edges,
                block,
                &self.blocks.block_of,
                self.stuttering.then_some(&self.group_of),
            );
            self.read += 1 + edges.len() as u64;
        }
        self.blocks.split(block, &self.marked, &self.group_of, self.table.group_count());
        self.marked.iter().for_each(|state| self.group_of[state.index()] = UNMARKED);
    }

    /// Also marks all that can drift to a marked state.
    #[inline(always)]
    fn collect_marked(&mut self, block: u32) {
        let mut next = 0;
        while self.stuttering && self.blocks.has_unmarked(block) {
            let Some(&state) = self.blocks.marked(block).get(next) else { break };
            for source in self.predecessors.silent(state) {
                self.read += 1;
                if self.blocks.of(source) == block {
                    self.blocks.mark(source);
                }
            }
            next += 1;
        }
    }

    #[inline(always)]
    fn mark_predecessors(&mut self, new_blocks: impl Iterator<Item = u32>) {
        // Marking reorders blocks, so the moved states are listed first.
        self.marked.clear();
        new_blocks.for_each(|block| {
            self.blocks.members(block).iter().for_each(|&state| self.marked.push(state))
        });
        for &state in &self.marked {
            let block = self.blocks.of(state);
            for (source, silent) in self.predecessors.of(state) {
                self.due += 1;
                if !silent || self.blocks.of(source) != block {
                    self.blocks.mark(source);
                }
            }
        }
    }
}
