// The readers, writers and small tasks, each on an input and on one ten times its size.

import { load } from "../../dist/engine/index.js";
import { decisionShapes, decisionText, permutationMachine, shapes, timedText } from "../shapes.js";
import { row, timed } from "./measure.js";

/** A test sequence of `hops` hops that changes its port at each. */
function relay(hops) {
  const lines = Array.from({ length: hops }, (_, at) => `s${at} -> s${at + 1} : ${["!a", "?y", "!b", "?x"][at % 4]}`);
  return `npa m\nport 1 : !a ?x\nport 2 : !b ?y\ninit s0\n${lines.join("\n")}\npath ${Array.from({ length: hops + 1 }, (_, at) => `s${at}`).join(" ")}`;
}

export async function tasks() {
  const [engine, seed] = [await load(), Number(process.env.SEED ?? 1)];
  const convert = (source, format, to) => engine.run({ task: "convert", source, format, to }).text;
  const lts = (size) => shapes.random(size, seed);
  const machine = (size) => permutationMachine(size / 5, seed);
  const cases = [
    ["`.aut` to model text", 100_000, (size) => ({ task: "convert", source: lts(size), format: "aut", to: "model" })],
    ["`lts` to `.aut`", 100_000, (size) => ({ task: "convert", source: convert(lts(size), "aut", "model"), to: "aut" })],
    ["`mealy` to KISS2", 100_000, (size) => ({ task: "convert", source: machine(size), to: "kiss2" })],
    ["KISS2 to DOT", 100_000, (size) => ({ task: "convert", source: convert(machine(size), "model", "kiss2"), format: "kiss2", to: "dot" })],
    ["DOT to model text", 100_000, (size) => ({ task: "convert", source: convert(machine(size), "model", "dot"), format: "dot", to: "model" })],
    ["`mdp` to model text", 120_000, (size) => ({ task: "convert", source: decisionText(decisionShapes.random(size / 12, seed), 0.9), to: "model" })],
    ["`timed` to DOT", 20_000, (size) => ({ task: "convert", source: timedText("t", size / 2, 1, seed), to: "dot" })],
    ["`pds`, greedily", 100, (size) => ({ task: "pds", source: machine(size), greedy: true })],
    ["`local-sequences`", 20, (size) => ({ task: "local-sequences", source: relay(size) })],
    ...["svg", "tikz"].map((as) => [`\`figure\` as ${as}`, 40, (size) => ({ task: "figure", source: lts(size), format: "aut", as })]),
  ];
  row("Task", "Transitions", "Time", "Ten times as many");
  for (const [name, size, request] of cases) {
    const times = [size, 10 * size].map(request).map((made) => ({ ...made, source: Buffer.from(made.source) }));
    row(name, size.toLocaleString("en"), ...times.map((made) => timed(() => engine.run(made))));
  }
}
