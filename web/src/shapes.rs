//! Keeps an SVG element's children in step with a picture. Each shape keeps its element, so the
//! style sheet can animate it, and only what has changed is touched. A view for each shape would
//! cost most of a frame.

use std::collections::HashMap;
use std::fmt::Write;

use leptos::prelude::*;
use protocol::{Figure, Role, Shape, markup};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

/// Those without a value are absent. A picture's shapes all list the same names.
pub type Attributes = Vec<(&'static str, Option<String>)>;

struct Drawn {
    shape: Shape,
    attributes: Attributes,
    element: Element,
}

/// `attributes` are what a shape has besides its geometry. It may read signals.
pub fn follow(
    svg: NodeRef<leptos::svg::Svg>,
    figure: Memo<Figure>,
    all_have_halos: bool,
    attributes: impl Fn(&Shape) -> Attributes + 'static,
) {
    Effect::new(move |before: Option<Vec<Drawn>>| {
        let Some(svg) = svg.get() else { return Vec::new() };
        let wanted = figure
            .read()
            .picture
            .shapes
            .iter()
            .map(|shape| {
                (
                    Shape {
                        role: if all_have_halos { Role::State } else { shape.role },
                        ..shape.clone()
                    },
                    attributes(shape),
                )
            })
            .collect();
        patch(&svg, before.unwrap_or_default(), wanted)
    });
}

/// The attribute of the shape that an event is aimed at.
pub fn aimed_at(event: &Event, attribute: &str) -> Option<String> {
    event
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest(&format!("[{attribute}]"))
        .ok()??
        .get_attribute(attribute)
}

fn patch(svg: &Element, before: Vec<Drawn>, wanted: Vec<(Shape, Attributes)>) -> Vec<Drawn> {
    // A key may pass to a shape of another kind, which needs other elements.
    let places: HashMap<_, _> =
        wanted.iter().enumerate().map(|(place, (shape, _))| (shape.key.as_str(), place)).collect();
    let mut kept: Vec<_> = wanted.iter().map(|_| None).collect();
    let mut highest = 0;
    for old in before {
        let place = places.get(&*old.shape.key).copied();
        match place
            .filter(|&place| kept[place].is_none() && parts(&wanted[place].0) == parts(&old.shape))
        {
            Some(place) => {
                kept[place] = Some((place < highest, old));
                highest = highest.max(place);
            }
            None => old.element.remove(),
        }
    }
    let (mut fresh, mut drawn) = (created(svg, &wanted, &kept), Vec::<Drawn>::new());
    for ((shape, attributes), old) in wanted.into_iter().zip(kept) {
        let (is_misplaced, element) = match old {
            Some((is_misplaced, old)) => (is_misplaced, updated(old, &shape, &attributes)),
            None => (true, fresh.next().expect("each new shape has made one element")),
        };
        if is_misplaced {
            let _ = match drawn.last() {
                Some(previous) => previous.element.after_with_node_1(&element),
                None => svg.prepend_with_node_1(&element),
            };
        }
        drawn.push(Drawn { shape, attributes, element });
    }
    drawn
}

/// Whether it has a halo, a body and a head.
fn parts(shape: &Shape) -> [bool; 3] {
    [shape.role == Role::State, !shape.path.is_empty(), !shape.head.is_empty()]
}

/// All new elements are parsed at once.
fn created<T>(
    svg: &Element,
    wanted: &[(Shape, Attributes)],
    kept: &[Option<T>],
) -> impl Iterator<Item = Element> + use<T> {
    let mut html = String::new();
    for ((shape, attributes), _) in wanted.iter().zip(kept).filter(|(_, old)| old.is_none()) {
        html.push_str("<g");
        attributes.iter().for_each(|(name, value)| {
            value
                .iter()
                .for_each(|value| _ = write!(html, " {name}=\"{}\"", markup::attribute(value)))
        });
        let _ = write!(html, ">{}<g>{}</g></g>", markup::paths(shape), markup::labels(shape));
    }
    let holder = document()
        .create_element_ns(svg.namespace_uri().as_deref(), "g")
        .expect("g is a valid name");
    holder.set_inner_html(&html);
    std::iter::from_fn(move || holder.first_element_child())
}

fn updated(old: Drawn, shape: &Shape, attributes: &Attributes) -> Element {
    for ((name, value), _) in attributes.iter().zip(&old.attributes).filter(|(new, old)| new != old)
    {
        let _ = value.as_ref().map_or_else(
            || old.element.remove_attribute(name),
            |value| old.element.set_attribute(name, value),
        );
    }
    if (&shape.path, &shape.head) != (&old.shape.path, &old.shape.head) {
        let children =
            std::iter::successors(old.element.first_element_child(), Element::next_element_sibling);
        let paths = [&shape.path, &shape.path, &shape.head]
            .into_iter()
            .zip(parts(shape))
            .filter(|(path, is_there)| *is_there && !path.is_empty());
        paths.zip(children).for_each(|((path, _), child)| _ = child.set_attribute("d", path));
    }
    if shape.labels != old.shape.labels {
        old.element
            .last_element_child()
            .inspect(|words| words.set_inner_html(&markup::labels(shape)));
    }
    old.element
}
