//! Every step renders, and Show solution runs to the end of every task.

use model::random::Random;
use protocol::{Choice, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use super::reference::Model;
use super::refusals;
use super::runs::ActivityRun;
use crate::watching::assert_complete;

const TASKS: [&str; 5] = ["simulate", "determinise", "refusals", "regions", "conformance"];

#[wasm_bindgen_test(unsupported = test)]
fn every_step_renders_and_every_task_is_solved_on_random_models() {
    let mut solved_counts = [0; TASKS.len()];
    for seed in 0..20 {
        let random = &mut Random::new(seed);
        let generate = if seed % 3 == 0 { Model::generate_overlapping } else { Model::generate };
        let model = generate(random);
        let source = model.write_source("i") + &model.mutate(random).write_source("s");
        let mut run = ActivityRun::new(&source, "activity=timed/tester");
        run.render_scenes().iter().for_each(assert_complete);
        for (activity, solved_count) in TASKS.iter().zip(&mut solved_counts) {
            run.switch_to(&format!("activity=timed/{activity}"));
            run.render_scenes().iter().for_each(assert_complete);
            *solved_count += usize::from(run.solve_task());
        }
    }
    assert!(solved_counts.iter().all(|&count| count >= 15), "{solved_counts:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn determinising_is_solved_where_simplified_guards_hold_differences() {
    let has_difference = |source: &String| {
        let locations = refusals(source).locations;
        locations.iter().flat_map(|location| &location.edges).any(|edge| edge.guard.contains('−'))
    };
    let sources =
        (0..200).map(|seed| Model::generate_overlapping(&mut Random::new(seed)).write_source("m"));
    let solved_count = sources
        .filter(has_difference)
        .filter(|source| ActivityRun::new(source, "activity=timed/determinise").solve_task())
        .count();
    assert!(solved_count >= 10, "{solved_count}");
    let source = "timed m; s2 -> s3 : c [x > 1 and y < 3]; s2 -> s3 : c [x < 2]";
    assert!(ActivityRun::new(source, "activity=timed/determinise").solve_task());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_guard_with_a_difference_is_accepted_in_either_form() {
    let source =
        "timed m; s1 -> s2 : c [x >= 2 and 1 <= y <= 2]; s1 -> s3 : c [1 <= x <= 2 and y >= 2]";
    let mut run = ActivityRun::new(source, "activity=timed/determinise");
    assert_eq!(
        run.play_move(Choice::new("guard", ["x = 2 and y = 2"])).verdict,
        Some(Verdict::Right)
    );
    for (guard, verdict) in [
        ("x >= 2 and 1 <= y <= 2 and x - y > 0", Verdict::Right),
        ("x > 2 and 1 <= y <= 2 or x = 2 and 1 <= y < 2", Verdict::Right),
        ("x >= 2 and 1 <= y <= 2", Verdict::Wrong),
    ] {
        assert_eq!(run.try_move(Choice::new("guard", [guard])).verdict, Some(verdict), "{guard}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn solutions_that_exceed_what_a_student_may_type_still_finish() {
    let chain: String = (0..205).map(|i| format!("; l{i} -> l{} : a", i + 1)).collect();
    let source = format!("timed i{chain}; timed s{chain}; l205 -> l205 : b");
    let mut run = ActivityRun::new(&source, "activity=timed/tester");
    assert_ne!(run.render_last_scene().phase, "obstacle");
    assert!(run.switch_to("activity=timed/conformance").solve_task());

    let instants: String = (0..55).map(|i| format!("; s -> t : a [x = {i}]")).collect();
    let source = format!("timed m{instants}; s -> u : a [x > 100]");
    assert!(ActivityRun::new(&source, "activity=timed/determinise").solve_task());
}
