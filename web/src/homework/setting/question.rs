//! The form of one question.

use std::mem::discriminant;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{
    Assignment, Exercise, Frame, Goal, Link, MAX_QUESTIONS, Posed, Question, Request, Requirement,
    Run, Topic,
};

use super::workshop::{Text, Workshop};
use super::{Desk, goal};
use crate::fields::{
    alert, button, checkbox, handle_single_click, number_field, select, single_click_button,
    text_field,
};
use crate::homework::{demands, paper};
use crate::host;
use crate::practice::LEVELS;

/// The question at one place of the sheet.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub desk: Desk,
    pub index: usize,
}

impl Slot {
    pub fn part<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Question) -> Option<T> + Send + Sync + 'static,
    ) -> Memo<T> {
        self.desk
            .part(move |sheet| sheet.questions.get(self.index).and_then(&part).unwrap_or_default())
    }

    pub fn change(self, change: impl FnOnce(&mut Question)) {
        self.desk.change(|sheet| sheet.questions.get_mut(self.index).map_or((), change));
    }

    pub fn posed(self) -> Memo<Posed> {
        let id = self.part(|question| Some(question.id.clone()));
        Memo::new(move |_| self.desk.find_posed(&id.read()).unwrap_or_default())
    }
}

pub(super) fn add_buttons(desk: Desk, workshop: Workshop) -> AnyView {
    let add = move |task, text: Option<Text>| {
        desk.change(|sheet| {
            let id = format!("q{:08x}", host::random_below(u32::MAX));
            sheet.questions.push(Question { id, wording: String::new(), points: 4.0, task })
        });
        text.inspect(|&text| {
            workshop
                .open(Slot { desk, index: desk.sheet.read_untracked().questions.len() - 1 }, text)
        });
    };
    let example = move || {
        desk.catalogue
            .read_untracked()
            .examples()
            .next()
            .map(|one| one.run.clone())
            .unwrap_or_default()
    };
    let generated = move || {
        let kind = desk
            .catalogue
            .read_untracked()
            .exercises()
            .next()
            .map(|one| one.id.clone())
            .unwrap_or_default();
        add(
            Assignment::Generated {
                exercise: Exercise { kind, level: 1, seed: host::random_below(100_000) },
                varies: false,
                frozen: None,
            },
            None,
        );
    };
    let modelling = move || {
        let requirements =
            vec![Requirement::Equivalent { relation: "stutter".into(), holds: true }];
        add(
            Assignment::Modelling(Goal {
                given: example().input.source,
                shows_given: true,
                requirements,
                ..Goal::default()
            }),
            Some(Text::Given),
        );
    };
    let is_full = desk.part(|sheet| sheet.questions.len() >= MAX_QUESTIONS);
    view! {
        <div class="buttons" role="group" aria-label="Add a question" hidden=is_full>
            {single_click_button("Add a generated exercise", "", generated)}
            {single_click_button("Add a task on my model", "", move || add(Assignment::Own(example()), Some(Text::Own)))}
            {single_click_button("Add a modelling question", "", modelling)}
        </div>
        <p hidden=move || !is_full.get()>{format!("A sheet may have {MAX_QUESTIONS} questions at most.")}</p>
        {workshop.undo_removal()}
    }
    .into_any()
}

pub(super) fn card(desk: Desk, index: usize, workshop: Workshop) -> AnyView {
    let slot = Slot { desk, index };
    let (posed, sort) =
        (slot.posed(), slot.part(|question| Some(Some(discriminant(&question.task)))));
    let task = move || {
        sort.with(|_| ());
        untrack(|| {
            match desk.sheet.read().questions.get(index).map(|question| &question.task) {
            Some(Assignment::Generated { .. }) => generated(slot),
            Some(Assignment::Modelling(_)) => goal::form(slot, workshop),
            _ => view! { <div class="buttons">{button("Choose the model and the task", "", move || workshop.open(slot, Text::Own))}</div> }.into_any(),
        }
        })
    };
    let swap = move |label: &'static str, other: usize| {
        let is_off = desk.part(move |sheet| other >= sheet.questions.len());
        let swap =
            handle_single_click(move || desk.change(|sheet| sheet.questions.swap(index, other)));
        view! { <button class="quiet" disabled=is_off on:click=swap>{label}</button> }
    };
    view! {
        <section class="card form" aria-label=format!("Question {}", index + 1)>
            <div class="controls heading">
                <h2>{move || format!("{}. {}", index + 1, posed.read().title)}</h2>
                {number_field("Points", 1000.0, slot.part(|question| Some(question.points)), move |points| slot.change(|question| question.points = (points * 100.0).round() / 100.0))}
                <span>{swap("Move up", index.wrapping_sub(1))} {swap("Move down", index + 1)} {single_click_button("Remove", "quiet", move || workshop.remove(slot))}</span>
            </div>
            <div class="halves">
                <div>
                    {text_field("Wording", 3, slot.part(|question| Some(question.wording.clone())), move |words| slot.change(|question| question.wording = words))}
                    {task}
                    {alert(move || posed.get().problem)}
                    {move || posed.get().remark.filter(|_| posed.read().problem.is_none()).map(|remark| view! { <p class="message">{remark}</p> })}
                </div>
                <div class="preview" inner_html=preview(posed) />
            </div>
        </section>
    }
    .into_any()
}

/// What a student will first see.
fn preview(posed: Memo<Posed>) -> RwSignal<String> {
    let markup = RwSignal::new(String::new());
    Effect::new(move || {
        let asked = posed.get();
        markup.set(demands(&asked));
        let settings = asked.settings.clone();
        let link = Link {
            run: Run { feedback: protocol::Feedback::Counted, ..asked.run.clone() },
            ..Link::default()
        };
        spawn_local(async move {
            if asked.run.mode == protocol::Mode::Do
                && let Ok(Frame { shown: Some(mut shown), .. }) =
                    host::ask(&Request::Show { link, portrait: false }).await
                && posed.try_get_untracked() == Some(asked)
            {
                shown.scene.panels.clear();
                markup.set(format!(
                    "<p>{}</p>{}",
                    protocol::markup::text(&settings),
                    paper::opening(&shown.scene)
                ));
            }
        });
    });
    markup
}

fn generated(slot: Slot) -> AnyView {
    let current = slot.part(|question| match &question.task {
        Assignment::Generated { exercise, varies, .. } => {
            Some((exercise.kind.clone(), exercise.level, *varies))
        }
        _ => None,
    });
    let change = move |change: &dyn Fn(&mut Exercise, &mut bool)| {
        slot.change(|question| {
            if let Assignment::Generated { exercise, varies, frozen } = &mut question.task {
                change(exercise, varies);
                *frozen = None;
            }
        });
    };
    let group = move |topic: Topic| {
        let option = |protocol::Entry { id, title, .. }| view! { <option value=id.clone() prop:selected=move || current.read().0 == id>{title}</option> };
        view! { <optgroup label=topic.title>{topic.exercises.into_iter().map(option).collect_view()}</optgroup> }
    };
    let levels = LEVELS.map(|(level, name)| (level.to_string(), name.to_owned())).to_vec();
    view! {
        <div class="controls">
            <label>
                <span>"Exercise"</span>
                <select on:change=move |event| change(&|exercise, _| exercise.kind = event_target_value(&event))>{slot.desk.catalogue.get().topics.into_iter().map(group).collect_view()}</select>
            </label>
            {select("Level".into(), levels, Memo::new(move |_| current.read().1.to_string()), move |level| change(&|exercise, _| exercise.level = level.parse().unwrap_or(1)))}
            {checkbox("A variant for each student".into(), Signal::derive(move || current.read().2), move |on| change(&|_, varies| *varies = on))}
            {button("Draw another", "", move || change(&|exercise, _| exercise.seed = host::random_below(100_000)))}
        </div>
    }
    .into_any()
}
