//! Refine: Groote–Vaandrager, watched or done by hand. Divergence uses both on its expansion.

mod board;
mod by_hand;
mod phrases;
mod watch;

use bisim::Equivalence;
use model::Kind;
use protocol::{Scene, Shown};

use super::{equivalences, large};
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::Drawing;
use crate::words::code_panel;
pub(super) use board::{Board, Line};
pub(super) use by_hand::ByHand;
pub(super) use phrases::Refinement;
pub(super) use watch::moment;

pub(super) fn show(context: &Context) -> Shown {
    let drawing = Drawing::cached(context);
    let Some(drawing) = &*drawing else { return large::show(context, Equivalence::Stutter) };
    let offered = [Equivalence::Stutter, Equivalence::Strong];
    let equivalence = equivalences::select(context, &offered, Equivalence::Stutter);
    let refinement = Refinement::new(context.system, equivalence == Equivalence::Stutter);
    // By hand, they are the answer.
    let classes = !context.is_by_hand() && context.toggle("classes", "Show the final classes");
    let classes = classes.then(|| equivalences::quotient(context, equivalence));
    let view = View { drawing, classes: classes.as_ref().map(|quotient| &quotient.classes) };
    if context.is_by_hand() {
        return replay(context, ByHand::new(&refinement, view));
    }
    let key = format!("events {}", equivalences::id(equivalence));
    let events = context.memo(&key, || refinement.events());
    context.watch(events.len(), |step| {
        let moment = moment(&refinement, &events, step);
        let scene = moment.board.scene(&refinement, view, &moment.focus);
        let scene = with_code(scene, &refinement, moment.board.line);
        Scene { phase: moment.phase.into(), caption: moment.caption, ..scene }
    })
}

/// How a board is drawn.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub drawing: &'a Drawing,
    /// The final classes, if they are overlaid.
    pub classes: Option<&'a bisim::Partition>,
}

fn with_code(mut scene: Scene, refinement: &Refinement, line: Line) -> Scene {
    let (start, search, grow) = match (refinement.system.kind, refinement.stuttering) {
        (Kind::Kripke, true) => (BY_LABEL, PAIR, "  $R$ := $B$ ∩ Pre*_[Π]($C$)"),
        (Kind::Kripke, false) => (BY_LABEL, PAIR, "  $R$ := $B$ ∩ Pre($C$)"),
        (Kind::Lts, true) => (ONE_BLOCK, TRIPLE, "  $R$ := $B$ ∩ Pre*_[Π]($a$, $C$)"),
        (Kind::Lts, false) => (ONE_BLOCK, TRIPLE, "  $R$ := $B$ ∩ Pre($a$, $C$)"),
    };
    let mut lines = vec![
        (Line::Start, start),
        (Line::Collapse, "collapse each stutter cycle"),
        (Line::Search, search),
        (Line::Grow, grow),
        (Line::Split, "  replace $B$ by $R$ and $B$ ∖ $R$"),
        (Line::Done, "«return» Π"),
    ];
    lines.retain(|(line, _)| refinement.stuttering || *line != Line::Collapse);
    let current = lines.iter().position(|(one, _)| *one == line).unwrap_or(0);
    let title = if refinement.stuttering { "Groote–Vaandrager" } else { "Partition refinement" };
    let lines: Vec<_> = lines.into_iter().map(|(_, text)| text).collect();
    scene.panels.insert(0, code_panel(title, &lines, current));
    scene
}

const BY_LABEL: &str = "Π := the states, grouped by label";
const ONE_BLOCK: &str = "Π := one block of all states";
const PAIR: &str = "«while» Π has a splitter pair ($B$, $C$)";
const TRIPLE: &str = "«while» Π has a splitter ($B$, $a$, $C$)";
