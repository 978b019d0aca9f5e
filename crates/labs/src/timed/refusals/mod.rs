//! Refusals: each subset is decorated with a set for each member, and the sets are minimised.

mod by_hand;

use model::{Budget, OutOfBudget, Timed};
use protocol::{
    Figure, GraphEdgeResult, LocationResult, Panel, RefusalResult, Rich, Scene, Shown, Style,
    counted, grouped, plural,
};
use scene::{rich, text};
use timed::{Graph, Offer, Subset, Valuations};

use super::subject::{Subject, attempt, node};
use super::words::Words;
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{at_row, code_panel, table};

const CODE: &[&str] = &[
    "«for each» member of each subset, and each action",
    "  $G$ := its own guards; $H$ := the other members’",
    "  one bar, for now: not in $G$, but on the way",
    "  two bars, for good: on the way to $H$, not to $G$",
    "«while» one set covers another: drop that other",
    "«return» the sets that remain",
];

/// A member of a subset, by their places.
type Set = (usize, usize);

enum Step {
    Decorate(Set),
    /// With the member whose set covers it.
    Drop(Set, usize),
    Done,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let graph = &subject.determinised()?.graph;
        let is_drawn = subject.graph_figure(graph, &Focus::default()).is_some();
        let has_questions = !graph.subsets[0].edges.is_empty();
        if is_drawn && has_questions && context.is_by_hand() {
            return Ok(replay(context, by_hand::Filling::new(subject, graph)));
        }
        let dropped = context.budgeted("dropped", |budget| {
            graph
                .subsets
                .iter()
                .map(|subset| subset.refusals.dropped(budget))
                .collect::<Result<Vec<_>, _>>()
        });
        let dropped = dropped.as_ref().as_ref().map_err(|&error| error)?;
        let watch = Watch::new(subject, graph, dropped, is_drawn);
        Ok(context.watch(watch.steps.len(), |at| watch.scene(at)))
    })
}

struct Watch<'a> {
    subject: Subject<'a>,
    graph: &'a Graph,
    /// For each subset, the members whose sets are dropped, each with one that covers it.
    dropped: &'a [Vec<(usize, usize)>],
    sets: Vec<Set>,
    /// Only the last, if the graph is not drawn.
    steps: Vec<Step>,
}

impl<'a> Watch<'a> {
    fn new(
        subject: Subject<'a>,
        graph: &'a Graph,
        dropped: &'a [Vec<(usize, usize)>],
        is_drawn: bool,
    ) -> Self {
        let sizes = graph.subsets.iter().map(|subset| subset.members.len()).enumerate();
        let sets: Vec<Set> =
            sizes.flat_map(|(index, size)| (0..size).map(move |member| (index, member))).collect();
        let drops = dropped.iter().enumerate().flat_map(|(index, dropped)| {
            dropped.iter().map(move |&(member, cover)| Step::Drop((index, member), cover))
        });
        let steps = sets.iter().copied().map(Step::Decorate).chain(drops);
        let steps = steps.take_while(|_| is_drawn).chain([Step::Done]).collect();
        Self { subject, graph, dropped, sets, steps }
    }

    fn scene(&self, at: usize) -> Scene {
        let (words, graph) = (self.subject.words(), self.graph);
        let (phase, line, caption, current) = match self.steps[at] {
            Step::Decorate(set @ (index, member)) => {
                let subset = &graph.subsets[index];
                let line = 2 + usize::from(subset.members.len() > 1);
                ("decorate", line, decorated(words, subset, member), Some(set))
            }
            Step::Drop(set, cover) => ("minimise", 4, self.covered(set, cover), Some(set)),
            Step::Done => ("done", 5, self.summary(), None),
        };
        let is_gone = |&set: &Set| {
            let is_later = |step: &Step| matches!(*step, Step::Drop(other, _) if other == set);
            self.dropped[set.0].iter().any(|one| one.0 == set.1)
                && !self.steps[at + 1..].iter().any(is_later)
        };
        let shown = if phase == "decorate" { &self.sets[..=at] } else { &self.sets };
        let row = self.sets.iter().position(|&set| Some(set) == current);
        let mut scene =
            self.subject.context.scene(phase, caption, figures(self.subject, graph, current));
        let place = if self.steps.len() > 1 { &mut scene.panels } else { &mut scene.sheets };
        place.push(at_row(listed(Words::new(self.subject.model), graph, shown, is_gone), row));
        scene.panels.push(code_panel("Decorating and minimising", CODE, line));
        scene
    }

    fn covered(&self, (index, member): Set, cover: usize) -> Rich {
        let members = &self.graph.subsets[index].members;
        let [gone, kept] = [member, cover].map(|one| self.subject.words().location(members[one]));
        rich!(
            "Whatever {} refuses, {} refuses at least as firmly, at all clock values. So the set \
             of {} adds nothing, and is dropped.",
            &gone,
            kept,
            &gone
        )
    }

    fn summary(&self) -> Rich {
        let gone = self.dropped.iter().map(Vec::len).sum();
        rich!(
            "The refusals graph has {} with {}, after {} {} dropped. No set covers another of its \
             subset.",
            counted(self.graph.subsets.len(), "subset"),
            counted(self.sets.len() - gone, "refusal set"),
            grouped(gone),
            plural(gone, "was", "were")
        )
    }
}

fn figures(subject: Subject, graph: &Graph, current: Option<Set>) -> Vec<Figure> {
    let own = current.map_or(Focus::default(), |(index, member)| {
        let members = &graph.subsets[index].members;
        let others = members
            .iter()
            .filter(|&&other| other != members[member])
            .map(|&other| (other, "or here"))
            .collect();
        Focus { tags: others, ..Focus::on(&[members[member]]) }
    });
    subject
        .figure(&own)
        .into_iter()
        .chain(
            subject
                .graph_figure(graph, &Focus::on(current.map(|(index, _)| node(index)).as_slice())),
        )
        .collect()
}

/// Each refusal that holds somewhere: its action, whether it is permanent, its guard, and where it holds.
fn refusals(
    subset: &Subset,
    member: usize,
) -> impl Iterator<Item = (model::ActionIndex, bool, &Valuations, &Valuations)> {
    let offers = subset.refusals.actions.iter().zip(&subset.refusals.sets[member]);
    let both = offers.flat_map(|(&action, Offer { own, others, temporary, permanent, .. })| {
        [(action, false, own, temporary), (action, true, others, permanent)]
    });
    both.filter(|(.., holds)| !holds.is_empty())
}

/// In the paper's notation, which leaves out a guard that is always true.
fn written(
    words: Words,
    action: model::ActionIndex,
    is_permanent: bool,
    guard: &Valuations,
) -> Rich {
    let name = Rich::styled(
        &text::clipped(words.0.system.action_name(action)),
        if is_permanent { Style::DoubleBarred } else { Style::Barred },
    );
    let guard = Some(words.valuations(guard))
        .filter(|guard| guard.plain() != "always")
        .map(|guard| rich!("({})", guard));
    rich!("{}{}", name, guard.unwrap_or_default())
}

fn meaning(
    words: Words,
    action: model::ActionIndex,
    is_permanent: bool,
    holds: &Valuations,
) -> Rich {
    let when = Some(words.valuations(holds))
        .filter(|when| when.plain() != "always")
        .map(|when| rich!(" if {}", when));
    rich!(
        "{} {}{}",
        words.action(action),
        if is_permanent { "for good" } else { "for now" },
        when.unwrap_or_default()
    )
}

fn decorated(words: Words, subset: &Subset, member: usize) -> Rich {
    let name = words.location(subset.members[member]);
    let name = if subset.members.len() > 1 {
        rich!("In {}, {}", words.subset(&subset.members), name)
    } else {
        name
    };
    let each: Vec<_> = refusals(subset, member)
        .map(|(action, is_permanent, _, holds)| meaning(words, action, is_permanent, holds))
        .collect();
    match each.is_empty() {
        true => rich!(
            "{} refuses nothing: at any moment, each action is either offered or forbidden. Its \
             set is empty.",
            name
        ),
        false => {
            rich!("{} refuses {}.", name, words.abbreviator().join_items(each.into_iter(), 5, "; "))
        }
    }
}

fn listed(words: Words, graph: &Graph, sets: &[Set], is_gone: impl Fn(&Set) -> bool) -> Panel {
    let row = |set @ &(index, member): &Set| {
        let subset = &graph.subsets[index];
        let each = refusals(subset, member)
            .map(|(action, is_permanent, guard, _)| written(words, action, is_permanent, guard));
        let name = words.location(subset.members[member]);
        let name = if subset.members.len() > 1 {
            rich!("{} in {}", name, words.subset(&subset.members))
        } else {
            name
        };
        vec![
            name,
            if is_gone(set) {
                "dropped".into()
            } else {
                rich!("{{}}", text::cut_short(each, 12, ", "))
            },
        ]
    };
    table(
        "sets",
        "Refusal sets",
        &["Member", "One bar: for now. Two: for good"],
        sets.iter().map(row),
    )
}

/// The memory of a location, an edge or a refusal in the result and in its JSON, and of a name.
const RESULT_BYTES: usize = 256;
const NAME_BYTES: usize = 64;
/// What writing out one constraint costs, in units of a budget.
const CONSTRAINT_COST: usize = 150;

fn charge_formatting(set: &Valuations, budget: &mut Budget) -> Result<(), OutOfBudget> {
    set.0.iter().try_for_each(|zone| {
        budget
            .spend(zone.estimate_minimisation_cost() + CONSTRAINT_COST * zone.constraints().count())
    })
}

/// As plain data, with the sets minimised.
pub fn refusals_graph(
    model: &Timed,
    graph: &Graph,
    budget: &mut Budget,
) -> Result<Vec<LocationResult>, OutOfBudget> {
    let (words, action) = (Words::new(model), |action| model.system.action_name(action).to_owned());
    let guard = |set: &Valuations| words.all_of(set, usize::MAX).plain();
    let location = |(index, subset): (usize, &Subset)| {
        let dropped = subset.refusals.dropped(budget)?;
        let mut is_kept = vec![true; subset.members.len()];
        dropped.iter().for_each(|&(member, _)| is_kept[member] = false);
        let kept_members = || (0..subset.members.len()).filter(|&member| is_kept[member]);
        budget
            .spend(RESULT_BYTES * (1 + subset.edges.len()) + NAME_BYTES * subset.members.len())?;
        for edge in &subset.edges {
            charge_formatting(&edge.guard, budget)?;
        }
        for (.., own, holds) in kept_members().flat_map(|member| refusals(subset, member)) {
            budget.spend(RESULT_BYTES)?;
            charge_formatting(own, budget)?;
            charge_formatting(holds, budget)?;
        }
        let refusal = |(name, permanent, own, holds)| RefusalResult {
            action: action(name),
            permanent,
            guard: guard(own),
            holds: guard(holds),
        };
        let edge = |edge: &timed::GraphEdge| GraphEdgeResult {
            action: action(edge.action),
            guard: guard(&edge.guard),
            reset: edge.reset.map(|clock| model.clocks[clock.index()].clone()),
            target: edge.target as u32,
        };
        Ok(LocationResult {
            members: subset
                .members
                .iter()
                .map(|&member| model.system.state_name(member).into_owned())
                .collect(),
            terminal: graph.is_terminal(index, model),
            edges: subset.edges.iter().map(edge).collect(),
            refusals: kept_members()
                .map(|member| refusals(subset, member).map(refusal).collect())
                .collect(),
        })
    };
    graph.subsets.iter().enumerate().map(location).collect()
}
