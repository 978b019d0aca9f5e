// Each limit from both sides, in a process whose wasm memory is capped at 2 GB.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { deflateSync } from "node:zlib";

setFlagsFromString("--wasm-max-mem-pages=32768");
const engine = await (await import("../../dist/engine/index.js")).load();

const filled = (head, line, count) => Buffer.concat([Buffer.from(head), Buffer.alloc(line.length * count, line)]);
const numbered = (count, item, separator = "\n") => Array.from({ length: count }, (_, index) => item(index)).join(separator);
const quotient = (source, format = "model", model = undefined) => ({ task: "quotient", equivalence: "stutter", source, format, model });
const convert = (source, format = "model") => ({ task: "convert", to: "model", source, format });

function marking(bytes) {
  const sheet = deflateSync(JSON.stringify({ introduction: "" }).padEnd(bytes)).toString("base64url");
  return { task: "mark", sheet: `s1.${sheet}`, source: JSON.stringify({ "discern-hand-in": 1, sheet: 0, title: "", name: "", time: "", answers: [] }) };
}

const ring = (name, states, action) => `lts ${name}\n${numbered(states, (at) => `s${at} -> s${(at + 1) % states} : ${action}`)}\n`;

const LIMITS = [
  ["bytes of a file", 400e6, (bytes) => quotient(filled("des (0,0,1)\n", " ", bytes - 12), "aut"), /400 MB/],
  ["transitions of an .aut file", 15e6, (count) => quotient(filled(`des (0,${count},1)\n`, "(0,a,0)\n", count), "aut"), /15,000,000 transitions/],
  ["transitions of model text", 15e6, (count) => quotient(`kripke m\n${numbered(3000, (at) => `a${at}`, ",")} -> ${numbered(5000, (at) => `b${at}`, ",")}\n${count > 15e6 ? "x -> y" : ""}`), /15,000,000 transitions/],
  ["states", 20e6, (count) => quotient(`des (0,0,${count})`, "aut"), /20,000,000 states/],
  ["bytes of an inflated link", 10e6, marking, /10 MB/],
  ["depth of compositions", 200, (depth) => convert(`lts m0\na -> a : x\n${numbered(depth, (at) => `lts m${at + 1}\ncompose m${at}`)}`), /200/],
  ["depth of a formula", 200, (depth) => ({ task: "check", source: "kripke m\ns : {a}", formula: `${"(".repeat(depth)}a${")".repeat(depth)}` }), /200/],
  ["depth of a number", 200, (depth) => convert(`let p = ${"(".repeat(depth)}1${")".repeat(depth)}\nplts m\na -> b : x @ p`), /200/],
  ["depth of DOT subgraphs", 200, (depth) => convert(`digraph { ${"{".repeat(depth)} a -> a [label="x/y"] ${"}".repeat(depth)} }`, "dot"), /200/],
  ["clocks", 16, (count) => ({ task: "refusals", source: `timed m\n${numbered(count, (at) => `l${at} -> l${at + 1} : a reset c${at}`)}` }), /16/],
  ["constants of a guard", 1e9, (size) => ({ task: "refusals", source: `timed m\na -> b : x [c < ${size}] reset c` }), /1,000,000,000/],
  ["states of a picture", 250, (count) => ({ task: "figure", as: "svg", source: `kripke m\n${numbered(count, (at) => `s${at}`, " -> ")}` }), /250 states/],
  ["arrows of a picture", 750, (count) => ({ task: "figure", as: "svg", source: `kripke m\n${numbered(count, (at) => `s${at % 250} -> s${(at + Math.floor(at / 250)) % 250}`)}` }), /750 arrows/],
  ["parts of a composition", 1000, (count) => convert(`${numbered(count, (at) => `lts p${at}\ninit a`)}\nlts all\ncompose ${numbered(count, (at) => `p${at}`, ", ")}`), /1,000 parts/],
  ["states of a product of 1,000 parts", 40_000, (count) => quotient(`${numbered(999, (at) => `lts p${at}\ninit a`)}\n${ring("r", count, "x")}lts all\ncompose r, ${numbered(999, (at) => `p${at}`, ", ")}`, "model", "all"), /40,000,000/],
  ["states of a machine with 5,000 inputs", 10_000, (count) => ({ task: "ads", source: `mealy m\n${numbered(count, (at) => `s${at} -> s${(at + 1) % count} : i${at % 5000} / o`)}` }), /50,000,000/],
  ["digits of a number", 300, (digits) => convert(`mdp m\ndiscount 0\na -> b : x reward ${"7".repeat(digits)}`), /300 digits/],
  ["symbols of a formula", 4000, (count) => ({ task: "check", source: "kripke m\ns : {a}", formula: `${"!".repeat(1 - (count % 2))}${numbered(Math.ceil(count / 2), () => "a", " & ")}` }), /4,000 symbols/],
];

for (const [what, limit, request, refusal] of LIMITS) {
  test(`${limit.toLocaleString("en")} ${what}, and one more`, { timeout: 120_000 }, () => {
    assert.ok(engine.run(request(limit)));
    assert.throws(() => engine.run(request(limit + 1)), { name: "InputError", message: refusal });
  });
}
