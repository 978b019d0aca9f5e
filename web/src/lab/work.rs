//! The work that is open in the lab, and the writing of its changes.

use leptos::prelude::*;
use protocol::{Catalogue, Frame, Link};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::autosave::Autosave;
pub use super::saved::Saved;
use super::saved::{self, MAX_SAVED_FILE_BYTES};
use crate::session::Session;
use crate::{host, storage};

/// The key of the work that was last on the screen.
pub(super) const CURRENT: &str = "current";

#[derive(Clone, Copy)]
pub struct Work {
    pub(super) session: Session,
    pub(super) catalogue: RwSignal<Catalogue>,
    pub(super) autosave: StoredValue<Autosave>,
    /// The link and key of the text that a tab for another kind of model led away from.
    pub(super) departure: StoredValue<Option<(Link, Option<String>)>>,
    /// Notified when the key or the title of `autosave` may have changed.
    pub(super) changed: Trigger,
    /// Keys with titles, the newest first.
    pub saved: RwSignal<Vec<(String, String)>>,
    /// Whether what is open holds something that the user entered.
    pub has_work: RwSignal<bool>,
    /// The user's changes are on the screen and nowhere else.
    pub(super) has_unsaved_changes: RwSignal<bool>,
    pub(super) is_writing_file: RwSignal<bool>,
    pub(super) file_writes: StoredValue<FileWrites>,
    /// Counts what has been opened, so that a slow read does not replace a later one.
    pub(super) open_count: StoredValue<u32>,
    /// While positive, an address is being opened, and must not be overwritten.
    pub(super) history_suspensions: StoredValue<u32>,
}

/// Returns the keys and titles of the saved models whose text is in their link, the newest first.
pub fn list() -> Vec<(String, String)> {
    let models = saved::list_models().filter(|(_, saved)| saved.file.is_none());
    models.map(|(key, saved)| (key, saved.title)).collect()
}

#[derive(Default)]
pub(super) struct FileWrites {
    pub pending_count: u32,
    /// The versions to delete once no write is pending.
    pub replaced_ids: Vec<String>,
}

/// A text field reports its value only on Enter or blur.
pub(super) fn commit_focused_field() {
    let field = document().active_element().and_then(|field| field.dyn_into().ok());
    if let Some(field) = field.filter(|field: &HtmlInputElement| field.type_() == "text") {
        let _ = field.blur();
    }
}

impl Work {
    pub fn new(session: Session, catalogue: RwSignal<Catalogue>) -> Self {
        let work = Self {
            session,
            catalogue,
            autosave: StoredValue::default(),
            departure: StoredValue::default(),
            changed: Trigger::new(),
            saved: RwSignal::new(saved::list_titles()),
            has_work: RwSignal::default(),
            has_unsaved_changes: RwSignal::default(),
            is_writing_file: RwSignal::default(),
            file_writes: StoredValue::default(),
            open_count: StoredValue::default(),
            history_suspensions: StoredValue::default(),
        };
        session.navigator.set_value(Some(Callback::new(move |target| work.navigate(target))));
        Effect::new(move || {
            session.link.track();
            untrack(|| work.save());
        });
        Effect::new(move || {
            session.frame.track();
            untrack(|| work.handle_frame());
        });
        window_event_listener(leptos::ev::beforeunload, move |_| {
            commit_focused_field();
            work.save();
            host::keep_pending_key_for_reload();
        });
        storage::on_change(move || work.saved.set(saved::list_titles()));
        storage::guard(work.has_unsaved_changes);
        storage::guard(work.is_writing_file);
        work
    }

    /// Of the user's own model on the screen.
    pub fn key(self) -> Option<String> {
        self.changed.track();
        let key = self.autosave.read_value().key.clone()?;
        self.saved.with(|saved| saved.iter().any(|(other, _)| *other == key)).then_some(key)
    }

    pub fn title(self) -> String {
        self.changed.track();
        let title = self.autosave.read_value().record.title.clone();
        if title.is_empty() { "From a link".to_owned() } else { title }
    }

    pub fn warning(self) -> Option<String> {
        if !self.has_unsaved_changes.get() {
            return None;
        }
        let size = self.session.file.with(|file| file.as_ref().map(|file| file.size()));
        Some(match size {
            None => {
                format!("{} To keep them, use Download text in the editor.", storage::NOT_SAVED)
            }
            Some(size) if size > MAX_SAVED_FILE_BYTES as f64 => {
                "This file is too large to save, so your changes are not saved.".to_owned()
            }
            Some(_) => storage::NOT_SAVED.to_owned(),
        })
    }

    pub(super) fn list_shared_names(self, activity: &str) -> Vec<String> {
        let catalogue = self.catalogue.read_untracked();
        catalogue.topic_of(activity).map(|topic| topic.shared_options.clone()).unwrap_or_default()
    }

    pub(super) fn get_shared_names(self) -> Vec<String> {
        self.list_shared_names(&self.session.link.read_untracked().run.activity)
    }

    fn handle_frame(self) {
        let session = self.session;
        let frame = session.frame.get();
        if frame == Frame::default() {
            return;
        }
        self.save();
        let mut autosave = self.autosave.write_value();
        autosave.reload_record();
        let previous = (autosave.record.default_model.clone(), autosave.record.title.clone());
        if session.link.read().run.input.model.is_none() {
            autosave.set_default_model(&frame.model);
        }
        if autosave.key.is_some() && !autosave.is_read_only {
            autosave.update_title(&frame.model);
        }
        let is_changed =
            previous.0 != autosave.record.default_model || previous.1 != autosave.record.title;
        drop(autosave);
        if is_changed {
            self.write_record(false);
        }
        self.update_address(frame.fragment.as_deref());
    }

    /// Stores what has changed in the link since the last call.
    pub(super) fn save(self) {
        let link = self.session.link.read_untracked();
        let mut autosave = self.autosave.write_value();
        if autosave.baseline == *link {
            return;
        }
        let is_step_change = autosave.baseline.run == link.run;
        autosave.reload_record();
        let is_changed = autosave.merge_changes(&link, &self.list_shared_names(&link.run.activity));
        drop((autosave, link));
        self.write_record(is_changed);
        if !is_step_change {
            self.mark_address_outdated();
        }
    }

    /// `is_changed` tells whether the record has a new change by the user, and not only a new position.
    pub(super) fn write_record(self, is_changed: bool) {
        let Some(key) = self.get_history_key() else { return self.publish() };
        let mut autosave = self.autosave.write_value();
        autosave.update_position(&self.get_shared_names());
        autosave.update_title(&self.session.frame.read_untracked().model);
        let is_stored = self.write_large_text(&mut autosave, is_changed)
            && storage::write(&key, &autosave.record);
        autosave.has_unsaved_changes = !is_stored && (is_changed || autosave.has_unsaved_changes);
        autosave.was_stored |= is_stored;
        if is_stored {
            let _ = storage::write(CURRENT, &key);
        }
        let entry = (key, autosave.record.title.clone());
        let is_listed = autosave.is_example() || self.saved.read_untracked().contains(&entry);
        drop(autosave);
        if is_stored && !is_listed {
            self.saved.set(saved::list_titles());
        }
        self.publish();
    }

    /// Updates the signals that depend on `autosave`.
    pub(super) fn publish(self) {
        let autosave = self.autosave.read_value();
        let is_own_model = autosave.key.is_some() && !autosave.is_example();
        let has_work =
            autosave.was_stored && (is_own_model || autosave.record.has_activity_states());
        let has_unsaved_changes = autosave.has_unsaved_changes;
        drop(autosave);
        self.has_work.set(has_work);
        if self.has_unsaved_changes.get_untracked() != has_unsaved_changes {
            self.has_unsaved_changes.set(has_unsaved_changes);
        }
        self.changed.notify();
    }
}
