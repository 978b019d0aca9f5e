//! Lists and traces that a caption cuts short, and the sheet that shows them in full.

use std::cell::RefCell;

use protocol::{Rich, Scene};
use scene::text;

use crate::words::table_up_to;

/// Each short form with its full text, in the order in which they were written.
#[derive(Default)]
pub(crate) struct Abbreviations(RefCell<Vec<[Rich; 2]>>);

impl Abbreviations {
    pub fn as_abbreviator(&self) -> Abbreviator<'_> {
        Abbreviator(Some(self))
    }

    /// Adds a sheet with the full text of each short form in the scene's caption or prompt.
    pub fn append_sheet(&self, scene: &mut Scene) {
        let mut visible_text = scene.caption.plain();
        if let Some(turn) = &scene.turn {
            visible_text += &turn.prompt.plain();
        }
        let mut rows = Vec::new();
        // A list is recorded after its items, whose short forms may occur only in its full text.
        for [short, full] in self.0.take().into_iter().rev() {
            let row = vec![short, full];
            if visible_text.contains(&row[0].plain()) && !rows.contains(&row) {
                visible_text += &row[1].plain();
                rows.push(row);
            }
        }
        if !rows.is_empty() {
            let head = ["Short form", "Full text"];
            rows.reverse();
            scene.sheets.push(table_up_to(rows.len(), "in-full", "In full", &head, rows));
        }
    }
}

/// Cuts text short. The default records nothing, which suits tables and figures.
#[derive(Clone, Copy, Default)]
pub(crate) struct Abbreviator<'a>(Option<&'a Abbreviations>);

impl Abbreviator<'_> {
    /// Returns `short`, and records the text that it stands for.
    pub fn record(self, short: Rich, format_full: impl FnOnce() -> Rich) -> Rich {
        if let Some(abbreviations) = self.0 {
            let full = format_full();
            abbreviations.0.borrow_mut().push([short.clone(), full]);
        }
        short
    }

    /// As `text::cut_short`.
    pub fn join_items(
        self,
        items: impl ExactSizeIterator<Item = Rich>,
        max_count: usize,
        separator: &str,
    ) -> Rich {
        if self.0.is_none() || items.len() <= max_count {
            return text::cut_short(items, max_count, separator);
        }
        let items: Vec<_> = items.collect();
        let short = text::cut_short(items.iter().cloned(), max_count, separator);
        self.record(short, || text::joined(items, separator))
    }

    /// As `text::listed`.
    pub fn list_items(self, items: impl ExactSizeIterator<Item = Rich>, max_count: usize) -> Rich {
        if self.0.is_none() || items.len() <= max_count {
            return text::listed(items, max_count);
        }
        let items: Vec<_> = items.collect();
        let short = text::listed(items.iter().cloned(), max_count);
        self.record(short, || text::listed(items.into_iter(), usize::MAX))
    }
}
