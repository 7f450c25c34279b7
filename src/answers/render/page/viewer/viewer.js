/** @import { Art, Highlights, Tool, View } from "./types" */
import { Camera } from "./camera.js";
import { clamp, make, signButton } from "./dom.js";
import { Gestures } from "./gestures.js";
import { Menus } from "./menus.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { Readout } from "./readout.js";
import { Replay } from "./replay.js";
import { darkTheme } from "./sheet.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 80;
/** The heading of each arrow key. @type {Record<string, number>} */
const ARROWS = { ArrowUp: 0, ArrowRight: 2, ArrowDown: 4, ArrowLeft: 6 };
/** The keys that each sort of control keeps, if the keyboard gave it the focus. @type {Record<string, RegExp>} */
const OWN_KEYS = {
  BUTTON: /^( |Enter)$/,
  INPUT: /^Arrow/,
  SELECT: /^(Arrow| $|Home|End|Enter)/,
  SECTION: /^Arrow/,
  OL: /^Arrow/,
};

/** A board that can be played step by step, pointed at and zoomed. Its host shows the spec. */
export class Viewer {
  /** The lines of the spec. @type {string[]} */
  spec = [];
  /** @type {Tool} */
  tool = {};
  /** The place that was clicked, or reached with the arrows. @type {number | null} */
  pinned = null;
  /** @type {Replay | undefined} */
  replay;
  /** @type {(highlights: Highlights) => void} */
  onHighlight = () => {};
  /** Called when another view has been put up. @type {(replay: Replay) => void} */
  onShow = () => {};

  board = make("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "The board. The arrow keys point at its cells.",
  });
  camera = new Camera(this.board);
  player = new Player(() => this.refresh());
  menus = new Menus(() => this.#showChosen());
  #readout = new Readout(this);
  #caption = make("h2", { className: "caption" });
  /** @type {Painter | undefined} */
  #painter;
  /** @type {number | null} */
  #hovered = null;
  #isDue = false;
  /** What was last clicked, unless Tab has been pressed since. @type {Node | null} */
  #clicked = null;
  /** What the two panels were last written for, and the lines that they named. */
  #described = { step: "", cell: "" };
  /** @type {Highlights} */
  #highlights = { acted: [], declared: [] };

  /** @param {HTMLElement} root @param {Art} art @param {HTMLElement} keyboard Where the viewer's keys are heard. */
  constructor(root, art, keyboard = root) {
    this.root = root;
    this.art = art;
    const zooming = [
      signButton("−", "Zoom out", "-", () => this.#press("-")),
      signButton("Fit", "Fit the board", "0", () => this.#press("0")),
      signButton("+", "Zoom in", "+", () => this.#press("+")),
    ];
    const { step, cell, legend } = this.#readout;
    const menus = make("div", { className: "menus" }, ...this.menus.elements);
    const heading = make(
      "div",
      { className: "heading" },
      this.#caption,
      menus,
      make("div", { className: "zoom" }, ...zooming),
    );
    const stage = make("div", { className: "stage" }, this.board);
    root.classList.add("viewer");
    root.append(make("div", { className: "layout" }, heading, stage, this.player.element, step, cell, legend));

    new Gestures(this);
    keyboard.addEventListener("keydown", (event) => this.#hear(event));
    keyboard.addEventListener("pointerdown", ({ target }) => {
      this.#clicked = /** @type {Node} */ (target);
    });
    darkTheme.addEventListener("change", () => {
      if (this.replay) this.#putUp(this.replay);
    });
    new ResizeObserver(() => {
      this.camera.settle();
      this.#draw();
    }).observe(this.board);
  }

  /** Keeps the chosen case, the chosen goal and the zoom where it can. @param {View[]} views */
  show(views) {
    this.menus.offer(views);
    return this.#showChosen();
  }

  async #showChosen() {
    const view = this.menus.chosen;
    if (!view || view === this.replay?.view) return;
    const replay = await Replay.load(this.art, view);
    if (view !== this.menus.chosen) return;
    if (view.rows !== this.camera.rows || view.cols !== this.camera.cols) this.pinned = this.#hovered = null;
    this.player.load(replay);
    this.#putUp(replay);
  }

  /** @param {Replay} replay */
  #putUp(replay) {
    this.replay = replay;
    this.#painter = new Painter(this.board, this.camera, replay);
    this.#described = { step: "", cell: "" };
    this.#caption.textContent = replay.view.caption;
    this.#readout.drawLegend(replay);
    this.onShow(replay);
    this.#draw();
  }

  /** Draws what has changed, once for each picture of the screen. */
  refresh() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame((time) => {
      this.#isDue = false;
      this.#draw(time);
    });
  }

  #draw(time = performance.now()) {
    const { replay } = this;
    if (!replay) return;
    this.player.advance(time);
    this.#painter?.paint(this.player.progress, [this.pinned, this.#hovered]);
    // Over a board with nothing to drag, a swipe scrolls the page.
    this.board.style.touchAction = this.camera.isFitted && !this.tool.paint && !this.tool.push ? "pan-y" : "none";

    const place = this.pinned ?? this.#hovered;
    const [before, now] = [
      this.#described,
      { step: `${replay.now}`, cell: `${place} ${this.pinned} ${replay.film?.at(place ?? 0)}` },
    ];
    if (now.step !== before.step) this.#highlights.acted = this.#readout.describeStep(replay);
    if (now.cell !== before.cell) this.#highlights.declared = this.#readout.describeCell(replay, place);
    if (now.step !== before.step || now.cell !== before.cell) this.onHighlight(this.#highlights);
    this.#described = now;
  }

  /** @param {number | null} place */
  hover(place) {
    if (place === this.#hovered) return;
    this.#hovered = place;
    this.refresh();
  }

  /** @param {number | null} place */
  pin(place) {
    [this.pinned, this.#hovered] = [place, null];
    this.refresh();
  }

  /** @param {number | null} place */
  paint(place) {
    if (place === null || !this.replay || this.replay.isRim(place)) return;
    const [row, col] = this.replay.coordinates(place);
    this.tool.paint?.(row, col);
  }

  /** Pins the next place in a heading, or to begin with, the first in sight. @param {number} heading */
  #point(heading) {
    const { replay, camera, board } = this;
    if (!replay) return;
    const central = camera.isFitted ? null : camera.placeAt(board.clientWidth / 2, board.clientHeight / 2);
    const [fromRow, fromCol] = replay.coordinates(this.pinned ?? central ?? replay.stride + 1);
    const [down, across] = this.pinned === null ? [0, 0] : this.art.deltas[heading];
    const { top, bottom, left, right } = camera.places;
    const [row, col] = [clamp(fromRow + down, top, bottom), clamp(fromCol + across, left, right)];
    camera.reveal(row, col);
    this.pin(row * replay.stride + col);
  }

  /** @param {KeyboardEvent} event */
  #hear(event) {
    const { key, shiftKey, metaKey, ctrlKey, altKey } = event;
    if (key === "Tab") this.#clicked = null;
    const focused = /** @type {Element} */ (event.target);
    const isFocusByPointer = focused.contains(this.#clicked);
    // Control with Alt is how some keyboards type a bracket.
    const isShortcut = metaKey || ctrlKey !== altKey;
    const isForControl = !isFocusByPointer && OWN_KEYS[focused.tagName]?.test(key);
    if (isShortcut || isForControl || !this.#press(key, shiftKey)) return;
    event.preventDefault();
    if (isFocusByPointer) this.board.focus({ preventScroll: true });
  }

  /** Says whether the key is one of the viewer's. @param {string} key */
  #press(key, isShifted = false) {
    const { player, camera, menus, tool } = this;
    const heading = ARROWS[key];
    const arrow = () => {
      const [down, across] = this.art.deltas[heading];
      // While the arrows make moves, Shift is needed to point.
      if (tool.push) isShifted ? this.#point(heading) : tool.push(heading, this.pinned);
      else isShifted ? camera.pan(-PAN_STEP * across, -PAN_STEP * down) : this.#point(heading);
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => player.toggle(),
      ",": () => player.step(-1),
      ".": () => player.step(1),
      Home: () => player.seek(0),
      End: () => player.seek(Infinity),
      "+": () => camera.zoom(ZOOM_STEP),
      "=": () => camera.zoom(ZOOM_STEP),
      "-": () => camera.zoom(1 / ZOOM_STEP),
      0: () => camera.fit(),
      Escape: () => this.pin(null),
      Enter: tool.paint && (() => this.paint(this.pinned)),
      "[": () => menus.cycle("case", -1),
      "]": () => menus.cycle("case", 1),
      g: () => menus.cycle("goal", 1),
      G: () => menus.cycle("goal", -1),
    };
    const action = heading === undefined ? actions[key] : arrow;
    action?.();
    this.refresh();
    return action !== undefined;
  }
}

/** The viewer's keys, for its host to show. */
export function keyList() {
  const keys = [
    ["Space", "play or pause"],
    [", .", "step"],
    ["Home End", "first or last step"],
    ["+ - 0", "zoom, or fit"],
    ["Arrows", "point at a cell"],
    ["Escape", "let go of it"],
    ["Shift Arrows", "pan"],
    ["[ ]", "case"],
    ["G", "goal"],
  ];
  const rows = keys.map(([names, meaning]) => {
    return make(
      "div",
      {},
      make("dt", {}, ...names.split(" ").map((name) => make("kbd", {}, name))),
      make("dd", {}, meaning),
    );
  });
  return make("dl", { className: "keys" }, ...rows);
}
