//! Whether some path satisfies a path formula, by a tableau that is built along with its product.
//!
//! A node is a state with what is owed from the next step on, and the untils that were put off. A
//! cycle is accepting if each until is, somewhere on it, not put off.

use indexmap::IndexSet;
use model::formula::{Binary, Formula, Part, Unary};
use model::{ActionIndex, Budget, Components, Edge, Graph, GraphBuilder, OutOfBudget, StateIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Run;
use crate::fixpoints::{Along, Paths, States};

// Budget units. Each covers both the time to make the item and the bytes that it keeps.
const BRANCH_COST: usize = 16;
const COVER_COST: usize = 100;
const NODE_COST: usize = 40;
const EDGE_COST: usize = 8;

/// Beyond this, the array of edges would double to 2 GiB, which wasm cannot allocate.
const MAX_EDGES: usize = 1 << 27;

/// Negation is pushed into the atoms, which are sets of states.
#[derive(Clone, Copy)]
pub enum Path<T> {
    Atom(T),
    And(T, T),
    Or(T, T),
    Next(T),
    Until(T, T),
    Release(T, T),
}

pub struct Linear {
    /// Operands are earlier parts, and an atom's is a place in `atoms`.
    parts: Vec<Path<usize>>,
    atoms: Vec<States>,
    whole: usize,
}

struct Translation<'a> {
    formula: &'a Formula,
    sets: &'a [States],
    linear: Linear,
    done: FxHashMap<(usize, bool), usize>,
}

impl Linear {
    /// A part of a formula, or unless `is_positive` its negation.
    pub fn new(formula: &Formula, part: usize, is_positive: bool, sets: &[States]) -> Self {
        let mut translation = Translation {
            formula,
            sets,
            linear: Self { parts: Vec::new(), atoms: Vec::new(), whole: 0 },
            done: FxHashMap::default(),
        };
        let whole = translation.part(part, is_positive);
        Self { whole, ..translation.linear }
    }

    /// The budget units that the translation took.
    pub fn estimate_cost(&self) -> usize {
        self.parts.len() * 10 + self.atoms.len() * (self.atoms[0].len() / 16 + 1)
    }

    fn atom(&self, part: usize) -> Option<&States> {
        if let Path::Atom(atom) = self.parts[part] { Some(&self.atoms[atom]) } else { None }
    }

    /// The whole, if it is one temporal operator on atoms, as in CTL.
    pub fn simple(&self) -> Option<Path<&States>> {
        match self.parts[self.whole] {
            Path::Next(goal) => Some(Path::Next(self.atom(goal)?)),
            Path::Until(one, other) => Some(Path::Until(self.atom(one)?, self.atom(other)?)),
            Path::Release(one, other) => Some(Path::Release(self.atom(one)?, self.atom(other)?)),
            _ => None,
        }
    }

    fn push(&mut self, part: Path<usize>) -> usize {
        self.parts.push(part);
        self.parts.len() - 1
    }

    fn push_atom(&mut self, states: States) -> usize {
        self.atoms.push(states);
        self.push(Path::Atom(self.atoms.len() - 1))
    }

    fn joined(&mut self, is_and: bool, one: usize, other: usize) -> usize {
        match self.atom(one).zip(self.atom(other)) {
            Some((one, other)) => self.push_atom(
                one.iter()
                    .zip(other)
                    .map(|(&a, &b)| if is_and { a && b } else { a || b })
                    .collect(),
            ),
            None => self.push(if is_and { Path::And(one, other) } else { Path::Or(one, other) }),
        }
    }

    fn temporal(&mut self, is_until: bool, one: usize, other: usize) -> usize {
        self.push(if is_until { Path::Until(one, other) } else { Path::Release(one, other) })
    }
}

impl Translation<'_> {
    fn part(&mut self, place: usize, sign: bool) -> usize {
        if let Some(&done) = self.done.get(&(place, sign)) {
            return done;
        }
        let made = match *self.formula.part(place) {
            Part::Unary(operator, inner) if !self.formula.is_state(place) => {
                self.unary(operator, inner, sign)
            }
            Part::Binary(operator, one, other) if !self.formula.is_state(place) => {
                self.binary(operator, one, other, sign)
            }
            _ => {
                self.linear.push_atom(self.sets[place].iter().map(|&holds| holds == sign).collect())
            }
        };
        self.done.insert((place, sign), made);
        made
    }

    fn unary(&mut self, operator: Unary, inner: usize, sign: bool) -> usize {
        let inner = self.part(inner, sign != (operator == Unary::Not));
        match operator {
            Unary::Not => inner,
            Unary::Next => self.linear.push(Path::Next(inner)),
            _ => {
                let is_until = sign == (operator == Unary::Finally);
                let constant = self.linear.push_atom(vec![is_until; self.linear.atoms[0].len()]);
                self.linear.temporal(is_until, constant, inner)
            }
        }
    }

    fn binary(&mut self, operator: Binary, one: usize, other: usize, sign: bool) -> usize {
        if operator == Binary::Iff {
            let [both, neither] = [true, false].map(|first| {
                let (one, other) = (self.part(one, first), self.part(other, first == sign));
                self.linear.joined(true, one, other)
            });
            return self.linear.joined(false, both, neither);
        }
        let (one, other) =
            (self.part(one, sign != (operator == Binary::Implies)), self.part(other, sign));
        match operator {
            Binary::Until | Binary::Release => {
                self.linear.temporal(sign == (operator == Binary::Until), one, other)
            }
            // φ W ψ is ψ R (φ ∨ ψ).
            Binary::WeakUntil => {
                let either = self.linear.joined(!sign, one, other);
                self.linear.temporal(!sign, other, either)
            }
            _ => self.linear.joined(sign == (operator == Binary::And), one, other),
        }
    }
}

/// One way to meet some obligations in a state. Both lists are sorted.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cover {
    owed: Vec<usize>,
    put_off: Vec<usize>,
}

impl Linear {
    fn covers(
        &self,
        obligations: &[usize],
        state: StateIndex,
        budget: &mut Budget,
    ) -> Result<Vec<Cover>, OutOfBudget> {
        let (mut covers, mut open) = (
            Vec::new(),
            vec![(obligations.to_vec(), vec![false; self.parts.len()], Cover::default())],
        );
        let is = |part: usize, value: bool| {
            self.atom(part).is_some_and(|states| states[state.index()] == value)
        };
        while let Some((mut todo, mut done, mut cover)) = open.pop() {
            budget.spend(BRANCH_COST + done.len() / 64 + (todo.len() + cover.owed.len()) / 8)?;
            let Some(part) = todo.pop() else {
                budget.spend(COVER_COST + 8 * (cover.owed.len() + cover.put_off.len()))?;
                cover.owed.sort();
                cover.owed.dedup();
                cover.put_off.sort();
                covers.push(cover);
                continue;
            };
            // Each way has what is due now, what is owed next, and whether an until is put off.
            let ways = match self.parts[part] {
                _ if std::mem::replace(&mut done[part], true) => vec![(vec![], None, false)],
                Path::Atom(_) => Vec::from_iter(is(part, true).then(|| (vec![], None, false))),
                Path::And(one, other) => vec![(vec![one, other], None, false)],
                Path::Or(one, other) if is(one, true) || is(other, true) => {
                    vec![(vec![], None, false)]
                }
                Path::Or(one, other) => vec![(vec![one], None, false), (vec![other], None, false)],
                Path::Next(inner) => vec![(vec![], Some(inner), false)],
                Path::Until(_, goal) if is(goal, true) => vec![(vec![], None, false)],
                Path::Until(through, goal) => {
                    vec![(vec![through], Some(part), true), (vec![goal], None, false)]
                }
                Path::Release(frees, kept) => {
                    vec![(vec![kept], Some(part), false), (vec![kept, frees], None, false)]
                }
            };
            for (now, next, is_put_off) in
                ways.into_iter().filter(|(now, ..)| !now.iter().any(|&part| is(part, false)))
            {
                let mut cover = cover.clone();
                cover.owed.extend(next);
                cover.put_off.extend(is_put_off.then_some(part));
                open.push(([&todo[..], &now].concat(), done.clone(), cover));
            }
        }
        covers.sort();
        covers.dedup();
        Ok(covers)
    }

    /// States have the same number if they are in the same atoms.
    fn kinds(&self) -> Vec<u32> {
        self.atoms.iter().fold(vec![0; self.atoms[0].len()], |kinds, atom| {
            let mut numbers = IndexSet::<_, FxBuildHasher>::default();
            kinds.into_iter().zip(atom).map(|key| numbers.insert_full(key).0 as u32).collect()
        })
    }
}

pub struct Product {
    /// A state and a cover. The first few stand before the starts, and owe the whole formula.
    nodes: IndexSet<(StateIndex, u32), FxBuildHasher>,
    covers: IndexSet<Cover, FxBuildHasher>,
    starts: usize,
    graph: Graph,
    components: Components,
    /// For each component.
    is_accepting: Vec<bool>,
}

impl Product {
    pub fn new(
        paths: &Paths,
        linear: &Linear,
        starts: impl Iterator<Item = StateIndex>,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        const BEFORE: u32 = u32::MAX;
        budget.spend(linear.atoms.len() * paths.system.state_count())?;
        let mut nodes =
            IndexSet::<_, FxBuildHasher>::from_iter(starts.map(|state| (state, BEFORE)));
        let (starts, kinds, mut graph) = (nodes.len(), linear.kinds(), GraphBuilder::default());
        let (mut covers, mut known, mut source) =
            (IndexSet::<Cover, FxBuildHasher>::default(), FxHashMap::<_, Vec<u32>>::default(), 0);
        while let Some(&(state, cover)) = nodes.get_index(source) {
            let put_off_count = covers.get_index(cover as usize).map_or(0, |own| own.put_off.len());
            budget.spend(NODE_COST + put_off_count)?;
            let targets = paths
                .successors(state, Along::Any)
                .filter(|_| cover != BEFORE)
                .chain((cover == BEFORE).then_some(state));
            for target in targets {
                let key = (cover, kinds[target.index()]);
                if let std::collections::hash_map::Entry::Vacant(e) = known.entry(key) {
                    budget.spend(COVER_COST)?;
                    let found = linear.covers(
                        covers
                            .get_index(cover as usize)
                            .map_or(&[linear.whole][..], |cover| &cover.owed),
                        target,
                        budget,
                    )?;
                    e.insert(
                        found.into_iter().map(|cover| covers.insert_full(cover).0 as u32).collect(),
                    );
                }
                let next_covers = &known[&key];
                budget.spend(2 + EDGE_COST * next_covers.len())?;
                if graph.added() + next_covers.len() > MAX_EDGES {
                    return Err(OutOfBudget);
                }
                next_covers.iter().for_each(|&next| {
                    graph.add(
                        StateIndex::new(source),
                        ActionIndex::TAU,
                        StateIndex::new(nodes.insert_full((target, next)).0),
                    )
                });
            }
            source += 1;
        }
        let graph = graph.finish(nodes.len());
        let components = Components::new(&graph, |_, _| true);
        let mut always_put_off: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (node, &(_, cover)) in StateIndex::range(nodes.len())
            .zip(&nodes)
            .filter(|&(node, _)| components.on_cycle(node))
        {
            let own = &covers[cover as usize].put_off;
            always_put_off
                .entry(components.of(node))
                .or_insert_with(|| own.clone())
                .retain(|until| own.binary_search(until).is_ok());
        }
        let is_accepting = (0..components.cyclic.len())
            .map(|component| always_put_off.get(&component).is_some_and(Vec::is_empty))
            .collect();
        Ok(Self { nodes, covers, starts, graph, components, is_accepting })
    }

    /// For each start. An edge never leads to a higher component, so one pass upwards does it.
    pub fn starts_that_hold(mut self) -> States {
        let mut nodes: Vec<_> = StateIndex::range(self.nodes.len()).collect();
        nodes.sort_unstable_by_key(|&node| self.components.of(node));
        for node in nodes {
            self.is_accepting[self.components.of(node)] |= self
                .graph
                .edges(node)
                .iter()
                .any(|edge| self.is_accepting[self.components.of(edge.target)]);
        }
        StateIndex::range(self.starts)
            .map(|node| self.is_accepting[self.components.of(node)])
            .collect()
    }

    /// The nodes after `from` on a shortest way of at least one step to a goal.
    fn way(
        &self,
        from: StateIndex,
        stays: bool,
        goal: impl Fn(StateIndex) -> bool,
    ) -> Option<Vec<StateIndex>> {
        let (mut found, mut next) = (indexmap::IndexMap::<_, _, FxBuildHasher>::default(), 0);
        let mut here = from;
        loop {
            for &Edge { target, .. } in self.graph.edges(here).iter().filter(|edge| {
                !stays || self.components.of(edge.target) == self.components.of(from)
            }) {
                found.entry(target).or_insert((next > 0).then_some(here));
            }
            here = *found.get_index(next)?.0;
            next += 1;
            if goal(here) {
                return Some(
                    std::iter::successors(Some(here), |node| found[node])
                        .collect::<Vec<_>>()
                        .into_iter()
                        .rev()
                        .collect(),
                );
            }
        }
    }

    /// From the first start.
    pub fn lasso(&self, budget: &mut Budget) -> Result<Option<Run>, OutOfBudget> {
        let search_cost = 5 * self.nodes.len() + self.graph.edge_count();
        budget.spend(search_cost)?;
        let is_accepting = |node| self.is_accepting[self.components.of(node)];
        let Some(stem) = self.way(StateIndex(0), false, is_accepting) else { return Ok(None) };
        // The cycle takes at most one search for each pending until, and one to close.
        let search_count = self.get_pending_untils(stem[stem.len() - 1]).len() + 1;
        budget.spend(search_cost.saturating_mul(search_count))?;
        Ok(self.close_lasso(stem))
    }

    fn get_pending_untils(&self, node: StateIndex) -> &[usize] {
        &self.covers[self.nodes[node.index()].1 as usize].put_off
    }

    /// Extends `nodes`, which ends in an accepting component, by a cycle that fulfils every until.
    fn close_lasso(&self, mut nodes: Vec<StateIndex>) -> Option<Run> {
        let put_off = |node| self.get_pending_untils(node);
        let (mut returns, entry) = (nodes.len() - 1, *nodes.last()?);
        for until in put_off(entry) {
            if nodes[returns..].iter().all(|&node| put_off(node).contains(until)) {
                nodes
                    .extend(self.way(*nodes.last()?, true, |node| !put_off(node).contains(until))?);
            }
        }
        nodes.extend(self.way(*nodes.last()?, true, |node| node == entry)?);
        let mut states: Vec<_> =
            nodes[..nodes.len() - 1].iter().map(|node| self.nodes[node.index()].0).collect();
        // The tableau may go round a cycle once before it settles. The path is the same without that.
        while returns > 0 && states.last() == states.get(returns - 1) {
            states.pop();
            returns -= 1;
        }
        Some(Run { states, returns: Some(returns) })
    }
}
