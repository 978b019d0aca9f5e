//! What the links for students hold, and that they give the same verdicts as the lecturer's copy.

use model::random::Random;
use protocol::{Assignment, Finding, Goal, Request, Requirement, Sheet};
use wasm_bindgen_test::wasm_bindgen_test;

use super::{comparison, equivalent, sheet};
use crate::Client;

const GIVEN: &str = "# secret\nkripke secret\nsecret1 -> secret2 -> secret1\nsecret3 : {secret}";

fn get_goal(sheet: &Sheet) -> Goal {
    let Assignment::Modelling(goal) = &sheet.questions[0].task else { panic!("no goal") };
    goal.clone()
}

fn publish_goal(client: &mut Client, goal: &Goal) -> Goal {
    let link = client.publish(&sheet(false, [Assignment::Modelling(goal.clone())])).student_link;
    get_goal(&client.open_sheet(&link))
}

fn list_verdicts(client: &mut Client, goal: &Goal, source: &str) -> Vec<Option<bool>> {
    let request = Request::Judge { goal: goal.clone(), source: source.into() };
    client.ask::<Vec<Finding>>(&request).unwrap().iter().map(|finding| finding.is_met).collect()
}

fn count_states(text: &str) -> usize {
    let model = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {}).models.remove(0);
    let machine_count = model.machine().map(|machine| machine.table.state_count());
    machine_count.unwrap_or_else(|| model.skeleton().unwrap().state_count())
}

#[wasm_bindgen_test(unsupported = test)]
fn a_link_for_students_holds_a_hidden_model_only_where_it_gives_feedback() {
    let mut client = Client::default();
    let Assignment::Own(mut run) = comparison() else { unreachable!() };
    run.input.source.push_str(" # secret: no, yes, yes");
    for (withholds, requirement, expected) in [
        (false, equivalent("strong", true), [true, false]),
        (true, equivalent("strong", true), [false, true]),
        (false, Requirement::MostStates(1), [false, false]),
        (true, Requirement::Formula("EG true".into()), [false, false]),
    ] {
        let goal = Goal {
            given: GIVEN.into(),
            requirements: vec![requirement],
            solution: "kripke secret\ns -> s".into(),
            ..Goal::default()
        };
        let original =
            sheet(withholds, [Assignment::Modelling(goal), Assignment::Own(run.clone())]);
        let publication = client.publish(&original);
        assert_eq!(client.open_sheet(&publication.lecturer_link), original);
        assert_eq!(publication.included_models.is_empty(), expected == [false, false]);
        assert_eq!(publication.feedback_link.is_some(), withholds);

        let links = [Some(publication.student_link), publication.feedback_link];
        for (link, has_model) in links.iter().flatten().zip(expected) {
            let copy = client.open_sheet(link);
            let text = serde_json::to_string(&copy).unwrap();
            assert!(!text.contains("secret"), "{text}");
            assert_eq!(!get_goal(&copy).given.is_empty(), has_model, "{text}");
            assert_eq!(client.pose(&copy, "")[0], client.pose(&original, "")[0]);
            assert_eq!(copy.releases_feedback(), !withholds || Some(link) == links[1].as_ref());
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_shown_model_comes_without_the_comments_and_other_models_of_its_text() {
    for given in ["lts g # secret\na -> b : x", "lts g\na -> b : x\nlts secret\nc -> c : y"] {
        let requirements = vec![Requirement::MostStates(1)];
        let goal = Goal { given: given.into(), shows_given: true, requirements, ..Goal::default() };
        let text = publish_goal(&mut Client::default(), &goal).given;
        assert!(text.contains("a -> b : x") && !text.contains("secret"), "{text}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn each_kind_of_hidden_model_is_reduced_and_renamed() {
    let mut client = Client::default();
    for (relation, given, state_count) in [
        ("stutter", "lts secret\nsecret -> b : tau\nb -> b : x\nz -> z : y", 1),
        ("outputs", "mealy secret\nsecret -> b -> secret : x / 0\nz -> z : x / 1", 1),
        ("outputs", "mealy secret\nbits\nsecret -> b -> secret : \"0-\" / 0, \"1-\" / 1", 1),
        ("conformance", "timed secret\nsecret -> b -> secret : go [secret < 2] reset secret", 1),
        (
            "schedulers",
            "piots secret\nport 1 : ?a !h !t\nsecret -> r : ?a\nr -> u, v : !h @ 1/3\n\
             r -> u : !t @ 1/3\nu -> w : ?a\nv -> w : ?a\nw -> z : !h @ 1/3\nw -> z, y : !t @ 1/3",
            5,
        ),
    ] {
        let requirements = vec![equivalent(relation, true)];
        let goal = Goal { given: given.into(), requirements, ..Goal::default() };
        let public = publish_goal(&mut client, &goal);
        assert!(!public.given.contains("secret"), "{}", public.given);
        assert_eq!(count_states(&public.given), state_count, "{}", public.given);
        assert_eq!(list_verdicts(&mut client, &public, given), [Some(true)], "{}", public.given);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_reduced_model_gives_the_verdicts_of_the_original() {
    const RELATIONS: [&str; 5] = ["strong", "stutter", "stutter-div", "traces", "stutter-traces"];
    let mut client = Client::default();
    let mut reduced_count = 0;
    let mut verdict_counts = [0; 2];
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let system = model::random::system(seed, 6);
        let given = formats::text::write(&system);
        let requirements = [(); 2].map(|()| equivalent(random.pick(&RELATIONS), true)).into();
        let goal = Goal { given: given.clone(), requirements, ..Goal::default() };
        let public = publish_goal(&mut client, &goal);
        reduced_count += usize::from(count_states(&public.given) < system.state_count());

        let others = (1..10).map(|offset| model::random::system(seed * 10 + offset, 2));
        let others = others.filter(|other| other.kind == system.kind);
        for source in others.map(|other| formats::text::write(&other)).chain([given]) {
            let expected = list_verdicts(&mut client, &goal, &source);
            let actual = list_verdicts(&mut client, &public, &source);
            for (expected, actual) in expected.into_iter().zip(actual) {
                let Some(is_met) = expected else { continue };
                assert_eq!(actual, expected, "seed {seed}\n{source}");
                verdict_counts[usize::from(is_met)] += 1;
            }
        }
    }
    assert!(reduced_count > 50 && verdict_counts.iter().all(|&count| count > 200));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_shown_model_that_is_too_large_to_draw_is_listed() {
    let chain: String = (0..300).map(|index| format!("s{index} -> s{} : x\n", index + 1)).collect();
    let given = format!("lts g # secret\n{chain}");
    let requirements = vec![equivalent("strong", true)];
    let goal = Goal { given, shows_given: true, requirements, ..Goal::default() };
    let posed = Client::default().pose(&sheet(false, [Assignment::Modelling(goal)]), "").remove(0);
    assert_eq!((posed.given, posed.given_text), (None, Some(format!("lts g\n{chain}"))));
}
