//! The plane of one or two clocks, with the lines that cut it into regions.

use kurbo::{Point, Rect, Vec2};
use protocol::{Picture, Rich, Role, Shape, Tone};

use crate::{shapes, text};

const SIDE: f64 = 230.0;
/// Of the strip that stands for one clock's line.
const STRIP: f64 = 34.0;
/// An area reaches this far past a side that it includes, and stops as far short of one that it does not.
const RIM: f64 = 2.2;
const MOST_LINES: u32 = 12;

#[derive(Default)]
pub struct Plane {
    /// Each with its largest constant.
    pub clocks: Vec<(Rich, u32)>,
    pub areas: Vec<(Vec<Side>, Tone)>,
    pub points: Vec<([f64; 2], Tone)>,
    pub description: String,
}

/// The points whose product with `normal` is at most `limit`.
pub struct Side {
    pub normal: [f64; 2],
    pub limit: f64,
    pub is_strict: bool,
}

impl Plane {
    /// Pixels to a unit. Both axes have the same, so that time runs along the diagonal.
    fn unit(&self) -> f64 {
        // A zone may begin beyond the largest constants, and must still show.
        let sides = self.areas.iter().flat_map(|area| &area.0);
        let starts =
            sides.filter(|side| side.normal[0] + side.normal[1] < 0.0).map(|side| -side.limit);
        let most =
            self.clocks.iter().map(|clock| f64::from(clock.1)).chain(starts).fold(0.0, f64::max);
        SIDE / (most + (most / 5.0).max(1.0))
    }

    fn is_flat(&self) -> bool {
        self.clocks.len() < 2
    }

    pub fn draw(&self) -> Picture {
        let height = if self.is_flat() { STRIP } else { SIDE };
        let unit = self.unit();
        let area = |(index, (sides, tone)): (usize, &(Vec<Side>, Tone))| Shape {
            key: format!("area {index}"),
            role: Role::Bar,
            mark: protocol::Mark::Faint,
            tone: Some(*tone),
            path: shapes::polyline(polygon(sides, unit, height)) + "Z",
            ..Shape::default()
        };
        let mut all: Vec<_> = self.areas.iter().enumerate().map(area).collect();
        all.push(self.grid(height));
        all.extend(self.points.iter().enumerate().map(|(index, &([x, y], tone))| {
            let [x, y] = [x, y].map(|value| (value * unit).min(SIDE));
            let dot = Rect::from_center_size(
                (x, if self.is_flat() { -STRIP / 2.0 } else { -y }),
                (11.0, 11.0),
            );
            Shape {
                key: format!("point {index}"),
                role: Role::Bar,
                tone: Some(tone),
                path: shapes::rounded(dot, 5.5),
                ..Shape::default()
            }
        }));
        let name = text::width(&self.clocks[0].0, 17.0);
        Picture {
            bounds: shapes::bounds(Rect::new(-34.0, -height - 28.0, SIDE + 20.0 + name, 26.0)),
            description: self.description.clone(),
            shapes: all,
        }
    }

    fn grid(&self, height: f64) -> Shape {
        let (unit, most) =
            (self.unit(), [0, 1].map(|axis| self.clocks.get(axis).map_or(0, |clock| clock.1)));
        let is_fine = most.iter().all(|&most| most <= MOST_LINES);
        let marks = |most: u32| {
            (0..=most)
                .step_by(if is_fine { 1 } else { most.max(1) as usize })
                .map(move |mark| (f64::from(mark) * unit, mark.to_string().into()))
        };
        let (mut path, mut labels) = (
            shapes::polyline([Point::ZERO, Point::new(SIDE, 0.0)]),
            vec![shapes::label(
                Point::new(SIDE + 8.0 + text::width(&self.clocks[0].0, 17.0) / 2.0, 0.0),
                17,
                &self.clocks[0].0,
            )],
        );
        let mut line = |from: (f64, f64), to: (f64, f64)| {
            path += &shapes::polyline([Point::new(from.0, -from.1), Point::new(to.0, -to.1)])
        };
        for (x, words) in marks(most[0]) {
            line((x, 0.0), (x, height));
            labels.push(shapes::quiet_label(Point::new(x, 14.0), &words));
        }
        if let Some((name, _)) = self.clocks.get(1) {
            labels.push(shapes::label(Point::new(0.0, -SIDE - 14.0), 17, name));
            for (y, words) in marks(most[1]) {
                line((0.0, y), (SIDE, y));
                labels.push(shapes::quiet_label(Point::new(-16.0, -y), &words));
            }
            let cells = (0..most[0]).take_while(|_| is_fine).flat_map(|x| {
                (0..most[1]).map(move |y| (f64::from(x) * unit, f64::from(y) * unit))
            });
            cells.for_each(|(x, y)| line((x, y), (x + unit, y + unit)));
        }
        Shape {
            key: "grid".into(),
            role: Role::Edge,
            mark: protocol::Mark::Faint,
            path,
            labels,
            ..Shape::default()
        }
    }
}

/// Cuts the whole plane down by one side after another.
fn polygon(sides: &[Side], unit: f64, height: f64) -> Vec<Point> {
    let mut corners: Vec<_> =
        [(-RIM, -RIM), (SIDE, -RIM), (SIDE, height), (-RIM, height)].map(Vec2::from).into();
    for side in sides {
        let normal = Vec2::new(side.normal[0], side.normal[1]);
        let excess = |at: Vec2| {
            at.dot(normal)
                - side.limit * unit
                - if side.is_strict { -RIM } else { RIM } * normal.hypot()
        };
        let all = std::mem::take(&mut corners);
        for (&from, &to) in all.iter().zip(all.iter().cycle().skip(1)) {
            corners.extend((excess(from) <= 0.0).then_some(from));
            corners.extend(
                ((excess(from) <= 0.0) != (excess(to) <= 0.0))
                    .then(|| from.lerp(to, excess(from) / (excess(from) - excess(to)))),
            );
        }
    }
    let corners = corners.into_iter().map(|at| Point::new(at.x, -at.y)).collect::<Vec<_>>();
    if corners.is_empty() { vec![Point::ZERO] } else { corners }
}
