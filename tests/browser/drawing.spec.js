// Editing a model in its picture, by mouse, touch and keyboard.

import { button, caption, expect, expectAccessible, state, test } from "./fixtures.js";

const editor = (page) => page.getByRole("textbox", { name: "Model text" });
const text = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const expectText = (page, expected) => expect.poll(() => text(page)).toContain(expected);
const arrow = (page, from, to) => page.getByRole("button", { name: `Arrow from ${from} to ${to}` });

async function draw(page, source) {
  await page.goto(`lab/#mode=draw&text=${encodeURIComponent(source)}`);
  await expectText(page, source.split("\n")[0]);
  await expect(page.locator(".canvas [inert]")).toHaveCount(0);
}

async function centre(locator) {
  const { x, y, width, height } = await locator.locator(".body").boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

const PAIR = "kripke m # mine\n  init a\n  # the only step\n  a -> b\n  at a (0, 0)\n  at b (2, 0)";

test("with the mouse: add, connect, rename, label, move and delete @main", async ({ page, browserName }) => {
  await draw(page, PAIR);
  const [[x, y], b] = [await centre(state(page, "a")), await centre(state(page, "b"))];
  const unit = (b[0] - x) / 2;
  // Firefox's driver cannot double-click.
  if (browserName === "firefox") await button(page, "State").click();
  await page.mouse.click(x + unit, y + unit, { clickCount: browserName === "firefox" ? 1 : 2 });
  await page.getByLabel("Name").press("Control+a");
  await page.keyboard.type("far away");
  await page.keyboard.press("Tab");
  await expect(state(page, "far away")).toBeVisible();
  await page.getByLabel("Labels").fill("p, q");
  await page.keyboard.press("Enter");
  await expect(state(page, "far away")).toContainText("p, q");
  expect(await centre(state(page, "a"))).toEqual([x, y]);
  await button(page, "Arrow").click();
  await drag(page, b, [x + unit, y + unit]);
  await expect(arrow(page, "b", "far away")).toHaveCount(1);
  await button(page, "Select").click();
  await drag(page, b, [b[0] + unit / 2, y - unit]);
  await expectText(page, "at b (2.5, -1)");
  expect(await text(page)).toBe('kripke m # mine\n  init a\n  "far away" : {p, q}\n  state "far away"\n  # the only step\n  a -> b\n  b -> "far away"\n  at a (0, 0)\n  at b (2.5, -1)\n  at "far away" (1, 1)');
  await state(page, "b").click();
  await button(page, "Delete").click();
  await expect(state(page, "b")).toHaveCount(0);
  await expectText(page, "# the only step\n  at a");
  await button(page, "Watch").click();
  await expect(caption(page)).toContainText("B2 for {p, q}");
  await page.reload();
  await expect(state(page, "far away")).toBeVisible();
});

test("typing and drawing share one undo history", async ({ page }) => {
  await draw(page, PAIR);
  await state(page, "b").click();
  await button(page, "Initial").click();
  await expectText(page, "init a, b");
  await editor(page).press("Control+End");
  await page.keyboard.insertText("\n  b -> c");
  await state(page, "c").click();
  await page.keyboard.press("Delete");
  await expect(state(page, "c")).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(state(page, "c")).toBeVisible();
  await button(page, "Undo").click();
  await editor(page).press("Control+z");
  await expect.poll(() => text(page)).toBe(PAIR);
  await button(page, "Redo").click();
  await expectText(page, "init a, b");
});

test("with the keyboard alone, from an empty model @main", async ({ page }) => {
  await draw(page, "mealy m");
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await page.locator(".viewport").focus();
  await keys("s", "Enter");
  await expect(state(page, "s0")).toBeVisible();
  await keys("Enter");
  await expect(state(page, "s1")).toBeVisible();
  await keys("a", "Tab", "Enter", "Tab", "Enter");
  await expect(page.getByLabel("Input / output")).toBeFocused();
  await page.keyboard.type("go\n");
  await expect(page.locator(".remark")).toContainText("needs an input and an output");
  await page.keyboard.type(" / 1\n");
  await expect(state(page, "s1")).toBeFocused();
  await keys("ArrowDown", "ArrowDown", "ArrowRight");
  await expectText(page, "s0 -> s1 : go / 1\n  at s0 (0, 0)\n  at s1 (1.75, 0.5)");
  await arrow(page, "s0", "s1").focus();
  await keys("Enter");
  await expect(page.getByLabel("Input / output")).toBeFocused();
  await page.keyboard.type("stop / 0\n");
  await expectText(page, "s0 -> s1 : stop / 0");
  await arrow(page, "s0", "s1").press("Delete");
  await expect(arrow(page, "s0", "s1")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 800 }, colorScheme: "dark" });

  test("by touch", async ({ page, context }) => {
    await draw(page, PAIR);
    const [x, y] = await centre(state(page, "a"));
    await button(page, "State").tap();
    await page.touchscreen.tap(x + 20, y + 100);
    await expect(state(page, "s0")).toBeVisible();
    await button(page, "Arrow").tap();
    await state(page, "s0").tap();
    await state(page, "s0").tap();
    await expectText(page, "s0 -> s0");
    await button(page, "Select").tap();
    const [finger, b] = [await context.newCDPSession(page), await centre(state(page, "b"))];
    for (const [type, down] of [["touchStart", 0], ["touchMove", 40], ["touchMove", 90], ["touchEnd"]]) {
      await finger.send("Input.dispatchTouchEvent", { type, touchPoints: down === undefined ? [] : [{ x: b[0], y: b[1] + down }] });
    }
    await expect.poll(() => text(page)).toMatch(/at b \(2, (1|0\.75|1\.25)\)/);
    await state(page, "a").tap();
    await expectAccessible(page);
  });
});

for (const [source, label] of [
  ["lts m\n  a -> b : x", "tau"],
  ["plts m\n  a -> b : x", "y @ 1/2"],
  ["piots m\n  port 1 : ?i !o\n  a -> b : ?i", "!o @ 1/2"],
  ["npa m\n  port 1 : !i ?o ?p\n  a -> b : !i", "?o ?p"],
  ["mdp m\n  a -> b : x", "y @ 0.5 reward -1"],
  ["timed m\n  a -> b : x reset c", "y [1 <= c < 3]"],
]) {
  test(`an arrow of ${source.split(" ")[0]} takes its label as the text would`, async ({ page }) => {
    await draw(page, source);
    await button(page, "Arrow").click();
    await state(page, "b").click();
    await state(page, "a").click();
    await page.locator(".inspector input").fill(label);
    await button(page, "Add").click();
    // It is drawn even where its probabilities do not add up yet.
    await expect(arrow(page, "b", "a")).toHaveCount(1);
    expect(await text(page)).toBe(`${source}\n  b -> a : ${label}`);
  });
}

test("an .aut file is converted to be drawn on", async ({ page }) => {
  await page.goto(`lab/#mode=draw&format=aut&text=${encodeURIComponent("des (0,1,2)\n(0,a,1)")}`);
  await button(page, "Convert it to model text").click();
  await expect(arrow(page, "0", "1")).toHaveCount(1);
});

test("the editor completes names, and Enter never picks one unasked", async ({ page }) => {
  await draw(page, "lts m\n  waiting -> s10 : wake");
  await editor(page).press("Control+End");
  const options = page.locator(".cm-tooltip-autocomplete li");
  await page.keyboard.type("\ns10 -> wa");
  await expect(options).toHaveText(["waiting"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" : w");
  await expect(options).toHaveText(["wake"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type("\nstate s1");
  await expect(options).toHaveText(["s10"]);
  await page.keyboard.press("Enter");
  await expect.poll(() => text(page)).toMatch(/s10 -> waiting : wake\n\s*state s1\n/);
});
