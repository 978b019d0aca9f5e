//! The table of marks, in which the lecturer can override any.

use std::sync::Arc;

use leptos::prelude::*;
use protocol::{Assignment, QuestionMark, Sheet, counted};

use super::decisions::Decision;
use super::{MarkedFile, Marking};
use crate::fields::{number, single_click_button};
use crate::homework::total;
use crate::host;

#[component]
pub(super) fn MarksTable(marking: Marking, files: Vec<MarkedFile>) -> impl IntoView {
    let sheet = Arc::new(marking.sheet.get_untracked());
    let headings = (1..).zip(&sheet.questions).map(|(index, question)| {
        view! { <th scope="col">{format!("Question {index} (of {})", number(question.points))}</th> }
    });
    let rows = files.into_iter().map(|file| {
        let sheet = sheet.clone();
        view! { <MarkRow marking sheet file=Arc::new(file) /> }
    });
    view! {
        <div class="scrolls marks" tabindex="0" role="group" aria-label="Marks">
            <table>
                <thead>
                    <tr>
                        <th scope="col">"Name"</th>
                        <th scope="col">{format!("Total (of {})", number(total(&sheet)))}</th>
                        {headings.collect_view()}
                    </tr>
                </thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </div>
    }
}

#[component]
fn MarkRow(marking: Marking, sheet: Arc<Sheet>, file: Arc<MarkedFile>) -> impl IntoView {
    let sheet = StoredValue::new(sheet);
    let file = StoredValue::new(file);
    let decision = Memo::new(move |_| marking.get_decision(&file.read_value().decision_key));
    let total = move || {
        number(decision.read().compute_total(&sheet.read_value(), &file.read_value().result))
    };
    let pending = move || {
        let count = decision.read().count_pending(&sheet.read_value(), &file.read_value().result);
        (count > 0).then(|| view! { <small class="doubtful">{format!("{count} pending")}</small> })
    };
    let other_sheet = move || {
        let note = decision.read().describe_other_sheet(&file.read_value().result)?;
        let is_accepted = decision.read().is_accepted;
        let label = if is_accepted { "Do not count it" } else { "Accept for this sheet" };
        let toggle = move || marking.set_accepted(&file.get_value(), !is_accepted);
        Some(
            view! { <small class="doubtful">{note}</small> {single_click_button(label, "", toggle)} },
        )
    };
    let row = file.get_value();
    let cells = (0..row.result.questions.len()).map(|index| {
        view! { <MarkCell marking sheet=sheet.get_value() file=file.get_value() decision index /> }
    });
    view! {
        <tr>
            <th scope="row" title=row.name.clone()>
                {row.result.name.clone()}
                <small>{host::local_time(&row.result.time)}</small>
                <small class="doubtful">{row.duplicate_note.clone()}</small>
                {other_sheet}
            </th>
            <td><b>{total}</b> {pending}</td>
            {cells.collect_view()}
        </tr>
    }
}

/// The points lead to the student's work.
#[component]
fn MarkCell(
    marking: Marking,
    sheet: Arc<Sheet>,
    file: Arc<MarkedFile>,
    decision: Memo<Decision>,
    index: usize,
) -> impl IntoView {
    let question = &sheet.questions[index];
    let mark = file.result.questions[index].clone();
    let page = if matches!(question.task, Assignment::Modelling(_)) { "lab" } else { "embed" };
    let address = mark.fragment.as_ref().map(|link| host::site_url(&format!("{page}/#{link}")));
    let computed = if mark.is_pending { "Pending".to_owned() } else { number(mark.points) };
    let label = format!("the points of {} for question {}", file.result.name, index + 1);
    let maximum = question.points;
    let question_id = question.id.clone();
    let points = Memo::new(move |_| decision.read().get_override(&sheet, index));
    let set_points = move |points| marking.set_override(&file, question_id.clone(), points);
    let original = if mark.is_pending { "no mark".to_owned() } else { computed.clone() };
    let override_note = move || {
        points
            .get()
            .map(|_| view! { <small>{format!("Overridden; the engine gave {original}.")}</small> })
    };
    view! {
        <td>
            <a href=address target="_blank" rel="noopener">
                {move || points.get().map_or_else(|| computed.clone(), number)}
                " "
                <span class:doubtful=move || mark.is_doubtful && points.read().is_none()>{mark.outcome.clone()}</span>
            </a>
            <small>{describe_tries(&mark)}</small>
            <small>{mark.note.clone()}</small>
            {override_note}
            <OverrideField label maximum points set_points=Callback::new(set_points) />
        </td>
    }
}

fn describe_tries(mark: &QuestionMark) -> Option<String> {
    mark.fragment.as_ref()?;
    let hints = counted(mark.hints as usize, "hint");
    Some(format!("{} of {} at first try, {hints}", mark.first_tries, mark.steps))
}

/// A button that opens a field for the points. An empty field restores the engine's mark.
#[component]
fn OverrideField(
    label: String,
    maximum: f64,
    points: Memo<Option<f64>>,
    set_points: Callback<Option<f64>>,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let toggle = NodeRef::<leptos::html::Button>::new();
    let field_label = format!("New value of {label}");
    let commit = move |event: web_sys::Event| {
        let field: web_sys::HtmlInputElement = event_target(&event);
        if field.report_validity() {
            let typed = field.value_as_number();
            set_points.run((!typed.is_nan()).then(|| (typed * 100.0).round() / 100.0));
        }
    };
    let close_on_key = move |event: web_sys::KeyboardEvent| {
        let field: web_sys::HtmlInputElement = event_target(&event);
        if event.key() == "Escape" {
            field.set_value(&points.get_untracked().map(number).unwrap_or_default());
        } else if event.key() != "Enter" || !field.report_validity() {
            return;
        }
        event.prevent_default();
        // Moving the focus fires `change`.
        toggle.get_untracked().map(|button| button.focus());
        is_open.set(false);
    };
    let restore = move || {
        is_open.set(false);
        set_points.run(None);
        toggle.get_untracked().map(|button| button.focus());
    };
    let render_field = move || {
        let field = NodeRef::<leptos::html::Input>::new();
        field.on_load(|field| drop((field.focus(), field.select())));
        view! {
            <input
                type="number"
                min="0"
                max=number(maximum)
                step="any"
                aria-label=field_label.clone()
                value=points.get_untracked().map(number)
                node_ref=field
                on:change=commit
                on:keydown=close_on_key
            />
        }
    };
    view! {
        <div class="override">
            {move || is_open.get().then(&render_field)}
            <button
                class="quiet"
                aria-label=format!("Override {label}")
                aria-expanded=move || is_open.get().to_string()
                node_ref=toggle
                on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
            >
                "Override"
            </button>
            {move || points.get().map(|_| single_click_button("Restore", "quiet", restore))}
        </div>
    }
}
