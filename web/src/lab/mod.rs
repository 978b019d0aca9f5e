//! The lab page: a session with its menus, editor, files and saved work.

mod activity_states;
mod autosave;
mod files;
mod history;
mod large_files;
mod navigation;
mod opening;
mod presenter;
mod reading;
pub mod saved;
mod share;
pub mod work;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Catalogue, Entry, Example, Input, Link, Mode, Presentation, Request, Run, Topic};
use web_sys::HtmlElement;

use crate::controls::{controls, downloads, mode_button};
use crate::editor::{editor, format_choice};
use crate::fields::{alert, button, drop_zone, file_button};
use crate::host::Address;
use crate::session::Session;
use crate::stage::{panels, stage, status};
use crate::storage_notice::StorageNotice;
use crate::{host, player};
use history::HistoryEntry;
use presenter::Presenter;
use reading::{DotKindPanel, SilentLabelsPanel};
use saved::MAX_SAVED_FILE_BYTES;
use work::Work;

/// The menu's entry for a new model. No example or saved model has this key.
const NEW: &str = "+";

#[derive(Clone, Copy)]
struct Lab {
    session: Session,
    catalogue: RwSignal<Catalogue>,
    topic: Memo<Option<Topic>>,
    /// The example whose text is on the screen, unchanged.
    example: Memo<Option<Example>>,
    work: Work,
    presenter: Presenter,
    editing: RwSignal<bool>,
    /// About the link or file that was last opened.
    complaint: RwSignal<Option<String>>,
}

pub fn lab(home: HtmlElement) -> AnyView {
    let (session, catalogue) = (Session::new(), RwSignal::new(Catalogue::default()));
    let example = Memo::new(move |_| {
        let link = session.link.read();
        catalogue
            .read()
            .examples()
            .find(|one| one.run.input.source == link.run.input.source)
            .cloned()
    });
    let activity = Memo::new(move |_| session.link.with(|link| link.run.activity.clone()));
    let topic = Memo::new(move |_| catalogue.read().topic_of(&activity.read()).cloned());
    let (editing, complaint) = (RwSignal::new(false), RwSignal::new(None));
    let lab = Lab {
        session,
        catalogue,
        topic,
        example,
        work: Work::new(session, catalogue),
        presenter: Presenter::new(session),
        editing,
        complaint,
    };
    spawn_local(async move {
        match host::ask(&Request::Catalogue).await {
            Ok(found) => catalogue.set(found),
            Err(failure) => return session.fail(&failure),
        }
        lab.open_address().await;
        window_event_listener(leptos::ev::popstate, move |_| spawn_local(lab.open_address()));
        window_event_listener(leptos::ev::keydown, move |event| player::key(session, &event));
    });
    let is_ready = Memo::new(move |_| session.link.with(|link| !link.run.activity.is_empty()));
    let home = StoredValue::new_local(home);
    let content = move || {
        if !is_ready.get() {
            return status(session, true);
        }
        host::remove_still(&home.read_value());
        untrack(|| lab.page())
    };
    content.into_any()
}

impl Lab {
    async fn open_address(self) {
        let entry = HistoryEntry::read();
        let fragment = host::fragment();
        self.complaint.set(None);
        self.work.suspend_history();
        self.open_entry(&entry, &fragment).await;
        let is_entry_open = entry.pending_key.is_none() || entry.pending_key == entry.key;
        if is_entry_open && host::fragment() == fragment {
            self.work.restore_visited(&entry.visited);
        }
        self.work.resume_history();
    }

    /// Opens the link in the address, or else the work that was last shown, or else an example.
    async fn open_entry(self, entry: &HistoryEntry, fragment: &str) {
        if let Some(key) = &entry.pending_key
            && self.work.open_saved(key, None).await.is_ok()
        {
            return;
        }
        if fragment == "new" {
            // A new model is of the topic that is open.
            self.open_first_example();
            return self.start_new();
        }
        let entry_key = entry.key.as_deref().filter(|_| fragment.is_empty());
        if let Some(key) = fragment.strip_prefix("saved=").or(entry_key) {
            match self.work.open_saved(key, entry.link.clone()).await {
                Ok(()) => return,
                Err(error) => self.complaint.set(Some(error.to_string())),
            }
            host::forget();
        }
        match host::address().await {
            Address::Outdated => return,
            Address::Empty => {}
            Address::Link(Err(failure)) => self.complaint.set(Some(failure.to_string())),
            Address::Link(Ok(link)) => {
                let link = Link { presentation: Presentation::default(), exercise: None, ..*link };
                return self.work.open_link(link, entry.key.as_deref());
            }
        }
        if !self.work.resume().await {
            self.open_first_example();
        }
    }

    async fn open_saved(self, key: String) {
        if let Err(error) = self.work.open_saved(&key, None).await {
            self.complaint.set(Some(error.to_string()));
        }
    }

    fn open_first_example(self) {
        self.catalogue
            .read_untracked()
            .examples()
            .take(1)
            .for_each(|one| self.work.open_example(one));
    }

    fn page(self) -> AnyView {
        let session = self.session;
        let has_text = move || session.file.with(Option::is_none);
        let is_editing =
            Signal::derive(move || self.editing.get() && has_text() && !self.presenter.is_on.get());
        let is_drawing = Memo::new(move |_| session.is_drawing());
        Effect::new(move || {
            if is_drawing.get() {
                self.editing.set(true)
            }
        });
        let Presenter { is_on, has_panels, .. } = self.presenter;
        view! {
            {self.toolbar()}
            {alert(move || self.complaint.get())}
            {alert(move || self.work.warning())}
            <div class="workspace" class:editing=is_editing class:presenting=is_on class:bare=move || !has_panels.get()>
                <section class="card" aria-label="Activity">
                    <div class="card-head">{self.tabs()} {controls(session)} {self.presenter.buttons()}</div>
                    {stage(session)}
                </section>
                <aside class="side" aria-label="Model and panels">
                    <div class="panel" hidden=move || !session.is_large()>
                        <p class="panel-title">{move || self.work.title()}</p>
                        <p>{move || self.describe_large_file()}</p>
                        <div class="controls" hidden=is_editing>{format_choice(session)}</div>
                    </div>
                    <DotKindPanel session=session />
                    {editor(session, is_editing, true, host::forget)}
                    {panels(session, true)}
                    {downloads(session)}
                    <SilentLabelsPanel session=session />
                    <ResetButton session=session />
                    <StorageNotice has_work=self.work.has_work />
                </aside>
            </div>
            {drop_zone("Drop .model, .aut, .kiss2 or .dot files to open them", move |files| files::open_all(self, files))}
        }
        .into_any()
    }

    fn describe_large_file(self) -> String {
        if self.work.key().is_some() {
            return "This file is saved in this browser. It is too large for a link or the export."
                .to_owned();
        }
        let limit = MAX_SAVED_FILE_BYTES / 1_000_000;
        format!("This file is neither saved nor linked. Files of up to {limit} MB can be saved.")
    }

    fn toolbar(self) -> AnyView {
        let Self { session, editing, .. } = self;
        let standing = move || {
            let standing = self.example.read().as_ref()?.standing;
            Some(
                view! { <span class="standing" title=standing.meaning()>{standing.title()}</span> },
            )
        };
        let modes = [
            mode_button(session, Mode::Watch, "Watch", false.into()),
            mode_button(
                session,
                Mode::Do,
                "Do it yourself",
                Signal::derive(move || session.has_no_task()),
            ),
            mode_button(session, Mode::Draw, "Draw", Signal::derive(move || session.is_large())),
        ];
        let has_file = move || session.file.with(Option::is_some);
        view! {
            <div class="toolbar">
                <h1>{self.topics()}</h1>
                {self.picker()}
                {standing}
                <div class="actions">
                    <div class="switch" role="group" aria-label="Mode">{modes}</div>
                    <button
                        aria-expanded=move || editing.get().to_string()
                        disabled=has_file
                        title=move || has_file().then_some("The editor opens text files of up to 2 MB.")
                        on:click=move |_| editing.set(!editing.get())
                    >"Edit model"</button>
                    {file_button("Open file", false, move |files| files::open_all(self, files))}
                    {button("Present", "present", move || self.presenter.start())}
                    {share::share(session)}
                </div>
            </div>
        }
        .into_any()
    }

    /// The page's heading is the menu of topics.
    fn topics(self) -> AnyView {
        let option = move |topic: Topic| {
            let id = topic.id.clone();
            let is_current =
                move || self.topic.with(|topic| topic.as_ref().is_some_and(|topic| topic.id == id));
            view! { <option value=topic.id prop:selected=is_current>{topic.title}</option> }
        };
        let change = move |event| {
            let id = event_target_value(&event);
            self.session.is_milestone.set_value(true);
            self.catalogue
                .read_untracked()
                .topics
                .iter()
                .filter(|topic| topic.id == id)
                .for_each(|topic| self.work.open_example(&topic.examples[0]));
        };
        view! { <select aria-label="Topic" on:change=change>{move || self.catalogue.get().topics.into_iter().map(option).collect_view()}</select> }.into_any()
    }

    /// The topic's examples and the user's saved models, in one menu.
    fn picker(self) -> AnyView {
        let current = Memo::new(move |_| {
            let example =
                self.example.with(|example| example.as_ref().map(|example| example.id.clone()));
            self.work.key().or(example).unwrap_or_default()
        });
        let option = move |(id, title): (String, String)| {
            view! { <option value=id.clone() prop:selected=move || current.with(|current| *current == id)>{title}</option> }
        };
        let examples = move || {
            let examples = self.topic.get().into_iter().flat_map(|topic| topic.examples);
            examples.map(|one| option((one.id.clone(), one.full_title()))).collect_view()
        };
        let change = move |event| {
            let id = event_target_value(&event);
            self.complaint.set(None);
            self.session.is_milestone.set_value(true);
            match self.catalogue.read_untracked().examples().find(|example| example.id == id) {
                Some(example) => self.work.open_example(example),
                None if id == NEW => self.start_new(),
                None => spawn_local(self.open_saved(id)),
            }
        };
        view! {
            <select class="picker" aria-label="Example or saved model" on:change=change>
                {move || current.with(String::is_empty).then(|| option((String::new(), self.work.title())))}
                <option value=NEW>"New model…"</option>
                <optgroup label="Examples">{examples}</optgroup>
                <optgroup label="Your models" hidden=move || self.work.saved.with(Vec::is_empty)>
                    {move || self.work.saved.get().into_iter().map(option).collect_view()}
                </optgroup>
            </select>
        }
        .into_any()
    }

    fn start_new(self) {
        let activity = self.session.link.with_untracked(|link| link.run.activity.clone());
        let template = self.topic.get_untracked().map(|topic| topic.template);
        let input = Input { source: template.unwrap_or_default(), ..Input::default() };
        self.work.open_new(Link {
            run: Run { input, activity, mode: Mode::Draw, ..Run::default() },
            ..Link::default()
        });
        self.editing.set(true);
    }

    fn tabs(self) -> AnyView {
        let session = self.session;
        let activity = Memo::new(move |_| session.link.with(|link| link.run.activity.clone()));

        // Which tabs suit the model is not known until its kind is.
        let is_waiting = Memo::new(move |_| {
            *session.frame.read() == protocol::Frame::default() && !session.stale.get()
        });
        let tab = move |Entry { id, title, summary }: Entry| {
            let id = StoredValue::new(id);
            let open = move |_| self.work.select_activity(&id.read_value());
            let pressed = move || (*activity.read() == *id.read_value()).to_string();
            view! { <button title=summary disabled=is_waiting aria-pressed=pressed on:click=open>{title}</button> }
        };
        let tabs = move || {
            self.topic.get().into_iter().flat_map(|topic| topic.activities).map(tab).collect_view()
        };
        view! { <div class="tabs" role="group" aria-label="Activity">{tabs}</div> }.into_any()
    }
}

/// Returns the current activity to its defaults. The browser's Back undoes that.
#[component]
fn ResetButton(session: Session) -> impl IntoView {
    let is_default = move || {
        session.link.with(|link| link.run.options.is_empty() && link.run.choices.is_empty())
    };
    view! {
        <button
            class="quiet reset"
            hidden=is_default
            on:click=move |_| session.restart(|run| run.options.clear())
        >
            "Reset options and moves"
        </button>
    }
}
