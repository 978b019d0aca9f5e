// A sheet's link in the format of version 1, which every later version opens.

import { deflateSync } from "node:zlib";

import { button } from "./fixtures.js";

/** Each of `tasks` is an exercise (with `kind`), a modelling goal (with `given`) or a run. */
export function createSheet(tasks, withholds = false) {
  const createAssignment = (task) => {
    if (task.kind) return { generated: { exercise: task, varies: false } };
    return task.given ? { modelling: task } : { own: task };
  };
  const questions = tasks.map((task) => ({ wording: "", points: 1, task: createAssignment(task) }));
  const sheet = { id: 1, title: "Test", withholds, credit: 50, questions };
  return `s1.${deflateSync(JSON.stringify(sheet)).toString("base64url")}`;
}

export async function openSheet(page, fragment) {
  await page.goto(`homework/#${fragment}`);
  await page.getByLabel("Your name").fill("Student");
  await button(page, "Start").click();
}
