//! A run inside a lesson or on another site.

mod saved_state;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Link, Request, Score, Theme};
use serde::Serialize;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{CustomEvent, HtmlElement};

use crate::controls::controls;
use crate::editor::editor;
use crate::session::Session;
use crate::stage::{panels, stage, status};
use crate::{host, player};
use saved_state::SavedState;

pub fn widget(home: HtmlElement) -> AnyView {
    let (session, fragment) = (Session::new(), home.get_attribute("data-link").unwrap_or_default());
    let saved_state = StoredValue::new(SavedState::for_widget(&home, &fragment));
    let element = StoredValue::new_local(home);
    // The author's link. It is set only if the session starts from another.
    let original = StoredValue::new(None);
    spawn_local(async move {
        match host::ask::<Link>(&Request::Open { fragment }).await {
            Ok(link) => {
                apply_theme(&element.read_value(), link.presentation.theme);
                let restored = saved_state.read_value().as_ref().and_then(SavedState::read);
                if restored.is_some() || element.read_value().has_attribute("data-step") {
                    original.set_value(Some(link.clone()));
                }
                session.load(restored.unwrap_or(link), None);
                follow_requests(session, &element.read_value());
            }
            Err(failure) => session.fail(&failure),
        }
    });
    // A text with errors has a frame but no scene, and may still be edited.
    let is_live = Memo::new(move |was: Option<&bool>| {
        was == Some(&true)
            || session.frame.with(|frame| frame.fragment.is_some())
            || session.shown.with(Option::is_some)
            // A restored run that fails must still offer Reset.
            || session.failure.with(Option::is_some) && original.with_value(Option::is_some)
    });
    report_progress(session, element);
    let content = move || {
        if !is_live.get() {
            return status(session, true);
        }
        host::remove_still(&element.read_value());
        // By now the engine has adapted the link's activity and step to its model.
        let original = original.get_value().unwrap_or_else(|| session.link.get_untracked());
        untrack(|| live(session, original, saved_state.get_value()))
    };
    content.into_any()
}

fn live(session: Session, original: Link, saved_state: Option<SavedState>) -> AnyView {
    let editable = session.link.with(|link| link.presentation.editable);
    let editing = RwSignal::new(false);
    let lab = move || {
        let fragment = session.frame.with(|frame| frame.fragment.clone().unwrap_or_default());
        host::site_url(&format!("lab/#{fragment}"))
    };
    // It only grows, so that the player never jumps back and forth under the pointer.
    let height = session.part(|shown| shown.scene.natural_height(protocol::Scene::COLUMN));
    let tallest =
        Memo::new(move |before: Option<&i32>| height.get().max(before.copied().unwrap_or(0)));
    let original = StoredValue::new(original);
    let is_changed = Memo::new(move |_| {
        // A frame corrects the link's step without notifying.
        session.frame.track();
        *session.link.read() != *original.read_value()
    });
    if let Some(saved_state) = saved_state {
        Effect::new(move || {
            let link = session.link.get();
            if is_changed.get() { saved_state.write(link) } else { saved_state.remove() }
        });
    }
    let container = NodeRef::<leptos::html::Div>::new();
    let reset = move |_| {
        session.link.set(original.get_value());
        // The button is about to be hidden, which would drop the focus.
        if let Some(container) = container.get_untracked() {
            let _ = container.focus();
        }
    };
    let reset_label = move || {
        let has_jumped = session.link.read().run.activity != original.read_value().run.activity;
        if has_jumped { "Back to the example" } else { "Reset" }
    };
    let tools = editable.then(|| {
        view! {
            {controls(session)}
            <button class="quiet" aria-expanded=move || editing.get().to_string() on:click=move |_| editing.set(!editing.get())>"Edit model"</button>
        }
    });
    view! {
        <div class="live" node_ref=container tabindex="-1" style=move || format!("--natural:{}px", tallest.get()) on:keydown=move |event| player::key(session, &event)>
            {stage(session)}
            <div class="side">
                {editable.then(|| editor(session, editing.into(), true, || {}))}
                {panels(session, false)}
            </div>
            <div class="widget-foot">{tools} <button hidden=move || !is_changed.get() on:click=reset>{reset_label}</button> <a href=lab target="_blank" rel="noopener">"Open in the lab"</a></div>
        </div>
    }
    .into_any()
}

fn apply_theme(element: &HtmlElement, theme: Theme) {
    let name = match theme {
        Theme::Auto => return,
        Theme::Light => "light",
        Theme::Dark => "dark",
    };
    let _ = element.set_attribute("data-theme", name);
}

/// Prose moves a widget to a step by setting `data-step` and sending `discern-step-wanted`.
/// The attribute keeps the wish until the widget is awake.
fn follow_requests(session: Session, element: &HtmlElement) {
    let source = element.clone();
    let follow = move || {
        if let Some(step) = source.get_attribute("data-step").and_then(|step| step.parse().ok()) {
            session.link.update(|link| link.step = step);
        }
    };
    follow();
    let listener = Closure::<dyn Fn(CustomEvent)>::new(move |_| follow()).into_js_value();
    let _ =
        element.add_event_listener_with_callback("discern-step-wanted", listener.unchecked_ref());
}

#[derive(Clone, Default, PartialEq, Serialize)]
struct StepEvent {
    step: u32,
    steps: u32,
    caption: String,
}

/// Tells the page of each step, and of the result once a task is finished.
fn report_progress(session: Session, element: StoredValue<HtmlElement, LocalStorage>) {
    let step = session.part(|shown| StepEvent {
        step: shown.step + 1,
        steps: shown.steps,
        caption: shown.scene.caption.plain(),
    });
    let result: Memo<Option<Score>> =
        session.part(|shown| shown.score.filter(|score| score.finished));
    Effect::new(move || {
        if step.with(|event| event.steps > 0) {
            host::announce(&element.read_value(), "discern-step", &step.get());
        }
    });
    Effect::new(move || {
        if let Some(score) = result.get() {
            host::announce(&element.read_value(), "discern-result", &score);
        }
    });
}
