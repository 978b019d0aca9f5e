//! Notation from other tools and from the blackboard. Each gets an error that says how it is
//! written here, and a mend. A mend is offered only if the mended line reads.

use protocol::Diagnostic;

use super::lexer::{Token, TokenKind, tokens};
use super::statement::{Heading, parse, span};
use crate::source::{Line, shortened};

/// Given a statement's text, the advice and the statement as it should be.
type Habit = fn(&str) -> Option<(&'static str, String)>;

const HABITS: [Habit; 15] = [
    comment,
    assigned_reset,
    bare_guard,
    bare_definition,
    sign_behind,
    other_probability,
    action_in_arrow,
    other_arrow,
    labelling_function,
    other_keyword,
    bare_labels,
    nameless_header,
    action_with_signs,
    several_statements,
    lone_states,
];

/// Longer lines are written by programs, which have no habits.
const MAX_LINE_BYTES: usize = 2000;

pub(super) fn recognise(line: Line, heading: Heading) -> Option<Diagnostic> {
    let text = statement_text(line).filter(|text| text.len() <= MAX_LINE_BYTES)?;
    if let Some(message) = other_language(text) {
        return Some(line.error(text, message));
    }
    let reads =
        |mended: &str| mended.lines().all(|text| parse(Line { number: 1, text }, heading).is_ok());
    // Quotes would make a broken guard part of its action's name.
    let swallows_guard = |mended: &str| {
        heading == Heading::Timed
            && text.contains('[')
            && mended.contains('"')
            && !text.contains('"')
    };
    let mut mends = HABITS.iter().filter_map(|habit| habit(text));
    let (advice, mended) = mends.find(|(_, mended)| reads(mended) && !swallows_guard(mended))?;
    let label = match mended.contains('\n') {
        true => "Split the line".to_owned(),
        false => format!("Write “{}”", shortened(&mended)),
    };
    Some(line.error(text, advice).mended(label, line.place(text), mended))
}

/// A line without its indentation and its comment.
pub(super) fn statement_text(line: Line<'_>) -> Option<&str> {
    let tokens = tokens(line.text);
    Some(span(line, tokens.first()?, tokens.last()?))
}

pub(super) fn has_action_in_arrow(line: Line) -> bool {
    action_in_arrow(line.text).is_some()
}

fn other_language(text: &str) -> Option<String> {
    let (word, rest) = text.split_once([' ', '\t', '('])?;
    if rest.contains([':', '→']) || rest.contains("->") {
        return None;
    }
    match word.to_ascii_lowercase().as_str() {
        "des" => Some("This looks like an .aut file. Set the format to Aldebaran (.aut).".into()),
        "digraph" => Some("This looks like a DOT file. Set the format to DOT.".into()),
        ".i" | ".o" => Some("This looks like a KISS2 file. Set the format to KISS2.".into()),

        _ => None,
    }
}

fn comment(text: &str) -> Option<(&'static str, String)> {
    let marker = ["//", "%"].into_iter().find(|marker| text.contains(marker))?;
    Some(("A comment starts with #.", text.replacen(marker, "#", 1)))
}

fn bare_definition(text: &str) -> Option<(&'static str, String)> {
    let (name, value) = text.split_once(":=").or(text.split_once('='))?;
    let name = name.split_whitespace().last().filter(|_| other_keyword(text).is_none())?;
    let is_number = super::number(value).is_ok();
    is_number
        .then(|| ("A number gets its name with let.", format!("let {name} = {}", value.trim())))
}

fn sign_behind(text: &str) -> Option<(&'static str, String)> {
    let turned = |word: &str| match word.trim_end_matches(',').strip_suffix(['?', '!']) {
        Some(name) => format!("{}{name}{}", &word[name.len()..][..1], &word[name.len() + 1..]),
        None => word.to_owned(),
    };
    let (before, actions) = text.split_once(':')?;
    let words: Vec<_> = actions.split_whitespace().collect();
    let mended: Vec<_> = words.iter().map(|word| turned(word)).collect();
    (mended != words).then(|| {
        ("An action's ? or ! comes before its name.", format!("{before}: {}", mended.join(" ")))
    })
}

fn other_probability(text: &str) -> Option<(&'static str, String)> {
    let (transition, label) = text.split_once(':').filter(|_| !text.contains('@'))?;
    let (action, number) = label.trim().split_once([' ', '(', '[', '/', ':'])?;
    let number = number.trim_matches([' ', '(', ')', '[', ']', '/', ':', '=']);
    super::number(number).ok()?;
    Some((
        "A probability comes after the action and an @.",
        format!("{transition}: {action} @ {number}"),
    ))
}

fn action_in_arrow(text: &str) -> Option<(&'static str, String)> {
    let (before, target) = text.split_once("->").or(text.split_once('→'))?;
    let (source, action) = before.split_once('-')?;
    let action = action.trim_matches(['-', ' ', '[', ']', '(', ')']);
    let mended = format!("{} -> {} : {action}", source.trim(), target.trim());
    (!action.is_empty()).then_some(("An action comes after the target state and a colon.", mended))
}

fn other_arrow(text: &str) -> Option<(&'static str, String)> {
    let arrows = ["--->", "-->", "==>", "=>", "- >", "—>", "⇒", "~>"];
    let arrow = arrows.into_iter().find(|arrow| text.contains(arrow))?;
    Some(("An arrow is written ->.", text.replace(arrow, "->")))
}

fn labelling_function(text: &str) -> Option<(&'static str, String)> {
    let (state, labels) = text.split_once(":=").or(text.split_once('='))?;
    let state = state.trim();
    let state = state.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or(state);
    let mended = format!("{} : {}", state.trim(), labels.trim());
    let is_labelling = other_keyword(text).is_none();
    is_labelling.then_some(("A state's labels come after a colon.", mended))
}

fn other_keyword(text: &str) -> Option<(&'static str, String)> {
    let (word, rest) = text.split_once([' ', '\t', ':', '='])?;
    let rest = rest.trim_start_matches([' ', '\t', ':', '=']);
    let (advice, keyword) = match word.to_ascii_lowercase().as_str() {
        "init" | "initial" | "start" => ("Initial states follow the word init.", "init"),
        "state" | "states" => ("States are listed after the word state.", "state"),
        "hide" => ("Hidden actions follow the word hide.", "hide"),
        "observe" => ("Observed labels follow the word observe.", "observe"),
        "path" => ("A path's states follow the word path.", "path"),
        "fault" | "faults" => ("Fault states follow the word fault.", "fault"),
        "discount" | "gamma" | "γ" => ("The discount follows the word discount.", "discount"),
        "port" => {
            return rest.split_once([' ', '=']).map(|(port, actions)| {
                (
                    "A port's actions come after a colon.",
                    format!("port {port} : {}", actions.trim_start_matches([' ', '='])),
                )
            });
        }
        other => ("A model's name follows its kind.", Heading::from_keyword(other)?.keyword()),
    };
    Some((advice, format!("{keyword} {rest}")))
}

fn bare_labels(text: &str) -> Option<(&'static str, String)> {
    let (states, labels) = text.split_once([':', '{', '['])?;
    let labels = labels.split([' ', '\t', ',', '{', '}', '[', ']']).filter(|word| !word.is_empty());
    let mended = format!("{} : {{{}}}", states.trim(), labels.collect::<Vec<_>>().join(", "));
    Some(("Labels go after a colon, in braces, with commas between them.", mended))
}

fn nameless_header(text: &str) -> Option<(&'static str, String)> {
    let (kind, name) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    Heading::from_keyword(kind).map(|_| match name.trim() {
        "" => ("A model needs a name.", format!("{kind} my_model")),
        name => ("A name with spaces or signs goes in quotes.", format!("{kind} \"{name}\"")),
    })
}

fn action_with_signs(text: &str) -> Option<(&'static str, String)> {
    let (transition, action) = text.split_once(':')?;
    let is_one = !action.contains(',') || action.contains('(');
    let has_signs = action.contains(['?', '!', '(', '.', '-', '/', '+']) && !action.contains("->");
    let halves: Vec<_> = action.splitn(2, '/').map(|half| super::quoted(half.trim())).collect();
    let mended = format!("{} : {}", transition.trim(), halves.join(" / "));
    (is_one && has_signs).then_some(("An action with signs in it goes in double quotes.", mended))
}

fn several_statements(text: &str) -> Option<(&'static str, String)> {
    let statements: Vec<_> = text.split(';').map(str::trim).collect();
    let advice = "Each statement takes a line of its own.";
    (statements.len() > 1).then(|| (advice, statements.join("\n  ")))
}

fn lone_states(text: &str) -> Option<(&'static str, String)> {
    let is_keyword = |token: &Token| {
        let keywords = [
            "init", "state", "at", "compose", "hide", "observe", "let", "port", "path", "discount",
            "fault",
        ];
        matches!(&token.kind, TokenKind::Word(word) if keywords.contains(&&*word.to_lowercase()))
    };
    let advice = "This line names a state and says nothing of it. Add “->” and a target state.";
    (!tokens(text).iter().any(is_keyword)).then(|| (advice, format!("state {text}")))
}

/// `x := 0`, wherever it stands among the labels.
fn assigned_reset(text: &str) -> Option<(&'static str, String)> {
    let (before, after) = text.split_once(":=").or_else(|| {
        text.rsplit_once('=').filter(|(before, _)| !before.ends_with(['<', '>', '=']))
    })?;
    let after = after.trim_start().strip_prefix('0')?.trim_start_matches([' ', '}', ')']);
    let before = before.trim_end();
    let rest = before.trim_end_matches(super::lexer::is_name_char);
    let edge = rest.trim_end_matches([' ', ',', ';', '/', '{', '(']);
    Some((
        "A reset is written “reset x”.",
        format!("{edge} {after} reset {}", &before[rest.len()..]).replace("  ", " "),
    ))
}

/// `a, x >= 2` or `a x >= 2`.
fn bare_guard(text: &str) -> Option<(&'static str, String)> {
    let (edge, label) = text
        .split_once(':')
        .filter(|(_, label)| label.contains(['<', '>', '≤', '≥']) && !label.contains('['))?;
    let (action, rest) = label.trim_start().split_once([' ', ','])?;
    let (guard, reset) = rest.split_at(rest.find("reset ").unwrap_or(rest.len()));
    let guard =
        guard.trim_matches([' ', ',']).trim_start_matches("when ").trim_start_matches("if ");
    Some((
        "A guard goes in square brackets, after the action.",
        format!("{edge}: {action} [{guard}] {reset}").trim_end().to_owned(),
    ))
}
