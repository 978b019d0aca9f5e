//! Deterministic and probabilistic schedulers (Definitions 8, 9 and 13), as flat trees.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use model::{ActionIndex, Budget, OutOfBudget, Probabilistic, StateIndex};
use rustc_hash::FxBuildHasher;

use crate::{Alphabet, Move, Process, TAU, Trace};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    /// Comes earlier in the list.
    pub parent: Option<StateIndex>,
    /// An observation that a waiting node does not list leads to a leaf.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    Send(ActionIndex),
    Wait,
    Flip,
    /// A leaf, which watches whatever is still to come.
    Stop,
}

/// The first node is the root.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheduler {
    pub nodes: Vec<Node>,
}

impl Scheduler {
    pub const ROOT: StateIndex = StateIndex(0);

    /// The scheduler that sends nothing.
    pub fn idle() -> Self {
        Self { nodes: vec![Node { name: "g0".into(), parent: None, moves: Vec::new() }] }
    }

    /// `alphabet` must hold the model's actions.
    pub fn new(model: &Probabilistic, alphabet: &Alphabet) -> Self {
        let actions = alphabet.import(model);
        let mut scheduler = Self::idle();
        let mut open = vec![(model.initial(), Self::ROOT)];
        while let Some((state, node)) = open.pop() {
            scheduler.nodes[node.index()].name = model.system.state_name(state).into_owned();
            for one in model.leaving(state).filter(|one| one.target != state) {
                open.push((
                    one.target,
                    scheduler.grow(node, actions[one.action.index()], one.probability.clone()),
                ));
            }
        }
        scheduler
    }

    /// SG(σ) of Definition 9.
    pub fn generated(trace: &[ActionIndex]) -> Self {
        let mut scheduler = Self::idle();
        let visible = trace.iter().filter(|&&action| action != TAU);
        visible.fold(Self::ROOT, |node, &action| scheduler.grow(node, action, model::Ratio::ONE));
        scheduler
    }

    /// Gives a node a new child.
    pub fn grow(
        &mut self,
        parent: StateIndex,
        action: ActionIndex,
        probability: model::Ratio,
    ) -> StateIndex {
        let target = StateIndex::new(self.nodes.len());
        self.nodes[parent.index()].moves.push(Move { action, target, probability });
        self.nodes.push(Node {
            name: format!("g{}", target.0),
            parent: Some(parent),
            moves: Vec::new(),
        });
        target
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = StateIndex> + use<> {
        StateIndex::range(self.nodes.len())
    }

    pub fn moves(&self, node: StateIndex) -> &[Move] {
        &self.nodes[node.index()].moves
    }

    pub fn conduct(&self, node: StateIndex, alphabet: &Alphabet) -> Conduct {
        match self.moves(node).first().map(|first| first.action) {
            None => Conduct::Stop,
            Some(TAU) => Conduct::Flip,
            Some(input) if alphabet.is_input(input) => Conduct::Send(input),
            Some(_) => Conduct::Wait,
        }
    }

    pub fn is_deterministic(&self) -> bool {
        self.nodes.iter().flat_map(|node| &node.moves).all(|one| one.action != TAU)
    }

    /// Whether the two are the same tree, but for the names of nodes and the order of branches.
    pub fn is_isomorphic_to(&self, other: &Self) -> bool {
        let mut subtrees = IndexSet::<_, FxBuildHasher>::default();
        let [own_root, other_root] = [self, other].map(|scheduler| {
            let mut subtree_ids = vec![0; scheduler.nodes.len()];
            for node in scheduler.indices().rev() {
                let moves = scheduler.moves(node).iter();
                let mut branches: Vec<_> = moves
                    .map(|edge| (edge.action, &edge.probability, subtree_ids[edge.target.index()]))
                    .collect();
                branches.sort();
                subtree_ids[node.index()] = subtrees.insert_full(branches).0;
            }
            subtree_ids[Self::ROOT.index()]
        });
        own_root == other_root
    }

    /// The move into a node.
    pub fn entry(&self, node: StateIndex) -> Option<&Move> {
        self.moves(self.nodes[node.index()].parent?).iter().find(|one| one.target == node)
    }

    /// The visible actions from the root to a node.
    pub fn trace(&self, node: StateIndex) -> Trace {
        let upwards = std::iter::successors(Some(node), |node| self.nodes[node.index()].parent);
        let mut trace: Trace = upwards
            .filter_map(|node| Some(self.entry(node)?.action))
            .filter(|&action| action != TAU)
            .collect();
        trace.reverse();
        trace
    }

    fn senders<'a>(&'a self, alphabet: &'a Alphabet) -> impl Iterator<Item = StateIndex> + 'a {
        self.indices().filter(|&node| matches!(self.conduct(node, alphabet), Conduct::Send(_)))
    }

    /// Definition 23: the nodes that send an input after a trace that the system does not have.
    pub fn redundant(
        &self,
        system: &Process,
        budget: &mut Budget,
    ) -> Result<Vec<StateIndex>, OutOfBudget> {
        let mut weights = vec![system.start(); self.nodes.len()];
        for node in self.indices() {
            let here = weights[node.index()].clone();
            for one in self.moves(node) {
                weights[one.target.index()] = if one.action == TAU {
                    here.clone()
                } else {
                    system.step(&here, one.action, budget)?
                };
            }
        }
        Ok(self.senders(&system.alphabet).filter(|node| weights[node.index()].is_empty()).collect())
    }

    /// The same scheduler with the `cut` nodes as leaves, less the waits and coins that lead to no input.
    pub fn pruned(&self, cut: &[StateIndex], alphabet: &Alphabet) -> Self {
        let mut sends = vec![false; self.nodes.len()];
        for node in self.indices().rev().filter(|node| !cut.contains(node)) {
            sends[node.index()] = self
                .moves(node)
                .iter()
                .any(|one| alphabet.is_input(one.action) || sends[one.target.index()]);
        }
        let (mut pruned, mut open) = (Self::idle(), vec![(Self::ROOT, Self::ROOT)]);
        while let Some((old, new)) = open.pop() {
            let is_wait = self.conduct(old, alphabet) == Conduct::Wait;
            for one in self
                .moves(old)
                .iter()
                .filter(|one| sends[if is_wait { one.target } else { old }.index()])
            {
                open.extend(
                    (sends[old.index()]).then(|| {
                        (one.target, pruned.grow(new, one.action, one.probability.clone()))
                    }),
                );
            }
        }
        pruned
    }

    /// For each port, the projections of the scheduler's traces that end in an input (Proposition 10).
    pub fn input_projections(&self, alphabet: &Alphabet) -> Vec<BTreeSet<Trace>> {
        let mut sets = vec![BTreeSet::new(); alphabet.ports.len()];
        for sent in self.senders(alphabet).map(|node| &self.moves(node)[0]) {
            let port = alphabet.seen_at(sent.action).start;
            sets[port].insert(alphabet.projections(&self.trace(sent.target)).swap_remove(port));
        }
        sets
    }
}
