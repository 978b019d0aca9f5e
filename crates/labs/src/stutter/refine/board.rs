//! Where a refinement stands: its partition, and the splits that led there.

use bisim::groote_vaandrager::{Split, Splitter};
use bisim::{BlockIndex, Partition};
use model::StateIndex;
use protocol::{Mark, Panel, PanelBody, Scene, counted};
use scene::{TreeNode, draw_tree, rich};

use super::{Refinement, View};
use crate::drawing::Focus;
use crate::stutter::blocks::{Blocks, plain_name, tone};

/// A wider tree would be too small to read in a side panel.
const MOST_TREE_LEAVES: usize = 12;

/// A line of the pseudo-code.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::stutter) enum Line {
    Start,
    Collapse,
    Search,
    Grow,
    Split,
    Done,
}

#[derive(Clone)]
pub(in crate::stutter) struct Board {
    pub partition: Partition,
    splits: Vec<Splitter>,
    pub line: Line,
    /// The blocks that the step is about.
    pub involved: Vec<BlockIndex>,
}

impl Board {
    pub fn new(refinement: &Refinement) -> Self {
        let partition = Partition::by_labels(refinement.system);
        Self { partition, splits: Vec::new(), line: Line::Start, involved: Vec::new() }
    }

    pub fn apply(&mut self, split: &Split) -> BlockIndex {
        self.splits.push(split.splitter);
        self.partition.split_off(split.leaving())
    }

    pub fn split_count(&self) -> usize {
        self.splits.len()
    }

    /// The picture and the panels, but for the pseudo-code.
    pub fn scene(&self, refinement: &Refinement, view: View, focus: &Focus) -> Scene {
        let mut focus = focus.clone();
        view.classes.inspect(|classes| overlay(&mut focus, classes));
        let mut blocks = Blocks::of(&self.partition);
        for (_, members) in &mut blocks.0 {
            members.retain(|state| !focus.hidden.contains(state));
        }
        blocks.0.retain(|(_, members)| !members.is_empty());
        let noun = if self.line == Line::Done { "class" } else { "block" };
        let mut panels = vec![blocks.panel(refinement.system, noun, &self.involved)];
        panels.extend((self.partition.block_count() <= MOST_TREE_LEAVES).then(|| self.tree()));
        let figures = vec![view.drawing.figure(&focus, blocks.regions(&self.involved))];
        Scene { figures, panels, ..Scene::default() }
    }

    /// All states at the root, the blocks at the leaves, and each split in between.
    fn tree(&self) -> Panel {
        let node = |parent, block| TreeNode {
            parent: Some(parent),
            title: plain_name(block),
            tone: Some(tone(block)),
            ..TreeNode::default()
        };
        let first_blocks = self.partition.block_count() - self.splits.len();
        let mut tree = vec![TreeNode { title: rich!("$S$"), ..TreeNode::default() }];
        tree.extend(BlockIndex::range(first_blocks).map(|block| node(0, block)));
        let mut leaf_of: Vec<_> = (1..=first_blocks).collect();
        for splitter in &self.splits {
            let parent = std::mem::replace(&mut leaf_of[splitter.block.index()], tree.len());
            tree[parent].note = rich!("by {}", plain_name(splitter.target));
            tree.extend([
                node(parent, splitter.block),
                node(parent, BlockIndex::new(leaf_of.len())),
            ]);
            leaf_of.push(tree.len() - 1);
        }
        self.involved.iter().for_each(|block| tree[leaf_of[block.index()]].mark = Mark::Lit);
        let told = |(new, split): (usize, &Splitter)| {
            let [block, target, new] =
                [split.block, split.target, BlockIndex::new(new)].map(|b| plain_name(b).plain());
            format!(" {target} split {new} off {block}.")
        };
        let history: String = (first_blocks..).zip(&self.splits).map(told).collect();
        let description = format!("{} at the start.{history}", counted(first_blocks, "block"));
        Panel {
            id: "tree".into(),
            title: "Splits so far".into(),
            body: PanelBody::Picture(draw_tree(&tree, description)),
        }
    }
}

/// Outlines each class, and gives its states one number, since a class may lie in several pieces.
fn overlay(focus: &mut Focus, classes: &Partition) {
    focus.outlines = classes.blocks().iter().map(<[_]>::to_vec).collect();
    let badge = |state| (state, (classes.block_of(state).0 + 1).to_string());
    focus.badges = StateIndex::range(classes.state_count()).map(badge).collect();
}
