//! Horizontal bars: a titled row for each thing, with a named bar for each series.

use kurbo::{Point, Rect};
use protocol::{Label, Mark, Picture, Rich, Role, Shape, Tone};

use crate::{shapes, text};

const LENGTH: f64 = 130.0;
const BAR: f64 = 19.0;
const GAP: f64 = 15.0;
const TITLE: f64 = 25.0;

pub struct BarRow {
    pub title: Rich,
    /// For each series, a share of the full length and the same in words.
    pub bars: Vec<(f64, Rich)>,
    pub mark: Mark,
}

/// Text that starts at `left`. Labels are centred, so this is as good as the guess at its width.
pub(crate) fn label_from(left: Point, size: u8, words: &Rich) -> Label {
    shapes::label(left + (text::width(words, size.into()) * 0.48, 0.0), size, words)
}

pub fn draw_bars(series: &[(Rich, Tone)], rows: &[BarRow], description: String) -> Picture {
    let widest = |words: &mut dyn Iterator<Item = &Rich>, size| {
        words.map(|one| text::width(one, size)).fold(0.0, f64::max)
    };
    let left = widest(&mut series.iter().map(|one| &one.0), 14.0) + 14.0;
    let readings =
        widest(&mut rows.iter().flat_map(|row| &row.bars).map(|bar| &bar.1), 14.0).max(48.0);
    let width = (left + LENGTH + readings + 12.0)
        .max(widest(&mut rows.iter().map(|row| &row.title), 16.0) + 16.0);
    let height = TITLE + series.len() as f64 * BAR + 8.0;
    let mut all = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let top = index as f64 * (height + GAP);
        let readings = series
            .iter()
            .zip(&row.bars)
            .map(|((name, _), (_, reading))| format!(", {} {}", name.plain(), reading.plain()));
        all.push(Shape {
            key: format!("row {index}"),
            role: if row.mark == Mark::Plain { Role::Edge } else { Role::State },
            mark: row.mark,
            path: if row.mark == Mark::Plain {
                String::new()
            } else {
                shapes::rounded(Rect::new(0.0, top, width, top + height), 7.0)
            },
            labels: vec![label_from(Point::new(8.0, top + 14.0), 16, &row.title)],
            description: row.title.plain() + &readings.collect::<String>(),
            ..Shape::default()
        });
        for (line, ((name, tone), (share, reading))) in series.iter().zip(&row.bars).enumerate() {
            let (y, end) =
                (top + TITLE + (line as f64 + 0.5) * BAR + 2.0, left + (LENGTH * share).max(1.0));
            all.push(Shape {
                key: format!("bar {index} {line}"),
                role: Role::Bar,
                tone: Some(*tone),
                path: shapes::rounded(Rect::new(left, y - 6.5, end, y + 6.5), 0.0),
                labels: vec![
                    label_from(Point::new(8.0, y), 14, name),
                    label_from(Point::new(end + 7.0, y), 14, reading),
                ],
                ..Shape::default()
            });
        }
    }
    let area =
        Rect::new(0.0, 0.0, width, rows.len() as f64 * (height + GAP) - GAP).inflate(7.0, 7.0);
    Picture { bounds: shapes::bounds(area), description, shapes: all }
}
