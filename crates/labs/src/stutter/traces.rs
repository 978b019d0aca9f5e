//! Traces: the subset construction on two states at once, to a shortest trace that only one has.

use bisim::Equivalence;
use logic::traces::{Comparison, Sight, compare};
use logic::why::with_terminal_loops;
use model::{Kind, StateIndex, TransitionSystem};
use protocol::{Panel, Rich, Scene, Shown, counted};
use scene::{rich, text};

use super::equivalences::phrase;
use super::listing::{MAX_CAPTION_LENGTH, MAX_INLINE_LENGTH, build_listing};
use super::pairing::{Arena, attempt};
use super::reasons;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{Words, code_panel};

const MOST_STEPS: usize = 40;

const CODE: &[&str] = &[
    "start from the two states, each as a set",
    "«for each» new pair of sets, and what can be seen next",
    "  find where each side can then be",
    "  «if» one side is nowhere: «return» that trace",
    "«return» that they have the same traces",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |arena| {
        let pair = arena.select_pair(context);
        let stuttering = context.choose(
            "traces",
            "Steps",
            &[("exact", "All count"), ("stutter", "Unseen ones do not")],
        ) == "stutter";
        let found = context
            .budgeted(&format!("traces {:?} {pair:?} {stuttering}", arena.rival), |budget| {
                compare(&arena.system, pair, stuttering, budget)
            });
        let watch = Watch {
            arena,
            pair,
            stuttering,
            found: found.as_ref().as_ref().map_err(|&error| error)?,
        };
        let passed = (watch.found.found.len() - usize::from(watch.found.differs)).min(MOST_STEPS);
        Ok(context.watch(passed + 1, |step| {
            let (phase, line, (caption, focus)) = if step < passed {
                ("subsets", 2 * usize::from(step > 0), watch.subsets(step))
            } else {
                ("verdict", 4 - usize::from(watch.found.differs), watch.verdict())
            };
            Scene {
                panels: vec![code_panel("Trace equivalence", CODE, line)],
                sheets: if step < passed {
                    Vec::new()
                } else {
                    Vec::from_iter(watch.list_trace(context))
                },
                ..arena.scene(context, phase, caption, &focus)
            }
        }))
    })
}

/// The trace from `start` to the pair of subsets at `index`, with the labels of `start`.
pub(super) fn collect_trace(
    system: &TransitionSystem,
    start: StateIndex,
    found: &Comparison,
    index: usize,
) -> Vec<Sight> {
    let mut trace = found.trace(index);
    if system.kind == Kind::Kripke {
        trace.insert(0, Sight::Labels(system.label_set(start)));
    }
    trace
}

fn write_sight(words: Words, sight: Sight) -> Rich {
    match sight {
        Sight::Labels(set) => words.write_label_set(set),
        Sight::Action(action) => words.action(action),
        Sight::Forever => "forever".into(),
    }
}

/// A `trace` of over `max_length` items is abbreviated.
pub(super) fn write_trace(words: Words, trace: &[Sight], max_length: usize) -> Rich {
    let write =
        |items: &[Sight]| text::joined(items.iter().map(|&item| write_sight(words, item)), " ");
    match trace.len() {
        0 => rich!("$ε$"),
        length if length <= max_length => write(trace),
        length => rich!(
            "{} … {}, of length {}",
            write(&trace[..5]),
            write(&trace[length - 3..]),
            protocol::grouped(length)
        ),
    }
}

/// States the convention for terminal states, if a trace from `starts` can depend on it.
pub(super) fn build_terminal_note(system: &TransitionSystem, starts: &[StateIndex]) -> Rich {
    if system.kind == Kind::Kripke && reasons::find_terminal_state(system, starts).is_some() {
        " A terminal state repeats its labels forever.".into()
    } else {
        Rich::default()
    }
}

struct Watch<'a> {
    arena: &'a Arena,
    pair: [StateIndex; 2],
    stuttering: bool,
    found: &'a Comparison,
}

impl Watch<'_> {
    fn collect_trace(&self, index: usize) -> Vec<Sight> {
        collect_trace(&self.arena.system, self.pair[0], self.found, index)
    }

    /// The separating trace, if the caption abbreviates it.
    fn list_trace(&self, context: &Context) -> Option<Panel> {
        let trace = self.collect_trace(self.found.found.len() - 1);
        if !self.found.differs || trace.len() <= MAX_CAPTION_LENGTH {
            return None;
        }
        let column = if self.arena.system.kind == Kind::Kripke { "Labels" } else { "Action" };
        let build_cells = |index: usize| vec![write_sight(self.arena.words(), trace[index])];
        Some(build_listing(context, "The whole trace", &[column], trace.len(), build_cells))
    }

    fn focus(&self, index: usize) -> Focus {
        let [one, other] = self
            .found
            .found
            .get_index(index)
            .map(|(subsets, _)| subsets.clone())
            .unwrap_or_default();
        let both: Vec<_> = one.iter().copied().filter(|state| other.contains(state)).collect();
        Focus::on(&[&one[..], &other].concat())
            .tagged(&one, "1st")
            .tagged(&other, "2nd")
            .tagged(&both, "both")
    }

    fn subsets(&self, index: usize) -> (Rich, Focus) {
        let (words, sets) = (
            self.arena.words(),
            self.found
                .found
                .get_index(index)
                .map(|(subsets, _)| subsets.clone())
                .unwrap_or_default(),
        );
        (
            rich!(
                "After the {} {}, a run from {} (1st) may be in {}, and one from {} (2nd) in {}.",
                if self.arena.system.kind == model::Kind::Kripke { "labels" } else { "trace" },
                write_trace(words, &self.collect_trace(index), MAX_INLINE_LENGTH),
                words.state(self.pair[0]),
                words.set(&sets[0]),
                words.state(self.pair[1]),
                words.set(&sets[1])
            ),
            self.focus(index),
        )
    }

    fn verdict(&self) -> (Rich, Focus) {
        let (words, last) = (self.arena.words(), self.found.found.len() - 1);
        let note = build_terminal_note(&self.arena.system, &self.pair);
        if !self.found.differs {
            let (comparison, focus) = self.compare_with_bisimulation();
            let caption = rich!(
                "«They have the same traces.» The search found {} of sets, and no empty set.{} {}",
                counted(last + 1, "pair"),
                note,
                comparison
            );
            return (caption, focus);
        }
        let side = self.found.richer_side();
        let caption = rich!(
            "«Their traces differ.» {} has the trace {}, and {} does not. No shorter trace shows \
             it.{}",
            words.state(self.pair[side]),
            write_trace(words, &self.collect_trace(last), MAX_CAPTION_LENGTH),
            words.state(self.pair[1 - side]),
            note
        );
        (caption, self.focus(last))
    }

    /// Whether two states with the same traces are also bisimilar, and if they are not, why.
    fn compare_with_bisimulation(&self) -> (Rich, Focus) {
        let system = &self.arena.system;
        let equivalence = if self.stuttering { Equivalence::Stutter } else { Equivalence::Strong };
        let name = phrase(equivalence, system.kind);
        let is_bisimilar = |system: &TransitionSystem| {
            bisim::classes(system, equivalence, &|_| {}).together(self.pair[0], self.pair[1])
        };
        if is_bisimilar(system) {
            return (rich!("They are also equivalent under {}.", name), Focus::on(&self.pair));
        }
        let is_due_to_terminal_state =
            system.kind == Kind::Kripke && is_bisimilar(&with_terminal_loops(system));
        let cause =
            if is_due_to_terminal_state { ", for which a terminal state has no step" } else { "" };
        let (reason, focus) = reasons::apart(system, equivalence, self.pair);
        (rich!("Yet they are not equivalent under {}{}. {}", name, cause, reason), focus)
    }
}
