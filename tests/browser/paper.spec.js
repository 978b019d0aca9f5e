// A printed question holds all that its answer needs.

import { button, expect, expectAccessible, test } from "./fixtures.js";
import { createSheet } from "./sheet-link.js";

async function printSheet(page, tasks) {
  await page.goto("sheets/");
  await page.getByLabel("The sheet's link").fill(createSheet(tasks));
  await button(page, "Open").click();
  await expect(page.getByRole("region", { name: "Question 5" })).toContainText("cannot be answered on paper");
  await button(page, "Print").click();
  await page.getByLabel("With solutions").check();
  await expect(page.locator(".paper .solution").first()).toBeVisible();
  return page.locator(".paper section");
}

test("a printed sheet gives what each question needs, or says that it cannot", async ({ page }) => {
  const sections = await printSheet(page, [
    { given: "lts given\n  a -> a : tick", requirements: [{ "most-states": 1 }], start: "lts draft\n  idle -> busy : tick" },
    { kind: "coordination/bellman", level: 1, seed: 1 },
    { kind: "stutter/relation", level: 1, seed: 1 },
    { kind: "sequences/guess", level: 1, seed: 1 },
    { source: "npa m\n  port 1 : !a ?x\n  s -> t : !a\n  t -> s : ?x", activity: "coordination/global" },
  ]);
  const [modelling, bellman, relation, guess, freePlay] = [0, 1, 2, 3, 4].map((index) => sections.nth(index));
  await expect(modelling).toContainText("Draw a labelled transition system, beginning with the starting model.");
  await expect(modelling.locator('.asked [data-name="idle"]')).toBeVisible();
  await expect(bellman.locator(".edge text")).toHaveCount(5);
  await expect(bellman.locator(".parts li")).toHaveCount(3);
  await expect(relation.locator(".solution")).toContainText(/The related states are \{.+\}/);
  await expect(guess).toContainText("The machine has been started in");
  await expect(freePlay).toContainText("This question cannot be answered on paper.");
  await expect(freePlay.locator(".solution")).toHaveCount(0);
  await expectAccessible(page);
});
