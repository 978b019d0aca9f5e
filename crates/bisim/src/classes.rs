//! The classes of a system of any size: by signatures, and where those stall, by slices.

use std::borrow::Cow;

use model::{ActionIndex, Edge, Graph, Kind, Report, StateIndex, TransitionSystem, in_strides};

use crate::{Equivalence, Partition, StutterCycles, signatures, slices};

/// Measured on the shapes of the benchmark: those that signatures suit stay well within it.
pub(crate) const PATIENCE: u64 = 2;

/// The equivalence classes of all states, numbered by their first states.
pub fn classes(system: &TransitionSystem, equivalence: Equivalence, report: Report) -> Partition {
    classes_with_patience(system, equivalence, PATIENCE, report)
}

/// With no patience, slices do all the work. That is how tests reach them on small systems.
pub fn classes_with_patience(
    system: &TransitionSystem,
    equivalence: Equivalence,
    patience: u64,
    report: Report,
) -> Partition {
    Refined::new(system, equivalence, patience, report).classes()
}

/// The graph that was refined in place of a system's own, and its classes.
pub(crate) struct Refined<'a> {
    pub graph: Cow<'a, Graph>,
    pub blocks: Partition,
    /// If its states are these components.
    pub cycles: Option<StutterCycles>,
}

impl<'a> Refined<'a> {
    pub fn new(
        system: &'a TransitionSystem,
        equivalence: Equivalence,
        patience: u64,
        report: Report,
    ) -> Self {
        let cycles = (equivalence != Equivalence::Strong && system.has_stutter_step())
            .then(|| StutterCycles::new(system));
        let (graph, start) = match &cycles {
            None => (observed_graph(system), Partition::by_labels(system)),
            Some(cycles) => collapse(system, cycles, equivalence == Equivalence::StutterDiv),
        };
        let blocks = signatures::refine(&graph, start, cycles.is_some(), patience, report)
            .unwrap_or_else(|so_far| slices::refine(&graph, so_far, cycles.is_some(), report));
        Self { graph, blocks, cycles }
    }

    /// Of the system's states.
    pub fn classes(&self) -> Partition {
        let Some(cycles) = &self.cycles else { return self.blocks.clone() };
        let mut keys = vec![0; cycles.state_count()];
        in_strides(0..keys.len(), |state| {
            keys[state] =
                self.blocks.block_of(StateIndex::new(cycles.component_of(StateIndex::new(state)))).0
        });
        Partition::from_keys(keys, self.blocks.block_count())
    }
}

fn observed_graph(system: &TransitionSystem) -> Cow<'_, Graph> {
    if system.kind == Kind::Lts || system.actions.len() == 1 {
        return Cow::Borrowed(&system.graph);
    }
    Cow::Owned(Graph::from_rows(system.state_count(), |s, row| row.extend(system.steps(s))))
}

/// One state for each component, and the label partition of those. With `divergence`, a cycle
/// leaves behind a self-loop on a fresh visible action.
fn collapse(
    system: &TransitionSystem,
    cycles: &StutterCycles,
    divergence: bool,
) -> (Cow<'static, Graph>, Partition) {
    let components = cycles.components();
    let div = ActionIndex::new(system.actions.len());
    let graph = Graph::from_rows_with_capacity(
        cycles.component_count(),
        system.transition_count(),
        |component, row| {
            let members = components.get(component.index());
            members.iter().flat_map(|&state| system.steps(state)).for_each(|step| {
                let target = StateIndex::new(cycles.component_of(step.target));
                if step.action != ActionIndex::TAU || target != component {
                    row.push(Edge { target, ..step });
                }
            });
            if divergence && cycles.on_cycle(members[0]) {
                row.push(Edge { action: div, target: component });
            }
        },
    );
    let mut labels = vec![0; graph.state_count()];
    in_strides(0..system.labelling.len(), |state| {
        labels[cycles.component_of(StateIndex::new(state))] = system.labelling[state].0
    });
    (Cow::Owned(graph), Partition::from_keys(labels, system.label_sets.len()))
}
