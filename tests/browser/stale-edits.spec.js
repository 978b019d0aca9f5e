// An edit that was computed for one text or model is never applied to another.

import { button, caption, expect, getEditor, state, test, typeModel } from "./fixtures.js";

const getSlider = (page, name) => page.getByRole("slider", { name });
const readText = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const buildUrl = (text, settings = "") => `lab/#${settings}&text=${encodeURIComponent(text)}`;

/** Delays the engine's requests until the returned function is called. */
async function pauseEngine(page) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const queue = [];
    Worker.prototype.postMessage = function (message) {
      queue.push([this, message]);
    };
    window.resumeEngine = () => {
      Worker.prototype.postMessage = postMessage;
      for (const [worker, message] of queue) worker.postMessage(message);
    };
  });
  return () => page.evaluate(() => window.resumeEngine());
}

const MDP = "let cost = -1\nmdp m\ninit start\ndiscount 0.9\nstart -> start : x reward cost";

test("sliders are off while the text has a syntax error", async ({ page }) => {
  await page.goto(buildUrl(MDP, "activity=coordination/values"));
  await expect(getSlider(page, "discount")).toBeEnabled();
  await typeModel(page, `let bonus =\n${MDP}`);
  await expect(page.getByLabel("Problems")).toContainText("line 1");
  await expect(getSlider(page, "discount")).toBeDisabled();
  await getSlider(page, "discount").dispatchEvent("input");
  expect(await readText(page)).toBe(`let bonus =\n${MDP}`);
  await typeModel(page, `let bonus = 1\n${MDP}`);
  await expect(getSlider(page, "discount")).toBeEnabled();
  await getSlider(page, "discount").press("ArrowLeft");
  await expect.poll(() => readText(page)).toBe(`let bonus = 1\n${MDP.replace("0.9", "0.85")}`);
});

test("while a frame is pending, sliders follow their own edits and no others", async ({ page }) => {
  await page.goto(buildUrl(MDP, "activity=coordination/values"));
  await button(page, "Edit model").click();
  await expect(getSlider(page, "discount")).toBeEnabled();
  await expect(getEditor(page)).toBeVisible();
  const resumeEngine = await pauseEngine(page);
  for (const name of ["discount", "discount", "cost"]) await getSlider(page, name).press("ArrowLeft");
  await expect.poll(() => readText(page)).toBe(MDP.replace("0.9", "0.8").replace("-1", "-2"));
  await typeModel(page, `# A new line\n${MDP}`);
  await expect(getSlider(page, "discount")).toBeDisabled();
  await resumeEngine();
  await expect(getSlider(page, "discount")).toBeEnabled();
  await expect(getSlider(page, "discount")).toHaveAttribute("aria-valuetext", "0.9");
});

test("with two MDPs, the one discount slider edits the model that is shown", async ({ page }) => {
  const text = "mdp a\ndiscount 0.5\ns -> s : x reward 1\nmdp b\ndiscount 0.7\nt -> t : x reward 1";
  await page.goto(buildUrl(text, "activity=coordination/values"));
  await button(page, "Edit model").click();
  await expect(getSlider(page, "discount")).toHaveAttribute("aria-valuetext", "0.5");
  await page.getByRole("combobox", { name: "Model", exact: true }).selectOption("b");
  await expect(getSlider(page, "discount")).toHaveAttribute("aria-valuetext", "0.7");
  await getSlider(page, "discount").press("ArrowRight");
  await expect.poll(() => readText(page)).toBe(text.replace("0.7", "0.75"));
});

test("a quick fix for an older text is not applied", async ({ page }) => {
  const text = "lts m\na -> b : go\nb -stop-> c";
  const quickFix = button(page, "Write “b -> c : stop”");
  await page.goto("lab/");
  await typeModel(page, text);
  await expect(quickFix).toBeVisible();
  const resumeEngine = await pauseEngine(page);
  await typeModel(page, `# A new line\n${text}`);
  await quickFix.click();
  expect(await readText(page)).toBe(`# A new line\n${text}`);
  await resumeEngine();
  await expect(page.getByLabel("Problems")).toContainText("line 4");
  await quickFix.click();
  await expect.poll(() => readText(page)).toBe("# A new line\nlts m\na -> b : go\nb -> c : stop");
});

const TWO_MODELS = "kripke a\ns -> t -> in_a\nkripke b\ns -> t -> in_b";

async function selectStateT(page) {
  await page.goto(buildUrl(TWO_MODELS, "mode=draw"));
  await expect(getEditor(page)).toContainText("kripke a");
  await state(page, "t").click();
  await expect(button(page, "Delete")).toBeVisible();
}

test("a gesture edits the model in the picture, though another has been selected", async ({ page }) => {
  await selectStateT(page);
  const resumeEngine = await pauseEngine(page);
  await page.getByRole("combobox", { name: "Model", exact: true }).selectOption("b");
  await button(page, "Delete").click();
  await resumeEngine();
  await expect.poll(() => readText(page)).not.toContain("t -> in_a");
  expect(await readText(page)).toContain("kripke b\ns -> t -> in_b");
});

test("a pending gesture is dropped when another text is opened", async ({ page }) => {
  const otherText = "kripke a\ns -> t -> other";
  await selectStateT(page);
  const resumeEngine = await pauseEngine(page);
  await page.evaluate((url) => (location.hash = url.slice(url.indexOf("#"))), buildUrl(otherText, "mode=draw"));
  await button(page, "Delete").click();
  await resumeEngine();
  await expect(state(page, "other")).toBeVisible();
  await button(page, "Watch").click();
  await expect(caption(page)).not.toBeEmpty();
  await expect(state(page, "t")).toBeVisible();
});
