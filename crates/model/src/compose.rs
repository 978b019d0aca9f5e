//! The reachable product of systems that shake hands on some actions and interleave the rest.
//!
//! A handshake is taken together by all the parts that have the action anywhere. States are
//! found breadth first, as rows of one flat array. The cost is linear in the product, which can
//! be exponential in the parts: hence the room.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::system::{Actions, LabelSets};
use crate::{
    ActionIndex, GraphBuilder, Kind, LabelSetIndex, MAX_TRANSITIONS, Progress, Report, StateIndex,
    StateNames, TransitionSystem,
};

/// What the products of one file may still use between them.
pub struct Room {
    pub transitions: usize,
    /// States times parts.
    pub cells: usize,
}

impl Room {
    pub const MAX_CELLS: usize = 40_000_000;
}

impl Default for Room {
    fn default() -> Self {
        Self { transitions: MAX_TRANSITIONS, cells: Self::MAX_CELLS }
    }
}

#[derive(Debug, PartialEq)]
pub enum TooLarge {
    Transitions,
    States,
}

pub fn compose(
    kind: Kind,
    name: &str,
    parts: &[&TransitionSystem],
    handshakes: &[&str],
    room: &mut Room,
    report: Report,
) -> Result<TransitionSystem, TooLarge> {
    let mut actions = Actions::default();
    let shared: Vec<_> = parts.iter().map(|part| actions.import(part)).collect();
    let mut partners = FxHashMap::default();
    partners.extend(handshakes.iter().map(|name| (actions.intern(name), Vec::new())));
    for (part, shared) in shared.iter().enumerate() {
        for (own, action) in shared.iter().enumerate() {
            partners.entry(*action).and_modify(|list| list.push((part, ActionIndex::new(own))));
        }
    }
    let tuples = Tuples { width: parts.len(), rows: Vec::new(), table: HashTable::new() };
    let mut product = Product { parts, tuples, graph: GraphBuilder::default(), room };
    let initial = product.initial_states()?;
    let mut source = StateIndex(0);
    while source.index() < product.tuples.table.len() {
        product.explore(source, &shared, &partners)?;
        source.0 += 1;
        if source.0.is_multiple_of(1 << 15) {
            report(Progress::Composing { states: source.index() });
        }
    }
    let Product { tuples, graph, .. } = product;
    let (label_sets, labelling) = joint_labels(parts, &tuples.rows);
    let parts = parts.iter().map(|part| part.names.clone()).collect();
    Ok(TransitionSystem {
        kind,
        name: name.to_owned(),
        graph: graph.finish(tuples.table.len()),
        names: Rc::new(StateNames::Product { parts, tuples: tuples.rows }),
        actions: actions.finish(),
        label_sets,
        labelling,
        initial,
        pins: BTreeMap::new(),
    })
}

/// For each handshake, the parts that take it, each with its own index of the action.
type Partners = FxHashMap<ActionIndex, Vec<(usize, ActionIndex)>>;

struct Product<'a> {
    parts: &'a [&'a TransitionSystem],
    tuples: Tuples,
    graph: GraphBuilder,
    room: &'a mut Room,
}

impl Product<'_> {
    fn initial_states(&mut self) -> Result<Vec<StateIndex>, TooLarge> {
        let choices: Vec<_> =
            self.parts.iter().map(|part| part.initial.clone()).enumerate().collect();
        let mut initial = Vec::new();
        for_each_choice(&mut vec![StateIndex(0); self.parts.len()], &choices, |tuple| {
            initial.push(self.tuples.intern(tuple, self.room)?);
            Ok(())
        })?;
        Ok(initial)
    }

    fn explore(
        &mut self,
        source: StateIndex,
        shared: &[Vec<ActionIndex>],
        partners: &Partners,
    ) -> Result<(), TooLarge> {
        let here = self.tuples.row(source).to_vec();
        let mut next = here.clone();
        for (index, part) in self.parts.iter().enumerate() {
            for edges in part.graph.edges(here[index]).chunk_by(|a, b| a.action == b.action) {
                let action = shared[index][edges[0].action.index()];
                match partners.get(&action) {
                    None => edges.iter().try_for_each(|edge| {
                        next[index] = edge.target;
                        self.add(source, action, &next)
                    })?,
                    // The first partner leads, so that each handshake is made once.
                    Some(partners) if partners[0].0 == index => {
                        let choices = self.moves(&here, partners);
                        for_each_choice(&mut next, &choices, |to| self.add(source, action, to))?;
                    }
                    Some(_) => {}
                }
                next.copy_from_slice(&here);
            }
        }
        Ok(())
    }

    fn moves(&self, here: &[StateIndex], partners: &[(usize, ActionIndex)]) -> Vec<Choice> {
        let targets = |&(part, action): &(usize, ActionIndex)| {
            let edges = self.parts[part].graph.edges(here[part]).iter();
            (part, edges.filter(|edge| edge.action == action).map(|edge| edge.target).collect())
        };
        partners.iter().map(targets).collect()
    }

    fn add(
        &mut self,
        source: StateIndex,
        action: ActionIndex,
        target: &[StateIndex],
    ) -> Result<(), TooLarge> {
        let left = self.room.transitions.checked_sub(1);
        self.room.transitions = left.ok_or(TooLarge::Transitions)?;
        self.graph.add(source, action, self.tuples.intern(target, self.room)?);
        Ok(())
    }
}

/// A position in a tuple, and the states that it may take.
type Choice = (usize, Vec<StateIndex>);

/// Visits `tuple` with every combination of the choices written into it.
fn for_each_choice(
    tuple: &mut [StateIndex],
    choices: &[Choice],
    mut visit: impl FnMut(&[StateIndex]) -> Result<(), TooLarge>,
) -> Result<(), TooLarge> {
    // A count that saturates is far past the room, which ends the loop.
    let count = choices.iter().fold(1usize, |count, choice| count.saturating_mul(choice.1.len()));
    (0..count).try_for_each(|mut combination| {
        for (position, states) in choices {
            tuple[*position] = states[combination % states.len()];
            combination /= states.len();
        }
        visit(tuple)
    })
}

struct Tuples {
    width: usize,
    rows: Vec<StateIndex>,
    table: HashTable<StateIndex>,
}

impl Tuples {
    fn row(&self, state: StateIndex) -> &[StateIndex] {
        &self.rows[state.index() * self.width..][..self.width]
    }

    fn intern(&mut self, row: &[StateIndex], room: &mut Room) -> Result<StateIndex, TooLarge> {
        let hash = FxBuildHasher.hash_one(row);
        if let Some(&known) = self.table.find(hash, |&state| self.row(state) == row) {
            return Ok(known);
        }
        room.cells = room.cells.checked_sub(self.width).ok_or(TooLarge::States)?;
        let state = StateIndex::new(self.table.len());
        self.rows.extend_from_slice(row);
        let (rows, width) = (&self.rows, self.width);
        let rehash =
            |old: &StateIndex| FxBuildHasher.hash_one(&rows[old.index() * width..][..width]);
        self.table.insert_unique(hash, state, rehash);
        Ok(state)
    }
}

/// A state of the product has the labels of all its parts.
fn joint_labels(
    parts: &[&TransitionSystem],
    rows: &[StateIndex],
) -> (Vec<Vec<String>>, Vec<LabelSetIndex>) {
    let mut sets = LabelSets::default();
    // Listed even if no state of the product has them, so that it knows all its parts' labels.
    parts.iter().flat_map(|part| &part.label_sets).for_each(|set| _ = sets.intern(set));
    let mut known = FxHashMap::default();
    let label = |row: &[StateIndex]| {
        let states = || parts.iter().zip(row);
        let key: Vec<_> = states().map(|(part, &state)| part.label_set(state)).collect();
        let union = || sets.intern(states().flat_map(|(part, &state)| part.labels(state)));
        *known.entry(key).or_insert_with(union)
    };
    let labelling = rows.chunks(parts.len()).map(label).collect();
    (sets.finish(), labelling)
}
