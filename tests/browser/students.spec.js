// Several students on one computer, and one student on several.

import { button, caption, counter, download, expect, expectAccessible, getEditor, press, test } from "./fixtures.js";
import {
  ONE_STATE, RIGHT_MOVES, comparison, createSheet, handIn, modelling, openAsStudent, openQuestion, publishSheet,
  readLink, reopen, signIn, toUpload,
} from "./sheets.js";

const listRecordKeys = (page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("homework")));

async function exportWork(page, site) {
  await page.goto(`${site}models/`);
  return (await download(page, button(page, "Export everything"))).bytes;
}

async function importWork(page, site, bytes) {
  await page.goto(`${site}models/`);
  await page.locator("[type=file]").setInputFiles(toUpload(bytes));
  await expect(page.getByText(/^Imported/)).toBeVisible();
}

test("the next student is asked who they are, and never gets the last one's work @main", async ({ page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  const link = await publishSheet(page, createSheet([comparison(), modelling()]));
  await page.goto(link);
  await signIn(page, "Ada Byron");
  await press(page, RIGHT_MOVES[0]);
  await openQuestion(page, 2);
  await getEditor(page).fill(ONE_STATE);
  await page.reload();
  await expect(counter(page)).toHaveText("Step 2 of 2");

  await page.goto("teachers/");
  await page.goto(link);
  await expect(page.getByText("This browser has work by A. B.")).toBeVisible();
  await signIn(page, "Bo");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await openQuestion(page, 2);
  await expect(getEditor(page)).toHaveText("lts answer");
  await getEditor(page).fill("lts bo");

  await button(page, "Switch student").click();
  await page.reload();
  await signIn(page, "ada byron", { hasWork: true });
  await openQuestion(page, 2);
  await expect(getEditor(page)).toContainText("s -> s : tick");
  await button(page, "Remove my work from this computer").click();
  await expect(page.getByText("This browser has work by B.")).toBeVisible();
  expect(await listRecordKeys(page)).toEqual([expect.stringMatching(/\.bo$/)]);
});

test("the same link in the same tab asks again, unless the browser is the student's own", async ({ page }) => {
  const link = await publishSheet(page, createSheet([comparison()]));
  await page.goto(link);
  await signIn(page, "Ada");
  await press(page, RIGHT_MOVES[0]);
  await page.goto(link);
  await page.getByLabel("Only I use this browser").check();
  await expectAccessible(page);
  await signIn(page, "Ada", { hasWork: true });
  const other = await page.context().newPage();
  await other.goto(link);
  await expect(counter(other)).toHaveText("Step 2 of 2");
});

test("a handed-in file brings its work to another computer, where the feedback link explains it", async ({ page, browser }) => {
  const student = await openAsStudent(browser, await publishSheet(page, createSheet([comparison()], { withholds: true })), "Ada");
  await press(student, "Equivalent", "Equivalent", "Equivalent");
  const file = await handIn(student);
  await student.context().close();

  await page.goto(await readLink(page, "Link that releases the feedback"));
  await page.locator("[type=file]").setInputFiles(toUpload(file.subarray(0, 90)));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await page.locator("[type=file]").setInputFiles(toUpload(file));
  await expect(page.getByText("The engine gives it 4 of 6 points")).toBeVisible();
  await expect(caption(page)).toContainText("Not quite");
  expect(await handIn(page, "Download the file again")).toEqual(file);
});

test("an import takes the newer answers, and asks only where both computers changed one", async ({ page, browser, site }) => {
  const link = await publishSheet(page, createSheet([modelling(), comparison()], { withholds: true }));
  const home = await openAsStudent(browser, link, "Ada");
  await getEditor(home).fill("lts first");
  await openQuestion(home, 2);
  await press(home, RIGHT_MOVES[0]);
  const firstExport = await exportWork(home, site);

  const questions = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.message());
    return dialog.dismiss();
  });
  await importWork(page, site, firstExport);
  await reopen(home, link, "Ada");
  await getEditor(home).fill("lts second");
  await openQuestion(home, 2);
  await press(home, RIGHT_MOVES[1]);
  await importWork(page, site, await exportWork(home, site));
  await importWork(page, site, firstExport);
  await reopen(page, link, "Ada");
  await expect(getEditor(page)).toHaveText("lts second");
  expect(questions).toEqual([]);

  await getEditor(page).fill(ONE_STATE);
  await reopen(home, link, "Ada");
  await getEditor(home).fill("lts third");
  await handIn(home);
  const lastExport = await exportWork(home, site);
  await importWork(page, site, lastExport);
  await importWork(page, site, lastExport);
  expect(questions).toEqual([expect.stringContaining("question 1 of “Week 1”")]);
  await reopen(page, link, "Ada");
  await expect(getEditor(page)).toContainText("s -> s : tick");
  await openQuestion(page, 2);
  await expect(counter(page)).toHaveText("Step 3 of 3");
  await home.context().close();
});

test("a file for a corrected sheet does not hide a model that was built before the correction", async ({ page, browser }) => {
  const publish = (goal) => publishSheet(page, createSheet([modelling(goal)], { withholds: true }));
  await page.goto(await publish({}));
  await signIn(page, "Ada");
  await getEditor(page).fill(ONE_STATE);
  await expect(page.getByRole("button", { name: "Question 1 answered" })).toBeVisible();
  const corrected = await publish({ requirements: [{ "most-states": 1 }] });
  const elsewhere = await openAsStudent(browser, corrected, "Ada");
  const file = await handIn(elsewhere);
  await elsewhere.context().close();

  await page.goto(corrected);
  await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.dismiss()), page.locator("[type=file]").setInputFiles(toUpload(file))]);
  await expect(getEditor(page)).toContainText("s -> s : tick");
});

test("a withheld sheet that was handed in with version 1 stays closed, but for an added question", async ({ page }) => {
  const sheet = createSheet([comparison(), modelling()], { withholds: true });
  for (const question of sheet.questions) delete question.id;
  await publishSheet(page, sheet);
  await page.evaluate(() => {
    const answer = { key: "0123456789abcdef", run: { activity: "stutter/refine", mode: "do", feedback: "withheld" } };
    localStorage.setItem(`discern.v1.homework.7.${answer.key}.ada`, JSON.stringify(answer));
    localStorage.setItem("discern.v1.homework.7.handed-in.ada", JSON.stringify("2027-01-04T16:29:53.711Z"));
  });
  await button(page, "Add a generated exercise").click();
  await reopen(page, await readLink(page), "Ada");
  for (const [number, closedCount] of [[1, 1], [2, 1], [3, 0]]) {
    await openQuestion(page, number);
    await expect(page.getByText("This answer is handed in, and closed.")).toHaveCount(closedCount);
  }
});

test("an export from a shared computer has one student's answers", async ({ page, site }) => {
  await page.goto(await publishSheet(page, createSheet([comparison()])));
  for (const name of ["Ada", "Bo"]) {
    await signIn(page, name);
    await press(page, RIGHT_MOVES[0]);
    await button(page, "Switch student").click();
  }
  page.on("dialog", (dialog) => dialog.accept(" BO "));
  const keys = Object.keys(JSON.parse(await exportWork(page, site)).items);
  expect(keys.filter((key) => key.startsWith("homework."))).toEqual([expect.stringMatching(/\.bo$/)]);
});
