//! Marks for modelling questions: names that an answer lacks, and undecided requirements.

use protocol::{Assignment, Goal, MarkTask, QuestionMark, Requirement};
use wasm_bindgen_test::wasm_bindgen_test;

use super::{equivalent, sheet};
use crate::Client;

fn create_goal(given: &str, requirement: Requirement) -> Goal {
    Goal { given: given.into(), requirements: vec![requirement], ..Goal::default() }
}

fn mark_model(goal: &Goal, source: &str, budget: Option<f64>) -> QuestionMark {
    let mut client = Client::default();
    let sheet = sheet(false, [Assignment::Modelling(goal.clone())]);
    let mut file = client.hand_in(&sheet, "A");
    file.answers[0].run.input.source = source.into();
    let source = serde_json::to_string(&file).unwrap();
    let task = MarkTask { source, budget, ..MarkTask::default() };
    client.run_mark_task(&sheet, task).unwrap().questions.remove(0)
}

#[wasm_bindgen_test(unsupported = test)]
fn a_formula_means_the_same_whatever_names_the_answer_has() {
    let kripke = "kripke g\na -> b -> b\nb : {error, tt}";
    let lts = "lts g\na -> b : go, fail, \"x|y\"";
    for (given, formula, answer, is_right) in [
        (kripke, "AG !error", "kripke answer\ns -> s", true),
        (kripke, "EF error", "kripke answer\ns -> s", false),
        (kripke, "AG !tt", "kripke answer\ns -> s", true),
        (kripke, "AG !ff", "kripke answer\ns -> s\ns : {ff}", true),
        (lts, "[true*] [fail] false", "lts m\ns -> s : go", true),
        (lts, "<fail> true", "lts m\ns -> s : go", false),
        (lts, "true <fail> true", "lts m\ns -> s : go", false),
        (lts, "<!fail> true", "lts m\ns -> s : other", true),
        (lts, "[true*] [fail] false", "lts m\ns -> t : go\nt -> t : fail, true", false),
        (lts, "<x|y> true", "lts m\ns -> s : \"y|x\"", true),
    ] {
        let goal = create_goal(given, Requirement::Formula(formula.into()));
        let expected = if is_right { "Solved" } else { "Misses a requirement" };
        assert_eq!(mark_model(&goal, answer, None).outcome, expected, "{formula} on {answer}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_question_knows_the_names_of_its_starting_model_and_solution() {
    let goal = create_goal("kripke g\na -> a", Requirement::Formula("AG !error".into()));
    let text = "kripke m\na -> a\nb : {error}".to_owned();
    for goal in
        [Goal { start: text.clone(), ..goal.clone() }, Goal { solution: text, ..goal.clone() }]
    {
        assert_eq!(mark_model(&goal, "kripke answer\ns -> s", None).outcome, "Solved");
    }
    assert!(mark_model(&goal, "kripke answer\ns -> s", None).outcome.contains("has a mistake"));
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_need_not_declare_an_action_that_it_never_uses() {
    let body = "q -> r : ?a\nr -> q : !h";
    let given = format!("piots g\nport 1 : ?b ?a !t !h\n{body}");
    let goal = create_goal(&given, equivalent("schedulers", true));
    for (ports, outcome) in [("?a !h", "Solved"), ("?a !h !new", "Misses a requirement")] {
        let answer = format!("piots m\nport 1 : {ports}\n{body}");
        assert_eq!(mark_model(&goal, &answer, None).outcome, outcome);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_undecided_requirement_is_retried_and_then_pending() {
    let goal = create_goal("lts g\na -> b -> a : x", equivalent("traces", true));
    let answer = "lts m\ns -> t -> u -> s : x";
    let mark_under = |limit: u32| mark_model(&goal, answer, Some(f64::from(limit) / 300e6));
    let pending = mark_under(1);
    assert_eq!((pending.is_pending, pending.points, &*pending.outcome), (true, 0.0, "Undecided"));
    assert!(pending.note.unwrap().starts_with("Requirement 1: The budget ran out"));

    // A budget that is too small for one search alone decides the mark.
    let read = |text: &str| formats::read(text.as_bytes(), protocol::Format::Model, &|_| {}).models;
    let [own, given] = [answer, &goal.given].map(read);
    let union = own[0].system().unwrap().disjoint_union(given[0].system().unwrap());
    let is_enough = |limit: &u32| {
        let budget = &mut model::Budget::new(u64::from(*limit), &|_| {});
        logic::traces::compare(&union, [union.initial[0], union.initial[1]], false, budget).is_ok()
    };
    let cost = (1..).find(is_enough).unwrap();
    assert_eq!(mark_under(cost / 2).points, 9.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_that_the_engine_cannot_compare_is_pending_unless_it_fails_otherwise() {
    let mut goal = create_goal("kripke g\na -> a", equivalent("traces", true));
    let answer = "kripke m\ninit s, t\ns -> t -> s";
    assert!(mark_model(&goal, answer, None).is_pending);
    goal.requirements.push(Requirement::MostStates(1));
    let mark = mark_model(&goal, answer, None);
    assert_eq!((mark.is_pending, &*mark.outcome), (false, "Misses a requirement"));
}
