//! Where does it hold? The student marks the states of each temporal subformula, from the inside out.

use model::ActionIndex;
use model::formula::{Binary, Modality, Part, Unary};
use protocol::{Choice, Figure, Rich, Scene, Turn};
use scene::{rich, text};

use super::checked::Checked;
use super::explanation::create_example_budget;
use crate::by_hand::{PaperForm, Reply, Slip, Task, first_slip, named_states, naming, pick_many};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::Words;

pub(super) struct Marking<'a> {
    context: &'a Context<'a>,
    checked: &'a Checked,
    figure: &'a dyn Fn(&Focus) -> Option<Figure>,
    /// The last is the current one.
    open: Vec<usize>,
}

impl<'a> Marking<'a> {
    pub fn new(
        context: &'a Context<'a>,
        checked: &'a Checked,
        figure: &'a dyn Fn(&Focus) -> Option<Figure>,
    ) -> Self {
        let is_asked = |&part: &usize| match *checked.formula.part(part) {
            Part::Unary(operator, _) if operator != Unary::Not => true,
            Part::Binary(Binary::Through(_), ..) | Part::Modal(..) => true,
            _ => part == checked.formula.whole(),
        };
        Self {
            context,
            checked,
            figure,
            open: checked.parts.iter().copied().filter(is_asked).rev().collect(),
        }
    }

    fn located(&self, part: usize) -> Rich {
        let (system, states) = (self.context.system, self.checked.states(part));
        rich!(
            "{} holds in {}",
            self.checked.written(system, part),
            if states.is_empty() { "no state".into() } else { Words(system).states(&states) }
        )
    }
}

fn method(part: &Part) -> &'static str {
    match part {
        Part::Unary(Unary::Exists, _) => "For E, look for one path.",
        Part::Unary(Unary::All, _) => {
            "For A, look for a path that goes wrong, and mind the cycles."
        }
        Part::Unary(Unary::Step(_), _) => "⟨$a$⟩ $φ$ needs one step on $a$ to a state with $φ$.",
        Part::Unary(Unary::Diverges, _) => {
            "Δ $φ$ needs silent steps that go on forever through states with $φ$."
        }
        Part::Modal(Modality { is_box: true, .. }, _) => {
            "[$K$] $φ$ fails only if a path that matches $K$ leads to a state without $φ$."
        }
        Part::Modal(..) => "⟨$K$⟩ $φ$ needs one path that matches $K$ to a state with $φ$.",
        Part::Binary(Binary::Through(ActionIndex::TAU), ..) => {
            "$φ$ ⟨$τ$⟩ $ψ$ needs silent steps through states with $φ$, up to one that has $ψ$ or a \
             silent step to a state with $ψ$."
        }
        Part::Binary(Binary::Through(_), ..) => {
            "$φ$ ⟨$a$⟩ $ψ$ needs silent steps through states with $φ$, and then $a$ to one with \
             $ψ$."
        }
        _ => "Combine those, one state at a time.",
    }
}

impl Task for Marking<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn opening(&self) -> Reply {
        let whole = self.checked.written(self.context.system, self.checked.formula.whole());
        Reply::neutral(
            rich!(
                "Work out {} from the inside. A path that gets to a state without successors \
                 stays there forever.",
                whole
            ),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (system, part) = (self.context.system, *self.open.last()?);
        let (state, lead) = match first_slip(
            &named_states(system, choice).filter(|_| choice.verb == "mark")?,
            &self.checked.states(part),
        ) {
            Some(Slip::Extra(state)) => (state, "It does not hold in"),
            Some(Slip::Missing(state)) => (state, "You left out"),
            None => {
                self.open.pop();
                return Some(Reply::right(
                    rich!("{}.", self.located(part)),
                    if self.open.is_empty() { self.checked.focus(part) } else { Focus::default() },
                ));
            }
        };
        let (reason, path) =
            self.checked.explained(system, part, state, &mut create_example_budget());
        Some(Reply::wrong(
            rich!("{} {}. {}", lead, Words(system).state(state), reason),
            self.checked.highlight_path(system, Focus::against(&[state]), &path),
        ))
    }

    fn hint(&self, again: bool) -> Reply {
        let (formula, part) =
            (&self.checked.formula, self.open.last().copied().unwrap_or_default());
        let below = formula.part(part).operands().flat_map(|inner| {
            if formula.is_state(inner) {
                vec![inner]
            } else {
                formula.part(inner).operands().collect()
            }
        });
        let known: Vec<_> = below
            .filter(|&inner| formula.is_state(inner))
            .map(|inner| self.located(inner))
            .collect();
        let caption = match again || known.is_empty() {
            true => {
                format!("It holds in {} of the states.", self.checked.states(part).len()).into()
            }
            false => rich!("{}. {}", text::joined(known, "; "), rich!(method(formula.part(part)))),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        Some(naming(self.context.system, "mark", &self.checked.states(*self.open.last()?)))
    }

    fn turn(&self) -> Option<Turn> {
        Some(pick_many(
            rich!(
                "Select the states where {} holds.",
                self.checked.written(self.context.system, *self.open.last()?)
            ),
            "mark",
        ))
    }

    fn scene(&self, focus: &Focus) -> Scene {
        self.context.scene(
            "",
            Rich::default(),
            (self.figure)(focus).map(|figure| Figure { pickable: true, ..figure }),
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let write_prompt = |&part: &usize| {
            rich!(
                "List the states where {} holds.",
                self.checked.written(self.context.system, part)
            )
        };
        PaperForm { prompt: self.open.last().map(write_prompt), ..PaperForm::default() }
    }
}
