//! How a file of another tool was read, where its format leaves a choice.

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// Followed by a file's name, it starts the comment before each of several joined DOT files.
pub const DOT_FILE_COMMENT: &str = "// file: ";

/// The kinds of model that any DOT file can be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DotKind {
    Mealy,
    Mdp,
    Kripke,
    Lts,
}

impl DotKind {
    pub const ALL: [Self; 4] = [Self::Mealy, Self::Mdp, Self::Kripke, Self::Lts];

    /// As model text spells it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Mealy => "mealy",
            Self::Mdp => "mdp",
            Self::Kripke => "kripke",
            Self::Lts => "lts",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Mealy => "Mealy machine",
            Self::Mdp => "Markov decision process",
            Self::Kripke => "Kripke structure",
            Self::Lts => "Labelled transition system",
        }
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.keyword() == keyword)
    }
}

/// The kind that one graph of a DOT file was read as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DotReading {
    pub model: String,
    /// As model text spells it.
    pub kind: String,
    /// What the labels were taken to mean.
    pub explanation: String,
}

/// The fields that a task's result gains when its source is not model text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReadingSummary {
    /// The labels that were read as silent.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub silent: Option<Vec<String>>,
    /// The kind that a DOT file was read as.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub read_as: Option<String>,
    /// The reader's warnings, and its notes on what it assumed or left out.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub warnings: Vec<Diagnostic>,
}
