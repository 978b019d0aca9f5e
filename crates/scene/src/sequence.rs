//! Message sequence charts: a lifeline for each party, and a row for each message.

use kurbo::{Point, Rect};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::layout::Curve;
use crate::{shapes, text};

const ROW: f64 = 36.0;
const HEAD: f64 = 30.0;
const TEXT: u8 = 16;

#[derive(Clone, Default)]
pub struct SequenceChart {
    pub lifelines: Vec<Lifeline>,
    pub messages: Vec<Message>,
    /// Room is kept for at least this many, so that a chart can grow without moving.
    pub rows: usize,
    pub description: String,
}

#[derive(Clone, Default)]
pub struct Lifeline {
    pub title: Rich,
    pub tone: Option<Tone>,
    pub mark: Mark,
    /// Under its end.
    pub foot: Rich,
    pub name: Option<String>,
}

#[derive(Clone, Default)]
pub struct Message {
    /// The same when the message changes its row.
    pub key: String,
    /// From and to. Without them it is a dashed line across all lifelines.
    pub ends: Option<(usize, usize)>,
    pub row: usize,
    /// For a message that takes time: the row at which it arrives.
    pub arrives: Option<usize>,
    pub label: Rich,
    pub tone: Option<Tone>,
    pub mark: Mark,
    /// By which it can be picked.
    pub name: Option<String>,
}

impl SequenceChart {
    pub fn draw(&self) -> Picture {
        let widths = self
            .lifelines
            .iter()
            .flat_map(|one| [&one.title, &one.foot])
            .map(|words| text::width(words, TEXT.into()) + 26.0);
        let labels = self.messages.iter().map(|one| text::width(&one.label, TEXT.into()) + 62.0);
        let pitch = widths.chain(labels).fold(116.0, f64::max);
        let rows = self
            .messages
            .iter()
            .map(|one| one.arrives.unwrap_or(one.row) + 1)
            .fold(self.rows, usize::max);
        let bottom = HEAD + (rows as f64 + 0.25) * ROW;
        let mut all: Vec<_> = self
            .lifelines
            .iter()
            .enumerate()
            .flat_map(|(at, one)| lifeline(at, one, at as f64 * pitch, bottom))
            .collect();
        let (lines, pills): (Vec<_>, Vec<_>) =
            self.messages.iter().map(|one| self.message(one, pitch)).unzip();
        all.extend(lines.into_iter().chain(pills));
        let area = Rect::new(
            -pitch / 2.0,
            -8.0,
            (self.lifelines.len() as f64 - 0.5) * pitch,
            bottom + 28.0,
        );
        Picture { bounds: shapes::bounds(area), description: self.description.clone(), shapes: all }
    }

    fn message(&self, message: &Message, pitch: f64) -> (Shape, Shape) {
        let point =
            |lane: f64, row: usize| Point::new(lane * pitch, HEAD + (row as f64 + 0.7) * ROW);
        let (from, to) =
            message.ends.map_or((-0.2, self.lifelines.len() as f64 - 0.8), |(from, to)| {
                (from as f64, to as f64)
            });
        let (start, end) =
            (point(from, message.row), point(to, message.arrives.unwrap_or(message.row)));
        let key = format!("message {}", message.key);
        let (line, route) = match message.ends {
            Some((from, to)) if from != to => {
                let [from, to] = [from, to].map(|lane| self.lifelines[lane].title.plain());
                (shapes::arrow(key, &Curve::line(start, end)), format!(", from {from} to {to}"))
            }
            _ => (
                Shape {
                    key,
                    role: Role::Outline,
                    path: shapes::line(&Curve::line(start, end)),
                    ..Shape::default()
                },
                String::new(),
            ),
        };
        // In the first gap, where it covers no lifeline.
        let share = if message.ends.is_some() { 0.47 / (to - from).abs().max(1.0) } else { 0.5 };
        let area = Rect::from_center_size(
            start.lerp(end, share),
            ((text::width(&message.label, TEXT.into()) + 16.0).max(30.0), 26.0),
        );
        let pill = Shape {
            key: format!("label {}", message.key),
            tone: message.tone,
            mark: message.mark,
            path: shapes::rounded(area, 13.0),
            labels: vec![shapes::label(area.center(), TEXT, &message.label)],
            name: message.name.clone(),
            description: message.label.plain() + &route,
            ..Shape::default()
        };
        (
            Shape {
                tone: message.tone,
                mark: if message.mark == Mark::Lit { Mark::Plain } else { message.mark },
                ..line
            },
            pill,
        )
    }
}

fn lifeline(index: usize, lifeline: &Lifeline, x: f64, bottom: f64) -> [Shape; 2] {
    let head = Rect::from_center_size(
        (x, HEAD / 2.0),
        (text::width(&lifeline.title, TEXT.into()) + 18.0, HEAD),
    );
    let feet = (!lifeline.foot.is_empty())
        .then(|| shapes::label(Point::new(x, bottom + 15.0), TEXT, &lifeline.foot));
    [
        Shape {
            key: format!("lifeline {index}"),
            role: Role::Flow,
            tone: lifeline.tone,
            path: shapes::rounded(Rect::new(x - 3.0, HEAD, x + 3.0, bottom), 0.0),
            labels: feet.into_iter().collect(),
            ..Shape::default()
        },
        Shape {
            key: format!("head {index}"),
            tone: lifeline.tone,
            mark: lifeline.mark,
            path: shapes::rounded(head, 5.0),
            labels: vec![shapes::label(head.center(), TEXT, &lifeline.title)],
            name: lifeline.name.clone(),
            description: format!("{} {}", lifeline.title.plain(), lifeline.foot.plain()),
            ..Shape::default()
        },
    ]
}
