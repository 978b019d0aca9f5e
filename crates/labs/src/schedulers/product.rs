//! An application on the stage: system, scheduler and product, highlighted together.

use std::rc::Rc;

use model::{Budget, OutOfBudget, Ratio, StateIndex};
use protocol::{Figure, Mark, Panel, Rich, Tone, counted};
use scene::{BarRow, FlowEdge, FlowNode, Sink, draw_bars, rich, text};
use schedulers::{Application, DELTA, Flow, Outcome, Process, Scheduler, TAU, outcomes};

use super::pictures::{MOST_BARS, MOST_CHARTED_PORTS, SERIES, Tree, bar, some_classes};
use super::subject::{Chosen, Subject};
use crate::chance::chance;
use crate::drawing::Focus;
use crate::drawing::figure;
use crate::words::{at_row, table};

const MOST_DRAWN_MOVES: usize = 70;
const MOST_DRAWN_CLASSES: usize = 10;
pub(super) const MOST_ROWS: usize = 100;

pub(super) struct Product {
    pub application: Application,
    pub outcomes: Vec<Outcome>,
    /// How the probability flowed. Empty, if the product is too large to draw.
    pub events: Vec<Flow>,
    /// The scheduler's nodes after these are leaves that it left unlisted.
    pub listed: usize,
}

/// What one step shows of a product.
#[derive(Default)]
pub(super) struct Glance {
    /// How many of the events have happened.
    pub flowed: usize,
    /// Events, by their index.
    pub lit: Vec<usize>,
    /// An outcome to stand out as the counterexample.
    pub marked: Option<usize>,
}

impl Product {
    pub fn new(
        system: &Process,
        scheduler: &Scheduler,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let (application, mut events) = (Application::new(system, scheduler, budget)?, Vec::new());
        let outcomes = match application.product.rows.iter().map(Vec::len).sum::<usize>() {
            ..=MOST_DRAWN_MOVES => outcomes(&application.product, &mut events, budget)?,
            _ => outcomes(&application.product, &mut (), budget)?,
        };
        if outcomes.len() > MOST_DRAWN_CLASSES
            || events.len() > MOST_DRAWN_MOVES
            || system.alphabet.ports.len() > MOST_CHARTED_PORTS
        {
            events.clear();
        }
        Ok(Self { application, outcomes, events, listed: scheduler.nodes.len() })
    }

    pub fn cached(subject: &Subject, chosen: &Chosen) -> Result<Rc<Self>, OutOfBudget> {
        let key = format!("product {} {}", subject.model.system.name, chosen.key);
        Rc::unwrap_or_clone(subject.context.budgeted(&key, |budget| {
            Self::new(&subject.process, &chosen.scheduler, budget).map(Rc::new)
        }))
    }

    pub fn whole(&self) -> Glance {
        Glance { flowed: self.events.len(), ..Glance::default() }
    }

    pub fn node(&self, node: StateIndex) -> Rich {
        text::name(&self.application.scheduler.nodes[node.index()].name)
    }

    pub fn pair(&self, subject: &Subject, state: StateIndex) -> Rich {
        let (state, node) = self.application.pairs[state.index()];
        rich!("{}, {}", subject.state(state), self.node(node))
    }

    /// The product's state before an event and after it.
    pub fn ends(&self, event: &Flow) -> [StateIndex; 2] {
        match *event {
            Flow::Move { state, index, .. } => {
                [state, self.application.product.moves(state)[index].target]
            }
            Flow::Finish { state, .. } => [state; 2],
        }
    }

    /// What each outcome holds after some events.
    pub fn levels(&self, flowed: usize) -> Vec<Ratio> {
        if flowed == self.events.len() {
            return self
                .outcomes
                .iter()
                .take(MOST_ROWS)
                .map(|outcome| outcome.probability.clone())
                .collect();
        }
        let mut levels = vec![Ratio::ZERO; self.outcomes.len()];
        for event in &self.events[..flowed] {
            if let Flow::Finish { outcome, amount, .. } = event {
                levels[*outcome] += amount;
            }
        }
        levels
    }

    /// `name` is the scheduler's.
    pub fn figures(&self, subject: &Subject, name: &Rich, glance: &Glance) -> Vec<Figure> {
        let pair = |state: StateIndex| self.application.pairs[state.index()];
        let lit = glance.lit.iter().map(|&index| &self.events[index]);
        let now = pair(lit.clone().next_back().map_or(StateIndex(0), |event| self.ends(event)[1]));
        let is_marked = glance.flowed < self.events.len() || !glance.lit.is_empty();
        let (mut focus, mut entered) =
            (Focus::on(is_marked.then_some(now.0).as_slice()), Vec::new());
        for event in lit {
            let (&Flow::Move { state, index, .. }, [from, to]) =
                (event, self.ends(event).map(pair))
            else {
                continue;
            };
            let action = self.application.product.moves(state)[index].action;
            if action != TAU && action != DELTA && !subject.process.ignores(from.0, action) {
                focus = subject.highlight_moves(focus, [(from.0, action, to.0)]);
            }
            entered.extend((from.1 != to.1).then_some(to.1));
        }
        let tree = Tree::new(&self.application.scheduler, subject.to_brief_speech())
            .marked(self.application.scheduler.indices().skip(self.listed), Mark::Faint)
            .marked(is_marked.then_some(now.1), Mark::Lit)
            .with(entered, |node| node.lights_branch = true);
        let figures = [
            subject.figure(&focus),
            tree.figure("scheduler", name.clone()),
            Some(self.figure(subject, name, glance)),
        ];
        figures.into_iter().flatten().collect()
    }

    /// The product with its classes, or if that is too large, the likeliest classes as bars.
    pub fn figure(&self, subject: &Subject, name: &Rich, glance: &Glance) -> Figure {
        if !self.events.is_empty() {
            return figure(
                "product",
                rich!("{} ∥ {}", subject.name(), name),
                self.flow(subject, glance).draw(),
            );
        }
        let mut order: Vec<_> = (0..self.outcomes.len()).collect();
        order.sort_by_key(|&index| {
            (Some(index) != glance.marked, std::cmp::Reverse(&self.outcomes[index].probability))
        });
        let row = |&index: &usize| BarRow {
            title: subject.to_brief_speech().outcome(&self.outcomes[index].trace),
            bars: vec![bar(&self.outcomes[index].probability)],
            mark: if Some(index) == glance.marked { Mark::Wrong } else { Mark::Plain },
        };
        let rows: Vec<_> = order.iter().take(MOST_BARS).map(row).collect();
        figure(
            "bars",
            some_classes(order.len()),
            draw_bars(
                &[(Rich::default(), Tone::nth(SERIES[0]))],
                &rows,
                "The likeliest classes".into(),
            ),
        )
    }

    fn flow(&self, subject: &Subject, glance: &Glance) -> scene::Flow {
        let states = StateIndex::range(self.application.pairs.len());
        let node = |state: StateIndex| FlowNode {
            title: self.pair(subject, state),
            hidden: state.0 > 0,
            ..FlowNode::default()
        };
        let description = format!(
            "The product, with {} and {}",
            counted(self.application.pairs.len(), "state"),
            counted(self.outcomes.len(), "class")
        );
        let mut flow = scene::Flow {
            nodes: states.map(node).collect(),
            edges: Vec::new(),
            sinks: self.sinks(subject, glance),
            description,
        };
        for (at, event) in self.events.iter().enumerate() {
            let (hidden, mark) = (
                at >= glance.flowed,
                if glance.lit.contains(&at) { Mark::Lit } else { Mark::Plain },
            );
            let [from, to] = self.ends(event).map(StateIndex::index);
            let (to, action, probability, amount) = match event {
                Flow::Move { state, index, amount } => {
                    flow.nodes[to].hidden &= hidden;
                    let one = &self.application.product.moves(*state)[*index];
                    (to, one.action, one.probability.clone(), amount)
                }
                Flow::Finish { outcome, amount, .. } => {
                    (flow.nodes.len() + outcome, DELTA, Ratio::ONE, amount)
                }
            };
            if glance.lit.last() == Some(&at) {
                *flow.nodes.get_mut(to).map_or(
                    &mut flow.sinks[to.saturating_sub(self.application.pairs.len())].mark,
                    |node| &mut node.mark,
                ) = mark;
            }
            let odds = (!probability.is_one()).then(|| rich!(" {}", chance(&probability)));
            let (label, tone) = (
                rich!("{}{}", subject.to_brief_speech().action(action), odds.unwrap_or_default()),
                subject.to_brief_speech().tone(action),
            );
            flow.edges.push(FlowEdge {
                from,
                to,
                label,
                tone,
                amount: model::float(amount),
                mark,
                hidden,
            });
        }
        if glance.flowed == 0 {
            flow.nodes[0].mark = Mark::Lit;
        }
        flow
    }

    fn sinks(&self, subject: &Subject, glance: &Glance) -> Vec<Sink> {
        let speech = subject.to_brief_speech();
        let sink = |(index, (outcome, level)): (usize, (&Outcome, Ratio))| {
            let lanes = speech.ports().zip(speech.0.projections(&outcome.trace));
            Sink {
                name: speech.outcome(&outcome.trace).plain(),
                lanes: lanes
                    .map(|(port, seen)| {
                        rich!("{}: {}", speech.port_name(port), speech.trace(&seen))
                    })
                    .collect(),
                reading: chance(&level),
                level: model::float(&level),
                mark: if glance.marked == Some(index) { Mark::Wrong } else { Mark::Plain },
                hidden: level.is_zero(),
            }
        };
        self.outcomes.iter().zip(self.levels(glance.flowed)).enumerate().map(sink).collect()
    }

    pub fn classes(&self, subject: &Subject, flowed: usize, current: Option<usize>) -> Panel {
        let reached =
            self.outcomes.iter().zip(self.levels(flowed)).filter(|(_, level)| !level.is_zero());
        let rows = reached.map(|(outcome, level)| {
            vec![subject.to_brief_speech().outcome(&outcome.trace), chance(&level)]
        });
        let title = match self.outcomes.len() {
            ..=MOST_ROWS => "Classes".to_owned(),
            count => format!("The first {MOST_ROWS} of {}", counted(count, "class")),
        };
        at_row(table("classes", title, &["Class", "Probability"], rows), current)
    }
}
