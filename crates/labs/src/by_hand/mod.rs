//! Do it yourself: what a task provides, and helpers for its turns.

mod replay;
mod worksheet;

use model::{StateIndex, TransitionSystem};
use protocol::{Button, Choice, Picking, Rich, Scene, Turn, Verdict};

use crate::drawing::Focus;
pub(crate) use replay::{replay, watch_solution};
pub(crate) use worksheet::{PRINT_OPTION, PaperForm, is_printed};

pub(crate) trait Task {
    fn opening(&self) -> Reply;

    /// Nothing, if the choice makes no sense now, as after an edit of the model.
    fn play(&mut self, choice: &Choice) -> Option<Reply>;

    /// A nudge, or when the student asks `again`, nearly the answer.
    fn hint(&self, again: bool) -> Reply;

    /// A right choice, until the task is finished.
    fn solution(&self) -> Option<Choice>;

    /// What is asked now; nothing once the task is finished.
    fn turn(&self) -> Option<Turn>;

    /// A task that is only for trying things out offers no hint and no solution.
    fn has_goal(&self) -> bool {
        true
    }

    /// Whether its questions stand alone, so that all can be printed at once without giving any away.
    fn is_series(&self) -> bool {
        false
    }

    /// Whether it depends on an answer if the task ends there. Its last answer then cannot be
    /// changed while feedback is withheld, since the end tells the student what to change it to.
    fn has_variable_length(&self) -> bool {
        false
    }

    /// What differs on paper, where the task cannot respond to a move.
    fn build_paper_form(&self) -> PaperForm {
        PaperForm::default()
    }

    /// Why the task cannot be answered on paper, if there is a reason of its own.
    fn find_paper_obstacle(&self) -> Option<&'static str> {
        None
    }

    /// Takes out of the picture what explains the last answer.
    fn conceal(&mut self) {}

    /// The pictures and panels.
    fn scene(&self, focus: &Focus) -> Scene;

    /// As `scene`, where no question is on the screen, so that the caption about the last answer
    /// does not stand under the next question's picture.
    fn review(&self, focus: &Focus) -> Scene {
        self.scene(focus)
    }
}

#[derive(Default)]
pub(crate) struct Reply {
    /// Nothing for a choice that is neither right nor wrong yet.
    pub verdict: Option<Verdict>,
    pub caption: Rich,
    pub focus: Focus,
    /// A move that is allowed and gains nothing. It earns no credit, yet saying so is feedback.
    pub is_in_vain: bool,
    /// Follows `caption` unless feedback is withheld. It assesses a move that has no verdict.
    pub assessment: Rich,
    pub rejection: Option<Rejection>,
}

/// Why an answer is not accepted, although it is no mistake. With immediate feedback the student
/// answers again at no cost. With feedback withheld, a retry would reveal that it was not right,
/// so it is recorded without credit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rejection {
    /// It is a rounded form of the right answer, where the exact one is required.
    Inexact,
    /// It differs from the solution, and the budget ran out while it was checked.
    Undecided,
}

impl Reply {
    pub fn neutral(caption: Rich, focus: Focus) -> Self {
        Self { verdict: None, caption, focus, ..Self::default() }
    }

    pub fn right(caption: Rich, focus: Focus) -> Self {
        Self { verdict: Some(Verdict::Right), caption, focus, ..Self::default() }
    }

    pub fn noted(caption: Rich, focus: Focus) -> Self {
        Self { verdict: Some(Verdict::Noted), caption, focus, ..Self::default() }
    }

    pub fn in_vain(caption: Rich) -> Self {
        Self { is_in_vain: true, ..Self::noted(caption, Focus::default()) }
    }

    pub fn rejected(rejection: Rejection, caption: Rich) -> Self {
        Self { rejection: Some(rejection), ..Self::neutral(caption, Focus::default()) }
    }

    pub fn wrong(caption: Rich, focus: Focus) -> Self {
        Self { verdict: Some(Verdict::Wrong), caption, focus, ..Self::default() }
    }
}

pub(crate) fn pick_one(prompt: Rich, verb: &str) -> Turn {
    Turn { prompt, picking: Picking::One { verb: verb.to_owned() }, buttons: Vec::new() }
}

pub(crate) fn pick_many(prompt: Rich, verb: &str) -> Turn {
    Turn { prompt, picking: Picking::Many { verb: verb.to_owned() }, buttons: Vec::new() }
}

pub(crate) fn typed(prompt: Rich, verb: &str, placeholder: &str) -> Turn {
    let picking = Picking::Typed { verb: verb.to_owned(), placeholder: placeholder.to_owned() };
    Turn { prompt, picking, buttons: Vec::new() }
}

pub(crate) fn buttons(prompt: Rich, buttons: Vec<Button>) -> Turn {
    Turn { prompt, picking: Picking::Nothing, buttons }
}

pub(crate) fn button(label: impl Into<Rich>, choice: Choice) -> Button {
    Button { label: label.into(), choice, quiet: false, caution: None }
}

/// The states that a choice names, in order and each once.
pub(crate) fn named_states(system: &TransitionSystem, choice: &Choice) -> Option<Vec<StateIndex>> {
    let states = choice.names.iter().map(|name| system.state_named(name));
    let mut states: Vec<_> = states.collect::<Option<_>>()?;
    states.sort();
    states.dedup();
    Some(states)
}

pub(crate) fn naming(system: &TransitionSystem, verb: &str, states: &[StateIndex]) -> Choice {
    Choice::new(verb, states.iter().map(|&state| system.state_name(state)))
}

/// The first way in which a selection differs from the answer.
pub(crate) enum Slip {
    Extra(StateIndex),
    Missing(StateIndex),
}

pub(crate) fn first_slip(selected: &[StateIndex], answer: &[StateIndex]) -> Option<Slip> {
    let first_outside =
        |some: &[StateIndex], all: &[StateIndex]| some.iter().copied().find(|s| !all.contains(s));
    first_outside(selected, answer)
        .map(Slip::Extra)
        .or(first_outside(answer, selected).map(Slip::Missing))
}
