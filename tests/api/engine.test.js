// The JS package as a script uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { load } from "../../dist/engine/index.js";

const engine = await load();
const corpus = process.env.DISCERN_CORPUS;
const skip = !corpus && "DISCERN_CORPUS is not set";
const scratch = mkdtempSync(join(tmpdir(), "discern-"));
after(() => rmSync(scratch, { recursive: true }));

const rings = readFileSync("public/examples/stutter/three_rings.model", "utf8");
const awkward = String.raw`lts "<svg onload=x>&\""
  "</text><script>1</script>" -> "\\input{/etc/passwd} $ % # _ ^ ~ &amp;" : "]]> }{ \\N", tau
  "Žůő 日本 α ₁ --" -> "a${"\u0001"}b" : "=1+1"`;

test("a quotient is plain data, from a string or from bytes", () => {
  const request = { task: "quotient", equivalence: "stutter" };
  const source = "lts m\n a -> b : tau\n b -> c : x";
  const expected = { states: 2, transitions: 1, classes: [["a", "b"], ["c"]] };
  assert.deepEqual(engine.run({ ...request, source }), expected);
  assert.deepEqual(engine.run({ ...request, source: Buffer.from(source) }), expected);
});

test("classes are listed up to 10,000 states", () => {
  const run = (states) => engine.run({ task: "quotient", format: "aut", equivalence: "strong", source: `des (0,0,${states})` });
  assert.equal(run(10_000).classes[0].length, 10_000);
  assert.deepEqual(run(10_001), { states: 1, transitions: 0, silent: [] });
});

test("bad input throws a located Error, and the engine stays usable", () => {
  const request = { task: "quotient", equivalence: "stutter" };
  assert.throws(
    () => engine.run({ ...request, source: "kripke m\n  a -> ?" }),
    (error) => error instanceof Error && error.line === 2 && error.column === 8 && /target state/.test(error.message),
  );
  assert.throws(() => engine.run(request), /source must be/);
  assert.throws(() => engine.run({ task: "nonsense", source: "" }), /nonsense/);
  assert.equal(engine.run({ ...request, source: rings }).states, 7);
});

test("every row of aut.tsv matches, and each quotient reads back as its own", { skip }, () => {
  const [head, ...rows] = readFileSync(join(corpus, "aut.tsv"), "utf8").trim().split("\n").map((line) => line.split("\t"));
  assert.ok(rows.length > 0);
  for (const [file, , ...sizes] of rows) {
    const source = readFileSync(join(corpus, file));
    head.slice(2).forEach((equivalence, column) => {
      const request = { task: "quotient", format: "aut", equivalence };
      const quotient = engine.run({ ...request, source, write: "aut" });
      const again = engine.run({ ...request, source: quotient.text });
      for (const { states, transitions } of [quotient, again]) assert.equal(`${states}/${transitions}`, sizes[column], `${file}, ${equivalence}`);
    });
  }
});

test("the probabilistic dialect is refused by name", { skip }, () => {
  const source = readFileSync(join(corpus, "aut/probability1.aut"));
  assert.throws(() => engine.run({ task: "quotient", format: "aut", equivalence: "strong", source }), /probabilistic/);
});

const figures = [
  { source: awkward },
  { source: awkward, activity: "stutter/compare" },
  { source: rings, activity: "stutter/refine", step: 3, options: { classes: "on" } },
  { source: rings, activity: "stutter/quotient" },
];

test("TikZ compiles, whatever the names", () => {
  for (const figure of figures) {
    writeFileSync(join(scratch, "figure.tex"), engine.run({ task: "figure", as: "tikz", ...figure }).text);
    execFileSync("pdflatex", ["-halt-on-error", "-no-shell-escape", "figure.tex"], { cwd: scratch });
    assert.ok(statSync(join(scratch, "figure.pdf")).size > 1000);
    assert.doesNotMatch(readFileSync(join(scratch, "figure.log"), "latin1"), /passwd/);
  }
});

test("Graphviz accepts DOT, and shows the names as they are", () => {
  const input = engine.run({ task: "figure", as: "dot", source: awkward }).text;
  const drawn = JSON.parse(execFileSync("dot", ["-Tjson"], { input, encoding: "utf8", stdio: "pipe" }));
  const texts = drawn.objects.flatMap((node) => node._ldraw_ ?? []).map((operation) => operation.text);
  assert.ok(texts.includes("</text><script>1</script>"));
  assert.ok(texts.includes(String.raw`\input{/etc/passwd} $ % # _ ^ ~ &amp;`));
});

test("SVG holds no element or character that a name put there", () => {
  for (const figure of figures) {
    const { text } = engine.run({ task: "figure", as: "svg", ...figure });
    assert.deepEqual([...new Set(text.match(/<\w+/g))].sort(), ["<defs", "<g", "<path", "<svg", "<text", "<title", "<tspan", "<use"]);
    assert.ok(!text.includes("\u0001") && text.match(/<svg/g).length === 1);
  }
});

test("the manual's examples run", async () => {
  const blocks = (file, kind) => [...readFileSync(file, "utf8").matchAll(new RegExp(`\`\`\`${kind}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text);
  const models = blocks("docs/model-text.md", "model");
  assert.ok(models.length > 0);
  for (const source of models) assert.match(engine.run({ task: "figure", as: "svg", source }).text, /^<svg/);
  const [script] = blocks("docs/api.md", "js");
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" });
  assert.deepEqual(printed.trim().split("\n"), [...script.matchAll(/\/\/ (.*)/g)].map(([, line]) => line));
});

test("the package's types check a script outside the project", () => {
  const script = `import { load } from ${JSON.stringify(join(process.cwd(), "dist/engine/index.js"))};
    const engine = await load();
    export const states: number = engine.run({ task: "quotient", source: "", equivalence: "stutter-div" }).states;
    export const text: string = engine.run({ task: "figure", source: new Uint8Array(), as: "svg", options: { a: "b" } }).text;
    // @ts-expect-error
    engine.run({ task: "quotient", source: "", equivalence: "weak" });`;
  writeFileSync(join(scratch, "script.mts"), script);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "esnext", "script.mts"];
  assert.equal(execFileSync(join(process.cwd(), "node_modules/.bin/tsc"), options, { cwd: scratch, encoding: "utf8" }), "");
});
