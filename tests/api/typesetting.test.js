// Exported labels: TeX that pdfLaTeX compiles, and the outlines that SVG is set in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { load } from "../../dist/engine/index.js";

const engine = await load();
const outputDirectory = mkdtempSync(join(tmpdir(), "discern-"));
after(() => rmSync(outputDirectory, { recursive: true }));

/** Returns the log. */
function compileTex(text) {
  writeFileSync(join(outputDirectory, "figure.tex"), text);
  execFileSync("pdflatex", ["-halt-on-error", "-no-shell-escape", "figure.tex"], { cwd: outputDirectory });
  const log = readFileSync(join(outputDirectory, "figure.log"), "latin1");
  assert.doesNotMatch(log, /Missing character/);
  return log.replaceAll("\n", "");
}

function listLetters(first, last) {
  const codes = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return String.fromCodePoint(...codes).replace(/\P{L}/gu, "");
}

const NAMES = [listLetters(0x400, 0x45f) + "Ґґ", listLetters(0x386, 0x3ce), "ἀρχῇ Ἑλλάς șțệĩľ x¹ y₁² z⁴⁺ ¡¢£¤¥¦§¨©ª«®¯°±´µ¶¸º»¼¿€№"]
  .flatMap((letters) => letters.match(/.{1,20}/gu));
const SOURCE = `lts "модель ά¹"\n${NAMES.map((name) => `s -> "${name}" : "${name}"`).join("\n")}`;

for (const format of ["tikz", "beamer"]) {
  test(`${format} sets Cyrillic, accented Greek and scripts, and needs no package for them`, () => {
    const exportText = (source) => engine.run({ task: "figure", as: format, source, activity: "stutter/refine" }).text;
    const text = exportText(SOURCE);
    assert.deepEqual(text.match(/\[U\+\w+\]/g), null);
    assert.match(compileTex(text), /wncyi10\.pfb/);
    const listPackages = (document) => document.match(/\\usepackage.*/g);
    assert.deepEqual(listPackages(text), listPackages(exportText("lts m\ns -> t : a")));
  });
}

test("a subscript is stacked under its superscript", () => {
  const source = readFileSync("public/examples/schedulers/weak.model", "utf8");
  const { text } = engine.run({ task: "figure", as: "beamer", source, activity: "schedulers/relate" });
  assert.match(text, /\$\{\}\^\{\\scalebox\{0\.7\}\{w\}\}_\{/);
  assert.doesNotMatch(text, /\\textsuperscript\{\w+\}\\textsubscript/);
  compileTex(text);
});
