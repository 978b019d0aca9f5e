//! A plan as lanes of local sequences, and a run of it as a sequence chart.

use std::collections::VecDeque;

use coordination::execution::{Ending, Move, Situation, Test};
use coordination::{Entry, Event, Message, Plan};
use model::PortIndex;
use protocol::{Figure, Mark, Rich};
use scene::{Chip, Lanes, Lifeline, SequenceChart, rich, text};

use super::subject::{Subject, letter};
use crate::chance::{chance, port_tone};
use crate::drawing::figure;

const MOST_DRAWN_ENTRIES: usize = 60;
pub(super) const MOST_DRAWN_PORTS: usize = 8;

pub(super) fn is_drawn(plan: &Plan) -> bool {
    plan.sequence.ports <= MOST_DRAWN_PORTS && plan.entries().len() <= MOST_DRAWN_ENTRIES
}

impl Subject<'_> {
    /// By which a link names it: `S1-2.1` goes from tester 1 to tester 2, after the first input.
    pub fn message_name(self, step: usize, Message { kind, from, to, .. }: Message) -> String {
        format!(
            "{}{}-{}.{}",
            letter(kind),
            self.model.ports[from.index()],
            self.model.ports[to.index()],
            step + 1
        )
    }

    /// `dress` is given each chip with its entry's place, and the entry.
    pub fn lanes(self, plan: &Plan, dress: impl Fn(&mut Chip, usize, Entry)) -> Option<Figure> {
        let titles = PortIndex::range(plan.sequence.ports)
            .map(|port| (self.tester("Tester", port), port_tone(port)));
        let mut lanes = Lanes {
            titles: titles.collect(),
            description: "Each tester’s local sequence".into(),
            ..Lanes::default()
        };
        let (entries, mut column) = (is_drawn(plan).then(|| plan.entries())?, 0);
        for (place, &entry) in entries.iter().enumerate() {
            let together = |pair: &[Entry]| matches!(*pair, [Entry::Output { step, transition, event }, Entry::Output { step: s, transition: t, event: e }] if (step, transition) == (s, t) && event.port < e.port);
            column += usize::from(place > 0 && !together(&entries[place - 1..=place]));
            if let Entry::Message { .. } = entry {
                lanes.links.push((lanes.chips.len(), lanes.chips.len() + 1));
            }
            for port in entry.ports() {
                let mut chip = Chip { lane: port.index(), column, ..self.chip(plan, entry, port) };
                chip.key += &format!(
                    " {} {}",
                    port.0,
                    if matches!(entry, Entry::Output { .. }) {
                        lanes.chips.iter().filter(|one| one.key.starts_with(&chip.key)).count()
                    } else {
                        0
                    }
                );
                dress(&mut chip, place, entry);
                lanes.chips.push(chip);
            }
        }
        Some(figure("lanes", "Local sequences".into(), lanes.draw()))
    }

    fn chip(self, plan: &Plan, entry: Entry, port: PortIndex) -> Chip {
        let (steps, tone) = (&plan.sequence.steps, Some(port_tone(port)));
        match entry {
            Entry::Input { step, event } => Chip {
                key: format!("input {step}"),
                label: self.event(event),
                note: chance(&steps[step].probability),
                tone,
                ..Chip::default()
            },
            Entry::Output { step, transition, event } => Chip {
                key: format!("output {step}."),
                label: self.event(event),
                note: chance(&steps[step].outputs[transition].probability),
                tone,
                ..Chip::default()
            },
            Entry::Message { step, message, .. } => {
                let (sign, other) =
                    if message.from == port { ("!", message.to) } else { ("?", message.from) };
                let label = rich!(
                    "{}{}{}",
                    sign,
                    letter(message.kind),
                    text::clipped(&self.model.ports[other.index()])
                );
                Chip { key: self.message_name(step, message), label, ..Chip::default() }
            }
        }
    }

    pub fn lifelines(self) -> impl Iterator<Item = Lifeline> {
        let testers = PortIndex::range(self.model.ports.len()).map(move |port| Lifeline {
            title: self.tester("Tester", port),
            tone: Some(port_tone(port)),
            ..Lifeline::default()
        });
        testers.chain([Lifeline { title: "IUT".into(), ..Lifeline::default() }])
    }
}

/// A run, as far as it has come.
pub(super) struct Replay<'a> {
    subject: Subject<'a>,
    test: &'a Test,
    pub now: Situation,
    chart: SequenceChart,
    /// For each port, the messages that wait in its queue.
    queues: Vec<VecDeque<usize>>,
}

impl<'a> Replay<'a> {
    pub fn new(subject: Subject<'a>, test: &'a Test, moves: &[Move]) -> Self {
        let chart = SequenceChart {
            lifelines: subject.lifelines().collect(),
            description: "The run so far".into(),
            ..SequenceChart::default()
        };
        let mut replay = Self {
            subject,
            test,
            now: test.start(),
            chart,
            queues: vec![VecDeque::new(); test.locals.len()],
        };
        moves.iter().for_each(|&one| replay.make(one));
        replay
    }

    pub fn rows(&self) -> usize {
        self.chart.rows
    }

    fn make(&mut self, one: Move) {
        let (test, iut) = (self.test, self.queues.len());
        self.chart
            .messages
            .iter_mut()
            .filter(|message| message.mark == Mark::Lit)
            .for_each(|message| message.mark = Mark::Plain);
        let next = test.after(&self.now, one);
        match one {
            Move::Queue => self.queue(&test.pending(&self.now)[0]),
            Move::Do(place) => match test.entries[place] {
                Entry::Input { step, event } => {
                    let mark = if next.is_out_of_order { Mark::Wrong } else { Mark::Lit };
                    self.add(
                        (event.port.index(), iut),
                        self.subject.event(event),
                        Some(event.port),
                        mark,
                    );
                    self.queue(if next.is_out_of_order {
                        &[]
                    } else {
                        &test.implementation.0[step].at_once
                    });
                }
                Entry::Output { event, .. } => self.take(event.port),
                Entry::Message { message, .. } => self.add(
                    (message.from.index(), message.to.index()),
                    letter(message.kind).into(),
                    None,
                    Mark::Lit,
                ),
            },
        }
        self.now = next;
    }

    fn add(&mut self, ends: (usize, usize), label: Rich, port: Option<PortIndex>, mark: Mark) {
        let (key, row) = (self.chart.messages.len().to_string(), self.chart.rows);
        self.chart.messages.push(scene::Message {
            key,
            ends: Some(ends),
            row,
            label,
            tone: port.map(port_tone),
            mark,
            ..scene::Message::default()
        });
        self.chart.rows += 1;
    }

    /// An output that waits is drawn faintly.
    fn queue(&mut self, events: &[Event]) {
        for &event in events {
            self.queues[event.port.index()].push_back(self.chart.messages.len());
            self.add(
                (self.queues.len(), event.port.index()),
                self.subject.event(event),
                Some(event.port),
                Mark::Faint,
            );
        }
    }

    /// An output that was overtaken slants down to the moment at which it is taken.
    fn take(&mut self, port: PortIndex) {
        let Some(index) = self.queues[port.index()].pop_front() else { return };
        if self.chart.messages[index..]
            .iter()
            .any(|later| later.ends.is_some_and(|(from, _)| from != self.queues.len()))
        {
            self.chart.messages[index].arrives = Some(self.chart.rows);
            self.chart.rows += 1;
        }
        self.chart.messages[index].mark = Mark::Lit;
    }

    /// With room for `rows`, and the testers' verdicts if the run is over.
    pub fn figure(mut self, rows: usize, is_off_path: bool) -> Figure {
        let (test, now) = (self.test, &self.now);
        if test.moves(now).is_empty() {
            let failing = test.failing(now);
            for (port, lifeline) in test.ports().zip(&mut self.chart.lifelines) {
                (lifeline.foot, lifeline.mark) = match test.next(now, port) {
                    _ if failing.contains(&port) && is_off_path => {
                        (rich!("«Inconclusive»"), Mark::Lit)
                    }
                    _ if failing.contains(&port) => (rich!("«Fail»"), Mark::Wrong),
                    None => (rich!("«Accept»"), Mark::Plain),
                    Some(_) => ("stopped".into(), Mark::Plain),
                };
                self.queues[port.index()]
                    .iter()
                    .take(usize::from(failing.contains(&port)))
                    .for_each(|&head| self.chart.messages[head].mark = lifeline.mark);
            }
            if test.ending(now) == Ending::OutOfOrder {
                self.chart.lifelines[test.locals.len()].foot = rich!("«out of order»");
            }
        }
        self.chart.rows = self.chart.rows.max(rows);
        figure("chart", "The run".into(), self.chart.draw())
    }
}
