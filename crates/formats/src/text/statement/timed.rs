//! The statements of a timed model, and guards.

use model::Order;
use protocol::Diagnostic;

use super::{Cursor, Heading, Names, Statement};
use crate::source::Line;
use crate::text::lexer::{Name, Token, TokenKind, tokens};
use crate::text::number::Number;

/// Which side is the clock is known only once the constants are.
#[derive(Clone, Copy)]
pub(in crate::text) struct Comparison<'a> {
    pub left: Number<'a>,
    pub order: Order,
    pub right: Number<'a>,
}

pub(in crate::text) struct Guard<'a> {
    /// A disjunction of conjunctions.
    pub cases: Vec<Vec<Comparison<'a>>>,
    /// As typed.
    pub raw: &'a str,
    pub line: Line<'a>,
}

/// What follows an edge's colon.
pub(in crate::text) struct Timing<'a> {
    pub action: Name<'a>,
    pub guard: Option<Guard<'a>>,
    pub reset: Option<Name<'a>>,
}

fn is_word(token: &Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.raw.eq_ignore_ascii_case(word))
}

const AND: &[&str] = &["and", "&", "∧", ","];
const OR: &[&str] = &["or", "|", "∨"];
const SIGNS: &[&str] = &["<", ">", "=", "≤", "≥", "⩽", "⩾", "!", "≠", ":"];

/// A guard that a student typed as an answer.
pub(in crate::text) fn guard(text: &str) -> Result<Guard<'_>, Diagnostic> {
    let (mut tokens, line) = (tokens(text), Line { number: 1, text });
    tokens.retain(|token| !matches!(token.raw, "[" | "]" | "(" | ")"));
    let mut cursor = Cursor { line, heading: Heading::Timed, tokens: &tokens, next: 0 };
    let guard = cursor.guard()?;
    if cursor.peek().is_some() { Err(cursor.expected("“and” or “or”")) } else { Ok(guard) }
}

impl<'a> Cursor<'_, 'a> {
    pub(super) fn duration(&mut self) -> Result<Statement<'a>, Diagnostic> {
        let actions = self.names("an action")?;
        self.sign('=', "“=” and a number")?;
        Ok(Statement::Duration { actions, value: self.number(|_| false)? })
    }

    pub(super) fn conditions(&mut self, locations: Names<'a>) -> Result<Statement<'a>, Diagnostic> {
        let is_empty = self.eat(&TokenKind::Sign('∅'));
        if !is_empty {
            self.sign('{', "conditions such as {x >= 1}")?;
        }
        let guard = self.guard()?;
        if !is_empty {
            self.sign('}', "“,” or “}”")?;
        }
        Ok(Statement::Conditions { locations, guard })
    }

    pub(super) fn timings(&mut self, hops: Vec<Names<'a>>) -> Result<Statement<'a>, Diagnostic> {
        self.sign(':', "“:” and an action")?;
        let mut timings = vec![self.timing()?];
        while self.eat(&TokenKind::Sign(',')) {
            let timing = self.timing()?;
            // `reset x, y` must not pass for a second edge on the action y.
            if timings[timings.len() - 1].reset.is_some()
                && timing.guard.is_none()
                && timing.reset.is_none()
            {
                return Err(timing.action.error(
                    "An edge resets at most one clock. If this is another action, give it a line \
                     of its own.",
                ));
            }
            timings.push(timing);
        }
        Ok(Statement::Timings { hops, timings })
    }

    fn timing(&mut self) -> Result<Timing<'a>, Diagnostic> {
        let mut timing = Timing { action: self.name("an action")?, guard: None, reset: None };
        loop {
            if timing.guard.is_none() && self.eat(&TokenKind::Sign('[')) {
                timing.guard = Some(self.guard()?);
                self.sign(']', "“and” or “]”")?;
            } else if timing.reset.is_none() && self.eat_words(&["reset"]) {
                timing.reset = Some(self.name("a clock")?);
            } else {
                return Ok(timing);
            }
        }
    }

    /// Takes `&&` as one.
    fn eat_words(&mut self, words: &[&str]) -> bool {
        let found = self.peek().is_some_and(|token| is_word(token, words));
        let is_doubled = found
            && matches!(
                self.tokens[self.next..],
                [Token { raw: "&", .. }, Token { raw: "&", .. }, ..]
                    | [Token { raw: "|", .. }, Token { raw: "|", .. }, ..]
            );
        self.next += usize::from(found) + usize::from(is_doubled);
        found
    }

    fn guard(&mut self) -> Result<Guard<'a>, Diagnostic> {
        let (start, mut cases) = (self.next, vec![Vec::new()]);
        if self.eat_words(&["false", "never"]) {
            cases.clear();
        } else if !self.eat_words(&["true", "always"])
            && self.peek().is_some_and(|token| !matches!(token.raw, "]" | "}"))
        {
            loop {
                let chain = self.chain()?;
                cases.last_mut().into_iter().for_each(|case| case.extend(&chain));
                if self.eat_words(OR) {
                    cases.push(Vec::new());
                } else if !self.eat_words(AND) {
                    break;
                }
            }
        }
        let raw = if self.next > start {
            super::span(self.line, &self.tokens[start], &self.tokens[self.next - 1])
        } else {
            self.line.text
        };
        Ok(Guard { cases, raw, line: self.line })
    }

    /// `1 <= x < 6`, perhaps in brackets.
    fn chain(&mut self) -> Result<Vec<Comparison<'a>>, Diagnostic> {
        let is_bracketed = self.eat(&TokenKind::Sign('('));
        let ends = |token: &Token| {
            [AND, OR, SIGNS, &["]", "}", "reset"]].iter().any(|words| is_word(token, words))
                || is_bracketed && token.raw == ")"
        };
        let (mut left, mut chain) = (self.number(ends)?, Vec::new());
        while let Some(orders) = self.orders()? {
            let right = self.number(ends)?;
            chain.extend(orders.iter().map(|&order| Comparison { left, order, right }));
            left = right;
        }
        if is_bracketed {
            self.sign(')', "“)” after one comparison")?;
        }
        if chain.is_empty() {
            Err(left.error("Expected a comparison, such as x >= 2 or 1 <= x < 6."))
        } else {
            Ok(chain)
        }
    }

    fn orders(&mut self) -> Result<Option<&'static [Order]>, Diagnostic> {
        let signs: Vec<_> =
            self.tokens[self.next..].iter().take_while(|token| is_word(token, SIGNS)).collect();
        let (Some(first), Some(last)) = (signs.first(), signs.last()) else { return Ok(None) };
        self.next += signs.len();
        Ok(Some(match signs.iter().map(|token| token.raw).collect::<String>().as_str() {
            "<" => &[Order::Below],
            ">" => &[Order::Above],
            "<=" | "≤" | "⩽" | "=<" => &[Order::AtMost],
            ">=" | "≥" | "⩾" => &[Order::AtLeast],
            "=" | "==" => &[Order::AtLeast, Order::AtMost],
            _ => {
                return Err(self.line.error(
                    super::span(self.line, first, last),
                    "A guard compares by <, <=, =, >= or >. A reset goes after it, as in “[x < 2] \
                     reset x”.",
                ));
            }
        }))
    }
}
