// WCAG 2.2 AA by axe, no sideways scrolling, and the keyboard: on a desktop in light, and on a phone in dark.

import { readFileSync, readdirSync } from "node:fs";

import { button, caption, counter, expect, expectAccessible, test } from "./fixtures.js";

const LOOKS = [["light", 1366], ["dark", 360]];
const LESSONS = readdirSync("dist/learn", { recursive: true }).filter((name) => name.endsWith("index.html")).map((name) => `learn/${name.replace("index.html", "")}`);
const PAGES = [
  "", "examples/", "teachers/", "practise/", "model-text/", "models/", "sheets/", ...LESSONS,
  "practise/#exercise=stutter/divergence&level=2&seed=1", "embed/#example=blue&panels=sizes&editable=true",
  "lab/#example=three_rings&step=last&classes=on", "lab/#example=three_ports&without=S1-2.1&step=last",
  `homework/#${readFileSync("tests/version-1/sheet.link", "utf8").trim()}`,
];
const { topics } = JSON.parse(readFileSync(`dist/assets/${readdirSync("dist/assets")[0]}/starters/landscape-.json`))[0][1];

async function expectAccessibleInEachLook(page) {
  for (const [colorScheme, width] of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expectAccessible(page);
  }
}

for (const path of PAGES) {
  test(`/${path.slice(0, 60)}`, async ({ page }) => {
    await page.goto(path);
    await expect(page.locator(".app > .still, .embed .still")).toHaveCount(0);
    if (path.includes("=")) await expect(caption(page)).not.toBeEmpty();
    await expectAccessibleInEachLook(page);
  });
}

async function tabTo(page, target) {
  for (let presses = 0; presses < 120 && !(await target.evaluate((element) => element === document.activeElement)); presses++) await page.keyboard.press("Tab");
  await expect(target).toBeFocused();
}

for (const { activities, examples } of topics) {
  for (const { id } of activities) {
    test(`${id}, by keyboard alone`, async ({ page }) => {
      const example = /values|controller/.test(id) ? "controller" : (examples.find(({ run }) => run.activity === id) ?? examples[0]).id;
      await page.goto(`lab/#example=${example}&activity=${id}`);
      await expect(caption(page)).not.toBeEmpty();
      await expect(caption(page)).toHaveAttribute("aria-live", "polite");
      await page.keyboard.press("End");
      await expect(counter(page)).toHaveText(/Step (\d+) of \1$/);
      for (const picture of await page.locator(".viewport").all()) await expect(picture).toHaveAccessibleName(/^.{8,}\. Plus and minus/);
      await expectAccessibleInEachLook(page);
      if (await button(page, "Do it yourself").isHidden()) return;
      await tabTo(page, button(page, "Do it yourself"));
      await page.keyboard.press("Enter");
      await expect(counter(page)).toHaveText("Step 1 of 1");
      await expectAccessible(page);
      await tabTo(page, page.locator(".turn button:not(form *), .state[role=button]").last());
      await page.keyboard.press("Enter");
      await expect(counter(page)).toHaveText(/^Step 2 /);
    });
  }
}

for (const [colorScheme, width] of LOOKS) {
  test.describe(`${colorScheme}, ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 } });

    test("the editor and the Share dialog", async ({ page }) => {
      await page.goto("lab/#text=kripke m%0Aa -> A");
      await button(page, "Edit model").click();
      await expect(page.locator(".cm-lintRange").first()).toBeVisible();
      await expectAccessible(page);
      await button(page, "Share").click();
      await expect(page.getByLabel("Embed code")).toHaveValue(/#v1/);
      await expectAccessible(page);
    });
  });
}
