//! Exercises: random systems, kept only if they hold the lesson of their level.

mod reasoning;

use bisim::groote_vaandrager::Event;
use bisim::{Equivalence, StutterCycles, classes, divergent_blocks, unmatched_initial_state};
use model::random::Random;
use model::{ActionIndex, Kind, Search, StateIndex, SystemBuilder, TransitionSystem};

use super::refine::Refinement;
use crate::topic::{Drawn, ExerciseKind};

pub(super) const KINDS: &[ExerciseKind] = &[
    ExerciseKind {
        heading: [
            "stutter/refine",
            "Split the blocks",
            "Find the splitter pairs, in any order, until none is left.",
        ],
        activity: "stutter/refine",
        draw: refine,
    },
    ExerciseKind {
        heading: [
            "stutter/divergence",
            "Find the divergence",
            "Expand a system, refine it, and say which states diverge.",
        ],
        activity: "stutter/divergence",
        draw: divergence,
    },
    ExerciseKind {
        heading: [
            "stutter/quotient",
            "Build the quotient",
            "Gather the classes by eye, then connect them.",
        ],
        activity: "stutter/quotient",
        draw: quotient,
    },
    ExerciseKind {
        heading: [
            "stutter/compare",
            "Tell two systems apart",
            "Decide each of the three equivalences.",
        ],
        activity: "stutter/compare",
        draw: compare,
    },
    ExerciseKind {
        heading: [
            "stutter/holds",
            "Where does it hold?",
            "Check a CTL formula by hand, from the inside out.",
        ],
        activity: "stutter/formulas",
        draw: reasoning::holds,
    },
    ExerciseKind {
        heading: [
            "stutter/separate",
            "Write a separating formula",
            "True in one state, and false in another that looks the same.",
        ],
        activity: "stutter/why",
        draw: reasoning::separate,
    },
    ExerciseKind {
        heading: [
            "stutter/game",
            "Win the game",
            "Choose the right side, and beat a perfect opponent.",
        ],
        activity: "stutter/game",
        draw: reasoning::game,
    },
    ExerciseKind {
        heading: [
            "stutter/relation",
            "Give a bisimulation",
            "Prove two states equivalent by listing the pairs.",
        ],
        activity: "stutter/relation",
        draw: reasoning::relation,
    },
];

/// A system while it is being drawn. A letter labels a state, or in an lts a step; 0 is none.
#[derive(Clone)]
struct Sketch {
    letters: Vec<u32>,
    steps: Vec<(u32, u32, u32)>,
}

const LETTERS: [&str; 3] = ["", "a", "b"];

impl Sketch {
    /// Every state is reachable, and steps mostly join near states, so the picture stays clear.
    fn random(random: &mut Random, states: u32, letters: u32) -> Self {
        let mut ends: Vec<_> =
            (1..states).map(|to| (((to - 1) / 2 + random.below(2)).min(to - 1), to)).collect();
        for _ in 0..states / 2 + random.below(2) {
            // Later states are more often leaves of the tree, and need a step more.
            let from = random.below(states).max(random.below(states));
            ends.push((from, (from + random.below(7)).saturating_sub(4).min(states - 1)));
        }
        let mut letter = || if random.percent(55) { 0 } else { 1 + random.below(letters) };
        let steps = ends.into_iter().map(|(from, to)| (from, letter(), to)).collect();
        Self { letters: (0..states).map(|_| letter()).collect(), steps }
    }

    fn build(&self, kind: Kind, name: &str, prefix: char) -> TransitionSystem {
        let mut builder = SystemBuilder::default();
        for (number, &letter) in self.letters.iter().enumerate() {
            let state = builder.state(&format!("{prefix}{number}"));
            let set = builder
                .label_set((kind == Kind::Kripke && letter > 0).then(|| LETTERS[letter as usize]));
            builder.label(state, set);
        }
        for &(from, letter, to) in &self.steps {
            let is_visible = kind == Kind::Lts && letter > 0;
            let action = if is_visible {
                builder.visible_action(LETTERS[letter as usize])
            } else {
                ActionIndex::TAU
            };
            builder.graph.add(StateIndex(from), action, StateIndex(to));
        }
        builder.initial.push(StateIndex(0));
        builder.finish(kind, name)
    }

    /// One small change, which may or may not show.
    fn mutate(&mut self, random: &mut Random) {
        let at = random.below(self.steps.len() as u32) as usize;
        let ((from, letter, to), new) = (self.steps[at], self.letters.len() as u32);
        match random.below(5) {
            0 => self.steps.push((to, 0, to)),
            1 => self.steps.push((from, letter, random.below(new))),
            change => {
                // The step now leads to a twin of its target, or to a pause before it.
                self.letters.push(self.letters[to as usize]);
                self.steps[at].2 = new;
                let twin = self
                    .steps
                    .iter()
                    .filter(|step| step.0 == to)
                    .map(|&(_, a, next)| (new, a, next));
                let leaving: Vec<_> = if change == 2 { vec![(new, 0, to)] } else { twin.collect() };
                self.steps.extend(leaving);
            }
        }
    }
}

fn system(random: &mut Random, kind: Kind, states: u32, letters: u32) -> TransitionSystem {
    Sketch::random(random, states, letters).build(kind, "exercise", 's')
}

fn drawn(system: &TransitionSystem) -> Drawn {
    Drawn { text: formats::text::write(system), options: Vec::new() }
}

fn class_counts(system: &TransitionSystem) -> [usize; 3] {
    Equivalence::ALL.map(|equivalence| classes(system, equivalence, &|_| {}).block_count())
}

/// Level 1 has no cycles; level 2 adds a longer chain of splits; level 3 a cycle to collapse.
/// At each, Pre* must differ from Pre somewhere, and some states must stay together.
fn refine(random: &mut Random, level: u8) -> Option<Drawn> {
    let (states, letters, splits) =
        [(6, 1, 2..=2), (8, 2, 3..=3), (10, 2, 4..=5)][usize::from(level) - 1].clone();
    let system = system(random, Kind::Kripke, states, letters);
    let events = Refinement::new(&system, true).events();
    let count = events.iter().filter(|event| matches!(event, Event::Split(_))).count();
    let grows =
        events.windows(2).any(|pair| matches!(pair, [Event::Reached(_), Event::Reached(_)]));
    let longest_cycle =
        StutterCycles::new(&system).cycles().iter().map(Vec::len).max().unwrap_or(0);
    let cycles_fit = [longest_cycle == 0, true, longest_cycle > 1][usize::from(level) - 1];
    let merges = class_counts(&system)[1] + 2 <= states as usize;
    (splits.contains(&count) && grows && cycles_fit && merges).then(|| drawn(&system))
}

/// Divergence always matters. Level 2 has a divergent state on no cycle, and level 3 also a state
/// that reaches a cycle unseen without being divergent.
fn divergence(random: &mut Random, level: u8) -> Option<Drawn> {
    let (states, most_classes) = [(5, 3), (7, 4), (8, 6)][usize::from(level) - 1];
    let system = system(random, Kind::Kripke, states, 1);
    let (cycles, [_, blind, sensitive]) = (StutterCycles::new(&system), class_counts(&system));
    let partition = classes(&system, Equivalence::StutterDiv, &|_| {});
    let blocks = divergent_blocks(&partition, &cycles);
    let diverges = |state| blocks[partition.block_of(state).index()];
    let reaches_cycle = |state| {
        let search =
            Search::new(&system, state, |source, step| system.is_stutter_step(source, step));
        search.path_to(|state| cycles.on_cycle(state)).is_some()
    };
    let lasso = system.states().any(|state| diverges(state) && !cycles.on_cycle(state));
    let decoy = system.states().any(|state| !diverges(state) && reaches_cycle(state));
    let fits = 1 < blind && blind < sensitive && sensitive <= most_classes;
    (fits && (level < 2 || lasso) && (level < 3 || decoy)).then(|| drawn(&system))
}

/// Level 1 is under stutter bisimulation, level 2 adds divergence, and level 3 is an lts.
fn quotient(random: &mut Random, level: u8) -> Option<Drawn> {
    let (kind, states, wanted) =
        [(Kind::Kripke, 6, 3), (Kind::Kripke, 8, 4), (Kind::Lts, 9, 5)][usize::from(level) - 1];
    let system = system(random, kind, states, if kind == Kind::Lts { 2 } else { 1 });
    let [strong, blind, sensitive] = class_counts(&system);
    let (equivalence, fits) = match level {
        1 => ("stutter", blind == wanted && strong > blind),
        _ => (
            "stutter-div",
            sensitive == wanted && strong > sensitive && (2..sensitive).contains(&blind),
        ),
    };
    fits.then(|| Drawn { options: vec![("equivalence", equivalence.into())], ..drawn(&system) })
}

/// The second system is the first with a few changes. How many of the equivalences hold is drawn
/// first and then met, so that no answer is a safe guess.
fn compare(random: &mut Random, level: u8) -> Option<Drawn> {
    let holding = random.below(4) as usize;
    let (kind, states) =
        [(Kind::Kripke, 3), (Kind::Kripke, 4), (Kind::Lts, 5)][usize::from(level) - 1];
    (0..2000).find_map(|_| {
        let mut sketch = Sketch::random(random, states, 2);
        let one = sketch.build(kind, "left", 's');
        (0..=level.min(2)).for_each(|_| sketch.mutate(random));
        let other = sketch.build(kind, "right", 't');
        let (union, boundary) = (one.disjoint_union(&other), StateIndex::new(one.state_count()));
        let holds = |&equivalence: &Equivalence| {
            unmatched_initial_state(&union, boundary, &classes(&union, equivalence, &|_| {}))
                .is_none()
        };
        let is_rich =
            class_counts(&one)[1] >= states as usize - 1 && other.state_count() > one.state_count();
        let fits = Equivalence::ALL.iter().filter(|one| holds(one)).count() == holding;
        let text = || [&one, &other].map(formats::text::write).join("\n");
        (is_rich && fits && !other.reachable().contains(&false))
            .then(|| Drawn { text: text(), options: Vec::new() })
    })
}
