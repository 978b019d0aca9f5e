//! The front end. It shows frames and sends back what the user did; it knows no theory.
//! The two programs in `bin` each take some of its pages, so that neither loads the other's.

mod batches;
mod canvas;
mod controls;
mod corrections;
mod editor;
mod fields;
mod file_store;
mod homework;
mod host;
mod keyed;
mod lab;
mod models;
mod moves;
mod picture;
mod player;
mod practice;
mod session;
mod shapes;
mod shelf;
mod sliders;
mod stage;
mod storage;
mod storage_notice;
mod turn;
mod viewport;
mod widget;

pub use homework::{homework, sheets};
pub use lab::lab;
pub use models::models;
pub use practice::practice;
pub use widget::widget;

use leptos::prelude::AnyView;
use web_sys::HtmlElement;

/// Brings a prebuilt element to life.
pub fn mount(element: HtmlElement, page: fn(HtmlElement) -> AnyView) {
    console_error_panic_hook::set_once();
    let home = element.clone();
    leptos::mount::mount_to(element, move || page(home)).forget();
}
