// Files over 250 kB are saved in IndexedDB.

import { button, download, expect, expectAccessible, getEditor, state, test } from "./fixtures.js";
import { enterText, getFormulaField, getPicker, getSavedTitles, installIdleTracking, openFile, reloadLab, selectTab, waitUntilIdle } from "./lab-actions.js";

const createText = (size, name = "large") => `kripke m\n${name} -> t\n`.padEnd(size, `${"#".repeat(99)}\n`);
const getCard = (page, name) => page.getByRole("listitem", { name, exact: true });

test.beforeEach(({ context }) => installIdleTracking(context));

/** Runs in the page. */
async function countStoredFiles() {
  const getResult = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await getResult(indexedDB.open("discern.v1"));
  return getResult(database.transaction("files").objectStore("files").count());
}

const expectFileCount = (page, count) => expect.poll(() => page.evaluate(countStoredFiles)).toBe(count);

for (const size of [300_000, 2_100_000]) {
  test(`a file of ${size} bytes survives reload, Back and being opened again @main`, async ({ page }) => {
    await page.goto("lab/");
    await openFile(page, "large.model", createText(size));
    await expectFileCount(page, 1);
    await selectTab(page, "Formulas");
    await enterText(getFormulaField(page), "EX EX true");
    await reloadLab(page);
    await expect(getFormulaField(page)).toHaveValue("EX EX true");
    for (const tab of ["Formulas", "Refine", "Refine"]) {
      await page.goBack();
      await waitUntilIdle(page);
      await expect(button(page, tab)).toHaveAttribute("aria-pressed", "true");
    }
    await expect(getPicker(page)).toHaveValue("three_rings");
    // In Firefox, `goForward` waits for a load event that this entry does not fire.
    await page.evaluate(() => history.forward());
    await expect(state(page, "large")).toBeVisible();
    await getPicker(page).selectOption("lasso");
    await openFile(page, "large.model", createText(size));
    await selectTab(page, "Formulas");
    await expect(getFormulaField(page)).toHaveValue("EX EX true");
    await openFile(page, "same-size.model", createText(size, "other"));
    await expect(getSavedTitles(page)).toHaveText(["same-size.model", "large.model"]);
  });
}

test("an edit of a large text replaces its stored file", async ({ page }) => {
  await page.goto("lab/");
  await openFile(page, "large.model", createText(300_000));
  await button(page, "Edit model").click();
  await getEditor(page).press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.insertText("\nt -> added");
  await expect(state(page, "added")).toBeVisible();
  await expectFileCount(page, 1);
  await reloadLab(page);
  await expect(state(page, "added")).toBeVisible();
  await expect(getSavedTitles(page)).toHaveText(["large.model"]);
});

test("My models renames, duplicates, deletes, restores and downloads a large file", async ({ page }) => {
  await page.goto("lab/");
  await openFile(page, "large.model", createText(300_000));
  await expectFileCount(page, 1);
  await page.goto("models/");
  await expect(page.getByText("Export everything leaves them out")).toBeVisible();
  await expectAccessible(page);
  expect(JSON.parse((await download(page, button(page, "Export everything"))).bytes).items).toEqual({});
  await button(getCard(page, "large.model"), "Rename").click();
  await page.getByLabel("Title").fill("Week 2");
  await page.keyboard.press("Enter");
  await button(getCard(page, "Week 2"), "Duplicate").click();
  await button(getCard(page, "Week 2"), "Delete").click();
  const { bytes } = await download(page, button(getCard(page, "Week 2 (copy)"), "Download"));
  expect(bytes.toString()).toBe(createText(300_000));
  await button(getCard(page, "Week 2 (copy)"), "Delete").click();
  await expectFileCount(page, 0);
  await button(page, "Undo").first().click();
  await expectFileCount(page, 1);
  await page.getByRole("link", { name: "Week 2", exact: true }).click();
  await expect(state(page, "large")).toBeVisible();
});

test("where IndexedDB fails, the lab says so, and Back asks first", async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota is exceeded.", "QuotaExceededError");
    };
  });
  await page.goto("lab/");
  await openFile(page, "large.model", createText(300_000));
  await expect(page.getByRole("alert")).toContainText("not saved");
  await expect(getSavedTitles(page)).toHaveCount(0);
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.evaluate(() => history.back())]);
  await dialog.dismiss();
  await waitUntilIdle(page);
  await expect(state(page, "large")).toBeVisible();
});
