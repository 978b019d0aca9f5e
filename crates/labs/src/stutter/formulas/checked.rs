//! A formula that has been checked on a system, in words and as a tree.

use formats::text::formula::{Piece, pieces, symbol};
use logic::Checker;
use model::formula::{Formula, Part, Unary};
use model::{Budget, OutOfBudget, StateIndex, TransitionSystem};
use protocol::{Figure, Mark, Panel, Rich, Style, Tone, grouped};
use scene::{TreeNode, draw_tree, rich};

use super::explanation::EvidenceResult;
use crate::drawing::{Focus, figure};
use crate::words::{at_row, table_up_to};

/// A larger part is written by its number inside others.
const LARGEST_INLINE: usize = 24;
const MOST_TREE_NODES: usize = 40;

pub(in crate::stutter) struct Checked {
    pub formula: Formula,
    sets: Vec<Vec<bool>>,
    /// The parts about states, from the inside out. Each is a step.
    pub parts: Vec<usize>,
    /// Whether a large part is written by its number, which only `panel` explains.
    names_large_parts: bool,
}

impl Checked {
    pub fn new(
        formula: Formula,
        system: &TransitionSystem,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let mut checker = Checker::new(system);
        checker.check(&formula, budget)?;
        let is_shown = |&part: &usize| {
            formula.is_state(part)
                && (part == formula.whole() || !matches!(formula.part(part), Part::Constant(_)))
        };
        Ok(Self {
            parts: formula.places().filter(is_shown).collect(),
            sets: checker.into_sets(),
            formula,
            names_large_parts: false,
        })
    }

    /// For scenes that show `panel`.
    pub fn with_named_parts(self) -> Self {
        Self { names_large_parts: true, ..self }
    }

    pub fn holds(&self, part: usize, state: StateIndex) -> bool {
        self.sets[part][state.index()]
    }

    pub fn states(&self, part: usize) -> Vec<StateIndex> {
        StateIndex::range(self.sets[part].len()).filter(|&state| self.holds(part, state)).collect()
    }

    pub fn evidence(
        &self,
        system: &TransitionSystem,
        part: usize,
        state: StateIndex,
        budget: &mut Budget,
    ) -> EvidenceResult {
        Checker::resumed(system, &self.sets).evidence(&self.formula, part, state, budget)
    }

    /// A part without its operands.
    pub fn write_operator(&self, system: &TransitionSystem, part: usize) -> Rich {
        self.piece(symbol(self.formula.part(part), system))
    }

    fn piece(&self, piece: Piece) -> Rich {
        match piece {
            Piece::Sign(sign) => sign.into(),
            Piece::Label(label) => Rich::styled(&label, Style::Italic),
            Piece::Named(part) => self.number(part),
        }
    }

    fn number(&self, part: usize) -> Rich {
        rich!(
            "$φ${}",
            Rich::styled(
                &(self.parts.partition_point(|&other| other < part) + 1).to_string(),
                Style::Sub
            )
        )
    }

    pub fn written(&self, system: &TransitionSystem, part: usize) -> Rich {
        let is_named = |inner| {
            self.names_large_parts
                && self.formula.is_state(inner)
                && self.formula.size(inner) > LARGEST_INLINE
        };
        scene::text::joined(
            pieces(&self.formula, part, system, is_named)
                .into_iter()
                .map(|piece| self.piece(piece)),
            "",
        )
    }

    /// Names no part. A generated formula can be exponentially long when written so.
    pub fn write_in_full(&self, system: &TransitionSystem, part: usize) -> Rich {
        let all_pieces = pieces(&self.formula, part, system, |_| false);
        scene::text::joined(all_pieces.into_iter().map(|piece| self.piece(piece)), "")
    }

    /// In full, as a student could type it. Nothing, if that would be too long.
    pub fn typed(&self, system: &TransitionSystem) -> Option<String> {
        let whole = Some(self.formula.whole()).filter(|&whole| self.formula.size(whole) <= 150)?;
        Some(self.write_in_full(system, whole).plain())
    }

    /// Where a part holds, marked by a word as well as a colour.
    pub fn focus(&self, part: usize) -> Focus {
        let states = self.states(part);
        Focus {
            tones: states.iter().map(|&state| (state, Tone::nth(1))).collect(),
            ..Focus::default()
        }
        .tagged(&states, "holds")
    }

    /// Each node highlights the states where its part holds, and is named after that part's step.
    pub fn tree(&self, system: &TransitionSystem, current: Option<usize>) -> Option<Figure> {
        (self.formula.size(self.formula.whole()) <= MOST_TREE_NODES).then_some(())?;
        let (mut nodes, mut open) = (Vec::new(), vec![(self.formula.whole(), None)]);
        while let Some((part, parent)) = open.pop() {
            // A quantifier and the operator under it read as one.
            let inner =
                if let Part::Unary(Unary::All | Unary::Exists, inner) = *self.formula.part(part) {
                    Some(inner)
                } else {
                    None
                };
            let title =
                std::iter::once(part).chain(inner).map(|part| self.write_operator(system, part));
            open.extend(
                self.formula
                    .part(inner.unwrap_or(part))
                    .operands()
                    .rev()
                    .map(|operand| (operand, Some(nodes.len()))),
            );
            let step = self.parts.binary_search(&part).ok();
            nodes.push(TreeNode {
                parent,
                title: scene::text::joined(title, ""),
                mark: if Some(part) == current { Mark::Lit } else { Mark::Plain },
                name: step.map(|step| format!("part {step}")),
                points: step
                    .iter()
                    .flat_map(|_| self.states(part))
                    .map(|state| system.state_name(state).into_owned())
                    .collect(),
                ..TreeNode::default()
            });
        }
        Some(Figure {
            pickable: true,
            ..figure(
                "formula",
                "Its parts".into(),
                draw_tree(&nodes, "The formula as a tree".into()),
            )
        })
    }

    /// It lists every part, since any of them may be named in a caption.
    pub fn panel(&self, system: &TransitionSystem, current: Option<usize>) -> Panel {
        let row = |&part: &usize| {
            vec![
                self.number(part),
                self.written(system, part),
                grouped(self.sets[part].iter().filter(|&&holds| holds).count()).into(),
            ]
        };
        let head = ["Name", "Formula", "States"];
        at_row(
            table_up_to(
                self.parts.len(),
                "parts",
                "Subformulas",
                &head,
                self.parts.iter().map(row),
            ),
            self.parts.iter().position(|&part| Some(part) == current),
        )
    }
}

/// A typed formula, or its mistake with the place.
pub(in crate::stutter) fn read(typed: &str, system: &TransitionSystem) -> Result<Formula, Rich> {
    formats::text::formula::formula(typed, system).map_err(|error| {
        rich!(
            "In the formula, at character {}: {}",
            error.place.map_or(1, |place| place.column).to_string(),
            error.message
        )
    })
}
