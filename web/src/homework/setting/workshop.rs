//! The dialog in which a question's model is chosen, typed or drawn, and its task is tried.

use leptos::prelude::*;
use protocol::{Assignment, Input, Link, Mode, Question, Run};

use super::Desk;
use super::question::Slot;
use crate::controls::{controls, mode_button};
use crate::editor::editor;
use crate::fields::{button, select};
use crate::lab::work::{self, Saved};
use crate::session::Session;
use crate::stage::{panels, stage};
use crate::storage;

/// Which of a question's texts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Text {
    Own,
    Given,
    Start,
    Solution,
}

#[derive(Clone, Copy)]
pub(super) struct Workshop {
    desk: Desk,
    session: Session,
    dialog: NodeRef<leptos::html::Dialog>,
    /// What is open, and the question as this dialog last left it.
    target: RwSignal<Option<(usize, Text)>>,
    known: StoredValue<Option<Assignment>>,
    removed: RwSignal<Vec<(usize, Question)>>,
}

impl Workshop {
    pub fn new(desk: Desk) -> Self {
        let workshop = Self {
            desk,
            session: Session::new(),
            dialog: NodeRef::new(),
            target: RwSignal::default(),
            known: StoredValue::default(),
            removed: RwSignal::default(),
        };
        Effect::new(move || workshop.write_back(workshop.session.link.get().run));
        Effect::new(move || {
            desk.key.track();
            workshop.removed.set(Vec::new());
        });
        workshop
    }

    fn task(self, index: usize) -> Option<Assignment> {
        self.desk.sheet.read_untracked().questions.get(index).map(|question| question.task.clone())
    }

    pub fn open(self, slot: Slot, text: Text) {
        let id = self
            .desk
            .sheet
            .read_untracked()
            .questions
            .get(slot.index)
            .map(|question| question.id.clone());
        let posed = untrack(|| self.desk.find_posed(&id?)).map(|posed| posed.run);
        let first =
            || self.desk.catalogue.read_untracked().examples().next().map(|one| one.run.clone());
        let run = match self.task(slot.index) {
            Some(Assignment::Own(run)) => Run { mode: Mode::Do, ..run },
            Some(Assignment::Modelling(goal)) => {
                let blank =
                    posed.filter(|run| run.mode == Mode::Draw).or_else(first).unwrap_or_default();
                let source = match text {
                    Text::Own | Text::Given => goal.given,
                    Text::Solution if !goal.solution.is_empty() => goal.solution,
                    _ if !goal.start.is_empty() => goal.start,
                    _ => blank.input.source,
                };
                Run {
                    input: Input { source, ..Input::default() },
                    activity: blank.activity,
                    mode: Mode::Draw,
                    ..Run::default()
                }
            }
            _ => return,
        };
        self.known.set_value(self.task(slot.index));
        self.target.set(Some((slot.index, text)));
        self.session.load(Link { run, ..Link::default() }, None);
        self.dialog.get_untracked().map(|dialog| dialog.show_modal());
    }

    fn write_back(self, run: Run) {
        let Some((index, text)) = self.target.get_untracked() else { return };
        // Another tab has changed this question, or put another in its place.
        if self.task(index) != self.known.get_value() {
            self.desk.complaint.set(Some(
                "The sheet was changed in another tab. Open the question again.".to_owned(),
            ));
            return self.dialog.get_untracked().iter().for_each(|dialog| dialog.close());
        }
        let slot = Slot { desk: self.desk, index };
        match text {
            Text::Own => slot.change(|question| {
                question.task = Assignment::Own(Run { mode: Mode::Do, choices: Vec::new(), ..run })
            }),
            Text::Given => slot.change_goal(|goal| goal.given = run.input.source),
            Text::Start => slot.change_goal(|goal| goal.start = run.input.source),
            Text::Solution => slot.change_goal(|goal| goal.solution = run.input.source),
        }
        self.known.set_value(self.task(index));
    }

    pub fn remove(self, Slot { desk, index }: Slot) {
        desk.change(|sheet| self.removed.write().push((index, sheet.questions.remove(index))));
    }

    pub fn undo_removal(self) -> AnyView {
        let undo = move || {
            let Some((index, question)) = self.removed.write().pop() else { return };
            self.desk
                .change(|sheet| sheet.questions.insert(index.min(sheet.questions.len()), question));
        };
        let message = move |index: usize| view! { <p class="message"><span>{format!("Question {} is removed.", index + 1)}</span> {button("Undo", "", undo)}</p> };
        view! { <div class="deleted" role="status">{move || self.removed.read().last().map(|(index, _)| message(*index))}</div> }.into_any()
    }

    pub fn dialog(self) -> AnyView {
        let session = self.session;
        let text = Memo::new(move |_| self.target.get().map(|(_, text)| text));
        let title = move || match text.get() {
            Some(Text::Given) => "The given model",
            Some(Text::Start) => "The model that students start from",
            Some(Text::Solution) => "Your solution",
            _ => "The model and the task",
        };
        let mode = move |mode, label| mode_button(session, mode, label, false.into());
        let is_own = move || text.get() == Some(Text::Own);
        view! {
            <dialog class="workshop" node_ref=self.dialog aria-label=title on:close=move |_| self.target.set(None)>
                <form method="dialog"><h2>{title}</h2><button class="primary">"Done"</button></form>
                <div class="controls">
                    {move || text.get().map(|_| untrack(|| self.sources()))}
                    {move || is_own().then(|| self.tasks())}
                    {controls(session)}
                    <div class="switch" role="group" aria-label="Mode" hidden=move || !is_own()>{mode(Mode::Do, "Try it")} {mode(Mode::Draw, "Draw")}</div>
                </div>
                <div class="workspace editing">
                    <section class="card" aria-label="Model">{stage(session)}</section>
                    <div class="side">{editor(session, Signal::derive(move || text.get().is_some()), false, || {})} {panels(session, true)}</div>
                </div>
            </dialog>
        }
        .into_any()
    }

    /// Taking a model is a step in the editor's history, so it can be undone.
    fn sources(self) -> AnyView {
        let saved = work::list()
            .into_iter()
            .filter_map(|(key, title)| Some((title, storage::read::<Saved>(&key)?.link.run)));
        let mut sources = vec![("My models".to_owned(), saved.collect::<Vec<_>>())];
        sources.extend(self.desk.catalogue.get().topics.into_iter().map(|topic| {
            (
                topic.title,
                topic.examples.into_iter().map(|one| (one.full_title(), one.run)).collect(),
            )
        }));
        let runs: Vec<_> =
            sources.iter().flat_map(|(_, runs)| runs).map(|(_, run)| run.clone()).collect();
        let take = move |event| {
            let menu: web_sys::HtmlSelectElement = event_target(&event);
            if let Some(run) = runs.get((menu.selected_index() - 1) as usize).cloned() {
                self.session.restart(|old| *old = Run { mode: old.mode, ..run });
            }
            menu.set_selected_index(0);
        };
        let group = |(title, runs): (String, Vec<(String, Run)>)| {
            (!runs.is_empty()).then(|| view! { <optgroup label=title>{runs.into_iter().map(|(title, _)| view! { <option>{title}</option> }).collect_view()}</optgroup> })
        };
        view! { <select aria-label="Take a model" on:change=take><option>"Take a model…"</option>{sources.into_iter().map(group).collect_view()}</select> }.into_any()
    }

    fn tasks(self) -> AnyView {
        let activity = Memo::new(move |_| self.session.link.read().run.activity.clone());
        let choices = Memo::new(move |_| {
            let (catalogue, frame, current) =
                (self.desk.catalogue.read(), self.session.frame.read(), activity.get());
            let offered = |topic: &protocol::Topic| {
                let suited = topic.activities.iter().filter(|one| {
                    one.id == current
                        || topic.tasks.contains(&one.id) && !frame.unsuited.contains(&one.id)
                });
                suited.map(|one| (one.id.clone(), one.title.clone())).collect::<Vec<_>>()
            };
            catalogue.topic_of(&current).map(offered).unwrap_or_default()
        });
        let change = move |id| {
            self.session.restart(|run| {
                (run.activity, run.options, run.mode) = (id, Default::default(), Mode::Do)
            })
        };
        (move || select("Activity".into(), choices.get(), activity, change)).into_any()
    }
}
