//! Ask why: a formula that tells two states apart, each part tied to the split that made it.

use std::rc::Rc;

use bisim::Equivalence;
use logic::why::{Reason, why, with_terminal_loops};
use model::formula::Part;
use model::{Kind, OutOfBudget, StateIndex};
use protocol::{Choice, Jump, Probe, Rich, Scene, Shown, Turn};
use scene::rich;

use super::equivalences::{self, phrase};
use super::formulas::checked::{self, Checked};
use super::formulas::explanation::create_example_budget;
use super::pairing::{Arena, attempt};
use super::reasons;
use crate::by_hand::{PaperForm, Reply, Task, button, replay, typed};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "find the split that parted the two",
    "one of them reaches $C$ inside $B$: that is an until",
    "«while» the other satisfies it too",
    "  rule its path out, by an earlier split",
    "confirm the formula with the checker",
];

enum Answer {
    Equivalent,
    Deadlock,
    /// With each part's event.
    Formula(Checked, Vec<Option<usize>>),
}

struct Question<'a> {
    context: &'a Context<'a>,
    arena: &'a Arena,
    equivalence: Equivalence,
    pair: [StateIndex; 2],
    answer: Rc<Answer>,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |arena| {
        let (pair, equivalence) = (
            arena.select_pair(context),
            equivalences::select(context, &Equivalence::ALL, Equivalence::StutterDiv),
        );
        let answer = context.budgeted(
            &format!("why {:?} {pair:?} {equivalence:?}", arena.rival),
            |budget| -> Result<_, OutOfBudget> {
                Ok(Rc::new(match why(&arena.system, equivalence, pair, budget)? {
                    Reason::Equivalent => Answer::Equivalent,
                    Reason::Deadlock => Answer::Deadlock,
                    Reason::Formula(formula, events) => Answer::Formula(
                        Checked::new(formula, &arena.system, budget)?.with_named_parts(),
                        events,
                    ),
                }))
            },
        );
        let question =
            Question { context, arena, equivalence, pair, answer: Rc::unwrap_or_clone(answer)? };
        let formula =
            if let Answer::Formula(checked, _) = &*question.answer { Some(checked) } else { None };
        if formula.is_none_or(|checked| checked.typed(&arena.system).is_some())
            && context.is_by_hand()
        {
            return Ok(replay(context, Writing { question: &question, is_done: false }));
        }
        Ok(context.watch(1 + formula.map_or(0, |checked| checked.parts.len()), |step| {
            question.scene(step)
        }))
    })
}

impl Question<'_> {
    /// Why no formula tells them apart.
    fn none(&self) -> (Rich, Focus) {
        let (system, words) = (&self.arena.system, self.arena.words());
        if matches!(*self.answer, Answer::Equivalent) {
            return (
                rich!(
                    "{} are equivalent under {}, so no formula that it preserves tells them apart.",
                    words.states(&self.pair),
                    phrase(self.equivalence, system.kind)
                ),
                Focus::on(&self.pair),
            );
        }
        let (paths, focus) = reasons::apart(system, self.equivalence, self.pair);
        // With divergence, adding the self-loops changes only which states are divergent.
        let difference = match self.equivalence {
            Equivalence::StutterDiv => "They differ only as a deadlock from a livelock.",
            _ => "They differ only in where a path can end.",
        };
        let caption = rich!(
            "{} are not equivalent under {}, yet no formula tells them apart. Formulas treat a \
             terminal state as if it had a self-loop, and with those loops the two are \
             equivalent. {} {}",
            words.states(&self.pair),
            phrase(self.equivalence, system.kind),
            difference,
            paths
        );
        (caption, focus)
    }

    /// A difference that a formula can express, which the lack of a successor is not.
    fn explain_difference(&self) -> (Rich, Focus) {
        let system = &self.arena.system;
        let needs_loops = system.kind == Kind::Kripke
            && self.equivalence != Equivalence::Stutter
            && reasons::find_terminal_state(system, &self.pair).is_some();
        if !needs_loops {
            return reasons::apart(system, self.equivalence, self.pair);
        }
        let (reason, focus) =
            reasons::apart(&with_terminal_loops(system), self.equivalence, self.pair);
        (rich!("{} For formulas, a terminal state has a self-loop.", reason), focus)
    }

    fn scene(&self, step: usize) -> Scene {
        let (system, words, code) = (&self.arena.system, self.arena.words(), |line| {
            code_panel("From splits to a formula", CODE, line)
        });
        let Answer::Formula(checked, events) = &*self.answer else {
            let (caption, focus) = self.none();
            return Scene {
                panels: vec![code(0)],
                ..self.arena.scene(self.context, "none", caption, &focus)
            };
        };
        let part =
            step.checked_sub(1).map_or(checked.formula.whole(), |index| checked.parts[index]);
        let (states, name) = (checked.states(part), checked.written(system, part));
        let mut budget = create_example_budget();
        let example = self
            .pair
            .into_iter()
            .chain(system.states())
            .map(|state| checked.explained(system, part, state, &mut budget))
            .find(|(_, path)| !path.states.is_empty());
        let (reason, path) = example
            .filter(|_| !matches!(checked.formula.part(part), Part::Label(_)))
            .unwrap_or_default();
        let caption = match step {
            0 => rich!(
                "{} holds in {}, and not in {}, as the checker confirms. {}",
                name,
                words.state(self.pair[0]),
                words.state(self.pair[1]),
                reason
            ),
            _ => rich!(
                "The subformula {} holds in {}. {}",
                name,
                if states.is_empty() { "no state".into() } else { words.states(&states) },
                reason
            ),
        };
        let focus = Focus { lit: self.pair.into(), ..checked.focus(part) };
        let focus = checked.highlight_path(system, focus, &path);
        let figures =
            std::iter::once(self.arena.figure(&focus)).chain(checked.tree(system, Some(part)));
        // A negation was made by the split of what it negates.
        let event = events[part].or_else(|| {
            checked
                .formula
                .part(part)
                .operands()
                .next()
                .filter(|_| checked.formula.part(part).operands().count() == 1)
                .and_then(|inner| events[inner])
        });
        Scene {
            probe: Some(Probe { option: String::new(), step: 1, plays: false }),
            jumps: event
                .filter(|_| self.arena.rival.is_none())
                .map(|event| self.split(event))
                .into_iter()
                .collect(),
            panels: vec![checked.panel(system, Some(part)), code(if step == 0 { 4 } else { 1 })],
            ..self.context.scene(if step == 0 { "formula" } else { "part" }, caption, figures)
        }
    }

    /// Divergence shows the cycles and the expansion before its refinement.
    fn split(&self, event: usize) -> Jump {
        let (activity, before) = if self.equivalence == Equivalence::StutterDiv {
            ("stutter/divergence", 2)
        } else {
            ("stutter/refine", 0)
        };
        let options =
            (before == 0).then(|| ("equivalence", equivalences::id(self.equivalence).to_owned()));
        Jump {
            step: (before + event) as u32,
            ..self.context.jump("See the split that made it", activity, options)
        }
    }
}

struct Writing<'a> {
    question: &'a Question<'a>,
    is_done: bool,
}

impl Writing<'_> {
    /// The operators that the equivalence preserves.
    fn list_operators(&self) -> Rich {
        let template = match (self.question.arena.system.kind, self.question.equivalence) {
            (Kind::Kripke, Equivalence::Strong) => "any operator",
            (Kind::Kripke, Equivalence::Stutter) => "labels, !, &, EF $φ$ and E ($φ$ U $ψ$)",
            (Kind::Kripke, Equivalence::StutterDiv) => {
                "labels and any operator but X, such as EF $φ$, EG $φ$ or E ($φ$ U $ψ$)"
            }
            (Kind::Lts, Equivalence::Strong) => {
                "true, !, & and <$a$> $φ$, for a step on an action $a$"
            }
            (Kind::Lts, Equivalence::Stutter) => {
                "true, !, & and $φ$ <$a$> $ψ$, for silent steps through $φ$ and then an action $a$"
            }
            (Kind::Lts, Equivalence::StutterDiv) => {
                "true, !, &, $φ$ <$a$> $ψ$ for an action $a$, and DIV $φ$, shown as Δ $φ$, for \
                 silent steps forever"
            }
        };
        rich!(template)
    }

    fn judge(&self, written: &str) -> Result<Reply, Rich> {
        let Question { context, arena, equivalence, pair, .. } = *self.question;
        let (system, words) = (&arena.system, arena.words());
        let formula = checked::read(written, system)?;
        let key = format!("answer {:?} {written}", arena.rival);
        let checked = context.budgeted(&key, |budget| Checked::new(formula, system, budget));
        let Ok(checked) = &*checked else {
            return Err("The budget ran out before that formula was checked.".into());
        };
        let (whole, classes) =
            (checked.formula.whole(), bisim::classes(system, equivalence, &|_| {}));
        let (name, values) =
            (checked.written(system, whole), pair.map(|state| checked.holds(whole, state)));
        let cuts = |&part: &usize| {
            classes.blocks().iter().find_map(|members| {
                Some((
                    part,
                    [
                        members[0],
                        *members.iter().find(|&&other| {
                            checked.holds(part, other) != checked.holds(part, members[0])
                        })?,
                    ],
                ))
            })
        };
        let objection = match checked.parts.iter().find_map(cuts) {
            _ if values[0] == values[1] => rich!(
                "{} is {} in both. {}",
                name,
                values[0].to_string(),
                checked.explained(system, whole, pair[1], &mut create_example_budget()).0
            ),
            _ if checked.formula.counts_steps() && equivalence != Equivalence::Strong => rich!(
                "{} does tell them apart, but it has an operator that counts steps, which {} \
                 ignores.",
                name,
                phrase(equivalence, system.kind)
            ),
            Some((part, states)) => rich!(
                "{} sees too much: it tells {} apart, which are equivalent here.",
                checked.written(system, part),
                words.states(&states)
            ),
            None if checked.formula.asks_for_ever() && equivalence == Equivalence::Stutter => {
                rich!(
                    "{} does tell them apart, but it has an operator that can see divergence, \
                     which {} ignores.",
                    name,
                    phrase(equivalence, system.kind)
                )
            }
            None => {
                let [yes, no] = if values[0] { pair } else { [pair[1], pair[0]] };
                return Ok(Reply::right(
                    rich!(
                        "{} holds in {}, and not in {}.",
                        name,
                        words.state(yes),
                        words.state(no)
                    ),
                    checked.focus(whole),
                ));
            }
        };
        Ok(Reply::wrong(objection, checked.focus(whole)))
    }
}

impl Task for Writing<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            rich!(
                "Write a formula that holds in just one of the marked states. You may use {}.",
                self.list_operators()
            ),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let reply = match (choice.verb.as_str(), &*self.question.answer) {
            ("none", Answer::Formula(..)) => {
                let (paths, focus) = self.question.explain_difference();
                Reply::wrong(rich!("There is one. {}", paths), focus)
            }
            ("none", _) => Reply::right(self.question.none().0, self.question.none().1),
            _ => self
                .judge(choice.names.first()?)
                .unwrap_or_else(|message| Reply::neutral(message, Focus::default())),
        };
        self.is_done = reply.verdict == Some(protocol::Verdict::Right);
        Some(reply)
    }

    fn hint(&self, again: bool) -> Reply {
        match &*self.question.answer {
            Answer::Formula(..) if again => {
                let (paths, focus) = self.question.explain_difference();
                Reply::neutral(paths, focus)
            }
            _ if again => Reply::neutral(
                "Every formula with the permitted operators has the same value in both.".into(),
                Focus::default(),
            ),
            _ => Reply::neutral(
                "Is there something that one of them can come to do, and the other cannot? If so, \
                 say what must stay true on the way."
                    .into(),
                Focus::default(),
            ),
        }
    }

    fn solution(&self) -> Option<Choice> {
        let formula = if let Answer::Formula(checked, _) = &*self.question.answer {
            checked.typed(&self.question.arena.system)
        } else {
            None
        };
        (!self.is_done).then(|| {
            formula.map_or(Choice::plain("none"), |formula| Choice::new("formula", [formula]))
        })
    }

    fn turn(&self) -> Option<Turn> {
        let turn = typed(
            rich!("What tells {} apart?", self.question.arena.words().states(&self.question.pair)),
            "formula",
            "a formula",
        );
        (!self.is_done).then(|| Turn {
            buttons: vec![button("No formula does", Choice::plain("none"))],
            ..turn
        })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        self.question.arena.scene(
            self.question.context,
            "",
            Rich::default(),
            &Focus { lit: self.question.pair.into(), wrong: Vec::new(), ..focus.clone() },
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let states = self.question.arena.words().states(&self.question.pair);
        let introduction = rich!(
            "Write a formula that holds in just one of {}. You may use {}.",
            states,
            self.list_operators()
        );
        PaperForm { introduction: Some(introduction), ..PaperForm::default() }
    }
}
