//! Lee and Yannakakis's splitting tree (1994), which exists exactly when an ADS does.
//!
//! The root holds all states, and the largest leaves are split first, each by a valid input. If
//! none of the largest can be, there is no ADS. Counting an undefined input as invalid is all that
//! a partial machine needs. Distinct outputs count as different, so where they overlap the tree is
//! only a bound; see [`crate::Decision`].
//!
//! A split costs O(p·k log k) for a block of k states and p inputs, so a balanced tree costs about
//! O(pn log² n), and one that sheds a state at each level O(pn² log n).
//!
//! Every node is a range of one array of states. So the lowest node that holds a set is found from
//! two positions, with no table of pairs and no walk for each state. A node's sequence is one input
//! and a link to the node whose sequence follows, so the whole tree takes O(n) memory.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use model::{InputIndex, Observer, Progress, Report, Response, StateIndex, Table, typed_index};
use rustc_hash::FxHashMap;

use crate::cost::{create_unlimited_budget, estimate_sort_cost};
use crate::validity::respond;
use crate::{Budget, OutOfBudget};

typed_index!(
    /// A node of a splitting tree. The root is 0, and children come after their parents.
    NodeIndex
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitKind {
    /// (a) The states give different outputs.
    Output,
    /// (b) They give one output, and go to different leaves below this larger node.
    Successors(NodeIndex),
    /// (c) They give one output, and go onto this block of their own size, which has been split.
    Transfer(NodeIndex),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub input: InputIndex,
    pub kind: SplitKind,
    children: Range<u32>,
    /// Of the node's sequence.
    length: u32,
}

impl Split {
    pub fn children(&self) -> impl Iterator<Item = NodeIndex> + use<> {
        self.children.clone().map(NodeIndex)
    }

    /// The node whose sequence follows the input.
    pub fn next(&self) -> Option<NodeIndex> {
        match self.kind {
            SplitKind::Output => None,
            SplitKind::Successors(next) | SplitKind::Transfer(next) => Some(next),
        }
    }
}

struct Node {
    range: Range<u32>,
    parent: NodeIndex,
    split: Option<Split>,
}

pub struct SplittingTree {
    nodes: Vec<Node>,
    states: Vec<StateIndex>,
    position: Vec<u32>,

    /// The largest leaves, if none of them can be split. Then there is no ADS.
    pub stuck: Vec<NodeIndex>,
}

impl SplittingTree {
    /// The observer hears of each node as it is split.
    pub fn new(table: &Table, observer: &mut impl Observer<NodeIndex>, report: Report) -> Self {
        Self::with_budget(table, observer, &mut create_unlimited_budget(), report)
            .expect("the budget is unlimited")
    }

    pub(crate) fn with_budget(
        table: &Table,
        observer: &mut impl Observer<NodeIndex>,
        budget: &mut Budget,
        report: Report,
    ) -> Result<Self, OutOfBudget> {
        let count = table.state_count();
        let tree = Self {
            nodes: vec![Node { range: 0..count as u32, parent: NodeIndex(0), split: None }],
            states: table.states().collect(),
            position: (0..count as u32).collect(),

            stuck: Vec::new(),
        };
        let mut builder = Builder {
            table,
            tree,
            by_size: BTreeMap::new(),
            responses: Vec::new(),
            tally: Vec::new(),
            ranked: Vec::new(),
            report,
            work: 0,
            unpaid_cost: 0,
        };
        builder.settle(0..1, budget)?;
        while builder.tree.stuck.is_empty()
            && let Some((_, largest)) = builder.by_size.pop_last()
        {
            builder.split_all(largest, observer, budget)?;
        }
        Ok(builder.tree)
    }

    pub fn has_ads(&self) -> bool {
        self.stuck.is_empty()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// In no particular order.
    pub fn states(&self, node: NodeIndex) -> &[StateIndex] {
        let Range { start, end } = self.nodes[node.index()].range;
        &self.states[start as usize..end as usize]
    }

    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        (node.0 > 0).then(|| self.nodes[node.index()].parent)
    }

    pub fn split(&self, node: NodeIndex) -> Option<&Split> {
        self.nodes[node.index()].split.as_ref()
    }

    /// The inputs that tell a node's children apart; only the last one's outputs differ.
    pub fn sequence(&self, node: NodeIndex) -> Vec<InputIndex> {
        let splits = std::iter::successors(self.split(node), |split| self.split(split.next()?));
        splits.map(|split| split.input).collect()
    }

    /// The lowest node that holds all of `states`, which must not be none.
    pub fn lowest_holding(&self, states: impl Iterator<Item = StateIndex>) -> NodeIndex {
        self.find_lowest_holding(states).0
    }

    /// The same node, with its depth.
    #[inline]
    fn find_lowest_holding(&self, states: impl Iterator<Item = StateIndex>) -> (NodeIndex, usize) {
        let positions = states.map(|state| self.position[state.index()]);
        let (first, last) =
            positions.fold((u32::MAX, 0), |(first, last), at| (first.min(at), last.max(at)));
        // From the root, since the answer is mostly near it, where the nodes stay in the cache.
        let mut node = NodeIndex(0);
        let mut depth = 0;
        while let Some(child) =
            self.child_at(node, first).filter(|child| last < self.nodes[child.index()].range.end)
        {
            node = child;
            depth += 1;
        }
        (node, depth)
    }

    /// The child of `node` that holds a position.
    fn child_at(&self, node: NodeIndex, position: u32) -> Option<NodeIndex> {
        let Range { start, end } = self.split(node)?.children;
        let before = self.nodes[start as usize..end as usize]
            .partition_point(|child| child.range.end <= position);
        Some(NodeIndex(start + before as u32))
    }

    /// The input that an ADS sends when the machine is in one of `states`. It needs no memory:
    /// after it, the lowest node that holds the states is the one whose sequence follows.
    pub fn input_for(&self, states: &[StateIndex]) -> Option<InputIndex> {
        Some(self.split(self.lowest_holding(states.iter().copied()))?.input)
    }
}

struct Builder<'a> {
    table: &'a Table,
    tree: SplittingTree,
    /// The blocks whose turn is still to come. Some have been split by output already.
    by_size: BTreeMap<usize, Vec<NodeIndex>>,
    responses: Vec<(Response, StateIndex)>,
    /// Scratch space: how many states give each output, and the inputs by how evenly they split.
    tally: Vec<u32>,
    ranked: Vec<(u64, InputIndex)>,
    report: Report<'a>,
    work: usize,
    /// The budget units of the work since the budget was last charged.
    unpaid_cost: usize,
}

impl Builder<'_> {
    fn charge_budget(&mut self, budget: &mut Budget) -> Result<(), OutOfBudget> {
        budget.spend(std::mem::take(&mut self.unpaid_cost))
    }

    /// Whether `input` is valid for `node`. If it is, `responses` has the node's.
    fn check_input(&mut self, node: NodeIndex, input: InputIndex) -> bool {
        let states = self.tree.states(node);
        self.unpaid_cost += estimate_sort_cost(states.len());
        respond(self.table, states, input, &mut self.responses).is_ok()
    }

    /// Takes in new nodes. A split by output depends on no other, so it is made at once, depth first
    /// and while the block's rows are in the cache, though it is announced only in its turn.
    fn settle(&mut self, nodes: Range<u32>, budget: &mut Budget) -> Result<(), OutOfBudget> {
        let mut open: Vec<_> = nodes.map(NodeIndex).collect();
        while let Some(node) = open.pop() {
            let size = self.tree.states(node).len();
            if size > 1 {
                self.by_size.entry(size).or_default().push(node);
            }
            match (size > 1).then(|| self.split_by_output(node)).flatten() {
                Some(children) => open.extend(children.map(NodeIndex)),
                None => self.tree.nodes[node.index()]
                    .range
                    .clone()
                    .for_each(|at| self.tree.position[self.tree.states[at as usize].index()] = at),
            }
            self.work += size * self.table.input_count();
            if self.work > 1 << 22 {
                (self.report)(Progress::Refining { blocks: self.tree.nodes.len() });
                self.work = 0;
            }
            self.charge_budget(budget)?;
        }
        Ok(())
    }

    fn split_all(
        &mut self,
        mut largest: Vec<NodeIndex>,
        observer: &mut impl Observer<NodeIndex>,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        largest.retain(|&node| {
            let is_split = self.tree.split(node).is_some();
            if is_split {
                observer.notify(|| node);
            }
            !is_split
        });
        // For a leaf, those that a valid input moves onto it: the implication graph, backwards.
        let mut waiting: FxHashMap<NodeIndex, Vec<NodeIndex>> = FxHashMap::default();
        let mut queue: VecDeque<_> = largest.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            if self.tree.split(node).is_some() {
                continue;
            }
            match self.split_by_successors(node) {
                Ok(children) => {
                    self.settle(children, budget)?;
                    observer.notify(|| node);
                    queue.extend(waiting.remove(&node).unwrap_or_default());
                }
                Err(images) => images
                    .into_iter()
                    .for_each(|image| waiting.entry(image).or_default().push(node)),
            }
            self.charge_budget(budget)?;
        }
        largest.retain(|&node| self.tree.split(node).is_none());
        self.tree.stuck = largest;
        Ok(())
    }

    /// Of the valid inputs whose outputs differ, takes the one that leaves the fewest pairs together.
    fn split_by_output(&mut self, node: NodeIndex) -> Option<Range<u32>> {
        let size = self.tree.states(node).len() as u64;
        self.ranked.clear();
        for input in self.table.inputs() {
            let pairs = self.pairs_left(node, input).filter(|&pairs| pairs < size * (size - 1) / 2);
            self.ranked.extend(pairs.map(|pairs| (pairs, input)));
            // Different outputs throughout merge nothing, and cannot be bettered.
            if pairs == Some(0) {
                break;
            }
        }
        self.ranked.sort_unstable();
        self.unpaid_cost += estimate_sort_cost(self.ranked.len());
        let rank =
            (0..self.ranked.len()).find(|&rank| self.check_input(node, self.ranked[rank].1))?;
        Some(self.divide(node, self.ranked[rank].1, SplitKind::Output))
    }

    /// Nothing, if the input is undefined somewhere.
    #[inline]
    fn pairs_left(&mut self, node: NodeIndex, input: InputIndex) -> Option<u64> {
        let outputs = || {
            self.tree
                .states(node)
                .iter()
                .map(|&state| Some(self.table.get(state, input)?.output.index()))
        };
        let mut pairs = Some(0);
        let mut lookup_count = 0;
        for output in outputs() {
            lookup_count += 1;
            let Some(output) = output else {
                pairs = None;
                break;
            };
            if output >= self.tally.len() {
                self.tally.resize(output + 1, 0);
            }
            pairs = pairs.map(|pairs| pairs + u64::from(self.tally[output]));
            self.tally[output] += 1;
        }
        match self.tally.len() < self.tree.states(node).len() {
            true => self.tally.fill(0),
            false => outputs().map_while(|output| output).for_each(|output| self.tally[output] = 0),
        }
        self.unpaid_cost += lookup_count / 2 + 1;
        pairs
    }

    /// Takes the valid input with the shortest sequence to follow. Failing that, returns the leaves
    /// that the valid inputs move the block onto.
    fn split_by_successors(&mut self, node: NodeIndex) -> Result<Range<u32>, Vec<NodeIndex>> {
        let (mut best, mut images) = (None::<(u32, InputIndex, NodeIndex)>, Vec::new());
        for input in self.table.inputs() {
            let states = self.tree.states(node);
            let undefined = states.iter().position(|&state| self.table.get(state, input).is_none());
            self.unpaid_cost += undefined.unwrap_or(states.len()) / 2 + 1;
            if undefined.is_some() {
                continue;
            }
            let (image, depth) = self.tree.find_lowest_holding(
                states.iter().filter_map(|&state| Some(self.table.get(state, input)?.target)),
            );
            self.unpaid_cost += depth;
            let length = self.tree.split(image).map(|split| split.length);
            let may_serve =
                best.is_none_or(|(shortest, ..)| length.is_some_and(|length| length < shortest));
            if may_serve && self.check_input(node, input) {
                match length {
                    Some(length) => best = Some((length, input, image)),
                    None => images.push(image),
                }
            }
            // No sequence is shorter than one input.
            if best.is_some_and(|(shortest, ..)| shortest == 1) {
                break;
            }
        }
        let Some((_, input, next)) = best else {
            images.sort_unstable();
            images.dedup();
            return Err(images);
        };
        self.check_input(node, input);
        self.unpaid_cost += estimate_sort_cost(self.responses.len());
        self.responses
            .sort_unstable_by_key(|(response, _)| self.tree.position[response.target.index()]);
        let is_onto = self.tree.states(next).len() == self.responses.len();
        Ok(self.divide(
            node,
            input,
            if is_onto { SplitKind::Transfer(next) } else { SplitKind::Successors(next) },
        ))
    }

    /// Gives `node` its children, and returns them. `responses` has its states, those of one child together.
    fn divide(&mut self, node: NodeIndex, input: InputIndex, kind: SplitKind) -> Range<u32> {
        self.unpaid_cost += estimate_sort_cost(self.responses.len()) + 128;
        let tree = &mut self.tree;
        let first = tree.nodes.len() as u32;
        let mut split = Split { input, kind, children: first..first, length: 1 };
        let next = split.next();
        let branch = |response: &Response| match next {
            None => Some(response.output.0),
            Some(next) => {
                tree.child_at(next, tree.position[response.target.index()]).map(|child| child.0)
            }
        };
        let sizes: Vec<_> =
            self.responses.chunk_by(|a, b| branch(&a.0) == branch(&b.0)).map(<[_]>::len).collect();
        let (mut at, mut members) = (tree.nodes[node.index()].range.start, self.responses.iter());
        for size in sizes {
            tree.nodes.push(Node { range: at..at + size as u32, parent: node, split: None });
            let states = &mut tree.states[at as usize..][..size];
            states.iter_mut().zip(members.by_ref()).for_each(|(slot, &(_, state))| *slot = state);
            // In this order, each pass over the block reads the table forwards.
            states.sort_unstable();
            at += size as u32;
        }
        split.children.end = tree.nodes.len() as u32;
        split.length +=
            next.and_then(|next| tree.split(next)).map_or(0, |followed| followed.length);
        tree.nodes[node.index()].split.insert(split).children.clone()
    }
}
