//! Stutter cycles, as the strongly connected components of the stutter steps.

use model::{Components, StateIndex, TransitionSystem};

use crate::Groups;

/// Components are numbered so that a stutter step never leads to a higher number.
pub struct StutterCycles(Components);

impl StutterCycles {
    pub fn new(system: &TransitionSystem) -> Self {
        Self(Components::new(&system.graph, |state, edge| system.is_stutter_step(state, edge)))
    }

    /// Every state on its own: strong bisimulation collapses nothing.
    pub(crate) fn none(states: usize) -> Self {
        Self(Components { component_of: (0..states as u32).collect(), cyclic: vec![false; states] })
    }

    pub fn on_cycle(&self, state: StateIndex) -> bool {
        self.0.on_cycle(state)
    }

    /// The states of each component that holds a cycle, in the order of their first states.
    pub fn cycles(&self) -> Vec<Vec<StateIndex>> {
        let components = self.components();
        let cyclic = components.iter().filter(|states| self.on_cycle(states[0]));
        let mut cycles: Vec<_> = cyclic.map(<[_]>::to_vec).collect();
        cycles.sort();
        cycles
    }

    #[inline]
    pub fn component_of(&self, state: StateIndex) -> usize {
        self.0.of(state)
    }

    pub(crate) fn state_count(&self) -> usize {
        self.0.component_of.len()
    }

    pub(crate) fn component_count(&self) -> usize {
        self.0.cyclic.len()
    }

    pub(crate) fn components(&self) -> Groups {
        Groups::new(
            self.0.component_of.len(),
            |state| self.0.component_of[state] as usize,
            self.0.cyclic.len(),
        )
    }
}
