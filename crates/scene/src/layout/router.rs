//! Chooses a curve for each arrow, loop and entry, and a spot for each label.

use std::f64::consts::FRAC_1_SQRT_2 as SLANT;

use kurbo::{Point, Rect, Size, Vec2};

use super::curve::{clearance, rim, simplified, unit};
use super::{Curve, Lane, Layout, Placement, Route, Space, cheapest, hull};
use crate::{Arrow, Diagram};

/// Room round the nodes for the regions behind them.
const NODE_MARGIN: f64 = 22.0;

/// How ugly a detour is: more than any arc, and less than touching a node.
const DETOUR: f64 = 150.0;
const MAX_DETOURS: usize = 6;
/// The cost of a label that is nearer to another line than to its own, and would be misread.
const ASTRAY: f64 = 300.0;

/// Up, left, right, down, then the diagonals: the order in which they look best.
const DIRECTIONS: [Vec2; 8] = [
    Vec2::new(0.0, -1.0),
    Vec2::new(-1.0, 0.0),
    Vec2::new(1.0, 0.0),
    Vec2::new(0.0, 1.0),
    Vec2::new(SLANT, -SLANT),
    Vec2::new(SLANT, SLANT),
    Vec2::new(-SLANT, SLANT),
    Vec2::new(-SLANT, -SLANT),
];

pub(super) fn route(diagram: Diagram, placement: &Placement) -> Layout {
    let boxed = diagram.nodes.iter().zip(&placement.centres);
    let nodes: Vec<_> =
        boxed.map(|(node, at)| Rect::from_center_size(at.round(), node.size())).collect();
    let kept_free = placement.lanes.iter().map(|lane| lane.as_ref()?.label).collect();
    let mut router = Router {
        diagram: &diagram,
        space: Space::new(nodes.clone(), kept_free),
        nodes: &nodes,
        clutter: 0.0,
    };
    let mut routes = vec![Route::default(); diagram.arrows.len()];
    // Short arrows have the fewest ways to go, so they choose first. Loops fill the gaps.
    let mut order: Vec<_> = (0..routes.len()).collect();
    order.sort_by_key(|&index| {
        let arrow = &diagram.arrows[index];
        (arrow.is_loop(), nodes[arrow.from].center().distance(nodes[arrow.to].center()) as i64)
    });
    for &index in &order {
        routes[index] = match diagram.arrows[index].is_loop() {
            true => router.self_loop(index),
            false => {
                Route { curve: router.curve(index, placement.lanes[index].as_ref()), label: None }
            }
        };
        router.add_line(index, &routes[index].curve);
    }
    let initial = (0..nodes.len()).filter(|&node| diagram.nodes[node].initial);
    let entries: Vec<_> = initial.map(|node| (node, router.entry(node))).collect();
    for index in order.into_iter().filter(|&index| !diagram.arrows[index].label.is_empty()) {
        routes[index].label = router.label(index, &routes[index]);
        router.space.set_label(index, routes[index].label);
    }
    let Router { space, clutter, .. } = router;
    let curves =
        routes.iter().map(|route| &route.curve).chain(entries.iter().map(|entry| &entry.1));
    let ink = curves.map(Curve::bounds).chain(routes.iter().filter_map(|route| route.label));
    let margins = nodes.iter().map(|node| node.inflate(NODE_MARGIN, NODE_MARGIN));
    let bounds = hull(ink.map(|ink| ink.inflate(6.0, 6.0)).chain(margins));
    Layout { diagram, nodes, routes, entries, bounds, space, clutter }
}

struct Router<'a> {
    diagram: &'a Diagram,
    nodes: &'a [Rect],
    space: Space,
    clutter: f64,
}

impl Router<'_> {
    fn add_line(&mut self, index: usize, curve: &Curve) {
        let (samples, Arrow { from, to, .. }) = (curve.samples(), &self.diagram.arrows[index]);
        self.clutter += self.space.line_cost(&samples, [*from, *to], Some(index));
        self.space.add_line(&samples);
    }

    fn curve(&self, index: usize, lane: Option<&Lane>) -> Curve {
        let arrow = &self.diagram.arrows[index];
        let (from, to) = (self.nodes[arrow.from], self.nodes[arrow.to]);
        let mut candidates = match lane {
            Some(lane) => self.along_lane(arrow, lane),
            None => self.arcs(arrow),
        };
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f64::INFINITY, Curve::default());
        let detours = [1.0, -1.0].into_iter().map(|side| (DETOUR, self.detour(arrow, side)));
        for (ugliness, curve) in candidates.into_iter().chain(detours) {
            if ugliness >= best.0 {
                break;
            }
            let curve = curve.between(from, to);
            let in_the_way =
                self.space.line_cost(&curve.samples(), [arrow.from, arrow.to], Some(index));
            if ugliness + in_the_way < best.0 {
                best = (ugliness + in_the_way, curve);
            }
        }
        best.1
    }

    /// For when every simple curve runs into a node: passes each one in the way on this `side`.
    fn detour(&self, arrow: &Arrow, side: f64) -> Curve {
        let (from, to) = (self.nodes[arrow.from].center(), self.nodes[arrow.to].center());
        let (along, mut points) = (unit(to - from), vec![from, to]);
        let others = || (0..self.nodes.len()).filter(|node| ![arrow.from, arrow.to].contains(node));
        for _ in 0..MAX_DETOURS {
            let hit = |point: Point| {
                others().map(|node| self.nodes[node]).find(|&node| clearance(node, point) < 6.0)
            };
            let Some(node) = Curve::through(&points).samples().into_iter().find_map(hit) else {
                break;
            };
            let aside = along.turn_90() * side;
            points.push(rim(node, aside) + aside * 24.0);
            let last = points.len() - 1;
            points.swap(last - 1, last);
            points[1..last].sort_by(|a, b| along.dot(*a - from).total_cmp(&along.dot(*b - from)));
            points.dedup();
        }
        Curve::through(&points)
    }

    fn has_reverse(&self, arrow: &Arrow) -> bool {
        self.diagram.arrows.iter().any(|other| (other.from, other.to) == (arrow.to, arrow.from))
    }

    /// The lane with more or fewer of its corners cut, each with how ugly it is.
    fn along_lane(&self, arrow: &Arrow, lane: &Lane) -> Vec<(f64, Curve)> {
        let (from, to) = (lane.points[0], lane.points[lane.points.len() - 1]);
        let mut ways = [1000.0, 90.0, 45.0, 20.0, 8.0, 1.0]
            .map(|slack| simplified(&lane.points, slack))
            .to_vec();
        ways.dedup();
        let paired = self.has_reverse(arrow);
        ways.retain(|way| !paired || way.len() > 2 || lane.points.len() > 3);
        let curves = ways.iter().map(|way| (9.0 * (way.len() - 2) as f64, Curve::through(way)));
        let mut candidates: Vec<_> = curves.collect();
        let bends = [16.0, 34.0, 60.0].into_iter().flat_map(|bend: f64| [bend, -bend]);
        candidates
            .extend(bends.map(|bend| (6.0 + bend.abs() / 4.0, Curve::arc(from, to, bend, 0.28))));
        // A curve that strays from its label's place leaves the label looking like another's.
        for (ugliness, curve) in &mut candidates {
            let gap = |label: Rect| {
                let gaps = curve.samples().into_iter().map(|point| gap_to(label, point));
                gaps.fold(f64::INFINITY, f64::min)
            };
            *ugliness += lane.label.map_or(0.0, |label| (gap(label) / 2.0).min(25.0));
        }
        candidates
    }

    /// A straight line, then ever wider arcs to either side.
    fn arcs(&self, arrow: &Arrow) -> Vec<(f64, Curve)> {
        let (from, to) = (self.nodes[arrow.from].center(), self.nodes[arrow.to].center());
        let straight = if self.has_reverse(arrow) { 60.0 } else { 0.0 };
        let mut candidates = vec![(straight, Curve::line(from, to))];
        for bend in [16.0, 30.0, 46.0, 60.0, 78.0, 104.0, 140.0, 190.0] {
            for (side, shoulder) in [(1.0, 0.26), (-1.0, 0.26), (1.0, 0.08), (-1.0, 0.08)] {
                let ugliness = 11.0 + bend / 3.0 - side * 3.0 - 10.0 * shoulder;
                candidates.push((ugliness, Curve::arc(from, to, side * bend, shoulder)));
            }
        }
        candidates
    }

    fn self_loop(&mut self, index: usize) -> Route {
        let arrow = &self.diagram.arrows[index];
        let node = self.nodes[arrow.from];
        let candidate = |(rank, direction): (u8, Vec2)| {
            let curve = Curve::self_loop(node, direction).between(node, node);
            let label = beside(curve.at(0.5), direction, arrow.label_size(), 2.0);
            let label = (!arrow.label.is_empty()).then_some(label);
            let line = self.space.line_cost(&curve.samples(), [arrow.from; 2], Some(index));
            let text = label.map_or(0.0, |label| self.space.text_cost(label, Some(index)));
            (f64::from(rank) + 3.0 * line + text, Route { curve, label })
        };
        let route = cheapest((0..).zip(DIRECTIONS).map(candidate)).unwrap_or_default();
        self.space.set_label(index, route.label);
        route
    }

    fn entry(&mut self, node: usize) -> Curve {
        let candidate = |(rank, direction): (u8, Vec2)| {
            let tip = rim(self.nodes[node], direction) + direction;
            let curve = Curve::line(tip + direction * 26.0, tip);
            (f64::from(rank) + 3.0 * self.space.line_cost(&curve.samples(), [node; 2], None), curve)
        };
        let curve = cheapest((0..).zip(DIRECTIONS).map(candidate)).unwrap_or_default();
        self.space.add_line(&curve.samples());
        curve
    }

    /// Beside the curve and near its middle, moving further off only if nothing there is free.
    fn label(&mut self, index: usize, route: &Route) -> Option<Rect> {
        let size = self.diagram.arrows[index].label_size();
        let points = route.curve.samples();
        let chord = route.curve.at(0.0).midpoint(route.curve.end());
        let spots = |gap: f64| {
            let points = &points;
            let fractions = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9];
            fractions.into_iter().flat_map(move |fraction: f64| {
                let at = ((fraction * (points.len() - 1) as f64) as usize).min(points.len() - 2);
                let (point, normal) = (
                    points[at].midpoint(points[at + 1]),
                    unit(points[at + 1] - points[at]).turn_90(),
                );
                [normal, -normal].map(|side| {
                    let inside = side.dot(point - chord) < -2.0;
                    let below_or_left = side.y - side.x / 2.0 > 0.0;
                    let taste = 6.0 * f64::from(inside) + f64::from(below_or_left);
                    (
                        40.0 * (fraction - 0.5).abs() + 3.0 * gap + taste,
                        beside(point, side, size, gap),
                    )
                })
            })
        };
        let mut best = (f64::INFINITY, None);
        for gap in [2.0, 10.0, 22.0, 40.0, 70.0, 110.0, 170.0] {
            for (ugliness, spot) in
                route.label.map(|spot| (0.0, spot)).into_iter().chain(spots(gap))
            {
                if ugliness < best.0 {
                    let is_astray = gap >= 22.0
                        && Some(spot) != route.label
                        && self.space.has_line_near(spot, 8.0);
                    let cost = ugliness
                        + self.space.text_cost(spot, Some(index))
                        + ASTRAY * f64::from(is_astray);
                    best = if cost < best.0 { (cost, Some(spot)) } else { best };
                }
            }
        }
        self.clutter += best.0;
        best.1
    }
}

/// A box that keeps `gap` from the line through `point` with this `normal`.
fn beside(point: Point, normal: Vec2, size: Size, gap: f64) -> Rect {
    // Sliding the box to its corner keeps the near end of a long label next to a slanted line.
    let lean = |component: f64| (component * 3.0).clamp(-1.0, 1.0) / 2.0;
    let offset = Vec2::new(lean(normal.x) * size.width, lean(normal.y) * size.height);
    let corner_slack = 3.0 * (normal.x * normal.y).abs() * 2.0;
    Rect::from_center_size(point + offset + normal * (gap - corner_slack), size)
}

fn gap_to(area: Rect, point: Point) -> f64 {
    point.distance(Point::new(point.x.clamp(area.x0, area.x1), point.y.clamp(area.y0, area.y1)))
}
