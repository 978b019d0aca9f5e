//! What a topic provides.

use std::collections::BTreeMap;

use model::random::Random;
use model::{Budget, Model};
use protocol::{Catalogue, Entry, Exercise, Failure, Input, Mode, Rich, Run, Shown, Standing};

use crate::TOPICS;
use crate::context::Context;
use crate::obstacle::Obstacle;

pub(crate) struct Topic {
    pub id: &'static str,
    pub title: &'static str,
    pub citations: &'static [&'static str],
    pub template: &'static str,
    pub accepts: fn(&Model) -> bool,
    /// Whether an activity, by its id, is for this one of the models that the topic accepts.
    pub suits: fn(&str, &Model) -> bool,
    pub activities: &'static [Activity],
    /// Those that keep their value from one activity to the next.
    pub shared_options: &'static [&'static str],
    /// The options whose value is the name of a model.
    pub model_options: &'static [&'static str],
    /// Returns the option values that a model's text declares.
    pub get_declared_options: fn(&Model) -> Options,
    /// The ids of the activities that compare the selected model with another.
    pub comparisons: &'static [&'static str],
    pub exercises: &'static [ExerciseKind],
    pub examples: &'static [Example],
    /// For modelling questions.
    pub relations: &'static [Relation],
    /// The text of a file that one of the topic's scenes offers.
    pub download: fn(&Context, &str) -> Result<String, Failure>,
    /// Runs one of the batches that a scene asks for, given the run's options.
    pub batch: Option<fn(&Options, u32) -> Vec<u32>>,
    /// Answers a lesson's question about a model, such as `classes stutter`.
    pub fact: fn(&Context, &[&str]) -> Option<String>,
}

pub(crate) type Options = BTreeMap<String, String>;

/// An id, a title and a summary.
pub(crate) type Heading = [&'static str; 3];

pub(crate) struct Activity {
    pub heading: Heading,
    pub show: fn(&Context) -> Shown,
}

pub(crate) struct ExerciseKind {
    pub heading: Heading,
    /// Where it is done.
    pub activity: &'static str,
    /// One try at a level from 1 to 3. Nothing, if what was drawn would teach too little.
    pub draw: fn(&mut Random, u8) -> Option<Drawn>,
}

/// An equivalence that a student's model can be held to.
pub(crate) struct Relation {
    pub id: &'static str,
    /// For a model that the topic accepts: its name in a sentence, or nothing if it does not apply.
    pub phrase: fn(&Model) -> Option<&'static str>,
    pub difference: Difference,
}

/// What tells the student's model, which comes first, from the given one. Nothing, if they are equivalent.
type Difference = fn([&Model; 2], &mut Budget) -> Result<Option<Rich>, Obstacle>;

pub(crate) struct Drawn {
    pub text: String,
    pub options: Vec<(&'static str, String)>,
}

pub(crate) struct Example {
    pub heading: Heading,
    pub figure: Option<&'static str>,
    pub standing: Standing,
    pub activity: &'static str,
    pub text: &'static str,
}

/// The example whose text is `public/examples/TOPIC/ID.model`.
macro_rules! example {
    ($topic:literal, $id:literal, $title:literal, $figure:expr, $standing:expr, $activity:literal, $summary:literal) => {
        Example {
            heading: [$id, $title, $summary],
            figure: $figure,
            standing: $standing,
            activity: concat!($topic, "/", $activity),
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../../public/examples/",
                $topic,
                "/",
                $id,
                ".model"
            )),
        }
    };
}
pub(crate) use example;

/// Each activity is a module with a function `show`.
macro_rules! activities {
    ($topic:literal: $($id:ident, $title:literal, $summary:literal;)*) => {
        &[$(Activity { heading: [concat!($topic, "/", stringify!($id)), $title, $summary], show: $id::show }),*]
    };
}
pub(crate) use activities;

impl Example {
    pub fn run(&self) -> Run {
        let input = Input { source: self.text.to_owned(), ..Input::default() };
        Run { input, activity: self.activity.to_owned(), ..Run::default() }
    }
}

fn find<T>(
    what: &str,
    id: &str,
    list: fn(&'static Topic) -> &'static [T],
    heading: fn(&T) -> Heading,
) -> Result<(&'static Topic, &'static T), Failure> {
    let all =
        || TOPICS.into_iter().flat_map(|topic| list(topic).iter().map(move |one| (topic, one)));
    all().find(|(_, one)| heading(one)[0] == id).ok_or_else(|| {
        let ids: Vec<_> = all().map(|(_, one)| heading(one)[0]).collect();
        Failure::new(format!("There is no {what} “{id}”. Choose from {}.", ids.join(", ")))
    })
}

pub(crate) fn activity(id: &str) -> Result<(&'static Topic, &'static Activity), Failure> {
    find("activity", id, |topic| topic.activities, |one| one.heading)
}

impl Topic {
    pub fn offers(&self, activity: &Activity, model: &Model) -> bool {
        (self.accepts)(model) && (self.suits)(activity.heading[0], model)
    }
}

/// The activity, or if it is for another kind of model, the first that is not.
pub(crate) fn suited(
    id: &str,
    model: &Model,
) -> Result<(&'static Topic, &'static Activity), Failure> {
    let all =
        TOPICS.into_iter().flat_map(|topic| topic.activities.iter().map(move |one| (topic, one)));
    let suitable =
        std::iter::once(activity(id)?).chain(all).find(|(topic, one)| topic.offers(one, model));
    suitable.ok_or_else(|| Failure::new("No activity is for this kind of model."))
}

pub fn batch(id: &str, options: &Options, index: u32) -> Result<Vec<u32>, Failure> {
    let batch =
        activity(id)?.0.batch.ok_or_else(|| Failure::new("This activity has no batches."))?;
    Ok(batch(options, index))
}

pub(crate) fn find_example(id: &str) -> Result<&'static Example, Failure> {
    Ok(find("example", id, |topic| topic.examples, |one| one.heading)?.1)
}

pub(crate) fn exercise_kind(id: &str) -> Result<&'static ExerciseKind, Failure> {
    Ok(find("exercise", id, |topic| topic.exercises, |one| one.heading)?.1)
}

/// The same exercise always gives the same run.
pub(crate) fn generate(exercise: &Exercise) -> Result<Run, Failure> {
    const MAX_TRIES: usize = 200_000;
    let kind = exercise_kind(&exercise.kind)?;
    if !(1..=3).contains(&exercise.level) {
        return Err(Failure::new("An exercise's level is 1, 2 or 3."));
    }
    let mut random = Random::new(u64::from(exercise.level) << 32 | u64::from(exercise.seed));
    let drawn = (0..MAX_TRIES).find_map(|_| (kind.draw)(&mut random, exercise.level));
    let drawn = drawn.ok_or_else(|| Failure::new("This seed gives no exercise. Try another."))?;
    Ok(Run {
        input: Input { source: drawn.text, ..Input::default() },
        activity: kind.activity.to_owned(),
        mode: Mode::Do,
        options: drawn.options.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        ..Run::default()
    })
}

/// The answer of the first topic that understands the question.
pub(crate) fn fact(context: &Context, question: &[&str]) -> Option<String> {
    TOPICS.into_iter().find_map(|topic| (topic.fact)(context, question))
}

pub fn catalogue() -> Catalogue {
    let entry = |heading: Heading| {
        let [id, title, summary] = heading.map(str::to_owned);
        Entry { id, title, summary }
    };
    let example = |example: &Example| {
        let Entry { id, title, summary } = entry(example.heading);
        let (figure, standing) = (example.figure.map(str::to_owned), example.standing);
        protocol::Example { id, title, figure, standing, summary, run: example.run() }
    };
    let topic = |topic: &Topic| protocol::Topic {
        id: topic.id.to_owned(),
        title: topic.title.to_owned(),
        citations: topic.citations.iter().map(|&citation| citation.to_owned()).collect(),
        template: topic.template.to_owned(),
        activities: topic.activities.iter().map(|one| entry(one.heading)).collect(),
        shared_options: topic.shared_options.iter().map(|&name| name.to_owned()).collect(),
        comparisons: topic.comparisons.iter().map(|&id| id.to_owned()).collect(),
        exercises: topic.exercises.iter().map(|one| entry(one.heading)).collect(),
        tasks: topic.exercises.iter().map(|kind| kind.activity.to_owned()).collect(),
        examples: topic.examples.iter().map(example).collect(),
    };
    Catalogue { topics: TOPICS.into_iter().map(topic).collect() }
}

/// The models of a generated text, if there is nothing to say against it.
pub(crate) fn read_clean(text: &str) -> Option<Vec<Model>> {
    let document = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {});
    document.diagnostics.is_empty().then_some(document.models)
}
