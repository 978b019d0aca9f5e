//! Setting names and captions, and guessing how wide they come out.

use std::cell::Cell;

use protocol::{Rich, Span, Style};

/// Fills a template's `{}` holes with anything that converts to [`Rich`].
///
/// Only the template is markup: `$B$` is italic, `«while»` bold, `_[x]` a subscript and `^[x]` a
/// superscript. What fills a hole is never read, so a user's name stays a name.
#[macro_export]
macro_rules! rich {
    ($template:expr $(, $hole:expr)* $(,)?) => {
        $crate::text::fill($template, vec![$($hole.into()),*])
    };
}

pub fn fill(template: &str, holes: Vec<Rich>) -> Rich {
    debug_assert_eq!(template.matches("{}").count(), holes.len(), "{template}");
    let mut holes = holes.into_iter();
    let mut out = Rich::default();
    for piece in template.split("{}") {
        push_markup(&mut out, piece);
        out.append(holes.next().unwrap_or_default());
    }
    out
}

fn push_markup(out: &mut Rich, mut rest: &str) {
    const MARKUP: [(&str, char, Style); 4] = [
        ("$", '$', Style::Italic),
        ("«", '»', Style::Bold),
        ("_[", ']', Style::Sub),
        ("^[", ']', Style::Sup),
    ];
    let first = |text: &str| {
        let found = MARKUP.into_iter().filter_map(|markup| Some((text.find(markup.0)?, markup)));
        found.min_by_key(|(at, _)| *at)
    };
    while let Some((at, (open, close, style))) = first(rest) {
        out.push(&rest[..at], Style::Plain);
        let inside = &rest[at + open.len()..];
        let (inside, after) = inside.split_once(close).unwrap_or((inside, ""));
        out.push(inside, style);
        rest = after;
    }
    out.push(rest, Style::Plain);
}

thread_local! {
    static IS_UNABRIDGED: Cell<bool> = const { Cell::new(false) };
}

/// The least number of items that a list keeps under `run_unabridged`. It is more than a figure
/// has nodes or arrows, and bounds the captions of models that are too large to draw.
const UNABRIDGED_ITEMS: usize = 1000;

/// Runs `render` without cutting names, lists or merged labels short, as an export needs.
///
/// The mode is ambient because every name in every picture passes through this module. What
/// `render` caches must not be shared with calls outside it.
pub fn run_unabridged<T>(render: impl FnOnce() -> T) -> T {
    struct RestoreMode(bool);

    impl Drop for RestoreMode {
        fn drop(&mut self) {
            IS_UNABRIDGED.set(self.0);
        }
    }

    let _guard = RestoreMode(IS_UNABRIDGED.replace(true));
    render()
}

pub fn is_unabridged() -> bool {
    IS_UNABRIDGED.get()
}

fn adjust_item_limit(limit: usize) -> usize {
    if is_unabridged() { limit.max(UNABRIDGED_ITEMS) } else { limit }
}

/// A longer name is cut short in pictures and captions.
const MAX_NAME_CHARS: usize = 40;

pub fn clipped(text: &str) -> String {
    match text.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) if !is_unabridged() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// Sets `s1'` as s₁′, and each part of `idle,w2` or `a/0` likewise.
pub fn name(raw: &str) -> Rich {
    let mut out = Rich::default();
    const SIGNS: [char; 4] = [',', '/', '[', ']'];
    for piece in clipped(raw).split_inclusive(SIGNS) {
        let part = piece.strip_suffix(SIGNS).unwrap_or(piece);
        let unprimed = part.trim_end_matches('\'');
        let stem = unprimed.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.ends_with(char::is_alphabetic) {
            out.push(stem, Style::Italic);
            out.push(&unprimed[stem.len()..], Style::Sub);
        } else {
            let has_letters = unprimed.contains(char::is_alphabetic);
            out.push(unprimed, if has_letters { Style::Italic } else { Style::Plain });
        }
        out.push(&"′".repeat(part.len() - unprimed.len()), Style::Plain);
        out.push(&piece[part.len()..], Style::Plain);
    }
    out
}

pub fn joined(items: impl IntoIterator<Item = Rich>, separator: &str) -> Rich {
    let mut out = Rich::default();
    for (index, item) in items.into_iter().enumerate() {
        out.push(if index == 0 { "" } else { separator }, Style::Plain);
        out.append(item);
    }
    out
}

/// At most `most` items with `separator` between them, and a sign of any that are left out.
pub fn cut_short(items: impl IntoIterator<Item = Rich>, most: usize, separator: &str) -> Rich {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(adjust_item_limit(most)).collect();
    joined(shown.into_iter().chain(left_out(items)), separator)
}

/// "… 7 more", or "…" if they would have to be counted. Nothing, if there are none.
pub fn left_out(mut rest: impl Iterator) -> Option<Rich> {
    match rest.size_hint() {
        (count @ 1.., Some(most)) if count == most => {
            Some(format!("… {} more", protocol::grouped(count)).into())
        }
        _ => rest.next().map(|_| "…".into()),
    }
}

/// "a, b and c", or past `most` items "a, b and 7 more".
pub fn listed(items: impl ExactSizeIterator<Item = Rich>, most: usize) -> Rich {
    let count = items.len();
    let most = adjust_item_limit(most);
    let mut shown: Vec<_> = items.take(if count > most { most - 1 } else { most }).collect();
    if count > most {
        shown.push(format!("{} more", protocol::grouped(count - shown.len())).into());
    }
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { rich!("{} and {}", joined(shown, ", "), last) }
}

/// Layout runs where there are no fonts, so this goes by classes of letter and errs on the wide side.
pub(crate) fn width(text: &Rich, size: f64) -> f64 {
    let advance = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 't' | 'I' | ' ' | ',' | '.' | ':' | ';' | '′' | '!' | '|' => 0.3,
        'r' | 's' | '(' | ')' | '[' | ']' | '-' => 0.39,
        '@' | 'm' | 'w' | 'M' | 'W' => 0.85,
        'Ж' | 'М' | 'Ф' | 'Ш' | 'Щ' | 'Ы' | 'Ю' | 'Љ' | 'Њ' => 1.0,
        'ж' | 'м' | 'т' | 'ф' | 'ш' | 'щ' | 'ы' | 'ю' | 'љ' | 'њ' | 'ω' | 'ώ' => 0.85,
        'A'..='Z' | 'À'..='Þ' | 'Ά'..='Ω' | 'Ѐ'..='Я' => 0.7,
        '≤' | '≥' | '<' | '>' | '=' | '−' => 0.72,
        '\u{2000}'.. => 1.0,
        _ => 0.53,
    };
    let span = |Span(words, style, _): &Span| {
        let scale = if matches!(style, Style::Sub | Style::Sup) { 0.7 } else { 1.0 };
        words.chars().map(advance).sum::<f64>() * scale
    };
    text.0.iter().map(span).sum::<f64>() * size
}

#[cfg(test)]
mod tests {
    use protocol::markup::rich as html;

    use super::*;

    #[test]
    fn names_get_subscripts_and_primes() {
        assert_eq!(html(&name("s12''")), "<i>s</i><sub>12</sub>′′");
        assert_eq!(html(&name("idle,w2")), "<i>idle</i>,<i>w</i><sub>2</sub>");
        assert_eq!(html(&name("17")), "17");
    }

    #[test]
    fn only_the_template_is_markup() {
        let text = rich!("«if» $B$_[1] is {}", "$<b>{}$");
        assert_eq!(html(&text), "<b>if</b> <i>B</i><sub>1</sub> is $&lt;b&gt;{}$");
    }

    #[test]
    fn long_lists_are_cut() {
        let list = |count: usize| listed((0..count).map(|n| n.to_string().into()), 3).plain();
        assert_eq!([list(1), list(3), list(9)], ["0", "0, 1 and 2", "0, 1 and 7 more"]);
        let numbers = |count: usize| (0..count).map(|n| Rich::from(n.to_string()));
        assert_eq!(cut_short(numbers(2), 2, " ").plain(), "0 1");
        assert_eq!(cut_short(numbers(2002), 2, " ").plain(), "0 1 … 2,000 more");
        assert_eq!(cut_short(numbers(3).filter(|_| true), 2, " ").plain(), "0 1 …");
    }
}
