//! The JS package's task on formulas.

use serde::{Deserialize, Serialize};

use crate::Input;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CheckTask {
    #[serde(flatten)]
    pub input: Input,
    pub formula: String,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CheckResult {
    /// In all initial states. Null if the budget ran out.
    #[cfg_attr(feature = "typescript", tsify(type = "boolean | null"))]
    pub holds: Option<bool>,
    /// Where it holds.
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | null"))]
    pub states: Option<Vec<String>>,
    /// A witness or counterexample from an initial state, where one path can show the verdict.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub evidence: Option<Lasso>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Lasso {
    pub stem: Vec<String>,
    /// Repeats forever. Empty, if the stem is enough.
    pub cycle: Vec<String>,
}
