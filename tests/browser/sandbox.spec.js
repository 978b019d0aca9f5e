// The embed code's `sandbox` tokens: together they are enough, and each is needed.

import { mkdirSync, writeFileSync } from "node:fs";

import { serve } from "../serve.js";
import { button, counter, download, expect, press, test as base } from "./fixtures.js";

/** `embed(code)` shows `code` on another origin, and returns its frame. */
const test = base.extend({
  embed: async ({ page }, use, info) => {
    mkdirSync(info.outputDir, { recursive: true });
    const { url, close } = await serve(info.outputDir);
    await use(async (code) => {
      writeFileSync(info.outputPath("index.html"), `<!doctype html>${code}`);
      await page.goto(url);
      return page.frameLocator("iframe");
    });
    close();
  },
});

const TOKENS = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox";

async function getEditableEmbedCode(page) {
  await page.goto("lab/#example=vending&mode=do");
  await button(page, "Share").click();
  const field = page.getByLabel("Embed code");
  await expect(field).toHaveValue(/#v1\./);
  const readOnlyCode = await field.inputValue();
  expect(readOnlyCode).toContain(`sandbox="${TOKENS}"`);
  await page.getByLabel("Reader may edit").check();
  await expect(field).not.toHaveValue(new RegExp(RegExp.escape(/src="[^"]*"/.exec(readOnlyCode)[0])));
  const code = await field.inputValue();
  expect(code).toContain(`sandbox="${TOKENS} allow-downloads"`);
  return code;
}

async function openLab(page, widget) {
  const [lab] = await Promise.all([page.context().waitForEvent("page"), widget.getByRole("link", { name: "Open in the lab" }).click()]);
  await button(lab, "Share").click();
  return lab;
}

const waitForRefusal = (page, pattern) => page.waitForEvent("console", (message) => pattern.test(message.text()));

test("in its sandbox, an embed takes moves, downloads, and opens a lab that downloads", async ({ page, embed }) => {
  const widget = await embed(await getEditableEmbedCode(page));
  await expect(counter(widget)).toHaveText("Step 1 of 1");
  await press(widget, "Hint", "Show solution");
  await button(widget, "Edit model").click();
  expect((await download(page, button(widget, "Download text"))).name).toMatch(/\.model$/);
  const lab = await openLab(page, widget);
  expect((await download(lab, button(lab, "This step as SVG"))).name).toMatch(/\.svg$/);
  await button(lab, "Close").click();
  await expect(lab.getByRole("dialog")).toBeHidden();
});

test("without allow-downloads, the editor cannot download", async ({ page, embed }) => {
  const widget = await embed((await getEditableEmbedCode(page)).replace(" allow-downloads", ""));
  await button(widget, "Edit model").click();
  await Promise.all([waitForRefusal(page, /allow-downloads/), button(widget, "Download text").click()]);
});

test("without allow-popups, the lab does not open", async ({ page, embed }) => {
  const widget = await embed((await getEditableEmbedCode(page)).replace(" allow-popups ", " "));
  await Promise.all([waitForRefusal(page, /allow-popups/), widget.getByRole("link", { name: "Open in the lab" }).click()]);
});

test("without allow-popups-to-escape-sandbox, the lab inherits the sandbox", async ({ page, embed }) => {
  const widget = await embed((await getEditableEmbedCode(page)).replace(" allow-popups-to-escape-sandbox allow-downloads", ""));
  const lab = await openLab(page, widget);
  await Promise.all([waitForRefusal(lab, /allow-downloads/), button(lab, "This step as SVG").click()]);
});
