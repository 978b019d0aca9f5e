//! Working out a probability by hand.

use model::Ratio;
use protocol::{Choice, Rich, Scene, Turn, counted};
use scene::rich;
use schedulers::DELTA;

use super::Question;
use crate::by_hand::{PaperForm, Rejection, Reply, Task, typed};
use crate::drawing::Focus;
use crate::schedulers::pictures::{Tree, build_ports_panel};

pub(super) struct Quiz<'a> {
    question: Question<'a>,
    /// The path that a wrong answer is shown.
    shown: Option<usize>,
    is_answered: bool,
}

impl<'a> Quiz<'a> {
    pub fn new(question: Question<'a>) -> Self {
        Self { question, shown: None, is_answered: false }
    }

    /// What an answer overlooks, with a path that shows it.
    fn objection(&self, answer: &Ratio) -> (Option<usize>, Rich) {
        let (question, sum) = (&self.question, &self.question.sum);
        let paths = 0..sum.paths.len();
        let missed =
            paths.clone().find(|&index| &sum.total - &sum.paths[index].probability == *answer);
        let alone = paths
            .clone()
            .find(|&index| sum.paths[index].probability == *answer)
            .map(|index| usize::from(index == 0));
        match missed.or(alone).filter(|_| paths.len() > 1) {
            _ if *answer > Ratio::ONE || *answer < Ratio::ZERO => {
                (None, "A probability lies between 0 and 1.".into())
            }
            Some(index) => {
                (Some(index), rich!("Did you count every path? {}", question.path(index)))
            }
            None if sum.total.is_zero() => {
                (None, "That is too high. Try to find even one path that fits.".into())
            }
            None => {
                let side = if *answer < sum.total { "low" } else { "high" };
                let example = paths.clone().next();
                (
                    example,
                    rich!(
                        "That is too {}. Multiply along a path, coins included, and add the \
                         paths. {}",
                        side,
                        example.map(|index| question.path(index)).unwrap_or_default()
                    ),
                )
            }
        }
    }
}

impl Task for Quiz<'_> {
    fn opening(&self) -> Reply {
        let ending = if self.question.trace.last() == Some(&DELTA) {
            " The last event says that the system is then quiet."
        } else {
            ""
        };
        let instruction = if self.question.is_class {
            "Follow every way in which the testers could come to see this."
        } else {
            "Follow every path that has exactly these events, in this order."
        };
        Reply::neutral(rich!("{}{}", instruction, ending), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let written =
            choice.names.first().filter(|_| choice.verb == "answer" && !self.is_answered)?;
        // The exact answer may have more digits than a typed number is allowed.
        let total = &self.question.sum.total;
        let answer = if *written == total.to_string() {
            Ok(total.clone())
        } else {
            formats::text::number(written)
        };
        Some(match answer {
            Err(message) => Reply::neutral(
                rich!("{} Type a number such as 3/8, 0.25 or 1/2 * 1/3 + 1/4.", message),
                Focus::default(),
            ),
            Ok(answer) if answer == self.question.sum.total => {
                (self.shown, self.is_answered) = (None, true);
                Reply::right(self.question.answer(), Focus::default())
            }
            Ok(answer)
                if written.contains('.')
                    && (model::float(&answer) - model::float(&self.question.sum.total)).abs()
                        < 0.005 =>
            {
                let caption = "That is close, but the exact value is required, as a fraction.";
                Reply::rejected(Rejection::Inexact, caption.into())
            }
            Ok(answer) => {
                let caption;
                (self.shown, caption) = self.objection(&answer);
                Reply::wrong(caption, Focus::default())
            }
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let (speech, sum) = (self.question.subject.speech(), &self.question.sum);
        let mut labels: Vec<_> = sum.paths.iter().map(|path| &path.label).collect();
        labels.sort();
        labels.dedup();
        let caption = match again && !labels.is_empty() {
            true => rich!(
                "The traces that count {} {}.",
                if sum.is_listed() { "are" } else { "include" },
                speech
                    .abbreviator()
                    .list_items(labels.into_iter().map(|label| speech.trace(label)), 6)
            ),
            false => rich!(
                "{}{} can be found. A trace may have several, through a coin or a choice of the \
                 system’s.",
                if sum.is_listed() { "" } else { "More than " },
                counted(sum.paths.len(), "path")
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        (!self.is_answered).then(|| Choice::new("answer", [self.question.sum.total.to_string()]))
    }

    fn turn(&self) -> Option<Turn> {
        (!self.is_answered).then(|| {
            typed(
                rich!(
                    "What is the probability of {}? Give it exactly, without rounding.",
                    self.question.asked()
                ),
                "answer",
                "such as 3/8",
            )
        })
    }

    fn scene(&self, _: &Focus) -> Scene {
        let (question, subject) = (&self.question, self.question.subject);
        let mut figures = question.figures(self.shown);
        if let Some((chosen, _)) = question.applied.as_ref().filter(|_| !self.is_answered) {
            // The product would give the answer away.
            figures.pop();
            if self.shown.is_none() {
                figures = subject
                    .figure(&Focus::default())
                    .into_iter()
                    .chain(
                        Tree::new(&chosen.scheduler, subject.speech())
                            .figure("scheduler", chosen.name.clone()),
                    )
                    .collect();
            }
        }
        let paths = self.is_answered.then(|| question.paths(question.sum.paths.len(), None));
        Scene {
            panels: paths.into_iter().collect(),
            ..subject.context.scene("", Rich::default(), figures)
        }
    }

    fn build_paper_form(&self) -> PaperForm {
        let mut scene = self.scene(&Focus::default());
        scene.panels.push(build_ports_panel(self.question.subject.speech()));
        PaperForm { scene: Some(scene), ..PaperForm::default() }
    }
}
