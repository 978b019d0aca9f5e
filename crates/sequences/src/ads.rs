//! An adaptive distinguishing sequence (Definition 4), grown from a policy that gives the input for
//! each set of current states. Nothing here recurses, so depth costs no stack.

use model::{InputIndex, Machine, OutputIndex, StateIndex, Table};

use crate::Budget;
use crate::cost::create_unlimited_budget;
use crate::overlap::{Grouping, label_branches};
use crate::validity::{Stepper, collect_outputs};

/// A tree, with each node's children together and after it. With overlapping outputs, the
/// branch that a state takes can depend on its don't-care bits, so it can have several leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Ads {
    pub nodes: Vec<AdsNode>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AdsNode {
    pub parent: Option<usize>,
    /// The outputs on the edge from `parent`, in ascending order. Several only if they overlap.
    pub outputs: Vec<OutputIndex>,
    /// Nothing at a leaf, or where the policy had no input.
    pub input: Option<InputIndex>,
    pub children: std::ops::Range<usize>,
    /// One of the states from which this node is reached; at a leaf, the only one.
    pub start: StateIndex,
    pub depth: usize,
}

/// Walks the tree depth first, keeping only the open branches. `child` gets a node's tag and one of
/// its edges, and gives the tag of the node below, or nothing to stop the walk.
fn walk<Tag: Copy>(
    table: &Table,
    root: Tag,
    mut policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>,
    mut child: impl FnMut(Tag, InputIndex, &[OutputIndex], StateIndex) -> Option<Tag>,
) -> Option<()> {
    // For each state that a run may have started in, that state and the one it is in now.
    let mut knowledge: Vec<_> = table.states().map(|state| (state, state)).collect();
    let mut open = vec![(0..knowledge.len(), root)];
    let (mut current, mut moved) = (Vec::new(), Vec::new());
    while let Some((range, tag)) = open.pop() {
        current.clear();
        current.extend(knowledge[range.clone()].iter().map(|&(_, state)| state));
        let Some(input) = (current.len() > 1).then(|| policy(&current)).flatten() else { continue };
        moved.clear();
        for &(start, state) in &knowledge[range.clone()] {
            moved.push((table.get(state, input)?, start));
        }
        moved.sort_unstable_by_key(|(response, _)| {
            u64::from(response.output.0) << 32 | u64::from(response.target.0)
        });
        let (mut at, siblings) = (range.start, open.len());
        for same in moved.chunk_by(|a, b| a.0.output == b.0.output) {
            let part = &mut knowledge[at..at + same.len()];
            part.iter_mut()
                .zip(same)
                .for_each(|(pair, &(response, start))| *pair = (start, response.target));
            open.push((at..at + same.len(), child(tag, input, &[same[0].0.output], same[0].1)?));
            at += same.len();
        }
        open[siblings..].reverse();
    }
    Some(())
}

/// As `walk`, where outputs overlap. It also stops when `budget` runs out.
fn walk_overlapping<Tag: Copy>(
    table: &Table,
    grouping: Grouping,
    budget: &mut Budget,
    root: Tag,
    mut policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>,
    mut child: impl FnMut(Tag, InputIndex, &[OutputIndex], StateIndex) -> Option<Tag>,
) -> Option<()> {
    let mut stepper = Stepper::new(table, grouping);
    // The start states, and in the same order the current states, which are ascending.
    let states: Vec<_> = table.states().collect();
    let mut open = vec![(states.clone(), states, root)];
    while let Some((starts, current, tag)) = open.pop() {
        let Some(input) = (current.len() > 1).then(|| policy(&current)).flatten() else { continue };
        let mut parts = Vec::new();
        stepper
            .visit_parts(&current, input, budget, |members| parts.push(members.to_vec()))
            .ok()?
            .ok()?;
        let first_sibling = open.len();
        for members in parts {
            budget.spend(200 + 4 * members.len()).ok()?;
            let get_start = |state| starts[current.partition_point(|&other| other < state)];
            let starts: Vec<_> = members.iter().map(|&(_, state)| get_start(state)).collect();
            let tag = child(tag, input, &collect_outputs(&members), starts[0])?;
            open.push((starts, members.iter().map(|(response, _)| response.target).collect(), tag));
        }
        open[first_sibling..].reverse();
    }
    Some(())
}

/// The depth of a policy's tree, without keeping the tree.
pub fn depth_of(table: &Table, policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>) -> usize {
    measure_depth(table, Grouping::Cliques, policy)
}

pub(crate) fn measure_depth(
    table: &Table,
    grouping: Grouping,
    policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>,
) -> usize {
    let mut deepest = 0;
    let descend = |depth: usize, _, _: &[OutputIndex], _| {
        deepest = deepest.max(depth + 1);
        Some(depth + 1)
    };
    if table.has_overlapping_outputs() {
        walk_overlapping(table, grouping, &mut create_unlimited_budget(), 0, policy, descend);
    } else {
        walk(table, 0, policy, descend);
    }
    deepest
}

impl Ads {
    /// A tree can have a number of nodes quadratic in the states, or with overlaps exponential.
    const MAX_NODES: usize = 2_000_000;

    /// The policy is asked at each node in preorder, and gives valid inputs. Nothing, if the tree is
    /// too large to keep.
    pub fn grow(
        table: &Table,
        policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>,
    ) -> Option<Self> {
        Self::grow_grouped(table, Grouping::Cliques, policy)
    }

    pub(crate) fn grow_grouped(
        table: &Table,
        grouping: Grouping,
        policy: impl FnMut(&[StateIndex]) -> Option<InputIndex>,
    ) -> Option<Self> {
        let root = AdsNode {
            parent: None,
            outputs: Vec::new(),
            input: None,
            children: 0..0,
            start: StateIndex(0),
            depth: 0,
        };
        let mut nodes = vec![root.clone()];
        let add_child = |parent: usize, input, outputs: &[OutputIndex], start| {
            let index = nodes.len();
            let node = &mut nodes[parent];
            if node.input.replace(input).is_none() {
                node.children.start = index;
            }
            node.children.end = index + 1;
            let depth = node.depth + 1;
            nodes.push(AdsNode {
                parent: Some(parent),
                outputs: outputs.to_vec(),
                start,
                depth,
                ..root.clone()
            });
            (index < Self::MAX_NODES).then_some(index)
        };
        if table.has_overlapping_outputs() {
            walk_overlapping(
                table,
                grouping,
                &mut Budget::normal().share(4),
                0,
                policy,
                add_child,
            )?;
        } else {
            walk(table, 0, policy, add_child)?;
        }
        Some(Self { nodes })
    }

    pub fn depth(&self) -> usize {
        self.nodes.iter().map(|node| node.depth).max().unwrap_or(0)
    }

    /// Each child of the node at `index` that a machine in `state` can take, with its next state.
    fn list_branches(
        &self,
        table: &Table,
        index: usize,
        state: StateIndex,
    ) -> impl Iterator<Item = (usize, StateIndex)> {
        let node = &self.nodes[index];
        let response = node.input.and_then(|input| table.get(state, input));
        node.children.clone().filter_map(move |child| {
            let response = response?;
            self.nodes[child].outputs.contains(&response.output).then_some((child, response.target))
        })
    }

    /// The nodes that a machine started in `start` passes, each with its state there. Where its
    /// don't-care bits allow several branches, this takes the first.
    pub fn replay(&self, table: &Table, start: StateIndex) -> Vec<(usize, StateIndex)> {
        let step =
            |&(index, state): &(usize, StateIndex)| self.list_branches(table, index, state).next();
        std::iter::successors(Some((0, start)), step).collect()
    }

    /// The inputs of the run that [`Self::replay`] takes from `start`.
    pub fn inputs(&self, table: &Table, start: StateIndex) -> Vec<InputIndex> {
        self.replay(table, start)
            .into_iter()
            .filter_map(|(node, _)| self.nodes[node].input)
            .collect()
    }

    /// The inputs that identify each state. `None` if a state has several leaves, since its inputs
    /// then depend on don't-care bits.
    pub fn list_identifiers(&self, table: &Table) -> Option<Vec<Vec<InputIndex>>> {
        let leaf_count = self.nodes.iter().filter(|node| node.input.is_none()).count();
        (leaf_count == table.state_count())
            .then(|| table.states().map(|state| self.inputs(table, state)).collect())
    }

    /// For each node, the start states that lead to it, each with its current state.
    pub fn knowledge(&self, table: &Table) -> Vec<Vec<(StateIndex, StateIndex)>> {
        let mut all = vec![Vec::new(); self.nodes.len()];
        for start in table.states() {
            let mut open = vec![(0, start)];
            while let Some((index, state)) = open.pop() {
                all[index].push((start, state));
                open.extend(self.list_branches(table, index, state));
            }
        }
        all
    }

    /// For each child of the node at `index`, the output patterns that select it.
    pub fn label_children(&self, machine: &Machine, index: usize) -> Vec<Vec<String>> {
        let children = &self.nodes[self.nodes[index].children.clone()];
        let branches: Vec<_> = children.iter().map(|child| child.outputs.as_slice()).collect();
        label_branches(machine, &branches)
    }
}
