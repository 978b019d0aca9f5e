//! A panel of sliders, which edit a number in the model's text or set an option.

use leptos::prelude::*;
use protocol::{Input, Panel, PanelBody, Slider, SliderTarget, markup};

use crate::host;
use crate::session::Session;

pub fn sliders(session: Session, panel: Memo<Option<Panel>>) -> AnyView {
    let all = Memo::new(move |_| match panel.get() {
        Some(Panel { body: PanelBody::Sliders(sliders), .. }) => sliders,
        _ => Vec::new(),
    });
    // The input that the sliders' line numbers refer to. Only a slider's own edit keeps them valid.
    let valid_input = RwSignal::new(None);
    Effect::new(move |previous_run: Option<()>| {
        // A scene arrives only for the current input, but one that is there already may be stale.
        session.shown.track();
        if previous_run.is_some() || !session.stale.get_untracked() {
            valid_input.set(Some(session.link.with_untracked(|link| link.run.input.clone())));
        }
    });
    let key = |slider: &Slider| host::json(&(&slider.label, &slider.target));
    let draw = move |first: Slider| {
        let own = key(&first);
        slider(
            session,
            valid_input,
            Memo::new(move |_| {
                all.read().iter().find(|one| key(one) == own).unwrap_or(&first).clone()
            }),
        )
    };
    let title = panel.get_untracked().map(|panel| panel.title.plain());
    view! {
        <div class="panel" data-panel="numbers" role="group" aria-label=title.clone()>
            <p class="panel-title">{title.clone()}</p>
            <For each=move || all.get() key=key children=draw />
        </div>
    }
    .into_any()
}

fn slider(
    session: Session,
    valid_input: RwSignal<Option<Input>>,
    declared: Memo<Slider>,
) -> AnyView {
    // It leads the engine while it is dragged, and goes on working if a value breaks the model.
    let shown = RwSignal::new(declared.get_untracked());
    Effect::new(move || {
        // After an undo of such a value, the scene is new but `declared` is unchanged.
        session.shown.track();
        let declared = declared.get();
        shown.update(|shown| match shown.stops.contains(&declared.value) {
            true => shown.value = declared.value,
            false => *shown = declared,
        });
    });
    let value = move || shown.read().value.clone();
    let edits_text = matches!(declared.read_untracked().target, SliderTarget::Text { .. });
    let is_outdated =
        move || edits_text && valid_input.read().as_ref() != Some(&session.link.read().run.input);
    let slide = move |event| {
        if untrack(is_outdated) {
            return;
        }
        let position: usize = event_target_value(&event).parse().unwrap_or(0);
        shown.update(|shown| shown.value = shown.stops[position].clone());
        // Whoever is looking at the result goes on seeing it, however many steps it now takes.
        let is_at_end = session
            .shown
            .read_untracked()
            .as_ref()
            .is_some_and(|shown| shown.step > 0 && shown.step + 1 == shown.steps);
        session.link.update(|link| {
            shown.with_untracked(|shown| shown.set(&shown.value, &mut link.run));
            link.step = if is_at_end { u32::MAX } else { link.step };
            if edits_text {
                valid_input.set(Some(link.run.input.clone()));
            }
        });
    };
    view! {
        <label class="slider">
            <span inner_html=markup::rich(&declared.read_untracked().label) />
            <input type="range" disabled=is_outdated max=move || shown.read().stops.len() - 1 prop:value=move || shown.read().position() aria-valuetext=value on:input=slide />
            <span aria-hidden="true">{value}</span>
        </label>
    }
    .into_any()
}
