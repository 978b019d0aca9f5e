// <discern-lab>, for other people's pages. It wraps an iframe, so it needs no CORS and no styles
// leak either way. `docs/embedding.md` lists its attributes.

import type { FrameMessage } from "./frame.js";

const embedPage = new URL("embed/", (document.currentScript as HTMLScriptElement).src);
/** Attributes that are about the element itself, not the run inside it. */
const OWN = /^(id|class|style|title|src|link|height|hidden|slot|lang|dir|role|tabindex|(aria-|data-|on).*)$/;

class DiscernLab extends HTMLElement {
  private frame = document.createElement("iframe");
  private listener = (event: MessageEvent<FrameMessage | null>): void => {
    if (event.source !== this.frame.contentWindow || !event.data?.discern) return;
    const { discern, detail } = event.data;
    if (discern === "height") this.frame.style.height = `${String(Number(detail))}px`;
    else this.dispatchEvent(new CustomEvent(`discern-${discern}`, { detail, bubbles: true }));
  };

  connectedCallback(): void {
    addEventListener("message", this.listener);
    if (this.shadowRoot) return;
    const root = this.attachShadow({ mode: "open" });
    this.style.display ||= "block";
    const height = this.getAttribute("height");
    this.frame.style.cssText = `display:block;width:100%;height:${String(parseInt(height ?? "480"))}px;border:0`;
    this.frame.title = this.title || "Discern widget";
    this.frame.loading = "lazy";
    this.fragment().then(
      (fragment) => {
        this.frame.src = `${embedPage.href}${height ? "" : "?fit"}#${fragment}`;
        root.append(this.frame);
      },
      () => {
        root.appendChild(document.createElement("p")).textContent = `The model at ${this.getAttribute("src") ?? ""} could not be loaded. A page opened from disk cannot fetch files.`;
      },
    );
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.listener);
  }

  private async fragment(): Promise<string> {
    const link = this.getAttribute("link");
    if (link) return link.slice(link.indexOf("#") + 1);
    const settings = new URLSearchParams();
    for (const { name, value } of this.attributes) {
      if (!OWN.test(name)) settings.set(name, name === "editable" ? value || "true" : value);
    }
    const src = this.getAttribute("src");
    const [, fileName, format] = /([^/]*)\.(aut|kiss2?|dot|gv)(?:[?#]|$)/i.exec(src ?? "") ?? [];
    if (format && !settings.has("format")) settings.set("format", format);
    // `model` gives a name that is in the file, which the file's name must not replace.
    if (fileName && !settings.has("model")) settings.set("file-name", fileName.replaceAll("%20", " "));
    const text = await (src ? fetched(src) : this.ownText());
    if (src || text.trim()) settings.set("text", text);
    return settings.toString();
  }

  private async ownText(): Promise<string> {
    // While the page is being parsed, an element is connected before its text is.
    if (document.readyState === "loading") {
      await new Promise((resolve) => {
        addEventListener("DOMContentLoaded", resolve);
      });
    }
    return this.textContent;
  }
}

async function fetched(src: string): Promise<string> {
  const response = await fetch(src);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

if (!customElements.get("discern-lab")) customElements.define("discern-lab", DiscernLab);
