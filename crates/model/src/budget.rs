//! Exponential searches count their work, so that they stop at the same point on every machine.

use crate::{Progress, Report};

/// A search that ends so has found out nothing. It never means "no".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfBudget;

/// A unit is about 10 ns of work in wasm. A search also spends about a unit for each byte that it
/// keeps, so that its memory is bounded too.
pub struct Budget<'a> {
    limit: u64,
    spent: u64,
    report: Report<'a>,
}

impl<'a> Budget<'a> {
    /// About three seconds of work.
    pub const NORMAL: u64 = 300_000_000;

    pub fn new(limit: u64, report: Report<'a>) -> Self {
        Self { limit, spent: 0, report }
    }

    pub fn normal() -> Self {
        Self::new(Self::NORMAL, &|_| {})
    }

    /// A fresh budget for one of `parts` searches.
    pub fn share(&self, parts: usize) -> Budget<'static> {
        Budget::new(self.limit / parts as u64, &|_| {})
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<(), OutOfBudget> {
        let before = self.spent;
        self.spent += units as u64;
        if self.spent > self.limit {
            return Err(OutOfBudget);
        }
        if before >> 23 != self.spent >> 23 {
            (self.report)(Progress::Searching { percent: (self.spent * 100 / self.limit) as u8 });
        }
        Ok(())
    }
}
