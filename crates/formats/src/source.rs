//! What every reader needs: lines, places in them, and a bounded list of diagnostics.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use protocol::{Diagnostic, MAX_FILE_BYTES, Place, Severity, grouped};

/// A name in Unicode's composed form (NFC). Names are normalised one by one, and not the whole
/// text, so that columns stay those of the editor.
pub fn normalize(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        return name.into();
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(name)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<&str, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES / 1_000_000;
        return Err(Diagnostic::error(format!("The file is over the limit of {limit} MB.")));
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]) + " ";
        let message = "This is not UTF-8 text. Save the file with the encoding UTF-8.";
        let last = lines(&before).last().unwrap_or(Line { number: 1, text: " " });
        Diagnostic::error(message).at(last.place(&last.text[last.text.len() - 1..]))
    })?;
    Ok(text.strip_prefix('\u{FEFF}').unwrap_or(text))
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u32,
    pub text: &'a str,
}

impl Line<'_> {
    /// Where `part` starts within `whole`, of which it must be a slice.
    pub fn offset(whole: &str, part: &str) -> usize {
        part.as_ptr() as usize - whole.as_ptr() as usize
    }

    /// The place of `part`, which must be a slice of this line.
    pub fn place(&self, part: &str) -> Place {
        let column = self.text[..Self::offset(self.text, part)].chars().count() as u32 + 1;
        Place { line: self.number, column, end: column + part.chars().count() as u32 }
    }

    pub fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(part))
    }
}

/// Lines end at LF, CRLF or CR, as they do in the editor.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut rest, mut number) = (text, 0);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (text, after) = rest.split_at(end);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or("");
        number += 1;
        Some(Line { number, text })
    })
}

/// An error at `part`, which must be a slice of the whole `text`. It reads the text up to there.
pub(crate) fn error_in(text: &str, part: &str, message: impl Into<String>) -> Diagnostic {
    let offset = Line::offset(text, part);
    let line = lines(text).take_while(|line| Line::offset(text, line.text) <= offset).last();
    let line = line.unwrap_or(Line { number: 1, text });
    let rest = &line.text[(offset - Line::offset(text, line.text)).min(line.text.len())..];
    line.error(&rest[..part.len().min(rest.len())], message)
}

/// Past a hundred errors a file is in the wrong format, and more would help nobody.
#[derive(Default)]
pub(crate) struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    const MAX: usize = 100;

    pub fn has_capacity_for(&self, severity: Severity) -> bool {
        let count = if severity == Severity::Error { self.errors } else { self.list.len() };
        count < Self::MAX
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        let has_capacity = self.has_capacity_for(diagnostic.severity);
        self.errors += usize::from(diagnostic.is_error());
        if has_capacity {
            self.list.push(diagnostic);
        }
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn is_full(&self) -> bool {
        self.errors >= Self::MAX
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| diagnostic.place);
        if self.is_full() {
            self.list.push(Diagnostic::error(format!("Stopped after {} errors.", Self::MAX)));
        }
        self.list
    }
}

/// A few names for a message: "a, b and 3 more".
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<_> = names.by_ref().take(6).map(shortened).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("{} more", grouped(more))),
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// A user's words, cut to fit in a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn too_many_transitions() -> String {
    format!("This is over the limit of {} transitions.", grouped(model::MAX_TRANSITIONS))
}
