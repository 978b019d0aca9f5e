//! Relate: the five implementation relations between two systems, each with its evidence.

mod by_hand;
mod diagram;
mod findings;
mod plts;

use std::rc::Rc;

use model::OutOfBudget;
use protocol::{Figure, Jump, Panel, PanelBody, Rich, Scene, Shown, counted};
use scene::rich;
use schedulers::weak::Power;
use schedulers::{Contrast, Scheduler};

use super::pictures::{Tree, contrasted};
use super::subject::{Subject, attempt};
use crate::by_hand::replay;
use crate::chance::chance;
use crate::context::Context;
use crate::drawing::Focus;
use crate::drawing::figure;
use crate::words::code_panel;
use findings::{Findings, Match, Strong, WEAK, Weak};

const DEEPEST: usize = 6;
/// Figures that are wider together leave the systems to the side panels.
const WIDEST_ROW: i32 = 1250;

const CODE: &[&str] = &[
    "take two systems with the same ports",
    "«strong»: seek a trace $σ$ of unequal probability",
    "  «if» there is one, SG($σ$ ?$i$) shows it",
    "«weak»: «for each» scheduler up to the depth",
    "  seek one that gives the other the same classes",
    "  «if» there is none, it fails",
    "«return» the verdicts",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let rival = subject.select_rival("against", "Against")?;
        if subject.of_kind(subject.model.flavour).len() < 2 {
            return Err(rich!(
                "A relation needs two systems. Choose an example that has two, or use Edit model \
                 to add one with the ports of {}.",
                subject.name()
            )
            .into());
        }
        let both = [subject, &rival];
        if subject.is_plts() {
            return plts::show(both);
        }
        let strong = Strong::cached(both);
        if let Ok(Some(strong)) = &*strong
            && by_hand::is_within_reach(both, strong)
            && context.is_by_hand()
        {
            return Ok(replay(context, by_hand::Telling::new(both, strong)?));
        }
        let depth = select_depth(context, 1..=DEEPEST, 3);
        let watch = Watch { both, depth, findings: Findings::cached(both, strong, depth) };
        context.declared.borrow_mut().has_run_out = watch.findings.has_run_out();
        Ok(context.watch(WEAK.len() + 3, |step| watch.scene(step)))
    })
}

fn select_depth(
    context: &Context,
    range: std::ops::RangeInclusive<usize>,
    default: usize,
) -> usize {
    let choices = range.clone().map(|depth| (depth.to_string(), depth.to_string())).collect();
    range.start() + context.select("depth", "Depth", choices, default - range.start())
}

fn systems(both: [&Subject; 2]) -> Vec<Figure> {
    let figures =
        both.into_iter().take(if std::ptr::eq(both[0].model, both[1].model) { 1 } else { 2 });
    figures.filter_map(|one| one.figure(&Focus::default())).collect()
}

fn bars(both: [&Subject; 2], classes: &[Contrast]) -> Figure {
    contrasted(
        both.map(Subject::name),
        classes,
        |trace| both[0].to_brief_speech().outcome(trace),
        Contrast::differs,
    )
}

/// "[σ] has 1/4 in r and 1/2 in s".
fn difference(both: [&Subject; 2], class: &Contrast) -> Rich {
    let [first, second] = class.probabilities.each_ref().map(chance);
    rich!(
        "{} has {} in {} and {} in {}",
        both[0].speech().outcome(&class.trace),
        first,
        both[0].name(),
        second,
        both[1].name()
    )
}

struct Watch<'a> {
    both: [&'a Subject<'a>; 2],
    depth: usize,
    findings: Rc<Findings>,
}

/// What a step says and shows, beside the two systems.
#[derive(Default)]
struct Evidence {
    line: usize,
    caption: Rich,
    figures: Vec<Figure>,
    jumps: Vec<Jump>,
}

impl Watch<'_> {
    fn scene(&self, step: usize) -> Scene {
        let is_last = step == WEAK.len() + 2;
        let diagram = diagram::draw(self.both, &self.findings, self.depth, step);
        let (phase, evidence) = match step {
            0 => ("start", self.start()),
            1 => ("strong", self.strong()),
            _ if is_last => (
                "verdicts",
                Evidence {
                    line: 6,
                    caption: self.summary(),
                    figures: vec![figure("diagram", "What implies what".into(), diagram.clone())],
                    jumps: Vec::new(),
                },
            ),
            _ => (
                if WEAK[step - 2].0 == Power::Deterministic {
                    "deterministic"
                } else {
                    "probabilistic"
                },
                self.weak(step - 2),
            ),
        };
        let (mut systems, mut panels) =
            (systems(self.both), vec![code_panel("Deciding the relations", CODE, evidence.line)]);
        panels.splice(
            ..0,
            (!is_last).then(|| Panel {
                id: "relations".into(),
                title: "What implies what".into(),
                body: PanelBody::Picture(diagram),
            }),
        );
        if step > 0
            && systems.iter().chain(&evidence.figures).map(|one| one.picture.bounds[2]).sum::<i32>()
                > WIDEST_ROW
        {
            panels.extend(systems.drain(..).map(|one| Panel {
                id: one.key,
                title: one.title,
                body: PanelBody::Picture(one.picture),
            }));
        }
        Scene {
            panels,
            jumps: evidence.jumps,
            ..self.both[0].context.scene(
                phase,
                evidence.caption,
                systems.into_iter().chain(evidence.figures),
            )
        }
    }

    fn tree(&self, scheduler: &Scheduler, key: &str, title: Rich) -> Option<Figure> {
        Tree::new(scheduler, self.both[0].speech()).figure(key, title)
    }

    fn start(&self) -> Evidence {
        let caption = rich!(
            "Can testers tell {} from {}? The strong relation gives both the same scheduler. The \
             weak ones let each have its own, since the testers cannot know which it was.",
            self.both[0].name(),
            self.both[1].name()
        );
        Evidence { caption, ..Evidence::default() }
    }

    fn strong(&self) -> Evidence {
        let [r, s] = self.both.map(Subject::name);
        let Ok(found) = &*self.findings.strong else { return ran_out(1, "try smaller systems") };
        let Some(Strong { trace, scheduler, classes }) = found else {
            let caption = rich!(
                "«The strong relation holds.» No trace of any length is likelier in {} than in \
                 {}, or less likely. So no scheduler tells them apart, with coins or without.",
                r,
                s
            );
            let silent = rich!(
                "«The strong relation holds.» There is no input to send, and {} and {} give each \
                 class the same probability.",
                self.both[0].name(),
                self.both[1].name()
            );
            return Evidence {
                line: 1,
                caption: if self.both[0].alphabet().inputs().next().is_some() {
                    caption
                } else {
                    silent
                },
                ..Evidence::default()
            };
        };
        let class = classes
            .iter()
            .filter(|class| class.differs())
            .max_by_key(|class| class.trace.len())
            .expect("a witness makes a class differ");
        let lead = trace.as_ref().map(|trace| {
            rich!(
                "The trace {} is not equally likely in the two, and $G$ sends an input just after \
                 it. ",
                self.both[0].speech().trace(trace)
            )
        });
        Evidence {
            line: 2,
            caption: rich!(
                "«The strong relation fails.» {}Under $G$, {}.",
                lead.unwrap_or_default(),
                difference(self.both, class)
            ),
            figures: self
                .tree(scheduler, "scheduler", rich!("$G$"))
                .into_iter()
                .chain([bars(self.both, classes)])
                .collect(),
            jumps: self
                .both
                .map(|one| {
                    one.jump(rich!("Apply $G$ to {}", one.name()), scheduler, Some(&class.trace))
                })
                .into(),
        }
    }

    fn weak(&self, index: usize) -> Evidence {
        let (power, side) = WEAK[index];
        let (both, relation) = (
            [self.both[side], self.both[1 - side]],
            diagram::weak_name(&self.both.map(Subject::name), index),
        );
        let [r, s] = both.map(Subject::name);
        let kind = if power == Power::Deterministic { "deterministic " } else { "" };
        match &self.findings.weak[index] {
            Err(OutOfBudget) => ran_out(3, "lower the depth"),
            Ok(Weak::Holds) => Evidence {
                line: 4,
                caption: rich!(
                    "{} «holds», as the strong relation does: whatever scheduler {} gets, give {} \
                     the same.",
                    relation,
                    r,
                    s
                ),
                ..Evidence::default()
            },
            Ok(Weak::ToDepth { tried, example }) => {
                let mut caption = rich!(
                    "{} «holds to depth» {}: up to that depth, deterministic schedulers get {} \
                     from {}, and some {}scheduler gets each from {} too. A deeper one might not \
                     be matched.",
                    relation,
                    self.depth.to_string(),
                    counted(*tried, "distribution"),
                    r,
                    kind,
                    s
                );
                caption.append(if example.is_some() { " Here is one matching pair." } else { "" });
                Evidence {
                    line: 4,
                    caption,
                    ..example
                        .as_ref()
                        .map(|example| self.matched(both, example))
                        .unwrap_or_default()
                }
            }
            Ok(Weak::Fails { scheduler, bounds }) => {
                let beyond = |class: &Contrast| class.probabilities[0] > class.probabilities[1];
                let class = bounds.iter().find(|class| beyond(class));
                let reason = match class {
                    Some(class) if class.probabilities[1].is_zero() => rich!(
                        "{} has {} with probability {}, and no scheduler ever gets that from {}.",
                        &r,
                        both[0].speech().outcome(&class.trace),
                        chance(&class.probabilities[0]),
                        &s
                    ),
                    Some(class) => rich!(
                        "{} has {} with probability {}, and no scheduler gets more than {} from \
                         {}.",
                        &r,
                        both[0].speech().outcome(&class.trace),
                        chance(&class.probabilities[0]),
                        chance(&class.probabilities[1]),
                        &s
                    ),
                    None => rich!(
                        "{} has these probabilities. {} can reach each class often enough, but no \
                         {}scheduler gives it exactly these.",
                        &r,
                        &s,
                        kind
                    ),
                };
                let bars = contrasted(
                    [r.clone(), rich!("best for {}", s)],
                    bounds,
                    |trace| both[0].to_brief_speech().outcome(trace),
                    beyond,
                );
                // If each class can be reached often enough, no single one is at fault.
                let marked = class.map(|class| &class.trace[..]);
                Evidence {
                    line: 5,
                    caption: rich!("{} «fails». Under $G$, {}", relation, reason),
                    figures: self
                        .tree(scheduler, "scheduler", rich!("$G$, for {}", &r))
                        .into_iter()
                        .chain([bars])
                        .collect(),
                    jumps: vec![both[0].jump(rich!("Apply $G$ to {}", r), scheduler, marked)],
                }
            }
        }
    }

    fn matched(&self, both: [&Subject; 2], Match { schedulers, classes }: &Match) -> Evidence {
        let names = [rich!("$G$"), rich!("$G$′")];
        let trees = [0, 1].map(|side| {
            self.tree(
                &schedulers[side],
                ["scheduler", "match"][side],
                rich!("{}, for {}", &names[side], both[side].name()),
            )
        });
        let jumps = [0, 1].map(|side| {
            both[side].jump(
                rich!("Apply {} to {}", &names[side], both[side].name()),
                &schedulers[side],
                None,
            )
        });
        Evidence {
            figures: trees.into_iter().flatten().chain([bars(both, classes)]).collect(),
            jumps: jumps.into(),
            ..Evidence::default()
        }
    }

    fn summary(&self) -> Rich {
        rich!(
            "An arrow says that one relation implies another, so a failure spreads against the \
             arrows. “Holds” and “fails” are certain. “To depth {}” is only the lack of a \
             counterexample.",
            self.depth.to_string()
        )
    }
}

fn ran_out(line: usize, alternative: &str) -> Evidence {
    let caption =
        rich!("The budget ran out before this relation was decided. Raise it, or {}.", alternative);
    Evidence { line, caption, ..Evidence::default() }
}
