//! A problem sheet. This is a stored format, like those of `run`.

use serde::{Deserialize, Serialize};

use crate::{Exercise, Run};

pub const MAX_QUESTIONS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    /// Drawn at random. It stays the same when the sheet is corrected.
    pub id: u32,
    pub title: String,
    pub introduction: String,
    /// No verdict, hint or solution is given until feedback is released.
    pub withholds: bool,
    /// In percent, what a step earns that is right only after a mistake or a hint.
    pub credit: u8,
    pub questions: Vec<Question>,
    pub audience: Audience,
}

impl Sheet {
    /// Whether a student who has handed in sees the feedback that was withheld.
    pub fn releases_feedback(&self) -> bool {
        !self.withholds || self.audience != Audience::Students
    }
}

/// Whom a copy of a sheet is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    /// The complete sheet. Only this copy can be edited.
    #[default]
    Lecturer,
    /// Without solutions, and without the hidden models that immediate feedback does not need.
    Students,
    /// As `Students`, but it releases withheld feedback, and has the hidden models for that.
    Feedback,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Unique in the sheet, without a `.`, and unchanged by any correction. The engine derives one
    /// for a question that was stored without.
    #[serde(default)]
    pub id: String,
    pub wording: String,
    pub points: f64,
    pub task: Assignment,
}

/// Whether the engine derived `id` from the task of a question that version 1 stored. Such an id
/// is a hexadecimal hash, and differs between two links of version 1 if the task does.
pub fn is_derived_id(id: &str) -> bool {
    id.get(..16).is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assignment {
    Generated {
        exercise: Exercise,
        /// Each student's name gives another variant.
        varies: bool,
        /// The one variant of all, which a link holds so that it outlives a change of generator.
        #[serde(skip_serializing_if = "Option::is_none", default)]
        frozen: Option<Run>,
    },
    /// A task on the lecturer's own model.
    Own(Run),
    Modelling(Goal),
}

/// What a student's model must be like. The texts are model text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    /// Empty in a copy for students that does not need it.
    pub given: String,
    pub shows_given: bool,
    pub requirements: Vec<Requirement>,
    /// If empty, the student starts from an empty model of the given one's kind.
    pub start: String,
    /// If empty, the given model is the solution, where it meets the requirements.
    pub solution: String,
    /// `Some` in a copy for students, which lacks the texts that it is computed from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Box<GoalSummary>>,
}

/// What the statement of a modelling question needs of the lecturer's texts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalSummary {
    /// See [`crate::Posed::key`].
    pub key: String,
    /// The keyword of the given model, such as `kripke`.
    pub kind: String,
    /// An activity of the topic that the kind belongs to.
    pub activity: String,
    /// The ids and titles of the equivalences that suit the given model.
    pub relations: Vec<(String, String)>,
    /// The labels and the visible actions that formulas may name.
    pub labels: Vec<String>,
    pub actions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Requirement {
    /// To the given model, under one of [`GoalSummary::relations`].
    Equivalent {
        relation: String,
        holds: bool,
    },
    Formula(String),
    MostStates(u32),
}
