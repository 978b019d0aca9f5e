//! Opening files, from the button or dropped anywhere on the page.

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Format, Input, Link, MAX_EDITED_BYTES, MAX_FILE_BYTES, Run};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::Lab;

fn format_of(name: &str) -> Format {
    name.rsplit_once('.')
        .and_then(|(_, extension)| Format::from_extension(extension))
        .unwrap_or_default()
}

fn strip_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn open_all(lab: Lab, files: Vec<File>) {
    match joined(&files) {
        Some(file) => spawn_local(open(lab, file)),
        None if files.is_empty() => {}
        None => lab.complaint.set(Some(
            "Files that are opened together must all be .model, all .kiss2 or all .dot.".to_owned(),
        )),
    }
}

/// Several files as one text with several models.
fn joined(files: &[File]) -> Option<File> {
    let format = format_of(&files.first()?.name());
    if files.len() == 1 {
        return Some(files[0].clone());
    }
    let parts = Array::new();
    for file in files {
        let name = file.name();
        let joint = format.joint(strip_extension(&name)).filter(|_| format_of(&name) == format)?;
        parts.push(&if parts.length() == 0 { joint.trim_start() } else { &joint }.into());
        parts.push(file);
    }
    let name = format!("{} files.{}", files.len(), format.extension());
    File::new_with_blob_sequence(&parts, &name).ok()
}

async fn open(lab: Lab, file: File) {
    let name = file.name();
    if file.size() > MAX_FILE_BYTES as f64 {
        let limit = MAX_FILE_BYTES / 1_000_000;
        return lab.complaint.set(Some(format!("{name} is over the limit of {limit} MB.")));
    }
    // What the editor cannot open goes to the engine as it is, which also says what is wrong with it.
    let text = editable_text(&file).await;
    // Decoding a long text and showing it are each most of a task.
    crate::host::pause(0).await;
    let format = format_of(&name);
    let file_name = (format != Format::Model).then(|| strip_extension(&name).to_owned());
    let file = text.is_none().then_some(file);
    let input = Input { source: text.unwrap_or_default(), format, file_name, ..Input::default() };
    let activity = lab.session.link.with_untracked(|link| link.run.activity.clone());
    lab.complaint.set(None);
    lab.session.is_milestone.set_value(true);
    lab.work
        .open_file(
            Link { run: Run { input, activity, ..Run::default() }, ..Link::default() },
            file,
            &name,
        )
        .await;
}

pub async fn editable_text(file: &File) -> Option<String> {
    if file.size() > MAX_EDITED_BYTES as f64 {
        return None;
    }
    let buffer = JsFuture::from(file.array_buffer()).await.ok()?;
    let text = String::from_utf8(Uint8Array::new(&buffer).to_vec()).ok()?;
    Some(text.trim_start_matches('\u{FEFF}').to_owned())
}
