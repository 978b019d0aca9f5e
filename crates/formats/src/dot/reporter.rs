//! Diagnostics at byte offsets of a DOT file.

use std::cell::OnceCell;

use protocol::{Diagnostic, Place, Severity};

use crate::source::{Diagnostics, Line, lines};

pub(super) struct Reporter<'a> {
    pub text: &'a str,
    line_starts: OnceCell<Vec<u32>>,
    pub diagnostics: Diagnostics,
}

impl<'a> Reporter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_starts: OnceCell::new(), diagnostics: Diagnostics::default() }
    }

    fn get_line_starts(&self) -> &[u32] {
        let start = |line: Line| Line::offset(self.text, line.text) as u32;
        self.line_starts.get_or_init(|| lines(self.text).map(start).collect())
    }

    pub fn get_line_number(&self, offset: u32) -> u32 {
        self.get_line_starts().partition_point(|&start| start <= offset) as u32
    }

    pub fn get_line(&self, number: u32) -> Line<'a> {
        let start = self.get_line_starts()[number as usize - 1] as usize;
        Line { number, text: lines(&self.text[start..]).next().map_or("", |line| line.text) }
    }

    /// From `offset` to the end of its line.
    pub fn locate(&self, offset: u32) -> Place {
        let line = self.get_line(self.get_line_number(offset));
        line.place(line.text[offset as usize - Line::offset(self.text, line.text)..].trim_end())
    }

    pub fn add(&mut self, severity: Severity, offset: u32, message: impl Into<String>) {
        if self.diagnostics.has_capacity_for(severity) {
            self.diagnostics.push(Diagnostic::new(severity, message).at(self.locate(offset)));
        }
    }

    pub fn add_note(&mut self, offset: u32, message: impl Into<String>) {
        self.add(Severity::Note, offset, message);
    }

    /// Returns `None`, which is the caller's result.
    pub fn fail<T>(&mut self, offset: u32, message: impl Into<String>) -> Option<T> {
        self.add(Severity::Error, offset, message);
        None
    }
}
