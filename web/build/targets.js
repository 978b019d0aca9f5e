// The oldest supported browsers, and the CSS build for them.
//
// They are set by what no build can lower: `color-mix()` of variables (Chrome 111), `:has()`
// (Firefox 121) and `OffscreenCanvas` (Safari 16.4). All have the wasm features that Rust emits:
// bulk memory, multi-value, mutable globals, non-trapping casts, reference types and sign extension.

import lightDarkFunction from "@csstools/postcss-light-dark-function";
import { transform } from "esbuild";
import postcss from "postcss";

export const ESBUILD_TARGETS = ["es2022", "chrome111", "edge111", "firefox121", "safari16.4", "ios16.4"];

/**
 * Minifies `css`, and rewrites what the supported browsers lack, such as nesting and `light-dark()`.
 * @type {(css: string) => Promise<string>}
 */
export async function lowerCss(css) {
  const plugin = lightDarkFunction({ preserve: false, enableProgressiveCustomProperties: false });
  const { root } = await postcss([plugin]).process(css, { from: undefined });
  // The plugin repeats each colour variable on all descendants, in case one has another scheme.
  // That slows every restyle, and `base.css` repeats them where it is needed.
  root.walkRules(/^&\s*\*$/, (rule) => {
    if (rule.toString().includes("--csstools-light-dark-toggle")) rule.remove();
  });
  const { code } = await transform(root.toString(), { loader: "css", minify: true, target: ESBUILD_TARGETS });
  return code;
}
