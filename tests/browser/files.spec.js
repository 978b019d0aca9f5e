// Opening files, large ones above all, and what happens when the worker is stopped.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { shapes } from "../shapes.js";
import { button, caption, counter, download, expect, expectAccessible, state, test, typeModel } from "./fixtures.js";

async function open(page, name, buffer) {
  await expect(button(page, "Open file")).toBeVisible();
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(buffer) });
}

test("a dropped real file shows its quotient and offers it", async ({ page }) => {
  test.skip(!process.env.DISCERN_CORPUS, "DISCERN_CORPUS is not set");
  await page.goto("lab/");
  await expect(counter(page)).toBeVisible();
  const text = readFileSync(join(process.env.DISCERN_CORPUS, "aut/3_Ideal_trace.expanded.aut"), "utf8");
  const dataTransfer = await page.evaluateHandle((content) => {
    const data = new DataTransfer();
    data.items.add(new File([content], "3_Ideal_trace.expanded.aut"));
    return data;
  }, text);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await page.dispatchEvent(".drop-zone", "drop", { dataTransfer });
  await expect(caption(page)).toContainText("13,050 states and 17,887 transitions");
  await expect(page.getByText("too large for a link")).toBeVisible();
  const { bytes } = await download(page, button(page, "Quotient: branching (.aut)"));
  expect(bytes.toString()).toMatch(/^des \(0,17887,13050\)\n/);
});

test("a file too large for the editor is searched, and its silent labels changed @main", async ({ page }) => {
  await page.goto("lab/");
  await open(page, "chain.AUT", shapes["a·τ chain"](200_000));
  await expect(caption(page)).toContainText("has 100,001 states");
  await expect(button(page, "Edit model")).toBeDisabled();
  await page.getByLabel("Find a state").fill("199998");
  await expect(page.locator(".sheet td").last()).toHaveText("199998, 199997");
  await expectAccessible(page);
  await page.getByText("Silent labels: tau").click();
  await page.getByRole("checkbox", { name: "a", exact: true }).check();
  await expect(caption(page)).toContainText("has 1 state and");
  await page.getByLabel("Example or saved model").selectOption("lasso");
  await expect(state(page, "t")).toBeVisible();
});

test("a small file is drawn, can be edited, and is saved", async ({ page }) => {
  await page.goto("lab/");
  await open(page, "tiny.aut", '\uFEFFdes (0, 2, 3)\r\n(0, i, 1)\r\n(1, "a", 2)\r\n');
  await expect(page.getByText("Silent labels: i")).toBeVisible();
  await page.reload();
  await expect(state(page, "2")).toBeVisible();
  await expect(page.getByLabel("Example or saved model").locator(":checked")).toHaveText("tiny.aut");
});

test("a bad file gets a located message", async ({ page }) => {
  await page.goto("lab/");
  await open(page, "cut.aut", "des (0,3,2)\n(0,a,1)\n");
  await expect(page.locator(".stage")).toContainText("Line 1: The header counts 3 transitions, but the file has 1.");
  await open(page, "latin.model", Buffer.from("lts m\ncaf\xE9 -> b : a", "latin1"));
  await expect(page.locator(".stage")).toContainText("Line 2: This is not UTF-8");
});

/** From now on the worker reports progress on each question, and never answers it. */
async function stall(worker) {
  await worker.evaluate(() => {
    const post = self.postMessage.bind(self);
    self.postMessage = () => post({ progress: '{"message":"Refining: 5 blocks so far","percent":null}' });
  });
}

test("a long job shows progress, and can be cancelled and tried again", async ({ page }) => {
  await page.goto("lab/#example=three_rings&step=1");
  await expect(counter(page)).toBeVisible();
  await stall(page.workers()[0]);
  await button(page, "Quotient").click();
  await expect(page.getByText("Refining: 5 blocks so far")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("Cancelled");
  await button(page, "Try again").click();
  await expect(counter(page)).toHaveText("Step 1 of 7");
});

test("typing stops a job that the text has left behind", async ({ page }) => {
  await page.goto("lab/#example=three_rings&step=1");
  await expect(counter(page)).toBeVisible();
  await stall(page.workers()[0]);
  await button(page, "Next").click();
  await expect(button(page, "Cancel")).toBeVisible();
  await typeModel(page, "kripke m\n  fresh -> fresh");
  await expect(state(page, "fresh")).toBeVisible();
});

test("a worker that dies is restarted, without the network, and the text is still there", async ({ page }) => {
  await page.goto("lab/#example=three_rings&step=1");
  await typeModel(page, "kripke m\n  init kept\n  kept -> kept");
  await expect(state(page, "kept")).toBeVisible();
  await page.route("**/*.wasm", (route) => route.abort());
  await page.workers()[0].evaluate(() => (TextEncoder.prototype.encodeInto = Uint8Array.prototype.slice = () => null.crash));
  await button(page, "Next").click();
  await expect(page.getByRole("alert")).toContainText("The engine stopped");
  await button(page, "Try again").click();
  await expect(counter(page)).toContainText("Step 2");
  await expect(page.getByRole("textbox", { name: "Model text" })).toContainText("kept -> kept");
});

test("a text of 250 kB is linked and one of 2 MB is edited, and a byte more is not", async ({ page }) => {
  await page.goto("lab/");
  for (const [bytes, isKept, isEdited] of [[250_000, true, true], [250_001, false, true], [2_000_000, false, true], [2_000_001, false, false]]) {
    await open(page, "padded.model", `kripke m\ns${bytes} -> t\n`.padEnd(bytes, `${"#".repeat(99)}\n`));
    await expect(state(page, `s${bytes}`)).toBeVisible();
    await expect(page.getByText("too large for a link")).toBeVisible({ visible: !isKept });
    await expect(button(page, "Edit model")).toBeEnabled({ enabled: isEdited });
  }
});
