//! Filling in the refusal sets, one member and action at a time.

use protocol::{Choice, Rich, Scene, Turn};
use scene::{rich, text};
use timed::{Graph, Offer};

use super::{Set, figures, meaning, written};
use crate::by_hand::{PaperForm, Reply, Task, button, buttons};
use crate::drawing::Focus;
use crate::timed::subject::Subject;
use crate::words::table;

const MOST_QUESTIONS: usize = 10;
/// By whether it is ever refused for now, plus 2 if ever for good.
const ANSWERS: [(&str, &str); 4] = [
    ("neither", "Never"),
    ("now", "For now"),
    ("good", "For good"),
    ("both", "Each, at different times"),
];

pub(super) struct Filling<'a> {
    subject: Subject<'a>,
    graph: &'a Graph,
    /// Each with the place of an action among its subset's.
    questions: Vec<(Set, usize)>,
    done: usize,
    last_answered: usize,
}

impl<'a> Filling<'a> {
    /// Subsets with several members come first.
    pub fn new(subject: Subject<'a>, graph: &'a Graph) -> Self {
        let all = graph.subsets.iter().enumerate().flat_map(|(index, subset)| {
            (0..subset.members.len()).flat_map(move |member| {
                (0..subset.refusals.actions.len()).map(move |at| ((index, member), at))
            })
        });
        let mut questions: Vec<_> = all.collect();
        questions.sort_by_key(|&((index, _), _)| graph.subsets[index].members.len() == 1);
        questions.truncate(MOST_QUESTIONS);
        Self { subject, graph, questions, done: 0, last_answered: 0 }
    }

    fn question(&self, number: usize) -> Option<(Rich, model::ActionIndex, &'a Offer)> {
        let &((index, member), at) = self.questions.get(number)?;
        let subset = &self.graph.subsets[index];
        Some((
            self.subject.words().location(subset.members[member]),
            subset.refusals.actions[at],
            &subset.refusals.sets[member][at],
        ))
    }

    fn about(&self, number: usize) -> Scene {
        let rows = (0..self.done).filter_map(|number| self.question(number)).flat_map(
            |(member, action, offer)| {
                self.entries(action, offer)
                    .into_iter()
                    .map(move |(written, _)| vec![member.clone(), written])
            },
        );
        let figures = figures(
            self.subject,
            self.graph,
            self.questions.get(number).map(|question| question.0),
        );
        Scene {
            panels: vec![table("sets", "So far", &["Member", "Refusal"], rows)],
            ..self.subject.context.scene("", Rich::default(), figures)
        }
    }

    /// Whether the open question is about a subset of one member.
    fn is_alone(&self) -> bool {
        self.graph.subsets[self.questions[self.done].0.0].members.len() == 1
    }

    fn entries(&self, action: model::ActionIndex, offer: &Offer) -> Vec<(Rich, Rich)> {
        let (words, both) = (
            self.subject.words(),
            [(false, &offer.own, &offer.temporary), (true, &offer.others, &offer.permanent)],
        );
        both.into_iter()
            .filter(|(.., holds)| !holds.is_empty())
            .map(|(is_permanent, guard, holds)| {
                (
                    written(words, action, is_permanent, guard),
                    meaning(words, action, is_permanent, holds),
                )
            })
            .collect()
    }
}

fn answer(offer: &Offer) -> usize {
    usize::from(!offer.temporary.is_empty()) + 2 * usize::from(!offer.permanent.is_empty())
}

impl Task for Filling<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn opening(&self) -> Reply {
        Reply::neutral(
            "A member refuses an action for now if waiting helps. It refuses it for good if \
             waiting does not, though it would in another member. Think of all clock values."
                .into(),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let ((member, action, offer), words) = (self.question(self.done)?, self.subject.words());
        let differs = answer(offer)
            ^ ANSWERS.iter().position(|(name, _)| Choice::new("refused", [*name]) == *choice)?;
        let (name, example) = (words.action(action), |set: &timed::Valuations| {
            set.0.first().map(|zone| words.values(&zone.point()))
        });
        self.last_answered = self.done;
        let caption = match (differs, example(&offer.temporary), example(&offer.permanent)) {
            (0, ..) => {
                self.done += 1;
                let entries = self
                    .entries(action, offer)
                    .into_iter()
                    .map(|(written, meaning)| rich!("{}, written {}", meaning, written));
                let caption = match text::joined(entries, "; ") {
                    entries if entries.is_empty() => rich!(
                        "{} never refuses {}: at each moment it is offered or forbidden.",
                        member,
                        name
                    ),
                    entries => rich!("{} refuses {}.", member, entries),
                };
                return Some(Reply::right(caption, Focus::default()));
            }
            (1 | 3, Some(values), _) => rich!(
                "When {}, {} does not offer {}, but it will after a wait.",
                values,
                member,
                name
            ),
            (1 | 3, None, _) => {
                rich!("There is no moment at which {} has to wait for {}.", member, name)
            }
            (_, _, Some(values)) => rich!(
                "When {}, {} will never offer {}, though another member will.",
                values,
                member,
                name
            ),
            _ if self.is_alone() => rich!(
                "A refusal for good needs another member that still has {} ahead, and {} is alone \
                 in its subset.",
                name,
                member
            ),
            _ => rich!(
                "Whenever another member still has {} ahead, so does {}. If none has, it is \
                 forbidden, which is no refusal.",
                name,
                member
            ),
        };
        Some(Reply::wrong(caption, Focus::default()))
    }

    fn hint(&self, again: bool) -> Reply {
        let words = self.subject.words();
        let guards = self.question(self.done).filter(|_| again).map(|(member, action, offer)| {
            let others = (!self.is_alone()).then(|| {
                rich!(" The other members offer it: {}.", words.valuations(&offer.others))
            });
            let own = words.valuations(&offer.own);
            rich!(
                "{} offers {}: {}.{}",
                member,
                words.action(action),
                own,
                others.unwrap_or_default()
            )
        });
        Reply::neutral(
            guards.unwrap_or(
                "A lower bound can make it wait. An upper bound, or the lack of an edge, can lose \
                 the action while another member keeps it."
                    .into(),
            ),
            Focus::default(),
        )
    }

    fn solution(&self) -> Option<Choice> {
        Some(Choice::new("refused", [ANSWERS[answer(self.question(self.done)?.2)].0]))
    }

    fn turn(&self) -> Option<Turn> {
        let ((member, action, _), words) = (self.question(self.done)?, self.subject.words());
        let prompt = rich!(
            "In {}, does {} ever refuse {}?",
            words.subset(&self.graph.subsets[self.questions[self.done].0.0].members),
            member,
            words.action(action)
        );
        Some(buttons(
            prompt,
            ANSWERS.map(|(name, label)| button(label, Choice::new("refused", [name]))).into(),
        ))
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.about(self.done)
    }

    fn build_paper_form(&self) -> PaperForm {
        let figures = figures(self.subject, self.graph, None);
        let scene = self.subject.context.scene("", Rich::default(), figures);
        PaperForm { scene: Some(scene), ..PaperForm::default() }
    }

    fn review(&self, _: &Focus) -> Scene {
        self.about(self.last_answered)
    }
}
