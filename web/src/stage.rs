//! A scene: figures, caption, turn and player, and the panels beside them.

use std::sync::Arc;

use leptos::prelude::*;
use protocol::{Figure, Jump, Panel, PanelBody, Progress, Verdict, markup};

use crate::batches::batches;
use crate::canvas::canvas;
use crate::keyed::{keyed, passing_memo};
use crate::moves::RepeatFilter;
use crate::picture::figure;
use crate::player::player;
use crate::session::Session;
use crate::sliders::sliders;
use crate::turn::{Selection, turn};

pub fn stage(session: Session) -> AnyView {
    let is_drawing = Memo::new(move |_| session.is_drawing());
    (move || {
        let view = if is_drawing.get() { canvas } else { scene };
        untrack(|| view(session))
    })
    .into_any()
}

fn scene(session: Session) -> AnyView {
    let repeats = RepeatFilter::new();
    let selection = Selection::new(session, repeats);
    let keys = session
        .part(|shown| shown.scene.figures.iter().map(|one| one.key.clone()).collect::<Vec<_>>());
    let grid = session.part(|shown| Some(markup::figures_grid(&shown.scene)));
    let grid = move || grid.get().unwrap_or(("figures", String::new()));
    let sheets = session.part(|shown| shown.scene.sheets.clone());
    let draw = move |key: String| {
        let find = move |figures: &[Figure]| figures.iter().find(|one| one.key == key).cloned();
        figure(session.part(move |shown| find(&shown.scene.figures).unwrap_or_default()), selection)
    };
    view! {
        <div
            class="stage"
            class:stale=session.stale
            on:pointerdown:capture=move |event| repeats.observe_pointer(&event)
            on:click:capture=move |event| repeats.filter_click(&event)
            on:keydown:capture=move |event| repeats.filter_key(&event)
            on:input:capture=move |_| repeats.forget_move()
        >
            {status(session, true)}
            <div class=move || grid().0 style=move || grid().1 hidden=move || keys.with(Vec::is_empty) && session.shown.with(Option::is_some)>
                {keyed(keys, Arc::new(draw))}
            </div>
            <div class="foot">
                {caption(session)}
                {jumps(session)}
                {batches(session)}
                {turn(selection)}
                {player(session)}
            </div>
            {move || sheets.get().iter().map(|sheet| panel(sheet, "sheet")).collect_view()}
        </div>
    }
    .into_any()
}

fn caption(session: Session) -> AnyView {
    let caption = session.part(|shown| {
        let verdict = shown.scene.verdict.and_then(|verdict| {
            Some(match verdict {
                Verdict::Noted => return None,
                Verdict::Right => ("right", "Right"),
                Verdict::Wrong => ("wrong", "Not quite"),
                Verdict::Hint => ("hint", "Hint"),
                Verdict::Solution => ("hint", "Solution"),
            })
        });
        let verdict =
            verdict.map(|(class, word)| format!("<b class=\"verdict {class}\">{word}</b> "));
        verdict.unwrap_or_default() + &markup::rich(&shown.scene.caption)
    });
    view! { <p class="caption" aria-live="polite" aria-atomic="true" inner_html=caption /> }
        .into_any()
}

fn jumps(session: Session) -> AnyView {
    let jumps = session.part(|shown| shown.scene.jumps.clone());
    let button = move |jump: Jump| view! { <button inner_html=markup::rich(&jump.label) on:click=move |_| session.jump(jump.clone()) /> };
    view! { <div class="buttons jumps" hidden=move || jumps.with(Vec::is_empty)>{move || jumps.get().into_iter().map(button).collect_view()}</div> }.into_any()
}

/// Progress, failures and notices, and the text's first error unless it is shown elsewhere.
pub fn status(session: Session, has_errors: bool) -> AnyView {
    let notice = session.part(|shown| shown.notice.clone());
    let progress = move || session.progress.get().unwrap_or_default();
    let first_error = move || {
        session.frame.with(|frame| {
            let error = frame.diagnostics.iter().find(|one| has_errors && one.is_error())?;
            Some(protocol::Failure::from(error.clone()).to_string())
        })
    };
    let can_retry =
        move || session.link.with(|link| !link.run.activity.is_empty()) && session.stale.get();
    let failure = move |message: String| {
        let retry = can_retry()
            .then(|| view! { <button on:click=move |_| session.retry()>"Try again"</button> });
        view! { <p class="message error" role="alert"><span>{message}</span>{retry}</p> }
    };
    view! {
        <div class="status">
            <p class="message" hidden=move || session.progress.with(Option::is_none)>
                <span>{move || progress().message}</span>
                <progress aria-label="Progress" max="100" value=move || { let Progress { percent, .. } = progress(); percent } />
                <button on:click=move |_| session.cancel()>"Cancel"</button>
            </p>
            {move || session.failure.get().map(failure)}
            {move || first_error().map(|error| view! { <p class="message error" role="status">{error}</p> })}
            {move || notice.get().map(|notice| view! { <p class="message" role="status">{notice}</p> })}
        </div>
    }
    .into_any()
}

fn panel(panel: &Panel, class: &'static str) -> AnyView {
    // It may scroll, and so must take the keyboard's focus.
    view! { <div class=class data-panel=panel.id.clone() tabindex="0" role="group" aria-label=panel.title.plain() inner_html=markup::panel(panel) /> }.into_any()
}

/// All of the scene's panels, or those that the link's author chose.
pub fn panels(session: Session, all: bool) -> AnyView {
    let panels = session.part(|shown| shown.scene.panels.clone());
    let is_chosen =
        move |id: &String| all || session.link.with(|link| link.presentation.panels.contains(id));
    let ids = move || {
        panels.with(|panels| {
            panels.iter().map(|panel| panel.id.clone()).filter(is_chosen).collect::<Vec<_>>()
        })
    };
    let draw = move |id: String| {
        let one = passing_memo(move || {
            panels.with(|panels| panels.iter().find(|panel| panel.id == id).cloned())
        });
        match one.get_untracked() {
            Some(Panel { body: PanelBody::Sliders(_), .. }) => sliders(session, one),
            _ => (move || one.with(|one| one.as_ref().map(|one| panel(one, "panel")))).into_any(),
        }
    };
    keyed(Memo::new(move |_| ids()), Arc::new(draw))
}
