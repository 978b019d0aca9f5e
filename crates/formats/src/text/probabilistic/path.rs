//! A path of an n-port automaton as it is written: its states, with an action wherever two states
//! have several transitions between them.

use model::{Edge, Probabilistic, StateIndex};
use protocol::Diagnostic;

use super::checks::has_bang;
use super::write::spaced;
use crate::source::shortened;
use crate::text::lexer::Name;
use crate::text::quoted;
use crate::text::statement::{Route, route};

const MOST_SUGGESTED: usize = 4;

/// A path that a student typed.
pub fn read_path(model: &Probabilistic, typed: &str) -> Result<Vec<Edge>, String> {
    route(typed).and_then(|route| edges(model, &route)).map_err(|error| error.message)
}

pub fn path_text(model: &Probabilistic, path: &[Edge]) -> String {
    let name = |state| quoted(&model.system.state_name(state)).into_owned();
    let (mut here, mut words) = (model.initial(), vec![name(model.initial())]);
    for &edge in path {
        let is_one_of_several = model.between(here, edge.target).nth(1).is_some();
        words.extend(is_one_of_several.then(|| label(model, edge)));
        words.push(name(edge.target));
        here = edge.target;
    }
    words.join(" ")
}

pub(super) fn edges(model: &Probabilistic, route: &Route) -> Result<Vec<Edge>, Diagnostic> {
    let (system, mut here) = (&model.system, model.initial());
    let Some((first, rest)) = route.states.split_first() else { return Ok(Vec::new()) };
    if first.as_str() != system.state_name(here) {
        let initial = shortened(&system.state_name(here));
        return Err(first.error(format!("A path starts in the initial state, {initial}.")));
    }
    let mut path = Vec::new();
    for (next, actions) in rest.iter().zip(&route.actions) {
        let edge = hop(model, here, actions, next)?;
        if path.is_empty() && !has_bang(model, edge.action) {
            let output = shortened(&label(model, edge));
            return Err(
                next.error(format!("A test begins with an input, but {output} is an output."))
            );
        }
        path.push(edge);
        here = edge.target;
    }
    Ok(path)
}

fn hop(
    model: &Probabilistic,
    here: StateIndex,
    actions: &[Name],
    next: &Name,
) -> Result<Edge, Diagnostic> {
    let system = &model.system;
    let leaving = system.graph.edges(here).iter().copied();
    let all: Vec<_> =
        leaving.filter(|edge| system.state_name(edge.target) == next.as_str()).collect();
    let parts =
        |edge: &Edge| model.parts[edge.action.index()].iter().map(|&part| system.action_name(part));
    let written = || actions.iter().map(Name::as_str);
    // Outputs that come together may be written in any order.
    let found = match &all[..] {
        [only] if actions.is_empty() => Some(only),
        _ => all
            .iter()
            .find(|edge| parts(edge).eq(written()))
            .or_else(|| all.iter().find(|edge| sorted(parts(edge)) == sorted(written()))),
    };
    found.copied().ok_or_else(|| {
        let (from, to) = (shortened(&system.state_name(here)), shortened(next.as_str()));
        let ways = all.iter().take(MOST_SUGGESTED);
        let ways = ways.map(|&edge| format!("“{from} {} {to}”", shortened(&label(model, edge))));
        let ways = ways.collect::<Vec<_>>().join(" or ");
        actions.first().filter(|_| !all.is_empty()).unwrap_or(next).error(match actions {
            _ if system.state_named(next.as_str()).is_none() => {
                format!("There is no state “{to}”.")
            }
            _ if all.is_empty() => format!("This is no path: {from} has no transition to {to}."),
            [] => format!("{from} has several transitions to {to}. Say which, as in {ways}."),
            _ => format!("{from} has no such transition to {to}. Write {ways}."),
        })
    })
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

fn label(model: &Probabilistic, edge: Edge) -> String {
    spaced(model, &model.parts[edge.action.index()])
}
