// The tasks for n-port automata and MDPs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { load } from "../../dist/engine/index.js";
import { ODDS, decisionShapes, decisionText } from "../shapes.js";

const engine = await load();

test("a large model's values satisfy Bellman's equation", () => {
  for (const shape of Object.values(decisionShapes)) {
    const rows = shape(2500);
    const { values, policy } = engine.run({ task: "policy", source: decisionText(rows, 0.95), epsilon: 1e-8 });
    rows.forEach((row, state) => {
      const worths = row.map(([reward, targets]) => targets.reduce((sum, target, at) => sum + 0.95 * ODDS[at] * values[`s${target}`], reward));
      assert.ok(Math.abs(Math.max(...worths) - values[`s${state}`]) < 2e-8);
      assert.ok(Math.max(...worths) - worths[policy[`s${state}`].slice(1)] < 2e-8);
    });
  }
});

test("with discount 1, a long slippery chain has its expected length, or no answer", () => {
  const lines = Array.from({ length: 3000 }, (_, at) => `s${at} -> s${at + 1} : go @ 0.75 reward -1\ns${at} -> s${Math.max(at - 1, 0)} : go @ 0.25 reward -1\ns${at} -> s0 : home reward -1`);
  const solve = (budget) => engine.run({ task: "policy", source: `mdp m\ninit s0\ndiscount 1\n${lines.join("\n")}`, epsilon: 1e-4, budget });
  assert.ok(Math.abs(solve(1).values.s0 + 5999) < 1e-4);
  assert.throws(() => solve(0.0001), { name: "BudgetError", message: /budget ran out/ });
});

test("a long ring is solved at a discount close to 1", () => {
  const lines = Array.from({ length: 5000 }, (_, state) => `s${state} -> s${(state + 1) % 5000} : go reward 10`);
  const { values } = engine.run({ task: "policy", source: `mdp m\ndiscount 0.9999\n${lines.join("\n")}` });
  assert.ok(Math.abs(values.s0 - 100_000) <= 1e-6);
});

test("a policy comes with its probability of reaching a fault state", () => {
  const source = "mdp m\ns -> t : a @ 3/4\ns -> u : a @ 1/4";
  assert.equal(engine.run({ task: "policy", source }).faultProbability, undefined);
  assert.equal(engine.run({ task: "policy", source: `${source}\nfault u` }).faultProbability, 0.25);
});

test("bad input has a place", () => {
  assert.throws(() => engine.run({ task: "policy", source: "mdp m\ndiscount 2\na -> b : go" }), { line: 2 });
  assert.throws(() => engine.run({ task: "local-sequences", source: "npa m\nport 1 : !a\ninit s\ns -> t : !a\npath s t s" }), { line: 5 });
});
