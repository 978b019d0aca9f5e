//! The grammar of one line.

mod probabilistic;
mod timed;

use model::Flavour;
use protocol::Diagnostic;

use super::lexer::{Name, Token, TokenKind, is_quote, tokens};
use super::number::Number;
use crate::source::{Line, shortened};
pub(super) use probabilistic::{Chance, Route, route};
pub(super) use timed::{Comparison, Guard, Timing, guard};

pub(super) type Names<'a> = Vec<Name<'a>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Kripke,
    Lts,
    Mealy,
    Probabilistic(Flavour),
    Timed,
}

impl Heading {
    const ALL: [Self; 9] = [
        Self::Timed,
        Self::Kripke,
        Self::Lts,
        Self::Mealy,
        Self::Probabilistic(Flavour::Plts),
        Self::Probabilistic(Flavour::Piots),
        Self::Probabilistic(Flavour::Scheduler),
        Self::Probabilistic(Flavour::Npa),
        Self::Probabilistic(Flavour::Mdp),
    ];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Kripke => "kripke",
            Self::Lts => "lts",
            Self::Mealy => "mealy",
            Self::Timed => "timed",
            Self::Probabilistic(Flavour::Plts) => "plts",
            Self::Probabilistic(Flavour::Piots) => "piots",
            Self::Probabilistic(Flavour::Scheduler) => "scheduler",
            Self::Probabilistic(Flavour::Npa) => "npa",
            Self::Probabilistic(Flavour::Mdp) => "mdp",
        }
    }

    pub fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|heading| heading.keyword().eq_ignore_ascii_case(word))
    }
}

/// An action, or an input with its output.
pub(super) type Action<'a> = (Name<'a>, Option<Name<'a>>);

pub(super) enum Statement<'a> {
    Header {
        heading: Heading,
        name: Name<'a>,
    },
    Init(Names<'a>),
    States(Names<'a>),
    Faults(Names<'a>),
    At {
        state: Name<'a>,
        position: (f64, f64),
    },
    Labels {
        states: Names<'a>,
        labels: Names<'a>,
    },
    /// Every state of one hop leads to every state of the next, on each action.
    Transitions {
        hops: Vec<Names<'a>>,
        actions: Vec<Action<'a>>,
    },
    Compose {
        parts: Names<'a>,
        handshakes: Names<'a>,
    },
    Hide(Names<'a>),
    Observe(Names<'a>),
    Let {
        name: Name<'a>,
        value: Number<'a>,
    },
    Port {
        name: Name<'a>,
        actions: Names<'a>,
    },
    /// As `Transitions`, for the kinds with probabilities.
    Chances {
        hops: Vec<Names<'a>>,
        chances: Vec<Chance<'a>>,
    },
    Discount(Number<'a>),
    Path(Route<'a>),
    /// As `Transitions`, for a timed model.
    Timings {
        hops: Vec<Names<'a>>,
        timings: Vec<Timing<'a>>,
    },
    Conditions {
        locations: Names<'a>,
        guard: Guard<'a>,
    },
    Duration {
        actions: Names<'a>,
        value: Number<'a>,
    },
    Final(Names<'a>),
    /// A machine's inputs and outputs are bit patterns, as in KISS2.
    Bits,
}

pub(super) const MAX_COORDINATE: f64 = 100.0;

/// Nothing, for a line that is blank or a comment. `heading` is that of the model that it is in.
pub(super) fn parse(line: Line<'_>, heading: Heading) -> Result<Option<Statement<'_>>, Diagnostic> {
    let tokens = tokens(line.text);
    if tokens.is_empty() {
        return Ok(None);
    }
    let mut cursor = Cursor { line, heading, tokens: &tokens, next: 0 };
    let statement = cursor.statement()?;
    match cursor.peek() {
        None => Ok(Some(statement)),
        Some(_) => Err(cursor.expected("the end of the line")),
    }
}

struct Cursor<'t, 'a> {
    heading: Heading,
    line: Line<'a>,
    tokens: &'t [Token<'a>],
    next: usize,
}

impl<'a> Cursor<'_, 'a> {
    fn statement(&mut self) -> Result<Statement<'a>, Diagnostic> {
        // A keyword is a name like any other where punctuation shows it to be one.
        let keyword = match (&self.tokens[0].kind, self.tokens.get(1).map(|token| &token.kind)) {
            (_, Some(TokenKind::Arrow | TokenKind::Sign(':' | ','))) => String::new(),
            (TokenKind::Word(word), _) => word.to_ascii_lowercase(),
            _ => String::new(),
        };
        self.next = 1;
        if let Some(heading) = Heading::from_keyword(&keyword) {
            return Ok(Statement::Header { heading, name: self.name("its name")? });
        }
        Ok(match keyword.as_str() {
            "init" => Statement::Init(self.set_or_names("a state")?),
            "state" => Statement::States(self.set_or_names("a state")?),
            "hide" => Statement::Hide(self.set_or_names("an action")?),
            "observe" => Statement::Observe(self.set_or_names("a label")?),
            "at" => Statement::At { state: self.name("a state")?, position: self.position()? },
            "bits" => Statement::Bits,
            "compose" => self.compose()?,
            "let" => self.definition()?,
            "port" => self.port()?,
            "path" => Statement::Path(self.route()?),
            "discount" => self.discount()?,
            "fault" => self.faults()?,
            "duration" => self.duration()?,
            "final" => Statement::Final(self.set_or_names("a location")?),
            _ => {
                self.next = 0;
                self.about_states()?
            }
        })
    }

    fn about_states(&mut self) -> Result<Statement<'a>, Diagnostic> {
        let states = self.names("a state")?;
        if self.eat(&TokenKind::Sign(':')) {
            if self.heading == Heading::Timed {
                return self.conditions(states);
            }
            let labels = self.set("a label")?.ok_or_else(|| self.expected("labels in { }"))?;
            return Ok(Statement::Labels { states, labels });
        }
        let mut hops = vec![states];
        while self.eat(&TokenKind::Arrow) {
            hops.push(self.names("a target state")?);
        }
        if hops.len() == 1 {
            return Err(self.expected("“->” and a state, or “:” and labels"));
        }
        match self.heading {
            Heading::Probabilistic(_) => return self.chances(hops),
            Heading::Timed => return self.timings(hops),
            _ => {}
        }
        let mut actions = Vec::new();
        while self.eat(&TokenKind::Sign(if actions.is_empty() { ':' } else { ',' })) {
            let action = self.name("an action")?;
            actions.push((
                action,
                self.eat(&TokenKind::Sign('/')).then(|| self.output()).transpose()?,
            ));
        }
        Ok(Statement::Transitions { hops, actions })
    }

    /// A dash is an ordinary output.
    fn output(&mut self) -> Result<Name<'a>, Diagnostic> {
        let Some(&Token { raw: raw @ ("-" | "–" | "−"), .. }) = self.peek() else {
            return self.name("an output");
        };
        self.next += 1;
        Ok(Name { text: "-".into(), raw, line: self.line })
    }

    fn compose(&mut self) -> Result<Statement<'a>, Diagnostic> {
        let parts = self.names("an earlier model")?;
        let handshakes = match self.peek() {
            None => Vec::new(),
            Some(token) if token.raw.eq_ignore_ascii_case("sync") => {
                self.next += 1;
                self.set_or_names("an action")?
            }
            Some(_) => return Err(self.expected("“,” or “sync”")),
        };
        Ok(Statement::Compose { parts, handshakes })
    }

    fn position(&mut self) -> Result<(f64, f64), Diagnostic> {
        self.sign('(', "a position such as (2, 1)")?;
        let x = self.coordinate()?;
        self.sign(',', "“,”")?;
        let y = self.coordinate()?;
        self.sign(')', "“)”")?;
        Ok((x, y))
    }

    /// A decimal or a fraction.
    fn coordinate(&mut self) -> Result<f64, Diagnostic> {
        let rest = self.tokens[self.next..].iter();
        let parts: Vec<_> = rest.take_while(|token| !matches!(token.raw, "," | ")")).collect();
        let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
            return Err(self.expected("a number"));
        };
        self.next += parts.len();
        let raw = span(self.line, first, last);
        let decimal = |text: &str| text.trim().replace(['−', '–'], "-").parse::<f64>().ok();
        let (above, below) = raw.split_once('/').unwrap_or((raw, "1"));
        let value = decimal(above).zip(decimal(below)).map(|(above, below)| above / below);
        value.filter(|value| value.abs() <= MAX_COORDINATE).ok_or_else(|| {
            let range = format!("-{MAX_COORDINATE} to {MAX_COORDINATE}");
            self.line.error(raw, format!("Expected a number from {range}, such as 2 or 1.5."))
        })
    }

    fn set_or_names(&mut self, what: &str) -> Result<Names<'a>, Diagnostic> {
        self.set(what)?.map_or_else(|| self.names(what), Ok)
    }

    fn set(&mut self, what: &str) -> Result<Option<Names<'a>>, Diagnostic> {
        if self.eat(&TokenKind::Sign('∅')) {
            return Ok(Some(Vec::new()));
        }
        if !self.eat(&TokenKind::Sign('{')) {
            return Ok(None);
        }
        let empty = self.peek().is_some_and(|token| token.raw == "}");
        let names = if empty { Vec::new() } else { self.names(what)? };
        self.sign('}', "“,” or “}”")?;
        Ok(Some(names))
    }

    fn names(&mut self, what: &str) -> Result<Names<'a>, Diagnostic> {
        let mut names = vec![self.name(what)?];
        while self.eat(&TokenKind::Sign(',')) {
            names.push(self.name(what)?);
        }
        Ok(names)
    }

    fn name(&mut self, what: &str) -> Result<Name<'a>, Diagnostic> {
        let (text, raw) = match self.peek() {
            Some(Token { kind: TokenKind::Word(word), raw }) => (word.clone(), *raw),
            Some(Token { kind: TokenKind::Quoted(text), raw }) => (text.clone().into(), *raw),
            _ => return Err(self.expected(what)),
        };
        self.next += 1;
        Ok(Name { text, raw, line: self.line })
    }

    fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.next)
    }

    fn eat(&mut self, kind: &TokenKind) -> bool {
        let found = self.peek().is_some_and(|token| token.kind == *kind);
        self.next += usize::from(found);
        found
    }

    fn sign(&mut self, sign: char, what: &str) -> Result<(), Diagnostic> {
        if self.eat(&TokenKind::Sign(sign)) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let Some(token) = self.peek() else {
            let last = self.tokens[self.next - 1].raw;
            return self.line.error(last, format!("Expected {what} after “{}”.", shortened(last)));
        };
        let advice = match token.kind {
            TokenKind::Sign(c) if is_quote(c) => {
                return self.line.error(token.raw, "This quote is not closed.");
            }
            TokenKind::Sign('\0') => {
                return self.line.error(token.raw, "This is not UTF-8 text. Save it as UTF-8.");
            }
            TokenKind::Sign(';') => " Each statement takes a line of its own.",
            TokenKind::Sign('{' | '}' | ':' | ',') | TokenKind::Arrow => "",
            TokenKind::Sign(_) => " A name with such signs goes in double quotes.",
            _ => " Commas separate names, and a name with spaces goes in double quotes.",
        };
        let found = shortened(token.raw);
        self.line.error(token.raw, format!("Expected {what}, not “{found}”.{advice}"))
    }
}

/// What people put into a sequence that they type, and that means nothing.
fn is_punctuation(token: &Token) -> bool {
    matches!(token.raw, "," | "." | "·" | "[" | "]" | "ε")
}

/// The actions of a trace that a student typed, each with its `?` or `!`.
pub fn trace(text: &str) -> Result<Vec<String>, String> {
    let mut tokens = tokens(text);
    tokens.retain(|token| !is_punctuation(token));
    let mut cursor =
        Cursor { line: Line { number: 1, text }, heading: Heading::Lts, tokens: &tokens, next: 0 };
    let mut actions = Vec::new();
    while cursor.peek().is_some() {
        actions.push(match cursor.signed_name().map_err(|error| error.message)? {
            name if name.is_tau() => "tau".to_owned(),
            name if name.is_delta() => "delta".to_owned(),
            name => name.text.into_owned(),
        });
    }
    Ok(actions)
}

/// Groups of names that a student typed, such as `s1 s2; (u, v)` or `{a b c} {d e}`.
pub fn groups(text: &str) -> Result<Vec<Vec<String>>, String> {
    let all = tokens(text);
    let name = |token: &Token| match &token.kind {
        TokenKind::Word(word) => Some(Ok(word.to_string())),
        TokenKind::Quoted(name) => Some(Ok(name.clone())),
        TokenKind::Sign(',' | '~' | '∼' | '≈' | '=') => None,
        _ => Some(Err(format!(
            "“{}” is no name. Separate the groups by semicolons, as in s1 s2; u v.",
            token.raw
        ))),
    };
    let groups = all
        .split(|token| matches!(token.raw, ";" | "(" | ")" | "{" | "}" | "|"))
        .map(|group| group.iter().filter_map(name).collect::<Result<Vec<_>, _>>());
    groups.filter(|group| !group.as_ref().is_ok_and(Vec::is_empty)).collect()
}

/// The part of a line from one token to another, both included.
pub(super) fn span<'a>(line: Line<'a>, first: &Token, last: &Token) -> &'a str {
    let end = Line::offset(line.text, last.raw) + last.raw.len();
    &line.text[Line::offset(line.text, first.raw)..end]
}
