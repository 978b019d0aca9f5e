//! Marks, computed afresh from a student's moves. The sheet says what each task is; the file
//! supplies only the moves, or the student's own model.

use model::Budget;
use protocol::{
    Answer, Assignment, Failure, Feedback, Goal, HandIn, Link, MAX_KEPT_BYTES, MAX_MOVES,
    MarkResult, MarkTask, Mode, Posed, Question, QuestionMark, Run, Sheet, Shown, counted,
    is_derived_id,
};

use super::goal::{Featured, Specification};
use super::matching::{Match, is_related, match_answers};
use super::resuming::apply_answer;
use super::{RETRY_FACTOR, SheetService};
use crate::Workbench;

/// Of a model's failed checks, no more are run again.
const MAX_CHECKS: usize = 50;

/// What is the same for all questions of a file.
#[derive(Clone, Copy)]
struct Rules {
    /// The share that a step earns after a mistake or a hint.
    credit: f64,
    budget_limit: u64,
    withholds: bool,
}

impl SheetService {
    pub fn mark(
        &mut self,
        workbench: &mut Workbench,
        sheet: &Sheet,
        file: &HandIn,
        task: &MarkTask,
    ) -> Result<MarkResult, Failure> {
        let posed = self.pose(workbench, sheet, &file.name)?;
        let mut matches = match_answers(&posed, &file.answers);
        let other_sheet = (file.sheet != sheet.id).then(|| file.title.clone());
        if other_sheet.is_none() {
            match_by_index(&posed, &file.answers, &mut matches);
        } else if matches.iter().all(|found| matches!(found, Match::Missing)) {
            let title = scene::text::clipped(&file.title);
            return Err(Failure::new(format!("This answers another sheet, “{title}”.")));
        }
        let rules = Rules {
            credit: f64::from(sheet.credit.min(100)) / 100.0,
            budget_limit: (task.budget.unwrap_or(1.0) * Budget::NORMAL as f64) as u64,
            withholds: sheet.withholds,
        };
        let mut questions = Vec::new();
        for ((question, posed), found) in sheet.questions.iter().zip(&posed).zip(matches) {
            if other_sheet.is_some() && !task.accept_other_sheet {
                questions.push(create_pending_mark("For another sheet"));
            } else {
                questions.push(workbench.mark_question(question, posed, found, rules)?);
            }
        }
        let total = round_points(questions.iter().map(|mark| mark.points).sum());
        let (name, time) = (file.name.clone(), file.time.clone());
        Ok(MarkResult { name, time, total, questions, other_sheet })
    }
}

/// A link of version 1 has no ids, so an answer to a task that was corrected in that version has
/// only its index to go by.
fn match_by_index<'a>(questions: &[Posed], answers: &'a [Answer], matches: &mut [Match<'a>]) {
    for ((question, answer), found) in questions.iter().zip(answers).zip(matches) {
        let is_unmatched = (answer.id.is_empty() || is_derived_id(&answer.id))
            && answer.run.mode == question.run.mode
            && !questions.iter().any(|other| other.id == answer.id || is_related(other, answer));
        if !is_unmatched || !matches!(found, Match::Missing) {
            continue;
        }
        let is_model = answer.run.mode == Mode::Draw;
        *found = if is_model { Match::Current(answer) } else { Match::Outdated(answer) };
    }
}

impl Workbench {
    fn mark_question(
        &mut self,
        question: &Question,
        posed: &Posed,
        found: Match,
        rules: Rules,
    ) -> Result<QuestionMark, Failure> {
        let mark = match (found, &question.task) {
            _ if posed.problem.is_some() => create_pending_mark("The question has a mistake"),
            (Match::Missing, _) => {
                let outcome = "Not in the file".to_owned();
                QuestionMark { outcome, is_doubtful: true, ..QuestionMark::default() }
            }
            (Match::Outdated(answer), _) if answer.run.choices.is_empty() => {
                self.mark_moves(&posed.run, rules)?
            }
            (Match::Outdated(answer), _) => self.mark_outdated(answer, question.points, rules),
            (Match::Current(answer), Assignment::Modelling(goal)) => {
                mark_model(goal, posed, answer, rules)?
            }
            (Match::Current(answer), _) => {
                let run = apply_answer(posed, answer);
                let mut mark = self.mark_moves(&run, rules)?;
                if run.feedback != posed.run.feedback && !run.choices.is_empty() {
                    mark.is_doubtful = true;
                    mark.note.get_or_insert_with(|| describe_feedback(run.feedback).to_owned());
                }
                mark
            }
        };
        Ok(QuestionMark { points: round_points(mark.points * question.points), ..mark })
    }

    /// The file's own task cannot be trusted, so its mark is only reported.
    fn mark_outdated(&mut self, answer: &Answer, points: f64, rules: Rules) -> QuestionMark {
        let mut mark =
            create_pending_mark("Answers another variant, or an earlier form of the question");
        if answer.run.input.source.len() <= MAX_KEPT_BYTES
            && let Ok(own) = self.mark_moves(&answer.run, rules)
        {
            let earned = round_points(own.points * points);
            mark.note = Some(format!("On the task in the file, it earns {earned} of {points}."));
            mark = QuestionMark { points: 0.0, outcome: mark.outcome, note: mark.note, ..own };
        }
        QuestionMark { is_pending: true, is_doubtful: true, ..mark }
    }

    /// Its points are a share of 1: how far the student came, times how well they did on the way.
    fn mark_moves(&mut self, run: &Run, rules: Rules) -> Result<QuestionMark, Failure> {
        if run.choices.len() > MAX_MOVES {
            return Ok(create_pending_mark(&format!("Over the limit of {MAX_MOVES} moves")));
        }
        let opening = self.step_of(&Run { choices: Vec::new(), ..run.clone() }, 0)?;
        let step_count = opening.tries.unwrap_or_default().left;
        let shown = self.replay_with_retry(run)?;
        let tries = shown.tries.unwrap_or_default();
        let score = shown.score.unwrap_or_default();
        let progress =
            f64::from(step_count.saturating_sub(tries.left)) / f64::from(step_count.max(1));
        let accuracy = (f64::from(tries.first) + rules.credit * f64::from(tries.late))
            / f64::from(tries.steps.max(1));
        let outcome = match score {
            _ if shown.notice.is_some() => "A move does not fit the model",
            _ if run.choices.is_empty() => "Not answered",
            _ if score.revealed => "Gave up",
            _ if !score.finished => "Unfinished",
            _ if tries.first + tries.late == tries.steps => "Solved",
            _ => "Answered, with mistakes",
        };
        let feedback =
            if run.feedback == Feedback::Withheld { Feedback::Released } else { run.feedback };
        let mut mark = QuestionMark {
            points: progress * accuracy,
            outcome: outcome.to_owned(),
            is_finished: score.finished,
            is_doubtful: shown.notice.is_some(),
            steps: tries.steps + tries.left,
            first_tries: tries.first,
            mistakes: score.mistakes,
            hints: score.hints,
            fragment: Some(write_fragment(Run { feedback, ..run.clone() })),
            ..QuestionMark::default()
        };
        if shown.undecided_count > 0 {
            let moves = counted(shown.undecided_count as usize, "move");
            let percent = (mark.points * 100.0).round();
            mark.note = Some(format!("The budget ran out on {moves}. The others earn {percent}%."));
            mark.outcome = "Undecided".to_owned();
            mark = QuestionMark { points: 0.0, is_pending: true, is_doubtful: true, ..mark };
        }
        Ok(mark)
    }

    /// Replays again under a larger budget if the first left a move unchecked.
    fn replay_with_retry(&mut self, run: &Run) -> Result<Shown, Failure> {
        let shown = self.step_of(run, 0)?;
        if shown.undecided_count == 0 || run.options.contains_key("budget") {
            return Ok(shown);
        }
        let mut retry = run.clone();
        retry.options.insert("budget".to_owned(), RETRY_FACTOR.to_string());
        self.step_of(&retry, 0)
    }
}

fn describe_feedback(feedback: Feedback) -> &'static str {
    if feedback == Feedback::Withheld {
        "Answered while feedback was withheld."
    } else {
        "Answered with feedback after each move."
    }
}

/// All or nothing, since a model that does nothing meets many a single requirement.
fn mark_model(
    goal: &Goal,
    posed: &Posed,
    answer: &Answer,
    rules: Rules,
) -> Result<QuestionMark, Failure> {
    let specification = Specification::read(goal)?;
    let read = |text: &str| specification.check_kind(Featured::read(text)?);
    let source = &answer.run.input.source;
    let findings =
        read(source).map(|own| specification.check_all(&own, rules.budget_limit, &|_| {}));
    let checked = answer.checked.iter().take(MAX_CHECKS).filter_map(|text| read(text).ok());
    let mistakes = checked.filter(|model| specification.has_violation(model)).count() as u32;
    let is_begun = *source != posed.run.input.source;
    let mut mark = QuestionMark {
        is_finished: findings.is_ok() && is_begun,
        steps: 1,
        mistakes,
        ..QuestionMark::default()
    };
    if rules.withholds && mistakes > 0 {
        mark.is_doubtful = true;
        mark.note = Some("Failed a check before feedback was withheld.".to_owned());
    }
    if source.len() <= MAX_KEPT_BYTES {
        mark.fragment = Some(write_fragment(apply_answer(posed, answer)));
    }
    let outcome = match findings {
        Ok(findings) if findings.iter().all(|finding| finding.is_met == Some(true)) => {
            mark.points = if mistakes == 0 { 1.0 } else { rules.credit };
            mark.first_tries = u32::from(mistakes == 0);
            "Solved"
        }
        _ if !is_begun => "Not answered",
        Err(_) => "The model has errors",
        Ok(findings) if findings.iter().any(|finding| finding.is_met == Some(false)) => {
            "Misses a requirement"
        }
        Ok(findings) => {
            let undecided = (1..).zip(findings).filter(|(_, finding)| finding.is_met.is_none());
            let notes: Vec<_> = undecided
                .map(|(number, finding)| {
                    format!("Requirement {number}: {}", finding.reason.plain())
                })
                .collect();
            mark.note = Some(notes.join(" "));
            mark.is_pending = true;
            mark.is_doubtful = true;
            "Undecided"
        }
    };
    Ok(QuestionMark { outcome: outcome.to_owned(), ..mark })
}

fn create_pending_mark(outcome: &str) -> QuestionMark {
    let outcome = outcome.to_owned();
    QuestionMark { outcome, is_doubtful: true, is_pending: true, ..QuestionMark::default() }
}

fn write_fragment(run: Run) -> String {
    formats::link::write(&Link { run, ..Link::default() })
}

/// To two decimal places. Adding 0 turns the -0 of an empty sum into 0.
fn round_points(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}
