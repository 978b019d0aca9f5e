// Reachability and conformance on zones, whose time must not depend on the size of the constants.

import { load } from "../../dist/engine/index.js";
import { timedText } from "../shapes.js";
import { row, timed } from "./measure.js";

export async function zones() {
  const [engine, seed] = [await load(), Number(process.env.SEED ?? 1)];
  row("Locations", "Constants", "refusals", "Reached", "Conforms to itself", "One guard later", "Verdicts");
  for (const [locations, scale] of [[100, 1], [100, 1000], [1000, 1], [1000, 1000]]) {
    const [own, due] = ["i", "s"].map((name) => timedText(name, locations, scale, seed));
    const later = own.replace(new RegExp(`(\nl${locations / 2} -> .*?\\[).*?(c\\d).*?]`), `$1$2 >= ${9 * scale}]`);
    const refusals = () => engine.run({ task: "refusals", source: own });
    const [same, changed] = [own, later].map((text) => () => engine.run({ task: "conforms", source: text + due, implementation: "i", specification: "s" }).holds);
    row(String(locations), `× ${scale}`, timed(refusals), String(refusals().reachable?.length), timed(same), timed(changed), `${same()}, ${changed()}`);
  }
}
