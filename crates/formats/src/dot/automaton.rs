//! A graph without what is only drawn: start markers, captions and invisible edges.

use model::{StateIndex, SystemBuilder};
use protocol::Severity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Graph, Node, Shape};
use super::label::{Label, unescape};
use super::reporter::Reporter;
use super::{BITS_ATTRIBUTE, KIND_ATTRIBUTE, START};
use crate::source::shortened;

/// The ids of a node that is drawn as a box but is a start marker, and the labels of any marker.
const START_WORDS: [&str; 4] = ["", "start", "init", "initial"];

pub(super) struct State {
    pub id: String,
    pub offset: u32,
    /// The text that Graphviz draws, still escaped, with its lines joined by `\n`.
    pub label: String,
    pub is_accepting: bool,
    pub is_point: bool,
    pub pin: Option<(f64, f64)>,
}

pub(super) struct EdgeLabel {
    /// Still escaped.
    pub lines: Vec<String>,
    /// Whether the edge has a `label` attribute, even an empty one.
    pub is_present: bool,
    pub is_html: bool,
    /// The byte offset of the first edge that has it.
    pub offset: u32,
}

impl EdgeLabel {
    /// For a message.
    pub fn quote(&self) -> String {
        format!("“{}”", shortened(&unescape(&self.lines.join(" "))))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub source: StateIndex,
    pub target: StateIndex,
    /// An index into [`Automaton::labels`].
    pub label: u32,
    pub offset: u32,
}

pub(super) struct Automaton {
    pub name: String,
    pub offset: u32,
    /// The kind that a file written by Discern declares. Its labels are then taken verbatim.
    pub declared_kind: Option<String>,
    /// Whether inputs and outputs are KISS2's bit patterns.
    pub has_bit_patterns: bool,
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    /// The distinct labels of the transitions.
    pub labels: Vec<EdgeLabel>,
    /// Each with the offset of what marks it. It is never empty.
    pub initial: Vec<(StateIndex, u32)>,
}

impl Automaton {
    pub fn new(mut graph: Graph, name: String, reporter: &mut Reporter) -> Option<Self> {
        if let Some(offset) = graph.first_extra_label {
            let message =
                "Of an edge's label, xlabel, taillabel and headlabel, only the first is read.";
            reporter.add_note(offset, message);
        }
        if let Some(offset) = graph.first_reversed_edge {
            reporter.add_note(offset, "An edge with dir=back or dir=both is read as it is drawn.");
        }
        remove_layout_edges(&mut graph);
        if graph.is_strict {
            merge_strict_edges(&mut graph, reporter);
        }
        let mut automaton = Self {
            name,
            offset: graph.offset,
            declared_kind: graph.attributes.get(KIND_ATTRIBUTE).map(|kind| unescape(&kind.text)),
            has_bit_patterns: graph.attributes.contains_key(BITS_ATTRIBUTE),
            states: Vec::new(),
            transitions: Vec::new(),
            labels: Vec::new(),
            initial: Vec::new(),
        };
        let node_to_state = automaton.add_states(&graph, reporter);
        if automaton.states.is_empty() {
            return reporter.fail(graph.offset, "This graph has no states.");
        }
        automaton.add_transitions(&graph, &node_to_state, reporter)?;
        automaton.choose_initial_state(&graph, &node_to_state, reporter);
        Some(automaton)
    }

    pub fn has_accepting_state(&self) -> bool {
        self.states.iter().any(|state| state.is_accepting)
    }

    /// Reports an error if there are several.
    pub fn get_single_initial(&self, reporter: &mut Reporter) -> Option<StateIndex> {
        match self.initial[..] {
            [_, (_, offset), ..] => reporter
                .fail(offset, "This marks a second initial state. A mealy or mdp model has one."),
            _ => Some(self.initial[0].0),
        }
    }

    /// A builder that has the states, under `names`, which must be distinct.
    pub fn create_builder(&self, names: &[String]) -> SystemBuilder {
        let mut builder = SystemBuilder::default();
        for name in names {
            builder.state(name);
        }
        builder.initial = self.initial.iter().map(|&(state, _)| state).collect();
        builder
    }

    pub fn collect_pins(&self) -> std::collections::BTreeMap<StateIndex, (f64, f64)> {
        let states = StateIndex::range(self.states.len()).zip(&self.states);
        states.filter_map(|(index, state)| Some((index, state.pin?))).collect()
    }

    fn add_states(&mut self, graph: &Graph, reporter: &mut Reporter) -> Vec<Option<StateIndex>> {
        let mut node_to_state = Vec::new();
        // Ids that differ only in their escapes or their Unicode form are one state.
        let mut id_to_state = FxHashMap::default();
        for ((id, node), is_marker) in graph.nodes.iter().zip(find_markers(graph)) {
            if is_marker {
                report_marker_label(graph, node.label, node.offset, reporter);
                node_to_state.push(None);
                continue;
            }
            let state = id_to_state.entry(unescape(id)).or_insert_with(|| {
                self.states.push(build_state(graph, id, node));
                StateIndex::new(self.states.len() - 1)
            });
            node_to_state.push(Some(*state));
        }
        node_to_state
    }

    fn add_transitions(
        &mut self,
        graph: &Graph,
        node_to_state: &[Option<StateIndex>],
        reporter: &mut Reporter,
    ) -> Option<()> {
        let mut label_indices = FxHashMap::default();
        for &Edge { source, target, label, offset, .. } in &graph.edges {
            let Some(target) = node_to_state[target as usize] else {
                return reporter.fail(offset, "An edge cannot lead to the start marker.");
            };
            let Some(source) = node_to_state[source as usize] else {
                report_marker_label(graph, label, offset, reporter);
                self.initial.push((target, offset));
                continue;
            };
            let label = *label_indices.entry(label).or_insert_with(|| {
                let lines = split_label(graph, label);
                let is_html = label.is_some_and(|label| graph.get_label(label).is_html);
                self.labels.push(EdgeLabel { lines, is_present: label.is_some(), is_html, offset });
                self.labels.len() as u32 - 1
            });
            self.transitions.push(Transition { source, target, label, offset });
        }
        let mut seen = FxHashSet::default();
        self.initial.retain(|&(state, _)| seen.insert(state));
        Some(())
    }

    /// Without a start marker, a single node with two peripheries is initial, as in mCRL2 and CADP.
    fn choose_initial_state(
        &mut self,
        graph: &Graph,
        node_to_state: &[Option<StateIndex>],
        reporter: &mut Reporter,
    ) {
        if !self.initial.is_empty() {
            return;
        }
        let nodes = graph.nodes.values().zip(node_to_state);
        let marked: Vec<_> = nodes.filter(|(node, _)| node.has_two_peripheries).take(2).collect();
        if let [(node, &Some(state))] = marked[..] {
            self.states[state.index()].is_accepting = node.shape == Shape::Double;
            let id = shortened(&self.states[state.index()].id);
            let message =
                format!("{id} has two peripheries, so it is taken as initial, as in mCRL2.");
            reporter.add_note(node.offset, message);
            return self.initial.push((state, node.offset));
        }
        let state = self.transitions.first().map(|first| first.source).unwrap_or_default();
        let State { id, offset, .. } = &self.states[state.index()];
        let id = shortened(id);
        reporter.add_note(*offset, format!("No state is marked as initial, so {id} is taken."));
        self.initial.push((state, *offset));
    }
}

fn split_label(graph: &Graph, label: Option<u32>) -> Vec<String> {
    label.map(|label| graph.get_label(label).split_lines()).unwrap_or_default()
}

fn is_blank(graph: &Graph, label: Option<u32>) -> bool {
    label.is_none_or(|label| graph.get_label(label).text.trim().is_empty())
}

fn is_start_word(text: &str) -> bool {
    START_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_hidden(node: &Node) -> bool {
    node.is_invisible || matches!(node.shape, Shape::Point | Shape::Shapeless)
}

fn build_state(graph: &Graph, id: &str, node: &Node) -> State {
    // `\N` is Graphviz's default label, which stands for the id.
    let mut lines = match node.label.filter(|&label| graph.get_label(label).text != "\\N") {
        Some(label) => graph.get_label(label).split_lines(),
        None => Label { text: id.into(), is_html: false }.split_lines(),
    };
    lines.extend(split_label(graph, node.external_label));
    State {
        id: unescape(id),
        offset: node.offset,
        label: lines.join("\n"),
        is_accepting: node.shape == Shape::Double || node.has_two_peripheries,
        is_point: node.shape == Shape::Point,
        pin: node.pin.and_then(|pin| parse_pin(&graph.get_label(pin).text)),
    }
}

fn parse_pin(text: &str) -> Option<(f64, f64)> {
    let parse = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.abs() <= 100.0);
    let (x, y) = text.split_once(',')?;
    parse(x).zip(parse(y))
}

/// An invisible edge without a label only steers the layout, unless it marks the initial state.
fn remove_layout_edges(graph: &mut Graph) {
    let mut edges = std::mem::take(&mut graph.edges);
    edges.retain(|edge| {
        let is_from_marker = graph
            .nodes
            .get_index(edge.source as usize)
            .is_some_and(|(id, node)| id.starts_with(START) || is_hidden(node));
        !edge.is_invisible || !is_blank(graph, edge.label) || is_from_marker
    });
    graph.edges = edges;
}

/// A strict graph has one edge between two nodes, which takes the last label. All labels are kept.
fn merge_strict_edges(graph: &mut Graph, reporter: &mut Reporter) {
    let mut first_labels = FxHashMap::default();
    let mut overwriting = None;
    for edge in graph.edges.iter().filter(|edge| edge.label.is_some()) {
        if *first_labels.entry((edge.source, edge.target)).or_insert(edge.label) != edge.label {
            overwriting.get_or_insert(edge.offset);
        }
    }
    graph.edges.retain(|edge| {
        edge.label.is_some() || !first_labels.contains_key(&(edge.source, edge.target))
    });
    if let Some(offset) = overwriting {
        let message = "This graph is strict, so Graphviz draws only the last label between two \
                       nodes. Each label is read as a transition.";
        reporter.add(Severity::Warning, offset, message);
    }
}

/// For each node, whether it is a start marker or a caption rather than a state.
fn find_markers(graph: &Graph) -> Vec<bool> {
    let has_labels = graph.edges.iter().any(|edge| !is_blank(graph, edge.label));
    // Where every node is shapeless, the shape marks nothing.
    let has_drawn_node = graph.nodes.values().any(|node| !is_hidden(node));
    let is_marker_shape = |node: &Node| {
        node.is_invisible || node.shape == Shape::Point || is_hidden(node) && has_drawn_node
    };
    let mut has_incoming = vec![false; graph.nodes.len()];
    let mut has_bare_edge = vec![false; graph.nodes.len()];
    let mut has_labelled_edge = vec![false; graph.nodes.len()];
    for edge in &graph.edges {
        has_incoming[edge.target as usize] = true;
        has_bare_edge[edge.source as usize] |= is_blank(graph, edge.label);
        has_labelled_edge[edge.source as usize] |= !is_blank(graph, edge.label);
    }
    let is_marker = |(index, (id, node)): (usize, (&std::borrow::Cow<str>, &Node))| {
        let is_named_start =
            has_labels && has_bare_edge[index] && !has_labelled_edge[index] && is_start_word(id);
        id.starts_with(START) || !has_incoming[index] && (is_marker_shape(node) || is_named_start)
    };
    graph.nodes.iter().enumerate().map(is_marker).collect()
}

fn report_marker_label(graph: &Graph, label: Option<u32>, offset: u32, reporter: &mut Reporter) {
    let text = unescape(&split_label(graph, label).join(" "));
    if !is_start_word(&text) && text != "\\N" {
        let text = shortened(&text);
        let message = format!("“{text}” labels no state or transition, so it is left out.");
        reporter.add_note(offset, message);
    }
}
