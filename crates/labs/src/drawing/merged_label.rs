//! The label of an arrow that stands for several transitions.
//!
//! The page shows a limited number of them and counts the rest, but never hides a highlighted
//! transition in favour of a plain one. An export shows them all, on as many lines as it takes.

use protocol::Rich;
use scene::{LabelPart, text};

/// A label with more lines than this many times its line length gets longer lines.
const MAX_ASPECT: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct LabelFormat<'a> {
    /// In transitions.
    pub line_length: usize,
    /// The transitions that the page shows.
    pub max_visible: usize,
    pub separator: &'a str,
}

pub(super) struct MergedLabel {
    /// For each transition, its key and its text. The text is empty for an unlabelled transition.
    transitions: Vec<(String, Rich)>,
    format: LabelFormat<'static>,
}

impl LabelFormat<'_> {
    fn get_visible_limit(self) -> usize {
        if text::is_unabridged() { usize::MAX } else { self.max_visible }
    }

    /// Puts separators and line breaks between `visible`, and a count of `hidden_count` after them.
    fn punctuate(self, visible: Vec<LabelPart>, hidden_count: usize) -> Vec<LabelPart> {
        let line_length = self.line_length.max((visible.len() / MAX_ASPECT).isqrt());
        let create_plain = |text: String| LabelPart { text: text.into(), is_highlighted: false };
        let mut parts = Vec::new();
        for (index, part) in visible.into_iter().enumerate() {
            if index > 0 && index % line_length == 0 {
                parts.push(create_plain(format!("{}\n", self.separator.trim_end())));
            } else if index > 0 {
                parts.push(create_plain(self.separator.to_owned()));
            }
            parts.push(part);
        }
        if hidden_count > 0 {
            parts.push(create_plain(format!("{}+{hidden_count}", self.separator)));
        }
        parts
    }

    /// The first of `labels`, and a count of the rest.
    pub fn join_labels(self, labels: impl IntoIterator<Item = Rich>) -> Rich {
        let mut labels = labels.into_iter();
        let visible = labels.by_ref().take(self.get_visible_limit());
        let visible = visible.map(|text| LabelPart { text, is_highlighted: false }).collect();
        let parts = self.punctuate(visible, labels.count());
        text::joined(parts.into_iter().map(|part| part.text), "")
    }
}

impl MergedLabel {
    pub fn new(transitions: Vec<(String, Rich)>, format: LabelFormat<'static>) -> Self {
        Self { transitions, format }
    }

    fn list_labelled(&self) -> impl Iterator<Item = &(String, Rich)> {
        self.transitions.iter().filter(|(_, text)| !text.is_empty())
    }

    pub fn is_abridged(&self) -> bool {
        self.list_labelled().count() > self.format.get_visible_limit()
    }

    pub fn list_actions(&self) -> impl Iterator<Item = &str> {
        self.transitions.iter().map(|(action, _)| action.as_str())
    }

    /// The text to lay out. It has room for any of the transitions that a step may bring into view.
    pub fn build_widest_text(&self) -> Rich {
        let mut labels: Vec<_> = self.list_labelled().map(|(_, text)| text.clone()).collect();
        if self.is_abridged() {
            labels.sort_by_cached_key(|text| std::cmp::Reverse(text.plain().chars().count()));
        }
        self.format.join_labels(labels)
    }

    pub fn build_parts(&self, highlighted_actions: &[&str]) -> Vec<LabelPart> {
        let create_part = |(action, text): &(String, Rich)| LabelPart {
            text: text.clone(),
            is_highlighted: highlighted_actions.contains(&action.as_str()),
        };
        let mut parts: Vec<_> = self.list_labelled().map(create_part).enumerate().collect();
        let hidden_count = parts.len().saturating_sub(self.format.get_visible_limit());
        parts.sort_by_key(|(_, part)| !part.is_highlighted);
        parts.truncate(parts.len() - hidden_count);
        parts.sort_by_key(|(index, _)| *index);
        self.format.punctuate(parts.into_iter().map(|(_, part)| part).collect(), hidden_count)
    }
}
