//! The bindings of `scripts/file-store.ts`, which keeps large files in IndexedDB.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

#[wasm_bindgen(js_namespace = discernHost)]
extern "C" {
    #[wasm_bindgen(js_name = putFile)]
    fn start_put(id: &str, file: &File) -> Promise;

    #[wasm_bindgen(js_name = getFile)]
    fn start_get(id: &str) -> Promise;

    #[wasm_bindgen(js_name = deleteFile)]
    fn start_delete(id: &str) -> Promise;

    #[wasm_bindgen(js_name = hasSameContent)]
    fn start_comparison(first: &File, second: &File) -> Promise;

    /// Deletes the files that are not in `ids`, and restores those that an earlier call deleted.
    #[wasm_bindgen(js_name = retainFiles)]
    pub fn retain_files(ids: Vec<String>);
}

async fn is_fulfilled_with_true(promise: Promise) -> bool {
    JsFuture::from(promise).await.is_ok_and(|value| value.is_truthy())
}

/// Starts the write at once. The future resolves to whether `file` was stored.
pub fn put_file(id: &str, file: &File) -> impl Future<Output = bool> + use<> {
    is_fulfilled_with_true(start_put(id, file))
}

pub async fn get_file(id: &str) -> Option<File> {
    JsFuture::from(start_get(id)).await.ok()?.dyn_into().ok()
}

/// A failure is ignored: `retain_files` deletes the file later.
pub async fn delete_file(id: &str) {
    let _ = JsFuture::from(start_delete(id)).await;
}

pub async fn has_same_content(first: &File, second: &File) -> bool {
    is_fulfilled_with_true(start_comparison(first, second)).await
}
