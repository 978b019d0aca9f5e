// Other tools' files through the JS package: how they were read, and that they are written back whole.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";

import { BudgetError, InputError, load } from "../../dist/engine/index.js";

const engine = await load();
const corpus = process.env.DISCERN_CORPUS;
const skip = !corpus && "DISCERN_CORPUS is not set";

const convert = (input, to) => engine.run({ task: "convert", to, ...input }).text;
const listFiles = (directory) => readdirSync(directory, { recursive: true }).map((name) => join(directory, name));

/** The model's statements without its name, in an order that does not depend on how states are numbered. */
function listStatements(input) {
  const [header, ...lines] = convert(input, "model").trim().split("\n");
  const splitStates = (line) => (line.startsWith("  state ") ? line.slice(8).split(", ") : line);
  return [header.split(" ")[0], ...lines.flatMap(splitStates).sort()];
}

test("a result says which labels were silent, and warns of a name that hides nothing", () => {
  const source = 'des (0,3,3)\n(0,"send(1)",1)\n(1,i,2)\n(2,"get",0)';
  const request = { task: "quotient", equivalence: "stutter", format: "aut", source };
  assert.deepEqual(engine.run(request).silent, ["i"]);
  const { states, silent, warnings } = engine.run({ ...request, silent: ["send", "i", "gte"] });
  assert.deepEqual([states, silent], [1, ["send(1)", "i"]]);
  assert.match(warnings[0].message, /“gte” is no label/);
});

test("an .aut file and its quotient are written with the file's own silent label", () => {
  const source = 'des (0,3,3)\n(0,"a",2)\n(0,"i",1)\n(1,"b",2)\n';
  const input = { format: "aut", source };
  assert.match(convert(input, "aut"), /\(0,"i",1\)/);
  assert.match(engine.run({ task: "quotient", equivalence: "stutter", write: "aut", ...input }).text, /"i"/);
  assert.match(convert({ ...input, source: source.replace('"i"', "tau") }, "aut"), /\(0,"tau",1\)/);
});

test("a result says which kind a DOT file was read as, and readAs changes it", () => {
  const input = { task: "convert", to: "model", format: "dot", fileName: "door", source: 'digraph G { a -> b [label="x/y"] }' };
  const detected = engine.run(input);
  assert.equal(detected.readAs, "mealy");
  assert.match(detected.text, /^mealy door\n/);
  assert.match(detected.warnings[0].message, /No state is marked as initial/);
  assert.match(engine.run({ ...input, readAs: "lts" }).text, /^lts door\n[^]*a -> b : "x\/y"/);
});

test("every example reads back from its DOT export, also once Graphviz has rewritten it", () => {
  const files = listFiles("public/examples").filter((file) => file.endsWith(".model"));
  const kinds = new Set();
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    for (const [, kind, model] of source.matchAll(/^(kripke|lts|mealy|plts|piots|scheduler|npa|mdp|timed) (\w+)/gm)) {
      const exported = convert({ source, model }, "dot");
      const rewritten = execFileSync("dot", ["-Tcanon"], { input: exported, encoding: "utf8" });
      const expected = listStatements({ source, model });
      assert.deepEqual(listStatements({ source: exported, format: "dot" }), expected, `${file}: ${model}`);
      // Graphviz reorders nodes, and with them the names in a list of states.
      const splitNames = (statements) => statements.flatMap((line) => line.split(/[\s,]+/)).filter((word) => /\w/.test(word));
      assert.deepEqual(new Set(splitNames(listStatements({ source: rewritten, format: "dot" }))), new Set(splitNames(expected)), `${file}: ${model}`);
      kinds.add(kind);
    }
  }
  assert.equal(kinds.size, 9);
});

test("every real DOT and .aut file reads back the same from each format that holds it", { skip }, () => {
  const files = ["aut", "dot", "dot-kinds"].flatMap((directory) => listFiles(join(corpus, directory)));
  for (const file of files.filter((name) => !name.endsWith("probability1.aut"))) {
    const input = { source: readFileSync(file), format: extname(file).slice(1) };
    const expected = listStatements(input);
    for (const format of new Set([input.format, "model", "dot"])) {
      assert.deepEqual(listStatements({ source: convert(input, format), format }), expected, `${file} as ${format}`);
    }
  }
});

test("each real DOT file is read as its kind", { skip }, () => {
  const exceptions = { aalpy_faulty_car_alarm: "mdp", aalpy_first_grid: "mdp", aalpy_slot_machine: "mdp", automatalib_nfa: "lts" };
  for (const name of readdirSync(join(corpus, "dot-kinds"))) {
    const { readAs } = engine.run({ task: "convert", to: "model", format: "dot", source: readFileSync(join(corpus, "dot-kinds", name)) });
    assert.equal(readAs, exceptions[name.replace(".dot", "")] ?? "mealy", name);
  }
});

test("a file that would be past the size limit is refused, and the engine stays usable", () => {
  const parts = Array.from({ length: 19 }, (_, index) => `p${index}`);
  const product = `${parts.map((part) => `lts ${part}\n off -> on -> off : ${part}_toggle`).join("\n")}\nlts all\ncompose ${parts.join(", ")}`;
  const refusal = { name: "InputError", message: /over the limit of 400 MB/ };
  assert.throws(() => convert({ source: "des (0,1,20000000)\n(0,a,1)", format: "aut" }, "dot"), refusal);
  assert.throws(() => convert({ source: product, model: "all" }, "model"), refusal);
  assert.match(convert({ source: product, model: "p0" }, "model"), /^lts p0/);
});

test("a task without a verdict throws a BudgetError, which is not an InputError", () => {
  const requests = [
    { task: "refusals", source: readFileSync("public/examples/timed/coffee_machine.model") },
    { task: "apply", source: readFileSync("public/examples/schedulers/application.model") },
    { task: "policy", source: readFileSync("public/examples/coordination/controller.model") },
  ];
  for (const request of requests) {
    const isBudgetError = (error) => error instanceof BudgetError && !(error instanceof InputError) && error.name === "BudgetError";
    assert.throws(() => engine.run({ ...request, budget: 1e-9 }), isBudgetError, request.task);
    assert.ok(engine.run(request));
  }
});
