//! Placement on a grid of the room's shape, for a graph whose layers would make a long strip.
//!
//! The nodes start as a snake in depth-first order. Pairs of cells are then swapped, by threshold
//! accepting, to make the arrows short and keep them from crossing each other or a node.

use kurbo::{Line, Point, Size};

use super::{Placement, cross, layered, scrambled};
use crate::{Diagram, Room};

const MOST_NODES: usize = 60;
/// In comparisons of two arrows, for one grid.
const BUDGET: usize = 4_000_000;
const SWAPS_A_NODE: usize = 500;
/// These costs are in the length of an arrow between neighbouring cells.
const CROSSING: f64 = 2.5;
const THROUGH_A_NODE: f64 = 3.0;
const FIRST_THRESHOLD: f64 = 2.0;
/// Layers show which way a run goes, so a grid must be this much better.
const HANDICAP: f64 = 1.2;

pub(super) fn place(diagram: &Diagram, room: Room) -> Vec<(f64, Placement)> {
    let (count, cell) = (diagram.nodes.len(), cell_size(diagram));
    if count > MOST_NODES {
        return Vec::new();
    }
    let rows = |columns: usize| (count + count / 6).div_ceil(columns);
    let excess = |&columns: &usize| {
        room.excess(Size::new(columns as f64 * cell.width, rows(columns) as f64 * cell.height))
    };
    let mut widths: Vec<_> = (2..count).collect();
    widths.sort_by(|a, b| excess(a).total_cmp(&excess(b)));
    let placed = |columns: usize| {
        let spots = Grid::snake(diagram, columns, rows(columns)).improved().into_iter();
        let centres = spots.map(|at| Point::new(at.x * cell.width, at.y * cell.height));
        (HANDICAP, Placement::without_lanes(centres.collect(), diagram))
    };
    widths.into_iter().take(2).map(placed).collect()
}

/// Room for a node, and for an arrow with a label of the usual length.
fn cell_size(diagram: &Diagram) -> Size {
    let node = diagram.nodes.iter().fold(Size::ZERO, |most, node| most.max(node.size()));
    let mut labels: Vec<_> = diagram.arrows.iter().map(|arrow| arrow.label_size()).collect();
    labels.sort_by(|a, b| a.width.total_cmp(&b.width));
    let label = labels.get(labels.len() * 2 / 3).copied().unwrap_or_default();
    node + Size::new((label.width + 26.0).max(50.0), 46.0 + label.height)
}

struct Grid {
    columns: usize,
    /// Row by row, the node in each cell.
    cells: Vec<Option<usize>>,
    /// Each node's column and row.
    spots: Vec<Point>,
    /// The pairs of nodes that an arrow joins.
    links: Vec<[usize; 2]>,
    initial: Option<usize>,
}

impl Grid {
    fn snake(diagram: &Diagram, columns: usize, rows: usize) -> Self {
        let arrows = diagram.arrows.iter().filter(|arrow| !arrow.is_loop());
        let mut links: Vec<_> =
            arrows.map(|arrow| [arrow.from.min(arrow.to), arrow.from.max(arrow.to)]).collect();
        links.sort();
        links.dedup();
        let mut grid = Self {
            columns,
            cells: vec![None; columns * rows],
            spots: vec![Point::ZERO; diagram.nodes.len()],
            links,
            initial: diagram.nodes.iter().position(|node| node.initial),
        };
        for (node, turn) in layered::depth_first(diagram).into_iter().enumerate() {
            let (row, along) = (turn / columns, turn % columns);
            let column = if row % 2 == 0 { along } else { columns - 1 - along };
            grid.put(row * columns + column, Some(node));
        }
        grid
    }

    fn put(&mut self, cell: usize, node: Option<usize>) {
        self.cells[cell] = node;
        if let Some(node) = node {
            self.spots[node] =
                Point::new((cell % self.columns) as f64, (cell / self.columns) as f64);
        }
    }

    fn swap(&mut self, [one, other]: [usize; 2]) {
        let (first, second) = (self.cells[one], self.cells[other]);
        self.put(one, second);
        self.put(other, first);
    }

    /// The best places that it comes across.
    fn improved(mut self) -> Vec<Point> {
        let (nodes, links) = (self.spots.len(), self.links.len());
        let swaps =
            (SWAPS_A_NODE * nodes).min(BUDGET / ((8 * links / nodes + 2) * (links + nodes)));
        let (mut change, mut best) = (0.0, (0.0, self.spots.clone()));
        for turn in 0..swaps {
            let drawn =
                |which| (scrambled(2 * turn as u32 + which) >> 8) as usize % self.cells.len();
            let cells = [drawn(0), drawn(1)];
            let moved = cells.map(|cell| self.cells[cell]);
            let before = self.cost(moved);
            self.swap(cells);
            let rise = self.cost(moved) - before;
            if rise >= FIRST_THRESHOLD * (1.0 - turn as f64 / swaps as f64) {
                self.swap(cells);
                continue;
            }
            change += rise;
            if change < best.0 - 0.01 {
                best = (change, self.spots.clone());
            }
        }
        best.1
    }

    /// The part of the whole cost that depends on where these nodes are.
    fn cost(&self, nodes: [Option<usize>; 2]) -> f64 {
        let is_moved = |link: &[usize; 2]| link.iter().any(|&end| nodes.contains(&Some(end)));
        let line = |&[from, to]: &[usize; 2]| Line::new(self.spots[from], self.spots[to]);
        let mut cost =
            self.initial.map_or(0.0, |node| 0.6 * (self.spots[node].x + self.spots[node].y));
        for (index, link) in self.links.iter().enumerate() {
            let own = line(link);
            if !is_moved(link) {
                let under = nodes.iter().flatten().filter(|&&node| passes(own, self.spots[node]));
                cost += THROUGH_A_NODE * under.count() as f64;
                continue;
            }
            let others = self.links.iter().enumerate();
            let crossed = others
                .filter(|&(at, other)| cross(own, line(other)) && (at < index || !is_moved(other)));
            let under = self.spots.iter().filter(|&&spot| passes(own, spot));
            cost += own.length()
                + CROSSING * crossed.count() as f64
                + THROUGH_A_NODE * under.count() as f64;
        }
        cost
    }
}

/// Whether a line comes within a third of a cell of a spot between its ends.
fn passes(line: Line, spot: Point) -> bool {
    let (along, aside) = (line.p1 - line.p0, spot - line.p0);
    let (progress, offset) = (along.dot(aside), along.cross(aside));
    0.0 < progress && progress < along.hypot2() && 9.0 * offset * offset < along.hypot2()
}
