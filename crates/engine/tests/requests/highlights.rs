//! Of the parallel transitions on an arrow, a step highlights only those that it is about.

use std::collections::BTreeSet;

use protocol::{FigureResult, Mark, Role, Scene};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

/// The labels of the highlighted arrows in all figures of `scene`, without spaces.
fn list_highlighted_labels(scene: &Scene) -> Vec<String> {
    let shapes = scene.figures.iter().flat_map(|figure| &figure.picture.shapes);
    let arrows = shapes.filter(|shape| {
        shape.role == Role::Edge && shape.mark == Mark::Lit && shape.key.starts_with("arrow ")
    });
    arrows
        .map(|arrow| arrow.labels.iter().map(|label| label.text.plain().replace(' ', "")).collect())
        .collect()
}

/// Asserts that the steps of `activity` on `source` together highlight the `expected` labels.
#[track_caller]
fn assert_highlights(source: &str, activity: &str, options: &[(&str, &str)], expected: &[&str]) {
    let mut client = Client::default();
    let mut link = client.open(&format!("activity={activity}"));
    link.run.input.source = source.into();
    link.run.options.extend(options.iter().map(|&(name, value)| (name.into(), value.into())));
    let mut actual = BTreeSet::new();
    for step in 0..client.show(&link, 0).steps {
        actual.extend(list_highlighted_labels(&client.show(&link, step).scene));
    }
    let expected: BTreeSet<_> = expected.iter().map(|label| label.replace(' ', "")).collect();
    assert_eq!(actual, expected, "{activity} with {options:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_machine_highlights_only_the_input_sent() {
    let complete = "mealy m\ns -> t : a / x, b / x\nt -> s : a / x, b / y";
    assert_highlights(complete, "sequences/alternatives", &[], &["b/x", "b/y"]);
    let partial = "mealy m\ns -> s : a / x\nt -> t : a / x, b / y";
    assert_highlights(partial, "sequences/completion", &[], &["b/ε"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_probabilistic_system_highlights_only_the_action_of_the_trace() {
    let source = "plts m\ninit s\ns -> t : a @ 1/4, b @ 3/4";
    for activity in ["schedulers/ports", "schedulers/probability"] {
        assert_highlights(source, activity, &[("trace", "a")], &["a @ 1/4"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_lts_highlights_only_the_actions_of_the_path() {
    let source = "lts m\ninit s\ns -> t : tau, a\nt -> u : b, c";
    assert_highlights(source, "stutter/formulas", &[("formula", "<a> true")], &["a"]);
    let cycle = "lts m\ninit s\ns -> s : tau, a";
    // Only the quotient under strong bisimulation keeps both loops.
    assert_highlights(cycle, "stutter/quotient", &[], &["a", "τ", "τ, a"]);
    assert_highlights("lts m\ns -> t : a, b", "stutter/refine", &[], &["a"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_timed_automaton_highlights_only_the_edges_in_question() {
    let same_action = "timed m\ninit s\ns -> t : a [x < 1]\ns -> t : a [x > 2]";
    assert_highlights(
        same_action,
        "timed/simulate",
        &[("trace", "3")],
        &["a [x < 1]", "a [x > 2]"],
    );
    let two_actions = "timed m\ninit s\ns -> t : a, b";
    assert_highlights(two_actions, "timed/determinise", &[], &["a", "b"]);
    assert_highlights(two_actions, "timed/regions", &[], &["a"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_exported_chart_has_its_whole_trace() {
    let request = json!({
        "task": "figure",
        "as": "svg",
        "source": "plts m\ninit s\ns -> s : a",
        "activity": "schedulers/ports",
        "options": {"trace": "a ".repeat(20)},
    });
    let FigureResult { text } = Client::default().ask(&request).unwrap();
    let content: String =
        text.split('<').filter_map(|element| Some(element.split_once('>')?.1)).collect();
    assert!(content.replace(' ', "").contains(&format!("σ={}", "a".repeat(20))), "{content}");
}
