//! Trace equivalence, by the subset construction on both states at once. It is PSPACE-complete,
//! so the search has a budget.

use bisim::StutterCycles;
use indexmap::IndexMap;
use indexmap::map::Entry;
use model::{ActionIndex, Budget, Kind, LabelSetIndex, OutOfBudget, StateIndex, TransitionSystem};
use rustc_hash::FxBuildHasher;

// Budget units. A pair of subsets also costs the bytes that its states take.
const MOVE_COST: usize = 3;
const LOOKUP_COST: usize = 20;
const PAIR_COST: usize = 120;

/// What is seen of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Labels(LabelSetIndex),
    Action(ActionIndex),
    /// Of a Kripke structure without its stutter steps: the labels never change again.
    Forever,
}

/// Where each side may be after a trace.
pub type Subsets = [Vec<StateIndex>; 2];

pub struct Comparison {
    /// Breadth first, each with the one that it came from. If the two differ, the last has an empty side.
    pub found: IndexMap<Subsets, Option<(usize, Sight)>, FxBuildHasher>,
    pub differs: bool,
}

impl Comparison {
    /// Where the two differ, the one that has the last trace.
    pub fn richer_side(&self) -> usize {
        usize::from(self.found.last().is_some_and(|(subsets, _)| subsets[0].is_empty()))
    }

    /// The trace that leads to a pair of subsets. That of the last is a shortest one that only one side has.
    pub fn trace(&self, index: usize) -> Vec<Sight> {
        let back = std::iter::successors(self.found[index], |&(parent, _)| self.found[parent]);
        back.map(|(_, sight)| sight).collect::<Vec<_>>().into_iter().rev().collect()
    }
}

/// With `stuttering`, steps that change nothing are not seen.
pub fn compare(
    system: &TransitionSystem,
    pair: [StateIndex; 2],
    stuttering: bool,
    budget: &mut Budget,
) -> Result<Comparison, OutOfBudget> {
    let mut stepper = Stepper {
        system,
        stuttering,
        cycles: StutterCycles::new(system),
        is_member: vec![false; system.state_count()],
    };
    let start = [stepper.close(vec![pair[0]], budget)?, stepper.close(vec![pair[1]], budget)?];
    let mut found = IndexMap::<_, _, FxBuildHasher>::from_iter([(start, None)]);
    if system.label_set(pair[0]) != system.label_set(pair[1]) {
        return Ok(Comparison { found, differs: true });
    }
    for index in 0.. {
        let Some((subsets, _)) = found.get_index(index) else { break };
        if subsets[0] == subsets[1] {
            continue;
        }
        let moves = stepper.list_moves(subsets, budget)?;
        for group in moves.chunk_by(|one, other| one.sight == other.sight) {
            let sight = group[0].sight;
            let next = [stepper.follow(group, 0, budget)?, stepper.follow(group, 1, budget)?];
            let differs = next.iter().any(Vec::is_empty);
            if sight == Sight::Forever && !differs {
                continue;
            }
            let byte_count = 4 * (next[0].len() + next[1].len());
            if let Entry::Vacant(entry) = found.entry(next) {
                budget.spend(PAIR_COST + byte_count)?;
                entry.insert(Some((index, sight)));
            }
            if differs {
                return Ok(Comparison { found, differs });
            }
        }
    }
    Ok(Comparison { found, differs: false })
}

/// An observable step from a state of one of the two subsets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    sight: Sight,
    side: u8,
    target: StateIndex,
}

struct Stepper<'a> {
    system: &'a TransitionSystem,
    stuttering: bool,
    cycles: StutterCycles,
    /// Scratch space for `close`, which leaves it all false.
    is_member: Vec<bool>,
}

impl Stepper<'_> {
    /// The moves from both `subsets`, sorted and without duplicates.
    fn list_moves(&self, subsets: &Subsets, budget: &mut Budget) -> Result<Vec<Move>, OutOfBudget> {
        let mut moves = Vec::new();
        for (side, states) in (0..).zip(subsets) {
            for &state in states {
                budget.spend(1 + MOVE_COST * self.system.graph.edges(state).len())?;
                self.push_moves(state, side, &mut moves);
            }
        }
        budget.spend(moves.len() * (moves.len() + 1).ilog2() as usize / 2)?;
        moves.sort_unstable();
        moves.dedup();
        Ok(moves)
    }

    fn push_moves(&self, state: StateIndex, side: u8, moves: &mut Vec<Move>) {
        let system = self.system;
        for step in system.steps(state) {
            let sight = match system.kind {
                _ if self.stuttering && system.is_stutter_step(state, step) => continue,
                Kind::Kripke => Sight::Labels(system.label_set(step.target)),
                Kind::Lts => Sight::Action(step.action),
            };
            moves.push(Move { sight, side, target: step.target });
        }
        let can_stay =
            system.graph.edges(state).is_empty() || self.stuttering && self.cycles.on_cycle(state);
        if system.kind == Kind::Kripke && can_stay {
            let labels = Sight::Labels(system.label_set(state));
            let sight = if self.stuttering { Sight::Forever } else { labels };
            moves.push(Move { sight, side, target: state });
        }
    }

    /// The subset that `side` reaches by `moves`, which all have the same sight.
    fn follow(
        &mut self,
        moves: &[Move],
        side: u8,
        budget: &mut Budget,
    ) -> Result<Vec<StateIndex>, OutOfBudget> {
        budget.spend(LOOKUP_COST)?;
        let own_moves = moves.iter().filter(|candidate| candidate.side == side);
        let mut states = self.close(own_moves.map(|own| own.target).collect(), budget)?;
        states.shrink_to_fit();
        Ok(states)
    }

    /// Adds to the sorted `states` all that stutter steps reach, if those are not observed.
    fn close(
        &mut self,
        mut states: Vec<StateIndex>,
        budget: &mut Budget,
    ) -> Result<Vec<StateIndex>, OutOfBudget> {
        if !self.stuttering {
            return Ok(states);
        }
        let system = self.system;
        states.iter().for_each(|state| self.is_member[state.index()] = true);
        let mut next_index = 0;
        while let Some(&state) = states.get(next_index) {
            budget.spend(2 + system.graph.edges(state).len() / 2)?;
            for step in system.steps(state).filter(|&step| system.is_stutter_step(state, step)) {
                if !std::mem::replace(&mut self.is_member[step.target.index()], true) {
                    states.push(step.target);
                }
            }
            next_index += 1;
        }
        states.iter().for_each(|state| self.is_member[state.index()] = false);
        states.sort_unstable();
        Ok(states)
    }
}
