//! A hidden model in the form that reveals least: its reachable part, with bisimilar states merged,
//! and with none of the lecturer's names for states or clocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use bisim::{Equivalence, Quotient};
use model::{
    ActionIndex, Edge, Graph, Kind, Machine, Model, Probabilistic, Ratio, Response, StateIndex,
    StateNames, Table, Timed, TimedEdge, TransitionSystem, Weight,
};

const MODEL_NAME: &str = "hidden";

/// The result is equivalent to `model` under each of `relations`, which are ids.
pub(super) fn reduce_model(model: &Model, relations: &[&str]) -> Model {
    match model {
        Model::System(system) => Model::System(reduce_system(system, relations)),
        Model::Machine(machine) => Model::Machine(reduce_machine(machine)),
        Model::Probabilistic(model) => Model::Probabilistic(reduce_probabilistic(model)),
        Model::Timed(model) => Model::Timed(reduce_timed(model)),
    }
}

/// Numbers the reachable classes of strongly bisimilar states in breadth-first order.
struct Renumbering {
    /// A state of each class.
    representatives: Vec<StateIndex>,
    /// For each original state. It is `None` only for an unreachable one.
    indices: Vec<Option<StateIndex>>,
}

impl Renumbering {
    fn new(system: &TransitionSystem) -> Self {
        let classes = bisim::classes(system, Equivalence::Strong, &|_| {});
        let class_of = |state| classes.block_of(state).index();
        let mut class_indices = vec![None; classes.block_count()];
        let mut representatives = Vec::new();
        let mut queue = std::collections::VecDeque::from(system.initial.clone());
        while let Some(state) = queue.pop_front() {
            if class_indices[class_of(state)].is_none() {
                class_indices[class_of(state)] = Some(StateIndex::new(representatives.len()));
                representatives.push(state);
                queue.extend(system.graph.edges(state).iter().map(|edge| edge.target));
            }
        }
        let indices = system.states().map(|state| class_indices[class_of(state)]).collect();
        Self { representatives, indices }
    }

    /// Distinguishes the states of `system` by the labelled edges that `list_edges` returns.
    fn by_labels<Label: Ord>(
        system: &TransitionSystem,
        list_edges: impl Fn(StateIndex) -> Vec<(Label, StateIndex)>,
    ) -> Self {
        let mut actions = BTreeMap::new();
        let graph = Graph::from_rows(system.state_count(), |state, row| {
            for (label, target) in list_edges(state) {
                let next = ActionIndex::new(actions.len() + 1);
                row.push(Edge { action: *actions.entry(label).or_insert(next), target });
            }
        });
        let actions = Rc::new(vec![String::new(); actions.len() + 1]);
        Self::new(&TransitionSystem { kind: Kind::Lts, graph, actions, ..system.clone() })
    }

    fn get(&self, state: StateIndex) -> StateIndex {
        self.indices[state.index()].expect("a successor of a reachable state is reachable")
    }

    fn create_names(&self) -> Rc<StateNames> {
        let names = (0..self.representatives.len()).map(|index| format!("h{index}"));
        Rc::new(StateNames::Listed(names.collect()))
    }

    fn apply(&self, system: &TransitionSystem) -> TransitionSystem {
        let graph = Graph::from_rows(self.representatives.len(), |state, row| {
            let edges = system.graph.edges(self.representatives[state.index()]).iter();
            row.extend(edges.map(|&edge| Edge { target: self.get(edge.target), ..edge }));
        });
        let mut initial: Vec<_> = system.initial.iter().map(|&state| self.get(state)).collect();
        initial.sort();
        initial.dedup();
        TransitionSystem {
            name: MODEL_NAME.to_owned(),
            names: self.create_names(),
            labelling: self.representatives.iter().map(|&state| system.label_set(state)).collect(),
            initial,
            graph,
            pins: BTreeMap::new(),
            ..system.clone()
        }
    }
}

fn reduce_system(system: &TransitionSystem, relations: &[&str]) -> TransitionSystem {
    let ignores_stuttering = relations.iter().all(|id| matches!(*id, "stutter" | "stutter-div"));
    let equivalence =
        if ignores_stuttering { Equivalence::StutterDiv } else { Equivalence::Strong };
    let quotient = Quotient::new(system, equivalence, &|_| {}).system;
    Renumbering::new(&quotient).apply(&quotient)
}

fn reduce_machine(machine: &Machine) -> Machine {
    let renumbering = Renumbering::new(&machine.as_system(true));
    let representatives = &renumbering.representatives;
    let renumber =
        |response: Response| Response { target: renumbering.get(response.target), ..response };
    let mut table = Table::undefined(representatives.len(), machine.table.input_count());
    for (state, &original) in StateIndex::range(representatives.len()).zip(representatives) {
        for (input, response) in machine.table.leaving(original) {
            table.set(state, input, Some(renumber(response)));
        }
    }
    let is_representative = |state: StateIndex| {
        renumbering.indices[state.index()].is_some_and(|new| representatives[new.index()] == state)
    };
    let rows = machine.rows.as_ref().map(|rows| {
        let mut rows: Vec<_> =
            rows.iter().filter(|row| row.source.is_none_or(is_representative)).cloned().collect();
        for row in &mut rows {
            row.source = row.source.map(|state| renumbering.get(state));
            row.response = row.response.map(renumber);
        }
        rows.into()
    });
    Machine {
        name: MODEL_NAME.to_owned(),
        names: renumbering.create_names(),
        inputs: machine.inputs.clone(),
        outputs: machine.outputs.clone(),
        initial: renumbering.get(machine.initial),
        table,
        pins: BTreeMap::new(),
        rows,
    }
}

fn reduce_probabilistic(model: &Probabilistic) -> Probabilistic {
    // Bisimilarity ignores how often a label occurs, and probabilities do not. So each repeated
    // label of a state gets its number of occurrence.
    let renumbering = Renumbering::by_labels(&model.system, |state| {
        let mut counts = BTreeMap::new();
        let edges = model.leaving(state).map(|edge| {
            let label = (edge.action, edge.probability);
            let count = *counts.entry(label).and_modify(|count| *count += 1).or_insert(0u32);
            ((label, count), edge.target)
        });
        edges.collect()
    });
    let system = renumbering.apply(&model.system);
    let mut numbers = vec![Ratio::ZERO];
    let mut weights = Vec::new();
    for (state, &original) in system.states().zip(&renumbering.representatives) {
        let mut sums = BTreeMap::<_, Ratio>::new();
        for edge in model.leaving(original) {
            *sums.entry((edge.action, renumbering.get(edge.target))).or_default() +=
                edge.probability;
        }
        for edge in system.graph.edges(state) {
            weights.push(Weight { probability: numbers.len() as u32, reward: 0 });
            numbers.push(sums[&(edge.action, edge.target)].clone());
        }
    }
    Probabilistic { system, weights, numbers, ..model.clone() }
}

fn reduce_timed(model: &Timed) -> Timed {
    // A location's own properties are the label of a self-loop.
    let renumbering = Renumbering::by_labels(&model.system, |location| {
        let properties = (model.is_final[location.index()], &model.conditions[location.index()]);
        let edges = model.edges[model.leaving(location)].iter();
        let edges = edges.map(|edge| (Ok((edge.action, &edge.guard, edge.reset)), edge.target));
        edges.chain([(Err(properties), location)]).collect()
    });
    let representatives = || renumbering.representatives.iter();
    let mut edges: Vec<_> = representatives()
        .flat_map(|&location| &model.edges[model.leaving(location)])
        .map(|edge| TimedEdge {
            source: renumbering.get(edge.source),
            target: renumbering.get(edge.target),
            ..edge.clone()
        })
        .collect();
    edges.sort();
    edges.dedup();
    Timed {
        system: renumbering.apply(&model.system),
        clocks: (1..=model.clocks.len()).map(|number| format!("c{number}")).collect(),
        edges,
        durations: model.durations.clone(),
        conditions: representatives()
            .map(|location| model.conditions[location.index()].clone())
            .collect(),
        is_final: representatives().map(|location| model.is_final[location.index()]).collect(),
    }
}
