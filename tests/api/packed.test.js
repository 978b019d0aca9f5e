// The package as a user gets it: packed, installed outside the checkout, and asked each task of its manual.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

const example = (name) => readFileSync(`public/examples/${name}.model`, "utf8");
const [rings, m1, coffee] = ["stutter/three_rings", "sequences/m1", "timed/coffee_machine"].map(example);

/** Each request, a field of its result, and what that must be. */
const TASKS = [
  [{ task: "quotient", source: rings, equivalence: "stutter" }, "states", 7],
  [{ task: "check", source: rings, formula: "A G (green -> E F blue)" }, "holds", true],
  [{ task: "ads", source: m1, shortest: true }, "depth", 3],
  [{ task: "pds", source: m1 }, "inputs.length", 4],
  [{ task: "apply", source: example("schedulers/application"), scheduler: "coin" }, "classes.length", 3],
  [{ task: "relate", source: example("schedulers/weak"), implementation: "r", specification: "s", relation: "strong" }, "verdict", "fails"],
  [{ task: "local-sequences", source: example("coordination/three_ports") }, "testers.3", ["?S1", "?S2", "!c1", "?z1"]],
  [{ task: "policy", source: example("coordination/controller") }, "policy.s0", "!a1"],
  [{ task: "refusals", source: example("timed/light_switch") }, "reachable", ["s0", "s1"]],
  [{ task: "conforms", source: coffee, implementation: "coffee_machine", specification: "coffee_machine" }, "holds", true],
  [{ task: "mark", source: readFileSync("tests/version-1/hand-in.json", "utf8"), sheet: readFileSync("tests/version-1/sheet.link", "utf8") }, "total", 8.67],
  [{ task: "convert", source: "lts m\na -> b : x", to: "aut" }, "text", 'des (0,1,2)\n(0,"x",1)\n'],
  [{ task: "figure", source: rings, as: "beamer", activity: "stutter/refine", last: 2 }, "text.0", "\\"],
];

test("the packed engine runs every task of its manual", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "discern-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const run = (command, words, input) => execFileSync(command, words, { cwd, input, encoding: "utf8" }).trim();
  writeFileSync(join(cwd, "package.json"), "{}");
  run("npm", ["install", "--offline", "--no-audit", "--silent", `./${run("npm", ["pack", "--silent", resolve("dist/engine")])}`]);
  const { name } = JSON.parse(readFileSync("dist/engine/package.json"));
  const script = `const engine = await (await import("${name}")).load();
    console.log(JSON.stringify(JSON.parse((await import("node:fs")).readFileSync(0)).map((request) => engine.run(request))));`;
  const results = JSON.parse(run(process.execPath, ["--input-type=module", "--eval", script], JSON.stringify(TASKS.map(([request]) => request))));
  TASKS.forEach(([{ task }, path, expected], index) => assert.deepEqual(path.split(".").reduce((value, key) => value[key], results[index]), expected, task));
  const manual = readFileSync(join(cwd, "node_modules", name, "README.md"), "utf8").split("## Tasks")[1];
  assert.deepEqual([...manual.matchAll(/^\| `([a-z-]+)` \|/gm)].slice(1).map(([, task]) => task), TASKS.map(([{ task }]) => task));
});
