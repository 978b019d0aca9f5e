//! The practice page: a list of the kinds of exercise, or one exercise being done.

pub mod progress;
mod record;
mod recorder;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Catalogue, Entry, Exercise, Link, Request, Score, Topic, counted};
use web_sys::HtmlElement;

use crate::fields::copy_field;
use crate::host::Address;
use crate::session::Session;
use crate::stage::{panels, stage, status};
use crate::{host, player};
use progress::Progress;
use recorder::Recorder;

pub const LEVELS: [(u8, &str); 3] = [(1, "First steps"), (2, "Standard"), (3, "Hard")];

#[derive(Clone, Copy)]
struct Practice {
    session: Session,
    catalogue: RwSignal<Catalogue>,
    progress: Progress,
    recorder: Recorder,
}

pub fn practice(home: HtmlElement) -> AnyView {
    let session = Session::new();
    let progress = Progress::new();
    let recorder = Recorder::new(session, progress);
    let practice = Practice { session, catalogue: RwSignal::default(), progress, recorder };
    let is_ready = RwSignal::new(false);
    spawn_local(async move {
        match host::ask(&Request::Catalogue).await {
            Ok(found) => practice.catalogue.set(found),
            Err(failure) => return session.fail(&failure),
        }
        practice.open_address().await;
        host::remove_still(&home);
        is_ready.set(true);
        window_event_listener(leptos::ev::popstate, move |_| spawn_local(practice.open_address()));
        window_event_listener(leptos::ev::keydown, move |event| player::key(session, &event));
    });
    session.follow_in_address();
    let exercise = Memo::new(move |_| session.link.with(|link| link.exercise.clone()));
    let content = move || match (is_ready.get(), exercise.get()) {
        (false, _) => status(session, true),
        (_, None) => untrack(|| practice.list()),
        (_, Some(exercise)) => untrack(|| practice.exercise(exercise)),
    };
    content.into_any()
}

impl Practice {
    async fn open_address(self) {
        match host::address().await {
            Address::Outdated => {}
            Address::Link(Err(failure)) => self.session.fail(&failure),
            Address::Link(Ok(link)) if link.exercise.is_some() => self.recorder.load(*link),
            _ => self.recorder.load(Link::default()),
        }
    }

    fn start(self, kind: &str, level: u8) {
        let seed = host::random_below(100_000);
        host::remember(&format!("exercise={kind}&level={level}&seed={seed}"), true);
        spawn_local(self.open_address());
    }

    fn list(self) -> AnyView {
        let kind = move |Entry { id, title, summary }: Entry| {
            let level = |(level, name): (u8, &'static str)| {
                let (kind, solved) = (id.clone(), self.progress.solved(&id, level));
                let solved =
                    (solved > 0).then(|| view! { <small>{format!("{solved} solved")}</small> });
                view! { <button on:click=move |_| self.start(&kind, level)>{name} " " {solved}</button> }
            };
            view! {
                <li class="card">
                    <h3>{title.clone()}</h3>
                    <p>{summary}</p>
                    <div class="buttons" role="group" aria-label=title>{LEVELS.map(level)}</div>
                </li>
            }
        };
        let topic = move |topic: Topic| {
            view! { <h2>{topic.title}</h2> <ul class="cards">{topic.exercises.into_iter().map(kind).collect_view()}</ul> }
        };
        view! {
            <div class="prose wide">
                <h1>"Practise"</h1>
                <p>"Each exercise is made afresh, and every move is checked. Any right answer counts, and a wrong one gets a reason."</p>
                {status(self.session, true)}
                {self.catalogue.get().topics.into_iter().map(topic).collect_view()}
                {self.progress.table(self.catalogue.get())}
            </div>
        }
        .into_any()
    }

    fn exercise(self, exercise: Exercise) -> AnyView {
        let session = self.session;
        let title = self
            .catalogue
            .read()
            .exercises()
            .find(|one| one.id == exercise.kind)
            .map(|one| one.title.clone());
        let level =
            LEVELS.iter().find(|(level, _)| *level == exercise.level).map_or("", |one| one.1);
        let label = format!("{level} · no. {}", exercise.seed);
        let exercise = StoredValue::new(exercise);
        let score = session.part(|shown| shown.score.unwrap_or_default());
        let is_foreign = Memo::new(move |_| self.recorder.has_foreign_moves());
        // The record also counts the mistakes and hints that Back has taken out of the run.
        let total_score = move || {
            let score = score.get();
            session.link.with(|link| self.progress.get_total_score(link)).map_or(score, |total| {
                Score { mistakes: total.mistakes, hints: total.hints, ..score }
            })
        };
        let start_own_attempt = move |_| {
            let mut link = session.link.get_untracked();
            link.run.choices.clear();
            session.is_milestone.set_value(true);
            self.recorder.load(Link { step: 0, ..link });
        };
        let another =
            move |_| exercise.with_value(|exercise| self.start(&exercise.kind, exercise.level));
        let leave = move |_| {
            host::remember("", true);
            self.recorder.load(Link::default());
        };
        view! {
            <div class="toolbar">
                <h1>{title.unwrap_or_else(|| "Exercise".to_owned())}</h1>
                <span class="standing">{label}</span>
                <div class="actions">
                    <button class:primary=move || score.get().finished on:click=another>"Another one"</button>
                    <button on:click=leave>"All exercises"</button>
                </div>
            </div>
            <div class="workspace">
                <section class="card" aria-label="Exercise">{stage(session)}</section>
                <aside class="side" aria-label="Panels">
                    <p class="panel score" role="status" class:finished=move || score.get().finished && !score.get().revealed>{move || outcome(total_score())}</p>
                    <div class="panel" hidden=move || !is_foreign.get()>
                        <p>"These moves came with the link, so they are not added to your progress."</p>
                        <button on:click=start_own_attempt>"Try it yourself"</button>
                    </div>
                    {panels(session, true)}
                    <div class="panel">
                        <p class="panel-title">"Give a class this exercise"</p>
                        {copy_field("Link to this exercise", class_link(session).into())}
                    </div>
                </aside>
            </div>
        }
        .into_any()
    }
}

/// The exercise's own text, without this student's moves.
fn class_link(session: Session) -> RwSignal<String> {
    let (address, mut link) = (RwSignal::default(), session.link.get_untracked());
    link.run.choices.clear();
    spawn_local(async move {
        if let Ok(fragment) =
            host::ask::<String>(&Request::Address { link: Link { step: 0, ..link } }).await
        {
            address.try_set(host::site_url(&format!("practise/#{fragment}")));
        }
    });
    address
}

fn outcome(score: Score) -> String {
    format!(
        "{}: {}, {}.",
        progress::result(score),
        counted(score.mistakes as usize, "mistake"),
        counted(score.hints as usize, "hint")
    )
}
