import type { View } from "../../src/answers/render/page/viewer/types";
import type { Viewer } from "../../src/answers/render/page/viewer/viewer.js";
import { Engine } from "./engine";
import { byId, make } from "./page";
import type { Problems } from "./problems";
import type { Brush, Draft, Inquiry, JobEvent, Order, Picture } from "./protocol";
import type { Status } from "./status";

/** More text than this would take the browser seconds to lay out. */
const MOST_OUTPUT = 200_000;

/** What one run has told so far. */
class Findings {
  /** Each case as it was read; undefined until the spec has passed its check. */
  boards?: View[];
  pictures: Picture[] = [];
  output = "";
  notes: string[] = [];
  isNew = true;

  /** The pictures of each case, or until it has any, its bare board. */
  get views() {
    const solved = this.pictures.map(({ view }) => view);
    return (this.boards ?? []).flatMap((board) => {
      const own = solved.filter((view) => view.case === board.case);
      return own.length > 0 ? own : [board];
    });
  }
}

/** The long jobs, one at a time, and what they find. A new one stops the last. */
export class Solver {
  onSpec: (spec: { title: string | null; brushes: Brush[]; playable: boolean }) => void = () => {};
  readonly #engine = new Engine();
  readonly #status: Status;
  readonly #viewer: Viewer;
  readonly #problems: Problems;
  #findings = new Findings();
  #shown: Picture[] = [];

  constructor(viewer: Viewer, problems: Problems, status: Status) {
    this.#status = status;
    this.#viewer = viewer;
    this.#problems = problems;
  }

  /** The picture that the viewer shows, if it is of an answer. */
  get picture() {
    return this.#shown.find(({ view }) => view === this.#viewer.replay?.view);
  }

  async solve(draft: Draft, inquiry: Inquiry = {}) {
    this.#engine.stop();
    this.#findings = new Findings();
    // The last picture stays up for one beat, so that a quick answer replaces it with no flicker.
    this.#status.begin("Solving", () => this.#show(draft));
    const reply = await this.#engine.ask("solve", draft, inquiry, (event) => this.#hear(event));
    if (!reply) return;
    const problems = reply.problems ?? reply.value ?? [];
    this.#problems.set("solving", problems);
    this.#show(draft);
    if (problems.length > 0) this.#status.fail();
    else this.#status.succeed();
  }

  /** Gives the text of a new grid, unless that failed or was stopped. */
  async generate(draft: Draft, order: Order) {
    this.#engine.stop();
    this.#status.begin("Generating");
    const reply = await this.#engine.ask("generate", draft, order);
    if (reply?.problems) {
      this.#problems.set("solving", reply.problems);
      this.#status.fail();
    }
    return reply?.value;
  }

  stop(draft: Draft) {
    this.#engine.stop();
    this.#show(draft);
    this.#status.stop();
  }

  #hear(event: JobEvent) {
    const findings = this.#findings;
    if (event.event === "progress") return this.#status.progress(event);
    findings.isNew = true;
    if (event.event === "boards") {
      findings.boards = event.views;
      this.onSpec(event);
    } else {
      if (findings.output.length <= MOST_OUTPUT) findings.output += event.text;
      findings.notes.push(...event.notes);
      findings.pictures.push(...event.pictures);
    }
  }

  #show(draft: Draft) {
    const findings = this.#findings;
    if (!findings.isNew) return;
    findings.isNew = false;
    const { views, output, notes } = findings;
    const cut = output.length > MOST_OUTPUT ? ["The output is too long to show whole."] : [];
    byId("output").textContent = output.slice(0, MOST_OUTPUT);
    byId("notes").replaceChildren(...[...cut, ...notes.slice(0, 200)].map((note) => make("li", {}, note)));
    // While there is no board to draw, the last one stays, dimmed.
    this.#viewer.root.classList.toggle("is-stale", views.length === 0);
    if (views.length === 0) return;
    this.#shown = findings.pictures;
    this.#viewer.spec = draft.spec.split("\n");
    this.#viewer.show(views);
  }
}
