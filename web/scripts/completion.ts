// Completes names from the text itself, which need not read while it is being typed.

import { type CompletionContext, type CompletionResult, acceptCompletion, autocompletion, completionStatus, selectedCompletionIndex, setSelectedCompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

import { KEYWORD, KEYWORDS, KINDS } from "./highlighting.js";

/** A comment, a colon, or a name. */
const TOKENS = /#.*|:|"(?:\\.|[^"\\])*"|[\p{L}\p{N}\p{M}_']+/gu;
const TYPED = /(?:"[^"]*|[\p{L}\p{N}\p{M}_']+)$/u;
/** Names are looked for this many lines above and below, so a long file types as fast as a short one. */
const REACH = 1000;

/** `word` is whatever follows a colon: an action, a label, a clock or a constant. */
type Sort = "state" | "word" | "model" | "nothing";

const AFTER_KEYWORD: Record<string, Sort> = {
  ...Object.fromEntries([...KINDS, "compose"].map((kind) => [kind, "model"])),
  ...Object.fromEntries(["let", "hide", "observe", "duration", "discount"].map((keyword) => [keyword, "word"])),
  port: "nothing",
};

function* names(line: string): Generator<[string, Sort]> {
  const text = line.trimStart();
  const keyword = KEYWORD.exec(text)?.[0] ?? "";
  let sort = AFTER_KEYWORD[keyword.toLowerCase()] ?? "state";
  for (const [token] of text.slice(keyword.length).matchAll(TOKENS)) {
    if (token === ":" || (sort === "model" && token === "sync")) sort = "word";
    else yield [token, token.startsWith("#") || /^\d+$/.test(token) ? "nothing" : sort];
  }
}

function complete(context: CompletionContext): CompletionResult | null {
  const { doc } = context.state;
  const line = doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const isInQuotes = (before.replace(/\\./g, "").match(/"/g)?.length ?? 0) % 2 === 1;
  const typed = (isInQuotes ? TYPED : /[\p{L}\p{N}\p{M}_']*$/u).exec(before)?.[0] ?? "";
  const start = before.slice(0, before.length - typed.length);
  const sort = [...names(`${start} x`)].at(-1)?.[1];
  if ((!typed && !context.explicit) || sort === "nothing") return null;
  const found = new Set(start.trim() ? [] : KEYWORDS);
  for (const text of doc.iterLines(Math.max(1, line.number - REACH), Math.min(doc.lines, line.number + REACH) + 1)) {
    for (const [name, its] of names(text)) if (its === sort) found.add(name);
  }
  const labels = [...found].filter((name) => name !== typed && name.startsWith(typed));
  return { from: context.pos - typed.length, options: labels.map((label) => ({ label })), filter: false };
}

function acceptFirst(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (selectedCompletionIndex(view.state) === null) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

// Nothing is selected at first: Enter after `s1` must start a line, not make it `s10`.
export const completion: Extension = [
  autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
  keymap.of([{ key: "Tab", run: acceptFirst }]),
];
