// My models: rename, duplicate, delete with undo, export and import.

import { button, download, expect, expectAccessible, move, state, test, typeModel } from "./fixtures.js";

const titles = (page) => page.locator(".shelf h3");
const card = (page, name) => page.getByRole("listitem", { name, exact: true });

async function save(page, text) {
  await page.goto("lab/#example=three_rings");
  await typeModel(page, text);
  await expect(state(page, "there")).toBeVisible();
}

async function rename(page, from, to) {
  await button(card(page, from), "Rename").click();
  await page.getByLabel("Title").fill(to);
  await page.keyboard.press("Enter");
}

test("rename, duplicate, delete and undo; then all of it on another computer", async ({ page, browser, site }) => {
  await save(page, "kripke mine\n  here -> there");
  await page.getByRole("link", { name: "My models" }).click();
  await expect(card(page, "mine").locator(".picture")).toContainText("there");
  await rename(page, "mine", "Week <1>");
  await button(card(page, "Week <1>"), "Duplicate").click();
  await button(card(page, "Week <1>"), "Delete").click();
  await expect(titles(page)).toHaveText(["Week <1> (copy)"]);
  await expectAccessible(page);
  await button(page, "Undo").click();
  await expect(titles(page)).toHaveText(["Week <1> (copy)", "Week <1>"]);
  const { name, bytes: buffer } = await download(page, button(page, "Export everything"));

  const other = await browser.newPage({ baseURL: site });
  await save(other, "kripke theirs\n  there -> there");
  await other.goto("models/");
  for (const report of ["Imported 2 items", "left out 2"]) {
    await other.locator("[type=file]").setInputFiles({ name, mimeType: "application/json", buffer });
    await expect(other.getByText(report)).toBeVisible();
  }
  await other.locator("[type=file]").setInputFiles({ name, mimeType: "application/json", buffer: buffer.subarray(0, 90) });
  await expect(other.getByRole("alert")).toContainText("not a whole file");
  await expect(titles(other)).toHaveText(["theirs", "Week <1> (copy)", "Week <1>"]);
  await other.getByRole("link", { name: "Week <1>", exact: true }).click();
  await expect(state(other, "here")).toBeVisible();
  await other.close();
});

test("a lab in another tab undoes neither a rename nor a delete, and loses no edit", async ({ page, context }) => {
  await save(page, "kripke mine\n  here -> there");
  const list = await context.newPage();
  await list.goto("models/");
  await rename(list, "mine", "Lecture");
  await typeModel(page, "kripke other\n  here -> there -> far");
  await expect(state(page, "far")).toBeVisible();
  await expect(titles(list)).toHaveText(["Lecture"]);
  await button(list, "Delete").click();
  await expect(page.locator('[label="Your models"] option')).toHaveCount(0);
  await move(page, () => button(page, "Next").click());
  await expect(titles(list)).toHaveCount(0);
  await typeModel(page, "kripke later\n  here -> there");
  await expect(titles(list)).toHaveText(["later"]);
  await button(list, "Undo").click();
  await expect(titles(list)).toHaveText(["Lecture", "later"]);
});

test("New model opens ready to draw", async ({ page }) => {
  await page.goto("models/");
  await page.getByRole("link", { name: "New model" }).click();
  await expect(button(page, "Draw")).toHaveAttribute("aria-pressed", "true");
  await expect(state(page, "s2")).toBeVisible();
  await page.getByRole("link", { name: "My models" }).click();
  await expect(titles(page)).toHaveText(["my_model"]);
});
