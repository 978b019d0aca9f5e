//! One verdict for each implementation relation.

use model::{Budget, OutOfBudget};

use crate::weak::{self, Power};
use crate::{Process, Scheduler, strong};

#[derive(Clone, Debug)]
pub enum Verdict {
    Holds,
    /// This scheduler, applied to the implementation, shows it.
    Fails(Scheduler),
    /// Every scheduler up to the depth was matched. This many had distinct outcomes.
    HoldsToDepth(usize),
}

pub fn strong(both: [&Process; 2], budget: &mut Budget) -> Result<Verdict, OutOfBudget> {
    Ok(strong::witness(both, budget)?
        .map_or(Verdict::Holds, |found| Verdict::Fails(found.scheduler)))
}

/// It is certain to hold only where the strong relation does.
pub fn weak(
    both: [&Process; 2],
    power: Power,
    depth: usize,
    budget: &mut Budget,
) -> Result<Verdict, OutOfBudget> {
    match strong(both, &mut budget.share(2)) {
        Ok(Verdict::Holds) => Ok(Verdict::Holds),
        _ => weak::check(both, power, depth, budget),
    }
}
