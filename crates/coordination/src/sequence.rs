//! A global test sequence: a path of an n-port automaton, cut into steps at its inputs.

use model::{ActionIndex, Edge, PortIndex, Probabilistic, Ratio, StateIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub port: PortIndex,
    pub action: ActionIndex,
}

/// The outputs of one transition, which come together.
#[derive(Clone, Debug, PartialEq)]
pub struct Outputs {
    pub events: Vec<Event>,
    pub probability: Ratio,
}

/// An input, and the outputs before the next one.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub input: Event,
    pub probability: Ratio,
    pub outputs: Vec<Outputs>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    pub ports: usize,
    pub steps: Vec<Step>,
}

pub fn is_input(model: &Probabilistic, action: ActionIndex) -> bool {
    model.system.action_name(action).starts_with('!')
}

pub(crate) fn events(model: &Probabilistic, action: ActionIndex) -> Vec<Event> {
    model.parts[action.index()]
        .iter()
        .filter_map(|&action| Some(Event { port: model.port_of[action.index()]?, action }))
        .collect()
}

impl Step {
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.outputs.iter().flat_map(|outputs| &outputs.events).copied()
    }

    /// Those with an output, in order.
    pub fn ports(&self) -> Vec<PortIndex> {
        let mut ports: Vec<_> = self.events().map(|event| event.port).collect();
        ports.sort();
        ports.dedup();
        ports
    }
}

impl Sequence {
    /// Nothing, unless the path from the initial state begins with an input and each action has a port.
    pub fn along(model: &Probabilistic, path: &[Edge]) -> Option<Self> {
        let (mut state, mut steps): (StateIndex, Vec<Step>) = (model.initial(), Vec::new());
        for edge in path {
            let probability = model
                .leaving(state)
                .find(|one| (one.action, one.target) == (edge.action, edge.target))?
                .probability
                .clone();
            let events = Some(events(model, edge.action)).filter(|events| !events.is_empty())?;
            match is_input(model, edge.action) {
                true => steps.push(Step { input: events[0], probability, outputs: Vec::new() }),
                false => steps.last_mut()?.outputs.push(Outputs { events, probability }),
            }
            state = edge.target;
        }
        (!steps.is_empty()).then_some(Self { ports: model.ports.len(), steps })
    }
}
