//! The tokens of a formula to symbols.
//!
//! Other tools' notations (`and`, `tt`, `[a] f`, a prefix `<->`) are not reserved. They apply only
//! where the text has no reading in the core grammar, so a stored formula keeps its meaning.

use model::formula::{ActionSet, Binary, Unary};
use model::{ActionIndex, Kind, TransitionSystem};
use protocol::Diagnostic;

use super::actions::{Regular, find_action, parse_regular, parse_weak};
use super::{MAX_SYMBOLS, has_label};
use crate::source::Line;
use crate::text::lexer::{Token, TokenKind, tokens};

#[derive(Clone, PartialEq)]
pub(super) enum Symbol {
    Name(String),
    Constant(bool),
    Unary(Unary),
    Binary(Binary),
    /// NuSMV's `xor` and `xnor`, which bind like `|`.
    Xor {
        is_negated: bool,
    },
    /// `<…>`, before a formula or between two.
    Diamond(Regular),
    /// `[…]`, before a formula.
    Box(Regular),
    Open(char),
    Close(char),
}

impl Symbol {
    fn is_infix(&self) -> bool {
        matches!(self, Self::Binary(_) | Self::Xor { .. })
    }
}

/// Longer spellings come first.
const SIGNS: [(&[&str], Symbol); 16] = [
    (&["<->", "<=>", "↔", "⇔"], Symbol::Binary(Binary::Iff)),
    (&["->", "=>", "→", "⇒"], Symbol::Binary(Binary::Implies)),
    (&["[]", "□", "◻", "☐"], Symbol::Unary(Unary::Globally)),
    (&["<>", "◇", "◊", "⋄", "♢"], Symbol::Unary(Unary::Finally)),
    (&["○", "◯"], Symbol::Unary(Unary::Next)),
    (&["&&", "/\\", "&", "∧"], Symbol::Binary(Binary::And)),
    (&["||", "\\/", "|", "∨"], Symbol::Binary(Binary::Or)),
    (&["!", "¬", "~"], Symbol::Unary(Unary::Not)),
    (&["∀"], Symbol::Unary(Unary::All)),
    (&["∃"], Symbol::Unary(Unary::Exists)),
    (&["⊤"], Symbol::Constant(true)),
    (&["⊥"], Symbol::Constant(false)),
    (&["("], Symbol::Open('(')),
    (&["["], Symbol::Open('[')),
    (&[")"], Symbol::Close('(')),
    (&["]"], Symbol::Close('[')),
];

/// What a reserved word means. A label of that spelling needs quotes. `AG` is two operators.
pub(super) fn keywords(word: &str) -> Option<Vec<Symbol>> {
    let prefix = |letter| {
        [
            ('A', Unary::All),
            ('E', Unary::Exists),
            ('X', Unary::Next),
            ('F', Unary::Finally),
            ('G', Unary::Globally),
            ('Δ', Unary::Diverges),
        ]
        .into_iter()
        .find(|one| one.0 == letter)
        .map(|one| Symbol::Unary(one.1))
    };
    Some(vec![match word {
        "U" => Symbol::Binary(Binary::Until),
        "R" => Symbol::Binary(Binary::Release),
        "W" => Symbol::Binary(Binary::WeakUntil),
        "DIV" => Symbol::Unary(Unary::Diverges),
        "true" | "TRUE" | "True" => Symbol::Constant(true),
        "false" | "FALSE" | "False" => Symbol::Constant(false),
        _ => return word.chars().map(prefix).collect(),
    }])
}

/// What a word means in CWB, NuSMV or Spin.
fn find_alias(word: &str) -> Option<Symbol> {
    Some(match word {
        "tt" | "TT" | "T" => Symbol::Constant(true),
        "ff" => Symbol::Constant(false),
        "not" | "NOT" | "Not" => Symbol::Unary(Unary::Not),
        "always" => Symbol::Unary(Unary::Globally),
        "eventually" => Symbol::Unary(Unary::Finally),
        "next" => Symbol::Unary(Unary::Next),
        "and" | "AND" | "And" => Symbol::Binary(Binary::And),
        "or" | "OR" | "Or" => Symbol::Binary(Binary::Or),
        "implies" => Symbol::Binary(Binary::Implies),
        "equivalent" | "iff" => Symbol::Binary(Binary::Iff),
        "until" | "stronguntil" => Symbol::Binary(Binary::Until),
        "weakuntil" => Symbol::Binary(Binary::WeakUntil),
        "release" | "V" => Symbol::Binary(Binary::Release),
        "xor" => Symbol::Xor { is_negated: false },
        "xnor" => Symbol::Xor { is_negated: true },
        _ => return None,
    })
}

/// The error message for an operator of another tool that has no counterpart here.
fn describe_unsupported(word: &str) -> Option<&'static str> {
    Some(match word {
        "mu" | "nu" | "μ" | "ν" | "min" | "max" => {
            "Fixpoint operators are not supported. Use AG, AF, EG, EF or U, or repeat actions as \
             in [true*] f."
        }
        "forall" | "exists" => {
            "Quantifiers over data are not supported. To quantify over paths, write A or E."
        }
        "Y" | "Z" | "H" | "O" | "S" => "Past-time operators are not supported.",
        "EBF" | "ABF" | "EBG" | "ABG" | "BU" => "Bounded operators are not supported. Nest X.",
        _ => return None,
    })
}

/// The opening and closing delimiters of modalities. Longer ones come first.
const DELIMITERS: [(&str, &str); 8] = [
    ("<<", ">>"),
    ("⟨⟨", "⟩⟩"),
    ("⟪", "⟫"),
    ("[[", "]]"),
    ("⟦", "⟧"),
    ("<", ">"),
    ("⟨", "⟩"),
    ("[", "]"),
];

/// Each symbol with its slice of `line`.
pub(super) fn read_symbols<'a>(
    line: Line<'a>,
    system: &TransitionSystem,
) -> Result<Vec<(Symbol, &'a str)>, Diagnostic> {
    let all_tokens = tokens(line.text);
    if let Some(token) = all_tokens.get(MAX_SYMBOLS) {
        return Err(line.error(token.raw, "This formula is over the limit of 4,000 symbols."));
    }
    let tokens = strip_declaration(&all_tokens, system);
    let mut lexer = Lexer { line, system, tokens, symbols: Vec::new() };
    let mut index = 0;
    while index < tokens.len() {
        let (symbols, length) = lexer.read_symbol(index)?;
        let raw = &lexer.get_rest(index)[..length];
        lexer.symbols.extend(symbols.into_iter().map(|symbol| (symbol, raw)));
        index = lexer.skip_bytes(index, length);
    }
    Ok(lexer.symbols)
}

/// Removes NuSMV's `SPEC`, `CTLSPEC` or `LTLSPEC`, or Spin's `ltl name { … }`.
fn strip_declaration<'t, 'a>(
    tokens: &'t [Token<'a>],
    system: &TransitionSystem,
) -> &'t [Token<'a>] {
    match tokens {
        [first, body @ ..]
            if matches!(first.raw, "SPEC" | "CTLSPEC" | "LTLSPEC")
                && !has_label(system, first.raw) =>
        {
            body
        }
        [first, open, body @ .., close] | [first, _, open, body @ .., close]
            if [first.raw, open.raw, close.raw] == ["ltl", "{", "}"] =>
        {
            body
        }
        _ => tokens,
    }
}

struct Lexer<'a, 's> {
    line: Line<'a>,
    system: &'s TransitionSystem,
    tokens: &'s [Token<'a>],
    symbols: Vec<(Symbol, &'a str)>,
}

impl<'a> Lexer<'a, '_> {
    /// The text from the token at `index` on.
    fn get_rest(&self, index: usize) -> &'a str {
        let text = self.line.text;
        self.tokens.get(index).map_or("", |token| &text[Line::offset(text, token.raw)..])
    }

    /// The index of the first token that starts at least `length` bytes after the one at `index`.
    fn skip_bytes(&self, index: usize, length: usize) -> usize {
        let get_offset = |token: &Token| Line::offset(self.line.text, token.raw);
        let end = get_offset(&self.tokens[index]) + length;
        self.tokens.partition_point(|token| get_offset(token) < end)
    }

    /// The sign at `index`, with its length in bytes.
    fn find_sign(&self, index: usize) -> Option<(Symbol, usize)> {
        let rest = self.get_rest(index);
        SIGNS.iter().find_map(|(spellings, symbol)| {
            let spelling = spellings.iter().find(|&spelling| rest.starts_with(spelling))?;
            Some((symbol.clone(), spelling.len()))
        })
    }

    fn expects_operand(&self) -> bool {
        let last = self.symbols.last().map(|(symbol, _)| symbol);
        !matches!(last, Some(Symbol::Name(_) | Symbol::Constant(_) | Symbol::Close(_)))
    }

    /// Whether a formula can start at `index`.
    fn starts_operand(&self, index: usize) -> bool {
        let Some(token) = self.tokens.get(index) else { return false };
        let symbol = match &token.kind {
            _ if self.get_rest(index).starts_with("<->") => return true,
            TokenKind::Word(word) => {
                keywords(word).and_then(|mut all| all.pop()).or(find_alias(word))
            }
            _ => self.find_sign(index).map(|(symbol, _)| symbol),
        };
        symbol.is_none_or(|symbol| !symbol.is_infix() && !matches!(symbol, Symbol::Close(_)))
    }

    /// The symbols at `index`, with their length in bytes.
    fn read_symbol(&self, index: usize) -> Result<(Vec<Symbol>, usize), Diagnostic> {
        let token = &self.tokens[index];
        if let Some((symbol, length)) = self.read_modality(index)?.or(self.find_sign(index)) {
            return Ok((vec![symbol], length));
        }
        let symbols = match &token.kind {
            TokenKind::Word(word) => self.read_word(index, word)?,
            TokenKind::Quoted(name) => vec![Symbol::Name(name.clone())],
            _ => {
                let message = format!(
                    "“{}” is no operator. A label with such signs goes in double quotes.",
                    token.raw
                );
                return Err(self.line.error(token.raw, message));
            }
        };
        Ok((symbols, token.raw.len()))
    }

    fn read_word(&self, index: usize, word: &str) -> Result<Vec<Symbol>, Diagnostic> {
        let has_operand =
            self.starts_operand(index + 1) && !self.get_rest(index + 1).starts_with("<->");
        let follows_modality =
            matches!(self.symbols.last(), Some((Symbol::Diamond(_) | Symbol::Box(_), _)));
        // CWB writes `[a]F` for `[a]false`.
        if word == "F" && follows_modality && !has_operand {
            return Ok(vec![Symbol::Constant(false)]);
        }
        if let Some(symbols) = keywords(word) {
            return Ok(symbols);
        }
        let is_label = has_label(self.system, word);
        let is_operator = has_operand || !self.expects_operand();
        match (find_alias(word), describe_unsupported(word)) {
            (Some(alias), _) if !is_label || is_operator => Ok(vec![alias]),
            (_, Some(message)) if !is_label && is_operator => {
                Err(self.line.error(self.tokens[index].raw, message))
            }
            _ => Ok(vec![Symbol::Name(word.to_owned())]),
        }
    }

    /// The action of an `<a>` at `index`, with the length of the modality in bytes.
    fn find_single_action(&self, index: usize) -> Option<(ActionIndex, usize)> {
        let [open, name, close, ..] = self.tokens.get(index..)? else { return None };
        let is_delimited = matches!(open.raw, "<" | "⟨") && matches!(close.raw, ">" | "⟩");
        if !is_delimited || self.find_sign(index).is_some() {
            return None;
        }
        let length = Line::offset(self.get_rest(index), close.raw) + close.raw.len();
        Some((find_action(name, self.system)?, length))
    }

    /// The modality at `index`, with its length in bytes.
    fn read_modality(&self, index: usize) -> Result<Option<(Symbol, usize)>, Diagnostic> {
        if let Some((action, length)) = self.find_single_action(index) {
            return Ok(Some((Symbol::Diamond(Regular::Step(ActionSet::single(action))), length)));
        }
        let rest = self.get_rest(index);
        let is_sign = ["<>", "<=>", "[]"].iter().any(|sign| rest.starts_with(sign));
        if is_sign || rest.starts_with("<->") && !self.expects_operand() {
            return Ok(None);
        }
        for (open, close) in DELIMITERS {
            let Some(content) = self.find_content(index, open, close) else { continue };
            let length = open.len() + content.len() + close.len();
            if open.starts_with('[') && !self.is_box(content, self.skip_bytes(index, length)) {
                continue;
            }
            let parse = if matches!(open, "<" | "⟨" | "[") { parse_regular } else { parse_weak };
            let regular = parse(content, self.line, self.system)?;
            let is_box = open.starts_with(['[', '⟦']);
            let symbol = if is_box { Symbol::Box(regular) } else { Symbol::Diamond(regular) };
            return Ok(Some((symbol, length)));
        }
        Ok(None)
    }

    /// The text between `open`, at `index`, and `close`. No other delimiter may come between them.
    fn find_content(&self, index: usize, open: &str, close: &str) -> Option<&'a str> {
        let rest = self.get_rest(index).strip_prefix(open)?;
        let is_delimiter = |token: &&Token| match token.kind {
            TokenKind::Sign(sign) => "<>⟨⟩⟪⟫[]⟦⟧".contains(sign),
            // The lexer takes the end of `<->` for an arrow.
            TokenKind::Arrow => token.raw.ends_with('>'),
            _ => false,
        };
        let token = self.tokens[self.skip_bytes(index, open.len())..].iter().find(is_delimiter)?;
        let (last_offset, _) = token.raw.char_indices().last()?;
        let end = Line::offset(rest, token.raw) + last_offset;
        rest[end..].starts_with(close).then(|| &rest[..end])
    }

    /// Whether square brackets around `content`, before the token at `next_index`, are a modality.
    /// Otherwise they group a formula, as in `[p] <-> q` and `[DIV true] <a> true`.
    fn is_box(&self, content: &str, next_index: usize) -> bool {
        // mCRL2 users write `[true] <a> true`, and nobody groups a constant.
        let is_any_action = self.system.kind == Kind::Lts && content.trim() == "true";
        let may_be_infix = self.get_rest(next_index).starts_with("<->")
            || self.find_single_action(next_index).is_some();
        self.expects_operand()
            && self.starts_operand(next_index)
            && (is_any_action || !(may_be_infix && self.is_core_formula(content)))
    }

    /// Whether `content` has an atom, and only tokens of the core grammar.
    fn is_core_formula(&self, content: &str) -> bool {
        let mut has_atom = false;
        for token in tokens(content) {
            let symbols = match &token.kind {
                TokenKind::Sign('*' | '.' | '+' | ',' | '-' | '−' | '–') => return false,
                TokenKind::Sign(_) | TokenKind::Arrow => continue,
                TokenKind::Word(word) => keywords(word),
                TokenKind::Quoted(_) => None,
            };
            match symbols {
                Some(symbols) => has_atom |= matches!(symbols[..], [Symbol::Constant(_)]),
                None if self.system.kind == Kind::Kripke => has_atom = true,
                None => return false,
            }
        }
        has_atom
    }
}
