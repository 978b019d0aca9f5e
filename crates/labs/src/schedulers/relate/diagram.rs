//! The diagram of which relation implies which, filled in as the verdicts come.

use protocol::{Mark, Picture, Rich, Tone};
use scene::{Arrow, Diagram, Layout, Node, NodeStyle, rich};
use schedulers::weak::Power;

use super::findings::{Findings, WEAK, Weak};
use crate::schedulers::subject::Subject;

/// From worst to best, so that a conjunction is a minimum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Fails,
    Unknown,
    ToDepth,
    Holds,
}

/// The nodes are the two strong relations, those of `WEAK`, and the weak equivalence.
const PLACES: [(f64, f64); 7] =
    [(0.0, 0.0), (2.0, 0.0), (0.0, 1.0), (2.0, 1.0), (0.0, 2.0), (2.0, 2.0), (1.0, 1.0)];
const IMPLICATIONS: [(usize, usize); 10] =
    [(0, 1), (1, 0), (0, 2), (1, 3), (2, 4), (3, 5), (0, 6), (1, 6), (6, 4), (6, 5)];
/// The step at which each node is decided.
const STEPS: [usize; 7] = [1, 1, 2, 3, 4, 5, 5];

/// A node has room for a few letters of each name.
fn short([r, s]: [&Subject; 2]) -> [Rich; 2] {
    let names = [r, s].map(|one| &one.model.system.name);
    let starts = names.map(|name| name.chars().take(4).collect::<String>());
    if starts[0] == starts[1] && names[0] != names[1] {
        ["1st".into(), "2nd".into()]
    } else {
        starts.map(|start| scene::text::name(&start))
    }
}

fn name([r, s]: [Rich; 2], sign: &str, strength: &str, power: &str) -> Rich {
    rich!(&format!("{{}} {sign}^[{strength}]_[{power}] {{}}"), r, s)
}

pub(super) fn weak_name(both: &[Rich; 2], index: usize) -> Rich {
    let (power, side) = WEAK[index];
    name(
        [both[side].clone(), both[1 - side].clone()],
        "⊑",
        "w",
        if power == Power::Deterministic { "d" } else { "p" },
    )
}

fn standings(findings: &Findings) -> [Standing; 7] {
    let strong = findings.strong.as_ref().as_ref().map_or(Standing::Unknown, |found| {
        if found.is_some() { Standing::Fails } else { Standing::Holds }
    });
    let [a, b, c, d] = findings.weak.each_ref().map(|found| match found {
        Err(_) => Standing::Unknown,
        Ok(Weak::Holds) => Standing::Holds,
        Ok(Weak::ToDepth { .. }) => Standing::ToDepth,
        Ok(Weak::Fails { .. }) => Standing::Fails,
    });
    [strong, strong, a, b, c, d, c.min(d)]
}

pub(super) fn draw(both: [&Subject; 2], findings: &Findings, depth: usize, step: usize) -> Picture {
    let both = &short(both);
    let titles = ["d", "p"]
        .map(|power| name(both.clone(), "≡", "s", power))
        .into_iter()
        .chain((0..WEAK.len()).map(|index| weak_name(both, index)));
    let titles = titles.chain([name(both.clone(), "≡", "w", "p")]);
    let (standings, stretch) = (
        standings(findings),
        if both.iter().any(|name| name.plain().len() > 1) { 1.75 } else { 1.15 },
    );
    let words = |node: usize| match standings[node] {
        _ if step < STEPS[node] => "?".to_owned(),
        Standing::Fails => "fails".to_owned(),
        Standing::Unknown => "unknown".to_owned(),
        Standing::ToDepth => format!("to depth {depth}"),
        Standing::Holds => "holds".to_owned(),
    };
    let node = |(index, title)| Node {
        name: format!("relation {index}"),
        title,
        note: words(index).into(),
        initial: false,
        pin: Some((PLACES[index].0 * stretch, PLACES[index].1)),
    };
    let arrows = IMPLICATIONS.map(|(from, to)| Arrow { from, to, label: Rich::default() });
    let layout = Layout::new(
        Diagram { nodes: titles.enumerate().map(node).collect(), arrows: arrows.into() },
        scene::Room::CANVAS,
    )
    .expect("seven nodes fit");
    let style = |node: usize| NodeStyle {
        tone: (step >= STEPS[node]).then(|| Tone::nth([4, 7, 5, 1][standings[node] as usize])),
        mark: if step == STEPS[node] { Mark::Lit } else { Mark::Plain },
        ..NodeStyle::default()
    };
    let description = "The implementation relations, with an arrow for each implication".into();
    layout.draw(&scene::Styling {
        nodes: (0..PLACES.len()).map(style).collect(),
        description,
        ..layout.plain()
    })
}
