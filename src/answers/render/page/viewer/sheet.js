/** @import { Replay } from "./replay.js" */
/** @import { Art, Stamp } from "./types" */

/** The side of a cell, in the units of the stamps. */
export const CELL = 32;
export const FONT = "system-ui, Helvetica, Arial, sans-serif";
export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {Art} art @param {string} pen */
export const colour = (art, pen) =>
  art.inks.find((ink) => ink.name === pen)?.[darkTheme.matches ? "dark" : "light"] ?? "";

/** Stamps and letters, gathered into one layer for each pen. */
export class Sheet {
  /** @type {Record<string, string>} */
  #paths = {};
  /** @type {{ x: number, y: number, text: string, pen: string, size: number }[]} */
  #letters = [];

  /** @param {Art} art */
  constructor(art) {
    this.art = art;
  }

  /** @param {number} x @param {number} y @param {Iterable<Stamp>} stamps */
  stamp(x, y, stamps) {
    for (const [pen, path] of stamps) this.#paths[pen] = `${this.#paths[pen] ?? ""}M${x} ${y}${path}`;
    return this;
  }

  /** @param {number} x @param {number} y @param {string} text @param {[string, number] | null} lettering */
  write(x, y, text, lettering) {
    const [pen, size] = lettering ?? ["", 0];
    if (pen) this.#letters.push({ x, y, text, pen, size: size * Math.min(1, 2.5 / text.length) });
    return this;
  }

  /** The piece on a cell, with its text. @param {number} x @param {number} y @param {Replay} replay @param {number} place */
  piece(x, y, replay, place) {
    const { stamps, lettering } = replay.piece(place);
    return this.stamp(x, y, stamps).write(x, y, replay.text(place), lettering);
  }

  /** The same, with whatever is drawn over it. @param {number} x @param {number} y @param {Replay} replay @param {number} place */
  cell(x, y, replay, place) {
    const decal = replay.view.overlay[place];
    for (const label of decal?.labels ?? []) this.write(x + label.x, y + label.y, label.text, label.lettering);
    this.stamp(x, y, decal?.stamps ?? []);
    if (decal?.hidesPiece) return this;
    return decal?.hidesText ? this.stamp(x, y, replay.piece(place).stamps) : this.piece(x, y, replay, place);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} scale */
  paint(context, scale) {
    context.save();
    context.scale(scale, scale);
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "alphabetic" });
    for (const { name, width, dash } of this.art.inks.filter((ink) => this.#paths[ink.name])) {
      context.fillStyle = context.strokeStyle = colour(this.art, name);
      Object.assign(context, { lineWidth: width, lineCap: dash ? "butt" : "round" });
      context.setLineDash(dash ? [dash] : []);
      context[width ? "stroke" : "fill"](new Path2D(this.#paths[name]));
    }
    for (const { x, y, text, pen, size } of this.#letters) {
      Object.assign(context, { fillStyle: colour(this.art, pen), font: `600 ${size}px ${FONT}` });
      context.fillText(text, x, y + 0.36 * size, CELL - 4);
    }
    context.restore();
  }
}
