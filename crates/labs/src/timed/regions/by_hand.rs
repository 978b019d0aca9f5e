//! Regions and zones by hand: a series of questions, each answered on the clock plane.

use model::{ClockIndex, Ratio};
use protocol::{Choice, Rich, Scene, Tone, Turn};
use timed::{Graph, Zone};

use crate::by_hand::{Reply, Task, button, buttons};
use crate::drawing::Focus;
use crate::timed::pictures::identify_graph_edge;
use crate::timed::plane::Plane;
use crate::timed::subject::{Subject, node};
use crate::words::table;

pub(super) struct Question {
    pub prompt: Rich,
    pub answers: Vec<Answer>,
    pub hints: [Rich; 2],
    /// The edge of the determinised automaton that it is about, if any: the index of its source
    /// subset, and its index among that subset's edges.
    pub edge: Option<(usize, usize)>,
    pub illustration: Illustration,
}

pub(super) struct Answer {
    pub label: Rich,
    pub is_right: bool,
    pub reply: Rich,
}

/// What the plane shows once a question has been answered.
#[derive(Default)]
pub(super) struct Illustration {
    pub title: &'static str,
    pub areas: Vec<(Zone, Tone)>,
    pub points: Vec<(Vec<Ratio>, Tone)>,
}

/// Drops those that repeat an earlier one, and puts the rest in an order that gives nothing away.
pub(super) fn distinct(answers: impl IntoIterator<Item = Answer>) -> Vec<Answer> {
    let mut answers: Vec<_> = answers.into_iter().collect();
    answers.sort_by_cached_key(|answer| answer.label.plain());
    answers.dedup_by(|later, first| later.label == first.label);
    answers
}

pub(super) struct Quiz<'a> {
    subject: Subject<'a>,
    graph: &'a Graph,
    plane: Plane<'a>,
    questions: &'a [Question],
    done: usize,
    last_answered: usize,
    /// The question that was last answered rightly.
    illustrated: Option<usize>,
}

impl<'a> Quiz<'a> {
    pub fn new(
        subject: Subject<'a>,
        graph: &'a Graph,
        plane: Plane<'a>,
        questions: &'a [Question],
    ) -> Self {
        Self { subject, graph, plane, questions, done: 0, last_answered: 0, illustrated: None }
    }

    fn about(&self, number: usize) -> Scene {
        let blank = Illustration { title: "The clock plane", ..Illustration::default() };
        let shown = self.illustrated.map_or(&blank, |index| &self.questions[index].illustration);
        let points: Vec<_> =
            shown.points.iter().map(|(values, tone)| (&values[..], *tone)).collect();
        let areas = shown.areas.iter().map(|(zone, tone)| (zone, *tone));
        let edge = self.questions.get(number).or(self.questions.last()).and_then(|one| one.edge);
        let determinised = edge.and_then(|(subset, index)| {
            let transition = identify_graph_edge(self.graph, subset, index);
            let focus = Focus::on(&[node(subset)]).with_keyed_transitions([transition]);
            self.subject.graph_figure(self.graph, &focus)
        });
        let automaton = determinised.or_else(|| self.subject.figure(&Focus::default()));
        let figures = [automaton, self.plane.figure(shown.title.into(), areas, &points)];
        let row = |(clock, &most): (ClockIndex, &u32)| {
            vec![self.subject.words().clock(clock), most.to_string().into()]
        };
        let rows = ClockIndex::range(self.plane.maxima.len()).zip(&self.plane.maxima).map(row);
        let panels = vec![table("constants", "Clocks", &["Clock", "Largest constant"], rows)];
        Scene { panels, ..self.subject.context.scene("", Rich::default(), figures) }
    }

    fn answers(&self) -> impl Iterator<Item = (Choice, &Answer)> {
        let answers = self.questions.get(self.done).into_iter().flat_map(|one| &one.answers);
        (1..).map(|place: u8| Choice::new("answer", [place.to_string()])).zip(answers)
    }
}

impl Task for Quiz<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn opening(&self) -> Reply {
        let caption = "Find each point on the plane before you answer. Past its largest constant, \
                       a clock’s values are not cut any further.";
        Reply::neutral(caption.into(), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (_, answer) = self.answers().find(|(own, _)| own == choice)?;
        let (is_right, caption) = (answer.is_right, answer.reply.clone());
        (self.last_answered, self.illustrated) = (self.done, is_right.then_some(self.done));
        self.done += usize::from(is_right);
        Some(if is_right { Reply::right } else { Reply::wrong }(caption, Focus::default()))
    }

    fn hint(&self, again: bool) -> Reply {
        let hint = self.questions.get(self.done).map(|one| one.hints[usize::from(again)].clone());
        Reply::neutral(hint.unwrap_or_default(), Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        Some(self.answers().find(|(_, answer)| answer.is_right)?.0)
    }

    fn turn(&self) -> Option<Turn> {
        let all = self.answers().map(|(choice, answer)| button(answer.label.clone(), choice));
        Some(buttons(self.questions.get(self.done)?.prompt.clone(), all.collect()))
    }

    fn conceal(&mut self) {
        self.illustrated = None;
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.about(self.done)
    }

    fn review(&self, _: &Focus) -> Scene {
        self.about(self.last_answered)
    }
}
