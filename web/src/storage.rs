//! The browser's storage, which may be full or blocked. Values are JSON.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

/// The version of the stored formats is part of every key.
const PREFIX: &str = "discern.v1.";

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The storage that lasts as long as this tab.
pub fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn read<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_slice(storage()?.get_item(&format!("{PREFIX}{key}")).ok()??.as_bytes()).ok()
}

/// Whether it was stored.
#[must_use]
pub fn write(key: &str, value: &impl Serialize) -> bool {
    let text = crate::host::json(value);
    storage().is_some_and(|storage| storage.set_item(&format!("{PREFIX}{key}"), &text).is_ok())
}

pub fn remove(key: &str) {
    storage().inspect(|storage| drop(storage.remove_item(&format!("{PREFIX}{key}"))));
}

pub const NOT_SAVED: &str =
    "The browser's storage is full or blocked, so your changes are not saved.";

/// One that no other tab will think of. Keys sort by the time when they were made.
pub fn new_key(start: &str) -> String {
    format!("{start}{}.{}", js_sys::Date::now() as u64, crate::host::random_below(1_000_000))
}

/// Calls `listener` when another tab has stored something.
pub fn on_change(listener: impl Fn() + 'static) {
    let handle = window_event_listener(leptos::ev::storage, move |_| listener());
    on_cleanup(move || handle.remove());
}

/// The browser asks before it leaves a page whose work is stored nowhere.
pub fn guard(at_risk: RwSignal<bool>) {
    window_event_listener(leptos::ev::beforeunload, move |event| {
        if at_risk.get_untracked() {
            event.prevent_default();
        }
    });
}

/// The keys that start with `start`, in order.
pub fn keys(start: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let all = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let ours = all.filter_map(|key| Some(key.strip_prefix(PREFIX)?.to_owned()));
    let mut keys: Vec<_> = ours.filter(|key| key.starts_with(start)).collect();
    keys.sort_unstable();
    keys
}
