//! Timed automata and their subset graphs, as drawings.

use model::{StateIndex, Timed};
use protocol::Rich;
use scene::{Node, Room, text};
use timed::{Graph, Valuations};

use super::words::Words;
use crate::drawing::{Drawing, LabelFormat, MOST_ACTIONS, Step};

/// Guards make long labels, so a graph stops being legible early.
pub(super) const MOST_NODES: usize = 40;
pub(super) const MOST_ARROWS: usize = 90;
const EDGE_FORMAT: LabelFormat =
    LabelFormat { line_length: MOST_ACTIONS, max_visible: MOST_ACTIONS, separator: "; " };

pub(crate) fn drawing(model: &Timed, room: Room) -> Option<Drawing> {
    let (words, system) = (
        Words::new(model),
        Some(&model.system)
            .filter(|system| Drawing::may_fit(system) && model.edges.len() <= 1000)?,
    );
    let node = |location: StateIndex| {
        let conditions =
            Valuations::of_guard(model.clocks.len(), &model.conditions[location.index()]);
        let conditions = conditions
            .0
            .first()
            .filter(|_| !model.conditions[location.index()].is_empty())
            .map(|zone| words.zone(zone, ", "));
        let note = text::joined(
            conditions.into_iter().chain(model.is_final[location.index()].then(|| "final".into())),
            ", ",
        );
        Node {
            name: system.state_name(location).into_owned(),
            title: words.location(location),
            note,
            initial: location == model.initial(),
            pin: system.pins.get(&location).copied(),
        }
    };
    let transitions = model.edges.iter().enumerate().map(|(index, edge)| {
        let (step, key) = identify_edge(model, index);
        let guard = Valuations::of_guard(model.clocks.len(), &edge.guard);
        (step, key, words.label(edge.action, &guard, edge.reset))
    });
    let nodes = system.states().map(node).collect();
    Drawing::from_graph(&system.name, nodes, transitions.collect(), |_| EDGE_FORMAT, room)
}

/// The arrow and the key of `model.edges[index]` in [`drawing`]. Parallel edges can have the same
/// action, so the key is the index.
pub(super) fn identify_edge(model: &Timed, index: usize) -> (Step, String) {
    let edge = &model.edges[index];
    ((edge.source, edge.target), index.to_string())
}

/// The arrow and the key of `graph.subsets[subset].edges[index]` in [`graph_drawing`].
pub(super) fn identify_graph_edge(graph: &Graph, subset: usize, index: usize) -> (Step, String) {
    let target = graph.subsets[subset].edges[index].target;
    ((StateIndex::new(subset), StateIndex::new(target)), index.to_string())
}

pub(super) fn graph_drawing(model: &Timed, graph: &Graph, room: Room) -> Option<Drawing> {
    let words = Words::new(model);
    (graph.subsets.len() <= MOST_NODES
        && graph.subsets.iter().map(|subset| subset.edges.len()).sum::<usize>() <= MOST_ARROWS)
        .then_some(())?;
    let node = |(index, subset): (usize, &timed::Subset)| Node {
        name: format!("subset {}", index + 1),
        title: words.subset(&subset.members),
        note: if graph.is_terminal(index, model) { "final".into() } else { Rich::default() },
        initial: index == 0,
        pin: None,
    };
    let transitions = graph.subsets.iter().enumerate().flat_map(|(source, subset)| {
        subset.edges.iter().enumerate().map(move |(index, edge)| {
            let (step, key) = identify_graph_edge(graph, source, index);
            (step, key, words.label(edge.action, &edge.guard, edge.reset))
        })
    });
    let nodes = graph.subsets.iter().enumerate().map(node).collect();
    let key = format!("{}, determinised", model.system.name);
    Drawing::from_graph(&key, nodes, transitions.collect(), |_| EDGE_FORMAT, room)
}
