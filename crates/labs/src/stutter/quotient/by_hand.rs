//! A quotient by hand: gather each class, then give each class its successors.

use bisim::{BlockIndex, Equivalence};
use model::{ActionIndex, StateIndex};
use protocol::{Choice, Scene, Turn, counted};
use scene::{rich, text};

use super::{Lab, code};
use crate::by_hand::{PaperForm, Reply, Slip, Task, first_slip, named_states, naming, pick_many};
use crate::drawing::Focus;
use crate::stutter::blocks::{Blocks, name};
use crate::stutter::reasons;
use crate::words::Words;

pub(super) struct ByHand<'a> {
    lab: Lab<'a>,
    /// Whether the task goes on to the transitions.
    connects: bool,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    /// The classes before this one are known.
    Gather(BlockIndex),
    /// The classes before this one have their transitions.
    Connect(BlockIndex),
    Done,
}

impl<'a> ByHand<'a> {
    pub fn new(lab: Lab<'a>, connects: bool) -> Self {
        Self { lab, connects, stage: Stage::Gather(BlockIndex(0)) }
    }

    fn words(&self) -> Words<'a> {
        Words(self.lab.context.system)
    }

    fn members(&self, class: BlockIndex) -> Vec<StateIndex> {
        self.lab.quotient.classes.members(class)
    }

    fn next(&self, class: BlockIndex) -> Option<BlockIndex> {
        Some(BlockIndex(class.0 + 1))
            .filter(|next| next.index() < self.lab.quotient.classes.block_count())
    }

    /// As states of the quotient.
    fn successors(&self, class: BlockIndex) -> Vec<StateIndex> {
        let mut targets: Vec<_> =
            self.lab.quotient.system.steps(StateIndex(class.0)).map(|step| step.target).collect();
        targets.sort();
        targets.dedup();
        targets
    }

    /// The model's steps from one class into another, or into any.
    fn steps(
        &self,
        class: BlockIndex,
        target: Option<BlockIndex>,
    ) -> Vec<(StateIndex, StateIndex)> {
        let leads = |step: model::Edge| {
            target.is_none_or(|target| self.lab.quotient.classes.block_of(step.target) == target)
        };
        self.lab.context.system.steps_where(&self.members(class), |_, step| leads(step))
    }

    /// The model with its first `count` classes.
    fn gathered(&self, count: usize, focus: &Focus) -> Scene {
        let (lab, mut blocks) = (&self.lab, Blocks::of(&self.lab.quotient.classes));
        blocks.0.truncate(count);
        let panels = vec![code(lab.equivalence, 0), blocks.panel(lab.context.system, "class", &[])];
        Scene {
            figures: vec![lab.drawing.figure(focus, blocks.regions(&[]))],
            panels,
            ..Scene::default()
        }
    }

    fn gather(&mut self, class: BlockIndex, mut marked: Vec<StateIndex>) -> Reply {
        let (lab, words, members) = (&self.lab, self.words(), self.members(class));
        let (system, classes) = (lab.context.system, &lab.quotient.classes);
        marked.push(members[0]);
        match first_slip(&marked, &members) {
            Some(Slip::Extra(state)) => {
                let (reason, focus) = reasons::apart(system, lab.equivalence, [members[0], state]);
                Reply::wrong(rich!("{} does not belong. {}", words.state(state), reason), focus)
            }
            Some(Slip::Missing(state)) => {
                let set = |block| words.set(&classes.members(block));
                let (reason, focus) =
                    reasons::together(system, lab.equivalence, classes, [members[0], state], set);
                Reply::wrong(rich!("You left out {}. {}", words.state(state), reason), focus)
            }
            None => {
                let after = if self.connects { Stage::Connect(BlockIndex(0)) } else { Stage::Done };
                self.stage = self.next(class).map_or(after, Stage::Gather);
                Reply::right(
                    rich!(
                        "The class of {} is {} = {}.",
                        words.state(members[0]),
                        name(class),
                        words.set(&members)
                    ),
                    Focus::default(),
                )
            }
        }
    }

    fn connect(&mut self, class: BlockIndex, marked: &[StateIndex]) -> Reply {
        let successors = self.successors(class);
        if let Some(slip) = first_slip(marked, &successors) {
            return self.explain(class, &slip);
        }
        self.stage = self.next(class).map_or(Stage::Done, Stage::Connect);
        let names = text::listed(successors.iter().map(|target| name(BlockIndex(target.0))), 5);
        let mut caption = match successors.len() {
            0 => rich!("{} has no successor.", name(class)),
            _ => rich!("{} steps to {}.", name(class), names),
        };
        if let Stage::Done = self.stage {
            let system = &self.lab.quotient.system;
            let (states, transitions) = (
                counted(system.state_count(), "state"),
                counted(system.transition_count(), "transition"),
            );
            caption.append(rich!(" The quotient is complete: {} and {}.", states, transitions));
        }
        Reply::right(caption, Focus::default())
    }

    fn explain(&self, class: BlockIndex, slip: &Slip) -> Reply {
        let (Slip::Extra(target) | Slip::Missing(target)) = *slip;
        let (target, words) = (BlockIndex(target.0), self.words());
        let mut steps = self.steps(class, Some(target));
        let with_divergence = self.lab.equivalence == Equivalence::StutterDiv;
        let diverges =
            with_divergence && target == class && self.lab.looping().contains(&StateIndex(class.0));
        let system = self.lab.context.system;
        let focus = match slip {
            Slip::Missing(_) if diverges => {
                Focus::default().with_steps_on(system, ActionIndex::TAU, steps.iter().copied())
            }
            Slip::Missing(_) => {
                // A silent step inside the class is dropped, so it is no reason for a loop.
                let mut lifted = self.lab.list_lifted_edges();
                lifted.retain(|(source, edge)| steps.contains(&(*source, edge.target)));
                steps = lifted.iter().map(|(source, edge)| (*source, edge.target)).collect();
                Focus::default().with_edges(system, lifted)
            }
            Slip::Extra(_) => Focus::default().with_steps(steps.iter().copied()),
        };
        let caption = match (slip, steps.first()) {
            (_, None) => rich!("No state of {} has a step into {}.", name(class), name(target)),
            (Slip::Missing(_), _) if diverges => {
                rich!(
                    "{} holds a cycle of {} steps. It is divergent, so it keeps a loop.",
                    name(class),
                    words.unseen()
                )
            }
            (Slip::Missing(_), Some(&(from, to))) => {
                rich!(
                    "You left out {}: the step {} leads there from {}.",
                    name(target),
                    words.path(&[from, to]),
                    name(class)
                )
            }
            (Slip::Extra(_), Some(_)) if with_divergence => {
                rich!(
                    "The {} steps inside {} form no cycle. It is not divergent, so it gets no \
                     loop.",
                    words.unseen(),
                    name(class)
                )
            }
            (Slip::Extra(_), Some(_)) => {
                rich!(
                    "Nobody sees the {} steps inside {}, so the quotient drops them.",
                    words.unseen(),
                    name(class)
                )
            }
        };
        Reply::wrong(caption, focus)
    }
}

impl Task for ByHand<'_> {
    fn opening(&self) -> Reply {
        let template = match self.connects {
            true => "Build the quotient under {}: first its states, then its transitions.",
            false => "Find the classes under {}, one at a time.",
        };
        let caption = rich!(template, self.lab.phrase());
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let states = named_states(self.lab.context.system, choice)?;
        match (choice.verb.as_str(), self.stage) {
            ("class", Stage::Gather(class)) => Some(self.gather(class, states)),
            ("successors", Stage::Connect(class)) => {
                let classes = states
                    .iter()
                    .map(|&state| StateIndex(self.lab.quotient.classes.block_of(state).0));
                Some(self.connect(class, &classes.collect::<Vec<_>>()))
            }
            _ => None,
        }
    }

    fn hint(&self, again: bool) -> Reply {
        let (Stage::Gather(class) | Stage::Connect(class)) = self.stage else {
            return Reply::default();
        };
        let (system, members) = (self.lab.context.system, self.members(class));
        let (caption, focus) = match (self.stage, again) {
            (Stage::Gather(_), false) => {
                let open = |&state: &StateIndex| self.lab.quotient.classes.block_of(state) >= class;
                let alike = system
                    .states()
                    .filter(open)
                    .filter(|&state| system.label_set(state) == system.label_set(members[0]));
                let caption = rich!(
                    "The highlighted states are still free, and look alike. Of those, {} has {}.",
                    crate::words::Words(system).state(members[0]),
                    match members.len() - 1 {
                        0 => "no equivalent but itself".to_owned(),
                        others => format!("{} besides itself", counted(others, "equivalent")),
                    }
                );
                (caption, Focus::on(&alike.collect::<Vec<_>>()))
            }
            (Stage::Gather(_), true) => (rich!("The class is highlighted."), Focus::on(&members)),
            (_, again) if self.steps(class, None).is_empty() => {
                let caption = if again {
                    rich!("No state of {} has a step, so it has no successor.", name(class))
                } else {
                    rich!("Does any state of {} have a step?", name(class))
                };
                (caption, Focus::on(&members))
            }
            (_, again) => {
                let count = counted(self.successors(class).len(), "successor");
                let tail = if again {
                    rich!(" It has {}, counting itself if it has a loop.", count)
                } else {
                    rich!("")
                };
                (
                    rich!("Follow the highlighted steps of {}.{}", name(class), tail),
                    Focus::default().with_steps(self.steps(class, None)),
                )
            }
        };
        Reply::neutral(caption, focus)
    }

    fn solution(&self) -> Option<Choice> {
        match self.stage {
            Stage::Gather(class) => {
                Some(naming(self.lab.context.system, "class", &self.members(class)))
            }
            Stage::Connect(class) => {
                Some(naming(&self.lab.quotient.system, "successors", &self.successors(class)))
            }
            Stage::Done => None,
        }
    }

    fn turn(&self) -> Option<Turn> {
        match self.stage {
            Stage::Gather(class) => {
                let first = self.words().state(self.members(class)[0]);
                Some(pick_many(
                    rich!(
                        "Select every other state that is equivalent to {}, if there is any.",
                        first
                    ),
                    "class",
                ))
            }
            Stage::Connect(class) => {
                let prompt = rich!(
                    "In the quotient, select each successor of {}: itself too, if it has a loop.",
                    name(class)
                );
                Some(pick_many(prompt, "successors"))
            }
            Stage::Done => None,
        }
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let lab = &self.lab;
        match self.stage {
            Stage::Gather(class) => self.gathered(
                class.index(),
                &focus.clone().tagged(&self.members(class)[..1], "this one"),
            ),
            Stage::Done if !self.connects => self.gathered(usize::MAX, focus),
            Stage::Connect(class) => {
                let muted = lab.quotient.system.states().skip(class.index()).collect();
                lab.both(
                    focus,
                    &Focus { muted, ..Focus::default() }.tagged(&[StateIndex(class.0)], "this one"),
                    1,
                )
            }
            Stage::Done => lab.both(focus, &Focus::default(), 3),
        }
    }

    fn build_paper_form(&self) -> PaperForm {
        let prompt = if self.connects {
            "List the states of each class, and draw the quotient."
        } else {
            "List the states of each class."
        };
        PaperForm {
            scene: Some(self.gathered(0, &Focus::default())),
            ..PaperForm::from_prompt(prompt)
        }
    }
}
