//! A figure, with its states to pick.

use leptos::prelude::*;
use protocol::{Figure, Picking, Role, Shape, markup};
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use crate::keyed::passing_memo;
use crate::shapes::{self, Attributes};
use crate::turn::Selection;
use crate::viewport::Viewport;

/// With more shapes, animation takes so much of each frame that it stutters.
const MOST_ANIMATED: usize = 400;

pub fn figure(figure: Memo<Figure>, selection: Selection) -> AnyView {
    let viewport = Viewport::new(Memo::new(move |_| figure.with(|figure| figure.picture.bounds)));
    let picking = passing_memo(move || {
        if figure.with(|figure| figure.pickable) { selection.picking() } else { Picking::Nothing }
    });
    shapes::follow(viewport.svg, figure, false, move |shape| {
        attributes(shape, &picking.read(), selection)
    });
    let pick = move |event: &Event| {
        shapes::aimed_at(event, "data-name")
            .map(|name| selection.pick(&name, &picking.get_untracked()))
            .is_some()
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        // A held key would select and deselect a state in turn.
        "Enter" | " " if event.repeat() => event.prevent_default(),
        "Enter" | " " if pick(&event) => event.prevent_default(),
        _ => viewport.key(&event),
    };
    let is_enlarged = RwSignal::new(false);
    let enlarge = view! { <button on:click=move |_| is_enlarged.set(!is_enlarged.get())>{move || if is_enlarged.get() { "Shrink" } else { "Enlarge" }}</button> };
    let leave = move |event: KeyboardEvent| {
        if event.key() == "Escape" && is_enlarged.get_untracked() {
            event.prevent_default();
            is_enlarged.set(false);
        }
    };
    // It covers the page, and must not hide what has the focus.
    let follow_focus = move |event: web_sys::FocusEvent| {
        let next = event.related_target().and_then(|next| next.dyn_into::<web_sys::Element>().ok());
        if next.is_some_and(|next| !matches!(next.closest("figure.enlarged"), Ok(Some(_))))
            && is_enlarged.get_untracked()
        {
            is_enlarged.set(false);
        }
    };
    let description = move || figure.with(|figure| figure.picture.description.clone());
    view! {
        <figure class:enlarged=is_enlarged on:keydown=leave on:focusout=follow_focus style=move || figure.with(|figure| markup::size_style(&figure.picture))>
            <figcaption inner_html=move || figure.with(|figure| markup::rich(&figure.title)) />
            <div
                class="viewport"
                class:moved=move || viewport.is_moved()
                tabindex="0"
                role="group"
                aria-disabled=move || selection.is_outdated().then_some("true")
                aria-label=move || format!("{}. Plus and minus zoom, Shift with an arrow pans, 0 fits.", description())
                on:wheel=move |event| viewport.wheel(&event)
                on:pointerdown=move |event| viewport.press(&event)
                on:pointermove=move |event| viewport.drag(&event)
                on:pointerup=move |event| viewport.release(&event)
                on:pointercancel=move |event| viewport.release(&event)
                on:pointerleave=move |event| viewport.release(&event)
                on:click=move |event| _ = pick(&event)
                on:keydown=key
            >
                <svg class="picture" class:crowded=move || { figure.read().picture.shapes.len() > MOST_ANIMATED } node_ref=viewport.svg viewBox=move || viewport.view_box() style=move || viewport.style() />
            </div>
            {viewport.buttons(|| {}, Some(enlarge.into_any()))}
        </figure>
    }
    .into_any()
}

fn attributes(shape: &Shape, picking: &Picking, selection: Selection) -> Attributes {
    let name = shape.name.clone().filter(|_| shape.role == Role::State);
    let role = match picking {
        Picking::One { .. } if name.is_some() => "button",
        Picking::Many { .. } if name.is_some() => "checkbox",
        _ => "img",
    };
    let (is_silent, (x, y)) = (shape.description.is_empty() && name.is_none(), shape.enters);
    vec![
        ("class", Some(markup::shape_class(shape))),
        ("style", (shape.enters != (0, 0)).then(|| format!("--from:{x}px {y}px"))),
        ("role", (!is_silent).then(|| role.to_owned())),
        ("aria-hidden", is_silent.then(|| "true".to_owned())),
        ("aria-label", (!is_silent).then(|| shape.description.clone())),
        (
            "aria-checked",
            name.as_ref()
                .filter(|_| role == "checkbox")
                .map(|name| selection.contains(name).to_string()),
        ),
        ("tabindex", (role != "img").then(|| "0".to_owned())),
        ("data-points", (!shape.points.is_empty()).then(|| crate::host::json(&shape.points))),
        ("data-name", name),
    ]
}
