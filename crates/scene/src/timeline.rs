//! Bars along a time axis, a row for each thing, with a cursor. The caller scales time from 0 to 1.

use kurbo::{Point, Rect};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::{shapes, text};

const ROW: f64 = 32.0;
const TEXT: u8 = 16;

#[derive(Default)]
pub struct Timeline {
    /// Of the time axis.
    pub width: f64,
    pub rows: Vec<Rich>,
    pub stretches: Vec<Stretch>,
    pub ticks: Vec<(f64, String)>,
    pub now: (f64, String),
    pub description: String,
}

pub struct Stretch {
    pub row: usize,
    pub from: f64,
    pub to: f64,
    pub tone: Tone,
    /// A tinted band has these words, if they fit. Without any it is a bar, which fills as the cursor passes.
    pub words: Option<&'static str>,
}

impl Timeline {
    pub fn draw(&self) -> Picture {
        let (bottom, now) = (self.rows.len() as f64 * ROW, self.now.0 * self.width);
        let left =
            self.rows.iter().map(|title| text::width(title, TEXT.into())).fold(0.0, f64::max)
                + 20.0;
        let titles = self.rows.iter().enumerate().map(|(row, title)| {
            shapes::label(Point::new(-left / 2.0, (row as f64 + 0.5) * ROW), TEXT, title)
        });
        let ticks = self.ticks.iter().map(|(at, words)| {
            shapes::quiet_label(Point::new(at * self.width, bottom + 13.0), &words.as_str().into())
        });
        let axes =
            shapes::polyline([(0.0, 0.0), (0.0, bottom), (self.width, bottom)].map(Point::from));
        let mut all: Vec<_> = self
            .stretches
            .iter()
            .enumerate()
            .flat_map(|(index, one)| stretch(index, one, self.width, now))
            .collect();
        all.push(Shape {
            key: "axes".into(),
            role: Role::Edge,
            path: axes,
            labels: titles.chain(ticks).collect(),
            ..Shape::default()
        });
        all.push(Shape {
            key: "now".into(),
            role: Role::Edge,
            mark: Mark::Lit,
            path: shapes::polyline([Point::new(now, -6.0), Point::new(now, bottom)]),
            labels: vec![shapes::label(Point::new(now, -18.0), TEXT, &self.now.1.as_str().into())],
            ..Shape::default()
        });
        Picture {
            bounds: shapes::bounds(Rect::new(-left, -30.0, self.width + 36.0, bottom + 22.0)),
            description: self.description.clone(),
            shapes: all,
        }
    }
}

fn stretch(
    index: usize,
    &Stretch { row, from, to, tone, words }: &Stretch,
    width: f64,
    now: f64,
) -> Vec<Shape> {
    let (top, from, to) = (row as f64 * ROW, from * width, (to * width).max(from * width + 4.0));
    let shape = |part: &str, role, mark, area: Rect| Shape {
        key: format!("{part} {index}"),
        role,
        mark,
        tone: Some(tone),
        path: shapes::rounded(area, 2.0),
        ..Shape::default()
    };
    let Some(words) = words else {
        let bar = |end: f64| Rect::new(from, top + 19.0, end, top + 28.0);
        return vec![
            shape("bar", Role::Bar, Mark::Faint, bar(to)),
            shape("done", Role::Bar, Mark::Plain, bar(now.clamp(from, to))),
        ];
    };
    let label = (to - from > 6.5 * words.len() as f64)
        .then(|| shapes::quiet_label(Point::new((from + to) / 2.0, top + 11.0), &words.into()));
    vec![Shape {
        labels: label.into_iter().collect(),
        ..shape("band", Role::Flow, Mark::Plain, Rect::new(from, top + 3.0, to, top + 18.0))
    }]
}
