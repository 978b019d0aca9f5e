// The distinguishing-sequences topic.

import { readdirSync } from "node:fs";
import { join } from "node:path";

import { button, caption, counter, download, expect, move, press, state, test, typeModel } from "./fixtures.js";

const corpus = process.env.DISCERN_CORPUS;

test("a visitor builds an ADS, and picks a leaf to replay it @main", async ({ page }) => {
  await page.goto("lab/");
  await page.getByLabel("Topic").selectOption("sequences");
  await expect(page.locator("figcaption")).toHaveText(["The machine", "Splitting tree", "ADS"]);
  while (!(await caption(page).textContent()).includes("this is an ADS")) await press(page, "Next");
  await state(page.locator("figure").last(), "s4").click();
  await expect(caption(page)).toContainText("Suppose that the machine is in s4");
  await page.keyboard.press("End");
  await expect(caption(page)).toContainText("Only a machine that started in s4 gives a/0 a/0");
  await expect(page.locator("figure").first().locator(".edge.lit")).toHaveCount(2);
});

test("by hand: an invalid input is explained, and the depth compared with the least", async ({ page }) => {
  await page.goto("lab/#example=m1&mode=do");
  await press(page, "b");
  await expect(caption(page)).toContainText("Not quite b is not valid here. It is undefined in s1.");
  await press(page, "a", "a", "a", "b", "a");
  await expect(caption(page)).toContainText("an ADS of depth 4. The least possible is 3.");
  await button(page, "Back").click();
  await button(page, "PDS").click();
  await expect(button(page, "There is no PDS")).toBeVisible();
});

test("typing a machine leads to its topic, and a clash is located", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, "mealy m\n  init p\n  p -> q : a / 0\n  q -> p : a / 1");
  await expect(button(page, "ADS")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.type("\nq -> q : a / 1");
  await expect(page.getByLabel("Problems")).toContainText("q has two transitions on a (lines 4 and 5)");
});

test("a planted fault is caught, and a sound implementation passes", async ({ page }) => {
  await page.goto("lab/#example=m1&activity=sequences/checking");
  await page.getByLabel("Fault in").selectOption("s2 on b");
  await page.getByLabel("which").selectOption("answers 1");
  await expect(caption(page)).toContainText("b in s2 answers 1");
  await caption(page).click();
  await page.keyboard.press("End");
  await expect(caption(page)).toContainText("fails, at number 8");
  await page.getByLabel("Fault in").selectOption("none");
  await expect(caption(page)).toContainText("has no fault");
  await page.getByRole("slider").press("End");
  await expect(caption(page)).toContainText("passes");
});

test("a student follows the first lesson, naming a state and finding a PDS", async ({ page }) => {
  await page.goto("learn/sequences/which-state-is-it-in/");
  const [puzzle, turn] = [page.locator("#puzzle"), page.locator("#turn")];
  await expect(puzzle.locator(".live")).toBeVisible();
  await move(puzzle, () => state(puzzle, "s1").click());
  await expect(caption(puzzle)).toContainText("you cannot know yet");
  await press(puzzle, "a", "a", "b", "a");
  for (const name of ["s1", "s2", "s3", "s4"]) {
    if (await puzzle.locator(".turn").isVisible()) await move(puzzle, () => state(puzzle, name).click());
  }
  await expect(caption(puzzle)).toContainText("That took 4 inputs");
  await turn.scrollIntoViewIfNeeded();
  await expect(turn.locator(".live")).toBeVisible();
  await press(turn, "a", "a", "a");
  await expect(caption(turn)).toContainText("a a a is a PDS");
});

async function experimentCsv(page, cores) {
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.goto("lab/#example=m1&activity=sequences/experiment&size=100000&seed=7");
  if (cores === 1) {
    await button(page, "Stop").click();
    await button(page, "Go on").click();
  }
  await expect(caption(page)).toContainText("among 400,000 machines", { timeout: 60_000 });
  return (await download(page, button(page, "The counts (.csv)"))).bytes.toString();
}

test("the experiment gives the same counts on any number of workers, even if stopped", async ({ page, context }) => {
  const alone = await experimentCsv(page, 1);
  expect(alone).toMatch(/^inputs,states,.*\r\n2,9,,100000,ADS,4,\d+\r\n/);
  expect(await experimentCsv(await context.newPage(), 3)).toBe(alone);
  await expect(page.locator(".sheet tr").nth(1)).toContainText(/5\.\d\d% \(5\.\d\d–[56]\.\d\d\)6\.02%/);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a name cannot become a formula in the benchmark table's CSV", async ({ page }) => {
  await page.goto(`lab/#activity=sequences/benchmarks&text=${encodeURIComponent('mealy "=1+\\"1"\ninit p\np -> p : a / 0')}`);
  const { bytes } = await download(page, button(page, "The table (.csv)"));
  expect(bytes.toString().split("\r\n")[1]).toBe(`"'=1+""1","1","1","yes","0","0",""`);
});

test("all the KISS2 benchmarks open at once", async ({ page }) => {
  test.skip(!corpus, "DISCERN_CORPUS is not set");
  const files = readdirSync(join(corpus, "kiss2")).map((name) => join(corpus, "kiss2", name));
  await page.goto("lab/#example=m1&activity=sequences/benchmarks");
  await expect(caption(page)).toContainText("1 of 1");
  await page.locator("input[type=file]").setInputFiles(files);
  await expect(caption(page)).toContainText(`of ${files.length} machines`, { timeout: 60_000 });
  await expect(page.locator(".sheet tr", { hasText: "ex4" }).locator("td")).toContainText(["14", "no", "4", "4", "3, 7"]);
});

test("a real protocol without an ADS says why", async ({ page }) => {
  test.skip(!corpus, "DISCERN_CORPUS is not set");
  await page.goto("lab/");
  await expect(counter(page)).toBeVisible();
  await page.locator("input[type=file]").setInputFiles(join(corpus, "dot/tcp_server_ubuntu_trans.dot"));
  await expect(caption(page)).toContainText("There is no ADS");
  await expect(page.locator(".sheet")).toContainText("merges");
  expect((await download(page, button(page, "The machine (.model)"))).bytes.toString()).toMatch(/^mealy tcp_server_ubuntu_trans\n/);
});
