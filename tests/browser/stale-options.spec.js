// Options follow edits of the text, and a jump does not change the question that it came from.

import { readFileSync } from "node:fs";

import { button, caption, download, expect, test } from "./fixtures.js";
import { enterText, getFormulaField, getMenu, getPicker, installIdleTracking, reloadLab, selectTab, setModelText, waitUntilIdle } from "./lab-actions.js";

const readExample = (path) => readFileSync(`public/examples/${path}.model`, "utf8");
const getPathField = (page) => page.getByRole("textbox", { name: "Path", exact: true });
const THREE_MODELS = "kripke a\n  s -> t\nkripke b\n  u -> v\nkripke c\n  x -> y\n";
const WEAK = readExample("schedulers/weak");
const COFFEE = readExample("timed/coffee_machine");
const BOOKING = readExample("coordination/booking");

test.beforeEach(({ context }) => installIdleTracking(context));

async function openText(page, text, settings) {
  await page.goto(`lab/#${new URLSearchParams({ text, ...settings })}`);
  await waitUntilIdle(page);
}

async function expectValidRun(page) {
  await expect(page.locator(".status .message:visible")).toHaveCount(0);
  await button(page, "Share").click();
  expect((await download(page, button(page, "The run as Beamer frames"))).bytes.toString()).toContain("\\begin{frame}");
  await button(page, "Close").click();
}

const RENAMES = [
  { menu: "Model", text: THREE_MODELS, name: "b", settings: { activity: "stutter/refine", model: "b" } },
  { menu: "With", text: THREE_MODELS, name: "c", settings: { activity: "stutter/game", model: "a", with: "c" } },
  { menu: "State", text: THREE_MODELS, name: "t", settings: { activity: "stutter/why", model: "a", with: "", first: "t", second: "s" } },
  { menu: "Specification", text: COFFEE, name: "slow", settings: { activity: "timed/conformance", against: "slow" } },
  { menu: "Against", text: WEAK, name: "r", settings: { activity: "schedulers/relate", against: "r" } },
  { menu: "Black box", text: WEAK, name: "r", settings: { activity: "schedulers/sample", box: "r" } },
  { menu: "Scheduler", text: WEAK, name: "between", settings: { activity: "schedulers/apply", scheduler: "between" } },
];

for (const { menu, text, name, settings } of RENAMES) {
  test(`the menu ${menu} follows a rename`, async ({ page }) => {
    await openText(page, text, settings);
    await setModelText(page, text.replaceAll(new RegExp(`\\b${name}\\b`, "g"), "renamed"));
    await expect(getMenu(page, menu)).toHaveValue("renamed");
    await expectValidRun(page);
    await reloadLab(page);
    await expect(getMenu(page, menu)).toHaveValue("renamed");
  });
}

test("a rename through a syntax error reaches the options of other activities", async ({ page }) => {
  await openText(page, THREE_MODELS, { activity: "stutter/formulas", model: "a" });
  await enterText(getFormulaField(page), "EX EX true");
  await selectTab(page, "Game");
  await getMenu(page, "With").selectOption("c");
  await selectTab(page, "Refine");
  const renamedOnce = THREE_MODELS.replace("kripke a", "kripke first");
  for (const text of [THREE_MODELS.replace("kripke a", "kripke ->"), renamedOnce, renamedOnce.replace("kripke c", "kripke third")]) await setModelText(page, text);
  await selectTab(page, "Game");
  await expect(getMenu(page, "With")).toHaveValue("third");
  await selectTab(page, "Formulas");
  await expect(getFormulaField(page)).toHaveValue("EX EX true");
});

test("deleting the chosen model or specification leaves a valid run", async ({ page }) => {
  await openText(page, THREE_MODELS, { model: "c" });
  await setModelText(page, THREE_MODELS.split("kripke c")[0]);
  await expectValidRun(page);
  await openText(page, COFFEE, { activity: "timed/conformance", against: "slow" });
  await setModelText(page, COFFEE.split("timed slow")[0]);
  await expectValidRun(page);
});

test("a link that names no existing model says so once", async ({ page }) => {
  await openText(page, THREE_MODELS, { model: "missing" });
  await expect(page.locator(".status")).toContainText("There is no model named missing");
  await reloadLab(page);
  await expectValidRun(page);
});

test("an edit of the path line replaces a carried or typed path", async ({ page }) => {
  const setPathLine = (path) => setModelText(page, BOOKING.replace(/^ {2}path .*$/m, `  path ${path}`));
  await page.goto("lab/#example=booking&activity=coordination/global&step=last");
  await button(page, "Make its local sequences").click();
  await setPathLine("idle asked held");
  await expect(getPathField(page)).toHaveValue("idle asked held");
  await enterText(getPathField(page), "idle asked idle");
  await setModelText(page, `${BOOKING.replace(/^ {2}path .*$/m, "  path idle asked held")}# comment`);
  await expect(getPathField(page)).toHaveValue("idle asked idle");
  await setPathLine("idle asked held paid idle");
  await expect(getPathField(page)).toHaveValue("idle asked held paid idle");
  await selectTab(page, "Run");
  await expect(getPathField(page)).toHaveValue("idle asked held paid idle");
});

const THREE_SYSTEMS = `${/piots r[^]*?\n\n/.exec(WEAK)[0].replace("piots r", "piots copy")}${WEAK}`;
const WITNESSES = [
  { title: "two systems", text: WEAK, settings: { activity: "schedulers/relate", step: "strong" }, jump: "Apply G to r", tab: "Relate" },
  { title: "three systems", text: THREE_SYSTEMS, settings: { activity: "schedulers/relate", model: "s", against: "r", step: "strong" }, jump: "Apply G to r", tab: "Relate" },
  { title: "timed models", text: COFFEE, settings: { activity: "timed/conformance", model: "never_tea", against: "always_full", step: "last" }, jump: /^Play it on always.full/, tab: "Conformance" },
];

for (const { title, text, settings, jump, tab } of WITNESSES) {
  test(`following a witness and coming back keeps the pair of ${title}`, async ({ page }) => {
    const readMenus = () => page.locator(".card-head select").evaluateAll((menus) => menus.map((menu) => menu.value));
    await openText(page, text, settings);
    const expectedMenus = await readMenus();
    await page.getByRole("button", { name: jump }).click();
    await waitUntilIdle(page);
    await expect(getMenu(page, "Model")).not.toHaveValue(expectedMenus[0]);
    await selectTab(page, tab);
    expect(await readMenus()).toEqual(expectedMenus);
    await page.goBack();
    await reloadLab(page);
    await selectTab(page, tab);
    expect(await readMenus()).toEqual(expectedMenus);
  });
}

test("a coordination tab selects the model of the text that suits it", async ({ page }) => {
  await page.goto("lab/#example=booking");
  await setModelText(page, `${readExample("coordination/wait_or_send")}${BOOKING}`);
  const key = await getPicker(page).inputValue();
  for (const [tab, model] of [["Run", "booking"], ["Value iteration", "wait_or_send"], ["Global sequence", "booking"]]) {
    await selectTab(page, tab);
    await expect(getMenu(page, "Model")).toHaveValue(model);
    await expect(getPicker(page)).toHaveValue(key);
  }
});

test("without a suitable model, a coordination tab opens an example, and the next tab returns", async ({ page }) => {
  await page.goto("lab/#example=booking");
  await setModelText(page, BOOKING.replace("npa booking", "npa mine"));
  await selectTab(page, "Controller");
  await expect(caption(page)).toContainText("It takes no risk");
  await selectTab(page, "Run");
  await expect(getPicker(page).locator(":checked")).toHaveText("mine");
  await expect(button(page, "Run")).toHaveAttribute("aria-pressed", "true");
});
