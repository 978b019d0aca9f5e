//! Regions: the region automaton, and beside it the aggregate graph, whose nodes are zones.

mod by_hand;
mod points;
mod zone_steps;

use model::{OutOfBudget, StateIndex};
use protocol::{Figure, Rich, Scene, Shown, Style, Tone, counted, grouped};
use scene::{Node, rich};
use timed::regions::{self, Automaton, Region};
use timed::zones::{self, Search};
use timed::{Graph, Zone};

use super::pictures::{MOST_ARROWS, MOST_NODES};
use super::plane::Plane;
use super::subject::{Subject, attempt, node};
use super::words::Words;
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::{Drawing, Focus, LabelFormat, MOST_ACTIONS, Step};
use crate::words::{code_panel, table};

const MOST_DRAWN_REGIONS: usize = 16;
const MOST_SHADED: usize = 400;
const MAX_SCANNED_STATES: usize = 20_000;
/// With more, a region or a zone is too long to stand on a button.
const MOST_CLOCKS_BY_HAND: usize = 4;
const ACTION_FORMAT: LabelFormat =
    LabelFormat { line_length: MOST_ACTIONS, max_visible: MOST_ACTIONS, separator: ", " };

const CODE: &[&str] = &[
    "cut the clock values into regions",
    "pair each subset with each region that enters it",
    "«or»: start from the zone where all clocks are 0",
    "«for each» new pair of subset and zone, and each edge",
    "  wait, pass the guard, reset, and widen",
    "«return» the pairs",
];

struct Built {
    automaton: Result<Automaton, OutOfBudget>,
    aggregate: Result<Search, OutOfBudget>,
    drawings: [Option<Drawing>; 2],
}

impl Built {
    fn new(subject: Subject, graph: &Graph, budget: &mut model::Budget) -> Self {
        let maxima = subject.model.maxima();
        // The region automaton is usually the larger, so it gets the budget that reports progress.
        let aggregate = zones::aggregate(subject.model, graph, &mut budget.share(2));
        let automaton = Automaton::new(graph, &maxima, budget);
        let draw = |key: &str,
                    nodes: Vec<(usize, Zone)>,
                    transitions: &[(usize, model::ActionIndex, usize)]| {
            let words = Words::new(subject.model);
            let node = |(index, (subset, zone)): (usize, &(usize, Zone))| Node {
                name: format!("{key} {}", index + 1),
                title: words.subset(&graph.subsets[*subset].members),
                note: words.set_of_values(zone),
                initial: index == 0,
                pin: None,
            };
            // Several edges of the graph can give the same transition.
            let mut distinct = transitions.to_vec();
            distinct.sort_by_key(|&(from, _, to)| (from, to));
            distinct.dedup();
            let labelled = distinct.into_iter().map(|transition| {
                let (step, key) = identify_transition(transition);
                (step, key, words.action(transition.1))
            });
            Drawing::from_graph(
                key,
                nodes.iter().enumerate().map(node).collect(),
                labelled.collect(),
                |_| ACTION_FORMAT,
                subject.context.room.beside(0.7),
            )
        };
        let small = automaton.as_ref().ok().filter(|one| {
            one.states.len() <= MOST_DRAWN_REGIONS && one.transitions.len() <= MOST_ARROWS
        });
        let first = small.and_then(|one| {
            draw(
                "regions",
                one.states.iter().map(|(subset, region)| (*subset, region.zone(&maxima))).collect(),
                &one.transitions,
            )
        });
        let small = aggregate
            .as_ref()
            .ok()
            .filter(|one| one.nodes.len() <= MOST_NODES && one.transitions.len() <= MOST_ARROWS);
        let second = small.and_then(|one| {
            draw(
                "zones",
                one.nodes.iter().map(|node| (node.subsets[0], node.zone.clone())).collect(),
                &one.transitions,
            )
        });
        Self { automaton, aggregate, drawings: [first, second] }
    }
}

/// The arrow and the key of a transition of the region automaton or of the aggregate graph.
fn identify_transition((from, action, to): (usize, model::ActionIndex, usize)) -> (Step, String) {
    ((node(from), node(to)), action.index().to_string())
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let graph = &subject.determinised()?.graph;
        let built = context.budgeted(&format!("regions {}", context.room.is_portrait), |budget| {
            Built::new(subject, graph, budget)
        });
        context.declared.borrow_mut().has_run_out =
            built.automaton.is_err() || built.aggregate.is_err();
        let maxima = subject.model.maxima();
        if (1..=MOST_CLOCKS_BY_HAND).contains(&maxima.len()) && context.is_by_hand() {
            let plane = Plane::new(subject, maxima);
            let nodes = built.aggregate.as_ref().map_or(&[][..], |aggregate| &aggregate.nodes);
            // The zones depend on the budget.
            let questions = context.budgeted("region questions", |_| {
                let mut questions = points::questions(subject, &plane);
                questions.extend(zone_steps::questions(subject, graph, nodes));
                questions
            });
            return Ok(replay(context, by_hand::Quiz::new(subject, graph, plane, &questions)));
        }
        let plane = Plane::select(subject, maxima, false);
        let drawn = built.aggregate.as_ref().ok().filter(|_| built.drawings[1].is_some());
        let zones = drawn.map_or(0, |aggregate| aggregate.nodes.len());
        let watch = Watch { subject, graph, built: &built, plane };
        Ok(context.watch(zones + 3, |step| watch.scene(step, zones)))
    })
}

/// Past a billion, only its order of magnitude.
fn region_count(maxima: &[u32]) -> Rich {
    let count = regions::count(maxima);
    match u32::try_from(&count) {
        Ok(count @ ..1_000_000_000) => grouped(count as usize).into(),
        _ => rich!(
            "at least 10{}",
            Rich::styled(&(count.to_string().len() - 1).to_string(), Style::Sup)
        ),
    }
}

struct Watch<'a> {
    subject: Subject<'a>,
    graph: &'a Graph,
    built: &'a Built,
    plane: Plane<'a>,
}

impl Watch<'_> {
    fn scene(&self, step: usize, zones: usize) -> Scene {
        let (line, scene) = match step {
            0 => (0, self.regions()),
            1 => (1, self.automaton()),
            _ if step < zones + 2 => (if step == 2 { 2 } else { 4 }, self.zone(step - 2)),
            _ => (5, self.sizes()),
        };
        let rows = self.counts().into_iter().zip(["Region automaton", "TRRG"]);
        let rows = rows.map(|(counts, name)| [name.into()].into_iter().chain(counts).collect());
        let panels = vec![
            table("sizes", "Sizes", &["Graph", "Nodes", "Edges"], rows),
            code_panel("Regions and zones", CODE, line),
        ];
        Scene { panels, ..scene }
    }

    fn figure(&self, which: usize, focus: &Focus) -> Option<Figure> {
        let title = ["Region automaton", "TRRG, with zones"][which].into();
        Some(Figure {
            title,
            pickable: false,
            ..self.built.drawings[which].as_ref()?.figure(focus, Vec::new())
        })
    }

    fn counts(&self) -> [[Rich; 2]; 2] {
        let automaton =
            self.built.automaton.as_ref().map(|one| [one.states.len(), one.transitions.len()]);
        let aggregate =
            self.built.aggregate.as_ref().map(|one| [one.nodes.len(), one.transitions.len()]);
        [automaton, aggregate].map(|counts| {
            counts.map_or(["too many".into(), "too many".into()], |counts| {
                counts.map(|count| grouped(count).into())
            })
        })
    }

    /// Empty, if the region automaton could not be built.
    fn states(&self) -> &[(usize, Region)] {
        self.built.automaton.as_ref().map_or(&[], |automaton| &automaton.states)
    }

    /// The states of the region automaton that `zone` stands for in `subset`. `None`, if the
    /// automaton is missing or too large to scan for each step.
    fn find_aggregated_states(&self, subset: usize, zone: &Zone) -> Option<Vec<StateIndex>> {
        if !(1..=MAX_SCANNED_STATES).contains(&self.states().len()) {
            return None;
        }
        let meets = |(other, region): &(usize, Region)| {
            *other == subset
                && zone.clone().within(region.zone(&self.plane.maxima).constraints()).is_some()
        };
        let states = self.states().iter().enumerate().filter(|(_, state)| meets(state));
        Some(states.map(|(index, _)| node(index)).collect())
    }

    fn regions(&self) -> Scene {
        let caption = rich!(
            "A guard sees only a clock’s whole part, and whether it is whole. With the order in \
             which the clocks next become whole, that makes a region. Up to this model’s largest \
             constants there are {}.",
            region_count(&self.plane.maxima)
        );
        let title = match self.plane.has_every_clock() {
            true => "Each point, line and area is a region",
            false => "The regions of two of the clocks",
        };
        self.subject.context.scene(
            "regions",
            caption,
            [self.subject.figure(&Focus::default()), self.plane.figure(title.into(), [], &[])],
        )
    }

    fn automaton(&self) -> Scene {
        let caption = match &self.built.automaton {
            Ok(automaton) => rich!(
                "The region automaton pairs a subset with the region in which it is entered. An \
                 edge is a wait and then an action. It has {} and {}.",
                counted(automaton.states.len(), "node"),
                counted(automaton.transitions.len(), "edge")
            ),
            Err(_) if self.built.aggregate.is_ok() => "The region automaton is too large to build \
                within the budget. The TRRG is not, since one zone can stand for many regions."
                .into(),
            Err(_) => "The region automaton is too large to build within the budget, and so is \
                       the TRRG."
                .into(),
        };
        let shaded = self.states().iter().take(MOST_SHADED);
        let zones: Vec<_> = shaded.map(|(_, region)| region.zone(&self.plane.maxima)).collect();
        let title = match self.states().len() {
            0 => "The clock plane".to_owned(),
            1..=MOST_SHADED => "The regions that are entered".to_owned(),
            _ => format!("The regions of the first {MOST_SHADED} nodes"),
        };
        let plane =
            self.plane.figure(title.into(), zones.iter().map(|zone| (zone, Tone::nth(0))), &[]);
        self.subject.context.scene(
            "automaton",
            caption,
            [
                self.figure(0, &Focus::default())
                    .or_else(|| self.subject.figure(&Focus::default())),
                plane,
            ],
        )
    }

    fn zone(&self, index: usize) -> Scene {
        let (words, Ok(Search { nodes, transitions, .. })) =
            (self.subject.words(), &self.built.aggregate)
        else {
            return self.sizes();
        };
        let (subset, zone) = (nodes[index].subsets[0], &nodes[index].zone);
        let met = self.find_aggregated_states(subset, zone);
        let entry = transitions.iter().find(|&&(from, _, to)| to == index && from < index);
        let name =
            |index: usize| words.subset(&self.graph.subsets[nodes[index].subsets[0]].members);
        let mut caption = match entry {
            None => rich!(
                "A zone is a set of regions that bounds on clocks, and on their differences, can \
                 describe. The first has every clock at 0, in {}.",
                name(index)
            ),
            Some(&(from, action, _)) => rich!(
                "From {}, wait and take {}. That enters {} with the zone {}.",
                name(from),
                words.action(action),
                name(index),
                words.set_of_values(zone)
            ),
        };
        if let Some(met) = met.as_ref().filter(|_| entry.is_some()) {
            caption.append(format!(
                " It stands for {} of the region automaton.",
                counted(met.len(), "node")
            ));
        }
        let focus = Focus {
            hidden: (index + 1..nodes.len()).map(node).collect(),
            ..Focus::on(&[node(index)])
                .with_keyed_transitions(entry.copied().map(identify_transition))
        };
        self.subject.context.scene(
            "zone",
            caption,
            [
                self.figure(0, &Focus::on(&met.unwrap_or_default())),
                self.figure(1, &focus),
                self.plane.figure("This zone".into(), [(zone, Tone::nth(2))], &[]),
            ],
        )
    }

    fn sizes(&self) -> Scene {
        let [[regions, _], [zones, _]] = self.counts();
        let caption = rich!(
            "The TRRG has {} {}, and the region automaton {}{}. They reach the same locations.",
            &zones,
            if zones.plain() == "1" { "node" } else { "nodes" },
            regions,
            if self.built.automaton.is_err() { " for the budget" } else { "" }
        );
        let first =
            self.figure(0, &Focus::default()).or_else(|| self.subject.figure(&Focus::default()));
        self.subject.context.scene("sizes", caption, [first, self.figure(1, &Focus::default())])
    }
}
