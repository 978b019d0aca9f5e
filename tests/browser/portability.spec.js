// Styles and exported pictures, where a browser is older or a font is missing.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { button, counter, download, expect, test } from "./fixtures.js";

/** What the supported browsers lack: these functions and at-rules, relative colours and nesting. */
const UNSUPPORTED_CSS = /light-dark\(|@scope|@starting-style|@property|\((from|in [\w-]+ from) |[{;}]\s*&/;
const INK = { light: "rgb(29, 35, 48)", dark: "rgb(232, 234, 240)" };
const EDGE = { light: "rgb(116, 123, 143)", dark: "rgb(139, 148, 170)" };
const FIRST_TONE = { light: "rgb(168, 74, 8)", dark: "rgb(245, 169, 96)" };

test("nothing that is built or exported has CSS that a supported browser lacks", async ({ page }) => {
  const files = readdirSync("dist", { recursive: true }).filter((file) => /\.(css|html|js|json|svg|wasm)$/.test(file));
  expect(files.filter((file) => file.endsWith(".css"))).toHaveLength(1);
  for (const file of files) {
    const pattern = file.endsWith(".css") ? UNSUPPORTED_CSS : /light-dark\(/;
    expect(pattern.exec(readFileSync(join("dist", file), "latin1"))?.[0], file).toBeUndefined();
  }
  await page.goto("lab/#example=three_rings");
  await button(page, "Share").click();
  const html = (await download(page, button(page, "Download as one HTML file"))).bytes.toString();
  const [, styles] = /<style>(.*?)<\/style>/s.exec(html);
  expect(UNSUPPORTED_CSS.exec(styles)?.[0]).toBeUndefined();
  expect(styles.match(/url\((?!"?data:)/g)).toBeNull();
});

for (const systemTheme of ["light", "dark"]) {
  test(`a widget's theme overrides a ${systemTheme} system theme, except on paper`, async ({ page }) => {
    for (const [theme, media, expected] of [["auto", "screen", systemTheme], ["light", "screen", "light"], ["dark", "screen", "dark"], ["dark", "print", "light"]]) {
      await page.emulateMedia({ colorScheme: systemTheme, media });
      await page.goto(`embed/?${theme}-${media}#example=three_rings&theme=${theme}`);
      await expect(page.locator(".live .caption")).toHaveCSS("color", INK[expected]);
      await expect(page.locator(".edge:not(.lit) .body").first()).toHaveCSS("stroke", EDGE[expected]);
      await expect(page.locator(".state.tone-0 .body").first()).toHaveCSS("stroke", FIRST_TONE[expected]);
    }
  });
}

test("the first PNG is the same as the second, and needs no font", async ({ page }) => {
  await page.goto("lab/#example=overlap");
  await expect(counter(page)).toBeVisible();
  await button(page, "Share").click();
  const first = await download(page, button(page, "PNG"));
  await page.route("**/*.woff2", (route) => route.abort());
  const second = await download(page, button(page, "PNG"));
  expect(first.bytes.equals(second.bytes)).toBe(true);
});

test("an SVG looks the same in any font, and no label crosses an arrow", async ({ page, browser }) => {
  await page.goto("lab/#example=overlap");
  await button(page, "Share").click();
  const svg = (await download(page, button(page, "This step as SVG"))).bytes.toString();
  const viewer = await browser.newPage();
  const screenshots = [];
  for (const font of ["serif", "monospace"]) {
    await viewer.setContent(`<style>text { font-family: ${font} }</style>${svg}`);
    screenshots.push(await viewer.locator("svg").screenshot());
  }
  expect(screenshots[0].equals(screenshots[1])).toBe(true);
  const { glyphCount, crossingCount } = await viewer.evaluate(() => {
    const boxes = [...document.querySelectorAll("use")].map((glyph) => glyph.getBoundingClientRect());
    const points = [...document.querySelectorAll('path[fill="none"]:not([opacity])')].flatMap((arrow) =>
      Array.from({ length: arrow.getTotalLength() }, (_, length) => arrow.getPointAtLength(length).matrixTransform(arrow.getScreenCTM())),
    );
    const isCrossed = (box) => points.some(({ x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom);
    return { glyphCount: boxes.length, crossingCount: boxes.filter(isCrossed).length };
  });
  expect(glyphCount).toBeGreaterThan(50);
  expect(crossingCount).toBe(0);
  await viewer.close();
});
