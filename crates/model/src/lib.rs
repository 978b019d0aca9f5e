//! The kinds of automaton, with typed indices and names. Nothing here knows of text or drawing.

mod budget;
mod components;
mod compose;
pub mod formula;
mod graph;
mod index;
mod machine;
mod names;
mod observer;
mod probabilistic;
pub mod random;
mod ratio;
mod search;
mod strides;
mod system;
mod timed;

pub use budget::{Budget, OutOfBudget};
pub use components::Components;
pub use compose::{Room, TooLarge, compose};
pub use graph::{Edge, Graph, GraphBuilder, sort_distinct};
pub use index::{
    ActionIndex, ClockIndex, InputIndex, LabelSetIndex, OutputIndex, PortIndex, StateIndex,
};
pub use machine::{Machine, MachineBuilder, Response, Table, Unbuildable};
pub use names::{StateNames, fresh_name, widen};
pub use observer::{Observer, Progress, Report};
pub use probabilistic::{Flavour, Probabilistic, Transition, Weight};
pub use ratio::{Integer, Natural, Ratio, bits, float, ratio, sum, written};
pub use search::Search;
pub use strides::in_strides;
pub use system::{Kind, SystemBuilder, TransitionSystem};
pub use timed::{Bound, Order, Timed, TimedEdge};

/// A model of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    System(TransitionSystem),
    Machine(Machine),
    Probabilistic(Probabilistic),
    Timed(Timed),
}

impl Model {
    pub fn name(&self) -> &str {
        match self {
            Self::System(system) => &system.name,
            Self::Machine(machine) => &machine.name,
            Self::Probabilistic(Probabilistic { system, .. })
            | Self::Timed(Timed { system, .. }) => &system.name,
        }
    }

    pub fn system(&self) -> Option<&TransitionSystem> {
        if let Self::System(system) = self { Some(system) } else { None }
    }

    pub fn machine(&self) -> Option<&Machine> {
        if let Self::Machine(machine) = self { Some(machine) } else { None }
    }

    pub fn probabilistic(&self) -> Option<&Probabilistic> {
        if let Self::Probabilistic(model) = self { Some(model) } else { None }
    }

    pub fn timed(&self) -> Option<&Timed> {
        if let Self::Timed(model) = self { Some(model) } else { None }
    }

    /// The states and arrows of any kind but a machine.
    pub fn skeleton(&self) -> Option<&TransitionSystem> {
        match self {
            Self::System(system)
            | Self::Probabilistic(Probabilistic { system, .. })
            | Self::Timed(Timed { system, .. }) => Some(system),
            Self::Machine(_) => None,
        }
    }

    pub fn flavour(&self) -> Option<Flavour> {
        Some(self.probabilistic()?.flavour)
    }

    /// Roughly how many words of memory it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::System(system)
            | Self::Probabilistic(Probabilistic { system, .. })
            | Self::Timed(Timed { system, .. }) => system.state_count() + system.transition_count(),
            Self::Machine(machine) => {
                machine.table.state_count() * (machine.table.input_count() + 1)
            }
        }
    }
}

/// The most transitions that a model may have.
pub const MAX_TRANSITIONS: usize = 15_000_000;
/// The most states that a model may have.
pub const MAX_STATES: usize = 20_000_000;
