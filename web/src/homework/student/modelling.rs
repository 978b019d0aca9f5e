//! Checking a student's model against its question.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Assignment, Failure, Finding, Goal, Request, markup};

use super::Student;
use super::work::Work;
use crate::fields::alert;

/// A later failed check changes no mark, so its text is not kept.
const MAX_STORED_CHECKS: usize = 20;

/// What a check is about. Its result is dropped once any of this has changed.
#[derive(Clone, PartialEq)]
struct Subject {
    name: String,
    index: usize,
    goal: Goal,
    source: String,
}

fn get_subject(work: &Work, index: usize) -> Option<Subject> {
    let Assignment::Modelling(goal) = &work.sheet.questions.get(index)?.task else { return None };
    let source = work.questions.get(index)?.answer.run.input.source.clone();
    Some(Subject { name: work.name.clone(), index, goal: goal.clone(), source })
}

#[component]
pub(super) fn ModelCheck(student: Student) -> impl IntoView {
    let subject = student.select(get_subject);
    let findings = RwSignal::new(Ok::<Vec<Finding>, Failure>(Vec::new()));
    let is_released = student.select(Work::is_released);
    let is_unavailable = student.select(|work, index| work.sheet.withholds || work.is_final(index));
    let check = move || {
        let Some(checked) = subject.get_untracked() else { return };
        let request = Request::Judge { goal: checked.goal.clone(), source: checked.source.clone() };
        let job = student.session.start(&request);
        spawn_local(async move {
            let result = job.value::<Vec<Finding>>().await;
            if subject.get_untracked().as_ref() != Some(&checked) {
                return;
            }
            // A text that does not read gets no feedback on the question, so it is no mistake.
            if result.iter().flatten().any(|finding| finding.is_met == Some(false)) {
                record_failed_check(student, checked);
            }
            findings.set(result);
        });
    };
    Effect::new(move || {
        subject.with(|_| findings.set(Ok(Vec::new())));
        if is_released.get() {
            check();
        }
    });
    let error = move || {
        let failure = findings.get().err().map(|failure| failure.to_string());
        let status = || student.statuses.read().get(student.current.get())?.problem.clone();
        failure.filter(|message| !message.is_empty()).or_else(status)
    };
    view! {
        <button class="primary" hidden=is_unavailable on:click=move |_| check()>"Check my model"</button>
        <div class="findings" role="status">
            {move || findings.get().unwrap_or_default().iter().map(render_finding).collect_view()}
        </div>
        {alert(error)}
    }
}

fn record_failed_check(student: Student, Subject { index, source, .. }: Subject) {
    let Some(mut answer) = student.get_question(index).map(|question| question.answer) else {
        return;
    };
    if !answer.is_final
        && answer.checked.len() < MAX_STORED_CHECKS
        && !answer.checked.contains(&source)
    {
        answer.checked.push(source);
        student.record_answer(index, answer);
    }
}

fn render_finding(finding: &Finding) -> impl IntoView + use<> {
    let (class, word) = match finding.is_met {
        Some(true) => ("right", "Met"),
        Some(false) => ("wrong", "Not met"),
        None => ("hint", "Undecided"),
    };
    let requirement = markup::rich(&finding.requirement);
    let reason = markup::rich(&finding.reason);
    view! { <p inner_html=format!("<b class=\"verdict {class}\">{word}</b> {requirement} {reason}") /> }
}
