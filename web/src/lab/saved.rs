//! The stored form of a model with the user's work on it.

use std::fmt;

use protocol::{Input, Link};
use serde::{Deserialize, Serialize};
use web_sys::File;

use super::activity_states::{ActivityState, ActivityStates};
use crate::{file_store, host, storage};

/// The key prefix of the user's own models.
pub const MODELS: &str = "model.";
/// The key prefix of the work on a built-in example. The example's id follows.
pub const EXAMPLES: &str = "example.";
pub const MAX_SAVED_FILE_BYTES: usize = 100_000_000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub title: String,
    /// The user chose the title, so it no longer follows the model's name.
    #[serde(default)]
    pub is_named: bool,
    /// The text, how it is read, and where it opens.
    pub link: Link,
    /// Holds the text in place of `link`, if it is longer than `MAX_KEPT_BYTES`.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub file: Option<StoredFile>,
    /// The name of the model that a run without `model` shows. Empty until it is known.
    #[serde(default)]
    pub default_model: String,
    /// `None` in version 1, where `link` holds the only state.
    #[serde(default)]
    states: Option<ActivityStates>,
}

/// A reference into `file_store`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredFile {
    pub id: String,
    /// In bytes.
    pub size: f64,
    /// The version before an edit, which is opened if the write of `id` did not complete.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub fallback_id: Option<String>,
}

pub enum OpenError {
    NotSaved,
    FileMissing,
}

impl fmt::Display for OpenError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotSaved => {
                "That model is not saved in this browser. To pass a model on, use Share."
            }
            Self::FileMissing => {
                "The browser no longer stores that model's file. Open the file again."
            }
        })
    }
}

impl StoredFile {
    pub async fn load(&self) -> Result<File, OpenError> {
        for id in std::iter::once(&self.id).chain(&self.fallback_id) {
            if let Some(file) = file_store::get_file(id).await {
                return Ok(file);
            }
        }
        Err(OpenError::FileMissing)
    }
}

impl Saved {
    /// A record in which the user has entered nothing yet.
    pub fn new(title: String, link: Link) -> Self {
        Self { title, link, states: Some(ActivityStates::default()), ..Self::default() }
    }

    pub fn read(key: &str) -> Option<Self> {
        storage::read(key)
    }

    pub fn to_states(&self) -> ActivityStates {
        self.states.clone().unwrap_or_else(|| {
            let mut states = ActivityStates::default();
            states.set_if_absent(ActivityState::from_run(&self.link.run, &self.default_model));
            states
        })
    }

    pub fn states_mut(&mut self) -> &mut ActivityStates {
        if self.states.is_none() {
            self.states = Some(self.to_states());
        }
        self.states.get_or_insert_default()
    }

    pub fn has_activity_states(&self) -> bool {
        self.to_states().iter().any(|state| !state.is_empty())
    }

    pub fn has_same_text(&self, other: &Self) -> bool {
        self.file.as_ref().map(|file| &file.id) == other.file.as_ref().map(|file| &file.id)
            && self.link.run.input.source == other.link.run.input.source
    }

    /// Serializes what the user entered, and not where the model opens, for comparison.
    pub fn serialize_content(&self) -> String {
        let input = Input { model: None, ..self.link.run.input.clone() };
        let states = self.to_states();
        let mut entries: Vec<_> = states
            .iter()
            .filter(|state| !state.is_empty())
            .map(|state| host::json(&(&state.activity, &state.options, &state.choices)))
            .collect();
        entries.sort_unstable();
        host::json(&(&self.title, input, entries))
    }
}

/// Returns the user's models with their keys, the newest first.
pub fn list_models() -> impl Iterator<Item = (String, Saved)> {
    let keys = storage::keys(MODELS).into_iter().rev();
    keys.filter_map(|key| Saved::read(&key).map(|saved| (key, saved)))
}

/// Returns the ids of the files that saved models refer to.
pub fn list_file_ids() -> Vec<String> {
    let files = list_models().filter_map(|(_, saved)| saved.file);
    files.flat_map(|file| std::iter::once(file.id).chain(file.fallback_id)).collect()
}

/// Returns `name`, with a number if a saved model has that title.
pub fn create_title(name: &str) -> String {
    let titles: Vec<_> = list_models().map(|(_, saved)| saved.title).collect();
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
    candidates.find(|title| !titles.contains(title)).unwrap_or_default()
}

/// Returns the keys and titles of the user's models, the newest first.
pub fn list_titles() -> Vec<(String, String)> {
    list_models().map(|(key, saved)| (key, saved.title)).collect()
}
