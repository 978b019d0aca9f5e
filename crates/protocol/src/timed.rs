//! The JS package's tasks on timed models. Guards are written out, and delays are exact, as in `3/2`.

use serde::{Deserialize, Serialize};

use crate::Input;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RefusalsTask {
    #[serde(flatten)]
    pub input: Input,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RefusalsResult {
    /// The subsets. The first is initial.
    pub locations: Vec<LocationResult>,
    /// Of the model's own locations. Null if the budget ran out.
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | null"))]
    pub reachable: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LocationResult {
    pub members: Vec<String>,
    pub terminal: bool,
    pub edges: Vec<GraphEdgeResult>,
    /// The sets that minimising leaves.
    pub refusals: Vec<Vec<RefusalResult>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphEdgeResult {
    pub action: String,
    pub guard: String,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub reset: Option<String>,
    /// A place in `locations`.
    pub target: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RefusalResult {
    pub action: String,
    pub permanent: bool,
    /// As the paper writes it: the member's own guard, or for a permanent refusal the others'.
    pub guard: String,
    /// The clock values at which it is refused so.
    pub holds: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ConformsTask {
    #[serde(flatten)]
    pub input: Input,
    pub implementation: String,
    pub specification: String,
    /// A multiple of the normal budget.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ConformsResult {
    /// Null if the budget ran out.
    #[cfg_attr(feature = "typescript", tsify(type = "boolean | null"))]
    pub holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub trace: Option<Vec<TimedStep>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TimedStep {
    pub delay: String,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub action: Option<String>,
}
