//! Divergence: find the stutter cycles, expand with `div`, refine, and read the classes back.

mod by_hand;

use bisim::groote_vaandrager::Event;
use bisim::{Equivalence, Expansion, Partition, StutterCycles, divergent_blocks};
use model::{ActionIndex, Kind, Search, StateIndex, TransitionSystem};
use protocol::{Rich, Scene, Shown, counted, plural};
use scene::{rich, text};

use super::refine::{Board, Line, Refinement, View, moment};
use super::{equivalences, large};
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::{Drawing, Focus};
use crate::words::{Words, code_panel};

/// A line of the pseudo-code.
#[derive(Clone, Copy)]
enum Part {
    Cycles,
    Expand,
    Refine(Line),
    ReadBack,
}

struct Lab<'a> {
    original: &'a TransitionSystem,
    cycles: &'a StutterCycles,
    div: StateIndex,
    /// Of the expansion, as is the drawing.
    refinement: Refinement<'a>,
    view: View<'a>,
    /// How many classes there are without divergence.
    blind_classes: usize,
}

pub(super) fn show(context: &Context) -> Shown {
    let original = context.system;
    let prepare = || {
        let cycles = Drawing::may_fit(original).then(|| StutterCycles::new(original))?;
        let expansion = Expansion::new(original, &cycles);
        Some((Drawing::of(&expansion.system, context.room)?, expansion, cycles))
    };
    let prepared = context.laid_out("expansion", prepare);
    let Some((drawing, expansion, cycles)) = &*prepared else {
        return large::show(context, Equivalence::StutterDiv);
    };
    let lab = Lab {
        original,
        cycles,
        div: expansion.div,
        refinement: Refinement::new(&expansion.system, true),
        view: View { drawing, classes: None },
        blind_classes: equivalences::quotient(context, Equivalence::Stutter).classes.block_count(),
    };
    if context.is_by_hand() {
        return replay(context, by_hand::ByHand::new(&lab));
    }
    let events = context.memo("expansion events", || lab.refinement.events());
    context.watch(events.len() + 3, |step| lab.watch(&events, step))
}

impl Lab<'_> {
    fn watch(&self, events: &[Event], step: usize) -> Scene {
        let moment = moment(&self.refinement, events, step.saturating_sub(2).min(events.len() - 1));
        let (phase, part, (caption, focus)) = match step {
            0 => ("cycles", Part::Cycles, self.cycles_found()),
            1 => ("expand", Part::Expand, self.expanded()),
            _ if step == events.len() + 2 => {
                ("classes", Part::ReadBack, self.read_back(&moment.board.partition))
            }
            _ => (moment.phase, Part::Refine(moment.board.line), (moment.caption, moment.focus)),
        };
        Scene { phase: phase.into(), caption, ..self.scene(&moment.board, part, &focus) }
    }

    fn scene(&self, board: &Board, part: Part, focus: &Focus) -> Scene {
        let mut focus = focus.clone();
        focus.hidden.extend(matches!(part, Part::Cycles | Part::ReadBack).then_some(self.div));
        let mut scene = board.scene(&self.refinement, self.view, &focus);
        let current = match part {
            Part::Cycles => 0,
            Part::Expand => 1,
            Part::Refine(Line::Start | Line::Collapse) => 2,
            Part::Refine(Line::Search | Line::Done) => 3,
            Part::Refine(Line::Grow | Line::Split) => 4,
            Part::ReadBack => 5,
        };
        // Before the refinement starts there are no splits to show.
        scene.panels.retain(|panel| current > 1 || panel.id != "tree");
        let lines = [
            "find the stutter cycles",
            "add $div$, and a step to it from each",
            "Π := the first partition of all that",
            "«while» Π has a splitter",
            "  split its block",
            "«return» Π without $div$",
        ];
        scene.panels.insert(0, code_panel("Reduction to refinement", &lines, current));
        scene
    }

    fn words(&self) -> Words<'_> {
        self.refinement.words()
    }

    fn on_cycles(&self) -> Vec<StateIndex> {
        self.original.states().filter(|&state| self.cycles.on_cycle(state)).collect()
    }

    fn cycles_found(&self) -> (Rich, Focus) {
        let (words, cycles) = (self.words(), self.cycles.cycles());
        let paths = cycles.iter().map(|cycle| words.path(&cycle_through(self.original, cycle[0])));
        let caption = match cycles.len() {
            0 => rich!(
                "No cycle here is made of {} steps alone, so no state will get a step to {}.",
                words.unseen(),
                words.state(self.div)
            ),
            count => rich!(
                "A run can go round {} forever, and an observer sees nothing happen. {}.",
                text::listed(paths, 3),
                rich!(
                    plural(count, "That is a {}", "Those are {}"),
                    Rich::styled(
                        &format!("{} {}", words.unseen(), plural(count, "cycle", "cycles")),
                        protocol::Style::Italic
                    )
                ),
            ),
        };
        (caption, cycle_focus(self.original, &cycles))
    }

    fn expanded(&self) -> (Rich, Focus) {
        let (words, states) = (self.words(), self.on_cycles());
        let visible = match self.original.kind {
            Kind::Kripke => "with a label that no other state has",
            Kind::Lts => "reached by an action that nothing else uses",
        };
        let steps = match states.len() {
            0 => rich!(
                "No state lies on a cycle of {} steps, so none gets a step to it.",
                words.unseen()
            ),
            count => rich!(
                "{} {} a step to it, so running forever now shows.",
                words.states(&states),
                plural(count, "gets", "each get")
            ),
        };
        let caption = rich!("We add a state {}, {}. {}", words.state(self.div), visible, steps);
        (caption, Focus::on(&[self.div]).with_steps(states.iter().map(|&state| (state, self.div))))
    }

    fn divergent(&self, partition: &Partition) -> Vec<StateIndex> {
        let classes = partition.restricted(self.original.state_count());
        let divergent = divergent_blocks(&classes, self.cycles);
        self.original.states().filter(|&state| divergent[classes.block_of(state).index()]).collect()
    }

    fn read_back(&self, partition: &Partition) -> (Rich, Focus) {
        let (words, divergent) = (self.words(), self.divergent(partition));
        // In an lts, a state that can only diverge shares its block with `div`.
        let count = partition.restricted(self.original.state_count()).block_count();
        let change = match count == self.blind_classes {
            true => "as many as when divergence is ignored".to_owned(),
            false => format!("against {} when divergence is ignored", self.blind_classes),
        };
        let which = match divergent.len() {
            0 => rich!("No state is divergent."),
            count => rich!(
                "{} {} divergent: {} can run forever without leaving its class.",
                words.states(&divergent),
                plural(count, "is", "are"),
                plural(count, "it", "each"),
            ),
        };
        let caption = rich!(
            "Without {}, that leaves {}, {}. {}",
            words.state(self.div),
            counted(count, "class"),
            change,
            which
        );
        (caption, Focus::default().tagged(&divergent, "divergent"))
    }
}

fn stutter_search(system: &TransitionSystem, state: StateIndex) -> Search {
    Search::new(system, state, |source, step| system.is_stutter_step(source, step))
}

/// A shortest stutter cycle from `state` back to it; empty if there is none.
pub(super) fn cycle_through(system: &TransitionSystem, state: StateIndex) -> Vec<StateIndex> {
    let closes =
        |source, step: model::Edge| step.target == state && system.is_stutter_step(source, step);
    stutter_search(system, state).path_through(system, closes).unwrap_or_default()
}

pub(super) fn cycle_focus(system: &TransitionSystem, cycles: &[Vec<StateIndex>]) -> Focus {
    let steps = cycles.iter().flat_map(|cycle| {
        system.steps_where(cycle, |source, step| {
            cycle.contains(&step.target) && system.is_stutter_step(source, step)
        })
    });
    Focus { outlines: cycles.to_vec(), ..Focus::default() }.with_steps_on(
        system,
        ActionIndex::TAU,
        steps,
    )
}
