// The services that the Leptos front end imports; `src/host.rs` is the other side.

import { forget, getHistoryState, getPendingKey, keepPendingKeyForReload, remember, setPendingKey } from "./address.js";
import { assetUrl, lazily, siteUrl } from "./assets.js";
import type { Editor } from "./editor.js";
import { saveFile, savePng, saveStandalone } from "./exports.js";
import * as fileStore from "./file-store.js";
import { chosenFiles, droppedFiles } from "./folders.js";
import { start } from "./jobs.js";
import * as persistence from "./persistence.js";
import { Pool } from "./pool.js";

const loadEditor = lazily(
  () =>
    new Promise((resolve, reject) => {
      const script = document.head.appendChild(document.createElement("script"));
      [script.onload, script.onerror, script.src] = [resolve, reject, assetUrl("editor.js")];
    }),
);

async function openEditor(parent: Element, onChange: (text: string) => void): Promise<Editor> {
  await loadEditor();
  return new globalThis.DiscernEditor(parent, onChange);
}

/** Fails where the page is not served securely. */
async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

function startPool(request: string, count: number, onUpdate: (json: string) => void): Pool {
  return new Pool(request, count, onUpdate);
}

const savedWork = { getHistoryState, getPendingKey, keepPendingKeyForReload, setPendingKey, ...fileStore, ...persistence };

export const host = { ...savedWork, start, startPool, remember, forget, siteUrl, copy, saveFile, savePng, saveStandalone, openEditor, chosenFiles, droppedFiles };
