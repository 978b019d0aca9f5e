//! The tokens of the DOT language.

use std::borrow::Cow;

use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, take_till, take_until, take_while};

/// As typed, without its quotes or brackets, and with its escapes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Id<'a> {
    pub text: Cow<'a, str>,
    pub is_html: bool,
    /// A slice of the file.
    pub raw: &'a str,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Id(Id<'a>),
    Sign(&'a str),
    End,
}

/// Returns the white space and comments at the start of `input`, and the token after them.
pub(super) fn read_token<'a>(input: &mut &'a str) -> (&'a str, Token<'a>) {
    (blanks.take(), token).parse_next(input).unwrap_or(("", Token::End))
}

type Lexed<T> = Result<T, EmptyError>;

fn blanks(input: &mut &str) -> Lexed<()> {
    let comment = alt((
        preceded(alt(("//", "#")), take_till(0.., ['\n', '\r'])),
        delimited("/*", take_until(0.., "*/"), "*/"),
    ));
    repeat(0.., alt((take_while(1.., |c: char| c.is_whitespace() || c == '\u{FEFF}'), comment)))
        .parse_next(input)
}

fn quoted<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let inside =
        repeat::<_, _, (), _, _>(0.., alt((take_till(1.., ['"', '\\']), ('\\', any).take())));
    delimited('"', inside.take(), '"').parse_next(input)
}

fn html<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let mut depth = 1;
    let inside = input.strip_prefix('<').ok_or(EmptyError)?;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    };
    let end = inside.bytes().position(closes).ok_or(EmptyError)?;
    *input = &inside[end + 1..];
    Ok(&inside[..end])
}

fn token<'a>(input: &mut &'a str) -> Lexed<Token<'a>> {
    let id = |is_html| {
        move |(text, raw): (&'a str, _)| Token::Id(Id { text: text.into(), is_html, raw })
    };
    let word = |c: char| {
        c.is_ascii_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || c.is_whitespace())
    };
    alt((
        alt(("->", "--")).map(Token::Sign),
        (winnow::combinator::opt('-'), take_while(1.., word)).take().with_taken().map(id(false)),
        quoted.with_taken().map(id(false)),
        html.with_taken().map(id(true)),
        any.take().map(Token::Sign),
    ))
    .parse_next(input)
}
