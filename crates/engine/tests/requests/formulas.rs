mod captions;
mod evidence;

use protocol::{CheckResult, Choice, Scene, Verdict};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{Client, at, text};

/// The last step in `phase` of an activity on `source`. `settings` starts with the activity.
fn show_source(source: &str, settings: &str, phase: &str) -> Scene {
    let mut client = Client::default();
    let mut link = client.open(&format!("activity=stutter/{settings}"));
    link.run.input.source = source.into();
    let steps = (0..client.show(&link, 0).steps).rev();
    let mut scenes = steps.map(|step| client.show(&link, step).scene);
    scenes.find(|scene| scene.phase == phase).unwrap_or_else(|| panic!("no step in {phase}"))
}

#[wasm_bindgen_test(unsupported = test)]
fn check_takes_modal_formulas_and_answers_null_without_budget() {
    let ask = |formula: &str, budget: f64| {
        let task = json!({
            "task": "check", "source": text("vending"), "model": "sly",
            "formula": formula, "budget": budget,
        });
        json!(Client::default().ask::<CheckResult>(&task).unwrap())
    };
    assert_eq!(ask("[true*] <-> tt and [coin] not [tau] ff", 1.0)["holds"], true);
    assert_eq!(
        ask("[coin.tau*] <coffee> tt", 1.0),
        json!({
            "holds": false, "states": ["t1", "t2"],
            "evidence": {"stem": ["t0", "t1"], "cycle": []},
        })
    );
    assert_eq!(ask("A G F <coin> tt", 1e-7), json!({"holds": null, "states": null}));
}

#[wasm_bindgen_test(unsupported = test)]
fn check_gives_states_a_lasso_and_located_errors() {
    let ask = |formula: &str| {
        Client::default().ask::<CheckResult>(&json!({"task": "check", "source": text("crossing"), "model": "faulty", "formula": formula}))
    };
    assert_eq!(
        json!(ask("F green").unwrap()),
        json!({"holds": false, "states": ["walk"], "evidence": {"stem": ["wait"], "cycle": ["jam"]}})
    );
    assert_eq!(ask("A (G F green -> G F red)").unwrap().holds, Some(true));
    assert_eq!(ask("AG blue").unwrap_err().0[0].place.unwrap().column, 4);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_part_of_a_reason_leads_to_a_split() {
    let mut client = Client::default();
    for equivalence in ["strong", "stutter", "stutter-div"] {
        let link = client.open(&format!(
            "example=three_rings&activity=stutter/why&first=v1&second=v3&equivalence={equivalence}"
        ));
        let jumps: Vec<_> = (0..client.show(&link, 0).steps)
            .flat_map(|step| client.show(&link, step).scene.jumps)
            .collect();
        assert!(jumps.len() > 1);
        for jump in jumps {
            let mut target = link.clone();
            (target.run.activity, target.run.options) = (jump.activity, jump.options);
            assert_eq!(client.show(&target, jump.step).scene.phase, "split");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn deadlock_against_livelock_gets_paths() {
    let caption =
        at("activity=stutter/why&text=kripke m%0Ainit a%0Aa -> a%0Astate b").scene.caption.plain();
    assert!(caption.contains("deadlock from a livelock") && caption.contains("a → a"), "{caption}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_formula_or_relation_of_the_students_own_is_judged() {
    let mut client = Client::default();
    for (settings, answer, verdict, words) in [
        ("why&first=s0&second=s1", "EG a", Verdict::Right, "holds in s0"),
        ("why&first=s0&second=s1", "EF a", Verdict::Wrong, "true in both"),
        ("why&first=s0&second=s1", "AX a", Verdict::Wrong, "counts steps"),
        ("why&first=s0&second=s1&equivalence=stutter", "EG a", Verdict::Wrong, "sees too much"),
        ("relation&first=s2&second=s3", "(s2, s3)", Verdict::Right, "So it is a bisimulation"),
        ("relation&first=s0&second=s1", "s0 s1", Verdict::Wrong, "matching steps"),
        ("relation&first=s0&second=s1", "s0 s1 u", Verdict::Wrong, "breaks the clause"),
        (
            "relation&first=s0&second=s1&equivalence=stutter-div",
            "{s0 s1 s2 s3}",
            Verdict::Wrong,
            "divergence",
        ),
    ] {
        let mut link = client.open(&format!("example=expansion&activity=stutter/{settings}"));
        let scene = client.play(&mut link, Choice::new("answer", [answer])).scene;
        assert!(
            scene.verdict == Some(verdict) && scene.caption.plain().contains(words),
            "{answer}: {}",
            scene.caption.plain()
        );
    }
}
