//! What the student's page shows.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Audience, Feedback, HandIn, MarkResult, Mode, Sheet};

use super::Student;
use super::modelling::ModelCheck;
use super::sign_in::SignIn;
use super::work::{Work, build_file_name, is_begun};
use crate::editor::editor;
use crate::fields::{button, handle_single_click, number, single_click_button};
use crate::homework::paper::paper;
use crate::homework::{demands, points, total};
use crate::host;
use crate::stage::{panels, stage};
use crate::storage_notice::StorageNotice;

#[component]
pub(super) fn StudentPage(student: Student) -> impl IntoView {
    let sheet = student.work.read_untracked().sheet.clone();
    let name = student.select(|work, _| work.name.clone());
    let is_signed_out = move || name.read().is_empty();
    let is_closed = student.select(|work, _| work.is_closed());
    let has_submission = student.select(|work, _| work.submission.is_some());
    let has_new_answers = student.select(|work, _| work.has_new_answers);
    let list_own_keys = move |()| student.work.read_untracked().get_records().list_keys();
    let printed = RwSignal::new(String::new());
    let print = move || spawn_local(print_sheet(student, printed));
    let hand_in = handle_single_click(move || spawn_local(student.hand_in()));
    view! {
        <div class="toolbar">
            <h1>{sheet.title.clone()}</h1>
            <span class="standing">{points(total(&sheet))}</span>
            <div class="actions" hidden=is_signed_out>
                <div class="signed-in">
                    <span>"Working as " <b>{name}</b></span>
                    {single_click_button("Switch student", "quiet", move || student.sign_out())}
                    {single_click_button("Remove my work from this computer", "quiet", move || student.remove_work())}
                </div>
                {button("Print", "", print)}
                <button class="primary" hidden=is_closed on:click=hand_in>
                    {move || if has_submission.get() { "Hand in again" } else { "Hand in" }}
                </button>
            </div>
        </div>
        <Show when=is_signed_out>
            <SignIn student />
        </Show>
        <div hidden=is_signed_out>
            <Receipt student />
            <QuestionView student />
            <StorageNotice has_work=has_new_answers list_keys=Callback::new(list_own_keys) />
        </div>
        <div class="papers prose" inner_html=move || if is_signed_out() { String::new() } else { printed.get() } />
    }
}

async fn print_sheet(student: Student, printed: RwSignal<String>) {
    let Work { sheet, name, .. } = student.work.get_untracked();
    match paper(&sheet, &name, false).await {
        Ok(markup) => {
            printed.set(markup);
            request_animation_frame(|| drop(window().print()));
        }
        Err(failure) => student.report_failure(&failure),
    }
}

#[component]
pub(super) fn Instructions(sheet: Sheet) -> impl IntoView {
    const WITHHELD_RULE: &str = "Each answer counts as you first give it, but for the last of each \
                                 question, which you can change.";
    let rules = match (sheet.withholds, sheet.credit) {
        (true, _) if sheet.audience == Audience::Students => {
            format!("You get feedback when your lecturer releases it. {WITHHELD_RULE}")
        }
        (true, _) => format!("You get feedback on what you have handed in. {WITHHELD_RULE}"),
        (false, 100) => {
            "Every move is checked at once. Mistakes and hints are recorded, and cost nothing."
                .into()
        }
        (false, credit) => format!(
            "Every move is checked at once, and recorded. A step that is right only after a \
             mistake or a hint earns {credit}% of its points."
        ),
    };
    view! {
        <p class="wording">{sheet.introduction}</p>
        <p>{rules} " Your work is saved in this browser. At the end, Hand in gives you a file to send to your lecturer."</p>
    }
}

#[component]
fn Receipt(student: Student) -> impl IntoView {
    let message = Memo::new(move |_| {
        let work = student.work.read();
        Some(describe_submission(&work, work.submission.as_ref()?, student.marks.read().as_ref()))
    });
    let has_new_answers = student.select(|work, _| work.has_new_answers);
    let download_button = move || {
        let is_outdated = has_new_answers.get();
        let label =
            if is_outdated { "Download the earlier file" } else { "Download the file again" };
        single_click_button(label, "", move || student.download_file())
    };
    view! {
        <div role="status">
            <p class="message" hidden=move || message.read().is_none()>
                <span>{message}</span>
                {download_button}
            </p>
        </div>
    }
}

fn describe_submission(work: &Work, submission: &HandIn, marks: Option<&MarkResult>) -> String {
    let mut sentences = vec![format!(
        "Your work of {} is in the file {}. This page sends nothing: your lecturer gets that file from you.",
        host::local_time(&submission.time),
        build_file_name(submission)
    )];
    if let Some(marks) = marks {
        let maximum = points(total(&work.sheet));
        sentences.push(format!("The engine gives it {} of {maximum}.", number(marks.total)));
        if marks.questions.iter().any(|mark| mark.is_pending) {
            sentences.push("Your lecturer decides the marks that are pending.".to_owned());
        }
    } else if !work.sheet.releases_feedback() {
        sentences.push("Your lecturer releases the feedback with a second link.".to_owned());
    }
    if work.has_new_answers {
        sentences.push("The file lacks what you have done since, so hand in again.".to_owned());
    } else if !work.is_closed() {
        sentences.push("If you go on, hand in again.".to_owned());
    }
    sentences.join(" ")
}

/// What the student should know about the state of the question at `index`.
fn describe_question_state(work: &Work, index: usize) -> Option<&'static str> {
    let question = work.questions.get(index)?;
    let feedback = question.answer.run.feedback;
    if question.answer.is_final {
        return (!work.is_released(index)).then_some("This answer is handed in, and closed.");
    }
    if question.outdated.is_some() && !is_begun(question) {
        return Some(
            "Your lecturer has changed this task, so it starts afresh. Until you make a move, your \
             earlier answer is the one that you hand in.",
        );
    }
    if question.is_revised && question.outdated.is_none() {
        return Some(
            "Your lecturer has changed this question. Your model is kept: check that it still fits.",
        );
    }
    match feedback {
        _ if feedback == question.posed.run.feedback => None,
        Feedback::Withheld => {
            Some("You began this question with feedback withheld. It comes once you hand in.")
        }
        _ => Some("You began this question with feedback after each move, so it goes on that way."),
    }
}

#[component]
fn QuestionTab(student: Student, index: usize) -> impl IntoView {
    let is_finished =
        move || student.statuses.read().get(index).is_some_and(|status| status.is_finished);
    view! {
        <button
            aria-pressed=move || (student.current.get() == index).to_string()
            on:click=move |_| student.show_question(index)
        >
            {format!("Question {}", index + 1)}
            <small hidden=move || !is_finished()>" answered"</small>
        </button>
    }
}

#[component]
fn QuestionView(student: Student) -> impl IntoView {
    let session = student.session;
    let sheet = student.work.read_untracked().sheet.clone();
    let tabs = (0..sheet.questions.len()).map(|index| view! { <QuestionTab student index /> });
    let asked = student.select(|work, index| {
        Some((work.sheet.questions.get(index)?.clone(), work.questions.get(index)?.posed.clone()))
    });
    let is_drawn = Memo::new(move |_| {
        asked.read().as_ref().is_some_and(|(_, posed)| posed.run.mode == Mode::Draw)
    });
    let is_final = student.select(Work::is_final);
    let is_released = student.select(Work::is_released);
    let is_revised = student.select(|work, index| {
        work.questions.get(index).is_some_and(|question| question.is_revised)
    });
    let state = student.select(describe_question_state);
    let shows_instructions = RwSignal::new(false);
    let heading = move || {
        let (question, posed) = asked.get()?;
        Some(view! {
            <h2>{posed.title} " " <small>{points(question.points)}</small></h2>
            <p class="wording">{question.wording}</p>
            <p class="wording">{posed.settings}</p>
        })
    };
    let outcome = move || {
        let mark = student.marks.read().as_ref()?.questions.get(student.current.get())?.clone();
        let value = if mark.is_pending { "pending".to_owned() } else { points(mark.points) };
        let prefix = match (is_released.get(), is_revised.get()) {
            (true, _) => "",
            (false, true) => "The answer that you handed in. ",
            (false, false) => return None,
        };
        Some(view! { <p class="panel score">{format!("{prefix}{}: {value}.", mark.outcome)}</p> })
    };
    let is_editing = Signal::derive(move || is_drawn.get() && !is_final.get());
    let text = editor(session, is_editing, false, || {});
    session.is_editable.set(!is_final.get_untracked());
    view! {
        <div class="workspace" class:editing=is_editing>
            <section class="card" aria-label="Question">
                <div class="card-head">
                    <div class="tabs" role="group" aria-label="Questions">{tabs.collect_view()}</div>
                    <button
                        class="quiet"
                        aria-expanded=move || shows_instructions.get().to_string()
                        on:click=move |_| shows_instructions.update(|is_shown| *is_shown = !*is_shown)
                    >
                        "Instructions"
                    </button>
                </div>
                {move || shows_instructions.get().then(|| view! { <div class="asked instructions"><Instructions sheet=sheet.clone() /></div> })}
                <div class="asked">
                    {heading}
                    <div role="status">{move || state.get().map(|text| view! { <p class="message">{text}</p> })}</div>
                </div>
                {stage(session)}
            </section>
            <aside class="side" aria-label="Panels">
                {outcome}
                <div class="panel demands" hidden=move || !is_drawn.get()>
                    <div inner_html=move || asked.get().map(|(_, posed)| demands(&posed)).unwrap_or_default() />
                    <ModelCheck student />
                </div>
                {text}
                {panels(session, true)}
            </aside>
        </div>
    }
}
