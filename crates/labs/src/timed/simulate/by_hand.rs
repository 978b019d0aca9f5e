//! Is it refused, and how? One question for each way that an action can stand along a trace.

use model::ActionIndex;
use model::random::Random;
use protocol::{Choice, Rich, Scene, Turn};
use scene::{rich, text};
use timed::simulation::{Configuration, Standing, Step};

use super::ticks::{Tick, Ticks};
use crate::by_hand::{PaperForm, Reply, Task, button, buttons};
use crate::chance::decimal;
use crate::drawing::Focus;
use crate::timed::subject::Subject;
use crate::timed::words;

const ANSWERS: [&str; 4] = ["offered", "refused for now", "refused for good", "forbidden"];

#[derive(Clone, Copy)]
struct Question<'a> {
    tick: &'a Tick<'a>,
    member: usize,
    action: ActionIndex,
}

pub(super) struct Quiz<'a> {
    subject: Subject<'a>,
    trace: &'a [Step],
    /// The last is the current one.
    open: Vec<Question<'a>>,
    last_answered: Option<Question<'a>>,
}

impl Question<'_> {
    fn standings(self) -> Vec<Standing> {
        self.tick.moment.standings(self.tick.moment.model.system.action_name(self.action))
    }

    fn answer(self) -> &'static str {
        words::standing(&self.standings()[self.member])
    }

    /// Whether a clock decides it, and not just the lack of an edge.
    fn has_guard(self) -> bool {
        self.tick
            .moment
            .edges(&self.tick.moment.members[self.member], self.action)
            .any(|edge| !edge.guard.is_empty())
    }
}

impl<'a> Quiz<'a> {
    pub fn new(subject: Subject<'a>, trace: &'a [Step], ticks: &'a Ticks<'a>) -> Self {
        let pairs = |tick: &'a Tick<'a>| {
            (0..tick.moment.members.len().min(4)).flat_map(move |member| {
                subject.model.actions().take(10).map(move |action| Question {
                    tick,
                    member,
                    action,
                })
            })
        };
        let all: Vec<_> = ticks
            .all
            .iter()
            .take(200)
            .flat_map(pairs)
            .map(|question| (question.answer(), question.has_guard(), question))
            .collect();
        let mut random = Random::new((all.len() + subject.model.edges.len()) as u64);
        let pick = |answer: &str| {
            let best = all.iter().filter(|one| one.0 == answer).map(|one| one.1).max()?;
            let fitting: Vec<_> =
                all.iter().filter(|one| (one.0, one.1) == (answer, best)).collect();
            Some((random.pick(&fitting).2, random.below(1000)))
        };
        let mut open: Vec<_> = ANSWERS.into_iter().filter_map(pick).collect();
        open.sort_by_key(|&(_, place)| place);
        Self {
            subject,
            trace,
            open: open.into_iter().map(|(question, _)| question).collect(),
            last_answered: None,
        }
    }

    fn about(&self, question: Option<&Question>) -> Scene {
        let members = question.iter().flat_map(|question| &question.tick.moment.members);
        let members: Vec<_> = members.map(|member| member.location).collect();
        self.subject.context.scene("", Rich::default(), self.subject.figure(&Focus::on(&members)))
    }

    fn guards(&self, Question { tick, member, action }: Question) -> Rich {
        let (words, member) = (self.subject.words(), &tick.moment.members[member]);
        let guards: Vec<_> =
            tick.moment.edges(member, action).map(|edge| words.guard(&edge.guard)).collect();
        match guards.is_empty() {
            true => rich!(
                "{} has no edge on {}.",
                words.location(member.location),
                words.action(action)
            ),
            false => rich!(
                "{} offers {} when: {}. Now {}.",
                words.location(member.location),
                words.action(action),
                text::joined(guards, ", or "),
                words.values(&member.values)
            ),
        }
    }

    /// Its location, with its clock values if they are not those of the question's member.
    fn describe_other_member(&self, question: Question, other: &Configuration) -> Rich {
        let words = self.subject.words();
        let location = words.location(other.location);
        if other.values == question.tick.moment.members[question.member].values {
            location
        } else {
            rich!("{} with {}", location, words.values(&other.values))
        }
    }

    fn reason(&self, question: Question) -> Rich {
        let standings = question.standings();
        let other = question
            .tick
            .moment
            .members
            .iter()
            .zip(&standings)
            .find(|(_, standing)| **standing < Standing::Permanent)
            .map(|(other, _)| self.describe_other_member(question, other));
        let conclusion = match &standings[question.member] {
            Standing::Offered => "So a guard holds.".into(),
            Standing::Temporary { delay, is_strict } => rich!(
                "So it takes a wait of {}{}.",
                if *is_strict { "more than " } else { "" },
                decimal(delay)
            ),
            Standing::Permanent => rich!(
                "No wait helps here. But the system might have been in {}, which offers it now or \
                 later.",
                other.unwrap_or_default()
            ),
            Standing::Forbidden => {
                "No wait helps, here or anywhere else that the system might be.".into()
            }
        };
        rich!("{} {}", self.guards(question), conclusion)
    }
}

fn naming(answer: &str) -> Choice {
    Choice::new("standing", answer.rsplit(' ').next())
}

impl Task for Quiz<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn opening(&self) -> Reply {
        Reply::neutral(
            "The locations that the system may be in are marked. An action is forbidden only if \
             none of them will ever offer it."
                .into(),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let question = *self.open.last()?;
        let is_right =
            ANSWERS.into_iter().find(|answer| naming(answer) == *choice)? == question.answer();
        self.open.pop_if(|_| is_right);
        self.last_answered = Some(question);
        Some((if is_right { Reply::right } else { Reply::wrong })(
            self.reason(question),
            Focus::default(),
        ))
    }

    fn hint(&self, again: bool) -> Reply {
        let guards = self.open.last().filter(|_| again).map(|&question| self.guards(question));
        Reply::neutral(
            guards.unwrap_or(
                "Does a guard of this location hold now? Will one after a wait? If never, look at \
                 the other marked locations."
                    .into(),
            ),
            Focus::default(),
        )
    }

    fn solution(&self) -> Option<Choice> {
        Some(naming(self.open.last()?.answer()))
    }

    fn turn(&self) -> Option<Turn> {
        let (&Question { tick, member, action }, words) = (self.open.last()?, self.subject.words());
        let member = &tick.moment.members[member];
        let prompt = rich!(
            "After {}, {}. In {}, {} is:",
            words.trace(&tick.trace(self.trace)),
            words.values(&member.values),
            words.location(member.location),
            words.action(action)
        );
        Some(buttons(prompt, ANSWERS.map(|answer| button(answer, naming(answer))).into()))
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.about(self.open.last())
    }

    fn review(&self, _: &Focus) -> Scene {
        self.about(self.last_answered.as_ref().or(self.open.last()))
    }

    fn build_paper_form(&self) -> PaperForm {
        let write_prompt = |(question, turn): (&Question, Turn)| {
            let members = question.tick.moment.members.iter();
            let members = members.map(|member| self.describe_other_member(*question, member));
            rich!("The system may be in {}. {}", text::joined(members, " or "), turn.prompt)
        };
        let introduction = "An action is forbidden only if none of the locations that the system may \
                            be in will ever offer it.";
        PaperForm {
            introduction: Some(introduction.into()),
            prompt: self.open.last().zip(self.turn()).map(write_prompt),
            scene: Some(self.about(None)),
        }
    }
}
