//! The names of states: their labels where those tell them apart, and otherwise their ids.

use rustc_hash::FxHashSet;

use super::automaton::{Automaton, State};
use super::label::unescape;
use super::reporter::Reporter;
use crate::source::shortened;

/// `titles` has, for each state, the escaped part of its label that could be its name.
pub(super) fn choose_names<'t>(
    automaton: &Automaton,
    titles: impl Iterator<Item = &'t str>,
    reporter: &mut Reporter,
) -> Vec<String> {
    let titles: Vec<_> = titles.collect();
    let choose_name = |(state, title): (&State, &&str)| {
        let first_line = unescape(title.lines().next().unwrap_or_default());
        let is_id = first_line == state.id || is_redundant(title, state);
        if is_id && automaton.declared_kind.is_none() { state.id.clone() } else { unescape(title) }
    };
    let mut names: Vec<_> = automaton.states.iter().zip(&titles).map(choose_name).collect();
    if names.iter().collect::<FxHashSet<_>>().len() < names.len() {
        names = collect_ids(automaton);
    }
    report_unused_title(automaton, titles.into_iter(), &names, reporter);
    names
}

pub(super) fn choose_names_from_labels(
    automaton: &Automaton,
    reporter: &mut Reporter,
) -> Vec<String> {
    choose_names(automaton, automaton.states.iter().map(|state| &*state.label), reporter)
}

pub(super) fn collect_ids(automaton: &Automaton) -> Vec<String> {
    automaton.states.iter().map(|state| state.id.clone()).collect()
}

pub(super) fn report_unused_title<'t>(
    automaton: &Automaton,
    titles: impl Iterator<Item = &'t str>,
    names: &[String],
    reporter: &mut Reporter,
) {
    let mut states = automaton.states.iter().zip(titles).zip(names);
    let unused = states
        .find(|((state, title), name)| !is_redundant(title, state) && unescape(title) != **name);
    if let Some(((state, title), _)) = unused {
        let message = format!(
            "States are named by their ids. Their labels, such as “{}” on {}, are left out.",
            shortened(&unescape(title)),
            shortened(&state.id)
        );
        reporter.add_note(state.offset, message);
    }
}

/// Whether `title` adds nothing to the id, as `0` does to `s0`.
pub(super) fn is_redundant(title: &str, state: &State) -> bool {
    let number = state.id.trim_start_matches(|c: char| !c.is_ascii_digit());
    title.is_empty() || title == number || unescape(title) == state.id
}
