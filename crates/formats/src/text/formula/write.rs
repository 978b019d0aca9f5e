//! A formula written back, with brackets wherever a reader might hesitate. It reads back the same.

use model::formula::{Binary, Formula, Modality, Part, Unary};
use model::{ActionIndex, TransitionSystem};

use super::symbols::keywords;
use crate::text::quoted;

pub enum Piece {
    Sign(String),
    Label(String),
    /// A part that the caller writes by a name of its own.
    Named(usize),
}

/// A label, in quotes if it needs them.
pub fn write_label(name: &str) -> String {
    if keywords(name).is_some() { format!("\"{name}\"") } else { quoted(name).into_owned() }
}

/// An action as it stands in a modality.
pub fn write_action(action: ActionIndex, system: &TransitionSystem) -> String {
    match system.action_name(action) {
        _ if action == ActionIndex::TAU => "τ".into(),
        "tau" => "\"tau\"".into(),
        name => quoted(name).into_owned(),
    }
}

fn write_modality(modality: &Modality, system: &TransitionSystem) -> String {
    let write_name = |&action: &ActionIndex| {
        let name = write_action(action, system);
        // `[true]` can be a formula in brackets.
        if keywords(&name).is_some() { format!("\"{name}\"") } else { name }
    };
    let names: Vec<_> = modality.actions.listed().iter().map(write_name).collect();
    let list = names.join(", ");
    let mut inside = match (modality.actions.is_complement(), names.len()) {
        (true, 0) if system.actions.iter().any(|name| name == "-") => "(-)".to_owned(),
        (true, 0) => "-".to_owned(),
        (true, 1) => format!("¬{list}"),
        (true, _) => format!("¬({list})"),
        (false, 0) => "¬-".to_owned(),
        (false, _) => list,
    };
    if modality.is_repeated {
        let is_atomic = modality.actions.as_single().is_some() || inside == "-";
        inside = if is_atomic { format!("{inside}*") } else { format!("({inside})*") };
    }
    if modality.is_box { format!("[{inside}]") } else { format!("⟨{inside}⟩") }
}

/// A part without its operands.
pub fn symbol(part: &Part, system: &TransitionSystem) -> Piece {
    Piece::Sign(match part {
        Part::Label(name) => return Piece::Label(write_label(name)),
        Part::Modal(modality, _) => write_modality(modality, system),
        Part::Constant(value) => value.to_string(),
        Part::Unary(Unary::Step(action), _) | Part::Binary(Binary::Through(action), ..) => {
            format!("⟨{}⟩", write_action(*action, system))
        }
        Part::Unary(Unary::Not, _) => "¬".into(),
        Part::Unary(Unary::All, _) => "A".into(),
        Part::Unary(Unary::Exists, _) => "E".into(),
        Part::Unary(Unary::Next, _) => "X".into(),
        Part::Unary(Unary::Finally, _) => "F".into(),
        Part::Unary(Unary::Globally, _) => "G".into(),
        Part::Unary(Unary::Diverges, _) => "Δ".into(),
        Part::Binary(Binary::And, ..) => "∧".into(),
        Part::Binary(Binary::Or, ..) => "∨".into(),
        Part::Binary(Binary::Implies, ..) => "→".into(),
        Part::Binary(Binary::Iff, ..) => "↔".into(),
        Part::Binary(Binary::Until, ..) => "U".into(),
        Part::Binary(Binary::Release, ..) => "R".into(),
        Part::Binary(Binary::WeakUntil, ..) => "W".into(),
    })
}

/// A part in full, but for those inside it that have a name.
pub fn pieces(
    formula: &Formula,
    whole: usize,
    system: &TransitionSystem,
    is_named: impl Fn(usize) -> bool,
) -> Vec<Piece> {
    let sign = |sign: &str| Err(Piece::Sign(sign.to_owned()));
    let (mut out, mut open) = (Vec::new(), vec![Ok(whole)]);
    while let Some(next) = open.pop() {
        let place = match next {
            Ok(place) if place == whole || !is_named(place) => place,
            other => {
                out.push(other.map_or_else(|piece| piece, Piece::Named));
                continue;
            }
        };
        let (part, own) = (formula.part(place), Err(symbol(formula.part(place), system)));
        let operand = |inner: usize| match (part, formula.part(inner)) {
            (Part::Binary(outer @ (Binary::And | Binary::Or), ..), Part::Binary(operator, ..))
                if operator == outer =>
            {
                vec![Ok(inner)]
            }
            (_, Part::Binary(..)) if !is_named(inner) => vec![sign("("), Ok(inner), sign(")")],
            _ => vec![Ok(inner)],
        };
        let parts = match *part {
            Part::Unary(operator, inner) => {
                let is_joined = operator == Unary::Not
                    || matches!(operator, Unary::All | Unary::Exists)
                        && matches!(
                            formula.part(inner),
                            Part::Unary(Unary::Next | Unary::Finally | Unary::Globally, _)
                        );
                vec![vec![own, sign(if is_joined { "" } else { " " })], operand(inner)]
            }
            Part::Modal(_, inner) => vec![vec![own, sign(" ")], operand(inner)],
            Part::Binary(_, one, other) => {
                vec![operand(one), vec![sign(" "), own, sign(" ")], operand(other)]
            }
            _ => vec![vec![own]],
        };
        open.extend(parts.into_iter().flatten().rev());
    }
    out
}
