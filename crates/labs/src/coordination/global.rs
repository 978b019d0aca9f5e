//! Global sequence: a path through the automaton, followed or clicked, and its probability.

use coordination::is_input;
use model::{Edge, Ratio, StateIndex};
use protocol::{Choice, Figure, Jump, Rich, Scene, Shown, Turn, counted};
use scene::rich;

use super::subject::{Subject, attempt};
use crate::by_hand::{Reply, Task, button, buttons, pick_one, replay};
use crate::chance::{self, chance};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{MOST_ROWS, at_row, code_panel, table};

const MOST_BUTTONS: usize = 24;

const CODE: &[&str] = &[
    "start in the initial state, with $p$ := 1",
    "«for each» transition of the path",
    "  an input begins a step; outputs belong to it",
    "  $p$ := $p$ · its probability",
    "«return» the steps, and $p$",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        if subject.figure(&Focus::default()).is_some() && context.is_by_hand() {
            return Ok(replay(
                context,
                Clicking { subject, path: Vec::new(), ways: Vec::new(), is_done: false },
            ));
        }
        let path = subject.select_path()?;
        let hops = if path.len() <= MOST_ROWS { path.len() } else { 0 };
        Ok(context.watch(hops + 2, |step| {
            let path = &path[..if step <= hops { step } else { path.len() }];
            let (phase, line, caption) = match step {
                0 => ("start", 0, opening(subject)),
                _ if step <= hops => ("hop", 3, hop(subject, path)),
                _ => ("done", 4, whole(subject, path)),
            };
            let jumps = if step > hops { onwards(subject, path) } else { Vec::new() };
            let mut scene = Scene { phase: phase.into(), caption, jumps, ..board(subject, path) };
            scene.panels.insert(0, code_panel("A global test sequence", CODE, line));
            scene
        }))
    })
}

fn opening(subject: Subject) -> Rich {
    rich!(
        "A test follows one path of the automaton, from {}. A tester sends each ! and receives \
         each ?, at the port of its colour.",
        subject.state(subject.model.initial())
    )
}

fn odds<'a>(subject: Subject<'a>, path: &'a [Edge]) -> impl Iterator<Item = &'a Ratio> {
    let hops = subject.states_along(path).into_iter().zip(path);
    hops.filter_map(move |(state, edge)| {
        Some(
            subject
                .model
                .leaving(state)
                .find(|one| (one.action, one.target) == (edge.action, edge.target))?
                .probability,
        )
    })
}

fn probability(subject: Subject, path: &[Edge]) -> Rich {
    chance::format_product(odds(subject, path))
}

fn hop(subject: Subject, path: &[Edge]) -> Rich {
    let (edge, states) = (path[path.len() - 1], subject.states_along(path));
    let what = match subject.model.parts[edge.action.index()].len() {
        _ if is_input(subject.model, edge.action) => "is an input, and begins a step",
        1 => "is an output of that step",
        _ => "are outputs that come together",
    };
    let own = odds(subject, path).last().map(chance).unwrap_or_default();
    rich!(
        "{} {}. {} takes this transition with probability {}, so the path so far has {}.",
        chance::action(subject.model, edge.action),
        what,
        subject.state(states[path.len() - 1]),
        own,
        probability(subject, path)
    )
}

fn whole(subject: Subject, path: &[Edge]) -> Rich {
    let steps = path.iter().filter(|edge| is_input(subject.model, edge.action)).count();
    rich!(
        "The global test sequence {} has {} and probability {}.",
        subject.actions(path),
        counted(steps, "step"),
        probability(subject, path)
    )
}

fn onwards(subject: Subject, path: &[Edge]) -> Vec<Jump> {
    let targets =
        [("Make its local sequences", "coordination/local"), ("Run it", "coordination/run")];
    targets.map(|(label, activity)| subject.build_jump(label, activity, path)).into()
}

fn board(subject: Subject, path: &[Edge]) -> Scene {
    let figure = subject
        .figure(&subject.highlight_path(path))
        .map(|figure| Figure { pickable: true, ..figure });
    let rows = path.iter().zip(odds(subject, path)).map(|(edge, odds)| {
        vec![chance::action(subject.model, edge.action), subject.state(edge.target), chance(odds)]
    });
    let panel = at_row(
        table("sequence", "The path", &["Action", "To", "Probability"], rows),
        path.len().checked_sub(1).filter(|&last| last < MOST_ROWS),
    );
    Scene { panels: vec![panel], ..subject.context.scene("", Rich::default(), figure) }
}

struct Clicking<'a> {
    subject: Subject<'a>,
    path: Vec<Edge>,
    /// The transitions to the state that was picked, if there are several.
    ways: Vec<Edge>,
    is_done: bool,
}

impl Clicking<'_> {
    fn here(&self) -> StateIndex {
        self.path.last().map_or(self.subject.model.initial(), |edge| edge.target)
    }

    fn by(&self, edge: Edge) -> Choice {
        Choice::new("by", [self.subject.model.system.action_name(edge.action)])
    }

    fn pick(&mut self, next: StateIndex) -> Reply {
        let (subject, model) = (self.subject, self.subject.model);
        let (from, to) = (subject.state(self.here()), subject.state(next));
        let first = model.between(self.here(), next).next();
        let may_follow = |edge: &Edge| !self.path.is_empty() || is_input(model, edge.action);
        self.ways = model.between(self.here(), next).filter(may_follow).collect();
        let objection = match (&self.ways[..], first) {
            (&[only], _) => return self.take(only),
            ([], None) => rich!("{} has no transition to {}.", from, to),
            ([], Some(edge)) => rich!(
                "A test begins with an input, but {} is an output.",
                chance::action(model, edge.action)
            ),
            _ => {
                let caption = rich!("{} has several transitions to {}.", from, to);
                return Reply::neutral(caption, Focus::default());
            }
        };
        Reply::wrong(objection, Focus::default())
    }

    fn take(&mut self, edge: Edge) -> Reply {
        self.ways.clear();
        self.path.push(edge);
        Reply::noted(hop(self.subject, &self.path), Focus::default())
    }
}

impl Task for Clicking<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            "Make a test of your own: pick one state after another. It must begin with an input."
                .into(),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        Some(match choice.verb.as_str() {
            "finish" => {
                self.is_done = true;
                Reply::noted(whole(self.subject, &self.path), Focus::default())
            }
            "by" => self.take(*self.ways.iter().find(|&&edge| self.by(edge) == *choice)?),
            _ => self.pick(self.subject.model.system.state_named(choice.names.first()?)?),
        })
    }

    fn hint(&self, _: bool) -> Reply {
        self.opening()
    }

    fn solution(&self) -> Option<Choice> {
        (!self.is_done).then(|| Choice::plain("finish"))
    }

    fn turn(&self) -> Option<Turn> {
        let here = (!self.is_done).then_some(self.here())?;
        if !self.ways.is_empty() {
            let way = |&edge: &Edge| {
                button(chance::action(self.subject.model, edge.action), self.by(edge))
            };
            let ways = self.ways.iter().take(MOST_BUTTONS).map(way);
            let rest = (self.ways.len() > MOST_BUTTONS)
                .then_some(" For one that is not listed, type a path under Watch.");
            return Some(buttons(
                rich!("Which does the test take?{}", rest.unwrap_or_default()),
                ways.collect(),
            ));
        }
        let finish =
            (!self.path.is_empty()).then(|| button("End the test here", Choice::plain("finish")));
        Some(Turn {
            buttons: finish.into_iter().collect(),
            ..pick_one(rich!("Pick the state after {}.", self.subject.state(here)), "state")
        })
    }

    fn has_goal(&self) -> bool {
        false
    }

    fn scene(&self, _: &Focus) -> Scene {
        Scene {
            jumps: if self.is_done { onwards(self.subject, &self.path) } else { Vec::new() },
            ..board(self.subject, &self.path)
        }
    }
}
