// A move belongs to the prompt that it was made on.

import { mkdirSync, writeFileSync } from "node:fs";

import { serve } from "../serve.js";
import { button, caption, counter, expect, move, pick, press, state, test } from "./fixtures.js";
import { createSheet, openSheet } from "./sheet-link.js";

const VALID = "exercise=sequences/valid&level=2&seed=1";
const PROBABILITY = "exercise=schedulers/probability&level=2&seed=1";
const BELLMAN = "exercise=coordination/bellman&level=1&seed=1";
const answerField = (scope) => scope.getByLabel("Your answer");

async function getCentre(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** A double click that is slow enough for the next prompt to arrive between its halves. */
async function doubleClickAcrossFrame(page, locator) {
  await page.mouse.move(...(await getCentre(locator)));
  const clickOnce = async (clickCount) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await move(page, () => clickOnce(1));
  await clickOnce(2);
}

/** Gives every event the same time stamp, so that a gesture does not depend on this machine's speed. */
const freezeEventTime = (page) =>
  page.addInitScript(() => Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.eventTime ?? 0 }));
const advanceEventTime = (page) => page.evaluate(() => (window.eventTime = (window.eventTime ?? 0) + 2000));

/** Asks for a hint, which queues behind any stray move, and then counts the steps. */
async function expectMoveCount(page, moveCount) {
  await press(page, "Hint");
  await expect(caption(page)).toContainText("Hint");
  await expect(counter(page)).toHaveText(`Step ${moveCount + 2} of ${moveCount + 2}`);
}

const PAGES = {
  practice: (page) => page.goto(`practise/#${VALID}`),
  "the lab": (page) => page.goto(`lab/#${VALID}`),
  "a widget": (page) => page.goto(`embed/#${VALID}`),
  "a sheet": (page) => openSheet(page, createSheet([{ kind: "sequences/valid", level: 2, seed: 1 }])),
};

// Not in Firefox, whose driver gives every click a count of 1.
for (const [name, open] of Object.entries(PAGES)) {
  test(`in ${name}, a double click is one move and the next click is another`, async ({ page }) => {
    await open(page);
    await doubleClickAcrossFrame(page, button(page, "Valid"));
    await press(page, "Valid");
    await move(page, () => button(page, "No: undefined").dblclick());
    await expectMoveCount(page, 3);
  });
}

test("a second move before the frame of the first is ignored", async ({ page }) => {
  await page.goto(`lab/#${VALID}`);
  await expect(button(page, "Valid")).toBeVisible();
  const clickValidThenHint = () => {
    const buttons = [...document.querySelectorAll(".turn button")];
    for (const label of ["Valid", "Hint"]) buttons.find((element) => element.textContent === label).click();
  };
  await move(page, () => page.evaluate(clickValidThenHint));
  await expect(caption(page)).not.toContainText("Hint");
  await expectMoveCount(page, 1);
});

for (const key of ["Enter", "Space"]) {
  test(`a held or doubled ${key} is one move`, async ({ page }) => {
    await freezeEventTime(page);
    await page.goto(`lab/#${VALID}`);
    await button(page, "Valid").focus();
    await move(page, () => page.keyboard.press(key));
    await page.keyboard.press(key);
    await advanceEventTime(page);
    await move(page, async () => {
      await page.keyboard.down(key);
      if (key === "Space") await page.keyboard.up(key);
    });
    if (key === "Enter") {
      await advanceEventTime(page);
      await page.keyboard.down(key);
      await page.keyboard.up(key);
    }
    await expectMoveCount(page, 2);
  });
}

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a double tap is one move, and a later tap is another", async ({ page }) => {
    await freezeEventTime(page);
    await page.goto(`lab/#${VALID}`);
    const centre = await getCentre(button(page, "Valid"));
    await move(page, () => page.touchscreen.tap(...centre));
    await page.touchscreen.tap(...centre);
    await expectMoveCount(page, 1);
    await advanceEventTime(page);
    await move(page, () => button(page, "Valid").tap());
  });
});

test("a double click on a state picks it once, and selects and deselects in a selection", async ({ page }) => {
  await freezeEventTime(page);
  await page.goto("lab/#example=three_rings&mode=do");
  const selected = page.locator('[aria-checked="true"]');
  await pick(page, "s1");
  await doubleClickAcrossFrame(page, state(page, "u1"));
  await expect(button(page, "There are none")).toBeVisible();
  await state(page, "s2").dblclick();
  await state(page, "s1").click();
  await expect(selected).toHaveCount(1);

  await doubleClickAcrossFrame(page, button(page, "Check 1 selected"));
  await expect(caption(page)).toContainText("Not quite");
  await expectMoveCount(page, 3);
  await expect(selected).toHaveCount(1);
});

test("a typed answer stays after a mistake, and is cleared for the next step and exercise", async ({ page }) => {
  await freezeEventTime(page);
  await page.goto(`practise/#${BELLMAN}`);
  await answerField(page).fill("1000");
  await move(page, () => answerField(page).press("Enter"));
  await answerField(page).press("Enter");
  await expectMoveCount(page, 1);
  await expect(answerField(page)).toHaveValue("1000");

  await press(page, "Hint");
  const working = (await caption(page).textContent()).split("= ")[1];
  await answerField(page).fill(working.replace(/\.$/, "").replaceAll("·", "*").replaceAll("−", "-"));
  await move(page, () => answerField(page).press("Enter"));
  await expect(caption(page)).toContainText("Right");
  await expect(answerField(page)).toHaveValue("");
  await expect(answerField(page)).toBeFocused();

  await answerField(page).fill("2000");
  await button(page, "Another one").click();
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await expect(answerField(page)).toHaveValue("");
});

test("with feedback withheld, an answer is cleared for the next step and for an identical prompt", async ({ page }) => {
  const text = "mdp m\n  init s\n  s -> t : go reward 1\n  t -> u : go reward 2";
  const run = { source: text, activity: "coordination/values", options: { task: "update" } };
  const formula = { source: "kripke m\n  a : {p}\n  a -> b -> b", activity: "stutter/formulas", options: { formula: "EF p & EX p" } };
  await openSheet(page, createSheet([run, { ...run, options: { ...run.options, budget: "3" } }, formula], true));
  await answerField(page).fill("7");
  await page.getByRole("button", { name: "Question 2" }).click();
  await expect(answerField(page)).toHaveValue("");
  await answerField(page).fill("8");
  await press(page, "Check");
  await expect(caption(page)).toHaveText("Recorded: 8. Here is the next.");
  await expect(answerField(page)).toHaveValue("");

  await page.getByRole("button", { name: "Question 3" }).click();
  await state(page, "b").click();
  await press(page, "Check 1 selected");
  await expect(button(page, "There are none")).toBeVisible();
});

test("Check works in a frame that is sandboxed without allow-forms @main", async ({ page, site }, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const frame = `<iframe sandbox="allow-scripts allow-same-origin" src="${site}embed/#${PROBABILITY}" width="900" height="700"></iframe>`;
  writeFileSync(info.outputPath("index.html"), `<!doctype html>${frame}`);
  const { url, close } = await serve(info.outputDir);
  await page.goto(url);
  const widget = page.frameLocator("iframe");
  await button(widget, "Check").click();
  await answerField(widget).fill("2");
  await press(widget, "Check");
  await expect(caption(widget)).toContainText("between 0 and 1");
  await answerField(widget).fill("7/12");
  await move(widget, () => answerField(widget).press("Enter"));
  await expect(caption(widget)).toContainText("Right");
  await expect(counter(widget)).toHaveText("Step 3 of 3");
  close();
});

test("the Game offers parallel transitions as one move, and keeps Start again", async ({ page }) => {
  const text = encodeURIComponent("kripke m\ns -> u : a, b\nt -> v : a, b\nu, v : {p}");
  await page.goto(`lab/#activity=stutter/game&mode=do&first=s&second=t&text=${text}`);
  const labels = page.locator(".turn button");
  for (let round = 0; round < 2; round++) {
    await press(page, "Attack");
    await expect(labels).toHaveText(["s → u", "t → v", "Start again", "Hint", "Show solution"]);
    await press(page, "Start again");
  }
});
