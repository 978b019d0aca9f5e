// Presenting, slides, and hosting the site.

import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";

import { serve } from "../serve.js";
import { button, caption, counter, download, expect, expectAccessible, test } from "./fixtures.js";

test("Present fills the screen in large type, and follows a clicker", async ({ page }) => {
  await page.goto("lab/");
  await expect(counter(page)).toHaveText("Step 1 of 16");
  await button(page, "Present").click();
  await expect.poll(() => page.evaluate(() => Boolean(document.fullscreenElement))).toBe(true);
  for (const [key, step] of [["PageDown", 2], [" ", 3], ["ArrowDown", 4], ["PageUp", 3], ["ArrowRight", 4]]) {
    await page.keyboard.press(key);
    await expect(counter(page)).toHaveText(`Step ${step} of 16`);
  }
  expect(await caption(page).evaluate((element) => parseFloat(getComputedStyle(element).fontSize))).toBeGreaterThan(26);
  await expect(counter(page)).toBeInViewport();
  await expectAccessible(page);
  await page.keyboard.press(".");
  await expect(page.locator(".blank")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(page.locator(".blank")).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(button(page, "Share")).toBeVisible();
  await expect(counter(page)).toHaveText("Step 4 of 16");
});

const ODD = encodeURIComponent('kripke "\\\\end{frame}%"\n"#1 ]$_^" : {"~&"}\n"#1 ]$_^" -> "[語" -> x -> x');

for (const [settings, frames] of [["example=three_rings", 4], [`text=${ODD}`, 3], ["example=coffee_machine&activity=timed/refusals", 2], ["example=window&activity=sequences/benchmarks", 1]]) {
  test(`Beamer frames of ${settings.slice(0, 30)} compile`, async ({ page }, info) => {
    await page.goto(`lab/#${settings}`);
    await button(page, "Share").click();
    await page.getByLabel("to step").selectOption({ label: String(frames) });
    const { file } = await download(page, button(page, "The run as Beamer frames"));
    await file.saveAs(info.outputPath("slides.tex"));
    const log = execFileSync("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", "slides.tex"], { cwd: info.outputPath(), encoding: "utf8" });
    expect(log).toContain(`(${frames} page`);
    expect(log).not.toContain("Overfull \\vbox");
  });
}

test("the zip is the whole site, and a page cached from an older version recovers", async ({ page }, info) => {
  for (const [name, content] of Object.entries(unzipSync(await readFile("dist/discern.zip")))) {
    await mkdir(dirname(join(info.outputPath(), name)), { recursive: true });
    await writeFile(join(info.outputPath(), name), content);
  }
  const { url, close } = await serve(info.outputPath(), "/staff/");
  const stale = (await readFile("dist/lab/index.html", "utf8")).replaceAll(/assets\/\w+/g, "assets/gone");
  await page.route("**/lab/", (route) => route.fulfill({ body: stale, contentType: "text/html" }), { times: 1 });
  await page.goto(`${url}discern/lab/#example=three_rings&step=3`, { waitUntil: "commit" });
  await expect(counter(page)).toHaveText("Step 3 of 16");
  close();
});
