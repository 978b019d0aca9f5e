// What the Practise page records: the student's own moves, each once.

import { button, caption, counter, download, expect, mark, pick, press, split, test } from "./fixtures.js";

const EXERCISE = "practise/#exercise=stutter/refine&level=1&seed=7";
const KEY = "discern.v1.exercise.stutter/refine.1.7";
const DONE = "No block can be split";
const VERSION_1_RECORD = {
  exercise: { kind: "stutter/refine", level: 1, seed: 7 },
  score: { finished: false, mistakes: 2, hints: 1, revealed: false },
  time: "2020-03-01T20:00:00.000Z",
};

async function openExercise(page, url = EXERCISE) {
  await page.goto(url);
  await expect(counter(page)).toBeVisible();
}

async function splitAllBlocks(page) {
  await split(page, "s2", "s0", "s2");
  await pick(page, "s0");
  await pick(page, "s2");
  await mark(page, "s0", "s1");
}

/** The rows of the CSV export, from the exercise's number on. */
async function exportRecords(page) {
  await page.goto("practise/");
  const { bytes } = await download(page, button(page, "Export as CSV"));
  return bytes.toString().trim().split("\r\n").slice(1).map((row) => row.split(",").slice(3).join());
}

const storeVersion1Record = (page) => page.evaluate(([key, record]) => localStorage.setItem(key, JSON.stringify(record)), [KEY, VERSION_1_RECORD]);

test.describe("east of Greenwich", () => {
  test.use({ timezoneId: "Pacific/Auckland" });

  test("a version-1 record is listed under its local date, and is added to", async ({ page }) => {
    await page.goto("");
    await storeVersion1Record(page);
    await page.goto("practise/");
    await expect(page.getByRole("cell").first()).toHaveText("2020-03-02");
    await openExercise(page);
    await press(page, DONE);
    expect(await exportRecords(page)).toEqual(["7,In progress,3,1"]);
  });
});

test("one right move is progress", async ({ page }) => {
  await openExercise(page);
  await pick(page, "s2");
  expect(await exportRecords(page)).toEqual(["7,In progress,0,0"]);
});

test("mistakes and hints add up across Back, and Forward or a reload adds none", async ({ page }) => {
  const score = page.locator(".score");
  await openExercise(page);
  for (const label of [DONE, DONE, "Hint"]) {
    await press(page, label);
    await page.goBack();
    await expect(counter(page)).toHaveText("Step 1 of 1");
  }
  await expect(score).toHaveText("In progress: 2 mistakes, 1 hint.");
  await page.goForward();
  await expect(counter(page)).toHaveText("Step 2 of 2");
  await press(page, "Back", DONE, "Back", DONE, "Back", "Next");
  await expect(score).toHaveText("In progress: 4 mistakes, 1 hint.");
  await page.reload();
  await expect(counter(page)).toHaveText(/of 2$/);
  await page.keyboard.press("End");
  await expect(counter(page)).toHaveText("Step 2 of 2");
  await splitAllBlocks(page);
  await press(page, DONE);
  await expect(score).toHaveText("Solved: 4 mistakes, 1 hint.");
  expect(await exportRecords(page)).toEqual(["7,Solved,4,1"]);
});

test("moves that come with someone's link are not recorded", async ({ page, browser }) => {
  await openExercise(page);
  await splitAllBlocks(page);
  const almostFinishedUrl = page.url();
  await press(page, DONE);
  const otherStudent = await browser.newPage();
  await openExercise(otherStudent, page.url());
  await expect(otherStudent.getByText("not added to your progress")).toBeVisible();
  await otherStudent.goto(almostFinishedUrl);
  await expect(otherStudent.locator(".score")).toContainText("In progress");
  await press(otherStudent, DONE);
  expect(await otherStudent.evaluate((key) => localStorage.getItem(key), KEY)).toBeNull();
  await press(otherStudent, "Try it yourself", DONE);
  await expect(caption(otherStudent)).toContainText("Not quite");
  await expect(otherStudent.getByText("not added to your progress")).toBeHidden();
  await button(otherStudent, "All exercises").click();
  await expect(otherStudent.getByRole("row").last()).toContainText("In progress");
  await otherStudent.close();
});

test("another seed with the same model does not inherit a result", async ({ page }) => {
  // Seeds 5 and 11 generate the same text.
  await openExercise(page, "practise/#exercise=coordination/race&level=1&seed=5");
  await press(page, "Show solution");
  await page.goto("practise/#exercise=coordination/race&level=1&seed=11");
  await expect(page.locator(".standing")).toContainText("no. 11");
  await expect(page.locator(".score")).toHaveText("In progress: 0 mistakes, 0 hints.");
  expect(await exportRecords(page)).toEqual(["5,Solution shown,0,0"]);
});

test("an import merges records, and a second import changes nothing", async ({ page, browser, site }) => {
  await page.goto("");
  await storeVersion1Record(page);
  await openExercise(page);
  await press(page, DONE);
  await page.goto("models/");
  const { name, bytes } = await download(page, button(page, "Export everything"));
  const otherComputer = await browser.newPage({ baseURL: site });
  await otherComputer.goto("");
  await storeVersion1Record(otherComputer);
  await openExercise(otherComputer);
  await press(otherComputer, DONE, "Hint");
  for (let count = 0; count < 2; count++) {
    await otherComputer.goto("models/");
    await otherComputer.locator("[type=file]").setInputFiles({ name, mimeType: "application/json", buffer: bytes });
    await expect(otherComputer.getByText(/Imported/)).toBeVisible();
    expect(await exportRecords(otherComputer)).toEqual(["7,In progress,4,2"]);
  }
  await otherComputer.close();
});
