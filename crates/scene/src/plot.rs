//! Line plots. The caller scales its values into the unit square, and names the ticks.

use kurbo::{Point, Rect};
use protocol::{Picture, Rich, Role, Shape, Tone};

use crate::bars::label_from;
use crate::{shapes, text};

const AREA: Rect = Rect::new(0.0, 0.0, 340.0, 230.0);

#[derive(Default)]
pub struct Plot {
    pub series: Vec<Series>,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
    pub x_title: Rich,
    pub description: String,
}

pub struct Series {
    /// Written at the right end of its goal, or else of its line.
    pub name: Rich,
    pub tone: Tone,
    pub points: Vec<(f64, f64)>,
    /// A dashed line at the height that it should come to.
    pub goal: Option<f64>,
}

fn place((x, y): (f64, f64)) -> Point {
    Point::new(AREA.x1 * x.clamp(0.0, 1.0), AREA.y1 * (1.0 - y.clamp(0.0, 1.0)))
}

fn polyline(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    shapes::polyline(points.into_iter().map(place))
}

impl Plot {
    pub fn draw(&self) -> Picture {
        let tick = |at: Point, words: &str| shapes::quiet_label(at, &words.into());
        let across =
            self.x_ticks.iter().map(|(x, words)| tick(place((*x, 0.0)) + (0.0, 13.0), words));
        let up = self.y_ticks.iter().map(|(y, words)| {
            tick(place((0.0, *y)) - (6.0 + 3.2 * words.chars().count() as f64, 0.0), words)
        });
        let title = shapes::label(Point::new(AREA.center().x, AREA.y1 + 33.0), 15, &self.x_title);
        let mut all = vec![Shape {
            key: "axes".into(),
            role: Role::Edge,
            path: polyline([(0.0, 1.0), (0.0, 0.0), (1.0, 0.0)]),
            labels: across.chain(up).chain([title]).collect(),
            ..Shape::default()
        }];
        for (index, (series, name_at)) in self.series.iter().zip(self.name_places()).enumerate() {
            let goal = |y| Shape {
                key: format!("goal {index}"),
                role: Role::Outline,
                path: polyline([(0.0, y), (1.0, y)]),
                ..Shape::default()
            };
            all.extend(series.goal.map(goal));
            all.push(Shape {
                key: format!("line {index}"),
                role: Role::Edge,
                tone: Some(series.tone),
                path: polyline(series.points.iter().copied()),
                labels: vec![label_from(name_at, 14, &series.name.clone().toned(series.tone))],
                ..Shape::default()
            });
        }
        let names = self.series.iter().map(|one| text::width(&one.name, 14.0)).fold(0.0, f64::max);
        let ticks =
            self.y_ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0) as f64;
        let area = Rect::new(
            -12.0 - 6.6 * ticks,
            -12.0,
            AREA.x1 + (names + 14.0).max(24.0),
            AREA.y1 + 46.0,
        );
        Picture { bounds: shapes::bounds(area), description: self.description.clone(), shapes: all }
    }

    /// Names that would touch are moved apart.
    fn name_places(&self) -> Vec<Point> {
        let height =
            |one: &Series| one.goal.or(one.points.last().map(|last| last.1)).unwrap_or(0.0);
        let mut places: Vec<_> =
            self.series.iter().map(|one| place((1.0, height(one))) + (7.0, 0.0)).collect();
        let mut order: Vec<_> = (0..places.len()).collect();
        order.sort_by(|&a, &b| places[a].y.total_cmp(&places[b].y));
        for pair in order.windows(2) {
            places[pair[1]].y = places[pair[1]].y.max(places[pair[0]].y + 15.0);
        }
        let mut floor = AREA.y1 + 15.0;
        for &at in order.iter().rev() {
            floor = places[at].y.min(floor - 15.0);
            places[at].y = floor;
        }
        places
    }
}
