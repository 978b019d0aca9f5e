//! The one player: back, next, play, scrub, and their keys.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use crate::session::Session;

/// Play waits as long as a caption takes to skim.
fn reading_time(characters: usize) -> Duration {
    Duration::from_millis(900 + 22 * characters.min(200) as u64)
}

pub fn player(session: Session) -> AnyView {
    let range = Memo::new(move |_| session.range());
    let step = Memo::new(move |_| session.step());
    let (at_start, at_end) =
        (move || step.get() <= range.get().0, move || step.get() >= range.get().1);
    let playing = autoplay(session, step, at_end);
    let go_by = move |steps| {
        playing.set(false);
        session.go_by(steps);
    };
    let toggle = move |_| {
        if at_end() && !playing.get() {
            session.go_to(0);
        }
        playing.set(!playing.get());
    };
    let scrub = move |event| {
        playing.set(false);
        session.go_to(event_target_value(&event).parse().unwrap_or(0));
    };
    let position = move || {
        let (first, last) = range.get();
        (step.get().saturating_sub(first), last - first)
    };
    let counter = move || format!("Step {} of {}", position().0 + 1, position().1 + 1);
    let is_watching = move || !session.is_by_hand();
    let is_idle =
        move || session.shown.with(Option::is_none) || (is_watching() && position().1 == 0);
    // A button that became `disabled` under the keyboard's focus would drop it.
    let flag = |off: bool| if off { "true" } else { "false" };
    view! {
        <div class="player" hidden=is_idle>
            <button aria-disabled=move || flag(at_start()) on:click=move |_| go_by(-1)>"Back"</button>
            <button class:primary=move || is_watching() || !at_end() aria-disabled=move || flag(at_end()) on:click=move |_| go_by(1)>"Next"</button>
            <button class="play" hidden=move || !is_watching() on:click=toggle>{move || if playing.get() { "Pause" } else { "Play" }}</button>
            <input
                type="range"
                aria-label="Step"
                aria-valuetext=counter
                min=move || range.get().0
                max=move || range.get().1
                prop:value=move || { range.track(); step.get() }
                style=move || format!("--done:{}%", 100 * position().0 / position().1.max(1))
                on:input=scrub
            />
            <span class="counter">{counter}</span>
        </div>
    }
    .into_any()
}

/// While the signal is on, moves to the next step after each pause, and stops at the end.
fn autoplay(
    session: Session,
    step: Memo<u32>,
    at_end: impl Fn() -> bool + 'static,
) -> RwSignal<bool> {
    let playing = RwSignal::new(false);
    let caption = session.part(|shown| shown.scene.caption.plain().len());
    let run = Memo::new(move |_| session.link.with(|link| link.run.clone()));
    let restart = move || playing.set(std::mem::take(&mut *session.wants_play.write_value()));
    // A memo follows its sources only once it has been read, so tracking it is not enough.
    Effect::watch(move || run.with(|_| ()), move |(), _, _: Option<()>| restart(), false);
    Effect::new(move |last: Option<(Option<TimeoutHandle>, u32)>| {
        let (timer, last_step) = last.unwrap_or_default();
        timer.inspect(TimeoutHandle::clear);
        let has_moved = step.get() != last_step;
        if playing.get() && has_moved && untrack(&at_end) {
            playing.set(false);
        }
        // The caption on the screen when Play is pressed has been read already.
        let wait = reading_time(if has_moved { caption.get_untracked() } else { 0 });
        let timer =
            playing.get().then(|| set_timeout_with_handle(move || session.go_by(1), wait).ok());
        (timer.flatten(), step.get())
    });
    playing
}

/// Leaves alone the keys that a field, a menu or the editor needs.
pub fn key(session: Session, event: &KeyboardEvent) {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let busy = "input:not([type=checkbox]), select, textarea, dialog, [contenteditable]";
    let is_typing = target.is_some_and(|target| matches!(target.closest(busy), Ok(Some(_))));
    if is_typing || event.alt_key() || event.ctrl_key() || event.meta_key() || event.shift_key() {
        return;
    }
    match event.key().as_str() {
        "ArrowLeft" => session.go_by(-1),
        "ArrowRight" => session.go_by(1),
        "Home" => session.go_to(0),
        "End" => session.go_to(u32::MAX),
        _ => return,
    }
    event.prevent_default();
}
