//! Formulas of CTL*, and of a modal logic for labelled systems, with each distinct part stored once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::ActionIndex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    All,
    Exists,
    Next,
    Finally,
    Globally,
    /// ⟨a⟩φ: a step on the action leads to φ.
    Step(ActionIndex),
    /// Δφ: silent steps can go on forever through φ.
    Diverges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    Implies,
    Iff,
    Until,
    Release,
    WeakUntil,
    /// φ⟨a⟩ψ: silent steps through φ, and then the action, lead to ψ. A silent action may be left out.
    Through(ActionIndex),
}

/// Some actions, or all but those.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ActionSet {
    /// Sorted, without duplicates.
    listed: Vec<ActionIndex>,
    is_complement: bool,
}

impl ActionSet {
    pub fn single(action: ActionIndex) -> Self {
        Self { listed: vec![action], is_complement: false }
    }

    /// Includes the silent action.
    pub fn all() -> Self {
        Self { listed: Vec::new(), is_complement: true }
    }

    /// The members, or for a complement the actions that are excluded.
    pub fn listed(&self) -> &[ActionIndex] {
        &self.listed
    }

    pub fn is_complement(&self) -> bool {
        self.is_complement
    }

    pub fn as_single(&self) -> Option<ActionIndex> {
        match self.listed[..] {
            [action] if !self.is_complement => Some(action),
            _ => None,
        }
    }

    #[inline]
    pub fn contains(&self, action: ActionIndex) -> bool {
        self.listed.binary_search(&action).is_ok() != self.is_complement
    }

    pub fn complement(&self) -> Self {
        Self { listed: self.listed.clone(), is_complement: !self.is_complement }
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let is_complement = self.is_complement && other.is_complement;
        let mut listed = [&self.listed[..], &other.listed].concat();
        listed.retain(|&action| is_complement || self.contains(action) && other.contains(action));
        listed.sort();
        listed.dedup();
        Self { listed, is_complement }
    }

    pub fn unite(&self, other: &Self) -> Self {
        self.complement().intersect(&other.complement()).complement()
    }
}

/// ⟨K⟩, \[K\], ⟨K*⟩ or \[K*\], for a set K of actions. ⟨a⟩ is [`Unary::Step`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Modality {
    pub actions: ActionSet,
    /// Whether every such path must lead to the operand, and not just one.
    pub is_box: bool,
    /// Whether a path has any number of steps, and not exactly one.
    pub is_repeated: bool,
}

/// Operands are earlier parts, by their places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Constant(bool),
    Label(String),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Modal(Modality, usize),
}

impl Part {
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        match *self {
            Self::Unary(_, one) | Self::Modal(_, one) => [Some(one), None],
            Self::Binary(_, one, other) => [Some(one), Some(other)],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// Whether its operator can detect a single stutter step.
    pub fn counts_steps(&self) -> bool {
        match self {
            Self::Unary(Unary::Next | Unary::Step(_), _) => true,
            Self::Modal(modality, _) => {
                !modality.is_repeated || !modality.actions.contains(ActionIndex::TAU)
            }
            _ => false,
        }
    }
}

/// The last part is the whole.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    parts: IndexSet<Part, FxBuildHasher>,
    /// For each part: whether it speaks of a state, not of a path, and its size when written out.
    facts: Vec<(bool, usize)>,
}

impl Formula {
    /// Returns the part's place.
    pub fn add(&mut self, part: Part) -> usize {
        let of_states = match part {
            Part::Unary(Unary::All | Unary::Exists, _) => true,
            Part::Unary(Unary::Next | Unary::Finally | Unary::Globally, _)
            | Part::Binary(Binary::Until | Binary::Release | Binary::WeakUntil, ..) => false,
            _ => part.operands().all(|operand| self.is_state(operand)),
        };
        let size = part.operands().map(|operand| self.size(operand)).fold(1, usize::saturating_add);
        let (place, is_new) = self.parts.insert_full(part);
        self.facts.extend(is_new.then_some((of_states, size)));
        place
    }

    pub fn part(&self, place: usize) -> &Part {
        &self.parts[place]
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.parts.len()
    }

    pub fn whole(&self) -> usize {
        self.parts.len() - 1
    }

    pub fn is_state(&self, place: usize) -> bool {
        self.facts[place].0
    }

    pub fn size(&self, place: usize) -> usize {
        self.facts[place].1
    }

    /// Whether it can tell how many steps are taken.
    pub fn counts_steps(&self) -> bool {
        self.parts.iter().any(Part::counts_steps)
    }

    /// Whether it asks for a run that only going on forever can show, as `E G a` and `A F a` do.
    pub fn asks_for_ever(&self) -> bool {
        // For each path formula: whether it takes a whole run to show it true, and to show it false.
        let mut endless: Vec<[bool; 2]> = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            let below = |side: usize| part.operands().any(|operand| endless[operand][side]);
            endless.push(match *part {
                Part::Unary(Unary::Diverges, _) => return true,
                Part::Unary(Unary::Exists, _) if below(0) => return true,
                Part::Unary(Unary::All, _) if below(1) => return true,
                _ if self.is_state(place) => [false; 2],
                Part::Unary(Unary::Not, _) => [below(1), below(0)],
                Part::Binary(Binary::Implies, one, other) => {
                    [0, 1].map(|side| endless[one][1 - side] || endless[other][side])
                }
                Part::Binary(Binary::Iff, ..) => [below(0) || below(1); 2],
                Part::Unary(Unary::Finally, _) | Part::Binary(Binary::Until, ..) => {
                    [below(0), true]
                }
                Part::Unary(Unary::Globally, _)
                | Part::Binary(Binary::Release | Binary::WeakUntil, ..) => [true, below(1)],
                _ => [below(0), below(1)],
            });
        }
        false
    }

    /// One part as a formula of its own, with the old place of each of its parts.
    pub fn extracted(&self, whole: usize) -> (Self, Vec<usize>) {
        let mut is_used = vec![false; whole + 1];
        is_used[whole] = true;
        for place in (0..=whole).rev() {
            self.parts[place].operands().for_each(|operand| is_used[operand] |= is_used[place]);
        }
        let (kept, mut formula): (Vec<_>, _) =
            ((0..=whole).filter(|&place| is_used[place]).collect(), Self::default());
        let new = |old: usize| kept.partition_point(|&place| place < old);
        for &place in &kept {
            formula.add(match self.parts[place].clone() {
                Part::Unary(operator, one) => Part::Unary(operator, new(one)),
                Part::Binary(operator, one, other) => Part::Binary(operator, new(one), new(other)),
                Part::Modal(modality, one) => Part::Modal(modality, new(one)),
                leaf => leaf,
            });
        }
        (formula, kept)
    }
}
