//! A DOT graph as parsed: its nodes and edges, with the attributes that can affect the model.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::label::Label;
use super::lexer::Id;

pub(super) type Attribute<'a> = (Id<'a>, Id<'a>);

#[derive(Default)]
pub(super) struct Graph<'a> {
    /// The byte offset of the keyword `digraph`.
    pub offset: u32,
    pub name: Option<Id<'a>>,
    /// From the comment that the page puts before each of several files.
    pub file_name: Option<&'a str>,
    pub is_strict: bool,
    pub attributes: FxHashMap<Cow<'a, str>, Id<'a>>,
    /// By id, in order of first mention.
    pub nodes: IndexMap<Cow<'a, str>, Node, FxBuildHasher>,
    pub edges: Vec<Edge>,
    /// The distinct attribute values that nodes and edges refer to.
    pub labels: IndexSet<Label<'a>, FxBuildHasher>,
    /// The byte offset of the first edge with several labels.
    pub first_extra_label: Option<u32>,
    /// The byte offset of the first edge with `dir=back` or `dir=both`.
    pub first_reversed_edge: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Other,
    Point,
    Shapeless,
    Double,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The byte offset of its first mention.
    pub offset: u32,
    pub label: Option<u32>,
    pub external_label: Option<u32>,
    pub pin: Option<u32>,
    pub shape: Shape,
    pub is_invisible: bool,
    pub has_two_peripheries: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub source: u32,
    pub target: u32,
    pub label: Option<u32>,
    /// The byte offset of its statement.
    pub offset: u32,
    pub is_invisible: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Forward,
    Back,
    Both,
}

#[derive(Clone, Copy, Default)]
pub(super) struct EdgeStyle {
    /// The values of `label`, `xlabel`, `taillabel` and `headlabel`.
    pub labels: [Option<u32>; 4],
    pub direction: Direction,
    pub is_invisible: bool,
}

impl<'a> Graph<'a> {
    pub fn intern_label(&mut self, label: Label<'a>) -> u32 {
        self.labels.insert_full(label).0 as u32
    }

    pub fn get_label(&self, index: u32) -> &Label<'a> {
        &self.labels[index as usize]
    }

    pub fn apply_to_node(&mut self, mut node: Node, attributes: &[Attribute<'a>]) -> Node {
        for (name, value) in attributes {
            match &*name.text {
                "label" => node.label = Some(self.intern_label(value.into())),
                "xlabel" => node.external_label = Some(self.intern_label(value.into())),
                super::PIN_ATTRIBUTE => node.pin = Some(self.intern_label(value.into())),
                "shape" => node.shape = parse_shape(&value.text),
                "style" => node.is_invisible = value.text.contains("invis"),
                "peripheries" => node.has_two_peripheries = value.text == "2",
                _ => {}
            }
        }
        node
    }

    pub fn apply_to_edge(&mut self, mut style: EdgeStyle, list: &[Attribute<'a>]) -> EdgeStyle {
        const LABELS: [&str; 4] = ["label", "xlabel", "taillabel", "headlabel"];
        for (name, value) in list {
            if let Some(index) = LABELS.iter().position(|label| name.text == *label) {
                style.labels[index] = Some(self.intern_label(value.into()));
            }
            match (&*name.text, &*value.text) {
                ("style", text) => style.is_invisible = text.contains("invis"),
                ("dir", "back") => style.direction = Direction::Back,
                ("dir", "both") => style.direction = Direction::Both,
                ("dir", _) => style.direction = Direction::Forward,
                _ => {}
            }
        }
        style
    }
}

impl EdgeStyle {
    /// Those that are not empty, in order of precedence.
    pub fn list_labels(&self, graph: &Graph) -> impl Iterator<Item = u32> {
        self.labels.into_iter().flatten().filter(|&index| !graph.get_label(index).text.is_empty())
    }
}

fn parse_shape(name: &str) -> Shape {
    match name.to_ascii_lowercase().as_str() {
        "point" => Shape::Point,
        "none" | "plain" | "plaintext" => Shape::Shapeless,
        "doublecircle" | "doubleoctagon" => Shape::Double,
        _ => Shape::Other,
    }
}
