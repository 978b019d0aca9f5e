//! What arithmetic and memory cost, in units of a budget.

use model::{Budget, OutOfBudget, Ratio};

/// A small rational with its key, as an element of a vector.
pub(crate) const TERM_BYTES: usize = 56;
/// A search that holds less than this at a time is charged for its time alone.
const UNCHARGED_BYTES: usize = 1 << 20;

/// What a multiplication or an addition with `number` costs. Its gcd is quadratic.
pub(crate) fn cost(number: &Ratio) -> usize {
    let bits = model::bits(number);
    let words = bits / 64;
    8 + bits.min(128) / 4 + words * (12 + words / 8)
}

/// The memory that `number` takes with its key.
pub(crate) fn count_bytes(number: &Ratio) -> usize {
    TERM_BYTES + model::bits(number) / 8
}

/// Charges the peak memory of one search, at a unit a byte.
///
/// The weak relations run millions of small searches that free their memory again, so charging each
/// allocation would exhaust the budget long before its time is up.
#[derive(Default)]
pub(crate) struct MemoryMeter {
    live_bytes: usize,
    charged_bytes: usize,
}

impl MemoryMeter {
    pub fn allocate(&mut self, bytes: usize, budget: &mut Budget) -> Result<(), OutOfBudget> {
        self.live_bytes = self.live_bytes.saturating_add(bytes);
        let excess = self.live_bytes.saturating_sub(UNCHARGED_BYTES + self.charged_bytes);
        self.charged_bytes += excess;
        budget.spend(excess)
    }

    pub fn release_all(&mut self) {
        self.live_bytes = 0;
    }

    pub fn release(&mut self, bytes: usize) {
        self.live_bytes = self.live_bytes.saturating_sub(bytes);
    }
}
