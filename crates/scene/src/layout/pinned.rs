//! Placement by `at` lines. A node without a pin, or whose spot is taken, gets a free one nearby.

use kurbo::{Point, Rect, Vec2};

use super::curve::distance_to_segment;
use super::{Layout, Placement, cheapest, hull};
use crate::{Diagram, Room};

const UNIT: f64 = Layout::GRID_UNIT;
/// The shares of their distance that pins may keep.
const SQUEEZES: [f64; 4] = [1.0, 0.85, 0.72, 0.6];
/// An arrow, or the regions behind two nodes, need this much between them.
const LEAST_GAP: f64 = 42.0;
/// Turning a picture changes more than squeezing it, so it must gain more.
const TURN_HANDICAP: f64 = 1.2;

/// `layered` suggests where the unpinned nodes go; without it they go near their neighbours.
pub(super) fn place(diagram: &Diagram, layered: Option<&Placement>) -> Placement {
    let pins =
        diagram.nodes.iter().map(|node| node.pin.map(|(x, y)| Point::new(x * UNIT, y * UNIT)));
    let pins: Vec<_> = pins.collect();
    let mut board = Board { diagram, centres: vec![None; pins.len()] };
    for (node, pin) in pins.iter().enumerate() {
        board.centres[node] = pin.filter(|&pin| board.is_free(node, pin, 4.0));
    }
    for (node, pin) in pins.iter().enumerate() {
        if board.centres[node].is_none() {
            let wanted = pin.or(layered.map(|placement| placement.centres[node]));
            let wanted = wanted.unwrap_or_else(|| board.among_neighbours(node));
            board.centres[node] = Some(board.spot_near(node, wanted));
        }
    }
    Placement::without_lanes(board.centres.into_iter().flatten().collect(), diagram)
}

/// The same arrangement with less space between the nodes, so that their words come out larger.
/// On a phone its rows may also be turned into columns.
pub(super) fn closer(layout: &Layout, room: Room) -> Vec<(f64, Placement)> {
    let own: Vec<_> = layout.nodes.iter().map(Rect::center).collect();
    let turned = room.is_portrait.then(|| own.iter().map(|at| Point::new(at.y, at.x)).collect());
    let mut all = Vec::new();
    for (handicap, centres) in [(1.02, Some(own.clone())), (TURN_HANDICAP, turned)] {
        let Some(centres) = centres else { continue };
        // Labels and loops take their share of the room as well.
        let extent = hull(centres.iter().map(|&at| Rect::from_points(at, at))).size();
        let wanted = [(room.width - 200.0) / extent.width, (room.height - 120.0) / extent.height];
        let squeezed = |[x, y]: [f64; 2]| -> Vec<_> {
            centres.iter().map(|at| Point::new(at.x * x, at.y * y)).collect()
        };
        let mut factors = Vec::new();
        for squeeze in SQUEEZES {
            let [x, y] = wanted.map(|wanted| wanted.clamp(squeeze, 1.0));
            let [last_x, last_y] = factors.last().copied().unwrap_or([1.0; 2]);
            let tries = [[x, y], [x, last_y], [last_x, y]];
            factors.extend(tries.into_iter().find(|&both| keeps_gaps(layout, &squeezed(both))));
        }
        factors.dedup();
        let placements = factors.into_iter().map(squeezed).filter(|centres| *centres != own);
        all.extend(
            placements
                .map(|centres| (handicap, Placement::without_lanes(centres, &layout.diagram))),
        );
    }
    all
}

/// No two nodes come closer than they need to be, unless they were so already.
fn keeps_gaps(layout: &Layout, centres: &[Point]) -> bool {
    let gap = |one: Rect, other: Rect| {
        let apart = (one.center() - other.center()).to_size();
        let straight = |node: Rect| (node.width() - node.height()) / 2.0;
        let across = (apart.width.abs() - straight(one) - straight(other)).max(0.0);
        Vec2::new(across, apart.height).hypot() - (one.height() + other.height()) / 2.0
    };
    let moved = |node: usize| Rect::from_center_size(centres[node], layout.nodes[node].size());
    (0..centres.len()).all(|one| {
        (0..one).all(|other| {
            let before = gap(layout.nodes[one], layout.nodes[other]);
            gap(moved(one), moved(other)) + 0.5 >= before.min(LEAST_GAP)
        })
    })
}

struct Board<'a> {
    diagram: &'a Diagram,
    centres: Vec<Option<Point>>,
}

impl Board<'_> {
    fn placed(&self) -> impl Iterator<Item = (usize, Point)> {
        self.centres.iter().enumerate().filter_map(|(node, centre)| Some((node, (*centre)?)))
    }

    fn is_free(&self, node: usize, centre: Point, gap: f64) -> bool {
        let boxed = |node: usize, at| Rect::from_center_size(at, self.diagram.nodes[node].size());
        let wanted = boxed(node, centre).inflate(gap, gap);
        self.placed().all(|(other, at)| !boxed(other, at).overlaps(wanted))
    }

    fn neighbours(&self, node: usize) -> Vec<Point> {
        let arrows = self.diagram.arrows.iter().filter(|a| a.from == node || a.to == node);
        arrows.filter_map(|arrow| self.centres[arrow.from + arrow.to - node]).collect()
    }

    /// A node without neighbours goes to the right of the picture.
    fn among_neighbours(&self, node: usize) -> Point {
        let around = |points: Vec<Point>| hull(points.iter().map(|&at| Rect::from_points(at, at)));
        let neighbours = self.neighbours(node);
        if !neighbours.is_empty() {
            return around(neighbours).center();
        }
        let all = around(self.placed().map(|(_, at)| at).collect());
        Point::new(all.x1 + 1.5 * UNIT, all.center().y)
    }

    /// Searches ever wider squares of the half-unit grid, which must hold a free spot in the end.
    fn spot_near(&self, node: usize, wanted: Point) -> Point {
        let half = UNIT / 2.0;
        let origin = ((wanted.to_vec2() / half).round() * half).to_point();
        let neighbours = self.neighbours(node);
        let best_within = |reach: i32| {
            let spots = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (-x, -y)));
            let spots = spots.map(|(x, y)| origin + Vec2::new(x.into(), y.into()) * half);
            let mut free: Vec<_> = spots.filter(|&spot| self.is_free(node, spot, 36.0)).collect();
            free.sort_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted)));
            let cost = |spot: Point| spot.distance(wanted) + self.hindrance(spot, &neighbours);
            cheapest(free.into_iter().take(40).map(|spot| (cost(spot), spot)))
        };
        (1..).find_map(|round| best_within(5 * round)).unwrap_or(wanted)
    }

    /// Lying on an arrow, or having one's own arrows run into other nodes.
    fn hindrance(&self, spot: Point, neighbours: &[Point]) -> f64 {
        let ends = |arrow: &crate::Arrow| self.centres[arrow.from].zip(self.centres[arrow.to]);
        let arrows = self.diagram.arrows.iter().filter_map(ends);
        let under = arrows.filter(|&(from, to)| distance_to_segment(spot, from, to) < 55.0).count();
        let blocked = |&&end: &&Point| {
            self.placed().any(|(_, at)| at != end && distance_to_segment(at, spot, end) < 40.0)
        };
        150.0 * under as f64 + 70.0 * neighbours.iter().take(8).filter(blocked).count() as f64
    }
}
