//! Local sequences: Algorithm 1 hands out each event, and adds each message with its reason.

mod by_hand;

use coordination::{Entry, Message, Reason, Rules};
use protocol::{Mark, Rich, Shown, counted};
use scene::{rich, text};

use super::pictures::is_drawn;
use super::run::flaw_in_words;
use super::subject::{Chosen, Subject, attempt};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const SAFE: &[&str] = &[
    "«for each» step, with $h$ the next sender",
    "  give the input to its tester",
    "  give each output to its tester",
    "  each of those sends S to $h$",
    "  «if» there are none: the sender does",
    "  $h$ sends O to the rest who have an output next",
    "«return» the local sequences",
];

const PAPER: &[&str] = &[
    "«for each» step, with $h$ the next sender",
    "  give the input to its tester",
    "  give each output to its tester",
    "  «if» the last is uncertain: its testers send S to $h$",
    "  «if» there are none: the sender does",
    "  before S, the sender sends O where the ports changed",
    "«return» the local sequences",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let chosen = subject.select_plan()?;
        let (plan, is_drawn) = (&chosen.plan, is_drawn(&chosen.plan));
        if is_drawn && plan.sequence.steps.len() > 1 && context.is_by_hand() {
            return Ok(replay(context, by_hand::Placing::new(subject, plan.sequence.clone())));
        }
        let entries = if is_drawn { plan.entries() } else { Vec::new() };
        Ok(context.watch(entries.len() + 1, |step| {
            let current = entries.get(step).copied();
            let (phase, line, caption) = current.map_or_else(
                || ("done", 6, summary(subject, &chosen)),
                |entry| explained(subject, &chosen, entry),
            );
            let lanes = subject.lanes(plan, |chip, place, _| {
                (chip.hidden, chip.mark) =
                    (place > step, if place == step { Mark::Lit } else { Mark::Plain })
            });
            let mut scene = context.scene(
                phase,
                caption,
                subject
                    .figure(&walked(subject, &chosen, &entries[..entries.len().min(step + 1)]))
                    .into_iter()
                    .chain(lanes),
            );
            scene.panels.push(code_panel(
                if chosen.rules == Rules::Safe { "The safe rules" } else { "Algorithm 1" },
                if chosen.rules == Rules::Safe { SAFE } else { PAPER },
                line,
            ));
            if current.is_none() {
                if is_drawn { &mut scene.panels } else { &mut scene.sheets }
                    .push(subject.locals_panel(plan));
                scene.jumps.push(subject.build_jump("Run them", "coordination/run", &chosen.path));
            }
            scene
        }))
    })
}

/// The part of the path that some entries come from.
fn walked(subject: Subject, chosen: &Chosen, entries: &[Entry]) -> Focus {
    let transition = |entry: &Entry| match *entry {
        Entry::Input { step, .. } => Some((step, 0)),
        Entry::Output { step, transition, .. } => Some((step, transition + 1)),
        Entry::Message { .. } => None,
    };
    let mut hops: Vec<_> = entries.iter().filter_map(transition).collect();
    hops.dedup();
    subject.highlight_path(&chosen.path[..hops.len()])
}

fn explained(subject: Subject, chosen: &Chosen, entry: Entry) -> (&'static str, usize, Rich) {
    let steps = &chosen.plan.sequence.steps;
    match entry {
        Entry::Input { step, event } => (
            "input",
            1,
            rich!(
                "Step {} begins with the input {}, of probability {}. It goes to {}, who is to \
                 send it.",
                (step + 1).to_string(),
                subject.event(event),
                chance(&steps[step].probability),
                subject.tester("tester", event.port)
            ),
        ),
        Entry::Output { step, transition, event } => (
            "output",
            2,
            rich!(
                "The output {} comes with probability {}. It goes to {}, who is to wait for it.",
                subject.event(event),
                chance(&steps[step].outputs[transition].probability),
                subject.tester("tester", event.port)
            ),
        ),
        Entry::Message { step, message: Message { from, to, reason, .. }, .. } => {
            let (teller, hearer, input) =
                (subject.tester("tester", from), subject.tester("tester", to), |step: usize| {
                    subject.event(steps[step].input)
                });
            let at = |step: usize, port| {
                text::listed(
                    steps[step]
                        .events()
                        .filter(|event| event.port == port)
                        .map(|event| subject.event(event))
                        .collect::<Vec<_>>()
                        .into_iter(),
                    4,
                )
            };
            match reason {
                Reason::OutputsAreIn => (
                    "synchronise",
                    3,
                    rich!(
                        "{} must wait for {}, which {} cannot see. So {} sends it a \
                         synchronisation message, S.",
                        input(step + 1),
                        at(step, from),
                        hearer,
                        teller
                    ),
                ),
                Reason::InputIsSent => (
                    "synchronise",
                    4,
                    rich!(
                        "{} has no output, so only {} knows that it was sent. It tells {} by a \
                         synchronisation message, S.",
                        input(step),
                        teller,
                        hearer
                    ),
                ),
                Reason::StepBegins => (
                    "observe",
                    5,
                    rich!(
                        "{} must answer {}, and not the input before. So {} first sends an \
                         observation message, O: {} is to have nothing until then.",
                        at(step + 1, to),
                        input(step + 1),
                        teller,
                        hearer
                    ),
                ),
                Reason::PortsDiffer => (
                    "observe",
                    5,
                    rich!(
                        "Of this step and the one before, just one has an output for {}. The \
                         paper has {} send it an observation message, O, after the outputs.",
                        hearer,
                        teller
                    ),
                ),
            }
        }
    }
}

fn summary(subject: Subject, chosen: &Chosen) -> Rich {
    let count = counted(chosen.plan.messages.iter().map(Vec::len).sum(), "message");
    let flaw = subject
        .context
        .budgeted(&format!("flaw {:?}", chosen.options), |budget| chosen.plan.flaw(budget));
    subject.context.declared.borrow_mut().has_run_out = flaw.is_err();
    match &*flaw {
        Ok(None) => rich!(
            "The local sequences {} {}. In every interleaving they accept a correct \
             implementation, and fail one that shifts an output to a neighbouring input.",
            // Only the safe rules guarantee that no message can be dropped.
            if chosen.rules == Rules::Safe { "need" } else { "have" },
            count
        ),
        Ok(Some(flaw)) => rich!(
            "The local sequences have {}, and they are not enough. {}",
            count,
            flaw_in_words(subject, &chosen.plan, flaw)
        ),
        Err(_) => rich!(
            "The local sequences have {}. They have too many interleavings to check within the \
             budget.",
            count
        ),
    }
}
