import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Highlights } from "../../src/answers/render/page/viewer/types";
import { byId, make } from "./page";
import type { Edit, Problem } from "./protocol";

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-1px", zIndex: 1 },
  ".cm-scroller": { font: "var(--code)" },
  ".cm-content": { padding: "0.5rem 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "var(--paper)", zIndex: "auto", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2rem" },
  ".acted": { background: "var(--acted)", boxShadow: "inset 3px 0 var(--text)" },
  ".declared:not(.acted)": { background: "var(--declared)" },
  ".cm-tooltip": {
    maxWidth: "min(30rem, 92vw)",
    border: "1px solid var(--rule)",
    borderRadius: "6px",
    background: "var(--panel)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--paper)" },
  ".cm-panels": { background: "var(--panel)", color: "inherit" },
});

const highlight = StateEffect.define<DecorationSet>();
const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, change) => change.effects.find((effect) => effect.is(highlight))?.value ?? lines.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** A problem's message, with its hint below. */
export function explanation({ message, hint }: Problem) {
  return make("div", {}, message, make("div", { className: "hint" }, hint ?? ""));
}

/** One of the two texts. Tab leaves it, so that the keyboard is never trapped. */
export class Editor {
  readonly #file: "spec" | "grid";
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(file: "spec" | "grid", onChange: () => void, extensions: Extension = []) {
    this.#file = file;
    this.#extensions = [
      extensions,
      theme,
      highlights,
      lineNumbers(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": `The ${file}` }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ];
    this.#view = new EditorView({ parent: byId(file), extensions: this.#extensions });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with nothing to undo. This does not count as a change. */
  open(doc: string) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** An edit that the user can undo. */
  apply(changes: Edit | Edit[]) {
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo() {
    undo(this.#view);
  }

  replace(insert: string) {
    this.apply({ from: 0, to: this.#view.state.doc.length, insert });
  }

  goTo(offset: number) {
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: Math.min(offset, this.#view.state.doc.length) }, scrollIntoView: true });
  }

  underline(problems: Problem[]) {
    const { state } = this.#view;
    const diagnostics = problems.flatMap((problem) => {
      if (problem.at?.file !== this.#file) return [];
      const [from, to] = [problem.at.from, problem.at.to].map((offset) => Math.min(offset, state.doc.length));
      const severity = problem.isWarning ? ("warning" as const) : ("error" as const);
      return [{ from, to, severity, message: problem.message, renderMessage: () => explanation(problem) }];
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  highlight({ acted, declared }: Highlights) {
    const view = this.#view;
    const starts = (lines: number[]) => {
      return lines.filter((line) => line <= view.state.doc.lines).map((line) => view.state.doc.line(line).from);
    };
    const marks = Object.entries({ acted, declared }).flatMap(([name, lines]) => {
      return starts(lines).map((start) => Decoration.line({ class: name }).range(start));
    });
    view.dispatch({ effects: highlight.of(Decoration.set(marks, true)) });

    // Only the editor scrolls, never the page, and not while someone is typing in it.
    const [first] = starts([...declared, ...acted]);
    if (first === undefined || view.hasFocus) return;
    const { scrollDOM } = view;
    const offset = view.lineBlockAt(first).top - scrollDOM.scrollTop;
    if (offset < 0 || offset > scrollDOM.clientHeight - 30) scrollDOM.scrollTop += offset - scrollDOM.clientHeight / 2;
  }
}
