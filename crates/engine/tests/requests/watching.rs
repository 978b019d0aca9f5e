use std::collections::BTreeMap;

use model::random::Random;
use protocol::{ControlKind, Link, PanelBody, Role, Scene};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{ACTIVITIES, Client};

/// With `ACTIVITIES`, all those of the stutter topic.
pub const LOGIC_ACTIVITIES: [&str; 5] = ["formulas", "why", "game", "traces", "relation"];

/// A random system in an activity about a pair of states, with random options.
pub fn open_random_pair(client: &mut Client, seed: u64, activity: &str) -> Link {
    let (mut link, mut random) = (client.random(seed, activity), Random::new(seed));
    // The choices of the later controls depend on `with`.
    for name in ["with", "first", "second", "equivalence", "traces"] {
        let control =
            client.show(&link, 0).controls.into_iter().find(|control| control.name == name);
        if let Some(ControlKind::Select(choices)) = control.map(|control| control.kind) {
            link.run.options.insert(name.into(), random.pick(&choices).0.clone());
        }
    }
    link
}

/// A step says something, marks a line of its code, and keys each shape once.
pub fn assert_complete(scene: &Scene) {
    assert!(scene.caption.plain().len() > 25, "{}", scene.caption.plain());
    let is_marked = |body: &PanelBody| matches!(body, PanelBody::Code { current: Some(_), .. });
    assert!(scene.panels.iter().any(|panel| is_marked(&panel.body)));
    assert!(!scene.figures.is_empty());
    for figure in &scene.figures {
        let mut keys: Vec<_> = figure.picture.shapes.iter().map(|shape| &shape.key).collect();
        keys.sort();
        assert!(keys.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_of_every_example_is_complete_and_no_state_moves() {
    let mut client = Client::default();
    for example in &client.catalogue().topics[0].examples {
        for activity in ACTIVITIES {
            let link = client.open(&format!("example={}&activity=stutter/{activity}", example.id));
            assert_eq!(client.frame(&link).diagnostics, []);
            let mut places = BTreeMap::new();
            for step in 0..client.show(&link, 0).steps {
                let scene = client.show(&link, step).scene;
                assert_complete(&scene);
                for figure in scene.figures {
                    for state in
                        figure.picture.shapes.into_iter().filter(|shape| shape.role == Role::State)
                    {
                        let first = places
                            .entry((figure.key.clone(), state.key))
                            .or_insert(state.path.clone());
                        assert_eq!(*first, state.path);
                    }
                }
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_of_random_systems_is_complete() {
    let mut client = Client::default();
    for seed in 0..200 {
        let link = client.random(seed, ACTIVITIES[seed as usize % 4]);
        (0..client.show(&link, 0).steps)
            .for_each(|step| assert_complete(&client.show(&link, step).scene));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_of_the_logic_activities_is_complete() {
    let mut client = Client::default();
    let activity_count = client.catalogue().topics[0].activities.len();
    assert_eq!(activity_count, ACTIVITIES.len() + LOGIC_ACTIVITIES.len());
    for seed in 0..250 {
        let link = open_random_pair(&mut client, seed, LOGIC_ACTIVITIES[seed as usize % 5]);
        for step in 0..client.show(&link, 0).steps {
            let shown = client.show(&link, step);
            assert_eq!(shown.notice, None, "seed {seed}");
            assert_complete(&shown.scene);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_model_gets_sizes_a_table_and_downloads() {
    let mut client = Client::default();
    let mut link = client.open("activity=stutter/refine&format=aut&find=299");
    let chain: String = (0..299).map(|state| format!("({state},tau,{})\n", state + 1)).collect();
    link.run.input.source = format!("des (0,300,301)\n{chain}(299,a,300)");
    let shown = client.show(&link, 0);
    assert!(shown.scene.caption.plain().contains("301 states and 300 transitions"));
    let PanelBody::Table { rows, .. } = &shown.scene.sheets[0].body else { panic!() };
    let cells: Vec<_> = rows[0].cells.iter().map(|cell| cell.plain()).collect();
    assert!(rows.len() == 1 && cells[1] == "300" && cells[2].starts_with("299, 0, 1"));
    let request = protocol::Request::Download { run: link.run, id: shown.downloads[1].id.clone() };
    let file = client.0.run(&serde_json::to_string(&request).unwrap(), None, &|_| {});
    assert_eq!(file.unwrap(), "des (0,1,2)\n(0,\"a\",1)\n");
}

#[wasm_bindgen_test(unsupported = test)]
fn inequivalence_is_traced_to_a_plain_difference() {
    let mut client = Client::default();
    for (fragment, expected) in [
        (
            "example=vending&step=stutter",
            "moves t1 → t2 on τ, s1 cannot match that. Suppose that it stays where it is. Then s1 \
             can do coffee as its next visible action, by s1 → s2 → s0, and t2 cannot.",
        ),
        (
            "example=crossing&step=strong",
            "stop can step to a state labelled {green}, by stop → go, and r1 cannot.",
        ),
        ("example=alternating_bit&step=last", "can take silent steps forever"),
        ("example=three_rings&activity=stutter/compare&step=last", "and [s3] cannot"),
    ] {
        let link = client.open(fragment);
        let caption = client.show(&link, link.step).scene.caption.plain();
        assert!(caption.contains(expected), "{caption}");
    }
}
