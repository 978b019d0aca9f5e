//! A graph's edges by their numbers, forwards and backwards.

use std::ops::Range;

use model::{ActionIndex, Edge, Graph, StateIndex};

/// A spare bit of an edge's source.
const WAS_LAST: u32 = 1 << 31;

pub(super) struct Edges<'a> {
    graph: &'a Graph,
    stuttering: bool,
    sources: Vec<u32>,
    /// The numbers of the edges, by target, with each target's silent ones first.
    entering: Vec<u32>,
    offsets: Vec<u32>,
}

impl<'a> Edges<'a> {
    pub fn new(graph: &'a Graph, stuttering: bool) -> Self {
        let (mut offsets, mut sources) =
            (vec![0u32; graph.state_count() + 1], Vec::with_capacity(graph.edge_count()));
        for (source, edge) in graph.transitions() {
            offsets[edge.target.index()] += 1;
            sources.push(source.0);
        }
        (0..graph.state_count()).for_each(|state| offsets[state + 1] += offsets[state]);
        let mut entering = vec![0; graph.edge_count()];
        // Rows fill from their ends.
        for is_silent in [false, true] {
            for (number, edge) in graph
                .all_edges()
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, edge)| (edge.action == ActionIndex::TAU) == is_silent)
            {
                offsets[edge.target.index()] -= 1;
                entering[offsets[edge.target.index()] as usize] = number as u32;
            }
        }
        Self { graph, stuttering, sources, entering, offsets }
    }

    #[inline]
    pub fn row(&self, state: u32) -> Range<u32> {
        let row = self.graph.row(StateIndex(state));
        row.start as u32..row.end as u32
    }

    pub fn leaving(&self, state: u32) -> impl Iterator<Item = (u32, Edge)> + use<'a> {
        self.row(state).zip(self.graph.edges(StateIndex(state)).iter().copied())
    }

    #[inline]
    pub fn entering(&self, state: u32) -> &[u32] {
        &self.entering
            [self.offsets[state as usize] as usize..self.offsets[state as usize + 1] as usize]
    }

    #[inline]
    pub fn silently_entering(&self, state: u32) -> impl Iterator<Item = u32> {
        self.entering(state).iter().copied().take_while(|&edge| self.is_silent(edge))
    }

    #[inline]
    pub fn source(&self, edge: u32) -> u32 {
        self.sources[edge as usize] & !WAS_LAST
    }

    /// For an edge of a pending slice, whether it was its source's last in the rest.
    #[inline]
    pub fn was_last(&self, edge: u32) -> bool {
        self.sources[edge as usize] & WAS_LAST != 0
    }

    #[inline]
    pub fn set_was_last(&mut self, edge: u32, was_last: bool) {
        self.sources[edge as usize] = self.source(edge) | if was_last { WAS_LAST } else { 0 };
    }

    #[inline]
    pub fn is_silent(&self, edge: u32) -> bool {
        self.stuttering && self.graph.all_edges()[edge as usize].action == ActionIndex::TAU
    }

    /// What it costs to move a state.
    #[inline]
    pub fn weight(&self, state: u32) -> u32 {
        (1 + self.row(state).len() + self.entering(state).len()) as u32
    }
}
