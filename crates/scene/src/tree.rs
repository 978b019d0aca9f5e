//! Trees, root at the top. Each subtree gets a strip as wide as it needs, and a parent sits over
//! the middle of its children. Two flat passes do it, so depth costs no stack.

use kurbo::{Point, Rect};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::diagram::ARROW_LABEL_SIZE;
use crate::layout::{Curve, hull};
use crate::{Node, shapes, text};

const GAP: f64 = 10.0;
const LEVEL_GAP: f64 = 22.0;

#[derive(Clone, Default)]
pub struct TreeNode {
    /// Comes earlier in the list. The first node is the root.
    pub parent: Option<usize>,
    /// On the branch from the parent.
    pub label: Rich,
    pub title: Rich,
    pub note: Rich,
    pub tone: Option<Tone>,
    pub mark: Mark,
    /// What is hidden keeps its room, so that a tree can be uncovered without moving.
    pub hidden: bool,
    pub hides_note: bool,
    pub lights_branch: bool,
    /// The names of the shapes that it highlights.
    pub points: Vec<String>,
    /// By which it can be picked.
    pub name: Option<String>,
}

pub fn draw_tree(tree: &[TreeNode], description: String) -> Picture {
    let node = |(index, one): (usize, &TreeNode)| Node {
        name: index.to_string(),
        title: one.title.clone(),
        note: one.note.clone(),
        ..Node::default()
    };
    let nodes: Vec<_> = tree.iter().enumerate().map(node).collect();
    let areas = place(tree, &nodes);
    let shown = || (0..tree.len()).filter(|&index| !tree[index].hidden);
    let mut shapes: Vec<_> = shown()
        .filter_map(|index| {
            let (one, parent) = (&tree[index], tree[index].parent?);
            let mark = if one.lights_branch { Mark::Lit } else { Mark::Plain };
            Some(Shape { mark, ..branch(index, &one.label, areas[parent], areas[index]) })
        })
        .collect();
    for index in shown() {
        let (one, area) = (&tree[index], areas[index]);
        let from = one.parent.map_or(area, |parent| areas[parent]).center() - area.center();
        let node = Node {
            note: if one.hides_note { Rich::default() } else { one.note.clone() },
            ..nodes[index].clone()
        };
        let words = [&one.label, &node.title, &node.note].map(Rich::plain);
        shapes.push(Shape {
            tone: one.tone,
            mark: one.mark,
            name: one.name.clone(),
            points: one.points.clone(),
            enters: (from.x as i32, from.y as i32),
            description: words
                .into_iter()
                .filter(|words| !words.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            ..shapes::state(&node, area)
        });
    }
    Picture { bounds: shapes::bounds(hull(areas).inflate(8.0, 8.0)), description, shapes }
}

/// A label stands right above its child, inside the child's own strip, so no two can collide.
fn branch(index: usize, label: &Rich, parent: Rect, child: Rect) -> Shape {
    let above = |by: f64| Point::new(child.center().x, child.y0 - by);
    let (curve, labels) = match label.is_empty() {
        true => (Curve::line(parent.center(), child.center()).between(parent, child), Vec::new()),
        false => (
            Curve::line(Point::new(parent.center().x, parent.y1), above(24.0)),
            vec![shapes::label(above(14.0), ARROW_LABEL_SIZE, label)],
        ),
    };
    Shape {
        key: format!("branch {index}"),
        role: Role::Edge,
        path: shapes::line(&curve),
        labels,
        ..Shape::default()
    }
}

fn place(tree: &[TreeNode], nodes: &[Node]) -> Vec<Rect> {
    let own = |at: usize| {
        nodes[at].size().width.max(text::width(&tree[at].label, ARROW_LABEL_SIZE.into()))
    };
    let mut children = vec![0.0; tree.len()];
    let mut widths = vec![0.0; tree.len()];
    for at in (0..tree.len()).rev() {
        widths[at] = (own(at) + GAP).max(children[at]);
        tree[at].parent.inspect(|&parent| children[parent] += widths[at]);
    }
    let labelled = tree.iter().any(|node| !node.label.is_empty());
    let tallest = nodes.iter().map(|node| node.size().height).fold(0.0, f64::max);
    let level = tallest + LEVEL_GAP * if labelled { 2.0 } else { 1.0 };
    let mut centres = vec![Point::ZERO; tree.len()];
    // Where each node's next child starts.
    let mut next = vec![0.0; tree.len()];
    for (at, node) in tree.iter().enumerate() {
        if let Some(parent) = node.parent {
            centres[at] = Point::new(next[parent] + widths[at] / 2.0, centres[parent].y + level);
            next[parent] += widths[at];
        }
        next[at] = centres[at].x - children[at] / 2.0;
    }
    centres
        .into_iter()
        .zip(nodes)
        .map(|(at, node)| Rect::from_center_size(at, node.size()))
        .collect()
}
