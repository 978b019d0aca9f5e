//! The claims in captions and feedback, against the reference semantics on random models.

use std::collections::BTreeSet;

use model::random::Random;
use protocol::{Choice, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use super::reference::{
    ACTIONS, CLOCKS, Model, State, Status, Values, parse_location, write_trace,
};
use super::refusals;
use super::runs::{ActivityRun, assert_caption_contains, find_between};

/// A valuation in every region.
fn enumerate_valuations() -> impl Iterator<Item = Values> {
    (0..14).flat_map(|x| (0..14).map(move |y| [x, y].map(|quarters| f64::from(quarters) / 4.0)))
}

/// Reads a set of valuations as the site writes it.
fn parse_guard(text: &str) -> impl Fn(Values) -> bool + use<> {
    let text = text.replace(['(', ')'], "").replace('−', "-");
    // The equality of two clocks is the only comparison without a number.
    let text = text.replace("x = y", "x - y = 0").replace("y = x", "y - x = 0");
    let cases = formats::text::constraints(&text).unwrap();
    move |values| {
        let read = |name: &str| values[CLOCKS.iter().position(|&clock| clock == name).unwrap()];
        cases.iter().any(|case| {
            case.iter().all(|bound| {
                let value = read(&bound.clock) - bound.minus.as_deref().map_or(0.0, read);
                bound.order.holds(&((16.0 * value) as i64), &(16 * bound.constant))
            })
        })
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn written_guards_and_refusals_mean_what_the_model_does() {
    let mut difference_count = 0;
    for seed in 0..120 {
        let generate = if seed % 2 == 0 { Model::generate } else { Model::generate_overlapping };
        let model = generate(&mut Random::new(seed));
        let locations = refusals(&model.write_source("m")).locations;
        let parse_members = |index: usize| -> BTreeSet<_> {
            locations[index].members.iter().map(|name| parse_location(name)).collect()
        };
        for (index, location) in locations.iter().enumerate() {
            let create_state =
                |values| State { model: &model, members: parse_members(index), values };
            for edge in &location.edges {
                let holds = parse_guard(&edge.guard);
                difference_count += usize::from(edge.guard.contains('−'));
                for values in enumerate_valuations() {
                    let targets =
                        create_state(values).take_action(&edge.action).map(|next| next.members);
                    assert_eq!(holds(values), targets == Some(parse_members(edge.target as usize)));
                }
            }
            for refusal in location.refusals.iter().flatten() {
                let holds = parse_guard(&refusal.holds);
                let status = if refusal.permanent { Status::Permanent } else { Status::Temporary };
                let is_refused_by = |&member: &u32| {
                    enumerate_valuations().all(|values| {
                        let actual = create_state(values).compute_status(member, &refusal.action);
                        holds(values) == (actual == status)
                    })
                };
                assert!(parse_members(index).iter().any(is_refused_by), "seed {seed}: {refusal:?}");
            }
        }
    }
    assert!(difference_count > 3, "{difference_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn feedback_on_a_wrong_guard_names_a_valuation_that_shows_it() {
    let mut checked_count = 0;
    for seed in 0..40 {
        let model = Model::generate(&mut Random::new(seed));
        let mut run =
            ActivityRun::new(&model.write_source("m"), "activity=timed/determinise&mode=do");
        let Some(turn) = run.render_step(0).scene.turn else { continue };
        let prompt = turn.prompt.plain();
        let Some(action) = find_between(&prompt, "When does ", " lead") else { continue };
        for guard in ["x < 1", "x - y > 1", "x >= 2 and y >= 2", "false"] {
            let caption = run.try_move(Choice::new("guard", [guard])).caption.plain();
            let is_included = caption.contains("takes in");
            let start = if is_included { "takes in " } else { "leaves out " };
            let Some(values) = find_between(&caption, start, ", where") else { continue };
            let parse_state =
                |members: Option<&str>| State::parse(&model, members.unwrap(), values);
            let source = parse_state(find_between(&prompt, "from {", "}"));
            let actual = source.take_action(action).map(|next| next.members);
            let claimed =
                find_between(&caption, "leads to {", "}").map(|set| parse_state(Some(set)));
            assert_eq!(claimed.map(|state| state.members), actual, "{caption}");
            let asked = parse_state(find_between(&prompt, "exactly {", "}")).members;
            assert_eq!(is_included, actual != Some(asked), "{caption}");
            assert_eq!(is_included, parse_guard(guard)(source.values), "{caption}");
            checked_count += 1;
        }
    }
    assert!(checked_count > 60, "{checked_count}");
}

/// Checks the reply to one answer about `member` and `action`, and returns the kind of its claim.
fn check_refusal_feedback(
    caption: &str,
    model: &Model,
    [members, member, action]: [&str; 3],
) -> &'static str {
    let compute_status = |values| {
        let state = State { values, ..State::parse(model, members, "x = 0 and y = 0") };
        state.compute_status(parse_location(member), action)
    };
    let occurs = |status| enumerate_valuations().any(|values| compute_status(values) == status);
    if let Some(values) = find_between(caption, "When ", ", l") {
        let is_temporary = caption.contains("after a wait");
        let expected = if is_temporary { Status::Temporary } else { Status::Permanent };
        assert_eq!(compute_status(State::parse(model, members, values).values), expected);
        if is_temporary { "temporary" } else { "permanent" }
    } else if caption.starts_with("There is no moment") {
        assert!(!occurs(Status::Temporary), "{caption}");
        "not temporary"
    } else if caption.contains("another member") {
        assert!(!occurs(Status::Permanent), "{caption}");
        "not permanent"
    } else {
        assert_eq!(caption.contains("for now"), occurs(Status::Temporary), "{caption}");
        assert_eq!(caption.contains("for good"), occurs(Status::Permanent), "{caption}");
        "correct"
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn feedback_on_refusal_sets_holds() {
    let mut claims = BTreeSet::new();
    for seed in 0..12 {
        let model = Model::generate(&mut Random::new(seed));
        let mut run = ActivityRun::new(&model.write_source("m"), "activity=timed/refusals&mode=do");
        while let Some(turn) = run.render_last_scene().turn {
            let prompt = turn.prompt.plain();
            let question = [("{", "}"), ("does ", " ever"), ("refuse ", "?")]
                .map(|(start, end)| find_between(&prompt, start, end).unwrap());
            let mut correct_choice = None;
            for answer in ["neither", "now", "good", "both"] {
                let choice = Choice::new("refused", [answer]);
                let scene = run.try_move(choice.clone());
                claims.insert(check_refusal_feedback(&scene.caption.plain(), &model, question));
                if scene.verdict == Some(Verdict::Right) {
                    assert_eq!(correct_choice.replace(choice), None);
                }
            }
            run.play_move(correct_choice.unwrap());
        }
    }
    assert_eq!(claims.len(), 5, "{claims:?}");
}

fn forbids_more([own, due]: &[State; 2]) -> bool {
    ACTIONS.iter().any(|action| own.is_forbidden(action) && !due.is_forbidden(action))
}

/// The sentence with which the tester must end, and the states in which it does.
fn run_tester<'a>(
    mut states: [State<'a>; 2],
    trace: &[(f64, &str)],
) -> (&'static str, [State<'a>; 2]) {
    for &(delay, action) in trace {
        states.iter_mut().for_each(|state| state.wait(delay));
        if !states[0].is_covered_by(&states[1]) {
            break;
        }
        match states.each_ref().map(|state| state.take_action(action)) {
            [_, None] => return ("Inconclusive. The specification does not offer", states),
            [None, _] => return ("Pass. The implementation does not start", states),
            [Some(own), Some(due)] => states = [own, due],
        }
    }
    let is_covered = states[0].is_covered_by(&states[1]);
    (if is_covered { "Pass. The test is over" } else { "Fail. No set" }, states)
}

#[wasm_bindgen_test(unsupported = test)]
fn the_verdicts_of_the_tester_and_of_a_typed_trace_hold() {
    let mut verdicts = BTreeSet::new();
    for seed in 0..50 {
        let random = &mut Random::new(seed);
        let own = Model::generate(random);
        let due = own.mutate(random).mutate(random);
        let mut run = ActivityRun::new(&(own.write_source("i") + &due.write_source("s")), "");
        for model in [&own, &due, &own, &due] {
            let trace = State::new(model).generate_trace(random);
            let (verdict, states) = run_tester([&own, &due].map(State::new), &trace);
            run.switch_to(&format!("activity=timed/tester&trace={}", write_trace(&trace)));
            let scene = run.render_last_scene();
            assert_caption_contains(&scene, verdict);
            let is_unseen = verdict.starts_with("Pass") && forbids_more(&states);
            assert_eq!(scene.caption.plain().contains("Yet it does not conform"), is_unseen);
            verdicts.insert((verdict, is_unseen));
            if verdict == "Pass. The test is over" {
                run.switch_to("activity=timed/conformance");
                let scene = run.try_move(Choice::new("trace", [write_trace(&trace)]));
                assert_eq!(scene.verdict == Some(Verdict::Right), is_unseen, "seed {seed}");
            }
        }
    }
    assert!(verdicts.len() >= 5, "{verdicts:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_region_automaton_of_overlapping_guards_has_its_known_size() {
    let source = "timed m; s0 -> s1 : a reset y; s1 -> s2 : c [x >= 2 and 1 <= y <= 2] reset y; \
                  s1 -> s3 : c [1 <= x <= 2 and y >= 2] reset y";
    let scene = ActivityRun::new(source, "activity=timed/regions").render_step(1).scene;
    assert_caption_contains(&scene, "It has 10 nodes and 14 edges.");
}

#[wasm_bindgen_test(unsupported = test)]
fn single_edges_are_said_to_be_copied_only_if_they_are() {
    for (edges, is_copied) in [("s -> t : a", false), ("s -> t : a; s -> u : a; t -> u : b", true)]
    {
        let mut run =
            ActivityRun::new(&format!("timed m; {edges}"), "activity=timed/determinise&mode=do");
        assert_eq!(run.render_step(0).scene.caption.plain().contains("copied"), is_copied);
    }
}
