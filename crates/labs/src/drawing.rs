//! A transition system on the page, and what one step points at in it.

mod merged_label;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use model::{ActionIndex, Edge, Kind, Machine, StateIndex, TransitionSystem};
use protocol::{Figure, Mark, Picture, Rich, Tone, counted};
use scene::{Arrow, Block, Diagram, Layout, Node, Room, Styling, text};

use crate::context::Context;
use crate::words::Words;
pub(crate) use merged_label::LabelFormat;
use merged_label::MergedLabel;

/// More actions than this on one arrow are counted, not named.
pub(crate) const MOST_ACTIONS: usize = 4;
const LABEL_CHARS: usize = 30;
const MAX_LABELS: usize = 10 * Layout::MAX_ARROWS;

pub(crate) type Step = (StateIndex, StateIndex);

#[derive(Clone, Default)]
pub(crate) struct Focus {
    pub lit: Vec<StateIndex>,
    pub wrong: Vec<StateIndex>,
    /// Arrows of which every transition is highlighted.
    pub steps: Vec<Step>,
    /// Single transitions, each with its key, which is usually the name of its action. The others
    /// on its arrow stay plain.
    pub transitions: Vec<(Step, String)>,
    pub tags: Vec<(StateIndex, &'static str)>,
    /// Words on the lower rim that change, such as a value.
    pub readings: Vec<(StateIndex, String)>,
    pub badges: Vec<(StateIndex, String)>,
    pub tones: Vec<(StateIndex, Tone)>,
    pub outlines: Vec<Vec<StateIndex>>,
    pub hidden: Vec<StateIndex>,
    pub hides_initial: bool,
    /// States whose outgoing arrows are left out.
    pub muted: Vec<StateIndex>,
    /// The only arrows that are drawn, where a graph is still growing.
    pub arrows: Option<Vec<Step>>,
}

impl Focus {
    pub fn on(states: &[StateIndex]) -> Self {
        Self { lit: states.to_vec(), ..Self::default() }
    }

    pub fn against(states: &[StateIndex]) -> Self {
        Self { wrong: states.to_vec(), ..Self::default() }
    }

    pub fn along(mut self, path: &[StateIndex]) -> Self {
        self.steps.extend(list_steps(path));
        self
    }

    pub fn with_steps(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.steps.extend(steps);
        self
    }

    /// Highlights `transitions` of `system`, each given with its source.
    pub fn with_transitions(
        mut self,
        system: &TransitionSystem,
        transitions: impl IntoIterator<Item = (StateIndex, Edge)>,
    ) -> Self {
        for (source, Edge { action, target }) in transitions {
            self.transitions.push(((source, target), system.action_name(action).to_owned()));
        }
        self
    }

    /// Highlights `transitions`, each with the key that [`Drawing::from_transitions`] was given.
    pub fn with_keyed_transitions(
        mut self,
        transitions: impl IntoIterator<Item = (Step, String)>,
    ) -> Self {
        self.transitions.extend(transitions);
        self
    }

    /// Highlights `edges` in a [`Drawing::of`] `system`. The actions of a Kripke structure are not
    /// observable, so there it highlights whole arrows.
    pub fn with_edges(
        mut self,
        system: &TransitionSystem,
        edges: impl IntoIterator<Item = (StateIndex, Edge)>,
    ) -> Self {
        for (source, Edge { action, target }) in edges {
            let step = (source, target);
            match system.kind {
                Kind::Kripke => self.steps.push(step),
                Kind::Lts => self.transitions.push((step, build_action_key(system, action))),
            }
        }
        self
    }

    /// As [`Self::with_edges`], for `steps` that are all on `action`.
    pub fn with_steps_on(
        self,
        system: &TransitionSystem,
        action: ActionIndex,
        steps: impl IntoIterator<Item = Step>,
    ) -> Self {
        let edges = steps.into_iter().map(|(source, target)| (source, Edge { action, target }));
        self.with_edges(system, edges)
    }

    /// As [`Self::with_edges`], for a `path` of silent steps.
    pub fn along_silent_path(self, system: &TransitionSystem, path: &[StateIndex]) -> Self {
        self.with_steps_on(system, ActionIndex::TAU, list_steps(path))
    }

    /// As [`Self::with_edges`], for a `path` of silent steps and then one step on `action`.
    pub fn along_weak_step(
        self,
        system: &TransitionSystem,
        path: &[StateIndex],
        action: ActionIndex,
    ) -> Self {
        let [.., source, target] = *path else { return self };
        let focus = self.along_silent_path(system, &path[..path.len() - 1]);
        focus.with_steps_on(system, action, [(source, target)])
    }

    pub fn has_highlighted_steps(&self) -> bool {
        !self.steps.is_empty() || !self.transitions.is_empty()
    }

    pub fn tagged(mut self, states: &[StateIndex], tag: &'static str) -> Self {
        self.tags.extend(states.iter().map(|&state| (state, tag)));
        self
    }

    /// The part that concerns `count` states from `first` on, renumbered from 0.
    pub fn within(&self, first: usize, count: usize) -> Self {
        let local = |state: &StateIndex| {
            state.index().checked_sub(first).filter(|&index| index < count).map(StateIndex::new)
        };
        Self {
            lit: self.lit.iter().filter_map(local).collect(),
            wrong: self.wrong.iter().filter_map(local).collect(),
            steps: self.steps.iter().filter_map(|(from, to)| local(from).zip(local(to))).collect(),
            transitions: self
                .transitions
                .iter()
                .filter_map(|((from, to), action)| {
                    Some(((local(from)?, local(to)?), action.clone()))
                })
                .collect(),
            ..Self::default()
        }
    }
}

pub(crate) struct Drawing {
    layout: Layout,
    /// One for each arrow.
    labels: Vec<MergedLabel>,
    key: String,
    description: String,
}

impl Drawing {
    /// Nothing, if the system is too large to draw.
    pub fn of(system: &TransitionSystem, room: Room) -> Option<Self> {
        Self::titled(system, room, |state| text::name(&system.state_name(state)))
    }

    pub fn titled(
        system: &TransitionSystem,
        room: Room,
        title: impl Fn(StateIndex) -> Rich,
    ) -> Option<Self> {
        if !Self::may_fit(system) {
            return None;
        }
        let transitions = system.graph.transitions().map(|(source, edge)| {
            let is_labelled = system.kind == Kind::Lts || edge.action != ActionIndex::TAU;
            let text =
                if is_labelled { Words(system).action(edge.action) } else { Rich::default() };
            ((source, edge.target), build_action_key(system, edge.action), text)
        });
        let nodes = build_nodes(system, title);
        let description = describe_size(system, system.transition_count());
        Self::from_transitions(&system.name, description, nodes, transitions, fit_format, room)
    }

    /// The number of input classes is no reason to refuse: only the labels to draw count.
    pub fn from_machine(machine: &Machine, room: Room) -> Option<Self> {
        if machine.table.state_count() > Layout::MAX_NODES
            || machine.list_transitions().nth(MAX_LABELS).is_some()
        {
            return None;
        }
        Self::of(&machine.as_system(true), room)
    }

    /// Merges parallel `transitions`, each with its key and its text, into one
    /// arrow. `choose_format` is given the transitions of an arrow.
    pub fn from_transitions(
        key: &str,
        description: String,
        nodes: Vec<Node>,
        transitions: impl IntoIterator<Item = (Step, String, Rich)>,
        choose_format: fn(&[(String, Rich)]) -> LabelFormat<'static>,
        room: Room,
    ) -> Option<Self> {
        let mut by_arrow = BTreeMap::<_, Vec<_>>::new();
        for (step, action, text) in transitions {
            by_arrow.entry(step).or_default().push((action, text));
        }
        let mut arrows = Vec::new();
        let mut labels = Vec::new();
        for ((from, to), transitions) in by_arrow {
            let format = choose_format(&transitions);
            let label = MergedLabel::new(transitions, format);
            arrows.push(Arrow {
                from: from.index(),
                to: to.index(),
                label: label.build_widest_text(),
            });
            labels.push(label);
        }
        let layout = Layout::new(Diagram { nodes, arrows }, room)?;
        Some(Self { layout, labels, key: key.to_owned(), description })
    }

    /// As [`Self::from_transitions`], for a graph that is no transition system. The index of a node
    /// serves as its state.
    pub fn from_graph(
        key: &str,
        nodes: Vec<Node>,
        transitions: Vec<(Step, String, Rich)>,
        choose_format: fn(&[(String, Rich)]) -> LabelFormat<'static>,
        room: Room,
    ) -> Option<Self> {
        let arrows: BTreeSet<_> = transitions.iter().map(|&(step, ..)| step).collect();
        let description =
            format!("{key}: {}, {}", counted(nodes.len(), "node"), counted(arrows.len(), "arrow"));
        Self::from_transitions(key, description, nodes, transitions, choose_format, room)
    }

    /// A quick test, before any work is spent on a picture. Parallel transitions share an arrow.
    pub fn may_fit(system: &TransitionSystem) -> bool {
        system.state_count() <= Layout::MAX_NODES && system.transition_count() <= MAX_LABELS
    }

    /// The drawing of the run's own model.
    pub fn cached(context: &Context) -> Rc<Option<Self>> {
        context.laid_out("drawing", || Self::of(context.system, context.room))
    }

    pub fn figure(&self, focus: &Focus, blocks: Vec<Block>) -> Figure {
        let mut styling = self.layout.plain();
        let nodes = &mut styling.nodes;
        focus.lit.iter().for_each(|state| nodes[state.index()].mark = Mark::Lit);
        focus.wrong.iter().for_each(|state| nodes[state.index()].mark = Mark::Wrong);
        focus.hidden.iter().for_each(|state| nodes[state.index()].hidden = true);
        focus.tags.iter().for_each(|&(state, tag)| nodes[state.index()].tag = tag.into());
        focus
            .readings
            .iter()
            .for_each(|(state, words)| nodes[state.index()].tag = words.as_str().into());
        focus.tones.iter().for_each(|&(state, tone)| nodes[state.index()].tone = Some(tone));
        focus
            .badges
            .iter()
            .for_each(|(state, badge)| nodes[state.index()].badge = badge.as_str().into());
        for index in 0..styling.arrows.len() {
            self.style_arrow(index, focus, &mut styling);
        }
        styling.outlines = focus.outlines.iter().map(|states| indices(states)).collect();
        (styling.blocks, styling.hides_entries) = (blocks, focus.hides_initial);
        styling.description = self.description.clone();
        Figure {
            key: self.key.clone(),
            title: Rich::default(),
            picture: self.layout.draw(&styling),
            pickable: true,
        }
    }

    fn style_arrow(&self, index: usize, focus: &Focus, styling: &mut Styling) {
        let arrow = &self.layout.diagram().arrows[index];
        let step = (StateIndex::new(arrow.from), StateIndex::new(arrow.to));
        if focus.muted.contains(&step.0)
            || focus.arrows.as_ref().is_some_and(|arrows| !arrows.contains(&step))
        {
            styling.arrows[index] = None;
            return;
        }
        let on_arrow = focus.transitions.iter().filter(|(other, _)| *other == step);
        let actions: Vec<_> = on_arrow.map(|(_, action)| action.as_str()).collect();
        let label = &self.labels[index];
        let has_other_action = label.list_actions().any(|action| !actions.contains(&action));
        if focus.steps.contains(&step) || !actions.is_empty() && !has_other_action {
            styling.arrows[index] = Some(Mark::Lit);
        }
        if label.is_abridged() || !actions.is_empty() {
            styling.labels.insert(index, label.build_parts(&actions));
        }
    }
}

pub(crate) fn too_large() -> String {
    let (states, arrows) = (Layout::MAX_NODES, Layout::MAX_ARROWS);
    let labels = protocol::grouped(MAX_LABELS);
    format!(
        "This model is too large to draw. The limit is {states} states and {arrows} arrows, with {labels} labels in all."
    )
}

/// The source and target of each step of `path`.
pub(crate) fn list_steps(path: &[StateIndex]) -> impl Iterator<Item = Step> {
    path.array_windows().map(|&[source, target]| (source, target))
}

/// The name of `action`, quoted if it is a visible action with the name of the silent one.
fn build_action_key(system: &TransitionSystem, action: ActionIndex) -> String {
    let name = system.action_name(action);
    if action != ActionIndex::TAU && name == system.action_name(ActionIndex::TAU) {
        format!("{name:?}")
    } else {
        name.to_owned()
    }
}

pub(crate) fn indices(states: &[StateIndex]) -> Vec<usize> {
    states.iter().map(|state| state.index()).collect()
}

pub(crate) fn describe_size(system: &TransitionSystem, transition_count: usize) -> String {
    let states = counted(system.state_count(), "state");
    format!("{}: {states}, {}", system.name, counted(transition_count, "transition"))
}

pub(crate) fn build_nodes(
    system: &TransitionSystem,
    title: impl Fn(StateIndex) -> Rich,
) -> Vec<Node> {
    let node = |state| Node {
        name: system.state_name(state).into_owned(),
        title: title(state),
        note: match (system.kind, system.labels(state)) {
            (Kind::Lts, _) => Rich::default(),
            (Kind::Kripke, []) => "∅".into(),
            (Kind::Kripke, labels) => text::clipped(&labels.join(", ")).into(),
        },
        initial: system.initial.contains(&state),
        pin: system.pins.get(&state).copied(),
    };
    system.states().map(node).collect()
}

/// One line, with as many of the first `transitions` as fit into `LABEL_CHARS`.
fn fit_format(transitions: &[(String, Rich)]) -> LabelFormat<'static> {
    let mut char_count = 0;
    let labelled = transitions.iter().filter(|(_, text)| !text.is_empty());
    let fitting = labelled.take_while(|(action, _)| {
        char_count += action.chars().count();
        char_count <= LABEL_CHARS
    });
    let line_length = fitting.count().clamp(1, MOST_ACTIONS);
    LabelFormat { line_length, max_visible: line_length, separator: ", " }
}

pub(crate) fn figure(key: &str, title: Rich, picture: Picture) -> Figure {
    Figure { key: key.into(), title, picture, pickable: false }
}

/// At most `most` labels, and a count of the rest. An export has all, with `most` on a line.
pub(crate) fn on_arrow(
    labels: impl IntoIterator<Item = Rich>,
    most: usize,
    separator: &str,
) -> Rich {
    LabelFormat { line_length: most, max_visible: most, separator }.join_labels(labels)
}
