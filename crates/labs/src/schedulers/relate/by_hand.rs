//! Relate by hand: build a scheduler that tells two systems apart.

use model::OutOfBudget;
use protocol::{Choice, Rich, Scene, Turn, Verdict};
use scene::rich;
use schedulers::{Contrast, Scheduler, Trace};

use super::findings::{Strong, under};
use super::{bars, difference};
use crate::by_hand::{PaperForm, Reply, Task};
use crate::drawing::Focus;
use crate::schedulers::builder::{Builder, reject_large_product, small_budget};
use crate::schedulers::pictures::build_ports_panel;
use crate::schedulers::subject::Subject;

const LONGEST_WITNESS: usize = 8;

/// There must be an input to send, and a witness that fits the nodes and the budget of a tree made
/// by hand.
pub(super) fn is_within_reach(both: [&Subject; 2], strong: &Strong) -> bool {
    if strong.trace.as_ref().is_none_or(|trace| trace.len() > LONGEST_WITNESS) {
        return false;
    }
    let key = format!("solvable against {}", both[1].model.system.name);
    *both[0].context.memo(&key, || Telling::new(both, strong).is_ok_and(Telling::can_be_solved))
}

pub(super) struct Telling<'a> {
    both: [&'a Subject<'a>; 2],
    /// The trace that generates a witness.
    plan: Trace,
    builder: Builder<'a>,
    classes: Vec<Contrast>,
}

impl<'a> Telling<'a> {
    pub fn new(both: [&'a Subject<'a>; 2], strong: &Strong) -> Result<Self, OutOfBudget> {
        let leaf = strong.scheduler.indices().next_back().unwrap_or(Scheduler::ROOT);
        let classes = Self::classes(both, &Scheduler::idle())?;
        Ok(Self {
            both,
            plan: strong.scheduler.trace(leaf),
            builder: Builder::new(both.into()),
            classes,
        })
    }

    fn classes(both: [&Subject; 2], scheduler: &Scheduler) -> Result<Vec<Contrast>, OutOfBudget> {
        under(both.map(|one| &*one.process), [scheduler; 2], &mut small_budget())
    }

    fn told(&self) -> Option<&Contrast> {
        self.classes.iter().filter(|class| class.differs()).max_by_key(|class| class.trace.len())
    }

    fn can_be_solved(mut self) -> bool {
        while let Some(choice) = self.solution() {
            if self.play(&choice).is_none_or(|reply| reply.verdict == Some(Verdict::Wrong)) {
                return false;
            }
        }
        true
    }

    fn start_again(&mut self) -> Option<()> {
        (self.builder, self.classes) =
            (Builder::new(self.both.into()), Self::classes(self.both, &Scheduler::idle()).ok()?);
        Some(())
    }
}

impl Task for Telling<'_> {
    fn opening(&self) -> Reply {
        let caption = match self.told() {
            Some(class) => {
                rich!("These two differ even if nothing is sent: {}.", difference(self.both, class))
            }
            None => rich!(
                "Build a scheduler under which {} and {} give some class different probabilities. \
                 So far, sending nothing, they agree.",
                self.both[0].name(),
                self.both[1].name()
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        if choice.verb == "again" {
            self.start_again()?;
            return Some(Reply::noted(
                "That tree is given up, and a new one starts from the root.".into(),
                Focus::default(),
            ));
        }
        let mut builder = self.builder.clone();
        let Reply { verdict, caption, focus, .. } =
            builder.play(choice).filter(|_| self.told().is_none())?;
        let Ok(classes) = Self::classes(self.both, &builder.scheduler) else {
            return Some(reject_large_product());
        };
        (self.classes, self.builder) = (classes, builder);
        if let Some(class) = self.told() {
            let caption =
                rich!("{} That tells them apart: {}.", caption, difference(self.both, class));
            self.builder.open.clear();
            return Some(Reply::right(caption, focus));
        }
        if self.builder.open.is_empty() {
            self.start_again()?;
            return Some(Reply::wrong(
                "Every leaf has stopped, and each class was as likely in one as in the other. \
                 Start again from the root."
                    .into(),
                focus,
            ));
        }
        let mut reply = Reply { verdict, ..Reply::neutral(caption, focus) };
        if verdict == Some(Verdict::Noted) {
            reply.assessment = " The two still agree on every class.".into();
        }
        Some(reply)
    }

    fn hint(&self, again: bool) -> Reply {
        let trace = self.both[0].speech().trace(&self.plan[..self.plan.len() - 1]);
        let caption = match again {
            false => rich!(
                "Find a trace that is not equally likely in the two. Steer along it, and if the \
                 ports cannot see the difference, mark it by sending an input just then."
            ),
            true if self.solution() == Some(Choice::plain("again")) => {
                rich!(
                    "The trace {} is not equally likely in the two. Start again, and steer along \
                     it.",
                    trace
                )
            }
            true => rich!("The trace {} is not equally likely in the two.", trace),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        let (scheduler, current) =
            (&self.builder.scheduler, *self.builder.open.last().filter(|_| self.told().is_none())?);
        let is_on_plan = |node: &_| self.plan.starts_with(&scheduler.trace(*node));
        let deepest = scheduler.indices().rfind(is_on_plan)?;
        let next = self.plan.get(scheduler.trace(deepest).len());
        // A tree that has strayed is given up, so that there is room to finish.
        let has_strayed =
            scheduler.indices().any(|node| !is_on_plan(&node) && !scheduler.moves(node).is_empty());
        Some(match next {
            _ if has_strayed || !scheduler.moves(deepest).is_empty() => Choice::plain("again"),
            _ if deepest != current => {
                Choice::new("node", [&scheduler.nodes[deepest.index()].name])
            }
            Some(&input) if self.both[0].alphabet().is_input(input) => self.builder.send(input),
            _ => Choice::plain("wait"),
        })
    }

    fn turn(&self) -> Option<Turn> {
        self.builder.turn(false).filter(|_| self.told().is_none())
    }

    fn scene(&self, _: &Focus) -> Scene {
        let figures = self.builder.figures();
        self.both[0].context.scene(
            "",
            Rich::default(),
            figures.into_iter().chain([bars(self.both, &self.classes)]),
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let figures = self.both.iter().filter_map(|system| system.figure(&Focus::default()));
        let scene = Scene {
            figures: figures.collect(),
            panels: vec![build_ports_panel(self.both[0].speech())],
            ..Scene::default()
        };
        let prompt = "Draw the scheduler as a tree. Name such a class, and give its probability in \
                      each system.";
        PaperForm { scene: Some(scene), ..PaperForm::from_prompt(prompt) }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}
