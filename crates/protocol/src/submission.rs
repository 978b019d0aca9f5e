//! The file that a student hands in, which is a stored format, and its marks.

use serde::{Deserialize, Serialize};

use crate::Run;

/// The largest handed-in file.
pub const MAX_HAND_IN_BYTES: usize = 10_000_000;
/// The most moves of one answer, or the most failed checks of one model, that are replayed.
pub const MAX_MOVES: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    /// The version of this format.
    #[serde(rename = "discern-hand-in")]
    pub version: u32,
    pub sheet: u32,
    pub title: String,
    pub name: String,
    /// By the student's clock, as ISO 8601.
    pub time: String,
    /// One for each question.
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The question's id. Version 1 stored none.
    #[serde(skip_serializing_if = "String::is_empty", default)]
    pub id: String,
    /// The [`crate::Posed::key`] of the task that was answered.
    pub key: String,
    /// With the student's moves, or their model.
    pub run: Run,
    /// The models that the student had checked, and that fell short.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub checked: Vec<String>,
    /// Whether it was handed in while feedback was withheld, so that it can no longer change.
    #[serde(rename = "final", skip_serializing_if = "std::ops::Not::not", default)]
    pub is_final: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MarkTask {
    /// The link of the lecturer's copy of the sheet.
    pub sheet: String,
    /// The handed-in file.
    #[serde(default)]
    pub source: String,
    /// Counts a file that was handed in for another sheet, wherever a question matches.
    #[serde(default)]
    pub accept_other_sheet: bool,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MarkResult {
    pub name: String,
    pub time: String,
    pub total: f64,
    pub questions: Vec<QuestionMark>,
    /// The title of the sheet that the file was handed in for, if that is another.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub other_sheet: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuestionMark {
    pub points: f64,
    /// Such as "Solved" or "Not answered".
    pub outcome: String,
    /// Whether nothing is left to answer, rightly or not.
    pub is_finished: bool,
    /// Whether the lecturer should look at this one.
    pub is_doubtful: bool,
    /// Whether the engine gives no mark. `points` is then 0, and the lecturer decides.
    pub is_pending: bool,
    /// Why the mark is doubtful or pending, where `outcome` does not say.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub note: Option<String>,
    pub steps: u32,
    pub first_tries: u32,
    pub mistakes: u32,
    pub hints: u32,
    /// The student's work, as the part of a link after `#`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub fragment: Option<String>,
}
