//! Refining by hand: pick B, pick C (and the action, if several lead there), mark the part of B that reaches C.
//! Any splitter is accepted. Blocks are named by one of their states.

use bisim::BlockIndex;
use bisim::groote_vaandrager::{Split, Splitter};
use model::{ActionIndex, StateIndex};
use protocol::{Button, Choice, Picking, Scene, Turn, counted, plural};
use scene::rich;

use super::{Board, Line, Refinement, View, with_code};
use crate::by_hand::{
    PaperForm, Reply, Slip, Task, button, first_slip, named_states, naming, pick_many, pick_one,
};
use crate::drawing::Focus;
use crate::stutter::blocks::name;

pub(in crate::stutter) struct ByHand<'a> {
    refinement: &'a Refinement<'a>,
    view: View<'a>,
    board: Board,
    stage: Stage,
}

#[derive(Clone)]
enum Stage {
    Block,
    Target(BlockIndex),
    Action(BlockIndex, BlockIndex),
    Mark(Split),
    Done,
}

impl<'a> ByHand<'a> {
    pub fn new(refinement: &'a Refinement<'a>, view: View<'a>) -> Self {
        Self { refinement, view, board: Board::new(refinement), stage: Stage::Block }
    }

    /// The board, marked as the stage has it.
    pub fn board(&self) -> Board {
        let (line, involved) = match self.stage {
            Stage::Block => (Line::Search, vec![]),
            Stage::Target(block) => (Line::Search, vec![block]),
            Stage::Action(block, target) => (Line::Search, vec![block, target]),
            Stage::Mark(Split { splitter, .. }) => {
                (Line::Grow, vec![splitter.block, splitter.target])
            }
            Stage::Done => (Line::Done, vec![]),
        };
        let mut board = self.board.clone();
        (board.line, board.involved) = (line, involved);
        board
    }

    fn members(&self, block: BlockIndex) -> Vec<StateIndex> {
        self.board.partition.members(block)
    }

    /// Every way out of `block`, whether it splits or not.
    fn candidates(&self, block: BlockIndex) -> impl Iterator<Item = Splitter> {
        let exits = self.refinement.refiner.exits(&self.board.partition, &self.members(block));
        exits.into_iter().map(move |(action, target)| Splitter { block, action, target })
    }

    fn actions(&self, block: BlockIndex, target: BlockIndex) -> Vec<ActionIndex> {
        self.candidates(block).filter(|one| one.target == target).map(|one| one.action).collect()
    }

    fn try_split(&self, splitter: Splitter) -> Split {
        self.refinement.refiner.try_split(&self.board.partition, splitter, &mut ())
    }

    /// A proper split that fits what has been picked so far.
    fn promising(&self) -> Option<Split> {
        let (block, target) = match &self.stage {
            Stage::Block => {
                (self.refinement.refiner.find_splitter(&self.board.partition)?.splitter.block, None)
            }
            Stage::Target(block) => (*block, None),
            Stage::Action(block, target) => (*block, Some(*target)),
            Stage::Mark(split) => return Some(split.clone()),
            Stage::Done => return None,
        };
        let fitting =
            self.candidates(block).filter(|one| target.is_none_or(|target| one.target == target));
        fitting.map(|splitter| self.try_split(splitter)).find(Split::is_proper)
    }

    fn witness(&self, splitter: Splitter, state: StateIndex) -> Vec<StateIndex> {
        self.refinement.witness(&self.board.partition, splitter, state)
    }

    fn choose_block(&mut self, block: BlockIndex) -> Reply {
        let (members, words) = (self.members(block), self.refinement.words());
        if let [only] = members[..] {
            let caption = rich!(
                "{} holds only {}, and one state cannot be split.",
                name(block),
                words.state(only)
            );
            return Reply::wrong(caption, Focus::against(&members));
        }
        self.stage = Stage::Target(block);
        Reply::neutral(
            rich!("$B$ is {}, the block of {}.", name(block), words.states(&members)),
            Focus::default(),
        )
    }

    fn choose_target(&mut self, block: BlockIndex, target: BlockIndex) -> Reply {
        let caption = match self.actions(block, target)[..] {
            [action] => return self.choose_splitter(Splitter { block, action, target }),
            [] if block == target && self.refinement.stuttering => rich!(
                "No step inside {} can be seen, so {} cannot split itself. $C$ must be another \
                 block.",
                name(block),
                name(block)
            ),
            [] => rich!(
                "No state of {} has a step into {}. They all agree on that, so this pair splits \
                 nothing.",
                name(block),
                name(target)
            ),
            _ => {
                self.stage = Stage::Action(block, target);
                let caption =
                    rich!("Several actions lead from {} into {}.", name(block), name(target));
                return Reply::neutral(caption, Focus::default());
            }
        };
        Reply::wrong(caption, Focus::default())
    }

    fn choose_splitter(&mut self, splitter: Splitter) -> Reply {
        let (refinement, split) = (self.refinement, self.try_split(splitter));
        if split.is_proper() {
            self.stage = Stage::Mark(split);
            let caption = rich!(
                "{} is a {}: some states of {} can {}, and some cannot.",
                refinement.pair(splitter),
                refinement.pair_noun(),
                name(splitter.block),
                refinement.ability(splitter)
            );
            return Reply::right(caption, Focus::default());
        }
        let paths: Vec<_> =
            split.reaching.iter().map(|&state| self.witness(splitter, state)).collect();
        let longest = paths.iter().max_by_key(|path| path.len()).map_or(&[][..], Vec::as_slice);
        let caption = rich!(
            "Every state of {} can {}, as in {}. So {} splits nothing.",
            name(splitter.block),
            refinement.ability(splitter),
            refinement.words().path(longest),
            refinement.pair(splitter)
        );
        Reply::wrong(
            caption,
            paths.iter().fold(Focus::on(&split.reaching), |focus, path| {
                focus.along_weak_step(refinement.system, path, splitter.action)
            }),
        )
    }

    fn mark(&mut self, split: &Split, marked: &[StateIndex]) -> Reply {
        if marked == split.rest {
            let ability = self.refinement.ability(split.splitter);
            let caption =
                rich!("That is the right cut, but those are the states that «cannot» {}.", ability);
            return Reply::wrong(caption, Focus::against(marked));
        }
        if let Some(slip) = first_slip(marked, &split.reaching) {
            return self.explain(split.splitter, &slip);
        }
        let new = self.board.apply(split);
        self.stage = Stage::Block;
        Reply::right(self.refinement.split_caption(split, new), Focus::default())
    }

    fn explain(&self, splitter: Splitter, slip: &Slip) -> Reply {
        let (refinement, words) = (self.refinement, self.refinement.words());
        let (Slip::Extra(state) | Slip::Missing(state)) = *slip;
        let (subject, mut focus) = (words.state(state), Focus::against(&[state]));
        let drift = refinement.drift(&self.board.partition, state).states();
        let caption = match slip {
            Slip::Missing(_) => {
                let path = self.witness(splitter, state);
                focus = focus.along_weak_step(refinement.system, &path, splitter.action);
                rich!(
                    "You left out {}, which can {}: {}.",
                    subject,
                    refinement.ability(splitter),
                    words.path(&path)
                )
            }
            _ if self.board.partition.block_of(state) != splitter.block => {
                rich!(
                    "{} is not in {}, and only {} is being split.",
                    subject,
                    name(splitter.block),
                    name(splitter.block)
                )
            }
            _ if !refinement.stuttering => {
                rich!("{} cannot {}.", subject, refinement.ability(splitter))
            }
            _ => {
                focus.lit.clone_from(&drift);
                let reason = match &drift[1..] {
                    [] => rich!(
                        "it has no such step, and no {} step to another state of {}",
                        words.unseen(),
                        name(splitter.block)
                    ),
                    others => rich!(
                        "{} steps inside {} lead only to {}, and neither it nor {} such a step",
                        words.unseen(),
                        name(splitter.block),
                        words.states(others),
                        plural(others.len(), "that state has", "any of them has")
                    ),
                };
                rich!(
                    "{} would need to get to {}, but {}.",
                    subject,
                    refinement.step(splitter),
                    reason
                )
            }
        };
        Reply::wrong(caption, focus)
    }

    fn declare_stable(&mut self) -> Reply {
        let Some(split) = self.promising() else {
            self.stage = Stage::Done;
            return Reply::right(self.refinement.stable_caption(&self.board), Focus::default());
        };
        let (words, able, unable) = (self.refinement.words(), split.reaching[0], split.rest[0]);
        let caption = rich!(
            "{} and {} still share a block, yet {} can {} and {} cannot.",
            words.state(able),
            words.state(unable),
            words.state(able),
            self.refinement.ability(split.splitter),
            words.state(unable)
        );
        let focus = Focus { wrong: vec![unable], ..Focus::on(&[able]) };
        let path = self.witness(split.splitter, able);
        Reply::wrong(
            caption,
            focus.along_weak_step(self.refinement.system, &path, split.splitter.action),
        )
    }

    fn action_choice(&self, action: ActionIndex) -> Choice {
        let name = self.refinement.system.action_name(action);
        // The silent action has no name here, since a visible one may be called tau.
        Choice::new("action", (action != ActionIndex::TAU).then_some(name))
    }
}

impl Task for ByHand<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(self.refinement.start_caption(&self.board.partition), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let states = named_states(self.refinement.system, choice);
        let picked = || Some(self.board.partition.block_of(*states.as_ref()?.first()?));
        Some(match (choice.verb.as_str(), self.stage.clone()) {
            ("block", Stage::Block) => self.choose_block(picked()?),
            ("stable", Stage::Block) => self.declare_stable(),
            ("target", Stage::Target(block)) => self.choose_target(block, picked()?),
            ("action", Stage::Action(block, target)) => {
                let mut actions = self.actions(block, target).into_iter();
                let action = actions.find(|&action| self.action_choice(action) == *choice)?;
                self.choose_splitter(Splitter { block, action, target })
            }
            ("back", Stage::Target(_) | Stage::Action(..)) => {
                self.stage = Stage::Block;
                let blocks = counted(self.board.partition.block_count(), "block");
                Reply::neutral(
                    rich!("Nothing was split, so Π still has {}.", blocks),
                    Focus::default(),
                )
            }
            ("mark", Stage::Mark(split)) => self.mark(&split, &states?),
            _ => return None,
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let (refinement, words) = (self.refinement, self.refinement.words());
        let Some(split) = self.promising() else {
            let caption = match self.stage {
                Stage::Block if again => {
                    "In every block, all the states can get to the same blocks."
                }
                Stage::Block => {
                    "Compare the states of each block. Can any of them get somewhere that the \
                     others cannot?"
                }
                Stage::Action(..) => {
                    "No action into this block $C$ splits $B$. Go back and choose again."
                }
                _ => {
                    "Nothing splits this choice just now: its states all agree. Pick another block."
                }
            };
            return Reply::neutral(rich!(caption), Focus::default());
        };
        let (splitter, pair) = (split.splitter, [split.reaching[0], split.rest[0]]);
        let steps = refinement.entering(&self.board.partition, splitter, &split.reaching);
        let entering = Focus::default().with_steps_on(refinement.system, splitter.action, steps);
        let (caption, focus) = match (&self.stage, again) {
            (Stage::Block, false) => {
                (rich!("{} can still be split.", name(splitter.block)), Focus::default())
            }
            (Stage::Mark(_), false) if !refinement.stuttering => (
                rich!("Where do the highlighted steps into {} start?", name(splitter.target)),
                entering,
            ),
            (Stage::Mark(_), false) => (
                rich!(
                    "Start from the highlighted steps into {}, and follow {} steps backwards \
                     inside {}.",
                    name(splitter.target),
                    words.unseen(),
                    name(splitter.block)
                ),
                entering,
            ),
            (Stage::Mark(_), true) => (
                rich!(
                    "The highlighted {} can {}.",
                    plural(split.reaching.len(), "state", "states"),
                    refinement.ability(splitter)
                ),
                Focus { lit: split.reaching.clone(), ..entering },
            ),
            (Stage::Block, true) | (_, false) => {
                (rich!("Compare where {} can get to.", words.states(&pair)), Focus::on(&pair))
            }
            (_, true) => (rich!("Try {}.", refinement.pair(splitter)), entering),
        };
        Reply::neutral(caption, focus)
    }

    fn solution(&self) -> Option<Choice> {
        let system = self.refinement.system;
        let pick = |verb, block| naming(system, verb, &self.members(block)[..1]);
        Some(match (&self.stage, self.promising()) {
            (Stage::Done, _) => return None,
            (Stage::Block, None) => Choice::plain("stable"),
            (_, None) => Choice::plain("back"),
            (Stage::Block, Some(split)) => pick("block", split.splitter.block),
            (Stage::Target(_), Some(split)) => pick("target", split.splitter.target),
            (Stage::Action(..), Some(split)) => self.action_choice(split.splitter.action),
            (Stage::Mark(_), Some(split)) => naming(system, "mark", &split.reaching),
        })
    }

    fn turn(&self) -> Option<Turn> {
        let label = if self.board.partition.block_count() == 1 {
            "Undo this pick"
        } else {
            "Pick another block"
        };
        let back = Button { quiet: true, ..button(label, Choice::plain("back")) };
        Some(match &self.stage {
            Stage::Block => Turn {
                buttons: vec![button("No block can be split", Choice::plain("stable"))],
                ..pick_one(rich!("Which block $B$ can be split? Pick any of its states."), "block")
            },
            Stage::Target(block) => Turn {
                buttons: vec![back],
                ..pick_one(
                    rich!("Which block $C$ splits {}? Pick any of its states.", name(*block)),
                    "target",
                )
            },
            Stage::Action(block, target) => {
                let offer = |action| {
                    button(self.refinement.words().action(action), self.action_choice(action))
                };
                let buttons =
                    self.actions(*block, *target).into_iter().map(offer).chain([back]).collect();
                Turn {
                    prompt: "Which action splits it?".into(),
                    picking: Picking::Nothing,
                    buttons,
                }
            }
            Stage::Mark(Split { splitter, .. }) => {
                let ability = self.refinement.ability(*splitter);
                pick_many(
                    rich!("Select the states of {} that can {}.", name(splitter.block), ability),
                    "mark",
                )
            }
            Stage::Done => return None,
        })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let board = self.board();
        with_code(board.scene(self.refinement, self.view, focus), self.refinement, board.line)
    }

    fn build_paper_form(&self) -> PaperForm {
        PaperForm::from_prompt(rich!(
            "Refine the partition until no block can be split. For each split, give the block $B$, \
             the block $C$ that splits it, and the two parts of $B$."
        ))
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}
