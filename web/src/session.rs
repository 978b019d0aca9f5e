//! One run on the screen. The `link` is the only state that the user changes; the engine is asked
//! for its frame whenever it does.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{
    Failure, Frame, Input, Jump, Link, MAX_KEPT_BYTES, Mode, Progress, Request, Run, Shown,
};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::File;

use crate::corrections::{self, Snapshot, TextChange};
use crate::host::{self, Editor, Job};

/// A change of the link that is not an edit of the current activity's options or moves.
pub enum Navigation {
    SelectModel(String),
    SetMode(Mode),
    Jump(Jump),
    /// The link as it must be to fit the text, and the edit that made this necessary.
    Correct(Box<Link>, TextChange),
}

#[derive(Clone, Copy)]
pub struct Session {
    pub link: RwSignal<Link>,
    /// A file that the editor does not open. It stands in for the link's text.
    pub file: RwSignal<Option<File>, LocalStorage>,
    /// The sum of the batches that have been run for the scene.
    pub tally: RwSignal<Vec<u32>>,
    /// The answer to the newest request that has had one, without its `shown`.
    pub frame: RwSignal<Frame>,
    /// Outlives a mistake in the text, and is then `stale`.
    pub shown: RwSignal<Option<Arc<Shown>>>,
    pub stale: RwSignal<bool>,
    pub failure: RwSignal<Option<String>>,
    pub progress: RwSignal<Option<Progress>>,
    /// Whether the next frame is a place for the browser's Back to return from.
    pub is_milestone: StoredValue<bool>,
    /// Whether the player is to start when the run next changes.
    pub wants_play: StoredValue<bool>,
    /// The text editor, once it has loaded. It holds the one undo history of typing and drawing.
    pub editor: RwSignal<Option<Editor>, LocalStorage>,
    pub is_editable: RwSignal<bool>,
    /// Whether the run takes no more moves, so that its frames are shown without a prompt.
    pub is_closed: StoredValue<bool>,
    /// Whether the text on its way to the editor is another model's.
    pub is_new_text: StoredValue<bool>,
    /// Whether a move has been made whose step is not on the screen yet.
    pub is_moving: StoredValue<bool>,
    /// Replaces the default handling of a `Navigation`, on a page that saves each activity's state.
    pub navigator: StoredValue<Option<Callback<Navigation>>>,
    /// Of the last frame whose text had no errors.
    snapshot: StoredValue<Option<Snapshot>>,
    /// Whether the link comes from `load` and has had no frame yet.
    is_loading: StoredValue<bool>,
    /// What was invalid in a loaded link. The corrected link's first frame shows it.
    load_notice: StoredValue<Option<String>>,
    portrait: RwSignal<bool>,
    /// The job that Cancel stops.
    running: StoredValue<Option<Job>, LocalStorage>,
    /// The newest request for a frame, and what it reads.
    pending: StoredValue<Option<(Job, Input)>, LocalStorage>,
    requests: StoredValue<u32>,
    /// A large text with its bytes as a file, which reaches the worker without being put into JSON.
    large_text: StoredValue<Option<(String, File)>, LocalStorage>,
    on_progress: StoredValue<Closure<dyn Fn(String)>, LocalStorage>,
}

fn is_phone() -> bool {
    window()
        .match_media("(max-width: 520px) and (min-height: 480px)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

impl Session {
    pub fn new() -> Self {
        let progress = RwSignal::new(None);
        let report = move |json: String| progress.set(serde_json::from_slice(json.as_bytes()).ok());
        let session = Self {
            link: RwSignal::default(),
            file: RwSignal::new_local(None),
            tally: RwSignal::default(),
            frame: RwSignal::default(),
            shown: RwSignal::default(),
            stale: RwSignal::default(),
            failure: RwSignal::default(),
            progress,
            is_milestone: StoredValue::default(),
            wants_play: StoredValue::default(),
            editor: RwSignal::new_local(None),
            is_editable: RwSignal::default(),
            is_closed: StoredValue::default(),
            is_new_text: StoredValue::default(),
            is_moving: StoredValue::default(),
            navigator: StoredValue::default(),
            snapshot: StoredValue::default(),
            is_loading: StoredValue::default(),
            load_notice: StoredValue::default(),
            portrait: RwSignal::new(is_phone()),
            running: StoredValue::new_local(None),
            pending: StoredValue::new_local(None),
            requests: StoredValue::default(),
            large_text: StoredValue::new_local(None),
            on_progress: StoredValue::new_local(host::callback(report)),
        };
        window_event_listener(leptos::ev::resize, move |_| {
            if session.portrait.get_untracked() != is_phone() {
                session.portrait.set(is_phone());
            }
        });
        Effect::new(move || session.refresh(session.with_tally(), session.portrait.get()));
        session
    }

    /// The link as the engine needs it.
    pub fn with_tally(self) -> Link {
        let mut link = self.link.get();
        link.run.tally = self.tally.get();
        link
    }

    pub fn is_large(self) -> bool {
        self.file.with(Option::is_some)
            || self.link.with(|link| link.run.input.source.len() > MAX_KEPT_BYTES)
    }

    /// Asks about this session's file, with progress and Cancel on the page.
    pub fn start(self, request: &Request) -> Job {
        let file = self.file.get_untracked().or_else(|| self.text_as_file());
        let progress = self.on_progress.read_value();
        let job = host::start(
            &host::json(request),
            file.as_ref(),
            false,
            Some(progress.as_ref().unchecked_ref()),
        );
        self.running.set_value(Some(job.clone()));
        job
    }

    fn text_as_file(self) -> Option<File> {
        let (link, mut known) = (self.link.read_untracked(), self.large_text.write_value());
        let text = &link.run.input.source;
        if known.as_ref().is_none_or(|(old, _)| old != text) {
            let file =
                if text.len() > MAX_KEPT_BYTES { host::create_text_file(text) } else { None };
            *known = file.map(|file| (text.clone(), file));
        }
        known.as_ref().map(|(_, file)| file.clone())
    }

    fn refresh(self, mut link: Link, portrait: bool) {
        if let Some((job, input)) = self.pending.get_value() {
            job.supersede(input != link.run.input);
        }
        let number = self.requests.get_value() + 1;
        self.requests.set_value(number);
        if link.run.activity.is_empty() {
            return;
        }
        let input = link.run.input.clone();
        if input.source.len() > MAX_KEPT_BYTES {
            link.run.input.source = String::new();
        }
        let job = self.start(&Request::Show { link, portrait });
        self.pending.set_value(Some((job.clone(), input.clone())));
        spawn_local(async move {
            let answer = job.value::<Frame>().await;
            if self.requests.get_value() == number {
                self.is_moving.set_value(false);
                answer.map_or_else(|failure| self.fail_frame(&failure), |frame| self.accept(frame));
            } else if let Ok(Frame { shown: Some(shown), .. }) = answer
                && self
                    .link
                    .with_untracked(|link| link.run.input == input && link.run.choices.is_empty())
            {
                // While a slider is dragged, late pictures are better than none.
                self.shown.set(Some(Arc::new(shown)));
            }
        });
    }

    fn accept(self, mut frame: Frame) {
        if self.correct_link(&frame) {
            return;
        }
        let load_notice = self.load_notice.write_value().take();
        self.is_loading.set_value(false);
        self.failure.set(None);
        self.stale.set(frame.shown.is_none());
        if let Some(mut shown) = frame.shown.take() {
            shown.notice = shown.notice.or(load_notice);
            shown.scene.turn.take_if(|_| self.is_closed.get_value());
            self.link.update_untracked(|link| link.step = shown.step);
            self.shown.set(Some(Arc::new(shown)));
        }
        self.frame.set(frame);
    }

    /// Makes the link fit the text of `frame`. Returns whether it changed, so `frame` is outdated.
    fn correct_link(self, frame: &Frame) -> bool {
        let Some(shown) = &frame.shown else { return false };
        let link = self.link.get_untracked();
        let (corrected, change) =
            corrections::correct_link(&link, frame, &mut self.snapshot.write_value());
        let is_changed = corrected != link;
        if is_changed && self.is_loading.get_value() && corrected.run.activity == link.run.activity
        {
            self.load_notice.set_value(shown.notice.clone());
        }
        if is_changed || !change.is_empty() {
            self.navigate(Navigation::Correct(Box::new(corrected), change));
        }
        is_changed
    }

    pub fn navigate(self, navigation: Navigation) {
        if let Some(navigator) = self.navigator.get_value() {
            return navigator.run(navigation);
        }
        match navigation {
            Navigation::SelectModel(name) => self.restart(|run| {
                run.input.model = Some(name);
                run.options.clear();
            }),
            Navigation::Jump(Jump { activity, model, options, step, .. }) => {
                self.restart(|run| {
                    (run.activity, run.options, run.mode) = (activity, options, Mode::Watch);
                    run.feedback = protocol::Feedback::Free;
                    run.input.model = Some(model);
                });
                self.link.update(|link| link.step = step);
            }
            Navigation::SetMode(mode) => self.apply_mode(mode),
            Navigation::Correct(link, _) => self.set_link(*link),
        }
    }

    /// Requests no frame if `link` is the current one.
    pub fn set_link(self, link: Link) {
        if self.link.with_untracked(|current| *current != link) {
            self.link.set(link);
        }
    }

    fn fail_frame(self, failure: &Failure) {
        self.stale.set(true);
        self.fail(failure);
    }

    pub fn fail(self, failure: &Failure) {
        self.failure.set(Some(match failure.0.is_empty() {
            true => "Cancelled. Your model is unchanged.".to_owned(),
            false => failure.to_string(),
        }));
    }

    pub fn cancel(self) {
        self.running.get_value().inspect(|job| job.cancel());
    }

    pub fn retry(self) {
        self.failure.set(None);
        self.link.notify();
    }

    /// Shows something else altogether.
    pub fn load(self, link: Link, file: Option<File>) {
        let same_text =
            self.link.with_untracked(|old| old.run.input.source == link.run.input.source);
        let is_same_file = self.file.with_untracked(|current| *current == file);
        if !same_text || !is_same_file {
            self.is_new_text.set_value(true);
            self.cancel();
            self.shown.set(None);
            self.frame.set(Frame::default());
        }
        self.snapshot.set_value(None);
        self.is_loading.set_value(true);
        self.load_notice.set_value(None);
        self.failure.set(None);
        self.file.set(file);
        self.link.set(link);
    }

    /// Changes the run and starts it again.
    pub fn restart(self, change: impl FnOnce(&mut Run)) {
        self.snapshot.set_value(None);
        self.is_milestone.set_value(true);
        self.link.update(|link| {
            change(&mut link.run);
            link.run.choices.clear();
            link.step = 0;
            link.presentation.range = None;
        });
    }

    pub fn jump(self, jump: Jump) {
        self.navigate(Navigation::Jump(jump));
    }

    /// The student's choices are kept for when they come back to them.
    pub fn set_mode(self, mode: Mode) {
        if self.link.with_untracked(|link| link.run.mode != mode) {
            self.navigate(Navigation::SetMode(mode));
        }
    }

    fn apply_mode(self, mode: Mode) {
        self.is_milestone.set_value(true);
        self.link.update(|link| {
            link.run.mode = mode;
            link.step = if mode == Mode::Do { link.run.choices.len() as u32 } else { 0 };
        });
    }

    /// The activity can only be watched. The run keeps its mode, for the next one that has a task.
    pub fn has_no_task(self) -> bool {
        self.shown.with(|shown| {
            shown.as_ref().is_some_and(|shown| !shown.has_task && shown.sketch.is_none())
        })
    }

    pub fn is_by_hand(self) -> bool {
        self.shown.with(|shown| shown.as_ref().is_some_and(|shown| shown.score.is_some()))
    }

    /// The first and last step that the player may show.
    pub fn range(self) -> (u32, u32) {
        let last = self.shown.with(|shown| shown.as_ref().map_or(0, |shown| shown.steps - 1));
        self.link.with(|link| match (link.presentation.range, self.is_by_hand()) {
            (None, _) => (0, last),
            (Some((first, _)), true) => (first.min(last), last),
            (Some((first, end)), false) => (first.min(last), end.max(first).min(last)),
        })
    }

    /// The step on the screen.
    pub fn step(self) -> u32 {
        self.shown.with(|shown| shown.as_ref().map_or(0, |shown| shown.step))
    }

    pub fn go_to(self, step: u32) {
        let (first, last) = untrack(|| self.range());
        self.link.maybe_update(|link| {
            std::mem::replace(&mut link.step, step.clamp(first, last)) != link.step
        });
    }

    pub fn go_by(self, steps: i32) {
        self.go_to(self.link.with_untracked(|link| link.step.saturating_add_signed(steps)));
    }

    pub fn is_drawing(self) -> bool {
        self.is_editable.get() && self.link.with(|link| link.run.mode == Mode::Draw)
    }

    /// One part of what is shown, which notifies only when that part changes.
    pub fn part<T>(self, part: impl Fn(&Shown) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: Default + PartialEq + Send + Sync + 'static,
    {
        crate::keyed::passing_memo(move || {
            self.shown.with(|shown| shown.as_deref().map(&part).unwrap_or_default())
        })
    }

    /// Keeps the address bar on the step that is shown.
    pub fn follow_in_address(self) {
        Effect::new(move || {
            let fragment = self.frame.with(|frame| frame.fragment.clone());
            if fragment.is_some()
                || (self.shown.with_untracked(Option::is_some) && untrack(|| self.is_large()))
            {
                host::remember(&fragment.unwrap_or_default(), self.is_milestone.get_value());
                self.is_milestone.set_value(false);
            }
        });
    }
}
