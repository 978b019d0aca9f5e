//! The timed refusals graph: a DATA* determinised by subsets, each with its refusal sets.

use indexmap::{IndexMap, IndexSet};
use model::{ActionIndex, Budget, ClockIndex, Observer, OutOfBudget, StateIndex, Timed};
use rustc_hash::FxBuildHasher;

use crate::{RefusalSets, Valuations, Zone};

/// A subset's own memory, with its entry in the index.
const SUBSET_BYTES: usize = 320;

pub struct Graph {
    pub clocks: usize,
    /// The first is initial. The sink for the empty subset is left out.
    pub subsets: Vec<Subset>,
}

pub struct Subset {
    pub members: Vec<StateIndex>,
    /// Sorted by action. Those on one action have disjoint guards.
    pub edges: Vec<GraphEdge>,
    pub refusals: RefusalSets,
}

#[derive(Clone, Debug)]
pub struct GraphEdge {
    pub action: ActionIndex,
    pub guard: Valuations,
    pub reset: Option<ClockIndex>,
    pub target: usize,
}

/// A subset's edges on one action have been split by which of them are enabled.
#[derive(Clone, Debug)]
pub struct Split {
    pub subset: usize,
    pub action: ActionIndex,
    /// Of the model.
    pub edges: Vec<usize>,
    /// The satisfiable ones, depth first, with a guard before its negation.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// For each edge, whether its guard holds or its negation. A case is dropped as soon as it is
    /// unsatisfiable, so it may not have come to all of them.
    pub enabled: Vec<bool>,
    pub guard: Valuations,
    /// Nothing, if it is unsatisfiable or no edge is enabled.
    pub target: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// These edges of the model can be enabled together, and do not reset the same clock.
    Clash([usize; 2]),
    OutOfBudget,
}

impl From<OutOfBudget> for Stuck {
    fn from(_: OutOfBudget) -> Self {
        Self::OutOfBudget
    }
}

impl Graph {
    pub fn new(
        model: &Timed,
        observer: &mut impl Observer<Split>,
        budget: &mut Budget,
    ) -> Result<Self, Stuck> {
        let mut found = IndexSet::<_, FxBuildHasher>::from_iter([vec![model.initial()]]);
        let mut subsets = Vec::new();
        while let Some(members) = found.get_index(subsets.len()).cloned() {
            let mut leaving: Vec<_> =
                members.iter().flat_map(|&member| model.leaving(member)).collect();
            leaving.sort_by_key(|&edge| model.edges[edge].action);
            budget.spend(SUBSET_BYTES + 32 * (members.len() + leaving.len()))?;
            let mut edges = Vec::new();
            for group in leaving.chunk_by(|&a, &b| model.edges[a].action == model.edges[b].action) {
                let mut split = Split {
                    subset: subsets.len(),
                    action: model.edges[group[0]].action,
                    edges: group.to_vec(),
                    cases: cases(model, group, budget)?,
                };
                edges.extend(split.aim(model, &mut found, budget)?);
                observer.notify(|| split);
            }
            edges.shrink_to_fit();
            subsets.push(Subset {
                refusals: RefusalSets::new(model, &members, budget)?,
                members,
                edges,
            });
        }
        Ok(Self { clocks: model.clocks.len(), subsets })
    }

    pub fn is_terminal(&self, subset: usize, model: &Timed) -> bool {
        self.subsets[subset].members.iter().any(|member| model.is_final[member.index()])
    }
}

/// Each satisfiable conjunction of guards and negations, in the order of `Split::cases`.
fn cases(model: &Timed, edges: &[usize], budget: &mut Budget) -> Result<Vec<Case>, OutOfBudget> {
    let clocks = model.clocks.len();
    let everything = Zone::everything(clocks);
    budget.spend(edges.len() * everything.cost() * 4)?;
    let guards: Vec<_> =
        edges.iter().map(|&edge| Valuations::of_guard(clocks, &model.edges[edge].guard)).collect();
    let mut stack =
        vec![Case { enabled: Vec::new(), guard: Valuations(vec![everything]), target: None }];
    let mut cases = Vec::new();
    while let Some(mut case) = stack.pop() {
        for guard in &guards[case.enabled.len()..] {
            let can_hold = case.guard.intersects(guard, budget)?;
            if can_hold {
                let rest = case.guard.less(guard, budget)?;
                if !rest.is_empty() {
                    let enabled = [&case.enabled[..], &[false]].concat();
                    stack.push(Case { enabled, guard: rest, target: None });
                    case.guard = case.guard.and(guard, budget)?;
                }
            }
            case.enabled.push(can_hold);
        }
        budget.spend(size_of::<Case>() + case.enabled.len() + case.guard.count_bytes())?;
        cases.push(case);
    }
    Ok(cases)
}

impl Split {
    /// The cases, with the unsatisfiable ones that were dropped between them. Those are not stored,
    /// since their number is quadratic in the number of edges even with one clock.
    pub fn collect_all_cases(&self) -> Vec<Case> {
        let mut all = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            // Below the depth at which it branches from a neighbour, every sibling was dropped.
            let depths_below = |neighbour: Option<&Case>| {
                let pairs =
                    neighbour.iter().flat_map(|other| other.enabled.iter().zip(&case.enabled));
                let shared_count = pairs.take_while(|(other, own)| other == own).count();
                shared_count + usize::from(neighbour.is_some())..case.enabled.len()
            };
            let create_sibling = |depth: usize| Case {
                enabled: [&case.enabled[..depth], &[!case.enabled[depth]]].concat(),
                guard: Valuations::default(),
                target: None,
            };
            let before = depths_below(self.cases[..index].last());
            all.extend(before.filter(|&depth| !case.enabled[depth]).map(create_sibling));
            all.push(case.clone());
            let after = depths_below(self.cases.get(index + 1)).rev();
            all.extend(after.filter(|&depth| case.enabled[depth]).map(create_sibling));
        }
        all
    }

    /// Gives each case its target, and joins those that have the same one and the same reset.
    fn aim(
        &mut self,
        model: &Timed,
        found: &mut IndexSet<Vec<StateIndex>, FxBuildHasher>,
        budget: &mut Budget,
    ) -> Result<Vec<GraphEdge>, Stuck> {
        let mut joined = IndexMap::<_, Valuations, FxBuildHasher>::default();
        for case in self.cases.iter_mut().filter(|case| case.enabled.contains(&true)) {
            let enabled: Vec<_> = self
                .edges
                .iter()
                .zip(&case.enabled)
                .filter_map(|(&edge, holds)| holds.then_some(edge))
                .collect();
            budget.spend(16 + 4 * enabled.len())?;
            let reset = model.edges[enabled[0]].reset;
            if let Some(&other) = enabled.iter().find(|&&edge| model.edges[edge].reset != reset) {
                return Err(Stuck::Clash([enabled[0], other]));
            }
            let mut targets: Vec<_> =
                enabled.iter().map(|&edge| model.edges[edge].target).collect();
            targets.sort();
            targets.dedup();
            let target = *case.target.insert(found.insert_full(targets).0);
            joined.entry((target, reset)).or_default().0.extend(case.guard.0.iter().cloned());
        }
        joined
            .into_iter()
            .map(|((target, reset), guard)| {
                Ok(GraphEdge {
                    action: self.action,
                    guard: guard.simplified(budget)?,
                    reset,
                    target,
                })
            })
            .collect()
    }
}
