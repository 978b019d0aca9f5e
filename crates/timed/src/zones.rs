//! Searches over zones: the aggregate graph (TRRG), and the search behind reachability and conformance.

use std::collections::VecDeque;

use model::{ActionIndex, Budget, OutOfBudget, Timed};
use rustc_hash::FxHashMap;

use crate::{Graph, GraphEdge, Zone};

/// With the spare capacity of the tables that hold them, and without the zone's matrix.
const NODE_BYTES: usize = 192;
const TRANSITION_BYTES: usize = 32;

/// One graph's subset, or one of each of two.
pub type Subsets = [usize; 2];

/// For each graph, the edge that is taken and the zone of its guard that is passed.
pub(crate) type Hop = [(usize, usize); 2];

#[derive(Clone)]
pub struct Node {
    pub subsets: Subsets,
    /// The clock values on entering.
    pub zone: Zone,
    pub(crate) parent: Option<(usize, Hop)>,
}

impl Node {
    /// The node from which it was first reached, the first graph's edge, and the zone of that edge's guard.
    pub fn entry<'g>(
        &self,
        nodes: &[Self],
        graph: &'g Graph,
    ) -> Option<(usize, &'g GraphEdge, &'g Zone)> {
        let (parent, [(edge, zone), _]) = self.parent?;
        let edge = &graph.subsets[nodes[parent].subsets[0]].edges[edge];
        Some((parent, edge, &edge.guard.0[zone]))
    }
}

/// When a zone counts as known already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merging {
    Equal,
    Included,
    /// Each node is the hull of all that reaches it. That is quick, and holds too much.
    Hull,
}

#[derive(Default)]
pub struct Search {
    /// Breadth first. The first is initial.
    pub nodes: Vec<Node>,
    /// With the first graph's action. Only where equal zones alone are merged.
    pub transitions: Vec<(usize, ActionIndex, usize)>,
    /// The node at which it was told to stop.
    pub(crate) stopped: Option<usize>,
}

pub(crate) struct Part<'a> {
    pub graph: &'a Graph,
    /// How many clocks come before its own.
    pub offset: usize,
    /// For each subset and clock, the largest constant that matters.
    maxima: Vec<Vec<Option<u32>>>,
}

impl<'a> Part<'a> {
    /// A constant matters in a subset if a guard may read it before its clock is next reset.
    pub fn new(model: &Timed, graph: &'a Graph, offset: usize) -> Self {
        let (mut maxima, mut entries) = (
            vec![vec![None; graph.clocks]; graph.subsets.len()],
            vec![Vec::new(); graph.subsets.len()],
        );
        let mut readings = Vec::new();
        for (index, subset) in graph.subsets.iter().enumerate() {
            let bounds = subset
                .members
                .iter()
                .flat_map(|&member| model.leaving(member))
                .flat_map(|edge| &model.edges[edge].guard);
            readings.extend(bounds.map(|bound| (bound.constant, bound.clock, index)));
            subset.edges.iter().for_each(|edge| entries[edge.target].push((index, edge.reset)));
        }
        // The largest go first, so each subset is given a constant once.
        readings.sort();
        while let Some((constant, clock, subset)) = readings.pop() {
            if maxima[subset][clock.index()].is_none() {
                maxima[subset][clock.index()] = Some(constant);
                readings.extend(
                    entries[subset]
                        .iter()
                        .filter(|(_, reset)| *reset != Some(clock))
                        .map(|&(source, _)| (constant, clock, source)),
                );
            }
        }
        Self { graph, offset, maxima }
    }

    pub fn edge(&self, subset: usize, (edge, _): (usize, usize)) -> &'a GraphEdge {
        &self.graph.subsets[subset].edges[edge]
    }

    /// The part of a zone in which a hop can be made.
    pub fn passing(&self, zone: Zone, subset: usize, hop: (usize, usize)) -> Option<Zone> {
        zone.within(
            self.edge(subset, hop).guard.0[hop.1].constraints().map(|one| one.shifted(self.offset)),
        )
    }

    fn hops(&self, subset: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.graph.subsets[subset]
            .edges
            .iter()
            .enumerate()
            .flat_map(|(index, edge)| (0..edge.guard.0.len()).map(move |zone| (index, zone)))
    }
}

/// One graph, or two that take each action together.
pub(crate) struct Product<'a> {
    pub parts: Vec<Part<'a>>,
    /// For each action of the first graph, the second's.
    pub shared: Vec<Option<ActionIndex>>,
}

impl Product<'_> {
    pub fn origin(&self) -> Zone {
        Zone::origin(self.parts.iter().map(|part| part.graph.clocks).sum())
    }

    /// After the resets, and not yet widened.
    pub fn entered(&self, mut zone: Zone, mut subsets: Subsets, hop: Hop) -> (Subsets, Zone) {
        for ((part, subset), hop) in self.parts.iter().zip(&mut subsets).zip(hop) {
            let edge = part.edge(*subset, hop);
            edge.reset.into_iter().for_each(|clock| zone.reset(part.offset + clock.index() + 1));
            *subset = edge.target;
        }
        (subsets, zone)
    }

    fn successors(
        &self,
        Node { subsets, zone, .. }: &Node,
        budget: &mut Budget,
    ) -> Result<Vec<(Hop, Subsets, Zone)>, OutOfBudget> {
        let (later, first, mut passed) = (zone.clone().later(), &self.parts[0], Vec::new());
        for hop in first.hops(subsets[0]) {
            budget.spend(4 * zone.cost())?;
            let Some(zone) = first.passing(later.clone(), subsets[0], hop) else { continue };
            let Some(second) = self.parts.get(1) else {
                passed.push(([hop, (0, 0)], zone));
                continue;
            };
            let action = self.shared[first.edge(subsets[0], hop).action.index()];
            for other in second.hops(subsets[1]) {
                budget.spend(1)?;
                if Some(second.edge(subsets[1], other).action) == action {
                    budget.spend(3 * zone.cost())?;
                    let part = second.passing(zone.clone(), subsets[1], other);
                    passed.extend(part.map(|part| ([hop, other], part)));
                }
            }
        }
        // Widening closes the matrix again, with one pass for each clock.
        budget.spend(passed.len().saturating_mul(zone.cost() * (5 + zone.clocks())))?;
        let enter = |(hop, zone)| {
            let (subsets, mut zone) = self.entered(zone, *subsets, hop);
            zone.widen(
                &self
                    .parts
                    .iter()
                    .zip(subsets)
                    .flat_map(|(part, subset)| &part.maxima[subset])
                    .copied()
                    .collect::<Vec<_>>(),
            );
            (hop, subsets, zone)
        };
        Ok(passed.into_iter().map(enter).collect())
    }

    /// `stops` sees each node before it is expanded.
    pub fn search(
        &self,
        merging: Merging,
        mut stops: impl FnMut(&Node, &mut Budget) -> Result<bool, OutOfBudget>,
        budget: &mut Budget,
    ) -> Result<Search, OutOfBudget> {
        let mut frontier = Frontier {
            merging,
            search: Search::default(),
            known: FxHashMap::default(),
            queue: VecDeque::new(),
            is_open: Vec::new(),
        };
        frontier.add(Node { subsets: [0; 2], zone: self.origin(), parent: None }, budget)?;
        while let Some(index) = frontier.queue.pop_front() {
            if !std::mem::take(&mut frontier.is_open[index]) {
                continue;
            }
            let node = frontier.search.nodes[index].clone();
            if stops(&node, budget)? {
                return Ok(Search { stopped: Some(index), ..frontier.search });
            }
            for (hop, subsets, zone) in self.successors(&node, budget)? {
                let target =
                    frontier.add(Node { subsets, zone, parent: Some((index, hop)) }, budget)?;
                if merging == Merging::Equal {
                    budget.spend(TRANSITION_BYTES)?;
                    let action = self.parts[0].edge(node.subsets[0], hop[0]).action;
                    frontier.search.transitions.push((index, action, target));
                }
            }
        }
        Ok(frontier.search)
    }
}

struct Frontier {
    merging: Merging,
    search: Search,
    /// The nodes that a new one is held against. The zone is part of the key only if it must be equal.
    known: FxHashMap<(Subsets, Option<Zone>), Vec<usize>>,
    queue: VecDeque<usize>,
    is_open: Vec<bool>,
}

impl Frontier {
    /// Returns the node that stands for it.
    fn add(&mut self, node: Node, budget: &mut Budget) -> Result<usize, OutOfBudget> {
        let (nodes, key) = (
            &mut self.search.nodes,
            (node.subsets, (self.merging == Merging::Equal).then(|| node.zone.clone())),
        );
        let known = self.known.entry(key).or_default();
        let scan_cost = known.len() * (1 + node.zone.comparison_cost());
        budget.spend(node.zone.cost() + scan_cost)?;
        if let Some(&index) = known.iter().find(|&&index| nodes[index].zone.includes(&node.zone)) {
            return Ok(index);
        }
        if let (Merging::Hull, &[index]) = (self.merging, &known[..]) {
            nodes[index].zone = nodes[index].zone.hull(&node.zone);
            self.queue
                .extend((!std::mem::replace(&mut self.is_open[index], true)).then_some(index));
            return Ok(index);
        }
        let zone_copies = if self.merging == Merging::Equal { 2 } else { 1 };
        budget.spend(scan_cost + NODE_BYTES + zone_copies * node.zone.count_bytes())?;
        known
            .extract_if(.., |index| node.zone.includes(&nodes[*index].zone))
            .for_each(|index| self.is_open[index] = false);
        known.push(nodes.len());
        self.queue.push_back(nodes.len());
        self.is_open.push(true);
        nodes.push(node);
        Ok(nodes.len() - 1)
    }
}

/// The TRRG. Each zone is widened past the model's largest constants, and stands for the regions that it meets.
pub fn aggregate(model: &Timed, graph: &Graph, budget: &mut Budget) -> Result<Search, OutOfBudget> {
    let part = Part {
        graph,
        offset: 0,
        maxima: vec![model.maxima().into_iter().map(Some).collect(); graph.subsets.len()],
    };
    let mut search = Product { parts: vec![part], shared: Vec::new() }.search(
        Merging::Equal,
        |_, _| Ok(false),
        budget,
    )?;
    search.transitions.sort();
    search.transitions.dedup();
    Ok(search)
}
