//! The claims in the simulator's captions.

use std::collections::BTreeSet;

use model::random::Random;
use protocol::Scene;
use wasm_bindgen_test::wasm_bindgen_test;

use super::reference::{ACTIONS, Model, State, Status, write_trace};
use super::runs::{ActivityRun, assert_caption_contains, find_between, read_table};

fn simulate_to_end(source: &str, trace: &str) -> Scene {
    let mut run = ActivityRun::new(source, &format!("activity=timed/simulate&trace={trace}"));
    run.render_scenes().into_iter().find(|scene| scene.phase == "end").unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn an_action_that_is_offered_while_another_runs_does_not_wait_for_it() {
    let source = "timed m; duration a = 5; s0 -> s1 : a reset x; s1 -> s2 : b [x >= 1]";
    assert_caption_contains(&simulate_to_end(source, "a"), "b is refused until time 1.");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_guard_that_never_held_has_not_closed() {
    let source = "timed m; s0 -> s1 : a reset y; s1 -> s2 : b [x <= 2 and y >= 2]";
    let expected = "b is forbidden, as its guard cannot hold now or after any delay.";
    assert_caption_contains(&simulate_to_end(source, "1 a b"), expected);
    assert_caption_contains(&simulate_to_end(source, "a 3"), "as its guard has closed.");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_eleventh_action_of_a_chain_is_offered_listed_and_can_be_started() {
    let edges: String = (0..11).map(|i| format!("; s{i} -> s{} : a{i}", i + 1)).collect();
    let trace: String = (0..10).map(|i| format!("a{i} ")).collect();
    let scene = simulate_to_end(&format!("timed m{edges}"), &trace);
    assert_caption_contains(&scene, "a10 is offered.");
    assert_eq!(read_table(&scene, "standings")[10], ["a10", "offered"]);
    assert_eq!(scene.jumps[0].label.plain(), "Start a10 now");
}

#[wasm_bindgen_test(unsupported = test)]
fn members_with_different_clock_values_are_not_reported_as_one() {
    let source = "timed m; s -> t : a reset x; s -> t : a reset y; t -> u : b [x >= 3]";
    let scene = simulate_to_end(source, "1 a 1");
    assert_caption_contains(&scene, "the clock values depend on the run");
    assert_caption_contains(
        &scene,
        "time 3 at the earliest, and refused until time 4 at the latest",
    );
}

#[derive(Clone)]
struct Tick<'a> {
    state: State<'a>,
    time: f64,
    time_in_location: f64,
    /// When the last `a` ends.
    end_of_a: f64,
}

/// A tick for each half unit of time and each action.
fn compute_ticks<'a>(model: &'a Model, trace: &[(f64, &str)]) -> Vec<Tick<'a>> {
    let mut tick =
        Tick { state: State::new(model), time: 0.0, time_in_location: 0.0, end_of_a: 0.0 };
    let mut ticks = vec![tick.clone()];
    let steps = trace.iter().map(|&(delay, action)| (delay, Some(action)));
    for (delay, action) in steps.chain([(4.0, None)]) {
        for _ in 0..(2.0 * delay) as u32 {
            tick.state.wait(0.5);
            tick.time += 0.5;
            tick.time_in_location += 0.5;
            ticks.push(tick.clone());
        }
        if let Some(action) = action {
            tick.state = tick.state.take_action(action).unwrap();
            tick.time_in_location = 0.0;
            if action == "a" {
                tick.end_of_a = tick.time + f64::from(model.duration);
            }
            ticks.push(tick.clone());
        }
    }
    ticks
}

/// Checks what `clause` says of `action`, and returns the kind of claim that it makes.
fn check_clause(tick: &Tick, action: &str, clause: &str) -> &'static str {
    let state = &tick.state;
    let has_status =
        |status| state.members.iter().any(|&member| state.compute_status(member, action) == status);
    for (status, is_claimed) in [
        (Status::Offered, clause.contains("offered")),
        (Status::Temporary, clause.contains("for now") || clause.contains("until")),
        (Status::Permanent, clause.contains("for good")),
        (Status::Forbidden, clause.contains("forbidden")),
    ] {
        assert_eq!(is_claimed, has_status(status), "{action} is {clause}");
    }
    if clause.contains("forbidden") {
        let entry_values = state.values.map(|value| value - tick.time_in_location);
        let edges = state.collect_edges(action);
        let have_held = edges.iter().all(|edge| edge.find_delay(entry_values).is_some());
        assert_eq!(clause.contains("closed"), have_held, "{action} is {clause}");
        return if have_held { "closed" } else { "never" };
    }
    if !clause.contains("until") {
        return "status";
    }
    // A strict bound is first met just past a half.
    let opening_times: Vec<_> = state
        .members
        .iter()
        .map(|&member| tick.time + state.find_delay(member, action).unwrap())
        .map(|time| ((2.0 * time).floor() / 2.0, (2.0 * time).fract() > 0.0))
        .collect();
    for &(time, is_strict) in &opening_times {
        let expected = format!("until {}time {time} ", if is_strict { "just after " } else { "" });
        assert!(opening_times.len() > 2 || format!("{clause} ").contains(&expected), "{clause}");
    }
    if clause.contains("waits for") {
        assert!(clause.ends_with("(it waits for a)"));
        assert!(opening_times.iter().all(|&(time, _)| time == tick.end_of_a), "{clause}");
        return "waits";
    }
    "until"
}

#[wasm_bindgen_test(unsupported = test)]
fn every_claim_of_the_simulator_holds_on_random_models() {
    let mut claims = BTreeSet::new();
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let model = Model::generate(random);
        let trace = State::new(&model).generate_trace(random);
        let settings = format!("activity=timed/simulate&trace={}", write_trace(&trace));
        let scenes = ActivityRun::new(&model.write_source("m"), &settings).render_scenes();
        for (scene, tick) in scenes.iter().zip(compute_ticks(&model, &trace)) {
            let caption = scene.caption.plain();
            let clauses = format!("{};", caption.strip_suffix('.').unwrap());
            for action in ACTIONS {
                let clause = find_between(&clauses, &format!(" {action} is "), ";");
                assert_eq!(clause.is_none(), tick.state.collect_edges(action).is_empty());
                claims.extend(clause.map(|clause| check_clause(&tick, action, clause)));
            }
            if caption.contains("Every action is forbidden") {
                assert!(ACTIONS.iter().all(|action| tick.state.is_forbidden(action)));
                claims.insert("all forbidden");
            }
        }
    }
    assert_eq!(claims.len(), 6, "{claims:?}");
}
