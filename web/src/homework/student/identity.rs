//! Who is working in this tab. A reload and Back keep the student; any other visit asks again,
//! unless a student has said that the computer is their own.

use std::collections::BTreeSet;

use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::records::Records;
use crate::homework::tidied;
use crate::storage::{self, get_session_storage};

const OWNER_KEY: &str = "owner";
/// Signing out clears this, which invalidates the names in the tab's earlier history entries.
const SESSION_KEY: &str = "discern.student";

#[wasm_bindgen(js_namespace = history)]
extern "C" {
    #[wasm_bindgen(js_name = replaceState)]
    fn replace_state(state: Option<&str>, unused: &str);
}

fn get_tab_student() -> Option<String> {
    let history = Reflect::get(&window(), &"history".into()).ok()?;
    let name = Reflect::get(&history, &"state".into()).ok()?.as_string()?;
    let signed_in = get_session_storage()?.get_item(SESSION_KEY).ok()??;
    (name == signed_in).then_some(name)
}

pub fn get_student() -> Option<String> {
    get_tab_student().or_else(|| storage::read(OWNER_KEY))
}

/// If storage is blocked, the name is asked for again, which is safe.
pub fn set_student(name: &str, is_owner: bool) {
    replace_state(Some(name), "");
    if let Some(session) = get_session_storage() {
        let _ = session.set_item(SESSION_KEY, name);
    }
    if is_owner {
        let _ = storage::write(OWNER_KEY, &name);
    }
}

pub fn clear_student() {
    replace_state(None, "");
    if let Some(session) = get_session_storage() {
        let _ = session.remove_item(SESSION_KEY);
    }
    storage::remove(OWNER_KEY);
}

/// If `keys` has the answers of several students, asks whose to keep and removes all others.
pub fn exclude_other_students(keys: &mut Vec<String>) {
    let get_name = |key: &String| Some(Records::parse_key(key)?.0.name().to_owned());
    let names: BTreeSet<_> = keys.iter().filter_map(get_name).collect();
    if names.len() < 2 {
        return;
    }
    let mut question = "This browser has several students' answers to problem sheets. Type your \
                        name to export yours, or leave this empty to export none.";
    let own_name = loop {
        let typed = window().prompt_with_message(question).ok().flatten().unwrap_or_default();
        let name = tidied(&typed).to_lowercase();
        if name.is_empty() || names.contains(&name) {
            break name;
        }
        question = "There are no answers under that name. Type it as you gave it on the sheet, or \
                    leave this empty to export none.";
    };
    keys.retain(|key| {
        !key.starts_with(super::RECORDS) || get_name(key).as_ref() == Some(&own_name)
    });
}
