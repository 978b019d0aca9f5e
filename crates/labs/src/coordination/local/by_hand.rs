//! Placing the messages by hand. Any set is accepted that keeps both guarantees and has none to spare.

use coordination::execution::Flaw;
use coordination::{Entry, Kind, Message, Plan, Reason, Rules, Sequence};
use model::{Budget, OutOfBudget, PortIndex};
use protocol::{Choice, Mark, Rich, Scene, Turn, counted};
use scene::{rich, text};

use crate::by_hand::{PaperForm, Rejection, Reply, Task, button, buttons};
use crate::coordination::pictures::Replay;
use crate::coordination::run::flaw_in_words;
use crate::coordination::subject::{Subject, letter};
use crate::drawing::Focus;

pub(super) struct Placing<'a> {
    subject: Subject<'a>,
    safe: Plan,
    /// The student's messages up to the current step, and the safe ones after it.
    plan: Plan,
    step: usize,
    /// What was wrong with the last answer.
    flaw: Option<Flaw>,
}

/// Why a set of messages is wrong.
enum Objection {
    Flaw(Flaw),
    Redundant(Message),
}

impl<'a> Placing<'a> {
    pub fn new(subject: Subject<'a>, sequence: Sequence) -> Self {
        let safe = Plan::new(sequence, Rules::Safe);
        let mut plan = safe.clone();
        plan.messages[0].clear();
        Self { subject, safe, plan, step: 0, flaw: None }
    }

    /// To the next sender, and from it.
    fn candidates(&self) -> Option<Vec<Message>> {
        let [step, next] = self.plan.sequence.steps.get(self.step..self.step + 2)? else {
            return None;
        };
        let (sender, reason) = (
            next.input.port,
            if step.outputs.is_empty() { Reason::InputIsSent } else { Reason::OutputsAreIn },
        );
        let others = PortIndex::range(self.plan.sequence.ports).filter(|&port| port != sender);
        Some(
            others
                .clone()
                .map(|port| Message::new(port, sender, reason))
                .chain(others.map(|port| Message::new(sender, port, Reason::StepBegins)))
                .collect(),
        )
    }

    fn toggling(&self, message: Message) -> Choice {
        Choice::new("toggle", [self.subject.message_name(self.step, message)])
    }

    fn find_objection(&self, budget: &mut Budget) -> Result<Option<Objection>, OutOfBudget> {
        if let Some(flaw) = self.plan.flaw(budget)? {
            return Ok(Some(Objection::Flaw(flaw)));
        }
        for (index, &message) in self.plan.messages[self.step].iter().enumerate() {
            if self.plan.without(self.step, index).flaw(budget)?.is_none() {
                return Ok(Some(Objection::Redundant(message)));
            }
        }
        Ok(None)
    }

    /// Returns `None` if the messages after the current step are right.
    fn reject_messages(&mut self) -> Option<Reply> {
        if self.plan.messages[self.step] == self.safe.messages[self.step] {
            return None;
        }
        let context = self.subject.context;
        let key = format!("objection {} {:?}", self.step, self.plan);
        let caption = match &*context.budgeted(&key, |budget| self.find_objection(budget)) {
            Ok(None) => return None,
            Ok(Some(Objection::Flaw(flaw))) => {
                self.flaw = Some(flaw.clone());
                flaw_in_words(self.subject, &self.plan, flaw)
            }
            Ok(Some(Objection::Redundant(message))) => rich!(
                "That works, but it works as well without the {}.",
                self.subject.message(*message)
            ),
            Err(OutOfBudget) => {
                context.declared.borrow_mut().has_run_out = true;
                let caption =
                    "These messages have too many interleavings to check within the budget.";
                return Some(Reply::rejected(Rejection::Undecided, caption.into()));
            }
        };
        Some(Reply::wrong(caption, Focus::default()))
    }

    fn check(&mut self) -> Reply {
        if let Some(reply) = self.reject_messages() {
            return reply;
        }
        let placed = self.plan.messages[self.step].clone();
        let is_safe_empty = self.safe.messages[self.step].is_empty();
        self.step += 1;
        self.plan.messages[self.step].clear();
        let caption = match placed.len() {
            0 if !is_safe_empty => {
                rich!("No message is needed here: the other messages keep both guarantees.")
            }
            0 => rich!(
                "No message is needed: the next sender sees all that it must wait for, and nobody \
                 else has to know."
            ),
            _ => rich!(
                "With {}, no input can come early and no output can shift unseen.",
                text::listed(placed.iter().map(|&message| self.subject.message(message)), 4)
            ),
        };
        Reply::right(caption, Focus::default())
    }
}

impl Task for Placing<'_> {
    fn opening(&self) -> Reply {
        let caption = "Between each two steps, place just enough messages to keep the inputs in \
                       order, and to catch any output that shifts to a neighbouring input. S \
                       tells the next sender that it may go on, and O tells a tester to expect an \
                       output.";
        Reply::neutral(caption.into(), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let candidates = self.candidates()?;
        self.flaw = None;
        if choice.verb == "check" {
            return Some(self.check());
        }
        let message = candidates.into_iter().find(|&message| self.toggling(message) == *choice)?;
        let mut placed = self.plan.messages[self.step].clone();
        let removed =
            placed.iter().position(|&one| one == message).map(|index| placed.remove(index));
        placed.extend(removed.is_none().then_some(message));
        self.plan.place(self.step, placed);
        Some(Reply::neutral(
            rich!(
                "{} the {}.",
                if removed.is_some() { "You took away" } else { "You placed" },
                self.subject.message(message)
            ),
            Focus::default(),
        ))
    }

    fn hint(&self, again: bool) -> Reply {
        let count = |kind| {
            self.safe.messages[self.step].iter().filter(|message| message.kind == kind).count()
        };
        let caption = match again {
            false if self.plan.sequence.steps[self.step].outputs.is_empty() => rich!(
                "This step has no outputs, so only its sender knows that it has happened. Does the \
                 next sender need an S? Who else gets an output of the next step, and would not \
                 know when it begins? They get O."
            ),
            false => rich!(
                "Who, apart from the next sender, sees an output that the next input must wait \
                 for? They send S. Who else gets an output of the next step, and would not know \
                 when it begins? They get O."
            ),
            true => rich!(
                "One answer has {} and {}.",
                counted(count(Kind::Synchronisation), "S message"),
                counted(count(Kind::Observation), "O message")
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        let differs = |message: &Message| {
            self.plan.messages[self.step].contains(message)
                != self.safe.messages[self.step].contains(message)
        };
        Some(
            self.candidates()?
                .into_iter()
                .find(differs)
                .map_or(Choice::plain("check"), |message| self.toggling(message)),
        )
    }

    fn turn(&self) -> Option<Turn> {
        let (subject, steps, placed) =
            (self.subject, &self.plan.sequence.steps, &self.plan.messages[self.step]);
        let toggle = |message: Message| {
            let [from, to] = [message.from, message.to].map(|port| subject.tester("", port));
            button(
                rich!(
                    "{} {}{} →{}",
                    if placed.contains(&message) { "Remove" } else { "Add" },
                    letter(message.kind),
                    from,
                    to
                ),
                self.toggling(message),
            )
        };
        let check = button(
            if placed.is_empty() { "None are needed" } else { "That is all" },
            Choice::plain("check"),
        );
        let all = self.candidates()?.into_iter().map(toggle).chain([check]).collect();
        Some(buttons(
            rich!(
                "Which messages go between {} and {}?",
                subject.event(steps[self.step].input),
                subject.event(steps[self.step + 1].input)
            ),
            all,
        ))
    }

    fn scene(&self, _: &Focus) -> Scene {
        let mut own = self.plan.clone();
        own.messages[self.step + 1..].iter_mut().for_each(Vec::clear);
        let lanes = self.subject.lanes(&own, |chip, _, entry| {
            if matches!(entry, Entry::Input { step, .. } if step == self.step + 1) {
                chip.mark = Mark::Lit;
            }
        });
        let chart = self.flaw.as_ref().map(|flaw| {
            Replay::new(self.subject, &self.plan.test(flaw.shift), &flaw.run).figure(0, false)
        });
        self.subject.context.scene("", Rich::default(), lanes.into_iter().chain(chart))
    }

    fn build_paper_form(&self) -> PaperForm {
        let steps = self.plan.sequence.steps.iter();
        let inputs = text::joined(steps.map(|step| self.subject.event(step.input)), ", ");
        PaperForm::from_prompt(rich!(
            "The steps begin with {}, in this order. For each two successive steps, list the \
             messages between them, each with its kind, sender and receiver.",
            inputs
        ))
    }
}
