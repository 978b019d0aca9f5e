// The site in Chromium: how soon it responds, what it holds on to, and what it loads.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";

import { launchOptions } from "../browsers.js";
import { serveSite } from "../serve.js";
import { shapes } from "../shapes.js";
import { inFile, median, row } from "./measure.js";

const SLOWDOWN = Number(process.env.SLOWDOWN ?? 4);
const assets = () => `dist/assets/${readdirSync("dist/assets")[0]}/`;
export const catalogue = () => JSON.parse(readFileSync(`${assets()}starters/landscape-.json`))[0][1];

/** `work` is handed a function that opens a page, with its main thread slowed unless it is `quick`. */
async function withSite(work) {
  const [site, browser] = [await serveSite(), await chromium.launch(launchOptions)];
  await work(async (path, ready = ".caption:not(:empty)", quick = false) => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const page = await browser.newPage({ baseURL: site.url, viewport: { width: 1366, height: 860 } });
    page.tools = await page.context().newCDPSession(page);
    await page.goto(path);
    await page.locator(ready).first().waitFor();
    await page.tools.send("Emulation.setCPUThrottlingRate", { rate: quick ? 1 : SLOWDOWN });
    return page;
  });
  await browser.close();
  site.close();
}

/** In the page: from `act` until `selector` has changed and the frame after that has been painted. */
async function painted(selector, act) {
  // A fixed moment in the frame, so that the wait for the next is the same each time.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const changed = new Promise((resolve) => new MutationObserver(resolve).observe(document.querySelector(selector), { characterData: true, childList: true, subtree: true }));
  const start = performance.now();
  act();
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** A student reads a caption for longer than the last step's animation takes. */
const stepTimes = (page, most) =>
  page.evaluate(`(async () => {
    const [next, times] = [document.querySelector(".player:not([hidden]) .primary"), []];
    while (next && next.ariaDisabled !== "true" && times.length < ${most}) {
      document.getAnimations().forEach((animation) => animation.finish());
      await new Promise((resolve) => setTimeout(resolve, 60));
      times.push(await (${painted})(".counter", () => next.click()));
    }
    return times;
  })()`);

/** From typing a space, which makes the engine read and lay out the text afresh, until its answer is painted. */
async function editTime(page) {
  await page.getByRole("button", { name: "Edit model" }).click();
  await page.locator(".cm-line", { has: page.locator(".syntax-keyword"), hasNotText: /^let/ }).first().click();
  await page.keyboard.press("End");
  const times = [];
  for (let edit = 0; edit < 3; edit++) {
    await page.waitForTimeout(150);
    times.push(await page.evaluate(`new Promise((resolve) => {
      const [start, post] = [performance.now(), Worker.prototype.postMessage];
      Worker.prototype.postMessage = function (question) {
        this.addEventListener("message", ({ data }) => data.answer && requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))));
        (Worker.prototype.postMessage = post).call(this, question);
      };
      document.execCommand("insertText", false, " ");
    })`));
  }
  return median(times);
}

export const responding = () =>
  withSite(async (open) => {
    row("Run", "Step: median", "Worst", "Edit");
    const all = { medians: [], edits: [] };
    for (const { examples, activities } of catalogue().topics) {
      const others = activities.filter(({ id }) => examples.every(({ run }) => run.activity !== id) && id !== "sequences/experiment");
      for (const link of [...examples.map(({ id }) => `example=${id}&step=1`), ...others.map(({ id }) => `activity=${id}`)].filter((link) => link.match(process.env.RUNS))) {
        const page = await open(`lab/#${link}`);
        const [steps, edit] = [await stepTimes(page, 6), await editTime(page)];
        all.medians.push(...(steps.length ? [median(steps)] : []));
        all.edits.push(edit);
        row(link.replace(/^\w+=|&.*/g, ""), ...(steps.length ? [median(steps), Math.max(...steps)] : ["", ""]), edit);
      }
    }
    const spread = (times, aim) => `${median(times).toFixed(0)} to ${Math.max(...times).toFixed(0)}; ${times.filter((time) => time <= aim).length} of ${times.length} within ${aim}`;
    row("Median and slowest run", spread(all.medians, 50), "", spread(all.edits, 200));
  });

/** Gives the time until the result shows, and the main thread's longest task. */
async function openFile(page, content) {
  await page.evaluate(() => {
    window.longest = 0;
    new PerformanceObserver((list) => (window.longest = Math.max(window.longest, ...list.getEntries().map((task) => task.duration)))).observe({ type: "longtask" });
    addEventListener("change", () => (window.opened = performance.now()), { capture: true });
    new MutationObserver(() => /actions can be seen|too many/.test(document.querySelector(".caption").textContent) && (window.took ??= performance.now() - window.opened)).observe(document.querySelector(".caption"), { childList: true });
  });
  await inFile(content, async (file) => {
    await page.locator("input[type=file]").setInputFiles(file);
    await page.waitForFunction(() => window.took, null, { timeout: 0, polling: 200 });
  });
  await page.waitForTimeout(300);
  return page.evaluate(() => [window.took, window.longest || "under 50"]);
}

const panTimes = (page) =>
  page.evaluate(async () => {
    const [area, times] = [document.querySelector(".viewport"), []];
    const press = (key) => area.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true, bubbles: true }));
    ["+", "+", "ArrowDown"].forEach(press);
    for (let frame = 0, last = performance.now(); frame < 40; frame++) {
      press(frame % 2 ? "ArrowLeft" : "ArrowRight");
      await new Promise(requestAnimationFrame);
      times.push(-last + (last = performance.now()));
    }
    return times;
  });

export const files = () =>
  withSite(async (open) => {
    const lab = () => open("lab/#example=lasso&activity=stutter/refine");
    const page = await lab();
    const [drawn] = await openFile(page, shapes["τ chain, own actions"](400));
    row("201 states", "First picture", "Step", "Frame while panning");
    row("", drawn, median(await stepTimes(page, 12)), median(await panTimes(page)));
    row("Random file, transitions", "All three quotients", "Longest task");
    for (const size of [100_000, 2_000_000, 15_000_000]) row(size.toLocaleString("en"), ...(await openFile(await lab(), shapes.random(size))));
    const busy = await lab();
    await inFile(shapes.random(8_000_000), async (file) => {
      await busy.locator("input[type=file]").setInputFiles(file);
      await busy.getByRole("button", { name: "Cancel" }).waitFor();
      row("Cancel", await busy.evaluate(`(${painted})(".status", () => document.querySelector(".status button").click())`), "");
    });
  });

/** Megabytes of the page's heap and the front end's wasm memory, and the number of DOM nodes. */
async function held(page) {
  await page.tools.send("HeapProfiler.collectGarbage");
  const { result } = await page.tools.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await page.tools.send("Runtime.queryObjects", { prototypeObjectId: result.objectId });
  const wasm = await page.tools.send("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration: "function () { return this.reduce((sum, one) => sum + one.buffer.byteLength, 0) }" });
  const [{ usedSize }, { nodes }] = [await page.tools.send("Runtime.getHeapUsage"), await page.tools.send("Memory.getDOMCounters")];
  return [usedSize / 1e6, wasm.result.value / 1e6, String(nodes)];
}

export const memory = () =>
  withSite(async (open) => {
    row("After", "Heap, MB", "Wasm, MB", "Nodes");
    const page = await open("lab/#example=blue&step=1", undefined, true);
    for (const thousand of [1, 2, 3, 4]) {
      await page.evaluate(async () => {
        for (let step = 0; step < 1000; step++) {
          const changed = new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(document.querySelector(".counter"), { characterData: true, subtree: true });
          });
          dispatchEvent(new KeyboardEvent("keydown", { key: /Step (\d+) of \1$/.test(document.querySelector(".counter").textContent) ? "Home" : "ArrowRight" }));
          await changed;
        }
      });
      row(`${thousand},000 steps`, ...(await held(page)));
    }
    const lesson = await open("learn/stutter/splitting-blocks/", ".widget", true);
    const html = (await (await lesson.request.get("learn/stutter/splitting-blocks/")).text()).replace(/<article.*<\/article>/s, (article) => article.repeat(Math.ceil(30 / article.match(/data-mount/g).length)));
    await lesson.route("**/splitting-blocks/", (route) => route.fulfill({ body: html, contentType: "text/html" }));
    await lesson.reload();
    for (const pass of [1, 2]) {
      const widgets = await lesson.locator(".widget").all();
      for (const widget of widgets) await widget.scrollIntoViewIfNeeded().then(() => widget.locator(".live").press("ArrowRight"));
      row(`Pass ${pass} through ${widgets.length} widgets, with ${lesson.workers().length} worker`, ...(await held(lesson)));
    }
  });

export const loading = () =>
  withSite(async (open) => {
    const kilobytes = (...files) => files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length / 1000, 0);
    const own = (...names) => names.map((name) => assets() + name);
    const shared = ["dist/recover.js", ...own("boot.js", "site.css")];
    const lessons = readdirSync("dist/learn", { recursive: true }).filter((name) => name.endsWith(".html"));
    const starters = readdirSync(`${assets()}starters`).map((name) => kilobytes(...own(`starters/${name}`)));
    const lab = kilobytes("dist/lab/index.html", ...shared, ...own("study_bg.wasm"));
    row("Loading, fonts aside", "kB gzipped");
    row("The largest lesson's text and pictures", Math.max(...lessons.map((name) => kilobytes(`dist/learn/${name}`, ...shared))));
    row("The lab, until its largest example can be stepped", lab + Math.max(...starters));
    row("The lab with its engine", lab + kilobytes(...own("worker.js", "engine_bg.wasm")));
    row("Page", "Layout shift");
    for (const [path, ready] of [["", ".live"], ["lab/", ".counter"], ["practise/", ".cards"], ["learn/stutter/splitting-blocks/", ".live"]]) {
      const page = await open(path, ready);
      await page.waitForTimeout(1000);
      const shift = () => new Promise((resolve) => (new PerformanceObserver((list) => resolve(list.getEntries().reduce((sum, { value }) => sum + value, 0))).observe({ type: "layout-shift", buffered: true }), setTimeout(resolve, 300, 0)));
      row(`/${path}`, (await page.evaluate(shift)).toFixed(3));
    }
  });
