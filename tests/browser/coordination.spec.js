// The coordinating-testers topic.

import { button, caption, counter, download, expect, move, pick, press, state, test } from "./fixtures.js";

test("taking a message away plays the run that goes wrong", async ({ page }) => {
  await page.goto("lab/#example=booking&activity=coordination/run");
  await expect(caption(page)).toContainText("The test accepts it");
  await state(page, "S1-2.1").first().click();
  await expect(button(page, "Pause")).toBeVisible();
  await expect(caption(page)).toContainText("Out of order.", { timeout: 20_000 });
  await state(page, "none").first().click();
  await expect(page.getByLabel("Take away")).toHaveValue("none");
});

test("a lower penalty makes the controller take a risk", async ({ page }) => {
  await page.goto("lab/");
  await page.getByLabel("Topic").selectOption("coordination");
  await expect(caption(page)).toContainText("The test accepts it");
  await button(page, "Controller").click();
  await expect(caption(page)).toContainText("It takes no risk");
  await page.getByRole("slider", { name: "pen" }).press("End");
  await expect(caption(page)).toContainText("It takes a risk: !b1 in s1 leads to s9 with probability 0.6, and to s4 with 0.4");
  await expect(caption(page)).toContainText("The sequence ends in the fault state s9. The policy reaches the fault state s9 with probability 0.84.");
  expect((await download(page, button(page, "Policy and values (.csv)"))).bytes.toString()).toMatch(/"s1","!b1","-0\.\d+"/);
});

test("a clicked path is carried to its local sequences @main", async ({ page }) => {
  await page.goto("lab/#example=three_ports&activity=coordination/global&mode=do");
  for (const name of ["s1", "s2", "s4", "s6"]) await pick(page, name);
  await press(page, "End the test here");
  await expect(caption(page)).toContainText("has 2 steps and probability 1/12");
  await button(page, "Make its local sequences").click();
  await expect(page.getByRole("textbox", { name: "Path" })).toHaveValue("s0 s1 s2 s4 s6");
});

test("by hand: messages, a policy and a Bellman update", async ({ page }) => {
  await page.goto("lab/#example=booking&mode=do");
  await press(page, "Add S 1 → 2", "That is all");
  await expect(page.locator("figcaption")).toHaveText(["Local sequences", "The run"]);
  await press(page, "Add O 2 → 3", "That is all");
  await expect(caption(page)).toContainText("Right");
  await page.goto("lab/#example=wait_or_send&mode=do");
  await expect(counter(page)).toHaveText("Step 1 of 1");
  await press(page, "!b");
  await expect(caption(page)).toContainText("your policy is worth 4, and the optimum 6.363636");
  await page.getByLabel("Task").selectOption("update");
  await page.getByLabel("Your answer").fill("5.3");
  await move(page, () => page.keyboard.press("Enter"));
  await expect(caption(page)).toContainText("Right");
});

test("at the last step, a slider keeps the result on show", async ({ page }) => {
  await page.goto("lab/#example=wait_or_send&step=last");
  await page.getByRole("slider", { name: "ε" }).press("Home");
  await expect(caption(page)).toContainText(/After 2\d sweeps/);
});

test("a path that is typed stays from one activity to the next, and a tab without a task is watched", async ({ page }) => {
  await page.goto("lab/#example=three_ports&activity=coordination/local&path=s0 s1 s3");
  await button(page, "Run").click();
  await expect(page.getByLabel("Implementation")).toBeVisible();
  await expect(page.getByLabel("Path", { exact: true })).toHaveValue("s0 s1 s3");
  await page.goto("about:blank");
  await page.goto("lab/#example=coffee_machine&activity=timed/tester&mode=do");
  await expect(button(page, "Watch")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Conformance").click();
  await expect(button(page, "Do it yourself")).toHaveAttribute("aria-pressed", "true");
});
