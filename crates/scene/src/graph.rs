//! One step's picture of a laid-out diagram.

use std::collections::BTreeMap;

use kurbo::{Point, Rect, Size};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::arrow_label::{LabelPart, draw_label, draw_split_arrow, join_parts};
use crate::diagram::NOTE_SIZE;
use crate::layout::{Curve, cheapest};
use crate::regions::{Regions, regions};
use crate::{Layout, shapes, text};

const REGION_PADDING: f64 = 16.0;
const OUTLINE_PADDING: f64 = 8.0;
const BLOCK_NAME_SIZE: u8 = 16;

/// What sets one step's picture apart from the next.
#[derive(Clone, Default)]
pub struct Styling {
    pub description: String,
    /// One for each node.
    pub nodes: Vec<NodeStyle>,
    /// One for each arrow; nothing for one that is left out.
    pub arrows: Vec<Option<Mark>>,
    /// By the index of an arrow, the label that replaces its own. If the arrow is plain and a part
    /// is highlighted, it is drawn as two arrows.
    pub labels: BTreeMap<usize, Vec<LabelPart>>,
    /// Leaves out the arrows into initial nodes.
    pub hides_entries: bool,
    pub blocks: Vec<Block>,
    /// Groups of nodes with a dashed line round them.
    pub outlines: Vec<Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct NodeStyle {
    /// Left out, along with its arrows. Its place is kept.
    pub hidden: bool,
    pub mark: Mark,
    /// By default that of its block.
    pub tone: Option<Tone>,
    /// A word on its rim.
    pub tag: Rich,
    /// A letter on its shoulder.
    pub badge: Rich,
}

#[derive(Clone)]
pub struct Block {
    pub name: Rich,
    pub tone: Tone,
    pub members: Vec<usize>,
    pub mark: Mark,
}

impl Layout {
    /// A styling with nothing marked.
    pub fn plain(&self) -> Styling {
        let nodes = vec![NodeStyle::default(); self.nodes.len()];
        Styling { nodes, arrows: vec![Some(Mark::Plain); self.routes.len()], ..Styling::default() }
    }

    pub fn draw(&self, styling: &Styling) -> Picture {
        let shown = self.nodes.iter().zip(&styling.nodes);
        let shown: Vec<_> = shown.map(|(&area, style)| (!style.hidden).then_some(area)).collect();
        let groups: Vec<_> = styling.blocks.iter().map(|block| &block.members[..]).collect();
        let regions = regions(&shown, &groups, REGION_PADDING);
        let mut block_of = vec![None; shown.len()];
        for block in &styling.blocks {
            block.members.iter().for_each(|&node| block_of[node] = Some(block));
        }
        let mut shapes = self.region_shapes(&regions, &block_of);
        shapes.extend(self.outlines(&shown, &styling.outlines));
        shapes.extend(self.arrows(styling));
        let tags: Vec<_> =
            (0..shown.len()).map(|node| self.tag(node, &styling.nodes[node].tag)).collect();
        shapes.extend(
            styling.blocks.iter().flat_map(|block| self.block_names(block, &regions, &tags)),
        );
        for node in (0..shown.len()).filter(|&node| shown[node].is_some()) {
            shapes.push(self.state(node, styling, block_of[node]));
            shapes.extend(self.badges(node, &styling.nodes[node], tags[node]));
        }
        Picture {
            bounds: shapes::bounds(self.bounds),
            description: styling.description.clone(),
            shapes,
        }
    }

    fn name(&self, node: usize) -> &str {
        &self.diagram.nodes[node].name
    }

    fn region_shapes(&self, regions: &Regions, block_of: &[Option<&Block>]) -> Vec<Shape> {
        let shape = |key: String, node: usize, area: Rect| {
            let Block { tone, mark, .. } = *block_of[node]?;
            let path = shapes::rounded(area, 18.0);
            Some(Shape {
                key,
                role: Role::Region,
                mark,
                tone: Some(tone),
                path,
                ..Shape::default()
            })
        };
        let boxes = regions.boxes.iter().enumerate();
        let boxes = boxes.filter_map(|(node, area)| {
            shape(format!("region {}", self.name(node)), node, (*area)?)
        });
        let bridges = regions.bridges.iter();
        let bridges = bridges
            .filter_map(|&(one, other, area)| shape(format!("bridge {one} {other}"), one, area));
        bridges.chain(boxes).collect()
    }

    fn outlines(&self, shown: &[Option<Rect>], groups: &[Vec<usize>]) -> Vec<Shape> {
        let groups: Vec<_> = groups.iter().map(Vec::as_slice).collect();
        let boxes = regions(shown, &groups, OUTLINE_PADDING).boxes;
        let mut areas: Vec<(usize, Rect)> = Vec::new();
        for node in groups.concat() {
            let is_new = |area: &Rect| areas.iter().all(|(_, drawn)| drawn != area);
            areas.extend(boxes[node].filter(is_new).map(|area| (node, area)));
        }
        let shape = |(node, area): (usize, Rect)| Shape {
            key: format!("outline {}", self.name(node)),
            role: Role::Outline,
            path: shapes::rounded(area, self.nodes[node].height() / 2.0 + OUTLINE_PADDING),
            ..Shape::default()
        };
        areas.into_iter().map(shape).collect()
    }

    fn resolve_label(&self, arrow: usize, styling: &Styling) -> Rich {
        match styling.labels.get(&arrow) {
            Some(parts) => join_parts(parts),
            None => self.diagram.arrows[arrow].label.clone(),
        }
    }

    fn arrows(&self, styling: &Styling) -> Vec<Shape> {
        let is_shown = |node: usize| !styling.nodes[node].hidden;
        let mut shapes = Vec::new();
        for (index, (arrow, route)) in self.diagram.arrows.iter().zip(&self.routes).enumerate() {
            let Some(mark) = styling.arrows[index] else { continue };
            if !is_shown(arrow.from) || !is_shown(arrow.to) {
                continue;
            }
            let parts = styling.labels.get(&index).map_or(&[][..], Vec::as_slice);
            if mark == Mark::Plain && parts.iter().any(|part| part.is_highlighted) {
                shapes.extend(draw_split_arrow(arrow.key(), route, parts));
                continue;
            }
            let label = self.resolve_label(index, styling);
            let labels = route.label.map(|area| draw_label(area, &label)).unwrap_or_default();
            shapes.push(Shape { mark, labels, ..shapes::arrow(arrow.key(), &route.curve) });
        }
        let entries =
            self.entries.iter().filter(|(node, _)| is_shown(*node) && !styling.hides_entries);
        shapes.extend(entries.map(|(node, curve)| shapes::arrow(format!("entry {node}"), curve)));
        shapes
    }

    /// Each connected piece of a block bears its name, where there is most room.
    fn block_names(&self, block: &Block, regions: &Regions, tags: &[Option<Rect>]) -> Vec<Shape> {
        let mut members = block.members.clone();
        members.sort_by_key(|&node| regions.piece_of[node]);
        let size = Size::new(text::width(&block.name, BLOCK_NAME_SIZE.into()), 14.0);
        let name = |piece: &[usize]| {
            let mut areas: Vec<_> = piece.iter().filter_map(|&node| regions.boxes[node]).collect();
            areas.sort_by(|a, b| b.area().total_cmp(&a.area()));
            areas.dedup();
            let spots = areas.into_iter().take(3).flat_map(|area| name_spots(area, size));
            // Close to a state will do, but only if there is no roomier spot.
            let cost = |at: Point| {
                let text = Rect::from_center_size(at, size);
                let crowded = self.space.text_cost(text.inflate(6.0, 6.0), None).min(20.0);
                let is_covered = tags.iter().flatten().any(|tag| tag.overlaps(text));
                self.space.text_cost(text, None) + crowded + if is_covered { 1000.0 } else { 0.0 }
            };
            let at = cheapest(spots.map(|at| (cost(at), at)))?;
            Some(Shape {
                key: format!("name {}", self.name(piece[0])),
                role: Role::Text,
                tone: Some(block.tone),
                labels: vec![shapes::label(at, BLOCK_NAME_SIZE, &block.name)],
                ..Shape::default()
            })
        };
        members
            .chunk_by(|&a, &b| regions.piece_of[a] == regions.piece_of[b])
            .filter_map(name)
            .collect()
    }

    fn state(&self, node: usize, styling: &Styling, block: Option<&Block>) -> Shape {
        let style = &styling.nodes[node];
        Shape {
            mark: style.mark,
            tone: style.tone.or(block.map(|block| block.tone)),
            name: Some(self.name(node).to_owned()),
            description: self.describe(node, styling, block),
            ..shapes::state(&self.diagram.nodes[node], self.nodes[node])
        }
    }

    /// All that the eye gets from a state and its arrows, in words.
    fn describe(&self, index: usize, styling: &Styling, block: Option<&Block>) -> String {
        let (node, style) = (&self.diagram.nodes[index], &styling.nodes[index]);
        let mut parts = vec![node.title.plain(), node.note.plain()];
        parts.extend((node.initial && !styling.hides_entries).then(|| "initial".to_owned()));
        parts.extend(block.map(|block| format!("in {}", block.name.plain())));
        parts.extend((style.mark == Mark::Lit).then(|| "highlighted".to_owned()));
        parts.extend([style.tag.plain(), style.badge.plain()]);
        for (arrow_index, arrow) in self.diagram.arrows.iter().enumerate() {
            let is_drawn = styling.arrows[arrow_index].is_some() && !styling.nodes[arrow.to].hidden;
            if arrow.from == index && is_drawn {
                let label = self.resolve_label(arrow_index, styling).plain().replace('\n', " ");
                let step = format!("{label} to {}", self.diagram.nodes[arrow.to].title.plain());
                parts.push(step.trim_start().to_owned());
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    /// On the lower rim, unless it would hide an arrowhead there.
    fn tag(&self, node: usize, words: &Rich) -> Option<Rect> {
        let (area, size) = (self.nodes[node], (!words.is_empty()).then(|| badge_size(words))?);
        let arrows = self.diagram.arrows.iter().zip(&self.routes);
        let entries = self.entries.iter().filter(|entry| entry.0 == node).map(|entry| &entry.1);
        let curves = arrows.filter(|(arrow, _)| arrow.to == node).map(|(_, route)| &route.curve);
        let tips: Vec<_> = curves.chain(entries).map(Curve::end).collect();
        let aside = size.width / 2.0 + 7.0;
        let spots =
            [(0.0, area.y1 + 4.0), (0.0, area.y0 - 4.0), (aside, area.y1), (-aside, area.y1)];
        let spots = spots.map(|(x, y)| Rect::from_center_size((area.center().x + x, y), size));
        spots.into_iter().min_by_key(|spot| {
            tips.iter().filter(|&&tip| spot.inflate(2.0, 2.0).contains(tip)).count()
        })
    }

    fn badges(
        &self,
        node: usize,
        style: &NodeStyle,
        tag: Option<Rect>,
    ) -> impl Iterator<Item = Shape> {
        let shoulder = Point::new(self.nodes[node].x1 - 5.0, self.nodes[node].y0 + 5.0);
        let badge = (!style.badge.is_empty())
            .then(|| Rect::from_center_size(shoulder, badge_size(&style.badge)));
        [("tag", &style.tag, tag), ("badge", &style.badge, badge)].into_iter().filter_map(
            move |(kind, words, area)| {
                Some(Shape {
                    key: format!("{kind} {}", self.name(node)),
                    role: Role::Badge,
                    path: shapes::rounded(area?, 8.0),
                    labels: vec![shapes::quiet_label(area?.center() + (0.0, 0.6), words)],
                    ..Shape::default()
                })
            },
        )
    }
}

fn badge_size(words: &Rich) -> Size {
    Size::new((text::width(words, NOTE_SIZE.into()) * 1.12 + 9.0).max(16.0), 16.0)
}

/// The top left corner of a region, then down its left edge, then along its top.
fn name_spots(area: Rect, size: Size) -> impl Iterator<Item = Point> {
    let Rect { x0, y0, x1, y1 } = area.inflate(-5.0 - size.width / 2.0, -12.0);
    let along = |from: f64, to: f64| {
        (1..12).map(move |step| from + 24.0 * f64::from(step)).take_while(move |&at| at < to)
    };
    let left = along(y0, y1).map(move |y| (x0 + 3.0, y)).chain([(x0, y1)]);
    let top = along(x0, x1).map(move |x| (x, y0)).chain([(x1, y0), (x1, y1)]);
    [(x0, y0)].into_iter().chain(left).chain(top).map(Point::from)
}
