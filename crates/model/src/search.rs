//! Breadth-first search along chosen steps, for the paths that explain a verdict.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{Edge, StateIndex, TransitionSystem};

/// The states found, nearest first, each with the state that it was found from.
pub struct Search(IndexMap<StateIndex, StateIndex, FxBuildHasher>);

impl Search {
    pub fn new(
        system: &TransitionSystem,
        start: StateIndex,
        follow: impl Fn(StateIndex, Edge) -> bool,
    ) -> Self {
        let mut found = IndexMap::from_iter([(start, start)]);
        let mut next = 0;
        while let Some((&state, _)) = found.get_index(next) {
            for step in system.steps(state).filter(|&step| follow(state, step)) {
                found.entry(step.target).or_insert(state);
            }
            next += 1;
        }
        Self(found)
    }

    /// Starts with the start.
    pub fn states(&self) -> Vec<StateIndex> {
        self.0.keys().copied().collect()
    }

    /// A shortest path from the start to a state that meets `goal`.
    pub fn path_to(&self, goal: impl Fn(StateIndex) -> bool) -> Option<Vec<StateIndex>> {
        let end = self.0.keys().copied().find(|&state| goal(state))?;
        let back = |state: &StateIndex| Some(self.0[state]).filter(|before| before != state);
        let mut path: Vec<_> = std::iter::successors(Some(end), back).collect();
        path.reverse();
        Some(path)
    }

    /// A shortest path from the start that ends with a step that meets `goal`.
    pub fn path_through(
        &self,
        system: &TransitionSystem,
        goal: impl Fn(StateIndex, Edge) -> bool,
    ) -> Option<Vec<StateIndex>> {
        let last_step = |state| system.steps(state).find(|&step| goal(state, step));
        let mut path = self.path_to(|state| last_step(state).is_some())?;
        path.push(last_step(*path.last()?)?.target);
        Some(path)
    }
}
