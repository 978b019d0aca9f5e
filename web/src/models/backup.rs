//! All saved work as one file. An import adds models and sheets, and merges answers and progress.

use std::collections::BTreeMap;

use protocol::{Failure, Sheet, counted};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use web_sys::File;

use crate::homework::{Merge, StorageError};
use crate::lab::saved::{EXAMPLES, Saved};
use crate::shelf::Kept;
use crate::{homework, host, practice, storage};

/// More than any browser stores for a site.
const MAX_BYTES: f64 = 50e6;
/// What the keys of records start with: answers to sheets, overridden marks, and progress.
const RECORDS: [&str; 3] = [homework::RECORDS, homework::DECISIONS, practice::progress::PREFIX];

#[derive(Serialize, Deserialize)]
struct Backup {
    #[serde(rename = "discern-backup")]
    version: u32,
    /// By their keys in the browser's storage.
    items: BTreeMap<String, Box<RawValue>>,
}

/// Returns the keys of all the user's work. An example that was only viewed is not work.
pub fn list_keys() -> Vec<String> {
    let prefixes = [Saved::PREFIX, Sheet::PREFIX].into_iter().chain(RECORDS);
    let is_used = |key: &String| Saved::read(key).is_some_and(|saved| saved.has_activity_states());
    let example_keys = storage::keys(EXAMPLES).into_iter().filter(is_used);
    prefixes.flat_map(storage::keys).chain(example_keys).collect()
}

fn is_large_file(key: &str) -> bool {
    key.starts_with(Saved::PREFIX) && Saved::read(key).is_some_and(|saved| saved.file.is_some())
}

pub fn export() {
    export_items(list_keys());
}

pub fn export_items(mut keys: Vec<String>) {
    homework::exclude_other_students(&mut keys);
    let keys = keys.into_iter().filter(|key| !is_large_file(key));
    let items = keys.filter_map(|key| Some((key.clone(), storage::read(&key)?))).collect();
    host::save_file(
        &format!("discern-{}.json", &host::now()[..10]),
        &host::json(&Backup { version: 1, items }).into(),
    );
}

/// Says what it did.
pub async fn import(file: &File) -> Result<String, Failure> {
    let unknown = || {
        Failure::new(
            "This is not a whole file that Export everything made. A model file opens in the lab.",
        )
    };
    let text =
        if file.size() <= MAX_BYTES { host::text_of(file).await? } else { return Err(unknown()) };
    let Backup { version, items } =
        serde_json::from_slice(text.as_bytes()).map_err(|_| unknown())?;
    if version != 1 {
        return Err(Failure::new(
            "This file was made by a newer version of Discern than this one.",
        ));
    }
    let storage_full = || {
        Failure::new(
            "The browser's storage is full or blocked. Delete some work, and import again.",
        )
    };
    let mut merge = Merge::default();
    let records: Vec<_> = items.iter().map(|(key, value)| (key.as_str(), &**value)).collect();
    merge.import_records(&records).map_err(|StorageError| storage_full())?;
    let mut changed_count = merge.changed_count;
    for (key, value) in &items {
        let Some((key, value)) = plan_write(key, value).ok_or_else(unknown)? else { continue };
        storage::write(&key, &value).ok_or_else(storage_full)?;
        changed_count += 1;
    }
    Ok(format!(
        "Imported {}, and left out {} that this browser has already, or has a version of.",
        counted(changed_count, "item"),
        items.len() - changed_count
    ))
}

/// What to store for an imported item, and under which key, if anything. `None` if it cannot be read.
fn plan_write(key: &str, value: &RawValue) -> Option<Option<(String, Box<RawValue>)>> {
    let free_key = if key.starts_with(Saved::PREFIX) {
        place::<Saved>(key, value, Saved::serialize_content)?
    } else if key.starts_with(EXAMPLES) {
        choose_example_key(key, value)?
    } else if key.starts_with(Sheet::PREFIX) {
        place::<Sheet>(key, value, host::json)?
    } else {
        return Some(merge_record(key, value).map(|merged| (key.to_owned(), merged)));
    };
    Some(free_key.map(|key| (key, value.to_owned())))
}

/// The record to store under `key`, if `imported` changes it.
fn merge_record(key: &str, imported: &RawValue) -> Option<Box<RawValue>> {
    let merge = if key.starts_with(practice::progress::PREFIX) {
        practice::progress::merge_records
    } else if key.starts_with(homework::DECISIONS) {
        homework::merge_decisions
    } else {
        return None;
    };
    let Some(stored) = storage::read::<Box<RawValue>>(key) else {
        return Some(imported.to_owned());
    };
    Some(merge(&stored, imported)).filter(|merged| merged.get() != stored.get())
}

/// As `place`, for the work on an example. If this browser has different work on it, the imported
/// work becomes a model of its own.
fn choose_example_key(key: &str, value: &RawValue) -> Option<Option<String>> {
    let imported: Saved = serde_json::from_slice(value.get().as_bytes()).ok()?;
    match Saved::read(key).filter(Saved::has_activity_states) {
        None => Some(Some(key.to_owned())),
        Some(stored) if stored.serialize_content() == imported.serialize_content() => Some(None),
        Some(_) => {
            place::<Saved>(&storage::new_key(Saved::PREFIX), value, Saved::serialize_content)
        }
    }
}

/// The key to store a thing under, unless one with the same `essence` is there. Nothing, if it cannot be read.
fn place<T: Kept>(
    key: &str,
    value: &RawValue,
    essence: fn(&T) -> String,
) -> Option<Option<String>> {
    let wanted = essence(&serde_json::from_slice(value.get().as_bytes()).ok()?);
    let is_known = storage::keys(T::PREFIX)
        .iter()
        .filter_map(|key| storage::read(key))
        .any(|thing| essence(&thing) == wanted);
    let is_free = storage::read::<Box<RawValue>>(key).is_none()
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    Some((!is_known).then(|| if is_free { key.to_owned() } else { storage::new_key(T::PREFIX) }))
}
