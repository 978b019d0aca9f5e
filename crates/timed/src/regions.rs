//! Clock regions, and the region automaton of a refusals graph (Definition 6).

use std::collections::BTreeSet;
use std::iter::successors;

use indexmap::IndexSet;
use model::{ActionIndex, Budget, ClockIndex, Natural, Order, OutOfBudget, Ratio};
use rustc_hash::FxBuildHasher;

use crate::{Difference, Graph, GraphEdge, Zone};

/// The clock values that no guard, now or after any delays and resets, tells apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region(Vec<Reading>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Reading {
    /// `rank` orders the fractional parts, from 1. It is 0 for a whole number.
    Within { whole: u32, rank: u8 },
    /// Past the clock's largest constant.
    Beyond,
}

impl Region {
    pub fn of(values: &[Ratio], maxima: &[u32]) -> Self {
        let within: Vec<_> = values
            .iter()
            .zip(maxima)
            .map(|(value, &most)| (*value <= Ratio::from(most)).then_some(value))
            .collect();
        let fractions = BTreeSet::from_iter(
            within.iter().flatten().map(|value| value.fract()).chain([Ratio::ZERO]),
        );
        let reading = |value: &Ratio| Reading::Within {
            whole: u32::try_from(value.floor()).unwrap_or(0),
            rank: fractions.range(..value.fract()).count() as u8,
        };
        Self(within.into_iter().map(|value| value.map_or(Reading::Beyond, reading)).collect())
    }

    fn ranks(&self) -> impl Iterator<Item = u8> + '_ {
        self.0.iter().filter_map(|reading| {
            if let Reading::Within { rank, .. } = reading { Some(*rank) } else { None }
        })
    }

    /// Closes the gaps that a change has left in the ranks.
    fn tidied(mut self) -> Self {
        let used = self.ranks().fold(1u32, |used, rank| used | 1 << rank);
        for reading in &mut self.0 {
            if let Reading::Within { rank, .. } = reading {
                *rank = (used & ((1 << *rank) - 1)).count_ones() as u8;
            }
        }
        self
    }

    /// The next one that time leads to.
    pub fn next(&self, maxima: &[u32]) -> Option<Self> {
        let (has_whole, last) = (self.ranks().min()? == 0, self.ranks().max()?);
        let moved = |(&reading, &most): (&Reading, &u32)| match reading {
            Reading::Within { whole, rank: 0 } if whole == most => Reading::Beyond,
            Reading::Within { whole, rank } if has_whole => {
                Reading::Within { whole, rank: rank + 1 }
            }
            Reading::Within { whole, rank } if rank == last => {
                Reading::Within { whole: whole + 1, rank: 0 }
            }
            _ => reading,
        };
        Some(Self(self.0.iter().zip(maxima).map(moved).collect()).tidied())
    }

    fn reset(&self, clock: Option<ClockIndex>) -> Self {
        let mut region = self.clone();
        clock
            .into_iter()
            .for_each(|clock| region.0[clock.index()] = Reading::Within { whole: 0, rank: 0 });
        region.tidied()
    }

    /// One valuation in the region, with the reference clock first. Each value is multiplied by
    /// the length of the result, which exceeds every rank.
    fn compute_scaled_point(&self, maxima: &[u32]) -> Vec<i64> {
        let scale = self.0.len() as i64 + 1;
        let values = self.0.iter().zip(maxima).map(|(reading, &maximum)| match *reading {
            Reading::Within { whole, rank } => i64::from(whole) * scale + i64::from(rank),
            Reading::Beyond => (i64::from(maximum) + 1) * scale,
        });
        std::iter::once(0).chain(values).collect()
    }

    /// A lower bound on the number of regions that time leads through from this one.
    fn count_successors_at_least(&self, maxima: &[u32]) -> usize {
        let remaining = self.0.iter().zip(maxima).map(|(reading, &maximum)| match *reading {
            Reading::Within { whole, .. } => 2 * (maximum - whole) as usize,
            Reading::Beyond => 0,
        });
        remaining.max().unwrap_or(0)
    }

    pub fn zone(&self, maxima: &[u32]) -> Zone {
        let mut constraints = Vec::new();
        let mut between = |clock, minus, low: i64, is_exact: bool| match is_exact {
            true => constraints.extend(
                [Order::AtLeast, Order::AtMost]
                    .map(|order| Difference::new(clock, minus, order, low)),
            ),
            false => constraints.extend(
                [(Order::Above, low), (Order::Below, low + 1)]
                    .map(|(order, end)| Difference::new(clock, minus, order, end)),
            ),
        };
        let clocks = || ClockIndex::range(self.0.len()).zip(&self.0);
        let within = || {
            clocks().filter_map(|(clock, reading)| {
                if let Reading::Within { whole, rank } = *reading {
                    Some((clock, i64::from(whole), rank))
                } else {
                    None
                }
            })
        };
        for (clock, whole, rank) in within() {
            between(clock, None, whole, rank == 0);
            for (other, other_whole, other_rank) in within().filter(|other| other.0 < clock) {
                between(
                    clock,
                    Some(other),
                    whole - other_whole - i64::from(rank < other_rank),
                    rank == other_rank,
                );
            }
        }
        let beyond =
            clocks().filter(|(_, reading)| **reading == Reading::Beyond).map(|(clock, _)| {
                Difference::new(clock, None, Order::Above, maxima[clock.index()].into())
            });
        Zone::everything(self.0.len())
            .within(constraints.into_iter().chain(beyond))
            .expect("a region is not empty")
    }
}

/// How many regions there are, reachable or not.
pub fn count(maxima: &[u32]) -> Natural {
    // By the number of distinct fractional parts: a clock is whole, beyond, shares one, or has a new one.
    let mut ways = vec![Natural::ONE];
    for &most in maxima {
        let (most, before) = (Natural::from(most), std::mem::take(&mut ways));
        for ranks in 0..=before.len() {
            let same =
                before.get(ranks).map_or(Natural::ZERO, |ways| ways * (&most * (ranks + 1) + 2u8));
            ways.push(
                same + ranks
                    .checked_sub(1)
                    .map_or(Natural::ZERO, |fewer| &before[fewer] * &most * ranks),
            );
        }
    }
    ways.into_iter().fold(Natural::ZERO, |sum, ways| sum + ways)
}

pub struct Automaton {
    /// A subset with the region in which it is entered. The first is initial.
    pub states: Vec<(usize, Region)>,
    /// Each is a delay and then an action.
    pub transitions: Vec<(usize, ActionIndex, usize)>,
}

/// With the spare capacity of the tables that hold them.
const STATE_BYTES: usize = 112;
const TRANSITION_BYTES: usize = 32;

impl Automaton {
    /// `maxima` must be at least the constants of the model that `graph` was built from.
    pub fn new(graph: &Graph, maxima: &[u32], budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let start = Region(vec![Reading::Within { whole: 0, rank: 0 }; maxima.len()]);
        let mut states = IndexSet::<_, FxBuildHasher>::from_iter([(0, start)]);
        let mut transitions = Vec::new();
        let mut source = 0;
        while let Some((subset, entered)) = states.get_index(source).cloned() {
            let edges = &graph.subsets[subset].edges;
            if !edges.is_empty() {
                let row = expand_state(entered, edges, maxima, &mut states, budget)?;
                budget.spend(row.len() * TRANSITION_BYTES)?;
                transitions
                    .extend(row.into_iter().map(|(action, target)| (source, action, target)));
            }
            source += 1;
        }
        Ok(Self { states: states.into_iter().collect(), transitions })
    }
}

/// The sorted actions and targets of the state with region `entered`. Adds new targets to `states`.
fn expand_state(
    entered: Region,
    edges: &[GraphEdge],
    maxima: &[u32],
    states: &mut IndexSet<(usize, Region), FxBuildHasher>,
    budget: &mut Budget,
) -> Result<BTreeSet<(ActionIndex, usize)>, OutOfBudget> {
    let region_cost = 8 + maxima.len();
    let zones = edges.iter().flat_map(|edge| &edge.guard.0);
    let step_cost = 2 * region_cost + zones.map(|zone| zone.cost() / 2).sum::<usize>();
    // Paying in advance refuses a huge constant at once.
    let prepaid_count = entered.count_successors_at_least(maxima);
    budget.spend(prepaid_count.saturating_mul(step_cost))?;
    let mut row = BTreeSet::new();
    for (index, region) in successors(Some(entered), |region| region.next(maxima)).enumerate() {
        if index >= prepaid_count {
            budget.spend(step_cost)?;
        }
        // A guard is a union of regions, so any one valuation decides for its region.
        let point = region.compute_scaled_point(maxima);
        for edge in edges {
            if edge.guard.0.iter().any(|zone| contains_scaled_point(zone, &point)) {
                let (target, is_new) = states.insert_full((edge.target, region.reset(edge.reset)));
                let bytes = if is_new { STATE_BYTES + 8 * maxima.len() } else { 0 };
                budget.spend(2 * region_cost + bytes)?;
                row.insert((edge.action, target));
            }
        }
    }
    Ok(row)
}

/// Checks the differences of clocks too, since a simplified guard may bound them.
fn contains_scaled_point(zone: &Zone, point: &[i64]) -> bool {
    let scale = point.len() as i64;
    (0..point.len()).all(|row| {
        (0..point.len()).all(|column| {
            zone.limit(row, column).allows_fraction(point[row] - point[column], scale)
        })
    })
}
