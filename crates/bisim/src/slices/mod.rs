//! Refinement whose time is O(m log² m) on every graph, after the ideas of Paige and Tarjan, and of
//! Jansen, Groote, Keiren and Wijs. It takes over where signatures would be read again and again,
//! since on ordinary graphs it is several times slower than they are, and needs 20 bytes an edge.
//!
//! A *slice* holds all edges from one block, on one action, into some union of blocks. Inert edges
//! are in none. A slice is *stable* if each bottom state of its block has an edge in it. Each new
//! block's incoming edges are carved out of their slices, until each slice leads into one block.
//!
//! Three things keep the time down.
//! - A split looks for both its parts in lockstep, and moves the lighter one (`split`). So an edge
//!   moves, and is carved, at most log m times. The other logarithm is that of sorting them.
//! - One state's edges lie side by side in a slice, so carving sees when it takes a state's last.
//! - A state becomes a bottom state once, and only then is it held against all its block's slices.

mod edges;
mod lists;
mod split;

use model::{Graph, Progress, Report, StateIndex};
use rustc_hash::FxHashMap;

use crate::Partition;
use crate::signatures::SignatureTable;
use edges::Edges;
use lists::{Lists, NONE};
use split::{Bar, Seeds, Side};

/// With `stuttering`, the graph must have no silent cycle.
pub(crate) fn refine(
    graph: &Graph,
    start: Partition,
    stuttering: bool,
    report: Report,
) -> Partition {
    let mut refinement = Refinement::new(graph, &start, stuttering);
    let mut carved = start.block_count();
    drop(start);
    refinement.stabilise();
    while carved < refinement.sizes.len() {
        refinement.carve(carved as u32);
        refinement.stabilise();
        carved += 1;
        if carved.is_multiple_of(1 << 9) {
            report(Progress::Refining { blocks: refinement.sizes.len() });
        }
    }
    let blocks =
        (0..graph.state_count() as u32).map(|state| refinement.members.list_of(state) as usize);
    Partition::by_key(blocks, refinement.sizes.len())
}

#[derive(Clone, Copy)]
struct Slice {
    /// While edges are being moved out, the slice that they go to.
    twin: u32,
    /// The slice that it was carved out of, while it is pending.
    rest: u32,
    /// Not known to be stable.
    is_pending: bool,
    /// In the signature that is being split off.
    is_allowed: bool,
}

struct Refinement<'a> {
    edges: Edges<'a>,
    /// Each of these three has a list for each block.
    members: Lists,
    bottoms: Lists,
    block_slices: Lists,
    sizes: Vec<u32>,
    slice_edges: Lists,
    slices: Vec<Slice>,
    /// For each state, how many inert edges leave it.
    inert: Vec<u32>,
    pending: Vec<u32>,
    /// Slices without edges. The pending ones may refer to those that were just emptied.
    emptied: Vec<u32>,
    unused: Vec<u32>,
    /// The states that have become bottom states, and are yet to be held against their blocks' slices.
    new_bottoms: Vec<u32>,
    is_new_bottom: Vec<bool>,
    search: split::Search,
    /// Scratch space: the slices that have twins, and some edges or states.
    twinned: Vec<u32>,
    batch: Vec<u32>,
}

impl<'a> Refinement<'a> {
    fn new(graph: &'a Graph, start: &Partition, stuttering: bool) -> Self {
        let states = graph.state_count();
        let mut new = Self {
            // The largest comes first, to get the room that the file has left.
            slice_edges: Lists::new(graph.edge_count(), 0),
            edges: Edges::new(graph, stuttering),
            members: Lists::new(states, states),
            bottoms: Lists::new(states, states),
            block_slices: Lists::new(0, states),
            sizes: Vec::with_capacity(states),
            slices: Vec::new(),
            inert: vec![0; states],
            pending: Vec::new(),
            emptied: Vec::new(),
            unused: Vec::new(),
            new_bottoms: Vec::new(),
            is_new_bottom: vec![false; states],
            search: split::Search::new(states),
            twinned: Vec::new(),
            batch: Vec::new(),
        };
        start.blocks().iter().for_each(|members| new.enter(members, start));
        new
    }

    /// Adds a block of the first partition, with all its slices pending.
    fn enter(&mut self, members: &[StateIndex], start: &Partition) {
        let (block, mut slices) = (self.add_block(members.len()), FxHashMap::default());
        for &state in members {
            self.members.move_to(state.0, block);
            for (edge, step) in self.edges.leaving(state.0).filter(|_| members.len() > 1) {
                if self.edges.is_silent(edge) && start.together(state, step.target) {
                    self.inert[state.index()] += 1;
                } else {
                    let slice = *slices
                        .entry((step.action, start.block_of(step.target)))
                        .or_insert_with(|| self.add_slice(block, true));
                    self.slice_edges.move_to(edge, slice);
                }
            }
            if self.inert[state.index()] == 0 {
                self.bottoms.move_to(state.0, block);
            }
        }
    }

    fn add_block(&mut self, size: usize) -> u32 {
        self.sizes.push(size as u32);
        self.bottoms.add_list();
        self.block_slices.add_list();
        self.members.add_list()
    }

    fn add_slice(&mut self, block: u32, is_pending: bool) -> u32 {
        let fresh = Slice { twin: NONE, rest: NONE, is_pending, is_allowed: false };
        let slice = self.unused.pop().unwrap_or_else(|| {
            self.slices.push(fresh);
            self.block_slices.add_item();
            self.slice_edges.add_list()
        });
        self.slices[slice as usize] = fresh;
        self.block_slices.move_to(slice, block);
        self.pending.extend(is_pending.then_some(slice));
        slice
    }

    /// Made in `block` when it is first needed.
    #[inline]
    fn twin(&mut self, slice: u32, block: u32, is_pending: bool) -> u32 {
        if self.slices[slice as usize].twin == NONE {
            self.slices[slice as usize].twin = self.add_slice(block, is_pending);
            self.twinned.push(slice);
        }
        self.slices[slice as usize].twin
    }

    fn forget_twins(&mut self) {
        while let Some(slice) = self.twinned.pop() {
            self.slices[slice as usize].twin = NONE;
            if self.slice_edges.first(slice) == NONE {
                self.block_slices.remove(slice);
                self.emptied.push(slice);
            }
        }
    }

    /// A block of one state is never split, so its edges are of no more interest.
    #[inline]
    fn is_open(&self, block: u32) -> bool {
        block != NONE && self.sizes[block as usize] > 1
    }

    /// Moves the edges into `target` to pending slices of their own.
    #[inline(never)]
    fn carve(&mut self, target: u32) {
        let mut batch = std::mem::take(&mut self.batch);
        batch.clear();
        self.members
            .items(target)
            .for_each(|state| batch.extend_from_slice(self.edges.entering(state)));
        batch.sort_unstable();
        for &edge in &batch {
            let (rest, source) = (self.slice_edges.list_of(edge), self.edges.source(edge));
            let block = self.members.list_of(source);
            if rest != NONE && self.is_open(block) {
                let (carved, row) = (self.twin(rest, block, true), self.edges.row(source));
                self.slices[carved as usize].rest = rest;
                let neighbours = self.slice_edges.move_to(edge, carved);
                self.edges.set_was_last(
                    edge,
                    !neighbours.iter().any(|neighbour| row.contains(neighbour)),
                );
            }
        }
        self.batch = batch;
        self.forget_twins();
    }

    #[inline(never)]
    fn stabilise(&mut self) {
        self.settle_pending();
        while let Some(state) = self.new_bottoms.pop() {
            let block = self.members.list_of(state);
            if self.is_new_bottom[state as usize] && self.is_open(block) {
                self.settle_new_bottoms(block);
            }
        }
    }

    fn settle_pending(&mut self) {
        while let Some(slice) = self.pending.pop() {
            if self.slices[slice as usize].is_pending
                && self.is_open(self.block_slices.list_of(slice))
            {
                self.settle(slice);
            }
        }
        self.unused.append(&mut self.emptied);
    }

    /// Splits off the states that cannot reach a slice. Of the others, splits off those that cannot reach its rest.
    #[inline(never)]
    fn settle(&mut self, slice: u32) {
        let (block, witness) = (self.block_slices.list_of(slice), self.slice_edges.first(slice));
        for edge in self.slice_edges.items(slice) {
            self.search.mark(self.edges.source(edge), Side::Reaching, &self.edges);
        }
        self.split(block, Seeds::Listed, Seeds::Bottoms(self.bottoms.first(block)), Bar::Marks);
        let slice = self.slice_edges.list_of(witness);
        let Some(Slice { is_pending, rest, .. }) = self.slices.get_mut(slice as usize) else {
            return;
        };
        *is_pending = false;
        let (rest, block) = (*rest, self.block_slices.list_of(slice));
        if rest != NONE && self.slice_edges.first(rest) != NONE && self.is_open(block) {
            for edge in self.slice_edges.items(slice).filter(|&edge| self.edges.was_last(edge)) {
                let source = self.edges.source(edge);
                if self.inert[source as usize] == 0 {
                    self.search.mark(source, Side::Stuck, &self.edges);
                }
            }
            self.split(
                block,
                Seeds::Edges(self.slice_edges.first(rest)),
                Seeds::Listed,
                Bar::Slice(rest),
            );
        }
    }

    /// Once nothing is pending, a block with one new bottom state has no old ones, which lack its
    /// silent step out of the block. Each group of one signature leaves with the states that add nothing to it.
    fn settle_new_bottoms(&mut self, block: u32) {
        let (mut table, mut grouped) = (SignatureTable::default(), Vec::new());
        table.reset(0);
        for state in self.bottoms.items(block) {
            let signature =
                self.edges.row(state).map(|edge| u64::from(self.slice_edges.list_of(edge)));
            grouped.push((table.intern(signature), state));
            self.is_new_bottom[state as usize] = false;
        }
        grouped.sort_unstable();
        for group in grouped.chunk_by(|a, b| a.0 == b.0) {
            let (model, block) = (group[0].1, self.members.list_of(group[0].1));
            if self.is_open(block) {
                let allowed: Vec<_> = self
                    .edges
                    .row(model)
                    .map(|edge| self.slice_edges.list_of(edge) as usize)
                    .collect();
                allowed.iter().for_each(|&slice| self.slices[slice].is_allowed = true);
                group
                    .iter()
                    .for_each(|&(_, state)| self.search.mark(state, Side::Stuck, &self.edges));
                let others = Seeds::Others {
                    bottom: self.bottoms.first(block),
                    slice: self.block_slices.first(block),
                    edge: NONE,
                };
                self.split(block, others, Seeds::Listed, Bar::Forbidden);
                allowed.iter().for_each(|&slice| self.slices[slice].is_allowed = false);
                self.settle_pending();
            }
        }
    }
}
