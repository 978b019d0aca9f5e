//! What is on the page so far, and what it would cost to put something else there.

use kurbo::{Point, Rect};
use rustc_hash::FxHashMap;

use super::curve::clearance;

/// Lines are remembered on a grid this fine.
const CELL: f64 = 5.0;

#[derive(Default)]
pub(crate) struct Space {
    nodes: Vec<Rect>,
    /// Placed, or kept free for an arrow that is still to come. One place for each arrow.
    labels: Vec<Option<Rect>>,
    /// The cells that a line passes through (true) or beside (false).
    lines: FxHashMap<(i32, i32), bool>,
}

fn cell(point: Point) -> (i32, i32) {
    ((point.x / CELL).floor() as i32, (point.y / CELL).floor() as i32)
}

impl Space {
    pub fn new(nodes: Vec<Rect>, labels: Vec<Option<Rect>>) -> Self {
        Self { nodes, labels, lines: FxHashMap::default() }
    }

    pub fn set_label(&mut self, arrow: usize, label: Option<Rect>) {
        self.labels[arrow] = label;
    }

    pub fn add_line(&mut self, samples: &[Point]) {
        for (x, y) in samples.iter().copied().map(cell) {
            for near in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (x + dx, y + dy))) {
                *self.lines.entry(near).or_default() |= near == (x, y);
            }
        }
    }

    /// Crossing a line costs little, running along one more, and touching a node most of all.
    /// `ends` are the nodes that the line belongs to, and `arrow` the arrow, if it is one.
    pub fn line_cost(&self, samples: &[Point], ends: [usize; 2], arrow: Option<usize>) -> f64 {
        let extent = super::hull(samples.iter().map(|&point| Rect::from_points(point, point)));
        let extent = extent.inflate(14.0, 14.0);
        let mut cost = 0.0;
        for (_, &node) in (0..).zip(&self.nodes).filter(|(index, _)| !ends.contains(index)) {
            if node.overlaps(extent) {
                let near =
                    samples.iter().filter(|&&point| node.inflate(14.0, 14.0).contains(point));
                let gap = near.map(|&point| clearance(node, point)).fold(14.0, f64::min);
                cost += (14.0 - gap) * 3.0 + if gap < 4.0 { 300.0 } else { 0.0 };
            }
        }
        for (index, label) in self.labels.iter().enumerate() {
            if let Some(label) =
                label.filter(|label| Some(index) != arrow && label.overlaps(extent))
            {
                cost +=
                    12.0 * samples.iter().filter(|&&point| label.contains(point)).count() as f64;
            }
        }
        let on_lines = samples.iter().filter(|&&point| self.lines.contains_key(&cell(point)));
        cost + 3.0 * on_lines.count() as f64
    }

    /// Whether a line passes within `distance` of a text.
    pub fn has_line_near(&self, text: Rect, distance: f64) -> bool {
        self.crossed_cells(text.inflate(distance, distance)).next().is_some()
    }

    fn crossed_cells(&self, area: Rect) -> impl Iterator<Item = (i32, i32)> {
        let (low, high) = (cell(area.origin()), cell(Point::new(area.x1, area.y1)));
        let cells = (low.0..=high.0).flat_map(move |x| (low.1..=high.1).map(move |y| (x, y)));
        cells.filter(|cell| self.lines.get(cell) == Some(&true))
    }

    /// Text may lie on a line if it must, but never on a node or on other text.
    pub fn text_cost(&self, text: Rect, arrow: Option<usize>) -> f64 {
        let touches = |node: &&Rect| {
            let centre = node.center();
            let x = centre.x.clamp(text.x0, text.x1);
            clearance(**node, Point::new(x, centre.y.clamp(text.y0, text.y1))) < 1.5
        };
        let others = self.labels.iter().enumerate().filter(|(index, _)| Some(*index) != arrow);
        let labels = others.filter(|(_, label)| label.is_some_and(|label| label.overlaps(text)));
        let clashes = self.nodes.iter().filter(touches).count() + labels.count();
        let crossed = self.crossed_cells(text.inflate(-3.0, -3.0)).count();
        10_000.0 * clashes as f64 + 12.0 * crossed as f64
    }
}
