//! The lab, the practice page and widgets.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn mount(element: web_sys::HtmlElement, kind: &str) {
    let page = match kind {
        "lab" => web::lab,
        "practice" => web::practice,
        _ => web::widget,
    };
    web::mount(element, page);
}

fn main() {}
