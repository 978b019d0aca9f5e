// The timed-refusals topic.

import { button, caption, counter, expect, expectAccessible, move, press, test, typeModel } from "./fixtures.js";

test("time is dragged, and an action started at that moment", async ({ page }) => {
  await page.goto("lab/");
  await page.getByLabel("Topic").selectOption("timed");
  await button(page, "Start on now").click();
  await expect(caption(page)).toContainText("on is refused until time 1 (it waits for on)");
  await page.getByRole("slider", { name: "Step" }).fill("13");
  await expect(caption(page)).toContainText("At time 6, x = 6. on is forbidden, as its guard has closed; off is offered.");
  await expect(page.locator("figcaption").nth(1)).toHaveText("Region: x = 6");
  await button(page, "Start off now").click();
  await expect(page.getByLabel("Trace")).toHaveValue("on 6 off");
});

test("a failure of conformance plays in the simulator and fails the tester", async ({ page }) => {
  await page.goto("lab/#example=coffee_machine&model=slow&against=always_full&step=last");
  await expect(caption(page)).toContainText("After “coin, wait 1”");
  await button(page, "Play it on slow").click();
  await expect(caption(page)).toContainText("coffee is refused until time 2");
  await page.goBack();
  await button(page, "Run the tester").click();
  await expect(caption(page)).toContainText("The tester is");
  await press(page, "Next", "Next");
  await expect(caption(page)).toContainText("Fail.");
});

test("by hand: a guard, a refusal and a breaking trace @main", async ({ page }) => {
  const answer = async (text) => {
    await page.getByLabel("Your answer").fill(text);
    await move(page, () => page.keyboard.press("Enter"));
    await expect(caption(page)).toContainText("Right");
  };
  await page.goto("lab/#example=overlap&mode=do");
  await answer("2 <= x < 3");
  await page.goto("lab/#example=permanent&mode=do");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await press(page, "For good");
  await expect(caption(page)).toContainText("Not quite");
  await press(page, "Never", "For good");
  await expect(page.locator("[data-panel=sets] .twice")).toHaveText("d");
  await page.goto("lab/#example=coffee_machine&mode=do");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await answer("coin 2");
});

test("an automaton that cannot be determinised is marked in the editor, and still runs", async ({ page }) => {
  await page.goto("lab/#example=overlap");
  await typeModel(page, "timed m\ninit a\na -> b : go reset x\na -> c : go reset y");
  await expect(page.getByLabel("Problems")).toContainText("cannot be determinised");
  await button(page, "Simulate").click();
  await expect(button(page, "Start go now")).toBeVisible();
});

test("points are placed in regions by hand, and a right answer is drawn on the plane", async ({ page }) => {
  await page.goto("lab/#example=overlap&activity=timed/regions");
  await button(page, "Do it yourself").click();
  await press(page, "Two regions");
  await expect(caption(page)).toContainText("Not quite In both, y is past its largest constant, 2");
  await press(page, "One region");
  await expect(page.getByText("The last two points, in their regions")).toBeVisible();
  await expectAccessible(page);
});
