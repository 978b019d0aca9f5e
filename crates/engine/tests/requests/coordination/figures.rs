//! Highlights are by action, and exports have every label in full.

use std::collections::BTreeSet;

use protocol::{FigureResult, Mark, Role, Scene};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use super::models::{ACTIONS, RandomMdp, open_model};
use crate::{Client, text};

/// For each arrow with `mark`, the indices of its states and its text.
fn list_arrows(scene: &Scene, mark: Mark) -> Vec<(usize, usize, String)> {
    let mut arrows = Vec::new();
    for shape in &scene.figures[0].picture.shapes {
        let words: Vec<_> = shape.key.split(' ').collect();
        if shape.role == Role::Edge && shape.mark == mark && words[0] == "arrow" {
            let label = shape.labels.iter().map(|label| label.text.plain()).collect();
            arrows.push((words[1].parse().unwrap(), words[2].parse().unwrap(), label));
        }
    }
    arrows
}

/// The text of the exported figure, without its markup and spaces.
fn export_text(source: &str, activity: &str, format: &str) -> String {
    let request = json!({"task": "figure", "as": format, "source": source, "activity": activity});
    let FigureResult { text } = Client::default().ask(&request).unwrap();
    let words: String = if format == "svg" {
        let body = text.split_once("</title>").unwrap().1;
        body.split('<').filter_map(|element| Some(element.split_once('>')?.1)).collect()
    } else {
        let nodes = text.lines().filter(|line| line.starts_with("  \\node"));
        nodes.collect::<String>().replace("\\textit", "").replace("\\textsubscript", "")
    };
    words.replace([' ', '{', '}', '\n'], "")
}

#[wasm_bindgen_test(unsupported = test)]
fn exactly_the_transitions_of_the_policy_are_highlighted() {
    let mut client = Client::default();
    for seed in 0..60 {
        let mdp = RandomMdp::generate(seed, 0.5);
        let policy = mdp.find_optimal_policy();
        let link = open_model(&mut client, &mdp.to_text(), "controller");
        let scene = client.show(&link, 0).scene;
        for (mark, is_chosen) in [(Mark::Lit, true), (Mark::Plain, false)] {
            let mut expected = BTreeSet::new();
            for (state, actions) in mdp.outcomes.iter().enumerate() {
                for (index, outcomes) in actions.iter().enumerate() {
                    if (policy[state] == Some(index)) == is_chosen {
                        expected
                            .extend(outcomes.iter().map(|one| (state, one.target, ACTIONS[index])));
                    }
                }
            }
            let mut actual = BTreeSet::new();
            for (source, target, label) in list_arrows(&scene, mark) {
                let actions = ACTIONS.into_iter().filter(|action| label.contains(action));
                actual.extend(actions.map(|action| (source, target, action)));
            }
            assert_eq!(actual, expected, "seed {seed}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_optimal_action_is_never_among_those_that_are_only_counted() {
    let mut client = Client::default();
    for action_count in [4, 20] {
        let actions: Vec<_> = (1..=action_count).map(|n| format!("a{n} reward {n}")).collect();
        let link =
            open_model(&mut client, &format!("mdp m\ns -> t : {}", actions.join(", ")), "values");
        let scene = client.show(&link, u32::MAX).scene;
        assert_eq!(
            list_arrows(&scene, Mark::Lit),
            [(0, 1, format!("a{action_count} ({action_count})"))]
        );
        assert_eq!(list_arrows(&scene, Mark::Plain)[0].2.ends_with("+8"), action_count == 20);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_path_highlights_only_its_own_action() {
    let mut client = Client::default();
    let source = "npa m\nport 1 : !a !b\ninit s\ns -> t : !a @ 1/4, !b @ 3/4\npath s !a t";
    for activity in ["global", "local"] {
        let link = open_model(&mut client, source, activity);
        let scene = client.show(&link, u32::MAX).scene;
        assert_eq!(list_arrows(&scene, Mark::Lit), [(0, 1, "!a @ 1/4".to_owned())]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_export_has_every_label_in_full() {
    let long = "w".repeat(45);
    let names: Vec<_> = ('a'..='t').map(|letter| format!("{long}{letter}")).collect();
    let state = format!("{long}z");
    let label_with = |suffix: &str| {
        names.iter().map(|name| format!("{name}{suffix}")).collect::<Vec<_>>().join(", ")
    };
    let inputs = names.iter().map(|name| format!("!{name} @ 1/20")).collect::<Vec<_>>().join(", ");
    let port = format!("port 1 : !{}", names.join(" !"));
    for (source, activity) in [
        (format!("lts m\n{state} -> t : {}", label_with("")), "stutter/refine"),
        (format!("kripke m\n{state} : {{{}}}\n{state} -> t", label_with("")), "stutter/refine"),
        (format!("mealy m\n{state} -> t : {}", label_with(" / 0")), "sequences/ads"),
        (format!("timed m\n{state} -> t : {}", label_with(" [x < 1]")), "timed/determinise"),
        (format!("plts m\n{state} -> t : {}", label_with(" @ 1/20")), ""),
        (format!("npa m\n{port}\n{state} -> t : {inputs}"), "coordination/global"),
        (format!("mdp m\n{state} -> t : {}", label_with(" reward 1")), "coordination/values"),
    ] {
        for (activity, format) in
            [("", "svg"), (activity, "svg"), (activity, "tikz"), (activity, "beamer")]
        {
            let exported = export_text(&source, activity, format);
            for name in names.iter().chain([&state]) {
                assert!(exported.contains(name), "{name} in {activity} as {format}:\n{source}");
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_export_does_not_change_what_the_page_shows() {
    let mut client = Client::default();
    let source = "lts m\ns -> t : a, b, c, d, e, f";
    let request =
        json!({"task": "figure", "as": "svg", "source": source, "activity": "stutter/refine"});
    client.ask::<FigureResult>(&request).unwrap();
    let mut link = client.open("activity=stutter/refine");
    link.run.input.source = source.into();
    assert_eq!(list_arrows(&client.show(&link, 0).scene, Mark::Plain)[0].2, "a, b, c, d, +2");
}

#[wasm_bindgen_test(unsupported = test)]
fn an_exported_mdp_states_its_usual_reward_and_its_faults() {
    let exported = export_text(&text("controller"), "", "svg");
    assert!(exported.contains("else−0.01") && exported.contains("s9fault"), "{exported}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_machine_with_a_large_table_and_few_transitions_is_drawn() {
    // 40 states times 3,000 inputs.
    let lines = (0..3000).map(|input| format!("s{} -> s0 : i{input} / 0\n", input % 40));
    let exported = export_text(&format!("mealy m\n{}", lines.collect::<String>()), "", "svg");
    assert_eq!(exported.matches("/0").count(), 3000);
}
