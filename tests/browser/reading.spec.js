// Other tools' files in the lab: the kind of a DOT file, hidden actions, and the real files.

import { readdirSync } from "node:fs";
import { join } from "node:path";

import { button, caption, counter, download, expect, expectAccessible, state, test, typeModel } from "./fixtures.js";

const corpus = process.env.DISCERN_CORPUS;

async function openFiles(page, files) {
  await expect(counter(page)).toBeVisible();
  const toPayload = ([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.locator("input[type=file]").setInputFiles(Object.entries(files).map(toPayload));
}

const DOOR = `digraph G {
  node [shape=doublecircle] shut; node [shape=circle]
  fake [style=invis]; fake -> shut
  shut -> ajar [label=push]; ajar -> shut [label=pull]
}`;

test("a DOT file says which kind it was read as, and the choice survives a reload and Back", async ({ page }) => {
  await page.goto("lab/");
  await openFiles(page, { "door.dot": DOOR });
  const panel = page.locator(".dot-kind");
  await expect(panel.locator("p")).toContainText("Mealy machine. Each label is an input. The output is accept or reject");
  await expect(page.getByLabel("Topic")).toHaveValue("sequences");
  await expectAccessible(page);
  await page.getByLabel("Read as").selectOption("lts");
  await expect(panel.locator("p")).toContainText("Labelled transition system");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("a loop on the new action accept");
  await page.goBack();
  await expect(panel.locator("p")).toContainText("Mealy machine");
  await page.goForward();
  await page.reload();
  await expect(page.getByLabel("Read as")).toHaveValue("lts");
  await expect(state(page, "ajar")).toBeVisible();
  await typeModel(page, DOOR.replaceAll("ajar", "open"));
  await expect(state(page, "open")).toBeVisible();
  await button(page, "Share").click();
  expect((await download(page, button(page, "The model as DOT"))).name).toBe("door.dot");
});

test("a nondeterministic Mealy machine is refused by that name, and opens as an lts", async ({ page }) => {
  await page.goto("lab/");
  await openFiles(page, { "coin.dot": 'digraph { s -> t [label="toss/heads"]; s -> s [label="toss/tails"] }' });
  await expect(page.locator(".stage")).toContainText("nondeterministic Mealy machine");
  await page.getByLabel("Read as").selectOption("lts");
  await expect(state(page, "t")).toBeVisible();
});

test("DOT files that are opened together are named after their files", async ({ page }) => {
  await page.goto("lab/");
  await openFiles(page, { "front.dot": DOOR, "back.dot": DOOR, "side.gv": DOOR });
  await expect(page.locator(".card-head").getByLabel("Model").locator("option")).toHaveText(["front", "back", "side"]);
});

test("an action is hidden by its name, and one of its labels is made visible again", async ({ page }) => {
  await page.goto("lab/#activity=stutter/quotient");
  await openFiles(page, { "link.aut": 'des (0,3,3)\n(0,"send(1)",1)\n(1,"send(2)",2)\n(2,"ack",0)' });
  const summary = page.locator(".labels summary");
  await summary.click();
  await page.getByLabel("Hide actions").fill("send akc");
  await page.getByLabel("Hide actions").press("Enter");
  await expect(summary).toHaveText("Silent labels: send(1), send(2)");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("“akc” is no label or action");
  await page.getByRole("checkbox", { name: "send(2)" }).uncheck();
  await expect(summary).toHaveText("Silent labels: send(1)");
  await page.reload();
  await expect(summary).toHaveText("Silent labels: send(1)");
});

for (const directory of ["aut", "dot", "dot-kinds", "kiss2"]) {
  test(`every real file in ${directory} opens`, async ({ page }) => {
    test.skip(!corpus, "DISCERN_CORPUS is not set");
    test.slow();
    await page.goto("lab/");
    await expect(counter(page)).toBeVisible();
    // The README of the corpus says that this dialect is to be refused.
    for (const name of readdirSync(join(corpus, directory)).filter((file) => file !== "probability1.aut")) {
      // Two of the files have the same text, and a saved model would lend the second its title.
      await page.evaluate(() => localStorage.clear());
      await page.locator("input[type=file]").setInputFiles(join(corpus, directory, name));
      await expect(page.getByLabel("Example or saved model").locator(":checked")).toHaveText(name);
      await expect(caption(page), name).not.toBeEmpty({ timeout: 60_000 });
      await expect(page.locator(".problems .error"), name).toHaveCount(0);
    }
  });
}
