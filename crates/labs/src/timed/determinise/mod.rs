//! Determinise: subset by subset, with each action's guards cut into cases.

mod by_hand;

use protocol::{Figure, Panel, Rich, Shown, counted};
use scene::{rich, text};
use timed::{Case, Graph, Split};

use super::pictures::{identify_edge, identify_graph_edge};
use super::subject::{Subject, attempt, node};
use super::words::Words;
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table};

const CODE: &[&str] = &[
    "start from the subset {$l$_[0]}",
    "«for each» new subset, and each action",
    "  take each guard or its negation",
    "  drop the cases that nothing satisfies",
    "  lead each to the targets of its guards",
    "«return» the subsets",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let found = subject.determinised()?;
        let graph = &found.graph;
        let splits = if subject.graph_figure(graph, &Focus::default()).is_some() {
            &found.splits[..]
        } else {
            &[]
        };
        // The student picks locations in the figure of the model.
        if !splits.is_empty() && subject.figure(&Focus::default()).is_some() && context.is_by_hand()
        {
            return Ok(replay(context, by_hand::Determinising::new(subject, graph, splits)));
        }
        let steps = if splits.is_empty() { 1 } else { splits.len() + 2 };
        Ok(context.watch(steps, |step| {
            let split = step.checked_sub(1).and_then(|index| splits.get(index));
            let (phase, line, caption) = match split {
                Some(split) => (
                    "split",
                    if split.edges.len() > 1 { 3 } else { 4 },
                    explained(subject, graph, split),
                ),
                None if step + 1 < steps => (
                    "start",
                    0,
                    rich!(
                        "A subset lists the locations that the system may be in after a timed \
                         trace. At first that is {}.",
                        subject.words().subset(&graph.subsets[0].members)
                    ),
                ),
                None => ("done", 5, summary(subject, graph)),
            };
            let mut scene = context.scene(
                phase,
                caption,
                figures(subject, graph, &splits[..step.min(splits.len())], split, &[]),
            );
            scene.panels.push(code_panel("Determinisation", CODE, line));
            scene.sheets.extend(
                split
                    .filter(|split| split.edges.len() > 1)
                    .map(|split| cases(subject, graph, split)),
            );
            scene.sheets.extend(splits.is_empty().then(|| subsets(subject, graph)));
            scene
        }))
    })
}

/// The model, and as much of its graph as the `done` splits have made. Of the `current` split,
/// the edges to the subsets `found` are there already.
fn figures(
    subject: Subject,
    graph: &Graph,
    done: &[Split],
    current: Option<&Split>,
    found: &[usize],
) -> Vec<Figure> {
    let arrows = |split: &Split| {
        split
            .cases
            .iter()
            .filter_map(|case| Some((node(split.subset), node(case.target?))))
            .collect::<Vec<_>>()
    };
    let begun = current
        .iter()
        .flat_map(|split| found.iter().map(|&target| (node(split.subset), node(target))));
    let made: Vec<_> = done.iter().flat_map(arrows).chain(begun).collect();
    let own = current.map_or(Focus::default(), |split| {
        let edges = split.edges.iter().map(|&index| identify_edge(subject.model, index));
        Focus::on(&graph.subsets[split.subset].members).with_keyed_transitions(edges)
    });
    let focus = Focus {
        hidden: (1..graph.subsets.len())
            .map(node)
            .filter(|&subset| made.iter().all(|&(_, target)| target != subset))
            .collect(),
        arrows: Some(made),
        ..current.map_or(Focus::default(), |split| {
            let edges = graph.subsets[split.subset].edges.iter().enumerate();
            let transitions = edges
                .filter(|(_, edge)| edge.action == split.action)
                .map(|(index, _)| identify_graph_edge(graph, split.subset, index));
            Focus::on(&[node(split.subset)]).with_keyed_transitions(transitions)
        })
    };
    subject.figure(&own).into_iter().chain(subject.graph_figure(graph, &focus)).collect()
}

fn explained(subject: Subject, graph: &Graph, split: &Split) -> Rich {
    let words = subject.words();
    let (source, action) = (&graph.subsets[split.subset], words.action(split.action));
    let made =
        source.edges.iter().filter(|edge| edge.action == split.action).map(|edge| {
            match words.valuations(&edge.guard) {
                guard if guard.plain() == "always" => {
                    rich!("to {}", words.subset(&graph.subsets[edge.target].members))
                }
                guard => {
                    rich!("to {} if {}", words.subset(&graph.subsets[edge.target].members), guard)
                }
            }
        });
    let made = words.abbreviator().list_items(made.collect::<Vec<_>>().into_iter(), 4);
    match split.edges.len() {
        1 => rich!(
            "{} has one edge on {}, which is copied: it leads {}.",
            words.subset(&source.members),
            action,
            made
        ),
        count => rich!(
            "{} has {} on {}. Cut by which of them are enabled, it leads {}.",
            words.subset(&source.members),
            counted(count, "edge"),
            action,
            made
        ),
    }
}

fn cases(subject: Subject, graph: &Graph, split: &Split) -> Panel {
    let words = Words::new(subject.model);
    let row = |case: &Case| {
        let term = |(&edge, &holds): (&usize, &bool)| {
            let guard = &subject.model.edges[edge].guard;
            rich!(
                "{}({})",
                if holds { "" } else { "not " },
                if guard.is_empty() { "true".into() } else { words.guard(guard) }
            )
        };
        let simplified = case
            .guard
            .clone()
            .simplified(&mut model::Budget::normal().share(1000))
            .unwrap_or_else(|_| case.guard.clone());
        let target = match case.target {
            Some(target) => words.subset(&graph.subsets[target].members),
            None if case.guard.is_empty() => "dropped".into(),
            None => "no edge".into(),
        };
        vec![
            text::joined(split.edges.iter().zip(&case.enabled).map(term), " and "),
            words.valuations(&simplified),
            target,
        ]
    };
    table(
        "cases",
        "The cases",
        &["Guards and negations", "Simplified", "Leads to"],
        split.collect_all_cases().iter().map(row),
    )
}

fn summary(subject: Subject, graph: &Graph) -> Rich {
    let edges = graph.subsets.iter().map(|subset| subset.edges.len()).sum();
    let several = graph.subsets.iter().filter(|subset| subset.members.len() > 1).count();
    rich!(
        "The result has {} and {}, and the timed traces of {}. Each leads to just one subset, and \
         {} more than one member.",
        counted(graph.subsets.len(), "subset"),
        counted(edges, "edge"),
        subject.words().name(),
        match several {
            0 => "none has".to_owned(),
            1 => "one has".to_owned(),
            _ => format!("{several} have"),
        }
    )
}

fn subsets(subject: Subject, graph: &Graph) -> Panel {
    let words = Words::new(subject.model);
    let edges =
        graph.subsets.iter().flat_map(|subset| subset.edges.iter().map(move |edge| (subset, edge)));
    let rows = edges.map(|(subset, edge)| {
        vec![
            words.subset(&subset.members),
            words.label(edge.action, &edge.guard, edge.reset),
            words.subset(&graph.subsets[edge.target].members),
        ]
    });
    table("edges", "Edges", &["From", "On", "To"], rows)
}
