/** @import { Replay } from "./replay.js" */
/** @import { Viewer } from "./viewer.js" */
import { contextOf, make, signButton } from "./dom.js";
import { cellFacts, frameFacts } from "./facts.js";
import { CELL, Sheet } from "./sheet.js";
import { paintSprite } from "./sprites.js";

const MOST_FACTS = 200;
/** Bonds that make a sprite a joined thing of just one cell. */
const NO_SIDE = 1 << 8;

/** @template Item @param {Item[]} items @param {(item: Item) => Node | string} content */
function listItems(items, content) {
  const more = items.length > MOST_FACTS ? [`and ${items.length - MOST_FACTS} more`] : [];
  return [...items.slice(0, MOST_FACTS).map(content), ...more].map((one) => make("li", {}, one));
}

/** A small picture of one cell. @param {(context: CanvasRenderingContext2D) => void} paint Draws about (0, 0). */
function swatch(paint) {
  const canvas = make("canvas", { className: "swatch", width: 2 * CELL + 8, height: 2 * CELL + 8, ariaHidden: "true" });
  const context = contextOf(canvas);
  context.setTransform(2, 0, 0, 2, CELL + 4, CELL + 4);
  paint(context);
  return canvas;
}

/** The words under the board. The current step and the cell that is pointed at each have a panel of their own. */
export class Readout {
  step = make("section", { className: "step", tabIndex: 0, ariaLabel: "The current step" });
  cell = make("section", { className: "cell", tabIndex: 0, ariaLabel: "The cell pointed at", ariaLive: "polite" });
  legend = make("ul", { className: "legend", ariaLabel: "Legend" });

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** The spec may be out of sight, so the lines are quoted here too. @param {number[]} lines */
  #quotes(lines) {
    const quote = (/** @type {number} */ line) => {
      return make("li", { value: line }, make("span", {}, `${line}`), (this.viewer.spec[line - 1] ?? "").trim());
    };
    return make("ol", { className: "quotes" }, ...lines.map(quote));
  }

  /** Gives the lines that made the step. @param {Replay} replay */
  describeStep(replay) {
    const { subject, facts, acted } = frameFacts(replay);
    const [first, ...others] = listItems(facts, (fact) => fact);
    const list = (/** @type {Node[]} */ items) => make("ul", { className: "facts" }, ...items);
    this.step.ariaLive = this.viewer.player.isPlaying ? "off" : "polite";
    this.step.replaceChildren(make("h3", {}, subject), list([first]), this.#quotes(acted), list(others));
    return acted;
  }

  /** Gives the lines that say what the cell does. @param {Replay} replay @param {number | null} place */
  describeCell(replay, place) {
    this.cell.classList.toggle("is-idle", place === null);
    if (place === null) {
      this.cell.replaceChildren("Point at a cell to see what happens there. Click it to keep it here.");
      return [];
    }
    const { viewer } = this;
    const { subject, arrivals, facts, declared } = cellFacts(replay, place);
    const letGo = () => {
      viewer.pin(null);
      viewer.board.focus({ preventScroll: true });
    };
    const close = place === viewer.pinned ? [signButton("×", "Let go of the cell", "Escape", letGo)] : [];
    const visits = listItems(arrivals, ({ frame, text }) => {
      return make(
        "button",
        { type: "button", title: "Go to this step", onclick: () => viewer.player.seek(frame) },
        text,
      );
    });
    const list = make("ul", { className: "facts" }, ...visits, ...listItems(facts, (fact) => fact));
    this.cell.replaceChildren(...close, make("h3", {}, subject), list, this.#quotes(declared));
    this.cell.scrollTop = 0;
    return declared;
  }

  /** @param {Replay} replay */
  drawLegend(replay) {
    const pieces = replay.view.legend.map(({ label, stamps, cell }) => {
      const sheet =
        cell === null ? new Sheet(replay.art).stamp(0, 0, stamps) : new Sheet(replay.art).piece(0, 0, replay, cell);
      return make(
        "li",
        {},
        swatch((context) => sheet.paint(context, 1)),
        label,
      );
    });
    const byKind = new Map(replay.film?.sprites.map((sprite) => [sprite.name.split("[")[0], sprite]));
    const things = [...byKind].map(([name, sprite]) => {
      const plain = { ...sprite, text: sprite.bonds ? sprite.text : "", heading: null, bonds: sprite.bonds && NO_SIDE };
      return make(
        "li",
        {},
        swatch((context) => paintSprite(context, replay.art, plain)),
        name,
      );
    });
    this.legend.replaceChildren(...things, ...pieces);
  }
}
