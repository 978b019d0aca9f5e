//! Groote and Vaandrager's partition refinement (ICALP 1990), as slide 5.4-60 gives it.
//!
//! From the label partition, find a splitter pair (B, C) and cut B into B ∩ Pre*(C) and the rest,
//! until no pair is left. A search takes O(m) and there are fewer than n splits, so the whole is
//! O(mn); a chain that sheds one state a round meets that bound.
//!
//! The search rests on bottom states, which have no stutter step inside their block. Once stutter
//! cycles are collapsed, every state of B can drift to a bottom state. So (B, C) splits B exactly
//! when some state of B has a step into C and some bottom state has none.

use std::cmp::Reverse;

use model::{ActionIndex, Edge, Graph, Observer, StateIndex, TransitionSystem};
use rustc_hash::FxHashMap;

use crate::predecessors::Predecessors;
use crate::{BlockIndex, Groups, Partition, StutterCycles};

/// A pair (B, C) of blocks, with the action that leads from B into C.
/// In a Kripke structure that is always the silent one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Splitter {
    pub block: BlockIndex,
    pub action: ActionIndex,
    pub target: BlockIndex,
}

/// A splitter, with the evidence that the search found for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub splitter: Splitter,
    /// The bottom states of B.
    pub bottom: Vec<StateIndex>,
    /// Those that have no step into C, even through their stutter cycle.
    pub lacking: Vec<StateIndex>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub splitter: Splitter,
    /// B ∩ Pre*(C).
    pub reaching: Vec<StateIndex>,
    /// The other states of B.
    pub rest: Vec<StateIndex>,
}

impl Split {
    /// The smaller part becomes a new block, so that most states keep their block's name.
    pub fn leaving(&self) -> &[StateIndex] {
        if self.reaching.len() < self.rest.len() { &self.reaching } else { &self.rest }
    }

    pub fn is_proper(&self) -> bool {
        !self.reaching.is_empty() && !self.rest.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The states were grouped by their labels.
    Started,
    /// These stutter cycles each count as one state from now on.
    Collapsed(Vec<Vec<StateIndex>>),
    Found(Found),
    /// These states joined Pre*(C): first those with a step into C, then one layer at a time.
    Reached(Vec<StateIndex>),
    Split(Split),
    /// No splitter is left.
    Stable,
}

pub struct Refiner<'a> {
    system: &'a TransitionSystem,
    /// Off for strong bisimulation, where Pre stands in for Pre*.
    stuttering: bool,
    cycles: StutterCycles,
    components: Groups,
    predecessors: Predecessors,
}

impl<'a> Refiner<'a> {
    pub fn new(system: &'a TransitionSystem, stuttering: bool) -> Self {
        let states = system.state_count();
        let cycles =
            if stuttering { StutterCycles::new(system) } else { StutterCycles::none(states) };
        let steps = Graph::from_rows(states, |state, row| row.extend(system.steps(state)));
        let predecessors = Predecessors::new(&steps, stuttering, |_| true);
        Self { system, stuttering, components: cycles.components(), cycles, predecessors }
    }

    pub fn run(&self, observer: &mut impl Observer<Event>) -> Partition {
        let mut partition = Partition::by_labels(self.system);
        observer.notify(|| Event::Started);
        if self.stuttering {
            observer.notify(|| Event::Collapsed(self.cycles.cycles()));
        }
        while let Some(found) = self.find_splitter(&partition) {
            let splitter = found.splitter;
            observer.notify(|| Event::Found(found));
            let split = self.try_split(&partition, splitter, observer);
            partition.split_off(split.leaving());
            observer.notify(|| Event::Split(split));
        }
        observer.notify(|| Event::Stable);
        partition
    }

    /// Whether a step stays unseen inside its block.
    pub fn is_inert(&self, partition: &Partition, source: StateIndex, step: Edge) -> bool {
        self.stuttering
            && step.action == ActionIndex::TAU
            && partition.together(source, step.target)
    }

    /// Whether a step from `source` is one that `splitter` asks about.
    pub fn enters(
        &self,
        partition: &Partition,
        splitter: Splitter,
        source: StateIndex,
        step: Edge,
    ) -> bool {
        step.action == splitter.action
            && partition.block_of(step.target) == splitter.target
            && !self.is_inert(partition, source, step)
    }

    /// Grows Pre*(C) backwards inside B. The result may leave either part empty.
    pub fn try_split(
        &self,
        partition: &Partition,
        splitter: Splitter,
        observer: &mut impl Observer<Event>,
    ) -> Split {
        let members = partition.members(splitter.block);
        let mut reached = vec![false; self.system.state_count()];
        let enters = |&state: &StateIndex| {
            self.system.steps(state).any(|step| self.enters(partition, splitter, state, step))
        };
        let mut layer: Vec<_> = members.iter().copied().filter(enters).collect();
        while !layer.is_empty() {
            layer.iter().for_each(|state| reached[state.index()] = true);
            let sources = layer.iter().flat_map(|&state| self.predecessors.silent(state));
            let mut next: Vec<_> = sources
                .filter(|&state| partition.block_of(state) == splitter.block)
                .filter(|state| !reached[state.index()])
                .collect();
            next.sort();
            next.dedup();
            observer.notify(|| Event::Reached(layer));
            layer = next;
        }
        let (reaching, rest) = members.iter().partition(|state| reached[state.index()]);
        Split { splitter, reaching, rest }
    }

    /// The first block that has a splitter, with the newest C that splits it, as on the slides.
    pub fn find_splitter(&self, partition: &Partition) -> Option<Found> {
        let blocks = partition.blocks();
        let mut blocks = BlockIndex::range(partition.block_count()).zip(blocks.iter());
        blocks.find_map(|(block, members)| self.splitter_of(partition, block, members))
    }

    fn splitter_of(
        &self,
        partition: &Partition,
        block: BlockIndex,
        members: &[StateIndex],
    ) -> Option<Found> {
        // For each way out of the block, how many bottom components have it.
        let mut takers: FxHashMap<_, usize> = FxHashMap::default();
        let mut bottom = Vec::new();
        for component in self.components_of(members) {
            let is_bottom = self.is_bottom(partition, component);
            for exit in self.exits(partition, component) {
                *takers.entry(exit).or_default() += usize::from(is_bottom);
            }
            bottom.extend(is_bottom.then_some(component));
        }
        let unshared = takers.into_iter().filter(|&(_, count)| count < bottom.len());
        let exit = unshared.map(|(exit, _)| exit).min_by_key(|&(a, to)| (Reverse(to), a))?;
        let lacking = bottom.iter().filter(|states| !self.exits(partition, states).contains(&exit));
        Some(Found {
            splitter: Splitter { block, action: exit.0, target: exit.1 },
            lacking: lacking.flat_map(|states| states.iter().copied()).collect(),
            bottom: bottom.concat(),
        })
    }

    /// A split never cuts a stutter cycle, so a block is a union of whole components.
    fn components_of(&self, members: &[StateIndex]) -> impl Iterator<Item = &[StateIndex]> {
        members.iter().filter_map(|&state| {
            let component = self.components.get(self.cycles.component_of(state));
            (component[0] == state).then_some(component)
        })
    }

    fn is_bottom(&self, partition: &Partition, component: &[StateIndex]) -> bool {
        let own = self.cycles.component_of(component[0]);
        self.steps_from(component).all(|(state, step)| {
            !self.is_inert(partition, state, step) || self.cycles.component_of(step.target) == own
        })
    }

    /// The distinct actions and target blocks of the steps from `states` that are not inert.
    pub fn exits(
        &self,
        partition: &Partition,
        states: &[StateIndex],
    ) -> Vec<(ActionIndex, BlockIndex)> {
        let mut exits: Vec<_> = self
            .steps_from(states)
            .filter(|&(state, step)| !self.is_inert(partition, state, step))
            .map(|(_, step)| (step.action, partition.block_of(step.target)))
            .collect();
        exits.sort();
        exits.dedup();
        exits
    }

    fn steps_from(&self, states: &[StateIndex]) -> impl Iterator<Item = (StateIndex, Edge)> {
        states.iter().flat_map(|&state| self.system.steps(state).map(move |step| (state, step)))
    }
}
