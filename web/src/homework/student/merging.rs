//! Merges answers from another computer into those of this browser. The newer of two versions is
//! kept, and the user chooses where both have changed.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Answer, HandIn, Mode, counted};
use serde_json::value::RawValue;

use super::records::{Records, SUBMISSION, SUBMISSION_TIME, SavedAnswer, get_question_id};
use crate::{host, storage};

/// A write to the browser's storage failed.
pub struct StorageError;

#[derive(Default)]
pub struct Merge {
    /// The number of records that were added or replaced.
    pub changed_count: usize,
    /// The students for whom the user kept this browser's version of an answer. An imported time
    /// of handing in would close the sheet on answers that were never handed in, so it is left out.
    diverged: BTreeSet<Records>,
}

impl Merge {
    /// Takes the records of an exported file, by their storage keys.
    pub fn import_records(&mut self, items: &[(&str, &RawValue)]) -> Result<(), StorageError> {
        let mut histories = BTreeMap::<_, Vec<SavedAnswer>>::new();
        for (key, value) in items {
            if let Some((records, _)) = Records::parse_key(key)
                && let Some(saved) = parse::<SavedAnswer>(value)
            {
                let question_id = get_question_id(&saved.answer).to_owned();
                histories.entry((records, question_id)).or_default().push(saved);
            }
        }
        for ((records, _), history) in histories {
            self.merge_history(&records, history)?;
        }
        for (key, value) in items {
            match Records::parse_key(key) {
                Some((records, SUBMISSION)) if let Some(submission) = parse(value) => {
                    self.merge_submission(&records, &submission)?;
                }
                Some((records, SUBMISSION_TIME)) if let Some(time) = parse::<String>(value) => {
                    let is_newer = storage::read::<String>(key).is_none_or(|old| old < time);
                    if is_newer && !self.diverged.contains(&records) {
                        self.write(key, &time)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn import_submission(&mut self, submission: &HandIn) -> Result<(), StorageError> {
        let records = Records::new(submission.sheet, &submission.name);
        for (number, answer) in (1..).zip(&submission.answers) {
            let saved = SavedAnswer {
                answer: Answer { is_final: false, ..answer.clone() },
                label: format!("question {number} of “{}”", submission.title),
                time: submission.time.clone(),
                ..SavedAnswer::default()
            };
            self.merge_history(&records, vec![saved])?;
        }
        self.merge_submission(&records, submission)
    }

    /// `history` has the imported answers to all forms of one question. The page shows the newest
    /// answer that fits, so the version that is kept must have the latest time.
    fn merge_history(
        &mut self,
        records: &Records,
        mut history: Vec<SavedAnswer>,
    ) -> Result<(), StorageError> {
        history.sort_by(|first, second| first.time.cmp(&second.time));
        let Some(imported) = history.last().cloned() else { return Ok(()) };
        match records.find_newest(&imported.answer) {
            None => {}
            Some(local) if supersedes(&local, &imported) => clear_times(&mut history),
            Some(local) => {
                let takes_imported = supersedes(&imported, &local)
                    || history.iter().any(|earlier| earlier.answer == local.answer)
                    || ask_user(records, &local, &imported);
                let kept = resolve_conflict(local, imported, takes_imported);
                self.write(&records.build_answer_key(&kept.answer), &kept)?;
                clear_times(&mut history);
                if !takes_imported {
                    self.changed_count -= 1;
                    self.diverged.insert(records.clone());
                }
            }
        }
        for saved in history {
            let key = records.build_answer_key(&saved.answer);
            if storage::read::<SavedAnswer>(&key).is_none() {
                self.write(&key, &saved)?;
            }
        }
        Ok(())
    }

    fn merge_submission(
        &mut self,
        records: &Records,
        imported: &HandIn,
    ) -> Result<(), StorageError> {
        let key = records.build_key(SUBMISSION);
        let is_newer = storage::read::<HandIn>(&key).is_none_or(|local| local.time < imported.time);
        let would_hide_work = imported.answers.iter().any(|answer| {
            let local = records.find_newest(answer);
            answer.is_final && local.is_some_and(|local| !extends(answer, &local.answer))
        });
        if is_newer && !would_hide_work {
            self.write(&key, imported)?;
        }
        Ok(())
    }

    fn write(&mut self, key: &str, value: &impl serde::Serialize) -> Result<(), StorageError> {
        storage::write(key, value).ok_or(StorageError)?;
        self.changed_count += 1;
        Ok(())
    }
}

fn parse<T: serde::de::DeserializeOwned>(value: &RawValue) -> Option<T> {
    serde_json::from_slice(value.get().as_bytes()).ok()
}

fn clear_times(history: &mut [SavedAnswer]) {
    history.iter_mut().for_each(|saved| saved.time.clear());
}

/// Returns the chosen version, as a successor of both.
fn resolve_conflict(
    local: SavedAnswer,
    imported: SavedAnswer,
    takes_imported: bool,
) -> SavedAnswer {
    let (mut kept, other) = if takes_imported { (imported, local) } else { (local, imported) };
    if kept.time <= other.time {
        kept.time = host::now();
    }
    for (browser, count) in other.versions {
        let known = kept.versions.entry(browser).or_default();
        *known = count.max(*known);
    }
    kept
}

/// Whether `newer` has all the work of `older`.
fn supersedes(newer: &SavedAnswer, older: &SavedAnswer) -> bool {
    let is_known = |(browser, count)| newer.versions.get(browser) >= Some(count);
    let is_descendant = !older.versions.is_empty() && older.versions.iter().all(is_known);
    is_descendant || extends(&newer.answer, &older.answer)
}

/// The text of a task is the lecturer's, so only that of a student's own model is compared.
fn extends(longer: &Answer, shorter: &Answer) -> bool {
    (longer.run.mode == Mode::Do || longer.run.input.source == shorter.run.input.source)
        && longer.run.choices.starts_with(&shorter.run.choices)
        && longer.checked.starts_with(&shorter.checked)
}

/// Returns whether the user chooses `imported`.
fn ask_user(records: &Records, local: &SavedAnswer, imported: &SavedAnswer) -> bool {
    let label = [&local.label, &imported.label].into_iter().find(|label| !label.is_empty());
    let message = format!(
        "The answer of “{}” to {} differs between this browser ({}) and the file ({}).\n\nOK \
         replaces it with the file's. Cancel keeps this browser's.",
        records.name(),
        label.map_or("a question", String::as_str),
        describe_version(local),
        describe_version(imported)
    );
    host::confirm(&message)
}

fn describe_version(saved: &SavedAnswer) -> String {
    let run = &saved.answer.run;
    let size = if run.choices.is_empty() {
        counted(run.input.source.lines().count(), "line")
    } else {
        counted(run.choices.len(), "move")
    };
    if saved.time.is_empty() { size } else { format!("{size}, {}", host::local_time(&saved.time)) }
}
