//! Problem sheets, from the link to the marks.

mod corrections;
mod models;
mod publishing;

use model::random::Random;
use protocol::{
    Answer, Assignment, Choice, Exercise, Failure, Feedback, Finding, Goal, HandIn, Link,
    MarkResult, MarkTask, Posed, Printed, Publication, Question, QuestionMark, Request,
    Requirement, ResumedQuestion, Sheet, Verdict,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::by_hand::any_choice;
use crate::{Client, text};

fn sheet(withholds: bool, tasks: impl IntoIterator<Item = Assignment>) -> Sheet {
    let create_question = |(number, task)| Question {
        id: format!("q{number}"),
        wording: String::new(),
        points: 9.0,
        task,
    };
    let questions = (1..).zip(tasks).map(create_question).collect();
    Sheet { id: 7, title: "Week 1".into(), withholds, credit: 50, questions, ..Sheet::default() }
}

fn generated(kind: &str, level: u8, varies: bool) -> Assignment {
    Assignment::Generated {
        exercise: Exercise { kind: kind.into(), level, seed: 5 },
        varies,
        frozen: None,
    }
}

impl Client {
    fn resume(
        &mut self,
        sheet: &Sheet,
        name: &str,
        saved: &[Answer],
        submitted: &[Answer],
    ) -> Vec<ResumedQuestion> {
        let (saved, submitted) = (saved.to_vec(), submitted.to_vec());
        self.ask(&Request::Resume { sheet: sheet.clone(), name: name.into(), saved, submitted })
            .unwrap()
    }

    fn pose(&mut self, sheet: &Sheet, name: &str) -> Vec<Posed> {
        self.resume(sheet, name, &[], &[]).into_iter().map(|question| question.posed).collect()
    }

    fn publish(&mut self, sheet: &Sheet) -> Publication {
        self.ask(&Request::Publish { sheet: sheet.clone() }).unwrap()
    }

    fn open_sheet(&mut self, link: &str) -> Sheet {
        self.ask(&Request::OpenSheet { fragment: link.into() }).unwrap()
    }

    fn hand_in(&mut self, sheet: &Sheet, name: &str) -> HandIn {
        let answers =
            self.resume(sheet, name, &[], &[]).into_iter().map(|question| question.answer);
        HandIn {
            version: 1,
            sheet: sheet.id,
            title: sheet.title.clone(),
            name: name.into(),
            time: String::new(),
            answers: answers.collect(),
        }
    }

    fn mark_text(&mut self, sheet: &Sheet, source: String) -> Result<MarkResult, Failure> {
        self.run_mark_task(sheet, MarkTask { source, ..MarkTask::default() })
    }

    fn run_mark_task(&mut self, sheet: &Sheet, task: MarkTask) -> Result<MarkResult, Failure> {
        let link = format!("https://example.org/sheets/#{}", self.publish(sheet).lecturer_link);
        self.ask(&Request::Mark(MarkTask { sheet: link, ..task }))
    }

    fn mark(&mut self, sheet: &Sheet, file: &HandIn) -> Vec<QuestionMark> {
        self.mark_text(sheet, serde_json::to_string(file).unwrap()).unwrap().questions
    }
}

fn moves(written: &str) -> Vec<Choice> {
    Client::default().open(&format!("example=blue&moves={written}")).run.choices
}

/// Three steps: no, yes, yes.
fn comparison() -> Assignment {
    Assignment::Own(Client::default().open("activity=stutter/compare&text=lts a%0Ax -> y : tau%0Ay -> z : go%0Alts b%0Ap -> q : go").run)
}

#[wasm_bindgen_test(unsupported = test)]
fn each_step_earns_its_share() {
    let mut client = Client::default();
    for (withholds, written, points, outcome, counts) in [
        (false, "", 0.0, "Not answered", [0, 0, 0]),
        (false, "no; yes; yes", 9.0, "Solved", [3, 0, 0]),
        (false, "yes; no; hint; yes; yes", 6.0, "Solved", [1, 1, 1]),
        (false, "no", 3.0, "Unfinished", [1, 0, 0]),
        (false, "no; solve", 3.0, "Gave up", [1, 0, 0]),
        (false, "no; fly", 3.0, "A move does not fit the model", [1, 0, 0]),
        (true, "yes; yes; yes", 6.0, "Answered, with mistakes", [2, 1, 0]),
        (true, "no; yes; no; retract; yes", 9.0, "Solved", [3, 0, 0]),
    ] {
        let sheet = sheet(withholds, [comparison()]);
        let mut file = client.hand_in(&sheet, "A");
        file.answers[0].run.choices = moves(written);
        let mark = client.mark(&sheet, &file).remove(0);
        assert_eq!((mark.points, &*mark.outcome, mark.steps), (points, outcome, 3), "{written}");
        assert_eq!([mark.first_tries, mark.mistakes, mark.hints], counts, "{written}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_withheld_answer_looks_the_same_right_or_wrong() {
    let mut client = Client::default();
    let run = client.pose(&sheet(true, [comparison()]), "A").remove(0).run;
    let mut seen = |written: &str| {
        let shown = client.show(
            &Link {
                run: protocol::Run { choices: moves(written), ..run.clone() },
                ..Link::default()
            },
            u32::MAX,
        );
        protocol::Scene { caption: Default::default(), ..shown.scene }
    };
    assert_eq!(seen("no"), seen("yes"));
    assert_eq!(seen("no; yes; yes"), seen("yes; no; no"));
    for written in ["no", "no; yes; yes"] {
        assert_eq!(seen(written).figures, seen("").figures);
        assert!(seen(written).panels.iter().all(|panel| seen("").panels.contains(panel)));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_kind_can_be_set_withheld_released_and_printed() {
    let mut client = Client::default();
    for (seed, kind) in (0..).zip(client.catalogue().exercises()) {
        let sheet = sheet(true, (1..=3).map(|level| generated(&kind.id, level, true)));
        let (mut file, mut random) = (client.hand_in(&sheet, "Student 1"), Random::new(seed));
        for answer in &mut file.answers {
            let mut link = Link { run: answer.run.clone(), ..Link::default() };
            let mut shown = client.show(&link, 0);
            while shown.scene.phase == "turn" && link.run.choices.len() < 12 {
                shown = client.play(&mut link, any_choice(&shown, &mut random));
                assert!(
                    matches!(shown.scene.verdict, None | Some(Verdict::Noted))
                        && shown.notice.is_none(),
                    "{link:?}"
                );
            }
            answer.run = link.run.clone();
            link.run.feedback = Feedback::Released;
            let released = client.show(&link, u32::MAX);
            assert!(released.score.unwrap().finished && released.notice.is_none(), "{link:?}");
            assert_eq!(released.tries, shown.tries, "{link:?}");
        }
        assert!(
            client
                .mark(&sheet, &file)
                .iter()
                .all(|mark| !mark.is_doubtful && (0.0..=9.0).contains(&mark.points)),
            "{}",
            kind.id
        );
        let printed: Vec<Printed> =
            client.ask(&Request::Print { sheet, name: "Student 1".into() }).unwrap();
        assert!(printed.iter().all(|one| !one.parts.is_empty() && !one.solution.is_empty()));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn paper_has_the_settings_and_every_part_of_a_series_with_its_answer() {
    let mut client = Client::default();
    let strong = Assignment::Own(client.open("example=three_rings&equivalence=strong").run);
    let series = [
        "sequences/valid",
        "schedulers/equivalent",
        "timed/refused",
        "timed/sets",
        "stutter/holds",
        "stutter/compare",
    ];
    let sheet =
        sheet(false, [strong].into_iter().chain(series.map(|kind| generated(kind, 2, false))));
    let printed: Vec<Printed> = client.ask(&Request::Print { sheet, name: String::new() }).unwrap();
    assert_eq!((&*printed[0].posed.settings, printed[0].parts.len()), ("Bisimulation: Strong.", 1));
    for Printed { parts, solution, posed, .. } in &printed[1..] {
        assert!(
            parts.len() == solution.len()
                && solution.iter().all(|line| line.plain().starts_with("Answer:")),
            "{}",
            posed.title
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_file_cannot_choose_its_own_task() {
    let mut client = Client::default();
    let sheet = sheet(false, [generated("stutter/compare", 2, true), comparison()]);
    let mut file = client.hand_in(&sheet, "Student One");
    assert_eq!(file.answers, client.hand_in(&sheet, " student  ONE ").answers);
    file.name = "Student Two".into();
    file.answers[0].run.choices = moves("yes");
    file.answers[1].run.input.source = "lts a\nx -> x : go\nlts b\nx -> x : go".into();
    file.answers[1].run.choices = moves("yes");
    let marks = client.mark(&sheet, &file);
    assert!(marks[0].is_pending && marks[0].outcome.contains("another variant"));
    assert_eq!(marks[0].points, 0.0);
    assert_eq!((marks[1].points, marks[1].mistakes), (0.0, 1));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_bad_file_is_named_for_what_it_is() {
    let (mut client, sheet) = (Client::default(), sheet(false, [comparison()]));
    let good = serde_json::to_string_pretty(&client.hand_in(&sheet, "A")).unwrap();
    assert!(
        client.mark_text(&sheet, format!("\u{FEFF}{}\r\n", good.replace('\n', "\r\n"))).is_ok()
    );
    let other = serde_json::to_string(&HandIn {
        version: 1,
        sheet: 8,
        title: "Week 2".into(),
        ..HandIn::default()
    })
    .unwrap();
    for (source, message) in [
        (good[..good.len() / 2].to_owned(), "cut short"),
        ("kripke m".to_owned(), "not a file that Hand in made"),
        (good.replacen(": 1,", ": 2,", 1), "newer version"),
        (other, "another sheet, “Week 2”"),
    ] {
        assert!(
            client.mark_text(&sheet, source).unwrap_err().to_string().contains(message),
            "{message}"
        );
    }
}

fn equivalent(relation: &str, holds: bool) -> Requirement {
    Requirement::Equivalent { relation: relation.into(), holds }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_model_is_held_to_each_requirement_with_a_reason() {
    let (late, early) = (
        "lts g\na -> b : coin\nb -> c : tea, milk",
        "lts m\na -> b, d : coin\nb -> c : tea\nd -> c : milk",
    );
    let coin = |heads| {
        format!("piots p\nport 1 : ?a !h !t\nq -> r : ?a\nr -> q : !h @ {heads}, !t @ 1 - {heads}")
    };
    let clock = |limit| format!("timed t\na -> b : go [x < {limit}]");
    for (given, own, requirement, reason) in [
        (late, early, equivalent("traces", true), None),
        (late, early, equivalent("stutter", false), None),
        (late, early, equivalent("strong", true), Some("If one side moves")),
        (late, late, equivalent("strong", false), Some("Nothing tells")),
        (
            late,
            "lts m\na -> b : coin\nb -> c : tea",
            equivalent("stutter-div", true),
            Some("The given model has the trace coin milk"),
        ),
        (late, early, Requirement::MostStates(3), Some("Yours has 4")),
        (
            "kripke g\na : {p}",
            "kripke m\na : {p}\na -> b -> b",
            Requirement::Formula("A G p".into()),
            Some("a → b"),
        ),
        (
            "kripke g\na : {p}",
            "kripke m\na : {p}\na -> a",
            Requirement::Formula("A G p".into()),
            None,
        ),
        (
            "mealy g\na -> a : x / 0",
            "mealy m\na -> b -> a : x / 0",
            equivalent("outputs", true),
            None,
        ),
        (
            "mealy g\na -> a : x / 0",
            "mealy m\na -> b : x / 0\nb -> a : x / 1",
            equivalent("outputs", true),
            Some("x/0 x/"),
        ),
        (&coin("1/2"), &coin("0.5"), equivalent("schedulers", true), None),
        (&coin("1/2"), &coin("1/3"), equivalent("schedulers", true), Some("?a !h")),
        (&clock(2), &clock(2), equivalent("conformance", true), None),
        (
            &clock(2),
            &clock(3),
            equivalent("conformance", true),
            Some("the given model refuses or forbids more"),
        ),
    ] {
        let goal = Goal { given: given.into(), requirements: vec![requirement], ..Goal::default() };
        let finding: Finding = Client::default()
            .ask::<Vec<_>>(&Request::Judge { goal, source: own.into() })
            .unwrap()
            .remove(0);
        assert_eq!(finding.is_met, Some(reason.is_none()), "{own}");
        assert!(
            finding.reason.plain().contains(reason.unwrap_or("")),
            "{}",
            finding.reason.plain()
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_model_earns_all_or_nothing_and_less_after_a_failed_check() {
    let mut client = Client::default();
    let goal = Goal {
        given: "lts g\na -> b -> a : x".into(),
        requirements: vec![equivalent("strong", true), Requirement::MostStates(1)],
        ..Goal::default()
    };
    let (sheet, right, wrong) =
        (sheet(false, [Assignment::Modelling(goal)]), "lts m\ns -> s : x", "lts m\ns -> s : y");
    for (source, checked, points) in [
        (right, None, 9.0),
        (right, Some(wrong), 4.5),
        (wrong, None, 0.0),
        ("lts", None, 0.0),
        ("kripke m\ns -> s", None, 0.0),
    ] {
        let mut file = client.hand_in(&sheet, "A");
        (file.answers[0].run.input.source, file.answers[0].checked) =
            (source.into(), Vec::from_iter(checked.map(Into::into)));
        assert_eq!(client.mark(&sheet, &file)[0].points, points, "{source}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_question_that_cannot_be_set_says_why() {
    let mut client = Client::default();
    let goal = |requirement, solution: &str| {
        Assignment::Modelling(Goal {
            given: text("blue"),
            requirements: vec![requirement],
            solution: solution.into(),
            ..Goal::default()
        })
    };
    let tasks = [
        (
            Assignment::Own(client.open("example=blue&activity=sequences/ads").run),
            "another kind of model",
        ),
        (
            Assignment::Own(client.open("example=blue&activity=stutter/traces").run),
            "nothing to do by hand",
        ),
        (Assignment::Own(client.open("text=kripke m%0Aa ->").run), "Line 2"),
        (goal(Requirement::Formula("A G (".into()), ""), "Requirement 1"),
        (goal(equivalent("outputs", true), ""), "for kripke models"),
        (goal(equivalent("strong", true), "kripke m\na -> a"), "Your solution"),
    ];
    for (posed, (_, message)) in
        client.pose(&sheet(false, tasks.clone().map(|(task, _)| task)), "").into_iter().zip(tasks)
    {
        assert!(
            posed.problem.as_ref().is_some_and(|problem| problem.contains(message)),
            "{:?}",
            posed.problem
        );
    }
}
