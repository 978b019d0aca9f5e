//! One student's work on one sheet in the browser's storage. Each answer has a key of its own, so a
//! tab writes only the answer that was changed in it, and an answer to an earlier form of a question
//! is never overwritten.
//!
//! A key is `homework.SHEET.ITEM.NAME`, with the name in lower case.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Answer, HandIn, Sheet};
use serde::{Deserialize, Serialize};

use crate::{host, storage};

pub const PREFIX: &str = "homework.";
/// The item of the last handed-in file.
pub const SUBMISSION: &str = "submission";
/// The item in which version 1 stored the time of handing in, and no file.
pub const SUBMISSION_TIME: &str = "handed-in";
/// The key of the random number that stands for this browser in a version vector.
const BROWSER_ID: &str = "browser";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedAnswer {
    #[serde(flatten)]
    pub answer: Answer,
    /// Names the question in a message, such as "question 2 of “Week 1”".
    #[serde(default)]
    pub label: String,
    /// Of the last change, as ISO 8601.
    #[serde(default)]
    pub time: String,
    /// A version vector: the number of changes that each browser has made to the question's answer.
    #[serde(default)]
    pub versions: BTreeMap<String, u32>,
}

/// Everything that is stored for one student on one sheet.
#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// The newest comes first.
    pub answers: Vec<SavedAnswer>,
    pub submission: Option<HandIn>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Records {
    sheet_id: u32,
    name: String,
}

impl Records {
    pub fn new(sheet_id: u32, name: &str) -> Self {
        Self { sheet_id, name: name.to_lowercase() }
    }

    /// Splits a storage key into its owner and its item.
    pub fn parse_key(key: &str) -> Option<(Self, &str)> {
        let (sheet_id, rest) = key.strip_prefix(PREFIX)?.split_once('.')?;
        let (item, name) = rest.split_once('.')?;
        Some((Self::new(sheet_id.parse().ok()?, name), item))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn build_key(&self, item: &str) -> String {
        format!("{PREFIX}{}.{item}.{}", self.sheet_id, self.name)
    }

    pub fn build_answer_key(&self, answer: &Answer) -> String {
        let Answer { id, key, .. } = answer;
        let item = if id.is_empty() { key.clone() } else { format!("{id}-{key}") };
        self.build_key(&item.replace('.', "-"))
    }

    pub fn list_keys(&self) -> Vec<String> {
        let mut keys = storage::keys(&format!("{PREFIX}{}.", self.sheet_id));
        keys.retain(|key| Self::parse_key(key).is_some_and(|(owner, _)| owner == *self));
        keys
    }

    pub fn is_empty(&self) -> bool {
        self.list_keys().is_empty()
    }

    /// The newest comes first.
    fn read_answers(&self) -> Vec<SavedAnswer> {
        let mut answers: Vec<SavedAnswer> =
            self.list_keys().iter().filter_map(|key| storage::read(key)).collect();
        answers.sort_by(|first, second| second.time.cmp(&first.time));
        answers
    }

    pub fn read(&self) -> Snapshot {
        let submission = storage::read(&self.build_key(SUBMISSION));
        Snapshot { answers: self.read_answers(), submission }
    }

    /// The newest answer to any form of the question of `answer`.
    pub fn find_newest(&self, answer: &Answer) -> Option<SavedAnswer> {
        let question_id = get_question_id(answer);
        let is_related = |key: &&String| {
            Self::parse_key(key).is_some_and(|(_, item)| item.starts_with(question_id))
        };
        let keys = self.list_keys();
        let answers = keys.iter().filter(is_related).filter_map(|key| storage::read(key));
        answers
            .filter(|saved: &SavedAnswer| get_question_id(&saved.answer) == question_id)
            .max_by(|first, second| first.time.cmp(&second.time))
    }

    /// Returns whether `answer` was stored.
    #[must_use]
    pub fn write_answer(&self, answer: &Answer, label: String) -> bool {
        let mut versions = self.find_newest(answer).unwrap_or_default().versions;
        *versions.entry(get_browser_id()).or_default() += 1;
        let saved = SavedAnswer { answer: answer.clone(), label, time: host::now(), versions };
        storage::write(&self.build_answer_key(answer), &saved)
    }

    /// Returns whether `submission` was stored.
    #[must_use]
    pub fn write_submission(&self, submission: &HandIn) -> bool {
        storage::write(&self.build_key(SUBMISSION), submission)
    }

    pub fn remove_all(&self) {
        for key in self.list_keys() {
            storage::remove(&key);
        }
        // Version 1 stored the name of the last student here.
        storage::remove(&format!("{PREFIX}{}", self.sheet_id));
    }
}

/// An answer of version 1 has no id, but its question's id is derived from the same key.
pub fn get_question_id(answer: &Answer) -> &str {
    if answer.id.is_empty() { &answer.key } else { &answer.id }
}

pub fn create_submission(sheet: &Sheet, name: &str, time: String, answers: Vec<Answer>) -> HandIn {
    let title = sheet.title.clone();
    HandIn { version: 1, sheet: sheet.id, title, name: name.to_owned(), time, answers }
}

/// The students who have work on the sheet in this browser.
pub fn list_students(sheet_id: u32) -> BTreeSet<Records> {
    let keys = storage::keys(&format!("{PREFIX}{sheet_id}."));
    keys.iter().filter_map(|key| Some(Records::parse_key(key)?.0)).collect()
}

fn get_browser_id() -> String {
    storage::read(BROWSER_ID).unwrap_or_else(|| {
        let id = host::random_below(u32::MAX).to_string();
        // If this fails, so does the write that needs the id, which is reported.
        let _ = storage::write(BROWSER_ID, &id);
        id
    })
}
