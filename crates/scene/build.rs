//! Extracts the outlines that `src/glyphs.rs` sets labels in from the site's font packages.

use std::path::Path;
use std::process::Command;

const GENERATOR: &str = "web/build/glyphs.js";

fn main() {
    let root = Path::new("../..");
    println!("cargo::rerun-if-changed={}", root.join(GENERATOR).display());
    for package in ["stix-two-text", "stix-two-math"] {
        let manifest = root.join("node_modules/@fontsource").join(package).join("package.json");
        println!("cargo::rerun-if-changed={}", manifest.display());
    }
    let output_directory = std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    let output_path = Path::new(&output_directory).join("glyphs.txt");
    let status = Command::new("node").arg(GENERATOR).arg(output_path).current_dir(root).status();
    if !status.is_ok_and(|status| status.success()) {
        println!("cargo::error=`node {GENERATOR}` failed. Install Node, and run `npm ci`.");
    }
}
