//! Pan and zoom, by mouse, touch and keyboard.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, PointerEvent, SvgGraphicsElement, WheelEvent};

const MAX_ZOOM: f64 = 24.0;
/// A press that moves less than this many pixels is a click.
const DRAG_THRESHOLD: f64 = 5.0;
const ZOOM_STEP: f64 = 1.4;

type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Viewport {
    pub svg: NodeRef<leptos::svg::Svg>,
    bounds: Memo<[i32; 4]>,
    zoom: RwSignal<f64>,
    /// How far the middle of the view is from the middle of the picture, in screen pixels.
    pan: RwSignal<Point>,
    /// Each pressed pointer with where it last counted.
    pointers: StoredValue<Vec<(i32, Point)>>,
    /// Whether the last press became a drag, so that its click means nothing.
    pub has_dragged: StoredValue<bool>,
}

impl Viewport {
    pub fn new(bounds: Memo<[i32; 4]>) -> Self {
        let (zoom, pan) = (RwSignal::new(1.0), RwSignal::default());
        Self {
            svg: NodeRef::new(),
            bounds,
            zoom,
            pan,
            pointers: StoredValue::default(),
            has_dragged: StoredValue::default(),
        }
    }

    pub fn view_box(self) -> String {
        let ([left, top, width, height], zoom) =
            (self.bounds.get().map(f64::from), self.zoom.get());
        let (left, top) =
            (left + (width - width / zoom) / 2.0, top + (height - height / zoom) / 2.0);
        format!(
            "{} {} {} {}",
            left as i32,
            top as i32,
            (width / zoom) as i32,
            (height / zoom) as i32
        )
    }

    /// Panning slides the painted picture. A new view box would have all its text laid out again.
    pub fn style(self) -> String {
        let (x, y) = self.pan.get();
        if (x, y) == (0.0, 0.0) {
            String::new()
        } else {
            format!("translate:{}px {}px;will-change:translate", -x as i32, -y as i32)
        }
    }

    pub fn is_moved(self) -> bool {
        self.zoom.get() != 1.0 || self.pan.get() != (0.0, 0.0)
    }

    pub fn fit(self) {
        self.zoom.set(1.0);
        self.pan.set((0.0, 0.0));
    }

    /// Keeps still the point that is `offset` screen pixels from the middle.
    pub fn zoom_by(self, factor: f64, offset: Point) {
        let old = self.zoom.get_untracked();
        let new = (old * factor).clamp(0.5, MAX_ZOOM);
        let factor = new / old;
        self.pan.update(|pan| {
            *pan = ((pan.0 + offset.0) * factor - offset.0, (pan.1 + offset.1) * factor - offset.1)
        });
        self.zoom.set(new);
    }

    /// In screen pixels. The middle of the view never leaves the picture.
    fn pan_by(self, (x, y): Point) {
        let Some(svg) = self.svg.get_untracked() else { return };
        let [width, height] = [svg.client_width(), svg.client_height()]
            .map(|side| f64::from(side) * self.zoom.get_untracked() / 2.0);
        self.pan.update(|pan| {
            *pan = ((pan.0 + x).clamp(-width, width), (pan.1 + y).clamp(-height, height))
        });
    }

    /// Where a pointer is, in the picture's own units.
    pub fn spot(self, event: &web_sys::MouseEvent) -> (i32, i32) {
        let matrix = self
            .svg
            .get_untracked()
            .and_then(|svg| svg.unchecked_ref::<SvgGraphicsElement>().get_screen_ctm());
        let (x, y) = position(event);
        matrix.map_or((0, 0), |to| {
            (((x as f32 - to.e()) / to.a()) as i32, ((y as f32 - to.f()) / to.d()) as i32)
        })
    }

    /// `fit` is what Fit does besides, and `more` follows it.
    pub fn buttons(self, fit: impl Fn() + 'static, more: Option<AnyView>) -> AnyView {
        view! {
            <div class="zoom">
                <button aria-label="Zoom in" on:click=move |_| self.zoom_by(ZOOM_STEP, (0.0, 0.0))>"+"</button>
                <button aria-label="Zoom out" on:click=move |_| self.zoom_by(1.0 / ZOOM_STEP, (0.0, 0.0))>"−"</button>
                <button on:click=move |_| { self.fit(); fit() }>"Fit"</button>
                {more}
            </div>
        }
        .into_any()
    }

    fn offset(self, (x, y): Point) -> Point {
        let Some(area) = self.svg.get_untracked().and_then(|svg| svg.parent_element()) else {
            return (0.0, 0.0);
        };
        let area = area.get_bounding_client_rect();
        (x - area.x() - area.width() / 2.0, y - area.y() - area.height() / 2.0)
    }

    /// The plain wheel is left to scroll the page. A trackpad's pinch arrives with Ctrl.
    pub fn wheel(self, event: &WheelEvent) {
        if event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            let factor = 1.0 - event.delta_y().clamp(-25.0, 25.0) / 120.0;
            self.zoom_by(factor, self.offset(position(event)));
        }
    }

    pub fn press(self, event: &PointerEvent) {
        if event.button() == 0 {
            self.release(event);
            self.pointers
                .update_value(|pointers| pointers.push((event.pointer_id(), position(event))));
        }
    }

    pub fn release(self, event: &PointerEvent) {
        self.pointers.update_value(|pointers| pointers.retain(|(id, _)| *id != event.pointer_id()));
    }

    pub fn drag(self, event: &PointerEvent) {
        let (mut pointers, id, now) =
            (self.pointers.get_value(), event.pointer_id(), position(event));
        let Some(index) = pointers.iter().position(|(one, _)| *one == id) else { return };
        let Some(area) = event.current_target().map(JsCast::unchecked_into::<Element>) else {
            return;
        };
        let before = pointers[index].1;
        if !area.has_pointer_capture(id) && distance(before, now) < DRAG_THRESHOLD {
            return;
        }
        // Capturing sends the click that ends a drag to the area, so that it picks no state.
        let _ = area.set_pointer_capture(id);
        self.has_dragged.set_value(true);
        let share = pointers.len() as f64;
        self.pan_by(((before.0 - now.0) / share, (before.1 - now.1) / share));
        if pointers.len() == 2 {
            let other = pointers[1 - index].1;
            let middle = ((other.0 + now.0) / 2.0, (other.1 + now.1) / 2.0);
            self.zoom_by(
                distance(other, now) / distance(other, before).max(1.0),
                self.offset(middle),
            );
        }
        pointers[index].1 = now;
        self.pointers.set_value(pointers);
    }

    pub fn key(self, event: &KeyboardEvent) {
        match (event.key().as_str(), event.shift_key()) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            ("+" | "=", _) => self.zoom_by(ZOOM_STEP, (0.0, 0.0)),
            ("-", _) => self.zoom_by(1.0 / ZOOM_STEP, (0.0, 0.0)),
            ("0", _) => self.fit(),
            ("ArrowLeft", true) => self.pan_by((-60.0, 0.0)),
            ("ArrowRight", true) => self.pan_by((60.0, 0.0)),
            ("ArrowUp", true) => self.pan_by((0.0, -60.0)),
            ("ArrowDown", true) => self.pan_by((0.0, 60.0)),
            _ => return,
        }
        event.prevent_default();
    }
}

fn position(event: &web_sys::MouseEvent) -> Point {
    (event.client_x().into(), event.client_y().into())
}

fn distance(one: Point, other: Point) -> f64 {
    let (x, y) = (one.0 - other.0, one.1 - other.1);
    (x * x + y * y).sqrt()
}
