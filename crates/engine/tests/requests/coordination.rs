mod captions;
mod figures;
mod models;
mod solutions;

use protocol::{Choice, LocalSequencesResult, PolicyResult, Verdict};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{Client, at, text};

fn testers(source: &str, rules: &str) -> Vec<String> {
    let result: LocalSequencesResult = Client::default()
        .ask(&json!({"task": "local-sequences", "source": source, "rules": rules}))
        .unwrap();
    result.testers.into_values().map(|items| items.join(" ")).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn the_local_sequences_are_the_known_ones() {
    let source = text("three_ports");
    assert_eq!(
        testers(&source, "paper"),
        ["!a1 ?x1 ?x2 !S3 ?O3", "?y1 !b1 ?y2 !S3 ?O3", "?S1 ?S2 !c1 ?z1 !O{1,2}"]
    );
    assert_eq!(
        testers(&source, "safe"),
        ["!a1 ?x1 !S2 ?x2 !S3", "?y1 ?S1 !b1 ?y2 !S3", "?S1 ?S2 !c1 ?z1"]
    );
    assert!(
        testers(&source.replace("s10 s11\n", "s10 s11 s12 s0 s1 s4\n"), "safe")[0]
            .ends_with("?S3 !a2 ?x1 !O2 !a1 ?x1")
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_policy_has_its_known_value_and_an_endless_cycle_is_named() {
    let ask = |source: &str| {
        Client::default().ask::<PolicyResult>(&json!({"task": "policy", "source": source}))
    };
    let result = ask(&text("controller")).unwrap();
    assert!(
        (result.values["s0"] + 0.058_814_5).abs() < 1e-7
            && result.policy["s2"] == "?x1"
            && !result.policy.contains_key("s8")
    );
    let endless =
        ask("mdp m\ndiscount 1\ninit a\na -> b : go\nb -> b : spin reward 1\nb -> c : quit");
    assert!(endless.unwrap_err().to_string().contains("earns forever"));
}

#[wasm_bindgen_test(unsupported = test)]
fn outcomes_with_one_target_have_their_mean_reward() {
    let source = "mdp m\ns -> t : a @ 0.5 reward 10\ns -> t : a @ 0.5 reward 0";
    let result: PolicyResult =
        Client::default().ask(&json!({"task": "policy", "source": source})).unwrap();
    assert_eq!(result.exact.unwrap()["s"], "5");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_slow_ring_is_solved_and_a_small_budget_is_reported_as_exhausted() {
    let lines = (0..61).map(|state| format!("s{state} -> s{} : a reward 10\n", (state + 1) % 61));
    let source = format!("mdp m\ndiscount 0.9999\n{}", lines.collect::<String>());
    let solve = |budget: f64| {
        Client::default()
            .ask::<PolicyResult>(&json!({"task": "policy", "source": source, "budget": budget}))
    };
    assert!((solve(1.0).unwrap().values["s0"] - 100_000.0).abs() <= 1e-6);
    assert!(solve(1e-6).unwrap_err().0[0].is_budget_exhausted);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_way_for_a_run_to_end_is_told() {
    for (settings, words) in [
        ("three_ports", "Accept. Every tester"),
        (
            "three_ports&implementation=?z1 missing",
            "Fail, and rightly. Tester 3 waits in vain for ?z1",
        ),
        ("three_ports&implementation=?x1 as ?x2", "Tester 1 gets ?x2, when its next move is ?x1"),
        (
            "three_ports&rules=paper&implementation=?x2 back",
            "Accept, though the implementation is faulty",
        ),
        ("three_ports&rules=paper&implementation=branch 2 s2", "Out of order"),
        ("three_ports&implementation=branch 2 s2", "Accept. Every tester"),
        ("booking&implementation=?held as ?taken", "Inconclusive"),
    ] {
        let caption = at(&format!("activity=coordination/run&step=last&example={settings}"))
            .scene
            .caption
            .plain();
        assert!(caption.contains(words), "{settings}: {caption}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn any_sufficient_placement_is_accepted_and_no_other() {
    for (moves, verdict, words) in [
        ("check", Verdict::Wrong, "An input arrived before"),
        ("toggle S1-2.1; check", Verdict::Wrong, "?log a step early"),
        ("toggle S1-2.1; toggle O2-3.1; toggle O2-1.1; check", Verdict::Wrong, "as well without"),
        ("toggle S1-2.1; toggle O2-3.1; check", Verdict::Right, "no input can come early"),
        ("toggle S1-2.1; toggle S3-2.1; check", Verdict::Right, "S from tester 3"),
    ] {
        let scene = at(&format!("example=booking&mode=do&moves={moves}")).scene;
        assert!(
            scene.verdict == Some(verdict) && scene.caption.plain().contains(words),
            "{}",
            scene.caption.plain()
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mistyped_path_is_explained() {
    for (path, words) in [
        ("s0 s4", "no transition to"),
        ("s1 s4", "initial state"),
        ("s0 nine", "no state “nine”"),
        ("s0", "begins with an input"),
    ] {
        assert!(
            at(&format!("example=three_ports&path={path}")).scene.caption.plain().contains(words),
            "{path}"
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_test_may_take_one_of_several_transitions_between_two_states() {
    let mut client = Client::default();
    let mut link = client.open("activity=coordination/global");
    link.run.input.source = "npa m\nport 1 : !a ?x\nport 2 : !b ?y\ninit s\n\
                             s -> t : !a @ 1/4, !b @ 3/4\nt -> s : ?x @ 1/3, ?y @ 2/3"
        .into();
    assert!(client.show(&link, u32::MAX).scene.caption.plain().contains("probability 1/2"));
    for (verb, name) in [("state", "t"), ("by", "!a"), ("state", "s"), ("by", "?y")] {
        client.play(&mut link, Choice::new(verb, [name]));
    }
    let scene = client.play(&mut link, Choice::plain("finish")).scene;
    assert!(scene.caption.plain().contains("probability 1/6"));
    assert_eq!(scene.jumps[0].options["path"], "s !a t ?y s");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_path_may_be_typed_with_any_punctuation() {
    let whole = |path: &str| {
        at(&format!("example=three_ports&activity=coordination/global&path={path}&step=last"))
            .scene
            .caption
    };
    for path in ["[s0, s1, s3]", "s0 -> s1 -> s3 ->", "s0 · s1 · s3", "s0 !a1 s1 ?x1 s3"] {
        assert_eq!(whole(path), whole("s0 s1 s3"), "{path}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_value_that_underflows_is_not_said_to_equal_zero() {
    let chain: String = (0..109).map(|index| format!("s{index} -> s{} : a\n", index + 1)).collect();
    let mut client = crate::Client::default();
    let mut link = client.open("example=controller&activity=coordination/values");
    link.run.input.source = format!("mdp m\ndiscount 0.001\n{chain}s109 -> s110 : a reward 1");
    let caption = client.show(&link, u32::MAX).scene.caption.plain();
    assert!(caption.contains("V(s0) ≈ 0"), "{caption}");
}
