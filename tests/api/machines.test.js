// The tasks for Mealy machines.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { load } from "../../dist/engine/index.js";
import { permutationMachine, ringMachine } from "../shapes.js";

const engine = await load();
const corpus = process.env.DISCERN_CORPUS;
const skip = !corpus && "DISCERN_CORPUS is not set";

/** A machine's transitions by state and input, from its model text. */
function transitions(request) {
  const { text } = engine.run({ task: "convert", to: "model", ...request });
  const name = String.raw`("(?:\\.|[^"])*"|\S+)`;
  const plain = (word) => (word.startsWith('"') ? JSON.parse(word) : word);
  const table = new Map();
  for (const match of text.matchAll(new RegExp(`^  ${name} -> ${name} : ${name} / ${name}$`, "gm"))) {
    const [state, target, input, output] = match.slice(1).map(plain);
    table.set(state, (table.get(state) ?? new Map()).set(input, { output, target }));
  }
  return table;
}

const isMatch = (pattern, vector) => [...pattern].every((bit, index) => bit === "-" || bit === vector[index]);

/** The child of `node` and the next state, from a state with these `rows`. */
function stepByName(node, rows) {
  const { output, target } = rows.get(node.input);
  return [node.next[output], target];
}

/** The same for KISS2 rows, with every don't-care bit 0. */
function stepByPattern(node, rows) {
  const input = node.input.replaceAll("-", "0");
  const responses = [...rows].filter(([pattern]) => isMatch(pattern, input)).map(([, response]) => response);
  const observed = Array.from(responses[0].output, (_, index) => (responses.some(({ output }) => output[index] === "1") ? "1" : "0"));
  const keys = Object.keys(node.next).filter((key) => key.split("|").some((pattern) => isMatch(pattern, observed)));
  assert.equal(keys.length, 1);
  return [node.next[keys[0]], responses[0].target];
}

function assertIdentifies(tree, table, step = stepByName) {
  assert.ok(table.size > 0);
  for (const start of table.keys()) {
    let [node, state] = [tree, start];
    while ("input" in node) [node, state] = step(node, table.get(state));
    assert.equal(node.state, start);
  }
}

test("a tree names each start state, and a PDS is a list of inputs", () => {
  const source = "mealy m\n p -> q : a / 0\n q -> r : a / 0\n r -> p : a / __proto__";
  const tree = JSON.parse('{"input":"a","next":{"0":{"input":"a","next":{"0":{"state":"p"},"__proto__":{"state":"q"}}},"__proto__":{"state":"r"}}}');
  assert.deepEqual(engine.run({ task: "ads", source }), { exists: true, depth: 2, mergedOutputs: false, tree });
  assert.deepEqual(engine.run({ task: "pds", source }), { exists: true, inputs: ["a", "a"], mergedOutputs: false });
  assert.throws(() => engine.run({ task: "ads", source: "lts m\n a -> b : x" }), /for mealy models/);
});

test("a tree thousands of levels deep comes back whole", () => {
  const source = ringMachine(4000);
  const { depth, tree } = engine.run({ task: "ads", source });
  assert.equal(depth, 3999);
  assertIdentifies(tree, transitions({ source }));
});

test("the tree is given up to 10,000 states", () => {
  const source = permutationMachine(10_000);
  assertIdentifies(engine.run({ task: "ads", source }).tree, transitions({ source }));
  assert.deepEqual(Object.keys(engine.run({ task: "ads", source: permutationMachine(10_001) })), ["exists", "depth", "mergedOutputs"]);
});

test("every real machine loads and matches mealy.tsv", { skip }, () => {
  const rows = readFileSync(join(corpus, "mealy.tsv"), "utf8").trim().split("\n").slice(1).map((line) => line.split("\t"));
  assert.equal(rows.length, readdirSync(join(corpus, "dot")).length + readdirSync(join(corpus, "kiss2")).length);
  for (const [file, states, exists, length] of rows) {
    const request = { source: readFileSync(join(corpus, file)), format: file.split("/")[0] };
    const ads = engine.run({ task: "ads", ...request });
    assert.ok(exists === "?" || ads.exists === (exists === "yes"), file);
    if (length !== "?") assert.equal(String(engine.run({ task: "pds", ...request }).inputs?.length ?? "none"), length, file);
    const { text } = engine.run({ task: "convert", to: "kiss2", ...request });
    assert.match(text, new RegExp(`^\\.s ${states}$`, "m"), file);
    assert.equal(engine.run({ task: "ads", format: "kiss2", source: text }).exists, ads.exists, file);
    // Model text lists a KISS2 table by its rows, and not by its input classes.
    if (ads.exists) assertIdentifies(ads.tree, transitions(request), request.format === "kiss2" ? stepByPattern : stepByName);
  }
});

test("don't-care bits are searched exactly, and a download keeps them", () => {
  const table = ".i 1\n.o 1\n0 A A 0\n0 B B -\n0 C C 1\n1 A A 0\n1 B B 1\n1 C A 0";
  for (const format of ["kiss2", "model", "dot"]) {
    const source = engine.run({ task: "convert", format: "kiss2", source: table, to: format }).text;
    const { exists, depth, mergedOutputs } = engine.run({ task: "ads", format, source });
    assert.deepEqual({ exists, depth, mergedOutputs }, { exists: true, depth: 2, mergedOutputs: true }, format);
    assert.deepEqual(engine.run({ task: "pds", format, source }).inputs, ["0", "1"], format);
  }
});

test("a ring of 20,000 states has its shortest ADS and PDS", () => {
  const source = ringMachine(20_000);
  assert.equal(engine.run({ task: "ads", shortest: true, source }).depth, 19_999);
  assert.equal(engine.run({ task: "pds", source }).inputs.length, 19_999);
});

test("ex4 has a shortest ADS of 4", { skip }, () => {
  assert.equal(engine.run({ task: "ads", shortest: true, format: "kiss2", source: readFileSync(join(corpus, "kiss2/ex4.kiss2")) }).depth, 4);
});

test("Graphviz accepts a machine, whatever its names", () => {
  const source = String.raw`mealy m
    "a\\" -> "node" : "x/\"y" / "<b> & ${"z".repeat(20_000)}"`;
  const input = engine.run({ task: "figure", as: "dot", source }).text;
  const drawn = execFileSync("dot", ["-Tcanon"], { input, encoding: "utf8", stdio: "pipe" });
  assert.deepEqual(transitions({ source: drawn, format: "dot" }), transitions({ source }));
});
