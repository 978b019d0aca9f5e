//! What the lab keeps in an entry of the browser's history, beside the address.

use leptos::prelude::*;
use protocol::Link;
use serde::{Deserialize, Serialize};

use super::activity_states::ActivityStates;
use super::work::{Work, commit_focused_field};
use crate::host;

/// Empty for a link that was followed or pasted, which tells it from Back and reload.
#[derive(Default, Serialize, Deserialize)]
pub struct HistoryEntry {
    /// Of the saved work that the entry shows.
    pub key: Option<String>,
    /// The link without its text, if that is too large for the address.
    pub link: Option<Link>,
    /// `Autosave::visited`, which no record holds.
    pub visited: ActivityStates,
    /// Of saved work that changed after the address was last written.
    #[serde(skip)]
    pub pending_key: Option<String>,
}

impl HistoryEntry {
    pub fn read() -> Self {
        let state = host::get_history_state().unwrap_or_default();
        let entry = serde_json::from_slice(state.as_bytes()).unwrap_or_default();
        Self { pending_key: host::get_pending_key(), ..entry }
    }

    pub fn write(&self, fragment: &str, is_new: bool) {
        host::remember_with_state(fragment, is_new, &host::json(self));
    }
}

impl Work {
    pub fn suspend_history(self) {
        *self.history_suspensions.write_value() += 1;
        commit_focused_field();
        self.save();
        self.session.is_milestone.set_value(false);
    }

    /// `visited` is that of the history entry that has been opened.
    pub fn restore_visited(self, visited: &ActivityStates) {
        for state in visited.iter() {
            self.autosave.write_value().visited.set_if_absent(state.clone());
        }
    }

    pub fn resume_history(self) {
        *self.history_suspensions.write_value() -= 1;
    }

    /// `None` while the screen shows a link from elsewhere, so that a reload treats it as one.
    pub(super) fn get_history_key(self) -> Option<String> {
        let autosave = self.autosave.read_value();
        autosave.key.clone().filter(|_| !autosave.is_read_only)
    }

    /// The address changes only with the next frame. Until then, a reload opens the record.
    pub(super) fn mark_address_outdated(self) {
        let is_saved = !self.autosave.read_value().has_unsaved_changes;
        if let Some(key) = self.get_history_key()
            && is_saved
            && self.history_suspensions.get_value() == 0
        {
            host::set_pending_key(&key);
        }
    }

    pub(super) fn update_address(self, fragment: Option<&str>) {
        if self.history_suspensions.get_value() > 0 {
            return;
        }
        let mut entry = HistoryEntry { key: self.get_history_key(), ..HistoryEntry::default() };
        entry.visited = self.autosave.read_value().visited.clone();
        if fragment.is_none() {
            let mut link = self.session.link.get_untracked();
            link.run.input.source = String::new();
            entry.link = Some(link);
        }
        entry.write(fragment.unwrap_or_default(), self.session.is_milestone.get_value());
        self.session.is_milestone.set_value(false);
    }
}
