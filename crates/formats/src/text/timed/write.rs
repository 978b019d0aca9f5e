//! A timed model as model text that reads back the same.

use std::fmt::Write;

use model::{Bound, Timed, TimedEdge};

use crate::text::statement::Heading;
use crate::text::{Listing, quoted};

/// A clock's name is quoted wherever it could be taken for a number or a connective.
fn clock(model: &Timed, clock: model::ClockIndex) -> String {
    let name = &model.clocks[clock.index()];
    let is_special = name.starts_with(|c: char| c.is_ascii_digit())
        || ["and", "or", "true", "false", "always", "never", "reset"]
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word));
    if is_special && quoted(name) == *name {
        format!("\"{name}\"")
    } else {
        quoted(name).into_owned()
    }
}

fn bounds(model: &Timed, bounds: &[Bound], separator: &str) -> String {
    bounds
        .iter()
        .map(|bound| {
            format!("{} {} {}", clock(model, bound.clock), bound.order.typed(), bound.constant)
        })
        .collect::<Vec<_>>()
        .join(separator)
}

fn label(model: &Timed, edge: &TimedEdge) -> String {
    let guard =
        (!edge.guard.is_empty()).then(|| format!(" [{}]", bounds(model, &edge.guard, " and ")));
    let reset = edge.reset.map(|reset| format!(" reset {}", clock(model, reset)));
    [Some(quoted(model.system.action_name(edge.action)).into_owned()), guard, reset]
        .into_iter()
        .flatten()
        .collect()
}

pub fn write_timed(model: &Timed) -> String {
    list_timed(model).into_text()
}

pub(crate) fn list_timed(model: &Timed) -> Listing<'_> {
    let system = &model.system;
    let transitions = model.edges.iter().map(|edge| (edge.source, edge.target, label(model, edge)));
    let mut trailer = String::new();
    for action in model.actions().filter(|action| model.durations[action.index()] > 0) {
        let _ = writeln!(
            trailer,
            "  duration {} = {}",
            quoted(system.action_name(action)),
            model.durations[action.index()]
        );
    }
    for location in system.states() {
        let (name, conditions) = (
            quoted(&system.state_name(location)).into_owned(),
            &model.conditions[location.index()],
        );
        if !conditions.is_empty() {
            let _ = writeln!(trailer, "  {name} : {{{}}}", bounds(model, conditions, ", "));
        }
        if model.is_final[location.index()] {
            let _ = writeln!(trailer, "  final {name}");
        }
    }
    let transitions = Box::new(transitions);
    Listing { heading: Heading::Timed, system, preamble: String::new(), transitions, trailer }
}
