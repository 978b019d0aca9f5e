//! Conformance: the product is searched for a timed trace after which the implementation refuses too much.

use std::rc::Rc;

use model::StateIndex;
use protocol::{Choice, Figure, Jump, Rich, Scene, Shown, Turn, counted};
use scene::{rich, text};
use timed::conformance::{Decision, decide};
use timed::simulation::{Breach, Moment, Step, Trace};

use super::subject::{Subject, attempt};
use super::words;
use crate::by_hand::{Reply, Task, button, replay, typed};
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;
use crate::words::code_panel;

const MOST_WATCHED: usize = 20;

const CODE: &[&str] = &[
    "«for each» pair of subsets that one trace leads to",
    "  «for» all clock values there, after any wait",
    "    what $I$ forbids, $S$ must forbid",
    "    each set of $I$ must be covered by one of $S$",
    "«return» the verdict",
];

/// The implementation comes first.
pub(super) type Pair<'a> = [Subject<'a>; 2];

pub(super) fn decision(both: Pair) -> Result<Rc<Decision>, Obstacle> {
    let graphs = [both[0].determinised()?, both[1].determinised()?];
    let key = format!("conformance to {}", both[1].model.system.name);
    Ok(Rc::unwrap_or_clone(both[0].context.budgeted(&key, |budget| {
        decide(both.map(|one| one.model), graphs.each_ref().map(|one| &one.graph), budget)
            .map(Rc::new)
    }))?)
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let both = [subject, subject.select_specification()];
        let (decision, graphs) =
            (decision(both)?, [both[0].determinised()?, both[1].determinised()?]);
        if context.is_by_hand() {
            let failure = decision.failure.as_ref();
            return Ok(replay(
                context,
                Breaking { both, failure, tried: Vec::new(), is_done: false },
            ));
        }
        let passed = if decision.passed.len() <= MOST_WATCHED { decision.passed.len() } else { 0 };
        Ok(context.watch(passed + 2, |step| {
            let (line, scene) = match step {
                0 => (0, opening(both)),
                _ if step <= passed => {
                    let subsets = decision.passed[step - 1];
                    let members =
                        |side: usize| &graphs[side].graph.subsets[subsets[side]].members[..];
                    (3, passing(both, [0, 1].map(members)))
                }
                _ => (4, verdict(both, &decision)),
            };
            Scene { panels: vec![code_panel("Deciding conformance", CODE, line)], ..scene }
        }))
    })
}

fn opening(both: Pair) -> Scene {
    let [own, due] = both.map(|one| one.words().name());
    let caption = rich!(
        "Does {} conform to {}? After each timed trace that both have, it may refuse or forbid \
         only what the specification might.",
        own,
        due
    );
    both[0].context.scene(
        "start",
        caption,
        figures(both, |side| both[side].figure(&Focus::default())),
    )
}

fn passing(both: Pair, members: [&[StateIndex]; 2]) -> Scene {
    let [own, due] = [0, 1].map(|side| both[side].words().subset(members[side]));
    let caption = rich!(
        "Some trace leads to {} and {}. However long one waits after that trace, the \
         implementation forbids and refuses nothing that the specification could not.",
        own,
        due
    );
    let figures = figures(both, |side| both[side].figure(&Focus::on(members[side])));
    both[0].context.scene("pair", caption, figures)
}

pub(super) fn figures(both: Pair, draw: impl Fn(usize) -> Option<Figure>) -> Vec<Figure> {
    let titled = |(side, role): (usize, &str)| {
        let name = &both[side].model.system.name;
        let title = match name.eq_ignore_ascii_case(role) {
            true => role.into(),
            false => rich!("{}: {}", role, text::name(name)),
        };
        Some(Figure { key: format!("{role} {name}"), title, ..draw(side)? })
    };
    ["Implementation", "Specification"].into_iter().enumerate().filter_map(titled).collect()
}

fn moments<'a>(both: Pair<'a>, trace: &[Step]) -> [Result<Moment<'a>, usize>; 2] {
    both.map(|one| Moment::along(one.model, trace))
}

fn after(both: Pair, trace: &[Step]) -> Vec<Figure> {
    let moments = moments(both, trace);
    figures(both, |side| {
        moments[side]
            .as_ref()
            .map_or_else(|_| both[side].figure(&Focus::default()), |moment| both[side].at(moment))
    })
}

/// Nothing, unless both have the trace and it breaks conformance.
fn breach_after(both: Pair, trace: &[Step]) -> Option<Rich> {
    let [Ok(own), Ok(due)] = moments(both, trace) else { return None };
    Some(in_words(both, [&own, &due], &own.breach(&due)?))
}

pub(super) fn in_words(both: Pair, [own, due]: [&Moment; 2], breach: &Breach) -> Rich {
    match breach {
        Breach::Forbidden(action) => rich!(
            "{} is forbidden in the implementation, while the specification may offer it now or \
             later.",
            text::name(action)
        ),
        Breach::Uncovered { member, actions } => {
            let objection = |(cover, action): (usize, &String)| {
                let [mine, theirs] = [(own, *member), (due, cover)]
                    .map(|(moment, member)| words::standing(&moment.standings(action)[member]));
                rich!(
                    "{} is {}, but in the specification’s {} it is {}",
                    text::name(action),
                    mine,
                    both[1].words().location(due.members[cover].location),
                    theirs
                )
            };
            rich!(
                "the implementation may be in {}. There {}.",
                both[0].words().location(own.members[*member].location),
                both[0].abbreviator.join_items(
                    actions.iter().enumerate().map(objection),
                    3,
                    "; and "
                )
            )
        }
    }
}

fn plays(both: Pair, trace: &[Step]) -> Vec<Jump> {
    if trace.len() > words::MAX_TYPED_STEPS {
        return Vec::new();
    }
    let tester = both[0].context.jump(
        "Run the tester",
        "timed/tester",
        [("against", both[1].model.system.name.clone()), ("trace", words::typed(trace))],
    );
    both.map(|one| one.simulate(rich!("Play it on {}", one.words().name()), trace))
        .into_iter()
        .chain([tester])
        .collect()
}

fn verdict(both: Pair, decision: &Decision) -> Scene {
    let (context, [own, due]) = (both[0].context, both.map(|one| one.words().name()));
    let Some(trace) = &decision.failure else {
        let caption = rich!(
            "{} «conforms» to {}. That covers every timed trace of both, by {} of subsets with \
             their zones.",
            own,
            due,
            counted(decision.node_count, "pair")
        );
        return context.scene(
            "verdict",
            caption,
            figures(both, |side| both[side].figure(&Focus::default())),
        );
    };
    let caption = rich!(
        "{} «does not conform». After {}, {}",
        own,
        both[0].words().trace(trace),
        breach_after(both, trace).unwrap_or_default()
    );
    Scene { jumps: plays(both, trace), ..context.scene("verdict", caption, after(both, trace)) }
}

struct Breaking<'a> {
    both: Pair<'a>,
    failure: Option<&'a Trace>,
    tried: Trace,
    is_done: bool,
}

impl Breaking<'_> {
    fn objection(&self) -> Rich {
        let missing = moments(self.both, &self.tried)
            .into_iter()
            .zip(self.both)
            .find_map(|(moment, one)| Some((moment.err()?, one)));
        match missing {
            Some((place, one)) => {
                let before =
                    [&self.tried[..place], &[Step { action: None, ..self.tried[place].clone() }]]
                        .concat();
                rich!(
                    "After {}, {} cannot start {}. Only traces of both count.",
                    self.both[0].words().trace(&before),
                    one.words().name(),
                    text::name(self.tried[place].action.as_deref().unwrap_or_default())
                )
            }
            None => rich!(
                "At the end of {}, the implementation refuses and forbids only what the \
                 specification might. The blue edges are enabled then.",
                self.both[0].words().trace(&self.tried)
            ),
        }
    }
}

impl Task for Breaking<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            "Find a timed trace of both, after which the implementation refuses or forbids too \
             much. A number is a delay, and may come last."
                .into(),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        if choice.verb == "conforms" {
            self.is_done = self.failure.is_none();
            let reply = self.failure.map(|trace| {
                Reply::wrong(
                    rich!(
                        "Some trace does break conformance. One has {}.",
                        counted(trace.iter().flat_map(|step| &step.action).count(), "action")
                    ),
                    Focus::default(),
                )
            });
            return Some(
                reply.unwrap_or(Reply::right(
                    "It conforms: no trace of both leads to a refusal that the specification \
                     lacks."
                        .into(),
                    Focus::default(),
                )),
            );
        }
        // The known failure must be accepted, however long it is.
        let max_steps = self.failure.map_or(0, Vec::len).max(words::MAX_TYPED_STEPS);
        self.tried = match words::read(
            choice.names.first().filter(|_| choice.verb == "trace")?,
            &self.both.map(Subject::words),
            max_steps,
        ) {
            Ok(trace) => trace,
            Err(message) => return Some(Reply::neutral(message, Focus::default())),
        };
        let breach = breach_after(self.both, &self.tried);
        self.is_done = breach.is_some();
        Some(breach.map_or_else(
            || Reply::wrong(self.objection(), Focus::default()),
            |breach| {
                Reply::right(
                    rich!("After {}, {}", self.both[0].words().trace(&self.tried), breach),
                    Focus::default(),
                )
            },
        ))
    }

    fn hint(&self, again: bool) -> Reply {
        let undelayed = |step: &Step| Step { delay: model::Ratio::ZERO, ..step.clone() };
        let caption = match (again, self.failure) {
            (true, Some(trace)) => {
                let actions: Vec<_> = trace.iter().map(undelayed).collect();
                rich!(
                    "Start from {}, and add any delays that it needs.",
                    self.both[0].words().trace(&actions)
                )
            }
            (true, None) => "After every trace of both, the implementation refuses and forbids \
                             only what the specification might."
                .into(),
            _ => "Compare the edges. Against a deterministic specification, offering an action \
                  later or withdrawing it earlier fails, and offering it earlier or longer does \
                  not. Otherwise one member of the specification must allow all the refusals."
                .into(),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        (!self.is_done).then(|| {
            self.failure.map_or(Choice::plain("conforms"), |trace| {
                Choice::new("trace", [words::typed(trace)])
            })
        })
    }

    fn turn(&self) -> Option<Turn> {
        let turn = typed("Which trace breaks conformance?".into(), "trace", "such as a 1.5 b 2");
        (!self.is_done)
            .then(|| Turn { buttons: vec![button("None does", Choice::plain("conforms"))], ..turn })
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.both[0].context.scene("", Rich::default(), after(self.both, &self.tried))
    }
}
