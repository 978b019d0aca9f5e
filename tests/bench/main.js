// ./x bench [quotients] [formulas] [machines] [schedulers] [policies] [zones] [budgets] [tasks] [responding] [sheets] [files] [memory] [loading] [experiment] [paper]: times the engine through the JS package and through the page.

import { chromium } from "@playwright/test";

import { load } from "../../dist/engine/index.js";
import { launchOptions } from "../browsers.js";
import { serveSite } from "../serve.js";
import { permutationMachine, ringMachine, shapes } from "../shapes.js";
import { budgets } from "./budgets.js";
import { alone, inFile, row, timed } from "./measure.js";
import { files, loading, memory, responding } from "./page.js";
import { policies } from "./policies.js";
import { quotients } from "./quotients.js";
import { schedulers } from "./schedulers.js";
import { sheets } from "./sheets.js";
import { tasks } from "./tasks.js";
import { zones } from "./timed.js";

/** Every part of a formula is checked. With `false` in front, the answer need not list a million states. */
async function formulas() {
  const engine = await load();
  const all = ["false", "false & AG (<a> true -> AF <tau> true) & EF EG !<a> true", "false & A (G F <a> true -> G F <tau> true)"];
  row("Shape", "States", "Reading", "CTL", "LTL");
  for (const [name, degree] of [["random", 4], ["a·τ chain", 1]]) {
    for (const states of [10_000, 100_000, 1_000_000]) {
      const source = shapes[name](states * degree);
      row(name, states.toLocaleString("en"), ...all.map((formula) => timed(() => engine.run({ task: "check", format: "aut", source, formula, budget: 10 }))));
    }
  }
}

async function machines() {
  row("ADS", "States", "Time", "Memory, MB");
  for (const [name, shape, sizes] of [["permutations", permutationMachine, [10_000, 100_000, 1_000_000]], ["ring", ringMachine, [500, 5_000]]]) {
    for (const states of sizes) {
      const [time, memory] = await inFile(shape(states), (file) => alone({ task: "ads" }, file));
      row(name, states.toLocaleString("en"), time, memory / 1e6);
    }
  }
}

async function experiments(...settings) {
  const [site, browser] = [await serveSite(), await chromium.launch(launchOptions)];
  row("Experiment in a tab", "Seconds");
  for (const setting of settings) {
    const [tab, start] = [await browser.newPage(), performance.now()];
    await tab.goto(`${site.url}lab/#example=m1&activity=sequences/experiment&${setting}`);
    await tab.getByText("100% done").waitFor({ timeout: 0 });
    row(setting, (performance.now() - start) / 1000);
    await tab.close();
  }
  await browser.close();
  site.close();
}

const parts = {
  quotients,
  formulas,
  machines,
  schedulers,
  policies,
  zones,
  budgets,
  tasks,
  responding,
  sheets,
  files,
  memory,
  loading,
  experiment: () => experiments("size=100000", "size=100000&sampler=rejection"),
  paper: () => experiments("size=2000000"),
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
