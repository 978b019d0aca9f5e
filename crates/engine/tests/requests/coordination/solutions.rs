//! Every step renders, and Show solution finishes from wherever a student has got to.

use model::random::Random;
use protocol::{Choice, Link, Mode, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use super::models::{RandomMdp, generate_automaton, open_model, randomise_options};
use crate::Client;
use crate::by_hand::{any_choice, assert_solvable};

fn assert_steps_render(client: &mut Client, link: &Link) {
    for step in 0..client.show(link, 0).steps {
        let shown = client.show(link, step);
        let caption = shown.scene.caption.plain();
        assert!(shown.notice.is_none() && caption.len() > 20, "{caption}\n{link:?}");
        assert!(!caption.contains("NaN") && !caption.contains("inf"), "{caption}");
        assert!(!shown.scene.figures.is_empty(), "{link:?}");
    }
}

/// Returns whether the task had a solution to show after some random moves.
fn solve_after_random_moves(client: &mut Client, mut link: Link, random: &mut Random) -> bool {
    link.run.mode = Mode::Do;
    let mut shown = client.show(&link, 0);
    for _ in 0..random.below(5) {
        if shown.scene.turn.is_some() {
            shown = client.play(&mut link, any_choice(&shown, random));
            assert!(shown.notice.is_none() && !shown.scene.caption.is_empty(), "{link:?}");
        }
    }
    let is_open = shown.scene.turn.is_some();
    if is_open {
        assert_solvable(client, link);
    }
    is_open
}

#[wasm_bindgen_test(unsupported = test)]
fn random_automata_can_be_watched_and_solved() {
    let mut client = Client::default();
    let mut solved_count = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed);
        for activity in ["global", "local", "run"] {
            let mut link = open_model(&mut client, &generate_automaton(seed), activity);
            let menus = ["rules", "without", "implementation"];
            randomise_options(&mut client, &mut link, &menus, &mut random);
            assert_steps_render(&mut client, &link);
            solved_count += usize::from(solve_after_random_moves(&mut client, link, &mut random));
        }
    }
    assert!(solved_count > 90, "{solved_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn random_mdps_can_be_watched_and_solved() {
    let mut client = Client::default();
    let mut solved_count = 0;
    for seed in 0..48 {
        let mut random = Random::new(seed);
        let source = RandomMdp::generate(seed, [0.0, 0.5, 0.7, 1.0][seed as usize % 4]).to_text();
        for activity in ["controller", "values"] {
            let mut link = open_model(&mut client, &source, activity);
            randomise_options(&mut client, &mut link, &["update", "implementation"], &mut random);
            assert_steps_render(&mut client, &link);
        }
        for task in ["policy", "update"] {
            let mut link = open_model(&mut client, &source, "values");
            link.run.options.insert("task".into(), task.into());
            solved_count += usize::from(solve_after_random_moves(&mut client, link, &mut random));
        }
    }
    assert!(solved_count > 60, "{solved_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_solution_replaces_several_wrong_actions() {
    let mut client = Client::default();
    let source = "mdp m\ninit s\ns -> t : a, b reward 1\nt -> u : a, b reward 1";
    let mut link = open_model(&mut client, source, "values");
    client.play(&mut link, Choice::new("action", ["a"]));
    let shown = client.play(&mut link, Choice::new("action", ["a"]));
    assert_eq!(shown.scene.verdict, Some(Verdict::Wrong));
    assert_solvable(&mut client, link);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_solution_of_an_update_may_have_more_digits_than_a_typed_number() {
    let mut client = Client::default();
    let source = "mdp m\ndiscount 1e-200\ninit s\ns -> t : a\nt -> u : a reward 1e-200";
    let mut link = open_model(&mut client, source, "values");
    link.run.options.insert("task".into(), "update".into());
    link.run.mode = Mode::Do;
    assert_solvable(&mut client, link);
}
