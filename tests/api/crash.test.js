import assert from "node:assert/strict";
import { test } from "node:test";

import { describeCrash } from "../../web/scripts/crash.ts";

test("only a failed allocation is reported as lack of memory", () => {
  const panic = new Error("panicked at regions.rs:1:1:\ninternal error: entered unreachable code");
  assert.match(describeCrash(panic), /^The engine stopped because of an internal error.*regions\.rs/);
  assert.doesNotMatch(describeCrash(new RangeError("Maximum call stack size exceeded")), /memory/);
  assert.equal(describeCrash(new WebAssembly.RuntimeError("unreachable")), "The engine ran out of memory.");
});
