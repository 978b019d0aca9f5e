//! The picture that is drawn on, with the lines that follow the pointer.

use leptos::prelude::*;
use protocol::{Role, Shape, SketchArrow, Spot, markup};

use super::{Canvas, Drag, Selected, Tool};
use crate::session::Session;
use crate::shapes::{self, Attributes};

/// Room to draw in, on each side of the model.
const MARGIN: i32 = 44;
/// A small model is shown at this many percent of its natural size.
const LARGEST: i32 = 115;

/// The part of the plane that is shown. It stays still for as long as the model is inside it.
pub(super) fn window(
    session: Session,
    area: NodeRef<leptos::html::Div>,
    refit: Trigger,
) -> Memo<[i32; 4]> {
    let content = session.part(|shown| {
        shown.scene.figures.first().map(|figure| (figure.key.clone(), figure.picture.bounds))
    });
    let (size, fits) = (RwSignal::new((0, 0)), RwSignal::new(0));
    let measure = move || {
        area.try_get_untracked()
            .flatten()
            .iter()
            .for_each(|area| size.set((area.client_width(), area.client_height())))
    };
    let listener = window_event_listener(leptos::ev::resize, move |_| measure());
    on_cleanup(move || listener.remove());
    Effect::new(move || {
        area.track();
        refit.track();
        measure();
        fits.update(|count| *count += 1);
    });
    let keyed = Memo::new(move |before: Option<&(_, [i32; 4])>| {
        let (model, bounds) = content.get().unwrap_or_default();
        let key = (model, size.get(), fits.get());
        let kept = before.filter(|(old, window)| *old == key && contains(*window, bounds));
        (key, kept.map_or_else(|| fitted(bounds, size.get()), |(_, window)| *window))
    });
    Memo::new(move |_| keyed.with(|(_, window)| *window))
}

fn contains(outer: [i32; 4], inner: [i32; 4]) -> bool {
    (0..2).all(|axis| {
        outer[axis] <= inner[axis] && inner[axis] + inner[axis + 2] <= outer[axis] + outer[axis + 2]
    })
}

/// Of the area's own shape, so that all that can be seen is inside it.
fn fitted([left, top, width, height]: [i32; 4], (across, down): (i32, i32)) -> [i32; 4] {
    let (across, down) = (across.max(100), down.max(100));
    let wide =
        (width + 2 * MARGIN).max((height + 2 * MARGIN) * across / down).max(across * 100 / LARGEST);
    let high = wide * down / across;
    [left + (width - wide) / 2, top + (height - high) / 2, wide, high]
}

impl Canvas {
    pub(super) fn surface(self) -> AnyView {
        let (figure, viewport) = (
            self.session.part(|shown| shown.scene.figures.first().cloned().unwrap_or_default()),
            self.viewport,
        );
        // An arrow's halo is what a finger can hit.
        shapes::follow(viewport.svg, figure, true, move |shape| self.attributes(shape));
        view! {
            <div class="figures">
                <figure>
                    <div
                        class="viewport"
                        class:placing=move || self.tool.get() != Tool::Select
                        node_ref=self.area
                        tabindex="0"
                        role="group"
                        aria-label=move || figure.with(|figure| format!("Drawing of {}", figure.picture.description))
                        on:wheel=move |event| viewport.wheel(&event)
                        on:pointerdown=move |event| self.press(&event)
                        on:pointermove=move |event| self.pull(&event)
                        on:pointerup=move |event| self.let_go(&event)
                        on:pointercancel=move |event| self.let_go(&event)
                        on:pointerleave=move |event| self.let_go(&event)
                        on:click=move |event| self.click(&event)
                        on:dblclick=move |event| self.double_click(&event)
                    >
                        <svg class="picture" node_ref=viewport.svg viewBox=move || viewport.view_box() style=move || viewport.style()>
                            <path class="band" d=move || self.bands() />
                        </svg>
                    </div>
                    {viewport.buttons(move || self.refit.notify(), None)}
                </figure>
            </div>
        }
        .into_any()
    }

    /// The state that is being moved, and by how much.
    fn shift(self) -> Option<(String, Spot)> {
        let Drag { state, start, now, .. } =
            self.drag.get().filter(|drag| drag.has_begun && !drag.is_arrow)?;
        Some((state, (now.0 - start.0, now.1 - start.1)))
    }

    /// Straight lines, for an arrow that is being drawn and for those of a state that is being moved.
    fn bands(self) -> String {
        let (sketch, shift) = (self.sketch.read(), self.shift());
        let centre = |name: &String| {
            let (x, y) = sketch.states.iter().find(|state| state.name == *name)?.centre;
            Some(
                shift
                    .iter()
                    .filter(|(moved, _)| moved == name)
                    .fold((x, y), |_, (_, by)| (x + by.0, y + by.1)),
            )
        };
        let line = |from: Option<Spot>, to: Option<Spot>| match from.zip(to) {
            Some(((x, y), to)) if (x, y) == to => format!("M{x} {y}c-60 -80 60 -80 0 0"),
            Some((from, to)) => format!("M{} {}L{} {}", from.0, from.1, to.0, to.1),
            None => String::new(),
        };
        let is_moved = |arrow: &&SketchArrow| {
            shift.iter().any(|(moved, _)| [&arrow.from, &arrow.to].contains(&moved))
        };
        match (self.drag.get(), self.selected.get()) {
            (Some(drag), _) if drag.is_arrow && drag.has_begun => {
                line(centre(&drag.state), Some(drag.now))
            }
            (_, Selected::NewArrow(from, to)) => line(centre(&from), centre(&to)),
            _ => sketch
                .arrows
                .iter()
                .filter(is_moved)
                .map(|arrow| line(centre(&arrow.from), centre(&arrow.to)))
                .collect(),
        }
    }

    fn attributes(self, shape: &Shape) -> Attributes {
        let (sketch, name) = (self.sketch.read(), shape.name.as_ref());
        let arrow =
            sketch.arrows.iter().find(|arrow| shape.role == Role::Edge && arrow.key == shape.key);
        let is_selected = match &*self.selected.read() {
            Selected::State(state) | Selected::Source(state) => name == Some(state),
            Selected::Arrow(from, to) => {
                arrow.is_some_and(|arrow| (&arrow.from, &arrow.to) == (from, to))
            }
            _ => false,
        };
        let style = self.shift().and_then(|(moved, (x, y))| match arrow {
            Some(arrow) => {
                [&arrow.from, &arrow.to].contains(&&moved).then(|| "opacity:0".to_owned())
            }
            None => (name == Some(&moved)).then(|| format!("translate:{x}px {y}px")),
        });
        let description = arrow.map(|SketchArrow { from, to, label, .. }| {
            format!("Arrow from {from} to {to} {label}")
        });
        let if_live = |value: String| (name.is_some() || arrow.is_some()).then_some(value);
        vec![
            ("class", Some(markup::shape_class(shape) + if is_selected { " lit" } else { "" })),
            ("style", style),
            ("role", if_live("button".into())),
            ("tabindex", if_live("0".into())),
            ("aria-label", if_live(description.unwrap_or_else(|| shape.description.clone()))),
            ("aria-pressed", if_live(is_selected.to_string())),
            ("data-key", if_live(shape.key.clone())),
            ("data-name", name.cloned()),
        ]
    }
}
