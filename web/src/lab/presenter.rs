//! The lab on a projector: full screen, large type, and the keys that a clicker sends.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use crate::fields::button;
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct Presenter {
    session: Session,
    pub is_on: RwSignal<bool>,
    pub has_panels: RwSignal<bool>,
    is_blank: RwSignal<bool>,
}

impl Presenter {
    pub fn new(session: Session) -> Self {
        let presenter = Self {
            session,
            is_on: RwSignal::default(),
            has_panels: RwSignal::new(true),
            is_blank: RwSignal::default(),
        };
        window_event_listener_untyped("fullscreenchange", move |_| {
            if document().fullscreen_element().is_none() {
                presenter.stop();
            }
        });
        window_event_listener(leptos::ev::keydown, move |event| presenter.key(&event));
        presenter
    }

    /// Where full screen is refused, as on some phones, the page fills its window.
    pub fn start(self) {
        self.is_on.set(true);
        document().document_element().map(|page| page.request_fullscreen());
        document()
            .get_element_by_id("content")
            .map(|main| main.unchecked_into::<HtmlElement>().focus());
    }

    fn stop(self) {
        self.is_on.set(false);
        self.is_blank.set(false);
        document().fullscreen_element().inspect(|_| document().exit_fullscreen());
    }

    fn key(self, event: &KeyboardEvent) {
        let is_within = |selector| {
            event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok()?.closest(selector).ok()?)
                .is_some()
        };
        if !self.is_on.get_untracked()
            || event.default_prevented()
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
        {
            return;
        }
        let is_typing = is_within("input[type=text], select");
        let go_by = |steps| {
            if self.is_blank.get_untracked() {
                self.is_blank.set(false)
            } else {
                self.session.go_by(steps)
            }
        };
        match event.key().as_str() {
            "PageDown" => go_by(1),
            "PageUp" => go_by(-1),
            "Escape" => self.stop(),
            // A clicker's start button sends this, and it would reload the page.
            "F5" => {}
            _ if is_typing || event.shift_key() || is_within("input") => return,
            " " if is_within("button") => return,
            "ArrowDown" | " " => go_by(1),
            "ArrowUp" => go_by(-1),
            "b" | "." => self.is_blank.update(|is_blank| *is_blank = !*is_blank),
            "p" => self.has_panels.update(|has_panels| *has_panels = !*has_panels),
            _ => return,
        }
        event.prevent_default();
    }

    pub fn buttons(self) -> AnyView {
        view! {
            <div class="presenter buttons" hidden=move || !self.is_on.get()>
                <button class="toggle" aria-pressed=move || self.has_panels.get().to_string() on:click=move |_| self.has_panels.update(|on| *on = !*on)>"Panels"</button>
                {button("Leave", "", move || self.stop())}
            </div>
            <div class="blank" hidden=move || !self.is_blank.get() on:click=move |_| self.is_blank.set(false) />
        }
        .into_any()
    }
}
