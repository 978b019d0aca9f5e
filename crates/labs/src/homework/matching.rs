//! Finds a student's answer to each question, on a sheet that may have been corrected since.

use formats::text::strip_layout;
use model::Model;
use protocol::{Answer, Input, Mode, Posed, Run};

use super::check_source_size;

/// A file has one answer for each question, so further ones are never compared.
const MAX_ANSWERS: usize = 2000;

#[derive(Clone, Copy)]
pub(super) enum Match<'a> {
    /// A model, which applies to any form of its question, or moves on the task as it is now.
    Current(&'a Answer),
    /// An answer, perhaps without moves, to an earlier form of the task or to another variant.
    Outdated(&'a Answer),
    Missing,
}

/// Returns a match for each of `questions`. Of several answers to one, the first is taken.
pub(super) fn match_answers<'a>(questions: &[Posed], answers: &'a [Answer]) -> Vec<Match<'a>> {
    let answers = &answers[..answers.len().min(MAX_ANSWERS)];
    let is_unassigned = |answer: &&Answer| questions.iter().all(|posed| posed.id != answer.id);
    let unassigned: Vec<_> = answers.iter().filter(is_unassigned).collect();
    let mut matches = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let own = answers.iter().filter(|answer| answer.id == question.id);
        // Equal questions of version 1 have one key, and only the index tells their answers apart.
        let others = answers.get(index).filter(is_unassigned).into_iter();
        let others = others.chain(unassigned.iter().copied());
        let candidates = own.chain(others.filter(|answer| is_related(question, answer)));
        matches.push(select_answer(question, candidates));
    }
    matches
}

/// Whether `answer`, which has the id of no question, belongs to `question` by its content.
pub(super) fn is_related(question: &Posed, answer: &Answer) -> bool {
    let derived_id = question.id.split('-').next();
    answer.key == question.key
        || answer.id.is_empty() && derived_id == Some(&answer.key)
        || has_same_settings(&question.run, &answer.run)
            && question.run.mode == Mode::Do
            && strip_layout(&question.run.input.source) == strip_layout(&answer.run.input.source)
}

fn select_answer<'a>(question: &Posed, candidates: impl Iterator<Item = &'a Answer>) -> Match<'a> {
    let mut result = Match::Missing;
    for answer in candidates {
        if question.run.mode == Mode::Draw
            || answer.key == question.key
            || is_same_task(&question.run, &answer.run)
        {
            return Match::Current(answer);
        }
        if !matches!(result, Match::Outdated(first) if !first.run.choices.is_empty()) {
            result = Match::Outdated(answer);
        }
    }
    result
}

fn has_same_settings(first: &Run, second: &Run) -> bool {
    first.activity == second.activity
        && first.options == second.options
        && first.input.model == second.input.model
}

fn is_same_task(first: &Run, second: &Run) -> bool {
    has_same_settings(first, second) && has_same_models(&first.input, &second.input)
}

/// Whether both inputs read as the same models, apart from where their states are drawn.
pub(super) fn has_same_models(first: &Input, second: &Input) -> bool {
    first == second || read_unpinned(first) == read_unpinned(second)
}

fn read_unpinned(input: &Input) -> Vec<Model> {
    if check_source_size(&input.source).is_err() {
        return Vec::new();
    }
    let mut models = formats::read(input.source.as_bytes(), input, &|_| {}).models;
    for model in &mut models {
        match model {
            Model::System(system) => system.pins.clear(),
            Model::Machine(machine) => machine.pins.clear(),
            Model::Probabilistic(model) => model.system.pins.clear(),
            Model::Timed(model) => model.system.pins.clear(),
        }
    }
    models
}
