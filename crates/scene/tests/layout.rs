//! What must hold of any layout, on seeded random diagrams, pinned and not.

use kurbo::{BezPath, Point, Rect, Shape as _};
use model::random::Random;
use protocol::{Mark, Role, Tone};
use scene::{Arrow, Block, Diagram, Layout, Node, Room, TreeNode, draw_tree, text};

fn diagram(seed: u64) -> Diagram {
    let mut random = Random::new(seed);
    let count = 1 + random.below(14);
    let pinned = *random.pick(&[0, 0, 30, 100]);
    let node = |number| {
        let name = format!("{}{number}", random.pick(&["s", "s", "waiting"]));
        let spot = (f64::from(random.below(6)) * 1.8, f64::from(random.below(4)) * 1.6);
        let pin = random.percent(pinned).then_some(spot);
        Node {
            title: text::name(&name),
            name,
            note: (*random.pick(&["", "a"])).into(),
            initial: number == 0,
            pin,
        }
    };
    let nodes = (0..count).map(node).collect();
    let mut ends: Vec<_> =
        (0..2 * count).map(|_| (random.below(count), random.below(count))).collect();
    ends.sort();
    ends.dedup();
    let arrow = |(from, to): (u32, u32)| Arrow {
        from: from as usize,
        to: to as usize,
        label: (*random.pick(&["", "a", "send, ack"])).into(),
    };
    Diagram { nodes, arrows: ends.into_iter().map(arrow).collect() }
}

fn covers(node: Rect, point: Point) -> bool {
    node.to_rounded_rect(node.height() / 2.0).contains(point)
}

#[test]
fn nothing_lies_on_a_state_and_no_label_on_another() {
    for seed in 0..300 {
        let rooms = [Room::LANDSCAPE, Room::PORTRAIT, Room::LANDSCAPE.beside(0.4)];
        let layout = Layout::new(diagram(seed), rooms[seed as usize % 3]).unwrap();
        let labels: Vec<_> = layout.routes.iter().filter_map(|route| route.label).collect();
        for boxes in [&layout.nodes, &labels] {
            assert!(
                (0..boxes.len()).all(|at| boxes[..at].iter().all(|one| !one.overlaps(boxes[at]))),
                "seed {seed}"
            );
        }
        for &node in &layout.nodes {
            let nearest = |label: &Rect| {
                Point::new(
                    node.center().x.clamp(label.x0, label.x1),
                    node.center().y.clamp(label.y0, label.y1),
                )
            };
            assert!(labels.iter().all(|label| !covers(node, nearest(label))), "seed {seed}");
            let mut points = layout.routes.iter().flat_map(|route| route.points());
            assert!(points.all(|point| !covers(node.inflate(-1.0, -1.0), point)), "seed {seed}");
        }
    }
}

#[test]
fn a_region_covers_its_own_states_and_no_other() {
    for seed in 0..200 {
        let layout = Layout::new(diagram(seed), Room::LANDSCAPE).unwrap();
        let mut random = Random::new(seed);
        let block_of: Vec<_> = layout.nodes.iter().map(|_| random.below(3) as usize).collect();
        let block = |number| {
            let members = (0..block_of.len()).filter(|&node| block_of[node] == number).collect();
            Block { name: "B".into(), tone: Tone::nth(number), members, mark: Mark::Plain }
        };
        let mut styling = layout.plain();
        styling.blocks = (0..3).map(block).collect();
        let shapes = layout.draw(&styling).shapes;
        for (node, &number) in layout.nodes.iter().zip(&block_of) {
            let regions = shapes.iter().filter(|shape| shape.role == Role::Region);
            let under = regions
                .filter(|shape| BezPath::from_svg(&shape.path).unwrap().contains(node.center()));
            let mut tones: Vec<_> = under.map(|shape| shape.tone).collect();
            tones.dedup();
            assert_eq!(tones, [Some(Tone::nth(number))], "seed {seed}");
        }
    }
}

#[test]
fn a_diagram_is_drawn_up_to_the_limit_and_no_further() {
    let ring = |count: usize| Diagram {
        nodes: (0..count).map(|node| Node { name: node.to_string(), ..Node::default() }).collect(),
        arrows: (0..count)
            .map(|from| Arrow { from, to: (from + 1) % count, ..Arrow::default() })
            .collect(),
    };
    assert!(Layout::new(ring(Layout::MAX_NODES), Room::LANDSCAPE).is_some());
    assert!(Layout::new(ring(Layout::MAX_NODES + 1), Room::LANDSCAPE).is_none());
}

#[test]
fn the_nodes_of_a_tree_never_overlap() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let node = |index: u32| TreeNode {
            parent: (index > 0).then(|| random.below(index) as usize),
            title: (*random.pick(&["B", "a wide one"])).into(),
            ..TreeNode::default()
        };
        let shapes = draw_tree(&(0..20).map(node).collect::<Vec<_>>(), String::new()).shapes;
        let states = shapes.iter().filter(|shape| shape.role == Role::State);
        let boxes: Vec<_> =
            states.map(|shape| BezPath::from_svg(&shape.path).unwrap().bounding_box()).collect();
        assert!((0..20).all(|at| boxes[..at].iter().all(|one| !one.overlaps(boxes[at]))));
    }
}

/// The width and height of a path of states, pinned `apart` units from each other if at all.
fn size_of_path(count: usize, apart: Option<f64>, room: Room) -> (f64, f64) {
    let node = |number: usize| Node {
        name: format!("s{number}"),
        title: text::name(&format!("s{number}")),
        pin: apart.map(|apart| (apart * number as f64, 0.0)),
        ..Node::default()
    };
    let arrows = (1..count).map(|to| Arrow { from: to - 1, to, ..Arrow::default() }).collect();
    let layout =
        Layout::new(Diagram { nodes: (0..count).map(node).collect(), arrows }, room).unwrap();
    let hull = layout.nodes.iter().fold(layout.nodes[0], |hull, &node| hull.union(node));
    (hull.width(), hull.height())
}

#[test]
fn a_long_path_is_folded_into_its_room() {
    for room in [Room::LANDSCAPE, Room::PORTRAIT] {
        let (width, height) = size_of_path(20, None, room);
        assert!(width <= 1.1 * room.width && height <= 1.1 * room.height, "{width} by {height}");
    }
}

#[test]
fn pins_are_drawn_closer_or_turned_only_where_the_picture_would_not_fit() {
    let size = |count, room| size_of_path(count, Some(2.0), room);
    assert_eq!(size(3, Room::LANDSCAPE), size(3, Room::CANVAS));
    assert!(size(8, Room::CANVAS).0 > 14.0 * Layout::GRID_UNIT);
    assert!(size(8, Room::LANDSCAPE).0 < Room::LANDSCAPE.width);
    let (width, height) = size(6, Room::PORTRAIT);
    assert!(width < 100.0 && height < Room::PORTRAIT.height, "{width} by {height}");
}

#[test]
fn a_zone_that_begins_beyond_the_largest_constants_is_on_the_plane() {
    let from_three = scene::Side { normal: [-1.0, 0.0], limit: -3.0, is_strict: false };
    let plane = scene::Plane {
        clocks: vec![("x".into(), 1), ("y".into(), 2)],
        areas: vec![(vec![from_three], Tone::nth(0))],
        ..Default::default()
    };
    assert!(BezPath::from_svg(&plane.draw().shapes[0].path).unwrap().bounding_box().width() > 40.0);
}
