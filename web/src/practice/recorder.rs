//! Tells the student's own moves from those that a link brings, and records each of their own once.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Choice, Exercise, Frame, Link, Mode, Request, Verdict};

use super::progress::Progress;
use super::record::{Counts, MoveOutcome};
use crate::host;
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct Recorder {
    session: Session,
    progress: Progress,
    /// The link as it was last loaded or observed.
    previous: StoredValue<Link>,
    /// The exercise's activity. A jump leads to another, whose moves do not count.
    activity: StoredValue<String>,
}

impl Recorder {
    pub fn new(session: Session, progress: Progress) -> Self {
        let previous = StoredValue::default();
        let recorder = Self { session, progress, previous, activity: StoredValue::default() };
        // It runs before the session requests its frame, so a move is stored before it is shown.
        let was_milestone = StoredValue::new(false);
        let effect = ImmediateEffect::new(move || {
            let link = session.link.get();
            let is_milestone = session.is_milestone.get_value();
            let is_new_milestone = is_milestone && !was_milestone.get_value();
            was_milestone.set_value(is_milestone);
            untrack(|| recorder.observe_link(link, is_new_milestone));
        });
        on_cleanup(move || drop(effect));
        recorder
    }

    /// Shows `link` without recording its moves.
    pub fn load(self, link: Link) {
        self.previous.set_value(link.clone());
        self.activity.set_value(link.run.activity.clone());
        self.session.load(link, None);
    }

    pub fn has_foreign_moves(self) -> bool {
        let link = self.session.link.read();
        let is_own = |exercise| self.progress.is_own_sequence(exercise, &link.run.choices);
        !link.exercise.as_ref().is_none_or(is_own)
    }

    fn observe_link(self, link: Link, is_new_milestone: bool) {
        let previous = std::mem::replace(&mut *self.previous.write_value(), link.clone());
        // Repeating the last move from the step before it leaves the moves as they were. Unlike
        // Next, it makes a milestone.
        let is_repeat = is_new_milestone && link.step == previous.step.saturating_add(1);
        let is_move = link.run.choices != previous.run.choices || is_repeat;
        let is_exercise = link.run.mode == Mode::Do
            && previous.run.mode == Mode::Do
            && link.run.activity == *self.activity.read_value();
        if let Some(exercise) = link.exercise.clone()
            && let Some((_, earlier_moves)) = link.run.choices.split_last()
            && is_move
            && is_exercise
            && self.progress.is_own_sequence(&exercise, earlier_moves)
        {
            self.record_move(exercise, link);
        }
    }

    /// The move gets a request of its own, since the session drops a frame that is superseded.
    fn record_move(self, exercise: Exercise, link: Link) {
        let moves: Vec<Choice> = link.run.choices.clone();
        self.progress.add_sequence(&exercise, &moves);
        let link = Link { step: moves.len() as u32, ..link };
        let request = host::json(&Request::Show { link, portrait: false });
        let job = host::start(&request, None, false, None);
        spawn_local(async move {
            if let Some(outcome) = job.value().await.ok().and_then(extract_outcome) {
                self.progress.add_outcome(&exercise, &moves, outcome);
            }
        });
    }
}

fn extract_outcome(frame: Frame) -> Option<MoveOutcome> {
    let shown = frame.shown?;
    let verdict = shown.scene.verdict.filter(|_| shown.notice.is_none());
    let counts = Counts {
        mistakes: u32::from(verdict == Some(Verdict::Wrong)),
        hints: u32::from(verdict == Some(Verdict::Hint)),
    };
    Some(MoveOutcome { counts, score: shown.score? })
}
