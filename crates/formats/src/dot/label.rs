//! The text of a label. It is split before its escapes are decoded, so an escaped separator is
//! part of a name.

use std::borrow::Cow;

use super::lexer::Id;
use crate::brackets::{find_outside_brackets, split_outside_brackets};
use crate::normalize;

/// A zero-width space. It stands for an empty name where a blank would be taken for none.
pub(super) const EMPTY_NAME: &str = "&#8203;";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Label<'a> {
    pub text: Cow<'a, str>,
    pub is_html: bool,
}

impl<'a> From<&Id<'a>> for Label<'a> {
    fn from(id: &Id<'a>) -> Self {
        Self { text: id.text.clone(), is_html: id.is_html }
    }
}

impl Label<'_> {
    /// Its lines that are not blank, trimmed and still escaped.
    pub fn split_lines(&self) -> Vec<String> {
        let split = if self.is_html { split_html_lines } else { split_quoted_lines };
        let lines = split(&self.text);
        let trimmed = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
        trimmed.map(str::to_owned).collect()
    }
}

/// Decodes backslash escapes and HTML entities. The result is one line.
pub(super) fn unescape(text: &str) -> String {
    if text == EMPTY_NAME {
        return String::new();
    }
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        match (c, characters.clone().next()) {
            ('\\', Some('"' | '\\')) => plain.extend(characters.next()),
            ('\\', Some('\n')) => _ = characters.next(),
            _ => plain.push(c),
        }
    }
    normalize(&html_escape::decode_html_entities(&plain)).replace(['\n', '\r'], " ")
}

/// The items of a label that lists several, one a line or between commas. They are still escaped.
pub(super) fn split_items(lines: &[String]) -> Vec<&str> {
    let mut items = Vec::new();
    for line in lines {
        let listed = split_outside_brackets(line.strip_suffix(',').unwrap_or(line), ",");
        // In a label such as "," the comma is the symbol itself.
        if listed.iter().any(|item| item.trim().is_empty()) {
            items.push(line.as_str());
        } else {
            items.extend(listed.into_iter().map(str::trim));
        }
    }
    items
}

/// Each output with its inputs, or `None` if the label is not that of a Mealy machine.
pub(super) fn parse_mealy_label(lines: &[String]) -> Option<Vec<(Vec<String>, String)>> {
    let pairs: Vec<_> = match lines {
        // The inputs stand above the output, which may have slashes of its own.
        [inputs, output] if split_at_slash(inputs).is_none() => vec![(&**inputs, &**output)],
        _ => {
            let pairs = lines.iter().flat_map(|line| split_pairs(line));
            pairs.map(split_at_slash).collect::<Option<_>>()?
        }
    };
    let mut groups = Vec::new();
    for (inputs, output) in pairs {
        let listed = split_outside_brackets(inputs, ",").into_iter();
        let inputs = listed.flat_map(|inputs| split_outside_brackets(inputs, " | ")).map(str::trim);
        let inputs = inputs.map(|input| (!input.is_empty()).then(|| unescape(input)));
        groups.push((inputs.collect::<Option<_>>()?, unescape(output.trim())));
    }
    (!groups.is_empty()).then_some(groups)
}

/// `a/0, b/1` is two pairs; `a, b/0` and `a/0, 1` are one.
fn split_pairs(line: &str) -> Vec<&str> {
    let split_list = |separator| {
        let mut parts = split_outside_brackets(line, separator);
        parts.pop_if(|last| last.is_empty());
        let is_list = parts.len() > 1 && parts.iter().all(|part| split_at_slash(part).is_some());
        is_list.then_some(parts)
    };
    // A semicolon also ends an HTML entity.
    let separators: &[_] = if line.contains('&') { &[",", " | "] } else { &[",", " | ", ";"] };
    separators.iter().copied().find_map(split_list).unwrap_or_else(|| vec![line])
}

/// A slash between spaces binds more loosely than one without.
pub(super) fn split_at_slash(text: &str) -> Option<(&str, &str)> {
    [" / ", "/"].into_iter().find_map(|separator| split_once(text, separator))
}

fn split_once<'t>(text: &'t str, separator: &str) -> Option<(&'t str, &'t str)> {
    let index = find_outside_brackets(text, separator).next()?;
    Some((&text[..index], &text[index + separator.len()..]))
}

/// A state's name and output, from `q | out`, the record `{ q | out }` or `q / out`.
pub(super) fn parse_moore_label(text: &str) -> Option<(&str, String)> {
    let record = text.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
    let (name, output) = split_once(text, "|")
        .or_else(|| split_at_slash(text))
        .or_else(|| split_once(record?, "|"))?;
    Some((name.trim(), unescape(output.trim())))
}

/// A state's name and atomic propositions, from a label that ends in a set.
pub(super) fn parse_set_label(text: &str) -> Option<(String, Vec<String>)> {
    // A record's label escapes its braces.
    let text = text.replace("\\{", "{").replace("\\}", "}").replace(['∅', 'Ø'], "{}");
    // The outer braces of a record with several fields are not a set.
    let record = text.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
    let fields = record.filter(|inner| inner.contains('|')).map_or(text.as_str(), str::trim);
    let (name, members) = fields.strip_suffix('}')?.split_once('{')?;
    let name = name.trim_end_matches([' ', '\n', ':', '|']);
    Some((name.to_owned(), parse_propositions(members)))
}

pub(super) fn parse_propositions(list: &str) -> Vec<String> {
    let unquote = |item: &str| {
        let inner = ["\\\"", "'"]
            .into_iter()
            .find_map(|quote| item.strip_prefix(quote)?.strip_suffix(quote));
        unescape(inner.unwrap_or(item))
    };
    let items = list.lines().flat_map(|line| split_outside_brackets(line, ","));
    items.map(str::trim).filter(|item| !item.is_empty()).map(unquote).collect()
}

fn split_quoted_lines(text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        let last = lines.len() - 1;
        match (c, if c == '\\' { characters.next() } else { None }) {
            ('\n' | '\r', _) | (_, Some('n' | 'l' | 'r')) => lines.push(String::new()),
            // A backslash at the end of a line continues it.
            (_, Some('\n' | '\r')) => {
                characters = characters.as_str().trim_start_matches('\n').chars()
            }
            (c, escaped) => lines[last].extend([c].into_iter().chain(escaped)),
        }
    }
    lines
}

/// A line for each `<br/>` and each row of a table, whose cells are set apart by spaces.
fn split_html_lines(text: &str) -> Vec<String> {
    let mut pieces = text.split('<');
    let mut lines = vec![pieces.next().unwrap_or_default().to_owned()];
    for (tag, after) in pieces.filter_map(|piece| piece.split_once('>')) {
        let name = tag.split([' ', '/']).next().unwrap_or_default().to_ascii_lowercase();
        lines.extend(matches!(name.as_str(), "br" | "tr").then(String::new));
        let last = lines.len() - 1;
        lines[last].extend([if name == "td" { " " } else { "" }, after]);
    }
    // A backslash means nothing in HTML, and must outlast the reading of escapes.
    lines.iter().map(|line| line.replace('\\', "\\\\")).collect()
}
