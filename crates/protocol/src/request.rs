//! The one request type of the worker and the JS package. Each request is complete in itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ApplyTask, Format, Input, Link, RelateTask, Run, Sheet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "kebab-case")]
pub enum Request {
    /// Answered by a [`QuotientResult`].
    Quotient(QuotientTask),
    /// Answered by a [`crate::CheckResult`].
    Check(crate::CheckTask),
    /// Answered by `exists`, `depth` and `tree`.
    Ads(AdsTask),
    /// Answered by a [`PdsResult`].
    Pds(PdsTask),
    /// Answered by an [`crate::ApplyResult`].
    Apply(ApplyTask),
    /// Answered by a [`crate::RelateResult`].
    Relate(RelateTask),
    /// Answered by a [`crate::LocalSequencesResult`].
    LocalSequences(crate::LocalSequencesTask),
    /// Answered by a [`crate::PolicyResult`].
    Policy(crate::PolicyTask),
    /// Answered by a [`crate::RefusalsResult`].
    Refusals(crate::RefusalsTask),
    /// Answered by a [`crate::ConformsResult`].
    Conforms(crate::ConformsTask),
    /// Answered by a [`FigureResult`].
    Convert(ConvertTask),
    /// Answered by a [`FigureResult`].
    Figure(FigureTask),
    /// Answered by a [`crate::MarkResult`].
    Mark(crate::MarkTask),
    /// Answered by a [`crate::Publication`].
    Publish { sheet: Sheet },
    /// Reads one of the links of a publication. Answered by a [`Sheet`].
    OpenSheet { fragment: String },
    /// Answered by the same sheet, with an id for each question.
    AssignIds { sheet: Sheet },
    /// Answered by a [`crate::ResumedQuestion`] for each question. `saved` has the newest first.
    Resume { sheet: Sheet, name: String, saved: Vec<crate::Answer>, submitted: Vec<crate::Answer> },
    /// Reads the text of a handed-in file. Answered by a [`crate::HandIn`].
    OpenSubmission { source: String },
    /// Answered by an [`crate::AnswerStatus`]. `kind` is that of the question.
    Status { run: Run, kind: String },
    /// Answered by a [`crate::Printed`] for each question.
    Print { sheet: Sheet, name: String },
    /// Answered by a [`crate::Finding`] for each requirement.
    Judge { goal: crate::Goal, source: String },
    /// Answered by a [`crate::Catalogue`].
    Catalogue,
    /// Reads the part of an address after `#`. Answered by a [`Link`].
    Open { fragment: String },
    /// The reverse of `Open`. Answered by a string.
    Address { link: Link },
    /// Answered by a [`crate::Frame`]. `portrait` asks for pictures that suit a phone.
    Show { link: Link, portrait: bool },
    /// Answered by an [`crate::Edited`].
    Gesture { input: Input, gesture: crate::Gesture },
    /// Makes a file that a scene offers. Answered by its text, as bytes.
    Download { run: Run, id: String },
    /// One of the [`crate::Batches`] that a scene asks for. Answered by a list of counts.
    Batch { activity: String, options: BTreeMap<String, String>, index: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Equivalence {
    Strong,
    Stutter,
    StutterDiv,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct QuotientTask {
    #[serde(flatten)]
    pub input: Input,
    pub equivalence: Equivalence,
    /// Also return the quotient itself, in this format.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub write: Option<Format>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct QuotientResult {
    pub states: u32,
    pub transitions: u32,
    /// For models of up to 10,000 states.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub classes: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FigureFormat {
    Svg,
    Tikz,
    Dot,
    /// A frame for each step, from `step` to `last`.
    Beamer,
}

/// Without an activity, the model alone is drawn. DOT always holds the model alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FigureTask {
    #[serde(flatten)]
    pub run: Run,
    #[serde(rename = "as")]
    pub output: FigureFormat,
    /// From 1, as the player counts. By default the first.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub step: Option<u32>,
    /// By default the run's last.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub last: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FigureResult {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AdsTask {
    #[serde(flatten)]
    pub input: Input,
    /// For a tree of least depth.
    #[serde(default)]
    pub shortest: bool,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PdsTask {
    #[serde(flatten)]
    pub input: Input,
    /// For a quicker search, whose result may be longer.
    #[serde(default)]
    pub greedy: bool,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PdsResult {
    /// Null if the budget ran out.
    #[cfg_attr(feature = "typescript", tsify(type = "boolean | null"))]
    pub exists: Option<bool>,
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | null"))]
    pub inputs: Option<Vec<String>>,
    /// Whether some input has outputs that overlap through don't-care bits. The answer is exact
    /// either way.
    #[serde(rename = "mergedOutputs")]
    pub merged_outputs: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ConvertTask {
    #[serde(flatten)]
    pub input: Input,
    pub to: Format,
}

/// How far a long request has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub message: String,
    /// From 0 to 100, where the end is known.
    pub percent: Option<u8>,
}
