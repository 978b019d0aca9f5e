//! The quotient system: one state for each class.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::{
    ActionIndex, Edge, Graph, Kind, Report, StateIndex, StateNames, TransitionSystem, in_strides,
};

use crate::classes::{PATIENCE, Refined};
use crate::{Equivalence, Partition};

pub struct Quotient {
    pub classes: Partition,
    /// State `i` is class `i`, and has the name of that class's first state.
    pub system: TransitionSystem,
}

impl Quotient {
    /// The quotient of all states, reachable or not.
    pub fn new(original: &TransitionSystem, equivalence: Equivalence, report: Report) -> Self {
        let refined = Refined::new(original, equivalence, PATIENCE, report);
        let classes = refined.classes();
        let class_of = |state| StateIndex(classes.block_of(state).0);
        let firsts = classes.firsts();
        let mut initial: Vec<_> = original.initial.iter().copied().map(class_of).collect();
        initial.sort();
        initial.dedup();
        let (actions, labelling) = match original.kind {
            Kind::Kripke => (
                Rc::new(original.actions[..1].to_vec()),
                firsts.iter().map(|&s| original.label_set(s)).collect(),
            ),
            Kind::Lts => (original.actions.clone(), Vec::new()),
        };
        let system = TransitionSystem {
            kind: original.kind,
            name: format!("{}_quotient", original.name),
            graph: transitions(&refined, &classes, &firsts, original.actions.len()),
            names: Rc::new(StateNames::Borrowed { from: original.names.clone(), states: firsts }),
            actions,
            label_sets: original.label_sets.clone(),
            labelling,
            initial,
            pins: BTreeMap::new(),
        };
        Self { classes, system }
    }
}

/// Silent steps lead downwards, so the first state of a block is a bottom state, and so has all the steps of its class.
fn transitions(
    refined: &Refined,
    classes: &Partition,
    firsts: &[StateIndex],
    actions: usize,
) -> Graph {
    let Refined { graph, blocks, cycles } = refined;
    let block_of = |class: usize| match cycles {
        Some(cycles) => {
            blocks.block_of(StateIndex::new(cycles.component_of(firsts[class]))).index()
        }
        None => class,
    };
    let (bottoms, mut class_of) = (blocks.firsts(), vec![StateIndex(0); classes.block_count()]);
    in_strides(0..class_of.len(), |class| class_of[block_of(class)] = StateIndex::new(class));
    let mut capacity = 0;
    in_strides(0..bottoms.len(), |block| capacity += graph.row(bottoms[block]).len());
    Graph::from_rows_with_capacity(classes.block_count(), capacity, |class, row| {
        row.extend(graph.edges(bottoms[block_of(class.index())]).iter().map(|edge| Edge {
            // The one action that the system lacks stands for divergence.
            action: if edge.action.index() < actions { edge.action } else { ActionIndex::TAU },
            target: class_of[blocks.block_of(edge.target).index()],
        }));
    })
}

/// Two systems are equivalent when each initial state of either has an equivalent one in the
/// other. Given their disjoint union, whose second part starts at `boundary`, and its classes,
/// this is an initial state that has none.
pub fn unmatched_initial_state(
    union: &TransitionSystem,
    boundary: StateIndex,
    classes: &Partition,
) -> Option<StateIndex> {
    let mut sides = vec![[false; 2]; classes.block_count()];
    for &state in &union.initial {
        sides[classes.block_of(state).index()][usize::from(state >= boundary)] = true;
    }
    union.initial.iter().copied().find(|&state| sides[classes.block_of(state).index()] != [true; 2])
}
