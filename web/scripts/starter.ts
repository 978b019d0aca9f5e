// The engine's answers for the steps of a built-in example, worked out by the build. With them a
// lab can be stepped while the engine, which is four times its size, is still on its way.

import { fetchAsset } from "./assets.js";

/** As `session.rs` has it. */
const PHONE = "(max-width: 520px) and (min-height: 480px)";

/** By the text of their requests. */
export const prepared = new Map<string, string>();

/** Fails if the address is not that of a built-in example. */
export async function loadStarter(): Promise<void> {
  const example = location.hash ? /^#example=(\w+)$/.exec(location.hash)?.[1] : "";
  if (example === undefined) throw new Error("no starter");
  const response = await fetchAsset(`starters/${matchMedia(PHONE).matches ? "portrait" : "landscape"}-${example}.json`);
  for (const [request, answer] of (await response.json()) as [string, unknown][]) prepared.set(request, JSON.stringify(answer));
}
