//! A graph as it is to be drawn, before it has any places.

use kurbo::Size;
use protocol::Rich;

use crate::arrow_label::measure_label;
use crate::text::width;

pub(crate) const NAME_SIZE: u8 = 19;
pub(crate) const NOTE_SIZE: u8 = 11;
pub(crate) const ARROW_LABEL_SIZE: u8 = 16;

#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    /// At most one from any node to any other: the caller merges parallel transitions.
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Unique in the diagram.
    pub name: String,
    pub title: Rich,
    /// A second, smaller line, such as a state's labels.
    pub note: Rich,
    pub initial: bool,
    /// In grid units.
    pub pin: Option<(f64, f64)>,
}

impl Node {
    /// A circle, stretched sideways if the words need it.
    pub(crate) fn size(&self) -> Size {
        let title = width(&self.title, NAME_SIZE.into());
        // The note's typeface runs wider, and it sits where the circle narrows.
        let note = width(&self.note, NOTE_SIZE.into()) * 1.12;
        let height: f64 = if self.note.is_empty() { 44.0 } else { 54.0 };
        let needed = (title + 16.0).max(note + 19.0);
        Size::new(if needed < height + 3.0 { height } else { needed.ceil() + 4.0 }, height)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// A `\n` starts a new line.
    pub label: Rich,
}

impl Arrow {
    /// That of its shape.
    pub fn key(&self) -> String {
        format!("arrow {} {}", self.from, self.to)
    }

    pub(crate) fn is_loop(&self) -> bool {
        self.from == self.to
    }

    pub(crate) fn label_size(&self) -> Size {
        match self.label.is_empty() {
            true => Size::ZERO,
            false => measure_label(&self.label),
        }
    }
}
