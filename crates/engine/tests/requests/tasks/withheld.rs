//! While feedback is withheld, the frame after an answer does not tell how good it was.

use model::random::Random;
use protocol::{Choice, Feedback, Link, Picking, Rich, Scene, Shown, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use super::{CASES, Player, append_move, describe_run, draw_move};
use crate::Client;

const MAX_PROMPTS: usize = 6;
const ANSWERS_PER_PROMPT: usize = 4;

fn is_recorded(shown: &Shown) -> bool {
    shown.scene.caption.plain().starts_with("Recorded: ")
}

/// All that a student sees, apart from their own answer in the caption.
fn get_visible_parts(shown: &Shown) -> (Scene, u32, u32) {
    let caption = shown.scene.caption.plain();
    let ending = Rich::from(caption.rsplit(". ").next().unwrap());
    (Scene { caption: ending, ..shown.scene.clone() }, shown.steps, shown.accepted_move_count)
}

fn offers_change(shown: &Shown) -> bool {
    let mut buttons = shown.scene.turn.iter().flat_map(|turn| &turn.buttons);
    buttons.any(|button| button.choice.verb == "retract")
}

fn open_withheld(address: &str) -> Link {
    let mut link = Client::default().open(&format!("{address}&mode=do"));
    link.run.feedback = Feedback::Withheld;
    link
}

/// Compares the frames after random answers to the prompt of `asked` with `expected`, the frame
/// after the solution's. Returns the number of wrong answers that were compared.
fn compare_answers(
    player: &mut Player,
    link: &Link,
    [asked, expected]: [&Shown; 2],
    random: &mut Random,
) -> usize {
    let mut wrong_count = 0;
    for _ in 0..ANSWERS_PER_PROMPT {
        let link = append_move(link, draw_move(asked, random));
        let shown = player.show_last(&link);
        let run = describe_run(&link);
        assert!(matches!(shown.scene.verdict, None | Some(Verdict::Noted)), "{run}");
        let is_wrong = shown.score.unwrap().mistakes > asked.score.unwrap().mistakes;
        assert!(is_recorded(&shown) || !is_wrong, "{run}");
        if !is_recorded(&shown) {
            continue;
        }
        // An answer can be changed only where the end of the task says nothing about it.
        assert_eq!(offers_change(&shown), offers_change(expected), "{run}");
        // Another right answer may lead to other prompts, unless these stand alone.
        if is_wrong || shown.is_series {
            assert!(get_visible_parts(&shown) == get_visible_parts(expected), "{run}");
            wrong_count += usize::from(is_wrong);
        }
    }
    wrong_count
}

#[wasm_bindgen_test(unsupported = test)]
fn a_wrong_answer_gives_the_frame_of_the_right_one_in_every_task() {
    let mut player = Player::default();
    let mut wrong_count = 0;
    for (seed, case) in (0..).zip(CASES.iter()).filter(|(_, case)| case.has_goal) {
        let mut random = Random::new(seed);
        let mut link = case.start(Feedback::Withheld);
        let mut asked = player.show_last(&link);
        while !asked.score.unwrap().finished && link.run.choices.len() < MAX_PROMPTS {
            let next_link = append_move(&link, player.get_solution_move(&link, &asked));
            let expected = player.show_last(&next_link);
            if expected.tries.unwrap().steps > asked.tries.unwrap().steps {
                wrong_count +=
                    compare_answers(&mut player, &link, [&asked, &expected], &mut random);
            }
            (link, asked) = (next_link, expected);
        }
    }
    assert!(wrong_count > 500, "{wrong_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_rounded_probability_is_recorded_like_any_other_answer() {
    let mut player = Player::default();
    let link = open_withheld("exercise=schedulers/probability&level=2&seed=1");
    let asked = player.show_last(&link);
    let turn = asked.scene.turn.clone().unwrap();
    assert!(turn.prompt.plain().ends_with("Give it exactly, without rounding."));
    let exact = player.get_solution_move(&link, &asked);
    let rounded = append_move(&link, Choice::new("answer", ["0.58"]));
    let expected = player.show_last(&append_move(&link, exact.clone()));
    let shown = player.show_last(&rounded);
    assert!(get_visible_parts(&shown) == get_visible_parts(&expected));
    assert_eq!(shown.scene.caption.plain(), "Recorded: 0.58. That was the last.");
    assert_eq!(shown.tries.unwrap().first, 0);

    let mut released = rounded.clone();
    released.run.feedback = Feedback::Released;
    let scene = player.show(&released, 1).scene;
    assert!(scene.verdict == Some(Verdict::Wrong) && scene.caption.plain().contains("is close"));

    // Version 1 stored the second try that it allowed.
    assert_eq!(player.show_last(&append_move(&rounded, exact)).tries, expected.tries);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_bellman_update_accepts_the_precision_that_its_prompt_states() {
    let mut player = Player::default();
    let model = "mdp m%0Ainit s%0As -> t : go reward 2/3";
    let link = open_withheld(&format!("activity=coordination/values&task=update&text={model}"));
    let turn = player.show_last(&link).scene.turn.unwrap();
    assert!(matches!(turn.picking, Picking::Typed { .. }));
    assert!(turn.prompt.plain().ends_with("rounded to three decimals."));
    for (answer, mistake_count) in [("2/3", 0), ("0.667", 0), ("0.6667", 0), ("0.67", 1)] {
        let shown = player.show_last(&append_move(&link, Choice::new("answer", [answer])));
        assert_eq!(shown.score.unwrap().mistakes, mistake_count, "{answer}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_move_without_a_verdict_is_not_assessed() {
    let mut player = Player::default();
    let merging = "mealy m%0Ap -> p : a / 0, b / 0%0Aq -> p : a / 0, b / 1";
    for (address, assessment) in [
        (&*format!("activity=sequences/guess&text={merging}&moves=input a"), "never be told apart"),
        ("exercise=schedulers/distinguish&level=2&seed=1&moves=wait", "still agree"),
    ] {
        let mut link = open_withheld(address);
        assert!(!player.show_last(&link).scene.caption.plain().contains(assessment), "{address}");
        link.run.feedback = Feedback::Counted;
        assert!(player.show_last(&link).scene.caption.plain().contains(assessment), "{address}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_cannot_be_changed_once_the_end_of_the_task_has_revealed_the_right_one() {
    let mut player = Player::default();
    let machine = "mealy m%0Ap -> p : a / 0%0Aq -> p : a / 0";
    for activity in ["ads", "pds"] {
        let address = format!("activity=sequences/{activity}&text={machine}&moves=input a");
        let link = open_withheld(&address);
        let shown = player.show_last(&link);
        assert!(shown.score.unwrap().finished && !offers_change(&shown), "{activity}");
        // Version 1 offered the change, and what it stored keeps its marks.
        let link =
            append_move(&append_move(&link, Choice::plain("retract")), Choice::plain("none"));
        assert_eq!(player.show_last(&link).tries.unwrap().first, 1, "{activity}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_table_that_only_describes_the_model_stays() {
    let mut player = Player::default();
    let link = open_withheld("exercise=sequences/valid&level=2&seed=1&moves=valid");
    assert!(player.show_last(&link).scene.panels.iter().any(|panel| panel.id == "transitions"));
}
