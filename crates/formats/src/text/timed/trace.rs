//! A timed trace that a student typed, such as `coin 1.5 tea`.

use model::Ratio;

use crate::source::{Line, shortened};
use crate::text::lexer::{Token, TokenKind, tokens};
use crate::text::number;
use crate::text::statement::span;

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Each action with the delay before it, and then any last delay.
pub fn timed_trace(text: &str) -> Result<Vec<(Ratio, Option<String>)>, String> {
    let (all, mut delay, mut trace) = (tokens(text), None::<Ratio>, Vec::new());
    // A comma between digits stays in its number, to be refused.
    let joins = |token: &Token| {
        let (before, after) = text.split_at(Line::offset(text, token.raw));
        matches!(token.raw, "." | "/" | "-")
            || token.raw == "," && before.ends_with(is_digit) && after[1..].starts_with(is_digit)
    };
    let touches = |a: &Token, b: &Token| {
        Line::offset(text, a.raw) + a.raw.len() == Line::offset(text, b.raw)
            && (joins(a) || joins(b))
    };
    for word in all.chunk_by(touches) {
        let raw = span(Line { number: 1, text }, &word[0], &word[word.len() - 1]);
        match (&word[0].kind, word.len()) {
            (TokenKind::Sign(',' | '·' | '(' | ')'), 1) => {}
            (TokenKind::Quoted(name), 1) => {
                trace.push((delay.take().unwrap_or_default(), Some(name.clone())))
            }
            (TokenKind::Word(name), 1) if !name.starts_with(is_digit) => {
                trace.push((delay.take().unwrap_or_default(), Some(name.to_string())))
            }
            _ => match number(raw) {
                Ok(more) if more >= Ratio::ZERO => *delay.get_or_insert_default() += more,
                _ => {
                    return Err(format!(
                        "“{}” is neither an action nor a delay such as 2, 1.5 or 3/2.",
                        shortened(raw)
                    ));
                }
            },
        }
    }
    trace.extend(delay.map(|delay| (delay, None)));
    Ok(trace)
}
