//! The weights that the searches share, in budget units. A retained byte costs one unit.

use crate::Budget;

/// The bytes of a hash table entry with one allocation of its own, and of the table's spare room.
const ENTRY_BYTES: usize = 100;

pub(crate) fn create_unlimited_budget() -> Budget<'static> {
    Budget::new(u64::MAX, &|_| {})
}

/// The cost of looking up the responses of `state_count` states and sorting them.
#[inline]
pub(crate) fn estimate_sort_cost(state_count: usize) -> usize {
    2 + state_count * (4 + (state_count | 1).ilog2() as usize) / 5
}

/// The cost of keeping a set of `state_count` states in a hash table.
#[inline]
pub(crate) fn estimate_entry_cost(state_count: usize) -> usize {
    ENTRY_BYTES + 4 * state_count
}
