// The typefaces, as @font-face rules and the files that they name.

import { readFile } from "node:fs/promises";
import subsetFont from "subset-font";

/** What captions and lessons need of the mathematics font, which is 400 kB whole. */
const MATHEMATICS = /[ -~¬-¯×Α-ω…′-‴‾₀-₉ℎℒ-ℕℛ-ℝℬ-ℳ←-↔⇐-⇔∀-∋∑-∘∞-∪∼-≉≠-≥⊂-⊇⊑⊨-⊭⋅⋯𝐴-𝑧𝒜-𝒵𝛼-𝜕]|[\u0300-\u0305]/u;

const STIX = "node_modules/@fontsource/stix-two-text";
const INTER = "node_modules/@fontsource-variable/inter";
const SCRIPTS = ["latin", "latin-ext", "greek", "cyrillic"];

/** `%` in a file name stands for each of the subsets. */
const FACES = [
  { family: "STIX Two Text", folder: STIX, file: "stix-two-text-%-400-normal", subsets: SCRIPTS, style: "" },
  { family: "STIX Two Text", folder: STIX, file: "stix-two-text-%-400-italic", subsets: SCRIPTS, style: "font-style:italic" },
  { family: "STIX Two Text", folder: STIX, file: "stix-two-text-%-600-normal", subsets: ["latin"], style: "font-weight:600" },
  { family: "Inter", folder: INTER, file: "inter-%-wght-normal", subsets: ["latin"], style: "font-weight:100 900" },
];

/** Text waits for its typeface, which `index.html` asks for early, so that it is not seen to shift. */
/** @type {(family: string, file: string, descriptors: string) => string} */
const rule = (family, file, descriptors) =>
  `@font-face{font-family:"${family}";src:url("./${file}");font-display:block;${descriptors}}`;

async function mathematicsFont() {
  const whole = await readFile("node_modules/@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2");
  const characters = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code));
  const kept = characters.filter((character) => MATHEMATICS.test(character)).join("");
  return subsetFont(whole, kept, { targetFormat: "woff2" });
}

/** @returns {Promise<{ css: string, files: Map<string, Uint8Array> }>} */
export async function fonts() {
  /** @type {unknown} */
  const parsed = JSON.parse(await readFile(`${STIX}/unicode.json`, "utf8"));
  const ranges = /** @type {Record<string, string>} */ (parsed);
  const files = new Map([["math.woff2", await mathematicsFont()]]);
  let css = rule("STIX Two Math", "math.woff2", "");
  for (const { family, folder, file, subsets, style } of FACES) {
    files.set(`${family.replaceAll(" ", "-")}-licence.txt`, await readFile(`${folder}/LICENSE`));
    for (const subset of subsets) {
      const name = `${file.replace("%", subset)}.woff2`;
      files.set(name, await readFile(`${folder}/files/${name}`));
      css += rule(family, name, `unicode-range:${ranges[subset] ?? ""};${style}`);
    }
  }
  return { css, files };
}
