//! Warnings about text that reads, but is probably not what its author meant.

use model::TransitionSystem;
use protocol::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

use super::lexer::Name;
use crate::source::{Diagnostics, listed, shortened};

/// A larger model was written by a program, which makes no slips of this kind.
pub(super) const MAX_STATES: usize = 5_000;
const MAX_LOOK_ALIKES: usize = 20;

pub(super) fn warning(name: &Name, message: String) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..name.error(message) }
}

/// Names that differ only in case, `_` or subscripts.
pub(super) fn look_alikes(names: &[Name], diagnostics: &mut Diagnostics) {
    let mut seen = FxHashMap::default();
    let clashes = names.iter().filter_map(|name| {
        let first: &Name = seen.entry(skeleton(name.as_str())).or_insert(name);
        (first.text != name.text).then_some((first, name))
    });
    for (first, name) in clashes.take(MAX_LOOK_ALIKES) {
        let message = format!(
            "{} and {} (line {}) look alike, but are different names.",
            shortened(name.as_str()),
            shortened(first.as_str()),
            first.line.number
        );
        let label = format!("Write “{}”", shortened(first.raw));
        diagnostics.push(warning(name, message).mended(
            label,
            name.line.place(name.raw),
            first.raw,
        ));
    }
}

fn skeleton(name: &str) -> String {
    let plain = |c: char| match c {
        '₀'..='₉' => char::from(b'0' + (c as u32 - '₀' as u32) as u8),
        _ => c,
    };
    // Between digits, `_` separates numbers: s1_12 is not s11_2.
    let between_digits = |at: usize| {
        name[..at].ends_with(char::is_numeric) && name[at + 1..].starts_with(char::is_numeric)
    };
    let kept = name.char_indices().filter(|&(at, c)| c != '_' || between_digits(at));
    kept.flat_map(|(_, c)| plain(c).to_lowercase()).collect()
}

pub(super) fn unreachable(system: &TransitionSystem, mentions: &[Name], out: &mut Diagnostics) {
    let reachable = system.reachable();
    let lost = mentions.iter().zip(reachable).filter(|(_, reachable)| !reachable);
    let lost: Vec<_> = lost.map(|(name, _)| name).collect();
    if let Some(first) = lost.first() {
        let names = listed(lost.iter().map(|name| name.as_str()));
        out.push(warning(first, format!("No path from an initial state leads to {names}.")));
    }
}
