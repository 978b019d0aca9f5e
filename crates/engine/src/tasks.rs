//! The JS package's tasks. They keep nothing: a model is read, worked on and dropped.

use bisim::Quotient;
use formats::Document;
use model::{Budget, Flavour, Model, Probabilistic, Report};
use protocol::{ConvertTask, Failure, Input, QuotientResult, QuotientTask};

use crate::source::Source;

/// Past this many states, a result lists neither classes nor a tree.
pub const MAX_LISTED_STATES: usize = 10_000;

pub fn document(input: Input, source: &mut Source, report: Report) -> Document {
    source.read_document(input, report)
}

/// The text and the other models are dropped before the task asks for its memory.
pub fn read(input: Input, source: &mut Source, report: Report) -> Result<Model, Failure> {
    Ok(read_single_model(input, source, report)?.models.swap_remove(0))
}

fn read_single_model(
    input: Input,
    source: &mut Source,
    report: Report,
) -> Result<Document, Failure> {
    let name = input.model.clone();
    let mut document = document(input, source, report);
    let name = document.model(name.as_deref())?.name().to_owned();
    document.models.retain(|model| model.name() == name);
    document.labels = Vec::new();
    Ok(document)
}

pub fn convert(task: ConvertTask, source: &mut Source, report: Report) -> Result<String, Failure> {
    let document = read_single_model(task.input, source, report)?;
    match &document.models[0] {
        Model::System(system) => formats::write_system(system, task.to, document.silent_label),
        model => formats::write(model, task.to),
    }
}

pub fn system(model: &Model) -> Result<&model::TransitionSystem, Failure> {
    model.system().ok_or_else(|| {
        Failure::new(format!(
            "This task is for kripke and lts models, and {} is neither.",
            model.name()
        ))
    })
}

pub fn budget(factor: Option<f64>, report: Report<'_>) -> Budget<'_> {
    Budget::new((factor.unwrap_or(1.0) * Budget::NORMAL as f64) as u64, report)
}

pub fn quotient(
    task: QuotientTask,
    source: &mut Source,
    report: Report,
) -> Result<QuotientResult, Failure> {
    let document = read_single_model(task.input, source, report)?;
    let system = system(&document.models[0])?;
    let quotient = Quotient::new(system, labs::equivalence(task.equivalence), report);
    let names = |members: &[_]| {
        members.iter().map(|&state| system.state_name(state).into_owned()).collect()
    };
    Ok(QuotientResult {
        states: quotient.system.state_count() as u32,
        transitions: quotient.system.transition_count() as u32,
        classes: (system.state_count() <= MAX_LISTED_STATES)
            .then(|| quotient.classes.blocks().iter().map(names).collect()),
        text: task
            .write
            .map(|format| formats::write_system(&quotient.system, format, document.silent_label))
            .transpose()?,
    })
}

/// The model of this name, or else the first of its kind.
pub fn find<'a>(
    document: &'a Document,
    name: Option<&str>,
    flavour: Flavour,
) -> Result<&'a Probabilistic, Failure> {
    let (named, kind) = (document.model(name)?, format!("{flavour:?}").to_lowercase());
    let mut candidates =
        document.models.iter().filter(|model| name.is_none() || model.name() == named.name());
    candidates
        .find_map(|model| model.probabilistic().filter(|model| model.flavour == flavour))
        .ok_or_else(|| {
            Failure::new(match name {
                Some(name) => {
                    format!("This task needs a model of the kind {kind}, and {name} is of another.")
                }
                None => {
                    format!("This task needs a model of the kind {kind}, and the text has none.")
                }
            })
        })
}
