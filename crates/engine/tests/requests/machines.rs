//! The distinguishing-sequences topic.

mod captions;
mod kiss2;
mod reference;
mod solutions;

use std::collections::BTreeMap;

use model::random::{self, Random};
use protocol::{Link, Mode, Request, Verdict};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;
use crate::by_hand::{any_choice, assert_solvable};
use crate::watching::assert_complete;

fn task(example: &str, mut request: Value) -> Value {
    let mut client = Client::default();
    request["source"] = client.open(&format!("example={example}")).run.input.source.into();
    client.ask(&request).unwrap()
}

fn caption(fragment: &str) -> String {
    let mut client = Client::default();
    let link = client.open(fragment);
    client.show(&link, link.step).scene.caption.plain()
}

#[wasm_bindgen_test(unsupported = test)]
fn the_figures_have_their_known_values() {
    for (example, depth, length) in [
        ("m1", Some(3), Some(4)),
        ("adaptive_only", Some(3), None),
        ("completion_misleads", None, None),
        ("handshake", None, None),
    ] {
        let (ads, pds) = (
            task(example, json!({ "task": "ads", "shortest": true })),
            task(example, json!({ "task": "pds" })),
        );
        assert_eq!(
            (ads["exists"].as_bool(), ads["depth"].as_u64()),
            (Some(depth.is_some()), depth)
        );
        assert_eq!(
            (pds["exists"].as_bool(), pds["inputs"].as_array().map(Vec::len)),
            (Some(length.is_some()), length)
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_budget_that_runs_out_never_says_no() {
    for request in [
        json!({ "task": "ads", "shortest": true, "budget": 0 }),
        json!({ "task": "pds", "budget": 0 }),
    ] {
        assert_eq!(task("m1", request)["exists"], Value::Null);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_activities_say_what_the_paper_shows() {
    for (fragment, expected) in [
        ("example=completion_misleads&step=last", "sends b in s3"),
        ("example=m1&activity=sequences/reduction&step=last", "is an ADS for M"),
        ("example=completion_misleads&activity=sequences/reduction&step=last", "M has none either"),
        ("example=adaptive_only&step=last", "no PDS. Only an adaptive test"),
        (
            "example=handshake&step=last",
            "syn, ack and fin each merge two of them. The machine is minimal",
        ),
        ("example=m1&activity=sequences/checking&step=last", "fails"),
        ("example=m1&activity=sequences/checking&fault=none&step=last", "passes"),
        (
            "example=card&activity=sequences/guess&mode=do&moves=input read;input pin;impossible",
            "start again",
        ),
        ("example=m1&leaf=s2&step=last", "Only a machine that started in s2"),
        ("example=m1&mode=do&moves=input b", "b is not valid here. It is undefined in s1"),
    ] {
        assert!(caption(fragment).contains(expected), "{}", caption(fragment));
    }
    let splits = [1, 2, 3, 4, 5]
        .map(|number| caption(&format!("example=window&step=split.{number}")))
        .concat();
    assert!(
        ["its outputs differ", "to different parts of", "moves it onto"]
            .iter()
            .all(|kind| splits.contains(kind))
    );
}

fn random_link(client: &mut Client, seed: u64, activity: &str) -> Link {
    let mut random = Random::new(seed);
    let sizes = [1 + random.below(5), 1 + random.below(3), 2 + random.below(2)];
    let mut link = client.open(&format!("activity=sequences/{activity}"));
    link.run.input.source = formats::text::write_machine(&random::machine(&mut random, sizes, 10));
    link
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_of_every_activity_can_be_shown() {
    let mut client = Client::default();
    let topic = client.catalogue().topics.remove(1);
    for activity in topic.activities.iter().map(|entry| &entry.id["sequences/".len()..]) {
        let mut links: Vec<_> = topic
            .examples
            .iter()
            .map(|one| client.open(&format!("example={}&activity=sequences/{activity}", one.id)))
            .collect();
        assert!(links.iter().all(|link| client.frame(link).diagnostics.is_empty()));
        links.extend((0..60).map(|seed| random_link(&mut client, seed, activity)));
        for link in links {
            for step in 0..client.show(&link, 0).steps {
                let shown = client.show(&link, step);
                assert!(
                    shown.notice.is_none() && shown.scene.caption.plain().len() > 25,
                    "{activity}: {:?}",
                    shown.notice
                );
                if ["ads", "pds", "reduction", "completion"].contains(&activity) {
                    assert_complete(&shown.scene);
                }
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn whatever_a_student_does_is_answered_and_the_solution_finishes_from_there() {
    let mut client = Client::default();
    for seed in 0..400 {
        let (activity, task) =
            [("ads", "build"), ("ads", "judge"), ("pds", ""), ("guess", "")][seed as usize % 4];
        let (mut link, mut random) = (random_link(&mut client, seed, activity), Random::new(seed));
        link.run.options.insert("task".into(), task.into());
        link.run.mode = Mode::Do;
        let mut shown = client.show(&link, 0);
        for _ in 0..random.below(8) {
            if shown.scene.turn.is_some() {
                shown = client.play(&mut link, any_choice(&shown, &mut random));
                assert!(
                    shown.notice.is_none() && shown.scene.verdict != Some(Verdict::Solution),
                    "seed {seed}"
                );
            }
        }
        if shown.scene.turn.is_some() {
            assert_solvable(&mut client, link);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_model_of_another_kind_gets_its_own_topic() {
    let mut client = Client::default();
    let link = client.open("example=m1&activity=stutter/refine");
    assert_eq!(client.frame(&link).activity, "sequences/ads");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_batch_of_the_experiment_depends_only_on_its_seed_and_number() {
    let batch = |seed: &str, index| {
        let options = BTreeMap::from([("seed".to_owned(), seed.to_owned())]);
        Client::default()
            .ask::<Vec<u32>>(&Request::Batch {
                activity: "sequences/experiment".into(),
                options,
                index,
            })
            .unwrap()
    };
    assert_eq!(batch("", 0)[..12], [2000, 0, 0, 0, 0, 0, 25, 47, 19, 10, 3, 0]);
    assert!(batch("", 0) != batch("", 4) && batch("", 0) != batch("1", 0));
}
