// Widgets on other people's pages, and exports.

import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { serve } from "../serve.js";
import { button, caption, counter, download, expect, move, state, test as base, typeModel } from "./fixtures.js";

/** `notes(html, files)` opens a page on another origin. */
const test = base.extend({
  notes: async ({ page }, use, info) => {
    mkdirSync(info.outputDir, { recursive: true });
    const { url, close } = await serve(info.outputDir);
    await use((html, files = {}) => {
      for (const [name, text] of Object.entries({ "index.html": `<!doctype html>${html}`, ...files })) writeFileSync(info.outputPath(name), text);
      return page.goto(url);
    });
    close();
  },
});

test("ten widgets run on another origin, size themselves and report @main", async ({ page, site, notes }) => {
  const examples = ["three_rings", "lasso", "blue", "expansion", "crossing", "vending", "peterson"];
  await notes(
    `<style>button { color: red !important }</style><script src="${site}embed.js"></script>
    <script>window.heard = []; for (const type of ["discern-step", "discern-result"]) addEventListener(type, (e) => heard.push([type, e.target.id, e.detail]))</script>
    <discern-lab id="quiz" example="vending" mode="do"></discern-lab>
    <discern-lab activity="stutter/refine" editable>kripke typed
      inline -> text</discern-lab>
    <discern-lab activity="stutter/quotient" src="file.aut" theme="dark"></discern-lab>
    ${examples.map((id) => `<discern-lab example="${id}" panels="code"></discern-lab>`).join("")}`,
    { "file.aut": "des (0,1,2)\n(0,a,1)" },
  );
  const elements = await page.locator("discern-lab").all();
  expect(elements).toHaveLength(10);
  expect(page.frames().filter((frame) => frame.url().includes("embed/")).length).toBeLessThan(10);
  for (const element of elements.slice(1)) {
    await element.scrollIntoViewIfNeeded();
    const widget = element.frameLocator("iframe");
    await move(widget, () => button(widget, "Next").click());
    await expect.poll(() => widget.locator(".widget").evaluate((box) => Math.abs(box.offsetHeight - innerHeight))).toBeLessThan(2);
  }
  await expect(state(elements[1].frameLocator("iframe"), "inline")).toBeVisible();
  await expect(elements[2].frameLocator("iframe").locator(".widget")).toHaveCSS("color-scheme", "dark");
  const quiz = elements[0].frameLocator("iframe");
  for (const answer of ["Not equivalent", "Equivalent", "Not equivalent", "Not equivalent"]) await move(quiz, () => button(quiz, answer).click());
  await expect.poll(() => page.evaluate(() => window.heard)).toEqual(
    expect.arrayContaining([
      ["discern-step", "quiz", expect.objectContaining({ step: 2 })],
      ["discern-result", "quiz", { finished: true, mistakes: 1, hints: 0, revealed: false }],
    ]),
  );
  expect(statSync("dist/embed.js").size).toBeLessThan(5000);
});

async function snippet(page) {
  await page.goto("lab/#example=three_rings");
  await button(page, "Share").click();
  await page.getByRole("dialog").getByLabel("Partition").check();
  await page.getByLabel("From step").selectOption({ label: "3" });
  await page.getByLabel("to step").selectOption({ label: "6" });
  await page.getByLabel("Theme").selectOption("Dark");
  const code = page.getByLabel("Embed code");
  await expect(code).toHaveValue(/#v1\./);
  await page.getByLabel("Reader may edit").check();
  await page.getByText("Preview").click();
  await expect(button(page.frameLocator("iframe"), "Edit model")).toBeVisible();
  return code.inputValue();
}

test("the iframe snippet carries its author's choices, and needs no storage", async ({ page, notes }) => {
  const code = await snippet(page);
  expect(code).toMatch(/title="Discern.*height="\d+".*data-external="1"/);
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => Reflect.apply(Storage, null, []) }));
  await notes(`<div style="width:720px">${code}</div>`);
  const widget = page.frameLocator("iframe");
  await expect(counter(widget)).toHaveText("Step 1 of 4");
  await expect(caption(widget)).toContainText("splitter pair");
  await caption(widget).click();
  await move(widget, () => page.keyboard.press("ArrowRight"));
  await expect(widget.locator("[data-panel]")).toHaveText([/Partition/]);
  expect(await widget.locator(".widget").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  await typeModel(widget, "kripke m\n  own -> own");
  await expect(state(widget, "own")).toBeVisible();
  const [lab] = await Promise.all([page.context().waitForEvent("page"), widget.getByRole("link", { name: "Open in the lab" }).click()]);
  await expect(state(lab, "own")).toBeVisible();
});

for (const sandbox of ["", "allow-scripts"]) {
  test(`in a frame with sandbox="${sandbox}", the reader gets a message and a link`, async ({ page, site, notes }) => {
    await notes(`<iframe sandbox="${sandbox}" src="${site}embed/#example=lasso" width="600" height="300"></iframe>`);
    const widget = page.frameLocator("iframe");
    await expect(widget.getByText("cannot run inside this page")).toBeVisible();
    await expect(widget.getByRole("link")).toHaveAttribute("href", sandbox ? /lab\/#example=lasso$/ : /lab\/$/);
  });
}

test("a mistake in an embed is shown in its place", async ({ page, site, notes }) => {
  await notes(`<script src="${site}embed.js"></script><discern-lab example="nope"></discern-lab><discern-lab>kripke m\na -></discern-lab><discern-lab src="gone.model"></discern-lab>`);
  const elements = page.locator("discern-lab");
  await expect(elements.nth(0).frameLocator("iframe").getByRole("alert")).toContainText("no example “nope”");
  await expect(elements.nth(1).frameLocator("iframe").locator(".stage")).toContainText("Line 2: Expected a target state");
  await expect(page.getByText("gone.model could not be loaded")).toBeVisible();
});

test("one HTML file works from disk with no network", async ({ page, browser }, info) => {
  await snippet(page);
  const { file } = await download(page, button(page, "Download as one HTML file"));
  await file.saveAs(info.outputPath("rings.html"));
  const offline = await browser.newPage({ offline: true });
  const requests = [];
  offline.on("request", (request) => requests.push(request.url()));
  await offline.goto(pathToFileURL(info.outputPath("rings.html")).href);
  await move(offline, () => button(offline, "Next").click());
  await typeModel(offline, "kripke m\n  disk -> disk");
  await expect(state(offline, "disk")).toBeVisible();
  expect(requests.filter((url) => url.startsWith("http"))).toEqual([]);
  await offline.close();
});

test("a step exports as SVG, PNG and TikZ, and the model as DOT", async ({ page }) => {
  await page.goto("lab/#example=three_rings&step=split");
  await expect(caption(page)).toContainText("new block");
  await button(page, "Share").click();
  const svg = await download(page, button(page, "This step as SVG"));
  expect([svg.name, svg.bytes.toString()]).toEqual(["three_rings.svg", expect.stringContaining("forms the new block B4")]);
  const png = (await download(page, button(page, "PNG"))).bytes;
  expect(png.readUInt32BE(16)).toBe(3 * Number(/width="(\d+)"/.exec(svg.bytes)[1]));
  expect((await download(page, button(page, "TikZ"))).bytes.toString()).toContain("\\begin{tikzpicture}");
  expect((await download(page, button(page, "The model as DOT"))).bytes.toString()).toContain('digraph "three_rings"');
});

test("the elements of the teachers' page work as they are printed", async ({ page, site }) => {
  await page.goto("teachers/");
  const html = (await page.locator("pre").allTextContents()).join("\n").replace("https://example.org/discern/", site);
  await page.route("**/notes/", (route) => route.fulfill({ body: html, contentType: "text/html" }));
  await page.route("**/models/mutex.model", (route) => route.fulfill({ path: "public/examples/stutter/peterson.model" }));
  await page.goto("notes/");
  await expect(page.locator("discern-lab")).toHaveCount(5);
  for (const frame of await page.locator("discern-lab").all()) {
    await frame.scrollIntoViewIfNeeded();
    await expect(frame.frameLocator("iframe").locator(".caption")).not.toBeEmpty();
  }
});
