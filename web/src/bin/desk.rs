//! Saved work and problem sheets.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn mount(element: web_sys::HtmlElement, kind: &str) {
    let page = match kind {
        "models" => web::models,
        "sheets" => web::sheets,
        _ => web::homework,
    };
    web::mount(element, page);
}

fn main() {}
