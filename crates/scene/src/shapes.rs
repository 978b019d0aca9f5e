//! Geometry to the path data and labels of shapes.

use std::fmt::Write;

use kurbo::{Point, Rect};
use protocol::{Label, Rich, Role, Shape};

use crate::Node;
use crate::diagram::{NAME_SIZE, NOTE_SIZE};
use crate::layout::Curve;

/// Appends a command and its points, to a tenth of a pixel.
pub(crate) fn command(path: &mut String, letter: char, points: &[Point]) {
    path.push(letter);
    for (index, value) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
        let tenths = (value * 10.0).round() as i64;
        let (gap, sign) = (if index == 0 { "" } else { " " }, if tenths < 0 { "-" } else { "" });
        let _ = match (tenths.abs() / 10, tenths.abs() % 10) {
            (whole, 0) => write!(path, "{gap}{sign}{whole}"),
            (whole, tenth) => write!(path, "{gap}{sign}{whole}.{tenth}"),
        };
    }
}

/// Always the same commands, so that a browser can morph one box into another.
pub(crate) fn rounded(area: Rect, radius: f64) -> String {
    // The handle length that makes a cubic closest to a quarter circle.
    const KAPPA: f64 = 0.5523;
    let corners = [(area.x1, area.y0), (area.x1, area.y1), (area.x0, area.y1), (area.x0, area.y0)];
    let mut heading = kurbo::Vec2::new(radius, 0.0);
    let mut path = String::new();
    for (index, corner) in corners.map(Point::from).into_iter().enumerate() {
        let (start, end) = (corner - heading, corner + heading.turn_90());
        command(&mut path, if index == 0 { 'M' } else { 'L' }, &[start]);
        command(&mut path, 'C', &[start.lerp(corner, KAPPA), end.lerp(corner, KAPPA), end]);
        heading = heading.turn_90();
    }
    path + "Z"
}

pub(crate) fn line(curve: &Curve) -> String {
    let mut path = String::new();
    command(&mut path, 'M', &[curve.at(0.0)]);
    curve.0.iter().for_each(|cubic| command(&mut path, 'C', &[cubic.p1, cubic.p2, cubic.p3]));
    path
}

pub(crate) fn arrow(key: String, curve: &Curve) -> Shape {
    let (shaft, tip) = (curve.shortened(7.0), curve.end());
    let notch = shaft.end();
    let (back, side) = (tip + (notch - tip) * 1.4, (notch - tip).turn_90() * 0.58);
    let mut head = String::new();
    command(&mut head, 'M', &[tip]);
    [back + side, notch, back - side].iter().for_each(|&point| command(&mut head, 'L', &[point]));
    Shape { key, role: Role::Edge, path: line(&shaft), head: head + "Z", ..Shape::default() }
}

/// Text whose small letters are centred on `centre`.
pub(crate) fn label(centre: Point, size: u8, text: &Rich) -> Label {
    let at = (centre.x.round() as i32, (centre.y + 0.27 * f64::from(size)).round() as i32);
    Label { at, size, quiet: false, text: text.clone() }
}

pub(crate) fn quiet_label(centre: Point, text: &Rich) -> Label {
    Label { quiet: true, ..label(centre, NOTE_SIZE, text) }
}

pub(crate) fn state(node: &Node, area: Rect) -> Shape {
    let shifted = |down: f64| area.center() + (0.0, down);
    let labels = match node.note.is_empty() {
        true => vec![label(shifted(0.0), NAME_SIZE, &node.title)],
        false => vec![
            label(shifted(-7.0), NAME_SIZE, &node.title),
            quiet_label(shifted(13.0), &node.note),
        ],
    };
    Shape {
        key: format!("state {}", node.name),
        path: rounded(area, area.height() / 2.0),
        labels,
        ..Shape::default()
    }
}

pub(crate) fn bounds(area: Rect) -> [i32; 4] {
    let area = area.expand();
    [area.x0, area.y0, area.width(), area.height()].map(|value| value as i32)
}

pub(crate) fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let mut path = String::new();
    for (index, point) in points.into_iter().enumerate() {
        command(&mut path, if index == 0 { 'M' } else { 'L' }, &[point]);
    }
    path
}
