//! The tinted area behind a block: a union of rounded boxes that covers the block's states and no
//! other. Each state owns the box it lies in, so when a block splits, the boxes shrink apart.

use kurbo::Rect;

/// How many of its nearest fellows a state tries to join.
const NEIGHBOURS: usize = 6;
/// The least gap between the areas of two blocks.
const GAP: f64 = 5.0;

pub(crate) struct Regions {
    /// For each node in some group, the box that it lies in.
    pub boxes: Vec<Option<Rect>>,
    /// Boxes that join two nodes whose own boxes could not merge.
    pub bridges: Vec<(usize, usize, Rect)>,
    /// Nodes with the same number lie in one connected piece.
    pub piece_of: Vec<usize>,
}

/// A hidden node has no box. A node in no group must be left uncovered too.
pub(crate) fn regions(nodes: &[Option<Rect>], groups: &[&[usize]], padding: f64) -> Regions {
    let mut group_of = vec![usize::MAX; nodes.len()];
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&node| group_of[node] = group);
    }
    let cells: Vec<_> =
        nodes.iter().map(|node| node.map(|n| n.inflate(padding, padding))).collect();
    let mut all =
        Regions { boxes: cells.clone(), bridges: Vec::new(), piece_of: (0..nodes.len()).collect() };
    let pairs = near_pairs(&cells, groups);
    // Merging first gives large plain boxes; bridges then join what is left.
    for bridging in [false, true] {
        for &(one, other) in &pairs {
            let ends = if bridging { &cells } else { &all.boxes };
            let (Some(first), Some(second)) = (ends[one], ends[other]) else { continue };
            let joint = first.union(second);
            let is_long = bridging && joint.area() > 5.0 * (first.area() + second.area());
            if all.piece_of[one] == all.piece_of[other]
                || is_long
                || !all.is_free(joint, &group_of, group_of[one])
            {
                continue;
            }
            let (kept, joined) = (all.piece_of[one], all.piece_of[other]);
            for node in 0..nodes.len() {
                if all.piece_of[node] == kept || all.piece_of[node] == joined {
                    all.piece_of[node] = kept;
                    all.boxes[node] = if bridging { all.boxes[node] } else { Some(joint) };
                }
            }
            all.bridges.extend(bridging.then_some((one, other, joint)));
        }
    }
    all
}

impl Regions {
    fn is_free(&self, area: Rect, group_of: &[usize], group: usize) -> bool {
        let area = area.inflate(GAP, GAP);
        let boxes = self.boxes.iter().enumerate().filter_map(|(node, b)| Some((node, (*b)?)));
        let bridges = self.bridges.iter().map(|&(node, _, bridge)| (node, bridge));
        boxes.chain(bridges).all(|(node, other)| group_of[node] == group || !other.overlaps(area))
    }
}

/// Pairs of nodes in one group, the tightest first.
fn near_pairs(cells: &[Option<Rect>], groups: &[&[usize]]) -> Vec<(usize, usize)> {
    let span = |one: usize, other: usize| {
        cells[one].zip(cells[other]).map_or(0, |(one, other)| one.union(other).area() as i64)
    };
    let mut pairs = Vec::new();
    for members in groups {
        for &one in *members {
            let others = members.iter().filter(|&&other| other != one);
            let mut near: Vec<_> =
                others.map(|&other| (span(one, other), one.min(other), one.max(other))).collect();
            near.sort_unstable();
            pairs.extend(near.into_iter().take(NEIGHBOURS));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().map(|(_, one, other)| (one, other)).collect()
}
