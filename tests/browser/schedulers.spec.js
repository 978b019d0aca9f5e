// The probabilistic-schedulers topic.

import { button, caption, counter, download, expect, move, pick, press, test, typeModel } from "./fixtures.js";

test("a visitor steps an application until its classes add up to 1", async ({ page }) => {
  await page.goto("lab/");
  await page.getByLabel("Topic").selectOption("schedulers");
  await expect(page.locator("figcaption")).toHaveText(["system", "coin", "system ∥ coin"]);
  await press(page, "Next");
  await expect(caption(page)).toContainText("g0 sends ?i1, which takes q0 to q1 with probability 2/3");
  await page.keyboard.press("End");
  await expect(page.locator("[data-panel=classes] td")).toHaveText(["1/4", "1/4", "1/2"]);
  await page.getByLabel(/^Scheduler/).selectOption("From a trace");
  await page.getByLabel("SG of").fill("?i1 !o1 ?i1");
  await page.keyboard.press("Enter");
  await expect(page.locator("figure").nth(1).locator("[data-name^=g]")).toHaveCount(4);
  expect((await download(page, button(page, "The scheduler (.model)"))).bytes.toString()).toContain("g2 -> g3 : ?i1");
});

test("a failure opens its scheduler in Apply, with the class marked", async ({ page }) => {
  await page.goto("lab/#example=weak&step=strong");
  await button(page, "Apply G to s").click();
  await expect(caption(page)).toContainText("The class that differs");
  await page.reload();
  await expect(button(page, "Apply")).toHaveAttribute("aria-pressed", "true");
  await page.goBack();
  await expect(caption(page)).toContainText("The strong relation fails");
});

test("a slider edits the text, and the verdict follows @main", async ({ page }) => {
  await page.goto("lab/#example=mutual&step=strong");
  const slider = page.getByRole("group", { name: "Numbers" }).getByRole("slider");
  while ((await slider.getAttribute("aria-valuetext")) !== "1/2") await slider.press("ArrowRight");
  await expect(caption(page)).toContainText("The strong relation holds");
  await button(page, "Edit model").click();
  await expect(page.getByRole("textbox", { name: "Model text" })).toContainText("let p = 1/2");
});

test("by hand: be the scheduler, and tell two systems apart", async ({ page }) => {
  await page.goto("lab/#example=race&activity=schedulers/apply&mode=do");
  await press(page, "Flip a fair coin", "Send ?i1", "Stop", "Stop");
  await expect(caption(page)).toContainText("complete, and gives 3 classes");
  await page.goto("lab/#example=weak&mode=do");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await press(page, "Wait", "Send ?i1");
  await expect(caption(page)).toContainText("Right g1 sends ?i1. That tells them apart");
});

test("by hand: a noticed swap and a wrong probability are explained", async ({ page }) => {
  await page.goto("lab/#example=race&mode=do&task=swap&trace=?i1 !o2 !o2'");
  await pick(page, "2");
  await expect(caption(page)).toContainText("Port 2 sees !o2′ !o2 in place of !o2 !o2′");
  await page.goto("lab/#example=application&activity=schedulers/probability&mode=do");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  for (const [answer, words] of [["1/3", "Not quite"], ["0.5", "Right"]]) {
    await page.getByLabel("Your answer").fill(answer);
    await move(page, () => page.keyboard.press("Enter"));
    await expect(caption(page)).toContainText(words);
  }
});

test("a typed system leads to its topic, and a wrong sum is located", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, "piots s\nport 1 : !a !b\ninit q\nq -> r : !a @ 1/2, !b @ 1/2");
  await expect(button(page, "Ports")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.type("0");
  await expect(page.getByLabel("Problems")).toContainText("add up to 11/20, not 1");
});
