//! The Mark tab: handed-in files to a table of marks.

mod csv;
mod decisions;
mod table;

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Failure, MAX_HAND_IN_BYTES, MarkResult, MarkTask, Request, Sheet, counted};
use web_sys::File;

use super::slug;
use crate::fields::{alert, button, drop_zone, file_button, single_click_button};
use crate::host::{self, Job};
use crate::storage;
use decisions::Decision;
pub use decisions::{PREFIX as DECISIONS, merge_decisions};
use table::MarksTable;

#[derive(Clone)]
struct Row {
    file_name: String,
    text: Result<String, Failure>,
    /// `None` until it has been marked.
    marks: Option<Result<MarkResult, Failure>>,
}

#[derive(Clone, PartialEq)]
struct MarkedFile {
    name: String,
    result: MarkResult,
    decision_key: String,
    /// `Some` if several files have this student's name.
    duplicate_note: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Marking {
    sheet: RwSignal<Sheet>,
    /// Of the lecturer's copy. It is empty while it is being updated.
    link: Memo<String>,
    rows: RwSignal<Vec<Row>>,
    decisions: RwSignal<BTreeMap<String, Decision>>,
    has_storage_failed: RwSignal<bool>,
    job: RwSignal<Option<Job>, LocalStorage>,
}

/// What an operating system leaves in a directory.
fn is_system_file(path: &str) -> bool {
    path.split('/').any(|name| {
        name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
    })
}

async fn read_file(file: &File) -> Result<String, Failure> {
    if file.name().to_lowercase().ends_with(".zip") {
        return Err(Failure::new("Unpack this archive, and drop its folder."));
    }
    if file.size() > MAX_HAND_IN_BYTES as f64 {
        return Err(Failure::new("This is too large to be a handed-in file."));
    }
    host::text_of(file).await
}

impl Marking {
    pub fn new(sheet: RwSignal<Sheet>, link: Memo<String>) -> Self {
        let marking = Self {
            sheet,
            link,
            rows: RwSignal::default(),
            decisions: RwSignal::default(),
            has_storage_failed: RwSignal::default(),
            job: RwSignal::new_local(None),
        };
        Effect::new(move || link.with(|_| marking.invalidate(|_| true)));
        let sheet_id = Memo::new(move |_| sheet.read().id);
        Effect::new(move || marking.decisions.set(decisions::read_decisions(sheet_id.get())));
        storage::on_change(move || marking.follow_other_tab());
        marking
    }

    pub fn clear(self) {
        self.rows.set(Vec::new());
    }

    /// Has the rows that are `is_outdated` marked again.
    fn invalidate(self, is_outdated: impl Fn(&Row) -> bool) {
        for row in self.rows.write().iter_mut().filter(|row| is_outdated(row)) {
            row.marks = None;
        }
    }

    fn invalidate_other_sheets(self) {
        self.invalidate(|row| matches!(&row.marks, Some(Ok(marks)) if marks.other_sheet.is_some()));
    }

    fn follow_other_tab(self) {
        let stored = decisions::read_decisions(self.sheet.read_untracked().id);
        if !self.has_storage_failed.get_untracked() && stored != *self.decisions.read_untracked() {
            self.decisions.set(stored);
            self.invalidate_other_sheets();
        }
    }

    fn get_decision(self, key: &str) -> Decision {
        self.decisions.read().get(key).cloned().unwrap_or_default()
    }

    fn update_decision(self, file: &MarkedFile, change: impl FnOnce(&mut Decision)) {
        let key = &file.decision_key;
        let mut decisions = self.decisions.write();
        let decision = decisions.entry(key.to_owned()).or_default();
        decision.name.clone_from(&file.result.name);
        change(decision);
        if !storage::write(key, decision) {
            self.has_storage_failed.set(true);
        }
    }

    fn set_override(self, file: &MarkedFile, question_id: String, points: Option<f64>) {
        self.update_decision(file, |decision| {
            match points {
                Some(points) => decision.overrides.insert(question_id, points),
                None => decision.overrides.remove(&question_id),
            };
        });
    }

    fn set_accepted(self, file: &MarkedFile, is_accepted: bool) {
        self.update_decision(file, |decision| decision.is_accepted = is_accepted);
        self.invalidate_other_sheets();
    }

    fn add_files(self, files: Vec<File>) {
        spawn_local(async move {
            for file in files.into_iter().filter(|file| !is_system_file(&file.name())) {
                let text = read_file(&file).await;
                let is_same =
                    |row: &Row| row.text == text && (text.is_ok() || row.file_name == file.name());
                if !self.rows.read_untracked().iter().any(is_same) {
                    self.rows.write().push(Row { file_name: file.name(), marks: None, text });
                }
            }
        });
    }

    /// One file at a time, so that one that takes too long can be skipped.
    fn mark_next_file(self) {
        let next = self.rows.read().iter().find(|row| row.marks.is_none()).cloned();
        let link = self.link.get();
        let is_busy = self.job.read().is_some();
        let Some(row) = next.filter(|_| !is_busy && !link.is_empty()) else { return };
        let source = row.text.clone().unwrap_or_default();
        let task = MarkTask { sheet: link.clone(), source, ..MarkTask::default() };
        let job = self.start_job(task.clone());
        spawn_local(async move {
            let marks = row.text.clone().and(self.finish_job(job, task).await);
            if self.link.get_untracked() == link {
                let mut rows = self.rows.write();
                let is_same =
                    |other: &&mut Row| other.file_name == row.file_name && other.text == row.text;
                if let Some(same) = rows.iter_mut().find(is_same) {
                    same.marks = Some(marks);
                }
            }
            self.job.set(None);
        });
    }

    fn start_job(self, task: MarkTask) -> Job {
        let job = host::start(&host::json(&Request::Mark(task)), None, true, None);
        self.job.set(Some(job.clone()));
        job
    }

    /// Only the first result tells whose file it is, and so whether the lecturer has accepted it.
    async fn finish_job(self, job: Job, task: MarkTask) -> Result<MarkResult, Failure> {
        let mut marks = job.value::<MarkResult>().await;
        if let Ok(result) = &marks
            && result.other_sheet.is_some()
        {
            let key = decisions::build_key(self.sheet.read_untracked().id, result);
            if untrack(|| self.get_decision(&key)).is_accepted {
                marks = self.start_job(MarkTask { accept_other_sheet: true, ..task }).value().await;
            }
        }
        marks.map_err(
            |failure| if failure.0.is_empty() { Failure::new("Skipped.") } else { failure },
        )
    }

    /// By name and time.
    fn list_marked(self) -> Vec<MarkedFile> {
        let sheet_id = self.sheet.read().id;
        let mut files = Vec::new();
        for row in self.rows.read().iter() {
            if let Some(Ok(result)) = &row.marks {
                files.push(MarkedFile {
                    name: row.file_name.clone(),
                    decision_key: decisions::build_key(sheet_id, result),
                    result: result.clone(),
                    duplicate_note: None,
                });
            }
        }
        let get_name = |file: &MarkedFile| file.result.name.to_lowercase();
        files.sort_by_cached_key(|file| (get_name(file), file.result.time.clone()));
        for group in files.chunk_by_mut(|first, second| get_name(first) == get_name(second)) {
            let count = group.len();
            for (number, file) in (1..).zip(group).filter(|_| count > 1) {
                file.duplicate_note = Some(format!("File {number} of {count} with this name."));
            }
        }
        files
    }

    /// The name of each file that could not be marked, with the reason.
    fn list_refused(self) -> Vec<(String, String)> {
        let describe = |row: &Row| match &row.marks {
            Some(Err(failure)) => Some((row.file_name.clone(), failure.to_string())),
            _ => None,
        };
        self.rows.read().iter().filter_map(describe).collect()
    }

    fn export_csv(self) {
        let sheet = self.sheet.get();
        let add_decision = |file: MarkedFile| {
            let decision = self.get_decision(&file.decision_key);
            (file, decision)
        };
        let marked: Vec<_> = self.list_marked().into_iter().map(add_decision).collect();
        let text = csv::write_csv(&sheet, &marked, &self.list_refused());
        host::save_file(&format!("{}-marks.csv", slug(&sheet.title)), &text.into());
    }
}

#[component]
pub fn MarkTab(marking: Marking) -> impl IntoView {
    Effect::new(move || marking.mark_next_file());
    let waiting_count =
        Memo::new(move |_| marking.rows.read().iter().filter(|row| row.marks.is_none()).count());
    let is_done = Memo::new(move |_| {
        waiting_count.get() == 0
            && !marking.rows.read().is_empty()
            && !marking.link.read().is_empty()
    });
    let table = move || {
        let files = if is_done.get() { marking.list_marked() } else { Vec::new() };
        (!files.is_empty()).then(|| view! { <MarksTable marking files /> })
    };
    let refused = move || {
        let files = if is_done.get() { marking.list_refused() } else { Vec::new() };
        let items = files
            .iter()
            .cloned()
            .map(|(name, reason)| view! { <li><b>{name}</b> ": " {reason}</li> });
        (!files.is_empty()).then(
            || view! { <h2>"Not marked"</h2> <ul class="refused">{items.collect_view()}</ul> },
        )
    };
    let add_files = move |files| marking.add_files(files);
    let skip = move || marking.job.get_untracked().iter().for_each(Job::cancel);
    view! {
        <div class="card form">
            <p>"Drop the folder of handed-in files on this page. The engine replays every move against this sheet. The files stay on your computer."</p>
            <div class="buttons">
                {file_button("Choose a folder", true, add_files)}
                {file_button("Choose files", false, add_files)}
                <Show when=move || is_done.get()>
                    {single_click_button("Download as CSV", "primary", move || untrack(|| marking.export_csv()))}
                    {button("Clear", "quiet", move || marking.clear())}
                </Show>
            </div>
        </div>
        {alert(move || marking.has_storage_failed.get().then(|| storage::NOT_SAVED.to_owned()))}
        <div role="status">
            <p class="message" hidden=move || waiting_count.get() == 0>
                <span>{move || format!("Marking: {} to go", counted(waiting_count.get(), "file"))}</span>
                {single_click_button("Skip this file", "", skip)}
            </p>
        </div>
        {table}
        {refused}
        {drop_zone("Drop the handed-in files, or their folder", add_files)}
    }
}
