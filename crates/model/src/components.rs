//! Strongly connected components, by Tarjan's algorithm in O(m).
//!
//! Its stack is explicit because a chain of a million states is ordinary input, and would overflow
//! a recursive one such as petgraph's.

use crate::{Edge, Graph, StateIndex, in_strides};

/// They are numbered so that an edge never leads to a higher number.
pub struct Components {
    pub component_of: Vec<u32>,
    /// For each component, whether it holds a cycle. A single state needs a self-loop for that.
    pub cyclic: Vec<bool>,
}

impl Components {
    /// Of the edges that it `follows`.
    pub fn new(graph: &Graph, follows: impl Fn(StateIndex, Edge) -> bool) -> Self {
        let states = graph.state_count();
        let mut search = Search {
            graph,
            follows,
            marks: vec![NONE; states],
            cyclic: Vec::new(),
            open: Vec::new(),
            path: Vec::new(),
        };
        in_strides(0..states, |root| {
            if search.marks[root] == NONE {
                search.enter(StateIndex::new(root));
                while !search.advance() {}
            }
        });
        search.marks.iter_mut().for_each(|mark| *mark &= !DONE);
        Self { component_of: search.marks, cyclic: search.cyclic }
    }

    #[inline]
    pub fn of(&self, state: StateIndex) -> usize {
        self.component_of[state.index()] as usize
    }

    pub fn on_cycle(&self, state: StateIndex) -> bool {
        self.cyclic[self.of(state)]
    }
}

const NONE: u32 = u32::MAX;
const DONE: u32 = 1 << 31;

struct Search<'a, Follows> {
    graph: &'a Graph,
    follows: Follows,
    /// For each state `NONE`, then its place in `open`, then `DONE` with its component.
    marks: Vec<u32>,
    cyclic: Vec<bool>,
    /// The visited states that have no component yet.
    open: Vec<StateIndex>,
    path: Vec<Visit>,
}

struct Visit {
    state: StateIndex,
    next_edge: u32,
    /// The earliest open state that a step from here or below leads to. `DONE` or more, if none.
    low: u32,
}

impl<Follows: Fn(StateIndex, Edge) -> bool> Search<'_, Follows> {
    /// Takes some steps, and says whether the search is over. See `in_strides` for why it stops.
    #[inline(never)]
    fn advance(&mut self) -> bool {
        'visits: for _ in 0..1024 {
            let Some(visit) = self.path.last_mut() else { return true };
            for &edge in &self.graph.edges(visit.state)[visit.next_edge as usize..] {
                visit.next_edge += 1;
                if (self.follows)(visit.state, edge) {
                    match self.marks[edge.target.index()] {
                        NONE => self.enter(edge.target),
                        mark => {
                            visit.low = visit.low.min(mark);
                            continue;
                        }
                    }
                    continue 'visits;
                }
            }
            self.leave();
        }
        false
    }

    #[inline(always)]
    fn enter(&mut self, state: StateIndex) {
        self.marks[state.index()] = self.open.len() as u32;
        self.open.push(state);
        self.path.push(Visit { state, next_edge: 0, low: NONE });
    }

    #[inline(always)]
    fn leave(&mut self) {
        let Some(Visit { state, low, .. }) = self.path.pop() else { return };
        let position = self.marks[state.index()];
        if low >= position {
            let mark = DONE | self.cyclic.len() as u32;
            self.cyclic.push(low == position);
            self.open[position as usize..]
                .iter()
                .for_each(|member| self.marks[member.index()] = mark);
            self.open.truncate(position as usize);
        } else if let Some(parent) = self.path.last_mut() {
            parent.low = parent.low.min(low);
        }
    }
}
