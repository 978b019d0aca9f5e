// Solving an MDP, beside Storm in the same run. Loading is left out for both.

import { execFileSync } from "node:child_process";

import { ODDS, decisionShapes, decisionText } from "../shapes.js";
import { Engine, init } from "./core.js";
import { median, row } from "./measure.js";

/** The engine reports when it starts to solve, and when it starts to write its answer. */
function solve(source) {
  const [marks, start] = [[], performance.now()];
  const answer = new Engine().run(JSON.stringify({ task: "policy", epsilon: 1e-6 }), source, (event) => /Solving|Writing/.test(event) && marks.push(performance.now()));
  const { values } = JSON.parse(new TextDecoder().decode(answer));
  return { solving: marks[1] - marks[0], whole: performance.now() - start, value: values.s0 };
}

export async function policies() {
  await init();
  row("MDP", "Solving", "Storm", "Ratio", "With reading and writing", "Difference in V(s0)");
  for (const [name, shape] of Object.entries(decisionShapes)) {
    const rows = shape(100_000, Number(process.env.SEED ?? 1));
    const source = Buffer.from(decisionText(rows, 0.95));
    const runs = [0, 1, 2].map(() => solve(source));
    const printed = execFileSync(process.env.STORM_PYTHON, ["tests/bench/storm.py"], { input: JSON.stringify([rows, ODDS]), encoding: "utf8" });
    const [[storm, value], own] = [JSON.parse(printed.trim().split("\n").at(-1)), median(runs.map((run) => run.solving))];
    row(name, own, storm, storm / own, median(runs.map((run) => run.whole)), Math.abs(value - runs[0].value).toExponential(0));
  }
}
