// Lessons and exercises.

import { button, caption, counter, download, expect, mark, move, pick, split, state, test } from "./fixtures.js";

const LESSON = "learn/stutter/splitting-blocks/";

test("a student follows a lesson to its end @main", async ({ page }) => {
  await page.goto("");
  await page.getByRole("link", { name: "Start the first lesson" }).click();
  await page.getByRole("link", { name: "Next: Splitting blocks" }).click();
  const rings = page.locator("#rings");
  await page.getByRole("link", { name: "the green states" }).hover();
  await expect(page.locator("#puzzle [data-pointed]")).toHaveCount(6);
  await page.getByRole("link", { name: "the blue block splits" }).click();
  await expect(caption(rings)).toContainText("v3 forms the new block");
  await expect(rings.locator(".figures")).toBeInViewport();
  const question = page.locator(".question");
  await expect(question.locator(".explanation")).toBeHidden();
  await question.getByRole("button", { name: /^Yes/ }).click();
  await expect(question).toContainText("Not quite");
  await button(question, "No").click();
  await expect(question.locator(".verdict")).toHaveText("Right");
  const turn = page.locator("#turn");
  await turn.scrollIntoViewIfNeeded();
  await expect(turn.locator(".live")).toBeVisible();
  await split(turn, "p2", "p3", "p2");
  await split(turn, "p0", "p2", "p0", "p1");
  await button(turn, "No block can be split").click();
  await expect(caption(turn)).toContainText("Right No splitter pair is left");
  expect(page.workers()).toHaveLength(1);
  await page.getByRole("link", { name: "splitter pair" }).first().click();
  await expect(page.locator("h2:target")).toHaveText("Splitter pair");
});

test("a lesson's text, mathematics and pictures need no script", async ({ browser, site }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(site + LESSON);
  await expect(state(page.locator("#rings"), "s3'")).toBeVisible();
  await expect(page.locator("math").first()).toBeVisible();
  await expect(page.getByText("After 4 splits")).toBeVisible();
  await expect(page.locator(".explanation")).toBeVisible();
  await page.close();
});

test("a widget sleeps until it is near, and keeps its height as it wakes", async ({ page }) => {
  await page.goto(LESSON);
  await expect(page.locator("#puzzle .live")).toBeVisible();
  for (const widget of [page.locator("#invariant"), page.locator("#turn")]) {
    await expect(widget.locator(".live")).toHaveCount(0);
    const { height } = await widget.boundingBox();
    await widget.scrollIntoViewIfNeeded();
    await expect(widget.locator(".live")).toBeVisible();
    expect(Math.abs((await widget.boundingBox()).height - height)).toBeLessThan(3);
  }
});

test("in print, the answers show and the controls do not", async ({ page }) => {
  await page.goto(LESSON);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".explanation")).toBeVisible();
  await expect(page.locator(".player:visible, nav:visible")).toHaveCount(0);
});

test("every link of the site leads somewhere, and every example opens", async ({ page, site, request }) => {
  const seen = new Set([site]);
  for (const url of seen) {
    const response = await request.get(url);
    expect(response.status(), url).toBe(200);
    for (const [, href] of (await response.text()).matchAll(/<a [^>]*href="([^"#]+)/g)) {
      const target = new URL(href, url).href;
      if (target.startsWith(site)) seen.add(target);
    }
  }
  expect(seen.size).toBeGreaterThan(9);
  await page.goto("examples/");
  await expect(page.locator(".card").first()).toContainText("slide 5.4-62 reconstructed");
  await page.getByRole("link", { name: "Alternating-bit protocol" }).click();
  await expect(caption(page)).toContainText("protocol from buffer");
});

test("an exercise is failed, helped with and solved, and the progress exported", async ({ page }) => {
  await page.goto("practise/#exercise=stutter/refine&level=1&seed=7");
  await move(page, () => button(page, "No block can be split").click());
  await expect(caption(page)).toContainText("Not quite");
  await move(page, () => button(page, "Hint").click());
  await split(page, "s2", "s0", "s2");
  await pick(page, "s0");
  await pick(page, "s2");
  await mark(page, "s0", "s1");
  await button(page, "No block can be split").click();
  await expect(page.locator(".score")).toHaveText("Solved: 1 mistake, 1 hint.");
  await button(page, "All exercises").click();
  await page.reload();
  await expect(button(page, "First steps 1 solved")).toBeVisible();
  const { bytes } = await download(page, button(page, "Export as CSV"));
  expect(bytes.toString()).toContain("Split the blocks,1,7,Solved,1,1\r\n");
});

test("a class gets the same exercise from a link, and a worked solution", async ({ page, browser }) => {
  await page.goto("practise/");
  await button(page.getByRole("group", { name: "Build the quotient" }), "Hard").click();
  await move(page, () => button(page, "Hint").click());
  const other = await browser.newPage();
  await other.goto(await page.getByLabel("Link to this exercise").inputValue());
  await expect(counter(other)).toHaveText("Step 1 of 1");
  const arrows = (one) => one.locator(".viewport .edge .body").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  await expect.poll(() => arrows(other)).toEqual(await arrows(page));
  await other.close();
  await button(page, "Show solution").click();
  await expect(caption(page)).toContainText("Solution The class of");
  await page.keyboard.press("End");
  await expect(caption(page)).toContainText("The quotient is complete: 5 states");
  await expect(page.locator(".score")).toContainText("Solution shown");
  await page.goBack();
  await page.goBack();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Practise" })).toBeVisible();
});
