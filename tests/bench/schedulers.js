// The implementation relations, and a class with more interleavings than could be listed.

import { readFileSync } from "node:fs";

import { load } from "../../dist/engine/index.js";
import { probabilisticPair } from "../shapes.js";
import { row, timed } from "./measure.js";

/** Two ports that each give `count` outputs, in any order. */
function diamond(count) {
  const lines = ["piots s", "port 1 : !a", "port 2 : !b", "init q0_0"];
  for (let a = 0; a <= count; a++) {
    for (let b = 0; b <= count; b++) {
      const odds = a < count && b < count ? "1/2" : "1";
      if (a < count) lines.push(`q${a}_${b} -> q${a + 1}_${b} : !a @ ${odds}`);
      if (b < count) lines.push(`q${a}_${b} -> q${a}_${b + 1} : !b @ ${odds}`);
    }
  }
  return `${lines.join("\n")}\nscheduler idle\ninit g`;
}

export async function schedulers() {
  const engine = await load();
  const relate = (name, source, relation, [implementation, specification] = "rs") => {
    const run = () => engine.run({ task: "relate", source, implementation, specification, relation, depth: 4 });
    row(name, relation, String(run().verdict), timed(run));
  };
  row("Systems", "Relation", "Verdict", "Time");
  for (const states of [200, 400]) relate(`${states} and ${2 * states} states`, probabilisticPair(states), "strong");
  for (const name of ["weak", "mutual"]) {
    const source = readFileSync(`public/examples/schedulers/${name}.model`);
    for (const sides of ["rs", "sr"]) for (const power of ["deterministic", "probabilistic"]) relate(`${name}, ${sides}`, source, `weak-${power}`, sides);
  }
  row("One class, outputs a port", "Time");
  for (const count of [30, 100]) row(String(count), timed(() => engine.run({ task: "apply", source: diamond(count) })));
}
