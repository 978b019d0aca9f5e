//! A model too large to draw: its sizes, a searchable table of classes, and the downloads.

use bisim::{BlockIndex, Equivalence, Groups, Partition};
use model::TransitionSystem;
use protocol::{Panel, PanelBody, Row, Scene, Shown, counted, grouped};
use scene::rich;

use super::blocks::plain_name;
use super::{equivalences, quotient};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::Words;

const MOST_ROWS: usize = 50;
const MOST_MEMBERS: usize = 12;
/// A larger quotient can be drawn, but is of less use than its table.
const MOST_DRAWN_STATES: usize = 60;

pub(super) fn show(context: &Context, default: Equivalence) -> Shown {
    let system = context.system;
    let equivalence = equivalences::select(context, &Equivalence::ALL, default);
    let wanted = context.search("find", "Find a state");
    let quotient = equivalences::quotient(context, equivalence);
    let members = context
        .memo(&format!("members {}", equivalences::id(equivalence)), || quotient.classes.blocks());
    let size = |system: &TransitionSystem| {
        rich!(
            "{} and {}",
            counted(system.state_count(), "state"),
            counted(system.transition_count(), "transition")
        )
    };
    let caption = rich!(
        "The model has {}, too many to draw. Its quotient under {} has {}.",
        size(system),
        equivalences::phrase(equivalence, system.kind),
        size(&quotient.system),
    );
    let is_small = quotient.system.state_count() <= MOST_DRAWN_STATES;
    let figure =
        is_small.then(|| quotient::figure(context, equivalence, context.room, &Focus::default()));
    let scene = Scene {
        phase: "sizes".into(),
        figures: figure.flatten().into_iter().collect(),
        sheets: vec![class_table(system, &quotient.classes, &members, wanted)],
        panels: vec![equivalences::sizes_panel(context, Some(equivalence))],
        caption,
        ..Scene::default()
    };
    Shown { downloads: equivalences::downloads(context), ..context.watch(1, |_| scene) }
}

/// The class of the state named `wanted`, or else those of the states whose names contain it.
fn class_table(
    system: &TransitionSystem,
    classes: &Partition,
    members: &Groups,
    wanted: &str,
) -> Panel {
    let exact = (!wanted.is_empty()).then(|| system.state_named(wanted)).flatten();
    let matches = |state: &_| {
        exact.map_or_else(|| system.state_name(*state).contains(wanted), |exact| exact == *state)
    };
    let blocks = BlockIndex::range(classes.block_count());
    let row = |block: BlockIndex| {
        let mut states = members.get(block.index()).to_vec();
        // The state that was looked for comes first, so that it is never among the "more".
        let found = states.iter().position(matches)?;
        states[..=found].rotate_right(1);
        let cells = vec![
            plain_name(block),
            grouped(states.len()).into(),
            Words(system).row(&states, MOST_MEMBERS, ", "),
        ];
        Some(Row { cells, ..Row::default() })
    };
    let has_match = |block: &BlockIndex| members.get(block.index()).iter().any(matches);
    let rows: Vec<_> = blocks.filter(has_match).take(MOST_ROWS).filter_map(row).collect();
    let title = match rows.len() {
        0 => rich!("No state's name contains “{}”", scene::text::clipped(wanted)),
        count if count == classes.block_count() => "Classes".into(),
        count => rich!("Classes · {} of {}", grouped(count), grouped(classes.block_count())),
    };
    let head = ["Class", "Size", "States"].map(Into::into).to_vec();
    Panel { id: "classes".into(), title, body: PanelBody::Table { head, rows } }
}
