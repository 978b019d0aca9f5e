//! What the engine tells the pages about a problem sheet. None of it is stored.

use serde::{Deserialize, Serialize};

use crate::{Answer, Picture, Rich, Run, Scene};

/// A sheet as its editor shows it. Each link is the part of an address after `#`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    /// For no student in particular.
    pub questions: Vec<Posed>,
    pub lecturer_link: String,
    pub student_link: String,
    /// `Some` if the sheet withholds feedback.
    pub feedback_link: Option<String>,
    /// The numbers of the questions whose hidden model is in the link that gives feedback.
    pub included_models: Vec<u32>,
    /// The numbers of the questions whose hidden model is too large for that link.
    pub oversized_models: Vec<u32>,
}

/// A question with the work that one student has done on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResumedQuestion {
    pub posed: Posed,
    /// An answer to the question as it is now, which may be empty.
    pub answer: Answer,
    /// Whether the task has changed since the student last worked on it.
    pub is_revised: bool,
    /// Moves that were made on an earlier form of the task, and do not apply to this one.
    pub outdated: Option<Answer>,
}

/// How far an answer has come. It says nothing of whether the answer is right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnswerStatus {
    pub is_finished: bool,
    /// Why a model without errors is no answer to its question.
    pub problem: Option<String>,
}

/// A question as one student gets it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Posed {
    pub id: String,
    /// A hash of the task, which changes when the lecturer corrects that.
    pub key: String,
    pub title: String,
    /// The options that the task depends on, in words.
    pub settings: String,
    /// A modelling question's is in Draw mode.
    pub run: Run,
    /// The keyword of the model that a modelling question asks for.
    pub kind: String,
    pub requirements: Vec<Rich>,
    pub given: Option<Picture>,
    /// The given model, if students are to see it and it cannot be drawn.
    pub given_text: Option<String>,
    /// The ids and titles of the equivalences that suit the given model.
    pub relations: Vec<(String, String)>,
    /// Why the question cannot be set as it is.
    pub problem: Option<String>,
    /// Something that the lecturer should know, and that does not stop it.
    pub remark: Option<String>,
}

/// How a student has done on one task. A step is a move that takes the task forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tries {
    pub steps: u32,
    /// Of those, the ones that were right at once, and right after a mistake or a hint.
    pub first: u32,
    pub late: u32,
    /// The steps that the engine would need to finish, or has shown.
    pub left: u32,
}

/// One requirement, held against a student's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub requirement: Rich,
    /// `None` if the engine could not decide.
    pub is_met: Option<bool>,
    pub reason: Rich,
}

/// A question on paper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    pub posed: Posed,
    pub opening: Scene,
    /// The first thing that is asked, or all of a series.
    pub parts: Vec<crate::Turn>,
    pub solution: Vec<Rich>,
    pub ending: Scene,
}
