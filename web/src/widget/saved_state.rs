//! The step, moves and edits of a lesson's widget, which outlive a reload and Back.
//!
//! They are in session storage, so tabs do not overwrite each other, and the next reader on a shared
//! computer starts from the author's link. An embed stores nothing: its host page decides when it
//! starts again, and counts on `discern-result` to report only what was done there.

use leptos::prelude::window;
use protocol::Link;
use serde::{Deserialize, Serialize};
use web_sys::HtmlElement;

use crate::host;
use crate::storage::get_session_storage;

#[derive(Clone)]
pub struct SavedState {
    key: String,
    /// The widget's own link. State that was saved for another is ignored.
    fragment: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    fragment: String,
    link: Link,
}

impl SavedState {
    /// Returns `None` for an embed, whose element has no id.
    pub fn for_widget(element: &HtmlElement, fragment: &str) -> Option<Self> {
        let id = element.get_attribute("id")?;
        let path = window().location().pathname().ok()?;
        Some(Self { key: format!("discern.v1.widget.{path}#{id}"), fragment: fragment.to_owned() })
    }

    pub fn read(&self) -> Option<Link> {
        let json = get_session_storage()?.get_item(&self.key).ok()??;
        let entry: Entry = serde_json::from_slice(json.as_bytes()).ok()?;
        if entry.fragment == self.fragment { Some(entry.link) } else { None }
    }

    /// If storage is full or blocked, the widget starts from its own link next time.
    pub fn write(&self, link: Link) {
        let json = host::json(&Entry { fragment: self.fragment.clone(), link });
        if get_session_storage().is_some_and(|storage| storage.set_item(&self.key, &json).is_err())
        {
            self.remove();
        }
    }

    pub fn remove(&self) {
        if let Some(storage) = get_session_storage() {
            let _ = storage.remove_item(&self.key);
        }
    }
}
