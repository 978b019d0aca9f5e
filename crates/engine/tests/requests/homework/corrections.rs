//! Answers to a sheet that was corrected after it went out, and files for another sheet.

use protocol::{Assignment, Feedback, Goal, HandIn, MarkTask, Request, Requirement, Run, Sheet};
use wasm_bindgen_test::wasm_bindgen_test;

use super::{comparison, generated, moves, sheet};
use crate::Client;

const ONE_STATE: &str = "lts m\ns -> s : x";

fn modelling(start: &str) -> Assignment {
    Assignment::Modelling(Goal {
        given: "lts g\na -> b -> a : x".into(),
        requirements: vec![super::equivalent("strong", true)],
        start: start.into(),
        ..Goal::default()
    })
}

fn get_run(sheet: &mut Sheet, index: usize) -> &mut Run {
    let Assignment::Own(run) = &mut sheet.questions[index].task else { panic!("not a task") };
    run
}

fn get_goal(sheet: &mut Sheet, index: usize) -> &mut Goal {
    let Assignment::Modelling(goal) = &mut sheet.questions[index].task else { panic!("no goal") };
    goal
}

/// A sheet of a task and a modelling question, and a file that solves both.
fn create_solved_sheet(withholds: bool) -> (Sheet, HandIn) {
    let sheet = sheet(withholds, [comparison(), modelling("")]);
    let mut file = Client::default().hand_in(&sheet, "A");
    file.answers[0].run.choices = moves("no; yes; yes");
    file.answers[1].run.input.source = ONE_STATE.into();
    file.answers.iter_mut().for_each(|answer| answer.is_final = withholds);
    (sheet, file)
}

fn list_points(sheet: &Sheet, file: &HandIn) -> Vec<f64> {
    Client::default().mark(sheet, file).iter().map(|mark| mark.points).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn answers_survive_comments_pins_reordering_and_an_added_question() {
    let (mut corrected, file) = create_solved_sheet(true);
    get_run(&mut corrected, 0).input.source.push_str("\nat p (1, 1) # moved");
    get_goal(&mut corrected, 1).given.push_str("\n# a comment\nat a (2, 1)");
    get_goal(&mut corrected, 1).start = "lts answer\n".into();
    let mut added = sheet(true, [generated("sequences/ads", 1, false)]).questions.remove(0);
    added.id = "added".into();
    corrected.questions.push(added);
    corrected.questions.reverse();
    assert_eq!(list_points(&corrected, &file), [0.0, 9.0, 9.0]);

    let resumed = Client::default().resume(&corrected, "A", &file.answers, &file.answers);
    let is_final: Vec<_> = resumed.iter().map(|question| question.answer.is_final).collect();
    assert_eq!(is_final, [false, true, true]);
    assert_eq!(resumed[1].answer.run.input.source, ONE_STATE);
    assert_eq!(resumed[2].answer.run.choices, moves("no; yes; yes"));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_changed_requirement_keeps_the_model_and_reopens_the_question() {
    let (mut corrected, file) = create_solved_sheet(true);
    get_goal(&mut corrected, 1).requirements.push(Requirement::MostStates(1));
    let question =
        Client::default().resume(&corrected, "A", &file.answers, &file.answers).remove(1);
    assert!(question.is_revised && !question.answer.is_final);
    assert_eq!(question.answer.run.input.source, ONE_STATE);
    assert_eq!(list_points(&corrected, &file), [9.0, 9.0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn moves_on_an_earlier_model_are_kept_and_pending() {
    let (mut corrected, file) = create_solved_sheet(false);
    get_run(&mut corrected, 0).input.source.push_str("\nq -> q : stop");
    let question = Client::default().resume(&corrected, "A", &file.answers, &[]).remove(0);
    assert_eq!(question.answer.run.choices, []);
    assert_eq!(question.outdated.as_ref(), Some(&file.answers[0]));

    let mark = Client::default().mark(&corrected, &file).remove(0);
    assert!(mark.is_pending && mark.points == 0.0 && mark.fragment.is_some());
    assert_eq!(mark.note.unwrap(), "On the task in the file, it earns 9 of 9.");
}

#[wasm_bindgen_test(unsupported = test)]
fn moves_keep_their_feedback_mode_when_the_sheet_changes_its_own() {
    for (withholds, written, points) in
        [(false, "yes; no; yes; yes", 7.5), (true, "yes; yes; yes", 6.0)]
    {
        let (mut corrected, mut file) = create_solved_sheet(withholds);
        file.answers[0].run.choices = moves(written);
        corrected.withholds = !withholds;
        let mark = Client::default().mark(&corrected, &file).remove(0);
        assert_eq!((mark.points, mark.is_doubtful, mark.is_pending), (points, true, false));

        let answer = Client::default().resume(&corrected, "A", &file.answers, &[]).remove(0).answer;
        let expected = if withholds { Feedback::Withheld } else { Feedback::Counted };
        assert_eq!((answer.run.feedback, answer.run.choices), (expected, moves(written)));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn equal_questions_have_their_own_answers() {
    let tasks = [modelling("lts a"), modelling("lts b"), comparison(), comparison()];
    let mut twins = sheet(false, tasks);
    for has_ids in [true, false] {
        let mut file = Client::default().hand_in(&twins, "A");
        file.answers[0].run.input.source = ONE_STATE.into();
        file.answers[3].run.choices = moves("no; yes; yes");
        assert_eq!(list_points(&twins, &file), [9.0, 0.0, 0.0, 9.0], "{has_ids}");

        let saved = [file.answers[0].clone(), file.answers[3].clone()];
        let resumed = Client::default().resume(&twins, "A", &saved, &[]);
        assert_eq!(resumed[1].answer.run.input.source, "lts b");
        assert_eq!(resumed[2].answer.run.choices, []);
        twins.questions.iter_mut().for_each(|question| question.id.clear());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn answers_of_version_1_survive_a_correction() {
    let mut client = Client::default();
    let mut sheet = client.open_sheet(include_str!("../../../../../tests/version-1/sheet.link"));
    let source = include_str!("../../../../../tests/version-1/hand-in.json").to_owned();
    let file: HandIn = client.ask(&Request::OpenSubmission { source }).unwrap();
    let mut expected = list_points(&sheet, &file);
    assert!((expected.iter().sum::<f64>() - 8.67).abs() < 0.001, "{expected:?}");

    get_run(&mut sheet, 0).input.source.push_str(" # a comment");
    get_goal(&mut sheet, 1).requirements.push(Requirement::MostStates(1));
    sheet.withholds = true;
    sheet.questions.reverse();
    expected.reverse();
    assert_eq!(list_points(&sheet, &file), expected);

    let link = client.publish(&sheet).student_link;
    let copy = client.open_sheet(&link);
    let resumed = client.resume(&copy, &file.name, &file.answers, &[]);
    for (question, answer) in resumed.iter().rev().zip(&file.answers) {
        assert_eq!(question.answer.run.choices, answer.run.choices);
    }
    assert_eq!(resumed[2].answer.run.input.source, file.answers[1].run.input.source);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_file_for_another_sheet_counts_only_once_it_is_accepted() {
    let (original, file) = create_solved_sheet(false);
    let mut other = Sheet { id: 8, ..original };
    other.questions[0].id = "renamed".into();
    get_run(&mut other, 0).input.source.push_str(" # Students' links have no comments.");
    for (accept_other_sheet, total) in [(false, 0.0), (true, 18.0)] {
        let source = serde_json::to_string(&file).unwrap();
        let task = MarkTask { source, accept_other_sheet, ..MarkTask::default() };
        let result = Client::default().run_mark_task(&other, task).unwrap();
        assert_eq!((result.total, result.other_sheet.as_deref()), (total, Some("Week 1")));
        assert!(result.questions.iter().all(|mark| mark.is_pending != accept_other_sheet));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_to_an_earlier_link_of_version_1_is_found_by_its_index() {
    let mut client = Client::default();
    let mut sheet = sheet(false, [modelling("")]);
    sheet.questions[0].id.clear();
    let mut file = client.hand_in(&sheet, "A");
    file.answers[0].run.input.source = ONE_STATE.into();
    get_goal(&mut sheet, 0).requirements.push(Requirement::MostStates(1));
    assert_eq!(list_points(&sheet, &file), [9.0]);
}
