//! How splitters are spoken of, for each kind of system and each equivalence.

use bisim::groote_vaandrager::{Event, Refiner, Split, Splitter};
use bisim::{BlockIndex, Partition};
use model::{ActionIndex, Kind, Search, StateIndex, TransitionSystem};
use protocol::{Rich, counted, plural};
use scene::{rich, text};

use super::Board;
use crate::stutter::blocks::{Blocks, name};
use crate::words::Words;

pub(in crate::stutter) struct Refinement<'a> {
    pub system: &'a TransitionSystem,
    pub refiner: Refiner<'a>,
    pub stuttering: bool,
}

impl<'a> Refinement<'a> {
    pub fn new(system: &'a TransitionSystem, stuttering: bool) -> Self {
        Self { system, refiner: Refiner::new(system, stuttering), stuttering }
    }

    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        self.refiner.run(&mut events);
        events
    }

    pub fn words(&self) -> Words<'a> {
        Words(self.system)
    }

    /// The steps from `states` that `splitter` asks about.
    pub fn entering(
        &self,
        partition: &Partition,
        splitter: Splitter,
        states: &[StateIndex],
    ) -> Vec<(StateIndex, StateIndex)> {
        self.system.steps_where(states, |state, step| {
            self.refiner.enters(partition, splitter, state, step)
        })
    }

    /// Where `state` can get to unseen, inside its block.
    pub fn drift(&self, partition: &Partition, state: StateIndex) -> Search {
        Search::new(self.system, state, |source, step| {
            self.refiner.is_inert(partition, source, step)
        })
    }

    /// A path that shows `state` to be in Pre*(C); empty if it is not.
    pub fn witness(
        &self,
        partition: &Partition,
        splitter: Splitter,
        state: StateIndex,
    ) -> Vec<StateIndex> {
        let enters = |source, step| self.refiner.enters(partition, splitter, source, step);
        self.drift(partition, state).path_through(self.system, enters).unwrap_or_default()
    }

    /// "(B₁, B₂)" or "(B₁, a, B₂)".
    pub fn pair(&self, Splitter { block, action, target }: Splitter) -> Rich {
        match self.system.kind {
            Kind::Kripke => rich!("({}, {})", name(block), name(target)),
            Kind::Lts => {
                rich!("({}, {}, {})", name(block), self.words().action(action), name(target))
            }
        }
    }

    pub fn pair_noun(&self) -> &'static str {
        if self.system.kind == Kind::Kripke { "splitter pair" } else { "splitter" }
    }

    /// "a step into B₂".
    pub fn step_into(&self, action: ActionIndex, target: Rich) -> Rich {
        match self.system.kind {
            Kind::Kripke => rich!("a step into {}", target),
            Kind::Lts => rich!("a step on {} into {}", self.words().action(action), target),
        }
    }

    pub fn step(&self, splitter: Splitter) -> Rich {
        self.step_into(splitter.action, name(splitter.target))
    }

    /// What the states of Pre*(C) can do, to follow "can".
    pub fn ability(&self, Splitter { block, action, target }: Splitter) -> Rich {
        let (block, target) = (name(block), name(target));
        match (self.stuttering, self.system.kind) {
            (false, _) => rich!("take {}", self.step_into(action, target)),
            (true, Kind::Kripke) => rich!("reach {} without first leaving {}", target, block),
            (true, Kind::Lts) => {
                rich!("take {} after silent steps inside {}", self.step_into(action, target), block)
            }
        }
    }

    pub fn start_caption(&self, partition: &Partition) -> Rich {
        let Blocks(blocks) = Blocks::of(partition);
        if let [(block, _)] = blocks[..] {
            let alike = match self.system.kind {
                Kind::Kripke => "All states have the same labels",
                Kind::Lts => {
                    "Only actions can be seen here, and no state looks different from another"
                }
            };
            return rich!("{}, so we start with one block, {}.", alike, name(block));
        }
        let each = blocks.iter().map(|(block, members)| {
            rich!("{} for {}", name(*block), self.words().labels(members[0]))
        });
        rich!("States that look alike start in one block: {}.", text::listed(each, 4))
    }

    pub fn split_caption(&self, split: &Split, new: BlockIndex) -> Rich {
        let (words, leaving) = (self.words(), split.leaving());
        rich!(
            "{} can {}; {} cannot. So {} splits, and {} {} the new block {}.",
            words.states(&split.reaching),
            self.ability(split.splitter),
            words.states(&split.rest),
            name(split.splitter.block),
            if leaving.len() == 1 {
                words.state(leaving[0])
            } else {
                rich!(if leaving == split.rest { "the latter" } else { "the former" })
            },
            plural(leaving.len(), "forms", "form"),
            name(new),
        )
    }

    pub fn stable_caption(&self, board: &Board) -> Rich {
        let reason = match (self.stuttering, self.system.kind) {
            (true, Kind::Kripke) => {
                "if a block has a step into another, so do all its bottom states"
            }
            (true, Kind::Lts) => {
                "if a block has a visible step, or a silent one into another block, all its \
                 bottom states have one on that action into that block"
            }
            (false, Kind::Kripke) => "the states of each block all step into the same blocks",
            (false, Kind::Lts) => {
                "on each action, the states of a block all step into the same blocks"
            }
        };
        rich!(
            "No {} is left: {}. After {}, the blocks are the classes: {} for {}.",
            self.pair_noun(),
            reason,
            counted(board.split_count(), "split"),
            counted(board.partition.block_count(), "class"),
            counted(self.system.state_count(), "state"),
        )
    }
}
