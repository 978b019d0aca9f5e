//! The JS package's tasks on probabilistic systems. Exact numbers are strings such as `1/4`.

use serde::{Deserialize, Serialize};

use crate::Input;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ApplyTask {
    #[serde(flatten)]
    pub input: Input,
    /// By default the first `piots`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub system: Option<String>,
    /// By default the first `scheduler`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub scheduler: Option<String>,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ApplyResult {
    pub classes: Vec<ClassResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClassResult {
    pub trace: Vec<String>,
    pub probability: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    Strong,
    WeakDeterministic,
    WeakProbabilistic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RelateTask {
    #[serde(flatten)]
    pub input: Input,
    pub implementation: String,
    pub specification: String,
    pub relation: Relation,
    /// Of the implementation's schedulers, for a weak relation. By default 3.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub depth: Option<u32>,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RelationVerdict {
    Holds,
    Fails,
    HoldsToDepth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RelateResult {
    /// Null if the budget ran out.
    #[cfg_attr(feature = "typescript", tsify(type = "RelationVerdict | null"))]
    pub verdict: Option<RelationVerdict>,
    /// If it fails: a scheduler that shows it, as the model text of `scheduler witness`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub witness: Option<String>,
}
