// What the page and its worker post to each other.

export interface Question {
  request: string;
  /** Stands in for the request's source. Equal tokens mean the same file. */
  file?: { token: string; blob: Blob } | undefined;
  /** Comes with a worker's first question. */
  wasm?: ArrayBuffer | undefined;
}

export type Reply =
  | { progress: string }
  | { answer: Uint8Array }
  /** The diagnostics, as JSON. */
  | { failure: string }
  /** Why the engine stopped, in a sentence or two. */
  | { crash: string };
