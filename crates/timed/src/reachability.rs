//! The locations that some timed trace leads to.
//!
//! A short search forwards finds nearly all that are reachable, and hulls rule out most that are
//! not. For each subset that is left, a search backwards meets the first or dies out in the second.

use std::collections::{BTreeSet, VecDeque};

use model::{Budget, OutOfBudget, StateIndex, Timed};

use crate::zones::{Merging, Node, Part, Product, Search};
use crate::{Graph, GraphEdge, Zone};

/// How many nodes the search forwards expands, for each subset.
const FORWARDS: usize = 8;

pub fn reachable(
    model: &Timed,
    graph: &Graph,
    budget: &mut Budget,
) -> Result<Vec<StateIndex>, OutOfBudget> {
    reachable_after(FORWARDS * graph.subsets.len(), model, graph, budget)
}

/// With at most `expansions` forwards. The answer does not depend on that.
pub fn reachable_after(
    mut expansions: usize,
    model: &Timed,
    graph: &Graph,
    budget: &mut Budget,
) -> Result<Vec<StateIndex>, OutOfBudget> {
    let product = Product { parts: vec![Part::new(model, graph, 0)], shared: Vec::new() };
    let mut reached = BTreeSet::new();
    let candidates: BTreeSet<_> = graph.subsets.iter().flat_map(|subset| &subset.members).collect();
    let is_enough = |node: &Node, budget: &mut Budget| {
        let members = &graph.subsets[node.subsets[0]].members;
        budget.spend(4 * members.len())?;
        reached.extend(members.iter().copied());
        let is_at_limit = expansions == 0;
        expansions = expansions.saturating_sub(1);
        Ok(is_at_limit || reached.len() == candidates.len())
    };
    let forwards = product.search(Merging::Included, is_enough, budget)?;
    let is_complete = forwards.stopped.is_none();
    let found = group_by_subset(forwards, graph);
    for (subset, zones) in graph.subsets.iter().zip(&found) {
        if !zones.is_empty() {
            reached.extend(&subset.members);
        }
    }
    if !is_complete && reached.len() < candidates.len() {
        let backwards = Backwards::new(&product, graph, found, budget);
        for (index, subset) in graph.subsets.iter().enumerate() {
            let has_unreached_member =
                subset.members.iter().any(|member| !reached.contains(member));
            if has_unreached_member && backwards.reaches(index, budget)? {
                reached.extend(&subset.members);
            }
        }
    }
    Ok(reached.into_iter().collect())
}

fn group_by_subset(search: Search, graph: &Graph) -> Vec<Vec<Zone>> {
    let mut zones = vec![Vec::new(); graph.subsets.len()];
    search.nodes.into_iter().for_each(|node| zones[node.subsets[0]].push(node.zone));
    zones
}

/// All by subset.
struct Backwards<'a> {
    entries: Vec<Vec<(usize, &'a GraphEdge)>>,
    hulls: Vec<Vec<Zone>>,
    found: Vec<Vec<Zone>>,
    clocks: usize,
}

impl<'a> Backwards<'a> {
    fn new(product: &Product, graph: &'a Graph, found: Vec<Vec<Zone>>, budget: &Budget) -> Self {
        let mut entries = vec![Vec::new(); graph.subsets.len()];
        for (source, subset) in graph.subsets.iter().enumerate() {
            subset.edges.iter().for_each(|edge| entries[edge.target].push((source, edge)));
        }
        // Hulls only prune the search, so it can do without them if they converge slowly.
        let hulls = match product.search(Merging::Hull, |_, _| Ok(false), &mut budget.share(2)) {
            Ok(search) => group_by_subset(search, graph),
            Err(OutOfBudget) => vec![vec![Zone::everything(graph.clocks)]; graph.subsets.len()],
        };
        Self { entries, hulls, found, clocks: graph.clocks }
    }

    /// Its zones are unions of regions, so meeting a widened zone is as good as meeting the exact one.
    fn reaches(&self, goal: usize, budget: &mut Budget) -> Result<bool, OutOfBudget> {
        let (mut open, mut seen) = (
            VecDeque::from([(goal, Zone::everything(self.clocks))]),
            rustc_hash::FxHashMap::<_, Vec<Zone>>::default(),
        );
        while let Some((subset, zone)) = open.pop_front() {
            let (known, meets) = (seen.entry(subset).or_default(), |other: &Zone| {
                zone.clone().within(other.constraints()).is_some()
            });
            budget.spend(6 * zone.cost() + known.len() * zone.comparison_cost())?;
            if !self.hulls[subset].iter().any(meets)
                || known.iter().any(|known| known.includes(&zone))
            {
                continue;
            }
            budget.spend(6 * zone.cost() * self.found[subset].len())?;
            if self.found[subset].iter().any(meets) {
                return Ok(true);
            }
            for &(source, edge) in &self.entries[subset] {
                budget.spend(3 * zone.cost() + edge.guard.count_bytes())?;
                let Some(before) =
                    zone.clone().before_reset(edge.reset.map(|clock| clock.index() + 1))
                else {
                    continue;
                };
                open.extend(edge.guard.0.iter().filter_map(|guard| {
                    Some((source, before.clone().within(guard.constraints())?.earlier()))
                }));
            }
            known.push(zone);
        }
        Ok(false)
    }
}
