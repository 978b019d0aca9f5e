mod captions;
mod limits;
// The generator and the reference implementation of the algorithms' own tests.
#[expect(dead_code)]
#[path = "../../../schedulers/tests/agreement/models.rs"]
mod models;
#[expect(dead_code)]
#[path = "../../../schedulers/tests/agreement/naive.rs"]
mod reference;

use protocol::{
    ApplyResult, Choice, Mode, PanelBody, Picking, RelateResult, RelationVerdict, Verdict,
};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{Client, at, text};

fn apply(source: &str, system: &str, scheduler: &str) -> Vec<(String, String)> {
    let request =
        json!({"task": "apply", "source": source, "system": system, "scheduler": scheduler});
    let result: ApplyResult = Client::default().ask(&request).unwrap();
    let mut classes: Vec<_> = result
        .classes
        .into_iter()
        .map(|class| (class.trace.join(" "), class.probability))
        .collect();
    classes.sort();
    classes
}

#[wasm_bindgen_test(unsupported = test)]
fn apply_gives_the_known_classes() {
    let expected = [("?i1 !o2'", "1/4"), ("?i1 ?i2' !o1", "1/2"), ("?i1 ?i2' !o2'", "1/4")];
    assert_eq!(
        apply(&text("application"), "system", "coin"),
        expected.map(|(trace, odds)| (trace.into(), odds.into()))
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn relate_gives_the_known_verdicts_and_a_witness_that_apply_reads() {
    use RelationVerdict::{Fails, Holds, HoldsToDepth};
    for (example, [r, s], relation, depth, expected) in [
        ("weak", ["r", "s"], "strong", 3, Fails),
        ("weak", ["r", "s"], "weak-deterministic", 5, HoldsToDepth),
        ("weak", ["r", "s"], "weak-probabilistic", 5, HoldsToDepth),
        ("weak", ["s", "r"], "weak-probabilistic", 3, Fails),
        ("weak", ["s", "s"], "weak-deterministic", 3, Holds),
        ("mutual", ["r", "s"], "weak-deterministic", 3, Fails),
        ("mutual", ["r", "s"], "weak-probabilistic", 3, HoldsToDepth),
        ("mutual", ["s", "r"], "weak-probabilistic", 3, HoldsToDepth),
    ] {
        let source = text(example);
        let request = json!({"task": "relate", "source": source, "implementation": r, "specification": s, "relation": relation, "depth": depth});
        let result: RelateResult = Client::default().ask(&request).unwrap();
        assert_eq!((result.verdict, result.witness.is_some()), (Some(expected), expected == Fails));
        if let Some(source) = result.witness.map(|witness| source + &witness) {
            assert_ne!(apply(&source, r, "witness"), apply(&source, s, "witness"));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_may_be_written_in_any_exact_way_and_a_missed_path_is_shown() {
    let mut client = Client::default();
    let mut link =
        client.open("example=application&activity=schedulers/probability&trace=?i1 ?i2' !o1 δ");
    link.run.mode = Mode::Do;
    assert!(matches!(client.show(&link, 0).scene.turn.unwrap().picking, Picking::Typed { .. }));
    for (answer, verdict, words) in [
        ("half", None, "Type a number"),
        ("5/12", Some(Verdict::Wrong), "2/3 · 1/2 · 1/4 = 1/12"),
        ("0.5", Some(Verdict::Right), "= 1/2"),
        ("1/4 + 1/4", Some(Verdict::Right), "= 1/2"),
    ] {
        let scene = client.play(&mut link.clone(), Choice::new("answer", [answer])).scene;
        assert!(
            scene.verdict == verdict && scene.caption.plain().contains(words),
            "{}",
            scene.caption.plain()
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_slider_edits_the_text_and_so_the_verdict() {
    let mut client = Client::default();
    let mut link = client.open("example=mutual&step=strong");
    let scene = client.show(&link, 1).scene;
    let PanelBody::Sliders(sliders) = &scene.panels[0].body else { panic!("no sliders") };
    assert!(scene.caption.plain().contains("fails") && sliders[0].stops.contains(&"1/2".into()));
    sliders[0].set("1/2", &mut link.run);
    assert_eq!(link.run.input.source, text("mutual").replace("let p = 1/4", "let p = 1/2"));
    assert!(client.show(&link, 1).scene.caption.plain().contains("holds"));
}

#[wasm_bindgen_test(unsupported = test)]
fn sampling_passes_a_system_against_itself_and_fails_another() {
    for (settings, words) in [
        ("mutual&box=r", "the box passes"),
        ("mutual", "the box fails"),
        ("weak", "One sighting is proof"),
    ] {
        let caption = at(&format!("activity=schedulers/sample&step=last&example={settings}"))
            .scene
            .caption
            .plain();
        assert!(caption.contains(words), "{caption}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mistyped_trace_and_a_scheduler_that_does_not_fit_are_explained() {
    assert!(at("example=race&trace=?i1 !o9").scene.caption.plain().contains("no action “!o9”"));
    let mut client = Client::default();
    let mut link = client.open("example=race&activity=schedulers/apply&scheduler=odd");
    link.run.input.source += "scheduler odd\ninit a\na -> b : ?nothing";
    assert_eq!(
        client.frame(&link).diagnostics[0].place.unwrap().line as usize,
        link.run.input.source.lines().count()
    );
}
