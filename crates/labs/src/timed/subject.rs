//! A timed model as this topic's activities take it.

use std::rc::Rc;

use model::{Model, StateIndex, Timed};
use protocol::{Figure, Jump, Rich, Shown};
use timed::simulation::{Moment, Step};
use timed::{Graph, Split, Stuck};

use super::pictures;
use super::words::{self, Words};
use crate::abbreviations::{Abbreviations, Abbreviator};
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;

const MOST_WATCHED_EDGES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub model: &'a Timed,
    pub abbreviator: Abbreviator<'a>,
}

pub(super) struct Determinised {
    pub graph: Graph,
    /// Empty for a large model.
    pub splits: Vec<Split>,
}

pub(super) fn attempt(
    context: &Context,
    show: impl FnOnce(Subject) -> Result<Shown, Obstacle>,
) -> Shown {
    let abbreviations = Abbreviations::default();
    let model = context.model.timed().expect("the topic accepts no other");
    let subject = Subject { context, model, abbreviator: abbreviations.as_abbreviator() };
    let mut shown = context.unless_blocked(show(subject), || subject.figure(&Focus::default()));
    abbreviations.append_sheet(&mut shown.scene);
    shown
}

impl<'a> Subject<'a> {
    pub fn words(self) -> Words<'a> {
        Words(self.model, self.abbreviator)
    }

    pub fn figure(self, focus: &Focus) -> Option<Figure> {
        let key = format!("drawing of {}", self.model.system.name);
        let draw = || pictures::drawing(self.model, self.context.room.beside(0.5).above(0.75));
        self.context.figure(&key, self.words().name(), focus, draw)
    }

    /// With the members of a moment lit, and the edges that they enable.
    pub fn at(self, moment: &Moment) -> Option<Figure> {
        let enabled = moment.members.iter().flat_map(|member| {
            self.model
                .leaving(member.location)
                .filter(|&index| member.enables(&self.model.edges[index]))
        });
        let locations: Vec<_> = moment.members.iter().map(|member| member.location).collect();
        let transitions = enabled.map(|index| pictures::identify_edge(self.model, index));
        self.figure(&Focus::on(&locations).with_keyed_transitions(transitions))
    }

    pub fn determinised(self) -> Result<Rc<Determinised>, Obstacle> {
        let found =
            self.context.budgeted(&format!("graph of {}", self.model.system.name), |budget| {
                let mut splits = Vec::new();
                let graph = if self.model.edges.len() <= MOST_WATCHED_EDGES {
                    Graph::new(self.model, &mut splits, budget)
                } else {
                    Graph::new(self.model, &mut (), budget)
                };
                graph.map(|graph| Rc::new(Determinised { graph, splits }))
            });
        Rc::unwrap_or_clone(found).map_err(|stuck| match stuck {
            Stuck::OutOfBudget => Obstacle::Budget,
            Stuck::Clash(edges) => {
                Obstacle::Located(self.context.document.clash(self.model, edges))
            }
        })
    }

    pub fn graph_figure(self, graph: &Graph, focus: &Focus) -> Option<Figure> {
        let key = format!("graph drawing of {}", self.model.system.name);
        let draw = || pictures::graph_drawing(self.model, graph, self.context.room.beside(0.55));
        self.context.figure(&key, "Determinised", focus, draw)
    }

    /// Declares the menu of specifications. The default is the next model of the text.
    pub fn select_specification(self) -> Self {
        let all: Vec<_> = self.context.document.models.iter().filter_map(Model::timed).collect();
        let default = usize::from(all.len() > 1 && std::ptr::eq(all[0], self.model));
        let systems = all.iter().map(|model| &model.system);
        Self {
            model: all[self.context.select_model("against", "Specification", systems, default)],
            ..self
        }
    }

    /// Opens a trace in the simulator, at its end.
    pub fn simulate(self, label: Rich, trace: &[Step]) -> Jump {
        let step = super::simulate::end_of(self.model, trace);
        Jump {
            model: self.model.system.name.clone(),
            step,
            ..self.context.jump(label, "timed/simulate", [("trace", words::typed(trace))])
        }
    }
}

/// A node of a drawn graph, for a `Focus`.
pub(super) fn node(index: usize) -> StateIndex {
    StateIndex::new(index)
}
