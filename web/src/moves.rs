//! Adds a student's move to the run, once for each gesture.

use leptos::prelude::*;
use protocol::Choice;
use web_sys::{Event, EventTarget, KeyboardEvent, MouseEvent, PointerEvent};

use crate::session::Session;

/// A key or a tap that comes again within this time is part of the same gesture.
const MAX_REPEAT_MILLISECONDS: f64 = 400.0;
/// The browser counts quick clicks up without end, but after this time one is a new move.
const MAX_MULTI_CLICK_MILLISECONDS: f64 = 1000.0;
/// How far apart the taps of a double tap may be.
const MAX_TAP_DISTANCE_PIXELS: i32 = 24;

impl Session {
    /// On a problem sheet, where every move counts.
    pub fn is_counted(self) -> bool {
        self.link.with_untracked(|link| !link.run.feedback.is_free())
    }

    /// A choice made at an earlier step replaces those that followed, unless they count. One that
    /// is made before the last one's frame has arrived is ignored: its prompt has been answered.
    pub fn choose(self, choice: Choice) {
        if std::mem::replace(&mut *self.is_moving.write_value(), true) {
            return;
        }
        let step = if self.is_counted() { u32::MAX } else { untrack(|| self.step()) };
        self.is_milestone.set_value(true);
        self.link.update(|link| {
            link.run.choices.truncate(step as usize);
            link.run.choices.push(choice);
            link.step = link.run.choices.len() as u32;
        });
    }
}

/// A click, or a press of Enter or Space.
#[derive(Clone)]
struct Activation {
    time: f64,
    target: Option<EventTarget>,
    /// 0 for the keyboard and assistive technology.
    click_count: i32,
    tap_position: Option<(i32, i32)>,
}

impl Activation {
    fn from_event(event: &Event) -> Self {
        Self {
            time: event.time_stamp(),
            target: event.target(),
            click_count: 0,
            tap_position: None,
        }
    }

    /// Whether this belongs to the gesture that began with `first`.
    fn repeats(&self, first: &Self) -> bool {
        let elapsed = self.time - first.time;
        if self.click_count > 1 {
            return elapsed < MAX_MULTI_CLICK_MILLISECONDS;
        }
        // Not every browser counts taps as it counts clicks, and none counts keys.
        let has_same_aim = match (self.tap_position, first.tap_position) {
            (Some((x, y)), Some((first_x, first_y))) => {
                (x - first_x).abs().max((y - first_y).abs()) <= MAX_TAP_DISTANCE_PIXELS
            }
            _ => self.click_count == 0 && first.click_count == 0 && self.target == first.target,
        };
        has_same_aim && elapsed < MAX_REPEAT_MILLISECONDS
    }
}

/// Cancels the rest of a gesture that has made a move: a double click or tap, or a held or doubled
/// key. By then the next prompt may be on the screen, with any control under the pointer, so the
/// filter sees all of the stage's events first.
#[derive(Clone, Copy)]
pub struct RepeatFilter {
    is_touch: StoredValue<bool>,
    /// The newest activation that was let through.
    current: StoredValue<Option<Activation>, LocalStorage>,
    /// The activation that made the last move, until the student does something else.
    last_move: StoredValue<Option<Activation>, LocalStorage>,
}

impl RepeatFilter {
    pub fn new() -> Self {
        Self {
            is_touch: StoredValue::new(false),
            current: StoredValue::new_local(None),
            last_move: StoredValue::new_local(None),
        }
    }

    pub fn observe_pointer(self, event: &PointerEvent) {
        self.is_touch.set_value(event.pointer_type() != "mouse");
    }

    pub fn filter_click(self, event: &MouseEvent) {
        let mut activation = Activation::from_event(event);
        activation.click_count = event.detail();
        if self.is_touch.get_value() && activation.click_count > 0 {
            activation.tap_position = Some((event.client_x(), event.client_y()));
        }
        self.filter_activation(event, activation, false);
    }

    pub fn filter_key(self, event: &KeyboardEvent) {
        if matches!(event.key().as_str(), "Enter" | " ") {
            self.filter_activation(event, Activation::from_event(event), event.repeat());
        } else {
            self.forget_move();
        }
    }

    fn filter_activation(self, event: &Event, activation: Activation, is_held: bool) {
        let last_move = self.last_move.get_value();
        if last_move.is_some_and(|first| is_held || activation.repeats(&first)) {
            event.prevent_default();
            event.stop_propagation();
        } else {
            self.forget_move();
            self.current.set_value(Some(activation));
        }
    }

    /// Whether the current event ends a double click. Its first click may have been anywhere, such
    /// as on the button that opened this question.
    pub fn is_second_click(self) -> bool {
        self.current.with_value(|current| {
            current.as_ref().is_some_and(|activation| activation.click_count == 2)
        })
    }

    pub fn record_move(self) {
        self.last_move.set_value(self.current.get_value());
    }

    pub fn forget_move(self) {
        self.last_move.set_value(None);
    }
}
