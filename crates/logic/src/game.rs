//! The bisimulation game, solved by counting how many rounds the attacker needs.
//!
//! A position is a pair of states. If their labels differ, the attacker has won. Otherwise:
//!
//! 1. The attacker takes a step from either state. With divergence, a state on a stutter cycle may
//!    instead *spin*.
//! 2. The defender, from the other state, takes any stutter steps and then a step on the same
//!    action, or for a spin stops on a stutter cycle. A silent step may also be answered by staying.
//!    For strong bisimulation there are no stutter steps and no staying.
//! 3. The attacker chooses the next position: the two ends, or the old state and where the
//!    defender was before its last step.
//!
//! A defender who cannot answer loses. An attacker who repeats a position loses.

use bisim::{Equivalence, StutterCycles};
use model::{ActionIndex, Budget, Edge, OutOfBudget, Search, StateIndex, TransitionSystem};

use crate::fixpoints::{Along, Paths, States};

pub type Position = [StateIndex; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attack {
    pub side: usize,
    /// Nothing for a spin.
    pub step: Option<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// Where the stutter steps lead.
    pub via: StateIndex,
    /// Nothing for staying, and for a spin.
    pub end: Option<StateIndex>,
}

pub struct Game<'a> {
    system: &'a TransitionSystem,
    equivalence: Equivalence,
    cycles: StutterCycles,
    /// For each state, those that stutter steps lead to, nearest first.
    drifts: Vec<Vec<StateIndex>>,
    /// For each position, the rounds in which the attacker can win.
    rounds: Vec<Option<u32>>,
}

impl<'a> Game<'a> {
    /// `rounds` is what `solve` gave.
    pub fn new(
        system: &'a TransitionSystem,
        equivalence: Equivalence,
        rounds: Vec<Option<u32>>,
    ) -> Self {
        let drift = |state| {
            Search::new(system, state, |source, step| {
                equivalence != Equivalence::Strong && system.is_stutter_step(source, step)
            })
            .states()
        };
        Self {
            system,
            equivalence,
            cycles: StutterCycles::new(system),
            drifts: system.states().map(drift).collect(),
            rounds,
        }
    }

    /// For each position, the number of rounds in which the attacker can win.
    ///
    /// A round tests each attack against all defenders at once, by one backward search, and only
    /// if the previous round changed a pair that the attack depends on. That is O(m²) a round.
    pub fn solve(
        system: &'a TransitionSystem,
        equivalence: Equivalence,
        budget: &mut Budget,
    ) -> Result<Vec<Option<u32>>, OutOfBudget> {
        let state_count = system.state_count();
        budget.spend(state_count.saturating_mul(state_count).saturating_mul(10))?;
        let mut solver = Solver::new(system, equivalence);
        let mut rounds: Vec<_> =
            solver.undecided.iter().flatten().map(|&is_open| (!is_open).then_some(0)).collect();
        let mut has_changed = vec![true; state_count];
        for round in 1.. {
            let won = solver.find_won_positions(&has_changed, budget)?;
            if won.is_empty() {
                break;
            }
            has_changed.fill(false);
            for [one, other] in won {
                for [row, column] in [[one.index(), other.index()], [other.index(), one.index()]] {
                    rounds[row * state_count + column] = Some(round);
                    solver.undecided[row][column] = false;
                    has_changed[row] = true;
                }
            }
        }
        Ok(rounds)
    }

    /// Nothing, if the defender can go on forever.
    pub fn rounds(&self, [one, other]: Position) -> Option<u32> {
        self.rounds[one.index() * self.system.state_count() + other.index()]
    }

    pub fn attacks(&self, position: Position) -> impl Iterator<Item = Attack> + '_ {
        (0..2).flat_map(move |side| {
            let spins =
                self.equivalence == Equivalence::StutterDiv && self.cycles.on_cycle(position[side]);
            self.system
                .steps(position[side])
                .map(Some)
                .chain(spins.then_some(None))
                .map(move |step| Attack { side, step })
        })
    }

    pub fn answers(&self, position: Position, attack: Attack) -> impl Iterator<Item = Answer> + '_ {
        let defender = position[1 - attack.side];
        let may_stay = self.equivalence != Equivalence::Strong
            && attack.step.is_some_and(|step| step.action == ActionIndex::TAU);
        let moves = self.drifts[defender.index()].iter().flat_map(move |&via| {
            let ends = self
                .system
                .steps(via)
                .filter(move |step| attack.step.is_some_and(|own| own.action == step.action))
                .map(|step| Some(step.target));
            ends.chain((attack.step.is_none() && self.cycles.on_cycle(via)).then_some(None))
                .map(move |end| Answer { via, end })
        });
        may_stay.then_some(Answer { via: defender, end: None }).into_iter().chain(moves)
    }

    /// The positions that the attacker may go on from. The ends come first.
    pub fn sequels(
        &self,
        position: Position,
        Attack { side, step }: Attack,
        Answer { via, end }: Answer,
    ) -> impl Iterator<Item = Position> {
        let ordered = move |own: StateIndex, other: StateIndex| {
            if side == 0 { [own, other] } else { [other, own] }
        };
        let ends = ordered(step.map_or(position[side], |step| step.target), end.unwrap_or(via));
        std::iter::once(ends).chain(
            (end.is_some() && via != position[1 - side]).then(|| ordered(position[side], via)),
        )
    }

    /// The rounds that the attacker still needs after an answer.
    pub fn after(&self, position: Position, attack: Attack, answer: Answer) -> Option<u32> {
        self.sequels(position, attack, answer).filter_map(|next| self.rounds(next)).min()
    }

    /// For how many more rounds the defender can hold out against an attack. Nothing means forever.
    pub fn holds_out(&self, position: Position, attack: Attack) -> Option<u32> {
        self.answers(position, attack)
            .try_fold(0, |most, answer| Some(self.after(position, attack, answer)?.max(most)))
    }

    /// The quickest win, or else the attack that leaves most room for a mistake.
    pub fn best_attack(&self, position: Position) -> Option<Attack> {
        let traps = |attack| {
            self.answers(position, attack)
                .filter(|&answer| self.after(position, attack, answer).is_some())
                .count()
        };
        self.attacks(position).min_by_key(|&attack| {
            (self.holds_out(position, attack).unwrap_or(u32::MAX), std::cmp::Reverse(traps(attack)))
        })
    }

    pub fn best_answer(&self, position: Position, attack: Attack) -> Option<Answer> {
        self.answers(position, attack).min_by_key(|&answer| {
            std::cmp::Reverse(self.after(position, attack, answer).unwrap_or(u32::MAX))
        })
    }

    pub fn best_sequel(&self, position: Position, attack: Attack, answer: Answer) -> Position {
        self.sequels(position, attack, answer)
            .min_by_key(|&next| self.rounds(next).unwrap_or(u32::MAX))
            .expect("the ends are one")
    }
}

struct Solver<'a> {
    paths: Paths<'a>,
    equivalence: Equivalence,
    cycles: StutterCycles,
    /// For each state, those against which the attacker has not won so far.
    undecided: Vec<States>,
    /// For each action, the number of steps on it.
    step_counts: Vec<usize>,
}

impl<'a> Solver<'a> {
    fn new(system: &'a TransitionSystem, equivalence: Equivalence) -> Self {
        let paths = Paths::new(system);
        let find_alike = |one| paths.all(|other| system.label_set(one) == system.label_set(other));
        let undecided = system.states().map(find_alike).collect();
        let mut step_counts = vec![0; system.actions.len()];
        for step in system.states().flat_map(|state| system.steps(state)) {
            step_counts[step.action.index()] += 1;
        }
        Self { paths, equivalence, cycles: StutterCycles::new(system), undecided, step_counts }
    }

    /// The budget units of `find_defenders`, which reads only silent steps and those like `step`.
    fn estimate_cost(&self, step: Option<Edge>) -> usize {
        let silent_count = self.step_counts[ActionIndex::TAU.index()];
        let matching_count = step.map_or(0, |step| self.step_counts[step.action.index()]);
        2 * self.undecided.len() + (silent_count + matching_count) / 4
    }

    /// The undecided positions with an attack that has no answer into undecided positions.
    fn find_won_positions(
        &self,
        has_changed: &[bool],
        budget: &mut Budget,
    ) -> Result<Vec<Position>, OutOfBudget> {
        let system = self.paths.system;
        budget.spend(self.paths.estimate_search_cost())?;
        let mut won = Vec::new();
        for attacker in system.states() {
            let can_spin =
                self.equivalence == Equivalence::StutterDiv && self.cycles.on_cycle(attacker);
            let attacks = system.steps(attacker).map(Some).chain(can_spin.then_some(None));
            let is_stale = |step: &Option<Edge>| {
                has_changed[attacker.index()]
                    || step.is_some_and(|step| has_changed[step.target.index()])
            };
            let mut candidates = self.undecided[attacker.index()].clone();
            for step in attacks.filter(is_stale) {
                budget.spend(self.estimate_cost(step))?;
                let can_answer = self.find_defenders(attacker, step);
                for defender in system.states().filter(|state| !can_answer[state.index()]) {
                    if std::mem::take(&mut candidates[defender.index()]) {
                        won.push([attacker, defender]);
                    }
                }
            }
        }
        Ok(won)
    }

    /// The states that can answer `step` of `attacker`, or its spin, with only undecided sequels.
    fn find_defenders(&self, attacker: StateIndex, step: Option<Edge>) -> States {
        let (paths, system) = (&self.paths, self.paths.system);
        let before = &self.undecided[attacker.index()];
        let last_states = match step {
            Some(step) => {
                paths.find_step_sources(before, step.action, &self.undecided[step.target.index()])
            }
            None => paths.all(|state| before[state.index()] && self.cycles.on_cycle(state)),
        };
        if self.equivalence == Equivalence::Strong {
            return last_states;
        }
        let alike = paths.all(|state| system.label_set(state) == system.label_set(attacker));
        let mut defenders = paths.until(&alike, last_states, Along::unobserved(system.kind));
        if let Some(Edge { action: ActionIndex::TAU, target }) = step {
            for (defends, can_stay) in defenders.iter_mut().zip(&self.undecided[target.index()]) {
                *defends |= can_stay;
            }
        }
        defenders
    }
}
