//! Relation: is the student's own relation a bisimulation? If not, which pair breaks which clause?

use bisim::Equivalence;
use logic::relation::{Clause, Relation};
use model::{Kind, StateIndex};
use protocol::{Choice, Rich, Scene, Shown, Turn, counted};
use scene::{rich, text};

use super::equivalences::{self, phrase};
use super::formulas::explanation::{describe_run, walk};
use super::listing::MAX_INLINE_LENGTH;
use super::pairing::{Arena, attempt};
use super::reasons;
use crate::by_hand::{Reply, Task, button, replay, typed};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const MOST_STEPS: usize = 30;

const CODE: &[&str] = &[
    "«for each» pair, both ways round",
    "  «labels»: they are the same",
    "  «matching steps»: each step of one is matched by the other, into a related pair",
    "  «divergence», if it counts: if one can run forever among related states, so can the other",
    "it is a bisimulation",
];

#[derive(Clone, Copy)]
struct Judge<'a> {
    context: &'a Context<'a>,
    arena: &'a Arena,
    equivalence: Equivalence,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |arena| {
        let judge = Judge {
            context,
            arena,
            equivalence: equivalences::select(context, &Equivalence::ALL, Equivalence::Stutter),
        };
        if context.is_by_hand() {
            return Ok(replay(
                context,
                Giving { judge, pair: arena.select_pair(context), is_done: false },
            ));
        }
        let written = context.line("relation", "Relation", || judge.classes());
        let relation = judge.read(&written)?;
        let fault = context
            .memo(&format!("relation {:?} {:?} {written}", arena.rival, judge.equivalence), || {
                judge.first_fault(&relation)
            });
        let passed: Vec<_> = relation
            .pairs()
            .take(fault.as_ref().as_ref().map_or(MOST_STEPS, |(place, ..)| MOST_STEPS.min(*place)))
            .collect();
        Ok(context.watch(passed.len() + 1, |step| {
            let (phase, (line, caption, focus)) = match (passed.get(step), &*fault) {
                (Some(&pair), _) => ("pair", judge.passing(&relation, pair)),
                (None, Some((_, pair, clause))) => ("verdict", judge.failing(*pair, clause)),
                (None, None) => {
                    ("verdict", (4, judge.accepted(&relation), judge.grouped(&written)))
                }
            };
            Scene {
                panels: vec![code_panel("A bisimulation", CODE, line)],
                ..arena.scene(context, phase, caption, &focus)
            }
        }))
    })
}

impl Judge<'_> {
    /// The largest bisimulation, as it is typed.
    fn classes(self) -> String {
        let system = &self.arena.system;
        let group = |members: &[StateIndex]| {
            members
                .iter()
                .map(|&state| formats::text::quoted(&system.state_name(state)).into_owned())
                .collect::<Vec<_>>()
                .join(" ")
        };
        bisim::classes(system, self.equivalence, &|_| {})
            .blocks()
            .iter()
            .filter(|members| members.len() > 1)
            .map(group)
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn read(self, written: &str) -> Result<Relation, Rich> {
        let state = |name: &String| {
            self.arena.system.state_named(name).ok_or_else(|| {
                rich!(
                    "There is no state “{}”. List related states with spaces, and put a semicolon \
                     between groups.",
                    text::clipped(name)
                )
            })
        };
        let groups: Result<Vec<_>, Rich> = formats::text::groups(written)?
            .iter()
            .map(|group| group.iter().map(state).collect())
            .collect();
        Ok(Relation::new(self.arena.system.state_count(), &groups?))
    }

    /// Each typed group has a colour, and its number on its states.
    fn grouped(self, written: &str) -> Focus {
        let (mut focus, mut numbers) =
            (Focus::default(), std::collections::BTreeMap::<_, Vec<_>>::new());
        for (index, group) in formats::text::groups(written).unwrap_or_default().iter().enumerate()
        {
            for state in group.iter().filter_map(|name| self.arena.system.state_named(name)) {
                focus.tones.push((state, protocol::Tone::nth(index)));
                numbers.entry(state).or_default().push((index + 1).to_string());
            }
        }
        Focus {
            readings: numbers
                .into_iter()
                .map(|(state, groups)| (state, format!("group {}", groups.join(", "))))
                .collect(),
            ..focus
        }
    }

    /// With the place of its pair.
    fn first_fault(self, relation: &Relation) -> Option<(usize, [StateIndex; 2], Clause)> {
        let (index, pair) = relation.find_faulty_pair(&self.arena.system, self.equivalence)?;
        let (pair, clause) = relation.fault(&self.arena.system, self.equivalence, pair)?;
        Some((index, pair, clause))
    }

    fn passing(self, relation: &Relation, [one, other]: [StateIndex; 2]) -> (usize, Rich, Focus) {
        let (system, words) = (&self.arena.system, self.arena.words());
        let steps = [[one, other], [other, one]]
            .into_iter()
            .flat_map(|pair| system.steps(pair[0]).map(move |step| (pair, step)));
        let answered = steps.filter_map(|(pair, step)| {
            Some(((pair[0], step), relation.answer(system, self.equivalence, pair, step)?))
        });
        let Some(((source, step), answer)) = answered.max_by_key(|(_, answer)| answer.len()) else {
            return (
                1,
                rich!(
                    "{} pass: they look the same, and neither has a step to match.",
                    words.states(&[one, other])
                ),
                Focus::on(&[one, other]),
            );
        };
        let reply = if let [stays] = answer[..] {
            rich!("staying in {}", words.state(stays))
        } else {
            words.path(&answer)
        };
        (
            2,
            rich!(
                "{} pass every clause. For one, {} is matched by {}.",
                words.states(&[one, other]),
                words.path(&[source, step.target]),
                reply
            ),
            Focus::on(&[one, other]).with_edges(system, [(source, step)]).along_weak_step(
                system,
                &answer,
                step.action,
            ),
        )
    }

    fn failing(
        self,
        pair @ [one, other]: [StateIndex; 2],
        clause: &Clause,
    ) -> (usize, Rich, Focus) {
        let (words, focus) = (self.arena.words(), Focus::against(&pair));
        let (line, name, reason, focus) = match clause {
            Clause::Labels => (
                1,
                "labels",
                rich!("one has {}, and the other {}", words.labels(one), words.labels(other)),
                focus,
            ),
            Clause::Transfer(step) => {
                let action = if self.arena.system.kind == Kind::Lts {
                    rich!(" on {}", words.action(step.action))
                } else {
                    Default::default()
                };
                let drift = if self.equivalence != Equivalence::Strong {
                    rich!(", not even by way of states related to {}", words.state(one))
                } else {
                    Default::default()
                };
                (
                    2,
                    "matching steps",
                    rich!(
                        "{} cannot match {}{} by getting to a state related to {}{}",
                        words.state(other),
                        words.path(&[one, step.target]),
                        action,
                        words.state(step.target),
                        drift
                    ),
                    focus.with_edges(&self.arena.system, [(one, *step)]),
                )
            }
            Clause::Divergence(run) => (
                3,
                "divergence",
                rich!(
                    "the path {} stays among states related to {}, but no infinite path of {} \
                     steps from {} stays among states related to {}",
                    describe_run(words, run, MAX_INLINE_LENGTH),
                    words.state(other),
                    words.unseen(),
                    words.state(other),
                    words.state(one)
                ),
                focus.along_silent_path(&self.arena.system, &walk(run)),
            ),
        };
        (
            line,
            rich!(
                "«It is no bisimulation.» The pair {} breaks the clause on {}: {}.",
                words.states(&pair),
                name,
                reason
            ),
            focus,
        )
    }

    fn accepted(self, relation: &Relation) -> Rich {
        if relation.pairs().next().is_none() {
            return "So far each state is related only to itself, which is always a bisimulation. \
                    To relate more, type their names under Relation, with a semicolon between \
                    groups."
                .into();
        }
        rich!(
            "With each state related to itself and each pair both ways, its {} {} every clause of \
             {}. «So it is a bisimulation.»",
            counted(relation.pairs().count(), "pair"),
            protocol::plural(relation.pairs().count(), "meets", "meet"),
            phrase(self.equivalence, self.arena.system.kind)
        )
    }
}

struct Giving<'a> {
    judge: Judge<'a>,
    pair: [StateIndex; 2],
    is_done: bool,
}

impl Giving<'_> {
    /// The reply to `relation`, a bisimulation that was typed as `written`. It lists every group in
    /// full, since it is also the solution.
    fn accept_relation(&self, written: &str, relation: &Relation) -> Reply {
        let arena = self.judge.arena;
        let write_group = |names: &Vec<String>| {
            let states = names.iter().filter_map(|name| arena.system.state_named(name));
            let states: Vec<_> = states.collect();
            rich!(
                "{{}}",
                text::joined(states.iter().map(|&state| arena.words().state(state)), ", ")
            )
        };
        let groups = formats::text::groups(written).unwrap_or_default();
        let mut caption = self.judge.accepted(relation);
        if !groups.is_empty() {
            let listed = text::joined(groups.iter().map(write_group), "; ");
            caption = rich!("The related states are {}. {}", listed, caption);
        }
        Reply::right(caption, Focus { lit: self.pair.into(), ..self.judge.grouped(written) })
    }

    fn is_possible(&self) -> bool {
        bisim::classes(&self.judge.arena.system, self.judge.equivalence, &|_| {})
            .together(self.pair[0], self.pair[1])
    }
}

impl Task for Giving<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            "List pairs or larger groups of related states, with semicolons between them. Each \
             state is related to itself, and each pair counts both ways."
                .into(),
            Focus::on(&self.pair),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (judge, words) = (self.judge, self.judge.arena.words());
        let reply = match choice.names.first().map(|written| judge.read(written)) {
            None if self.is_possible() => Reply::wrong(
                "There is one. Start from this pair, and add the pairs that its steps call for."
                    .into(),
                Focus::on(&self.pair),
            ),
            None => {
                let (paths, focus) =
                    reasons::apart(&judge.arena.system, judge.equivalence, self.pair);
                Reply::right(paths, focus)
            }
            Some(Err(message)) => Reply::neutral(message, Focus::on(&self.pair)),
            Some(Ok(relation)) if !relation.has(self.pair[0], self.pair[1]) => Reply::wrong(
                rich!("It must relate {}.", words.states(&self.pair)),
                Focus::against(&self.pair),
            ),
            Some(Ok(relation)) => match judge
                .first_fault(&relation)
                .map(|(_, pair, clause)| judge.failing(pair, &clause))
            {
                Some((_, caption, focus)) => Reply::wrong(caption, focus),
                None => self.accept_relation(&choice.names[0], &relation),
            },
        };
        self.is_done = reply.verdict == Some(protocol::Verdict::Right);
        Some(reply)
    }

    fn hint(&self, again: bool) -> Reply {
        let count =
            bisim::classes(&self.judge.arena.system, self.judge.equivalence, &|_| {}).block_count();
        let caption = if again {
            format!("The largest bisimulation has {}.", counted(count, "class"))
        } else {
            "Type just this pair. If that is not enough, the reply names the clause that fails."
                .to_owned()
        };
        Reply::neutral(caption.into(), Focus::on(&self.pair))
    }

    fn solution(&self) -> Option<Choice> {
        (!self.is_done).then(|| {
            if self.is_possible() {
                Choice::new("relation", [self.judge.classes()])
            } else {
                Choice::plain("none")
            }
        })
    }

    fn turn(&self) -> Option<Turn> {
        let Judge { arena, equivalence, .. } = self.judge;
        let turn = typed(
            rich!(
                "Give a {} that relates {}.",
                phrase(equivalence, arena.system.kind),
                arena.words().states(&self.pair)
            ),
            "relation",
            "p q; r s t",
        );
        (!self.is_done)
            .then(|| Turn { buttons: vec![button("There is none", Choice::plain("none"))], ..turn })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        self.judge.arena.scene(self.judge.context, "", Rich::default(), focus)
    }
}
