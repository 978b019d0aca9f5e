//! My models: all that is saved in this browser, and its export and import.

pub mod backup;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Format, Frame, Link, MAX_KEPT_BYTES, Mode, Request, Run, Sheet, counted, markup};
use web_sys::{File, HtmlElement};

use crate::fields::{alert, button, drop_zone, file_button};
use crate::lab::saved::{self, MAX_SAVED_FILE_BYTES, MODELS, Saved, StoredFile};
use crate::shelf::{Kept, shelf};
use crate::storage_notice::StorageNotice;
use crate::{file_store, host, storage};

pub fn models(home: HtmlElement) -> AnyView {
    host::remove_still(&home);
    let (changed, outcome) = (Trigger::new(), RwSignal::new(Ok(String::new())));
    let import = move |files: Vec<File>| {
        spawn_local(async move {
            for file in files {
                outcome.set(
                    backup::import(&file)
                        .await
                        .map_err(|failure| format!("{}: {failure}", file.name())),
                );
                changed.notify();
            }
        });
    };
    let report = move || {
        outcome
            .get()
            .ok()
            .filter(|words| !words.is_empty())
            .map(|words| view! { <p class="message">{words}</p> })
    };
    let is_blocked = !storage::write("probe", &());
    storage::remove("probe");
    let file_ids = Memo::new(move |_| {
        changed.track();
        saved::list_file_ids()
    });
    Effect::new(move || file_store::retain_files(file_ids.get()));
    let has_work = Signal::derive(move || {
        changed.track();
        !backup::list_keys().is_empty()
    });
    let large_file_note = format!(
        "Files over {} kB are saved here, up to {} MB each, but Export everything leaves them out. \
         Download each from its card.",
        MAX_KEPT_BYTES / 1000,
        MAX_SAVED_FILE_BYTES / 1_000_000
    );
    view! {
        <div class="prose wide">
            <h1>"My models"</h1>
            <p>"Your work is saved in this browser, and nowhere else. Export it to keep a copy, or to take it to another computer."</p>
            {alert(move || is_blocked.then(|| "The browser's storage is full or blocked, so nothing more can be saved.".to_owned()))}
            <div class="buttons">
                <a class="button primary" href=host::site_url("lab/#new")>"New model"</a>
                {button("Export everything", "", backup::export)}
                {file_button("Import", false, import)}
            </div>
            <p class="message" hidden=move || file_ids.with(Vec::is_empty)>{large_file_note}</p>
            <StorageNotice has_work=has_work has_export_button=false />
            {alert(move || outcome.get().err())}
            <div role="status">{report}</div>
            <h2>"Models"</h2>
            {shelf::<Saved>(changed, "None yet. Whatever you edit or open in the lab is saved here.")}
            <h2>"Problem sheets"</h2>
            {shelf::<Sheet>(changed, "None yet.")}
            <p><a class="button" href=host::site_url("sheets/")>"Set or mark a sheet"</a></p>
        </div>
        {drop_zone("Drop an exported file to import it", import)}
    }
    .into_any()
}

impl Kept for Saved {
    const PREFIX: &str = MODELS;

    fn title(&self) -> &str {
        &self.title
    }

    fn rename(&mut self, title: String) {
        (self.title, self.is_named) = (title, true);
    }

    fn address(key: &str) -> String {
        format!("lab/#saved={key}")
    }

    fn summary(&self) -> AnyView {
        if let Some(file) = self.file.clone() {
            let input = &self.link.run.input;
            let stem = input.file_name.as_deref().or(self.title.split('.').next());
            let name = format!("{}.{}", stem.unwrap_or_default(), input.format.extension());
            return view! { <LargeFileSummary file=file name=name format=input.format /> }
                .into_any();
        }
        let (picture, input) = (RwSignal::new(String::new()), &self.link.run.input);
        let words =
            format!("{}, {}", input.format.title(), counted(input.source.lines().count(), "line"));
        let link =
            Link { run: Run { mode: Mode::Draw, ..self.link.run.clone() }, ..Link::default() };
        spawn_local(async move {
            let shown = host::ask::<Frame>(&Request::Show { link, portrait: false })
                .await
                .ok()
                .and_then(|frame| frame.shown);
            picture.try_set(
                shown
                    .iter()
                    .flat_map(|shown| &shown.scene.figures)
                    .map(|figure| markup::picture(&figure.picture))
                    .collect(),
            );
        });
        view! { <div class="thumbnail" inner_html=picture /> <p class="source">{words}</p> }
            .into_any()
    }
}

#[component]
fn LargeFileSummary(file: StoredFile, name: String, format: Format) -> impl IntoView {
    let description = format!("{}, {:.1} MB, not in the export", format.title(), file.size / 1e6);
    let error = RwSignal::new(None);
    let download = move || {
        let file = file.clone();
        let name = name.clone();
        spawn_local(async move {
            match file.load().await {
                Ok(content) => host::save_file(&name, &content),
                Err(load_error) => drop(error.try_set(Some(load_error.to_string()))),
            }
        });
    };
    view! {
        <div class="thumbnail large-file">{button("Download", "", download)}</div>
        <p class="source">{description}</p>
        {alert(move || error.get())}
    }
}
