use model::random::Random;
use protocol::{Choice, Link, Mode, Picking, Score, Shown, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::watching::open_random_pair;
use crate::{ACTIVITIES, Client};

fn after(moves: &str) -> Shown {
    let mut client = Client::default();
    let link = client.open(&format!("example=three_rings&mode=do&moves={moves}"));
    client.show(&link, link.step)
}

const FIRST: &str = "block s1; target u1; mark s1 s2 s2' s3;";

#[wasm_bindgen_test(unsupported = test)]
fn other_splitters_are_accepted() {
    let shown = after(
        "block s3'; target u3; mark s1 s2 s2' s3; block s2; target s3'; mark s3; \
         block v1; target s3; mark v3; block u3; target v3; mark u3; stable",
    );
    assert_eq!(shown.score, Some(Score { finished: true, ..Score::default() }));
    assert!(shown.scene.caption.plain().contains("7 classes"));
}

/// Only the choice of C is free in this example: each round, exactly one block can be split.
#[wasm_bindgen_test(unsupported = test)]
fn three_rings_has_one_order_of_splits() {
    let rounds = ["", FIRST, "block s1; target s3'; mark s3;", "block v1; target s3; mark v3;"];
    for (round, splittable) in ["s1", "s1", "v1", "u1"].into_iter().enumerate() {
        for block in ["s1", "u1", "v1"] {
            let splits = ["s1", "s3", "s3'", "u1", "u3", "v1", "v3"].iter().any(|target| {
                let moves = format!("{} block {block}; target {target}", rounds[..=round].concat());
                after(&moves).scene.verdict == Some(Verdict::Right)
            });
            assert_eq!(splits, block == splittable);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn each_wrong_move_is_explained() {
    for (moves, expected) in [
        ("stable", "s1 and s3′ still share a block"),
        ("block u1; target v1", "Every state of B2 can reach B3"),
        ("block s1; target v1", "No state of B1 has a step into B3"),
        ("block s1; target s2", "cannot split itself"),
        (
            "block s1; target u1; mark s1 s2' s3",
            "You left out s2, which can reach B2 without first leaving B1: s2 → s2′ → u2",
        ),
        ("block s1; target u1; mark s1 s2 s2' s3 s3'", "s3′ would need to get to a step into B2"),
        ("block s1; target u1; mark s1 v1", "v1 is not in B1"),
        (&format!("{FIRST} block s3'"), "one state cannot be split"),
    ] {
        let scene = after(moves).scene;
        assert_eq!(scene.verdict, Some(Verdict::Wrong));
        assert!(scene.caption.plain().contains(expected), "{}", scene.caption.plain());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_choice_that_no_longer_applies_stops_the_replay() {
    let shown = after("block s1; target gone; mark s3'");
    assert_eq!((shown.step, shown.steps), (1, 2));
    assert!(shown.notice.unwrap().starts_with("Move 2 no longer fits"));
}

/// Any choice that the page could send at this turn.
pub fn any_choice(shown: &Shown, random: &mut Random) -> Choice {
    let turn = shown.scene.turn.as_ref().unwrap();
    let figure = shown.scene.figures.iter().find(|figure| figure.pickable);
    let names: Vec<_> = figure
        .iter()
        .flat_map(|figure| &figure.picture.shapes)
        .filter_map(|shape| shape.name.clone())
        .collect();
    let buttons: Vec<_> =
        turn.buttons.iter().filter(|button| button.choice.verb != "solve").collect();
    match &turn.picking {
        Picking::One { verb } if random.percent(75) || buttons.is_empty() => {
            Choice::new(verb, [random.pick(&names)])
        }
        Picking::Many { verb } if random.percent(85) || buttons.is_empty() => {
            Choice::new(verb, names.iter().filter(|_| random.percent(25)))
        }
        Picking::Typed { verb, .. } if random.percent(75) || buttons.is_empty() => {
            Choice::new(verb, [*random.pick(&["1/2", "0", "-2", "a", "", "(", "true"])])
        }
        _ => random.pick(&buttons).choice.clone(),
    }
}

pub fn assert_solvable(client: &mut Client, mut link: Link) {
    let mistakes = client.show(&link, 0).score.unwrap().mistakes;
    let steps = client.play(&mut link, Choice::plain("solve")).steps;
    let last = client.show(&link, steps - 1);
    let score = last.score.unwrap();
    assert!(score.finished && score.revealed && score.mistakes == mistakes);
    assert_eq!((last.notice, last.scene.verdict), (None, Some(Verdict::Solution)));
}

#[wasm_bindgen_test(unsupported = test)]
fn whatever_a_student_does_is_answered_and_the_solution_finishes_from_there() {
    let mut client = Client::default();
    for seed in 0..240 {
        let activity = ACTIVITIES[seed as usize % 4];
        let (mut link, mut random) = (client.random(seed, activity), Random::new(seed));
        let equivalences: &[&str] = match activity {
            "refine" => &["strong", "stutter"],
            _ => &["strong", "stutter", "stutter-div"],
        };
        link.run.options.insert("equivalence".into(), random.pick(equivalences).to_string());
        link.run.mode = Mode::Do;
        let mut shown = client.show(&link, 0);
        for _ in 0..random.below(25) {
            if shown.scene.turn.is_some() {
                shown = client.play(&mut link, any_choice(&shown, &mut random));
                assert!(shown.notice.is_none() && !shown.scene.caption.is_empty(), "seed {seed}");
            }
        }
        if shown.scene.turn.is_some() {
            assert_solvable(&mut client, link);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_solution_of_every_logic_task_finishes_from_any_position() {
    let mut client = Client::default();
    for seed in 0..320 {
        let activity = ["formulas", "why", "game", "relation"][seed as usize % 4];
        let (mut link, mut random) =
            (open_random_pair(&mut client, seed, activity), Random::new(seed));
        link.run.mode = Mode::Do;
        let mut shown = client.show(&link, 0);
        assert!(shown.scene.turn.is_some(), "seed {seed}");
        for _ in 0..random.below(8) {
            if shown.scene.turn.is_some() {
                shown = client.play(&mut link, any_choice(&shown, &mut random));
                assert!(shown.notice.is_none() && !shown.scene.caption.is_empty(), "seed {seed}");
            }
        }
        if shown.scene.turn.is_some() {
            assert_solvable(&mut client, link);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_seed_gives_an_exercise_that_can_be_solved() {
    let mut client = Client::default();
    for kind in client.catalogue().exercises() {
        for level in 1..=3 {
            let links: Vec<_> = (0..12)
                .map(|seed| client.open(&format!("exercise={}&level={level}&seed={seed}", kind.id)))
                .collect();
            assert!(links.windows(2).all(|pair| pair[0].run != pair[1].run));
            for link in links {
                assert_eq!(client.frame(&link).diagnostics, []);
                assert_solvable(&mut client, link);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_seed_gives_the_same_picture_everywhere() {
    let mut client = Client::default();
    let link = client.open("exercise=stutter/refine&level=1&seed=7");
    assert_eq!(client.show(&link, 0).scene.figures[0].picture.bounds, [-22, -22, 392, 223]);
}
