//! An MDP by hand: choose a policy and see what it is worth.

use std::rc::Rc;

use coordination::mdp::{Policy, Refusal, Solution, exact};
use model::{Ratio, StateIndex};
use protocol::{Choice, Rich, Scene, Turn};
use scene::{rich, text};

use crate::by_hand::{PaperForm, Rejection, Reply, Task, button, buttons};
use crate::chance::format_rounded;
use crate::coordination::decisions::{Decisions, EPSILON, format_value};
use crate::drawing::Focus;
use crate::obstacle::Obstacle;
use crate::words::table;

/// The verb by which the solution reopens a state that the student has decided.
const REVISE: &str = "revise";

pub(super) struct Choosing<'a> {
    decisions: &'a Decisions<'a>,
    optimum: Rc<Solution>,
    policy: Policy,
    /// The states that are still to be decided. The last is the current one.
    open: Vec<StateIndex>,
    /// Of the student's policy, once it is complete.
    values: Vec<Ratio>,
}

impl<'a> Choosing<'a> {
    pub fn new(decisions: &'a Decisions<'a>) -> Result<Self, Obstacle> {
        let mdp = &decisions.mdp;
        let open: Vec<_> =
            mdp.states().rev().filter(|&state| mdp.choices_of(state).len() > 1).collect();
        if open.is_empty() {
            return Err(Rich::from(
                "No state has more than one action, so there is only one policy. Try a Bellman \
                 update.",
            )
            .into());
        }
        let policy = mdp
            .states()
            .map(|state| mdp.choices_of(state).next().filter(|_| !open.contains(&state)))
            .collect();
        Ok(Self {
            decisions,
            optimum: decisions.solution(EPSILON)?,
            policy,
            open,
            values: Vec::new(),
        })
    }

    fn naming(&self, choice: u32) -> Choice {
        Choice::new(
            "action",
            [self
                .decisions
                .subject
                .model
                .system
                .action_name(self.decisions.mdp.choices[choice as usize].action)],
        )
    }

    /// How much more than `value` the optimum has in `state`, if that is certainly positive.
    fn compute_loss(&self, state: StateIndex, value: &Ratio) -> Option<Ratio> {
        let (optimum, tolerance) = match &self.optimum.exact {
            Some(exact) => (exact[state.index()].clone(), Ratio::ZERO),
            None => (
                Ratio::try_from(self.optimum.values[state.index()]).ok()?,
                Ratio::try_from(3.0 * EPSILON).ok()?,
            ),
        };
        Some(optimum - value).filter(|loss| *loss > tolerance)
    }

    /// Whether the student's action in `state` is worse than the best even if the rest is optimal.
    fn is_action_suboptimal(&self, state: StateIndex) -> bool {
        let (Some(exact), Some(choice)) = (&self.optimum.exact, self.policy[state.index()]) else {
            return true;
        };
        self.decisions.mdp.worth(choice, exact) < exact[state.index()]
    }

    fn differs_from_optimum(&self, state: StateIndex) -> bool {
        self.policy[state.index()] != self.optimum.policy[state.index()]
    }

    /// The state in which to choose again, or `None` if the policy is optimal. Without `values`,
    /// every difference from the optimal policy counts.
    fn find_mistake(&self) -> Option<StateIndex> {
        let differing =
            self.decisions.mdp.states().filter(|&state| self.differs_from_optimum(state));
        let losses = differing.filter_map(|state| match self.values.get(state.index()) {
            Some(value) => Some((self.compute_loss(state, value)?, state)),
            None => Some((Ratio::ZERO, state)),
        });
        // A state may lose only through a mistake further on, so those with a worse action go first.
        let worst =
            losses.max_by_key(|(loss, state)| (self.is_action_suboptimal(*state), loss.clone()));
        worst.map(|(_, state)| state)
    }

    fn judge(&mut self) -> Reply {
        let decisions = self.decisions;
        let subject = decisions.subject;
        let evaluation = subject.context.budgeted(&format!("policy {:?}", self.policy), |budget| {
            exact::evaluate(&decisions.mdp, &self.policy, budget)
        });
        self.values = (*evaluation).clone().unwrap_or_default();
        let Some(state) = self.find_mistake() else {
            let value = format_value(&self.optimum, subject.model.initial(), 6);
            let caption = rich!("That policy is optimal. From the start it is worth {}.", value);
            return Reply::right(caption, Focus::default());
        };
        self.open.push(state);
        let caption = match *evaluation {
            Ok(_) => rich!(
                "From {} your policy is worth {}, and the optimum {}. Choose again there.",
                subject.state(state),
                format_rounded(&self.values[state.index()], 6),
                format_value(&self.optimum, state, 6)
            ),
            Err(Refusal::NeverEnds(endless)) => rich!(
                "Your policy has no value: from {} it never comes to an end, and keeps earning or \
                 losing. Choose again in {}.",
                subject.state(endless),
                subject.state(state)
            ),
            Err(_) => {
                subject.context.declared.borrow_mut().has_run_out = true;
                let caption = rich!(
                    "The budget ran out before your policy was evaluated. Raise it, or choose \
                     again in {}, where the optimal policy differs.",
                    subject.state(state)
                );
                return Reply::rejected(Rejection::Undecided, caption);
            }
        };
        Reply::wrong(caption, Focus::default())
    }

    /// A state that is no longer open, and whose action the solution has to replace.
    fn find_state_to_revise(&self) -> Option<StateIndex> {
        let mut states = self.decisions.mdp.states();
        states.find(|&state| self.differs_from_optimum(state) && !self.open.contains(&state))
    }

    fn revise_state(&mut self, choice: &Choice) -> Option<Reply> {
        let subject = self.decisions.subject;
        let state = subject.model.system.state_named(choice.names.first()?)?;
        if self.open.contains(&state) || self.decisions.mdp.choices_of(state).len() < 2 {
            return None;
        }
        self.open.push(state);
        Some(Reply::neutral(rich!("Choose again in {}.", subject.state(state)), Focus::default()))
    }
}

impl Task for Choosing<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            "A policy fixes one action for each state. Choose yours, and see its value beside the \
             optimum."
                .into(),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let state = *self.open.last()?;
        if choice.verb == REVISE {
            return self.revise_state(choice);
        }
        let chosen =
            self.decisions.mdp.choices_of(state).find(|&one| self.naming(one) == *choice)?;
        self.open.pop();
        self.policy[state.index()] = Some(chosen);
        self.values.clear();
        let noted = rich!(
            "In {} your policy takes {}.",
            self.decisions.subject.state(state),
            self.decisions.action(chosen)
        );
        if !self.open.is_empty() {
            return Some(Reply::noted(noted, Focus::default()));
        }
        let reply = self.judge();
        Some(Reply { caption: rich!("{} {}", noted, reply.caption), ..reply })
    }

    fn hint(&self, again: bool) -> Reply {
        let (mdp, state) = (&self.decisions.mdp, self.open.last().copied().unwrap_or_default());
        let mut successors: Vec<_> = mdp
            .choices_of(state)
            .flat_map(|choice| mdp.transitions(choice))
            .map(|one| one.target)
            .collect();
        successors.sort();
        successors.dedup();
        let known = successors.iter().map(|&next| {
            rich!("{} = {}", self.decisions.value_of(next), format_value(&self.optimum, next, 4))
        });
        let caption = if again {
            rich!("At best, {}.", text::listed(known, 6))
        } else {
            "Weigh each outcome of an action by its probability. A rare, large penalty can \
             outweigh many small costs."
                .into()
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        let current = *self.open.last()?;
        if let Some(state) = self.find_state_to_revise() {
            return Some(Choice::new(
                REVISE,
                [self.decisions.subject.model.system.state_name(state)],
            ));
        }
        Some(self.naming(self.optimum.policy[current.index()]?))
    }

    fn turn(&self) -> Option<Turn> {
        let state = *self.open.last()?;
        let actions = self
            .decisions
            .mdp
            .choices_of(state)
            .map(|choice| button(self.decisions.action(choice), self.naming(choice)));
        Some(buttons(
            rich!("Which action in {}?", self.decisions.subject.state(state)),
            actions.collect(),
        ))
    }

    fn scene(&self, _: &Focus) -> Scene {
        let decisions = self.decisions;
        let row = |(state, own): (StateIndex, &Ratio)| {
            let best = format_value(&self.optimum, state, 4);
            vec![decisions.subject.state(state), format_rounded(own, 4).into(), best.into()]
        };
        let beside = table(
            "values",
            "Values",
            &["State", "Yours", "Optimum"],
            decisions.mdp.states().zip(&self.values).map(row),
        );
        let format_reading = |state: StateIndex| {
            self.values.get(state.index()).map(|value| format_rounded(value, 3)).unwrap_or_default()
        };
        let current = self.open.last().copied();
        let figure = decisions.draw_policy(&self.policy, format_reading, current.as_slice());
        Scene {
            panels: (!self.values.is_empty()).then_some(beside).into_iter().collect(),
            ..decisions.subject.context.scene("", Rich::default(), figure)
        }
    }

    fn build_paper_form(&self) -> PaperForm {
        let states = self.open.iter().rev().map(|&state| self.decisions.subject.state(state));
        let prompt = rich!(
            "Give an optimal policy: which action does it take in {}?",
            text::listed(states, usize::MAX)
        );
        let figure = self.decisions.titled(&Focus::default());
        PaperForm {
            introduction: Some("A policy fixes one action for each state.".into()),
            prompt: Some(prompt),
            scene: Some(self.decisions.subject.context.scene("", Rich::default(), figure)),
        }
    }
}
