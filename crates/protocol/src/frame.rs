//! The engine's response to a request for one step of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Shown};

/// All that the page needs to show one step of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The link to this very step. Large files have none.
    pub fragment: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the models in the text, and of the one that is shown.
    pub models: Vec<String>,
    pub model: String,
    /// The activity that is shown: another than the run's, if that does not suit the model.
    pub activity: String,
    /// The activities of its topic that are for another kind of model.
    pub unsuited: Vec<String>,
    /// Each `unsuited` activity paired with each model of the text that it does suit.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub alternatives: Vec<(String, String)>,
    /// `None` while the text has errors.
    #[serde(default)]
    pub outline: Option<Outline>,
    /// The labels of an `.aut` file, and whether each is silent.
    pub labels: Vec<(String, bool)>,
    /// The kind that the shown graph of a DOT file was read as.
    pub reading: Option<crate::DotReading>,
    /// Absent while the text has errors.
    pub shown: Option<Shown>,
}

/// The parts of a text that options refer to. The page compares the outlines before and after an
/// edit, to keep the options valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The names of all models, including schedulers.
    pub model_names: Vec<String>,
    /// The names of the options whose value is one of `model_names`.
    pub model_options: Vec<String>,
    /// The option values that the shown model's text declares, such as its `path` line.
    pub declared_options: BTreeMap<String, String>,
}
