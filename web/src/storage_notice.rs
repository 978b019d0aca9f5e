//! Requests persistent storage, and tells the user where saved work may be evicted.

use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::models::backup;

const FRAME_MESSAGE: &str = "This page is in a frame, so the browser may keep your work only for \
                             the surrounding site, and may delete it.";
const EVICTION_MESSAGE: &str = "Your work is saved only in this browser, which may delete it when \
                                space is short, or after a week without a visit.";

#[wasm_bindgen(js_namespace = discernHost)]
extern "C" {
    #[wasm_bindgen(js_name = isFramed)]
    fn is_framed() -> bool;

    #[wasm_bindgen(js_name = checkPersistence)]
    fn check_persistence(should_request: bool) -> Promise;
}

/// Shows nothing if storage is persistent and the page is not in a frame.
///
/// Persistence is requested once `has_work` holds and the user has acted on this page, because the
/// request may show a permission prompt.
#[component]
pub fn StorageNotice(
    /// Whether the user has saved work of their own.
    #[prop(into)]
    has_work: Signal<bool>,
    /// `false` on a page that has its own Export everything.
    #[prop(default = true)]
    has_export_button: bool,
    /// Lists the storage keys to export, if that is not all saved work.
    #[prop(default = Callback::new(|()| backup::list_keys()))]
    list_keys: Callback<(), Vec<String>>,
) -> impl IntoView {
    let has_work = Memo::new(move |_| has_work.get());
    let has_interacted = track_interaction();
    let is_persistent = RwSignal::new(true);
    Effect::new(move || {
        if !has_work.get() || is_framed() {
            return;
        }
        let check = JsFuture::from(check_persistence(has_interacted.get()));
        spawn_local(async move {
            is_persistent.try_set(check.await.is_ok_and(|value| value.is_truthy()));
        });
    });
    let is_at_risk = move || has_work.get() && (is_framed() || !is_persistent.get());
    view! {
        <p class="storage-notice" role="note" hidden=move || !is_at_risk()>
            {if is_framed() { FRAME_MESSAGE } else { EVICTION_MESSAGE }}
            " "
            <button type="button" hidden=!has_export_button on:click=move |_| backup::export_items(list_keys.run(()))>
                "Export a copy"
            </button>
        </p>
    }
}

/// Returns a signal that becomes `true` at the user's first click, input or drop.
fn track_interaction() -> RwSignal<bool> {
    let has_interacted = RwSignal::new(false);
    for event_name in ["click", "input", "drop"] {
        let listener = window_event_listener_untyped(event_name, move |_| {
            if has_interacted.try_get_untracked() == Some(false) {
                has_interacted.set(true);
            }
        });
        on_cleanup(move || listener.remove());
    }
    has_interacted
}
