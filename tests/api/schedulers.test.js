// The tasks for probabilistic systems.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load } from "../../dist/engine/index.js";
import { probabilisticPair } from "../shapes.js";

const engine = await load();
const example = (name) => readFileSync(`public/examples/schedulers/${name}.model`, "utf8");
const relate = (source, more) => engine.run({ task: "relate", source, implementation: "r", specification: "s", relation: "strong", ...more });

test("apply gives exact classes, and keeps a δ in mid-run", () => {
  const source = `${example("race")}\nscheduler patient\ninit a\na -> b : !o2\nb -> c : delta\nc -> d : ?i1`;
  assert.deepEqual(engine.run({ task: "apply", source, system: "race", scheduler: "patient" }).classes, [
    { trace: ["!o2", "delta", "?i1", "!o2"], probability: "1/2" },
    { trace: ["!o2'"], probability: "1/2" },
  ]);
});

test("large systems are related, until one probability changes", () => {
  const source = probabilisticPair(200);
  assert.deepEqual(relate(source), { verdict: "holds" });
  const changed = source.replace(/q99 -> q100 : \?i2/, "q99 -> q199 : ?i2");
  const { verdict, witness } = relate(changed);
  const [r, s] = ["r", "s"].map((system) => engine.run({ task: "apply", source: changed + witness, system }).classes);
  assert.equal(verdict, "fails");
  assert.notDeepEqual(r, s);
});

test("a search that runs out of budget says null, and bad input has a place", () => {
  assert.equal(relate(example("mutual"), { relation: "weak-probabilistic", depth: 12, budget: 0.01 }).verdict, null);
  assert.throws(() => relate("piots r\nport 1 : ?a\ninit q\npiots s\nport 1 : ?b\ninit q"), { line: 5 });
  assert.throws(() => relate(example("weak"), { specification: "between" }), /kind piots/);
});

test("apply has no verdict, so it throws a BudgetError when its budget runs out", () => {
  assert.throws(() => engine.run({ task: "apply", source: example("application"), budget: 1e-7 }), { name: "BudgetError" });
});
