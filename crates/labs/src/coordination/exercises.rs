//! Exercises: random tests and MDPs, kept only if they hold the lesson of their level.

use std::fmt::Write;

use coordination::execution::Ending;
use coordination::mdp::{Mdp, sweeps};
use coordination::{Kind, Plan, Reason, Rules, Sequence};
use model::random::Random;
use model::{Budget, Probabilistic, Ratio};

use super::subject::letter;
use crate::topic::{Drawn, ExerciseKind, read_clean};

pub(super) const KINDS: &[ExerciseKind] = &[
    ExerciseKind {
        heading: [
            "coordination/messages",
            "Place the messages",
            "Just enough S and O to keep the testers in step.",
        ],
        activity: "coordination/local",
        draw: messages,
    },
    ExerciseKind {
        heading: [
            "coordination/race",
            "Find the race",
            "One message is gone. Choose an order of moves that breaks the test.",
        ],
        activity: "coordination/run",
        draw: race,
    },
    ExerciseKind {
        heading: [
            "coordination/bellman",
            "Do a Bellman update",
            "From the values of one sweep to those of the next.",
        ],
        activity: "coordination/values",
        draw: bellman,
    },
];

fn read(text: &str) -> Option<Probabilistic> {
    read_clean(text)?.first()?.probabilistic().cloned()
}

/// An automaton that is one path, with a step more than its level.
fn test(random: &mut Random, level: u8) -> Option<(String, Plan)> {
    let mut labels = Vec::new();
    for _ in 0..=level {
        labels.push(format!("!{}", random.pick(&["a", "b", "c"])));
        let outputs: &[&[&str]] =
            &[&[], &["?x"], &["?y"], &["?z"], &["?x ?y"], &["?y", "?z"], &["?z", "?x"], &["?x ?z"]];
        labels.extend(random.pick(outputs).iter().map(|&label| label.to_owned()));
    }
    let mut text =
        "npa exercise\n  port 1 : !a ?x\n  port 2 : !b ?y\n  port 3 : !c ?z\n  init s0\n"
            .to_owned();
    labels
        .iter()
        .enumerate()
        .try_for_each(|(at, label)| writeln!(text, "  s{at} -> s{} : {label}", at + 1))
        .ok()?;
    writeln!(
        text,
        "  path {}",
        (0..=labels.len()).map(|at| format!("s{at}")).collect::<Vec<_>>().join(" ")
    )
    .ok()?;
    let model = read(&text)?;
    Some((text, Plan::new(Sequence::along(&model, &model.path)?, Rules::Safe)))
}

/// From level 2 an O is needed, and at level 3 a step has no outputs.
fn messages(random: &mut Random, level: u8) -> Option<Drawn> {
    let (text, plan) = test(random, level)?;
    let wanted = [Reason::OutputsAreIn, Reason::StepBegins, Reason::InputIsSent];
    let has = |reason| plan.messages.concat().iter().any(|message| message.reason == reason);
    (wanted[..usize::from(level)].iter().copied().all(has)
        && has(Reason::StepBegins) == (level > 1))
        .then_some(Drawn { text, options: Vec::new() })
}

/// The message that is gone is one of the last step but one, and most orders still end well.
fn race(random: &mut Random, level: u8) -> Option<Drawn> {
    let (text, plan) = test(random, level)?;
    let (step, index) = (usize::from(level) - 1, random.below(2) as usize);
    let message =
        plan.messages[step].get(index).filter(|message| message.kind == Kind::Synchronisation)?;
    let test = plan.without(step, index).test(None);
    let found = test.explore(&test.start(), &mut Budget::normal()).ok()?;
    let name =
        format!("{}{}-{}.{}", letter(message.kind), message.from.0 + 1, message.to.0 + 1, step + 1);
    (found.run(Ending::OutOfOrder).is_some()
        && found.count(Ending::Accept) >= found.count(Ending::OutOfOrder))
    .then(|| Drawn { text, options: vec![("without", name), ("implementation", "correct".into())] })
}

/// In some state the action that pays most at once is not the best.
fn bellman(random: &mut Random, level: u8) -> Option<Drawn> {
    let mut text =
        format!("mdp exercise\n  init s0\n  discount {}\n", if level == 3 { "0.9" } else { "0.5" });
    let shares: &[&[&str]] = match level {
        1 => &[&["1"]],
        2 => &[&["1"], &["0.5", "0.5"]],
        _ => &[&["1"], &["0.2", "0.8"], &["0.5", "0.5"]],
    };
    for state in 0..3 {
        let first = random.below(3);
        let mut targets = (0..3).map(|offset| (state + 1 + (first + offset) % 3) % 4);
        for action in &["a", "b"][..if state == 2 { 1 } else { 2 }] {
            for share in *random.pick(shares) {
                writeln!(
                    text,
                    "  s{state} -> s{} : {action} @ {share} reward {}",
                    targets.next()?,
                    random.pick(&[-4, -2, 0, 0, 2, 4, 6, 10])
                )
                .ok()?;
            }
        }
    }
    text = text.replace(" @ 1 ", " ")
        + "  at s0 (0, 0)\n  at s1 (3.6, 0)\n  at s2 (3.6, 2.4)\n  at s3 (0, 2.4)\n";
    let model = read(&text)?;
    let (mdp, zeros) = (Mdp::new(&model), vec![Ratio::ZERO; 4]);
    let best = |state, values: &[Ratio]| {
        mdp.choices_of(state).max_by_key(|&choice| mdp.worth(choice, values))
    };
    let first = sweeps::exactly(&mdp, &zeros);
    mdp.states()
        .any(|state| best(state, &zeros) != best(state, &first))
        .then(|| Drawn { text, options: vec![("task", "update".into())] })
}
