//! One student's work on one sheet, as the page holds it.

use protocol::{
    Answer, Audience, Failure, Feedback, HandIn, Mode, Request, ResumedQuestion, Sheet,
    is_derived_id,
};

use super::records::{Records, SUBMISSION_TIME, Snapshot, create_submission};
use crate::homework::slug;
use crate::{host, storage};

#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub sheet: Sheet,
    /// Empty while nobody is signed in.
    pub name: String,
    pub questions: Vec<ResumedQuestion>,
    /// The last handed-in file. No correction of the sheet changes it.
    pub submission: Option<HandIn>,
    /// Whether an answer has changed since the last handing in.
    pub has_new_answers: bool,
}

impl Work {
    pub async fn load(sheet: Sheet, name: String) -> Result<Self, Failure> {
        let records = Records::new(sheet.id, &name);
        migrate_submission(&sheet, &name).await?;
        loop {
            let snapshot = records.read();
            let questions = host::ask(&build_request(&sheet, &name, &snapshot)).await?;
            // A move may have been stored while the engine was working.
            if records.read() != snapshot {
                continue;
            }
            let Snapshot { answers, submission } = snapshot;
            let has_new_answers = answers.first().is_some_and(|newest| {
                submission.as_ref().is_none_or(|file| newest.time > file.time)
            });
            return Ok(Self { sheet, name, questions, submission, has_new_answers });
        }
    }

    pub fn get_records(&self) -> Records {
        Records::new(self.sheet.id, &self.name)
    }

    /// Returns whether `answer` was stored.
    #[must_use]
    pub fn record_answer(&mut self, index: usize, answer: Answer) -> bool {
        let label = format!("question {} of “{}”", index + 1, self.sheet.title);
        let is_stored = self.get_records().write_answer(&answer, label);
        self.questions[index].answer = answer;
        self.has_new_answers = true;
        is_stored
    }

    /// Makes the file, and closes the questions whose feedback is withheld. Returns whether the
    /// file was stored.
    #[must_use]
    pub fn hand_in(&mut self) -> bool {
        let mut answers = Vec::new();
        for question in &mut self.questions {
            match &question.outdated {
                Some(outdated) if !is_begun(question) => {
                    answers.push(Answer { id: question.posed.id.clone(), ..outdated.clone() });
                }
                _ => {
                    question.answer.is_final |= is_withheld(&self.sheet, &question.answer);
                    answers.push(question.answer.clone());
                }
            }
        }
        let submission = create_submission(&self.sheet, &self.name, host::now(), answers);
        let is_stored = self.get_records().write_submission(&submission);
        self.submission = Some(submission);
        self.has_new_answers = false;
        is_stored
    }

    /// Whether handing in would close a question.
    pub fn has_withheld_answers(&self) -> bool {
        let mut answers = self.questions.iter().map(|question| &question.answer);
        answers.any(|answer| !answer.is_final && is_withheld(&self.sheet, answer))
    }

    pub fn is_closed(&self) -> bool {
        self.questions.iter().all(|question| question.answer.is_final)
    }

    pub fn is_final(&self, index: usize) -> bool {
        self.questions.get(index).is_some_and(|question| question.answer.is_final)
    }

    /// Whether the question at `index` shows the feedback that was withheld.
    pub fn is_released(&self, index: usize) -> bool {
        self.is_final(index) && self.sheet.releases_feedback()
    }

    /// The handed-in file, if the feedback that was withheld for it is released.
    pub fn get_released_file(&self) -> Option<&HandIn> {
        let file = self.submission.as_ref().filter(|_| self.sheet.releases_feedback())?;
        let has_closed_question = (0..self.questions.len()).any(|index| self.is_final(index));
        (has_closed_question || file.answers.iter().any(|answer| answer.is_final)).then_some(file)
    }
}

pub fn is_begun(question: &ResumedQuestion) -> bool {
    question.answer.run != question.posed.run
}

pub fn build_file_name(submission: &HandIn) -> String {
    format!("{}-{}.json", slug(&submission.title), slug(&submission.name))
}

fn is_withheld(sheet: &Sheet, answer: &Answer) -> bool {
    match answer.run.mode {
        Mode::Draw => sheet.withholds,
        _ => answer.run.feedback == Feedback::Withheld,
    }
}

fn build_request(sheet: &Sheet, name: &str, snapshot: &Snapshot) -> Request {
    let saved = snapshot.answers.iter().map(|saved| saved.answer.clone()).collect();
    let mut submitted = snapshot.submission.clone().unwrap_or_default().answers;
    // A file of version 1 has no ids, and does not say which answers are final.
    let is_closed = was_withheld(sheet, &submitted);
    for answer in submitted.iter_mut().filter(|answer| answer.id.is_empty()) {
        answer.is_final = is_closed && answer.run.feedback != Feedback::Counted;
    }
    Request::Resume { sheet: sheet.clone(), name: name.to_owned(), saved, submitted }
}

/// Whether `answers`, which version 1 stored, were given while feedback was withheld.
fn was_withheld(sheet: &Sheet, answers: &[Answer]) -> bool {
    let has_feedback = |feedback| answers.iter().any(|answer| answer.run.feedback == feedback);
    let is_withholding_link = sheet.withholds && sheet.audience == Audience::Lecturer;
    has_feedback(Feedback::Withheld) || is_withholding_link && !has_feedback(Feedback::Counted)
}

/// Version 1 stored only the time of handing in, and made the file from the stored answers. This
/// makes it once more, and stores it. Questions that were added since are not in it.
async fn migrate_submission(sheet: &Sheet, name: &str) -> Result<(), Failure> {
    let records = Records::new(sheet.id, name);
    let Some(time) = storage::read(&records.build_key(SUBMISSION_TIME)) else { return Ok(()) };
    let mut snapshot = records.read();
    if snapshot.submission.is_some() {
        return Ok(());
    }
    snapshot.answers.retain(|saved| saved.answer.id.is_empty());
    let stored: Vec<_> = snapshot.answers.iter().map(|saved| saved.answer.clone()).collect();
    let is_final = was_withheld(sheet, &stored);
    let questions: Vec<ResumedQuestion> = host::ask(&build_request(sheet, name, &snapshot)).await?;
    let answers = questions
        .into_iter()
        .filter(|question| is_derived_id(&question.posed.id))
        .map(|question| question.outdated.unwrap_or(Answer { is_final, ..question.answer }));
    // If this fails, the answers are still there, and can be handed in again.
    let _ = records.write_submission(&create_submission(sheet, name, time, answers.collect()));
    Ok(())
}
