//! The links of a sheet: the lecturer's complete copy, and the copies for students.

use formats::link::write_sheet;
use formats::text::strip_comments;
use model::Model;
use protocol::{
    Assignment, Audience, Failure, Feedback, Format, Goal, Input, Publication, Question,
    Requirement, Run, Sheet,
};

use super::goal::{Featured, Specification};
use super::matching::has_same_models;
use super::reduction::reduce_model;
use super::{CachedTask, SheetService};
use crate::Workbench;

/// A task as students may have it.
pub(super) struct PublicTask {
    /// Without a hidden model.
    task: Assignment,
    hidden_model: HiddenModel,
}

/// What feedback on a student's model needs of a given model that they do not see.
enum HiddenModel {
    Unneeded,
    Reduced(String),
    TooLarge,
}

impl SheetService {
    pub fn publish(
        &mut self,
        workbench: &mut Workbench,
        sheet: &Sheet,
    ) -> Result<Publication, Failure> {
        let mut publication =
            Publication { questions: self.pose(workbench, sheet, "")?, ..Publication::default() };
        let write_link = |audience| {
            let entries = sheet.questions.iter().zip(&publication.questions).zip(&self.cache);
            let questions = entries.map(|((question, posed), entry)| Question {
                id: posed.id.clone(),
                task: entry.select_task(audience, sheet.withholds),
                ..question.clone()
            });
            write_sheet(&Sheet { questions: questions.collect(), audience, ..sheet.clone() })
        };
        publication.lecturer_link = write_link(Audience::Lecturer);
        publication.student_link = write_link(Audience::Students);
        publication.feedback_link = sheet.withholds.then(|| write_link(Audience::Feedback));
        for (number, entry) in (1..).zip(&self.cache) {
            match entry.get_public().hidden_model {
                HiddenModel::Unneeded => {}
                HiddenModel::Reduced(_) => publication.included_models.push(number),
                HiddenModel::TooLarge => publication.oversized_models.push(number),
            }
        }
        for (posed, entry) in publication.questions.iter_mut().zip(&self.cache) {
            let find_obstacle = || workbench.find_paper_obstacle(&posed.run);
            if let Some(reason) = entry.paper_obstacle.get_or_init(find_obstacle) {
                posed.remark = Some(format!("This question cannot be answered on paper. {reason}"));
            }
        }
        Ok(publication)
    }
}

impl CachedTask {
    fn select_task(&self, audience: Audience, withholds: bool) -> Assignment {
        if audience == Audience::Lecturer {
            return self.freeze();
        }
        let PublicTask { task, hidden_model } = self.get_public();
        let gives_feedback = !withholds || audience == Audience::Feedback;
        match (task, hidden_model) {
            (Assignment::Modelling(goal), HiddenModel::Reduced(text)) if gives_feedback => {
                Assignment::Modelling(Goal { given: text.clone(), ..goal.clone() })
            }
            _ => task.clone(),
        }
    }

    /// The task, with the text of an exercise that is the same for all.
    fn freeze(&self) -> Assignment {
        let mut task = self.task.clone();
        if let Assignment::Generated { varies: false, frozen: frozen @ None, .. } = &mut task
            && self.posed.problem.is_none()
        {
            *frozen = Some(Run { feedback: Feedback::Free, ..self.posed.run.clone() });
        }
        task
    }

    fn get_public(&self) -> &PublicTask {
        self.public.get_or_init(|| {
            let task = match &self.task {
                Assignment::Modelling(goal) => return publish_goal(goal, &self.posed.run.input),
                Assignment::Own(run) => Assignment::Own(Run {
                    input: remove_comments(&run.input),
                    choices: Vec::new(),
                    ..run.clone()
                }),
                Assignment::Generated { .. } => self.freeze(),
            };
            PublicTask { task, hidden_model: HiddenModel::Unneeded }
        })
    }
}

/// A lecturer's comments may give the answer away.
fn remove_comments(input: &Input) -> Input {
    if input.format != Format::Model {
        return input.clone();
    }
    let stripped = Input { source: strip_comments(&input.source), ..input.clone() };
    if has_same_models(input, &stripped) { stripped } else { input.clone() }
}

fn publish_goal(goal: &Goal, start: &Input) -> PublicTask {
    let mut public = Goal {
        shows_given: goal.shows_given,
        requirements: goal.requirements.clone(),
        start: start.source.clone(),
        ..Goal::default()
    };
    let mut hidden_model = HiddenModel::Unneeded;
    if let Ok(Specification { mut summary, given: Some(given), .. }) = Specification::read(goal) {
        summary.labels.retain(|label| is_mentioned(goal, label));
        summary.actions.retain(|action| is_mentioned(goal, action));
        public.summary = Some(Box::new(summary));
        if goal.shows_given {
            public.given = isolate_model(&goal.given, &given);
        } else {
            hidden_model = hide_model(goal, &given);
        }
    }
    PublicTask { task: Assignment::Modelling(public), hidden_model }
}

/// Whether a formula may refer to `name`. Its words are compared one by one, since a formula may
/// space or order the parts of an action differently.
fn is_mentioned(goal: &Goal, name: &str) -> bool {
    goal.requirements.iter().any(|requirement| {
        let Requirement::Formula(formula) = requirement else { return false };
        let formula = formats::normalize(formula);
        name.split(|c: char| !c.is_alphanumeric()).all(|word| formula.contains(word))
    })
}

/// The text of `model` without the comments and the other models of `source`.
pub(super) fn isolate_model(source: &str, model: &Model) -> String {
    let input = Input { source: source.to_owned(), ..Input::default() };
    let model_count = formats::read(source.as_bytes(), &input, &|_| {}).models.len();
    if model_count > 1
        && let Some(text) = write_readable(model)
    {
        return text;
    }
    remove_comments(&input).source
}

fn hide_model(goal: &Goal, given: &Model) -> HiddenModel {
    let mut relations = Vec::new();
    for requirement in &goal.requirements {
        if let Requirement::Equivalent { relation, .. } = requirement {
            relations.push(relation.as_str());
        }
    }
    if relations.is_empty() {
        return HiddenModel::Unneeded;
    }
    write_readable(&reduce_model(given, &relations))
        .map_or(HiddenModel::TooLarge, HiddenModel::Reduced)
}

/// `None` if the text is over the limit of a sheet, as a composed model's may be.
fn write_readable(model: &Model) -> Option<String> {
    formats::write(model, Format::Model).ok().filter(|text| Featured::read(text).is_ok())
}
