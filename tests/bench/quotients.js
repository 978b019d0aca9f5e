// From the bytes of an .aut file to its quotient, beside merc. Each run is a fresh process.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

import { shapes } from "../shapes.js";
import { alone, inFile, row } from "./measure.js";

const EQUIVALENCES = ["strong", "stutter", "stutter-div"];
const SIZES = (process.env.SIZES ?? "1200000,12000000").split(",").map(Number);
/** merc is stopped once it has taken this many times as long, and its ratio then counts as that. */
const PATIENCE = 5;

function merc(equivalence, file, ours) {
  const { stdout, error } = spawnSync(process.env.MERC, [equivalence, file], { encoding: "utf8", timeout: Math.ceil(PATIENCE * ours) + 500 });
  return error?.code === "ETIMEDOUT" ? [PATIENCE * ours] : JSON.parse(stdout);
}

export async function quotients() {
  const ratios = EQUIVALENCES.map(() => []);
  row("Shape", "Transitions", ...EQUIVALENCES.map((name) => `${name}: ours, merc`), "Memory, % of the aim");
  for (const [name, shape] of Object.entries(shapes).filter(([name]) => name.match(process.env.SHAPES))) {
    for (const size of SIZES) {
      const source = shape(size, Number(process.env.SEED ?? 1));
      const [, transitions, states] = /,(\d+),(\d+)/.exec(source.subarray(0, 60)).map(Number);
      let share = 0;
      const cells = await inFile(source, (file) =>
        EQUIVALENCES.map((equivalence, index) => {
          const [time, memory, blocks] = alone({ task: "quotient", format: "aut", equivalence }, file);
          const [peer, expected] = merc(equivalence, file, time);
          assert.equal(blocks, expected ?? blocks, `${name}, ${equivalence}`);
          share = Math.max(share, (memory - source.length) / (20 * transitions + 64 * states));
          ratios[index].push(peer / time);
          return `${time.toFixed(0)}, ${expected === undefined ? "stopped" : peer.toFixed(0)}`;
        }),
      );
      row(name, transitions.toLocaleString("en"), ...cells, 100 * share);
    }
  }
  const mean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
  row("Geometric mean, and least ratio", "", ...ratios.map((values) => `${mean(values).toFixed(1)}, ${Math.min(...values).toFixed(1)}`), "");
}
