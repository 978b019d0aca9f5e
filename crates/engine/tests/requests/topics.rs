//! What holds of every topic alike.

use model::random::Random;
use protocol::{FigureFormat, FigureResult, FigureTask, Link, Mode, Request};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;
use crate::by_hand::{any_choice, assert_solvable};
use crate::watching::assert_complete;

/// Examples in each activity that suits them, but for those with tests of their own.
fn links(client: &mut Client) -> Vec<Link> {
    let topics = client.catalogue().topics.into_iter().skip(2);
    let pairs = topics.flat_map(|topic| {
        topic.examples.into_iter().flat_map(move |example| {
            topic
                .activities
                .clone()
                .into_iter()
                .map(move |activity| (example.id.clone(), activity.id))
        })
    });
    let mut links: Vec<_> = pairs
        .map(|(example, activity)| client.open(&format!("example={example}&activity={activity}")))
        .collect();
    for example in ["three_rings", "expansion", "crossing", "vending", "early_choice"] {
        for activity in ["formulas", "why", "game", "traces", "relation"] {
            links.push(client.open(&format!("example={example}&activity=stutter/{activity}")));
        }
    }
    links.retain(|link| client.frame(link).activity == link.run.activity);
    links
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_of_every_example_is_complete_and_each_jump_lands() {
    let mut client = Client::default();
    for link in links(&mut client) {
        // That no guard waits for an action is the very point of one figure.
        assert!(
            client
                .frame(&link)
                .diagnostics
                .iter()
                .all(|one| one.message.starts_with("No guard waits")),
            "{link:?}"
        );
        for step in 0..client.show(&link, 0).steps {
            let scene = client.show(&link, step).scene;
            if scene.phase != "obstacle" {
                assert_complete(&scene);
            }
            for jump in scene.jumps {
                let mut target = link.clone();
                (target.run.activity, target.run.options, target.run.input.model) =
                    (jump.activity, jump.options, Some(jump.model));
                let landed = client.show(&target, jump.step);
                assert!(landed.scene.phase != "obstacle" && landed.notice.is_none());
                assert_eq!(
                    landed.scene.caption.plain().contains("that differs"),
                    target.run.options.contains_key("mark")
                );
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn slides_have_a_glyph_for_every_sign() {
    let (mut client, mut missing) = (Client::default(), std::collections::BTreeSet::new());
    let examples: Vec<_> = client.catalogue().examples().map(|one| one.run.clone()).collect();
    for run in links(&mut client).into_iter().map(|link| link.run).chain(examples) {
        let task = FigureTask { run, output: FigureFormat::Beamer, step: None, last: Some(30) };
        let FigureResult { text } = client.ask(&Request::Figure(task)).unwrap();
        missing.extend(text.split("[U+").skip(1).map(|rest| rest[..4].to_owned()));
    }
    assert_eq!(missing, Default::default());
}

#[wasm_bindgen_test(unsupported = test)]
fn whatever_a_student_does_is_answered_and_can_be_finished() {
    let mut client = Client::default();
    let mut all = links(&mut client);
    for kind in client.catalogue().topics.iter().flat_map(|topic| &topic.exercises) {
        all.extend((0..15).map(|seed| {
            client.open(&format!("exercise={}&seed={seed}&level={}", kind.id, 1 + seed % 3))
        }));
    }
    all.extend(
        (0..9).map(|seed| {
            client.open(&format!("exercise=schedulers/equivalent&task=swap&seed={seed}"))
        }),
    );
    for (seed, mut link) in (0..).zip(all) {
        link.run.mode = Mode::Do;
        let (mut shown, mut random) = (client.show(&link, 0), Random::new(seed));
        for _ in 0..random.below(14) {
            if shown.scene.turn.is_some() {
                shown = client.play(&mut link, any_choice(&shown, &mut random));
                assert!(shown.notice.is_none() && !shown.scene.caption.is_empty(), "{link:?}");
            }
        }
        if shown.scene.turn.is_some() {
            assert_solvable(&mut client, link);
        }
    }
}
