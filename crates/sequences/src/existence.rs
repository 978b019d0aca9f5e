//! Whether a machine has an ADS, with the evidence: a policy that grows one, or a set of states that
//! no sequence of valid inputs splits.
//!
//! The splitting tree decides that, unless outputs overlap. Then it gives two bounds: taking
//! distinct outputs as different can prove a no, and merging overlapping ones can prove a yes.
//! Between them, `search` is exact, and exponential at worst.

mod search;

use model::{InputIndex, Report, StateIndex, Table};
use rustc_hash::FxHashMap;

use crate::ads::measure_depth;
use crate::cost::create_unlimited_budget;
use crate::overlap::{Grouping, merge_outputs};
use crate::refinement::Refinement;
use crate::splitting::SplittingTree;
use crate::{Ads, Budget, OutOfBudget};
pub use search::find_splitting_sequence;

pub enum Decision {
    Exists(Policy),
    /// States in ascending order. Each input is invalid for them, or gives outputs that do not
    /// differ and leads to another such set.
    Stuck(Vec<StateIndex>),
}

/// The input that an ADS sends for each set of current states.
pub enum Policy {
    /// Of the machine itself, or of the machine with its overlapping outputs merged.
    Splitting(SplittingTree),
    /// The machine has one input, so `depth` is the least depth and the length of a shortest PDS.
    SingleInput { depth: usize },
    /// The result of a search, by sets in ascending order.
    Listed { inputs: FxHashMap<Vec<StateIndex>, InputIndex>, depth: usize },
}

impl Decision {
    /// Charges all the work to `budget`.
    pub fn new(table: &Table, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        Self::decide(table, budget, &|_| {})
    }

    /// Charges `budget` only if outputs overlap. Otherwise the work is polynomial, so it runs to
    /// the end and tells `report` its progress.
    pub fn with_budget_for_overlaps(
        table: &Table,
        budget: &mut Budget,
        report: Report,
    ) -> Result<Self, OutOfBudget> {
        if table.has_overlapping_outputs() {
            Self::new(table, budget)
        } else {
            Self::decide(table, &mut create_unlimited_budget(), report)
        }
    }

    fn decide(table: &Table, budget: &mut Budget, report: Report) -> Result<Self, OutOfBudget> {
        // The splitting tree of a ring takes quadratic time. With one input there is no choice to
        // make, and two states that merge are equivalent, so an ADS exists if the machine is minimal.
        if table.input_count() == 1 && Refinement::is_applicable(table) {
            let refinement = Refinement::new(table, budget)?;
            let policy = Policy::SingleInput { depth: refinement.round_count };
            return Ok(refinement
                .find_equivalent_states()
                .map_or(Self::Exists(policy), Self::Stuck));
        }
        let mut tree = SplittingTree::with_budget(table, &mut (), budget, report)?;
        if let Some(&block) = tree.stuck.first() {
            let mut states = tree.states(block).to_vec();
            states.sort_unstable();
            return Ok(Self::Stuck(states));
        }
        if table.has_overlapping_outputs() {
            let merged = merge_outputs(table, budget)?;
            tree = SplittingTree::with_budget(&merged, &mut (), budget, report)?;
        }
        if tree.has_ads() {
            return Ok(Self::Exists(Policy::Splitting(tree)));
        }
        search::decide_exactly(table, budget)
    }

    pub fn policy(&self) -> Option<&Policy> {
        if let Self::Exists(policy) = self { Some(policy) } else { None }
    }
}

impl Policy {
    fn get_input(&self, states: &[StateIndex]) -> Option<InputIndex> {
        match self {
            Self::Splitting(tree) => tree.input_for(states),
            Self::SingleInput { .. } => Some(InputIndex(0)),
            Self::Listed { inputs, .. } => inputs.get(states).copied(),
        }
    }

    /// The ADS, or `None` if it is too large to keep.
    pub fn grow_ads(&self, table: &Table) -> Option<Ads> {
        let grouping = match self {
            Self::Splitting(_) => Grouping::Components,
            _ => Grouping::Cliques,
        };
        Ads::grow_grouped(table, grouping, |states| self.get_input(states))
    }

    /// The depth of the ADS, however large that is.
    pub fn compute_depth(&self, table: &Table) -> usize {
        match self {
            Self::Splitting(tree) => {
                measure_depth(table, Grouping::Components, |states| tree.input_for(states))
            }
            Self::SingleInput { depth } | Self::Listed { depth, .. } => *depth,
        }
    }
}
