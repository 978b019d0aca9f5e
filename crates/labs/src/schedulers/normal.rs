//! Normal form: coins rise to the root (Proposition 7), and redundant nodes go (Definition 23).

use std::rc::Rc;

use model::{Budget, OutOfBudget, StateIndex};
use protocol::{Mark, Rich, Scene, Shown, counted, plural};
use scene::{rich, text};
use schedulers::normal::{Lift, normal_form};
use schedulers::weak::{Matcher, Power};
use schedulers::{Conduct, Contrast, Scheduler, contrast};

use super::pictures::{MOST_TREE_NODES, Tree, contrasted};
use super::subject::{Chosen, Subject, attempt, offer};
use crate::chance::chance;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table};

/// A normal form may be as large as the square of its scheduler.
const MAX_NODES: usize = 1000;

const CODE: &[&str] = &[
    "«for each» node with a coin below it, leaves first",
    "  «if» it sends: flip first, then send on each side",
    "  «if» it flips: make one coin, and multiply",
    "  «if» it waits: pair off the sides of its branches",
    "«return» one coin over schedulers without any",
    "cut each input that is never reached",
    "compare what each port sends, and after what",
];

struct Analysis {
    lifts: Vec<Lift>,
    normal: Scheduler,
    /// Under the scheduler and under its normal form.
    classes: Vec<Contrast>,
    redundant: Vec<StateIndex>,
    pruned: Scheduler,
    /// One that was found from the outcomes alone.
    rival: Option<Scheduler>,
}

impl Analysis {
    fn new(
        subject: &Subject,
        scheduler: &Scheduler,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let (system, alphabet, mut lifts) = (&*subject.process, subject.alphabet(), Vec::new());
        let normal = match scheduler.nodes.len() {
            ..=MOST_TREE_NODES => normal_form(scheduler, alphabet, &mut lifts),
            _ => normal_form(scheduler, alphabet, &mut ()),
        };
        let (outcomes, redundant) =
            (system.under(scheduler, budget)?, scheduler.redundant(system, budget)?);
        Ok(Self {
            classes: contrast([&outcomes, &system.under(&normal, budget)?]),
            pruned: scheduler.pruned(&redundant, alphabet),
            rival: Matcher::new(system)
                .scheduler(&outcomes, Power::Probabilistic, &mut budget.share(10))
                .ok()
                .flatten(),
            lifts,
            normal,
            redundant,
        })
    }
}

pub(super) fn result(subject: &Subject) -> Option<Scheduler> {
    let chosen = subject
        .select_scheduler()
        .ok()
        .filter(|chosen| chosen.scheduler.nodes.len() <= MAX_NODES)?;
    Some(normal_form(&chosen.scheduler, subject.alphabet(), &mut ()))
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let chosen = subject.select_scheduler()?;
        if chosen.scheduler.nodes.len() > MAX_NODES {
            return Err(
                Rich::from("The normal form is for schedulers of up to 1,000 nodes.").into()
            );
        }
        let analysis = context.budgeted(&format!("normal {}", chosen.key), |budget| {
            Analysis::new(subject, &chosen.scheduler, budget).map(Rc::new)
        });
        let watch = Watch { subject, chosen, analysis: Rc::unwrap_or_clone(analysis)? };
        let lifts = watch.analysis.lifts.len();
        let shown =
            context.watch(lifts + 3 + usize::from(watch.analysis.rival.is_some()), |step| {
                let (line, scene) = match step.checked_sub(lifts + 1) {
                    None if step == 0 => (0, watch.start()),
                    None => watch.lift(step - 1),
                    Some(0) => (4, watch.normal()),
                    Some(1) => (5, watch.redundant()),
                    Some(_) => (6, watch.projections()),
                };
                Scene { panels: vec![code_panel("Normal form", CODE, line)], ..scene }
            });
        Ok(Shown { downloads: vec![offer("normal_form", "The normal form")], ..shown })
    })
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    chosen: Chosen,
    analysis: Rc<Analysis>,
}

impl Watch<'_> {
    fn tree(&self, scheduler: &Scheduler) -> Tree {
        Tree::new(scheduler, self.subject.speech())
    }

    fn coins(&self, scheduler: &Scheduler) -> Vec<StateIndex> {
        scheduler
            .indices()
            .filter(|&node| scheduler.conduct(node, self.subject.alphabet()) == Conduct::Flip)
            .collect()
    }

    fn start(&self) -> Scene {
        let (name, coins) = (&self.chosen.name, self.coins(&self.chosen.scheduler));
        let caption = match coins[..] {
            [] => rich!(
                "{} flips no coin, so it is its own normal form. Coins are written with tau; the \
                 example “Lifting coins” has some.",
                name
            ),
            [Scheduler::ROOT] => {
                rich!("{} flips its one coin at the root, so it is in normal form already.", name)
            }
            _ => rich!(
                "{} has {}. Nobody sees a coin, and it depends on nothing. So it could be flipped \
                 earlier, and looked at when it is needed.",
                name,
                counted(coins.len(), "coin")
            ),
        };
        self.subject.context.scene(
            "start",
            caption,
            [self
                .tree(&self.chosen.scheduler)
                .marked(coins, Mark::Lit)
                .figure("before", name.clone())],
        )
    }

    fn lift(&self, index: usize) -> (usize, Scene) {
        let (lifts, original) = (&self.analysis.lifts, &self.chosen.scheduler);
        let (Lift { node, conduct, after, coin }, before) =
            (&lifts[index], index.checked_sub(1).map_or(&**original, |index| &lifts[index].after));
        let name = &original.nodes[node.index()].name;
        let sides = after.moves(*coin).iter().map(|side| chance(&side.probability));
        let sides = self.subject.speech().abbreviator().list_items(sides, 8);
        let (line, caption) = match conduct {
            Conduct::Send(input) => (
                1,
                rich!(
                    "{} sends {} and then flips. Flip first, and send it on every side: the sides \
                     keep {}.",
                    text::name(name),
                    self.subject.speech().action(*input),
                    sides
                ),
            ),
            Conduct::Flip if original.moves(*node).len() == 1 => (
                2,
                rich!(
                    "The coin of {} has one side, so it decides nothing and can go.",
                    text::name(name)
                ),
            ),
            Conduct::Flip => (
                2,
                rich!(
                    "The coin of {} leads to another. One coin does the work of both, with the \
                     products {} for its sides.",
                    text::name(name),
                    sides
                ),
            ),
            _ => (
                3,
                rich!(
                    "{} waits and then flips. Only one branch is ever taken, so one coin serves \
                     them all. Take a side from each branch, with the least of their \
                     probabilities, until none is left: {}.",
                    text::name(name),
                    sides
                ),
            ),
        };
        let old = before.indices().filter(|one| before.nodes[one.index()].name == *name);
        let figures = [
            self.tree(before).marked(old, Mark::Lit).figure("before", "Before".into()),
            self.tree(after).marked([*coin], Mark::Lit).figure("after", "After".into()),
        ];
        (line, self.subject.context.scene("lift", caption, figures))
    }

    fn normal(&self) -> Scene {
        let Analysis { normal, classes, .. } = &*self.analysis;
        let shape = if normal.is_deterministic() {
            "is one deterministic scheduler".to_owned()
        } else {
            let part_count = normal.moves(Scheduler::ROOT).len();
            format!("chooses once among {}", counted(part_count, "deterministic scheduler"))
        };
        let caption = rich!(
            "The normal form {}. On any system it gives each class what {} gives it. Here they \
             are on {}.",
            shape,
            &self.chosen.name,
            self.subject.name()
        );
        let bars = contrasted(
            [self.chosen.name.clone(), "normal".into()],
            classes,
            |trace| self.subject.to_brief_speech().outcome(trace),
            Contrast::differs,
        );
        self.subject.context.scene(
            "normal",
            caption,
            [
                self.subject.figure(&Focus::default()),
                self.tree(normal).figure("after", "Normal form".into()),
                Some(bars),
            ],
        )
    }

    fn redundant(&self) -> Scene {
        let (Analysis { redundant, pruned, .. }, Chosen { name, scheduler, .. }, system) =
            (&*self.analysis, &self.chosen, self.subject.name());
        let names = self.subject.speech().abbreviator().list_items(
            redundant.iter().map(|node| text::name(&scheduler.nodes[node.index()].name)),
            6,
        );
        let caption = match redundant.first() {
            None => rich!(
                "Every node of {} that sends is reached by a trace of {}. So it is not redundant \
                 for this system.",
                name,
                system
            ),
            Some(&node) if redundant.len() == 1 => rich!(
                "{} is redundant: {} has no trace {}, so that input is never sent. Making it a \
                 leaf changes no class.",
                names,
                system,
                self.subject.speech().trace(&scheduler.trace(node))
            ),
            Some(&node) => rich!(
                "{} are redundant, so their inputs are never sent. For example, {} has no trace \
                 {}, which leads to {}. Making them leaves changes no class.",
                names,
                system,
                self.subject.speech().trace(&scheduler.trace(node)),
                text::name(&scheduler.nodes[node.index()].name)
            ),
        };
        let title = plural(redundant.len(), "Without it", "Without them");
        let cut = redundant.first().and_then(|_| self.tree(pruned).figure("after", title.into()));
        self.subject.context.scene(
            "redundant",
            caption,
            [
                self.subject.figure(&Focus::default()),
                self.tree(scheduler)
                    .marked(redundant.iter().copied(), Mark::Wrong)
                    .figure("before", name.clone()),
                cut,
            ],
        )
    }

    /// Proposition 10.
    fn projections(&self) -> Scene {
        let (speech, Analysis { pruned, rival, .. }) =
            (self.subject.to_brief_speech(), &*self.analysis);
        let both = [pruned, rival.as_ref().unwrap_or(pruned)];
        let sets = both.map(|scheduler| scheduler.input_projections(speech.0));
        let row = |port: model::PortIndex| {
            let cells = sets.iter().map(|sets| {
                rich!(
                    "{{}}",
                    text::cut_short(
                        sets[port.index()].iter().map(|seen| speech.trace(seen)),
                        8,
                        ", "
                    )
                )
            });
            std::iter::once(speech.port_name(port)).chain(cells).collect()
        };
        let caption = rich!(
            "The engine was told only the probability of each class, and found a scheduler that \
             gives them: {}. At each port, the two send the same inputs after the same events.",
            if both[0].is_isomorphic_to(both[1]) {
                "the very same tree"
            } else {
                "a different tree"
            }
        );
        let figures = [
            self.tree(both[0]).figure("before", rich!("{}, pruned", &self.chosen.name)),
            self.tree(both[1]).figure("after", "Found".into()),
        ];
        let sheet = table(
            "projections",
            "Projections that end in an input",
            &["Port", "First", "Second"],
            speech.ports().map(row),
        );
        Scene { sheets: vec![sheet], ..self.subject.context.scene("projections", caption, figures) }
    }
}
