//! Model text as something to draw on. A [`Section`] is one model's statements with their places,
//! read by the grammar alone, so a model whose probabilities do not add up yet can still be drawn.
//! `outline` gives its picture, and `changes` turns a gesture into edits of single lines.

mod chains;
mod changes;
mod outline;
mod pad;

use super::lexer::{Name, TokenKind, tokens};
use super::statement::{Heading, Names, Route, Statement, parse, span};
use crate::source::{Line, lines};
pub use changes::Changes;
pub use outline::{Outline, OutlineState};
pub use pad::applied;

pub struct Section<'a> {
    /// The whole file.
    text: &'a str,
    heading: Heading,
    name: Name<'a>,
    /// Without `let`, which belongs to the file.
    statements: Vec<(Line<'a>, Statement<'a>)>,
}

/// Nothing, if a line cannot be read or comes before the first model.
pub fn sections(text: &str) -> Option<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in lines(text.trim_start_matches('\u{FEFF}')) {
        match parse(line, sections.last().map_or(Heading::Lts, |last| last.heading)).ok()? {
            None | Some(Statement::Let { .. }) => {}
            Some(Statement::Header { heading, name }) => {
                sections.push(Section { text, heading, name, statements: Vec::new() });
            }
            Some(statement) => sections.last_mut()?.statements.push((line, statement)),
        }
    }
    Some(sections)
}

impl Section<'_> {
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// Such as `kripke`.
    pub fn keyword(&self) -> &'static str {
        self.heading.keyword()
    }

    pub fn is_composed(&self) -> bool {
        self.statements.iter().any(|(_, one)| matches!(one, Statement::Compose { .. }))
    }
}

impl<'a> Statement<'a> {
    fn hops(&self) -> &[Names<'a>] {
        match self {
            Self::Transitions { hops, .. }
            | Self::Chances { hops, .. }
            | Self::Timings { hops, .. } => hops,
            _ => &[],
        }
    }

    /// The states of a statement that is no transition.
    fn listed(&self) -> &[Name<'a>] {
        match self {
            Self::Init(states)
            | Self::States(states)
            | Self::Faults(states)
            | Self::Final(states)
            | Self::Path(Route { states, .. })
            | Self::Labels { states, .. }
            | Self::Conditions { locations: states, .. } => states,
            Self::At { state, .. } => std::slice::from_ref(state),
            _ => &[],
        }
    }

    fn mentions(&self) -> impl Iterator<Item = &Name<'a>> {
        self.listed().iter().chain(self.hops().iter().flatten())
    }

    fn is_labelling(&self) -> bool {
        matches!(self, Self::Labels { .. } | Self::Conditions { .. })
    }
}

/// What follows a statement's colon, as typed.
fn label_of(line: Line<'_>) -> &str {
    let tokens = tokens(line.text);
    let mut after = tokens.iter().skip_while(|token| token.kind != TokenKind::Sign(':')).skip(1);
    after.next().zip(tokens.last()).map_or("", |(first, last)| span(line, first, last))
}

/// The inside of `{a, b}` or `∅`.
fn unbraced(set: &str) -> &str {
    let set = set.trim();
    let inside = set.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    if set == "∅" { "" } else { inside.unwrap_or(set).trim() }
}
