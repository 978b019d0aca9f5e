//! Smooth curves between the outlines of nodes.

use kurbo::{CubicBez, Line, ParamCurve, ParamCurveNearest, Point, Rect, Shape, Vec2};

#[derive(Clone, Default)]
pub(crate) struct Curve(pub Vec<CubicBez>);

/// The distance between samples, except along a very long curve.
const STEP: f64 = 6.0;
const MAX_SAMPLES: f64 = 300.0;

/// How far outside the stadium in `node` a point lies; negative inside.
pub(crate) fn clearance(node: Rect, point: Point) -> f64 {
    let radius = node.height() / 2.0;
    let x = point.x.min(node.x1 - radius).max(node.x0 + radius);
    point.distance(Point::new(x, node.center().y)) - radius
}

pub(crate) fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    Line::new(from, to).nearest(point, 0.1).distance_sq.sqrt()
}

pub(crate) fn unit(vector: Vec2) -> Vec2 {
    if vector.hypot2() < 1e-9 { Vec2::new(1.0, 0.0) } else { vector.normalize() }
}

/// The point of a node's outline that lies furthest in `direction`.
pub(crate) fn rim(node: Rect, direction: Vec2) -> Point {
    let slack = (node.width() - node.height()) / 2.0;
    let side = if direction.x.abs() < 0.1 { 0.0 } else { direction.x.signum() };
    node.center() + Vec2::new(side * slack, 0.0) + direction * node.height() / 2.0
}

impl Curve {
    pub fn line(from: Point, to: Point) -> Self {
        Self::arc(from, to, 0.0, 1.0 / 3.0)
    }

    /// Strays `bend` to the left at its middle. A smaller `shoulder` leaves the ends more steeply.
    pub fn arc(from: Point, to: Point, bend: f64, shoulder: f64) -> Self {
        let lift = unit(to - from).turn_90() * (-bend * 4.0 / 3.0);
        let (near, far) = (from.lerp(to, shoulder), to.lerp(from, shoulder));
        Self(vec![CubicBez::new(from, near + lift, far + lift, to)])
    }

    /// Passes through every point. A handle is a third of its own stretch, so nothing overshoots.
    pub fn through(points: &[Point]) -> Self {
        let last = points.len() - 1;
        if last == 1 {
            return Self::line(points[0], points[1]);
        }
        let tangent = |at: usize| {
            let (before, after) = (points[at] - points[at - 1], points[at + 1] - points[at]);
            // Leaning to the longer stretch keeps that one straight.
            unit(unit(before) * before.hypot().sqrt() + unit(after) * after.hypot().sqrt())
        };
        let stretch = |at: usize| {
            let (from, to) = (points[at], points[at + 1]);
            let reach = from.distance(to) * 0.36;
            let near = (at > 0).then(|| from + tangent(at) * reach);
            let far = (at + 1 < last).then(|| to - tangent(at + 1) * reach);
            let near_or = near.unwrap_or_else(|| from.lerp(far.unwrap_or(to), 0.45));
            CubicBez::new(from, near_or, far.unwrap_or_else(|| to.lerp(near_or, 0.45)), to)
        };
        Self((0..last).map(stretch).collect())
    }

    /// Approximately the parallel curve at `distance` to the right.
    pub fn offset_by(&self, distance: f64) -> Self {
        let offset_segment = |segment: &CubicBez| {
            let CubicBez { p0, p1, p2, p3 } = *segment;
            let [start, middle, end] =
                [p1 - p0, p2 - p1, p3 - p2].map(|leg| unit(leg).turn_90() * distance);
            // An inner control point moves to where the offsets of its two legs meet, within a limit.
            let mitre = |first: Vec2, second: Vec2| {
                (first + second) / (1.0 + first.dot(second) / (distance * distance)).max(0.4)
            };
            CubicBez::new(p0 + start, p1 + mitre(start, middle), p2 + mitre(middle, end), p3 + end)
        };
        Self(self.0.iter().map(offset_segment).collect())
    }

    /// A loop that leaves `node` towards `direction` and comes back.
    pub fn self_loop(node: Rect, direction: Vec2) -> Self {
        let (anchor, side) = (rim(node, direction), direction.turn_90());
        let foot = |sign: f64| anchor - direction * 12.0 + side * (5.0 * sign);
        let handle = |sign: f64| anchor + direction * 42.0 + side * (38.0 * sign);
        Self(vec![CubicBez::new(foot(-1.0), handle(-1.0), handle(1.0), foot(1.0))])
    }

    /// `fraction` runs from 0 to 1, evenly over the stretches.
    pub fn at(&self, fraction: f64) -> Point {
        let (index, t) = self.locate(fraction);
        self.0[index].eval(t)
    }

    fn locate(&self, fraction: f64) -> (usize, f64) {
        let position = fraction * self.0.len() as f64;
        let index = (position as usize).min(self.0.len() - 1);
        (index, position - index as f64)
    }

    pub fn end(&self) -> Point {
        self.at(1.0)
    }

    /// The part outside both nodes.
    pub fn between(&self, from: Rect, to: Rect) -> Self {
        let start = self.crossing(0.0, |point| clearance(from, point) > 0.0);
        self.part(start, self.crossing(1.0, |point| clearance(to, point) > 1.0))
    }

    /// Without its last `length` pixels, where an arrowhead goes.
    pub fn shortened(&self, length: f64) -> Self {
        let tip = self.end();
        self.part(0.0, self.crossing(1.0, |point| point.distance(tip) > length))
    }

    /// Walking from the end at `start` (0 or 1), the fraction where `outside` first holds.
    fn crossing(&self, start: f64, outside: impl Fn(Point) -> bool) -> f64 {
        let steps = 32 * self.0.len();
        let walk = |step: usize| (start - step as f64 / steps as f64).abs();
        let Some(first) = (1..=steps).find(|&step| outside(self.at(walk(step)))) else {
            return start;
        };
        let (mut inner, mut outer) = (walk(first - 1), walk(first));
        for _ in 0..10 {
            let middle = (inner + outer) / 2.0;
            *(if outside(self.at(middle)) { &mut outer } else { &mut inner }) = middle;
        }
        outer
    }

    fn part(&self, start: f64, end: f64) -> Self {
        if start >= end {
            return self.clone();
        }
        let ((first, from), (last, to)) = (self.locate(start), self.locate(end));
        let stretch = |index: usize| {
            let range =
                if index == first { from } else { 0.0 }..if index == last { to } else { 1.0 };
            self.0[index].subsegment(range)
        };
        Self((first..=last).map(stretch).collect())
    }

    pub fn samples(&self) -> Vec<Point> {
        let length = |c: &CubicBez| c.p0.distance(c.p1) + c.p1.distance(c.p2) + c.p2.distance(c.p3);
        let step = STEP.max(self.0.iter().map(length).sum::<f64>() / MAX_SAMPLES);
        let along = |stretch: &CubicBez| {
            let (stretch, count) = (*stretch, (length(stretch) / step).ceil().max(1.0) as usize);
            (0..count).map(move |index| stretch.eval(index as f64 / count as f64))
        };
        self.0.iter().flat_map(along).chain([self.end()]).collect()
    }

    pub fn bounds(&self) -> Rect {
        super::hull(self.0.iter().map(Shape::bounding_box))
    }
}

/// Drops the points that lie within `tolerance` of the line through those kept (Douglas–Peucker).
pub(crate) fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let strays = (1..points.len() - 1).map(|at| (distance_to_segment(points[at], first, last), at));
    let furthest = strays.clone().map(|(stray, _)| stray).fold(0.0, f64::max);
    if furthest <= tolerance {
        return vec![first, last];
    }
    // Of a run that strays equally far, the middle gives the evenest arc.
    let run: Vec<_> = strays.filter(|(stray, _)| *stray > furthest - 1.0).collect();
    let at = run[run.len() / 2].1;
    let mut kept = simplified(&points[..=at], tolerance);
    kept.pop();
    kept.extend(simplified(&points[at..], tolerance));
    kept
}
