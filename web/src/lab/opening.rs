//! Opens links, files, examples and saved models. Opening overwrites nothing that is saved.

use leptos::prelude::*;
use protocol::{Example, Link, MAX_KEPT_BYTES};
use web_sys::File;

use super::autosave::Autosave;
use super::files::editable_text;
use super::large_files::get_large_content;
use super::saved::{self, EXAMPLES, MODELS, OpenError, Saved};
use super::work::{CURRENT, Work};
use crate::{file_store, storage};

impl Work {
    /// Shows `link` as the work of `autosave`. Returns `false` if the user prefers to stay with
    /// unsaved changes.
    fn open(self, link: Link, file: Option<File>, mut autosave: Autosave) -> bool {
        self.save();
        let question = "Your changes are not saved. Leave them?";
        if self.has_unsaved_changes.get_untracked()
            && !window().confirm_with_message(question).unwrap_or(true)
        {
            // The menus and the address return to what is on the screen.
            self.changed.notify();
            self.session.is_milestone.set_value(true);
            self.session.link.notify();
            return false;
        }
        autosave.baseline = link.clone();
        autosave.share_shown_options(&self.list_shared_names(&link.run.activity));
        if let Some(key) =
            autosave.key.as_ref().filter(|_| autosave.was_stored && !autosave.is_read_only)
        {
            let _ = storage::write(CURRENT, key);
        }
        self.autosave.set_value(autosave);
        self.departure.set_value(None);
        *self.open_count.write_value() += 1;
        self.has_unsaved_changes.set(false);
        self.session.load(link, file);
        self.publish();
        true
    }

    /// Shows another link to the text on the screen.
    fn reopen(self, link: Link) {
        self.save();
        let shared_names = self.list_shared_names(&link.run.activity);
        self.autosave.update_value(|autosave| {
            autosave.reload_record();
            autosave.record_departure();
            autosave.baseline = link.clone();
            autosave.share_shown_options(&shared_names);
        });
        *self.open_count.write_value() += 1;
        self.session.load(link, self.session.file.get_untracked());
    }

    fn open_record(self, link: Link, file: Option<File>, key: String, record: Saved) {
        let autosave = Autosave { key: Some(key), record, was_stored: true, ..Autosave::default() };
        if self.open(link, file, autosave) {
            self.mark_address_outdated();
        }
    }

    fn create_record(self, link: Link, file: Option<File>, title: String) {
        let is_large = file.is_some() || link.run.input.source.len() > MAX_KEPT_BYTES;
        let autosave = Autosave {
            key: Some(storage::new_key(MODELS)),
            record: Saved::new(title, link.clone()),
            needs_file_write: true,
            ..Autosave::default()
        };
        if self.open(link, file, autosave) {
            // No address holds a large file, so leaving it unsaved needs a confirmation.
            self.write_record(is_large);
            self.mark_address_outdated();
        }
    }

    fn load_example(example: &Example) -> Autosave {
        let link = Link { run: example.run.clone(), ..Link::default() };
        let mut autosave = Autosave {
            key: Some(format!("{EXAMPLES}{}", example.id)),
            record: Saved::new(example.title.clone(), link),
            ..Autosave::default()
        };
        autosave.reload_record();
        autosave
    }

    /// An example that the user has worked on opens where they left it.
    pub fn open_example(self, example: &Example) {
        self.save();
        let autosave = Self::load_example(example);
        let link = if autosave.record.has_activity_states() {
            autosave.record.link.clone()
        } else {
            Link { run: example.run.clone(), ..Link::default() }
        };
        if self.open(link, None, autosave) {
            self.write_record(false);
            self.mark_address_outdated();
        }
    }

    /// `key` is that of the history entry, after Back, Forward or a reload. A link from elsewhere
    /// has none, and opens on the saved work that has its text, without changing that.
    pub fn open_link(self, link: Link, key: Option<&str>) {
        self.save();
        let source = &link.run.input.source;
        let is_on_screen = self.session.file.with_untracked(Option::is_none)
            && self.session.link.with_untracked(|shown| {
                !shown.run.activity.is_empty() && shown.run.input.source == *source
            });
        let is_same_work = self
            .autosave
            .with_value(|autosave| autosave.key.as_deref() == key || autosave.has_unsaved_changes);
        if is_on_screen && is_same_work {
            return self.reopen(link);
        }
        let mut autosave = self.find_work(&link, key);
        let is_own_entry = key.is_some() && autosave.key.as_deref() == key;
        let is_saved_run = autosave.was_stored && autosave.record.link.run == link.run;
        autosave.is_read_only = !is_own_entry && !is_saved_run;
        self.open(link, None, autosave);
    }

    /// Returns the saved work on the text of `link`, preferring that under `key`.
    fn find_work(self, link: &Link, key: Option<&str>) -> Autosave {
        let source = &link.run.input.source;
        let has_text =
            |saved: &Saved| saved.file.is_none() && saved.link.run.input.source == *source;
        let catalogue = self.catalogue.read_untracked();
        let example = catalogue.examples().find(|example| example.run.input.source == *source);
        let models = saved::list_models().filter(|(_, saved)| has_text(saved));
        let best =
            models.min_by_key(|(other, saved)| (Some(&**other) != key, saved.link.run != link.run));
        if let Some((key, record)) =
            best.filter(|(other, _)| example.is_none() || Some(&**other) == key)
        {
            return Autosave { key: Some(key), record, was_stored: true, ..Autosave::default() };
        }
        if let Some(example) = example {
            return Self::load_example(example);
        }
        // Back has reached an earlier text of the model under `key`.
        let mut record = Saved::new(String::new(), link.clone());
        if let Some(later) = key.and_then(Saved::read) {
            *record.states_mut() = later.to_states();
            record.default_model = later.default_model;
        }
        Autosave { record, ..Autosave::default() }
    }

    /// A file that is saved already opens as it was left.
    pub async fn open_file(self, link: Link, file: Option<File>, name: &str) {
        self.save();
        let input = &link.run.input;
        let content = get_large_content(input, file.clone());
        let mut models: Vec<_> = saved::list_models().collect();
        models.sort_by_key(|(_, saved)| saved.title != name);
        for (key, saved) in models {
            let is_same = match (&content, &saved.file) {
                (None, None) => saved.link.run.input.source == input.source,
                (Some(content), Some(stored)) if content.size() == stored.size => {
                    match file_store::get_file(&stored.id).await {
                        Some(stored) => file_store::has_same_content(content, &stored).await,
                        None => false,
                    }
                }
                _ => false,
            };
            // The same text under another extension is read differently.
            if is_same && (saved.title == name || saved.link.run.input.format == input.format) {
                let mut saved_link = saved.link.clone();
                saved_link.run.input.source.clone_from(&input.source);
                return self.open_record(saved_link, file, key, saved);
            }
        }
        self.create_record(link, file, saved::create_title(name));
    }

    pub fn open_new(self, link: Link) {
        self.create_record(link, None, String::new());
    }

    /// Opens the work under `key`, at `position` if there is one: a link without its text.
    pub async fn open_saved(self, key: &str, position: Option<Link>) -> Result<(), OpenError> {
        self.save();
        let is_open = self.autosave.read_value().key.as_deref() == Some(key);
        if let Some(mut link) = position.clone().filter(|_| is_open) {
            link.run.input.source = self.session.link.read_untracked().run.input.source.clone();
            self.reopen(link);
            return Ok(());
        }
        let record = Saved::read(key).ok_or(OpenError::NotSaved)?;
        let mut link = position.unwrap_or_else(|| record.link.clone());
        link.run.input.source.clone_from(&record.link.run.input.source);
        let mut file = None;
        if let Some(stored) = &record.file {
            *self.open_count.write_value() += 1;
            let open_count = self.open_count.get_value();
            let content = stored.load().await?;
            match editable_text(&content).await {
                Some(text) => link.run.input.source = text,
                None => file = Some(content),
            }
            if self.open_count.get_value() != open_count {
                return Ok(());
            }
        }
        self.open_record(link, file, key.to_owned(), record);
        Ok(())
    }

    /// Opens the work that was last on the screen, if there is any.
    pub async fn resume(self) -> bool {
        let Some(key) = storage::read::<String>(CURRENT) else { return false };
        self.open_saved(&key, None).await.is_ok()
    }
}
