//! The divergence-sensitive expansion (slide 5.4-67): two states of a finite system are
//! equivalent with divergence exactly when they are stutter bisimilar in its expansion.

use std::rc::Rc;

use model::{
    ActionIndex, Edge, Graph, Kind, LabelSetIndex, StateIndex, StateNames, TransitionSystem,
    fresh_name,
};

use crate::{Partition, StutterCycles};

pub struct Expansion {
    /// The original states keep their indices.
    pub system: TransitionSystem,
    /// The added state, which every state on a stutter cycle can step to. It is the last.
    pub div: StateIndex,
}

impl Expansion {
    pub fn new(original: &TransitionSystem, cycles: &StutterCycles) -> Self {
        let mut system = original.clone();
        let div = StateIndex::new(original.state_count());
        let mut names: Vec<_> =
            original.states().map(|state| original.state_name(state).into_owned()).collect();
        names.push(fresh_name("div", |name| names.iter().any(|taken| taken == name)));
        system.names = Rc::new(StateNames::Listed(names));
        let action = make_div_visible(&mut system, div);
        system.graph = Graph::from_rows(div.index() + 1, |state, row| {
            if state != div {
                row.extend(original.graph.edges(state));
            }
            if state == div || cycles.on_cycle(state) {
                row.push(Edge { action, target: div });
            }
        });
        Self { system, div }
    }
}

/// Adds a fresh label or a fresh action, and returns the action of the edges into `div`.
fn make_div_visible(system: &mut TransitionSystem, div: StateIndex) -> ActionIndex {
    match system.kind {
        Kind::Kripke => {
            let taken = |name: &str| system.label_sets.iter().flatten().any(|label| label == name);
            let label = fresh_name("div", taken);
            system.labelling.resize(div.index(), LabelSetIndex::default());
            system.labelling.push(LabelSetIndex::new(system.label_sets.len()));
            system.label_sets.push(vec![label]);
            ActionIndex::TAU
        }
        Kind::Lts => {
            let action = fresh_name("div", |name| system.actions.iter().any(|taken| taken == name));
            Rc::make_mut(&mut system.actions).push(action);
            ActionIndex::new(system.actions.len() - 1)
        }
    }
}

/// For each class, whether it holds a stutter cycle. Under divergence-sensitive stutter
/// bisimulation, the states of exactly those classes are divergent.
pub fn divergent_blocks(classes: &Partition, cycles: &StutterCycles) -> Vec<bool> {
    let mut divergent = vec![false; classes.block_count()];
    for state in StateIndex::range(classes.state_count()).filter(|&state| cycles.on_cycle(state)) {
        divergent[classes.block_of(state).index()] = true;
    }
    divergent
}
