//! The text editor, which is loaded on first use, and the list of the text's problems.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Diagnostic, Failure, Format, Severity};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use crate::fields::select;
use crate::host::{self, Editor, json};
use crate::session::Session;

type Handle = RwSignal<Option<Editor>, LocalStorage>;

/// The editor while `open`, and the problems always. `on_edit` runs before each change is applied.
pub fn editor(
    session: Session,
    open: Signal<bool>,
    has_formats: bool,
    on_edit: impl Fn() + 'static,
) -> AnyView {
    let parent = NodeRef::<leptos::html::Div>::new();
    let handle = session.editor;
    session.is_editable.set(true);
    let on_change = StoredValue::new_local(host::callback(move |text| {
        if session.link.with_untracked(|link| link.run.input.source != text) {
            on_edit();
            session.link.update(|link| link.run.input.source = text);
        }
    }));
    let (is_needed, is_asked) =
        (Memo::new(move |_| open.get() || session.is_drawing()), StoredValue::new(false));
    Effect::new(move || {
        let Some(parent) = parent.get().filter(|_| is_needed.get() && !is_asked.get_value()) else {
            return;
        };
        is_asked.set_value(true);
        let opening = host::open_editor(&parent, on_change.read_value().as_ref().unchecked_ref());
        spawn_local(async move {
            match JsFuture::from(opening).await {
                Ok(editor) => handle.set(Some(editor.unchecked_into())),
                Err(_) => {
                    is_asked.set_value(false);
                    session.fail(&Failure::new(
                        "The editor could not be loaded. Check the connection, and open it again.",
                    ));
                }
            }
        });
    });
    let text = Memo::new(move |_| session.link.with(|link| link.run.input.source.clone()));
    Effect::new(move || {
        let (text, is_new) = (text.get(), std::mem::take(&mut *session.is_new_text.write_value()));
        handle.get().inspect(|editor| editor.set_text(&text, is_new));
    });
    Effect::new(move || {
        let diagnostics = session.frame.with(|frame| json(&frame.diagnostics));
        handle.get().inspect(|editor| editor.set_diagnostics(&diagnostics));
    });
    let diagnostics = Memo::new(move |_| session.frame.with(|frame| frame.diagnostics.clone()));
    let problems = move || {
        let handle = open.get().then_some(handle);
        diagnostics.get().into_iter().map(|one| problem(one, handle)).collect_view()
    };
    view! {
        <div class="panel editor" hidden=move || !open.get()>
            <div class="controls">{has_formats.then(|| format_choice(session))} <a href=host::site_url("model-text/") target="_blank" rel="noopener">"Syntax"</a> {save_button(session)}</div>
            <div node_ref=parent />
        </div>
        <ul class="panel problems" aria-label="Problems" tabindex="0" hidden=move || diagnostics.with(Vec::is_empty)>{problems}</ul>
    }
    .into_any()
}

pub fn format_choice(session: Session) -> AnyView {
    let choices =
        Format::ALL.map(|format| (format.extension().to_owned(), format.title().to_owned()));
    let format =
        Memo::new(move |_| session.link.with(|link| link.run.input.format.extension().to_owned()));
    select("Format".to_owned(), choices.to_vec(), format, move |extension| {
        session.restart(|run| {
            run.input.format = Format::from_extension(&extension).unwrap_or_default()
        });
    })
}

fn save_button(session: Session) -> impl IntoView {
    let save = move |_| {
        let input = session.link.get_untracked().run.input;
        let name = session.frame.with_untracked(|frame| frame.models.last().cloned());
        let name = format!("{}.{}", name.as_deref().unwrap_or("model"), input.format.extension());
        host::save_file(&name, &input.source.into());
    };
    view! { <button class="quiet" on:click=save>"Download text"</button> }
}

/// With an editor, the place leads into it and the mend can be applied.
fn problem(
    Diagnostic { severity, message, place, mend, .. }: Diagnostic,
    editor: Option<Handle>,
) -> AnyView {
    let (class, word) = match severity {
        Severity::Error => ("error", "Error"),
        Severity::Warning => ("warning", "Warning"),
        Severity::Note => ("note", "Note"),
    };
    let with_editor = move |act: &dyn Fn(&Editor)| {
        editor.and_then(|handle| handle.get_untracked()).iter().for_each(act)
    };
    let place = place.map(|place| {
        let go = move |_| with_editor(&|editor| editor.go_to(&json(&place)));
        view! { <button class="place" disabled=editor.is_none() on:click=go>{format!("line {}, column {}", place.line, place.column)}</button> }
    });
    let mend = mend.filter(|_| editor.is_some()).map(|mend| {
        let label = mend.label.clone();
        view! { <button on:click=move |_| with_editor(&|editor| editor.mend(&json(&mend)))>{label}</button> }
    });
    view! { <li class=class><b>{word}</b> " " {place} <p>{message}</p> {mend}</li> }.into_any()
}
