//! The claims of captions, against facts that are computed from the definitions.

#[path = "../../../../bisim/tests/agreement/naive.rs"]
mod reference;

use bisim::Equivalence;
use model::random::Random;
use model::{Kind, StateIndex, TransitionSystem};
use protocol::{Choice, Finding, Goal, Link, Mode, Request, Requirement};
use wasm_bindgen_test::wasm_bindgen_test;

use super::show_source;
use crate::Client;
use crate::by_hand::any_choice;

const EQUIVALENCE_IDS: [&str; 3] = ["strong", "stutter", "stutter-div"];

/// A random system with a pair of states and an equivalence.
struct Case {
    system: TransitionSystem,
    pair: [usize; 2],
    equivalence_index: usize,
    client: Client,
}

impl Case {
    fn new(seed: u64) -> Self {
        let system = model::random::system(seed, 6);
        let mut random = Random::new(seed ^ 0xffff);
        let pair = [(); 2].map(|()| random.below(system.state_count() as u32) as usize);
        let equivalence_index = random.below(3) as usize;
        Self { system, pair, equivalence_index, client: Client::default() }
    }

    fn equivalence(&self) -> Equivalence {
        Equivalence::ALL[self.equivalence_index]
    }

    fn open(&mut self, settings: &str) -> Link {
        let mut link = self.client.open(&format!("activity=stutter/{settings}"));
        link.run.input.source = formats::text::write(&self.system);
        let options = &mut link.run.options;
        options.insert("first".into(), format!("s{}", self.pair[0]));
        options.insert("second".into(), format!("s{}", self.pair[1]));
        options.insert("equivalence".into(), EQUIVALENCE_IDS[self.equivalence_index].into());
        link
    }

    fn read_caption(&mut self, settings: &str, step: u32) -> String {
        let link = self.open(settings);
        self.client.show(&link, step).scene.caption.plain()
    }

    fn are_equivalent(&self, system: &TransitionSystem, equivalence: Equivalence) -> bool {
        reference::equivalence(system, equivalence)[self.pair[0]][self.pair[1]]
    }

    fn count_classes(&self, equivalence: Equivalence) -> usize {
        let mut rows = reference::equivalence(&self.system, equivalence);
        rows.sort();
        rows.dedup();
        rows.len()
    }

    fn is_divergent(&self, state: usize) -> bool {
        let classes = reference::equivalence(&self.system, Equivalence::StutterDiv);
        reference::diverges(&self.system, state, &classes[state])
    }

    /// Each arrow between two states is a transition, or the stated loop of a terminal state.
    fn assert_paths_exist(&self, caption: &str) {
        let words: Vec<_> = caption.split(' ').collect();
        for window in words.windows(3).filter(|window| window[1] == "→") {
            let Some((source, target)) = parse_state(window[0]).zip(parse_state(window[2])) else {
                continue;
            };
            let steps = reference::steps(&self.system, source);
            let is_stated_loop =
                steps.is_empty() && source == target && caption.contains("terminal");
            assert!(is_stated_loop || steps.iter().any(|step| step.1 == target), "{caption}");
        }
    }

    /// Checks "s can …, by …, and t cannot". Returns whether `caption` has such a sentence.
    fn assert_difference_holds(&self, caption: &str, system: &TransitionSystem) -> bool {
        let Some(sentence) = caption.split(". ").find(|sentence| sentence.contains(", by ")) else {
            return false;
        };
        let (subject, rest) = sentence.split_once(" can ").unwrap();
        let (ability, rest) = rest.split_once(", by ").unwrap();
        let (_, rest) = rest.split_once(", and ").unwrap();
        let able = parse_state(subject.rsplit(' ').next().unwrap()).unwrap();
        let unable = parse_state(rest.split(' ').next().unwrap()).unwrap();
        assert!(has_ability(system, able, ability), "{caption}");
        assert_eq!(has_ability(system, unable, ability), rest.contains("except"), "{caption}");
        true
    }
}

fn parse_state(word: &str) -> Option<usize> {
    word.trim_matches(['(', ')', ',', '.', ':']).strip_prefix('s')?.parse().ok()
}

fn write_labels(system: &TransitionSystem, state: usize) -> String {
    match system.labels(StateIndex::new(state)) {
        [] => "∅".to_owned(),
        labels => format!("{{{}}}", labels.join(", ")),
    }
}

/// Whether `state` can do what the words of `ability` say.
fn has_ability(system: &TransitionSystem, state: usize, ability: &str) -> bool {
    let is_alike = |other| write_labels(system, other) == write_labels(system, state);
    if ability.ends_with("forever") {
        let alike: Vec<_> = (0..system.state_count()).map(is_alike).collect();
        return reference::diverges(system, state, &alike);
    }
    let mut sources = vec![state];
    for _ in (0..system.state_count()).filter(|_| ability.contains("next")) {
        let steps = sources.iter().flat_map(|&source| reference::steps(system, source));
        let stutter_steps = steps.filter(|&(action, target)| action == 0 && is_alike(target));
        sources = stutter_steps.map(|step| step.1).chain([state]).collect();
        sources.sort();
        sources.dedup();
    }
    let mut steps = sources.iter().flat_map(|&source| reference::steps(system, source));
    steps.any(|(action, target)| match system.kind {
        Kind::Kripke => ability.ends_with(&write_labels(system, target)),
        Kind::Lts => {
            let name = if action == 0 { "τ" } else { &system.actions[action as usize] };
            ability == format!("take a step on {name}")
                || ability.starts_with(&format!("do {name} "))
        }
    })
}

fn add_terminal_loops(system: &TransitionSystem) -> TransitionSystem {
    match system.kind {
        Kind::Kripke => logic::why::with_terminal_loops(system),
        Kind::Lts => system.clone(),
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_terminal_state_is_neither_a_choice_nor_a_livelock() {
    let reason = "s can step to a state labelled ∅, by s → d, and d cannot.";
    let traces = show_source("kripke m\ns -> d", "traces", "verdict").caption.plain();
    let cause = "not equivalent under strong bisimulation, for which a terminal state has no step.";
    assert!(traces.ends_with(&format!("{cause} {reason}")), "{traces}");
    let why = show_source("kripke m\ns -> d", "why&equivalence=strong", "none").caption.plain();
    assert!(why.ends_with(&format!("They differ only in where a path can end. {reason}")), "{why}");
}

#[wasm_bindgen_test(unsupported = test)]
fn traces_and_why_give_reasons_that_hold() {
    let (mut difference_count, mut terminal_count) = (0, 0);
    for mut case in (0..700).map(Case::new) {
        let looped = add_terminal_loops(&case.system);
        for (option, equivalence) in
            [("exact", Equivalence::Strong), ("stutter", Equivalence::Stutter)]
        {
            let caption = case.read_caption(&format!("traces&traces={option}"), u32::MAX);
            if caption.contains("the same traces") {
                let is_bisimilar = case.are_equivalent(&case.system, equivalence);
                assert_eq!(caption.contains("also equivalent"), is_bisimilar, "{caption}");
                let needs_loops = !is_bisimilar && case.are_equivalent(&looped, equivalence);
                assert_eq!(caption.contains("has no step"), needs_loops, "{caption}");
                assert_eq!(case.assert_difference_holds(&caption, &case.system), !is_bisimilar);
            }
        }

        let caption = case.read_caption("why", 0);
        let is_equivalent = case.are_equivalent(&case.system, case.equivalence());
        let needs_loops = !is_equivalent && case.are_equivalent(&looped, case.equivalence());
        assert_eq!(caption.contains("are equivalent under"), is_equivalent, "{caption}");
        assert_eq!(caption.contains("yet no formula"), needs_loops, "{caption}");
        if caption.contains("livelock") {
            assert!((0..case.system.state_count()).any(|state| case.is_divergent(state)));
        }
        if needs_loops {
            terminal_count += usize::from(case.assert_difference_holds(&caption, &case.system));
        } else if !is_equivalent {
            let mut link = case.open("why");
            let reply = case.client.play(&mut link, Choice::plain("none")).scene.caption.plain();
            let system = if reply.contains("has a self-loop") { &looped } else { &case.system };
            difference_count += usize::from(case.assert_difference_holds(&reply, system));
        }
    }
    assert!(difference_count > 50 && terminal_count > 5, "{difference_count} {terminal_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn classes_and_divergent_states_are_counted_right() {
    for mut case in (0..250).map(Case::new) {
        let [strong, stutter, divergence] = Equivalence::ALL.map(|kind| case.count_classes(kind));
        let caption = case.read_caption("divergence", u32::MAX);
        assert!(caption.contains(&format!("leaves {divergence} class")), "{caption}");
        assert_eq!(caption.contains("as many as"), divergence == stutter, "{caption}");
        let named: Vec<_> = caption.split(' ').filter_map(parse_state).collect();
        let states = 0..case.system.state_count();
        assert_eq!(named, Vec::from_iter(states.filter(|&state| case.is_divergent(state))));

        let caption = case.read_caption("quotient", 0);
        assert_eq!(caption.contains("smaller quotient"), stutter < strong, "{caption}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn feedback_names_real_paths_and_highlights_what_it_says() {
    let activities = ["refine", "divergence", "quotient", "formulas", "why", "game", "relation"];
    for seed in 0..280 {
        let (mut case, mut random) = (Case::new(seed), Random::new(seed));
        let activity = activities[seed as usize % activities.len()];
        let mut link = case.open(activity);
        link.run.mode = Mode::Do;
        let mut shown = case.client.show(&link, 0);
        while shown.scene.turn.is_some() && link.run.choices.len() < 10 {
            shown = case.client.play(&mut link, any_choice(&shown, &mut random));
            let caption = shown.scene.caption.plain();
            // The expansion has a state of its own.
            if activity != "divergence" {
                case.assert_paths_exist(&caption);
            }
            let mut shapes = shown.scene.figures.iter().flat_map(|figure| &figure.picture.shapes);
            let has_highlight = shapes.any(|shape| shape.mark == protocol::Mark::Lit);
            assert!(has_highlight || !caption.contains("highlighted"), "{caption}");
            if activity == "quotient" {
                case.assert_difference_holds(&caption, &case.system);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_quotient_is_blamed_for_what_it_drops() {
    let read = |source, settings| show_source(source, settings, "quotient").caption.plain();
    let source = "kripke m\ns -> s, t\ns : {a}\nt : {b}\nt -> u -> t\nu : {c}";
    let caption = read(source, "formulas&equivalence=stutter&formula=EG a and EX true");
    assert!(caption.contains("EG a depends on divergence"), "{caption}");
    let caption = read(source, "formulas&equivalence=stutter&formula=EX a");
    assert!(caption.contains("The formula counts steps"), "{caption}");
}

#[wasm_bindgen_test(unsupported = test)]
fn several_initial_states_are_all_accounted_for() {
    let one = "kripke one\ninit s, t\ns : {a}\nt : {b}\n";
    let read = |other: &str| {
        show_source(&format!("{one}{other}"), "compare&model=one", "strong").caption.plain()
    };
    let caption = read("kripke other\ninit u, v\nu : {a}\nv : {c}");
    assert!(
        caption.contains("No initial state of the other model is equivalent to t."),
        "{caption}"
    );
    let caption = read("kripke other\ninit u, v\nu : {b}\nv : {a}");
    assert!(
        caption.contains("Each initial state") && caption.ends_with("s and v are both terminal."),
        "{caption}"
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_loop_in_the_quotient_is_explained_by_a_visible_step() {
    let mut client = Client::default();
    let mut link = client.open("activity=stutter/quotient&mode=do&moves=class s t; successors");
    link.run.input.source = "lts m\ns -> t : tau\nt -> s : a".into();
    let caption = client.show(&link, 2).scene.caption.plain();
    assert!(caption.contains("the step t → s leads there"), "{caption}");
}

#[wasm_bindgen_test(unsupported = test)]
fn divergence_is_no_reason_against_plain_stutter_bisimulation() {
    let early = "s -> p, q\np -> b\nq -> c\np, q : {a}\nb : {b}\nc : {c}\ns -> s";
    let goal = Goal {
        given: "kripke late\ns -> p -> b, c\np : {a}\nb : {b}\nc : {c}".into(),
        requirements: vec![Requirement::Equivalent { relation: "stutter".into(), holds: true }],
        ..Goal::default()
    };
    let request = Request::Judge { goal, source: format!("kripke early\n{early}") };
    let findings: Vec<Finding> = Client::default().ask(&request).unwrap();
    let reason = findings[0].reason.plain();
    assert!(reason.contains("cannot match") && !reason.contains("forever"), "{reason}");
}
