//! The links of a sheet: the students', the one that releases feedback, and the lecturer's copy.

use leptos::prelude::*;
use protocol::Publication;

use super::Desk;
use crate::fields::copy_field;
use crate::host;

/// Some browsers, mail programs and learning platforms cut a longer address.
const LONG_LINK_LENGTH: usize = 8000;

#[component]
pub(super) fn SheetLinks(desk: Desk) -> impl IntoView {
    let create_address = move |page: &'static str, select: fn(&Publication) -> &str| {
        let link = desk.select_link(select);
        Signal::derive(move || {
            let link = link.get();
            if link.is_empty() { link } else { host::site_url(&format!("{page}/#{link}")) }
        })
    };
    let students = create_address("homework", |links| &links.student_link);
    let feedback = create_address("homework", |links| links.feedback_link.as_deref().unwrap_or(""));
    let lecturer = create_address("sheets", |links| &links.lecturer_link);
    let withholds = desk.part(|sheet| sheet.withholds);
    let obstacle = Memo::new(move |_| describe_obstacle(&desk.publication.read()));
    let hidden_models = move || describe_hidden_models(&desk.publication.read());
    let is_long = move || desk.publication.read().student_link.len() > LONG_LINK_LENGTH;
    view! {
        <h2>"Give it to your class"</h2>
        <Show when=move || obstacle.read().is_none() fallback=move || view! { <p>{obstacle}</p> }>
            {copy_field("Link to the sheet", students)}
            <p>
                "The link holds the questions and none of your solutions. A change makes a new link. "
                <a href=move || Some(students.get()).filter(|link| !link.is_empty()) target="_blank" rel="noopener">
                    "Try it as a student"
                </a>
                "."
            </p>
            <p hidden=move || !is_long()>"It is long, and some platforms cut long links. Try it where you post it."</p>
            <Show when=move || withholds.get() fallback=move || view! { <p>{hidden_models}</p> }>
                <details>
                    <summary>"Release the feedback"</summary>
                    <p>
                        "Post this second link after the deadline. It shows each student the verdicts, the right moves and the mark for what they have handed in. "
                        {hidden_models}
                    </p>
                    {copy_field("Link that releases the feedback", feedback)}
                </details>
            </Show>
        </Show>
        <details>
            <summary>"Your own copy"</summary>
            <p>"This link holds your solutions and hidden models, so never give it to students. Keep it, to edit or mark on another computer: the students' link cannot do that. The marks that you have overridden go with Export everything, under My models."</p>
            {copy_field("Lecturer's copy", lecturer)}
        </details>
    }
}

fn describe_obstacle(publication: &Publication) -> Option<String> {
    if publication.questions.is_empty() {
        return Some("The link appears once the sheet has a question.".to_owned());
    }
    let index = publication.questions.iter().position(|posed| posed.problem.is_some())?;
    Some(format!("The link appears once question {} is put right.", index + 1))
}

fn describe_hidden_models(publication: &Publication) -> String {
    let mut sentences = Vec::new();
    if let Some(questions) = list_questions(&publication.included_models) {
        sentences.push(format!(
            "To give feedback, this link holds the hidden model of {questions}, reduced and with \
             its states renamed. The page never shows it, but a student who decodes the link can \
             read it."
        ));
        if publication.feedback_link.is_none() {
            sentences.push("To keep it out, withhold feedback.".to_owned());
        }
    }
    if let Some(questions) = list_questions(&publication.oversized_models) {
        sentences.push(format!(
            "The hidden model of {questions} is too large for a link, so students get no verdict \
             on the equivalence. Your marking is not affected."
        ));
    }
    sentences.join(" ")
}

fn list_questions(numbers: &[u32]) -> Option<String> {
    let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
    match &numbers[..] {
        [] => None,
        [only] => Some(format!("question {only}")),
        [others @ .., last] => Some(format!("questions {} and {last}", others.join(", "))),
    }
}
