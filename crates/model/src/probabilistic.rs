//! One type for the five kinds of model whose transitions have probabilities.

use crate::{ActionIndex, Edge, PortIndex, Ratio, StateIndex, TransitionSystem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// One distribution over all of a state's transitions.
    Plts,
    /// One distribution over a state's outputs, and one for each input.
    Piots,
    /// A tree whose nodes each send, wait or flip a coin.
    Scheduler,
    /// An n-port probabilistic automaton: as a PLTS, but outputs may come together.
    Npa,
    /// One distribution for each action, and rewards.
    Mdp,
}

/// A transition's numbers, as places in [`Probabilistic::numbers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    pub probability: u32,
    pub reward: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probabilistic {
    pub flavour: Flavour,
    /// The states and transitions. An action's name holds its `?` or `!`.
    pub system: TransitionSystem,
    /// One for each edge of the graph, in its order.
    pub weights: Vec<Weight>,
    /// A large model has few distinct numbers, so each is stored once.
    pub numbers: Vec<Ratio>,
    pub ports: Vec<String>,
    /// For each action. τ, δ and outputs that come together have none.
    pub port_of: Vec<Option<PortIndex>>,
    /// For each action, the single actions that it consists of: itself, unless they come together.
    pub parts: Vec<Vec<ActionIndex>>,
    /// Of an MDP.
    pub discount: Ratio,
    /// Of an automaton: the edges of its global test sequence, from the initial state.
    pub path: Vec<Edge>,
    /// Of an MDP: the states that are coordination faults, sorted and distinct.
    pub faults: Vec<StateIndex>,
}

#[derive(Clone, Copy, Debug)]
pub struct Transition<'a> {
    pub action: ActionIndex,
    pub target: StateIndex,
    pub probability: &'a Ratio,
    pub reward: &'a Ratio,
}

impl Probabilistic {
    /// Quiescence is the first visible action of every such model.
    pub const DELTA: ActionIndex = ActionIndex(1);

    /// The edges from one state to another.
    pub fn between(&self, from: StateIndex, to: StateIndex) -> impl Iterator<Item = Edge> + '_ {
        self.system.graph.edges(from).iter().copied().filter(move |edge| edge.target == to)
    }

    pub fn initial(&self) -> StateIndex {
        self.system.initial[0]
    }

    pub fn is_fault(&self, state: StateIndex) -> bool {
        self.faults.binary_search(&state).is_ok()
    }

    /// Sorted by action.
    pub fn leaving(&self, state: StateIndex) -> impl Iterator<Item = Transition<'_>> + Clone {
        let graph = &self.system.graph;
        graph.edges(state).iter().zip(&self.weights[graph.row(state)]).map(|(edge, weight)| {
            Transition {
                action: edge.action,
                target: edge.target,
                probability: &self.numbers[weight.probability as usize],
                reward: &self.numbers[weight.reward as usize],
            }
        })
    }
}
