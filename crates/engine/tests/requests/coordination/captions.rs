//! Captions are claims. These tests compare them with facts that are computed independently.

use std::collections::BTreeSet;

use model::random::Random;
use protocol::{Choice, Link, PanelBody, PolicyResult, Verdict};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use super::models::{RandomMdp, generate_automaton, open_model, randomise_options};
use crate::{Client, at, text};

const TWO_ROUNDS: &str = "idle asked held paid idle asked held paid idle";

fn read_caption(client: &mut Client, link: &Link, step: u32) -> String {
    client.show(link, step).scene.caption.plain()
}

/// The number that follows `prefix` in `caption`.
fn parse_number_after(caption: &str, prefix: &str) -> Option<f64> {
    let word = caption.split_once(prefix)?.1.trim_start_matches("≈ ").split(' ').next()?;
    Some(word.trim_end_matches(['.', ',']).replace('−', "-").parse().unwrap())
}

#[wasm_bindgen_test(unsupported = test)]
fn a_deadlock_is_traced_to_the_missing_output() {
    let settings = format!("path={TWO_ROUNDS}&without=S3-1.2&implementation=?log missing");
    let shown = at(&format!("example=booking&activity=coordination/run&{settings}&step=last"));
    let caption = shown.scene.caption.plain();
    assert_eq!(caption, "Fail, and rightly. Tester 3 waits in vain for ?log.");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_run_that_ends_out_of_order_does_not_count_as_a_missed_fault() {
    let settings = "without=S1-2.1&implementation=?held missing";
    let run = format!("example=booking&activity=coordination/run&{settings}");
    let opening = at(&run).scene.caption.plain();
    assert!(!opening.contains("slips through") && opening.contains("out of order"), "{opening}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hint_mentions_a_removed_message_only_if_there_is_one() {
    let read_hint = |settings: &str| {
        let run =
            format!("example=booking&activity=coordination/run&mode=do&{settings}&moves=hint");
        at(&run).scene.caption.plain()
    };
    assert!(read_hint("rules=paper").starts_with("In some order every tester sees just its own"));
    assert!(read_hint("without=S1-2.1").starts_with("The S from tester 1 to tester 2 is gone."));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_summary_of_booking_names_what_its_test_has() {
    let catalogue = Client::default().catalogue();
    let summary = &catalogue.examples().find(|example| example.id == "booking").unwrap().summary;
    assert_eq!(summary, "An observation message, and a branch that is no fault.");
    assert!(super::testers(&text("booking"), "safe")[2].starts_with("?O2"));
    let branch =
        at("example=booking&activity=coordination/run&implementation=branch 2 idle&step=last");
    assert!(branch.scene.caption.plain().starts_with("Inconclusive"));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_opening_of_a_random_run_agrees_with_its_verdict() {
    let claims: [(&str, &[&str]); 6] = [
        ("slips through", &["Accept, though the implementation is faulty"]),
        ("never accepts", &["Out of order"]),
        ("goes wrong", &["Out of order", "Fail, though the implementation is correct"]),
        ("The test accepts it", &["Accept. "]),
        ("Some tester fails it", &["Fail, and rightly"]),
        ("the automaton allows", &["Inconclusive", "Out of order", "Accept. ", "Fail, though"]),
    ];
    let mut client = Client::default();
    let mut seen = BTreeSet::new();
    for seed in 0..400 {
        let mut link = open_model(&mut client, &generate_automaton(seed / 5), "run");
        let menus = ["rules", "without", "implementation"];
        randomise_options(&mut client, &mut link, &menus, &mut Random::new(seed));
        let opening = read_caption(&mut client, &link, 0);
        let verdict = read_caption(&mut client, &link, u32::MAX);
        let (claim, verdicts) = claims.iter().find(|(claim, _)| opening.contains(claim)).unwrap();
        assert!(verdicts.iter().any(|start| verdict.starts_with(start)), "{opening}\n{verdict}");
        seen.insert(claim);
        // Only the tester of a missing output can be the cause of a deadlock.
        let implementation = &link.run.options["implementation"];
        if implementation.ends_with("missing") && verdict.contains("waits in vain") {
            let output = &implementation[..2];
            let tester = 1 + ["?x", "?y", "?z"].iter().position(|name| *name == output).unwrap();
            let expected = format!("Tester {tester} waits in vain for {output}");
            assert!(verdict.contains(&expected), "{opening}\n{verdict}");
        }
    }
    assert_eq!(seen.len(), claims.len(), "{seen:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_summary_of_random_local_sequences_agrees_with_their_worst_run() {
    let mut client = Client::default();
    let mut seen = BTreeSet::new();
    for seed in 0..60 {
        let mut link = open_model(&mut client, &generate_automaton(seed), "local");
        link.run
            .options
            .insert("rules".into(), ["safe", "paper", "paper"][seed as usize % 3].into());
        let summary = read_caption(&mut client, &link, u32::MAX);
        link.run.activity = "coordination/run".into();
        let verdict = read_caption(&mut client, &link, u32::MAX);
        let expected = [
            ("In every interleaving", "Accept. "),
            ("unnoticed", "Accept, though"),
            ("An input arrived", "Out of order"),
            ("correct implementation. Tester", "Fail, though"),
        ];
        let (claim, start) =
            expected.into_iter().find(|(claim, _)| summary.contains(claim)).unwrap();
        assert!(verdict.starts_with(start), "{summary}\n{verdict}");
        assert_eq!(summary.contains("sequences need"), seed % 3 == 0, "{summary}");
        seen.insert(claim);
    }
    assert!(seen.len() >= 3, "{seen:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_example_is_not_accepted_in_its_fault_state() {
    let mut client = Client::default();
    let source = text("controller").replace("pen = -100", "pen = -0.05");
    // Older links hold the example without its `fault` line.
    for source in [source.replace("  fault s9\n", ""), source] {
        let link = open_model(&mut client, &source, "controller");
        let verdict = read_caption(&mut client, &link, u32::MAX);
        assert!(verdict.starts_with("Coordination fault. The run ends in the fault state s9"));
        // It sends !b1 in s1, and if that succeeds !c1 in s5: 0.6 + 0.4 · 0.2.
        assert!(verdict.ends_with("with probability 0.68."), "{verdict}");
    }
    let verdict = at("example=controller&step=last").scene.caption.plain();
    assert!(
        verdict.starts_with("Accept.") && verdict.ends_with("with probability 0."),
        "{verdict}"
    );
}

fn compute_fault_probability(mdp: &RandomMdp, policy: &[Option<usize>]) -> f64 {
    let mut probabilities = vec![0.0; policy.len()];
    for _ in 0..3000 {
        for (state, action) in policy.iter().enumerate() {
            let outcomes = action.iter().flat_map(|&action| &mdp.outcomes[state][action]);
            let sum = outcomes.map(|one| one.probability * probabilities[one.target]).sum();
            probabilities[state] = if mdp.faults.contains(&state) { 1.0 } else { sum };
        }
    }
    probabilities[0]
}

/// The states of the optimal global sequence, and whether an action on it has two other targets.
fn follow_policy(mdp: &RandomMdp, policy: &[Option<usize>]) -> (Vec<usize>, bool) {
    let mut states = Vec::new();
    let mut has_risk = false;
    let mut state = 0;
    while !states.contains(&state) {
        states.push(state);
        let outcomes = policy[state].iter().flat_map(|&action| &mdp.outcomes[state][action]);
        let onward: Vec<_> = outcomes.filter(|one| one.target != state).collect();
        has_risk |= onward.len() > 1;
        let likeliest = onward.iter().max_by(|a, b| a.probability.total_cmp(&b.probability));
        state = likeliest.map_or(state, |one| one.target);
    }
    (states, has_risk)
}

#[wasm_bindgen_test(unsupported = test)]
fn a_random_controller_reports_its_risks_and_faults() {
    let mut client = Client::default();
    let mut seen = BTreeSet::new();
    for seed in 0..120 {
        let mdp = RandomMdp::generate(seed, 0.9);
        let policy = mdp.find_optimal_policy();
        let (states, has_risk) = follow_policy(&mdp, &policy);
        let has_fault = states.iter().any(|state| mdp.faults.contains(state));
        let link = open_model(&mut client, &mdp.to_text(), "controller");
        let opening = read_caption(&mut client, &link, 0);
        let verdict = read_caption(&mut client, &link, u32::MAX);
        assert_eq!(opening.contains("takes a risk"), has_risk, "{opening}");
        assert_eq!(opening.contains("takes no risk"), !has_risk && !has_fault, "{opening}");
        assert_eq!(verdict.starts_with("Accept"), !has_fault, "{verdict}");
        let result: PolicyResult =
            client.ask(&json!({"task": "policy", "source": mdp.to_text()})).unwrap();
        assert_eq!(result.fault_probability.is_some(), !mdp.faults.is_empty());
        if let Some(probability) = result.fault_probability.flatten() {
            let expected = compute_fault_probability(&mdp, &policy);
            assert!((probability - expected).abs() < 1e-9, "seed {seed}");
            let stated = parse_number_after(&verdict, "with probability ").unwrap();
            assert!((stated - expected).abs() < 1e-6, "{verdict}");
        }
        seen.insert((has_risk, has_fault));
    }
    assert_eq!(seen.len(), 4);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_error_bounds_of_random_sweeps_hold() {
    let mut client = Client::default();
    for seed in 0..40 {
        let mdp = RandomMdp::generate(seed, 0.6);
        let optimum = mdp.iterate_values(400);
        let compute_error = |sweep_count: u32| {
            let values = mdp.iterate_values(sweep_count as usize);
            values.iter().zip(&optimum).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
        };
        let link = open_model(&mut client, &mdp.to_text(), "values");
        let sweep_count = client.show(&link, 0).steps - 2;
        for sweep in 1..=sweep_count {
            let caption = read_caption(&mut client, &link, sweep);
            let bound = parse_number_after(&caption, "further than ").unwrap_or(0.0);
            assert!(compute_error(sweep) <= bound + 1e-12, "seed {seed}: {caption}");
        }
        let ending = read_caption(&mut client, &link, u32::MAX);
        assert!(
            ending.contains("every value is within") && compute_error(sweep_count) <= 0.001 + 1e-12
        );
        assert!((parse_number_after(&ending, "V(s0) = ").unwrap() - optimum[0]).abs() < 1e-7);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_printed_algorithm_is_blamed_only_for_what_it_did() {
    let mut client = Client::default();
    let mut read_ending = |source: &str| {
        let mut link = open_model(&mut client, source, "values");
        link.run.options.insert("update".into(), "paper".into());
        read_caption(&mut client, &link, u32::MAX)
    };
    assert!(read_ending(&text("late_reward")).contains("two sweeps old"));
    assert!(
        read_ending("mdp m\ns -> s : a reward 1")
            .ends_with("It took a small change for a small error.")
    );
    assert!(
        read_ending("mdp m\ndiscount 0.999\ns -> s : a reward 1").contains("still not provably")
    );
    let near_tie = "mdp m\ns -> u : a\ns -> t : b\nt -> u : a reward 0.0001";
    assert!(read_ending(near_tie).contains("differ from the optimal policy"));
}

#[wasm_bindgen_test(unsupported = test)]
fn values_beyond_the_range_of_floats_keep_their_digits() {
    let mut client = Client::default();
    let tiny = "mdp m\ndiscount 1e-200\ns -> t : b, a\nt -> u : b, a reward 3e-200";
    let mut link = open_model(&mut client, tiny, "values");
    let scene = client.show(&link, u32::MAX).scene;
    assert!(scene.caption.plain().contains("V(s) = 3.0e−400"), "{}", scene.caption.plain());
    let table = scene.panels.iter().find(|panel| panel.id == "values").unwrap();
    let PanelBody::Table { rows, .. } = &table.body else { panic!("{table:?}") };
    let cells: Vec<_> = rows[0].cells.iter().map(|cell| cell.plain()).collect();
    assert_eq!(cells, ["s", "b", "3.0e−400", "≈ 3.00e−400"]);
    client.play(&mut link, Choice::new("action", ["b"]));
    let judged = client.play(&mut link, Choice::new("action", ["b"]));
    assert_eq!(judged.scene.verdict, Some(Verdict::Wrong));

    let huge = "mdp m\ns -> t : a reward 1e200 * 2e200";
    let link = open_model(&mut client, huge, "values");
    assert!(read_caption(&mut client, &link, u32::MAX).contains("V(s) = 2.0e400"));
    let failure =
        client.ask::<PolicyResult>(&json!({"task": "policy", "source": huge})).unwrap_err();
    assert!(failure.to_string().contains("beyond the range"));
}
