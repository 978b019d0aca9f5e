//! The services that `scripts/host.ts` provides: the worker, the address bar, files, the editor.

use js_sys::{Function, Promise, Uint8Array};
use leptos::prelude::*;
use protocol::{Failure, Link, Request};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{CustomEvent, CustomEventInit, Element, File};

#[wasm_bindgen(js_namespace = discernHost)]
extern "C" {
    /// A `long` job gets a worker of its own.
    pub fn start(
        request: &str,
        file: Option<&File>,
        long: bool,
        progress: Option<&Function>,
    ) -> Job;

    #[wasm_bindgen(js_name = startPool)]
    pub fn start_pool(request: &str, count: u32, on_update: &Function) -> Pool;

    /// Puts a link into the address bar, in place of the last or as a new entry of the history.
    pub fn remember(fragment: &str, is_new: bool);

    /// As `remember`, and stores `state` in the history entry.
    #[wasm_bindgen(js_name = remember)]
    pub fn remember_with_state(fragment: &str, is_new: bool, state: &str);

    #[wasm_bindgen(js_name = getHistoryState)]
    pub fn get_history_state() -> Option<String>;

    /// Records that the saved work under `key` is newer than the address, until its next update.
    #[wasm_bindgen(js_name = setPendingKey)]
    pub fn set_pending_key(key: &str);

    #[wasm_bindgen(js_name = getPendingKey)]
    pub fn get_pending_key() -> Option<String>;

    #[wasm_bindgen(js_name = keepPendingKeyForReload)]
    pub fn keep_pending_key_for_reload();

    /// Takes the link out of the address bar at once, since it is out of date.
    pub fn forget();

    #[wasm_bindgen(js_name = siteUrl)]
    pub fn site_url(path: &str) -> String;

    pub fn copy(text: &str) -> Promise;

    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, data: &JsValue);

    #[wasm_bindgen(js_name = savePng)]
    pub fn save_png(name: &str, svg: &str) -> Promise;

    #[wasm_bindgen(js_name = saveStandalone)]
    pub fn save_standalone(name: &str, title: &str, fragment: &str) -> Promise;

    #[wasm_bindgen(js_name = chosenFiles)]
    pub fn chosen_files(input: &web_sys::HtmlInputElement) -> Vec<File>;

    /// With those inside dropped folders.
    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped_files(data: &web_sys::DataTransfer) -> Promise;

    #[wasm_bindgen(js_name = openEditor)]
    pub fn open_editor(parent: &Element, on_change: &Function) -> Promise;
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Job;

    #[wasm_bindgen(method, getter)]
    fn answer(this: &Job) -> Promise;

    #[wasm_bindgen(method)]
    pub fn cancel(this: &Job);

    /// Drops the job if it has not started. If it is `useless` now, it is also stopped if slow.
    #[wasm_bindgen(method)]
    pub fn supersede(this: &Job, useless: bool);

    #[derive(Clone)]
    pub type Pool;

    #[wasm_bindgen(method)]
    pub fn stop(this: &Pool);

    #[wasm_bindgen(method)]
    pub fn resume(this: &Pool);

    #[wasm_bindgen(method)]
    pub fn close(this: &Pool);

    #[derive(Clone)]
    pub type Editor;

    /// A text that `is_new` starts a new undo history.
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str, is_new: bool);

    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn redo(this: &Editor);

    /// Each of these takes the protocol's type as JSON.
    #[wasm_bindgen(method, js_name = setDiagnostics)]
    pub fn set_diagnostics(this: &Editor, diagnostics: &str);

    #[wasm_bindgen(method)]
    pub fn edit(this: &Editor, edits: &str);

    #[wasm_bindgen(method)]
    pub fn mend(this: &Editor, mend: &str);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, place: &str);

}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the protocol has only string keys")
}

impl Job {
    /// A job that was cancelled fails with no diagnostics.
    pub async fn bytes(&self) -> Result<Uint8Array, Failure> {
        let failure = |thrown: JsValue| {
            let diagnostics =
                thrown.as_string().and_then(|text| serde_json::from_slice(text.as_bytes()).ok());
            Failure(diagnostics.unwrap_or_default())
        };
        JsFuture::from(self.answer()).await.map(JsCast::unchecked_into).map_err(failure)
    }

    pub async fn value<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        serde_json::from_slice(&self.bytes().await?.to_vec())
            .map_err(|_| Failure::new("The engine's answer could not be read. Reload the page."))
    }
}

/// For quick requests that need no file and show no progress.
pub async fn ask<T: DeserializeOwned>(request: &Request) -> Result<T, Failure> {
    start(&json(request), None, false, None).value().await
}

pub fn callback(listener: impl Fn(String) + 'static) -> Closure<dyn Fn(String)> {
    Closure::new(listener)
}

pub enum Address {
    Empty,
    Link(Result<Box<Link>, Failure>),
    /// The user has gone elsewhere while it was being read.
    Outdated,
}

/// What the address bar holds after its `#`.
pub async fn address() -> Address {
    let wanted = fragment();
    if wanted.is_empty() {
        return Address::Empty;
    }
    let link = ask(&Request::Open { fragment: wanted.clone() }).await;
    if fragment() == wanted { Address::Link(link) } else { Address::Outdated }
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// Returns `false` where the browser shows no dialog.
pub fn confirm(message: &str) -> bool {
    window().confirm_with_message(message).unwrap_or(false)
}

pub fn random_below(bound: u32) -> u32 {
    (js_sys::Math::random() * f64::from(bound)) as u32
}

/// As ISO 8601.
pub fn now() -> String {
    js_sys::Date::new_0().to_iso_string().into()
}

/// Such as 2027-01-04 15:30, in the reader's time zone.
pub fn local_time(iso: &str) -> String {
    let date = js_sys::Date::new(&iso.into());
    if date.get_time().is_nan() {
        return String::new();
    }
    format!(
        "{}-{:02}-{:02} {:02}:{:02}",
        date.get_full_year(),
        date.get_month() + 1,
        date.get_date(),
        date.get_hours(),
        date.get_minutes()
    )
}

pub async fn pause(milliseconds: i32) {
    let timer = Promise::new(&mut |wake, _| {
        drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds))
    });
    let _ = JsFuture::from(timer).await;
}

pub fn create_text_file(text: &str) -> Option<File> {
    File::new_with_u8_array_sequence(&js_sys::Array::of1(&Uint8Array::from(text.as_bytes())), "")
        .ok()
}

pub async fn text_of(file: &File) -> Result<String, Failure> {
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| Failure::new("This file could not be read."))
}

pub fn announce(element: &Element, name: &str, detail: &impl Serialize) {
    let init = CustomEventInit::new();
    init.set_detail(&js_sys::JSON::parse(&json(detail)).unwrap_or_default());
    if let Ok(event) = CustomEvent::new_with_event_init_dict(name, &init) {
        let _ = element.dispatch_event(&event);
    }
}

/// Removes what the build put into `element` to stand in for the live view.
pub fn remove_still(element: &Element) {
    if let Ok(Some(still)) = element.query_selector(":scope > .still") {
        still.remove();
    }
}
