//! What the student has tried, kept in the browser under one key for each exercise.

use leptos::prelude::*;
use protocol::{Catalogue, Choice, Exercise, Link, Score};
use serde_json::value::{RawValue, to_raw_value};

use super::record::{MoveOutcome, Record};
use crate::{host, storage};

pub const PREFIX: &str = "exercise.";
const MAX_ROWS: usize = 20;

#[derive(Clone, Copy)]
pub struct Progress {
    /// What could not be stored, so that it can still be exported. It notifies of every update.
    unsaved: RwSignal<Vec<Record>>,
    /// Identifies this page load in the records. It is never 0.
    visit: u32,
}

pub fn result(score: Score) -> &'static str {
    match score {
        Score { revealed: true, .. } => "Solution shown",
        Score { finished: true, .. } => "Solved",
        _ => "In progress",
    }
}

/// Merges two records of one exercise. If `imported` adds nothing, as on a second import, or is no
/// record, the result is `stored` verbatim.
pub fn merge_records(stored: &RawValue, imported: &RawValue) -> Box<RawValue> {
    let parse_record = |json: &RawValue| serde_json::from_slice::<Record>(json.get().as_bytes());
    let Ok(imported_record) = parse_record(imported) else { return stored.to_owned() };
    let Ok(stored_record) = parse_record(stored) else { return imported.to_owned() };
    if imported_record == stored_record {
        return stored.to_owned();
    }
    let merged = stored_record.clone().merge(imported_record);
    if merged == stored_record {
        return stored.to_owned();
    }
    to_raw_value(&merged).expect("a record has only string and integer keys")
}

fn build_key(exercise: &Exercise) -> String {
    format!("{PREFIX}{}.{}.{}", exercise.kind, exercise.level, exercise.seed)
}

impl Progress {
    pub fn new() -> Self {
        Self { unsaved: RwSignal::default(), visit: 1 + host::random_below(u32::MAX) }
    }

    /// The newest first.
    fn list_records(self) -> Vec<Record> {
        let mut records = self.unsaved.get();
        let unsaved_keys: Vec<_> =
            records.iter().map(|record| build_key(&record.exercise)).collect();
        let stored_keys =
            storage::keys(PREFIX).into_iter().filter(|key| !unsaved_keys.contains(key));
        records.extend(stored_keys.filter_map(|key| storage::read::<Record>(&key)));
        records.sort_unstable_by(|a, b| b.time.cmp(&a.time));
        records
    }

    fn find_record(self, exercise: &Exercise) -> Option<Record> {
        let unsaved =
            self.unsaved.read().iter().find(|record| record.exercise == *exercise).cloned();
        unsaved.or_else(|| storage::read(&build_key(exercise)))
    }

    fn update_record(self, exercise: &Exercise, update: impl FnOnce(&mut Record)) {
        let existing = untrack(|| self.find_record(exercise));
        let mut record = existing.unwrap_or_else(|| Record::new(exercise.clone(), host::now()));
        update(&mut record);
        let is_stored = storage::write(&build_key(exercise), &record);
        self.unsaved.update(|unsaved| {
            unsaved.retain(|other| other.exercise != *exercise);
            if !is_stored {
                unsaved.push(record);
            }
        });
    }

    /// Whether this student made all of `moves`.
    pub(super) fn is_own_sequence(self, exercise: &Exercise, moves: &[Choice]) -> bool {
        moves.is_empty()
            || self.find_record(exercise).is_some_and(|record| record.has_sequence(moves))
    }

    pub(super) fn add_sequence(self, exercise: &Exercise, moves: &[Choice]) {
        self.update_record(exercise, |record| record.add_sequence(moves));
    }

    pub(super) fn add_outcome(self, exercise: &Exercise, moves: &[Choice], outcome: MoveOutcome) {
        self.update_record(exercise, |record| {
            record.add_outcome(self.visit, moves, outcome, host::now());
        });
    }

    /// The recorded score of the attempt that `link` is part of, if it is the recorded one.
    pub(super) fn get_total_score(self, link: &Link) -> Option<Score> {
        let record = self.find_record(link.exercise.as_ref()?)?;
        if record.is_score_of(&link.run.choices) { Some(record.score) } else { None }
    }

    pub fn solved(self, kind: &str, level: u8) -> usize {
        let counts = |one: &&Record| {
            (one.exercise.kind.as_str(), one.exercise.level) == (kind, level)
                && one.score.finished
                && !one.score.revealed
        };
        self.list_records().iter().filter(counts).count()
    }

    pub fn table(self, catalogue: Catalogue) -> Option<AnyView> {
        // Only the catalogue's titles and numbers go into a cell, so none needs escaping.
        let cells = |Record { exercise, score, time, .. }: Record| {
            let title = catalogue.exercises().find(|one| one.id == exercise.kind)?.title.clone();
            let [level, seed, mistakes, hints] =
                [exercise.level.into(), exercise.seed, score.mistakes, score.hints]
                    .map(|n: u32| n.to_string());
            Some([
                host::local_time(&time).chars().take(10).collect(),
                title,
                level,
                seed,
                result(score).to_owned(),
                mistakes,
                hints,
            ])
        };
        let rows: Vec<[String; 7]> = self.list_records().into_iter().filter_map(cells).collect();
        let head = ["Date", "Exercise", "Level", "Number", "Result", "Mistakes", "Hints"];
        let lines = std::iter::once(head.join(",")).chain(rows.iter().map(|row| row.join(",")));
        let csv: String = lines.map(|line| line + "\r\n").collect();
        let row = |cells: &[String; 7]| view! { <tr>{cells.clone().map(|cell| view! { <td>{cell}</td> })}</tr> };
        let note = match self.unsaved.with(Vec::is_empty) {
            true => "It stays in this browser.",
            false => "The browser's storage is full or blocked, so export it before you leave.",
        };
        let table = view! {
            <h2>"Your progress"</h2>
            <p>{note} " " <button on:click=move |_| host::save_file("discern-progress.csv", &csv.as_str().into())>"Export as CSV"</button></p>
            <div class="scrolls" tabindex="0" role="group" aria-label="Recent exercises">
                <table>
                    <thead><tr>{head.map(|cell| view! { <th scope="col">{cell}</th> })}</tr></thead>
                    <tbody>{rows.iter().take(MAX_ROWS).map(row).collect_view()}</tbody>
                </table>
            </div>
        };
        (!rows.is_empty()).then(|| table.into_any())
    }
}
