//! PDS: the successor tree, node by node, with the reason why each branch is cut.

mod by_hand;

use std::collections::BTreeSet;
use std::rc::Rc;

use model::InputIndex;
use protocol::{Figure, Mark, Panel, Rich, Scene, Shown, Tone, counted};
use scene::{TreeNode, draw_tree, rich, text};
use sequences::pds::{self, Event, Outcome, Strategy, Uncertainty};
use sequences::{Budget, Invalid, OutOfBudget};

use super::subject::{Subject, is_small, show_activity};
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table};

const MOST_DRAWN_EDGES: usize = 40;
/// Enough to finish any search whose tree can be drawn.
const DRAWING_BUDGET: u64 = 200_000;

const ONE_STATE: &str = "There is only one state, so the empty sequence is a PDS.";

pub(super) type Answer = Result<Option<Vec<InputIndex>>, OutOfBudget>;

pub(super) fn find(subject: &Subject, strategy: Strategy) -> Rc<Answer> {
    subject.search(&format!("pds {strategy:?}"), |budget| {
        pds::decide(subject.table(), strategy, budget)
    })
}

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_search)
}

fn show_search(subject: Subject) -> Shown {
    let context = subject.context;
    if is_small(subject.machine) && context.is_by_hand() {
        return replay(context, by_hand::ByHand::new(subject));
    }
    let is_greedy =
        context.choose("method", "Search", &[("shortest", "Shortest"), ("greedy", "Greedy")])
            == "greedy";
    let strategy = if is_greedy { Strategy::Greedy } else { Strategy::Shortest };
    let answer = find(&subject, strategy);
    subject.context.offer_budget(answer.is_err());
    let mut events = Vec::new();
    let budget = &mut Budget::new(DRAWING_BUDGET, &|_| {});
    let is_drawn = is_small(subject.machine)
        && pds::search(
            subject.table(),
            Uncertainty::initial(subject.table()),
            strategy,
            budget,
            &mut events,
        )
        .is_ok()
        && events.len() <= MOST_DRAWN_EDGES;
    let watch = Watch { subject: &subject, strategy, events: is_drawn.then_some(&events) };
    let rounds: Vec<_> = watch
        .events
        .into_iter()
        .flat_map(|events| events.chunk_by(|a, b| a.parent == b.parent))
        .collect();
    let first = usize::from(is_drawn);
    context.watch(first + rounds.len() + 1, |step| match step.checked_sub(first) {
        None => watch.start(),
        Some(round) if round < rounds.len() => {
            watch.expanded(rounds[..round].iter().map(|events| events.len()).sum(), rounds[round])
        }
        Some(_) => watch.result(&answer),
    })
}

/// For a sentence, where `groups` is for a tree's narrow nodes.
fn sets(subject: &Subject, uncertainty: &Uncertainty) -> Rich {
    text::cut_short(uncertainty.groups().map(|group| subject.words().set(group)), 6, " ")
}

fn groups(subject: &Subject, uncertainty: &Uncertainty) -> Rich {
    let groups =
        uncertainty.groups().map(|group| rich!("{{}}", subject.words().row(group, 6, " ")));
    Some(text::cut_short(groups, 6, " "))
        .filter(|groups| !groups.is_empty())
        .unwrap_or_else(|| "all apart".into())
}

/// Each start state's outputs so far, and where it has got to.
fn answers_panel(subject: &Subject, inputs: &[InputIndex]) -> Panel {
    let formatter = if is_small(subject.machine) { &subject.to_unabridged() } else { subject };
    let row = |state| {
        let (responses, words) = (subject.table().run(state, inputs), subject.words());
        vec![
            words.state(state),
            formatter.outputs(&responses),
            words.state(responses.last().map_or(state, |last| last.target)),
        ]
    };
    table(
        "answers",
        if inputs.is_empty() {
            rich!("No inputs sent yet")
        } else {
            rich!("Answers to {}", subject.inputs(inputs))
        },
        &["Start", "Outputs", "Ends in"],
        subject.table().states().map(row),
    )
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    strategy: Strategy,
    /// Nothing, if the tree is too large to draw.
    events: Option<&'a Vec<Event>>,
}

impl Watch<'_> {
    /// For each node that was kept, its place in the tree: the root, then one for each event.
    fn kept(&self) -> Vec<usize> {
        let events = self.events.into_iter().flatten().enumerate();
        std::iter::once(0)
            .chain(
                events
                    .filter(|(_, event)| matches!(event.outcome, Outcome::Kept(_)))
                    .map(|(at, _)| at + 1),
            )
            .collect()
    }

    fn uncertainty(&self, place: usize) -> Uncertainty {
        match place.checked_sub(1).zip(self.events).map(|(at, events)| &events[at].outcome) {
            Some(Outcome::Kept(uncertainty)) => uncertainty.clone(),
            _ => Uncertainty::initial(self.subject.table()),
        }
    }

    fn scene(&self, shown: usize, lit: &[usize], line: usize, focus: &Focus) -> Scene {
        let (subject, kept) = (self.subject, self.kept());
        let node = |(at, Event { parent, input, outcome }): (usize, &Event)| {
            let (title, note, mark) = match outcome {
                Outcome::Kept(next) => (groups(subject, next), "", Mark::Plain),
                Outcome::Repeated(next) => (groups(subject, next), "seen before", Mark::Faint),
                Outcome::Invalid(Invalid::Undefined(state)) => {
                    (subject.words().state(*state), "undefined", Mark::Wrong)
                }
                Outcome::Invalid(Invalid::Merges(pair, _)) => {
                    (subject.words().row(pair, 2, " "), "merge", Mark::Wrong)
                }
            };
            let tone = matches!(outcome, Outcome::Kept(next) if next.confusion() == 0)
                .then(|| Tone::nth(1));
            TreeNode {
                parent: Some(kept[*parent]),
                label: subject.input(*input),
                title,
                note: note.into(),
                mark,
                tone,
                hidden: at >= shown,
                ..TreeNode::default()
            }
        };
        let figure = self.events.map(|events| {
            let mut nodes = vec![TreeNode {
                title: groups(subject, &self.uncertainty(0)),
                ..TreeNode::default()
            }];
            nodes.extend(events.iter().enumerate().map(node));
            lit.iter().for_each(|&place| nodes[place].mark = Mark::Lit);
            let picture = draw_tree(
                &nodes,
                "The successor tree. Each node groups the current states by the outputs so far."
                    .to_owned(),
            );
            Figure {
                key: "successors".into(),
                title: "Successor tree".into(),
                picture,
                pickable: false,
            }
        });
        let take = if self.strategy == Strategy::Greedy {
            "  take the node with fewest pairs left"
        } else {
            "  take the oldest node"
        };
        let lines = [
            "start with one group of all states",
            "«while» a node is open",
            take,
            "  cut invalid inputs and repeats",
            "«stop» when every state is alone",
        ];
        subject.scene(
            focus,
            figure.into_iter().collect(),
            vec![code_panel("Searching for a PDS", &lines, line)],
        )
    }

    fn start(&self) -> Scene {
        let table = self.subject.table();
        let caption = rich!(
            "One sequence must do for all states. Each node groups the current states by the \
             outputs seen so far; we want every state alone. Equal groups are written once{}.{}",
            if table.is_complete() { ", and a state that is alone is left out" } else { "" },
            if table.has_overlapping_outputs() {
                " Two states share a group until one has output 0 where the other has 1, so groups \
                 can overlap."
            } else {
                ""
            }
        );
        Scene { phase: "start".into(), caption, ..self.scene(0, &[], 0, &Focus::default()) }
    }

    fn expanded(&self, before: usize, events: &[Event]) -> Scene {
        let (subject, place) = (self.subject, self.kept()[events[0].parent]);
        let told = |Event { input, outcome, .. }: &Event| {
            let effect = match outcome {
                Outcome::Kept(next) if next.confusion() == 0 => "leaves every state alone".into(),
                Outcome::Kept(next) => rich!("gives {}", groups(subject, next)),
                Outcome::Repeated(_) => "gives a node that we have seen".into(),
                Outcome::Invalid(invalid) => subject.objection(*invalid),
            };
            rich!("{} {}", subject.input(*input), effect)
        };
        let from = self.uncertainty(place);
        let caption = rich!(
            "From {}: {}.",
            groups(subject, &from),
            text::cut_short(events.iter().map(told), 4, "; ")
        );
        let focus = Focus::on(&from.groups().flatten().copied().collect::<Vec<_>>());
        Scene {
            phase: "expand".into(),
            caption,
            ..self.scene(before + events.len(), &[place], 3, &focus)
        }
    }

    fn describe_answer(&self, answer: &Answer) -> Rich {
        let subject = self.subject;
        let is_greedy = self.strategy == Strategy::Greedy;
        match answer {
            Err(OutOfBudget) => rich!(
                "The search ran out of budget, so it is undecided whether there is a PDS. Give it \
                 more{}.",
                if is_greedy { "" } else { ", or try the greedy search" }
            ),
            Ok(None) if subject.has_ads() == Ok(true) => rich!(
                "Every branch is cut, so there is «no PDS». Only an adaptive test can tell these \
                 states apart.{}",
                subject.get_dont_care_note()
            ),
            Ok(None) => rich!(
                "There is «no PDS». A PDS would be an ADS too, and the ADS activity shows why \
                 there is none."
            ),
            Ok(Some(inputs)) if inputs.is_empty() => ONE_STATE.into(),
            Ok(Some(inputs)) if is_greedy => rich!(
                "{} is a PDS, of {}.{}",
                subject.inputs(inputs),
                counted(inputs.len(), "input"),
                if inputs.len() > 1 {
                    " The greedy search does not rule out a shorter one."
                } else {
                    " None is shorter."
                }
            ),
            Ok(Some(inputs)) => rich!(
                "{} is a shortest PDS, of {}: no two states answer it alike.{}{}",
                subject.inputs(inputs),
                counted(inputs.len(), "input"),
                if self.writes_end_state_once(inputs) {
                    " Some end in the same state, which the tree writes once."
                } else {
                    ""
                },
                subject.get_dont_care_note()
            ),
        }
    }

    /// Whether the tree's last node lists the end states of `inputs`, and some of them coincide.
    fn writes_end_state_once(&self, inputs: &[InputIndex]) -> bool {
        let table = self.subject.table();
        if self.events.is_none() || table.is_complete() {
            return false;
        }
        let ends: BTreeSet<_> =
            table.states().map(|state| self.subject.path(state, inputs).pop()).collect();
        ends.len() < table.state_count()
    }

    fn result(&self, answer: &Answer) -> Scene {
        let (subject, kept) = (self.subject, self.kept());
        let events = self.events.map_or(&[][..], Vec::as_slice);
        let caption = self.describe_answer(answer);
        let found = answer.as_ref().ok().and_then(Option::as_ref);
        let last = found.filter(|_| self.events.is_some()).map(|_| events.len());
        let path: Vec<_> =
            std::iter::successors(last, |&place| Some(kept[events[place.checked_sub(1)?].parent]))
                .collect();
        let mut scene = Scene {
            phase: "done".into(),
            caption,
            ..self.scene(
                events.len(),
                &path,
                if found.is_some() { 4 } else { 1 },
                &Focus::default(),
            )
        };
        let answers = found.map(|inputs| answers_panel(subject, inputs));
        if !is_small(subject.machine) || scene.figures.is_empty() {
            scene.sheets.extend(answers)
        } else {
            drop(scene.panels.splice(1..1, answers))
        }
        scene
    }
}
