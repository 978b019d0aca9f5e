//! Problem sheets: how a question becomes one student's task, its marks, and its form on paper.

mod goal;
mod identity;
mod marking;
mod matching;
mod paper;
mod posing;
mod publishing;
mod reduction;
mod resuming;

use std::cell::OnceCell;
use std::rc::Rc;

use protocol::{Assignment, Failure, Feedback, MAX_KEPT_BYTES, MAX_QUESTIONS, Posed, Sheet};

use crate::Workbench;
pub use goal::judge;
pub use identity::assign_ids;
use publishing::PublicTask;

/// The budget of a retry, as a multiple of the first. A unit may be a byte that is kept, so a much
/// larger one could exhaust the memory of wasm.
const RETRY_FACTOR: u64 = 3;

/// Answers the requests about sheets. It holds only a cache of the last sheet's tasks, so that an
/// edit of one question, or another student's file, does not cost all the others again.
#[derive(Default)]
pub struct SheetService {
    cache: Vec<Rc<CachedTask>>,
}

struct CachedTask {
    task: Assignment,
    feedback: Feedback,
    /// Empty unless the task varies with the student's name.
    name: String,
    /// Without its id, since equal tasks share an entry.
    posed: Posed,
    /// Only the editor needs these.
    public: OnceCell<PublicTask>,
    paper_obstacle: OnceCell<Option<String>>,
}

impl SheetService {
    /// Returns the questions of `sheet` as the student called `name` gets them.
    fn pose(
        &mut self,
        workbench: &mut Workbench,
        sheet: &Sheet,
        name: &str,
    ) -> Result<Vec<Posed>, Failure> {
        let count = sheet.questions.len();
        if count > MAX_QUESTIONS {
            let message =
                format!("This sheet has {count} questions; the limit is {MAX_QUESTIONS}.");
            return Err(Failure::new(message));
        }
        let feedback = if sheet.withholds { Feedback::Withheld } else { Feedback::Counted };
        let tasks = sheet.questions.iter().map(|question| &question.task);
        self.cache = tasks.map(|task| self.get_or_pose(workbench, task, feedback, name)).collect();
        let entries = self.cache.iter().zip(identity::compute_ids(sheet));
        Ok(entries.map(|(entry, id)| Posed { id, ..entry.posed.clone() }).collect())
    }

    fn get_or_pose(
        &self,
        workbench: &mut Workbench,
        task: &Assignment,
        feedback: Feedback,
        name: &str,
    ) -> Rc<CachedTask> {
        let varies = matches!(task, Assignment::Generated { varies: true, .. });
        let name = if varies { name } else { "" };
        let is_same = |entry: &&Rc<CachedTask>| {
            entry.feedback == feedback && entry.name == name && entry.task == *task
        };
        if let Some(entry) = self.cache.iter().find(is_same) {
            return entry.clone();
        }
        let posed = workbench.pose_task(task, feedback, name).unwrap_or_else(|failure| Posed {
            problem: Some(failure.to_string()),
            ..Posed::default()
        });
        Rc::new(CachedTask {
            task: task.clone(),
            feedback,
            name: name.to_owned(),
            posed,
            public: OnceCell::new(),
            paper_obstacle: OnceCell::new(),
        })
    }
}

/// Returns an error if `source` is longer than `MAX_KEPT_BYTES`.
fn check_source_size(source: &str) -> Result<(), Failure> {
    if source.len() > MAX_KEPT_BYTES {
        let limit = MAX_KEPT_BYTES / 1000;
        return Err(Failure::new(format!("A model on a sheet may have {limit} kB at most.")));
    }
    Ok(())
}
