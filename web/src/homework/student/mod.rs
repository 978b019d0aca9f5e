//! The student's page: a sheet from its link, one question at a time, and handing in.

mod identity;
mod merging;
mod modelling;
mod records;
mod sign_in;
mod views;
mod work;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{
    Answer, AnswerStatus, Failure, Feedback, Link, MAX_KEPT_BYTES, MarkResult, MarkTask, Request,
    ResumedQuestion, Run, Sheet,
};
use web_sys::HtmlElement;

use crate::fields::alert;
use crate::session::Session;
use crate::{host, player, storage};
pub use identity::exclude_other_students;
pub use merging::{Merge, StorageError};
pub use records::PREFIX as RECORDS;
use views::StudentPage;
use work::{Work, build_file_name, is_begun};

/// A move's own frame is requested first, and the status of its question after this delay.
const STATUS_DELAY_MS: i32 = 250;

#[derive(Clone, Copy)]
struct Student {
    session: Session,
    work: RwSignal<Work>,
    current: RwSignal<usize>,
    /// One for each question.
    statuses: RwSignal<Vec<AnswerStatus>>,
    /// Of the handed-in file, once its feedback is released.
    marks: RwSignal<Option<MarkResult>>,
    is_handing_in: RwSignal<bool>,
    at_risk: RwSignal<bool>,
    error: RwSignal<Option<String>>,
}

pub fn homework(home: HtmlElement) -> AnyView {
    let student = Student::new();
    let is_ready = RwSignal::new(false);
    storage::guard(student.at_risk);
    storage::on_change(move || student.follow_other_tab());
    window_event_listener(leptos::ev::keydown, move |event| player::key(student.session, &event));
    window_event_listener(leptos::ev::hashchange, |_| drop(window().location().reload()));
    // Opening the same link again in this tab is a new visit, perhaps by the next student.
    window_event_listener(leptos::ev::popstate, move |_| {
        if identity::get_student().is_none() && !student.at_risk.get_untracked() {
            student.close_work();
        }
    });
    Effect::new(move || student.save_run(student.session.link.get().run));
    student.mark_released_file();
    spawn_local(async move {
        match host::ask::<Sheet>(&Request::OpenSheet { fragment: host::fragment() }).await {
            Ok(sheet) => {
                document().set_title(&format!("{} · Discern", sheet.title));
                student.work.write().sheet = sheet;
                if let Some(name) = identity::get_student() {
                    student.sign_in(name, false).await;
                }
                is_ready.set(true);
            }
            Err(failure) => student.report_failure(&failure),
        }
        host::remove_still(&home);
    });
    let storage_warning = move || {
        let message = format!("{} Hand in before you leave this page.", storage::NOT_SAVED);
        student.at_risk.get().then_some(message)
    };
    view! {
        <div class="homework">
            {alert(move || student.error.get())}
            {alert(storage_warning)}
            <Show when=move || is_ready.get()>
                <StudentPage student />
            </Show>
        </div>
    }
    .into_any()
}

impl Student {
    fn new() -> Self {
        Self {
            session: Session::new(),
            work: RwSignal::default(),
            current: RwSignal::default(),
            statuses: RwSignal::default(),
            marks: RwSignal::default(),
            is_handing_in: RwSignal::default(),
            at_risk: RwSignal::default(),
            error: RwSignal::default(),
        }
    }

    /// A part of the work, given the current question's index. It notifies only when it changes.
    fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        selector: impl Fn(&Work, usize) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| selector(&self.work.read(), self.current.get()))
    }

    fn report_failure(self, failure: &Failure) {
        self.error.set(Some(failure.to_string()));
    }

    fn get_question(self, index: usize) -> Option<ResumedQuestion> {
        self.work.read_untracked().questions.get(index).cloned()
    }

    async fn sign_in(self, name: String, is_owner: bool) {
        let sheet = self.work.read_untracked().sheet.clone();
        match Work::load(sheet, name).await {
            Ok(work) => {
                identity::set_student(&work.name, is_owner);
                self.statuses.set(vec![AnswerStatus::default(); work.questions.len()]);
                self.work.set(work);
                self.show_question(0);
                spawn_local(self.update_statuses());
            }
            Err(failure) => self.report_failure(&failure),
        }
    }

    fn close_work(self) {
        self.work.update(|work| *work = Work { sheet: work.sheet.clone(), ..Work::default() });
        self.session.load(Link::default(), None);
        self.error.set(None);
        self.at_risk.set(false);
    }

    fn sign_out(self) {
        if !self.at_risk.get_untracked() || host::confirm("Your changes are not saved. Leave them?")
        {
            identity::clear_student();
            self.close_work();
        }
    }

    fn remove_work(self) {
        let work = self.work.get_untracked();
        let consequence = if work.has_new_answers || work.submission.is_none() {
            "What you have not handed in will be lost."
        } else {
            "Keep your handed-in file: it opens your work again."
        };
        if host::confirm(&format!(
            "Remove the work of {} from this computer? {consequence}",
            work.name
        )) {
            work.get_records().remove_all();
            identity::clear_student();
            self.close_work();
        }
    }

    fn show_question(self, index: usize) {
        let Some(ResumedQuestion { posed, answer, .. }) = self.get_question(index) else { return };
        let mut link =
            Link { step: answer.run.choices.len() as u32, run: answer.run, ..Link::default() };
        if self.work.read_untracked().is_released(index) && link.run.feedback == Feedback::Withheld
        {
            link.run.feedback = Feedback::Released;
            link.step = 1;
        }
        let is_other_question = self.current.get_untracked() != index;
        self.current.set(index);
        let describe =
            |problem| format!("This question has a mistake. Tell your lecturer: {problem}");
        self.error.set(posed.problem.map(describe));
        self.session.is_editable.set(!answer.is_final);
        self.session.is_closed.set_value(answer.is_final);
        // Undo must not bring back another question's text, even if both are the same now.
        if let Some(editor) = self.session.editor.get_untracked().filter(|_| is_other_question) {
            editor.set_text(&link.run.input.source, true);
        }
        self.session.load(link, None);
    }

    fn save_run(self, run: Run) {
        let index = self.current.get_untracked();
        let Some(ResumedQuestion { mut answer, .. }) = self.get_question(index) else { return };
        let is_same =
            answer.run.choices == run.choices && answer.run.input.source == run.input.source;
        if is_same || answer.is_final {
            return;
        }
        let limit = format!("A model on a sheet may have {} kB at most.", MAX_KEPT_BYTES / 1000);
        self.error.set((run.input.source.len() > MAX_KEPT_BYTES).then_some(limit));
        answer.run.choices = run.choices;
        answer.run.input.source = run.input.source;
        self.record_answer(index, answer.clone());
        spawn_local(async move {
            host::pause(STATUS_DELAY_MS).await;
            if self.get_question(index).is_some_and(|question| question.answer.run == answer.run) {
                self.update_status(index).await;
            }
        });
    }

    fn record_answer(self, index: usize, answer: Answer) {
        let is_stored = self.work.write().record_answer(index, answer);
        if !is_stored {
            self.at_risk.set(true);
        }
    }

    async fn update_status(self, index: usize) {
        let Some(question) = self.get_question(index) else { return };
        let mut status = AnswerStatus::default();
        if is_begun(&question) {
            let request =
                Request::Status { run: question.answer.run.clone(), kind: question.posed.kind };
            status = host::ask(&request).await.unwrap_or_default();
        }
        if self.get_question(index).is_some_and(|now| now.answer.run == question.answer.run) {
            self.statuses.write()[index] = status;
        }
    }

    async fn update_statuses(self) {
        let count = self.work.read_untracked().questions.len();
        for index in 0..count {
            self.update_status(index).await;
        }
    }

    fn follow_other_tab(self) {
        let (sheet, name) =
            self.work.with_untracked(|work| (work.sheet.clone(), work.name.clone()));
        if name.is_empty() || self.at_risk.get_untracked() {
            return;
        }
        spawn_local(async move {
            let Ok(new) = Work::load(sheet, name).await else { return };
            let old = self.work.get_untracked();
            if new == old || new.name != old.name || self.at_risk.get_untracked() {
                return;
            }
            let is_changed =
                |&index: &usize| new.questions[index].answer != old.questions[index].answer;
            let changed: Vec<_> = (0..new.questions.len()).filter(is_changed).collect();
            self.work.set(new);
            if changed.contains(&self.current.get_untracked()) {
                self.show_question(self.current.get_untracked());
            }
            for index in changed {
                self.update_status(index).await;
            }
        });
    }

    fn mark_released_file(self) {
        let released = self.select(|work, _| work.get_released_file().cloned());
        Effect::new(move || {
            self.marks.set(None);
            let Some(file) = released.get() else { return };
            let task = MarkTask {
                sheet: host::fragment(),
                source: host::json(&file),
                ..MarkTask::default()
            };
            let job = host::start(&host::json(&Request::Mark(task)), None, true, None);
            spawn_local(async move {
                let marks = job.value().await;
                if released.get_untracked() == Some(file) {
                    self.marks.set(marks.inspect_err(|failure| self.report_failure(failure)).ok());
                }
            });
        });
    }

    /// Asks before handing in closes any question.
    async fn confirm_closing(self) -> bool {
        self.update_statuses().await;
        let work = self.work.get_untracked();
        let mut unfinished = Vec::new();
        for (index, status) in self.statuses.read_untracked().iter().enumerate() {
            if !status.is_finished && !work.is_final(index) {
                unfinished.push(format!("question {}", index + 1));
            }
        }
        let mut message =
            "Once you hand in, your answers can no longer change. Hand in now?".to_owned();
        if !unfinished.is_empty() {
            message = format!("You have not finished {}. {message}", unfinished.join(", "));
        }
        if work.questions.iter().any(|question| question.outdated.is_some() && !is_begun(question))
        {
            message
                .push_str(" A task that your lecturer has changed stays open until you redo it.");
        }
        host::confirm(&message)
    }

    async fn hand_in(self) {
        if self.is_handing_in.get_untracked() {
            return;
        }
        self.is_handing_in.set(true);
        let closes_questions = self.work.read_untracked().has_withheld_answers();
        if !closes_questions || self.confirm_closing().await {
            let is_stored = self.work.write().hand_in();
            self.show_question(self.current.get_untracked());
            self.download_file();
            self.at_risk.set(false);
            if !is_stored {
                let message = "This browser could not store the handed-in file. Keep the download.";
                self.error.set(Some(message.to_owned()));
            }
        }
        self.is_handing_in.set(false);
    }

    fn download_file(self) {
        if let Some(submission) = &self.work.read_untracked().submission {
            host::save_file(&build_file_name(submission), &host::json(submission).into());
        }
    }
}
