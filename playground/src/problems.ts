import { type Editor, explanation } from "./editor";
import { byId, make } from "./page";
import type { Problem } from "./protocol";

/** What is wrong with the draft: underlined in the editors, and listed under the answer. */
export class Problems {
  readonly #editors: Record<"spec" | "grid", Editor>;
  readonly #found: Record<"checking" | "solving", Problem[]> = { checking: [], solving: [] };

  constructor(editors: Record<"spec" | "grid", Editor>) {
    this.#editors = editors;
  }

  set(source: "checking" | "solving", problems: Problem[]) {
    this.#found[source] = problems;
    // Solving meets a mistake in the spec too.
    const all = Object.values(this.#found).flat();
    const distinct = [...new Map(all.map((one) => [`${one.at?.from} ${one.message}`, one])).values()];
    for (const editor of Object.values(this.#editors)) editor.underline(distinct);
    byId("problems").replaceChildren(...distinct.map((problem) => this.#item(problem)));
  }

  #item(problem: Problem) {
    const { at } = problem;
    const item = make("li", { className: problem.isWarning ? "warning" : "error" }, explanation(problem));
    if (at) {
      const onclick = () => this.#editors[at.file].goTo(at.from);
      item.prepend(make("button", { type: "button", onclick }, `${at.file}, line ${at.line}`));
    }
    return item;
  }
}
