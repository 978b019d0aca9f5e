// Problem sheets of generated exercises of every kind: the editor, the student's page and marking.

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { chromium } from "@playwright/test";

import { load } from "../../dist/engine/index.js";
import { launchOptions } from "../browsers.js";
import { serveSite } from "../serve.js";
import { median, row, timed } from "./measure.js";
import { catalogue } from "./page.js";

/** The first question has buttons for answers. Every other one varies with the student's name. */
function createSheet(questionCount) {
  const kinds = ["stutter/compare", ...catalogue().topics.flatMap((topic) => topic.exercises.map(({ id }) => id))];
  const createQuestion = (_, index) => ({
    id: `q${index}`,
    wording: "",
    points: 1,
    task: { generated: { exercise: { kind: kinds[index % kinds.length], level: 2, seed: index }, varies: index % 2 === 1 } },
  });
  return { id: 1, title: "Sheet", credit: 50, questions: Array.from({ length: questionCount }, createQuestion) };
}

async function measure(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function waitForLink(page, title) {
  for (;;) {
    const link = await page.getByLabel("Link to the sheet").inputValue();
    const payload = link.split("#s1.")[1];
    if (payload && JSON.parse(inflateSync(Buffer.from(payload, "base64url"))).title === title) return link;
  }
}

async function measureEditor(page, sheet) {
  await page.goto("teachers/");
  await page.evaluate((json) => localStorage.setItem("discern.v1.sheet.1", json), JSON.stringify(sheet));
  const opening = await measure(() => page.goto("sheets/#sheet.1").then(() => waitForLink(page, sheet.title)));
  await page.locator(".preview .plates").nth(sheet.questions.length - 1).waitFor({ state: "attached" });
  await page.getByLabel("Title").clear();
  await page.getByLabel("Title").pressSequentially("Corrected");
  const update = await measure(() => waitForLink(page, "Corrected"));
  return { opening, update, link: await waitForLink(page, "Corrected") };
}

async function measureStudent(page, link) {
  await page.goto(link);
  await page.getByLabel("Your name").fill("Student");
  const start = await measure(() => page.getByRole("button", { name: "Start" }).click().then(() => page.locator(".turn button").first().waitFor()));
  const moves = [];
  for (let step = 2; step <= 6; step++) {
    await page.waitForTimeout(600);
    moves.push(await page.evaluate(async () => {
      const changed = new Promise((resolve) => new MutationObserver(resolve).observe(document.querySelector(".counter"), { characterData: true, childList: true, subtree: true }));
      const before = performance.now();
      [...document.querySelectorAll(".turn button")].find((button) => button.textContent === "Hint").click();
      await changed;
      return performance.now() - before;
    }));
  }
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Hand in" }).click()]);
  return { start, move: median(moves), source: readFileSync(await file.path(), "utf8") };
}

export async function sheets() {
  const site = await serveSite();
  const browser = await chromium.launch(launchOptions);
  const engine = await load();
  row("Questions", "Opening the editor", "Link after typing", "Signing in", "A move", "`mark`, a file");
  for (const questionCount of [5, 23, 100]) {
    const page = await browser.newPage({ baseURL: site.url });
    const { opening, update, link } = await measureEditor(page, createSheet(questionCount));
    const { start, move, source } = await measureStudent(page, link);
    let studentCount = 0;
    const marking = timed(() => engine.run({ task: "mark", sheet: link, source: source.replace("Student", `Student ${++studentCount}`) }));
    row(String(questionCount), opening, update, start, move, marking);
    await page.close();
  }
  await browser.close();
  site.close();
}
