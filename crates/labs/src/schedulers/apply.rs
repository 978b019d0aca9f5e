//! Apply: s ∥ G grows one transition at a time, and its probability flows into classes.

use model::{Ratio, StateIndex};
use protocol::{Rich, Scene, Shown, counted};
use scene::rich;
use schedulers::{Conduct, DELTA, Flow};

use super::builder::FreePlay;
use super::product::{Glance, Product};
use super::subject::{Chosen, GENERATED, Subject, attempt, offer};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "start in ($q$_[in], $g$_[in]) with probability 1",
    "«for each» pair ($q$, $g$) that is reached",
    "  «if» $g$ sends ?$i$: both take ?$i$",
    "  «if» $g$ flips a coin: $g$ alone moves",
    "  «if» $g$ waits: both take each output of $q$, or $δ$",
    "  «if» $g$ is a leaf: $q$ alone goes on",
    "  «if» only $δ$ is left: add to the run’s class",
    "«return» each class with its probability",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        if !subject.is_plts() && context.is_by_hand() {
            // Its budget is fixed, so raising the page's would not help.
            let too_large = |_| rich!("{} has too many runs to follow by hand.", subject.name());
            return Ok(replay(context, FreePlay::new(subject).map_err(too_large)?));
        }
        let chosen = subject.select_scheduler()?;
        let product = Product::cached(subject, &chosen)?;
        let watch = Watch { subject, chosen: &chosen, product: &product };
        let steps = if product.events.is_empty() { 1 } else { product.events.len() + 2 };
        let shown = context.watch(steps, |step| match step {
            _ if step + 1 == steps => watch.done(),
            0 => watch.start(),
            _ => watch.event(step - 1),
        });
        Ok(Shown { downloads: vec![offer("scheduler", "The scheduler")], ..shown })
    })
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    chosen: &'a Chosen,
    product: &'a Product,
}

impl Watch<'_> {
    fn scene(
        &self,
        (phase, line): (&str, usize),
        caption: Rich,
        glance: Glance,
        class: Option<usize>,
    ) -> Scene {
        let figures = self.product.figures(self.subject, &self.chosen.name, &glance);
        let panels = vec![
            code_panel("Applying a scheduler", CODE, line),
            self.product.classes(self.subject, glance.flowed, class),
        ];
        Scene { panels, ..self.subject.context.scene(phase, caption, figures) }
    }

    fn start(&self) -> Scene {
        let caption = rich!(
            "A state of the product pairs a state of {} with a node of {}. All the probability \
             starts in ({}), and will flow down the bands.",
            self.subject.name(),
            &self.chosen.name,
            self.product.pair(self.subject, StateIndex(0))
        );
        let generated = self
            .chosen
            .key
            .starts_with(GENERATED)
            .then(|| rich!("SG($σ$) follows the trace $σ$ in the field “SG of”. "));
        self.scene(
            ("start", 0),
            rich!("{}{}", generated.unwrap_or_default(), caption),
            Glance::default(),
            None,
        )
    }

    fn event(&self, index: usize) -> Scene {
        let glance = Glance { flowed: index + 1, lit: vec![index], marked: None };
        match &self.product.events[index] {
            Flow::Move { state, index, amount } => {
                let (phase, mut caption) = self.moved(*state, *index);
                let one = &self.product.application.product.moves(*state)[*index];
                let target = self.product.pair(self.subject, one.target);
                caption.append(match amount / &one.probability {
                    before if one.probability.is_one() || before.is_one() => {
                        rich!(" Probability {} flows to ({}).", chance(amount), target)
                    }
                    before => rich!(
                        " So {} · {} = {} flows to ({}).",
                        chance(&before),
                        chance(&one.probability),
                        chance(amount),
                        target
                    ),
                });
                self.scene(phase, caption, glance, None)
            }
            Flow::Finish { state, outcome, amount } => self.scene(
                ("finish", 6),
                self.finished(*state, *outcome, amount, index),
                glance,
                Some(*outcome),
            ),
        }
    }

    fn moved(&self, from: StateIndex, index: usize) -> ((&'static str, usize), Rich) {
        let (subject, application) = (self.subject, &self.product.application);
        let (one, (state, node)) =
            (&application.product.moves(from)[index], application.pairs[from.index()]);
        let (next, child) = application.pairs[one.target.index()];
        let (q, g, action, odds) = (
            subject.state(state),
            self.product.node(node),
            subject.speech().action(one.action),
            chance(&one.probability),
        );
        let observed = match one.probability.is_one() {
            _ if one.action == DELTA => {
                rich!("{} has no output, so every port sees quiescence, $δ$.", &q)
            }
            true => rich!("{} gives {}.", &q, &action),
            false => rich!("{} gives {} with probability {}.", &q, &action, &odds),
        };
        match application.scheduler.conduct(node, subject.alphabet()) {
            Conduct::Send(input) if subject.process.ignores(state, input) => (
                ("send", 2),
                rich!(
                    "{} sends {}. No arrow of {} has that input, so the system takes it and stays.",
                    g,
                    action,
                    q
                ),
            ),
            Conduct::Send(_) if one.probability.is_one() => (
                ("send", 2),
                rich!(
                    "{} sends {}, which takes the system from {} to {}.",
                    g,
                    action,
                    q,
                    subject.state(next)
                ),
            ),
            Conduct::Send(_) => (
                ("send", 2),
                rich!(
                    "{} sends {}, which takes {} to {} with probability {}.",
                    g,
                    action,
                    q,
                    subject.state(next),
                    odds
                ),
            ),
            Conduct::Flip => (
                ("flip", 3),
                rich!(
                    "{} flips a coin, which chooses {} with probability {}. The system stays, and \
                     no port sees it.",
                    g,
                    self.product.node(child),
                    odds
                ),
            ),
            Conduct::Wait if child.index() >= self.product.listed => (
                ("wait", 4),
                rich!(
                    "{} waits. {} The scheduler has no plan for that, and goes to a leaf.",
                    g,
                    observed
                ),
            ),
            Conduct::Wait => (("wait", 4), rich!("{} waits. {}", g, observed)),
            Conduct::Stop => {
                (("watch", 5), rich!("{} is a leaf, and only watches. {}", g, observed))
            }
        }
    }

    fn finished(&self, state: StateIndex, outcome: usize, amount: &Ratio, event: usize) -> Rich {
        let class = self.subject.speech().outcome(&self.product.outcomes[outcome].trace);
        let mut caption = rich!(
            "In ({}) nothing is left to send or to give, so the run ends in $δ$. ",
            self.product.pair(self.subject, state)
        );
        caption.append(match &self.product.levels(event)[outcome] {
            before if before.is_zero() => {
                rich!("Its {} goes to a new class, {}.", chance(amount), class)
            }
            before => rich!(
                "Every port has seen this before, so it joins {}: {} + {} = {}.",
                class,
                chance(before),
                chance(amount),
                chance(&(before + amount))
            ),
        });
        caption
    }

    fn done(&self) -> Scene {
        let (subject, outcomes) = (self.subject, &self.product.outcomes);
        let wanted = subject
            .context
            .run
            .options
            .get("mark")
            .filter(|_| subject.context.run.options.get("given") == Some(&self.chosen.key))
            .and_then(|typed| subject.speech().read(typed).ok());
        let class = wanted.as_ref().map(|trace| subject.alphabet().outcome(trace));
        let marked = outcomes.iter().position(|outcome| Some(&outcome.class) == class.as_ref());
        let mut caption = rich!(
            "{} ∥ {} has {}, and its finished runs fall into {}, with probability 1 in all. ",
            subject.name(),
            &self.chosen.name,
            counted(self.product.application.pairs.len(), "state"),
            counted(outcomes.len(), "class")
        );
        caption.append(match (wanted, marked) {
            (Some(trace), Some(index)) => rich!(
                "The class that differs, {}, has {} here.",
                subject.speech().outcome(&trace),
                chance(&outcomes[index].probability)
            ),
            (Some(trace), None) => rich!(
                "The class that differs, {}, is not among them: here it has 0.",
                subject.speech().outcome(&trace)
            ),
            _ if self.product.events.is_empty() => "It is too large to draw step by step.".into(),
            _ => Rich::from(
                "Under each class is what every port saw. That is all that the testers can learn.",
            ),
        });
        self.scene(("done", 7), caption, Glance { marked, ..self.product.whole() }, marked)
    }
}
