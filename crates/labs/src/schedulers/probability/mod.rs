//! Probability: the minimal paths that add up to a trace or a class, watched or worked out by hand.

mod by_hand;

use std::collections::BTreeMap;
use std::rc::Rc;

use model::{Budget, OutOfBudget, Ratio};
use protocol::{Figure, Panel, Rich, Shown};
use scene::{rich, text};
use schedulers::probability::{self, Path};
use schedulers::{Flow, Process, Trace};

use super::pictures::Chart;
use super::product::{Glance, Product};
use super::speech::closed;
use super::subject::{Chosen, Subject, attempt};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{at_row, code_panel, table};

const MOST_PATHS: usize = 24;
const MOST_FACTORS: usize = 8;

const CODE: &[&str] = &[
    "$p$ := 0",
    "«for each» path whose label counts",
    "  «if» no shorter part of it has that label",
    "    $p$ := $p$ + the product along it",
    "«return» $p$",
    "group the paths by what leads up to their last input",
];

struct Sum {
    total: Ratio,
    /// At most `MOST_PATHS` of them.
    paths: Vec<Path>,
}

impl Sum {
    fn new(
        process: &Process,
        trace: &Trace,
        is_class: bool,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let total = match is_class {
            true => probability::of_class(process, &process.alphabet.class(trace), budget)?,
            false => probability::of_trace(process, trace, budget)?,
        };
        Ok(Self {
            total,
            paths: probability::minimal_paths(
                process,
                trace,
                is_class,
                MOST_PATHS,
                &mut budget.share(20),
            ),
        })
    }

    fn of_first(&self, count: usize) -> Ratio {
        model::sum(self.paths[..count].iter().map(|path| &path.probability))
    }

    fn is_listed(&self) -> bool {
        self.of_first(self.paths.len()) == self.total
    }
}

struct Question<'a> {
    subject: &'a Subject<'a>,
    /// Nothing for a PLTS.
    applied: Option<(Chosen, Rc<Product>)>,
    trace: Trace,
    is_class: bool,
    sum: Rc<Sum>,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let chosen = (!subject.is_plts()).then(|| subject.select_scheduler()).transpose()?;
        let applied = chosen
            .map(|chosen| Product::cached(subject, &chosen).map(|product| (chosen, product)))
            .transpose()?;
        let is_class =
            context.choose("of", "Of", &[("class", "The class of"), ("trace", "The one trace")])
                == "class";
        let likeliest = applied.as_ref().and_then(|(_, product)| {
            product.outcomes.iter().rev().max_by_key(|outcome| &outcome.probability)
        });
        let default = || {
            subject.speech().typed(&closed(
                &likeliest.map_or_else(|| subject.typical_trace(), |outcome| outcome.trace.clone()),
            ))
        };
        let written = context.line("trace", "Trace", default);
        let trace = subject.speech().read(&written)?;
        let process =
            applied.as_ref().map_or(&*subject.process, |(_, product)| &product.application.product);
        let key = format!(
            "paths {:?} {is_class} {written}",
            applied.as_ref().map(|(chosen, _)| &chosen.key)
        );
        let sum =
            Rc::unwrap_or_clone(context.budgeted(&key, |budget| {
                Sum::new(process, &trace, is_class, budget).map(Rc::new)
            }))?;
        let question = Question { subject, applied, trace, is_class, sum };
        Ok(if context.is_by_hand() {
            replay(context, by_hand::Quiz::new(question))
        } else {
            question.watch()
        })
    })
}

impl Question<'_> {
    fn process(&self) -> &Process {
        self.applied
            .as_ref()
            .map_or(&self.subject.process, |(_, product)| &product.application.product)
    }

    /// "[σ] in s ∥ G".
    fn asked(&self) -> Rich {
        let speech = self.subject.speech();
        let scheduler = self.applied.as_ref().map(|(chosen, _)| rich!(" ∥ {}", &chosen.name));
        let what =
            if self.is_class { speech.class(&self.trace) } else { speech.trace(&self.trace) };
        rich!("{} in {}{}", what, self.subject.name(), scheduler.unwrap_or_default())
    }

    fn watch(&self) -> Shown {
        let (count, has_input) = (
            self.sum.paths.len(),
            self.trace.iter().any(|&action| self.subject.alphabet().is_input(action)),
        );
        let groups = self.is_class && has_input && count > 0 && self.sum.is_listed();
        self.subject.context.watch(count + 2 + usize::from(groups), |step| {
            let path = step.checked_sub(1).filter(|&index| index < count);
            let (phase, line, caption) = match path {
                Some(index) => (
                    "path",
                    3,
                    rich!(
                        "{} The sum so far is {}.",
                        self.path(index),
                        chance(&self.sum.of_first(step))
                    ),
                ),
                None if step == 0 => ("start", 0, self.opening()),
                None if step == count + 1 => ("sum", 4, self.answer()),
                None => (
                    "group",
                    5,
                    rich!(
                        "The total is {}. Below, its traces are sorted by their longest prefix \
                         that ends in an input. Each has one factor from the coins, and one from \
                         the system.",
                        chance(&self.sum.total)
                    ),
                ),
            };
            let mut scene = self.subject.context.scene(phase, caption, self.figures(path));
            scene.panels = vec![
                code_panel("Adding up minimal paths", CODE, line),
                self.paths(step.min(count), path),
            ];
            scene.sheets.extend((phase == "group").then(|| self.groups()));
            scene
        })
    }

    fn opening(&self) -> Rich {
        let label = if self.is_class { "is equivalent to it" } else { "is that trace" };
        rich!(
            "How likely is {}? Add up the paths whose label, without $τ$, {}. Only minimal ones \
             count: a path ends at its last visible event.",
            self.asked(),
            label
        )
    }

    fn path(&self, index: usize) -> Rich {
        let Path { steps, label, probability } = &self.sum.paths[index];
        let factors =
            steps.iter().map(|&(state, index)| &self.process().moves(state)[index].probability);
        let factors: Vec<_> = factors.filter(|factor| !factor.is_one()).map(chance).collect();
        let working = (2..=MOST_FACTORS)
            .contains(&factors.len())
            .then(|| rich!("{} = ", text::joined(factors, " · ")));
        rich!(
            "This path has the label {} and probability {}{}.",
            self.subject.speech().trace(label),
            working.unwrap_or_default(),
            chance(probability)
        )
    }

    fn answer(&self) -> Rich {
        let (Sum { total, paths }, asked) = (&*self.sum, self.asked());
        let terms = text::joined(paths.iter().map(|path| chance(&path.probability)), " + ");
        match paths.len() {
            _ if !self.sum.is_listed() => rich!(
                "There are more paths than can be shown. Pooled at each state, without being \
                 listed, they give {} the probability {}.",
                asked,
                chance(total)
            ),
            0 => rich!("No path fits, so {} has probability 0.", asked),
            2..=MOST_FACTORS => rich!(
                "No other path fits, so {} has probability {} = {}.",
                asked,
                terms,
                chance(total)
            ),
            _ => rich!("No other path fits, so {} has probability {}.", asked, chance(total)),
        }
    }

    fn figures(&self, path: Option<usize>) -> Vec<Figure> {
        let (subject, path) = (self.subject, path.map(|index| &self.sum.paths[index]));
        let Some((chosen, product)) = &self.applied else {
            let moves = path.iter().flat_map(|path| &path.steps).map(|&(state, index)| {
                let taken = &subject.process.moves(state)[index];
                (state, taken.action, taken.target)
            });
            let label = path.map_or(&self.trace, |path| &path.label);
            let chart =
                Chart::of(subject.speech(), label).figure("chart", subject.speech().trace(label));
            return subject
                .figure(&subject.highlight_moves(Focus::default(), moves))
                .into_iter()
                .chain(chart)
                .collect();
        };
        let is_taken = |event: &Flow, path: &Path| match *event {
            Flow::Move { state, index, .. } => path.steps.contains(&(state, index)),
            Flow::Finish { state, outcome, .. } => {
                path.steps.contains(&(state, 0))
                    && product.outcomes[outcome].class == subject.alphabet().outcome(&path.label)
            }
        };
        let lit = (0..product.events.len())
            .filter(|&at| path.is_some_and(|path| is_taken(&product.events[at], path)));
        product.figures(subject, &chosen.name, &Glance { lit: lit.collect(), ..product.whole() })
    }

    fn paths(&self, count: usize, current: Option<usize>) -> Panel {
        let row = |path: &Path| {
            let actions: Trace = path
                .steps
                .iter()
                .map(|&(state, index)| self.process().moves(state)[index].action)
                .collect();
            vec![self.subject.to_brief_speech().trace(&actions), chance(&path.probability)]
        };
        at_row(
            table(
                "paths",
                "Minimal paths",
                &["Path", "Probability"],
                self.sum.paths[..count].iter().map(row),
            ),
            current,
        )
    }

    /// Definitions 20 and 21. A trace's weight is that of the coins times that in the system alone.
    fn groups(&self) -> Panel {
        let (speech, mut traces) = (self.subject.to_brief_speech(), BTreeMap::<_, Ratio>::new());
        for Path { label, probability, .. } in &self.sum.paths {
            *traces.entry((probability::input_prefix(speech.0, label), label)).or_default() +=
                probability;
        }
        let row = |((prefix, label), both): ((_, &Trace), Ratio)| {
            let coins = self.applied.as_ref().map_or(Ratio::ONE, |(chosen, _)| {
                probability::in_scheduler(&chosen.scheduler, speech.0, label)
            });
            vec![
                speech.trace(prefix),
                speech.trace(label),
                chance(&coins),
                chance(&(&both / &coins)),
                chance(&both),
            ]
        };
        table(
            "groups",
            "By the last input",
            &["Prefix", "Trace", "Coins", "System", "Together"],
            traces.into_iter().map(row),
        )
    }
}
