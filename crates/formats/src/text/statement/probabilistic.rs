//! The statements of the kinds with probabilities.

use model::Flavour;
use protocol::Diagnostic;

use super::{Cursor, Heading, Names, Statement, is_punctuation, span};
use crate::source::{Line, shortened};
use crate::text::lexer::{Name, Token, TokenKind, tokens};
use crate::text::number::Number;

/// What follows a transition's colon.
pub(in crate::text) struct Chance<'a> {
    /// Several, where outputs come together. Each name holds its `?` or `!`.
    pub actions: Names<'a>,
    pub probability: Option<Number<'a>>,
    pub reward: Option<Number<'a>>,
}

impl Chance<'_> {
    /// Whether its action is an unquoted name that starts with a digit.
    pub fn has_numeric_action(&self) -> bool {
        self.actions[0].raw.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// What follows `path`.
#[derive(Default)]
pub(in crate::text) struct Route<'a> {
    pub states: Names<'a>,
    /// For each hop, the actions that are written between its states.
    pub actions: Vec<Names<'a>>,
}

/// One that was typed by itself.
pub(in crate::text) fn route(text: &str) -> Result<Route<'_>, Diagnostic> {
    let (line, mut tokens) = (Line { number: 1, text }, tokens(text));
    tokens.retain(|token| token.kind != TokenKind::Arrow && !is_punctuation(token));
    let mut cursor = Cursor { line, heading: Heading::Lts, tokens: &tokens, next: 0 };
    if tokens.is_empty() { Ok(Route::default()) } else { cursor.route() }
}

/// Returns an error if the action of `next` is more likely the rest of a number of `previous`, as
/// in `a reward 1, 2` or `a @ 0, 5 reward 1`.
fn check_numeric_action(previous: &Chance, next: &Chance) -> Result<(), Diagnostic> {
    let numbers = [(previous.probability, next.probability), (previous.reward, next.reward)];
    let last = numbers
        .into_iter()
        .filter_map(|(number, counterpart)| Some((number?, counterpart)))
        .max_by_key(|(number, _)| number.raw.as_ptr());
    let Some((number, None)) = last.filter(|_| next.has_numeric_action()) else { return Ok(()) };
    let action = &next.actions[0];
    let name = shortened(action.raw);
    let message = format!(
        "After “{},” comes another action, but “{name}” looks like a number. An action has one \
         probability and one reward, and a decimal has a point, as in 0.5. If {name} is an \
         action, put it in double quotes.",
        shortened(number.raw)
    );
    Err(action.error(message))
}

fn is_reward(token: &Token) -> bool {
    token.raw.eq_ignore_ascii_case("reward")
}

impl<'a> Cursor<'_, 'a> {
    pub(super) fn definition(&mut self) -> Result<Statement<'a>, Diagnostic> {
        let name = self.name("a name")?;
        self.sign('=', "“=”")?;
        Ok(Statement::Let { name, value: self.number(|_| false)? })
    }

    pub(super) fn discount(&mut self) -> Result<Statement<'a>, Diagnostic> {
        self.eat(&TokenKind::Sign('='));
        Ok(Statement::Discount(self.number(|_| false)?))
    }

    pub(super) fn faults(&mut self) -> Result<Statement<'a>, Diagnostic> {
        if self.heading != Heading::Probabilistic(Flavour::Mdp) {
            return Err(self.line.error(self.tokens[0].raw, "Only an mdp has fault states."));
        }
        Ok(Statement::Faults(self.set_or_names("a state")?))
    }

    pub(super) fn port(&mut self) -> Result<Statement<'a>, Diagnostic> {
        let name = self.name("the port's name")?;
        self.sign(':', "“:” and the port's actions")?;
        let braced = self.eat(&TokenKind::Sign('{'));
        let mut actions = Vec::new();
        while self.peek().is_some_and(|token| token.raw != "}") && !self.eat(&TokenKind::Sign('∅'))
        {
            actions.push(self.signed_name()?);
            self.eat(&TokenKind::Sign(','));
        }
        if braced {
            self.sign('}', "“}”")?;
        }
        Ok(Statement::Port { name, actions })
    }

    pub(super) fn route(&mut self) -> Result<Route<'a>, Diagnostic> {
        let mut route = Route { states: vec![self.name("a state")?], actions: Vec::new() };
        while self.peek().is_some() {
            let mut actions = Vec::new();
            loop {
                let _ = self.eat(&TokenKind::Arrow) || self.eat(&TokenKind::Sign(','));
                match self.peek() {
                    Some(Token { raw: "?" | "!", .. }) => actions.push(self.signed_name()?),
                    _ => break,
                }
            }
            route.states.push(self.name("a state")?);
            route.actions.push(actions);
        }
        Ok(route)
    }

    pub(super) fn chances(&mut self, hops: Vec<Names<'a>>) -> Result<Statement<'a>, Diagnostic> {
        self.sign(':', "“:” and an action")?;
        let mut chances = vec![self.chance()?];
        while self.eat(&TokenKind::Sign(',')) {
            let chance = self.chance()?;
            check_numeric_action(&chances[chances.len() - 1], &chance)?;
            chances.push(chance);
        }
        Ok(Statement::Chances { hops, chances })
    }

    fn chance(&mut self) -> Result<Chance<'a>, Diagnostic> {
        let mut chance =
            Chance { actions: vec![self.signed_name()?], probability: None, reward: None };
        let ends = |token: &Token| matches!(token.raw, "," | "@") || is_reward(token);
        loop {
            let slot = match self.peek() {
                Some(Token { raw: "?" | "!", .. })
                    if chance.probability.or(chance.reward).is_none() =>
                {
                    chance.actions.push(self.signed_name()?);
                    continue;
                }
                Some(Token { raw: "@", .. }) if chance.probability.is_none() => {
                    &mut chance.probability
                }
                Some(token) if is_reward(token) && chance.reward.is_none() => &mut chance.reward,
                _ => return Ok(chance),
            };
            self.next += 1;
            *slot = Some(self.number(ends)?);
        }
    }

    pub(super) fn signed_name(&mut self) -> Result<Name<'a>, Diagnostic> {
        let Some(sign) = self.peek().filter(|token| matches!(token.raw, "?" | "!")).cloned() else {
            return self.name("an action");
        };
        self.next += 1;
        let name = self.name("an action")?;
        let raw = span(self.line, &sign, &self.tokens[self.next - 1]);
        Ok(Name { text: [sign.raw, name.as_str()].concat().into(), raw, line: self.line })
    }

    /// The tokens up to one that `ends` it. A comma between digits is kept, to be refused.
    pub(super) fn number(
        &mut self,
        ends: impl Fn(&Token) -> bool,
    ) -> Result<Number<'a>, Diagnostic> {
        let (start, line) = (self.next, self.line);
        let is_decimal_comma = |token: &Token| {
            let (before, after) =
                line.text.split_at(crate::source::Line::offset(line.text, token.raw));
            let digit = |c: char| c.is_ascii_digit();
            before.ends_with(digit)
                && after.strip_prefix(',').is_some_and(|rest| rest.starts_with(digit))
        };
        let rest = self.tokens[start..].iter();
        self.next += rest.take_while(|token| !ends(token) || is_decimal_comma(token)).count();
        if self.next == start {
            return Err(self.expected("a number"));
        }
        Ok(Number { raw: span(line, &self.tokens[start], &self.tokens[self.next - 1]), line })
    }
}
