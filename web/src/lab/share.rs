//! The Share dialog: a link, an embed with its author's choices, and exports.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::markup::attribute;
use protocol::{
    Failure, FigureFormat, FigureResult, FigureTask, Link, Presentation, Request, Shown, Theme,
};
use wasm_bindgen_futures::JsFuture;

use crate::fields::{checkbox, copy_field, select};
use crate::host;
use crate::session::Session;

pub fn share(session: Session) -> AnyView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    let is_open = RwSignal::new(false);
    let is_loading = move || {
        session.shown.with(Option::is_none) && session.frame.with(|frame| frame.fragment.is_none())
    };
    let open = move |_| {
        is_open.set(true);
        dialog.get().map(|dialog| dialog.show_modal());
    };
    view! {
        <button aria-haspopup="dialog" disabled=is_loading on:click=open>"Share"</button>
        <dialog node_ref=dialog aria-label="Share" on:close=move |_| is_open.set(false)>
            <form method="dialog"><h2>"Share"</h2><button>"Close"</button></form>
            {move || is_open.get().then(|| untrack(|| content(session)))}
        </dialog>
    }
    .into_any()
}

fn content(session: Session) -> AnyView {
    let fragment = Memo::new(move |_| session.frame.with(|frame| frame.fragment.clone()));
    let address = Signal::derive(move || {
        host::site_url(&format!("lab/#{}", fragment.get().unwrap_or_default()))
    });
    let presentation = RwSignal::new(Presentation::default());
    let embedded = embedded_fragment(session, presentation);
    let previewing = RwSignal::new(false);
    let preview = move || {
        view! { <iframe title="Preview" src=embed_url(&embedded.get()) height=height(session, &presentation.get()) /> }
    };
    let linked = match fragment.get() {
        None => view! { <p>"This file is too large for a link or an embed."</p> }.into_any(),
        Some(_) => view! {
            <h3>"Link to this step"</h3>
            {copy_field("Link", address)}
            <h3>"Embed in course notes"</h3>
            {embed_options(session, presentation)}
            {copy_field("Embed code", Signal::derive(move || snippet(session, &embedded.get(), &presentation.get())))}
            <details on:toggle=move |_| previewing.set(!previewing.get())>
                <summary>"Preview"</summary>
                {move || previewing.get().then(preview)}
            </details>
        }
        .into_any(),
    };
    view! { {linked} <h3>"Download"</h3> {exports(session, embedded, presentation)} }.into_any()
}

/// The link of the run as the author wants it presented.
fn embedded_fragment(session: Session, presentation: RwSignal<Presentation>) -> RwSignal<String> {
    let fragment = RwSignal::new(String::new());
    Effect::new(move || {
        let (link, presentation) = (session.link.get_untracked(), presentation.get());
        let step =
            presentation.range.map_or(link.step, |(first, last)| link.step.max(first).min(last));
        let request = Request::Address { link: Link { presentation, step, ..link } };
        if !untrack(|| session.is_large()) {
            spawn_local(async move {
                drop(fragment.try_set(host::ask(&request).await.unwrap_or_default()))
            });
        }
    });
    fragment
}

fn embed_options(session: Session, presentation: RwSignal<Presentation>) -> AnyView {
    let shown = session.shown.get().unwrap_or_default();
    let panel = move |panel: &protocol::Panel| {
        let id = StoredValue::new(panel.id.clone());
        let checked = Signal::derive(move || presentation.read().panels.contains(&id.read_value()));
        let title = panel.title.plain();
        checkbox(title.split(" · ").next().unwrap_or_default().to_owned(), checked, move |on| {
            presentation.write().panels.retain(|one| *one != *id.read_value());
            presentation.write().panels.extend(on.then(|| id.get_value()));
        })
    };
    let themes = [(Theme::Auto, "Reader's"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];
    let theme = Memo::new(move |_| {
        themes
            .iter()
            .find(|(one, _)| *one == presentation.read().theme)
            .map_or("", |one| one.1)
            .to_owned()
    });
    let set_theme = move |name: String| {
        presentation.write().theme =
            themes.iter().find(|one| one.1 == name).map_or(Theme::Auto, |one| one.0)
    };
    let is_watched = !session.is_by_hand();
    view! {
        <div class="controls" role="group" aria-label="Panels"><span>"Panels"</span> {shown.scene.panels.iter().map(panel).collect_view()}</div>
        <div class="controls">
            {is_watched.then(|| step_range(presentation, shown.steps.max(1)))}
            {select("Theme".to_owned(), themes.map(|(_, name)| (name.to_owned(), name.to_owned())).to_vec(), theme, set_theme)}
            {checkbox("Reader may edit".to_owned(), Signal::derive(move || presentation.read().editable), move |on| presentation.write().editable = on)}
        </div>
    }
    .into_any()
}

fn step_range(presentation: RwSignal<Presentation>, steps: u32) -> [AnyView; 2] {
    let range = move || presentation.read().range.unwrap_or((0, steps - 1));
    [("From step", true), ("to step", false)].map(|(label, is_first)| {
        let choices = (0..steps).map(|step| (step.to_string(), (step + 1).to_string())).collect();
        let value = Memo::new(move |_| if is_first { range().0 } else { range().1 }.to_string());
        select(label.to_owned(), choices, value, move |step| {
            let (step, (first, last)) = (step.parse().unwrap_or(0), range());
            let range = if is_first { (step, last.max(step)) } else { (first.min(step), step) };
            presentation.write().range = Some(range).filter(|&range| range != (0, steps - 1));
        })
    })
}

fn embed_url(fragment: &str) -> String {
    host::site_url(&format!("embed/#{fragment}"))
}

fn title(session: Session) -> String {
    let activity = session.link.with(|link| link.run.activity.replace('/', ": "));
    format!("Discern, {activity} on {}", session.frame.with(|frame| frame.model.clone()))
}

/// Suits a column of text. An embed fills any height that it is given.
fn height(session: Session, presentation: &Presentation) -> i32 {
    let natural = |shown: &Shown| {
        shown.scene.natural_height(protocol::Scene::COLUMN)
            + if shown.score.is_some() { 90 } else { 0 }
    };
    let panels = if presentation.panels.is_empty() { 0 } else { 290 };
    (session.shown.with(|shown| shown.as_deref().map_or(300, natural)) + 230 + panels) / 10 * 10
}

/// The `sandbox` tokens that an embed needs. Without the fourth, the lab that its link opens
/// inherits the sandbox, and cannot download. Only the editor has a download of its own.
fn list_sandbox_tokens(presentation: &Presentation) -> String {
    let required = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox";
    if presentation.editable { format!("{required} allow-downloads") } else { required.to_owned() }
}

/// The link below the frame still works where a platform stops the frame's scripts.
fn snippet(session: Session, fragment: &str, presentation: &Presentation) -> String {
    format!(
        "<iframe src=\"{}\" title=\"{}\" width=\"100%\" height=\"{}\" style=\"border:0\" loading=\"lazy\" \
         sandbox=\"{}\" data-external=\"1\"></iframe><p><a href=\"{}\">Open this in Discern</a></p>",
        attribute(&embed_url(fragment)),
        attribute(&title(session)),
        height(session, presentation),
        list_sandbox_tokens(presentation),
        attribute(&host::site_url(&format!("lab/#{fragment}"))),
    )
}

#[derive(Clone, Copy)]
enum Export {
    Text(FigureFormat, &'static str),
    Png,
    Page,
}

fn exports(
    session: Session,
    embedded: RwSignal<String>,
    presentation: RwSignal<Presentation>,
) -> AnyView {
    let problem = RwSignal::new(None);
    let has_picture = session.part(|shown| !shown.scene.figures.is_empty());
    let button = move |(label, export, is_possible): (&'static str, Export, bool)| {
        let save = move |_| {
            let (fragment, range) = (embedded.get_untracked(), presentation.get_untracked().range);
            spawn_local(async move {
                drop(problem.try_set(self::save(session, export, &fragment, range).await.err()))
            });
        };
        view! { <button disabled=!is_possible on:click=save>{label}</button> }
    };
    let offers = [
        ("This step as SVG", Export::Text(FigureFormat::Svg, "svg"), has_picture.get()),
        ("PNG", Export::Png, has_picture.get()),
        ("TikZ", Export::Text(FigureFormat::Tikz, "tex"), has_picture.get()),
        ("The run as Beamer frames", Export::Text(FigureFormat::Beamer, "tex"), true),
        ("The model as DOT", Export::Text(FigureFormat::Dot, "dot"), true),
        ("Download as one HTML file", Export::Page, !session.is_large()),
    ];
    view! {
        <div class="buttons">{offers.map(button)}</div>
        {move || problem.get().map(|problem: Failure| view! { <p class="message error" role="alert">{problem.to_string()}</p> })}
    }
    .into_any()
}

async fn save(
    session: Session,
    export: Export,
    fragment: &str,
    range: Option<(u32, u32)>,
) -> Result<(), Failure> {
    let (Link { mut run, step, .. }, model) =
        (untrack(|| session.with_tally()), session.frame.get_untracked().model);
    let name = |extension: &str| format!("{model}.{extension}");
    run.input.model = Some(model.clone()).filter(|model| !model.is_empty());
    let figure = async |output| {
        let (first, last) =
            if output == FigureFormat::Beamer { range.unzip() } else { (Some(step), None) };
        let request = Request::Figure(FigureTask {
            run: run.clone(),
            output,
            step: first.map(|step| step + 1),
            last: last.map(|step| step + 1),
        });
        session.start(&request).value::<FigureResult>().await.map(|figure| figure.text)
    };
    let saving = match export {
        Export::Text(output, extension) => {
            let name = if output == FigureFormat::Beamer {
                format!("{model}-slides.tex")
            } else {
                name(extension)
            };
            return figure(output).await.map(|text| host::save_file(&name, &text.into()));
        }
        Export::Png => host::save_png(&name("png"), &figure(FigureFormat::Svg).await?),
        Export::Page => host::save_standalone(&name("html"), &untrack(|| title(session)), fragment),
    };
    let failed =
        |_| Failure::new("The file could not be made. Check the connection, and try again.");
    JsFuture::from(saving).await.map(drop).map_err(failed)
}
