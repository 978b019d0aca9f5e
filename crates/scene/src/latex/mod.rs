//! Text for pdfLaTeX, whatever it holds.

mod characters;
mod letters;

use protocol::{Rich, Span, Style};

use crate::palette::line;
use characters::escape_character;
use letters::Face;

pub(crate) const PACKAGES: &str = "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n";

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙᵢ";
const SCRIPT_BASES: &str = "0123456789+−=()ni";

pub(crate) fn rich(text: &Rich) -> String {
    let spans = extract_scripts(text);
    let mut spans = spans.iter().peekable();
    let mut out = String::new();
    while let Some(span) = spans.next() {
        let is_stacked = |next: &&Span| {
            matches!((span.1, next.1), (Style::Sup, Style::Sub) | (Style::Sub, Style::Sup))
        };
        match spans.next_if(is_stacked) {
            Some(next) => out += &format!("${{}}{}{}$", write_script(span), write_script(next)),
            None => out += &write_span(span),
        }
    }
    out
}

/// Turns characters such as `¹` and `₂` into spans of their own style.
fn extract_scripts(text: &Rich) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for Span(words, style, tone) in &text.0 {
        for character in words.chars() {
            let (character, style) = find_script_base(character).unwrap_or((character, *style));
            match spans.last_mut() {
                Some(last) if last.1 == style && last.2 == *tone => last.0.push(character),
                _ => spans.push(Span(character.to_string(), style, *tone)),
            }
        }
    }
    spans
}

fn find_script_base(character: char) -> Option<(char, Style)> {
    [(SUPERSCRIPTS, Style::Sup), (SUBSCRIPTS, Style::Sub)].into_iter().find_map(
        |(scripts, style)| {
            let mut pairs = scripts.chars().zip(SCRIPT_BASES.chars());
            Some((pairs.find(|(script, _)| *script == character)?.1, style))
        },
    )
}

fn write_span(span: &Span) -> String {
    let (open, close) = match span.1 {
        Style::Plain => ("", ""),
        Style::Italic => ("\\textit{", "}"),
        Style::Barred => ("$\\overline{\\textit{", "}}$"),
        Style::DoubleBarred => ("$\\overline{\\overline{\\textit{", "}}}$"),
        Style::Bold => ("\\textbf{", "}"),
        Style::Sub => ("\\textsubscript{", "}"),
        Style::Sup => ("\\textsuperscript{", "}"),
    };
    apply_tone(span, format!("{open}{}{close}", escape_words(span)))
}

/// One of two stacked scripts, in math mode.
fn write_script(span: &Span) -> String {
    let operator = if span.1 == Style::Sub { '_' } else { '^' };
    format!("{operator}{{\\scalebox{{0.7}}{{{}}}}}", apply_tone(span, escape_words(span)))
}

fn escape_words(Span(words, style, _): &Span) -> String {
    let face = match style {
        Style::Italic | Style::Barred | Style::DoubleBarred => Face::Italic,
        Style::Bold => Face::Bold,
        Style::Plain | Style::Sub | Style::Sup => Face::Roman,
    };
    let mut out = String::new();
    let mut rest = words.as_str();
    while let Some(character) = rest.chars().next() {
        let (word, after) = letters::split_cyrillic(rest);
        if word.is_empty() {
            out += &escape_character(character, face);
            rest = &rest[character.len_utf8()..];
        } else {
            out += &letters::write_cyrillic(word, face);
            rest = after;
        }
    }
    out
}

fn apply_tone(span: &Span, text: String) -> String {
    let Some(tone) = span.2 else { return text };
    let [_, red, green, blue] = line(tone).to_be_bytes();
    format!("\\textcolor[RGB]{{{red},{green},{blue}}}{{{text}}}")
}
