// What version 1 stored opens whole. The files in `tests/version-1` are never regenerated.

import { readFileSync } from "node:fs";

import { button, caption, counter, expect, state, test } from "./fixtures.js";
import { handIn, signIn } from "./sheets.js";

const stored = (name) => readFileSync(`tests/version-1/${name}`, "utf8").trim();

test("a link and an embed @main", async ({ page }) => {
  await page.goto(`lab/#${stored("run.link")}`);
  await expect(caption(page)).toContainText("forms the new block");
  await page.goto(/src="https:\/\/example.org\/discern\/(.*?)"/.exec(stored("embed.html"))[1]);
  await expect(counter(page)).toContainText("Step 2 of");
  await expect(page.locator('[data-panel="partition"]')).toContainText("stuck");
});

async function expectWorkspace(page) {
  await expect(page.locator(".shelf h3")).toHaveText(["light", "Week 1"]);
  await page.getByRole("link", { name: "light" }).click();
  await expect(state(page, "stuck")).toBeVisible();
  await page.goto(`homework/#${stored("sheet.link")}`);
  await signIn(page, "Student A", { hasWork: true });
  await expect(counter(page)).toHaveText("Step 6 of 6");
  await page.goto("sheets/");
  await page.getByRole("link", { name: "Week 1" }).click();
  await button(page, "Mark").click();
  await page.locator("[type=file]").last().setInputFiles("tests/version-1/hand-in.json");
  await expect(page.locator(".marks td").first()).toHaveText("8.67");
}

test("an exported workspace, and a handed-in file @main", async ({ page }) => {
  await page.goto("models/");
  await page.locator("[type=file]").setInputFiles("tests/version-1/workspace.json");
  await expectWorkspace(page);
});

test("the same in the browser's storage", async ({ page }) => {
  await page.goto("");
  await page.evaluate((items) => Object.entries(items).forEach(([key, value]) => localStorage.setItem(`discern.v1.${key}`, JSON.stringify(value))), JSON.parse(stored("workspace.json")).items);
  await page.goto("models/");
  await expectWorkspace(page);
  await page.goto(`homework/#${stored("sheet.link")}`);
  await signIn(page, "Student A", { hasWork: true });
  expect(JSON.parse(await handIn(page, "Download the file again")).answers).toHaveLength(4);
});
