//! A subset's refusal sets, one for each member, and their minimisation (Definition 5).

use model::{ActionIndex, Budget, OutOfBudget, StateIndex, Timed};

use crate::Valuations;

/// How one member stands to one action.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    /// G, the union of its own guards.
    pub own: Valuations,
    /// H, that of the other members'.
    pub others: Valuations,
    /// ↓G.
    pub ahead: Valuations,
    /// ↓G \ G: where the single-barred a(G) holds.
    pub temporary: Valuations,
    /// ↓H \ ↓G: where the double-barred a(H) holds.
    pub permanent: Valuations,
}

pub struct RefusalSets {
    /// Those that some member has an edge on, in order.
    pub actions: Vec<ActionIndex>,
    /// For each of those, where it is not forbidden.
    pub allowed: Vec<Valuations>,
    /// For each member, and each of those actions.
    pub sets: Vec<Vec<Offer>>,
}

impl RefusalSets {
    pub(crate) fn new(
        model: &Timed,
        members: &[StateIndex],
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let mut actions: Vec<_> = members
            .iter()
            .flat_map(|&member| model.leaving(member))
            .map(|edge| model.edges[edge].action)
            .collect();
        actions.sort();
        actions.dedup();
        let table_size = actions.len().saturating_mul(members.len());
        budget.spend(table_size.saturating_mul(size_of::<Offer>()))?;
        let mut allowed = Vec::with_capacity(actions.len());
        let mut sets: Vec<_> = members.iter().map(|_| Vec::with_capacity(actions.len())).collect();
        for &action in &actions {
            let own: Vec<_> = members
                .iter()
                .map(|&member| unite_guards(model, member, action, budget))
                .collect::<Result<_, _>>()?;
            // Unions of prefixes and suffixes give each member the others' guards in linear time.
            let mut suffixes = vec![Valuations::default(); own.len()];
            for index in (1..own.len()).rev() {
                suffixes[index - 1] = own[index].unite(&suffixes[index], budget)?;
            }
            let mut prefix = Valuations::default();
            for ((set, own), suffix) in sets.iter_mut().zip(own).zip(suffixes) {
                let others = prefix.unite(&suffix, budget)?;
                prefix = prefix.unite(&own, budget)?;
                set.push(Offer::new(own, others, budget)?);
            }
            let not_forbidden = prefix.earlier().simplified(budget)?;
            budget.spend(not_forbidden.count_bytes())?;
            allowed.push(not_forbidden);
        }
        Ok(Self { actions, allowed, sets })
    }

    /// Whether set `cover` refuses, at all clock values, for good what `set` does, and somehow what it refuses for now.
    pub fn covers(
        &self,
        cover: usize,
        set: usize,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        for (a, b) in self.sets[set].iter().zip(&self.sets[cover]) {
            if a.permanent.intersects(&b.ahead, budget)?
                || a.temporary.intersects(&b.own, budget)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The sets that are dropped, in order, each with the remaining one that covers it. Of equal sets, the first stays.
    pub fn dropped(&self, budget: &mut Budget) -> Result<Vec<(usize, usize)>, OutOfBudget> {
        let mut dropped = Vec::new();
        let mut is_dropped = vec![false; self.sets.len()];
        for set in (0..self.sets.len()).rev() {
            for cover in 0..self.sets.len() {
                budget.spend(1)?;
                if cover != set && !is_dropped[cover] && self.covers(cover, set, budget)? {
                    is_dropped[set] = true;
                    dropped.push((set, cover));
                    break;
                }
            }
        }
        Ok(dropped)
    }
}

/// The union of the guards of `location`'s edges on `action`.
fn unite_guards(
    model: &Timed,
    location: StateIndex,
    action: ActionIndex,
    budget: &mut Budget,
) -> Result<Valuations, OutOfBudget> {
    let edges = &model.edges[model.leaving(location)];
    let guards: Valuations = edges[edges.partition_point(|edge| edge.action < action)..]
        .iter()
        .take_while(|edge| edge.action == action)
        .flat_map(|edge| Valuations::of_guard(model.clocks.len(), &edge.guard).0)
        .collect();
    budget.spend(8 + guards.0.iter().map(|zone| 4 * zone.cost()).sum::<usize>())?;
    guards.simplified(budget)
}

impl Offer {
    fn new(own: Valuations, others: Valuations, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let ahead = own.earlier().simplified(budget)?;
        let temporary = ahead.less(&own, budget)?.simplified(budget)?;
        let others_ahead = others.earlier().simplified(budget)?;
        let permanent = others_ahead.less(&ahead, budget)?.simplified(budget)?;
        let mut offer = Self { own, others, ahead, temporary, permanent };
        let Self { own, others, ahead, temporary, permanent } = &mut offer;
        for part in [own, others, ahead, temporary, permanent] {
            part.0.shrink_to_fit();
            budget.spend(part.count_bytes())?;
        }
        Ok(offer)
    }
}
