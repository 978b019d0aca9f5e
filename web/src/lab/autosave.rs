//! Merges the changes made in this tab into one saved record.
//!
//! Only the difference between two consecutive links on the screen is stored. So a link, Back or
//! another tab can show other options than the saved ones without overwriting them. A change that
//! cannot be merged goes into a copy.

use protocol::{Input, Link};

use super::activity_states::{ActivityState, ActivityStates, SHARED};
use super::saved::{self, MODELS, Saved};
use crate::corrections::TextChange;
use crate::storage;

#[derive(Default)]
pub struct Autosave {
    /// `None` for a text that is not saved. The user's first change saves it as a new model.
    pub key: Option<String>,
    pub record: Saved,
    /// The link on the screen when it was last compared.
    pub baseline: Link,
    /// The states that were on the screen, including those that a link or a jump supplied.
    pub visited: ActivityStates,
    /// The stored states that the user left by Back, so that a new move may replace their moves.
    pub undone: ActivityStates,
    /// Whether `record` has been in the storage under `key`.
    pub was_stored: bool,
    /// Whether nothing is written until the user changes something: after a link from elsewhere,
    /// or a deletion in another tab.
    pub is_read_only: bool,
    /// Whether `record` has changes that could not be written.
    pub has_unsaved_changes: bool,
    /// Whether the text in `file_store` is outdated or may have been deleted.
    pub needs_file_write: bool,
}

impl Autosave {
    pub fn is_example(&self) -> bool {
        self.key.as_ref().is_some_and(|key| !key.starts_with(MODELS))
    }

    pub fn get_state(&self, link: &Link) -> ActivityState {
        ActivityState::from_run(&link.run, &self.record.default_model)
    }

    /// Takes in what other tabs have stored.
    pub fn reload_record(&mut self) {
        let Some(key) = self.key.as_ref().filter(|_| !self.has_unsaved_changes) else { return };
        match Saved::read(key) {
            Some(mut stored) if self.is_example() || stored.has_same_text(&self.record) => {
                // An example's text may differ between versions of the site.
                stored.link.run.input.source =
                    std::mem::take(&mut self.record.link.run.input.source);
                let default_model = std::mem::replace(&mut self.record, stored).default_model;
                self.set_default_model(&default_model);
                self.was_stored = true;
            }
            // Another tab has edited the text, which must not be put back.
            Some(_) => self.key = None,
            None if self.was_stored => {
                self.was_stored = false;
                self.is_read_only = true;
                self.needs_file_write = true;
                self.record.is_named = false;
            }
            None => {}
        }
    }

    /// Returns whether the user changed the text, its settings, an option or a move since the last call.
    pub fn merge_changes(&mut self, link: &Link, shared_names: &[String]) -> bool {
        let baseline = std::mem::replace(&mut self.baseline, link.clone());
        let before = self.get_state(&baseline);
        let after = self.get_state(link);
        let is_edited = baseline.run.input.source != link.run.input.source;
        let is_state_changed = before.options != after.options || before.choices != after.choices;
        let are_settings_changed =
            merge_settings(&mut self.record.link.run.input, &baseline.run.input, &link.run.input);
        if !is_edited && !is_state_changed && !are_settings_changed {
            return false;
        }
        let is_foreign_text = self.is_example() || (self.is_read_only && self.was_stored);
        let has_conflict = is_state_changed
            && (self.record.states_mut().conflicts_with(&before, &after, shared_names)
                || self.replaces_unseen_moves(&before, &after));
        if self.key.is_none() || (is_edited && is_foreign_text) || has_conflict {
            self.fork(shared_names);
        }
        if is_edited {
            self.record.link.run.input.source.clone_from(&link.run.input.source);
            self.needs_file_write = true;
        }
        if is_state_changed {
            self.record.states_mut().apply_change(&before, &after);
            self.merge_shared(&before, &after, shared_names);
        }
        self.is_read_only = false;
        true
    }

    /// Whether storing `after` would lose moves that the user has not had on this screen: those
    /// of another tab, or those that a link was opened over.
    fn replaces_unseen_moves(&mut self, before: &ActivityState, after: &ActivityState) -> bool {
        let Some(stored) = self.record.states_mut().get(&after.model, &after.activity) else {
            return false;
        };
        let undone = self.undone.get(&after.model, &after.activity);
        let is_seen = stored.choices == before.choices
            || undone.is_some_and(|undone| undone.choices == stored.choices);
        !is_seen && !after.choices.starts_with(&stored.choices)
    }

    /// Notes that Back or Forward is leaving the state on the screen.
    pub fn record_departure(&mut self) {
        let shown = self.get_state(&self.baseline);
        let stored = self.record.states_mut().get(&shown.model, &shown.activity);
        if stored.is_some_and(|stored| stored.choices == shown.choices) {
            self.undone.set(shown);
        }
    }

    pub fn merge_shared(
        &mut self,
        before: &ActivityState,
        after: &ActivityState,
        shared_names: &[String],
    ) {
        let before = before.to_shared(shared_names);
        let after = after.to_shared(shared_names);
        if before.options == after.options {
            return;
        }
        self.record.states_mut().apply_change(&before, &after);
        if self.visited.get(&after.model, SHARED).is_some() {
            self.visited.apply_change(&before, &after);
        }
    }

    /// Continues under a new key, with all that is on the screen.
    fn fork(&mut self, shared_names: &[String]) {
        let state = self.get_state(&self.baseline);
        let shared = self.get_shared(&state.model).unwrap_or_else(|| state.to_shared(shared_names));
        let is_file_name = self.record.title.contains('.') && !self.is_example();
        self.record.title =
            if is_file_name { saved::create_title(&self.record.title) } else { String::new() };
        self.record.is_named = false;
        self.record.link = self.baseline.clone();
        let states = self.record.states_mut();
        for visited in self.visited.iter() {
            states.set_if_absent(visited.clone());
        }
        for shown in [shared, state].into_iter().filter(|shown| !shown.is_empty()) {
            states.set(shown);
        }
        self.key = Some(storage::new_key(MODELS));
        self.was_stored = false;
        self.needs_file_write = true;
    }

    /// Makes the shared options of the link on the screen apply to the other activities too.
    pub fn share_shown_options(&mut self, shared_names: &[String]) {
        let state = self.get_state(&self.baseline);
        let shared = state.to_shared(shared_names);
        let current = self.get_shared(&state.model);
        // Moves keep the options that they were made under, which may be older than `current`.
        let is_newer = |current: ActivityState| state.choices.is_empty() && current != shared;
        if !shared.is_empty() && current.is_none_or(is_newer) {
            self.visited.set(shared);
        }
    }

    pub fn get_shared(&self, model: &str) -> Option<ActivityState> {
        let visited = self.visited.get(model, SHARED).cloned();
        visited.or_else(|| self.record.to_states().get(model, SHARED).cloned())
    }

    /// Returns the state that `activity` opens in: the user's own, or else the last one shown.
    pub fn restore_state(
        &self,
        model: &str,
        activity: &str,
        shared_names: &[String],
    ) -> ActivityState {
        let states = self.record.to_states();
        let known = states.get(model, activity).or(self.visited.get(model, activity));
        let state = known.cloned().unwrap_or_else(|| ActivityState {
            model: model.to_owned(),
            activity: activity.to_owned(),
            ..ActivityState::default()
        });
        state.with_shared(self.get_shared(model).as_ref(), shared_names)
    }

    pub fn apply_text_change(&mut self, change: &TextChange, shown_model: &str) {
        self.record.states_mut().apply_text_change(change, shown_model);
        self.visited.apply_text_change(change, shown_model);
        change.rename_model(&mut self.record.default_model);
    }

    /// The states follow when an edit makes another model the default, as the screen does.
    pub fn set_default_model(&mut self, name: &str) {
        if name.is_empty() || name == self.record.default_model {
            return;
        }
        let previous = self.record.default_model.clone();
        self.record.states_mut().copy_model(&previous, name);
        self.visited.copy_model(&previous, name);
        self.record.default_model = name.to_owned();
    }

    /// Makes the record open on the model, activity and step that are on the screen.
    pub fn update_position(&mut self, shared_names: &[String]) {
        let shown = self.get_state(&self.baseline);
        let states = self.record.states_mut();
        let state = states.get(&shown.model, &shown.activity).unwrap_or(&shown).clone();
        let state = state.with_shared(states.get(&shown.model, SHARED), shared_names);
        let link = &mut self.record.link;
        link.step = self.baseline.step;
        link.origin.clone_from(&self.baseline.origin);
        link.run.input.model.clone_from(&self.baseline.run.input.model);
        link.run.mode = self.baseline.run.mode;
        link.run.activity = state.activity;
        link.run.options = state.options;
        link.run.choices = state.choices;
    }

    /// A model that came from no file is listed by its name, `model`, once that is known.
    pub fn update_title(&mut self, model: &str) {
        let title = &self.record.title;
        let stem = title.rsplit_once(" (").map_or(&**title, |(stem, _)| stem);
        let is_file_name = stem.contains('.');
        let is_current = model.is_empty() || is_file_name || stem == model || title == model;
        if !self.is_example() && !self.record.is_named && (stem.is_empty() || !is_current) {
            self.record.title =
                saved::create_title(if model.is_empty() { "Untitled" } else { model });
        }
    }
}

/// Copies into `stored` each reading setting that differs between `before` and `after`. Returns
/// whether there was one.
fn merge_settings(stored: &mut Input, before: &Input, after: &Input) -> bool {
    fn merge<T: Clone + PartialEq>(stored: &mut T, before: &T, after: &T) -> bool {
        if before != after {
            stored.clone_from(after);
        }
        before != after
    }
    merge(&mut stored.format, &before.format, &after.format)
        | merge(&mut stored.silent, &before.silent, &after.silent)
        | merge(&mut stored.read_as, &before.read_as, &after.read_as)
        | merge(&mut stored.file_name, &before.file_name, &after.file_name)
}
