//! On random systems: every step renders, every task is solved, and the captions' claims hold.

use std::collections::BTreeSet;

use model::random::Random;
use model::{ActionIndex, Ratio};
use protocol::{Choice, Scene};
use schedulers::{Conduct, DELTA, Process, Scheduler, Trace};
use wasm_bindgen_test::wasm_bindgen_test;

use super::models::{self, File};
use super::reference;
use crate::timed::runs::{ActivityRun, assert_caption_contains, find_between, read_table};
use crate::watching::assert_complete;

/// Systems `r` and `s`, and a scheduler `G`.
struct Case {
    file: File,
    systems: [Process; 2],
    scheduler: Scheduler,
    run: ActivityRun,
}

impl Case {
    fn generate(seed: u64) -> Self {
        let mut source = models::generate_pair_source(seed, &["?i1", "?i2"]);
        let alphabet = File::read(&source).alphabet;
        source += &labs::scheduler_text("G", &models::scheduler(seed, &alphabet, 3), &alphabet);
        let file = File::read(&source);
        Self {
            systems: ["r", "s"].map(|name| file.system(name)),
            scheduler: file.scheduler("G"),
            run: ActivityRun::new(&source, ""),
            file,
        }
    }

    fn render_scenes(&mut self, settings: &str) -> Vec<Scene> {
        self.run.switch_to(&format!("activity=schedulers/{settings}")).render_scenes()
    }

    fn parse_trace(&self, text: &str) -> Trace {
        self.file.trace(&text.replace('ε', ""))
    }

    fn write_trace(&self, trace: &[ActionIndex]) -> String {
        let names: Vec<_> = trace.iter().map(|&action| self.file.alphabet.name(action)).collect();
        names.join(" ")
    }

    fn project(&self, trace: &[ActionIndex]) -> Vec<Trace> {
        reference::projections(&self.file.alphabet, trace)
    }

    fn compute_probability(&self, side: usize, trace: &[ActionIndex]) -> Ratio {
        reference::probability(&self.systems[side], self.systems[side].initial, trace)
    }

    /// Of a class as captions write it, with its closing δ.
    fn compute_outcome_probability(
        &self,
        side: usize,
        scheduler: &Scheduler,
        class: &str,
    ) -> Ratio {
        let trace = self.parse_trace(class);
        let mut distribution = reference::distribution(&self.systems[side], scheduler);
        distribution.remove(&self.project(&trace[..trace.len() - 1])).unwrap_or_default()
    }
}

fn find_phase<'a>(scenes: &'a [Scene], phase: &str) -> &'a Scene {
    scenes.iter().find(|scene| scene.phase == phase).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn every_step_renders_and_every_task_is_solved_on_random_systems() {
    const TASKS: [&str; 6] = [
        "ports",
        "ports&task=swap",
        "apply",
        "probability",
        "probability&of=trace",
        "relate&depth=2",
    ];
    let mut solved_counts = [0; TASKS.len()];
    for mut case in (0..30).map(Case::generate) {
        for (settings, solved_count) in TASKS.iter().zip(&mut solved_counts) {
            case.render_scenes(settings).iter().for_each(assert_complete);
            *solved_count += usize::from(case.run.solve_task());
        }
        case.render_scenes("normal").iter().for_each(assert_complete);
    }
    assert!(solved_counts.iter().all(|&count| count >= 5), "{solved_counts:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_claims_about_ports_hold() {
    let mut conditions = BTreeSet::new();
    for seed in 0..60 {
        let (mut case, mut random) = (Case::generate(seed), Random::new(seed));
        let words = reference::words(&case.file.alphabet, 2 + seed as usize % 2);
        let trace = random.pick(&words).clone();
        let scenes =
            case.render_scenes(&format!("ports&trace={}&other=", case.write_trace(&trace)));
        let class: Vec<_> =
            words.iter().filter(|word| case.project(word) == case.project(&trace)).collect();
        let sum =
            class.iter().fold(Ratio::ZERO, |sum, word| sum + case.compute_probability(0, word));
        let has_input = trace.iter().any(|&action| case.file.alphabet.is_input(action));
        assert_caption_contains(find_phase(&scenes, "sum"), &format!("add up to {sum}. "));
        for (phase, claim, holds) in [
            ("start", "sees every event", case.project(&trace).contains(&trace)),
            ("class", "holds σ alone", class.len() == 1),
            ("sum", "would prove a fault", sum.is_zero()),
            ("sum", "if no input is sent", !sum.is_zero() && !has_input),
        ] {
            assert_eq!(
                find_phase(&scenes, phase).caption.plain().contains(claim),
                holds,
                "seed {seed}"
            );
            conditions.insert((claim, holds));
        }
        if class.len() > 1 {
            assert_caption_contains(
                find_phase(&scenes, "class"),
                &format!("holds {} traces", class.len()),
            );
        }
        for (length, scene) in (1..=trace.len()).zip(&scenes[1..]) {
            let is_possible = |length| !case.compute_probability(0, &trace[..length]).is_zero();
            let is_first_impossible = is_possible(length - 1) && !is_possible(length);
            assert_eq!(scene.caption.plain().contains("is no trace of"), is_first_impossible);
        }
    }
    assert_eq!(conditions.len(), 8, "{conditions:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_claims_about_probabilities_hold() {
    let mut group_count = 0;
    for mut case in (0..40).map(Case::generate) {
        let class_count = reference::distribution(&case.systems[0], &case.scheduler).len();
        let last_scene = case.run.switch_to("activity=schedulers/apply").render_last_scene();
        assert_caption_contains(&last_scene, &format!("fall into {class_count} class"));
        let scenes = case.render_scenes("probability");
        let caption = find_phase(&scenes, "sum").caption.plain();
        let trace = case.parse_trace(find_between(&caption, "[", "]").unwrap());
        // A finished run goes on with δ, and the class counts the runs that begin with a member.
        let mut expected = Ratio::ZERO;
        for (mut run, probability) in reference::runs(&case.systems[0], &case.scheduler) {
            run.resize(trace.len(), DELTA);
            if case.project(&run) == case.project(&trace) {
                expected += probability;
            }
        }
        assert!(caption.ends_with(&format!(" {expected}.")), "{caption} {expected}");
        for row in read_table(scenes.last().unwrap(), "groups") {
            assert_eq!(row[3], case.compute_probability(0, &case.parse_trace(&row[1])).to_string());
            group_count += 1;
        }
        let answer = model::ratio(37, 97);
        let side = if answer < expected { "too low" } else { "too high" };
        assert_caption_contains(
            &case.run.try_move(Choice::new("answer", [answer.to_string()])),
            side,
        );
    }
    assert!(group_count > 10, "{group_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_claims_about_the_normal_form_hold() {
    let mut redundant_counts = BTreeSet::new();
    for mut case in (0..80).map(Case::generate) {
        let scenes = case.render_scenes("normal");
        let is_redundant = |&node: &_| {
            matches!(case.scheduler.conduct(node, &case.file.alphabet), Conduct::Send(_))
                && case.compute_probability(0, &case.scheduler.trace(node)).is_zero()
        };
        let count = case.scheduler.indices().filter(is_redundant).count().min(2);
        let scene = find_phase(&scenes, "redundant");
        assert_caption_contains(
            scene,
            ["is not redundant", "is redundant:", "are redundant,"][count],
        );
        redundant_counts.insert(count);
        if let Some(trace) = find_between(&scene.caption.plain(), "has no trace ", ",") {
            assert!(case.compute_probability(0, &case.parse_trace(trace)).is_zero());
        }
        let projections = read_table(find_phase(&scenes, "projections"), "projections");
        assert!(projections.len() == 2 && projections.iter().all(|row| row[1] == row[2]));
    }
    assert_eq!(redundant_counts.len(), 3);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_scheduler_whose_branches_come_in_another_order_is_the_same_tree() {
    let system = "piots m; port 1 : ?i ?j !a; p -> q : ?i; q -> p : !a";
    for (edges, expected) in [
        ("g -> h : tau @ 1/3; g -> k : tau @ 2/3; h -> m : ?i; k -> n : ?j", "the very same tree"),
        ("g -> h : tau @ 2/3; g -> k : tau @ 1/3; h -> m : ?j; k -> n : ?i", "the very same tree"),
        ("g -> h : tau @ 2/3; g -> k : tau @ 1/3; h -> m : ?i; k -> n : ?i", "a different tree"),
    ] {
        let source = format!("{system}; scheduler G; {edges}");
        let scene = ActivityRun::new(&source, "activity=schedulers/normal").render_last_scene();
        assert_caption_contains(&scene, expected);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_scheduler_that_waits_is_matched_by_a_different_tree() {
    let shown = crate::at("example=weak&model=r&activity=schedulers/normal&step=projections");
    assert_caption_contains(&shown.scene, "a different tree");
}

/// The scheduler that the first jump of `scene` opens.
fn parse_witness(case: &Case, scene: &Scene) -> Scheduler {
    let source = scene.jumps[0].options["given"].as_bytes();
    let document = formats::read(source, protocol::Format::Model, &|_| {});
    Scheduler::new(document.models[0].probabilistic().unwrap(), &case.file.alphabet)
}

/// Checks the step about whether `side` is weakly below the other, and returns the kind of its claim.
fn check_weak_step(
    case: &Case,
    side: usize,
    scene: &Scene,
    schedulers: &[Scheduler],
) -> &'static str {
    let caption = scene.caption.plain();
    let Some(class) = find_between(&caption, "[", "]") else {
        assert!(scene.jumps.iter().all(|jump| !jump.options.contains_key("mark")));
        let Some(count) = find_between(&caption, "deterministic schedulers get ", " ") else {
            return if caption.contains("fails") { "no exact match" } else { "holds" };
        };
        let distribute = |scheduler| reference::distribution(&case.systems[side], scheduler);
        assert_eq!(count, BTreeSet::from_iter(schedulers.iter().map(distribute)).len().to_string());
        return "holds to depth";
    };
    let required = case.compute_outcome_probability(side, &parse_witness(case, scene), class);
    assert_caption_contains(scene, &format!("with probability {required},"));
    let bound =
        formats::text::number(find_between(&caption, "more than ", " ").unwrap_or("0")).unwrap();
    let compute_rival = |scheduler| case.compute_outcome_probability(1 - side, scheduler, class);
    assert!(
        bound < required && schedulers.iter().all(|scheduler| compute_rival(scheduler) <= bound)
    );
    "exceeds a bound"
}

#[wasm_bindgen_test(unsupported = test)]
fn the_claims_about_the_relations_hold() {
    let mut claims = BTreeSet::new();
    for mut case in (0..40).map(Case::generate) {
        let scenes = case.render_scenes("relate&depth=2");
        let caption = scenes[1].caption.plain();
        let differs = |trace: &Trace| {
            case.compute_probability(0, trace) != case.compute_probability(1, trace)
        };
        if let Some(trace) = find_between(&caption, "The trace ", " is not") {
            assert!(differs(&case.parse_trace(trace)));
            let (witness, class) =
                (parse_witness(&case, &scenes[1]), find_between(&caption, "[", "]"));
            let [r, s] =
                [0, 1].map(|side| case.compute_outcome_probability(side, &witness, class.unwrap()));
            assert_caption_contains(&scenes[1], &format!("has {r} in r and {s} in s"));
        } else {
            assert!(!reference::words(&case.file.alphabet, 4).iter().any(differs), "{caption}");
        }
        let schedulers = reference::schedulers(&case.file.alphabet, 2);
        for (index, scene) in scenes[2..6].iter().enumerate() {
            claims.insert(check_weak_step(&case, index % 2, scene, &schedulers));
        }
    }
    assert_eq!(claims.len(), 4, "{claims:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn one_sighting_fails_the_box_only_if_the_specification_lacks_that_class() {
    let mut sighting_count = 0;
    for mut case in (0..25).map(Case::generate) {
        let scenes = case.render_scenes("sample");
        scenes.iter().for_each(assert_complete);
        for caption in scenes.iter().map(|scene| scene.caption.plain()) {
            let Some(class) = find_between(&caption, "gives [", "]") else { continue };
            let is_impossible =
                case.compute_outcome_probability(0, &case.scheduler, class).is_zero();
            assert_eq!(caption.contains("never has under this scheduler"), is_impossible);
            assert_eq!(caption.contains("That is allowed"), !is_impossible);
            sighting_count += usize::from(is_impossible);
        }
    }
    assert!(sighting_count > 2, "{sighting_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_comparison_of_cyclic_systems_says_that_it_is_partial() {
    for (edges, expected) in [
        ("p -> q : a", "Any other only repeats that δ."),
        ("p -> p : a @ 1/2; p -> q : a @ 1/2", "Longer traces were not compared."),
    ] {
        let source = format!("plts r; port 1 : a; {edges}; plts s; port 1 : a; {edges}");
        let scene = ActivityRun::new(&source, "activity=schedulers/relate").render_step(0).scene;
        assert_caption_contains(&scene, expected);
    }
}
