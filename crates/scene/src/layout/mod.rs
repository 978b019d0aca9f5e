//! Places for a diagram's nodes, curves and labels.
//!
//! Nodes are placed by their pins (`pinned`) or in layers (`layered`). Either way, `router` then
//! tries a few curves for each arrow and a few spots for each label, and keeps those that `space`
//! finds least in the way. A picture that comes out too large for its room is tried again with its
//! pins drawn closer, or folded onto a grid (`folded`). No trigonometry is used, since its last
//! digit differs between targets.

mod curve;
mod folded;
mod layered;
mod pinned;
mod router;
mod space;

use kurbo::{Line, Point, Rect};

use crate::{Diagram, Room};
pub(crate) use curve::Curve;
pub(crate) use space::Space;

pub struct Layout {
    pub(crate) diagram: Diagram,
    /// Each node's box; its outline is the stadium that fills this.
    pub nodes: Vec<Rect>,
    /// One for each arrow.
    pub routes: Vec<Route>,
    /// The arrow into each initial node.
    pub(crate) entries: Vec<(usize, Curve)>,
    pub(crate) bounds: Rect,
    pub(crate) space: Space,
    /// How much its arrows and labels are in each other's way, in the costs of `space`.
    clutter: f64,
}

#[derive(Clone, Default)]
pub struct Route {
    pub(crate) curve: Curve,
    pub label: Option<Rect>,
}

impl Route {
    /// Points along the curve, a few pixels apart.
    pub fn points(&self) -> Vec<Point> {
        self.curve.samples()
    }
}

/// Where the nodes are, and the way that was kept free for each arrow.
struct Placement {
    centres: Vec<Point>,
    lanes: Vec<Option<Lane>>,
}

#[derive(Clone)]
struct Lane {
    /// From the centre of one node to the centre of the other.
    points: Vec<Point>,
    label: Option<Rect>,
}

impl Placement {
    fn without_lanes(centres: Vec<Point>, diagram: &Diagram) -> Self {
        Self { centres, lanes: vec![None; diagram.arrows.len()] }
    }
}

/// A picture may be this many times too large before another way to place it is sought.
const TOLERATED_EXCESS: f64 = 1.1;
/// With more arrows, routing them again takes too long for an edit.
const MOST_REFITTED_ARROWS: usize = 90;
/// An arrow's share of the clutter that is as bad as halving the picture.
const UNBEARABLE_CLUTTER: f64 = 22.0;

impl Layout {
    pub const MAX_NODES: usize = 250;
    pub const MAX_ARROWS: usize = 750;
    /// Pixels to a unit of an `at` line: a round state and an arrow fit into one.
    pub const GRID_UNIT: f64 = 92.0;

    /// As large as it can be made in `room`. Nothing, if it is too large to draw.
    pub fn new(diagram: Diagram, room: Room) -> Option<Self> {
        if diagram.nodes.len() > Self::MAX_NODES || diagram.arrows.len() > Self::MAX_ARROWS {
            return None;
        }
        let pins = diagram.nodes.iter().filter(|node| node.pin.is_some()).count();
        let placement = match pins {
            0 => layered::place(&diagram, room)?,
            _ if 2 * pins >= diagram.nodes.len() => pinned::place(&diagram, None),
            _ => pinned::place(&diagram, Some(&layered::place(&diagram, room)?)),
        };
        let first = router::route(diagram, &placement);
        let others = match pins {
            _ if !first.may_gain(room) => Vec::new(),
            0 => folded::place(&first.diagram, room),
            _ if room.keeps_pins => Vec::new(),
            _ => pinned::closer(&first, room),
        };
        Some(first.or_better(others, room))
    }

    fn may_gain(&self, room: Room) -> bool {
        room.excess(self.bounds.size()) > TOLERATED_EXCESS
            && self.routes.len() <= MOST_REFITTED_ARROWS
    }

    /// Each of `others` comes with the factor by which it must be better.
    fn or_better(self, others: Vec<(f64, Placement)>, room: Room) -> Self {
        let mut best = (self.badness(room), self);
        for (handicap, placement) in others {
            let other = router::route(best.1.diagram.clone(), &placement);
            let badness = handicap * other.badness(room);
            best = if badness < best.0 { (badness, other) } else { best };
        }
        best.1
    }

    fn badness(&self, room: Room) -> f64 {
        let clutter = self.clutter / (UNBEARABLE_CLUTTER * (self.routes.len() + 4) as f64);
        room.excess(self.bounds.size()).max(1.0) * (1.0 + clutter)
    }

    pub fn diagram(&self) -> &Diagram {
        &self.diagram
    }
}

pub(crate) fn hull(boxes: impl IntoIterator<Item = Rect>) -> Rect {
    boxes.into_iter().reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// The item of least cost; the first, in a tie.
pub(crate) fn cheapest<T>(items: impl IntoIterator<Item = (f64, T)>) -> Option<T> {
    items.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// Stands in for a random number, and is the same on every machine.
fn scrambled(number: u32) -> u32 {
    let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x2c1b_3c6d);
    mix(mix(number))
}

/// Whether two lines cross anywhere but at an end.
fn cross(one: Line, other: Line) -> bool {
    let straddles = |line: Line, ends: Line| {
        let side = |point: Point| (line.p1 - line.p0).cross(point - line.p0);
        side(ends.p0) * side(ends.p1) < 0.0
    };
    straddles(one, other) && straddles(other, one)
}
