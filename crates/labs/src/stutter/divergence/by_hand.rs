//! Divergence by hand: mark the stutter cycles, refine the expansion, mark the divergent states.

use model::{ActionIndex, StateIndex};
use protocol::{Choice, Scene, Turn, counted};
use scene::rich;

use super::{Lab, Part, cycle_through, stutter_search};
use crate::by_hand::{PaperForm, Reply, Slip, Task, first_slip, named_states, naming, pick_many};
use crate::drawing::Focus;
use crate::stutter::blocks::name;
use crate::stutter::refine;

pub(super) struct ByHand<'a> {
    lab: &'a Lab<'a>,
    refining: refine::ByHand<'a>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Cycles,
    Refine,
    Divergent,
    Done,
}

impl<'a> ByHand<'a> {
    pub fn new(lab: &'a Lab<'a>) -> Self {
        Self { lab, refining: refine::ByHand::new(&lab.refinement, lab.view), stage: Stage::Cycles }
    }

    /// The right selection for this stage.
    fn answer(&self) -> Vec<StateIndex> {
        match self.stage {
            Stage::Cycles => self.lab.on_cycles(),
            _ => self.lab.divergent(&self.refining.board().partition),
        }
    }

    fn mark(&mut self, marked: &[StateIndex]) -> Reply {
        let (caption, focus) = match (first_slip(marked, &self.answer()), self.stage) {
            (Some(slip), Stage::Cycles) => return self.explain_cycle(&slip),
            (Some(slip), _) => return self.explain_divergence(&slip),
            (None, Stage::Cycles) => self.lab.expanded(),
            (None, _) => self.lab.read_back(&self.refining.board().partition),
        };
        self.stage = if self.stage == Stage::Cycles { Stage::Refine } else { Stage::Done };
        Reply::right(caption, focus)
    }

    fn explain_cycle(&self, slip: &Slip) -> Reply {
        let (system, words) = (self.lab.original, self.lab.words());
        match *slip {
            Slip::Missing(state) => {
                let cycle = cycle_through(system, state);
                let caption = rich!(
                    "You left out {}. Every step of {} is a {} step.",
                    words.state(state),
                    words.path(&cycle),
                    words.unseen()
                );
                Reply::wrong(caption, Focus::against(&[state]).along_silent_path(system, &cycle))
            }
            Slip::Extra(state) => {
                let reached = stutter_search(system, state).states();
                let caption = match &reached[1..] {
                    [] => rich!(
                        "{} has no {} step at all, so it lies on no cycle of them.",
                        words.state(state),
                        words.unseen()
                    ),
                    others => rich!(
                        "From {}, {} steps lead to {}, but never back to {}.",
                        words.state(state),
                        words.unseen(),
                        words.states(others),
                        words.state(state)
                    ),
                };
                let steps = system
                    .steps_where(&reached, |source, step| system.is_stutter_step(source, step));
                Reply::wrong(
                    caption,
                    Focus::against(&[state]).with_steps_on(system, ActionIndex::TAU, steps),
                )
            }
        }
    }

    fn explain_divergence(&self, slip: &Slip) -> Reply {
        let (lab, words, partition) = (self.lab, self.lab.words(), self.refining.board().partition);
        let (Slip::Extra(state) | Slip::Missing(state)) = *slip;
        let (subject, class) = (words.state(state), name(partition.block_of(state)));
        let search = match slip {
            Slip::Missing(_) => lab.refinement.drift(&partition, state),
            Slip::Extra(_) => stutter_search(lab.original, state),
        };
        let mut lasso = search.path_to(|state| lab.cycles.on_cycle(state)).unwrap_or_default();
        let cycle = lasso.pop().map(|last| cycle_through(lab.original, last));
        lasso.extend(cycle.unwrap_or_default());
        let caption = match slip {
            Slip::Missing(_) => rich!(
                "You left out {}. It can run forever inside {}: {} → …",
                subject,
                class,
                words.path(&lasso)
            ),
            _ if lab.original.graph.edges(state).is_empty() => {
                rich!(
                    "{} has no step at all. It stops, and stopping is not running forever.",
                    subject
                )
            }
            _ if lasso.is_empty() => rich!(
                "{} reaches no cycle by {} steps, so every unseen run from it ends.",
                subject,
                words.unseen()
            ),
            _ => rich!(
                "{} can run forever unseen, as in {} → …, but only by leaving its class {}.",
                subject,
                words.path(&lasso),
                class
            ),
        };
        Reply::wrong(caption, Focus::against(&[state]).along_silent_path(lab.original, &lasso))
    }

    fn verb(&self) -> &'static str {
        if self.stage == Stage::Cycles { "cycles" } else { "divergent" }
    }
}

impl Task for ByHand<'_> {
    fn opening(&self) -> Reply {
        let caption = rich!(
            "To make running forever visible, each state on a cycle of {} steps will get a step \
             to a new state, {}.",
            self.lab.words().unseen(),
            self.lab.words().state(self.lab.div)
        );
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        match self.stage {
            Stage::Refine => {
                let reply = self.refining.play(choice)?;
                self.stage =
                    if self.refining.turn().is_none() { Stage::Divergent } else { Stage::Refine };
                Some(reply)
            }
            Stage::Done => None,
            _ if choice.verb == self.verb() => {
                Some(self.mark(&named_states(self.lab.original, choice)?))
            }
            _ => None,
        }
    }

    fn hint(&self, again: bool) -> Reply {
        let system = self.lab.original;
        let (caption, focus) = match (self.stage, again) {
            (Stage::Refine, _) => return self.refining.hint(again),
            (_, true) if self.answer().is_empty() => {
                ("There is no such state.".into(), Focus::default())
            }
            (_, true) => {
                let answer = self.answer();
                (
                    rich!("The answer has {}, highlighted here.", counted(answer.len(), "state")),
                    Focus::on(&answer),
                )
            }
            (Stage::Cycles, false) => {
                let states: Vec<_> = system.states().collect();
                let steps = system
                    .steps_where(&states, |source, step| system.is_stutter_step(source, step));
                let unseen = self.lab.words().unseen();
                let caption = if steps.is_empty() {
                    rich!("First find the {} steps. Does this model have any?", unseen)
                } else {
                    rich!(
                        "The highlighted steps are the {} steps. Look for cycles among them; a \
                         self-loop counts.",
                        unseen
                    )
                };
                (caption, Focus::default().with_steps_on(system, ActionIndex::TAU, steps))
            }
            (_, false) if self.lab.on_cycles().is_empty() => (
                "To run forever unseen, a state needs a cycle of unseen steps.".into(),
                Focus::default(),
            ),
            (_, false) => (
                rich!(
                    "The highlighted states lie on cycles. Which others can get to one inside \
                     their own class?"
                ),
                Focus::on(&self.lab.on_cycles()),
            ),
        };
        Reply::neutral(caption, focus)
    }

    fn solution(&self) -> Option<Choice> {
        match self.stage {
            Stage::Refine => self.refining.solution(),
            Stage::Done => None,
            _ => Some(naming(self.lab.original, self.verb(), &self.answer())),
        }
    }

    fn turn(&self) -> Option<Turn> {
        let prompt = match self.stage {
            Stage::Cycles => rich!(
                "Select every state on a cycle of {} steps, if there is any.",
                self.lab.words().unseen()
            ),
            Stage::Divergent => {
                "Select every state that can run forever, unseen, inside its own class.".into()
            }
            Stage::Refine => return self.refining.turn(),
            Stage::Done => return None,
        };
        Some(pick_many(prompt, self.verb()))
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let board = self.refining.board();
        let part = match self.stage {
            Stage::Cycles => Part::Cycles,
            Stage::Refine => Part::Refine(board.line),
            Stage::Divergent | Stage::Done => Part::ReadBack,
        };
        self.lab.scene(&board, part, focus)
    }

    fn build_paper_form(&self) -> PaperForm {
        PaperForm::from_prompt(rich!(
            "List the states on a cycle of {} steps, and add their steps to {}. Refine the \
             partition by labels until no block can be split, giving each split. Then list the \
             states that can run forever, unseen, inside their own class.",
            self.lab.words().unseen(),
            self.lab.words().state(self.lab.div)
        ))
    }
}
