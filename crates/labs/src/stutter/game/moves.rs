//! The game's moves, as choices and in words.

use bisim::Equivalence;
use logic::game::{Answer, Attack, Game, Position};
use model::{Kind, Search, StateIndex};
use protocol::{Choice, Rich};
use scene::rich;

use crate::stutter::pairing::Arena;

pub(super) struct Moves<'a> {
    pub game: &'a Game<'a>,
    pub arena: &'a Arena,
    pub equivalence: Equivalence,
}

impl Moves<'_> {
    fn names(&self, states: impl IntoIterator<Item = StateIndex>) -> Vec<String> {
        states.into_iter().map(|state| self.arena.system.state_name(state).into_owned()).collect()
    }

    pub fn attack(&self, position: Position, Attack { side, step }: Attack) -> (Choice, Rich) {
        let (system, words, from) = (&self.arena.system, self.arena.words(), position[side]);
        let Some(step) = step else {
            return (
                Choice::new("spin", self.names([from])),
                rich!("spin in {}", words.state(from)),
            );
        };
        let action = (system.kind == Kind::Lts).then_some(step.action);
        let names = self
            .names([from, step.target])
            .into_iter()
            .chain(action.map(|action| system.action_name(action).to_owned()));
        (
            Choice::new("step", names),
            rich!(
                "{}{}",
                words.path(&[from, step.target]),
                action.map(|action| rich!(" on {}", words.action(action))).unwrap_or_default()
            ),
        )
    }

    /// The stutter steps with which the defender can start an answer to `attack`.
    pub fn search_stutter_steps(&self, position: Position, attack: Attack) -> Search {
        let system = &self.arena.system;
        Search::new(system, position[1 - attack.side], |source, step| {
            system.is_stutter_step(source, step)
        })
    }

    /// From the defender's state, by its stutter steps, to its end.
    pub fn path(&self, search: &Search, Answer { via, end }: Answer) -> Vec<StateIndex> {
        search.path_to(|state| state == via).into_iter().flatten().chain(end).collect()
    }

    /// `written` is `path`, whole or abbreviated.
    pub fn describe_answer(&self, attack: Attack, path: &[StateIndex], written: Rich) -> Rich {
        match (path, attack.step) {
            ([_], Some(_)) => rich!("stay in {}", written),
            ([_], None) => rich!("spin in {}", written),
            (_, Some(_)) => written,
            (_, None) => rich!("{}, and spin", written),
        }
    }

    /// The label is abbreviated to fit a button. The caption has the whole path once it is played.
    pub fn answer(&self, search: &Search, attack: Attack, answer: Answer) -> (Choice, Rich) {
        let path = self.path(search, answer);
        let label = self.describe_answer(attack, &path, self.arena.words().abbreviate_path(&path));
        (Choice::new("answer", self.names(std::iter::once(answer.via).chain(answer.end))), label)
    }

    pub fn sequel(&self, next: Position) -> (Choice, Rich) {
        (Choice::new("pair", self.names(next)), self.arena.words().states(&next))
    }

    pub fn rules(&self) -> Vec<&'static str> {
        let (attack, answer, sequel) = match self.equivalence {
            Equivalence::Strong => (
                "  The attacker takes a step, from either state.",
                "  The defender takes a step that looks the same, from the other.",
                "  Play goes on from where both now stand.",
            ),
            stuttering => (
                if stuttering == Equivalence::Stutter {
                    "  The attacker takes a step, from either state."
                } else {
                    "  The attacker takes a step from either state, or spins in one that is on a \
                     stutter cycle."
                },
                if stuttering == Equivalence::Stutter {
                    "  The defender takes any stutter steps, and then one that looks the same. \
                     Against a step without a visible action, it may also stay."
                } else {
                    "  The defender takes any stutter steps, and then spins too, or takes a step \
                     that looks the same. Against a step without a visible action, it may also \
                     stay."
                },
                "  The attacker goes on from where both now stand, or from where both stood \
                 before their last steps.",
            ),
        };
        vec![
            "Each round starts from a pair of states.",
            attack,
            answer,
            sequel,
            "The attacker wins if the labels differ, or there is no answer.",
            "The defender wins if a pair comes up again, both stand in one state, or the attacker \
             has no move.",
        ]
    }
}
