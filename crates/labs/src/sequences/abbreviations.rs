//! Sequences that a sentence cuts short, and the table that has them in full.

use std::cell::RefCell;

use protocol::{Rich, Scene};
use scene::text;

use crate::words::table;

#[derive(Default)]
pub(super) struct Abbreviations(RefCell<Vec<Abbreviation>>);

struct Abbreviation {
    short: String,
    full: String,
}

impl Abbreviations {
    /// The first `max_count` of `items`. If anything is cut off, records all their `names`.
    pub fn abbreviate(
        &self,
        items: impl ExactSizeIterator<Item = Rich>,
        max_count: usize,
        names: impl Iterator<Item = String>,
    ) -> Rich {
        if items.len() == 0 {
            return "nothing".into();
        }
        let formatted = text::cut_short(items, max_count, " ");
        let short = formatted.plain();
        if short.contains('…') {
            let full = names.collect::<Vec<_>>().join(" ");
            self.0.borrow_mut().push(Abbreviation { short, full });
        }
        formatted
    }

    /// Adds a table of the sequences that the caption, prompt or titles of `scene` cut short.
    pub fn add_table(&self, scene: &mut Scene) {
        let titles = scene.panels.iter().chain(&scene.sheets).map(|panel| &panel.title);
        let prompt = scene.turn.iter().map(|turn| &turn.prompt);
        let texts = [&scene.caption].into_iter().chain(prompt).chain(titles);
        let text: String = texts.map(Rich::plain).collect();
        let mut used = self.0.take();
        used.retain(|abbreviation| text.contains(&abbreviation.short));
        used.sort_by_cached_key(|abbreviation| {
            (text.find(&abbreviation.short), abbreviation.full.clone())
        });
        used.dedup_by(|a, b| a.full == b.full);
        if !used.is_empty() {
            let rows = used.into_iter().map(|abbreviation| vec![abbreviation.full.into()]);
            scene.sheets.insert(0, table("in-full", "In full", &["Sequence"], rows));
        }
    }
}
