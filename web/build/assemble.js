// Trunk's last step: turns the wasm modules in its staging folder into the whole site.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import * as esbuild from "esbuild";
import { zipSync } from "fflate";
import ts from "typescript";

import { fonts } from "./fonts.js";
import { ESBUILD_TARGETS, lowerCss } from "./targets.js";

const dist = process.env["TRUNK_STAGING_DIR"] ?? "";
/** wasm-bindgen's output, where the bundler and `tsc` find it. */
const glue = resolve("target/glue");

/** @type {(...words: string[]) => string} */
const site = (...words) => execFileSync("cargo", ["run", "--quiet", "--package", "site", "--", ...words], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @type {esbuild.Plugin} */
const gluePlugin = {
  name: "glue",
  setup(build) {
    build.onResolve({ filter: /^\.\/(study|desk|engine)\.js$/ }, ({ path }) => ({ path: join(glue, path) }));
  },
};

/** @type {(entry: string) => Promise<string>} */
async function bundle(entry) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    // `lowerCss` rewrites the styles, together with the palette.
    target: entry.endsWith(".css") ? "esnext" : ESBUILD_TARGETS,
    plugins: [gluePlugin],
    // The glue's own way to find its wasm is never used.
    define: { "import.meta.url": '""' },
  });
  return outputFiles[0]?.text ?? "";
}

/** @type {(contents: (string | Uint8Array)[]) => string} */
const digest = (contents) => contents.reduce((hash, content) => hash.update(content), createHash("sha256")).digest("hex").slice(0, 12);

/** Writes the assets to a folder named by their content, so that no cache ever mixes two builds. */
async function writeAssets() {
  const typefaces = await fonts();
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map(typefaces.files);
  files.set("site.css", await lowerCss(typefaces.css + site("palette") + (await bundle("web/styles/site.css"))));
  files.set("icon.svg", await readFile("public/icon.svg"));
  for (const name of ["boot", "worker", "editor"]) files.set(`${name}.js`, await bundle(`web/scripts/${name}.ts`));
  for (const name of ["study_bg.wasm", "desk_bg.wasm", "engine_bg.wasm"]) files.set(name, await readFile(join(glue, name)));
  const folder = `assets/${digest([...files.values()])}/`;
  await mkdir(join(dist, folder), { recursive: true });
  for (const [name, content] of files) await writeFile(join(dist, folder, name), content);
  return folder;
}

async function writePackage() {
  const folder = join(dist, "engine");
  const source = await readFile("web/package/index.ts", "utf8");
  const wasm = await readFile(join(glue, "engine_bg.wasm"));
  // The glue is bundled in, and names its wasm by content, so that no cache pairs it with another.
  const wasmName = `engine-${digest([wasm])}.wasm`;
  await cp(join(glue, "engine.d.ts"), join(folder, "engine.d.ts"));
  await writeFile(join(folder, wasmName), wasm);
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) await cp(name, join(folder, name));
  // The engine holds glyph outlines of these typefaces.
  await cp("node_modules/@fontsource/stix-two-text/LICENSE", join(folder, "LICENSE-STIX-Two"));
  await cp("node_modules/@fontsource-variable/inter/LICENSE", join(folder, "LICENSE-Inter"));
  await cp("web/package/package.json", join(folder, "package.json"));
  await cp("docs/api.md", join(folder, "README.md"));
  const { outputFiles } = await esbuild.build({ entryPoints: ["web/package/index.ts"], bundle: true, write: false, format: "esm", target: ESBUILD_TARGETS, plugins: [gluePlugin] });
  await writeFile(join(folder, "index.js"), (outputFiles[0]?.text ?? "").replaceAll("engine_bg.wasm", wasmName));
  await writeFile(join(folder, "index.d.ts"), ts.transpileDeclaration(source, {}).outputText);
}

/** The whole site, to unpack on any web server. */
async function writeZip() {
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const entry of await readdir(dist, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[join("discern", relative(dist, path)).replaceAll("\\", "/")] = await readFile(path);
  }
  await writeFile(join(dist, "discern.zip"), zipSync(files));
}

await rm(glue, { recursive: true, force: true });
await cp(dist, glue, { recursive: true });
for (const name of await readdir(dist)) await rm(join(dist, name), { recursive: true });
const assets = await writeAssets();
await writePackage();
for (const name of ["embed", "recover"]) await writeFile(join(dist, `${name}.js`), await bundle(`web/scripts/${name}.ts`));
site("pages", join(glue, "index.html"), assets, dist);
site("starters", join(dist, assets, "starters"));
await writeZip();
