//! Model text without the parts that have no meaning for the model.

use super::lexer::{TokenKind, tokens};
use crate::source::{Line, lines};

/// Drops comments, and the lines that are then blank.
pub fn strip_comments(text: &str) -> String {
    let mut result = String::new();
    for line in lines(text) {
        if let Some(last) = tokens(line.text).last() {
            result.push_str(&line.text[..Line::offset(line.text, last.raw) + last.raw.len()]);
            result.push('\n');
        }
    }
    result
}

/// The tokens of `text` in order, without comments and without the `at` lines that position states.
pub fn strip_layout(text: &str) -> String {
    let mut words = Vec::new();
    for line in lines(text) {
        let tokens = tokens(line.text);
        let is_position = matches!(&tokens[..], [first, .., last] if first.raw == "at" && last.raw == ")")
            && tokens.iter().all(|token| token.kind != TokenKind::Arrow);
        if !is_position {
            words.extend(tokens.iter().map(|token| token.raw));
        }
    }
    words.join(" ")
}
