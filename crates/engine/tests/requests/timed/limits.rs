//! Budgets, and lists and traces that are too long for a caption.

use protocol::{ConformsResult, RefusalsResult};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use super::refusals;
use super::runs::{ActivityRun, assert_caption_contains, read_full_texts};
use crate::{Client, text};

fn generate_source(count: usize, line: &str) -> String {
    let lines: String = (0..count).map(|i| line.replace('#', &i.to_string()) + "\n").collect();
    format!("timed m\n{lines}")
}

#[wasm_bindgen_test(unsupported = test)]
fn refusals_answers_on_many_overlapping_guards_and_on_five_clocks() {
    for (count, line, subset_count) in [
        (300, "s -> t# : a [x >= #]", 301),
        (5, "s -> t# : a [x# >= 1]", 32),
        (5, "s -> t# : a [1 <= x# <= 2]", 32),
    ] {
        let result = refusals(&generate_source(count, line));
        assert_eq!(result.locations.len(), subset_count);
        assert_eq!(result.reachable.unwrap().len(), count + 1);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_exhausted_budget_is_an_error_only_where_there_is_no_verdict() {
    let request = json!({"task": "refusals", "source": text("atm"), "budget": 1e-6});
    let failure = Client::default().ask::<RefusalsResult>(&request).unwrap_err();
    assert!(failure.0[0].is_budget_exhausted);
    let source = generate_source(3, "s -> t# : a [x >= #]");
    let request = json!({"task": "conforms", "source": source, "implementation": "m", "specification": "m", "budget": 1e-6});
    assert_eq!(Client::default().ask::<ConformsResult>(&request).unwrap().holds, None);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_failing_trace_is_readable_in_full() {
    let chain: String = (0..20).map(|i| format!("; l{i} -> l{} : a{i}", i + 1)).collect();
    let source = format!("timed i{chain}; timed s{chain}; l20 -> l20 : b");
    let mut run = ActivityRun::new(&source, "activity=timed/conformance");
    let scene = run.render_last_scene();
    let actions: Vec<_> = (0..20).map(|i| format!("a{i}")).collect();
    assert_caption_contains(&scene, "After “…, a4, ");
    assert_eq!(read_full_texts(&scene), [format!("“{}”", actions.join(", "))]);
    assert!(read_full_texts(&run.render_step(0).scene).is_empty());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_subset_within_a_list_that_is_cut_short_is_readable_in_full() {
    let source = generate_source(8, "s -> t# : a [x >= #]");
    let scene = ActivityRun::new(&source, "activity=timed/determinise").render_step(1).scene;
    let full_texts = read_full_texts(&scene);
    assert_caption_contains(&scene, " and 5 more.");
    assert!(full_texts.contains(&"t0, t1, t2, t3, t4, t5, t6, t7".to_owned()), "{full_texts:?}");
    assert!(full_texts.last().unwrap().ends_with("and to {t0} if x < 1"), "{full_texts:?}");
}
