// What every browser test starts from: the built site under a sub-path, and ways to use it.

import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { serveSite } from "../serve.js";

export { expect };

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern.
    async ({}, use) => {
      const { url, close } = await serveSite();
      await use(url);
      close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  // No test may end with an uncaught error, a panic, a breach of the security policy or a request elsewhere.
  page: async ({ page }, use) => {
    const faults = [];
    // Firefox reports a font that was still loading when the page was left.
    page.on("pageerror", (error) => /^download failed .*status=2152398850/.test(error.message) || faults.push(error.message));
    page.on("console", (message) => /panicked|Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => /^https?:\/\/(?!127\.0\.0\.1)/.test(request.url()) && faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const caption = (scope) => scope.locator(".caption");
export const counter = (scope) => scope.locator(".counter");
export const getEditor = (scope) => scope.getByRole("textbox", { name: "Model text" });
export const state = (scope, name) => scope.locator(`.viewport [data-name="${name}"]`);

/** Does something that adds a step, and waits for that step. */
export async function move(scope, action) {
  const before = await counter(scope).textContent();
  await action();
  await expect(counter(scope)).not.toHaveText(before);
}

export async function press(scope, ...labels) {
  for (const label of labels) await move(scope, () => button(scope, label).click());
}

const pickable = (scope, name) => state(scope, name).and(scope.locator("[tabindex]"));

export const pick = (scope, name) => move(scope, () => pickable(scope, name).click());

/** Makes the selection exactly these states, and has it checked. */
export async function mark(scope, ...names) {
  const selected = scope.locator('[aria-checked="true"]');
  while (await selected.count()) await selected.first().click();
  for (const name of names) await pickable(scope, name).click();
  await move(scope, () => scope.getByRole("button", { name: /^Check|^There are none/ }).click());
}

export async function split(scope, block, target, ...marked) {
  await pick(scope, block);
  await pick(scope, target);
  await mark(scope, ...marked);
  await expect(caption(scope)).toContainText("Right");
}

export async function typeModel(page, text) {
  const editor = getEditor(page);
  if (!(await editor.isVisible())) await button(page, "Edit model").click();
  await editor.fill(text);
}

export async function download(page, trigger) {
  const [file] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()), file };
}

export async function expectAccessible(page) {
  // Details of the rules that pass, and the extra page that merges frames, cost more than the checks.
  const builder = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
  const { violations } = await builder.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120)).slice(0, 3)}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
