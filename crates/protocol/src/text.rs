//! Text with a little mathematics in it. It is never markup, so a user's name stays a name.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    #[default]
    Plain,
    Italic,
    Bold,
    Sub,
    Sup,
    /// A temporary refusal.
    Barred,
    /// A permanent one.
    DoubleBarred,
}

/// One of the colours that tell blocks apart. They repeat, so colour never stands alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tone(u8);

impl Tone {
    pub const COUNT: usize = 10;

    pub fn nth(number: usize) -> Self {
        Self((number % Self::COUNT) as u8)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span(pub String, pub Style, pub Option<Tone>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rich(pub Vec<Span>);

impl Rich {
    pub fn styled(text: &str, style: Style) -> Self {
        let mut rich = Self::default();
        rich.push(text, style);
        rich
    }

    pub fn push(&mut self, text: &str, style: Style) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Span(last, same, None)) if *same == style => last.push_str(text),
            _ => self.0.push(Span(text.to_owned(), style, None)),
        }
    }

    pub fn append(&mut self, other: impl Into<Self>) {
        self.0.extend(other.into().0);
    }

    pub fn toned(mut self, tone: Tone) -> Self {
        self.0.iter_mut().for_each(|span| span.2 = Some(tone));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text alone, for screen readers and file names.
    pub fn plain(&self) -> String {
        self.0.iter().map(|span| span.0.as_str()).collect()
    }
}

impl From<&str> for Rich {
    fn from(text: &str) -> Self {
        Self::styled(text, Style::Plain)
    }
}

impl From<String> for Rich {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Rich> for Rich {
    fn from(text: &Rich) -> Self {
        text.clone()
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
pub fn csv_line<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let cell = |text: &str| {
        let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
            && !text.parse().is_ok_and(f64::is_finite);
        format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
    };
    cells.into_iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n"
}
