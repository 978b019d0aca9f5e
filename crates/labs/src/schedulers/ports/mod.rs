//! Ports: a trace as its testers see it, its class under ∼, and what that class adds up to.

mod by_hand;

use model::{ActionIndex, Natural, Ratio};
use protocol::{Figure, Panel, Rich, Scene, Shown, Style};
use scene::rich;
use schedulers::{DELTA, Trace, probability};

use super::builder::small_budget;
use super::pictures::{Chart, MOST_CHARTED_EVENTS};
use super::speech::{Speech, closed};
use super::subject::{Subject, attempt};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table};

const MOST_MEMBERS: usize = 12;
const MOST_OTHERS: usize = 12;
const MAX_SIZE_DIGITS: usize = 13;

const CODE: &[&str] = &[
    "«for each» event of $σ$",
    "  «if» it is $δ$: every port sees it",
    "  «else»: its own port sees it",
    "$σ$ ∼ $σ$′ «if» every port sees the same",
    "[$σ$] is the set of all $σ$′ ∼ $σ$",
    "add up the probabilities of [$σ$]",
];

enum Step<'a> {
    Start,
    Event(usize),
    Swap(usize),
    Compare(&'a Trace),
    Class,
    Sum,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let speech = subject.speech();
        let typed = context.line("trace", "Trace", || speech.typed(&default_trace(subject)));
        let others = context.line("other", "Compare with", || default_other(subject));
        let trace = speech.read(&typed)?;
        let others = others.split(';').filter(|one| !one.trim().is_empty());
        if others.clone().count() > MOST_OTHERS {
            return Err(Rich::from(format!(
                "A trace can be compared with {MOST_OTHERS} others at most."
            ))
            .into());
        }
        let others: Vec<_> = others.map(|one| speech.read(one)).collect::<Result<_, _>>()?;
        let swaps = (1..trace.len())
            .filter(|&at| trace[at - 1] != trace[at] && trace.len() <= MOST_CHARTED_EVENTS);
        let swaps: Vec<_> = swaps.map(|at| at - 1).collect();
        if Chart::of(speech, &trace).fits()
            && !(swaps.is_empty() && others.is_empty())
            && context.is_by_hand()
        {
            let tasks = [("judge", "Equivalent or not?"), ("swap", "Swap events")];
            return Ok(match context.choose("task", "Task", &tasks) {
                "swap" => replay(context, by_hand::Swapping::new(subject, trace)),
                _ if others.is_empty() => replay(
                    context,
                    by_hand::Judging::new(
                        subject,
                        &trace,
                        swaps.iter().map(|&at| swapped(&trace, at)).collect(),
                    ),
                ),
                _ => replay(context, by_hand::Judging::new(subject, &trace, others)),
            });
        }
        let mut steps = vec![Step::Start];
        steps.extend(
            (0..trace.len()).filter(|_| trace.len() <= MOST_CHARTED_EVENTS).map(Step::Event),
        );
        steps.extend(
            swaps
                .into_iter()
                .map(Step::Swap)
                .chain(others.iter().map(Step::Compare))
                .chain([Step::Class, Step::Sum]),
        );
        let class = subject.alphabet().class(&trace);
        let sum = context.budgeted(&format!("sum {typed}"), |budget| {
            probability::of_class(&subject.process, &class, budget)
        });
        let watch = Watch { subject, trace: &trace, sum: sum.as_ref().clone()? };
        Ok(context.watch(steps.len(), |step| watch.scene(&steps[step])))
    })
}

/// A PLTS is observed until it is quiet.
fn default_trace(subject: &Subject) -> Trace {
    let trace = subject.typical_trace();
    if subject.is_plts() && trace.contains(&DELTA) { closed(&trace) } else { trace }
}

/// What another system of the text does instead.
fn default_other(subject: &Subject) -> String {
    let rivals = subject
        .of_kind(subject.model.flavour)
        .into_iter()
        .filter_map(|model| subject.beside(model).ok());
    let own = default_trace(subject);
    let other = rivals.take(4).map(|rival| default_trace(&rival)).find(|other| *other != own);
    subject.speech().typed(&other.unwrap_or_default())
}

/// With the event at `at` and the next one exchanged.
fn swapped(trace: &[ActionIndex], at: usize) -> Trace {
    let mut other = trace.to_vec();
    other.swap(at, at + 1);
    other
}

/// Who tells `other` from `trace`, and by what.
fn verdict(speech: Speech, trace: &[ActionIndex], other: &[ActionIndex]) -> Rich {
    let seen = [trace, other].map(|trace| speech.0.projections(trace));
    let notices = |&port: &model::PortIndex| {
        let [first, second] = seen.each_ref().map(|seen| speech.trace(&seen[port.index()]));
        rich!("{} sees {} in place of {}", speech.port("Port", port), second, first)
    };
    match &speech.0.noticing(trace, other)[..] {
        [] => "Every port sees what it saw before, so the two are equivalent.".into(),
        ports => rich!(
            "{}. So the two are not equivalent.",
            speech.abbreviator().join_items(ports.iter().map(notices), 3, ". ")
        ),
    }
}

/// Exact, or else its order of magnitude. It may be too large for a float.
fn format_size(size: &Natural) -> Rich {
    let digits = size.to_string();
    if digits.len() <= MAX_SIZE_DIGITS {
        return digits.into();
    }
    rich!("at least 10{}", Rich::styled(&(digits.len() - 1).to_string(), Style::Sup))
}

fn two_charts(first: Chart, second: Chart) -> impl Iterator<Item = Figure> {
    let titles = [
        rich!("$σ$ = {}", first.speech.trace(first.trace)),
        rich!("$σ$′ = {}", second.speech.trace(second.trace)),
    ];
    let [one, other] = titles;
    [first.figure("chart", one), second.figure("other", other)].into_iter().flatten()
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    trace: &'a Trace,
    sum: Ratio,
}

impl Watch<'_> {
    fn scene(&self, step: &Step) -> Scene {
        let (speech, trace) = (self.subject.speech(), self.trace);
        let (line, scene) = match *step {
            Step::Start => (0, self.so_far("start", self.introduce_trace(), 0)),
            Step::Event(at) => (
                if trace[at] == DELTA { 1 } else { 2 },
                self.so_far("event", self.event(at), at + 1),
            ),
            Step::Swap(at) => {
                let lead = rich!(
                    "Swap {} and {}. ",
                    speech.action(trace[at]),
                    speech.action(trace[at + 1])
                );
                (3, self.compared("swap", lead, &swapped(trace, at), vec![at, at + 1]))
            }
            Step::Compare(other) => (
                3,
                self.compared(
                    "compare",
                    rich!("Compare $σ$ with {}. ", speech.trace(other)),
                    other,
                    Vec::new(),
                ),
            ),
            Step::Class => (
                4,
                Scene {
                    sheets: vec![self.members(false)],
                    ..self.so_far("class", self.class(), trace.len())
                },
            ),
            Step::Sum => (
                5,
                Scene {
                    sheets: vec![self.members(true)],
                    ..self.so_far("sum", self.total(), trace.len())
                },
            ),
        };
        let seen = speech.ports().zip(speech.0.projections(trace)).map(|(port, seen)| {
            vec![speech.port_name(port), self.subject.to_brief_speech().trace(&seen)]
        });
        Scene {
            panels: vec![
                code_panel("What the testers see", CODE, line),
                table("projections", rich!("Projections"), &["Port", "Sees"], seen),
            ],
            ..scene
        }
    }

    fn so_far(&self, phase: &str, caption: Rich, shown: usize) -> Scene {
        let (process, lit) = (&self.subject.process, (phase == "event").then(|| shown - 1));
        let states = |count: usize| {
            probability::states_after(process, &self.trace[..count], &mut small_budget())
                .unwrap_or_default()
        };
        let taken = |at: usize| {
            states(at).into_iter().flat_map(move |from| {
                process.after(from, self.trace[at]).map(move |(to, _)| (from, self.trace[at], to))
            })
        };
        let drawn = lit.into_iter().flat_map(|at| {
            taken(at).filter(move |&(from, action, _)| !process.ignores(from, action))
        });
        let chart = Chart {
            shown,
            lit: lit.into_iter().collect(),
            ..Chart::of(self.subject.speech(), self.trace)
        };
        let figures = [
            self.subject.figure(&self.subject.highlight_moves(Focus::on(&states(shown)), drawn)),
            chart.figure(
                "chart",
                rich!("$σ$ = {}", self.subject.to_brief_speech().trace(self.trace)),
            ),
        ];
        self.subject.context.scene(phase, caption, figures.into_iter().flatten())
    }

    fn compared(
        &self,
        phase: &str,
        mut caption: Rich,
        other: &[ActionIndex],
        lit: Vec<usize>,
    ) -> Scene {
        let speech = self.subject.speech();
        caption.append(verdict(speech, self.trace, other));
        let chart = |trace| Chart {
            lit: lit.clone(),
            noticing: speech.0.noticing(self.trace, other),
            ..Chart::of(speech, trace)
        };
        self.subject.context.scene(phase, caption, two_charts(chart(self.trace), chart(other)))
    }

    fn introduce_trace(&self) -> Rich {
        let speech = self.subject.speech();
        if self.trace.is_empty() {
            return rich!("The trace $σ$ = $ε$ has no events, so no tester sees anything.");
        }
        let mut projections = speech.ports().zip(speech.0.projections(self.trace));
        let observers = match projections.find(|(_, projection)| projection == self.trace) {
            Some((port, _)) => rich!(
                "Each tester sits at one port, and here {} sees every event.",
                speech.port("port", port)
            ),
            None => "No tester sees all of them: each sits at one port.".into(),
        };
        rich!(
            "The trace $σ$ = {} lists events in the order in which the system has them. {}",
            speech.trace(self.trace),
            observers
        )
    }

    fn event(&self, at: usize) -> Rich {
        let (speech, action) = (self.subject.speech(), self.trace[at]);
        let mut caption = match speech.0.port(action) {
            None => rich!(
                "$δ$ is quiescence: the system has nothing more to give. Every tester can wait \
                 long enough to see that."
            ),
            Some(port) => {
                let verb = if speech.0.is_input(action) { "sends" } else { "sees" };
                let seen = speech.trace(&speech.0.projections(&self.trace[..=at])[port.index()]);
                rich!(
                    "The tester at {} {} {}, and has now noted {}. No other port learns of it.",
                    speech.port("port", port),
                    verb,
                    speech.action(action),
                    seen
                )
            }
        };
        let is_possible = |count: usize| {
            probability::of_trace(&self.subject.process, &self.trace[..count], &mut small_budget())
                != Ok(Ratio::ZERO)
        };
        if is_possible(at) && !is_possible(at + 1) {
            caption.append(rich!(" From here on, $σ$ is no trace of {}.", self.subject.name()));
        }
        caption
    }

    fn class(&self) -> Rich {
        let alphabet = self.subject.alphabet();
        match alphabet.size(&alphabet.class(self.trace)) {
            size if size == Natural::ONE => rich!(
                "Some port notices any other order, so the class [$σ$] holds $σ$ alone. Here the \
                 testers know the whole order."
            ),
            size => rich!(
                "The class [$σ$] holds {} traces, which every port sees as it sees $σ$. The \
                 testers can learn the class, and never which of these it was.",
                format_size(&size)
            ),
        }
    }

    fn total(&self) -> Rich {
        let mut caption = rich!(
            "In {}, the traces of [$σ$] add up to {}. ",
            self.subject.name(),
            chance(&self.sum)
        );
        caption.append(match self.subject.is_plts() {
            _ if self.sum.is_zero() => {
                "The system has none of them, so these notes would prove a fault."
            }
            true => "A PLTS makes all its choices itself, so that is the probability of the class.",
            false if self.sum > Ratio::ONE => {
                "That is no probability! Each trace assumes its own timing of the inputs, and they \
                 cannot all be right. A scheduler settles that race."
            }
            false if !self.trace.iter().any(|&action| self.subject.alphabet().is_input(action)) => {
                "That is the probability of the class if no input is sent meanwhile."
            }
            false => {
                "That sum assumes that each input comes just when a trace needs it. To get a \
                 probability, a scheduler must say when."
            }
        });
        caption
    }

    fn members(&self, with_chances: bool) -> Panel {
        let (subject, alphabet) = (self.subject, self.subject.alphabet());
        let mut members: Vec<_> =
            alphabet.members(&alphabet.class(self.trace)).take(MOST_MEMBERS + 1).collect();
        let title =
            if members.len() > MOST_MEMBERS { "Some traces of the class" } else { "The class" };
        members.truncate(MOST_MEMBERS);
        let row = |trace: &Trace| {
            let odds = with_chances.then(|| {
                probability::of_trace(&subject.process, trace, &mut small_budget())
                    .map_or("?".into(), |odds| chance(&odds))
            });
            std::iter::once(subject.to_brief_speech().trace(trace)).chain(odds).collect()
        };
        table(
            "class",
            title,
            &["Trace", "Probability"][..1 + usize::from(with_chances)],
            members.iter().map(row),
        )
    }
}
