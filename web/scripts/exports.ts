// Files that the page hands to its user.

import { type Bundle, fetchAsset, siteUrl } from "./assets.js";

const PNG_SCALE = 3;
const MAX_PNG_SIDE = 8000;

export function saveFile(name: string, data: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

async function base64(name: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetchAsset(name)).blob());
  await new Promise((resolve, reject) => {
    [reader.onload, reader.onerror] = [resolve, reject];
  });
  const url = reader.result as string;
  return url.slice(url.indexOf(",") + 1);
}

async function base64ByName(names: string[]): Promise<Record<string, string>> {
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await base64(name)] as const)));
}

/** The site's style sheet, with its fonts inside it. */
async function selfContainedStyles(): Promise<string> {
  const css = await (await fetchAsset("site.css")).text();
  const font = /url\("?\.\/([^")]+\.woff2)"?\)/g;
  const fonts = await base64ByName([...css.matchAll(font)].map(([, name]) => name ?? ""));
  return css.replace(font, (_, name: string) => `url(data:font/woff2;base64,${fonts[name] ?? ""})`);
}

/** `svg` has its glyphs as outlines, so drawing it waits for no font. */
export async function savePng(name: string, svg: string): Promise<void> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("no canvas");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  saveFile(name, await canvas.convertToBlob());
}

/** An embed with all that it needs inside it. The DOM does the escaping. */
export async function saveStandalone(name: string, title: string, fragment: string): Promise<void> {
  const page = document.implementation.createHTMLDocument(title);
  const add = (parent: Element, tag: string, attributes: Record<string, string>, text = ""): Element => {
    const element = parent.appendChild(page.createElement(tag));
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = text;
    return element;
  };
  const files = await base64ByName(["study_bg.wasm", "engine_bg.wasm", "worker.js", "editor.js"]);
  page.documentElement.lang = "en";
  page.head.prepend(add(page.head, "meta", { charset: "utf-8" }));
  add(page.head, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
  add(page.head, "style", {}, await selfContainedStyles());
  const widget = add(add(page.body, "main", { class: "embed" }), "div", { class: "widget", "data-mount": "widget", "data-link": fragment });
  add(add(widget, "div", { class: "still" }), "p", { class: "message" }, "This page needs JavaScript and WebAssembly.");
  add(page.body, "script", { type: "application/json", id: "bundle" }, JSON.stringify({ site: siteUrl(""), files } satisfies Bundle));
  add(page.body, "script", {}, await (await fetchAsset("boot.js")).text());
  saveFile(name, `<!doctype html>${page.documentElement.outerHTML}`);
}
