//! The choices in reading another tool's file: the kind of a DOT graph, and the silent labels.

use leptos::prelude::*;
use protocol::{DotKind, Format};

use crate::fields::{checkbox, select};
use crate::session::Session;

/// The summary of the silent labels names this many, and counts the rest.
const MAX_SUMMARY_LABELS: usize = 6;

#[component]
pub fn DotKindPanel(session: Session) -> impl IntoView {
    let is_dot = move || session.link.with(|link| link.run.input.format == Format::Dot);
    let requested = Memo::new(move |_| {
        let kind = session.link.with(|link| link.run.input.read_as);
        kind.map_or("", DotKind::keyword).to_owned()
    });
    let automatic = (String::new(), "Automatic".to_owned());
    let kinds = DotKind::ALL.map(|kind| (kind.keyword().to_owned(), kind.title().to_owned()));
    let choices = std::iter::once(automatic).chain(kinds).collect();
    let set_kind = move |keyword: String| {
        session.restart(|run| run.input.read_as = DotKind::from_keyword(&keyword));
    };
    let reading = Memo::new(move |_| session.frame.with(|frame| frame.reading.clone()));
    let explain = move || {
        let reading = reading.get()?;
        let title =
            DotKind::from_keyword(&reading.kind).map_or(&*reading.kind, |kind| kind.title());
        Some(view! { <p><b>{format!("{title}.")}</b> " " {reading.explanation}</p> })
    };
    view! {
        <div class="panel dot-kind" hidden=move || !is_dot()>
            {select("Read as".to_owned(), choices, requested, set_kind)}
            {explain}
        </div>
    }
}

#[component]
pub fn SilentLabelsPanel(session: Session) -> impl IntoView {
    let labels = Memo::new(move |_| session.frame.with(|frame| frame.labels.clone()));
    let silent = Memo::new(move |_| {
        let silent = labels.get().into_iter().filter(|(_, is_silent)| *is_silent);
        silent.map(|(label, _)| label).collect::<Vec<_>>()
    });
    // The names in the run. One that is not a label stands for all the labels of an action.
    let get_names = move || {
        let names = session.link.with(|link| link.run.input.silent.clone());
        names.unwrap_or_else(|| silent.get())
    };
    let is_label = move |name: &String| labels.read().iter().any(|(label, _)| label == name);
    let actions = Memo::new(move |_| {
        get_names().into_iter().filter(|name| !is_label(name)).collect::<Vec<_>>().join(" ")
    });
    let set_actions = move |event| {
        let text = event_target_value(&event);
        let typed = text.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned);
        let names = get_names().into_iter().filter(is_label).chain(typed).collect();
        session.restart(|run| run.input.silent = Some(names));
    };
    let set_label = move |label: String, is_silent: bool| {
        let mut names = get_names();
        // A label that its action hides becomes visible only if the others are listed one by one.
        if !is_silent && !names.contains(&label) {
            names = silent.get();
        }
        names.retain(|name| *name != label);
        if is_silent {
            names.push(label);
        }
        session.restart(|run| run.input.silent = Some(names));
    };
    let render_label = move |(label, _): (String, bool)| {
        let label = StoredValue::new(label);
        let is_checked = Signal::derive(move || silent.read().contains(&label.read_value()));
        checkbox(label.get_value(), is_checked, move |is_on| set_label(label.get_value(), is_on))
    };
    view! {
        <details class="panel labels" hidden=move || labels.with(Vec::is_empty)>
            <summary class="panel-title">{move || format_summary(&silent.read())}</summary>
            <label class="hidden-actions">
                <span>"Hide actions"</span>
                <input
                    type="text"
                    placeholder="send receive"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    prop:value=actions
                    on:change=set_actions
                />
            </label>
            <For each=move || labels.get() key=|(label, _)| label.clone() children=render_label />
        </details>
    }
}

fn format_summary(silent: &[String]) -> String {
    match silent.split_at_checked(MAX_SUMMARY_LABELS) {
        _ if silent.is_empty() => "Silent labels: none".to_owned(),
        Some((named, rest)) if !rest.is_empty() => {
            format!("Silent labels: {} and {} more", named.join(", "), rest.len())
        }
        _ => format!("Silent labels: {}", silent.join(", ")),
    }
}
