//! A list of things that are saved in the browser, with rename, duplicate, and delete with undo.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fields::{alert, button};
use crate::{host, storage};

pub trait Kept: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    /// What its keys start with.
    const PREFIX: &str;
    fn title(&self) -> &str;
    fn rename(&mut self, title: String);
    /// Makes a duplicate a thing of its own.
    fn renew(&mut self) {}
    /// From the site's root.
    fn address(key: &str) -> String;
    /// What its card shows below the title.
    fn summary(&self) -> AnyView;
}

/// `changed` is notified when something is stored behind the shelf's back.
pub fn shelf<T: Kept>(changed: Trigger, if_empty: &'static str) -> AnyView {
    let shelf =
        Shelf::<T> { changed, deleted: RwSignal::default(), has_failed: RwSignal::default() };
    storage::on_change(move || changed.notify());
    let keys = Memo::new(move |_| {
        changed.track();
        storage::keys(T::PREFIX)
            .into_iter()
            .rev()
            .filter(|key| storage::read::<T>(key).is_some())
            .collect::<Vec<_>>()
    });
    let gone = move |(key, thing): (String, T)| {
        let (words, undo) =
            (format!("“{}” is deleted.", thing.title()), move || shelf.restore(&key, &thing));
        view! { <p class="message"><span>{words}</span> {button("Undo", "", undo)}</p> }
    };
    view! {
        {alert(move || shelf.has_failed.get().then(|| storage::NOT_SAVED.to_owned()))}
        <div class="deleted" role="status">{move || shelf.deleted.get().into_iter().map(gone).collect_view()}</div>
        <p hidden=move || !keys.with(Vec::is_empty)>{if_empty}</p>
        <ul class="cards shelf"><For each=move || keys.get() key=String::clone children=move |key| shelf.card(key) /></ul>
    }
    .into_any()
}

struct Shelf<T: Kept> {
    changed: Trigger,
    deleted: RwSignal<Vec<(String, T)>>,
    has_failed: RwSignal<bool>,
}

impl<T: Kept> Copy for Shelf<T> {}

impl<T: Kept> Clone for Shelf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Kept> Shelf<T> {
    fn store(self, key: &str, thing: &T) -> bool {
        let is_stored = storage::write(key, thing);
        self.has_failed.set(!is_stored);
        self.changed.notify();
        is_stored
    }

    /// Another tab may have saved newer work under the old key.
    fn restore(self, key: &str, thing: &T) {
        let free = if storage::read::<T>(key).is_some() {
            storage::new_key(T::PREFIX)
        } else {
            key.to_owned()
        };
        if self.store(&free, thing) {
            self.deleted.update(|deleted| deleted.retain(|(one, _)| one != key));
        }
    }

    fn card(self, key: String) -> AnyView {
        let (address, key, is_renaming) =
            (host::site_url(&T::address(&key)), StoredValue::new(key), RwSignal::new(false));
        // Each action reads afresh, so that it never puts back what another tab has replaced.
        let read = move || storage::read::<T>(&key.read_value());
        let title = Memo::new(move |_| {
            (self.changed.track(), read().map(|thing| thing.title().to_owned()).unwrap_or_default())
                .1
        });
        let rename = move |typed: String| {
            if let Some(mut thing) =
                read().filter(|_| is_renaming.get_untracked() && !typed.trim().is_empty())
            {
                thing.rename(typed.trim().to_owned());
                self.store(&key.read_value(), &thing);
            }
            is_renaming.set(false);
        };
        let duplicate = move || {
            let Some(mut thing) = read() else { return };
            thing.rename(format!("{} (copy)", thing.title()));
            thing.renew();
            self.store(&storage::new_key(T::PREFIX), &thing);
        };
        let delete = move || {
            self.deleted
                .update(|deleted| deleted.extend(read().map(|thing| (key.get_value(), thing))));
            storage::remove(&key.read_value());
            self.changed.notify();
        };
        view! {
            <li class="card" aria-label=title>
                <h3 hidden=is_renaming><a href=address>{move || Some(title.get()).filter(|title| !title.is_empty()).unwrap_or("Untitled".into())}</a></h3>
                {move || is_renaming.get().then(|| title_field(title.get_untracked(), rename))}
                {read().map(|thing| thing.summary())}
                <div class="buttons">
                    {button("Rename", "quiet", move || is_renaming.set(true))} {button("Duplicate", "quiet", duplicate)} {button("Delete", "quiet", delete)}
                </div>
            </li>
        }
        .into_any()
    }
}

/// `finish` hears the new title, or an empty one after Escape.
fn title_field(title: String, finish: impl Fn(String) + Copy + 'static) -> AnyView {
    let field = NodeRef::<leptos::html::Input>::new();
    field.on_load(|field| drop((field.focus(), field.select())));
    let key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
        "Enter" => finish(event_target_value(&event)),
        "Escape" => finish(String::new()),
        _ => {}
    };
    view! { <input type="text" aria-label="Title" node_ref=field value=title on:keydown=key on:change=move |event| finish(event_target_value(&event)) /> }.into_any()
}
