//! I conf_TPR S, decided on the zones of the product of the two refusals graphs.
//!
//! Whether an action is offered, refused or forbidden is the same throughout a region, so widened
//! zones lose nothing. A short exact pass settles small models. After it, a pass with one hull for
//! each pair of subsets often proves conformance at once. Where it cannot, a full exact pass finds
//! a failing trace, or that there is none. That pass is breadth first, so the trace is short; since
//! it drops included zones, not always the shortest.

use indexmap::IndexSet;
use model::{Budget, OutOfBudget, Ratio, Timed};
use rustc_hash::FxBuildHasher;

use crate::simulation::{Step, Trace};
use crate::zones::{Hop, Merging, Node, Part, Product, Search, Subsets};
use crate::{Graph, Valuations, Zone};

/// How many nodes the short exact pass expands.
const SHORT_PASS_NODES: usize = 100;

pub struct Decision {
    /// A trace of both, after which I refuses or forbids too much.
    pub failure: Option<Trace>,
    /// How many pairs of subsets with a zone the deciding pass found.
    pub node_count: usize,
    /// Distinct pairs of subsets that some trace of both leads to, such that no delay after that
    /// trace breaks the relation. Hulls may hold unreachable pairs, so only exact passes add any.
    pub passed: Vec<Subsets>,
}

/// The implementation comes first.
pub fn decide(
    models: [&Timed; 2],
    graphs: [&Graph; 2],
    budget: &mut Budget,
) -> Result<Decision, OutOfBudget> {
    let named: rustc_hash::FxHashMap<_, _> =
        models[1].actions().map(|action| (models[1].system.action_name(action), action)).collect();
    let product = Product {
        parts: vec![
            Part::new(models[0], graphs[0], 0),
            Part::new(models[1], graphs[1], graphs[0].clocks),
        ],
        shared: models[0]
            .system
            .actions
            .iter()
            .map(|name| named.get(name.as_str()).copied())
            .collect(),
    };
    let mut passed = IndexSet::default();
    let (mut search, is_decided) = product.search_exactly(SHORT_PASS_NODES, &mut passed, budget)?;
    if !is_decided {
        let breaches = |node: &Node, budget: &mut Budget| product.has_breach(node, budget);
        search = match product.search(Merging::Hull, breaches, &mut budget.share(2)) {
            Ok(search) if search.stopped.is_none() => search,
            _ => product.search_exactly(usize::MAX, &mut passed, budget)?.0,
        };
    }
    let failure = search
        .stopped
        .map(|node| product.trace_to(models[0], &search, node, budget))
        .transpose()?;
    Ok(Decision { failure, node_count: search.nodes.len(), passed: passed.into_iter().collect() })
}

impl Product<'_> {
    /// Stops at the first breach, or after `max_nodes` nodes without one; the flag is false in the
    /// second case. Adds the subsets of each node without a breach to `passed`.
    fn search_exactly(
        &self,
        max_nodes: usize,
        passed: &mut IndexSet<Subsets, FxBuildHasher>,
        budget: &mut Budget,
    ) -> Result<(Search, bool), OutOfBudget> {
        let mut passed_count = 0;
        let stops = |node: &Node, budget: &mut Budget| {
            if self.has_breach(node, budget)? {
                return Ok(true);
            }
            passed.insert(node.subsets);
            passed_count += 1;
            Ok(passed_count == max_nodes)
        };
        let search = self.search(Merging::Included, stops, budget)?;
        Ok((search, passed_count < max_nodes))
    }

    fn has_breach(&self, node: &Node, budget: &mut Budget) -> Result<bool, OutOfBudget> {
        Ok(self.breach(node.subsets, node.zone.clone().later(), budget)?.is_some())
    }

    /// A part of the zone in which the two subsets break the relation.
    fn breach(
        &self,
        subsets: Subsets,
        zone: Zone,
        budget: &mut Budget,
    ) -> Result<Option<Zone>, OutOfBudget> {
        let ([own, due], offset) = (
            [0, 1].map(|side| &self.parts[side].graph.subsets[subsets[side]].refusals),
            self.parts[1].offset,
        );
        // For each action of both, its place in either.
        let place = |(at, action): (usize, &model::ActionIndex)| {
            Some((at, due.actions.binary_search(&self.shared[action.index()]?).ok()?))
        };
        let (shared, zone): (Vec<_>, _) =
            (own.actions.iter().enumerate().filter_map(place).collect(), Valuations(vec![zone]));
        let copy_cost = zone.0[0].cost() * (2 + own.sets.len());
        budget.spend(copy_cost + 2 * own.actions.len() + shared.len() * due.actions.len() / 16)?;
        for (at, allowed) in due.allowed.iter().enumerate() {
            let mut forbidden = zone.and_at(offset, allowed, budget)?;
            if let Some(&(own_at, _)) = shared.iter().find(|pair| pair.1 == at) {
                forbidden = forbidden.less(&own.allowed[own_at], budget)?;
            }
            if let Some(zone) = forbidden.0.into_iter().next() {
                return Ok(Some(zone));
            }
        }
        // Each entry is a zone in which a set of I is covered by none of the first few of S.
        let mut open: Vec<_> = own.sets.iter().rev().map(|set| (set, 0, zone.clone())).collect();
        while let Some((set, tried, mut zones)) = open.pop() {
            let Some(cover) = due.sets.get(tried) else { return Ok(Some(zones.0.swap_remove(0))) };
            for (a, b) in shared.iter().map(|&(own_at, at)| (&set[own_at], &cover[at])) {
                for (refused, offered) in [(&a.permanent, &b.ahead), (&a.temporary, &b.own)] {
                    let uncovered = zones.and(refused, budget)?.and_at(offset, offered, budget)?;
                    open.extend((!uncovered.is_empty()).then_some((set, tried + 1, uncovered)));
                }
            }
        }
        Ok(None)
    }

    fn guarded(&self, zone: Zone, subsets: Subsets, hop: Hop) -> Zone {
        let passed = (0..2)
            .try_fold(zone, |zone, side| self.parts[side].passing(zone, subsets[side], hop[side]));
        passed.expect("the search made this hop")
    }

    /// Follows the search's path with exact zones, then back from the breach to the clock values at
    /// which each hop leads there, and then forward again with numbers.
    fn trace_to(
        &self,
        model: &Timed,
        search: &Search,
        last: usize,
        budget: &mut Budget,
    ) -> Result<Trace, OutOfBudget> {
        let parents = std::iter::successors(search.nodes[last].parent, |&(parent, _)| {
            search.nodes[parent].parent
        });
        let mut hops: Vec<_> =
            parents.map(|(parent, hop)| (search.nodes[parent].subsets, hop)).collect();
        hops.reverse();
        let end = hops.iter().fold(self.origin(), |zone, &(subsets, hop)| {
            self.entered(self.guarded(zone.later(), subsets, hop), subsets, hop).1
        });
        let resets = |subsets: Subsets, hop: Hop| {
            (0..2).filter_map(move |side| {
                Some(
                    self.parts[side].offset
                        + self.parts[side].edge(subsets[side], hop[side]).reset?.index(),
                )
            })
        };
        let mut goals = vec![
            self.breach(search.nodes[last].subsets, end.later(), budget)?
                .expect("a widened zone meets the same regions"),
        ];
        for &(subsets, hop) in hops.iter().rev() {
            let zone = goals[goals.len() - 1]
                .clone()
                .earlier()
                .before_reset(resets(subsets, hop).map(|clock| clock + 1));
            goals.push(self.guarded(zone.expect("the breach is reachable"), subsets, hop));
        }
        let (mut values, mut trace) = (vec![Ratio::ZERO; self.origin().clocks()], Vec::new());
        for (goal, hop) in goals.iter().rev().zip(hops.iter().map(Some).chain([None])) {
            let delay = goal.delay_from(&values).expect("each goal leads to the next");
            values.iter_mut().for_each(|value| *value += &delay);
            hop.into_iter()
                .flat_map(|&(subsets, hop)| resets(subsets, hop))
                .for_each(|clock| values[clock] = Ratio::ZERO);
            let action = hop.map(|&(subsets, hop)| {
                model.system.action_name(self.parts[0].edge(subsets[0], hop[0]).action).to_owned()
            });
            trace.push(Step { delay, action });
        }
        trace.pop_if(|last| !hops.is_empty() && last.delay.is_zero());
        Ok(trace)
    }
}
