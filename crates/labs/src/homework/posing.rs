//! A question's task as one student gets it, with the reason if it cannot be set.

use model::{Budget, Model};
use protocol::{
    Assignment, Control, ControlKind, Failure, Feedback, Goal, Input, Link, Mode, Posed, Run, Shown,
};

use super::check_source_size;
use super::goal::{Featured, Specification, Verdict, is_solved, solution, write_starting_text};
use super::identity::{compute_run_key, derive_variant};
use super::publishing::isolate_model;
use crate::{Workbench, topic};

impl Workbench {
    pub(super) fn pose_task(
        &mut self,
        task: &Assignment,
        feedback: Feedback,
        name: &str,
    ) -> Result<Posed, Failure> {
        let (title, run) = match task {
            Assignment::Modelling(goal) => return self.pose_goal(goal),
            Assignment::Own(run) => (topic::activity(&run.activity)?.1.heading[1], run.clone()),
            Assignment::Generated { exercise, varies, frozen } => {
                let run = match (varies, frozen) {
                    (true, _) => topic::generate(&derive_variant(exercise, name))?,
                    (false, Some(run)) => run.clone(),
                    (false, None) => topic::generate(exercise)?,
                };
                (topic::exercise_kind(&exercise.kind)?.heading[1], run)
            }
        };
        let run = Run { mode: Mode::Do, feedback, choices: Vec::new(), tally: Vec::new(), ..run };
        let opening = self.show_opening(&run);
        let is_own = matches!(task, Assignment::Own(_));
        let settings: Vec<_> = opening
            .iter()
            .flat_map(|shown| &shown.controls)
            .filter(|control| is_own || control.name == "equivalence")
            .filter_map(describe_setting)
            .collect();
        Ok(Posed {
            key: compute_run_key(&run),
            title: title.to_owned(),
            settings: settings.join(" "),
            problem: opening.err().map(|failure| failure.to_string()),
            run,
            ..Posed::default()
        })
    }

    /// Fails unless `run` has a step to mark.
    fn show_opening(&mut self, run: &Run) -> Result<Shown, Failure> {
        check_source_size(&run.input.source)?;
        let shown = self.step_of(run, 0)?;
        match shown.tries {
            Some(tries) if tries.left > 0 => Ok(shown),
            Some(_) => Err(Failure::new(
                "On this model, this task has no right answer to mark. Choose another task or \
                 model.",
            )),
            None => Err(Failure::new(format!(
                "There is nothing to do by hand here. {}",
                shown.scene.caption.plain()
            ))),
        }
    }

    pub(super) fn step_of(&mut self, run: &Run, step: u32) -> Result<Shown, Failure> {
        let frame =
            self.show(&Link { run: run.clone(), step, ..Link::default() }, false, &|_| {})?;
        let errors: Vec<_> = frame
            .diagnostics
            .into_iter()
            .filter(|diagnostic| diagnostic.is_error())
            .take(1)
            .collect();
        match frame.shown {
            Some(_) if frame.activity != run.activity => {
                Err(Failure::new("This task is for another kind of model."))
            }
            Some(shown) if errors.is_empty() => Ok(shown),
            _ => Err(Failure(errors)),
        }
    }

    fn pose_goal(&mut self, goal: &Goal) -> Result<Posed, Failure> {
        let specification = Specification::read(goal)?;
        let Specification { summary, given, .. } = &specification;
        let source = write_starting_text(goal, &summary.kind, given.as_ref());
        let mut posed = Posed {
            key: summary.key.clone(),
            title: "Build a model".to_owned(),
            kind: summary.kind.clone(),
            relations: summary.relations.clone(),
            ..Posed::default()
        };
        match specification.describe_requirements() {
            Ok(requirements) => posed.requirements = requirements,
            Err(failure) => posed.problem = Some(failure.to_string()),
        }
        // A copy for students has passed these checks, and lacks the texts to repeat them.
        if goal.summary.is_none() && posed.problem.is_none() {
            posed.problem = validate(&specification).err().map(|failure| failure.to_string());
            posed.remark = find_remark(goal, &source).map(str::to_owned);
        }
        if goal.shows_given
            && let Some(given) = given
        {
            let model = Some(given.name().to_owned());
            let input = Input { source: goal.given.clone(), model, ..Input::default() };
            match self.board(&input) {
                Ok(board) => posed.given = Some(board.figure().picture),
                Err(_) => posed.given_text = Some(isolate_model(&goal.given, given)),
            }
        }
        posed.run = Run {
            input: Input { source, ..Input::default() },
            activity: summary.activity.clone(),
            mode: Mode::Draw,
            ..Run::default()
        };
        Ok(posed)
    }
}

/// Such as "Bisimulation: Strong."
fn describe_setting(control: &Control) -> Option<String> {
    let ControlKind::Select(choices) = &control.kind else { return None };
    let (_, title) = choices.iter().find(|(value, _)| *value == control.value)?;
    Some(format!("{}: {title}.", control.label))
}

fn validate(specification: &Specification) -> Result<(), Failure> {
    let goal = specification.goal;
    check_source_size(&goal.start)?;
    check_source_size(&goal.solution)?;
    if goal.requirements.is_empty() {
        return Err(Failure::new("Add a requirement."));
    }
    let solution = Featured::read(&goal.solution).and_then(|own| specification.check_kind(own));
    for (number, requirement) in (1..).zip(&goal.requirements) {
        let find_fault =
            |model| match specification.check(model, requirement, &mut Budget::normal()) {
                Verdict::Undecidable(reason) => Some(reason.plain()),
                _ => None,
            };
        let Some(fault) = specification.given.as_ref().and_then(find_fault) else { continue };
        // The given model need not be an answer, so a requirement may apply to the solution alone.
        if !solution.as_ref().is_ok_and(|model| find_fault(model).is_none()) {
            return Err(Failure::new(format!("Requirement {number}: {fault}")));
        }
    }
    let is_wrong = |model: &Model| specification.has_violation(model);
    if !goal.solution.trim().is_empty() && solution.as_ref().map_or(true, is_wrong) {
        return Err(Failure::new("Your solution does not meet the requirements."));
    }
    Ok(())
}

fn find_remark(goal: &Goal, start: &str) -> Option<&'static str> {
    if is_solved(goal, start) {
        Some("The text that students start from is a right answer already.")
    } else if goal.shows_given && is_solved(goal, &goal.given) {
        Some(
            "A copy of the given model is a right answer. Hide it, or add a requirement that it \
             does not meet.",
        )
    } else if solution(goal).is_some() {
        None
    } else if goal.solution.trim().is_empty() {
        Some(
            "No right answer is known. Add your solution, to be sure that there is one and to \
             have it printed.",
        )
    } else {
        Some("The engine cannot decide whether your solution is right, so marks may be pending.")
    }
}
