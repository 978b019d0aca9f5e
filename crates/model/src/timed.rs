//! A durational-action timed automaton, or DATA*.

use std::ops::Range;

use crate::{ActionIndex, ClockIndex, StateIndex, TransitionSystem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Order {
    Above,
    AtLeast,
    Below,
    AtMost,
}

impl Order {
    pub fn is_upper(self) -> bool {
        matches!(self, Self::Below | Self::AtMost)
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::Below | Self::Above)
    }

    /// The same with its sides exchanged.
    pub fn mirrored(self) -> Self {
        [Self::Below, Self::AtMost, Self::Above, Self::AtLeast][self as usize]
    }

    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        [left > right, left >= right, left < right, left <= right][self as usize]
    }

    pub fn typed(self) -> &'static str {
        [">", ">=", "<", "<="][self as usize]
    }
}

/// Such as x < 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound {
    pub clock: ClockIndex,
    pub order: Order,
    pub constant: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimedEdge {
    pub source: StateIndex,
    pub action: ActionIndex,
    pub target: StateIndex,
    /// A conjunction, which some clock values satisfy.
    pub guard: Vec<Bound>,
    pub reset: Option<ClockIndex>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timed {
    /// The locations and actions, and the edges without their clocks.
    pub system: TransitionSystem,
    pub clocks: Vec<String>,
    /// Sorted.
    pub edges: Vec<TimedEdge>,
    /// For each action.
    pub durations: Vec<u32>,
    /// For each location, what must hold for its running actions to have ended.
    pub conditions: Vec<Vec<Bound>>,
    pub is_final: Vec<bool>,
}

impl Timed {
    pub const MAX_CLOCKS: usize = 16;
    pub const MAX_CONSTANT: u32 = 1_000_000_000;

    pub fn initial(&self) -> StateIndex {
        self.system.initial[0]
    }

    /// Places in `edges`.
    pub fn leaving(&self, location: StateIndex) -> Range<usize> {
        self.edges.partition_point(|edge| edge.source < location)
            ..self.edges.partition_point(|edge| edge.source <= location)
    }

    /// The visible ones.
    pub fn actions(&self) -> impl Iterator<Item = ActionIndex> + Clone + use<> {
        ActionIndex::range(self.system.actions.len()).skip(1)
    }

    pub fn action_named(&self, name: &str) -> Option<ActionIndex> {
        self.actions().find(|&action| self.system.action_name(action) == name)
    }

    /// For each clock, the largest constant that a guard compares it with.
    pub fn maxima(&self) -> Vec<u32> {
        let mut maxima = vec![0; self.clocks.len()];
        for bound in self.edges.iter().flat_map(|edge| &edge.guard) {
            maxima[bound.clock.index()] = bound.constant.max(maxima[bound.clock.index()]);
        }
        maxima
    }
}
