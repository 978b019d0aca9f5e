//! A printed question holds all that its answer needs.

use protocol::{
    Assignment, Goal, Mark, PanelBody, Printed, Publication, Question, Request, Requirement, Rich,
    Role, Sheet,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;
use crate::tasks::CASES;

fn create_sheet(task: Assignment) -> Sheet {
    let question = Question { id: String::new(), wording: String::new(), points: 1.0, task };
    Sheet { questions: vec![question], ..Sheet::default() }
}

impl Client {
    fn print_question(&mut self, task: Assignment) -> Printed {
        let sheet = create_sheet(task);
        self.ask::<Vec<Printed>>(&Request::Print { sheet, name: String::new() }).unwrap().remove(0)
    }

    fn print_address(&mut self, address: &str) -> Printed {
        let run = self.open(address).run;
        self.print_question(Assignment::Own(run))
    }
}

fn join_lines(lines: &[Rich]) -> String {
    lines.iter().map(Rich::plain).collect::<Vec<_>>().join("\n")
}

#[wasm_bindgen_test(unsupported = test)]
fn every_task_is_asked_for_paper_or_says_why_not() {
    let mut client = Client::default();
    for case in CASES.iter() {
        let printed = client.print_question(Assignment::Own(case.link.run.clone()));
        let caption = printed.opening.caption.plain();
        let address = &case.address;
        let sheet = create_sheet(Assignment::Own(case.link.run.clone()));
        let publication: Publication = client.ask(&Request::Publish { sheet }).unwrap();
        if let Some(remark) = &publication.questions[0].remark {
            assert!(!address.starts_with("exercise="), "{address}");
            assert!(caption.starts_with("This question cannot be answered on paper."));
            assert_eq!(&caption, remark);
            continue;
        }
        assert!(case.has_goal && !printed.parts.is_empty(), "{address}");
        assert!(!printed.solution.is_empty(), "{address}");
        let prompts: Vec<_> = printed.parts.iter().map(|part| part.prompt.clone()).collect();
        let text = format!("{caption} {}", join_lines(&prompts)).to_lowercase();
        for screen_word in ["pick ", "select ", "marked", "highlighted", "you send?", "…"] {
            assert!(!text.contains(screen_word), "{address}: {text}");
        }
        let mut shapes = printed.opening.figures.iter().flat_map(|figure| &figure.picture.shapes);
        assert!(shapes.all(|shape| shape.mark != Mark::Lit), "{address}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_bellman_update_has_every_transition_and_every_question() {
    let printed = Client::default().print_address("exercise=coordination/bellman&level=1&seed=1");
    let shapes = &printed.opening.figures[0].picture.shapes;
    let edges = shapes.iter().filter(|shape| shape.role == Role::Edge && !shape.labels.is_empty());
    assert_eq!(edges.count(), printed.posed.run.input.source.matches("->").count());
    assert_eq!((printed.parts.len(), printed.solution.len()), (3, 3));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_solution_of_a_relation_lists_its_groups() {
    let model = "lts m%0Ap -> q : a%0Ar -> s : a";
    let printed = Client::default()
        .print_address(&format!("activity=stutter/relation&first=p&second=r&text={model}"));
    let solution = join_lines(&printed.solution);
    assert!(solution.starts_with("The related states are {p, r}; {q, s}."), "{solution}");
}

#[wasm_bindgen_test(unsupported = test)]
fn guess_the_state_names_the_start_state_that_its_solution_identifies() {
    let mut client = Client::default();
    for seed in 0..5 {
        let printed = client.print_address(&format!("exercise=sequences/guess&seed={seed}"));
        let caption = printed.opening.caption.plain();
        let rest = caption.strip_prefix("The machine has been started in ").unwrap();
        let state = rest.split('.').next().unwrap();
        let conclusion = printed.solution.last().unwrap().plain();
        assert!(conclusion.starts_with(&format!("Only {state} gives")), "{conclusion}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_modelling_question_has_its_kind_and_its_starting_model() {
    let mut client = Client::default();
    let mut goal = Goal {
        given: "lts given\na -> a : tick".into(),
        requirements: vec![Requirement::MostStates(1)],
        ..Goal::default()
    };
    let opening = client.print_question(Assignment::Modelling(goal.clone())).opening;
    assert_eq!(opening.caption.plain(), "Draw a labelled transition system.");
    assert!(opening.figures.is_empty() && opening.sheets.is_empty());

    goal.start = "lts draft\n  idle -> busy : tick\n  at idle (0, 0)".into();
    let opening = client.print_question(Assignment::Modelling(goal)).opening;
    assert_eq!(opening.figures[0].title.plain(), "The starting model");
    let PanelBody::Code { lines, .. } = &opening.sheets[0].body else { panic!("no listing") };
    assert_eq!(lines, &[(0, "lts draft".into()), (1, "idle -> busy : tick".into())]);
}
