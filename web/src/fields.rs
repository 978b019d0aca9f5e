//! Labelled form fields.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::host;

/// A menu of values with their labels.
pub fn select(
    label: String,
    choices: Vec<(String, String)>,
    value: Memo<String>,
    change: impl Fn(String) + 'static,
) -> AnyView {
    let option = move |(id, label): (String, String)| {
        view! { <option value=id.clone() prop:selected=move || value.with(|value| *value == id)>{label}</option> }
    };
    view! {
        <label>
            <span>{label}</span>
            <select on:change=move |event| change(event_target_value(&event))>
                {choices.into_iter().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

pub fn checkbox(label: String, checked: Signal<bool>, change: impl Fn(bool) + 'static) -> AnyView {
    view! {
        <label>
            <input type="checkbox" prop:checked=checked on:change=move |event| change(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

/// An empty `text` is being updated. Copy then waits for it, so an outdated one is never copied.
pub fn copy_field(label: &'static str, text: Signal<String>) -> AnyView {
    let copied = RwSignal::new(None);
    let is_requested = RwSignal::new(false);
    let copy = move || {
        let value = text.get_untracked();
        is_requested.set(value.is_empty());
        if value.is_empty() {
            return;
        }
        let writing = JsFuture::from(host::copy(&value));
        spawn_local(async move {
            let is_done = writing.await.is_ok();
            copied.try_set(Some((value, is_done)));
        });
    };
    Effect::new(move || {
        if !text.read().is_empty() && is_requested.get_untracked() {
            copy();
        }
    });
    let select_all =
        |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let outcome = move || match copied.get() {
        _ if is_requested.get() => "Copying…",
        Some((value, true)) if value == text.get() => "Copied",
        Some((_, false)) => "Copy it by hand",
        _ => "Copy",
    };
    view! {
        <div class="copy-field">
            <input readonly aria-label=label placeholder="Updating…" prop:value=text on:focus=select_all />
            <button class="primary" aria-live="polite" on:click=move |_| copy()>{outcome}</button>
        </div>
    }
    .into_any()
}

/// A field of one line, or of `rows` lines. `change` hears every key.
pub fn text_field(
    label: &'static str,
    rows: u8,
    value: Memo<String>,
    change: impl Fn(String) + 'static,
) -> AnyView {
    let input = move |event| change(event_target_value(&event));
    let field = match rows {
        1 => view! { <input type="text" autocomplete="off" prop:value=value on:input=input /> }
            .into_any(),
        _ => view! { <textarea rows=rows prop:value=value on:input=input /> }.into_any(),
    };
    view! { <label class="field"><span>{label}</span>{field}</label> }.into_any()
}

/// `change` hears every number that is in range. When the field is left, what is out of range is
/// clamped, and what is no number is put back.
pub fn number_field(
    label: &'static str,
    maximum: f64,
    value: Memo<f64>,
    change: impl Fn(f64) + Copy + 'static,
) -> AnyView {
    let input = NodeRef::<leptos::html::Input>::new();
    // Rewriting an equal number would drop a decimal point that has just been typed.
    Effect::new(move || {
        if let Some(field) = input.get().filter(|field| field.value_as_number() != value.get()) {
            field.set_value_as_number(value.get());
        }
    });
    let update = move |event| {
        let typed = event_target::<web_sys::HtmlInputElement>(&event).value_as_number();
        if (0.0..=maximum).contains(&typed) {
            change(typed);
        }
    };
    let commit = move |event| {
        let field: web_sys::HtmlInputElement = event_target(&event);
        let typed = field.value_as_number();
        change(if typed.is_nan() { value.get_untracked() } else { typed.clamp(0.0, maximum) });
        field.set_value_as_number(value.get_untracked());
    };
    view! {
        <label>
            <span>{label}</span>
            <input type="number" min="0" max=number(maximum) step="any" node_ref=input on:input=update on:change=commit />
        </label>
    }
    .into_any()
}

/// A click handler that ignores the second click of a double click, which would act twice, or on
/// whatever has moved under the pointer.
pub fn handle_single_click(act: impl Fn()) -> impl Fn(web_sys::MouseEvent) {
    move |event| {
        if event.detail() < 2 {
            act();
        }
    }
}

pub fn single_click_button(
    label: &'static str,
    class: &'static str,
    act: impl Fn() + 'static,
) -> AnyView {
    view! { <button type="button" class=class on:click=handle_single_click(act)>{label}</button> }
        .into_any()
}

pub fn button(label: impl Into<String>, class: &'static str, act: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| act()>{label.into()}</button> }
        .into_any()
}

/// Opens the browser's dialog for some files, or for a folder.
pub fn file_button(
    label: &'static str,
    is_folder: bool,
    take: impl Fn(Vec<web_sys::File>) + 'static,
) -> AnyView {
    let input = NodeRef::<leptos::html::Input>::new();
    input.on_load(move |input| input.set_webkitdirectory(is_folder));
    view! {
        {button(label, "", move || input.get().iter().for_each(|input| input.click()))}
        <input type="file" multiple hidden node_ref=input on:change=move |event| take(host::chosen_files(&event_target(&event))) />
    }
    .into_any()
}

/// Takes files and folders that are dropped anywhere on the page.
pub fn drop_zone(
    invitation: &'static str,
    take: impl Fn(Vec<web_sys::File>) + Copy + 'static,
) -> AnyView {
    let is_over = RwSignal::new(false);
    let files_of = |event: &web_sys::DragEvent| {
        event
            .data_transfer()
            .filter(|data| data.types().includes(&"Files".into(), 0))
            .inspect(|_| event.prevent_default())
    };
    let over = window_event_listener(leptos::ev::dragover, move |event| {
        is_over.set(files_of(&event).is_some())
    });
    let dropped = window_event_listener(leptos::ev::drop, move |event| {
        is_over.set(false);
        let Some(reading) = files_of(&event).map(|data| host::dropped_files(&data)) else { return };
        spawn_local(async move {
            let files = JsFuture::from(reading)
                .await
                .map(|files| js_sys::Array::from(&files))
                .unwrap_or_default();
            take(files.iter().map(Into::into).collect());
        });
    });
    on_cleanup(move || [over, dropped].into_iter().for_each(|listener| listener.remove()));
    view! { <div class="drop-zone" hidden=move || !is_over.get() on:dragleave=move |_| is_over.set(false)>{invitation}</div> }.into_any()
}

pub fn alert(message: impl Fn() -> Option<String> + Send + 'static) -> AnyView {
    (move || message().map(|message| view! { <p class="message error" role="alert">{message}</p> }))
        .into_any()
}

/// To two places at most.
pub fn number(value: f64) -> String {
    let hundredths = (value * 100.0).round() as u64;
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}
