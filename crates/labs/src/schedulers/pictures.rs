//! Systems, schedulers, traces and distributions as figures.

use model::{ActionIndex, PortIndex, Ratio, StateIndex};
use protocol::{Figure, Mark, Panel, Rich, Tone, counted};
use scene::{BarRow, Lifeline, Message, SequenceChart, TreeNode, draw_bars, draw_tree, rich, text};
use schedulers::{Contrast, Scheduler};

use super::speech::Speech;
use crate::chance::chance;
use crate::chance::port_tone;
use crate::drawing::figure;
use crate::words::table;

pub(super) const MOST_TREE_NODES: usize = 60;
pub(super) const MOST_BARS: usize = 6;
pub(super) const MOST_CHARTED_EVENTS: usize = 30;
pub(super) const MOST_CHARTED_PORTS: usize = 8;
/// For two series of bars. No port has them unless there are many.
pub(super) const SERIES: [usize; 2] = [9, 6];

/// A scheduler's picture, with a node for each of its own. It is empty if there are too many.
pub(super) struct Tree(Vec<TreeNode>);

impl Tree {
    pub fn new(scheduler: &Scheduler, speech: Speech) -> Self {
        let node = |index: StateIndex| {
            let node = &scheduler.nodes[index.index()];
            TreeNode {
                parent: node.parent.map(StateIndex::index),
                label: scheduler
                    .entry(index)
                    .map(|one| speech.weighted(one.action, &one.probability))
                    .unwrap_or_default(),
                title: text::name(&node.name),
                name: Some(node.name.clone()),
                ..TreeNode::default()
            }
        };
        Self(
            scheduler
                .indices()
                .take_while(|_| scheduler.nodes.len() <= MOST_TREE_NODES)
                .map(node)
                .collect(),
        )
    }

    pub fn with(
        mut self,
        nodes: impl IntoIterator<Item = StateIndex>,
        change: impl Fn(&mut TreeNode),
    ) -> Self {
        nodes
            .into_iter()
            .for_each(|node| self.0.get_mut(node.index()).into_iter().for_each(&change));
        self
    }

    pub fn marked(self, nodes: impl IntoIterator<Item = StateIndex>, mark: Mark) -> Self {
        self.with(nodes, |node| node.mark = mark)
    }

    pub fn figure(self, key: &str, title: Rich) -> Option<Figure> {
        let description = format!("A scheduler with {}", counted(self.0.len(), "node"));
        (!self.0.is_empty()).then(|| figure(key, title, draw_tree(&self.0, description)))
    }
}

/// A trace as messages between the system and its testers.
pub(super) struct Chart<'a> {
    pub speech: Speech<'a>,
    pub trace: &'a [ActionIndex],
    /// How many events have happened.
    pub shown: usize,
    pub lit: Vec<usize>,
    pub noticing: Vec<PortIndex>,
    pub hides_projections: bool,
}

impl<'a> Chart<'a> {
    pub fn of(speech: Speech<'a>, trace: &'a [ActionIndex]) -> Self {
        Self {
            speech,
            trace,
            shown: trace.len(),
            lit: Vec::new(),
            noticing: Vec::new(),
            hides_projections: false,
        }
    }

    pub fn fits(&self) -> bool {
        self.trace.len() <= MOST_CHARTED_EVENTS && self.speech.0.ports.len() <= MOST_CHARTED_PORTS
    }

    /// An event is picked by its number, from 1.
    pub fn figure(&self, key: &str, title: Rich) -> Option<Figure> {
        let (speech, alphabet) = (Speech::new(self.speech.0), self.speech.0);
        if !self.fits() {
            return None;
        }
        let (happened, system) = (&self.trace[..self.shown], alphabet.ports.len().div_ceil(2));
        let lifeline = |(port, seen): (PortIndex, Vec<ActionIndex>)| Lifeline {
            title: speech.port("Port", port),
            tone: Some(port_tone(port)),
            mark: if self.noticing.contains(&port) { Mark::Wrong } else { Mark::Plain },
            foot: if self.hides_projections { Rich::default() } else { speech.trace(&seen) },
            name: None,
        };
        let mut lifelines: Vec<_> =
            speech.ports().zip(alphabet.projections(happened)).map(lifeline).collect();
        lifelines.insert(system, Lifeline { title: "System".into(), ..Lifeline::default() });
        let message = |(row, &action): (usize, &ActionIndex)| {
            let tester = alphabet
                .port(action)
                .map(|port| port.index() + usize::from(port.index() >= system));
            Message {
                key: format!(
                    "{} {}",
                    action.0,
                    happened[..row].iter().filter(|&&earlier| earlier == action).count()
                ),
                ends: tester.map(|tester| {
                    if alphabet.is_input(action) { (tester, system) } else { (system, tester) }
                }),
                row,
                arrives: None,
                label: speech.action(action),
                tone: speech.tone(action),
                mark: if self.lit.contains(&row) { Mark::Lit } else { Mark::Plain },
                name: Some((row + 1).to_string()),
            }
        };
        let description = rich!("The trace {} as a sequence chart", speech.trace(happened)).plain();
        let chart = SequenceChart {
            lifelines,
            messages: happened.iter().enumerate().map(message).collect(),
            rows: self.trace.len(),
            description,
        };
        Some(figure(key, title, chart.draw()))
    }
}

pub(super) fn bar(probability: &Ratio) -> (f64, Rich) {
    (model::float(probability), chance(probability))
}

/// Two probabilities for each class. If there are many classes, those that are `wrong` come first.
pub(super) fn contrasted(
    names: [Rich; 2],
    classes: &[Contrast],
    title: impl Fn(&[ActionIndex]) -> Rich,
    wrong: impl Fn(&Contrast) -> bool,
) -> Figure {
    let mut shown: Vec<_> = classes.iter().collect();
    shown.sort_by_key(|class| classes.len() > MOST_BARS && !wrong(class));
    let row = |class: &&Contrast| BarRow {
        title: title(&class.trace),
        bars: class.probabilities.iter().map(bar).collect(),
        mark: if wrong(class) { Mark::Wrong } else { Mark::Plain },
    };
    let rows: Vec<_> = shown.iter().take(MOST_BARS).map(row).collect();
    let series: Vec<_> = names.into_iter().zip(SERIES.map(Tone::nth)).collect();
    figure(
        "bars",
        some_classes(classes.len()),
        draw_bars(&series, &rows, "The probability of each class, on either side".into()),
    )
}

/// The title of a bar chart.
pub(super) fn some_classes(count: usize) -> Rich {
    if count > MOST_BARS {
        format!("{MOST_BARS} of {}", counted(count, "class")).into()
    } else {
        "Classes".into()
    }
}

/// Each port's actions, for paper, where colour may not be there to show them.
pub(super) fn build_ports_panel(speech: Speech) -> Panel {
    let build_row = |port: PortIndex| {
        let actions = speech.0.visible().filter(|&action| speech.0.port(action) == Some(port));
        let actions = text::joined(actions.map(|action| speech.action(action)), " ");
        vec![speech.port("Port", port), actions]
    };
    table("ports", "Ports", &["Port", "Actions"], speech.ports().map(build_row))
}
