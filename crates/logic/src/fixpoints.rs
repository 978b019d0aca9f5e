//! The searches behind CTL and the modalities, each linear in the model.

use std::cell::OnceCell;
use std::collections::VecDeque;

use model::formula::ActionSet;
use model::{ActionIndex, Edge, Graph, GraphBuilder, Kind, Search, StateIndex, TransitionSystem};

use crate::Run;

/// For each state, whether it is a member.
pub type States = Vec<bool>;

/// The number of states and transitions up to which a model fits the processor's cache.
const CACHED_SIZE: usize = 100_000;

/// Which edges make a path.
#[derive(Clone, Copy)]
pub enum Along<'a> {
    /// All, and a state without any stays where it is.
    Any,
    /// All, and no more.
    Edges,
    Silent,
    Actions(&'a ActionSet),
}

impl Along<'_> {
    /// The edges without a visible action. The actions of a Kripke structure are not visible.
    pub fn unobserved(kind: Kind) -> Self {
        if kind == Kind::Kripke { Self::Edges } else { Self::Silent }
    }

    #[inline]
    fn takes(self, edge: Edge) -> bool {
        match self {
            Self::Any | Self::Edges => true,
            Self::Silent => edge.action == ActionIndex::TAU,
            Self::Actions(actions) => actions.contains(edge.action),
        }
    }
}

/// The edges on `action` among those of one state, which are sorted by action.
fn select_edges(edges: &[Edge], action: ActionIndex) -> &[Edge] {
    let start = edges.partition_point(|edge| edge.action < action);
    let count = edges[start..].iter().take_while(|edge| edge.action == action).count();
    &edges[start..start + count]
}

pub struct Paths<'a> {
    pub system: &'a TransitionSystem,
    backwards: OnceCell<Graph>,
}

impl<'a> Paths<'a> {
    pub fn new(system: &'a TransitionSystem) -> Self {
        Self { system, backwards: OnceCell::new() }
    }

    /// The budget units for one search over the whole model. A large model misses the cache.
    pub fn estimate_search_cost(&self) -> usize {
        let size = self.system.state_count() + self.system.transition_count();
        if size > CACHED_SIZE { size } else { size / 2 + 10 }
    }

    pub fn successors(&self, state: StateIndex, along: Along) -> impl Iterator<Item = StateIndex> {
        let edges = self.system.graph.edges(state);
        edges
            .iter()
            .filter(move |&&edge| along.takes(edge))
            .map(|edge| edge.target)
            .chain((matches!(along, Along::Any) && edges.is_empty()).then_some(state))
    }

    /// Without a terminal state's own loop.
    fn predecessors(&self, state: StateIndex, along: Along) -> impl Iterator<Item = StateIndex> {
        let backwards = self.backwards.get_or_init(|| {
            let mut builder = GraphBuilder::with_capacity(0, self.system.transition_count());
            self.system
                .graph
                .transitions()
                .for_each(|(source, edge)| builder.add(edge.target, edge.action, source));
            builder.finish(self.system.state_count())
        });
        let edges = match along {
            Along::Silent => select_edges(backwards.edges(state), ActionIndex::TAU),
            _ => backwards.edges(state),
        };
        edges.iter().filter(move |&&edge| along.takes(edge)).map(|edge| edge.target)
    }

    pub fn all(&self, member: impl Fn(StateIndex) -> bool) -> States {
        self.system.states().map(member).collect()
    }

    /// The states in `sources` that have a step on `action` into `targets`.
    pub fn find_step_sources(
        &self,
        sources: &States,
        action: ActionIndex,
        targets: &States,
    ) -> States {
        let has_step = |state| {
            let edges = self.system.graph.edges(state);
            let is_kripke = self.system.kind == Kind::Kripke;
            let steps = if is_kripke { edges } else { select_edges(edges, action) };
            steps.iter().any(|step| targets[step.target.index()])
        };
        self.all(|state| sources[state.index()] && has_step(state))
    }

    /// The least fixpoint: where a path through `through` leads to `goal`.
    pub fn until(&self, through: &States, mut goal: States, along: Along) -> States {
        // With a queue the next states are known early, so their cache misses overlap.
        let mut open: VecDeque<_> =
            self.system.states().filter(|state| goal[state.index()]).collect();
        while let Some(state) = open.pop_front() {
            open.extend(self.predecessors(state, along).filter(|source| {
                through[source.index()] && !std::mem::replace(&mut goal[source.index()], true)
            }));
        }
        goal
    }

    /// The greatest fixpoint: where a path stays in `through` forever. Each state counts its ways on.
    pub fn forever(&self, through: &States, along: Along) -> States {
        let count = |state: StateIndex| {
            if through[state.index()] { self.successors(state, along).count() as u32 } else { 0 }
        };
        let mut ways: Vec<_> = self.system.states().map(count).collect();
        let mut open: VecDeque<_> =
            self.system.states().filter(|state| ways[state.index()] == 0).collect();
        while let Some(state) = open.pop_front() {
            for source in self.predecessors(state, along) {
                if ways[source.index()] > 0 {
                    ways[source.index()] -= 1;
                    open.extend((ways[source.index()] == 0).then_some(source));
                }
            }
        }
        ways.into_iter().map(|ways| ways > 0).collect()
    }

    /// A shortest path for `until`.
    pub fn path(
        &self,
        start: StateIndex,
        through: &States,
        goal: &States,
        along: Along,
    ) -> Option<Run> {
        let search = Search::new(self.system, start, |source, edge| {
            through[source.index()] && !goal[source.index()] && along.takes(edge)
        });
        Some(Run { states: search.path_to(|state| goal[state.index()])?, returns: None })
    }

    /// A lasso inside the result of `forever`, which closes as soon as it can.
    pub fn lasso(&self, start: StateIndex, inside: &States, along: Along) -> Option<Run> {
        let mut states = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter(
            inside[start.index()].then_some(start),
        );
        loop {
            let next = self
                .successors(*states.last()?, along)
                .filter(|next| inside[next.index()])
                .min_by_key(|next| !states.contains(next))?;
            if let (place, false) = states.insert_full(next) {
                return Some(Run { states: states.into_iter().collect(), returns: Some(place) });
            }
        }
    }
}
