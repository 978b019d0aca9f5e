//! Is this input valid for this set? A few questions, with each of the three answers among them
//! if the machine allows.

use model::random::Random;
use model::{InputIndex, StateIndex};
use protocol::{Choice, Picking, Scene, Turn};
use scene::{rich, text};
use sequences::apply;

use super::stuck;
use crate::by_hand::{Reply, Task, button};
use crate::drawing::Focus;
use crate::sequences::subject::Subject;
use crate::words::code_panel;

const ANSWERS: [(&str, &str); 3] =
    [("valid", "Valid"), ("undefined", "No: undefined"), ("merges", "No: it merges two")];
const QUESTIONS_OF_A_KIND: usize = 2;

pub(super) struct Judge<'a> {
    subject: Subject<'a>,
    /// The next is last.
    questions: Vec<(Vec<StateIndex>, InputIndex)>,
    last_answered: Option<Vec<StateIndex>>,
}

fn defined(subject: &Subject, states: &[StateIndex], input: InputIndex) -> Vec<StateIndex> {
    states.iter().copied().filter(|&state| subject.table().get(state, input).is_some()).collect()
}

/// The right answers. An input can be invalid for both reasons.
fn answers(subject: &Subject, states: &[StateIndex], input: InputIndex) -> Vec<&'static str> {
    let defined = defined(subject, states, input);
    let (is_undefined, merges) =
        (defined.len() < states.len(), apply(subject.table(), &defined, input).is_err());
    ANSWERS
        .into_iter()
        .zip([!is_undefined && !merges, is_undefined, merges])
        .filter_map(|((verb, _), holds)| holds.then_some(verb))
        .collect()
}

impl<'a> Judge<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let (mut random, inputs) = (Random::new(0), subject.table().input_count() as u32);
        let mut questions: Vec<(Vec<_>, _)> = Vec::new();
        for _ in (0..300).take_while(|_| inputs > 0) {
            let states: Vec<_> =
                subject.table().states().filter(|_| random.percent(55)).take(6).collect();
            let question = (states, InputIndex(random.below(inputs)));
            let kind = |(states, input): &(Vec<_>, _)| answers(&subject, states, *input)[0];
            let alike = questions.iter().filter(|other| kind(other) == kind(&question)).count();
            if question.0.len() > 1 && alike < QUESTIONS_OF_A_KIND && !questions.contains(&question)
            {
                questions.insert(random.below(questions.len() as u32 + 1) as usize, question);
            }
        }
        Self { subject, questions, last_answered: None }
    }

    fn about(&self, states: Option<&Vec<StateIndex>>, focus: &Focus) -> Scene {
        let merging = if self.subject.table().has_overlapping_outputs() {
            "no two can agree in output and target"
        } else {
            "no two agree in output and target"
        };
        let lines = ["it is defined in each state", merging];
        let focus = Focus { lit: states.cloned().unwrap_or_default(), ..focus.clone() };
        self.subject.scene(
            &focus,
            Vec::new(),
            vec![code_panel("An input is valid if", &lines, usize::MAX)],
        )
    }
}

impl Task for Judge<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn opening(&self) -> Reply {
        let caption = "An input is valid for a set of states if it is defined in each, and takes \
                       no two to the same state with the same output.";
        Reply::neutral(rich!("{}{}", caption, self.subject.get_dont_care_note()), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (states, input) = self
            .questions
            .last()
            .filter(|_| ANSWERS.iter().any(|(verb, _)| *verb == choice.verb))?
            .clone();
        let subject = &self.subject;
        // Of two reasons, the student's own is the one to show.
        let is_right = answers(subject, &states, input).contains(&choice.verb.as_str());
        let shown = if is_right && choice.verb == "merges" {
            defined(subject, &states, input)
        } else {
            states.clone()
        };
        let caption = rich!(
            "For {}, {} {}.",
            subject.words().set(&states),
            subject.input(input),
            stuck::effect(subject, &shown, input)
        );
        let focus = apply(subject.table(), &shown, input)
            .err()
            .map(|invalid| subject.objection_focus(input, invalid));
        self.questions.pop_if(|_| is_right);
        self.last_answered = Some(states);
        Some(if is_right {
            Reply::right(caption, Focus::default())
        } else {
            Reply::wrong(caption, focus.unwrap_or_default())
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let Some((states, input)) = self.questions.last() else { return Reply::default() };
        let caption = rich!(
            "Follow {} from each state. Is a transition missing? Do two agree in both output and \
             target?{}",
            self.subject.input(*input),
            self.subject.get_dont_care_note()
        );
        let step = |&state: &StateIndex| {
            let (words, response) = (self.subject.words(), self.subject.table().get(state, *input));
            let outcome = response.map_or("has no transition".into(), |one| {
                rich!(
                    "answers {} and goes to {}",
                    self.subject.output(one.output),
                    words.state(one.target)
                )
            });
            rich!("{} {}", words.state(state), outcome)
        };
        let steps = rich!(
            "On {}, {}.",
            self.subject.input(*input),
            text::joined(states.iter().map(step), "; ")
        );
        Reply::neutral(
            if again { steps } else { caption },
            self.subject.focus(states, Some(*input)),
        )
    }

    fn solution(&self) -> Option<Choice> {
        self.questions
            .last()
            .map(|(states, input)| Choice::plain(answers(&self.subject, states, *input)[0]))
    }

    fn turn(&self) -> Option<Turn> {
        let (states, input) = self.questions.last()?;
        Some(Turn {
            prompt: rich!(
                "Is {} valid for {}?",
                self.subject.input(*input),
                self.subject.words().set(states)
            ),
            picking: Picking::Nothing,
            buttons: ANSWERS.map(|(verb, label)| button(label, Choice::plain(verb))).to_vec(),
        })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        self.about(self.questions.last().map(|(states, _)| states), focus)
    }

    fn review(&self, focus: &Focus) -> Scene {
        self.last_answered
            .as_ref()
            .map_or_else(|| self.scene(focus), |states| self.about(Some(states), focus))
    }
}
