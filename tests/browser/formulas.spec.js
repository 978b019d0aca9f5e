// Formulas, reasons and the game.

import { button, caption, expect, mark, move, press, state, test } from "./fixtures.js";

test("a typed formula is shown back, and its parts point into the model", async ({ page }) => {
  await page.goto("lab/#example=expansion");
  await button(page, "Formulas").click();
  const type = (text) => page.getByRole("textbox", { name: "Formula" }).fill(text).then(() => page.keyboard.press("Enter"));
  await type("E a U b");
  await expect(caption(page)).toContainText("at character 1: A quantifier needs a path formula");
  await type("<> !a");
  await expect(caption(page)).toContainText("reads as AF ¬a");
  await state(page, "part 2").hover();
  await expect(page.locator("[data-pointed]")).toHaveText([/s1/, /u/]);
  await move(page, () => state(page, "part 2").click());
  await expect(caption(page)).toContainText("AF ¬a holds in s1 and u");
});

test("a reason leads to its split", async ({ page }) => {
  await page.goto("lab/#example=three_rings&activity=stutter/why&equivalence=stutter");
  await expect(caption(page)).toContainText("as the checker confirms");
  await button(page, "See the split that made it").click();
  await expect(button(page, "Refine")).toHaveAttribute("aria-pressed", "true");
});

test("by hand: mark where a formula holds, lose the game and win it", async ({ page }) => {
  await page.goto("lab/#example=expansion&activity=stutter/formulas&formula=EG a&mode=do");
  await mark(page, "s2", "s3");
  await expect(caption(page)).toContainText("You left out s0");
  await page.goto("lab/#example=expansion&activity=stutter/game&first=s1&second=s2&mode=do");
  await expect(caption(page)).toContainText("The attacker says");
  await press(page, "Defend");
  await expect(caption(page)).toContainText("Not quite");
  await press(page, "Attack", "spin in s2");
  await expect(caption(page)).toContainText("Right Attacker: spin in s2. s1 has no answer");
});

test("a long counterexample is listed whole, page by page", async ({ page }) => {
  const chain = Array.from({ length: 300 }, (_, index) => `s${index}`).join(" -> ");
  const text = encodeURIComponent(`lts m\n${chain} : a`);
  await page.goto(`lab/#activity=stutter/formulas&formula=${encodeURIComponent("[true*] <-> tt")}&step=verdict&text=${text}`);
  await expect(caption(page)).toContainText("The table lists the whole path");
  await expect(page.getByText("rows 1 to 250 of 300")).toBeVisible();
  await page.getByLabel("List from row").fill("251");
  await expect(page.getByText("rows 251 to 300 of 300")).toBeVisible();
});
