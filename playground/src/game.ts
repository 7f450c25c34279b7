import type { Viewer } from "../../src/answers/render/page/viewer/viewer.js";
import { Engine } from "./engine";
import { byId, make, notify } from "./page";
import type { Draft, Offer } from "./protocol";
import type { Status } from "./status";

/** How far a move takes everything, in places. Of several moves in one heading, a key makes the shortest. */
const reach = ({ shifts }: Offer) => shifts.reduce((sum, [from, to]) => sum + Math.abs(to - from), 0);

/** Lets the user make the moves of a puzzle with actions. */
export class Game {
  readonly #engine = new Engine();
  readonly #viewer: Viewer;
  readonly #status: Status;
  /** What is being played, if anything is. */
  #board?: { draft: Draft; case: number; goal: string };
  #path: number[] = [];
  #offers: Offer[] = [];
  /** Each key acts on the state that the one before it left. */
  #turns = Promise.resolve();
  #isSolving = false;

  constructor(viewer: Viewer, status: Status) {
    this.#viewer = viewer;
    this.#status = status;
    byId("undo").onclick = () => this.undo();
    byId("restart").onclick = () => this.#inTurn(() => this.#go([]));
    byId("solve-here").onclick = () => this.#inTurn(() => this.#go(this.#path, true));
  }

  get isOn() {
    return this.#board !== undefined;
  }

  /** Plays the case and the goal that the viewer shows. */
  begin(draft: Draft) {
    const view = this.#viewer.replay?.view;
    if (!view) return;
    this.#board = { draft, case: view.case, goal: view.goal };
    this.#path = [];
    this.#viewer.tool.push = (heading, place) => this.#inTurn(() => this.#push(heading, place));
    this.#showBar();
    this.#inTurn(() => this.#go([]));
    this.#viewer.board.focus({ preventScroll: true });
  }

  end() {
    this.#engine.stop();
    this.#board = this.#viewer.tool.push = undefined;
    this.#showBar();
  }

  undo() {
    this.#inTurn(() => this.#go(this.#path.slice(0, -1)));
  }

  /** Stops solving from here, and leaves the game where it stood. */
  stop() {
    this.#engine.stop();
    this.#status.invite();
  }

  #showBar() {
    byId("game-bar").hidden = !this.isOn;
    byId("paint-bar").hidden = this.isOn;
  }

  #inTurn(act: () => Promise<void> | undefined) {
    if (this.#isSolving) this.stop();
    this.#turns = this.#turns.then(act);
  }

  #push(heading: number, from: number | null) {
    const ahead = this.#offers.filter((offer) => offer.heading === heading);
    const place = from ?? this.#viewer.pinned;
    const moving = ahead.filter(({ shifts }) => shifts.some(([start]) => start === place));
    const covering = ahead.filter(({ places }) => places.includes(place ?? -1));
    // Where one thing is picked from several, pushing it the wrong way must not move another.
    const isOnThing = this.#viewer.replay?.film?.at(place ?? -1).length;
    const hasPicking = new Set(this.#offers.map((offer) => offer.heading)).size < this.#offers.length;
    const anyhow = ahead.length === 1 && !(isOnThing && hasPicking) ? ahead : [];
    const [offer] =
      [moving, covering, anyhow].find((some) => some.length > 0)?.toSorted((a, b) => reach(a) - reach(b)) ?? [];
    if (offer) return this.#make(offer);
    if (ahead.length > 1 && !isOnThing)
      notify("Several things can move that way. Point at one first, or swipe from it.");
  }

  #make({ index, shifts }: Offer) {
    const followed = shifts.find(([from]) => from === this.#viewer.pinned);
    if (followed) this.#viewer.pin(followed[1]);
    return this.#go([...this.#path, index]);
  }

  async #go(path: number[], solve = false) {
    const board = this.#board;
    if (!board) return;
    this.#isSolving = solve;
    if (solve) this.#status.begin("Solving");
    const turn = { case: board.case, goal: board.goal, path, solve };
    const reply = await this.#engine.ask("play", board.draft, turn, (event) => {
      if (event.event === "progress") this.#status.progress(event);
    });
    this.#isSolving = false;
    if (!reply) return;
    this.#status.invite();
    if (!reply.value) return notify(reply.problems?.[0].message ?? "");

    const made = this.#path.length;
    ({ path: this.#path, offers: this.#offers } = reply.value);
    this.#listOffers();
    await this.#viewer.show([reply.value.view]);
    if (this.#path.length > made) this.#viewer.player.playFrom(made);
  }

  #listOffers() {
    const list = byId("offers");
    const buttons = this.#offers.map((offer) => {
      const onclick = () => {
        list.hidePopover();
        this.#inTurn(() => (this.#offers.includes(offer) ? this.#make(offer) : undefined));
      };
      return make("button", { type: "button", onclick }, offer.text);
    });
    list.replaceChildren(...(buttons.length > 0 ? buttons : ["There is no move."]));
  }
}
