//! An amount flowing down an acyclic graph into sinks, along bands as wide as what they carry.
//!
//! A node sits on the level of its longest path, under the one edge that brings it there. Every
//! edge has a strip of its own below its source, and bends towards its target only in the last gap.
//! So no band crosses a node or a label.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Rect, Vec2};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::diagram::ARROW_LABEL_SIZE;
use crate::layout::hull;
use crate::{shapes, text};

const LEVEL: f64 = 78.0;
const NODE_HEIGHT: f64 = 28.0;
const NODE_TEXT: u8 = 16;
/// Of a band that carries everything.
const FULL_WIDTH: f64 = 34.0;
const SAMPLES: u8 = 9;
const JAR_HEIGHT: f64 = 54.0;
const LANE_HEIGHT: f64 = 21.0;

#[derive(Clone, Default)]
pub struct Flow {
    /// The first is the source of everything.
    pub nodes: Vec<FlowNode>,
    /// Those into a node come before those out of it.
    pub edges: Vec<FlowEdge>,
    pub sinks: Vec<Sink>,
    pub description: String,
}

#[derive(Clone, Default)]
pub struct FlowNode {
    pub name: String,
    pub title: Rich,
    pub mark: Mark,
    /// What is hidden keeps its room.
    pub hidden: bool,
}

#[derive(Clone, Default)]
pub struct FlowEdge {
    pub from: usize,
    /// Sinks are numbered after the nodes.
    pub to: usize,
    pub label: Rich,
    pub tone: Option<Tone>,
    /// From 0 to 1.
    pub amount: f64,
    pub mark: Mark,
    pub hidden: bool,
}

#[derive(Clone, Default)]
pub struct Sink {
    pub name: String,
    /// Written under it, one line each.
    pub lanes: Vec<Rich>,
    pub reading: Rich,
    /// From 0 to 1.
    pub level: f64,
    pub mark: Mark,
    pub hidden: bool,
}

/// The box of each node and then each sink, and where each edge runs down.
struct Places {
    boxes: Vec<Rect>,
    strips: Vec<f64>,
}

impl Flow {
    pub fn draw(&self) -> Picture {
        let Places { boxes, strips } = self.place();
        let mut all = Vec::new();
        let mut lines = Vec::new();
        for (index, (edge, &strip)) in self.edges.iter().zip(&strips).enumerate() {
            let (band, line) = edge_shapes(index, edge, boxes[edge.from], strip, boxes[edge.to]);
            all.push(band);
            lines.extend((!edge.hidden).then_some(line));
        }
        all.extend(lines);
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| !node.hidden) {
            let leaving = self.edges.iter().filter(|edge| edge.from == index && !edge.hidden);
            let target = |to: usize| {
                self.nodes.get(to).map_or("a class".to_owned(), |node| node.title.plain())
            };
            let steps =
                leaving.map(|edge| format!(", {} to {}", edge.label.plain(), target(edge.to)));
            all.push(Shape {
                key: format!("node {index}"),
                mark: node.mark,
                path: shapes::rounded(boxes[index], NODE_HEIGHT / 2.0),
                labels: vec![shapes::label(boxes[index].center(), NODE_TEXT, &node.title)],
                description: node.title.plain() + &steps.collect::<String>(),
                name: (!node.name.is_empty()).then(|| node.name.clone()),
                ..Shape::default()
            });
        }
        let jars = self.sinks.iter().zip(&boxes[self.nodes.len()..]).enumerate();
        all.extend(
            jars.filter(|(_, (sink, _))| !sink.hidden)
                .flat_map(|(index, (sink, &jar))| sink_shapes(index, sink, jar)),
        );
        let lanes = self.sinks.iter().map(|sink| sink.lanes.len()).max().unwrap_or(0) as f64;
        let labels = self
            .edges
            .iter()
            .zip(&strips)
            .map(|(edge, &x)| Rect::from_center_size((x, 0.0), (label_width(edge), 0.0)));
        let area = hull(boxes.into_iter().chain(labels)).inflate(8.0, 8.0);
        let area = Rect { y1: area.y1 + lanes * LANE_HEIGHT, ..area };
        Picture { bounds: shapes::bounds(area), description: self.description.clone(), shapes: all }
    }

    fn place(&self) -> Places {
        let count = self.nodes.len();
        let (mut level, mut entry) = (vec![0.0; count], vec![usize::MAX; count]);
        for (index, edge) in self.edges.iter().enumerate().filter(|(_, edge)| edge.to < count) {
            if level[edge.from] + LEVEL > level[edge.to] {
                (level[edge.to], entry[edge.to]) = (level[edge.from] + LEVEL, index);
            }
        }
        let own: Vec<_> = self
            .nodes
            .iter()
            .map(|node| text::width(&node.title, NODE_TEXT.into()) + 18.0)
            .collect();
        let (mut below, mut widths) = (vec![0.0f64; count], vec![0.0; self.edges.len()]);
        for (index, edge) in self.edges.iter().enumerate().rev() {
            let subtree = if entry.get(edge.to) == Some(&index) {
                below[edge.to].max(own[edge.to] + 10.0)
            } else {
                0.0
            };
            widths[index] =
                subtree.max(label_width(edge) + 8.0).max(edge.amount * FULL_WIDTH + 6.0);
            below[edge.from] += widths[index];
        }
        let (mut middle, mut used, mut strips) = (vec![0.0; count], vec![0.0; count], Vec::new());
        for (index, edge) in self.edges.iter().enumerate() {
            strips.push(
                middle[edge.from] - below[edge.from] / 2.0 + used[edge.from] + widths[index] / 2.0,
            );
            used[edge.from] += widths[index];
            if entry.get(edge.to) == Some(&index) {
                middle[edge.to] = strips[index];
            }
        }
        let mut boxes: Vec<_> = (0..count)
            .map(|at| Rect::from_center_size((middle[at], level[at]), (own[at], NODE_HEIGHT)))
            .collect();
        boxes.extend(self.jars(&strips, hull(boxes.iter().copied()).y1 + LEVEL - NODE_HEIGHT));
        Places { boxes, strips }
    }

    /// Each as near as the others allow to the middle of what flows into it.
    fn jars(&self, strips: &[f64], top: f64) -> Vec<Rect> {
        let wanted = |sink: usize| {
            let feeding = self
                .edges
                .iter()
                .zip(strips)
                .filter(|(edge, _)| edge.to == self.nodes.len() + sink);
            feeding.clone().map(|(_, x)| x).sum::<f64>() / feeding.count().max(1) as f64
        };
        let mut order: Vec<_> = (0..self.sinks.len()).map(|sink| (sink, wanted(sink))).collect();
        order.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut jars, mut right, mut pushed) = (vec![Rect::ZERO; order.len()], f64::MIN, 0.0);
        for &(sink, wanted) in &order {
            let width = self.sinks[sink]
                .lanes
                .iter()
                .map(|lane| text::width(lane, NODE_TEXT.into()) + 4.0)
                .fold(66.0, f64::max);
            let left = (wanted - width / 2.0).max(right + 14.0);
            jars[sink] = Rect::from_origin_size((left, top), (width, JAR_HEIGHT));
            (right, pushed) = (left + width, pushed + left + width / 2.0 - wanted);
        }
        jars.iter().map(|&jar| jar - kurbo::Vec2::new(pushed / order.len() as f64, 0.0)).collect()
    }
}

fn label_width(edge: &FlowEdge) -> f64 {
    text::width(&edge.label, ARROW_LABEL_SIZE.into())
}

/// The band, which is there with no length until it is shown so that it can grow, and the label.
fn edge_shapes(index: usize, edge: &FlowEdge, from: Rect, strip: f64, to: Rect) -> (Shape, Shape) {
    let start = Point::new(from.center().x, from.y1 - 4.0);
    let aside = Point::new(strip, from.y1 + 26.0);
    let end = Point::new(to.center().x, to.y0 + 2.0);
    let bend = Point::new(strip, (end.y - 44.0).max(aside.y));
    let points = if edge.hidden { [start; 4] } else { [start, aside, bend, end] };
    // Its sides are set off along the normal, so that a band is as wide sideways as downwards.
    let half = (edge.amount * FULL_WIDTH).max(2.5) / 2.0;
    let middle = points.windows(2).flat_map(|pair| {
        let height = pair[0].midpoint(pair[1]).y;
        let curve = CubicBez::new(
            pair[0],
            Point::new(pair[0].x, height),
            Point::new(pair[1].x, height),
            pair[1],
        );
        (0..=SAMPLES).map(move |at| {
            (
                curve.eval(f64::from(at) / f64::from(SAMPLES)),
                curve.deriv().eval(f64::from(at) / f64::from(SAMPLES)).to_vec2(),
            )
        })
    });
    let across = |along: Vec2| {
        if along.hypot() > 0.0 { along.turn_90().normalize() * half } else { Vec2::new(-half, 0.0) }
    };
    let (left, right): (Vec<_>, Vec<_>) =
        middle.map(|(at, along)| (at + across(along), at - across(along))).unzip();
    let band = Shape {
        key: format!("band {index}"),
        role: Role::Flow,
        tone: edge.tone,
        path: shapes::polyline(left.into_iter().chain(right.into_iter().rev())) + "Z",
        ..Shape::default()
    };
    let label = Shape {
        key: format!("edge {index}"),
        role: Role::Edge,
        mark: edge.mark,
        labels: vec![shapes::label(aside + (0.0, 3.0), ARROW_LABEL_SIZE, &edge.label)],
        ..Shape::default()
    };
    (band, label)
}

fn sink_shapes(index: usize, sink: &Sink, jar: Rect) -> [Shape; 3] {
    let lanes = (0..).zip(&sink.lanes).map(|(row, lane)| {
        shapes::label(
            Point::new(jar.center().x, jar.y1 + 15.0 + f64::from(row) * LANE_HEIGHT),
            NODE_TEXT,
            lane,
        )
    });
    let words: Vec<_> = sink.lanes.iter().chain([&sink.reading]).map(Rich::plain).collect();
    let inside = jar.inflate(-2.0, -2.0);
    [
        Shape {
            key: format!("sink {index}"),
            mark: sink.mark,
            path: shapes::rounded(jar, 6.0),
            labels: lanes.collect(),
            name: Some(sink.name.clone()),
            description: format!("class: {}", words.join("; ")),
            ..Shape::default()
        },
        Shape {
            key: format!("level {index}"),
            role: Role::Flow,
            tone: Some(Tone::nth(9)),
            path: shapes::rounded(
                Rect { y0: inside.y1 - inside.height() * sink.level, ..inside },
                0.0,
            ),
            ..Shape::default()
        },
        Shape {
            key: format!("reading {index}"),
            role: Role::Edge,
            labels: vec![shapes::label(jar.center(), 19, &sink.reading)],
            ..Shape::default()
        },
    ]
}
