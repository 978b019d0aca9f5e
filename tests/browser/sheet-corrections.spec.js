// A lecturer corrects a sheet that is already out, and decides what the engine cannot.

import { inflateSync } from "node:zlib";

import { button, caption, counter, download, expect, expectAccessible, getEditor, press, test } from "./fixtures.js";
import {
  ONE_STATE, PAIR, RIGHT_MOVES, comparison, createSheet, getQuestionForm, getTotals, handIn, markFiles, modelling,
  openAsStudent, openQuestion, publishSheet, readLink, reopen,
} from "./sheets.js";

const decodeLink = (link) => inflateSync(Buffer.from(link.split("#s1.")[1], "base64url")).toString();
const readCsv = async (page) => (await download(page, button(page, "Download as CSV"))).bytes.toString();

test("a correction keeps each answer with its own question, and the handed-in file as it was", async ({ page, browser }) => {
  const twins = [modelling({ start: "lts first\n" }), modelling({ start: "lts second\n" })];
  const student = await openAsStudent(browser, await publishSheet(page, createSheet([...twins, comparison()])), "Ada");
  await getEditor(student).fill(ONE_STATE);
  await openQuestion(student, 2);
  await expect(getEditor(student)).toHaveText("lts second");
  await openQuestion(student, 3);
  await press(student, ...RIGHT_MOVES);
  const file = await handIn(student);

  const stricter = modelling({ start: "lts first\n", requirements: [{ "most-states": 1 }, { formula: "<tick> true" }] });
  const corrected = createSheet([stricter, twins[1], comparison(`# A comment.\n${PAIR}`)]);
  corrected.questions.reverse();
  await reopen(student, await publishSheet(page, corrected), "Ada");
  await expect(counter(student)).toHaveText("Step 4 of 4");
  await openQuestion(student, 3);
  await expect(getEditor(student)).toContainText("s -> s : tick");
  await expect(student.getByText("Your lecturer has changed this question")).toBeVisible();
  expect(await handIn(student, "Download the file again")).toEqual(file);
  await markFiles(page, file);
  await expect(getTotals(page)).toHaveText(["12"]);

  corrected.questions[0].task = comparison(`${PAIR}\n  q -> q : stop`);
  await reopen(student, await publishSheet(page, corrected), "Ada");
  await expect(student.getByText("so it starts afresh")).toBeVisible();
  await markFiles(page, await handIn(student, "Hand in again"));
  await expect(page.locator(".marks")).toContainText("On the task in the file, it earns 6 of 6.");
  await expect(page.locator(".marks")).toContainText("1 pending");
  await student.context().close();
});

test("a question that is added after handing in can be answered, and shows no solution", async ({ page, browser }) => {
  const create = (...tasks) => createSheet(tasks, { withholds: true });
  const student = await openAsStudent(browser, await publishSheet(page, create(comparison())), "Ada");
  await press(student, ...RIGHT_MOVES);
  await handIn(student);
  await publishSheet(page, create(comparison(), comparison(PAIR.replaceAll("go", "run"))));
  await reopen(student, await readLink(page, "Link that releases the feedback"), "Ada");
  await expect(caption(student)).toContainText("Right");
  await openQuestion(student, 2);
  await expect(counter(student)).toHaveText("Step 1 of 1");
  await press(student, ...RIGHT_MOVES);
  await expect(caption(student)).toContainText("That was the last");
  await handIn(student, "Hand in again");
  await expect(student.getByText("The engine gives it 12 of 12 points")).toBeVisible();
  await student.context().close();
});

test("the feedback link gives the mark of a model whose question was corrected after handing in", async ({ page, browser }) => {
  const create = (goal) => createSheet([modelling(goal)], { withholds: true });
  const student = await openAsStudent(browser, await publishSheet(page, create({})), "Ada");
  await getEditor(student).fill(ONE_STATE);
  await handIn(student);
  await publishSheet(page, create({ requirements: [{ "most-states": 1 }] }));
  await reopen(student, await readLink(page, "Link that releases the feedback"), "Ada");
  await expect(student.locator(".score")).toHaveText("The answer that you handed in. Solved: 6 points.");
  await student.context().close();
});

test("switching to withheld feedback after handing in closes nothing, and shows no solution", async ({ page, browser }) => {
  const tasks = [comparison(), comparison(PAIR.replaceAll("go", "run"))];
  const student = await openAsStudent(browser, await publishSheet(page, createSheet(tasks)), "Ada");
  await press(student, ...RIGHT_MOVES);
  await handIn(student);
  await reopen(student, await publishSheet(page, createSheet(tasks, { withholds: true })), "Ada");
  await expect(counter(student)).toHaveText("Step 4 of 4");
  await openQuestion(student, 2);
  await expect(counter(student)).toHaveText("Step 1 of 1");
  await expect(button(student, "Hint")).toHaveCount(0);
  await press(student, ...RIGHT_MOVES);
  await markFiles(page, await handIn(student, "Hand in again"));
  await expect(getTotals(page)).toHaveText(["12"]);
  await student.context().close();
});

test("Copy gives the link of the sheet as it is at the click", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const generate = (seed) => ({ generated: { exercise: { kind: "stutter/compare", level: 1, seed }, varies: false } });
  await publishSheet(page, createSheet(Array.from({ length: 23 }, (_, seed) => generate(seed))));
  await page.getByLabel("Title").pressSequentially(", corrected");
  await getQuestionForm(page, 23).getByLabel("Points").fill("2.5");
  await button(page, "Copy").dispatchEvent("click");
  await expect(button(page, "Copied")).toBeVisible();
  const sheet = JSON.parse(decodeLink(await page.evaluate(() => navigator.clipboard.readText())));
  expect([sheet.title.includes("corrected"), sheet.questions[22].points]).toEqual([true, 2.5]);
  await button(getQuestionForm(page, 22), "Remove").dblclick();
  await expect(button(page, "Undo")).toBeInViewport();
  await expect(button(page, "Copy")).toBeVisible();
  await expect(getQuestionForm(page, 22).getByLabel("Points")).toHaveValue("2.5");
});

test("the students' link holds no solution, and the lecturer is told of a hidden model in it", async ({ page }) => {
  const link = await publishSheet(page, createSheet([modelling({ solution: "lts secret\n  s -> s : tick" })]));
  expect(decodeLink(link)).not.toContain("secret");
  await expect(page.getByText("holds the hidden model of question 1")).toBeVisible();
  await page.getByLabel("Feedback", { exact: false }).first().selectOption("withheld until I release it");
  await expect(page.getByText("holds the hidden model of question 1")).toBeHidden();
  expect(decodeLink(await readLink(page))).not.toContain("tick");
  await page.getByText("Release the feedback").click();
  await expect(page.getByText("holds the hidden model of question 1")).toBeVisible();
  await expectAccessible(page);
});

test("an absent label is false, an undecided answer is pending, and any mark can be overridden", async ({ page, browser }) => {
  const safety = modelling({ given: "kripke g\n  a -> b -> b\n  b : {error}", requirements: [{ formula: "AG !error" }] });
  const traces = modelling({ given: "kripke g\n  a -> a", requirements: [{ equivalent: { relation: "traces", holds: true } }] });
  const student = await openAsStudent(browser, await publishSheet(page, createSheet([safety, traces])), "Ada");
  await getEditor(student).fill("kripke answer\n  s -> s");
  await button(student, "Check my model").click();
  await expect(student.locator(".findings .verdict")).toHaveText(["Met"]);
  await openQuestion(student, 2);
  await getEditor(student).fill("kripke answer\n  init s, t\n  s -> t -> s");
  const file = await handIn(student);
  await student.context().close();

  await markFiles(page, file);
  await expect(page.locator(".marks tbody td").first()).toHaveText("61 pending");
  expect(await readCsv(page)).toMatch(/"Q2 is pending: Undecided\. Requirement 1: .*"6","Solved",.*,"","Undecided"/);
  for (const [number, points] of [[2, "5.5"], [1, "3"]]) {
    await button(page, `Override the points of Ada for question ${number}`).click();
    await page.keyboard.type(points);
    await page.keyboard.press("Enter");
  }
  await expect(page.locator(".marks tbody td").first()).toHaveText("8.5");
  await expectAccessible(page);

  await page.reload();
  await markFiles(page, file);
  expect(await readCsv(page)).toMatch(/"Ada","8.5",.*"Q1 is overridden; the engine gave 6\. Q2 is overridden/);
  await button(page, "Restore").first().click();
  await expect(getTotals(page)).toHaveText(["11.5"]);
});

test("a file for another sheet counts nothing until the lecturer accepts it", async ({ page, browser }) => {
  const student = await openAsStudent(browser, await publishSheet(page, createSheet([comparison()])), "Ada");
  await press(student, ...RIGHT_MOVES);
  const file = await handIn(student);
  await student.context().close();

  await publishSheet(page, createSheet([comparison()], { id: 8, title: "Week 2" }));
  await markFiles(page, file);
  await expect(getTotals(page)).toHaveText(["0"]);
  expect(await readCsv(page)).toContain("Handed in for another sheet, “Week 1”: not counted.");
  await button(page, "Accept for this sheet").dblclick();
  await expect(getTotals(page)).toHaveText(["6"]);
  await button(page, "Do not count it").click();
  await expect(getTotals(page)).toHaveText(["0"]);
});

test("a move asks the engine about its own question alone", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    globalThis.requests = [];
    Worker.prototype.postMessage = function (message) {
      globalThis.requests.push(JSON.parse(message.request).task);
      post.call(this, message);
    };
  });
  await page.goto(await publishSheet(page, createSheet([comparison(), modelling()])));
  await page.getByLabel("Your name").fill("Ada");
  await button(page, "Start").click();
  await press(page, RIGHT_MOVES[0]);
  await page.evaluate(() => (globalThis.requests.length = 0));
  await press(page, ...RIGHT_MOVES.slice(1));
  await expect(page.getByRole("button", { name: "Question 1 answered" })).toBeVisible();
  expect(new Set(await page.evaluate(() => globalThis.requests))).toEqual(new Set(["show", "status"]));
});
