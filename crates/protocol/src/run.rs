//! Everything that a picture on the screen is a function of.
//!
//! Links and saved work store these types as JSON. A field may be added with a default; renaming
//! or removing one needs a new version of both formats, and a migration.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{DOT_FILE_COMMENT, DotKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Model,
    Aut,
    Kiss2,
    Dot,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Model, Self::Aut, Self::Kiss2, Self::Dot];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Aut => "aut",
            Self::Kiss2 => "kiss2",
            Self::Dot => "dot",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Model => "Model text",
            Self::Aut => "Aldebaran (.aut)",
            Self::Kiss2 => "KISS2",
            Self::Dot => "DOT",
        }
    }

    pub fn from_extension(extension: &str) -> Option<Self> {
        let all = Self::ALL.map(|format| (format.extension(), format)).into_iter();
        let mut known = all.chain([("kiss", Self::Kiss2), ("gv", Self::Dot)]);
        Some(known.find(|(known, _)| known.eq_ignore_ascii_case(extension))?.1)
    }

    /// What goes before the file called `name` when several are joined into one text. Nothing, if
    /// the format holds only one model.
    pub fn joint(self, name: &str) -> Option<String> {
        match self {
            Self::Model => Some("\n".to_owned()),
            Self::Dot => Some(format!("\n{DOT_FILE_COMMENT}{name}\n")),
            Self::Kiss2 => Some(format!("\n.model {name}\n")),
            Self::Aut => None,
        }
    }
}

/// A model's text and how to read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Input {
    /// Left empty when the text comes as bytes beside the request.
    #[serde(default)]
    pub source: String,
    #[serde(default)]
    pub format: Format,
    /// One model of several.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub model: Option<String>,
    /// The silent labels or actions of an `.aut` or DOT file. By default `tau`, or `i` in an `.aut`
    /// file without `tau`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub silent: Option<Vec<String>>,
    /// The kind of a DOT file's models. By default their labels tell.
    #[serde(rename = "readAs", skip_serializing_if = "Option::is_none", default)]
    pub read_as: Option<DotKind>,
    /// The name of the file, without its extension. It names a model that is not model text.
    #[serde(rename = "fileName", skip_serializing_if = "Option::is_none", default)]
    pub file_name: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Watch,
    Do,
    /// The model alone, to be edited in its picture.
    Draw,
}

/// What a student is told of their moves. On a sheet, a move cannot be taken back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Feedback {
    #[default]
    Free,
    /// The same verdicts and hints, on a sheet.
    Counted,
    /// No verdicts. After a wrong move, the task goes on from a right one.
    Withheld,
    /// The moves that were made while it was withheld, with their verdicts and then the solution.
    Released,
}

impl Feedback {
    pub fn is_free(&self) -> bool {
        *self == Self::Free
    }
}

/// One thing that a student did. States and actions go by name, so it outlives a renumbering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Choice {
    pub verb: String,
    #[serde(default)]
    pub names: Vec<String>,
}

impl Choice {
    pub fn new(verb: &str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { verb: verb.to_owned(), names: names.into_iter().map(Into::into).collect() }
    }

    pub fn plain(verb: &str) -> Self {
        Self { verb: verb.to_owned(), names: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Run {
    #[serde(flatten)]
    pub input: Input,
    /// Such as `stutter/refine`.
    #[serde(default)]
    pub activity: String,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string>"))]
    pub options: BTreeMap<String, String>,
    #[serde(default)]
    pub choices: Vec<Choice>,
    #[serde(skip_serializing_if = "Feedback::is_free", default)]
    pub feedback: Feedback,
    /// The sum of the batches that have been run so far. It follows from the rest, so it is in no
    /// link and is never saved.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub tally: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    /// As the reader's system has it.
    #[default]
    Auto,
    Light,
    Dark,
}

/// What the author of a widget lets its reader see and do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct Presentation {
    /// The ids of the side panels that are shown.
    pub panels: Vec<String>,
    /// The first and last step, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(u32, u32)>,
    pub theme: Theme,
    pub editable: bool,
}

/// Where a generated model came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Exercise {
    pub kind: String,
    /// 1 to 3.
    pub level: u8,
    pub seed: u32,
}

/// What a link, an embed or a piece of saved work holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Link {
    pub run: Run,
    /// From 0.
    #[serde(default)]
    pub step: u32,
    #[serde(default)]
    pub presentation: Presentation,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub exercise: Option<Exercise>,
    /// The model that was selected before a jump switched to another. A comparison returns to it.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub origin: Option<String>,
}
