// Completion and hover in the spec's editor.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import type { Engine } from "./engine";
import { make } from "./page";
import type { Explanation } from "./protocol";

const specOnly = (state: EditorState) => ({ spec: state.doc.toString(), grid: "", bare: false });

function card(entries: Explanation[]) {
  const parts = entries.flatMap(({ form, meaning }) => [make("code", {}, form), make("p", {}, meaning)]);
  return make("div", { className: "explanation" }, ...parts);
}

export function assistance(engine: Engine) {
  async function complete({ state, pos, explicit }: CompletionContext) {
    const completions = (await engine.ask("complete", specOnly(state), { at: pos }))?.value;
    if (!completions || (completions.span[0] === pos && !explicit)) return null;
    const options = completions.items.map(({ label, category, explanation }) => {
      return { label, type: category, boost: Number(category === "variable"), info: () => card([explanation]) };
    });
    // Enter after a whole word must start a new line, not take a longer word.
    const isWhole = !explicit && options.some(({ label }) => label === state.sliceDoc(completions.span[0], pos));
    return isWhole ? null : { from: completions.span[0], options };
  }

  async function hover(view: EditorView, at: number) {
    const found = (await engine.ask("hover", specOnly(view.state), { at }))?.value;
    return found ? { pos: found.span[0], end: found.span[1], create: () => ({ dom: card(found.entries) }) } : null;
  }

  return [autocompletion({ override: [complete], icons: false }), hoverTooltip(hover, { hideOnChange: true })];
}
