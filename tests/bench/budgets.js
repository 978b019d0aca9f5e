// How long the default budget lasts: for each search, an input that it should answer or one that exhausts it.

import { BudgetError, load } from "../../dist/engine/index.js";
import { decisionShapes, decisionText, permutationMachine, probabilisticPair, ringMachine, shapes } from "../shapes.js";
import { row } from "./measure.js";

const buildLines = (count, format) => Array.from({ length: count }, (_, index) => format(index)).join("\n");

function buildCases(seed) {
  const oneInputRing = `mealy m\n${buildLines(20_000, (index) => `s${index} -> s${(index + 1) % 20_000} : a / ${index ? 0 : 1}`)}`;
  const buildClockFan = (count) => `timed m\n${buildLines(count, (index) => `s -> t${index} : a [1 <= x${index} <= 2]`)}`;
  const fairness = buildLines(9, (index) => `G F ${"<a> ".repeat(index + 1)}true`).replaceAll("\n", " & ");
  return [
    ["`pds`, one-input ring of 20,000 states", { task: "pds", source: oneInputRing }],
    ["Shortest `ads`, the same", { task: "ads", shortest: true, source: oneInputRing }],
    ["`pds`, 5,000 permuted states", { task: "pds", source: permutationMachine(5000, seed) }],
    ["Shortest `ads`, the same", { task: "ads", shortest: true, source: permutationMachine(5000, seed) }],
    ["Shortest `ads`, ring of 2,000 states", { task: "ads", shortest: true, source: ringMachine(2000) }],
    ["`check`, nine fairness conditions on 100,000 states", { task: "check", format: "aut", source: shapes.random(400_000, seed), formula: `A (${fairness} -> G F <tau> true)` }],
    ["`refusals`, 300 edges on one clock", { task: "refusals", source: `timed m\n${buildLines(300, (index) => `s -> t${index} : a [x >= ${index}]`)}` }],
    ["`refusals`, 5 edges with a clock each", { task: "refusals", source: buildClockFan(5) }],
    ["`refusals`, 12 such edges", { task: "refusals", source: buildClockFan(12) }],
    ["Strong `relate`, 20,000 states", { task: "relate", relation: "strong", implementation: "r", specification: "s", source: probabilisticPair(20_000, seed) }],
    ["`policy`, ring of 10,000 states at discount 0.9999", { task: "policy", source: `mdp m\ndiscount 0.9999\n${buildLines(10_000, (index) => `s${index} -> s${(index + 1) % 10_000} : a reward ${index ? 0 : 1}`)}` }],
    ["`policy`, grid of 100,000 states at 0.9999", { task: "policy", source: decisionText(decisionShapes.grid(100_000, seed), 0.9999) }],
  ];
}

function isAnswered(engine, request) {
  try {
    const { exists, holds, verdict, reachable } = engine.run(request);
    return ![exists, holds, verdict, reachable].includes(null);
  } catch (error) {
    if (error instanceof BudgetError) return false;
    throw error;
  }
}

export async function budgets() {
  const engine = await load();
  row("Search", "Seconds", "Outcome");
  for (const [name, request] of buildCases(Number(process.env.SEED ?? 1))) {
    const start = performance.now();
    const outcome = isAnswered(engine, request) ? "answered" : "exhausted";
    row(name, (performance.now() - start) / 1000, outcome);
  }
}
