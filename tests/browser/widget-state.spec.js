// A lesson's widgets keep their state while the tab is open. Embeds do not.

import { button, caption, counter, expect, pick, press, state, test, typeModel } from "./fixtures.js";

const LESSON = "learn/stutter/splitting-blocks/";

async function mountWidget(page, selector) {
  const widget = page.locator(selector);
  await widget.scrollIntoViewIfNeeded();
  await expect(widget.locator(".live")).toBeVisible();
  return widget;
}

test("steps and moves outlive a reload and Back, until Reset", async ({ page }) => {
  await page.goto(LESSON);
  const rings = await mountWidget(page, "#rings");
  await expect(button(rings, "Reset")).toBeHidden();
  await press(rings, "Next", "Next");
  const turn = await mountWidget(page, "#turn");
  await pick(turn, "p2");
  const expectedCaption = await caption(turn).textContent();
  const leaveAndReturn = async () => {
    await page.getByRole("link", { name: "Examples", exact: true }).click();
    await page.waitForURL(/examples/);
    await page.goBack();
  };
  for (const navigate of [() => page.reload(), leaveAndReturn]) {
    await navigate();
    await expect(counter(await mountWidget(page, "#rings"))).toHaveText(/^Step 3 /);
    await expect(caption(await mountWidget(page, "#turn"))).toHaveText(expectedCaption);
  }
  await press(turn, "Reset");
  await expect(turn.locator(".live")).toBeFocused();
  await page.reload();
  await expect(counter(await mountWidget(page, "#turn"))).toHaveText("Step 1 of 1");
  await expect(counter(await mountWidget(page, "#rings"))).toHaveText(/^Step 3 /);
});

test("an edit outlives a reload, even with a syntax error", async ({ page }) => {
  const selector = ".widget >> nth=0";
  await page.goto("learn/sequences/one-test-to-catch-them-all/");
  const widget = await mountWidget(page, selector);
  await typeModel(widget, "mealy mine\nown -> own : a / 0\nown ->");
  await expect(widget.getByLabel("Problems")).toContainText("line 3");
  await page.reload();
  await button(await mountWidget(page, selector), "Edit model").click();
  await expect(widget.getByRole("textbox", { name: "Model text" })).toContainText("own -> own");
  await button(widget, "Reset").click();
  await expect(widget.getByLabel("Problems")).toBeHidden();
  await expect(caption(widget)).not.toBeEmpty();
});

test("saved state is ignored once the widget's own link has changed", async ({ page }) => {
  await page.goto(LESSON);
  await press(await mountWidget(page, "#rings"), "Next");
  await page.route(`**/${LESSON}`, async (route) => {
    const html = await (await route.fetch()).text();
    await route.fulfill({ contentType: "text/html", body: html.replace(/(id="rings"[^>]*data-link=")[^"]*/, "$1text=kripke m%0Arevised -> t") });
  });
  await page.reload();
  const widget = await mountWidget(page, "#rings");
  await expect(state(widget, "revised")).toBeVisible();
  await expect(counter(widget)).toHaveText(/^Step 1 /);
});

test("a widget works without session storage", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "sessionStorage", { get: () => Reflect.apply(Storage, null, []) }));
  await page.goto(LESSON);
  await press(await mountWidget(page, "#rings"), "Next", "Reset");
  await expect(counter(page.locator("#rings"))).toHaveText(/^Step 1 /);
});

test("an embed has Reset, stores nothing and starts afresh", async ({ page }) => {
  await page.goto("embed/#example=three_rings");
  await expect(counter(page)).toHaveText(/^Step 1 /);
  await press(page, "Next", "Reset", "Next");
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
  await page.reload();
  await expect(counter(page)).toHaveText(/^Step 1 /);
});
