//! The Print tab.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Assignment, Sheet};

use crate::fields::{alert, button, checkbox, text_field};
use crate::homework::paper::paper;
use crate::homework::tidied;

pub fn printing(sheet: RwSignal<Sheet>) -> AnyView {
    let (has_solutions, names, pages) =
        (RwSignal::new(false), RwSignal::new(String::new()), RwSignal::new(None));
    let wanted = Memo::new(move |_| (sheet.get(), names.get(), has_solutions.get()));
    Effect::new(move || {
        let asked = wanted.get();
        let mut names: Vec<_> =
            asked.1.lines().map(tidied).filter(|name| !name.is_empty()).collect();
        names.resize(names.len().max(1), String::new());
        pages.set(None);
        spawn_local(async move {
            let mut all = Ok(String::new());
            for name in names {
                let page = paper(&asked.0, &name, asked.2).await;
                if wanted.try_get_untracked().as_ref() != Some(&asked) {
                    return;
                }
                all = all.and_then(|all| Ok(all + &page?));
            }
            pages.set(Some(all));
        });
    });
    let varies = move || {
        sheet
            .read()
            .questions
            .iter()
            .any(|one| matches!(one.task, Assignment::Generated { varies: true, .. }))
    };
    view! {
        <div class="card form">
            {text_field("Names, one a line", 3, Memo::new(move |_| names.get()), move |typed| names.set(typed))}
            <p class="source">{move || if varies() { "Each name gets a copy with its own variants, as on the screen." } else { "Each name gets a copy. Leave this empty for one blank copy." }}</p>
            <div class="controls">
                {checkbox("With solutions".into(), has_solutions.into(), move |on| has_solutions.set(on))}
                <span inert=move || !matches!(*pages.read(), Some(Ok(_)))>{button("Print it", "primary", || drop(window().print()))}</span>
            </div>
        </div>
        {alert(move || pages.get()?.err().map(|failure: protocol::Failure| failure.to_string()))}
        <div class="papers" inner_html=move || pages.get().and_then(Result::ok).unwrap_or_default() />
    }
    .into_any()
}
