// Markup, quotes, TeX and a spreadsheet formula in every name, followed through the pages.

import { button, caption, counter, download, expect, test } from "./fixtures.js";

/** Each `§` opens a quoted name with all of this in it. */
const ODD = `=1<u>'\\"&lt;\\\\x{$%`;
const odd = (text) => text.replace(/§(\w+)/g, (_, name) => `"${ODD}${name}"`);

const MODELS = {
  stutter: "kripke §m\n§a, §b : {§p}\n§a -> §b -> §c -> §c\n§a -> §c",
  sequences: "mealy §m\n§a -> §b : §i / §o\n§b -> §a : §i / §p",
  schedulers: "piots §m\nport §1 : ?§i !§o\nport §2 : !§p\n§a -> §b : ?§i\n§b -> §a : !§o @ 1/2, !§p @ 1/2\npiots §n\nport §1 : ?§i !§o\nport §2 : !§p\n§a -> §b : ?§i\n§b -> §a : !§o\nscheduler §g\n§x -> §y : ?§i",
  coordination: "npa §m\nport §1 : !§i ?§o\nport §2 : !§j\n§a -> §b : !§i\n§b -> §c : ?§o\n§c -> §d : !§j\npath §a §b §c §d",
  "coordination/values": "mdp §m\ndiscount 0.5\n§a -> §b : §i reward 1\n§a -> §a : §j",
  timed: "timed §m\n§a -> §b, §c : §i reset x\n§b -> §a : §j [x > 1]",
};

async function expectText(page) {
  await expect(page.locator("u")).toHaveCount(0);
  expect(await page.locator("body").textContent()).toContain("<u>");
}

for (const [topic, text] of Object.entries(MODELS)) {
  test(topic, async ({ page }) => {
    await page.goto(`lab/#text=${encodeURIComponent(odd(text))}`);
    await expect(caption(page)).not.toBeEmpty();
    const tabs = page.locator(".tabs button").filter({ hasNotText: "Experiment" });
    const own = topic === "coordination" ? [0, 1, 2] : topic.includes("/") ? [3, 4] : [...Array(await tabs.count()).keys()];
    for (const index of own) {
      await tabs.nth(index).click();
      await expect(counter(page)).toHaveText(/^Step 1 /);
      await expect(page.locator(".stale")).toHaveCount(0);
      await expectText(page);
      await page.keyboard.press("End");
      await expect(counter(page)).toHaveText(/Step (\d+) of \1$/);
      await expectText(page);
      for (const offer of await page.getByRole("button", { name: /CSV/ }).all()) expect((await download(page, offer)).bytes.toString()).not.toMatch(/(^|,)"?=/m);
    }
    await button(page, "Share").click();
    await expect(page.getByLabel("Embed code")).toHaveValue(/#v1/);
    const title = await page.getByLabel("Embed code").evaluate((field) => new DOMParser().parseFromString(field.value, "text/html").querySelector("iframe").title);
    expect(title).toContain(`=1<u>'"&lt;`);
    await button(page, "Close").click();
    await button(page, "Draw").click();
    await page.locator(".canvas .state").first().click();
    await page.getByLabel("Name").fill("<u>");
    await page.keyboard.press("Enter");
    await expect(page.locator('[data-name="<u>"]')).toBeVisible();
    await page.goto("models/");
    await expect(page.locator(".thumbnail svg")).toBeVisible();
    await expectText(page);
  });
}
