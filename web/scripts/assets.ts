// Where this build's files are. Every URL is resolved from the boot script's own, so the site
// works under any sub-path. A page saved as one file carries them inside itself instead.

/** What a page saved as one file holds in its `#bundle` element. */
export interface Bundle {
  site: string;
  /** By name, in base64. */
  files: Record<string, string>;
}

const script = (document.currentScript as HTMLScriptElement).src;
const bundled = document.getElementById("bundle")?.textContent;
const bundle = bundled ? (JSON.parse(bundled) as Bundle) : undefined;

export function siteUrl(path: string): string {
  return new URL(path, bundle?.site ?? new URL("../../", script)).href;
}

export function assetUrl(name: string): string {
  const inline = bundle?.files[name];
  if (inline === undefined) return new URL(name, script).href;
  const bytes = Uint8Array.from(atob(inline), (character) => character.charCodeAt(0));
  const type = name.endsWith(".js") ? "text/javascript" : name.endsWith(".wasm") ? "application/wasm" : "";
  return URL.createObjectURL(new Blob([bytes], { type }));
}

export async function fetchAsset(name: string): Promise<Response> {
  const response = await fetch(assetUrl(name));
  if (!response.ok) throw new Error(`${name}: ${String(response.status)}`);
  return response;
}

/** Loads on first use, and again only after a failure. */
export function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
