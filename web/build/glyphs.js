// Writes the outlines that SVG exports are set in to the file that its argument names.
// `crates/scene/build.rs` runs it.

import { readFile, writeFile } from "node:fs/promises";
import * as harfbuzz from "harfbuzzjs";
import subsetFont from "subset-font";

/** As `crates/scene/src/glyphs.rs` has it. */
const UNITS_PER_EM = 400;
/** In those units. */
const MAX_CONTROL_ERROR = 1.5;

const ASCII = /[ -~]/u;
const LATIN_1 = /[ -~\u00A0-ÿ–—‘’“”…′−]/u;
const ALPHABETS = /[ -~\u00A0-žȘ-țΆ-ώЀ-џҐґ–—‘’“”…]/u;
const SYMBOLS = /[′-‴⁰-₎ℓ←-↔↦⇐⇒⇔∀∃∅∈∉∑−∖∘∞∥∧-∪∼≁≈≠-≢≤≥⊂⊆⊇⊎⊑⊕⊤⊥⊨⊭⋅⋢⋯✓✗⟨⟩]/u;

/** @type {(variant: string) => string[]} */
const listStixFiles = (variant) =>
  ["latin", "latin-ext", "greek", "cyrillic"].map((subset) => `@fontsource/stix-two-text/files/stix-two-text-${subset}-${variant}.woff2`);

/** The first file that has a character supplies its glyph. `face` is the letter of a `Face`. */
const SOURCES = [
  { face: "r", characters: ALPHABETS, files: listStixFiles("400-normal") },
  { face: "r", characters: SYMBOLS, files: [...listStixFiles("400-normal"), "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2"] },
  { face: "i", characters: ALPHABETS, files: listStixFiles("400-italic") },
  { face: "b", characters: ASCII, files: listStixFiles("600-normal") },
  { face: "s", characters: LATIN_1, files: ["@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"] },
];

/**
 * Path data with y downwards. Relative coordinates make an accented letter compress against its base.
 * @type {(commands: harfbuzz.SvgPathCommand[], scale: number) => string}
 */
function formatOutline(commands, scale) {
  let position = [0, 0];
  let start = position;
  /** The control point that the shorter `t` command would have here. */
  let reflection = position;
  let data = "";
  for (const { type, values } of commands) {
    const exact = values.map((value, index) => value * (index % 2 ? -scale : scale));
    const isSmooth = type === "Q" && reflection.every((value, axis) => Math.abs(value - (exact[axis] ?? 0)) <= MAX_CONTROL_ERROR);
    const coordinates = exact.slice(isSmooth ? 2 : 0).map(Math.round);
    const offsets = coordinates.map((value, index) => value - (position[index % 2] ?? 0));
    data += (isSmooth ? "t" : type.toLowerCase()) + offsets.join(" ").replaceAll(" -", "-");
    const control = isSmooth ? reflection : coordinates;
    position = type === "Z" ? start : coordinates.slice(-2);
    reflection = type === "Q" ? position.map((value, axis) => 2 * value - (control[axis] ?? 0)) : position;
    if (type === "M") start = position;
  }
  return data;
}

/** One line for each glyph: face, code point in hexadecimal, advance and outline. */
async function buildGlyphTable() {
  const allCharacters = Array.from({ length: 0x3000 }, (_, code) => String.fromCodePoint(code));
  /** @type {Map<string, string>} */
  const glyphs = new Map();
  for (const { face, characters, files } of SOURCES) {
    const requested = allCharacters.filter((character) => characters.test(character));
    for (const file of files) {
      const bytes = await subsetFont(await readFile(`node_modules/${file}`), requested.join(""), { targetFormat: "sfnt" });
      const typeface = new harfbuzz.Face(new harfbuzz.Blob(new Uint8Array(bytes).buffer));
      const font = new harfbuzz.Font(typeface);
      const scale = UNITS_PER_EM / typeface.upem;
      for (const character of requested) {
        const code = character.charCodeAt(0);
        const key = face + code.toString(16);
        const glyph = font.nominalGlyph(code);
        if (!glyph || glyphs.has(key)) continue;
        glyphs.set(key, `${String(Math.round(font.glyphHAdvance(glyph) * scale))} ${formatOutline(font.glyphToJson(glyph), scale)}`);
      }
    }
  }
  return [...glyphs].map(([key, glyph]) => `${key} ${glyph}\n`).join("");
}

await writeFile(process.argv[2] ?? "", await buildGlyphTable());
