//! What JavaScript sees. Answers leave as UTF-8 bytes, which a worker hands over without a copy.

use std::panic::set_hook;
use std::sync::Once;

use js_sys::Function;
use labs::Bytes;
use wasm_bindgen::prelude::*;

use crate::json;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(crate::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        // A panic and a failed allocation would both end in the same trap. Only a panic runs the
        // hook, which cannot be set again afterwards.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string()))));
        Self::default()
    }

    /// Throws a string, the diagnostics as JSON, for bad input. Anything else thrown is a crash.
    pub fn run(
        &mut self,
        request: &str,
        source: Option<Vec<u8>>,
        progress: Option<Function>,
    ) -> Result<Vec<u8>, String> {
        let report = |event| {
            if let Some(listener) = &progress {
                // A listener that throws must not stop the work.
                let _ = listener.call1(&JsValue::NULL, &json(event).into());
            }
        };
        self.0.run(request, source, &report).map(String::into_bytes).map_err(json)
    }

    /// Whether the file with this token is attached already.
    pub fn holds(&self, token: &str) -> bool {
        self.0.workbench.holds(token)
    }

    /// Until the next call, the page's requests read this file in place of their `source`.
    pub fn attach(&mut self, token: String, bytes: Vec<u8>) {
        self.0.workbench.attach(Bytes { token, bytes });
    }
}
