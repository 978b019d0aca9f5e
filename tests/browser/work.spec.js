// Saved work, links and the browser's Back.

import { button, caption, counter, expect, move, pick, state, test, typeModel } from "./fixtures.js";

const MINE = "kripke mine\n  init here\n  here -> there";
const picker = (page) => page.getByLabel("Example or saved model");

test("work survives a reload, even with the text broken @main", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  await page.reload();
  await expect(state(page, "there")).toBeVisible();
  await typeModel(page, `${MINE} ->`);
  await expect(page).toHaveURL(/#v1\./);
  await page.reload();
  await button(page, "Edit model").click();
  await expect(page.getByRole("textbox", { name: "Model text" })).toContainText("here -> there ->");
  await expect(page.locator('[label="Your models"] option')).toHaveText(["mine"]);
});

test("neither an example nor a link overwrites saved work", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  await page.goto("lab/#text=kripke theirs%0Ax -> y");
  await move(page, () => button(page, "Next").click());
  await page.goto("");
  await page.goto("lab/");
  await expect(state(page, "there")).toBeVisible();
  await picker(page).selectOption("lasso");
  await typeModel(page, "kripke second\n  z -> z");
  await expect(state(page, "z")).toBeVisible();
  await picker(page).selectOption({ label: "mine" });
  await expect(state(page, "there")).toBeVisible();
});

test("a new model opens in the editor, and is saved", async ({ page }) => {
  await page.goto("lab/");
  await picker(page).selectOption({ label: "New model…" });
  await expect(page.getByRole("textbox", { name: "Model text" })).toContainText("kripke my_model");
  await expect(picker(page).locator(":checked")).toHaveText("my_model");
});

test("two tabs that edit one model both keep their text", async ({ page, context }) => {
  await page.goto("lab/");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  const other = await context.newPage();
  await other.goto("lab/");
  await typeModel(other, `${MINE} -> second`);
  await expect(state(other, "second")).toBeVisible();
  await typeModel(page, `${MINE} -> first`);
  await expect(page.locator('[label="Your models"] option')).toHaveText(["mine (2)", "mine"]);
  await picker(page).selectOption({ label: "mine" });
  await expect(state(page, "second")).toBeVisible();
});

test("a shared link restores model, activity, options, choices and step", async ({ page, browser }) => {
  await page.goto("lab/#example=blue&activity=stutter/refine");
  await page.getByLabel("Bisimulation").selectOption("strong");
  await button(page, "Do it yourself").click();
  await pick(page, "s0");
  await pick(page, "u");
  await move(page, () => button(page, "Back").click());
  await button(page, "Share").click();
  const other = await browser.newPage();
  await other.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(counter(other)).toHaveText("Step 2 of 3");
  await expect(caption(other)).toHaveText(await caption(page).textContent());
  await expect(other.getByLabel("Bisimulation")).toHaveValue("strong");
  await other.close();
});

test("the browser's Back undoes a move and a change of activity", async ({ page }) => {
  await page.goto("lab/#example=three_rings&step=4");
  await expect(page).toHaveURL(/#v1\./);
  await button(page, "Divergence").click();
  await expect(caption(page)).toContainText("stutter cycle");
  await button(page, "Do it yourself").click();
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await move(page, () => button(page, "Hint").click());
  await page.goBack();
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await page.goBack();
  await page.goBack();
  await expect(counter(page)).toHaveText("Step 4 of 16");
  await page.goForward();
  await expect(button(page, "Divergence")).toHaveAttribute("aria-pressed", "true");
});

test("a link that was cut short says so, over a working lab", async ({ page }) => {
  await page.goto("lab/#v1.eJyrVkpUslIy");
  await expect(page.getByRole("alert")).toContainText("cut short");
  await expect(counter(page)).toHaveText("Step 1 of 16");
});

test("where storage is blocked, the lab works and says that it cannot save", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => Reflect.apply(Storage, null, []) }));
  await page.goto("lab/");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("not saved");
});

test("work saved by version 1 opens", async ({ page }) => {
  await page.addInitScript(() => {
    const run = { source: "kripke old\n  init a\n  a -> b", format: "model", activity: "stutter/quotient", mode: "watch", options: {}, choices: [] };
    localStorage.setItem("discern.v1.model.1798906234000.1", JSON.stringify({ title: "old", link: { run, step: 2 } }));
    localStorage.setItem("discern.v1.current", '"model.1798906234000.1"');
  });
  await page.goto("lab/");
  await expect(counter(page)).toHaveText("Step 3 of 7");
  await expect(picker(page).locator(":checked")).toHaveText("old");
});
