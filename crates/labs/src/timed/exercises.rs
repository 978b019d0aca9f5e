//! Exercises: random automata of one shape, a fork and what follows it, kept if they hold their lesson.

use model::random::Random;
use model::{Budget, Timed};
use timed::{Graph, conformance, zones};

use crate::topic::{Drawn, ExerciseKind, read_clean};

pub(super) const KINDS: &[ExerciseKind] = &[
    ExerciseKind {
        heading: [
            "timed/refused",
            "Is it refused, and how?",
            "Offered, refused for now, refused for good, or forbidden.",
        ],
        activity: "timed/simulate",
        draw: refused,
    },
    ExerciseKind {
        heading: ["timed/determinise", "Determinise this", "Cut overlapping guards into cases."],
        activity: "timed/determinise",
        draw: determinise,
    },
    ExerciseKind {
        heading: [
            "timed/sets",
            "Fill in the refusal sets",
            "What each member of a subset refuses, for now and for good.",
        ],
        activity: "timed/refusals",
        draw: sets,
    },
    ExerciseKind {
        heading: [
            "timed/regions",
            "Regions and zones",
            "Place points in regions, and follow a zone along an edge.",
        ],
        activity: "timed/regions",
        draw: regions,
    },
    ExerciseKind {
        heading: [
            "timed/break",
            "Break conformance",
            "Find a timed trace after which the implementation refuses too much.",
        ],
        activity: "timed/conformance",
        draw: breaking,
    },
];

const PINS: &str =
    "  at s0 (0, 1.2)\n  at s1 (2, 0)\n  at s2 (2, 2.4)\n  at s3 (4.6, 0)\n  at s4 (4.6, 2.4)\n";

fn bound(random: &mut Random, clock: &str) -> String {
    let (low, gap) = (1 + random.below(3), 1 + random.below(3));
    let shapes = [
        format!("{clock} >= {low}"),
        format!("{clock} < {}", low + gap),
        format!("{low} <= {clock} < {}", low + gap),
        format!("{clock} <= {}", low + gap),
        format!("{clock} > {low}"),
    ];
    random.pick(&shapes).clone()
}

/// At level 3 a guard may read a second clock, which has run since the start.
fn guard(random: &mut Random, level: u8) -> String {
    let second = (level == 3 && random.percent(40)).then(|| format!(" and {}", bound(random, "y")));
    format!("[{}{}]", bound(random, "x"), second.unwrap_or_default())
}

/// The action a forks, and b and c follow.
fn edges(random: &mut Random, level: u8) -> Vec<String> {
    let mut edges = vec!["s0 -> s1 : a reset x".to_owned(), "s0 -> s2 : a reset x".to_owned()];
    let later = ["s1 -> s3 : b", "s2 -> s4 : c", "s2 -> s3 : b", "s3 -> s4 : c"];
    edges.extend(
        later[..if level == 1 { 2 } else { 3 }]
            .iter()
            .map(|edge| format!("{edge} {}", guard(random, level))),
    );
    edges.extend((level == 3).then(|| format!("{} {}", later[3], guard(random, level))));
    edges
}

fn start(level: u8) -> &'static str {
    if level == 3 { "  init s\n  s -> s0 : go reset y\n  at s (0, -0.4)\n" } else { "  init s0\n" }
}

fn text(name: &str, edges: &[String], level: u8) -> String {
    format!(
        "timed {name}\n{}{}{PINS}",
        start(level),
        edges.iter().map(|edge| format!("  {edge}\n")).collect::<String>()
    )
}

/// Every location must be reachable in time.
fn read(text: &str) -> Option<(Timed, Graph)> {
    let model = read_clean(text)?.first()?.timed()?.clone();
    let graph = Graph::new(&model, &mut (), &mut Budget::normal()).ok()?;
    (timed::reachable(&model, &graph, &mut Budget::normal()).ok()?.len()
        == model.system.state_count())
    .then_some((model, graph))
}

/// Some member has to wait, and from level 2 one loses an action that another keeps.
fn sets(random: &mut Random, level: u8) -> Option<Drawn> {
    let text = text("exercise", &edges(random, level), level);
    let (_, graph) = read(&text)?;
    let offers = || graph.subsets.iter().flat_map(|subset| subset.refusals.sets.iter().flatten());
    let is_rich = offers().any(|offer| !offer.temporary.is_empty())
        && (level == 1
            || offers().any(|offer| !offer.own.is_empty() && !offer.permanent.is_empty()));
    is_rich.then_some(Drawn { text, options: Vec::new() })
}

fn refused(random: &mut Random, level: u8) -> Option<Drawn> {
    let trace = if level == 3 { format!("go {} a", 1 + random.below(2)) } else { "a".to_owned() };
    Some(Drawn { options: vec![("trace", trace)], ..sets(random, level)? })
}

/// The guards of a fork overlap, and neither includes the other.
fn determinise(random: &mut Random, level: u8) -> Option<Drawn> {
    let fork = ["s0 -> s1", "s0 -> s2"].map(|edge| format!("{edge} : a {}", guard(random, level)));
    let later = ["s1 -> s3", "s2 -> s4"].map(|edge| {
        format!("{edge} : b {}", if level == 1 { String::new() } else { guard(random, 2) })
    });
    let start = if level == 3 {
        "  r -> s : go reset y\n  init r\n  at r (0, -1.8)\n"
    } else {
        "  init s\n"
    };
    let text = format!(
        "timed exercise\n{start}  s -> s0 : start reset x\n{}  at s (0, -0.3)\n{PINS}",
        fork.iter()
            .chain(&later)
            .map(|edge| format!("  {}\n", edge.trim_end()))
            .collect::<String>()
    );
    let (_, graph) = read(&text)?;
    (graph.subsets.iter().any(|subset| subset.edges.len() == 3) && graph.subsets.len() <= 10)
        .then_some(Drawn { text, options: Vec::new() })
}

/// From level 2 there is a second clock, and at level 3 a zone that bounds the difference of the two.
fn regions(random: &mut Random, level: u8) -> Option<Drawn> {
    let shape = (level + 1).min(3);
    // Clocks are listed in the order of their first mention, and x is to come first.
    let text =
        text("exercise", &edges(random, shape), shape).replace(start(shape), "") + start(shape);
    let (model, graph) = read(&text)?;
    let nodes = zones::aggregate(&model, &graph, &mut Budget::normal()).ok()?.nodes;
    let mut constraints = nodes.iter().flat_map(|node| node.zone.fewest_constraints());
    let has_difference =
        constraints.any(|one| one.row > 0 && one.column > 0 && one.limit.constant() != 0);
    (model.maxima().iter().all(|&most| most > 0) && has_difference == (level == 3))
        .then_some(Drawn { text, options: Vec::new() })
}

/// One guard differs, and the failure shows only after a wait.
fn breaking(random: &mut Random, level: u8) -> Option<Drawn> {
    let mut edges = edges(random, level);
    let specification = text("specification", &edges, level);
    let changed = if level == 3 { 5 } else { 2 + random.below(edges.len() as u32 - 2) as usize };
    edges[changed] = format!("{}{}", edges[changed].split('[').next()?, guard(random, level));
    let implementation = text("implementation", &edges, level);
    let ((own, own_graph), (due, due_graph)) = (read(&implementation)?, read(&specification)?);
    let failure =
        conformance::decide([&own, &due], [&own_graph, &due_graph], &mut Budget::normal())
            .ok()?
            .failure?;
    failure
        .last()?
        .action
        .is_none()
        .then(|| Drawn { text: format!("{implementation}\n{specification}"), options: Vec::new() })
}
