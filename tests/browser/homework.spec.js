// A sheet from the lecturer to the students and back.

import { mkdir, writeFile } from "node:fs/promises";

import { button, caption, download, expect, expectAccessible, getEditor, press, state, test } from "./fixtures.js";
import { PAIR, getQuestionForm, openAsStudent, openQuestion, readLink, reopen, signIn } from "./sheets.js";

async function setSheet(page, feedback) {
  await page.goto("teachers/");
  await page.getByRole("link", { name: "Problem sheets" }).first().click();
  await button(page, "New sheet").click();
  await page.getByLabel("Title").fill("Week <1>");
  await page.getByLabel("Feedback").selectOption(feedback);
  const dialog = page.getByRole("dialog");

  await button(page, "Add a task on my model").click();
  await getEditor(dialog).fill(PAIR);
  await expect(state(dialog, "z")).toBeVisible();
  await dialog.getByLabel("Activity").selectOption("Compare");
  await button(dialog, "Done").click();
  await getQuestionForm(page, 1).getByLabel("Wording").fill("Compare <b>these</b>.");
  await getQuestionForm(page, 1).getByLabel("Points").fill("6");

  await button(page, "Add a modelling question").click();
  await getEditor(dialog).fill("lts loop\n  a -> b -> a : tick");
  await button(dialog, "Done").click();
  await expect(getQuestionForm(page, 2)).toContainText("A copy of the given model is a right answer");
  await button(page, "Add a limit on states").click();
  await page.getByLabel("at most this many states").fill("1");
  await button(page, "Add your solution").click();
  await getEditor(dialog).fill("lts small\n  only -> only : tick");
  await button(dialog, "Done").click();

  await button(page, "Add a generated exercise").click();
  await getQuestionForm(page, 3).getByRole("combobox", { name: "Exercise" }).selectOption("sequences/ads");
  await page.getByLabel("A variant for each student").check();
  await expect(getQuestionForm(page, 3).getByRole("heading")).toHaveText("3. Build an ADS");
  await expect(getQuestionForm(page, 3).locator(".picture").first()).toBeVisible();
  await page.reload();
  return readLink(page);
}

test("set, answered by two students, and marked from a folder", async ({ page, browser }, info) => {
  const link = await setSheet(page, "after each move");
  await expectAccessible(page);
  const folder = info.outputPath("week 1");
  await mkdir(`${folder}/late`, { recursive: true });

  const first = await openAsStudent(browser, link, "Stüdent A");
  await expect(first.getByText("Compare <b>these</b>.")).toBeVisible();
  await press(first, "Equivalent");
  await expect(caption(first)).toContainText("Not quite");
  // Neither going back nor a reload takes the mistake off the record.
  await press(first, "Back");
  await expect(first.locator(".turn")).toBeHidden();
  await first.reload();
  await press(first, "Not equivalent", "Hint", "Equivalent", "Equivalent");
  await openQuestion(first, 2);
  await button(first, "Add a state").click();
  await expect(state(first, "s0")).toBeVisible();
  await button(first, "Check my model").click();
  await expect(first.locator(".findings")).toContainText("The given model has the trace tick");
  await getEditor(first).fill("lts answer\n  s -> s : tick");
  await button(first, "Check my model").click();
  await expect(first.locator(".findings .verdict")).toHaveText(["Met", "Met"]);
  await expectAccessible(first);
  const handed = await download(first, button(first, "Hand in"));
  expect(handed.name).toBe("Week-1-Stüdent-A.json");
  await writeFile(`${folder}/a.json`, handed.bytes);

  const second = await openAsStudent(browser, link, "=SUM(A1)");
  await press(second, "Not equivalent");
  const { bytes } = await download(second, button(second, "Hand in"));
  await writeFile(`${folder}/late/b.json`, bytes);
  await writeFile(`${folder}/late/b (1).json`, bytes);
  await writeFile(`${folder}/cut.json`, bytes.subarray(0, 200));
  await writeFile(`${folder}/.DS_Store`, "");
  const variants = [handed.bytes, bytes].map((file) => JSON.parse(file).answers[2].run.source);
  expect(variants[0]).not.toBe(variants[1]);

  await button(page, "Mark").click();
  const [mouse, data] = [await page.context().newCDPSession(page), { items: [], files: [folder], dragOperationsMask: 1 }];
  for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) await mouse.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  await expect(page.locator(".marks tbody td:first-of-type")).toHaveText(["2", "6"]);
  await expect(page.locator(".refused li")).toHaveText([/week 1\/cut\.json.*cut short/]);
  await expect(page.locator(".marks")).toContainText("1 of 3 at first try, 1 hint");
  await expectAccessible(page);
  const csv = (await download(page, button(page, "Download as CSV"))).bytes.toString().split("\r\n");
  expect(csv[1]).toMatch(/^"'=SUM\(A1\)","2",/);
  expect(csv[2]).toMatch(/^"Stüdent A","6",.*,"4","Solved","1","3","1","1","2","Solved","0","1","1","0","0","Not answered",/);

  await button(page, "Clear").click();
  await page.locator("[webkitdirectory]").setInputFiles(`${folder}/late`);
  const [work] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "2 Unfinished" }).click()]);
  await press(work, "Next");
  await expect(caption(work)).toContainText("Right");
  await Promise.all([first.close(), second.close()]);
});

test("handing in closes a sheet in every tab, and only the second link releases its feedback", async ({ page, browser }) => {
  const link = await setSheet(page, "withheld until I release it");
  const own = await openAsStudent(browser, link, "Student B");
  const other = await own.context().newPage();
  await other.goto(link);
  await expect(button(own, "Equivalent")).toBeVisible();
  await expect(button(own, "Hint")).toHaveCount(0);
  await press(own, "Equivalent", "Equivalent", "Not equivalent", "Change this answer", "Equivalent");
  await expect(caption(own)).toHaveText("Recorded: Equivalent. That was the last.");
  await signIn(other, "Student B", { hasWork: true });
  await expect(caption(other)).toContainText("That was the last");
  await openQuestion(own, 2);
  await getEditor(own).fill("lts answer\n  s -> s : tick");
  await expect(button(own, "Check my model")).toBeHidden();
  await download(own, button(own, "Hand in"));
  await expect(getEditor(own)).toBeHidden();
  await expect(other.getByText("This answer is handed in, and closed.")).toBeVisible();
  await expect(other.locator(".turn")).toBeHidden();
  await expect(caption(other)).toContainText("That was the last");
  await expect(own.getByText("releases the feedback with a second link")).toBeVisible();
  await expect(own.locator(".findings .verdict, .score")).toHaveCount(0);

  await page.getByText("Release the feedback").click();
  await reopen(own, await readLink(page, "Link that releases the feedback"), "Student B");
  await expect(own.getByText("The engine gives it 8 of 14 points")).toBeVisible();
  await expect(caption(own)).toContainText("Not quite");
  await openQuestion(own, 2);
  await expect(own.locator(".findings .verdict")).toHaveText(["Met", "Met"]);
  await own.context().close();
});

test("a sheet prints with and without solutions, and opens again from the lecturer's copy alone", async ({ page, browser, site }) => {
  const link = await setSheet(page, "after each move");
  const copy = await readLink(page, "Lecturer's copy");
  await button(page, "Print").click();
  await page.getByLabel("Names").fill("Student A\n\nStudent B");
  await expect(page.locator(".paper")).toHaveCount(2);
  await expect(page.locator(".solution")).toHaveCount(0);
  await page.getByLabel("With solutions").check();
  await expect(page.locator(".solution")).toHaveCount(6);
  await expect(page.locator(".solution").first()).toContainText("not equivalent");
  await expect(page.locator(".solution").nth(1)).toContainText("only");
  await expectAccessible(page);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByLabel("Names")).toBeHidden();
  await expect(page.locator(".paper").first()).toBeVisible();

  const other = await browser.newPage({ baseURL: site });
  await other.goto("sheets/");
  await other.getByLabel("The sheet's link").fill(link.slice(0, -9));
  await button(other, "Open").click();
  await expect(other.getByRole("alert")).toContainText("cut short");
  await other.getByLabel("The sheet's link").fill(link);
  await button(other, "Open").click();
  await expect(other.getByRole("alert")).toContainText("This is a link for students");
  await other.getByLabel("The sheet's link").fill(` ${copy} `);
  await button(other, "Open").click();
  await expect(other.getByLabel("Link to the sheet")).toHaveValue(link);
  await button(getQuestionForm(other, 1), "Remove").click();
  await button(other, "Undo").click();
  await expect(getQuestionForm(other, 1).getByLabel("Points")).toHaveValue("6");
  await other.goto("teachers/");
  await other.goto(copy);
  await expect(other.getByLabel("Link to the sheet")).toHaveValue(link);
  await other.getByRole("link", { name: "All sheets" }).click();
  await expect(other.locator(".shelf h3")).toHaveText(["Week <1>"]);
  await other.close();
});
