//! The bar under the picture: the fields of what is selected, or else how the tool is used.

use std::mem::discriminant;

use leptos::prelude::*;
use protocol::{Edit, Field, Flag, Gesture, SketchState};
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::{Canvas, Selected, Tool};
use crate::fields::button;

impl Canvas {
    pub(super) fn inspector(self) -> AnyView {
        // The fields outlive a change of name, so that they keep the focus.
        let form = Memo::new(move |_| {
            (
                self.selected.with(discriminant),
                self.sketch.with(|sketch| {
                    (sketch.is_fixed, sketch.state_field.clone(), sketch.arrow_field.clone())
                }),
            )
        });
        let content = move || {
            let (_, (is_fixed, state_field, arrow_field)) = form.get();
            untrack(|| {
                match self.selected.get() {
                _ if is_fixed => view! { <p>"This model is composed of others, so its states can only be moved. Choose a part to draw on."</p> }.into_any(),
                Selected::State(_) => self.state_fields(state_field),
                Selected::Arrow(..) => self.arrow_fields(arrow_field, false),
                Selected::NewArrow(..) => self.arrow_fields(arrow_field, true),
                Selected::Nothing | Selected::Source(_) => view! { <p>{move || self.advice()}</p> }.into_any(),
            }
            })
        };
        let is_placing = move || {
            self.tool.get() == Tool::State || self.sketch.with(|sketch| sketch.states.is_empty())
        };
        view! {
            <div class="inspector controls">
                {content}
                <button hidden=move || !is_placing() on:click=move |_| self.add(None)>"Add a state"</button>
            </div>
        }
        .into_any()
    }

    fn advice(self) -> String {
        let words = match (self.selected.get(), self.tool.get()) {
            (Selected::Source(from), _) => {
                return format!("From {from}. Now pick the target, or {from} again for a loop.");
            }
            (_, Tool::State) => "Click or tap where a state should go.",
            _ if self.sketch.with(|sketch| sketch.states.is_empty()) => {
                "Double-click to add the first state, or type in the text."
            }
            (_, Tool::Select) => {
                "Drag a state to move it. Pick a state or an arrow to change it. Double-click to add a state."
            }
            (_, Tool::Arrow) => "Drag from one state to another, or pick one and then the other.",
        };
        words.to_owned()
    }

    /// `commit` hears the text when the field is left or Enter is pressed, if it has changed or `is_new`.
    fn input(
        self,
        Field { title, example }: Field,
        node: NodeRef<leptos::html::Input>,
        value: Memo<String>,
        commit: impl Fn(String, bool) + Copy + 'static,
    ) -> AnyView {
        let sent = StoredValue::new(None);
        let send = move |field: HtmlInputElement, is_enter: bool| {
            let (text, Some(selected)) = (field.value(), self.selected.try_get_untracked()) else {
                return;
            };
            let is_new = matches!(selected, Selected::NewArrow(..));
            let is_repeat = sent.try_get_value().is_none_or(|sent| sent == Some(text.clone()));
            if is_enter && (is_new || text != value.get_untracked())
                || !is_new && !is_repeat && text != value.get_untracked()
            {
                sent.set_value(Some(text.clone()));
                commit(text, is_enter);
            } else if is_enter {
                self.leave_fields();
            }
        };
        let key = move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" if !event.is_composing() => send(event_target(&event), true),
            "Escape" => event_target::<HtmlInputElement>(&event).set_value(&value.get_untracked()),
            _ => sent.set_value(None),
        };
        let shown = Memo::new(move |_| (self.selected.get(), value.get()));
        // Text that is being typed is not replaced by the answer to an earlier gesture.
        Effect::new(move |before: Option<String>| {
            let (_, text) = shown.get();
            let is_typing = |field: &HtmlInputElement| {
                document().active_element().as_ref() == Some(field)
                    && before.as_ref().is_some_and(|before| *before != field.value())
            };
            node.get().filter(|field| !is_typing(field)).inspect(|field| field.set_value(&text));
            text
        });
        view! {
            <label>
                <span>{title}</span>
                <input type="text" node_ref=node placeholder=example spellcheck="false" autocapitalize="off" autocomplete="off" on:keydown=key on:change=move |event| send(event_target(&event), false) />
            </label>
        }
        .into_any()
    }

    /// Back to the picture, where the next gesture starts.
    fn leave_fields(self) {
        match self.selected.get_untracked() {
            Selected::State(state) | Selected::Arrow(_, state) | Selected::NewArrow(_, state) => {
                self.focus_on(Some(&state))
            }
            _ => self.focus_on(None),
        }
    }

    fn selected_state(self) -> String {
        if let Selected::State(state) = self.selected.get() { state } else { String::new() }
    }

    fn state_fields(self, field: Option<Field>) -> AnyView {
        // A state that was just renamed is in no picture yet.
        let state = Memo::new(move |before: Option<&SketchState>| {
            let name = self.selected_state();
            let found = self
                .sketch
                .with(|sketch| sketch.states.iter().find(|state| state.name == name).cloned());
            found.or_else(|| Some(SketchState { name, ..before?.clone() })).unwrap_or_default()
        });
        let rename = move |name, is_enter: bool| {
            let state = untrack(|| self.selected_state());
            self.perform(Gesture::Edit(Edit::Rename { state: state.clone(), name }), move |new| {
                if let Some(new) =
                    new.filter(|_| self.selected.get_untracked() == Selected::State(state))
                {
                    self.select(Selected::State(new));
                    is_enter.then(|| self.focus_on(None));
                }
            });
        };
        let label = move |label, is_enter: bool| {
            self.perform(
                Gesture::Edit(Edit::Label { state: untrack(|| self.selected_state()), label }),
                move |_| {
                    if is_enter {
                        self.leave_fields()
                    }
                },
            );
        };
        let flags = move || {
            state.with(|state| state.flags.iter().map(|(flag, _)| *flag).collect::<Vec<_>>())
        };
        view! {
            {self.input(Field { title: "Name".into(), example: String::new() }, self.field, Memo::new(move |_| state.read().name.clone()), rename)}
            {field.map(|field| self.input(field, NodeRef::new(), Memo::new(move |_| state.read().label.clone()), label))}
            <For each=flags key=|flag| *flag as u8 children=move |flag| self.flag(flag, state) />
            {self.delete_button()}
        }
        .into_any()
    }

    /// It shows what the text says, so a refused click changes nothing.
    fn flag(self, flag: Flag, state: Memo<SketchState>) -> AnyView {
        let is_on = move || state.read().flags.contains(&(flag, true));
        let toggle = move |_| {
            self.perform(
                Gesture::Edit(untrack(|| Edit::Flag {
                    state: self.selected_state(),
                    flag,
                    on: !is_on(),
                })),
                |_| {},
            )
        };
        let label = if flag == Flag::Initial { "Initial" } else { "Final" };
        view! { <button class="toggle" aria-pressed=move || is_on().to_string() on:click=toggle>{label}</button> }.into_any()
    }

    fn delete_button(self) -> AnyView {
        button("Delete", "quiet", move || self.delete(self.selected.get_untracked()))
    }

    fn arrow_fields(self, field: Field, is_new: bool) -> AnyView {
        let ends = move || match self.selected.get() {
            Selected::Arrow(from, to) | Selected::NewArrow(from, to) => (from, to),
            _ => Default::default(),
        };
        let label = Memo::new(move |_| {
            let ((from, to), sketch) = (ends(), self.sketch.read());
            let arrow = sketch
                .arrows
                .iter()
                .find(|arrow| !is_new && (&arrow.from, &arrow.to) == (&from, &to));
            arrow.map(|arrow| arrow.label.clone()).unwrap_or_default()
        });
        let commit = move |label, is_enter: bool| {
            let (from, to) = untrack(ends);
            let edit = if is_new {
                Edit::Connect { from, to, label }
            } else {
                Edit::Relabel { from, to, label }
            };
            self.perform(Gesture::Edit(edit), move |_| {
                is_enter.then(|| self.leave_fields());
                is_new.then(|| self.select(Selected::Nothing));
            });
        };
        let add =
            move || self.field.get_untracked().iter().for_each(|field| commit(field.value(), true));
        let cancel = move || {
            self.leave_fields();
            self.select(Selected::Nothing);
        };
        view! {
            <b>{move || format!("{} → {}", ends().0, ends().1)}</b>
            {self.input(field, self.field, label, commit)}
            {if is_new { vec![button("Add", "primary", add), button("Cancel", "quiet", cancel)] } else { vec![self.delete_button()] }}
        }
        .into_any()
    }
}
