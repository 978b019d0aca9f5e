//! The form of a modelling question.

use std::mem::discriminant;

use leptos::prelude::*;
use protocol::{Assignment, Goal, Requirement};

use super::question::Slot;
use super::workshop::{Text, Workshop};
use crate::fields::{
    button, checkbox, handle_single_click, number_field, select, single_click_button, text_field,
};

impl Slot {
    fn goal<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Goal) -> Option<T> + Send + Sync + 'static,
    ) -> Memo<T> {
        self.part(
            move |question| {
                if let Assignment::Modelling(goal) = &question.task { part(goal) } else { None }
            },
        )
    }

    pub(super) fn change_goal(self, change: impl FnOnce(&mut Goal)) {
        self.change(|question| {
            if let Assignment::Modelling(goal) = &mut question.task {
                change(goal);
            }
        });
    }
}

pub(super) fn form(slot: Slot, workshop: Workshop) -> AnyView {
    let (count, posed) = (slot.goal(|goal| Some(goal.requirements.len())), slot.posed());
    let relations = Memo::new(move |_| posed.get().relations);
    let add = move |requirement| slot.change_goal(|goal| goal.requirements.push(requirement));
    let equivalence = move || {
        add(Requirement::Equivalent {
            relation: relations
                .get_untracked()
                .first()
                .map(|one| one.0.clone())
                .unwrap_or_default(),
            holds: true,
        })
    };
    let optional = move |text: Text, name: &'static str, of: fn(&mut Goal) -> &mut String| {
        let is_set = slot.goal(move |goal| Some(!of(&mut goal.clone()).is_empty()));
        view! {
            <span>
                <button on:click=move |_| workshop.open(slot, text)>{move || format!("{} {name}", if is_set.get() { "Edit" } else { "Add" })}</button>
                <button class="quiet" aria-label=format!("Clear {name}") hidden=move || !is_set.get() on:click=move |_| slot.change_goal(|goal| of(goal).clear())>"Clear"</button>
            </span>
        }
    };
    view! {
        <div class="controls">
            {button("Edit the given model", "", move || workshop.open(slot, Text::Given))}
            {checkbox("Students see it".into(), slot.goal(|goal| Some(goal.shows_given)).into(), move |on| slot.change_goal(|goal| goal.shows_given = on))}
        </div>
        <p class="panel-title">"The student's model, which is of the given one's kind"</p>
        <For each=move || 0..count.get() key=|index| *index children=move |index| requirement(slot, index, relations) />
        <div class="controls">
            <span hidden=move || relations.with(Vec::is_empty)>{single_click_button("Add an equivalence", "quiet", equivalence)}</span>
            {single_click_button("Add a formula", "quiet", move || add(Requirement::Formula(String::new())))}
            {single_click_button("Add a limit on states", "quiet", move || add(Requirement::MostStates(5)))}
        </div>
        <div class="controls">{optional(Text::Start, "a starting model", |goal| &mut goal.start)} {optional(Text::Solution, "your solution", |goal| &mut goal.solution)}</div>
    }
    .into_any()
}

fn requirement(slot: Slot, index: usize, relations: Memo<Vec<(String, String)>>) -> AnyView {
    let current = slot.goal(move |goal| Some(goal.requirements.get(index).cloned()));
    let set = move |requirement| {
        slot.change_goal(|goal| {
            if let Some(old) = goal.requirements.get_mut(index) {
                *old = requirement
            }
        })
    };
    let form =
        Memo::new(move |_| (current.with(|one| one.as_ref().map(discriminant)), relations.get()));
    let fields = move || {
        let (_, relations) = form.get();
        untrack(|| match current.get() {
            Some(Requirement::Equivalent { .. }) => equivalence(current, relations, set),
            Some(Requirement::Formula(_)) => {
                let formula = Memo::new(move |_| {
                    if let Some(Requirement::Formula(formula)) = current.get() {
                        formula
                    } else {
                        String::new()
                    }
                });
                text_field("satisfies", 1, formula, move |formula| {
                    set(Requirement::Formula(formula))
                })
            }
            _ => {
                let most = Memo::new(move |_| {
                    if let Some(Requirement::MostStates(most)) = current.get() {
                        most.into()
                    } else {
                        0.0
                    }
                });
                number_field("has at most this many states:", 1e6, most, move |most| {
                    set(Requirement::MostStates((most as u32).max(1)))
                })
            }
        })
    };
    let remove =
        handle_single_click(move || slot.change_goal(|goal| drop(goal.requirements.remove(index))));
    view! { <div class="controls requirement">{fields} <button class="quiet" aria-label=format!("Remove requirement {}", index + 1) on:click=remove>"Remove"</button></div> }.into_any()
}

/// One menu, of each equivalence and its denial.
fn equivalence(
    current: Memo<Option<Requirement>>,
    relations: Vec<(String, String)>,
    set: impl Fn(Requirement) + 'static,
) -> AnyView {
    let both = |holds: bool| {
        relations.iter().map(move |(id, phrase)| {
            (
                format!("{holds} {id}"),
                format!("{}equivalent under {phrase}", if holds { "" } else { "not " }),
            )
        })
    };
    let choices = [(String::new(), "(choose)".to_owned())]
        .into_iter()
        .chain(both(true))
        .chain(both(false))
        .collect();
    let value = Memo::new(move |_| {
        if let Some(Requirement::Equivalent { relation, holds }) = current.get() {
            format!("{holds} {relation}")
        } else {
            String::new()
        }
    });
    select("is".into(), choices, value, move |value| {
        let (holds, relation) = value.split_once(' ').unwrap_or_default();
        set(Requirement::Equivalent { relation: relation.to_owned(), holds: holds != "false" });
    })
}
