// A seeded random walk over the lab's controls. After each action, everything that the user entered
// and did not replace must still be stored, and must be on the screen where they entered it.
// `WALK_SEEDS=100-150` runs other seeds.

import { button, counter, expect, getEditor, test } from "./fixtures.js";
import { getFormulaField, getMenu, getPicker, installIdleTracking, reloadLab, selectTab, setModelText, waitUntilIdle } from "./lab-actions.js";

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.WALK_SEEDS ?? "1-3").split("-").map(Number);
const ACTION_COUNT = 40;
const TABS = ["Refine", "Formulas", "Quotient"];
const EXAMPLE = "lasso";

/** Mulberry32. Returns a function that picks one of `items`. */
function createPicker(seed) {
  let state = seed;
  return (items) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return items[((bits ^ (bits >>> 14)) >>> 0) % items.length];
  };
}

const createText = (version, secondName) => `# version ${version}\nkripke first\n  s -> t -> u -> s\n  u : {p}\nkripke ${secondName}\n  x -> y -> z\n  z : {p}`;

/** Runs in the page. `model` is an index, which a rename does not change. */
function readScreen() {
  const findField = (label) => [...document.querySelectorAll(".card-head label")].find((element) => element.firstElementChild.textContent === label)?.lastElementChild;
  const id = document.querySelector(".picker").value;
  const isByHand = document.querySelector(".switch [aria-pressed=true]").textContent === "Do it yourself";
  return {
    key: id === "" || id.startsWith("model.") ? id : `example.${id}`,
    model: findField("Model")?.selectedIndex ?? 0,
    tab: document.querySelector(".tabs [aria-pressed=true]").textContent,
    formula: findField("Formula")?.value,
    equivalence: findField("Bisimulation")?.value,
    moveCount: isByHand ? Number(/\d+$/.exec(document.querySelector(".counter").textContent)) - 1 : undefined,
    message: [...document.querySelectorAll(".message:not([hidden])")].map((element) => element.textContent).join(),
  };
}

/** Runs in the page. */
function readRecords() {
  const entries = Object.entries(localStorage).map(([key, value]) => [key.replace("discern.v1.", ""), JSON.parse(value)]);
  return Object.fromEntries(entries);
}

function getStoredValue(record, { model, tab, field }) {
  const modelName = [...record.link.run.source.matchAll(/^kripke (\w+)/gm)][model][1];
  const state = record.states.find((other) => other.model === modelName && other.activity === `stutter/${tab.toLowerCase()}`);
  return field === "moveCount" ? (state?.choices.length ?? 0) : state?.options[field];
}

class Walk {
  /** The user's latest value for each key, model, tab and field. */
  entries = new Map();
  /** The user's latest text for each key. */
  texts = new Map();
  inputCount = 0;

  constructor(page, seed) {
    this.page = page;
    this.pages = [page];
    this.pick = createPicker(seed);
  }

  readScreen() {
    return this.page.evaluate(readScreen);
  }

  /** An option starts the task again, so `moveCount` is recorded with every change. */
  async record(fields) {
    const { key, model, tab } = await this.readScreen();
    expect(key, "a change must be saved under a key").not.toBe("");
    for (const [field, value] of Object.entries({ moveCount: 0, ...fields })) this.entries.set([key, model, tab, field].join(), { key, model, tab, field, value });
  }

  async expectEntriesStored() {
    const records = await this.page.evaluate(readRecords);
    for (const [key, text] of this.texts) expect(records[key].link.run.source, `text of ${key}`).toBe(text);
    for (const [id, entry] of this.entries) expect(getStoredValue(records[entry.key], entry), id).toBe(entry.value);
  }

  async expectEntriesShown() {
    const screen = await this.readScreen();
    for (const field of ["formula", "equivalence", "moveCount"]) {
      const entry = this.entries.get([screen.key, screen.model, screen.tab, field].join());
      if (entry && screen[field] !== undefined) expect(screen[field], `${field} on the screen`).toBe(entry.value);
    }
  }

  async readText() {
    if (!(await this.page.locator(".workspace.editing").count())) await button(this.page, "Edit model").click();
    await expect(getEditor(this.page)).toContainText("kripke");
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async editText() {
    const textBefore = await this.readText();
    const before = await this.readScreen();
    const version = ++this.inputCount;
    const secondName = this.pick([/second\d+/.exec(textBefore)?.[0] ?? "second0", `second${version}`]);
    const text = createText(version, secondName);
    await setModelText(this.page, text);
    const after = await this.readScreen();
    if (this.texts.has(after.key)) expect(textBefore, "an edit replaces only the text that was shown").toBe(this.texts.get(after.key));
    if (textBefore.startsWith("# version")) expect({ ...after, key: "" }).toEqual({ ...before, key: "" });
    this.texts.set(after.key, text);
  }

  async goToTab(title) {
    if ((await this.readScreen()).tab === title) return;
    await selectTab(this.page, title);
    await this.expectEntriesShown();
  }

  async setMode(title) {
    await button(this.page, title).click();
    await waitUntilIdle(this.page);
  }

  async typeFormula() {
    await this.goToTab("Formulas");
    const index = ++this.inputCount;
    const formula = `${[...index.toString(2)].map((bit) => (bit === "1" ? "EX" : "EF")).join(" ")} true`;
    await getFormulaField(this.page).fill(formula);
    await this.pick([() => this.page.keyboard.press("Enter"), () => this.page.keyboard.press("Tab"), () => this.page.reload()])();
    await waitUntilIdle(this.page);
    await expect(getFormulaField(this.page)).toHaveValue(formula);
    await this.record({ formula });
  }

  async selectOption() {
    await this.goToTab("Refine");
    const equivalence = (await this.readScreen()).equivalence === "strong" ? "stutter" : "strong";
    await getMenu(this.page, "Bisimulation").selectOption(equivalence);
    await waitUntilIdle(this.page);
    await this.record({ equivalence });
  }

  async makeMove() {
    await this.goToTab(this.pick(["Refine", "Formulas"]));
    await this.setMode("Do it yourself");
    const moveCount = Number(/\d+/.exec(await counter(this.page).textContent()));
    await button(this.page, "Hint").click();
    await waitUntilIdle(this.page);
    await expect(counter(this.page)).toHaveText(`Step ${moveCount + 1} of ${moveCount + 1}`);
    await this.record({ moveCount });
  }

  async changeMode() {
    await this.setMode(this.pick(["Watch", "Do it yourself"]));
  }

  async changeTab() {
    await this.goToTab(this.pick(TABS));
  }

  async clickActiveTab() {
    const before = await this.readScreen();
    await selectTab(this.page, before.tab);
    expect(await this.readScreen()).toEqual(before);
  }

  async changeModelInText() {
    if (!(await getMenu(this.page, "Model").count())) return;
    await getMenu(this.page, "Model").selectOption({ index: 1 - (await this.readScreen()).model });
    await waitUntilIdle(this.page);
    await this.expectEntriesShown();
  }

  async openSavedModel() {
    const id = this.pick([EXAMPLE, ...this.texts.keys()]);
    await getPicker(this.page).selectOption(id);
    await waitUntilIdle(this.page);
    if (id !== EXAMPLE) expect(await this.readText()).toBe(this.texts.get(id));
    await this.expectEntriesShown();
  }

  async goBack() {
    if (await this.page.evaluate(() => window.navigation.canGoBack)) await this.page.goBack();
  }

  async goForward() {
    await this.page.goForward();
  }

  async reload() {
    const before = await this.readScreen();
    await reloadLab(this.page);
    expect({ ...(await this.readScreen()), key: "" }).toEqual({ ...before, key: "" });
  }

  /** Switches to the other browser tab, which is new at first, or reopens it on a link or on `lab/`. */
  async useOtherBrowserTab() {
    const url = this.pick([this.page.url(), "lab/", undefined, undefined]);
    const isNew = this.pages.length === 1;
    if (isNew) this.pages.push(await this.page.context().newPage());
    this.page = this.pages.find((page) => page !== this.page);
    await this.page.bringToFront();
    if (isNew || url) await this.page.goto(url ?? "lab/");
  }
}

const ACTIONS = ["editText", "typeFormula", "typeFormula", "selectOption", "makeMove", "makeMove", "changeMode", "changeTab", "clickActiveTab", "changeModelInText", "changeModelInText", "openSavedModel", "goBack", "goBack", "goBack", "goForward", "reload", "useOtherBrowserTab", "useOtherBrowserTab"];

for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
  test(`the walk with seed ${seed} loses nothing`, async ({ page, context }) => {
    test.slow();
    const pageErrors = [];
    context.on("weberror", (error) => pageErrors.push(error.error().message));
    await installIdleTracking(context);
    await page.goto(`lab/#example=${EXAMPLE}&activity=stutter/refine`);
    await waitUntilIdle(page);
    const walk = new Walk(page, seed);
    const actions = ["editText", ...Array.from({ length: ACTION_COUNT }, () => walk.pick(ACTIONS))];
    for (const [index, action] of actions.entries()) {
      await test.step(`${index}: ${action}, after ${actions.slice(0, index).slice(-5).join(", ")}`, async () => {
        await walk[action]();
        await waitUntilIdle(walk.page);
        await walk.expectEntriesStored();
        expect((await walk.readScreen()).message).toBe("");
      });
    }
    expect(pageErrors).toEqual([]);
  });
}
