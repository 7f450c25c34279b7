/** @import { View } from "./types" */
import { make } from "./dom.js";

/** Each path without the folders that all of them share. @param {string[]} paths */
function distinctive(paths) {
  const parts = paths.map((path) => path.split(/(?<=[/\\])/));
  const isShared = (/** @type {number} */ at) => parts.every((one) => at < one.length - 1 && one[at] === parts[0][at]);
  let shared = 0;
  while (parts.length && isShared(shared)) shared++;
  // The name goes first, since a narrow menu cuts off the end.
  return parts.map((one) => one.slice(-1) + (one.length > shared + 1 ? ` in ${one.slice(shared, -1).join("")}` : ""));
}

/** The menus that choose a view: first its case, then its goal. */
export class Menus {
  /** @type {View[][]} */
  #cases = [];
  /** What the user last asked for. It outlasts a list of views that has no such item. */
  wanted = { case: 0, goal: 0 };
  #selects = {
    case: make("select", { ariaLabel: "Case" }),
    goal: make("select", { ariaLabel: "Goal" }),
  };

  /** @param {() => void} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.elements = Object.values(this.#selects);
    for (const menu of /** @type {const} */ (["case", "goal"])) {
      this.#selects[menu].hidden = true;
      this.#selects[menu].onchange = () => this.cycle(menu, 0);
    }
  }

  /** @param {View[]} views In order of file and case. */
  offer(views) {
    this.#cases = [];
    for (const view of views) {
      const latest = this.#cases.at(-1);
      if (latest?.[0].file === view.file && latest[0].case === view.case) latest.push(view);
      else this.#cases.push([view]);
    }
    const files = distinctive(this.#cases.map(([view]) => view.file));
    const [hasFiles, hasCases] = [new Set(files).size > 1, views.some((view) => view.case > 1)];
    const names = this.#cases.map(([view], at) => {
      return [...(hasFiles ? [files[at]] : []), ...(hasCases || !hasFiles ? [`case ${view.case}`] : [])].join(", ");
    });
    this.#fill("case", names);
    this.#offerGoals();
  }

  #offerGoals() {
    const goals = this.#cases[this.#selects.case.selectedIndex] ?? [];
    const captions = goals.map((view) => view.caption);
    this.#fill("goal", captions);
  }

  /** @param {"case" | "goal"} menu @param {string[]} names */
  #fill(menu, names) {
    const select = this.#selects[menu];
    select.replaceChildren(...names.map((name) => new Option(name)));
    select.selectedIndex = Math.min(this.wanted[menu], names.length - 1);
    select.hidden = names.length < 2;
  }

  /** @param {"case" | "goal"} menu @param {number} by */
  cycle(menu, by) {
    const select = this.#selects[menu];
    if (select.length === 0) return;
    this.wanted[menu] = select.selectedIndex = (select.selectedIndex + by + select.length) % select.length;
    if (menu === "case") this.#offerGoals();
    this.onChoose();
  }

  /** @returns {View | undefined} */
  get chosen() {
    return this.#cases[this.#selects.case.selectedIndex]?.[this.#selects.goal.selectedIndex];
  }
}
