//! One type for Kripke structures and labelled transition systems.
//!
//! A Kripke structure is a system whose every step is silent; a labelled system is one whose
//! every state has the empty set of labels. Seen so, stutter and branching bisimulation are the
//! same relation, and each algorithm is written once.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::names::Interner;
use crate::{ActionIndex, Edge, Graph, GraphBuilder, LabelSetIndex, StateIndex, StateNames};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An observer sees the labels of states.
    Kripke,
    /// An observer sees the actions of transitions.
    Lts,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TransitionSystem {
    pub kind: Kind,
    pub name: String,
    pub names: Rc<StateNames>,
    /// Starts with the silent action. A later entry may be a visible action named `tau`.
    pub actions: Rc<Vec<String>>,
    /// The distinct sets of labels, each sorted, starting with the empty set.
    pub label_sets: Vec<Vec<String>>,
    /// Each state's set of labels. May be left empty where no state has any.
    pub labelling: Vec<LabelSetIndex>,
    pub initial: Vec<StateIndex>,
    pub graph: Graph,
    /// Where the author wants a state drawn, in grid units.
    pub pins: BTreeMap<StateIndex, (f64, f64)>,
}

impl TransitionSystem {
    pub fn state_count(&self) -> usize {
        self.graph.state_count()
    }

    pub fn transition_count(&self) -> usize {
        self.graph.edge_count()
    }

    pub fn states(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateIndex> + ExactSizeIterator + Clone + use<> {
        StateIndex::range(self.state_count())
    }

    pub fn state_name(&self, state: StateIndex) -> Cow<'_, str> {
        self.names.get(state)
    }

    /// Takes time linear in the states.
    pub fn state_named(&self, name: &str) -> Option<StateIndex> {
        self.states().find(|&state| self.state_name(state) == name)
    }

    pub fn action_name(&self, action: ActionIndex) -> &str {
        &self.actions[action.index()]
    }

    #[inline]
    pub fn label_set(&self, state: StateIndex) -> LabelSetIndex {
        self.labelling.get(state.index()).copied().unwrap_or_default()
    }

    pub fn labels(&self, state: StateIndex) -> &[String] {
        &self.label_sets[self.label_set(state).index()]
    }

    /// A state's edges as an observer sees them: the actions of a Kripke structure are all silent.
    #[inline]
    pub fn steps(&self, state: StateIndex) -> impl Iterator<Item = Edge> + '_ {
        self.graph.edges(state).iter().map(|&edge| self.observed(edge))
    }

    #[inline]
    pub fn observed(&self, edge: Edge) -> Edge {
        match self.kind {
            Kind::Kripke => Edge { action: ActionIndex::TAU, ..edge },
            Kind::Lts => edge,
        }
    }

    /// Whether an observer notices nothing of this transition.
    #[inline]
    pub fn is_stutter_step(&self, source: StateIndex, edge: Edge) -> bool {
        match self.kind {
            Kind::Kripke => self.label_set(source) == self.label_set(edge.target),
            Kind::Lts => edge.action == ActionIndex::TAU,
        }
    }

    pub fn has_stutter_step(&self) -> bool {
        match self.kind {
            Kind::Lts => self.graph.all_edges().iter().any(|edge| edge.action == ActionIndex::TAU),
            Kind::Kripke => {
                self.graph.transitions().any(|(source, edge)| self.is_stutter_step(source, edge))
            }
        }
    }

    /// The sources and targets of the steps from `states` that are `wanted`.
    pub fn steps_where(
        &self,
        states: &[StateIndex],
        wanted: impl Fn(StateIndex, Edge) -> bool,
    ) -> Vec<(StateIndex, StateIndex)> {
        let steps =
            states.iter().flat_map(|&state| self.steps(state).map(move |step| (state, step)));
        steps
            .filter(|&(state, step)| wanted(state, step))
            .map(|(state, step)| (state, step.target))
            .collect()
    }

    /// For each state, whether a path from an initial state leads to it.
    pub fn reachable(&self) -> Vec<bool> {
        let mut seen = vec![false; self.state_count()];
        let mut open = self.initial.clone();
        while let Some(state) = open.pop() {
            if !std::mem::replace(&mut seen[state.index()], true) {
                let targets = self.graph.edges(state).iter().map(|edge| edge.target);
                open.extend(targets.filter(|target| !seen[target.index()]));
            }
        }
        seen
    }

    /// The states of a cycle of edges that it `follows`, if a path from an initial state leads to one.
    pub fn reachable_cycle(&self, follows: impl Fn(Edge) -> bool) -> Option<Vec<StateIndex>> {
        let (mut is_open, mut is_new) = (vec![false; self.state_count()], self.reachable());
        let mut path = Vec::new();
        for root in self.states() {
            let mut next = Some(root);
            loop {
                match next {
                    Some(state) if is_open[state.index()] => {
                        let states = path.into_iter().map(|(state, _)| state);
                        return Some(states.skip_while(|&before| before != state).collect());
                    }
                    Some(state) if std::mem::take(&mut is_new[state.index()]) => {
                        is_open[state.index()] = true;
                        path.push((state, self.graph.edges(state).iter()));
                    }
                    Some(_) => {}
                    None => is_open[path.pop()?.0.index()] = false,
                }
                let Some((_, edges)) = path.last_mut() else { break };
                next = edges.find(|&&edge| follows(edge)).map(|edge| edge.target);
            }
        }
        None
    }

    /// Makes the chosen actions silent.
    pub fn hide(&mut self, hidden: impl Fn(&str) -> bool) {
        let mut kept = vec![self.actions[0].clone()];
        let mut renamed = vec![ActionIndex::TAU];
        for action in Rc::make_mut(&mut self.actions).drain(1..) {
            if hidden(&action) {
                renamed.push(ActionIndex::TAU);
            } else {
                renamed.push(ActionIndex::new(kept.len()));
                kept.push(action);
            }
        }
        self.actions = Rc::new(kept);
        self.graph.rename_actions(|action| renamed[action.index()]);
    }

    /// Drops every label but the chosen ones.
    pub fn observe(&mut self, kept: impl Fn(&str) -> bool) {
        let mut sets = LabelSets::default();
        let shrink = |set: &Vec<String>| sets.intern(set.iter().filter(|label| kept(label)));
        let renamed: Vec<_> = self.label_sets.iter().map(shrink).collect();
        self.labelling.iter_mut().for_each(|set| *set = renamed[set.index()]);
        self.label_sets = sets.finish();
    }

    /// Both systems as one, with the states of `other` after those of `self`, and no names.
    pub fn disjoint_union(&self, other: &Self) -> Self {
        let mut actions = Actions::default();
        let mut sets = LabelSets::default();
        let mut graph = GraphBuilder::default();
        let (mut labelling, mut initial) = (Vec::new(), Vec::new());
        for part in [self, other] {
            let first = labelling.len();
            let shift = |state: StateIndex| StateIndex::new(first + state.index());
            let action_of = actions.import(part);
            let set_of: Vec<_> = part.label_sets.iter().map(|set| sets.intern(set)).collect();
            for (source, edge) in part.graph.transitions() {
                graph.add(shift(source), action_of[edge.action.index()], shift(edge.target));
            }
            labelling.extend(part.states().map(|state| set_of[part.label_set(state).index()]));
            initial.extend(part.initial.iter().copied().map(shift));
        }
        Self {
            kind: self.kind,
            name: format!("{} and {}", self.name, other.name),
            names: Rc::new(StateNames::Numbered),
            actions: actions.finish(),
            label_sets: sets.finish(),
            graph: graph.finish(labelling.len()),
            labelling,
            initial,
            pins: BTreeMap::new(),
        }
    }
}

/// Numbers the visible actions from 1.
#[derive(Default)]
pub(crate) struct Actions(IndexSet<String, FxBuildHasher>);

impl Actions {
    pub fn intern(&mut self, name: &str) -> ActionIndex {
        ActionIndex::new(intern(&mut self.0, name) + 1)
    }

    /// The index here of each action of `system`.
    pub fn import(&mut self, system: &TransitionSystem) -> Vec<ActionIndex> {
        let visible = system.actions[1..].iter().map(|name| self.intern(name));
        std::iter::once(ActionIndex::TAU).chain(visible).collect()
    }

    pub fn finish(self) -> Rc<Vec<String>> {
        Rc::new(std::iter::once("tau".to_owned()).chain(self.0).collect())
    }
}

pub(crate) struct LabelSets(IndexSet<Vec<String>, FxBuildHasher>);

impl Default for LabelSets {
    fn default() -> Self {
        Self(IndexSet::from_iter([Vec::new()]))
    }
}

impl LabelSets {
    pub fn intern(&mut self, labels: impl IntoIterator<Item = impl ToString>) -> LabelSetIndex {
        let mut set: Vec<_> = labels.into_iter().map(|label| label.to_string()).collect();
        set.sort();
        set.dedup();
        LabelSetIndex::new(self.0.insert_full(set).0)
    }

    pub fn finish(self) -> Vec<Vec<String>> {
        self.0.into_iter().collect()
    }
}

pub(crate) fn intern(names: &mut IndexSet<String, FxBuildHasher>, name: &str) -> usize {
    names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.to_owned()).0)
}

/// Builds a system from names. A state exists once it is mentioned.
#[derive(Default)]
pub struct SystemBuilder {
    states: Interner,
    actions: Actions,
    label_sets: LabelSets,
    labelling: Vec<LabelSetIndex>,
    pub initial: Vec<StateIndex>,
    pub graph: GraphBuilder,
}

impl SystemBuilder {
    pub fn state(&mut self, name: &str) -> StateIndex {
        let state = self.states.intern(name);
        self.labelling.resize(self.states.count(), LabelSetIndex::default());
        state
    }

    pub fn state_count(&self) -> usize {
        self.states.count()
    }

    pub fn visible_action(&mut self, name: &str) -> ActionIndex {
        self.actions.intern(name)
    }

    pub fn label_set(&mut self, labels: impl IntoIterator<Item = impl ToString>) -> LabelSetIndex {
        self.label_sets.intern(labels)
    }

    pub fn label(&mut self, state: StateIndex, set: LabelSetIndex) {
        self.labelling[state.index()] = set;
    }

    pub fn finish(mut self, kind: Kind, name: &str) -> TransitionSystem {
        self.initial.sort();
        self.initial.dedup();
        TransitionSystem {
            kind,
            name: name.to_owned(),
            graph: self.graph.finish(self.states.count()),
            names: Rc::new(self.states.finish()),
            actions: self.actions.finish(),
            label_sets: self.label_sets.finish(),
            labelling: self.labelling,
            initial: self.initial,
            pins: BTreeMap::new(),
        }
    }
}
