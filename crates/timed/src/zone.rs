//! Zones, as difference-bound matrices that are kept closed. Row and column 0 are a clock that is
//! always 0. Nothing here takes longer for larger constants.

use model::{Bound, ClockIndex, Order, Ratio};

/// An upper limit: twice the constant, and 1 more if it may be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Limit(i64);

impl Limit {
    pub const NONE: Self = Self(i64::MAX);
    const ZERO: Self = Self(1);

    pub fn new(constant: i64, is_strict: bool) -> Self {
        Self(2 * constant + i64::from(!is_strict))
    }

    pub fn constant(self) -> i64 {
        self.0 >> 1
    }

    pub fn is_strict(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        if self == Self::NONE || other == Self::NONE {
            Self::NONE
        } else {
            Self(self.0 + other.0 - ((self.0 | other.0) & 1))
        }
    }

    /// Whether it allows `numerator / denominator`.
    pub(crate) fn allows_fraction(self, numerator: i64, denominator: i64) -> bool {
        self == Self::NONE
            || numerator + i64::from(self.is_strict()) <= self.constant() * denominator
    }

    fn allows(self, value: &Ratio) -> bool {
        self == Self::NONE
            || (if self.is_strict() { Order::Below } else { Order::AtMost })
                .holds(value, &self.constant().into())
    }
}

/// The row's clock less the column's is within the limit. A clock's row is one more than its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub row: usize,
    pub column: usize,
    pub limit: Limit,
}

impl Difference {
    pub fn new(clock: ClockIndex, minus: Option<ClockIndex>, order: Order, constant: i64) -> Self {
        let (one, other) = (clock.index() + 1, minus.map_or(0, |minus| minus.index() + 1));
        match order.is_upper() {
            true => {
                Self { row: one, column: other, limit: Limit::new(constant, order.is_strict()) }
            }
            false => {
                Self { row: other, column: one, limit: Limit::new(-constant, order.is_strict()) }
            }
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { row: self.column, column: self.row, limit: Limit(1 - self.limit.0) }
    }

    /// For a zone in which `offset` other clocks come first.
    pub(crate) fn shifted(self, offset: usize) -> Self {
        let [row, column] =
            [self.row, self.column].map(|index| if index == 0 { 0 } else { index + offset });
        Self { row, column, ..self }
    }
}

impl From<&Bound> for Difference {
    fn from(bound: &Bound) -> Self {
        Self::new(bound.clock, None, bound.order, bound.constant.into())
    }
}

/// Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zone {
    size: usize,
    limits: Box<[Limit]>,
}

impl Zone {
    pub fn origin(clocks: usize) -> Self {
        Self { size: clocks + 1, limits: vec![Limit::ZERO; (clocks + 1) * (clocks + 1)].into() }
    }

    pub fn everything(clocks: usize) -> Self {
        let mut zone = Self::origin(clocks);
        (1..=clocks).for_each(|row| zone.free(row));
        zone
    }

    pub fn clocks(&self) -> usize {
        self.size - 1
    }

    /// What a copy of it, or one pass over its matrix, costs in units of a budget.
    pub(crate) fn cost(&self) -> usize {
        4 + self.limits.len() / 8
    }

    /// What `includes` costs. It usually stops within the first row.
    pub(crate) fn comparison_cost(&self) -> usize {
        1 + self.size / 8
    }

    /// The memory that it takes, with the allocator's overhead.
    pub(crate) fn count_bytes(&self) -> usize {
        40 + 8 * self.limits.len()
    }

    /// How many of `constraints` it does not imply. Each costs `within` a pass over the matrix.
    pub(crate) fn count_tightening(&self, constraints: &[Difference]) -> usize {
        constraints.iter().filter(|&&constraint| !self.implies(constraint)).count()
    }

    #[inline]
    pub fn limit(&self, row: usize, column: usize) -> Limit {
        self.limits[row * self.size + column]
    }

    #[inline]
    fn set(&mut self, row: usize, column: usize, limit: Limit) {
        self.limits[row * self.size + column] = limit;
    }

    /// Whether some of it satisfies the constraint.
    pub(crate) fn meets(&self, one: Difference) -> bool {
        self.limit(one.column, one.row).plus(one.limit) >= Limit::ZERO
    }

    pub(crate) fn implies(&self, one: Difference) -> bool {
        self.limit(one.row, one.column) <= one.limit
    }

    /// Nothing, if nothing is left.
    pub fn within(mut self, constraints: impl IntoIterator<Item = Difference>) -> Option<Self> {
        for one in constraints {
            self.meets(one).then_some(())?;
            if !self.implies(one) {
                (0..self.size).for_each(|from| {
                    self.relax(from, self.limit(from, one.row).plus(one.limit), one.column)
                });
            }
        }
        Some(self)
    }

    /// Tightens a row by a way of this `length` to another row.
    #[inline]
    fn relax(&mut self, row: usize, length: Limit, via: usize) {
        if length != Limit::NONE {
            for column in 0..self.size {
                self.set(
                    row,
                    column,
                    self.limit(row, column).min(length.plus(self.limit(via, column))),
                );
            }
        }
    }

    fn close(&mut self) {
        for via in 0..self.size {
            (0..self.size).for_each(|row| self.relax(row, self.limit(row, via), via));
        }
    }

    /// After any delay.
    pub fn later(mut self) -> Self {
        (1..self.size).for_each(|row| self.set(row, 0, Limit::NONE));
        self
    }

    /// ↓: the values from which waiting, perhaps not at all, leads here.
    pub fn earlier(mut self) -> Self {
        for column in 1..self.size {
            self.set(
                0,
                column,
                (1..self.size).map(|row| self.limit(row, column)).fold(Limit::ZERO, Limit::min),
            );
        }
        self
    }

    /// Clocks are numbered from 1.
    pub fn reset(&mut self, clock: usize) {
        for other in 0..self.size {
            self.set(clock, other, self.limit(0, other));
            self.set(other, clock, self.limit(other, 0));
        }
        self.set(clock, clock, Limit::ZERO);
    }

    /// The values that resetting these clocks takes into it.
    pub(crate) fn before_reset(self, clocks: impl IntoIterator<Item = usize>) -> Option<Self> {
        clocks.into_iter().try_fold(self, |zone, clock| {
            let mut zone =
                zone.within([Difference { row: clock, column: 0, limit: Limit::ZERO }])?;
            zone.free(clock);
            Some(zone)
        })
    }

    /// Forgets a clock's value.
    pub(crate) fn free(&mut self, clock: usize) {
        for other in (0..self.size).filter(|&other| other != clock) {
            self.set(clock, other, Limit::NONE);
            self.set(other, clock, self.limit(other, 0));
        }
    }

    /// Past each clock's largest constant. A clock without one is not read before it is reset.
    pub fn widen(&mut self, maxima: &[Option<u32>]) {
        (1..self.size)
            .filter(|clock| maxima[clock - 1].is_none())
            .for_each(|clock| self.free(clock));
        let (largest, mut has_changed) = (
            |index: usize| {
                index.checked_sub(1).and_then(|clock| maxima[clock]).map_or(0, i64::from)
            },
            false,
        );
        for (row, column) in self.pairs() {
            let limit = self.limit(row, column);
            let wider = if limit > Limit::new(largest(row), false) {
                Limit::NONE
            } else {
                limit.max(Limit::new(-largest(column), true))
            };
            has_changed |= wider != limit;
            self.set(row, column, wider);
        }
        if has_changed {
            self.close();
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| {
            (0..size).filter(move |&column| column != row).map(move |column| (row, column))
        })
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.limits.iter().zip(&other.limits).all(|(own, other)| own >= other)
    }

    /// Whether one constraint of each contradicts the other. With up to two clocks, that is the
    /// only way to be disjoint, since a longer alternating cycle needs four rows.
    pub(crate) fn is_separated_from(&self, other: &Self) -> bool {
        self.pairs().any(|(row, column)| {
            self.limit(row, column).plus(other.limit(column, row)) < Limit::ZERO
        })
    }

    /// The least zone that holds both.
    pub(crate) fn hull(&self, other: &Self) -> Self {
        Self {
            size: self.size,
            limits: self.limits.iter().zip(&other.limits).map(|(&a, &b)| a.max(b)).collect(),
        }
    }

    /// Its bounds, and the differences that do not follow from them.
    pub fn constraints(&self) -> impl Iterator<Item = Difference> + '_ {
        let all = self.pairs().map(|(row, column)| Difference {
            row,
            column,
            limit: self.limit(row, column),
        });
        all.filter(|&Difference { row, column, limit }| match (row, column) {
            (0, _) => limit < Limit::ZERO,
            (_, 0) => limit != Limit::NONE,
            _ => limit < self.limit(row, 0).plus(self.limit(0, column)),
        })
    }

    /// What `fewest_constraints` costs, in units of a budget.
    pub fn estimate_minimisation_cost(&self) -> usize {
        let count = self.constraints().count();
        self.cost() * (6 + 4 * count + count * count)
    }

    /// As few as say it all. Bounds are kept before differences.
    pub fn fewest_constraints(&self) -> Vec<Difference> {
        let mut kept: Vec<_> = self.constraints().collect();
        kept.sort_by_key(|one| one.row > 0 && one.column > 0);
        for index in (0..kept.len()).rev() {
            let others = kept[..index].iter().chain(&kept[index + 1..]).copied();
            if Self::everything(self.clocks()).within(others).as_ref() == Some(self) {
                kept.remove(index);
            }
        }
        kept
    }

    pub fn contains(&self, values: &[Ratio]) -> bool {
        let value =
            |index: usize| index.checked_sub(1).map_or(Ratio::ZERO, |clock| values[clock].clone());
        self.constraints().all(|one| one.limit.allows(&(value(one.row) - value(one.column))))
    }

    /// A delay that leads from `values` into it: the least, or else the least whole one, or else the middle one.
    pub fn delay_from(&self, values: &[Ratio]) -> Option<Ratio> {
        let ends = |row: usize, column: usize, clock: usize, sign: i64| {
            Some(self.limit(row, column))
                .filter(|&limit| limit != Limit::NONE)
                .map(|limit| Ratio::from(sign * limit.constant()) - &values[clock - 1])
        };
        let least = (1..self.size)
            .filter_map(|clock| ends(0, clock, clock, -1))
            .fold(Ratio::ZERO, Ratio::max);
        let most = (1..self.size).filter_map(|clock| ends(clock, 0, clock, 1)).min();
        let middle = most.map(|most| (most + &least) / Ratio::from(2));
        let candidates =
            [Some(least.clone()), Some(Ratio::from(least.floor()) + Ratio::ONE), middle]
                .into_iter()
                .flatten();
        candidates.filter(|delay| *delay >= Ratio::ZERO).find(|delay| {
            self.contains(&values.iter().map(|value| value + delay).collect::<Vec<_>>())
        })
    }

    /// Some point of it, with small and plain values.
    pub fn point(&self) -> Vec<Ratio> {
        let mut values = vec![Ratio::ZERO];
        for clock in 1..self.size {
            let limits = |flip: bool| {
                (0..clock)
                    .map(move |other| {
                        (
                            other,
                            if flip { self.limit(other, clock) } else { self.limit(clock, other) },
                        )
                    })
                    .filter(|one| one.1 != Limit::NONE)
            };
            let least = limits(true)
                .map(|(other, limit)| &values[other] - Ratio::from(limit.constant()))
                .fold(Ratio::ZERO, Ratio::max);
            let most = limits(false)
                .map(|(other, limit)| &values[other] + Ratio::from(limit.constant()))
                .min();
            let fits = |value: &Ratio| {
                (0..clock).all(|other| {
                    self.limit(clock, other).allows(&(value - &values[other]))
                        && self.limit(other, clock).allows(&(&values[other] - value))
                })
            };
            let plain =
                [least.clone(), Ratio::from(least.floor()) + Ratio::ONE].into_iter().find(fits);
            values
                .push(plain.unwrap_or_else(|| (most.unwrap_or_default() + least) / Ratio::from(2)));
        }
        values.split_off(1)
    }
}
