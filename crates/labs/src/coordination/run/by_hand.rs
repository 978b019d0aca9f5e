//! Choosing who moves. If the test can go wrong, the task is to make it.

use std::cell::RefCell;

use coordination::Entry;
use coordination::execution::{Ending, Move};
use model::Budget;
use protocol::{Choice, Rich, Scene, Turn};
use scene::rich;

use super::Trial;
use crate::by_hand::{PaperForm, Reply, Task, button, buttons};
use crate::drawing::Focus;

pub(super) struct Steering<'a> {
    trial: &'a Trial<'a>,
    moves: Vec<Move>,
    /// A run that ended well stays on show until the next move.
    is_spent: bool,
    /// The last run found that goes wrong, which saves a search for each move along it.
    breaking_run: RefCell<Option<Vec<Move>>>,
}

impl<'a> Steering<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Self {
        let breaking_run =
            RefCell::new(trial.breaking(&trial.found.exploration).map(<[_]>::to_vec));
        Self { trial, moves: Vec::new(), is_spent: false, breaking_run }
    }

    fn possible(&self) -> Vec<Move> {
        self.trial.found.test.moves(&self.trial.situation(&self.moves))
    }

    /// A move goes by who makes it.
    fn choice(&self, one: Move) -> Choice {
        match one {
            Move::Queue => Choice::plain("queue"),
            Move::Do(place) => Choice::new(
                "tester",
                self.trial.found.test.entries[place]
                    .ports()
                    .take(1)
                    .map(|port| &self.trial.subject.model.ports[port.index()]),
            ),
        }
    }

    /// The rest of a run that goes wrong, if it is not too late for one.
    fn way_to_break(&self) -> Option<Vec<Move>> {
        let mut known = self.breaking_run.borrow_mut();
        if let Some(rest) = known.as_ref()?.strip_prefix(&self.moves[..]) {
            return Some(rest.to_vec());
        }
        // This explores a part of what the trial explored within its budget, so it needs no limit.
        let budget = &mut Budget::new(u64::MAX, &|_| {});
        let now = self.trial.situation(&self.moves);
        let exploration = self.trial.found.test.explore(&now, budget).ok()?;
        let rest = self.trial.breaking(&exploration)?;
        *known = Some([&self.moves, rest].concat());
        Some(rest.to_vec())
    }

    /// A hint at how the run that continues with `rest` goes wrong.
    fn describe_weakness(&self, rest: &[Move]) -> Rich {
        let Trial { subject, whole, removed, found } = self.trial;
        let advice = match found.test.ending(&self.trial.situation(&[&self.moves, rest].concat())) {
            Ending::OutOfOrder => {
                "Some tester can send an input before the earlier steps are over. Let that tester \
                 hurry, and hold the others back."
            }
            Ending::Accept => {
                "In some order every tester sees just its own sequence, although an output answers \
                 the wrong input. Look for an order in which that output is taken just when it is \
                 expected."
            }
            Ending::Fail => {
                "An output can reach a tester that still has to send or receive something else. \
                 Hold that tester back, and let the others hurry."
            }
        };
        match removed.map(|index| whole.entries()[index]) {
            Some(Entry::Message { message, .. }) => {
                rich!("The {} is gone. {}", subject.message(message), advice)
            }
            _ => advice.into(),
        }
    }
}

impl Task for Steering<'_> {
    fn opening(&self) -> Reply {
        let goal = if self.has_goal() {
            "Choose who moves, so that the test goes wrong."
        } else if self.trial.found.suspect.is_off_path {
            "Choose who moves. No order makes an input arrive too early."
        } else {
            "Choose who moves. No order can make this test go wrong."
        };
        Reply::neutral(rich!("{} {}", &self.trial.found.suspect.words, goal), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        if choice.verb == "again" {
            (self.moves, self.is_spent) = (Vec::new(), false);
            return Some(Reply::noted(
                "That run is given up, and a new one starts.".into(),
                Focus::default(),
            ));
        }
        self.moves.push(self.possible().into_iter().find(|&one| self.choice(one) == *choice)?);
        if !self.possible().is_empty() {
            return Some(Reply::noted(self.trial.moved(&self.moves).2, Focus::default()));
        }
        let verdict = self.trial.verdict(&self.moves).2;
        self.is_spent = self.has_goal() && self.way_to_break().is_none();
        Some(match self.has_goal() {
            false => Reply::noted(verdict, Focus::default()),
            true if self.is_spent => {
                Reply::wrong(rich!("{} This order was a lucky one.", verdict), Focus::default())
            }
            true => Reply::right(verdict, Focus::default()),
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let caption = match self.way_to_break() {
            None if !self.has_goal() => return self.opening(),
            None => "From here the test can no longer go wrong. Start again.".into(),
            Some(rest) if again => rich!(
                "Try this: {}.",
                self.trial.deed(&self.trial.situation(&self.moves), rest[0]).2
            ),
            Some(rest) => self.describe_weakness(&rest),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        self.turn()?;
        let next = if self.has_goal() { self.way_to_break() } else { Some(self.possible()) };
        Some(next.map_or(Choice::plain("again"), |moves| self.choice(moves[0])))
    }

    fn turn(&self) -> Option<Turn> {
        let now = self.trial.situation(&self.moves);
        let mut all: Vec<_> = self
            .possible()
            .into_iter()
            .map(|one| button(self.trial.deed(&now, one).2, self.choice(one)))
            .collect();
        (self.is_spent || !all.is_empty()).then(|| {
            all.extend(
                (!self.moves.is_empty()).then(|| button("Start again", Choice::plain("again"))),
            );
            buttons(if self.is_spent { "Try another order." } else { "Who moves?" }.into(), all)
        })
    }

    fn has_goal(&self) -> bool {
        self.trial.breaking(&self.trial.found.exploration).is_some()
    }

    fn scene(&self, _: &Focus) -> Scene {
        self.trial.subject.context.scene(
            "",
            Rich::default(),
            self.trial.figures(&self.moves, self.trial.found.test.entries.len(), false),
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let mut scene = self.scene(&Focus::default());
        // The second figure is the chart of the run, which is still empty.
        scene.figures.truncate(1);
        let prompt = "Write down an order of moves in which the test goes wrong, and say what goes \
                      wrong. In a move, a tester sends an input or takes an output, two testers \
                      exchange a message, or the implementation gives its next output.";
        PaperForm {
            introduction: Some(self.trial.found.suspect.words.clone()),
            prompt: Some(prompt.into()),
            scene: Some(scene),
        }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}
