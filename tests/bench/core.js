// The engine below the package's wrapper, where its progress and its memory can be seen.

import { readFileSync } from "node:fs";

import load from "../../target/glue/engine.js";

export { Engine } from "../../target/glue/engine.js";
export const init = () => load({ module_or_path: readFileSync("target/glue/engine_bg.wasm") });
