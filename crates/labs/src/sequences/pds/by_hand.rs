//! A PDS by hand, one input at a time. An input after which no PDS is possible is refused.

use model::InputIndex;
use protocol::{Choice, Picking, Scene, Turn, counted};
use scene::rich;
use sequences::Budget;
use sequences::pds::{self, Strategy, Uncertainty};

use super::{Answer, ONE_STATE, answers_panel, find, sets};
use crate::by_hand::{PaperForm, Reply, Task, button};
use crate::drawing::Focus;
use crate::sequences::subject::Subject;

pub(super) struct ByHand<'a> {
    subject: Subject<'a>,
    inputs: Vec<InputIndex>,
    uncertainty: Uncertainty,
    /// Before each of the inputs.
    earlier: Vec<Uncertainty>,
    has_given_up: bool,
}

impl<'a> ByHand<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        Self {
            uncertainty: Uncertainty::initial(subject.table()),
            subject,
            inputs: Vec::new(),
            earlier: Vec::new(),
            has_given_up: false,
        }
    }

    /// A shortest way to finish after `inputs`, which lead to `from`. Kept, since every step replays.
    fn finish(&self, inputs: &[InputIndex], from: &Uncertainty) -> Answer {
        let search = |budget: &mut Budget| {
            pds::search(self.subject.table(), from.clone(), Strategy::Shortest, budget, &mut ())
        };
        match &*find(&self.subject, Strategy::Shortest) {
            Ok(None) => Ok(None),
            Ok(Some(best)) if best.starts_with(inputs) => Ok(Some(best[inputs.len()..].to_vec())),
            _ => (*self.subject.search(&format!("finish {inputs:?}"), search)).clone(),
        }
    }

    fn send(&mut self, input: InputIndex) -> Reply {
        let (subject, inputs) = (self.subject.clone(), [&self.inputs[..], &[input]].concat());
        let next = match self.uncertainty.after(subject.table(), input, true) {
            Ok(next) => next,
            Err(invalid) => {
                let caption = rich!(
                    "The machine may be in {} by now, and {} {}.",
                    sets(&subject, &self.uncertainty),
                    subject.input(input),
                    subject.objection(invalid)
                );
                return Reply::wrong(caption, subject.objection_focus(input, invalid));
            }
        };
        let shortest = find(&subject, Strategy::Shortest);
        if matches!(*shortest, Ok(Some(_))) && self.finish(&inputs, &next) == Ok(None) {
            let caption = rich!(
                "{} is valid, but it leads to {}. However the sequence goes on from there, {}.",
                subject.input(input),
                sets(&subject, &next),
                describe_dead_ends(&subject)
            );
            return Reply::wrong(caption, Focus::default());
        }
        self.inputs = inputs;
        self.earlier.push(std::mem::replace(&mut self.uncertainty, next));
        if self.earlier.contains(&self.uncertainty) {
            let caption = rich!(
                "{} is valid, but you have had the groups {} before. The sequence has only grown \
                 longer.",
                subject.input(input),
                sets(&subject, &self.uncertainty)
            );
            return Reply::in_vain(caption);
        }
        let caption = match (self.uncertainty.confusion(), &*shortest) {
            (0, Ok(Some(best))) if best.len() < self.inputs.len() => {
                rich!(
                    "{} is a PDS. There is a shorter one, of {}.",
                    subject.inputs(&self.inputs),
                    counted(best.len(), "input")
                )
            }
            (0, Ok(_)) => rich!("{} is a PDS, and none is shorter.", subject.inputs(&self.inputs)),
            (0, _) => rich!("{} is a PDS.", subject.inputs(&self.inputs)),
            _ => rich!(
                "After {}, the outputs tell you which of these groups the machine is in: {}.",
                subject.inputs(&self.inputs),
                sets(&subject, &self.uncertainty)
            ),
        };
        Reply::right(caption, Focus::default())
    }

    fn give_up(&mut self) -> Reply {
        let answer = find(&self.subject, Strategy::Shortest);
        self.has_given_up = !matches!(*answer, Ok(Some(_)));
        match &*answer {
            Ok(Some(best)) => Reply::wrong(
                rich!("There is one, of {}.", counted(best.len(), "input")),
                Focus::default(),
            ),
            Ok(None) => Reply::right(
                rich!(
                    "There is no PDS. However a sequence goes on, {}.{}",
                    describe_dead_ends(&self.subject),
                    self.subject.get_dont_care_note()
                ),
                Focus::default(),
            ),
            Err(_) => Reply::right(
                rich!("Our search ran out of budget too, so it is undecided whether there is one."),
                Focus::default(),
            ),
        }
    }
}

/// The ways in which a branch of the successor tree ends.
fn describe_dead_ends(subject: &Subject) -> String {
    let merges = if subject.table().has_overlapping_outputs() { "can merge" } else { "merges" };
    format!(
        "it meets an undefined input, {merges} two states, or comes back to groups that it has had"
    )
}

impl Task for ByHand<'_> {
    fn opening(&self) -> Reply {
        let caption = match self.uncertainty.confusion() {
            0 => ONE_STATE.into(),
            _ => rich!(
                "Find one sequence of inputs that is defined in every state, and that no two \
                 states answer alike.{}",
                self.subject.get_dont_care_note()
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        self.turn()?;
        Some(if choice.verb == "none" {
            self.give_up()
        } else {
            self.send(self.subject.chosen_input(choice)?)
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let caption = match (self.finish(&self.inputs, &self.uncertainty), again) {
            (Ok(Some(rest)), false) => {
                rich!("It can be finished with {} more.", counted(rest.len(), "input"))
            }
            (Ok(Some(rest)), true) => rich!("Go on with {}.", self.subject.inputs(&rest[..1])),
            (Ok(None), true) => "From here, no sequence tells all the states apart.".into(),
            _ => rich!(
                "Write down the groups that each valid input leads to. Do you ever get anywhere \
                 new?"
            ),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        self.turn()?;
        let rest = self.finish(&self.inputs, &self.uncertainty).ok().flatten();
        Some(rest.map_or(Choice::plain("none"), |rest| self.subject.input_choice(rest[0])))
    }

    fn turn(&self) -> Option<Turn> {
        let mut buttons = self.subject.input_buttons();
        buttons.push(button("There is no PDS", Choice::plain("none")));
        let prompt = rich!(
            "Which input comes {}?",
            if self.inputs.is_empty() {
                rich!("first")
            } else {
                rich!("after {}", self.subject.inputs(&self.inputs))
            }
        );
        (self.uncertainty.confusion() > 0 && !self.has_given_up).then_some(Turn {
            prompt,
            picking: Picking::Nothing,
            buttons,
        })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let lit = self.uncertainty.groups().flatten().copied().collect();
        self.subject.scene(
            &Focus { lit, ..focus.clone() },
            Vec::new(),
            vec![answers_panel(&self.subject, &self.inputs)],
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let prompt = "Give the sequence and each state’s outputs, or say why there is no PDS.";
        let scene = self.subject.scene(&Focus::default(), Vec::new(), Vec::new());
        PaperForm { scene: Some(scene), ..PaperForm::from_prompt(prompt) }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}
