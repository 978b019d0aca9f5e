// An embed's page: it takes its run from the address, and tells the page around it what happens.

import { siteUrl } from "./assets.js";

/** What `<discern-lab>` hears from its frame. */
export interface FrameMessage {
  discern: "step" | "result" | "height";
  detail: unknown;
}

function tell(message: FrameMessage): void {
  // The page that embeds a widget chose its model, so none of this is a secret from it.
  if (parent !== window) parent.postMessage(message, "*");
}

export function connectFrame(widget: HTMLElement): void {
  const fragment = (widget.dataset["link"] ??= location.hash.slice(1));
  widget.querySelector(".still a")?.setAttribute("href", siteUrl(`lab/#${fragment}`));
  addEventListener("hashchange", () => {
    location.reload();
  });
  for (const discern of ["step", "result"] as const) {
    widget.addEventListener(`discern-${discern}`, (event) => {
      tell({ discern, detail: (event as CustomEvent<unknown>).detail });
    });
  }
  // With `?fit` the frame follows the widget's height; otherwise the widget fills the frame.
  if (new URLSearchParams(location.search).has("fit")) {
    widget.parentElement?.classList.add("fitted");
    new ResizeObserver(() => {
      if (widget.querySelector(".live, .status")) tell({ discern: "height", detail: Math.ceil(widget.getBoundingClientRect().height) });
    }).observe(widget);
  }
}
