// Sheets for browser tests: built as data, and then used through the pages.

import { button, download, expect } from "./fixtures.js";

/** Its three steps are: not equivalent, equivalent, equivalent. */
export const PAIR = "lts one\n  init x\n  x -> y : tau\n  y -> z : go\nlts other\n  init p\n  p -> q : go";
export const RIGHT_MOVES = ["Not equivalent", "Equivalent", "Equivalent"];
export const ONE_STATE = "lts answer\n  s -> s : tick";

export const comparison = (source = PAIR) => ({ own: { source, activity: "stutter/compare", mode: "do" } });

export const modelling = (goal = {}) => ({
  modelling: { given: "lts secret\n  secret1 -> secret2 -> secret1 : tick", requirements: [{ equivalent: { relation: "strong", holds: true } }], ...goal },
});

export function createSheet(tasks, settings = {}) {
  const questions = tasks.map((task, index) => ({ id: `q${index + 1}`, wording: "", points: 6, task }));
  return { id: 7, title: "Week 1", credit: 50, questions, ...settings };
}

export const getQuestionForm = (page, number) => page.getByRole("region", { name: `Question ${number}`, exact: true });
export const openQuestion = (page, number) => page.getByRole("button", { name: `Question ${number}` }).click();

export async function readLink(page, label = "Link to the sheet") {
  await expect(page.getByLabel(label)).toHaveValue(/#s1\./);
  return page.getByLabel(label).inputValue();
}

/** Opens `sheet` in the lecturer's editor, and returns the students' link. */
export async function publishSheet(page, sheet) {
  await page.goto("teachers/");
  await page.evaluate((json) => localStorage.setItem("discern.v1.sheet.1", json), JSON.stringify(sheet));
  await page.goto("sheets/#sheet.1");
  return readLink(page);
}

export async function signIn(page, name, { hasWork = false } = {}) {
  await page.getByLabel("Your name").fill(name);
  await button(page, "Start").click();
  if (hasWork) await button(page, "Continue my work").click();
  await expect(page.locator(".signed-in b")).toHaveText(name);
}

/** A page in a browser of its own, which accepts every dialog. */
export async function openAsStudent(browser, link, name) {
  const page = await (await browser.newContext()).newPage();
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(link);
  await signIn(page, name);
  return page;
}

/** Opens another link of the sheet, as a student who has begun it. */
export async function reopen(page, link, name) {
  await page.goto("about:blank");
  await page.goto(link);
  await signIn(page, name, { hasWork: true });
}

export const handIn = async (page, label = "Hand in") => (await download(page, button(page, label))).bytes;

export const toUpload = (buffer, name = "answers.json") => ({ name, mimeType: "application/json", buffer });

export async function markFiles(page, ...files) {
  await button(page, "Mark").click();
  await page.locator("[type=file]").last().setInputFiles(files.map((bytes, index) => toUpload(bytes, `${index}.json`)));
}

export const getTotals = (page) => page.locator(".marks tbody td:first-of-type b");
