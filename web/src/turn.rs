//! The student's turn: the prompt, the states selected so far, and the buttons.

use leptos::prelude::*;
use protocol::{Button, Choice, Picking, Probe, Run, Turn, markup};

use crate::moves::RepeatFilter;
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct Selection {
    session: Session,
    repeats: RepeatFilter,
    turn: Memo<Option<Turn>>,
    probe: Memo<Option<Probe>>,
    names: RwSignal<Vec<String>>,
    typed_answer: RwSignal<String>,
    /// Whether the run has changed since the prompt on the screen was computed.
    is_outdated: RwSignal<bool>,
}

impl Selection {
    pub fn new(session: Session, repeats: RepeatFilter) -> Self {
        let selection = Self {
            session,
            repeats,
            turn: session.part(|shown| shown.scene.turn.clone()),
            probe: session.part(|shown| shown.scene.probe.clone()),
            names: RwSignal::default(),
            typed_answer: RwSignal::default(),
            is_outdated: RwSignal::default(),
        };
        selection.track_pending_frame();
        selection.clear_answer_on_new_prompt();
        selection
    }

    fn track_pending_frame(self) {
        let run = Memo::new(move |_| self.session.link.with(|link| link.run.clone()));
        Effect::watch(
            move || run.with(|_| ()),
            move |(), _, _: Option<()>| self.is_outdated.set(true),
            false,
        );
        Effect::new(move || {
            self.session.frame.track();
            self.is_outdated.set(false);
        });
    }

    /// After a wrong answer or a hint the prompt is the same, and the answer stays to be amended.
    fn clear_answer_on_new_prompt(self) {
        let task = Memo::new(move |_| {
            self.session.link.with(|link| Run { choices: Vec::new(), ..link.run.clone() })
        });
        let accepted_move_count = self.session.part(|shown| shown.accepted_move_count);
        Effect::new(move || {
            // A memo follows its sources only once it has been read.
            task.with(|_| ());
            accepted_move_count.with(|_| ());
            self.turn.with(|_| ());
            self.names.set(Vec::new());
            self.typed_answer.set(String::new());
        });
    }

    /// Whether the screen has a prompt that the next frame will replace.
    pub fn is_outdated(self) -> bool {
        self.is_outdated.get() && self.turn.with(Option::is_some)
    }

    /// Makes the move, unless the current event was meant for an earlier prompt, or the student
    /// answers `caution` with no.
    fn make_move(self, choice: Choice, caution: Option<&str>) {
        if self.is_outdated.get_untracked() || self.repeats.is_second_click() {
            return;
        }
        if caution.is_none_or(crate::host::confirm) {
            self.repeats.record_move();
            self.session.choose(choice);
        }
    }

    pub fn picking(self) -> Picking {
        let shown = self.session.shown.get().unwrap_or_default();
        let picking = shown.scene.turn.as_ref().map(|turn| turn.picking.clone());
        let probing =
            shown.scene.probe.as_ref().map(|probe| Picking::One { verb: probe.option.clone() });
        picking
            .filter(|picking| !matches!(picking, Picking::Typed { .. }))
            .or(probing)
            .filter(|_| !self.session.stale.get())
            .unwrap_or(Picking::Nothing)
    }

    pub fn contains(self, name: &str) -> bool {
        self.names.with(|names| names.iter().any(|one| one == name))
    }

    pub fn pick(self, name: &str, picking: &Picking) {
        match picking {
            Picking::Nothing | Picking::Typed { .. } => {}
            Picking::One { verb } => match self.probe.get_untracked() {
                None => self.make_move(Choice::new(verb, [name]), None),
                Some(Probe { option, step, .. }) if option.is_empty() => self.session.go_to(
                    step + name
                        .trim_start_matches(|c: char| !c.is_ascii_digit())
                        .parse()
                        .unwrap_or(0),
                ),
                Some(Probe { option, step, plays }) => self.session.link.update(|link| {
                    self.session.wants_play.set_value(plays);
                    link.run.options.insert(option, name.to_owned());
                    link.step = step;
                }),
            },
            Picking::Many { .. } => {
                self.names.update(|names| match names.iter().position(|one| one == name) {
                    Some(at) => drop(names.remove(at)),
                    None => names.push(name.to_owned()),
                })
            }
        }
    }
}

pub fn turn(selection: Selection) -> AnyView {
    let Selection { session, turn, names, .. } = selection;
    let prompt = move || {
        turn.with(|turn| turn.as_ref().map(|turn| markup::rich(&turn.prompt)).unwrap_or_default())
    };
    let confirm = move || {
        let Picking::Many { verb } = selection.picking() else { return None };
        let label = move || match names.with(Vec::len) {
            0 => "There are none".to_owned(),
            count => format!("Check {count} selected"),
        };
        let check = move |_| selection.make_move(Choice::new(&verb, names.get_untracked()), None);
        Some(view! { <button class="primary" on:click=check>{label}</button> })
    };
    let button = move |Button { label, choice, quiet, caution }: Button| {
        let choose = move |_| selection.make_move(choice.clone(), caution.as_deref());
        view! { <button class:quiet=quiet inner_html=markup::rich(&label) on:click=choose /> }
    };
    let picking = Memo::new(move |_| turn.with(|turn| Some(turn.as_ref()?.picking.clone())));
    let answer_field = move || {
        let Picking::Typed { verb, placeholder } = picking.get()? else { return None };
        Some(view! { <AnswerField selection verb placeholder /> })
    };
    let buttons = move || {
        turn.with(|turn| turn.as_ref().map(|turn| turn.buttons.clone()).unwrap_or_default())
    };
    view! {
        <div class="turn" hidden=move || turn.with(Option::is_none) inert=session.stale>
            <p aria-live="polite" inner_html=prompt />
            <div class="buttons" role="group" aria-label="Your move" aria-disabled=move || selection.is_outdated().then_some("true")>
                {confirm}
                {answer_field}
                <For each=buttons key=|button| crate::host::json(button) children=button />
            </div>
        </div>
    }
    .into_any()
}

/// It is no `form`, since a frame that is sandboxed without `allow-forms` never submits one.
#[component]
fn AnswerField(selection: Selection, verb: String, placeholder: String) -> impl IntoView {
    let field = NodeRef::<leptos::html::Input>::new();
    let submit = move || {
        if let Some(field) = field.get_untracked()
            && field.report_validity()
        {
            selection.make_move(Choice::new(&verb, [field.value()]), None);
        }
    };
    let submit_on_enter = {
        let submit = submit.clone();
        move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.is_composing() {
                event.prevent_default();
                submit();
            }
        }
    };
    // After an answer, the next field takes over the focus that the last one had.
    let follows_answer = selection.session.link.with_untracked(|link| !link.run.choices.is_empty());
    field.on_load(move |field| {
        if follows_answer && document().active_element() == document().body().map(Into::into) {
            let _ = field.focus();
        }
    });
    view! {
        <div class="answer">
            <input
                node_ref=field
                type="text"
                required
                aria-label="Your answer"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                enterkeyhint="go"
                placeholder=placeholder
                prop:value=selection.typed_answer
                on:input=move |event| selection.typed_answer.set(event_target_value(&event))
                on:keydown=submit_on_enter
            />
            <button class="primary" on:click=move |_| submit()>"Check"</button>
        </div>
    }
}
