//! Keyed, positioned shapes, which the page, SVG and TikZ each print in their own way.

use serde::{Deserialize, Serialize};

use crate::{Rich, Tone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Left, top, width and height, in pixels at natural size.
    pub bounds: [i32; 4],
    /// What a screen reader says of the whole.
    pub description: String,
    /// From back to front.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The same from step to step, so that what changes can be animated.
    pub key: String,
    pub role: Role,
    pub mark: Mark,
    pub tone: Option<Tone>,
    /// SVG path data, with only the commands M, L, C and Z. May be empty.
    pub path: String,
    /// The path data of an arrowhead. May be empty.
    pub head: String,
    pub labels: Vec<Label>,
    /// When it first appears, it slides in from this far away.
    pub enters: (i32, i32),
    /// The name by which prose and choices refer to the shape.
    pub name: Option<String>,
    /// The names of the shapes that are highlighted while this one is pointed at.
    pub points: Vec<String>,
    /// What a screen reader says of it. May be empty.
    pub description: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A tinted area behind some states.
    Region,
    /// A dashed line round some states.
    Outline,
    Edge,
    #[default]
    State,
    /// A small filled note on a state.
    Badge,
    /// Of a chart.
    Bar,
    /// A band as wide as the amount that it carries.
    Flow,
    /// Text alone.
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    #[default]
    Plain,
    /// Plays no part in this step.
    Faint,
    /// What this step is about.
    Lit,
    /// The counterexample.
    Wrong,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The middle of the baseline.
    pub at: (i32, i32),
    pub size: u8,
    /// Set in the controls' typeface, more quietly than a name.
    pub quiet: bool,
    pub text: Rich,
}
