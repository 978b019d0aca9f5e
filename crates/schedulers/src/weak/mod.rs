//! The weak relations (Definitions 12 and 18): for every G_r, some G_s gives the same outcomes.
//!
//! By Proposition 7 only deterministic G_r need trying. They are tried up to a depth (`behaviours`),
//! and for each, whether a G_s of any depth matches is decided exactly (`matching`).

mod behaviours;
mod beliefs;
mod choices;
mod matching;

use model::{Budget, OutOfBudget};

use crate::Process;
use crate::relation::Verdict;
use behaviours::Behaviours;
pub use matching::Matcher;

/// What G_s may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    Deterministic,
    Probabilistic,
}

/// The work grows doubly exponentially with the depth, so no budget goes further.
pub const MAX_DEPTH: usize = 20;

/// r ⊑ s for the G_r whose paths have at most `depth` edges. The two must share their alphabet.
/// A G_r that fails is one of least depth.
pub fn check(
    [r, s]: [&Process; 2],
    power: Power,
    depth: usize,
    budget: &mut Budget,
) -> Result<Verdict, OutOfBudget> {
    let (mut behaviours, mut matcher) = (Behaviours::new(r), Matcher::new(s));
    let mut tried = 0;
    for depth in 0..=depth {
        let all = behaviours.of(beliefs::START, depth, budget)?;
        for (distribution, plan) in all.iter().skip(tried) {
            if !matcher.can_match(&behaviours.spelt(distribution), power, budget)? {
                return Ok(Verdict::Fails(plan.scheduler().pruned(&[], &r.alphabet)));
            }
        }
        tried = all.len();
    }
    Ok(Verdict::HoldsToDepth(tried))
}
