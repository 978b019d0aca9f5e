//! The controls that a scene declares, the choice of model, and the downloads on offer.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Control, ControlKind, Download, Mode, Request};

use crate::fields::{checkbox, select};
use crate::host;
use crate::session::{Navigation, Session};

pub fn mode_button(
    session: Session,
    mode: Mode,
    label: &'static str,
    is_hidden: Signal<bool>,
) -> AnyView {
    let is_current = move || match session.link.with(|link| link.run.mode) {
        Mode::Do if session.has_no_task() => (mode == Mode::Watch).to_string(),
        current => (mode == current).to_string(),
    };
    view! { <button aria-pressed=is_current hidden=is_hidden on:click=move |_| session.set_mode(mode)>{label}</button> }.into_any()
}

pub fn controls(session: Session) -> AnyView {
    let controls = session.part(|shown| shown.controls.clone());
    // Not keyed by its value, so that a control keeps the focus while it is used.
    let key = |control: &Control| host::json(&(&control.name, &control.kind));
    let draw = move |control: Control| {
        let name = control.name.clone();
        let value = move || {
            controls.with(|all| Some(all.iter().find(|one| one.name == name)?.value.clone()))
        };
        self::control(session, control, Memo::new(move |_| value().unwrap_or_default()))
    };
    view! {
        <div class="controls">
            {model_choice(session)}
            <For each=move || controls.get() key=key children=draw />
        </div>
    }
    .into_any()
}

fn control(
    session: Session,
    Control { name, label, kind, .. }: Control,
    value: Memo<String>,
) -> AnyView {
    let key = name.clone();
    let set = move |value: String| {
        session.link.update(|link| drop(link.run.options.insert(key.clone(), value)))
    };
    match kind {
        ControlKind::Select(choices) => select(label, choices, value, move |value| {
            session.restart(|run| drop(run.options.insert(name.clone(), value)));
        }),
        ControlKind::Toggle => {
            let checked = Signal::derive(move || value.get() == "on");
            checkbox(label, checked, move |on| set(if on { "on" } else { "off" }.to_owned()))
        }
        ControlKind::Line => {
            view! { <LineControl session=session name=name label=label value=value /> }.into_any()
        }
        ControlKind::Search => {
            let typed = move || {
                session.link.with(|link| link.run.options.get(&name).cloned().unwrap_or_default())
            };
            view! {
                <label>
                    <span>{label}</span>
                    <input type="search" prop:value=typed on:input=move |event| set(event_target_value(&event)) />
                </label>
            }
            .into_any()
        }
    }
}

/// A text field for the option `name`, which is set on Enter or blur.
#[component]
fn LineControl(
    session: Session,
    name: String,
    label: String,
    value: Memo<String>,
) -> impl IntoView {
    let name = StoredValue::new(name);
    let field = NodeRef::<leptos::html::Input>::new();
    let commit = move |event| {
        let text = event_target_value(&event);
        session.restart(|run| drop(run.options.insert(name.get_value(), text)));
    };
    // `value` does not change if Back supersedes the request for the typed text.
    Effect::new(move || {
        session.frame.track();
        let Some(field) = field.get_untracked() else { return };
        if document().active_element().as_ref() != Some(field.as_ref()) {
            let text = session.link.read_untracked().run.options.get(&*name.read_value()).cloned();
            field.set_value(&text.unwrap_or_else(|| value.get_untracked()));
        }
    });
    view! {
        <label class="line">
            <span>{label}</span>
            <input
                type="text"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                node_ref=field
                prop:value=value
                on:change=commit
            />
        </label>
    }
}

fn model_choice(session: Session) -> impl IntoView {
    let models = Memo::new(move |_| session.frame.with(|frame| frame.models.clone()));
    let model = Memo::new(move |_| session.frame.with(|frame| frame.model.clone()));
    let change = move |name| session.navigate(Navigation::SelectModel(name));
    move || {
        let choices: Vec<_> = models.get().into_iter().map(|name| (name.clone(), name)).collect();
        (choices.len() > 1).then(|| select("Model".to_owned(), choices, model, change))
    }
}

pub fn downloads(session: Session) -> AnyView {
    let downloads = session.part(|shown| shown.downloads.clone());
    let offer = move |Download { id, label, file_name }: Download| {
        let save = move |_| {
            let request =
                Request::Download { run: untrack(|| session.with_tally()).run, id: id.clone() };
            let file_name = file_name.clone();
            spawn_local(async move {
                match session.start(&request).bytes().await {
                    Ok(bytes) => host::save_file(&file_name, &bytes),
                    Err(failure) => session.fail(&failure),
                }
            });
        };
        view! { <button on:click=save>{label}</button> }
    };
    view! {
        <div class="panel" role="group" aria-label="Download" hidden=move || downloads.with(Vec::is_empty)>
            <p class="panel-title">"Download"</p>
            <div class="buttons">{move || downloads.get().into_iter().map(offer).collect_view()}</div>
        </div>
    }
    .into_any()
}
