//! Transitions in compressed sparse rows: 8 bytes a transition and 4 a state, so that 15 million
//! of them fit in a browser tab and a state's edges share a cache line.

use crate::{ActionIndex, StateIndex, in_strides};

/// A transition as seen from its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub action: ActionIndex,
    pub target: StateIndex,
}

/// Each state's edges are sorted by action, so silent ones come first, and none is repeated.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    offsets: Vec<u32>,
    edges: Vec<Edge>,
}

impl Graph {
    /// Builds a graph state by state: `row` appends the edges of one, in any order.
    pub fn from_rows(states: usize, row: impl FnMut(StateIndex, &mut Vec<Edge>)) -> Self {
        Self::from_rows_with_capacity(states, 0, row)
    }

    pub fn from_rows_with_capacity(
        states: usize,
        capacity: usize,
        mut row: impl FnMut(StateIndex, &mut Vec<Edge>),
    ) -> Self {
        let (mut offsets, mut edges) =
            (Vec::with_capacity(states + 1), Vec::with_capacity(capacity));
        offsets.push(0);
        in_strides(0..states, |state| {
            let state = StateIndex::new(state);
            let start = edges.len();
            row(state, &mut edges);
            let end = edges.len();
            let kept = settle_row(&mut edges, start..end, start);
            edges.truncate(kept);
            offsets.push(kept as u32);
        });
        Self { offsets, edges }
    }

    pub fn state_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn edges(&self, state: StateIndex) -> &[Edge] {
        &self.edges[self.row(state)]
    }

    #[inline]
    pub fn all_edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The places of a state's edges among all edges.
    #[inline]
    pub fn row(&self, state: StateIndex) -> std::ops::Range<usize> {
        self.offsets[state.index()] as usize..self.offsets[state.index() + 1] as usize
    }

    pub fn transitions(&self) -> impl Iterator<Item = (StateIndex, Edge)> + '_ {
        StateIndex::range(self.state_count())
            .flat_map(|source| self.edges(source).iter().map(move |&edge| (source, edge)))
    }

    /// Replaces every action, in place, and merges the transitions that become equal.
    pub fn rename_actions(&mut self, rename: impl Fn(ActionIndex) -> ActionIndex) {
        self.edges.iter_mut().for_each(|edge| edge.action = rename(edge.action));
        self.settle();
    }

    fn settle(&mut self) {
        let (mut start, mut kept) = (0, 0);
        in_strides(1..self.offsets.len(), |next| {
            let end = self.offsets[next] as usize;
            kept = settle_row(&mut self.edges, start..end, kept);
            (self.offsets[next], start) = (kept as u32, end);
        });
        self.edges.truncate(kept);
    }
}

/// Sorts a row and moves its distinct edges down to `kept`. Returns the row's new end.
#[inline(always)]
fn settle_row(edges: &mut [Edge], row: std::ops::Range<usize>, kept: usize) -> usize {
    let count = sort_distinct(&mut edges[row.clone()], |edge| {
        u64::from(edge.action.0) << 32 | u64::from(edge.target.0)
    });
    if kept != row.start {
        (0..count).for_each(|index| edges[kept + index] = edges[row.start + index]);
    }
    kept + count
}

/// Sorts `items` and gathers the distinct ones at the front. Returns how many those are.
/// Rows are mostly short and nearly sorted, where one pass of insertions beats a call of the library's sort.
#[inline(always)]
pub fn sort_distinct<T: Copy>(items: &mut [T], key: impl Fn(T) -> u64) -> usize {
    if items.len() > 32 {
        items.sort_unstable_by_key(|&item| key(item));
    }
    let mut count = items.len().min(1);
    for next in 1..items.len() {
        let (item, mut at) = (items[next], count);
        while at > 0 && key(items[at - 1]) > key(item) {
            at -= 1;
        }
        if at == 0 || key(items[at - 1]) != key(item) {
            let mut carried = item;
            items[at..=count].iter_mut().for_each(|place| std::mem::swap(place, &mut carried));
            count += 1;
        }
    }
    count
}

/// Collects transitions in any order. Most files list them by source, and then no source is kept.
#[derive(Default)]
pub struct GraphBuilder {
    /// Where each state's edges start, for as long as the sources have only risen.
    offsets: Vec<u32>,
    /// Of the edges after that.
    sources: Vec<StateIndex>,
    edges: Vec<Edge>,
}

impl GraphBuilder {
    pub fn with_capacity(states: usize, transitions: usize) -> Self {
        Self {
            offsets: Vec::with_capacity(states + 1),
            sources: Vec::new(),
            edges: Vec::with_capacity(transitions),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, source: StateIndex, action: ActionIndex, target: StateIndex) {
        if source.index() + 1 < self.offsets.len() || !self.sources.is_empty() {
            self.sources.push(source);
        }
        while self.sources.is_empty() && self.offsets.len() <= source.index() {
            self.offsets.push(self.edges.len() as u32);
        }
        self.edges.push(Edge { action, target });
    }

    /// The transitions added so far, repeats included.
    pub fn added(&self) -> usize {
        self.edges.len()
    }

    /// Renames the actions before the rows are sorted, which saves sorting them twice.
    pub fn rename_actions(&mut self, rename: impl Fn(ActionIndex) -> ActionIndex) {
        in_strides(0..self.edges.len(), |index| {
            self.edges[index].action = rename(self.edges[index].action)
        });
    }

    pub fn finish(self, states: usize) -> Graph {
        let Self { mut offsets, sources, mut edges } = self;
        offsets.resize(states + 1, (edges.len() - sources.len()) as u32);
        if !sources.is_empty() {
            // Each row moves up by the late edges of the rows before it, and its own go at its end.
            let late = edges[offsets[states] as usize..].to_vec();
            let mut ends = vec![0u32; states];
            in_strides(0..sources.len(), |index| ends[sources[index].index()] += 1);
            let (mut shift, mut old_end) = (late.len() as u32, offsets[states]);
            in_strides(0..states, |back| {
                let state = states - 1 - back;
                offsets[state + 1] = old_end + shift;
                shift -= ends[state];
                (offsets[state]..old_end)
                    .rev()
                    .for_each(|at| edges[(at + shift) as usize] = edges[at as usize]);
                (ends[state], old_end) = (old_end + shift, offsets[state]);
            });
            in_strides(0..sources.len(), |index| {
                edges[ends[sources[index].index()] as usize] = late[index];
                ends[sources[index].index()] += 1;
            });
        }
        let mut graph = Graph { offsets, edges };
        graph.settle();
        graph
    }
}
