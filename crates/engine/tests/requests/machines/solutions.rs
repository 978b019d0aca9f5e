//! Every step renders and every solution finishes, on partial machines and with don't-care bits.

use model::random::Random;
use protocol::{Choice, Mode};
use wasm_bindgen_test::wasm_bindgen_test;

use super::reference::open_random_machine;
use crate::Client;
use crate::by_hand::{any_choice, assert_solvable};

#[wasm_bindgen_test(unsupported = test)]
fn show_solution_finishes_every_task_after_any_moves() {
    let mut client = Client::default();
    for seed in 0..120 {
        for settings in ["ads&task=build", "ads&task=judge", "pds", "guess"] {
            let (mut link, _) = open_random_machine(&mut client, seed, settings);
            link.run.mode = Mode::Do;
            let mut random = Random::new(seed);
            let mut shown = client.show(&link, 0);
            for _ in 0..random.below(5) {
                if shown.scene.turn.is_some() {
                    shown = client.play(&mut link, any_choice(&shown, &mut random));
                }
            }
            if shown.scene.turn.is_none() {
                continue;
            }
            for _ in 0..2 {
                let hint = client.play(&mut link, Choice::plain("hint")).scene.caption;
                assert!(!hint.is_empty(), "seed {seed}, {settings}");
            }
            assert_solvable(&mut client, link);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_watched_step_renders_with_dont_care_bits() {
    let mut client = Client::default();
    let activities = [
        "ads",
        "ads&method=least-depth",
        "pds",
        "pds&method=greedy",
        "guess",
        "alternatives",
        "reduction",
        "completion",
        "checking",
        "benchmarks",
    ];
    for seed in (1..80).step_by(2) {
        for settings in activities {
            let (link, _) = open_random_machine(&mut client, seed, settings);
            for step in 0..client.show(&link, 0).steps {
                let shown = client.show(&link, step);
                assert_eq!(shown.notice, None, "seed {seed}, {settings}");
                assert!(shown.scene.caption.plain().len() > 25, "seed {seed}, {settings}");
            }
        }
    }
}
