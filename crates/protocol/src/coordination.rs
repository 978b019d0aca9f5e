//! The JS package's tasks on n-port automata and MDPs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Input;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    #[default]
    Safe,
    Paper,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LocalSequencesTask {
    #[serde(flatten)]
    pub input: Input,
    #[serde(default)]
    pub rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LocalSequencesResult {
    /// By port.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string[]>"))]
    pub testers: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PolicyTask {
    #[serde(flatten)]
    pub input: Input,
    /// By default 1e-6.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub epsilon: Option<f64>,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

/// Its maps are by state name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PolicyResult {
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, number>"))]
    pub values: BTreeMap<String, f64>,
    /// Without the terminal states.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string>"))]
    pub policy: BTreeMap<String, String>,
    /// Of a small model.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string>"))]
    pub exact: Option<BTreeMap<String, String>>,
    /// The probability that the policy leads from the initial state to a fault state, to within
    /// 1e-9. Absent if the model declares none, and null if the budget ran out.
    #[serde(rename = "faultProbability", skip_serializing_if = "Option::is_none", default)]
    #[cfg_attr(feature = "typescript", tsify(optional, type = "number | null"))]
    pub fault_probability: Option<Option<f64>>,
}
