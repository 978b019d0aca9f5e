//! The form that asks who is working.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Failure, HandIn, MAX_HAND_IN_BYTES, Request};
use web_sys::File;

use super::Student;
use super::merging::Merge;
use super::records::{Records, list_students};
use super::views::Instructions;
use crate::fields::{button, checkbox, file_button};
use crate::homework::tidied;
use crate::{host, storage};

#[component]
pub(super) fn SignIn(student: Student) -> impl IntoView {
    let sheet = StoredValue::new(student.work.read_untracked().sheet.clone());
    let sheet_id = sheet.read_value().id;
    let field = NodeRef::<leptos::html::Input>::new();
    let is_owner = RwSignal::new(false);
    // A name that has work in this browser, which may be that of a namesake.
    let known_name = RwSignal::new(None::<String>);
    let sign_in = move |name| spawn_local(student.sign_in(name, is_owner.get_untracked()));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let name = field.get_untracked().map(|field| tidied(&field.value())).unwrap_or_default();
        if name.is_empty() {
            return;
        }
        if Records::new(sheet_id, &name).is_empty() {
            sign_in(name);
        } else {
            known_name.set(Some(name));
        }
    };
    let open_file = move |files: Vec<File>| {
        let Some(file) = files.into_iter().next() else { return };
        let is_owner = is_owner.get_untracked();
        spawn_local(async move {
            match import_file(&file, sheet_id).await {
                Ok(name) => student.sign_in(name, is_owner).await,
                Err(failure) => student.error.set(Some(format!("{}: {failure}", file.name()))),
            }
        });
    };
    let offer_known_work = move |name: String| {
        let message = describe_known_work(sheet_id, &name);
        view! {
            <p class="message">
                <span>{message}</span>
                {button("Continue my work", "primary", move || sign_in(name.clone()))}
            </p>
        }
    };
    view! {
        <form class="card form welcome" on:submit=submit>
            <Instructions sheet=sheet.get_value() />
            <h2>"Who is working?"</h2>
            <label class="field">
                <span>"Your name"</span>
                <input
                    type="text"
                    required
                    maxlength="100"
                    autocomplete="off"
                    node_ref=field
                    on:input=move |_| known_name.set(None)
                />
            </label>
            <p class="source">
                "Give it as your lecturer knows it. Your answers stay with this name, and some questions may be drawn from it. "
                {describe_students(sheet_id)}
            </p>
            <div class="controls">
                {checkbox("Only I use this browser, so do not ask again".into(), is_owner.into(), move |on| is_owner.set(on))}
            </div>
            <div role="status">{move || known_name.get().map(offer_known_work)}</div>
            <div class="buttons">
                <button class="primary" hidden=move || known_name.read().is_some()>"Start"</button>
                {file_button("Open my handed-in file", false, open_file)}
            </div>
        </form>
    }
}

/// Initials help a student to recall how they wrote their name, and give no other's away.
fn describe_students(sheet_id: u32) -> Option<String> {
    let to_initials = |records: &Records| {
        let letters = records.name().split(' ').filter_map(|word| word.chars().next());
        letters.map(|letter| format!("{}.", letter.to_uppercase())).collect::<Vec<_>>().join(" ")
    };
    let initials: Vec<_> = list_students(sheet_id).iter().map(to_initials).collect();
    if initials.is_empty() {
        return None;
    }
    Some(format!("This browser has work by {}", initials.join(", ")))
}

fn describe_known_work(sheet_id: u32, name: &str) -> String {
    let snapshot = Records::new(sheet_id, name).read();
    let time = snapshot.answers.first().map(|newest| host::local_time(&newest.time));
    let when = time.filter(|time| !time.is_empty()).map(|time| format!(", last changed {time}"));
    format!(
        "This browser has work under that name{}. If it is not yours, add your student number to \
         your name.",
        when.unwrap_or_default()
    )
}

/// Stores the work in a handed-in file, and returns its student's name.
async fn import_file(file: &File, sheet_id: u32) -> Result<String, Failure> {
    if file.size() > MAX_HAND_IN_BYTES as f64 {
        return Err(Failure::new("This is too large to be a handed-in file."));
    }
    let source = host::text_of(file).await?;
    let submission: HandIn = host::ask(&Request::OpenSubmission { source }).await?;
    if submission.sheet != sheet_id {
        return Err(Failure::new(format!("This answers another sheet, “{}”.", submission.title)));
    }
    Merge::default()
        .import_submission(&submission)
        .map_err(|_| Failure::new(storage::NOT_SAVED))?;
    Ok(submission.name)
}
