//! What the mouse, a finger and the keys do on the canvas.

use leptos::prelude::*;
use protocol::{Edit, Gesture, Spot};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, PointerEvent, SvgElement};

use super::{Canvas, Drag, Selected, TOOLS, Tool};
use crate::host::Editor;
use crate::shapes::aimed_at;

/// In the picture's units: a press that moves less is a click, and a key moves a state by one line of the grid.
const DRAG_THRESHOLD: i32 = 6;
const NUDGE: i32 = 23;

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

impl Canvas {
    /// The state or arrow that an event is aimed at.
    fn aim(self, event: &Event) -> Selected {
        let arrow = |key: String| {
            self.sketch
                .read_untracked()
                .arrows
                .iter()
                .find(|arrow| arrow.key == key)
                .map(|arrow| Selected::Arrow(arrow.from.clone(), arrow.to.clone()))
        };
        aimed_at(event, "data-name")
            .map(Selected::State)
            .or_else(|| arrow(aimed_at(event, "data-key")?))
            .unwrap_or_default()
    }

    pub(super) fn press(self, event: &PointerEvent) {
        let start = self.viewport.spot(event);
        self.viewport.has_dragged.set_value(false);
        match self.aim(event) {
            Selected::State(state) if event.button() == 0 && event.is_primary() => {
                let is_arrow = self.tool.get_untracked() == Tool::Arrow || event.shift_key();
                self.drag.set(Some(Drag {
                    state,
                    start,
                    now: start,
                    is_arrow,
                    has_begun: false,
                    is_over: false,
                }));
            }
            _ => self.viewport.press(event),
        }
    }

    pub(super) fn pull(self, event: &PointerEvent) {
        let Some(drag) =
            self.drag.get_untracked().filter(|drag| !drag.is_over && event.is_primary())
        else {
            return self.viewport.drag(event);
        };
        let now = self.viewport.spot(event);
        if drag.has_begun
            || (now.0 - drag.start.0).abs().max((now.1 - drag.start.1).abs()) >= DRAG_THRESHOLD
        {
            self.area.get_untracked().map(|area| area.set_pointer_capture(event.pointer_id()));
            self.viewport.has_dragged.set_value(true);
            self.drag.set(Some(Drag { now, has_begun: true, ..drag }));
        }
    }

    pub(super) fn let_go(self, event: &PointerEvent) {
        self.viewport.release(event);
        let Some(drag) =
            self.drag.get_untracked().filter(|drag| !drag.is_over && event.is_primary())
        else {
            return;
        };
        let is_meant = drag.has_begun && event.type_() == "pointerup";
        self.drag.set((is_meant && !drag.is_arrow).then(|| Drag { is_over: true, ..drag.clone() }));
        let Drag { state, start, now, is_arrow, .. } = drag;
        if is_meant && is_arrow {
            let under =
                document().element_from_point(event.client_x() as f32, event.client_y() as f32);
            match under
                .and_then(|under| under.closest("[data-name]").ok()??.get_attribute("data-name"))
                .or_else(|| self.state_near(now))
            {
                Some(to) => self.connect(state, to),
                None => self.connect_to_new(state, now),
            }
        } else if is_meant {
            self.perform(Gesture::Move { state, by: (now.0 - start.0, now.1 - start.1) }, |_| {});
        }
    }

    /// A near miss means the state, not a new one on top of it.
    fn state_near(self, (x, y): Spot) -> Option<String> {
        let is_near = |centre: Spot| (centre.0 - x).abs().max((centre.1 - y).abs()) < 46;
        self.sketch.with_untracked(|sketch| {
            Some(sketch.states.iter().find(|state| is_near(state.centre))?.name.clone())
        })
    }

    pub(super) fn click(self, event: &MouseEvent) {
        if !self.viewport.has_dragged.get_value() {
            self.activate(self.aim(event), Some(self.viewport.spot(event)));
        }
    }

    pub(super) fn double_click(self, event: &MouseEvent) {
        match (self.tool.get_untracked(), self.aim(event)) {
            (Tool::Select, Selected::Nothing) => self.add(Some(self.viewport.spot(event))),
            (Tool::Select, _) => self.focus_field(),
            _ => {}
        }
    }

    fn activate(self, aim: Selected, spot: Option<Spot>) {
        match (self.tool.get_untracked(), self.selected.get_untracked(), aim, spot) {
            (Tool::Arrow, Selected::Source(from), Selected::State(to), _) => self.connect(from, to),
            (Tool::Arrow, Selected::Source(from), Selected::Nothing, Some(spot)) => {
                match self.state_near(spot) {
                    Some(to) => self.connect(from, to),
                    None => self.connect_to_new(from, spot),
                }
            }
            (Tool::Arrow, _, Selected::State(from), _) => self.select(Selected::Source(from)),
            (Tool::State, _, Selected::Nothing, _) => self.add(spot),
            (.., aim, _) => self.select(aim),
        }
    }

    pub(super) fn add(self, spot: Option<Spot>) {
        self.perform(Gesture::Add(spot), move |state| {
            self.select(state.map(Selected::State).unwrap_or_default())
        });
    }

    fn connect_to_new(self, from: String, spot: Spot) {
        self.perform(Gesture::Add(Some(spot)), move |state| {
            state.into_iter().for_each(|to| self.connect(from.clone(), to))
        });
    }

    fn connect(self, from: String, to: String) {
        let (needs_label, is_drawn) = self.sketch.with_untracked(|sketch| {
            (
                sketch.needs_label,
                sketch.arrows.iter().any(|arrow| (&arrow.from, &arrow.to) == (&from, &to)),
            )
        });
        if needs_label {
            self.select(Selected::NewArrow(from, to));
            self.focus_field();
        } else if is_drawn {
            self.select(Selected::Arrow(from, to));
        } else {
            self.select(Selected::Nothing);
            self.perform(Gesture::Edit(Edit::Connect { from, to, label: String::new() }), |_| {});
        }
    }

    pub(super) fn delete(self, what: Selected) {
        let edit = match what {
            Selected::State(state) => Edit::Delete { state },
            Selected::Arrow(from, to) => Edit::Disconnect { from, to },
            _ => return,
        };
        self.focus_on(None);
        self.perform(Gesture::Edit(edit), |_| {});
    }

    /// Once the inspector has been drawn.
    fn focus_field(self) {
        request_animation_frame(move || {
            if let Some(field) = self.field.try_get_untracked().flatten() {
                let _ = field.focus();
                field.select();
            }
        });
    }

    /// On a state, or else on the picture as a whole.
    pub(super) fn focus_on(self, state: Option<&str>) {
        let Some(area) = self.area.get_untracked() else { return };
        let shape = state.and_then(|state| {
            area.query_selector(&format!("[data-name=\"{}\"]", web_sys::css::escape(state))).ok()?
        });
        let _ = shape
            .map_or_else(|| area.focus(), |shape| shape.unchecked_into::<SvgElement>().focus());
    }

    pub(super) fn key(self, event: &KeyboardEvent) {
        let (key, aim) = (event.key().to_lowercase(), self.aim(event));
        let (is_command, is_in_picture) =
            (event.ctrl_key() || event.meta_key(), closest(event, ".viewport").is_some());
        let nudges = [
            ("arrowleft", (-NUDGE, 0)),
            ("arrowright", (NUDGE, 0)),
            ("arrowup", (0, -NUDGE)),
            ("arrowdown", (0, NUDGE)),
        ];
        let nudge = nudges.into_iter().find(|(name, _)| *name == key && !event.shift_key());
        match (key.as_str(), aim) {
            ("escape", _)
                if self.selected.get_untracked() != Selected::Nothing
                    || self.drag.with_untracked(Option::is_some) =>
            {
                self.focus_on(None);
                self.drag.set(None);
                self.select(Selected::Nothing);
            }
            _ if closest(event, "input[type=text]").is_some() || event.alt_key() => return,
            ("z", _) if is_command => {
                self.with_editor(if event.shift_key() { Editor::redo } else { Editor::undo })
            }
            ("y", _) if is_command => self.with_editor(Editor::redo),
            _ if is_command => return,
            _ if let Some((tool, ..)) = TOOLS.iter().find(|tool| tool.2 == key) => {
                self.set_tool(*tool)
            }
            _ if !is_in_picture => return,
            ("enter" | " ", aim) => {
                let opens = aim != Selected::Nothing
                    && !matches!(
                        (self.tool.get_untracked(), &aim),
                        (Tool::Arrow, Selected::State(_))
                    );
                self.activate(aim, None);
                opens.then(|| self.focus_field());
            }
            ("delete" | "backspace", Selected::Nothing) => {
                self.delete(self.selected.get_untracked())
            }
            ("delete" | "backspace", aim) => self.delete(aim),
            (_, Selected::State(state)) if let Some((_, by)) = nudge => {
                self.perform(Gesture::Move { state, by }, |_| {})
            }
            _ => return self.viewport.key(event),
        }
        event.prevent_default();
    }
}
