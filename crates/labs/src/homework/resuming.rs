//! A student's saved work, carried over to the sheet as it is now.

use protocol::{Answer, AnswerStatus, Failure, Feedback, Mode, Posed, ResumedQuestion, Run, Sheet};

use super::SheetService;
use super::goal::Featured;
use super::matching::{Match, match_answers};
use crate::Workbench;

impl SheetService {
    pub fn resume(
        &mut self,
        workbench: &mut Workbench,
        sheet: &Sheet,
        name: &str,
        saved: &[Answer],
        submitted: &[Answer],
    ) -> Result<Vec<ResumedQuestion>, Failure> {
        let questions = self.pose(workbench, sheet, name)?;
        let saved = match_answers(&questions, saved);
        let submitted = match_answers(&questions, submitted);
        let entries = questions.into_iter().zip(saved).zip(submitted);
        Ok(entries.map(|((posed, saved), submitted)| resume(posed, saved, submitted)).collect())
    }
}

fn resume(posed: Posed, saved: Match, submitted: Match) -> ResumedQuestion {
    let mut question = ResumedQuestion::default();
    question.answer = match (submitted, saved) {
        (Match::Current(answer), _) if answer.is_final && !is_revised(&posed, answer) => {
            Answer { is_final: true, ..carry_over(&posed, answer) }
        }
        (_, Match::Current(answer)) => {
            question.is_revised = is_revised(&posed, answer);
            carry_over(&posed, answer)
        }
        (_, Match::Outdated(answer)) if !answer.run.choices.is_empty() => {
            question.is_revised = true;
            question.outdated = Some(answer.clone());
            create_answer(&posed, posed.run.clone())
        }
        _ => create_answer(&posed, posed.run.clone()),
    };
    ResumedQuestion { posed, ..question }
}

/// Whether `answer` is a model for an earlier form of the question. A key of version 1 cannot tell.
fn is_revised(posed: &Posed, answer: &Answer) -> bool {
    posed.run.mode == Mode::Draw && !answer.id.is_empty() && answer.key != posed.key
}

fn create_answer(posed: &Posed, run: Run) -> Answer {
    Answer { id: posed.id.clone(), key: posed.key.clone(), run, ..Answer::default() }
}

fn carry_over(posed: &Posed, answer: &Answer) -> Answer {
    Answer { checked: answer.checked.clone(), ..create_answer(posed, apply_answer(posed, answer)) }
}

/// The run of `posed` with the student's model or moves. Moves keep the feedback mode that they
/// were made in, since that decides what follows a wrong one.
pub(super) fn apply_answer(posed: &Posed, answer: &Answer) -> Run {
    let mut run = posed.run.clone();
    if run.mode == Mode::Draw {
        run.input.source.clone_from(&answer.run.input.source);
        return run;
    }
    run.choices.clone_from(&answer.run.choices);
    let is_begun = answer.is_final || !run.choices.is_empty();
    if is_begun && matches!(answer.run.feedback, Feedback::Counted | Feedback::Withheld) {
        run.feedback = answer.run.feedback;
    }
    run
}

impl Workbench {
    /// `kind` is that of the model that a modelling question asks for.
    pub fn get_status(&mut self, run: &Run, kind: &str) -> AnswerStatus {
        if run.mode != Mode::Draw {
            let score = self.step_of(run, 0).ok().and_then(|shown| shown.score);
            return AnswerStatus {
                is_finished: score.is_some_and(|score| score.finished),
                problem: None,
            };
        }
        let Ok(own) = Featured::read(&run.input.source) else { return AnswerStatus::default() };
        let problem = own.into_kind(kind).err().map(|failure| failure.to_string());
        AnswerStatus { is_finished: problem.is_none(), problem }
    }
}
