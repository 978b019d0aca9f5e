//! Algorithm 1: the coordination messages that turn a global test sequence into local ones.
//!
//! The printed algorithm disagrees with the paper's own example, and neither is sound. `Paper`
//! reproduces the example. `Safe` keeps the inputs in order and catches every shifted output, and
//! none of its messages can be spared.

use model::PortIndex;

use crate::{Event, Sequence, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    Safe,
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Synchronisation,
    Observation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The next sender must not send before this tester's outputs are in.
    OutputsAreIn,
    /// The step has no outputs, so only its sender knows that it has happened.
    InputIsSent,
    /// The receiver has an output in the next step, and must know when that begins.
    StepBegins,
    /// The paper's: the receiver has an output in just one of this step and the one before.
    PortsDiffer,
}

/// A handshake between two testers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub kind: Kind,
    pub from: PortIndex,
    pub to: PortIndex,
    pub reason: Reason,
}

impl Message {
    pub fn new(from: PortIndex, to: PortIndex, reason: Reason) -> Self {
        let is_s = matches!(reason, Reason::OutputsAreIn | Reason::InputIsSent);
        Self {
            kind: if is_s { Kind::Synchronisation } else { Kind::Observation },
            from,
            to,
            reason,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Input {
        step: usize,
        event: Event,
    },
    Output {
        step: usize,
        transition: usize,
        event: Event,
    },
    /// It follows the step's outputs.
    Message {
        step: usize,
        index: usize,
        message: Message,
    },
}

impl Entry {
    /// The tester that acts, and for a message the one that hears.
    pub fn ports(self) -> impl Iterator<Item = PortIndex> {
        match self {
            Self::Input { event, .. } | Self::Output { event, .. } => [Some(event.port), None],
            Self::Message { message, .. } => [Some(message.from), Some(message.to)],
        }
        .into_iter()
        .flatten()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub sequence: Sequence,
    /// For each step, those that follow it.
    pub messages: Vec<Vec<Message>>,
}

impl Plan {
    pub fn new(sequence: Sequence, rules: Rules) -> Self {
        let steps = &sequence.steps;
        let after = |at: usize| match rules {
            Rules::Safe => steps.get(at + 1).map_or(Vec::new(), |next| safe(&steps[at], next)),
            Rules::Paper => {
                paper(at.checked_sub(1).map(|at| &steps[at]), &steps[at], steps.get(at + 1))
            }
        };
        Self { messages: (0..steps.len()).map(after).collect(), sequence }
    }

    /// Everything in one order. A local sequence is the part of it that concerns one tester.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (step, (Step { input, outputs, .. }, messages)) in
            self.sequence.steps.iter().zip(&self.messages).enumerate()
        {
            entries.push(Entry::Input { step, event: *input });
            for (transition, outputs) in outputs.iter().enumerate() {
                entries.extend(outputs.events.iter().map(|&event| Entry::Output {
                    step,
                    transition,
                    event,
                }));
            }
            entries.extend(messages.iter().enumerate().map(|(index, &message)| Entry::Message {
                step,
                index,
                message,
            }));
        }
        entries
    }

    /// For each tester, the places in `entries` of its local sequence.
    pub fn locals(&self, entries: &[Entry]) -> Vec<Vec<usize>> {
        let mut locals = vec![Vec::new(); self.sequence.ports];
        for (place, entry) in entries.iter().enumerate() {
            entry.ports().for_each(|port| locals[port.index()].push(place));
        }
        locals
    }

    pub fn without(&self, step: usize, index: usize) -> Self {
        let mut plan = self.clone();
        plan.messages[step].remove(index);
        plan
    }

    /// Puts other messages after a step, in the order that `Safe` would give them.
    pub fn place(&mut self, step: usize, mut messages: Vec<Message>) {
        in_order(&mut messages, &self.sequence.steps[step]);
        self.messages[step] = messages;
    }
}

/// The testers of the last transition go first. After that, an output that came too early is in
/// its queue, and stops the handshake of whichever tester has it.
fn in_order(messages: &mut [Message], step: &Step) {
    let is_last = |port| {
        step.outputs.last().is_some_and(|last| last.events.iter().any(|event| event.port == port))
    };
    messages.sort_by_cached_key(|message| {
        (message.kind, !is_last(message.from), message.from, message.to)
    });
}

fn safe(step: &Step, next: &Step) -> Vec<Message> {
    let sender = next.input.port;
    let (tellers, reason) = match step.ports() {
        ports if ports.is_empty() => (vec![step.input.port], Reason::InputIsSent),
        ports => (ports, Reason::OutputsAreIn),
    };
    let mut messages: Vec<_> = tellers
        .iter()
        .filter(|&&port| port != sender)
        .map(|&port| Message::new(port, sender, reason))
        .collect();
    let remaining = next
        .ports()
        .into_iter()
        .filter(|port| *port != sender && tellers.binary_search(port).is_err());
    messages.extend(remaining.map(|port| Message::new(sender, port, Reason::StepBegins)));
    in_order(&mut messages, step);
    messages
}

fn paper(before: Option<&Step>, step: &Step, next: Option<&Step>) -> Vec<Message> {
    let (sender, mut messages) = (step.input.port, Vec::new());
    if let Some(before) = before {
        let [before, now] =
            [before, step].map(|step| std::collections::BTreeSet::from_iter(step.ports()));
        messages.extend(
            before
                .symmetric_difference(&now)
                .map(|&port| Message::new(sender, port, Reason::PortsDiffer)),
        );
    }
    if let Some(next) = next.map(|next| next.input.port) {
        match step.outputs.last() {
            None => messages.push(Message::new(sender, next, Reason::InputIsSent)),
            Some(last) if last.probability.is_one() => {}
            Some(last) => {
                let ports = std::collections::BTreeSet::from_iter(
                    last.events.iter().map(|event| event.port),
                );
                messages.extend(
                    ports.into_iter().map(|port| Message::new(port, next, Reason::OutputsAreIn)),
                );
            }
        }
    }
    messages.retain(|message| message.from != message.to);
    messages
}
