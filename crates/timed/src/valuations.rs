//! Sets of clock values, as unions of zones.
//!
//! Merging two boxes can leave a zone that bounds a difference of clocks, as when a corner is
//! missing. So a simplified guard may hold differences, although no guard of a model does.

use model::{Bound, Budget, OutOfBudget, Ratio};

use crate::{Difference, Zone};

/// An intermediate result with more zones than this is charged for its memory.
const MAX_UNCHARGED_ZONES: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Valuations(pub Vec<Zone>);

impl Valuations {
    pub fn of_guard(clocks: usize, guard: &[Bound]) -> Self {
        Zone::everything(clocks).within(guard.iter().map(Difference::from)).into_iter().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, values: &[Ratio]) -> bool {
        self.0.iter().any(|zone| zone.contains(values))
    }

    /// The heap memory that it holds.
    pub(crate) fn count_bytes(&self) -> usize {
        self.0.iter().map(Zone::count_bytes).sum()
    }

    /// ↓.
    pub fn earlier(&self) -> Self {
        self.0.iter().cloned().map(Zone::earlier).collect()
    }

    pub fn and(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        self.and_at(0, other, budget)
    }

    pub fn less(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        self.less_at(0, other, budget)
    }

    /// The clocks of `other` are this one's from `offset` on.
    pub(crate) fn and_at(
        &self,
        offset: usize,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let mut result = Self::default();
        budget.spend(2)?;
        if self.is_empty() || other.is_empty() {
            return Ok(result);
        }
        budget.spend(8)?;
        let conjunctions = other.collect_conjunctions(offset, budget)?;
        for zone in &self.0 {
            for constraints in &conjunctions {
                if let Some(part) = intersect(zone, constraints, budget)? {
                    result.push_zone(part, budget)?;
                }
            }
        }
        Ok(result)
    }

    pub(crate) fn less_at(
        &self,
        offset: usize,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        budget.spend(self.0.iter().map(Zone::cost).sum())?;
        let mut rest = self.clone();
        for constraints in other.collect_conjunctions(offset, budget)? {
            for zone in std::mem::take(&mut rest.0) {
                if intersect(&zone, &constraints, budget)?.is_none() {
                    rest.0.push(zone);
                    continue;
                }
                for part in subtract(zone, &constraints, budget)? {
                    rest.push_zone(part, budget)?;
                }
            }
        }
        Ok(rest)
    }

    /// Whether `self.and(other)` is not empty.
    pub(crate) fn intersects(
        &self,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        budget.spend(1)?;
        for zone in &self.0 {
            for other in &other.0 {
                budget.spend(zone.cost() / 2)?;
                if zone.is_separated_from(other) {
                    continue;
                }
                if zone.clocks() <= 2 {
                    return Ok(true);
                }
                budget.spend(3 * zone.cost())?;
                if intersect(zone, &other.constraints().collect::<Vec<_>>(), budget)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The first zone of `self.less(other)`, without computing the others.
    pub fn find_outside(
        &self,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Option<Zone>, OutOfBudget> {
        let cover = Cover::new(other, budget)?;
        for zone in &self.0 {
            if let Some(part) = cover.find_uncovered(zone.clone(), budget)? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// The union of two simplified sets, simplified.
    pub(crate) fn unite(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let union: Self = self.0.iter().chain(&other.0).cloned().collect();
        budget.spend(union.0.iter().map(Zone::cost).sum())?;
        if self.is_empty() || other.is_empty() { Ok(union) } else { union.simplified(budget) }
    }

    /// With any two zones as one where their hull lies within the whole.
    pub fn simplified(self, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        if self.0.len() < 2 {
            return Ok(self);
        }
        let cover = Cover::new(&self, budget)?;
        let mut merged: Vec<Zone> = Vec::new();
        for mut zone in self.0.iter().cloned() {
            let mut index = 0;
            while let Some(other) = merged.get(index) {
                budget.spend(zone.cost())?;
                let hull = zone.hull(other);
                index += 1;
                if hull == zone || hull == *other || cover.includes_hull(&hull, other, budget)? {
                    merged.remove(index - 1);
                    (zone, index) = (hull, 0);
                }
            }
            budget.spend(2 * zone.cost())?;
            merged.push(zone);
        }
        // Earlier values first, as one reads a time line.
        merged.sort_by_cached_key(|zone| {
            (1..=zone.clocks())
                .map(|clock| std::cmp::Reverse(zone.limit(0, clock)))
                .collect::<Vec<_>>()
        });
        Ok(Self(merged))
    }

    /// The constraints of each zone, with its clocks shifted by `offset`.
    fn collect_conjunctions(
        &self,
        offset: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Difference>>, OutOfBudget> {
        budget.spend(self.0.iter().map(|zone| 3 * zone.cost()).sum())?;
        let shift =
            |zone: &Zone| zone.constraints().map(|constraint| constraint.shifted(offset)).collect();
        Ok(self.0.iter().map(shift).collect())
    }

    fn push_zone(&mut self, zone: Zone, budget: &mut Budget) -> Result<(), OutOfBudget> {
        if self.0.len() >= MAX_UNCHARGED_ZONES {
            budget.spend(zone.count_bytes())?;
        }
        self.0.push(zone);
        Ok(())
    }
}

impl FromIterator<Zone> for Valuations {
    fn from_iter<Zones: IntoIterator<Item = Zone>>(zones: Zones) -> Self {
        Self(zones.into_iter().collect())
    }
}

/// The part of `zone` that satisfies all `constraints`, or `None` if it is empty.
fn intersect(
    zone: &Zone,
    constraints: &[Difference],
    budget: &mut Budget,
) -> Result<Option<Zone>, OutOfBudget> {
    // Most disjoint pairs are separated by one constraint, which needs no copy to see.
    budget.spend(1 + constraints.len() / 8)?;
    if !constraints.iter().all(|&constraint| zone.meets(constraint)) {
        return Ok(None);
    }
    budget.spend(zone.cost() * (1 + zone.count_tightening(constraints)))?;
    Ok(zone.clone().within(constraints.iter().copied()))
}

/// Disjoint zones that make up the part of `zone` outside `constraints`, which it must intersect.
fn subtract(
    mut zone: Zone,
    constraints: &[Difference],
    budget: &mut Budget,
) -> Result<Vec<Zone>, OutOfBudget> {
    let mut parts = Vec::new();
    for &constraint in constraints {
        if !zone.implies(constraint) {
            budget.spend(3 * zone.cost())?;
            parts.extend(zone.clone().within([constraint.negated()]));
            zone = zone.within([constraint]).expect("the zone intersects the constraints");
        }
    }
    Ok(parts)
}

/// A union of zones, prepared for many inclusion tests.
struct Cover<'a> {
    zones: &'a [Zone],
    /// The constraints of each of `zones`.
    conjunctions: Vec<Vec<Difference>>,
}

impl<'a> Cover<'a> {
    fn new(union: &'a Valuations, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        Ok(Self { zones: &union.0, conjunctions: union.collect_conjunctions(0, budget)? })
    }

    /// Whether the union includes `hull`, given that it includes `known`. Leaving `known` out saves
    /// checking a growing zone again at each merge.
    fn includes_hull(
        &self,
        hull: &Zone,
        known: &Zone,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        budget.spend(3 * known.cost())?;
        let constraints: Vec<_> = known.constraints().collect();
        for part in subtract(hull.clone(), &constraints, budget)? {
            if self.find_uncovered(part, budget)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Subtracts depth first, so that it stops at the first part of `zone` outside the union.
    fn find_uncovered(&self, zone: Zone, budget: &mut Budget) -> Result<Option<Zone>, OutOfBudget> {
        let mut stack = vec![(zone, 0)];
        while let Some((zone, first)) = stack.pop() {
            budget.spend(zone.cost() + (self.zones.len() - first) * zone.comparison_cost())?;
            if self.zones[first..].iter().any(|other| other.includes(&zone)) {
                continue;
            }
            let Some(index) = self.find_intersecting(&zone, first, budget)? else {
                return Ok(Some(zone));
            };
            let parts = subtract(zone, &self.conjunctions[index], budget)?;
            stack.extend(parts.into_iter().rev().map(|part| (part, index + 1)));
        }
        Ok(None)
    }

    fn find_intersecting(
        &self,
        zone: &Zone,
        first: usize,
        budget: &mut Budget,
    ) -> Result<Option<usize>, OutOfBudget> {
        for (index, constraints) in self.conjunctions.iter().enumerate().skip(first) {
            if intersect(zone, constraints, budget)?.is_some() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
