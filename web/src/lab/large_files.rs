//! Saves a text that is too large for local storage in `file_store`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Input, MAX_KEPT_BYTES};
use web_sys::File;

use super::autosave::Autosave;
use super::saved::{self, MAX_SAVED_FILE_BYTES, Saved, StoredFile};
use super::work::Work;
use crate::{file_store, host, storage};

impl Work {
    /// Moves a text over `MAX_KEPT_BYTES` from the record to `file_store`. Returns `false` if it is
    /// over `MAX_SAVED_FILE_BYTES`, or if its write has failed: only a change (`is_changed`) retries.
    pub(super) fn write_large_text(self, autosave: &mut Autosave, is_changed: bool) -> bool {
        if !autosave.needs_file_write {
            return true;
        }
        let input = &autosave.baseline.run.input;
        let content = get_large_content(input, self.session.file.get_untracked());
        if content.as_ref().is_some_and(|content| content.size() > MAX_SAVED_FILE_BYTES as f64) {
            return false;
        }
        if content.is_some() && autosave.has_unsaved_changes && !is_changed {
            return false;
        }
        let record = &mut autosave.record;
        let previous = record.file.take();
        autosave.needs_file_write = false;
        let Some(content) = content else {
            record.link.run.input.source.clone_from(&input.source);
            return true;
        };
        let id = storage::new_key("file.");
        let mut writes = self.file_writes.write_value();
        writes.pending_count += 1;
        writes.replaced_ids.extend(previous.iter().map(|file| file.id.clone()));
        let fallback_id = previous.map(|file| file.fallback_id.unwrap_or(file.id));
        record.link.run.input.source = String::new();
        record.file = Some(StoredFile { id: id.clone(), size: content.size(), fallback_id });
        self.is_writing_file.set(true);
        let write = file_store::put_file(&id, &content);
        let key = autosave.key.clone().unwrap_or_default();
        spawn_local(async move { self.finish_file_write(&key, &id, write.await).await });
        true
    }

    async fn finish_file_write(self, key: &str, id: &str, is_stored: bool) {
        let has_id = |saved: &Saved| saved.file.as_ref().is_some_and(|file| file.id == id);
        if let Some(mut saved) = Saved::read(key).filter(has_id)
            && let Some(file) = &mut saved.file
        {
            if is_stored && file.fallback_id.take().is_some() {
                let _ = storage::write(key, &saved);
            } else if !is_stored && file.fallback_id.is_none() {
                storage::remove(key);
                self.saved.set(saved::list_titles());
            }
        }
        if !is_stored && has_id(&self.autosave.read_value().record) {
            self.autosave.update_value(|autosave| {
                autosave.has_unsaved_changes = true;
                autosave.needs_file_write = true;
                autosave.record.file.take_if(|file| file.fallback_id.is_none());
            });
            self.publish();
        }
        self.file_writes.write_value().pending_count -= 1;
        if self.file_writes.read_value().pending_count > 0 {
            return;
        }
        self.is_writing_file.set(false);
        let replaced_ids = std::mem::take(&mut self.file_writes.write_value().replaced_ids);
        let used_ids = saved::list_file_ids();
        for id in replaced_ids.iter().filter(|id| !used_ids.contains(id)) {
            file_store::delete_file(id).await;
        }
    }
}

/// Returns the text as a file, if it is too large for local storage.
pub(super) fn get_large_content(input: &Input, file: Option<File>) -> Option<File> {
    if file.is_none() && input.source.len() > MAX_KEPT_BYTES {
        return host::create_text_file(&input.source);
    }
    file
}
