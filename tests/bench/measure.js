// What the benchmarks share.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function inFile(content, work) {
  const folder = mkdtempSync(join(tmpdir(), "discern-"));
  try {
    writeFileSync(join(folder, "input.aut"), content);
    return await work(join(folder, "input.aut"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Milliseconds, bytes of memory and the result's size, in a fresh process. */
export const alone = (request, file) => JSON.parse(execFileSync(process.execPath, ["tests/bench/alone.js", JSON.stringify(request), file], { encoding: "utf8" }));

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const row = (...cells) => console.log(`| ${cells.map((cell) => (typeof cell === "number" ? cell.toFixed(cell < 10 ? 1 : 0) : cell)).join(" | ")} |`);

export function timed(work, runs = 3) {
  return median(
    Array.from({ length: runs }, () => {
      const start = performance.now();
      work();
      return performance.now() - start;
    }),
  );
}
