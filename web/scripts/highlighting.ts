// Colours for model text and .aut files. Only the engine decides what a text means.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

export const KINDS = ["kripke", "lts", "mealy", "plts", "piots", "scheduler", "npa", "mdp", "timed"];
export const KEYWORDS = [...KINDS, "duration", "final", "let", "port", "path", "discount", "fault", "bits", "init", "state", "at", "compose", "hide", "observe"];
const NAME = /^[\p{L}\p{N}\p{M}_'′″’]+/u;
const QUOTED = /^["“„](?:\\.|[^"“”\\])*["“”]?/;
/** A keyword is a name like any other where punctuation follows it. */
export const KEYWORD = new RegExp(`^(?:${KEYWORDS.join("|")}|des)(?![\\p{L}\\p{N}_'])(?!\\s*(?:->|→|:|,))`, "iu");

interface Line {
  tokens: number;
  afterColon: boolean;
  composes: boolean;
}

const blank = (): Line => ({ tokens: 0, afterColon: false, composes: false });

const language = StreamLanguage.define<Line>({
  startState: blank,
  languageData: { commentTokens: { line: "#" } },
  token(stream, line) {
    if (stream.sol()) Object.assign(line, blank());
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (line.tokens++ === 0 && stream.match(KEYWORD)) {
      line.composes = stream.current().toLowerCase() === "compose";
      return "keyword";
    }
    if (line.composes && stream.match(/^sync(?=\s)/i)) return "keyword";
    if (line.afterColon && stream.match(/^(?:@|(?:reward|reset|and)(?=\s))/i)) return "keyword";
    if (line.afterColon && stream.match(/^[?!]/)) return "string";
    if (stream.match(QUOTED)) return "string";
    if (stream.match(NAME)) return line.afterColon ? "string" : null;
    if (stream.next() === ":") line.afterColon = true;
    return "punctuation";
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "syntax-keyword" },
  { tag: tags.string, class: "syntax-word" },
  { tag: [tags.comment, tags.punctuation], class: "syntax-quiet" },
]);

export const highlighting: Extension = [language, syntaxHighlighting(colours)];
