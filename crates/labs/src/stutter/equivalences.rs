//! The three equivalences by name, and their quotients as tables and files.

use std::rc::Rc;

use bisim::{Equivalence, Quotient};
use model::{Kind, TransitionSystem};
use protocol::{Download, Failure, Format, Panel, PanelBody, Row, grouped};

use crate::context::Context;

pub(super) fn id(equivalence: Equivalence) -> &'static str {
    match equivalence {
        Equivalence::Strong => "strong",
        Equivalence::Stutter => "stutter",
        Equivalence::StutterDiv => "stutter-div",
    }
}

pub(super) fn from_id(wanted: &str) -> Option<Equivalence> {
    Equivalence::ALL.into_iter().find(|&equivalence| id(equivalence) == wanted)
}

/// For a heading or a menu.
pub(super) fn title(equivalence: Equivalence, kind: Kind) -> &'static str {
    match (equivalence, kind) {
        (Equivalence::Strong, _) => "Strong",
        (Equivalence::Stutter, Kind::Kripke) => "Stutter",
        (Equivalence::Stutter, Kind::Lts) => "Branching",
        (Equivalence::StutterDiv, _) => "With divergence",
    }
}

/// For a sentence.
pub(super) fn phrase(equivalence: Equivalence, kind: Kind) -> &'static str {
    match (equivalence, kind) {
        (Equivalence::Strong, _) => "strong bisimulation",
        (Equivalence::Stutter, Kind::Kripke) => "stutter bisimulation",
        (Equivalence::Stutter, Kind::Lts) => "branching bisimulation",
        (Equivalence::StutterDiv, Kind::Kripke) => "stutter bisimulation with divergence",
        (Equivalence::StutterDiv, Kind::Lts) => "branching bisimulation with divergence",
    }
}

pub(super) fn select(
    context: &Context,
    offered: &[Equivalence],
    default: Equivalence,
) -> Equivalence {
    let choice =
        |&one: &Equivalence| (id(one).to_owned(), title(one, context.system.kind).to_owned());
    let default = offered.iter().position(|&one| one == default).unwrap_or(0);
    offered[context.select(
        "equivalence",
        "Bisimulation",
        offered.iter().map(choice).collect(),
        default,
    )]
}

pub(super) fn quotient(context: &Context, equivalence: Equivalence) -> Rc<Quotient> {
    let system = context.system;
    let stutters = context.memo("stutters", || system.has_stutter_step());
    // Without stutter steps the three agree, and a large file is worked through once.
    let equivalence = if *stutters { equivalence } else { Equivalence::Strong };
    let key = format!("quotient {}", id(equivalence));
    context.memo(&key, || Quotient::new(system, equivalence, context.report))
}

pub(super) fn sizes_panel(context: &Context, current: Option<Equivalence>) -> Panel {
    let row = |name: &str, system: &TransitionSystem, current| Row {
        cells: vec![
            name.into(),
            grouped(system.state_count()).into(),
            grouped(system.transition_count()).into(),
        ],
        tone: None,
        current,
    };
    let mut rows = vec![row("The model", context.system, false)];
    rows.extend(Equivalence::ALL.map(|one| {
        row(title(one, context.system.kind), &quotient(context, one).system, current == Some(one))
    }));
    let head = ["Quotient", "States", "Transitions"].map(Into::into).to_vec();
    Panel { id: "sizes".into(), title: "Sizes".into(), body: PanelBody::Table { head, rows } }
}

pub(super) fn downloads(context: &Context) -> Vec<Download> {
    let system = context.system;
    let formats: &[Format] = match (context.run.input.format, system.kind) {
        (Format::Aut, _) => &[Format::Aut],
        (_, Kind::Lts) => &[Format::Model, Format::Aut],
        (_, Kind::Kripke) => &[Format::Model],
    };
    let offer = |equivalence, format: &Format| {
        let id = format!("{}.{}", id(equivalence), format.extension());
        Download {
            label: format!(
                "Quotient: {} (.{})",
                title(equivalence, system.kind).to_lowercase(),
                format.extension()
            ),
            file_name: format!("quotient-{id}"),
            id,
        }
    };
    formats.iter().flat_map(|format| Equivalence::ALL.map(|one| offer(one, format))).collect()
}

pub(super) fn download(context: &Context, id: &str) -> Result<String, Failure> {
    let (equivalence, extension) = id.split_once('.').unwrap_or_default();
    let wanted = from_id(equivalence).zip(Format::from_extension(extension));
    let (equivalence, format) = wanted.ok_or_else(|| Failure::new("There is no such download."))?;
    formats::write_system(
        &quotient(context, equivalence).system,
        format,
        context.document.silent_label,
    )
}
