//! One line to tokens. Typographic forms (`→`, `′`, curly quotes) become their plain ones here,
//! and names are normalised to NFC.

use std::borrow::Cow;

use protocol::Diagnostic;
use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_while};

use crate::normalize;
use crate::source::Line;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind<'a> {
    Word(Cow<'a, str>),
    Quoted(String),
    Arrow,
    /// Any other single character.
    Sign(char),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind<'a>,
    /// As typed: a slice of the line.
    pub raw: &'a str,
}

/// A name with its place.
#[derive(Clone)]
pub(super) struct Name<'a> {
    pub text: Cow<'a, str>,
    pub raw: &'a str,
    pub line: Line<'a>,
}

impl Name<'_> {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.line.error(self.raw, message)
    }

    /// In quotes, only the exact spelling counts.
    pub fn is_tau(&self) -> bool {
        self.text == "tau" || self.raw == "τ" || self.raw.eq_ignore_ascii_case("tau")
    }

    pub fn is_delta(&self) -> bool {
        self.text == "delta" || self.raw == "δ" || self.raw.eq_ignore_ascii_case("delta")
    }
}

const PRIMES: [char; 6] = ['′', '″', '‴', '’', '‘', '´'];
const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];

/// Whether a character stands for itself in an unquoted name.
pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '\'' || unicode_ident::is_xid_continue(c)
}

/// Spaces, and the invisible characters that come along when text is pasted.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')
}

/// The tokens before any comment, without a closing `;`.
pub(super) fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut rest = line;
    let mut tokens = Vec::new();
    let mut next = preceded(take_while(0.., is_blank), token.with_taken());
    while let Ok((kind, raw)) = next.parse_next(&mut rest)
        && kind != TokenKind::Sign('#')
    {
        // Without this, each further quote would search the rest of the line again.
        let unclosed = matches!(kind, TokenKind::Sign(c) if is_quote(c));
        tokens.push(Token { kind, raw });
        if unclosed {
            break;
        }
    }
    tokens.pop_if(|last| last.kind == TokenKind::Sign(';'));
    tokens
}

pub(super) fn is_quote(c: char) -> bool {
    c == '"' || CURLY_QUOTES.contains(&c)
}

fn token<'a>(input: &mut &'a str) -> Result<TokenKind<'a>, EmptyError> {
    alt((
        take_while(1.., |c| is_name_char(c) || PRIMES.contains(&c)).map(word),
        alt(("->", "→", "⟶", "–>", "−>")).value(TokenKind::Arrow),
        quoted(|c| c == '"').map(TokenKind::Quoted),
        quoted(is_quote).map(TokenKind::Quoted),
        any.map(TokenKind::Sign),
    ))
    .parse_next(input)
}

fn word(raw: &str) -> TokenKind<'_> {
    if !raw.contains(PRIMES) {
        return TokenKind::Word(normalize(raw));
    }
    let plain = normalize(raw).replace('″', "''").replace('‴', "'''").replace(PRIMES, "'");
    TokenKind::Word(plain.into())
}

/// A backslash before anything but a quote or a backslash is itself.
fn quoted<'a>(is_end: fn(char) -> bool) -> impl Parser<&'a str, String, EmptyError> {
    let escaped = preceded('\\', one_of(['"', '\\']));
    delimited(one_of(is_end), repeat(0.., alt((escaped, none_of(is_end)))), one_of(is_end))
        .map(|text: String| normalize(&text).into_owned())
}
