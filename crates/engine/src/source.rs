//! The source of one task, and what its result says about how that was read.

use formats::Document;
use model::Report;
use protocol::{Format, Input, ReadingSummary};

pub struct Source {
    /// Stands in for the request's own `source`.
    pub bytes: Option<Vec<u8>>,
    summary: ReadingSummary,
}

impl Source {
    pub fn new(bytes: Option<Vec<u8>>) -> Self {
        Self { bytes, summary: ReadingSummary::default() }
    }

    /// The text is dropped once it is read.
    pub fn read_document(&mut self, mut input: Input, report: Report) -> Document {
        let text = std::mem::take(&mut input.source);
        let bytes = self.bytes.take().unwrap_or(text.into_bytes());
        let document = formats::read(&bytes, &input, report);
        self.summarize(&input, &document);
        document
    }

    pub fn summarize(&mut self, input: &Input, document: &Document) {
        if input.format == Format::Model {
            return;
        }
        let silent = document.labels.iter().filter(|(_, is_silent)| *is_silent);
        let has_labels = input.format == Format::Aut || !document.labels.is_empty();
        let reading = document.find_reading(input.model.as_deref());
        self.summary = ReadingSummary {
            silent: has_labels.then(|| silent.map(|(label, _)| label.clone()).collect()),
            read_as: reading.map(|reading| reading.kind.clone()),
            warnings: document.diagnostics.clone(),
        };
    }

    /// Adds the summary's fields to `result`, a JSON object with at least one field.
    pub fn append_summary(&self, mut result: String) -> String {
        if self.summary != ReadingSummary::default() {
            result.pop();
            result.push(',');
            result.push_str(&crate::json(&self.summary)[1..]);
        }
        result
    }
}
