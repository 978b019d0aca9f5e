//! Sugiyama's layered placement, by dugong. No other file knows that library.

use std::collections::VecDeque;

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, RankDir, WorkControl, WorkError};
use kurbo::{Line, Point, Rect, Size, Vec2};

use super::{Lane, Placement, cheapest, cross, hull, scrambled};
use crate::{Arrow, Diagram, Room};

/// In dugong's units of work, for one attempt.
const BUDGET: usize = 400_000_000;
/// Up to this many arrows, every way of layering is tried, and crossings are counted.
const SMALL: usize = 70;
/// Arrows times shuffles: dugong's crossings depend on the order of its input, so a small diagram
/// is given to it in several.
const SHUFFLE_BUDGET: usize = 130;
const MAX_SHUFFLES: usize = 8;
const LOOP_ROOM: f64 = 24.0;

/// Each node's turn. An arrow to a node with an earlier turn points backwards.
type Order = Vec<usize>;

pub(super) fn place(diagram: &Diagram, room: Room) -> Option<Placement> {
    let arrows = diagram.arrows.len();
    let mut orders = vec![breadth_first(diagram)];
    orders.extend((arrows <= SMALL).then(|| depth_first(diagram)));
    let shuffles = 0..(SHUFFLE_BUDGET / arrows.max(1)).clamp(1, MAX_SHUFFLES) as u32;
    let ways = orders.iter().flat_map(|order| [(order, RankDir::LR), (order, RankDir::TB)]);
    let attempts = ways.flat_map(|way| shuffles.clone().map(move |shuffle| (way, shuffle)));
    let placements =
        attempts.map_while(|((order, way), shuffle)| attempt(diagram, order, way, shuffle));
    cheapest(placements.map(|placement| (badness(&placement, room.aspect()), placement)))
}

/// How much the picture must shrink to fit, made worse by crossings and by long arrows.
fn badness(placement: &Placement, aspect: f64) -> f64 {
    let lanes = || placement.lanes.iter().flatten();
    let points = placement.centres.iter().chain(lanes().flat_map(|lane| &lane.points));
    let extent = hull(points.map(|&point| Rect::from_center_size(point, (90.0, 90.0))));
    let shrinkage = (extent.width() / aspect).max(extent.height()).max(380.0);
    if placement.lanes.len() > SMALL {
        return shrinkage;
    }
    let stretches = lanes().flat_map(|lane| lane.points.windows(2));
    let lines: Vec<_> = stretches.map(|ends| Line::new(ends[0], ends[1])).collect();
    let crossings = (0..lines.len()).flat_map(|at| lines[..at].iter().map(move |line| (at, line)));
    let crossings = crossings.filter(|(at, line)| cross(lines[*at], **line)).count();
    let length: f64 = lines.iter().map(|line| line.length()).sum();
    let arrows = placement.lanes.len().max(1) as f64;
    shrinkage * (1.0 + 2.5 * crossings as f64 / arrows) + 0.5 * length / arrows
}

fn successors(diagram: &Diagram, node: usize) -> impl Iterator<Item = usize> {
    diagram.arrows.iter().filter(move |arrow| arrow.from == node).map(|arrow| arrow.to)
}

/// The initial nodes, then all.
fn roots(diagram: &Diagram) -> impl Iterator<Item = usize> {
    let all = 0..diagram.nodes.len();
    all.clone().filter(|&node| diagram.nodes[node].initial).chain(all)
}

/// By distance from the start: compact where parts interleave.
fn breadth_first(diagram: &Diagram) -> Order {
    let (mut order, mut turn) = (vec![usize::MAX; diagram.nodes.len()], 0);
    for root in roots(diagram) {
        let mut open = VecDeque::from([root]);
        while let Some(node) = open.pop_front() {
            if order[node] == usize::MAX {
                (order[node], turn) = (turn, turn + 1);
                open.extend(successors(diagram, node));
            }
        }
    }
    order
}

/// Reverse postorder, as Graphviz has it: only arrows that close a cycle point backwards.
pub(super) fn depth_first(diagram: &Diagram) -> Order {
    fn visit(diagram: &Diagram, node: usize, order: &mut Order, turn: &mut usize) {
        if order[node] == usize::MAX {
            order[node] = 0;
            successors(diagram, node).for_each(|next| visit(diagram, next, order, turn));
            *turn -= 1;
            order[node] = *turn;
        }
    }
    let (mut order, mut turn) = (vec![usize::MAX; diagram.nodes.len()], diagram.nodes.len());
    roots(diagram).for_each(|root| visit(diagram, root, &mut order, &mut turn));
    order
}

/// The numbers below `count`, in an order that is the same on every machine. Shuffle 0 is none.
fn shuffled(count: usize, shuffle: u32) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..count).collect();
    numbers
        .sort_by_key(|&number| (shuffle > 0).then(|| scrambled(number as u32 + (shuffle << 16))));
    numbers
}

struct Budget(usize);

impl WorkControl for Budget {
    fn charge(&mut self, units: usize) -> Result<(), WorkError> {
        self.0 = self.0.checked_sub(units).ok_or(WorkError::Interrupted)?;
        Ok(())
    }
}

type Layers = Graph<NodeLabel, EdgeLabel, GraphLabel>;

fn attempt(diagram: &Diagram, order: &Order, way: RankDir, shuffle: u32) -> Option<Placement> {
    let id = |node: usize| format!("n{node}");
    let is_reversed = |arrow: &Arrow| order[arrow.to] < order[arrow.from];
    let ends = |arrow: &Arrow| match is_reversed(arrow) {
        true => (id(arrow.to), id(arrow.from)),
        false => (id(arrow.from), id(arrow.to)),
    };
    let sizes = node_sizes(diagram, way);
    let mut layers = empty_layers(way);
    for node in shuffled(diagram.nodes.len(), shuffle) {
        let Size { width, height } = sizes[node];
        layers.set_node(id(node), NodeLabel { width, height, ..NodeLabel::default() });
    }
    let arrows = shuffled(diagram.arrows.len(), shuffle)
        .into_iter()
        .map(|index| (index, &diagram.arrows[index]));
    for (index, arrow) in arrows.filter(|(_, arrow)| !arrow.is_loop()) {
        let (Size { width, height }, (from, to)) = (arrow.label_size(), ends(arrow));
        let label = EdgeLabel { width, height, weight: 1.0, ..EdgeLabel::default() };
        layers.set_edge_named(from, to, Some(index.to_string()), Some(label));
    }
    dugong::layout_controlled(&mut layers, &mut Budget(BUDGET)).ok()?;
    let centre = |node: usize| {
        let placed = layers.node(&id(node))?;
        Some(Point::new(placed.x?, placed.y?))
    };
    let centres: Vec<_> = (0..diagram.nodes.len()).map(centre).collect::<Option<_>>()?;
    let lane = |(index, arrow): (usize, &Arrow)| {
        let (from, to) = ends(arrow);
        let mut lane = inner_lane(layers.edge(&from, &to, Some(&index.to_string()))?, arrow, way);
        if is_reversed(arrow) {
            lane.points.reverse();
        }
        lane.points.insert(0, centres[arrow.from]);
        lane.points.push(centres[arrow.to]);
        Some(lane)
    };
    let lanes = diagram.arrows.iter().enumerate().map(lane).collect();
    Some(Placement { centres, lanes })
}

fn empty_layers(rankdir: RankDir) -> Layers {
    let mut layers =
        Layers::new(GraphOptions { multigraph: true, compound: false, directed: true });
    let spacing =
        GraphLabel { nodesep: 36.0, ranksep: 44.0, edgesep: 16.0, ..GraphLabel::default() };
    layers.set_graph(GraphLabel { rankdir, ..spacing });
    layers
}

/// Room for a loop is shared between both sides, which keeps a row of nodes in line.
fn node_sizes(diagram: &Diagram, way: RankDir) -> Vec<Size> {
    let mut sizes: Vec<_> = diagram.nodes.iter().map(|node| node.size()).collect();
    for arrow in diagram.arrows.iter().filter(|arrow| arrow.is_loop()) {
        let (node, label) = (&mut sizes[arrow.from], arrow.label_size());
        if way == RankDir::TB {
            node.width += 2.0 * label.width + LOOP_ROOM;
        } else {
            *node = Size::new(
                node.width.max(label.width - 30.0),
                node.height + 2.0 * label.height + LOOP_ROOM,
            );
        }
    }
    sizes
}

/// dugong runs an edge through the middle of its label. Ours passes along one side of it.
fn inner_lane(edge: &EdgeLabel, arrow: &Arrow, way: RankDir) -> Lane {
    let inner = edge.points.get(1..edge.points.len().saturating_sub(1)).unwrap_or_default();
    let mut points: Vec<_> = inner.iter().map(|point| Point::new(point.x, point.y)).collect();
    let size = arrow.label_size();
    let centre = edge.x.zip(edge.y).map(Point::from).filter(|_| !arrow.label.is_empty());
    let aside = match way {
        RankDir::TB => Vec2::new(-size.width / 2.0 - 3.0, 0.0),
        _ => Vec2::new(0.0, size.height / 2.0 + 2.0),
    };
    for point in points.iter_mut().filter(|point| centre.is_some_and(|c| c.distance(**point) < 1.0))
    {
        *point += aside;
    }
    Lane { points, label: centre.map(|centre| Rect::from_center_size(centre, size)) }
}
