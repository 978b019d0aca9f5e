//! Budgets, and traces, numbers and solutions that are too long for a caption or a field.

use protocol::ApplyResult;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;
use crate::timed::runs::{ActivityRun, assert_caption_contains, read_full_texts};

const LOOPS: &str = "piots m; port 1 : ?a; port 2 : ?b; q -> q : ?a, ?b";

#[wasm_bindgen_test(unsupported = test)]
fn apply_reports_an_exhausted_budget_as_such() {
    let coins: String =
        (0..30).map(|i| format!("q{i} -> q{} : !a @ 1/2, !b @ 1/2\n", i + 1)).collect();
    let source = format!("piots m\nport 1 : !a !b\n{coins}scheduler idle\ninit g");
    let request = json!({"task": "apply", "source": source, "budget": 0.01});
    let failure = Client::default().ask::<ApplyResult>(&request).unwrap_err();
    assert!(failure.0[0].is_budget_exhausted);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_trace_is_readable_in_full() {
    let trace = ["?a ?b"; 20].join(" ");
    let mut run = ActivityRun::new(LOOPS, &format!("activity=schedulers/ports&trace={trace}"));
    let scene = run.render_step(0).scene;
    assert_caption_contains(&scene, " … ");
    assert_eq!(read_full_texts(&scene), [trace]);
}

/// The binomial coefficient of 1,040 and 520 is about 2.9 · 10³¹¹, past the range of a float.
#[wasm_bindgen_test(unsupported = test)]
fn the_size_of_a_huge_class_is_an_order_of_magnitude() {
    let source = "piots m; port 1 : !a; port 2 : !b; p -> q : !a";
    let settings = format!("activity=schedulers/ports&trace={}", ["!a !b"; 520].join(" "));
    let scene = ActivityRun::new(source, &settings).render_step(1).scene;
    assert_caption_contains(&scene, "holds at least 10311 traces");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_probability_with_more_digits_than_may_be_typed_is_solved() {
    let source = "plts m; port 1 : a b; q -> q : a @ 1/1000003; q -> r : b @ 1000002/1000003";
    let settings = format!("activity=schedulers/probability&trace={}", ["a"; 100].join(" "));
    assert!(ActivityRun::new(source, &settings).solve_task());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_witness_that_does_not_fit_a_tree_made_by_hand_is_not_set_as_a_task() {
    for (output_count, has_task) in [(5, true), (45, false)] {
        let outputs: Vec<_> = (0..output_count).map(|i| format!("!o{i}")).collect();
        let choice: Vec<_> =
            outputs.iter().map(|name| format!("{name} @ 1/{output_count}")).collect();
        let head = format!("port 1 : ?i {}; p -> q : {}", outputs.join(" "), choice.join(", "));
        let source = format!("piots r; {head}; q -> p : ?i; piots s; {head}");
        let mut run = ActivityRun::new(&source, "activity=schedulers/relate&depth=1");
        assert_eq!(run.solve_task(), has_task);
    }
}
