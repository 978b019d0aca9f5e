//! Exact numbers: decimals, named constants, and `+ - * /` of them.

use model::{Natural, Ratio};
use protocol::{Diagnostic, Place};
use rustc_hash::FxHashMap;

use super::lexer::{Name, Token, TokenKind, tokens};
use crate::source::{Line, shortened};

const MAX_DEPTH: usize = 200;
/// A few `let` lines that square each other would otherwise fill the memory.
const MAX_DIGITS: usize = 300;
const MAX_SLIDERS: usize = 24;

/// A number as typed, which is worked out once the constants before it are known.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub raw: &'a str,
    pub line: Line<'a>,
}

impl Number<'_> {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.line.error(self.raw, message)
    }
}

/// What a number stands for, which decides the range of its slider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Probability,
    Reward,
    Discount,
    Time,
}

/// A plain constant that a slider can change.
#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub value: Ratio,
    /// The value as typed, and where.
    pub text: String,
    pub place: Place,
    /// The characters after it on its line.
    pub after: u32,
    pub quantity: Option<Quantity>,
    /// The names of the models that depend on it.
    pub models: Vec<String>,
}

struct Definition {
    /// Nothing, if its line has an error.
    value: Option<Ratio>,
    line: u32,
    /// A bit for each plain constant that it rests on.
    rests_on: u32,
}

#[derive(Default)]
pub(super) struct Constants {
    /// An answer is typed by itself, where no `let` line can stand.
    is_for_answer: bool,
    defined: FxHashMap<String, Definition>,
    pub plain: Vec<Constant>,
    /// The name of the model whose statements are being read.
    pub current_model: String,
}

impl Constants {
    pub fn define(&mut self, name: &Name, number: Number) -> Result<(), Diagnostic> {
        if let Some(Definition { line, .. }) = self.defined.get(name.as_str()) {
            return Err(name.error(format!("Line {line} already gives this name a value.")));
        }
        if name.raw.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(name.error("The name of a number starts with a letter."));
        }
        let found = self.work_out(number);
        let rests_on = match &found {
            Ok((value, 0)) => self.add_plain(name.as_str(), number, value),
            found => found.as_ref().map_or(0, |found| found.1),
        };
        let value = found.as_ref().ok().map(|found| found.0.clone());
        let definition = Definition { value, line: name.line.number, rests_on };
        self.defined.insert(name.as_str().to_owned(), definition);
        found.map(drop)
    }

    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn value(&mut self, number: Number, quantity: Quantity) -> Result<Ratio, Diagnostic> {
        let (value, mut rests_on) = self.work_out(number)?;
        if quantity == Quantity::Discount && rests_on == 0 {
            rests_on = self.add_plain("discount", number, &value);
        }
        for (bit, constant) in self.plain.iter_mut().enumerate() {
            if rests_on >> bit & 1 == 0 {
                continue;
            }
            constant.quantity.get_or_insert(quantity);
            if constant.models.last() != Some(&self.current_model) {
                constant.models.push(self.current_model.clone());
            }
        }
        Ok(value)
    }

    /// Returns the constant's bit.
    fn add_plain(&mut self, name: &str, number: Number, value: &Ratio) -> u32 {
        if self.plain.len() == MAX_SLIDERS {
            return 1 << MAX_SLIDERS;
        }
        let place = number.line.place(number.raw);
        self.plain.push(Constant {
            name: name.to_owned(),
            value: value.clone(),
            text: number.raw.to_owned(),
            place,
            after: number.line.text.chars().count() as u32 + 1 - place.end,
            quantity: None,
            models: Vec::new(),
        });
        1 << (self.plain.len() - 1)
    }

    fn work_out(&self, number: Number) -> Result<(Ratio, u32), Diagnostic> {
        let tokens = tokens(number.raw);
        let mut reader = Reader { number, rest: &tokens, constants: self, rests_on: 0 };
        let value = reader.sum(0)?;
        match reader.rest.first() {
            None => Ok((value, reader.rests_on)),
            Some(_) => Err(reader.expected("+, -, * or /")),
        }
    }
}

/// A number that a student typed as an answer.
pub fn number(text: &str) -> Result<Ratio, String> {
    let number = Number { raw: text, line: Line { number: 1, text } };
    Constants { is_for_answer: true, ..Constants::default() }
        .work_out(number)
        .map(|found| found.0)
        .map_err(|error| error.message)
}

struct Reader<'t, 'a> {
    number: Number<'a>,
    rest: &'t [Token<'a>],
    constants: &'t Constants,
    rests_on: u32,
}

type Value = Result<Ratio, Diagnostic>;

impl Reader<'_, '_> {
    fn sum(&mut self, depth: usize) -> Value {
        let mut value = self.product(depth)?;
        while let Some(sign) = self.eat("+-−–") {
            let term = self.product(depth)?;
            value = self.bounded(if sign == '+' { value + term } else { value - term })?;
        }
        Ok(value)
    }

    fn product(&mut self, depth: usize) -> Value {
        let mut value = self.factor(depth)?;
        while let Some(sign) = self.eat("*×·⋅/÷⁄") {
            let (factor, divides) = (self.factor(depth)?, "/÷⁄".contains(sign));
            if divides && factor.is_zero() {
                return Err(self.number.error("This divides by zero."));
            }
            value = self.bounded(if divides { value / factor } else { value * factor })?;
        }
        Ok(value)
    }

    fn factor(&mut self, depth: usize) -> Value {
        if depth > MAX_DEPTH {
            return Err(self.number.error(format!("This is nested more than {MAX_DEPTH} deep.")));
        }
        match self.eat("(+-−–") {
            Some('(') => {
                let value = self.sum(depth + 1)?;
                self.eat(")").map(|_| value).ok_or_else(|| self.expected("“)”"))
            }
            Some('+') => self.factor(depth + 1),
            Some(_) => Ok(-self.factor(depth + 1)?),
            None => self.atom(),
        }
    }

    fn atom(&mut self) -> Value {
        let token = self.rest.first().ok_or_else(|| self.expected("a number"))?;
        let name: &str = match &token.kind {
            _ if token.raw.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                return self.decimal();
            }
            TokenKind::Word(word) => word,
            TokenKind::Quoted(text) => text,
            _ => return Err(self.expected("a number")),
        };
        let error = |message: String| self.number.line.error(token.raw, message);
        let shown = shortened(name);
        let Some(definition) = self.constants.defined.get(name) else {
            if self.constants.is_for_answer {
                return Err(error(format!("“{shown}” is no number.")));
            }
            return Err(error(format!(
                "{shown} has no value. Write a number such as 1/2, or a line “let {shown} = …” \
                 before this one."
            )));
        };
        (self.rest, self.rests_on) = (&self.rest[1..], self.rests_on | definition.rests_on);
        definition.value.clone().ok_or_else(|| {
            error(format!("{shown} has no value, as line {} has a mistake.", definition.line))
        })
    }

    /// The lexer cuts `1.5e-3` into several tokens, so this goes back to the text.
    fn decimal(&mut self) -> Value {
        let text = &self.number.raw[Line::offset(self.number.raw, self.rest[0].raw)..];
        let mut before = ' ';
        let continues = |c: char| {
            let is_exponent = matches!(std::mem::replace(&mut before, c), 'e' | 'E');
            c.is_alphanumeric()
                || matches!(c, '.' | '%' | '_' | '\'')
                || is_exponent && matches!(c, '+' | '-')
        };
        let literal = &text[..text.len() - text.trim_start_matches(continues).len()];
        let end = literal.as_bytes().as_ptr_range().end;
        self.rest =
            &self.rest[self.rest.iter().take_while(|token| token.raw.as_ptr() < end).count()..];
        let message = || {
            format!(
                "“{}” is no number. Write one like 3, 0.25, 1/4 or 2 * p, of up to {MAX_DIGITS} \
                 digits.",
                shortened(literal)
            )
        };
        decimal(literal).ok_or_else(|| self.number.line.error(literal, message()))
    }

    fn bounded(&self, value: Ratio) -> Value {
        match model::bits(&value) <= 7 * MAX_DIGITS {
            true => Ok(value),
            false => {
                Err(self.number.error(format!("This is over the limit of {MAX_DIGITS} digits.")))
            }
        }
    }

    fn eat(&mut self, signs: &str) -> Option<char> {
        let sign =
            self.rest.first()?.raw.parse().ok().filter(|&sign: &char| signs.contains(sign))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }

    fn reject_comma(&self, comma: &str) -> Diagnostic {
        let line = self.number.line;
        let after = &self.number.raw[Line::offset(self.number.raw, comma) + comma.len()..];
        let digit_count = after.bytes().take_while(u8::is_ascii_digit).count();
        let error = line.error(comma, "A decimal has a point, as in 0.5.");
        match digit_count {
            0 => line.error(comma, "Expected one number, not a list. A decimal has a point."),
            // `1,000` may be one or a thousand, so there is no quick fix.
            3 => line.error(comma, "A decimal has a point, and thousands have no separator."),
            _ => error.mended("Write a point", line.place(comma), "."),
        }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.first() {
            Some(Token { raw: raw @ ",", .. }) => self.reject_comma(raw),
            Some(token) => self
                .number
                .line
                .error(token.raw, format!("Expected {what}, not “{}”.", shortened(token.raw))),
            None => self.number.error(format!("Expected {what} at the end.")),
        }
    }
}

fn decimal(literal: &str) -> Option<Ratio> {
    let (literal, percent) = literal.strip_suffix('%').map_or((literal, 0), |rest| (rest, 2));
    let (digits, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = [whole, fraction].concat();
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64 - percent;
    let fits = (digits.len() as u64).max(exponent.unsigned_abs()) <= MAX_DIGITS as u64;
    (fits && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(())?;
    let value = Ratio::from(digits.parse::<Natural>().ok()?);
    let scale = Ratio::from(Natural::from(10u8).pow(exponent.unsigned_abs() as usize));
    Some(if exponent < 0 { value / scale } else { value * scale })
}
