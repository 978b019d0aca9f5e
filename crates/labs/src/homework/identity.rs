//! The ids of questions, the keys of tasks and the seeds of variants. All are stored, so none of
//! these functions may ever change its result.

use std::hash::Hasher;

use protocol::{Assignment, Exercise, Feedback, Goal, Run, Sheet};

/// Gives an id to each question that has none, or that of an earlier question.
pub fn assign_ids(mut sheet: Sheet) -> Sheet {
    let ids = compute_ids(&sheet);
    for (question, id) in sheet.questions.iter_mut().zip(ids) {
        question.id = id;
    }
    sheet
}

pub(super) fn compute_ids(sheet: &Sheet) -> Vec<String> {
    let mut counts = rustc_hash::FxHashMap::<String, u32>::default();
    let mut ids = Vec::new();
    for question in &sheet.questions {
        let id = if question.id.is_empty() {
            derive_id(&question.task, sheet.withholds)
        } else {
            question.id.clone()
        };
        let count = *counts.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        ids.push(if count == 1 { id } else { format!("{id}-{count}") });
    }
    ids
}

/// An answer of version 1 has a key and no id. With that key as its id, a question keeps such
/// answers through later corrections.
fn derive_id(task: &Assignment, withholds: bool) -> String {
    match task {
        Assignment::Modelling(goal) => compute_goal_key(&[&goal.given], goal),
        Assignment::Own(run) => {
            let feedback = if withholds { Feedback::Withheld } else { Feedback::Counted };
            compute_run_key(&Run { feedback, ..run.clone() })
        }
        Assignment::Generated { exercise: Exercise { kind, level, seed }, .. } => {
            compute_key([kind.as_str(), &level.to_string(), &seed.to_string()])
        }
    }
}

/// A hash of `texts` and of the requirements of `goal`.
pub(super) fn compute_goal_key(texts: &[&str], goal: &Goal) -> String {
    let to_json = |requirement| serde_json::to_string(requirement).unwrap_or_default();
    let requirements: Vec<_> = goal.requirements.iter().map(to_json).collect();
    compute_key(texts.iter().copied().chain(requirements.iter().map(String::as_str)))
}

pub(super) fn compute_run_key(run: &Run) -> String {
    let task = [
        &*run.input.source,
        run.input.model.as_deref().unwrap_or(""),
        &run.activity,
        if run.feedback == Feedback::Withheld { "withheld" } else { "" },
    ];
    let options = run.options.iter().flat_map(|(name, value)| [name.as_str(), value]);
    compute_key(task.into_iter().chain(options))
}

/// The variant of `exercise` for the student called `name`, whose case and spacing are ignored.
pub(super) fn derive_variant(exercise: &Exercise, name: &str) -> Exercise {
    let name = name.to_lowercase();
    let seed = exercise.seed.to_string();
    let hash = compute_hash(name.split_whitespace().chain([&*seed]));
    Exercise { seed: (hash % 1_000_000_000) as u32, ..exercise.clone() }
}

fn compute_key<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    format!("{:016x}", compute_hash(parts))
}

/// FNV-1a, with a separator that UTF-8 never contains.
fn compute_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(&[0xFF]);
    }
    hasher.finish()
}
