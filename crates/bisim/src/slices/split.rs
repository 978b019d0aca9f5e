//! Splitting a block in two, at the cost of its lighter part.
//!
//! A state is *reaching* if it is a seed of that side or has an inert edge to a reaching state. It
//! is *stuck* if all its inert edges lead to stuck states and nothing bars it. Whichever search has
//! found less weight takes the next step, so the first to end has found the lighter part.

use super::Refinement;
use super::edges::Edges;
use super::lists::NONE;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Reaching,
    Stuck,
}

/// Where a search finds more states to start from. Each is a place in a list.
#[derive(Clone, Copy)]
pub(super) enum Seeds {
    /// They are all marked already.
    Listed,
    Bottoms(u32),
    Edges(u32),
    /// The unmarked bottom states, and the sources of the slices that are not allowed.
    Others {
        bottom: u32,
        slice: u32,
        edge: u32,
    },
}

/// What keeps a state from being stuck: being marked, an edge in this slice, or one in a slice that is not allowed.
#[derive(Clone, Copy)]
pub(super) enum Bar {
    Marks,
    Slice(u32),
    Forbidden,
}

#[derive(Default)]
struct Part {
    states: Vec<u32>,
    /// How many of them have been searched from.
    done: usize,
    weight: u32,
}

pub(super) struct Search {
    parts: [Part; 2],
    is_marked: Vec<bool>,
    /// For each state, how many of its inert edges are known to lead to stuck states.
    stuck_edges: Vec<u32>,
    counted: Vec<u32>,
}

impl Search {
    pub fn new(states: usize) -> Self {
        Self {
            parts: Default::default(),
            is_marked: vec![false; states],
            stuck_edges: vec![0; states],
            counted: Vec::new(),
        }
    }

    #[inline]
    pub fn mark(&mut self, state: u32, side: Side, edges: &Edges) {
        if !std::mem::replace(&mut self.is_marked[state as usize], true) {
            self.parts[side as usize].states.push(state);
            self.parts[side as usize].weight += edges.weight(state);
        }
    }

    fn reset(&mut self) {
        for part in &mut self.parts {
            part.states.drain(..).for_each(|state| self.is_marked[state as usize] = false);
            (part.done, part.weight) = (0, 0);
        }
        self.counted.drain(..).for_each(|state| self.stuck_edges[state as usize] = 0);
    }
}

impl Refinement<'_> {
    pub(super) fn split(&mut self, block: u32, reaching: Seeds, stuck: Seeds, bar: Bar) {
        let mut seeds = [reaching, stuck];
        let lighter = loop {
            let side = if self.search.parts[0].weight < self.search.parts[1].weight {
                Side::Reaching
            } else {
                Side::Stuck
            };
            let part = &mut self.search.parts[side as usize];
            if let Some(&state) = part.states.get(part.done) {
                part.done += 1;
                self.search_from(state, side, block, bar);
            } else if let Some(seed) = self.next_seed(&mut seeds[side as usize]) {
                self.search.mark(seed, side, &self.edges);
            } else {
                break side;
            }
        };
        let moved = std::mem::take(&mut self.search.parts[lighter as usize].states);
        if !moved.is_empty() {
            self.move_out(&moved, lighter, block);
        }
        self.search.parts[lighter as usize].states = moved;
        self.search.reset();
    }

    /// It may be marked already, for either side.
    #[inline]
    fn next_seed(&self, seeds: &mut Seeds) -> Option<u32> {
        let take = |place: &mut u32, lists: &super::Lists| {
            (*place != NONE).then(|| std::mem::replace(place, lists.next(*place)))
        };
        match seeds {
            Seeds::Listed => None,
            Seeds::Bottoms(state) => take(state, &self.bottoms),
            Seeds::Edges(edge) => take(edge, &self.slice_edges).map(|edge| self.edges.source(edge)),
            Seeds::Others { bottom, slice, edge } => take(bottom, &self.bottoms).or_else(|| {
                while *edge == NONE {
                    let slice = take(slice, &self.block_slices)?;
                    *edge = if self.slices[slice as usize].is_allowed {
                        NONE
                    } else {
                        self.slice_edges.first(slice)
                    };
                }
                take(edge, &self.slice_edges).map(|edge| self.edges.source(edge))
            }),
        }
    }

    #[inline]
    fn search_from(&mut self, state: u32, side: Side, block: u32, bar: Bar) {
        for edge in self.edges.silently_entering(state) {
            let source = self.edges.source(edge);
            if self.members.list_of(source) != block || self.search.is_marked[source as usize] {
                continue;
            }
            let count = &mut self.search.stuck_edges[source as usize];
            if side == Side::Stuck {
                self.search.counted.extend((*count == 0).then_some(source));
                *count += 1;
            }
            if side == Side::Reaching
                || *count == self.inert[source as usize] && !self.is_barred(source, bar)
            {
                self.search.mark(source, side, &self.edges);
            }
        }
    }

    /// It reads all the state's edges. If it is barred, it is about to become a bottom state, which happens once.
    fn is_barred(&self, state: u32, bar: Bar) -> bool {
        let mut slices = self.edges.row(state).map(|edge| self.slice_edges.list_of(edge));
        match bar {
            Bar::Marks => false,
            Bar::Slice(barring) => slices.any(|slice| slice == barring),
            Bar::Forbidden => {
                slices.any(|slice| slice != NONE && !self.slices[slice as usize].is_allowed)
            }
        }
    }

    fn move_out(&mut self, moved: &[u32], side: Side, old: u32) {
        let new = self.add_block(moved.len());
        self.sizes[old as usize] -= moved.len() as u32;
        for &state in moved {
            self.members.move_to(state, new);
            if self.inert[state as usize] == 0 {
                self.bottoms.move_to(state, new);
            }
            self.edges.row(state).for_each(|edge| self.move_edge(edge, new));
        }
        for &slice in &self.twinned {
            let super::Slice { twin, rest, is_pending, .. } = self.slices[slice as usize];
            if is_pending && rest != NONE {
                self.slices[twin as usize].rest = self.slices[rest as usize].twin;
            }
        }
        self.forget_twins();
        let reaching = if side == Side::Reaching { new } else { old };
        if self.is_open(reaching) {
            self.expose(moved, side, old, reaching);
        }
    }

    #[inline]
    fn move_edge(&mut self, edge: u32, block: u32) {
        let slice = self.slice_edges.list_of(edge);
        if slice == NONE {
            return;
        }
        if self.is_open(block) {
            let twin = self.twin(slice, block, self.slices[slice as usize].is_pending);
            self.slice_edges.move_to(edge, twin);
        } else if self.slice_edges.remove(edge) == [NONE; 2] {
            self.block_slices.remove(slice);
            self.emptied.push(slice);
        }
    }

    /// The silent edges from the reaching part to the stuck one are inert no longer, and form a new slice.
    fn expose(&mut self, moved: &[u32], side: Side, old: u32, reaching: u32) {
        let (mut batch, edges, is_left) = (std::mem::take(&mut self.batch), &self.edges, |state| {
            self.members.list_of(state) == old
        });
        batch.clear();
        for &state in moved {
            match side {
                Side::Reaching => batch.extend(
                    edges
                        .leaving(state)
                        .take_while(|&(edge, _)| edges.is_silent(edge))
                        .filter(|(_, step)| is_left(step.target.0))
                        .map(|(edge, _)| edge),
                ),
                Side::Stuck => batch.extend(
                    edges.silently_entering(state).filter(|&edge| is_left(edges.source(edge))),
                ),
            }
        }
        batch.sort_unstable();
        let slice = if batch.is_empty() { NONE } else { self.add_slice(reaching, true) };
        for &edge in &batch {
            let source = self.edges.source(edge);
            self.slice_edges.move_to(edge, slice);
            self.inert[source as usize] -= 1;
            if self.inert[source as usize] == 0 {
                self.bottoms.move_to(source, reaching);
                self.is_new_bottom[source as usize] = true;
                self.new_bottoms.push(source);
            }
        }
        self.batch = batch;
    }
}
