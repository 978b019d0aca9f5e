import { button, caption, counter, download, expect, mark, move, pick, split, state, test, typeModel } from "./fixtures.js";

const blocks = (page) => page.locator('[data-panel="partition"] tr');

test("a visitor steps three rings to its seven blocks @main", async ({ page }) => {
  await page.goto("");
  await page.getByRole("link", { name: "Labs" }).click();
  await expect(blocks(page)).toHaveCount(3);
  for (let step = 1; step < 16; step++) await move(page, () => button(page, "Next").click());
  await expect(blocks(page).locator("td")).toHaveText(["s1 s2 s2′", "u1 u1′ u1′′ u2 u2′", "v1 v1′ v2 v2′ v2′′", "s3′", "s3", "v3", "u3"]);
  await expect(page.locator('.code [aria-current="step"]')).toHaveText("return Π");
});

test("by hand, with other splitters, and told why a move is wrong @main", async ({ page }) => {
  await page.goto("lab/");
  await button(page, "Do it yourself").click();
  await pick(page, "u1");
  await pick(page, "v1");
  await expect(caption(page)).toContainText("Not quite Every state of B2 can reach B3");
  await move(page, () => button(page, "Pick another block").click());
  await pick(page, "s3");
  await pick(page, "u3");
  await mark(page, "s1", "s2'", "s3");
  await expect(caption(page)).toContainText("s2 → s2′ → u2");
  await expect(state(page, "s1")).toBeChecked();
  await mark(page, "s1", "s2", "s2'", "s3");
  await split(page, "s1", "s3'", "s3");
  await split(page, "v1", "s3", "v3");
  await split(page, "u1", "v3", "u3");
  await button(page, "No block can be split").click();
  await expect(caption(page)).toContainText("7 classes for 17 states");
});

test("the player answers to keys, the slider and Play", async ({ page }) => {
  await page.goto("lab/");
  await expect(counter(page)).toHaveText("Step 1 of 16");
  for (const [key, step] of [["ArrowRight", 2], ["End", 16], ["ArrowLeft", 15], ["Home", 1]]) {
    await page.keyboard.press(key);
    await expect(counter(page)).toHaveText(`Step ${step} of 16`);
  }
  await page.getByRole("slider").fill("13");
  await expect(counter(page)).toHaveText("Step 14 of 16");
  await button(page, "Play").click();
  await expect(counter(page)).toHaveText("Step 16 of 16");
  await expect(button(page, "Play")).toBeVisible();
});

test("a move can be made by keyboard alone", async ({ page }) => {
  await page.goto("lab/#example=three_rings&mode=do");
  await move(page, () => page.getByRole("button", { name: /^s1, red, initial, in B1, to u1$/ }).press("Enter"));
  await move(page, () => state(page, "u1").press("Enter"));
  for (const name of ["s1", "s2", "s2'", "s3"]) await state(page, name).press(" ");
  await button(page, "Check 4 selected").press("Enter");
  await expect(blocks(page)).toHaveCount(4);
});

test("a picture pans, zooms and fits, and a drag picks nothing", async ({ page }) => {
  await page.goto("lab/#example=three_rings&mode=do");
  const place = () => state(page, "u2").boundingBox();
  const start = await place();
  await page.mouse.move(start.x + 20, start.y + 20);
  await page.mouse.down();
  await page.mouse.move(start.x + 120, start.y + 20, { steps: 5 });
  await page.mouse.up();
  expect(Math.abs((await place()).x - start.x - 100)).toBeLessThan(3);
  await page.locator(".viewport").press("+");
  expect((await place()).width / start.width).toBeCloseTo(1.4, 1);
  await button(page, "Fit").click();
  expect(await place()).toEqual(start);
  await expect(counter(page)).toHaveText("Step 1 of 1");
});

test("two fingers zoom a picture", async ({ browser, site }) => {
  const page = await browser.newPage({ hasTouch: true, viewport: { width: 360, height: 800 } });
  await page.goto(`${site}lab/`);
  await state(page, "u2").evaluate((element) => element.scrollIntoView({ block: "center" }));
  const start = await state(page, "u2").boundingBox();
  const input = await page.context().newCDPSession(page);
  const fingers = (spread) => [-1, 1].map((side, id) => ({ x: start.x + side * spread, y: start.y, id }));
  await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  for (const spread of [45, 60, 75, 90]) await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(spread) });
  await expect.poll(async () => (await state(page, "u2").boundingBox()).width / start.width).toBeGreaterThan(2.5);
  await page.close();
});

test("a region keeps its element as it shrinks, so the split is animated", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("lab/#example=three_rings&step=grow.2");
  await expect(caption(page)).toContainText("leaves out");
  const started = page.evaluate(() => new Promise((resolve) => addEventListener("transitionrun", (event) => event.propertyName === "d" && resolve(true))));
  await button(page, "Next").click();
  expect(await started).toBe(true);
});

test("divergence, the quotients and a comparison", async ({ page }) => {
  await page.goto("lab/");
  await page.getByLabel("Example or saved model").selectOption("expansion");
  await expect(caption(page)).toContainText("s2 → s3 → s2");
  await expect(state(page, "div")).toHaveCount(0);
  await button(page, "Next").click();
  await expect(state(page, "div")).toBeVisible();
  await page.keyboard.press("End");
  await expect(blocks(page).locator("td")).toHaveText(["s2 s3", "u", "s1", "s0"]);
  await button(page, "Quotient").click();
  await expect(page.locator("figcaption")).toHaveText(["Strong · 5 states", "Stutter · 2 states", "With divergence · 4 states"]);
  const { bytes } = await download(page, button(page, "Quotient: stutter (.model)"));
  expect(bytes.toString()).toContain("s0 -> u\n  u -> s0\n");
  await button(page, "Compare").click();
  await page.getByRole("slider").fill("2");
  await expect(caption(page)).toContainText("are equivalent");
});

test("the picture follows the text, and a mistake is located and mended", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, "lts mine\n  init a\n  a -> b : go");
  await expect(page.locator(".viewport [data-name]")).toHaveCount(2);
  await expect(page.locator(".syntax-keyword")).toHaveText(["lts", "init"]);
  await page.keyboard.type("\nb -stop-> c");
  await expect(page.getByLabel("Problems")).toContainText("line 4, column 3");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("b -stop-> c");
  await expect(page.locator(".stale .viewport [data-name]")).toHaveCount(2);
  await button(page, "Write “b -> c : stop”").click();
  await expect(page.locator(".stage:not(.stale) [data-name]")).toHaveCount(3);
});

test("markup in a name stays text", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, 'kripke "<i>m"\n"<img src=x>" : {"<b>"}\n"<img src=x>" -> "</text>"');
  await expect(page.locator('[data-panel="partition"]')).toContainText("<img src=x>");
  await expect(caption(page)).toContainText("{<b>}");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a small picture can take the whole window, and is still stepped", async ({ page }) => {
  await page.goto("lab/#example=application");
  const product = page.locator("figure").last();
  await product.hover();
  await button(product, "Enlarge").click();
  await page.keyboard.press("ArrowRight");
  await expect(counter(page)).toContainText("Step 2");
  expect(await product.boundingBox()).toMatchObject({ x: 0, y: 0, height: 860 });
  await page.keyboard.press("Escape");
  await expect(page.locator(".enlarged")).toHaveCount(0);
});

test("on a phone each figure is large enough to read, and the caption stays in sight", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const settings of ["example=three_rings", "example=atm&activity=timed/simulate", "example=application"]) {
    await page.goto("about:blank");
    await page.goto(`lab/#${settings}`);
    await expect(counter(page)).toBeInViewport();
    await expect(caption(page)).toBeInViewport({ ratio: 0.95 });
    const scales = await page.locator(".figures .picture").evaluateAll((all) => all.map((svg) => svg.getScreenCTM().a));
    expect(Math.min(...scales), settings).toBeGreaterThan(0.6);
    await page.locator(".side .panel:visible").last().scrollIntoViewIfNeeded();
    const [card, side] = await Promise.all([".workspace > .card", ".side"].map((part) => page.locator(part).boundingBox()));
    expect(card.y + card.height, "the picture's card covers no panel").toBeLessThanOrEqual(side.y);
  }
});
