//! Controller: the optimal global sequence, and one controller that drives the testers along it.

use coordination::mdp::Solution;
use coordination::{Plan, Rules, Sequence, is_input};
use model::{Edge, PortIndex};
use protocol::{Figure, Mark, Panel, Rich, Scene, Shown, counted};
use scene::{Lifeline, Message, SequenceChart, rich};

use super::decisions::{Decisions, EPSILON, offer};
use super::pictures::MOST_DRAWN_PORTS;
use super::subject::attempt;
use crate::chance::{self, decimal, port_tone};
use crate::context::Context;
use crate::drawing::{Focus, figure};
use crate::words::{code_panel, table};

const MOST_CHARTED: usize = 30;

const CODE: &[&str] = &[
    "follow the policy, by its likeliest successors",
    "«for each» action of that sequence",
    "  «if» it is an input: have its tester send it",
    "  «else»: wait for its tester’s report",
    "    «if» none comes, or another: «fail»",
    "«if» a fault state was reached: «coordination fault»",
    "«else»: «accept»",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let decisions = Decisions::new(subject);
        let solution = decisions.solution(EPSILON)?;
        let path = decisions.mdp.follow(&solution.policy);
        let has_port = |edge: &Edge| {
            subject.model.port_of[edge.action.index()].is_some()
                && subject.model.system.action_name(edge.action).starts_with(['?', '!'])
        };
        let is_driven = (1..=MOST_CHARTED).contains(&path.len())
            && path.iter().all(has_port)
            && subject.model.ports.len() <= MOST_DRAWN_PORTS;
        let outputs: Vec<_> = (0..path.len())
            .filter(|&at| is_driven && !is_input(subject.model, path[at].action))
            .collect();
        let faults = outputs.iter().map(|&at| {
            (
                format!("missing {}", at + 1),
                format!("{} is missing", subject.model.system.action_name(path[at].action)),
            )
        });
        let choices = std::iter::once(("correct".into(), "Correct".into())).chain(faults).collect();
        let missing = outputs
            .first()
            .and_then(|_| {
                context
                    .select_quietly("implementation", "Implementation", choices, 0)
                    .checked_sub(1)
            })
            .map(|index| outputs[index]);
        let watch = Watch { decisions: &decisions, solution: &solution, path: &path, missing };
        let steps = if is_driven { missing.unwrap_or(path.len()) + 2 } else { 1 };
        Ok(Shown {
            downloads: vec![offer()],
            ..context.watch(steps, |step| watch.scene(step, steps))
        })
    })
}

struct Watch<'a> {
    decisions: &'a Decisions<'a>,
    solution: &'a Solution,
    path: &'a [Edge],
    /// The place in the path of an output that never comes.
    missing: Option<usize>,
}

impl Watch<'_> {
    fn port(&self, edge: Edge) -> PortIndex {
        self.decisions.subject.model.port_of[edge.action.index()].unwrap_or_default()
    }

    fn scene(&self, step: usize, steps: usize) -> Scene {
        let (subject, done) = (self.decisions.subject, step.min(steps.saturating_sub(2)));
        let (phase, line, caption) = match step {
            0 => ("policy", 0, self.policy()),
            _ if step + 1 < steps => self.acted(self.path[step - 1]),
            _ => self.verdict(),
        };

        let figures = match step {
            0 => vec![self.decisions.draw_solution(self.solution)],
            _ => vec![Some(self.chart(done, step + 1 == steps))],
        };
        let mut scene = subject.context.scene(phase, caption, figures.into_iter().flatten());
        scene.panels.extend(
            (steps > 1).then(|| self.projections()).into_iter().chain([code_panel(
                "The controller",
                CODE,
                line,
            )]),
        );
        scene.sheets.extend(scene.figures.is_empty().then(|| self.decisions.answer(self.solution)));
        scene
    }

    /// "ends in the fault state s₉", if the optimal global sequence has a fault state.
    fn describe_fault_on_path(&self) -> Option<Rich> {
        let subject = self.decisions.subject;
        let states = subject.states_along(self.path);
        let fault = *states.iter().find(|&&state| subject.model.is_fault(state))?;
        let verb = if states.last() == Some(&fault) { "ends in" } else { "passes through" };
        Some(rich!("{} the fault state {}", verb, subject.state(fault)))
    }

    /// The first action on the way that may lead on to two states. Staying put only delays.
    fn risk(&self) -> Option<Rich> {
        let (mdp, subject) = (&self.decisions.mdp, self.decisions.subject);
        subject.states_along(self.path).into_iter().find_map(|state| {
            let outcomes = mdp.transitions(self.solution.policy[state.index()]?);
            let onward: Vec<_> = outcomes.filter(|one| one.target != state).collect();
            let first = onward.first()?;
            let other = onward.iter().find(|one| one.target != first.target)?;
            Some(rich!(
                "«It takes a risk»: {} in {} leads to {} with probability {}, and to {} with {}.",
                chance::action(subject.model, first.action),
                subject.state(state),
                subject.state(first.target),
                decimal(first.probability),
                subject.state(other.target),
                decimal(other.probability)
            ))
        })
    }

    fn policy(&self) -> Rich {
        let (decisions, subject) = (self.decisions, self.decisions.subject);
        let is_drawn = subject.figure(&Focus::default()).is_some();
        let start = subject.model.initial();
        let mut sentences = Vec::new();
        if self.path.is_empty() {
            sentences.push(rich!(
                "{} has no action, so there is nothing to control, and its value is 0.",
                subject.state(start)
            ));
        } else {
            sentences.push(rich!(
                "The optimal policy{} gives the sequence {}, and {}.",
                if is_drawn { ", in blue," } else { "" },
                subject.actions(self.path),
                decisions.format_equation(self.solution, start)
            ));
            let fault = self.describe_fault_on_path();
            match self.risk() {
                Some(risk) => sentences.push(risk),
                None if fault.is_none() => sentences.push(rich!(
                    "It takes no risk: no action on the way can lead on to two different states."
                )),
                None => {}
            }
            sentences.extend(fault.map(|fault| rich!("The sequence {}.", fault)));
        }
        sentences.extend(decisions.describe_fault_probability(self.solution));
        scene::text::joined(sentences, " ")
    }

    fn acted(&self, edge: Edge) -> (&'static str, usize, Rich) {
        let subject = self.decisions.subject;
        let (tester, action) =
            (subject.tester("tester", self.port(edge)), chance::action(subject.model, edge.action));
        match is_input(subject.model, edge.action) {
            true => (
                "send",
                2,
                rich!(
                    "The policy says to send {}. The controller gives {} the order, and the \
                     tester sends it.",
                    action,
                    tester
                ),
            ),
            false => (
                "wait",
                3,
                rich!(
                    "The policy says to wait for {}. It comes, and {} reports it to the \
                     controller.",
                    action,
                    tester
                ),
            ),
        }
    }

    fn verdict(&self) -> (&'static str, usize, Rich) {
        let subject = self.decisions.subject;
        if let Some(edge) = self.missing.map(|at| self.path[at]) {
            return (
                "verdict",
                4,
                rich!(
                    "«Fail.» The controller waits for {}, and {} has nothing to report.",
                    chance::action(subject.model, edge.action),
                    subject.tester("tester", self.port(edge))
                ),
            );
        }
        if let Some(fault) = self.describe_fault_on_path() {
            let probability = self.decisions.describe_fault_probability(self.solution);
            let caption = rich!(
                "«Coordination fault.» The run {}, so it is not accepted. {}",
                fault,
                probability.unwrap_or_default()
            );
            return ("verdict", 5, caption);
        }
        let local = Sequence::along(subject.model, self.path)
            .map(|sequence| Plan::new(sequence, Rules::Safe).messages.concat().len());
        let beside = local.map(|count| {
            rich!(
                " Safe local sequences for this path need {} between testers, and no controller.",
                counted(count, "message")
            )
        });
        (
            "verdict",
            6,
            rich!(
                "«Accept.» The testers sent each other nothing, but exchanged {} with the \
                 controller.{}{}",
                counted(self.path.len(), "message"),
                beside.unwrap_or_default(),
                self.decisions
                    .describe_fault_probability(self.solution)
                    .map(|sentence| rich!(" {}", sentence))
                    .unwrap_or_default()
            ),
        )
    }

    fn chart(&self, done: usize, is_over: bool) -> Figure {
        let subject = self.decisions.subject;
        let (verdict, mark) = if self.missing.is_some() {
            (rich!("«Fail»"), Mark::Wrong)
        } else if self.describe_fault_on_path().is_some() {
            (rich!("«Fault»"), Mark::Wrong)
        } else {
            (rich!("«Accept»"), Mark::Plain)
        };
        let controller = Lifeline {
            title: "Controller".into(),
            ..if is_over {
                Lifeline { foot: verdict, mark, ..Lifeline::default() }
            } else {
                Lifeline::default()
            }
        };
        let messages = self.path[..done].iter().enumerate().flat_map(|(row, &edge)| {
            let (tester, iut, action) = (
                self.port(edge).index() + 1,
                subject.model.ports.len() + 1,
                chance::action(subject.model, edge.action),
            );
            let mark = if row + 1 == done && !is_over { Mark::Lit } else { Mark::Plain };
            let ((order, word), event) = if is_input(subject.model, edge.action) {
                (((0, tester), "order"), (tester, iut))
            } else {
                (((tester, 0), "report"), (iut, tester))
            };
            let base = Message { row, mark, ..Message::default() };
            [
                Message {
                    key: format!("order {row}"),
                    ends: Some(order),
                    label: word.into(),
                    ..base.clone()
                },
                Message {
                    key: format!("event {row}"),
                    ends: Some(event),
                    label: action,
                    tone: Some(port_tone(self.port(edge))),
                    ..base
                },
            ]
        });
        let chart = SequenceChart {
            lifelines: std::iter::once(controller).chain(subject.lifelines()).collect(),
            messages: messages.collect(),
            rows: self.path.len(),
            description: "The controller’s run".into(),
        };
        figure("chart", "The run".into(), chart.draw())
    }

    fn projections(&self) -> Panel {
        let subject = self.decisions.subject;
        let row = |port| {
            vec![
                subject.tester("", port),
                subject.actions(
                    &self
                        .path
                        .iter()
                        .copied()
                        .filter(|&edge| self.port(edge) == port)
                        .collect::<Vec<_>>(),
                ),
            ]
        };
        table(
            "projections",
            "What each tester does",
            &["Tester", "Sequence"],
            PortIndex::range(subject.model.ports.len()).map(row),
        )
    }
}
