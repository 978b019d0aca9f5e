// When the browser or the network lets the page down, it says so and loses nothing.

import { chromium } from "@playwright/test";

import { launchOptions } from "../browsers.js";
import { button, caption, counter, download, expect, state, test, typeModel } from "./fixtures.js";

const MINE = "kripke mine\n  init here\n  here -> there";
const editor = (page) => page.getByRole("textbox", { name: "Model text" });

test("an engine that runs out of memory says so, and the next edit works", async ({ site }) => {
  const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, "--js-flags=--wasm-max-mem-pages=600"] });
  const page = await browser.newPage({ baseURL: site });
  await page.goto("lab/");
  const all = Array.from({ length: 3500 }, (_, index) => `s${index}`).join(",");
  await typeModel(page, `kripke large\n${all} -> ${all}`);
  await expect(page.getByRole("alert")).toContainText("ran out of memory");
  await expect(editor(page)).toContainText("s3499");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  await browser.close();
});

test("with the storage full, the text can still be had, and what was saved stays", async ({ page }) => {
  await page.goto("lab/");
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await typeModel(page, `${MINE} -> somewhere_much_further`);
  await expect(page.getByRole("alert")).toContainText("not saved");
  expect((await download(page, button(page, "Download text"))).bytes.toString()).toContain("further");
  const list = await page.context().newPage();
  await list.goto("models/");
  await button(list, "Duplicate").click();
  await expect(list.getByRole("alert").last()).toContainText("full or blocked");
  await expect(list.locator(".shelf h3")).toHaveText(["mine"]);
});

test("without the engine an example can be stepped, and the rest waits for the network", async ({ page }) => {
  await page.route("**/engine_bg.wasm", (route) => route.abort());
  await page.goto("lab/#example=three_rings");
  await button(page, "Next").click();
  await expect(counter(page)).toHaveText("Step 2 of 16");
  await button(page, "Do it yourself").click();
  await expect(page.getByRole("alert")).toContainText("Check the connection");
  await page.unroute("**/engine_bg.wasm");
  await button(page, "Try again").click();
  await expect(button(page, "Hint")).toBeVisible();
});

test("an editor that could not be loaded is tried again", async ({ page }) => {
  await page.route("**/editor.js", (route) => route.abort(), { times: 1 });
  await page.goto("lab/");
  await button(page, "Edit model").click();
  await expect(page.getByRole("alert")).toContainText("editor could not be loaded");
  await button(page, "Edit model").click();
  await typeModel(page, MINE);
  await expect(state(page, "there")).toBeVisible();
});

test("a page whose front end is cut off says so, and a lesson can still be read", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  for (const path of ["lab/", "models/", "learn/stutter/splitting-blocks/"]) {
    await page.goto(path);
    await page.locator("[data-mount]").first().scrollIntoViewIfNeeded();
    await expect(page.getByText("could not be loaded").first()).toBeVisible();
  }
  await expect(caption(page).first()).toBeVisible();
});

test("a sheet's link that was cut short says so", async ({ page }) => {
  await page.goto("homework/#s1.eJyrVkpUslIy");
  await expect(page.getByRole("alert")).toContainText("cut short");
});
