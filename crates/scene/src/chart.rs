//! Bar charts, as a grid of small ones in one picture.

use kurbo::{Point, Rect};
use protocol::{Picture, Rich, Role, Shape, Tone};

use crate::layout::Curve;
use crate::shapes;

const WIDTH: f64 = 224.0;
const HEIGHT: f64 = 168.0;
const PLOT: Rect = Rect::new(12.0, 46.0, WIDTH - 12.0, HEIGHT - 30.0);
/// More labels than this under one chart would touch.
const MOST_LABELS: usize = 9;

pub struct Chart {
    pub title: Rich,
    /// Under the title, at the right.
    pub note: String,
    pub tone: Tone,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The value in words. That of the tallest bar is written above it, and gives the scale.
    pub reading: String,
}

pub fn draw_charts(rows: &[&[Chart]], description: String) -> Picture {
    let mut all = Vec::new();
    for (row, charts) in rows.iter().enumerate() {
        for (column, chart) in charts.iter().enumerate() {
            let origin = Point::new(column as f64 * WIDTH, row as f64 * HEIGHT);
            all.extend(chart_shapes(chart, origin, &format!("{row} {column}")));
        }
    }
    let columns = rows.iter().map(|charts| charts.len()).max().unwrap_or(0) as f64;
    Picture {
        bounds: shapes::bounds(Rect::new(0.0, 0.0, columns * WIDTH, rows.len() as f64 * HEIGHT)),
        description,
        shapes: all,
    }
}

fn chart_shapes(chart: &Chart, origin: Point, key: &str) -> Vec<Shape> {
    let plot = PLOT + origin.to_vec2();
    let top = chart.bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    let tallest = chart.bars.iter().position(|bar| bar.value == top && top > 0.0);
    let (pitch, stride) =
        (plot.width() / chart.bars.len() as f64, chart.bars.len().div_ceil(MOST_LABELS));
    let bar = |(index, bar): (usize, &Bar)| {
        // The rarest value still shows.
        let height = if bar.value > 0.0 { (plot.height() * bar.value / top).max(1.0) } else { 0.0 };
        let middle = plot.x0 + (index as f64 + 0.5) * pitch;
        let words = |y: f64, text: &str| shapes::quiet_label(Point::new(middle, y), &text.into());
        let below = (index % stride == 0).then(|| words(plot.y1 + 11.0, &bar.label));
        let above = (Some(index) == tallest).then(|| words(plot.y0 - 9.0, &bar.reading));
        Shape {
            key: format!("bar {key} {index}"),
            role: Role::Bar,
            tone: Some(chart.tone),
            path: shapes::rounded(
                Rect::new(middle - 0.4 * pitch, plot.y1 - height, middle + 0.4 * pitch, plot.y1),
                0.0,
            ),
            labels: below.into_iter().chain(above).collect(),
            ..Shape::default()
        }
    };
    let axis = Shape {
        key: format!("axis {key}"),
        role: Role::Edge,
        path: shapes::line(&Curve::line(
            Point::new(plot.x0, plot.y1),
            Point::new(plot.x1, plot.y1),
        )),
        labels: vec![
            shapes::label(Point::new(plot.center().x, origin.y + 14.0), 15, &chart.title),
            shapes::quiet_label(
                Point::new(plot.x1 - 44.0, plot.y0 - 9.0),
                &chart.note.as_str().into(),
            ),
        ],
        ..Shape::default()
    };
    chart.bars.iter().enumerate().map(bar).chain([axis]).collect()
}
