//! The splitting tree and the ADS as figures. Each is laid out whole, and uncovered step by step.

use model::StateIndex;
use protocol::{Figure, Mark, Rich, Tone, counted};
use scene::{TreeNode, draw_tree, rich};
use sequences::Ads;
use sequences::splitting::NodeIndex;

use crate::sequences::subject::{Splitting, Subject};

const MOST_NAMES: usize = 8;

fn names(subject: &Subject, states: &[StateIndex]) -> Rich {
    subject.words().row(states, MOST_NAMES, " ")
}

pub(super) fn sorted(states: &[StateIndex]) -> Vec<StateIndex> {
    let mut states = states.to_vec();
    states.sort();
    states
}

/// After the first `splits` splits.
pub(super) fn splitting_figure(
    subject: &Subject,
    Splitting { tree, order }: &Splitting,
    splits: usize,
    marks: &[(NodeIndex, Mark)],
) -> Figure {
    let is_split = |node| order[..splits].contains(&node);
    let node = |node: NodeIndex| TreeNode {
        parent: tree.parent(node).map(NodeIndex::index),
        title: names(subject, &sorted(tree.states(node))),
        note: if tree.split(node).is_some() {
            rich!("by {}", subject.inputs(&tree.sequence(node)))
        } else {
            Rich::default()
        },
        hides_note: !is_split(node),
        hidden: tree.parent(node).is_some_and(|parent| !is_split(parent)),
        tone: (tree.states(node).len() == 1).then(|| Tone::nth(1)),
        mark: marks
            .iter()
            .find(|(marked, _)| *marked == node)
            .map_or(Mark::Plain, |(_, mark)| *mark),
        ..TreeNode::default()
    };
    let nodes: Vec<_> = NodeIndex::range(tree.node_count()).map(node).collect();
    let picture =
        draw_tree(&nodes, format!("The splitting tree after {}.", counted(splits, "split")));
    Figure {
        key: format!("splitting {}", subject.machine.name),
        title: "Splitting tree".into(),
        picture,
        pickable: false,
    }
}

/// How much of an ADS is shown, and what is marked in it.
#[derive(Default)]
pub(in crate::sequences) struct Growth {
    /// The nodes whose children are still covered.
    pub pending: Vec<usize>,
    pub lit: Vec<usize>,
    pub wrong: Vec<usize>,
}

/// For each node, "a/0" for the edge into it.
fn format_edge_labels(subject: &Subject, ads: &Ads) -> Vec<Rich> {
    let mut labels = vec![Rich::default(); ads.nodes.len()];
    for (index, node) in ads.nodes.iter().enumerate() {
        let Some(input) = node.input else { continue };
        for (child, patterns) in
            node.children.clone().zip(ads.label_children(subject.machine, index))
        {
            labels[child] = rich!("{}/{}", subject.input(input), subject.format_branch(&patterns));
        }
    }
    labels
}

/// A node shows the states that a run may have started in, and under them where each is now.
pub(in crate::sequences) fn ads_figure(subject: &Subject, ads: &Ads, growth: &Growth) -> Figure {
    let knowledge = ads.knowledge(subject.table());
    let labels = format_edge_labels(subject, ads);
    // Of a state's several leaves, the one that a replay reaches is the one to pick.
    let is_replayed = |index: usize, start| {
        ads.replay(subject.table(), start).last().is_some_and(|last| last.0 == index)
    };
    let node = |(index, node): (usize, &sequences::AdsNode)| {
        let (starts, currents): (Vec<_>, Vec<_>) = knowledge[index].iter().copied().unzip();
        TreeNode {
            parent: node.parent,
            label: labels[index].clone(),
            title: names(subject, &starts),
            note: if index > 0 && starts.len() > 1 {
                rich!("now {}", names(subject, &currents))
            } else {
                Rich::default()
            },
            hides_note: false,
            lights_branch: false,
            points: Vec::new(),
            hidden: node.parent.is_some_and(|parent| growth.pending.contains(&parent)),
            tone: (starts.len() == 1).then(|| Tone::nth(1)),
            mark: match (growth.wrong.contains(&index), growth.lit.contains(&index)) {
                (true, _) => Mark::Wrong,
                (_, true) => Mark::Lit,
                _ => Mark::Plain,
            },
            name: (starts.len() == 1 && is_replayed(index, starts[0]))
                .then(|| subject.machine.names.get(starts[0]).into_owned()),
        }
    };
    let nodes: Vec<_> = ads.nodes.iter().enumerate().map(node).collect();
    let picture = draw_tree(&nodes, "The ADS. Each node has its possible start states.".to_owned());
    Figure {
        key: format!("ads {}", subject.machine.name),
        title: "ADS".into(),
        picture,
        pickable: false,
    }
}
