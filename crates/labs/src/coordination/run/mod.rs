//! Run: the testers against an implementation, with a message taken away or a fault planted.

mod by_hand;
mod suspects;

use std::rc::Rc;

use coordination::execution::{Ending, Exploration, Flaw, Move, Situation, Test};
use coordination::{Entry, Plan};
use model::{Natural, OutOfBudget};
use protocol::{Figure, Mark, Probe, Rich, Shown};
use scene::{rich, text};

use super::pictures::{Replay, is_drawn};
use super::subject::{Chosen, Subject, attempt, letter};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::words::code_panel;
use suspects::Suspect;

const NONE: &str = "none";

const CODE: &[&str] = &[
    "«while» anyone can move, «one of»",
    "  a tester sends its input",
    "  the implementation queues its next outputs",
    "  a tester takes the output that it expects",
    "  two testers exchange a message",
    "«fail» on any other output, or a wait in vain",
    "«accept» if every tester has finished",
];

pub(super) struct Trial<'a> {
    subject: Subject<'a>,
    /// With every message.
    whole: &'a Plan,
    /// The place in `whole` of the message that was taken away.
    removed: Option<usize>,
    found: Rc<Found>,
}

struct Found {
    suspect: Suspect,
    test: Test,
    exploration: Exploration,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let chosen = subject.select_plan()?;
        let trial = Trial::new(subject, &chosen)?;
        let is_drawn = is_drawn(&chosen.plan);
        if is_drawn && context.is_by_hand() {
            return Ok(replay(context, by_hand::Steering::new(&trial)));
        }
        let (exploration, due) = (&trial.found.exploration, trial.found.suspect.due);
        let run = trial
            .breaking(exploration)
            .or_else(|| {
                [due, Ending::Accept, Ending::Fail]
                    .into_iter()
                    .find_map(|ending| exploration.run(ending))
            })
            .unwrap_or_default();
        let (moves, rows) = (
            if is_drawn { run.len() } else { 0 },
            if is_drawn { Replay::new(subject, &trial.found.test, run).rows() } else { 0 },
        );
        Ok(context.watch(moves + 2, |step| {
            let (phase, line, caption) = match step {
                0 => ("start", 0, trial.opening(is_drawn)),
                _ if step <= moves => trial.moved(&run[..step]),
                _ => trial.verdict(run),
            };
            let mut scene = context.scene(
                phase,
                caption,
                if is_drawn {
                    trial.figures(&run[..step.min(moves)], rows, true)
                } else {
                    Vec::new()
                },
            );
            scene.probe = Some(Probe { option: "without".into(), step: 0, plays: true });
            scene.panels.push(code_panel("Running a test", CODE, line));
            scene
        }))
    })
}

impl<'a> Trial<'a> {
    fn new(subject: Subject<'a>, chosen: &'a Chosen) -> Result<Self, OutOfBudget> {
        let message = |(place, entry)| {
            if let Entry::Message { step, index, message } = entry {
                Some((place, step, index, message))
            } else {
                None
            }
        };
        let messages: Vec<_> = chosen
            .plan
            .entries()
            .into_iter()
            .enumerate()
            .filter_map(message)
            .take(suspects::MOST_CHOICES)
            .collect();
        let choice = |&(_, step, _, message): &(usize, usize, usize, coordination::Message)| {
            let ends = [message.from, message.to].map(|port| &subject.model.ports[port.index()]);
            (
                subject.message_name(step, message),
                format!("{} {} → {}, step {}", letter(message.kind), ends[0], ends[1], step + 1),
            )
        };
        let choices = std::iter::once((NONE.into(), "No message".into()))
            .chain(messages.iter().map(choice))
            .collect();
        let removed = subject
            .context
            .select_quietly("without", "Take away", choices, 0)
            .checked_sub(1)
            .map(|index| messages[index]);
        let plan = removed
            .map_or(chosen.plan.clone(), |(_, step, index, _)| chosen.plan.without(step, index));
        let wanted = suspects::select(subject, chosen);
        let found = subject.context.budgeted(
            &format!("run {:?} {removed:?} {wanted:?}", chosen.options),
            |budget| {
                let suspect = Suspect::new(subject, &chosen.path, &plan, wanted, budget)?;
                let test = Test::new(&plan, suspect.implementation.clone());
                Ok(Rc::new(Found {
                    exploration: test.explore(&test.start(), budget)?,
                    suspect,
                    test,
                }))
            },
        );
        Ok(Self {
            subject,
            whole: &chosen.plan,
            removed: removed.map(|(place, ..)| place),
            found: Rc::unwrap_or_clone(found)?,
        })
    }

    /// A run in which the test goes wrong. Off the path, no verdict is wrong but an input out of order.
    fn breaking<'e>(&self, exploration: &'e Exploration) -> Option<&'e [Move]> {
        if self.found.suspect.is_off_path {
            exploration.run(Ending::OutOfOrder)
        } else {
            exploration.other_than(self.found.suspect.due)
        }
    }

    fn situation(&self, moves: &[Move]) -> Situation {
        moves.iter().fold(self.found.test.start(), |now, &one| self.found.test.after(&now, one))
    }

    fn figures(&self, moves: &[Move], rows: usize, pickable: bool) -> Vec<Figure> {
        let lanes = self.subject.lanes(self.whole, |chip, place, entry| {
            let own = place - usize::from(self.removed.is_some_and(|removed| removed < place));
            if let Entry::Message { step, message, .. } = entry {
                chip.name = Some(self.subject.message_name(step, message));
            }
            if Some(place) == self.removed {
                (chip.mark, chip.note, chip.name) = (Mark::Faint, "gone".into(), Some(NONE.into()));
            } else {
                chip.mark =
                    if moves.last() == Some(&Move::Do(own)) { Mark::Lit } else { Mark::Plain };
                chip.note = if moves.contains(&Move::Do(own)) { "done" } else { "" }.into();
            }
        });
        lanes
            .map(|lanes| Figure { pickable, ..lanes })
            .into_iter()
            .chain([Replay::new(self.subject, &self.found.test, moves)
                .figure(rows, self.found.suspect.has_left_path(&self.situation(moves)))])
            .collect()
    }

    fn opening(&self, is_drawn: bool) -> Rich {
        let Found { suspect, exploration, .. } = &*self.found;
        let outlook = if suspect.is_off_path {
            rich!(
                "Up to the first step that differs, the automaton allows that, but it is not the \
                 path that the test follows."
            )
        } else if self.breaking(exploration).is_some() {
            let example = if is_drawn { " Here is one such run." } else { "" };
            rich!("{}{}", self.describe_wrong_endings(), example)
        } else {
            self.describe_right_ending()
        };
        rich!("{} {}", &suspect.words, outlook)
    }

    /// "3 of its 7 interleavings", for those that have one of `endings`.
    fn describe_share(&self, endings: &[Ending]) -> Rich {
        let count = |endings: &[Ending]| -> Natural {
            endings.iter().map(|&ending| self.found.exploration.count(ending)).sum()
        };
        let total = count(&[Ending::Accept, Ending::Fail, Ending::OutOfOrder]);
        let share = count(endings);
        if total == Natural::ONE {
            "its one interleaving".into()
        } else if share == total {
            rich!("each of its {} interleavings", chance(&total.into()))
        } else {
            rich!("{} of its {} interleavings", chance(&share.into()), chance(&total.into()))
        }
    }

    fn describe_wrong_endings(&self) -> Rich {
        let Found { suspect, exploration, .. } = &*self.found;
        if suspect.due == Ending::Accept {
            let share = self.describe_share(&[Ending::Fail, Ending::OutOfOrder]);
            return rich!("Yet the test goes wrong in {}.", share);
        }
        if exploration.run(Ending::Accept).is_some() {
            return rich!("Yet it slips through in {}.", self.describe_share(&[Ending::Accept]));
        }
        rich!(
            "The test never accepts it, but ends out of order, without a verdict, in {}.",
            self.describe_share(&[Ending::OutOfOrder])
        )
    }

    fn describe_right_ending(&self) -> Rich {
        let due = self.found.suspect.due;
        let share = self.describe_share(&[due]);
        let has_message = self.whole.messages.iter().any(|messages| !messages.is_empty());
        if due == Ending::Fail {
            rich!("Some tester fails it in {}.", share)
        } else if has_message && self.removed.is_none() {
            rich!(
                "The test accepts it in {}. Pick a message between testers to take it away.",
                share
            )
        } else {
            rich!("The test accepts it in {}.", share)
        }
    }

    /// What a move would do.
    fn deed(&self, now: &Situation, one: Move) -> (&'static str, usize, Rich) {
        let (subject, test) = (self.subject, &self.found.test);
        let Move::Do(place) = one else {
            return (
                "queue",
                2,
                rich!(
                    "The IUT gives {}",
                    text::listed(test.pending(now)[0].iter().map(|&event| subject.event(event)), 4)
                ),
            );
        };
        match test.entries[place] {
            Entry::Input { event, .. } => (
                "send",
                1,
                rich!("{} sends {}", subject.tester("Tester", event.port), subject.event(event)),
            ),
            Entry::Output { event, .. } => (
                "take",
                3,
                rich!("{} takes {}", subject.tester("Tester", event.port), subject.event(event)),
            ),
            Entry::Message { message, .. } => (
                "message",
                4,
                rich!(
                    "{} sends {} to {}",
                    subject.tester("Tester", message.from),
                    letter(message.kind),
                    subject.tester("tester", message.to)
                ),
            ),
        }
    }

    fn moved(&self, moves: &[Move]) -> (&'static str, usize, Rich) {
        let (test, (last, before)) =
            (&self.found.test, moves.split_last().expect("a move was made"));
        let (phase, line, deed) = self.deed(&self.situation(before), *last);
        let ending = match phase {
            "send" if self.situation(moves).is_out_of_order => {
                ", too early: nothing in its sequence makes it wait."
            }
            "send" if test.pending(&self.situation(moves)).is_empty() => {
                " to the implementation, which has nothing more to give for it."
            }
            "send" => " to the implementation, which now owes its outputs.",
            "queue" => ". An output waits at its port until the tester takes it.",
            "take" => " from its port, just as its sequence says.",
            _ => ", who was waiting for it. That completes their handshake.",
        };
        (phase, line, rich!("{}{}", deed, ending))
    }

    fn verdict(&self, run: &[Move]) -> (&'static str, usize, Rich) {
        let (Found { suspect, test, .. }, end) = (&*self.found, self.situation(run));
        let cause = cause(self.subject, test, &end);
        let (line, caption) = match (test.ending(&end), suspect.due) {
            (Ending::OutOfOrder, _) => (
                5,
                rich!(
                    "«Out of order.» {} The run has left the test, so its verdicts would mean \
                     nothing.",
                    cause
                ),
            ),
            (Ending::Fail, _) if suspect.has_left_path(&end) => (
                5,
                rich!(
                    "«Inconclusive.» {} But the run left the path by a branch that the automaton \
                     allows, so it is no failure. Run the test again.",
                    cause
                ),
            ),
            (Ending::Fail, _) if !suspect.has_departed(&end) && suspect.departure.is_some() => (
                5,
                rich!("«Fail», though the implementation has followed the path so far. {}", cause),
            ),
            (Ending::Fail, Ending::Fail) => (5, rich!("«Fail», and rightly. {}", cause)),
            (Ending::Fail, _) => {
                (5, rich!("«Fail», though the implementation is correct. {}", cause))
            }
            (Ending::Accept, Ending::Fail) if !suspect.is_off_path => (
                6,
                rich!(
                    "«Accept», though the implementation is faulty. Every tester saw its own \
                     sequence, and none could tell which input an output answered."
                ),
            ),
            (Ending::Accept, _) => (
                6,
                rich!("«Accept.» Every tester has finished its sequence, and saw nothing else."),
            ),
        };
        ("verdict", line, caption)
    }
}

/// Why a run ended as it did.
fn cause(subject: Subject, test: &Test, end: &Situation) -> Rich {
    let Some(port) = test.find_first_failing(end) else {
        return match test.pending(end).first() {
            _ if !end.is_out_of_order => "Every tester accepts.".into(),
            Some(owed) => rich!(
                "An input arrived while the implementation still owed {}.",
                subject.event(owed[0])
            ),
            None => "An input arrived before an earlier one had been sent.".into(),
        };
    };
    let next = test.next(end, port).map(|place| match test.entries[place] {
        Entry::Input { event, .. } | Entry::Output { event, .. } => subject.event(event),
        Entry::Message { message, .. } => rich!("the {}", subject.message(message)),
    });
    match (test.head(end, port), next) {
        (Some(head), Some(next)) => rich!(
            "{} gets {}, when its next move is {}.",
            subject.tester("Tester", port),
            subject.event(head),
            next
        ),
        (Some(head), None) => rich!(
            "{} has finished, and then gets {}.",
            subject.tester("Tester", port),
            subject.event(head)
        ),
        (None, next) => rich!(
            "{} waits in vain for {}.",
            subject.tester("Tester", port),
            next.unwrap_or_default()
        ),
    }
}

pub(super) fn flaw_in_words(subject: Subject, plan: &Plan, flaw: &Flaw) -> Rich {
    let test = plan.test(flaw.shift);
    let end = flaw.run.iter().fold(test.start(), |now, &one| test.after(&now, one));
    let cause = cause(subject, &test, &end);
    let Some((place, fault)) = flaw.shift else {
        return rich!("The test can go wrong on a correct implementation. {}", cause);
    };
    let outcome = match test.ending(&end) {
        Ending::OutOfOrder => "The run can end out of order before any tester fails.",
        _ => "It can go unnoticed.",
    };
    let fault = suspects::fault_in_words(subject, &plan.sequence, place, fault);
    rich!("{} {} {}", fault, outcome, cause)
}
