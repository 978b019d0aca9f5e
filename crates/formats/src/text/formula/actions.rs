//! The inside of a modality: CWB's action lists, and mCRL2's action formulas and regular formulas.

use model::formula::ActionSet;
use model::{ActionIndex, Kind, TransitionSystem};
use protocol::Diagnostic;

use super::MAX_DEPTH;
use crate::source::{Line, listed, shortened};
use crate::text::lexer::{Token, TokenKind, tokens};

/// A regular expression over actions. Only sets of actions can be repeated.
#[derive(Clone, PartialEq)]
pub(super) enum Regular {
    Step(ActionSet),
    Repeat(ActionSet),
    Sequence(Vec<Regular>),
    Choice(Vec<Regular>),
}

impl Regular {
    /// The number of modalities that it expands to.
    pub fn count_modalities(&self) -> usize {
        match self {
            Self::Step(_) | Self::Repeat(_) => 1,
            Self::Sequence(items) | Self::Choice(items) => {
                items.iter().map(Self::count_modalities).sum()
            }
        }
    }
}

/// The action that `token` names. The actions of a Kripke structure are not observable.
pub(super) fn find_action(token: &Token, system: &TransitionSystem) -> Option<ActionIndex> {
    let name = match &token.kind {
        _ if system.kind == Kind::Kripke => return None,
        TokenKind::Word(word) if word == "τ" || word == "tau" => return Some(ActionIndex::TAU),
        TokenKind::Word(word) => word.as_ref(),
        TokenKind::Quoted(name) => name,
        _ => token.raw,
    };
    let exact = system.actions.iter().rposition(|action| action == name);
    let find_reordered = || {
        let parts = name.contains('|').then(|| normalize_action(name))?;
        system.actions.iter().position(|action| normalize_action(action) == parts)
    };
    exact.or_else(find_reordered).map(ActionIndex::new)
}

/// Parses `content`, a slice of `line`, as the inside of `<…>` or `[…]`.
pub(super) fn parse_regular<'a>(
    content: &'a str,
    line: Line<'a>,
    system: &TransitionSystem,
) -> Result<Regular, Diagnostic> {
    let mut parser = Parser { line, system, content, tokens: tokens(content), next: 0 };
    let regular = parser.parse_choice(0)?;
    if parser.next < parser.tokens.len() {
        return Err(parser.build_error("Expected the end of the modality."));
    }
    Ok(regular)
}

/// Parses the inside of `<<…>>` or `[[…]]`, which allow silent steps before and after the action.
pub(super) fn parse_weak<'a>(
    content: &'a str,
    line: Line<'a>,
    system: &TransitionSystem,
) -> Result<Regular, Diagnostic> {
    let silent = ActionSet::single(ActionIndex::TAU);
    let padding = Regular::Repeat(silent.clone());
    let is_empty_word = match &tokens(content)[..] {
        [token] => matches!(token.raw, "eps" | "ε") && find_action(token, system).is_none(),
        others => others.is_empty(),
    };
    if is_empty_word {
        return Ok(padding);
    }
    let Regular::Step(actions) = parse_regular(content, line, system)? else {
        return Err(line.error(content, "A weak modality takes an action or a list of actions."));
    };
    if actions == silent {
        return Ok(padding);
    }
    let step = Regular::Step(actions.intersect(&silent.complement()));
    let visible = Regular::Sequence(vec![padding.clone(), step, padding.clone()]);
    if actions.contains(ActionIndex::TAU) && !actions.is_complement() {
        return Ok(Regular::Choice(vec![padding, visible]));
    }
    Ok(visible)
}

/// The parts of a multi-action, without spaces and sorted, so that `y|x` matches `x|y`.
pub(super) fn normalize_action(name: &str) -> Vec<String> {
    let mut parts: Vec<String> =
        name.split('|').map(|part| part.split_whitespace().collect()).collect();
    parts.sort();
    parts
}

/// Loosest first: `+`, `.`, a postfix `*` or `+`, `,` and `||`, `&&`, then `!` and `-`.
struct Parser<'a, 's> {
    line: Line<'a>,
    system: &'s TransitionSystem,
    content: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
}

impl Parser<'_, '_> {
    fn build_error(&self, message: &str) -> Diagnostic {
        let token = self.tokens.get(self.next).or(self.tokens.last());
        self.line.error(token.map_or(self.content, |token| token.raw), message)
    }

    fn peek(&self, offset: usize) -> &str {
        self.tokens.get(self.next + offset).map_or("", |token| token.raw)
    }

    /// Consumes the first of `spellings` that comes next. Each character of a sign is a token.
    fn accept(&mut self, spellings: &[&str]) -> bool {
        let is_next = |spelling: &str| {
            let mut signs = spelling.chars().enumerate();
            signs.all(|(offset, sign)| self.peek(offset).chars().eq([sign]))
        };
        let Some(spelling) = spellings.iter().find(|spelling| is_next(spelling)) else {
            return false;
        };
        self.next += spelling.chars().count();
        true
    }

    fn is_name(&self, offset: usize) -> bool {
        let token = self.tokens.get(self.next + offset);
        token.is_some_and(|token| matches!(token.kind, TokenKind::Word(_) | TokenKind::Quoted(_)))
    }

    fn require_set(&self, regular: Regular) -> Result<ActionSet, Diagnostic> {
        match regular {
            Regular::Step(actions) => Ok(actions),
            _ => Err(self.build_error(
                "Only a set of actions can be repeated, negated or listed, as in (a || b)*.",
            )),
        }
    }

    fn parse_choice(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        let mut items = vec![self.parse_sequence(depth)?];
        while self.accept(&["+"]) {
            match (items.last_mut(), self.parse_sequence(depth)?) {
                (Some(Regular::Step(actions)), Regular::Step(more)) => {
                    *actions = actions.unite(&more);
                }
                (_, item) => items.push(item),
            }
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Regular::Choice(items) })
    }

    fn parse_sequence(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        let mut items = vec![self.parse_repetition(depth)?];
        while self.accept(&[".", "·"]) {
            items.push(self.parse_repetition(depth)?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Regular::Sequence(items) })
    }

    fn parse_repetition(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        let operand = self.parse_union(depth)?;
        let is_plus = self.peek(0) == "+" && matches!(self.peek(1), "" | "." | ")" | "+");
        if !is_plus && self.peek(0) != "*" {
            return Ok(operand);
        }
        let actions = self.require_set(operand)?;
        self.next += 1;
        if is_plus {
            let first = Regular::Step(actions.clone());
            return Ok(Regular::Sequence(vec![first, Regular::Repeat(actions)]));
        }
        Ok(Regular::Repeat(actions))
    }

    fn parse_union(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        let mut left = self.parse_intersection(depth)?;
        while self.accept(&[",", "||", "∨"]) {
            let right = self.parse_intersection(depth)?;
            left = Regular::Step(self.require_set(left)?.unite(&self.require_set(right)?));
        }
        Ok(left)
    }

    fn parse_intersection(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        let mut left = self.parse_operand(depth)?;
        while self.accept(&["&&", "∧"]) {
            let right = self.parse_operand(depth)?;
            left = Regular::Step(self.require_set(left)?.intersect(&self.require_set(right)?));
        }
        Ok(left)
    }

    fn parse_operand(&mut self, depth: usize) -> Result<Regular, Diagnostic> {
        if depth > MAX_DEPTH {
            let message = format!("This modality is nested more than {MAX_DEPTH} deep.");
            return Err(self.build_error(&message));
        }
        if self.accept(&["("]) {
            let inside = self.parse_choice(depth + 1)?;
            if !self.accept(&[")"]) {
                return Err(self.build_error("Expected “)” in the modality."));
            }
            return Ok(inside);
        }
        let excluded = if self.accept(&["!", "¬"]) {
            self.parse_operand(depth + 1)?
        } else if !self.accept(&["-", "−", "–"]) {
            return self.parse_action().map(Regular::Step);
        } else if self.is_name(0) {
            self.parse_union(depth + 1)?
        } else {
            return Ok(Regular::Step(ActionSet::all()));
        };
        Ok(Regular::Step(self.require_set(excluded)?.complement()))
    }

    /// Skips a name with its arguments, as in `send(1, true)`.
    fn skip_action(&mut self) {
        self.next += 1;
        let mut open_count = 0;
        while self.next < self.tokens.len() && (open_count > 0 || self.peek(0) == "(") {
            match self.peek(0) {
                "(" => open_count += 1,
                ")" => open_count -= 1,
                _ => {}
            }
            self.next += 1;
        }
    }

    /// An action of the model takes precedence over a constant of the same spelling.
    fn parse_action(&mut self) -> Result<ActionSet, Diagnostic> {
        if !self.is_name(0) {
            return Err(self.build_error(
                "Expected an action. A name with signs in it goes in double quotes.",
            ));
        }
        let first_index = self.next;
        self.skip_action();
        while self.peek(0) == "|" && self.is_name(1) {
            self.next += 1;
            self.skip_action();
        }
        let first = &self.tokens[first_index];
        let last = &self.tokens[self.next - 1];
        let end = Line::offset(self.content, last.raw) + last.raw.len();
        let raw = &self.content[Line::offset(self.content, first.raw)..end];
        let action = if self.next == first_index + 1 {
            find_action(first, self.system)
        } else {
            self.find_compound_action(raw)
        };
        match (action, raw) {
            (Some(action), _) => Ok(ActionSet::single(action)),
            (None, "true" | "tt") => Ok(ActionSet::all()),
            (None, "false" | "ff") => Ok(ActionSet::all().complement()),
            (None, _) => Err(self.line.error(raw, self.describe_unknown_action(raw))),
        }
    }

    fn find_compound_action(&self, raw: &str) -> Option<ActionIndex> {
        if self.system.kind == Kind::Kripke {
            return None;
        }
        let actions = &self.system.actions;
        let parts = normalize_action(raw);
        let exact = actions.iter().position(|name| name == raw);
        exact
            .or_else(|| actions.iter().position(|name| normalize_action(name) == parts))
            .map(ActionIndex::new)
    }

    fn describe_unknown_action(&self, raw: &str) -> String {
        if self.system.kind == Kind::Kripke {
            return KRIPKE_ACTIONS_MESSAGE.to_owned();
        }
        let known = listed(self.system.actions.iter().map(String::as_str));
        format!("This model has no action {}. It has {known}.", shortened(raw.trim_matches('"')))
    }
}

pub(super) const KRIPKE_ACTIONS_MESSAGE: &str =
    "The actions of a kripke model are not observed. For one step, write E X or A X.";
