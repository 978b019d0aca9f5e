use protocol::{FigureResult, QuotientResult};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

fn classes(example: &str, equivalence: &str) -> String {
    let mut client = Client::default();
    let source = client.open(&format!("example={example}")).run.input.source;
    let request = json!({ "task": "quotient", "source": source, "equivalence": equivalence });
    let classes = client.ask::<QuotientResult>(&request).unwrap().classes.unwrap();
    let mut classes: Vec<_> =
        classes.iter().map(|class| format!("{{{}}}", class.join(" "))).collect();
    classes.sort();
    classes.join(" ")
}

#[wasm_bindgen_test(unsupported = test)]
fn the_figures_have_the_slides_classes() {
    let rings = "{s1 s2 s2'} {s3'} {s3} {u1 u1' u1'' u2 u2'} {u3} {v1 v1' v2 v2' v2''} {v3}";
    for (example, stutter, divergence) in [
        ("three_rings", rings, rings),
        ("expansion", "{s0 s1 s2 s3} {u}", "{s0} {s1} {s2 s3} {u}"),
        ("blue", "{s0 s1 s2 s3} {u v}", "{s0 s1 s2} {s3} {u} {v}"),
        ("stutter_step", "{s s'} {t}", "{s'} {s} {t}"),
        ("lasso", "{s t}", "{s t}"),
    ] {
        assert_eq!(classes(example, "stutter"), stutter);
        assert_eq!(classes(example, "stutter-div"), divergence);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn three_rings_splits_as_the_slides_do() {
    let mut client = Client::default();
    let link = client.open("example=three_rings");
    let scenes: Vec<_> = (0..16).map(|step| client.show(&link, step).scene).collect();
    let captions = |phase: &'static str| {
        scenes.iter().filter(move |scene| scene.phase == phase).map(|scene| scene.caption.plain())
    };
    for (caption, state) in captions("split").zip(["s3′", "s3", "v3", "u3"]) {
        assert!(caption.contains(&format!("and {state} forms")), "{caption}");
    }
    for (caption, pair) in captions("search").zip(["(B1, B2)", "(B1, B4)", "(B3, B5)", "(B2, B6)"])
    {
        assert!(caption.contains(pair), "{caption}");
    }
    assert_eq!((captions("split").count(), captions("stable").count()), (4, 1));
}

#[wasm_bindgen_test(unsupported = test)]
fn peterson_excludes_and_the_protocol_is_a_buffer_up_to_divergence() {
    let mut client = Client::default();
    let source = client.open("example=peterson").run.input.source;
    let request = json!({ "task": "figure", "as": "dot", "source": source, "model": "peterson" });
    let dot = client.ask::<FigureResult>(&request).unwrap().text;
    assert!(dot.contains("{crit1}") && dot.contains("{crit2}") && !dot.contains("crit1, crit2"));
    let link = client.open("example=alternating_bit");
    let holds = [1, 2, 3]
        .map(|step| client.show(&link, step).scene.caption.plain().contains("are equivalent"));
    assert_eq!(holds, [false, true, false]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_traps_are_avoided() {
    let count = |source: &str| {
        let request = json!({ "task": "quotient", "source": source, "equivalence": "stutter-div" });
        let result = Client::default().ask::<QuotientResult>(&request).unwrap();
        (result.states, result.transitions)
    };
    assert_eq!(count("kripke deadlock_or_livelock\nstate dead\nlive -> live"), (2, 1));
    assert_eq!(count("kripke parallel\ns -> t : a, b"), (1, 0));
    assert_eq!(count("kripke changing\ns : {a}\ns -> t -> s"), (2, 2));
    assert_eq!(count("lts visible_loop\ns -> t : tau\nt -> t : a"), (1, 1));
    assert_eq!(count("lts own_div\ns -> s : div\nt -> t : tau"), (2, 2));
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_requests_name_their_cause() {
    let source = "lts m\ns -> t : a";
    for (request, expected) in [
        (json!({ "task": "quotient", "source": source }), "missing field `equivalence`"),
        (json!({ "task": "quotient", "source": source, "equivalence": "weak" }), "`stutter-div`"),
        (
            json!({ "task": "quotient", "source": source, "equivalence": "strong", "model": "n" }),
            "no model named n",
        ),
        (
            json!({ "task": "figure", "as": "svg", "source": source, "activity": "x" }),
            "no activity “x”",
        ),
        (
            json!({ "task": "figure", "as": "svg", "source": source, "activity": "stutter/compare", "step": 5 }),
            "steps 1 to 4",
        ),
        (
            json!({ "task": "figure", "as": "svg", "source": "des (0,0,251)", "format": "aut" }),
            "too large to draw",
        ),
    ] {
        let message = Client::default().ask::<serde_json::Value>(&request).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
