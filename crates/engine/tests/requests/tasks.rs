//! Every task, on every example and generated exercise, with random right and wrong moves.

mod withheld;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use labs::Workbench;
use model::random::Random;
use protocol::{
    Choice, ControlKind, Feedback, Link, Mode, Picking, Role, Shown, Tries, Turn, Verdict,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

/// Each task must get this many wrong moves in each feedback mode, within `MAX_EXTRA_RUNS`.
const MIN_MISTAKES: u32 = 3;
const MAX_EXTRA_RUNS: usize = 80;
/// A run with more moves than this does not finish.
const MAX_RUN_MOVES: usize = 200;
/// The options that select another task, or other rules for it.
const TASK_OPTIONS: [&str; 4] = ["task", "equivalence", "of", "implementation"];

/// One task on one model.
pub struct Case {
    /// The address that opens it.
    pub address: String,
    /// Its activity and its `task` option, such as `coordination/values update`.
    pub task: String,
    pub link: Link,
    pub has_goal: bool,
}

impl Case {
    fn open(client: &mut Client, address: String) -> Option<(Self, Shown)> {
        let mut link = client.open(&address);
        link.run.mode = Mode::Do;
        let frame = client.frame(&link);
        let shown = frame.shown.filter(|_| frame.activity == link.run.activity)?;
        let buttons = &shown.scene.turn.as_ref()?.buttons;
        let has_goal = buttons.iter().any(|button| button.choice.verb == "solve");
        let variant = shown.controls.iter().find(|control| control.name == "task");
        let task = format!("{} {}", link.run.activity, variant.map_or("", |task| &task.value));
        Some((Self { address, task, link, has_goal }, shown))
    }

    fn start(&self, feedback: Feedback) -> Link {
        let mut link = self.link.clone();
        link.run.feedback = feedback;
        link
    }
}

/// Each exercise at each level, and each task of each example with each value of `TASK_OPTIONS`.
pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| list_cases(&mut Client::default()));

fn list_cases(client: &mut Client) -> Vec<Case> {
    let mut cases = Vec::new();
    for topic in client.catalogue().topics {
        for kind in &topic.exercises {
            for level in 1..=3 {
                let address = format!("exercise={}&level={level}&seed=1", kind.id);
                cases.push(Case::open(client, address).expect("an exercise has a task").0);
            }
        }
        for example in &topic.examples {
            for activity in &topic.activities {
                let address = format!("example={}&activity={}", example.id, activity.id);
                let Some((case, shown)) = Case::open(client, address.clone()) else { continue };
                cases.push(case);
                for option in list_other_options(&shown) {
                    let variant = Case::open(client, format!("{address}&{option}"));
                    cases.extend(variant.map(|(case, _)| case));
                }
            }
        }
    }
    // The first task of this activity needs a choice of actions, which not every example has.
    let address = "example=wait_or_send&activity=coordination/values&task=update";
    cases.push(Case::open(client, address.to_owned()).expect("the example has a task").0);
    cases
}

fn list_other_options(shown: &Shown) -> Vec<String> {
    let mut options = Vec::new();
    for control in shown.controls.iter().filter(|control| TASK_OPTIONS.contains(&&*control.name)) {
        let ControlKind::Select(values) = &control.kind else { continue };
        let others = values.iter().filter(|(value, _)| *value != control.value).take(2);
        options.extend(others.map(|(value, _)| format!("{}={value}", control.name)));
    }
    options
}

/// Gets frames without their JSON, which would take most of these tests' time.
#[derive(Default)]
struct Player(Workbench);

impl Player {
    fn show(&mut self, link: &Link, step: u32) -> Shown {
        let frame = self.0.show(&Link { step, ..link.clone() }, false, &|_| {}).unwrap();
        frame.shown.unwrap_or_else(|| panic!("{:?}", frame.diagnostics))
    }

    fn show_last(&mut self, link: &Link) -> Shown {
        let shown = self.show(link, u32::MAX);
        assert_eq!(shown.notice, None, "{}", describe_run(link));
        shown
    }

    /// The move that the engine would make next, in the task as `shown` has it.
    fn get_solution_move(&mut self, link: &Link, shown: &Shown) -> Choice {
        let mut link = link.clone();
        let mut step = shown.steps;
        if link.run.feedback == Feedback::Withheld {
            // The released run has one more step after each mistake, and then the solution.
            link.run.feedback = Feedback::Released;
            step += shown.score.unwrap().mistakes;
        } else {
            link.run.choices.push(Choice::plain("solve"));
        }
        let moves = self.show(&link, step).solution_moves;
        moves.into_iter().next().unwrap_or_else(|| panic!("no solution: {}", describe_run(&link)))
    }
}

fn describe_run(link: &Link) -> String {
    let run = &link.run;
    let heading = run.input.source.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
    format!(
        "{} on {heading}, {:?}, {:?}, {:?}",
        run.activity, run.options, run.feedback, run.choices
    )
}

fn append_move(link: &Link, choice: Choice) -> Link {
    let mut link = link.clone();
    link.run.choices.push(choice);
    link
}

/// A move that the page could send at this turn. A typed one is readable most of the time.
fn draw_move(shown: &Shown, random: &mut Random) -> Choice {
    let turn = shown.scene.turn.as_ref().unwrap();
    let figures = shown.scene.figures.iter().filter(|figure| figure.pickable);
    let shapes = figures.flat_map(|figure| &figure.picture.shapes);
    let states = shapes.filter(|shape| shape.role == Role::State);
    let names: Vec<_> = states.filter_map(|shape| shape.name.clone()).collect();
    let buttons: Vec<_> = turn
        .buttons
        .iter()
        .filter(|button| !["solve", "hint"].contains(&&*button.choice.verb))
        .collect();
    let uses_button = !buttons.is_empty() && random.percent(40);
    match &turn.picking {
        Picking::One { verb } if !uses_button && !names.is_empty() => {
            Choice::new(verb, [random.pick(&names)])
        }
        Picking::Many { verb } => Choice::new(verb, names.iter().filter(|_| random.percent(30))),
        Picking::Typed { verb, .. } if !uses_button => Choice::new(verb, [draw_text(verb, random)]),
        _ => random.pick(&buttons).choice.clone(),
    }
}

fn draw_text(verb: &str, random: &mut Random) -> &'static str {
    let texts: &[&str] = match verb {
        "answer" => &["1/2", "0", "-2", "0.58", "0.333", "7", "("],
        "formula" => &["true", "false", "! true", "("],
        "relation" => &["", "(", "no_such_state"],
        "guard" => &["x < 1", "x >= 0", "1 <= x < 3", "("],
        "trace" => &["0", "1.5", "("],
        _ => panic!("add texts for the verb {verb}"),
    };
    random.pick(texts)
}

fn assert_distinct_buttons(turn: &Turn, link: &Link) {
    for (index, button) in turn.buttons.iter().enumerate() {
        let mut earlier = turn.buttons[..index].iter();
        let twin =
            earlier.find(|other| other.choice == button.choice || other.label == button.label);
        assert_eq!(twin, None, "{}", describe_run(link));
    }
}

/// Which moves of a run are random. The others are the solution's.
#[derive(Clone, Copy)]
enum Strategy {
    /// Most of the first few.
    Mixed,
    /// All up to the first mistake, and none of them starts again.
    UntilMistake,
}

impl Strategy {
    fn draw_move(self, shown: &Shown, random: &mut Random) -> Option<Choice> {
        let mut choice = draw_move(shown, random);
        let turn = shown.scene.turn.as_ref().unwrap();
        // In Find the race, a mistake is a run in which nobody hurries.
        if matches!(self, Self::UntilMistake)
            && turn.picking == Picking::Nothing
            && random.percent(60)
        {
            choice = turn.buttons[0].choice.clone();
        }
        let is_used = match self {
            Self::Mixed => shown.step < 8 && random.percent(65),
            Self::UntilMistake => {
                shown.step < 60 && shown.score.unwrap().mistakes == 0 && choice.verb != "again"
            }
        };
        is_used.then_some(choice)
    }
}

/// Plays to the end. Returns the finished run and its last step.
fn play_run(
    player: &mut Player,
    mut link: Link,
    random: &mut Random,
    strategy: Strategy,
) -> (Link, Shown) {
    let mut shown = player.show_last(&link);
    while !shown.score.unwrap().finished {
        assert!(link.run.choices.len() < MAX_RUN_MOVES, "no end: {}", describe_run(&link));
        assert_distinct_buttons(shown.scene.turn.as_ref().unwrap(), &link);
        let random_move = strategy.draw_move(&shown, random);
        let is_random = random_move.is_some();
        let choice = random_move.unwrap_or_else(|| player.get_solution_move(&link, &shown));
        let mistake_count = shown.score.unwrap().mistakes;
        link.run.choices.push(choice);
        shown = player.show_last(&link);
        let is_accepted = shown.score.unwrap().mistakes == mistake_count;
        assert!(is_random || is_accepted, "the solution is wrong: {}", describe_run(&link));
    }
    (link, shown)
}

/// Plays every case at random, and passes each finished run to `check`. A task whose mistakes come
/// only at the end of many moves gets longer runs, until it has had `MIN_MISTAKES`.
fn play_random_runs(feedback: Feedback, mut check: impl FnMut(&mut Player, &Link, &Shown)) {
    let mut player = Player::default();
    let mut random = Random::new(feedback as u64);
    let mut count_mistakes = |case: &Case, strategy| {
        let (link, shown) = play_run(&mut player, case.start(feedback), &mut random, strategy);
        check(&mut player, &link, &shown);
        shown.score.unwrap().mistakes
    };
    let mut mistake_counts = BTreeMap::new();
    for case in CASES.iter() {
        let mistake_count = count_mistakes(case, Strategy::Mixed);
        if case.has_goal {
            *mistake_counts.entry(&case.task).or_insert(0) += mistake_count;
        }
    }
    for (task, mut mistake_count) in mistake_counts {
        let own_cases = CASES.iter().filter(|case| case.task == *task && case.has_goal);
        for case in own_cases.cycle().take(MAX_EXTRA_RUNS) {
            if mistake_count < MIN_MISTAKES {
                mistake_count += count_mistakes(case, Strategy::UntilMistake);
            }
        }
        assert!(mistake_count >= MIN_MISTAKES, "{task} had {mistake_count} wrong moves");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_task_finishes_after_random_moves_in_the_lab() {
    play_random_runs(Feedback::Free, |_, _, shown| assert_eq!(shown.tries, None));
}

#[wasm_bindgen_test(unsupported = test)]
fn every_task_finishes_after_random_moves_with_immediate_feedback() {
    play_random_runs(Feedback::Counted, |_, link, shown| {
        let tries = shown.tries.unwrap();
        assert_eq!(
            (tries.first + tries.late, tries.left),
            (tries.steps, 0),
            "{}",
            describe_run(link)
        );
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn every_task_finishes_after_random_moves_with_feedback_withheld_and_is_released_as_recorded() {
    play_random_runs(Feedback::Withheld, |player, link, withheld| {
        // The last answer changes nothing in the pictures, right or wrong.
        let last_asked = player.show(link, withheld.step - 1).scene;
        assert!(withheld.scene.figures == last_asked.figures, "{}", describe_run(link));
        assert_eq!(withheld.scene.verdict, None);

        let mut link = link.clone();
        link.run.feedback = Feedback::Released;
        let released = player.show_last(&link);
        let mistake_count = withheld.score.unwrap().mistakes;
        assert_eq!(
            (released.tries, released.score, released.steps),
            (withheld.tries, withheld.score, withheld.steps + mistake_count),
            "{}",
            describe_run(&link)
        );
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn the_solution_of_every_task_earns_full_marks() {
    let mut player = Player::default();
    for case in CASES.iter().filter(|case| case.has_goal) {
        let mut link = case.start(Feedback::Withheld);
        let step_count = player.show_last(&link).tries.unwrap().left;
        let released = case.start(Feedback::Released);
        for step in 1..player.show_last(&released).steps {
            link.run.choices.extend(player.show(&released, step).solution_moves);
        }
        for feedback in [Feedback::Counted, Feedback::Withheld, Feedback::Released] {
            link.run.feedback = feedback;
            let shown = player.show_last(&link);
            let expected = Tries { steps: step_count, first: step_count, late: 0, left: 0 };
            assert_eq!(shown.tries, Some(expected), "{} {feedback:?}", case.address);
            assert!(step_count > 0 && shown.score.unwrap().finished, "{}", case.address);
            if feedback != Feedback::Withheld {
                assert_eq!(shown.scene.verdict, Some(Verdict::Right), "{}", case.address);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_wrong_policy_does_not_lock_value_iteration() {
    let mut player = Player::default();
    let mut link =
        Client::default().open("example=controller&activity=coordination/values&mode=do");
    link.run.feedback = Feedback::Withheld;
    link.run.choices =
        ["!b1", "?x1", "?x2", "!a2", "?y2"].map(|action| Choice::new("action", [action])).into();
    let score = player.show_last(&link).score.unwrap();
    assert_eq!((score.finished, score.mistakes), (true, 1));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_game_offers_each_move_once_on_random_systems() {
    let mut player = Player::default();
    for seed in 0..150 {
        let mut link = crate::watching::open_random_pair(&mut Client::default(), seed, "game");
        link.run.mode = Mode::Do;
        play_run(&mut player, link, &mut Random::new(seed), Strategy::Mixed);
    }
}
