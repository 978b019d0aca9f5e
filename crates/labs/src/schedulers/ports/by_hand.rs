//! Ports by hand: judge whether traces are equivalent, or walk through a class by swaps.

use model::PortIndex;
use protocol::{Choice, Figure, Rich, Scene, Turn, counted};
use scene::rich;
use schedulers::Trace;

use super::{swapped, two_charts, verdict};
use crate::by_hand::{PaperForm, Reply, Task, button, buttons, pick_one};
use crate::drawing::Focus;
use crate::schedulers::pictures::{Chart, build_ports_panel};
use crate::schedulers::subject::Subject;
use crate::words::table;

/// Of a larger class, this many traces are enough.
const MOST_TO_FIND: usize = 6;

pub(super) struct Judging<'a> {
    subject: &'a Subject<'a>,
    trace: &'a Trace,
    others: Vec<Trace>,
    done: usize,
    /// The last answer is still on show, with its charts.
    explains: bool,
    last_judged: Option<usize>,
}

impl<'a> Judging<'a> {
    pub fn new(subject: &'a Subject<'a>, trace: &'a Trace, others: Vec<Trace>) -> Self {
        Self { subject, trace, others, done: 0, explains: false, last_judged: None }
    }

    fn noticing(&self, index: usize) -> Vec<PortIndex> {
        self.subject.alphabet().noticing(self.trace, &self.others[index])
    }

    fn naming(&self, port: PortIndex) -> Choice {
        Choice::new("notices", [&self.subject.alphabet().ports[port.index()]])
    }

    fn about(&self, index: usize, is_told: bool) -> Scene {
        let speech = self.subject.to_brief_speech();
        let chart = |trace| Chart { hides_projections: !is_told, ..Chart::of(speech, trace) };
        let row = |index: usize| {
            vec![
                speech.trace(&self.others[index]),
                if self.noticing(index).is_empty() { "yes" } else { "no" }.into(),
            ]
        };
        let judged = table("judged", "So far", &["Trace", "Equivalent"], (0..self.done).map(row));
        Scene {
            panels: vec![judged],
            ..self.subject.context.scene(
                "",
                Rich::default(),
                two_charts(chart(self.trace), chart(&self.others[index])),
            )
        }
    }

    fn sees(&self, port: PortIndex, trace: &Trace) -> Rich {
        self.subject.speech().trace(&self.subject.alphabet().projections(trace)[port.index()])
    }
}

impl Task for Judging<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn conceal(&mut self) {
        self.explains = false;
    }

    fn opening(&self) -> Reply {
        Reply::neutral(
            rich!(
                "Two traces are equivalent if each port sees the same in both. Every port sees \
                 $δ$."
            ),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (speech, other) = (self.subject.speech(), self.others.get(self.done)?);
        let (noticing, said) = (self.noticing(self.done), verdict(speech, self.trace, other));
        let mistake = match choice.verb.as_str() {
            "equivalent" => (!noticing.is_empty()).then(|| said.clone()),
            _ => {
                let port = speech.ports().find(|&port| self.naming(port) == *choice)?;
                (!noticing.contains(&port)).then(|| {
                    rich!("{} sees {} in both.", speech.port("Port", port), self.sees(port, other))
                })
            }
        };
        let right = rich!("{}: {}", speech.trace(other), said);
        (self.explains, self.last_judged) = (mistake.is_some(), Some(self.done));
        self.done += usize::from(mistake.is_none());
        Some(mistake.map_or(Reply::right(right, Focus::default()), |mistake| {
            Reply::wrong(mistake, Focus::default())
        }))
    }

    fn hint(&self, again: bool) -> Reply {
        let (speech, port) =
            (self.subject.speech(), self.noticing(self.done).first().copied().unwrap_or_default());
        let caption = match again {
            false => rich!(
                "Follow one tester’s line from the top, and note its own events and each $δ$. Do \
                 so in both charts."
            ),
            true => rich!(
                "In $σ$, {} sees {}. What does it see in $σ$′?",
                speech.port("port", port),
                self.sees(port, self.trace)
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        self.others.get(self.done)?;
        Some(
            self.noticing(self.done)
                .first()
                .map_or(Choice::plain("equivalent"), |&port| self.naming(port)),
        )
    }

    fn turn(&self) -> Option<Turn> {
        let speech = self.subject.speech();
        let prompt = rich!(
            "Trace {} of {}: is $σ$′ = {} equivalent to $σ$?",
            (self.done + 1).to_string(),
            self.others.len().to_string(),
            speech.trace(self.others.get(self.done)?)
        );
        let notices = speech.ports().map(|port| {
            button(rich!("No, {} notices", speech.port("port", port)), self.naming(port))
        });
        Some(buttons(
            prompt,
            std::iter::once(button("Yes", Choice::plain("equivalent"))).chain(notices).collect(),
        ))
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.about(
            self.done.min(self.others.len() - 1),
            self.explains || self.done == self.others.len(),
        )
    }

    fn review(&self, focus: &Focus) -> Scene {
        self.last_judged.map_or_else(|| self.scene(focus), |index| self.about(index, true))
    }

    fn build_paper_form(&self) -> PaperForm {
        let mut scene = self.about(0, false);
        // The other traces are in the prompts.
        scene.figures.truncate(1);
        scene.panels = vec![build_ports_panel(self.subject.speech())];
        PaperForm { scene: Some(scene), ..PaperForm::default() }
    }
}

pub(super) struct Swapping<'a> {
    subject: &'a Subject<'a>,
    /// Starts with the trace itself.
    found: Vec<Trace>,
    current: Trace,
    /// The swap just tried, and what it gave.
    tried: Option<(usize, Trace)>,
    /// Enough of the class to hold one that is not yet found.
    members: Vec<Trace>,
}

impl<'a> Swapping<'a> {
    pub fn new(subject: &'a Subject<'a>, trace: Trace) -> Self {
        let members = subject
            .alphabet()
            .members(&subject.alphabet().class(&trace))
            .take(MOST_TO_FIND)
            .collect();
        Self { subject, found: vec![trace.clone()], current: trace, tried: None, members }
    }

    /// A swap towards a trace that is not yet found.
    fn next_swap(&self) -> Option<usize> {
        let goal = self
            .members
            .iter()
            .find(|one| !self.found.contains(one))
            .filter(|_| self.found.len() < self.members.len())?;
        let first = (0..goal.len()).find(|&at| goal[at] != self.current[at])?;
        Some((first..goal.len()).find(|&at| self.current[at] == goal[first])? - 1)
    }
}

impl Task for Swapping<'_> {
    fn opening(&self) -> Reply {
        let caption = match self.members.len() {
            1 => "Every swap that changes this trace is noticed, so its class has no other. Type \
                  one with neighbours at different ports."
                .to_owned(),
            count => format!(
                "Find {} more of this trace’s class, by swapping neighbours that no tester would \
                 miss.",
                count - 1
            ),
        };
        Reply::neutral(caption.into(), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let number: usize = choice.names.first().filter(|_| choice.verb == "swap")?.parse().ok()?;
        let at = number
            .checked_sub(1)
            .filter(|&at| at < self.current.len())?
            .min(self.current.len().checked_sub(2)?);
        let (speech, other) = (self.subject.speech(), swapped(&self.current, at));
        let pair = rich!(
            "{} and {}",
            speech.action(self.current[at]),
            speech.action(self.current[at + 1])
        );
        self.tried = Some((at, other.clone()));
        if !speech.0.noticing(&self.current, &other).is_empty() {
            return Some(Reply::wrong(
                rich!("{} cannot change places. {}", pair, verdict(speech, &self.current, &other)),
                Focus::default(),
            ));
        }
        self.current = other.clone();
        if self.found.contains(&other) {
            return Some(Reply::in_vain(rich!(
                "Nobody notices, but you have had {} before.",
                speech.trace(&other)
            )));
        }
        self.found.push(other);
        Some(Reply::right(
            rich!(
                "{} are at different ports, so nobody notices: {} is in the class.",
                pair,
                speech.trace(&self.current)
            ),
            Focus::default(),
        ))
    }

    fn hint(&self, again: bool) -> Reply {
        let caption = match self.next_swap().filter(|_| again) {
            Some(at) => rich!(
                "Try event {}, {}.",
                (at + 1).to_string(),
                self.subject.speech().action(self.current[at])
            ),
            None => rich!("Look for neighbours at different ports. Nothing can pass a $δ$."),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        Some(Choice::new("swap", [(self.next_swap()? + 1).to_string()]))
    }

    fn turn(&self) -> Option<Turn> {
        self.next_swap().map(|_| {
            pick_one(rich!("Pick an event of the first chart, to swap it with the next."), "swap")
        })
    }

    fn scene(&self, _: &Focus) -> Scene {
        let speech = self.subject.to_brief_speech();
        let lit: Vec<_> = self.tried.iter().flat_map(|&(at, _)| [at, at + 1]).collect();
        let own = Chart { lit: lit.clone(), ..Chart::of(speech, &self.current) }
            .figure("chart", speech.trace(&self.current));
        let refused =
            self.tried.as_ref().map(|(_, other)| other).filter(|&other| *other != self.current);
        let refused = refused.and_then(|other| {
            Chart {
                lit,
                noticing: speech.0.noticing(&self.current, other),
                ..Chart::of(speech, other)
            }
            .figure("other", "What the swap would give".into())
        });
        let found = table(
            "class",
            "Found",
            &["Trace"],
            self.found.iter().map(|trace| vec![speech.trace(trace)]),
        );
        Scene {
            panels: vec![found],
            ..self.subject.context.scene(
                "",
                Rich::default(),
                own.map(|own| Figure { pickable: true, ..own }).into_iter().chain(refused),
            )
        }
    }

    fn conceal(&mut self) {
        self.tried = None;
    }

    fn build_paper_form(&self) -> PaperForm {
        let prompt = rich!(
            "Write down {} that no tester can tell from this one.",
            counted(self.members.len() - 1, "other trace")
        );
        let introduction = rich!("Each tester sees only the events at its own port, and each $δ$.");
        let scene = Scene { panels: Vec::new(), ..self.scene(&Focus::default()) };
        PaperForm { introduction: Some(introduction), prompt: Some(prompt), scene: Some(scene) }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}
