//! Drawing a model: what the picture offers to edit, the gestures, and the text edits that answer them.

use serde::{Deserialize, Serialize};

/// In the picture's own units.
pub type Spot = (i32, i32);

/// What stands behind the shapes of a scene's one figure, in Draw mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub states: Vec<SketchState>,
    pub arrows: Vec<SketchArrow>,
    /// What can be typed for a state, if anything.
    pub state_field: Option<Field>,
    pub arrow_field: Field,
    /// Whether a new arrow waits for its label.
    pub needs_label: bool,
    /// The states of a product can only be moved.
    pub is_fixed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub title: String,
    pub example: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SketchState {
    pub name: String,
    pub centre: Spot,
    /// As typed.
    pub label: String,
    pub flags: Vec<(Flag, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SketchArrow {
    /// That of its shape.
    pub key: String,
    pub from: String,
    pub to: String,
    /// As typed, with `;` between those of different lines.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flag {
    Initial,
    Final,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    /// Without a spot, the engine finds a free one.
    Add(Option<Spot>),
    Move {
        state: String,
        by: Spot,
    },
    /// Removes the pins, so that the layout is automatic.
    Tidy,
    Edit(Edit),
}

/// The gestures that have nothing to do with places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Connect { from: String, to: String, label: String },
    Relabel { from: String, to: String, label: String },
    Disconnect { from: String, to: String },
    Rename { state: String, name: String },
    Label { state: String, label: String },
    Flag { state: String, flag: Flag, on: bool },
    Delete { state: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    /// In the order of their lines.
    pub edits: Vec<LineEdit>,
    /// The state that was added or renamed.
    pub state: Option<String>,
}

/// Any number of lines in place of one, which counts from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LineEdit {
    pub line: u32,
    pub lines: Vec<String>,
}
