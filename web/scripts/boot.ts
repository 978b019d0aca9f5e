// The one script of every page. It loads no wasm until something live comes near the window.

import { fetchAsset, lazily } from "./assets.js";
import * as desk from "./desk.js";
import { connectFrame } from "./frame.js";
import { host } from "./host.js";
import { engineWasm } from "./jobs.js";
import { connectProse } from "./prose.js";
import { loadStarter } from "./starter.js";
import * as study from "./study.js";

const frontEnd = (glue: typeof study | typeof desk, file: string): (() => Promise<typeof glue.mount>) =>
  lazily(async () => {
    await glue.default({ module_or_path: fetchAsset(file) });
    return glue.mount;
  });
const [loadStudy, loadDesk] = [frontEnd(study, "study_bg.wasm"), frontEnd(desk, "desk_bg.wasm")];

async function wake(element: HTMLElement): Promise<void> {
  const kind = element.dataset["mount"] ?? "";
  try {
    const load = ["models", "sheets", "homework"].includes(kind) ? loadDesk : loadStudy;
    const [mount] = await Promise.all([load(), kind === "lab" ? loadStarter().catch(engineWasm) : engineWasm()]);
    mount(element, kind);
    // If this fails, the first request that needs it tries again, and says so.
    engineWasm().catch(() => undefined);
  } catch (error) {
    element.classList.add("failed");
    dispatchEvent(new Event("discern-failed"));
    console.error(error);
  }
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { isIntersecting, target } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      void wake(target as HTMLElement);
    }
  },
  { rootMargin: "300px" },
);

Object.assign(globalThis, { discernHost: host });
document.documentElement.classList.add("scripted");
connectProse();
const embedded = document.querySelector<HTMLElement>(".embed > .widget");
if (embedded) {
  connectFrame(embedded);
  void wake(embedded);
} else {
  for (const element of document.querySelectorAll("[data-mount]")) watcher.observe(element);
}
