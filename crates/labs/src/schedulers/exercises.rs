//! Exercises: random traces, systems and schedulers, kept only if they hold the lesson of their level.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::rc::Rc;

use model::random::Random;
use model::{Ratio, ratio};
use schedulers::{
    Alphabet, Application, Contrast, Process, Scheduler, TAU, contrast, probability, strong,
};

use super::builder::small_budget;
use super::speech::{Speech, closed, scheduler_text};
use crate::topic::{Drawn, ExerciseKind, read_clean};

pub(super) const KINDS: &[ExerciseKind] = &[
    ExerciseKind {
        heading: [
            "schedulers/equivalent",
            "Are these traces equivalent?",
            "Say whether any tester could tell two orders apart, and which.",
        ],
        activity: "schedulers/ports",
        draw: equivalent,
    },
    ExerciseKind {
        heading: [
            "schedulers/probability",
            "How likely is this class?",
            "Find every path of the product that the testers would see this way.",
        ],
        activity: "schedulers/probability",
        draw: class_probability,
    },
    ExerciseKind {
        heading: [
            "schedulers/distinguish",
            "Tell two systems apart",
            "Build a scheduler under which some class differs.",
        ],
        activity: "schedulers/relate",
        draw: distinguish,
    },
];

const PORTS: &str = "  port 1 : ?i1 !o1\n  port 2 : ?i2 !o2\n  init q0\n";

fn systems(text: &str) -> Option<Vec<Process>> {
    let models = read_clean(text)?;
    let alphabet = Alphabet::of(models.first()?.probabilistic()?);
    models.iter().map(|model| Some(Process::new(model.probabilistic()?, &alphabet))).collect()
}

/// From level 2 there is a δ, and at level 3 a third port.
fn equivalent(random: &mut Random, level: u8) -> Option<Drawn> {
    let ports = if level == 3 { 3 } else { 2 };
    let mut events: Vec<_> = (0..3 + level * 2)
        .map(|_| format!("{}{}", random.pick(&["a", "b"]), 1 + random.below(ports)))
        .collect();
    if level > 1 {
        let at = 2 + random.below(events.len() as u32 - 4);
        events[at as usize] = "delta".into();
    }
    let mut text = "plts exercise\n".to_owned();
    (1..=ports).try_for_each(|port| writeln!(text, "  port {port} : a{port} b{port}")).ok()?;
    text.push_str("  init q0\n");
    events
        .iter()
        .enumerate()
        .try_for_each(|(at, event)| writeln!(text, "  q{at} -> q{} : {event}", at + 1))
        .ok()?;
    let alphabet = Rc::clone(&systems(&text)?[0].alphabet);
    let (speech, mut others) = (Speech::new(&alphabet), Vec::new());
    let trace = speech.read(&events.join(" ")).ok()?;
    for _ in 0..4 {
        // Swaps that nobody notices hide the one that somebody may.
        let (mut other, mut slips) = (trace.clone(), random.percent(50));
        for _ in 0..6 * level {
            let at = random.below(other.len() as u32 - 1) as usize;
            let is_noticed =
                !alphabet.noticing(&other[at..at + 2], &[other[at + 1], other[at]]).is_empty();
            if !is_noticed || std::mem::take(&mut slips) {
                other.swap(at, at + 1);
            }
        }
        others.push(other);
    }
    let answers: BTreeSet<_> =
        others.iter().map(|other| alphabet.noticing(&trace, other)).collect();
    let distinct = others.iter().chain([&trace]).collect::<BTreeSet<_>>().len();
    let others: Vec<_> = others.iter().map(|other| speech.typed(other)).collect();
    (answers.contains(&Vec::new()) && answers.len() > 2 && distinct == 5).then(|| Drawn {
        text,
        options: vec![("trace", speech.typed(&trace)), ("other", others.join("; "))],
    })
}

/// The transitions of one state. Outputs lead onwards, so that they cannot go on forever.
fn row(random: &mut Random, state: u32, states: u32) -> String {
    let (mut text, later) = (String::new(), states - state - 1);
    if later > 0 && random.percent(70) {
        let share = random
            .pick(&[
                ratio(1, 2),
                ratio(1, 2),
                ratio(1, 3),
                ratio(1, 4),
                ratio(3, 4),
                Ratio::ONE,
                Ratio::ZERO,
            ])
            .clone();
        for (output, share) in [("!o1", Ratio::ONE - &share), ("!o2", share)]
            .into_iter()
            .filter(|(_, share)| !share.is_zero())
        {
            let odds = if share.is_one() { String::new() } else { format!(" @ {share}") };
            let _ = writeln!(
                text,
                "  q{state} -> q{} : {output}{odds}",
                state + 1 + random.below(later)
            );
        }
    }
    let target = random.below(states);
    if target != state && random.percent(60) {
        let _ = writeln!(text, "  q{state} -> q{target} : {}", random.pick(&["?i1", "?i2"]));
    }
    text
}

fn scheduler(random: &mut Random, system: &Process, depth: usize, mut coins: u8) -> Scheduler {
    let (mut scheduler, alphabet) = (Scheduler::idle(), &system.alphabet);
    let (inputs, observable): (Vec<_>, Vec<_>) =
        alphabet.visible().partition(|&action| alphabet.is_input(action));
    let mut open = vec![(Scheduler::ROOT, depth)];
    while let Some((node, depth)) = open.pop() {
        let moves = match random.below(5) {
            _ if depth == 0 => Vec::new(),
            0 if coins > 0 => {
                coins -= 1;
                let heads = ratio(1, 2 + u64::from(random.below(2)));
                vec![(TAU, heads.clone()), (TAU, Ratio::ONE - heads)]
            }
            1 | 2 => vec![(*random.pick(&inputs), Ratio::ONE)],
            _ => observable.iter().map(|&action| (action, Ratio::ONE)).collect(),
        };
        open.extend(
            moves.into_iter().map(|(action, odds)| (scheduler.grow(node, action, odds), depth - 1)),
        );
    }
    scheduler
        .pruned(&scheduler.redundant(system, &mut small_budget()).unwrap_or_default(), alphabet)
}

/// The class has two traces at least. From level 2 there is a coin, and at level 3 a third path.
fn class_probability(random: &mut Random, level: u8) -> Option<Drawn> {
    let states = if level == 3 { 5 } else { 4 };
    let text = format!(
        "piots system\n{PORTS}{}",
        (0..states).map(|state| row(random, state, states)).collect::<String>()
    );
    let system = systems(&text)?.remove(0);
    let scheduler = scheduler(random, &system, 2 + usize::from(level > 1), level.min(2) - 1);
    (scheduler.is_deterministic() == (level == 1) && (2..=8).contains(&scheduler.nodes.len()))
        .then_some(())?;
    let product = Application::new(&system, &scheduler, &mut small_budget())
        .ok()
        .filter(|one| one.pairs.len() <= 18)?
        .product;
    let outcomes = system
        .under(&scheduler, &mut small_budget())
        .ok()
        .filter(|outcomes| (2..=6).contains(&outcomes.len()))?;
    let trace = outcomes.iter().map(|outcome| closed(&outcome.trace)).find(|trace| {
        let paths = probability::minimal_paths(&product, trace, true, 5, &mut small_budget());
        let wanted = if level == 3 { 3..=4 } else { 2..=2 };
        wanted.contains(&paths.len()) && paths.iter().any(|path| path.label != paths[0].label)
    })?;
    let text = format!("{text}\n{}", scheduler_text("G", &scheduler, &system.alphabet));
    Some(Drawn { text, options: vec![("trace", Speech::new(&system.alphabet).typed(&trace))] })
}

/// Round a ring, so that two systems look alike where they are alike.
fn pins(states: u32) -> String {
    let ring: &[_] = if states == 4 {
        &["0, 0", "2.2, 0", "2.2, 2.2", "0, 2.2"]
    } else {
        &["1.5, 0", "3, 1.3", "2.5, 3.1", "0.5, 3.1", "0, 1.3"]
    };
    ring.iter().enumerate().map(|(state, place)| format!("  at q{state} ({place})\n")).collect()
}

/// The two differ in one state, and sending nothing, or one input at once, does not show it.
fn distinguish(random: &mut Random, level: u8) -> Option<Drawn> {
    let states = 3 + u32::from(level).div_ceil(2);
    let mut rows: Vec<_> = (0..states).map(|state| row(random, state, states)).collect();
    let (r, changed) = (rows.concat(), random.below(states));
    rows[changed as usize] = row(random, changed, states);
    let pins = pins(states);
    let text = format!("piots r\n{PORTS}{r}{pins}\npiots s\n{PORTS}{}{pins}", rows.concat());
    let [r, s] = &systems(&text)?[..] else { return None };
    let trace = strong::witness([r, s], &mut small_budget()).ok()??.trace?;
    let is_hidden = r.alphabet.inputs().chain([TAU]).all(|input| {
        let [one, other] = [r, s].map(|system| {
            system.under(&Scheduler::generated(&[input]), &mut small_budget()).unwrap_or_default()
        });
        !contrast([&one, &other]).iter().any(Contrast::differs)
    });
    (is_hidden && trace.len() == if level == 1 { 3 } else { 4 })
        .then_some(Drawn { text, options: Vec::new() })
}
