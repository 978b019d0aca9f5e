// Locators and actions for the tests of the lab's saved work.

import { button, expect, getEditor } from "./fixtures.js";

export const getPicker = (page) => page.getByLabel("Example or saved model");
export const getFormulaField = (page) => page.getByRole("textbox", { name: "Formula", exact: true });
export const getMenu = (page, name) => page.getByRole("combobox", { name, exact: true });
export const getSavedTitles = (page) => page.locator('[label="Your models"] option');

/** Runs in the page. Counts unanswered worker requests and short timers, such as the address update. */
function trackPendingWork() {
  const MAX_DELAY_MS = 300;
  const pending = (window.pendingWork = new Set());
  const { setTimeout: startTimer, clearTimeout: stopTimer, Worker: NativeWorker } = window;
  window.setTimeout = (callback, delay = 0, ...parameters) => {
    const id = startTimer(() => {
      pending.delete(id);
      callback(...parameters);
    }, delay);
    if (delay <= MAX_DELAY_MS) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => {
    pending.delete(id);
    stopTimer(id);
  };
  window.Worker = class extends NativeWorker {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => "progress" in data || pending.delete(this));
    }
    postMessage(message) {
      pending.add(this);
      super.postMessage(message);
    }
    terminate() {
      pending.delete(this);
      super.terminate();
    }
  };
}

/** Must precede the first navigation of a test that calls `waitUntilIdle`. */
export const installIdleTracking = (context) => context.addInitScript(trackPendingWork);

/** Waits until the lab shows the frame of its link, and the address holds that link. */
export async function waitUntilIdle(page) {
  await expect(page.locator(".tabs button").first()).toBeEnabled();
  await page.evaluate(async () => {
    for (let idleFrameCount = 0; idleFrameCount < 2; ) {
      await new Promise(requestAnimationFrame);
      idleFrameCount = window.pendingWork.size === 0 ? idleFrameCount + 1 : 0;
    }
  });
}

export async function selectTab(page, title) {
  await button(page.locator(".tabs"), title).click();
  await waitUntilIdle(page);
}

export async function enterText(field, text) {
  // In Firefox, Enter after `fill` fires no `change` event.
  await field.press("ControlOrMeta+a");
  await field.pressSequentially(text);
  await field.press("Enter");
  await waitUntilIdle(field.page());
}

export async function reloadLab(page) {
  await page.reload();
  await waitUntilIdle(page);
}

export async function openFile(page, name, content) {
  await waitUntilIdle(page);
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await expect(getPicker(page).locator(":checked")).toHaveText(name);
  await waitUntilIdle(page);
}

export async function setModelText(page, text) {
  if (!(await page.locator(".workspace.editing").count())) await button(page, "Edit model").click();
  // A key press goes through the editor's state, which also covers lines that are scrolled out of view.
  await getEditor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await waitUntilIdle(page);
}
