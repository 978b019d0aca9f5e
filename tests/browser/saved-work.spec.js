// Only the user's own change overwrites saved options and moves, and navigation loses none.

import { button, caption, counter, download, expect, expectAccessible, move, press, test } from "./fixtures.js";
import { enterText, getFormulaField, getMenu, getPicker, getSavedTitles, installIdleTracking, openFile, reloadLab, selectTab, setModelText, waitUntilIdle } from "./lab-actions.js";

const ABP = 'des (0,3,3)\n(0,"send",1)\n(1,"ack",2)\n(2,"tau",0)\n';
const FORMULA = "EF <send> true";
const TWO_MODELS = "kripke a\n  s -> t -> u\n  u : {p}\nkripke b\n  x -> y -> z\n  z : {p}";

test.beforeEach(({ context }) => installIdleTracking(context));

/** Returns the address from before the silent label and the formula were entered. */
async function prepareAbp(page) {
  await page.goto("lab/");
  await openFile(page, "abp.aut", ABP);
  await selectTab(page, "Formulas");
  const initialUrl = page.url();
  await page.getByText("Silent labels: tau").click();
  await page.getByRole("checkbox", { name: "ack" }).check();
  await enterText(getFormulaField(page), FORMULA);
  return initialUrl;
}

async function expectSavedAbp(page) {
  await page.goto("models/");
  await expect(page.locator(".shelf h3")).toHaveText(["abp.aut"]);
  await page.getByRole("link", { name: "abp.aut" }).click();
  await expect(page.locator(".labels summary")).toContainText("ack");
  await selectTab(page, "Formulas");
  await expect(getFormulaField(page)).toHaveValue(FORMULA);
}

test("opening a file again keeps its silent labels and formula @main", async ({ page }) => {
  await prepareAbp(page);
  await getPicker(page).selectOption("lasso");
  await openFile(page, "abp.aut", ABP);
  await expect(getFormulaField(page)).toHaveValue(FORMULA);
  await expectSavedAbp(page);
});

test("a link with the same text shows its own settings, and overwrites none", async ({ page }) => {
  const initialUrl = await prepareAbp(page);
  await page.goto(initialUrl);
  await expect(page.locator(".labels summary")).toHaveText("Silent labels: tau");
  await expect(getFormulaField(page)).not.toHaveValue(FORMULA);
  await move(page, () => button(page, "Next").click());
  await getMenu(page, "Bisimulation").selectOption("strong");
  await selectTab(page, "Quotient");
  await expectSavedAbp(page);
});

test("a second tab with older settings overwrites none", async ({ page, context }) => {
  const olderPage = await context.newPage();
  await olderPage.goto("lab/");
  await openFile(olderPage, "abp.aut", ABP);
  await selectTab(olderPage, "Formulas");
  await prepareAbp(page);
  await move(olderPage, () => button(olderPage, "Next").click());
  await reloadLab(olderPage);
  await selectTab(olderPage, "Refine");
  await expectSavedAbp(page);
});

test("each model and activity keeps its formula and moves", async ({ page }) => {
  await page.goto("lab/");
  await setModelText(page, TWO_MODELS);
  await getMenu(page, "Model").selectOption("a");
  await button(page, "Do it yourself").click();
  await waitUntilIdle(page);
  await move(page, () => button(page, "Hint").click());
  await selectTab(page, "Refine");
  await expect(counter(page)).toHaveText("Step 2 of 2");
  await selectTab(page, "Formulas");
  await enterText(getFormulaField(page), "EF p");
  await getMenu(page, "Model").selectOption("b");
  await enterText(getFormulaField(page), "EG p");
  await selectTab(page, "Quotient");
  await reloadLab(page);
  await selectTab(page, "Formulas");
  await expect(getFormulaField(page)).toHaveValue("EG p");
  await getMenu(page, "Model").selectOption("a");
  await expect(getFormulaField(page)).toHaveValue("EF p");
  await selectTab(page, "Refine");
  await expect(counter(page)).toHaveText("Step 2 of 2");
});

test("an example keeps its formula until it is reset, and exports it", async ({ page, browser, site }) => {
  await page.goto("lab/#example=lasso&activity=stutter/formulas");
  const defaultFormula = await getFormulaField(page).inputValue();
  await enterText(getFormulaField(page), "EX EX true");
  await getPicker(page).selectOption("three_rings");
  await waitUntilIdle(page);
  await getPicker(page).selectOption("lasso");
  await expect(getFormulaField(page)).toHaveValue("EX EX true");
  await expect(getSavedTitles(page)).toHaveCount(0);
  const { name, bytes: buffer } = await download(page, button(page, "Export a copy"));
  await button(page, "Reset options and moves").click();
  await expect(getFormulaField(page)).toHaveValue(defaultFormula);

  const otherPage = await browser.newPage({ baseURL: site });
  await otherPage.goto("models/");
  await otherPage.locator("[type=file]").setInputFiles({ name, mimeType: "application/json", buffer });
  await expect(otherPage.getByText("Imported 1 item")).toBeVisible();
  await otherPage.goto("lab/");
  await getPicker(otherPage).selectOption("lasso");
  await expect(getFormulaField(otherPage)).toHaveValue("EX EX true");
  await otherPage.close();
});

test("a formula that was not confirmed with Enter survives a reload", async ({ page }) => {
  await page.goto("lab/#example=lasso&activity=stutter/formulas");
  await waitUntilIdle(page);
  await getFormulaField(page).fill("EX EX true");
  await reloadLab(page);
  await expect(getFormulaField(page)).toHaveValue("EX EX true");
});

test("an example's moves survive a click that opens another activity", async ({ page }) => {
  await page.goto("lab/#example=three_rings&activity=stutter/refine&mode=do");
  await move(page, () => button(page, "Hint").click());
  await button(page, "Watch").click();
  await selectTab(page, "Ask why");
  await getMenu(page, "Bisimulation").selectOption("strong");
  await waitUntilIdle(page);
  await press(page, "Next", "Next");
  await button(page, "See the split that made it").click();
  await expect(button(page, "Refine")).toHaveAttribute("aria-pressed", "true");
  await selectTab(page, "Quotient");
  await selectTab(page, "Refine");
  await button(page, "Do it yourself").click();
  await expect(counter(page)).toHaveText("Step 2 of 2");
  await expect(caption(page)).toContainText("Hint");
});

test("a link to an example shows no saved moves until its task is opened", async ({ page }) => {
  await page.goto("lab/#example=three_rings&mode=do");
  await press(page, "Hint");
  await page.goto("lab/#example=three_rings");
  await expect(counter(page)).toHaveText("Step 1 of 16");
  await button(page, "Do it yourself").click();
  await expect(counter(page)).toHaveText("Step 2 of 2");
});

test("a move on a fresh link goes into a copy, and one after Back replaces the later moves", async ({ page }) => {
  await page.goto("lab/#example=three_rings&mode=do");
  await press(page, "Hint", "Hint", "Hint");
  await waitUntilIdle(page);
  for (const step of [3, 2]) {
    await page.goBack();
    await expect(counter(page)).toHaveText(`Step ${step} of ${step}`);
  }
  await press(page, "Hint");
  await expect(getSavedTitles(page)).toHaveCount(0);

  await page.goto("teachers/");
  await page.goto("lab/#example=three_rings&mode=do");
  await press(page, "Hint");
  await expect(getSavedTitles(page)).toHaveCount(1);
  await page.goto("teachers/");
  await page.goto("lab/#example=three_rings");
  await button(page, "Do it yourself").click();
  await expect(counter(page)).toHaveText("Step 3 of 3");
});

/** Runs in the page. `persist` counts its calls, and resolves to `isGranted`. */
function mockPersistence(isGranted) {
  window.persistCallCount = 0;
  navigator.storage.persisted = async () => isGranted && window.persistCallCount > 0;
  navigator.storage.persist = async () => ++window.persistCallCount && isGranted;
}

for (const isGranted of [true, false]) {
  test(`persistence is requested only for the user's work, and is ${isGranted ? "granted" : "denied"}`, async ({ page }) => {
    const getCallCount = () => page.evaluate(() => window.persistCallCount);
    await page.addInitScript(mockPersistence, isGranted);
    await page.goto("lab/");
    await selectTab(page, "Quotient");
    expect(await getCallCount()).toBe(0);
    await expect(page.locator(".storage-notice")).toBeHidden();
    await setModelText(page, TWO_MODELS);
    await expect.poll(getCallCount).toBe(1);
    await expect(page.locator(".storage-notice")).toBeVisible({ visible: !isGranted });
    await expectAccessible(page);
    await page.evaluate(() => sessionStorage.clear());
    await reloadLab(page);
    expect(await getCallCount()).toBe(0);
  });
}

test("in a frame, the lab says that work is at risk, and offers the export", async ({ page, site }) => {
  await page.goto("");
  await page.setContent(`<iframe src="${site}lab/#example=lasso&activity=stutter/formulas" width="1200" height="800"></iframe>`);
  const frame = page.frameLocator("iframe");
  await getFormulaField(frame).fill("EX EX true");
  await getFormulaField(frame).press("Enter");
  await expect(frame.locator(".storage-notice")).toContainText("in a frame");
  expect((await download(page, button(frame, "Export a copy"))).bytes.toString()).toContain("EX EX true");
});
