//! An MDP by hand: do one Bellman update.

use coordination::mdp::sweeps;
use model::{Ratio, StateIndex};
use protocol::{Choice, Rich, Scene, Turn};
use scene::{rich, text};

use crate::by_hand::{PaperForm, Reply, Task, typed};
use crate::chance::decimal;
use crate::coordination::decisions::Decisions;
use crate::drawing::Focus;

const MOST_ASKED: usize = 3;

pub(super) struct Updating<'a> {
    decisions: &'a Decisions<'a>,
    /// After the first sweep, and after the second.
    values: [Vec<Ratio>; 2],
    /// The last is the current one.
    open: Vec<StateIndex>,
}

impl<'a> Updating<'a> {
    pub fn new(decisions: &'a Decisions<'a>) -> Self {
        let mdp = &decisions.mdp;
        let first = sweeps::exactly(mdp, &vec![Ratio::ZERO; mdp.model.system.state_count()]);
        let mut open: Vec<_> =
            mdp.states().filter(|&state| !mdp.choices_of(state).is_empty()).collect();
        open.sort_by_key(|&state| mdp.choices_of(state).len() < 2);
        open.truncate(MOST_ASKED);
        open.reverse();
        Self { decisions, values: [first.clone(), sweeps::exactly(mdp, &first)], open }
    }

    /// "Q(s, a) = 0.5 · (1 + 0.9 · 2) + …".
    fn working(&self, choice: u32, with_result: bool) -> Rich {
        let (decisions, mdp) = (self.decisions, &self.decisions.mdp);
        let term = |one: model::Transition| {
            let gain = rich!(
                "{} + {} · {}",
                decimal(one.reward),
                decimal(&mdp.model.discount),
                decimal(&self.values[0][one.target.index()])
            );
            if one.probability.is_one() {
                gain
            } else {
                rich!("{} · ({})", decimal(one.probability), gain)
            }
        };

        let result =
            with_result.then(|| rich!(" = {}", decimal(&mdp.worth(choice, &self.values[0]))));
        rich!(
            "$Q$({}, {}) = {}{}",
            decisions.subject.state(mdp.choices[choice as usize].state),
            decisions.action(choice),
            text::cut_short(mdp.transitions(choice).map(term), 4, " + "),
            result.unwrap_or_default()
        )
    }

    /// The values after the first sweep, with the actions of `current`, or else of every state.
    fn draw_first_sweep(&self, current: Option<StateIndex>) -> Scene {
        let mdp = &self.decisions.mdp;
        let values = mdp.states().zip(&self.values[0]);
        let readings = values.map(|(state, value)| (state, decimal(value).plain())).collect();
        let muted = mdp.states().filter(|&state| current.is_some_and(|current| current != state));
        let focus = Focus { readings, muted: muted.collect(), ..Focus::on(current.as_slice()) };
        self.decisions.subject.context.scene("", Rich::default(), self.decisions.titled(&focus))
    }

    fn best(&self, state: StateIndex) -> Option<u32> {
        self.decisions.mdp.choices_of(state).find(|&choice| {
            self.decisions.mdp.worth(choice, &self.values[0]) == self.values[1][state.index()]
        })
    }
}

impl Task for Updating<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            rich!(
                "Each state shows its value after the first sweep, and only the actions in \
                 question are drawn. Do the second sweep: for each action take the mean of reward \
                 + $γ$ · $V$(next), and keep the largest."
            ),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (state, mdp) = (*self.open.last()?, &self.decisions.mdp);
        let typed = choice.names.first().filter(|_| choice.verb == "answer")?;
        let expected = &self.values[1][state.index()];
        let answer = match formats::text::number(typed) {
            Ok(answer) => answer,
            // The solution may have more digits than a typed number may.
            Err(_) if *typed == expected.to_string() => expected.clone(),
            Err(message) => {
                return Some(Reply::neutral(
                    rich!("{} Type a number such as -1.25, 3/8 or 0.5 * (1 + 2).", message),
                    Focus::default(),
                ));
            }
        };
        // Three decimals will do.
        let is_near = |due: &Ratio| model::float(&(&answer - due)).abs() <= 0.0005;
        if is_near(expected) {
            self.open.pop();
            return Some(Reply::right(
                rich!("The largest is {}.", self.working(self.best(state)?, true)),
                Focus::default(),
            ));
        }
        let caption = match mdp
            .choices_of(state)
            .find(|&choice| is_near(&mdp.worth(choice, &self.values[0])))
        {
            Some(lesser) => {
                rich!("That is {}, but another action is worth more.", self.working(lesser, true))
            }
            None => rich!(
                "No action is worth that. For one, {}.",
                self.working(mdp.choices_of(state).next()?, false)
            ),
        };
        Some(Reply::wrong(caption, Focus::default()))
    }

    fn hint(&self, again: bool) -> Reply {
        let best = self.open.last().and_then(|&state| self.best(state)).filter(|_| again);
        let caption = best.map_or(
            rich!(
                "Use only the values on the picture, even for a state that you have just updated. \
                 The discount multiplies the next value, and not the reward."
            ),
            |best| rich!("Work out {}.", self.working(best, false)),
        );
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        Some(Choice::new("answer", [self.values[1][self.open.last()?.index()].to_string()]))
    }

    fn turn(&self) -> Option<Turn> {
        Some(typed(
            rich!(
                "What is the new {}? Give it exactly, or rounded to three decimals.",
                self.decisions.value_of(*self.open.last()?)
            ),
            "answer",
            "such as -1.25",
        ))
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.draw_first_sweep(self.open.last().copied())
    }

    fn is_series(&self) -> bool {
        true
    }

    fn build_paper_form(&self) -> PaperForm {
        let introduction = rich!(
            "Each state shows its value after the first sweep. Do the second sweep: for each \
             action take the mean of reward + $γ$ · $V$(next), with $γ$ = {}, and keep the largest.",
            decimal(&self.decisions.mdp.model.discount)
        );
        PaperForm {
            introduction: Some(introduction),
            prompt: None,
            scene: Some(self.draw_first_sweep(None)),
        }
    }
}
