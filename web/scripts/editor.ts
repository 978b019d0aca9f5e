// CodeMirror, behind the few calls that the front end makes. Loaded on first use.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";

import { completion } from "./completion.js";
import type { Diagnostic, LineEdit, Mend, Place } from "./engine.js";
import { highlighting } from "./highlighting.js";

declare global {
  var DiscernEditor: typeof Editor;
}

export class Editor {
  private view: EditorView;
  /** As the front end has it, which may differ from the editor's in its line ends. */
  private text: string | undefined;
  /** The text that the diagnostics and their quick fixes were computed for. */
  private diagnosedText: Text | undefined;

  constructor(
    parent: Element,
    private onChange: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Unless it `isNew`, the text is one more step in the undo history, as after a slider has moved. */
  setText(text: string, isNew: boolean): void {
    if (text === this.text && !isNew) return;
    const isFirst = this.text === undefined;
    this.text = text;
    if (isNew || isFirst) this.view.setState(EditorState.create({ doc: text, extensions: this.extensions() }));
    else this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  private extensions(): Extension {
    return [
      lineNumbers(),
      history(),
      highlighting,
      completion,
      EditorView.lineWrapping,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Model text", tabindex: "0" }),
      // A dropped file is opened by the page, not pasted into the text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) this.onChange((this.text = update.state.doc.toString()));
      }),
    ];
  }

  /** A gesture's edits, as one step of the history. */
  edit(json: string): void {
    const { doc } = this.view.state;
    const changes = (JSON.parse(json) as LineEdit[]).map(({ line, lines }) => {
      const { from, to } = doc.line(line);
      return { from, to: lines.length ? to : Math.min(to + 1, doc.length), insert: lines.join("\n") };
    });
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  setDiagnostics(json: string): void {
    const marks = (JSON.parse(json) as Diagnostic[]).flatMap(({ severity, message, place }) =>
      place ? [{ ...this.range(place), message, severity: severity === "note" ? ("info" as const) : severity }] : [],
    );
    this.diagnosedText = this.view.state.doc;
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** Does nothing if the text has changed since the fix was computed: new diagnostics are on their way. */
  mend(json: string): void {
    if (!this.diagnosedText?.eq(this.view.state.doc)) return;
    const { place, text } = JSON.parse(json) as Mend;
    const range = this.range(place);
    const selection = { anchor: range.from + text.length };
    this.view.dispatch({ changes: { ...range, insert: text }, selection, scrollIntoView: true });
    this.view.focus();
  }

  goTo(json: string): void {
    const { from, to } = this.range(JSON.parse(json) as Place);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  /** The engine counts columns in characters, and CodeMirror in UTF-16 units. */
  private range(place: Place): { from: number; to: number } {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(place.line, doc.lines));
    const characters = Array.from(line.text);
    const offset = (column: number): number => line.from + characters.slice(0, column - 1).join("").length;
    return { from: offset(place.column), to: offset(place.end) };
  }
}

globalThis.DiscernEditor = Editor;
