/** @import { Area } from "./types" */
import { clamp } from "./dom.js";

/** The sides of a cell, in pixels: the most that fitting gives, and the most that zooming does. */
const LARGEST_FIT = 72;
const LARGEST_ZOOM = 160;
/** Room for the numbers of the rows and the columns. */
const RULER_ROOM = 22;

/** Which part of a board a canvas shows. It never loses sight of the board. */
export class Camera {
  /** The screen position of the rim's top left corner, and the side of a cell, in pixels. */
  x = 0;
  y = 0;
  side = 1;
  isFitted = true;
  rows = 1;
  cols = 1;
  /** How many cells are drawn beyond each side of the board. */
  beyond = { top: 0, bottom: 0, left: 0, right: 0 };

  /** @param {{ clientWidth: number, clientHeight: number }} screen @param {number} margin */
  constructor(screen, margin = RULER_ROOM) {
    this.screen = screen;
    this.margin = margin;
  }

  /** The zoom is kept for another board of the same size. @param {number} rows @param {number} cols @param {Area} beyond */
  aim(rows, cols, beyond) {
    this.isFitted ||= rows !== this.rows || cols !== this.cols;
    Object.assign(this, { rows, cols, beyond });
    this.settle();
  }

  /** The rows and the columns that can be pointed at. @returns {Area} */
  get places() {
    const [top, bottom, left, right] = Object.values(this.beyond).map(Math.sign);
    return { top: 1 - top, bottom: this.rows + bottom, left: 1 - left, right: this.cols + right };
  }

  get #fittingSide() {
    const { top, bottom, left, right } = this.beyond;
    const across = (this.screen.clientWidth - 2 * this.margin) / (this.cols + left + right);
    const down = (this.screen.clientHeight - 2 * this.margin) / (this.rows + top + bottom);
    return clamp(Math.min(across, down), 1e-5, LARGEST_FIT);
  }

  /** Centres the board where it fits, and elsewhere leaves no more than a margin beside it. */
  settle() {
    this.isFitted ||= this.side <= this.#fittingSide;
    if (this.isFitted) this.side = this.#fittingSide;
    /** @type {(start: number, room: number, before: number, cells: number) => number} */
    const settled = (start, room, before, cells) => {
      const lead = (1 - before) * this.side;
      const [first, last] = [this.margin, room - this.margin - (before + cells) * this.side];
      return (first <= last + 0.01 ? (first + last) / 2 : clamp(start + lead, last, first)) - lead;
    };
    const { top, bottom, left, right } = this.beyond;
    this.x = settled(this.x, this.screen.clientWidth, left, this.cols + right);
    this.y = settled(this.y, this.screen.clientHeight, top, this.rows + bottom);
  }

  fit() {
    this.isFitted = true;
    this.settle();
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.settle();
  }

  /** @param {number} factor */
  zoom(factor, x = this.screen.clientWidth / 2, y = this.screen.clientHeight / 2) {
    const side = clamp(this.side * factor, this.#fittingSide, LARGEST_ZOOM);
    const shrinkage = 1 - side / this.side;
    Object.assign(this, { side, isFitted: false });
    this.pan((x - this.x) * shrinkage, (y - this.y) * shrinkage);
  }

  /** Pans just enough to bring a cell into view. @param {number} row @param {number} col */
  reveal(row, col) {
    /** @type {(start: number, room: number) => number} */
    const shift = (start, room) => Math.max(-start, 0) + Math.min(room - start - this.side, 0);
    const { clientWidth, clientHeight } = this.screen;
    this.pan(shift(this.x + col * this.side, clientWidth), shift(this.y + row * this.side, clientHeight));
  }

  /** @param {number} x @param {number} y */
  placeAt(x, y) {
    const [row, col] = [Math.floor((y - this.y) / this.side), Math.floor((x - this.x) / this.side)];
    const { top, bottom, left, right } = this.places;
    const isInside = row >= top && row <= bottom && col >= left && col <= right;
    return isInside ? row * (this.cols + 2) + col : null;
  }

  /** @returns {Area} */
  get area() {
    /** @type {(start: number, room: number, cells: number) => number[]} */
    const seen = (start, room, cells) => [
      Math.max(Math.floor(-start / this.side) - 1, 0),
      Math.min(Math.ceil((room - start) / this.side), cells + 1),
    ];
    const [top, bottom] = seen(this.y, this.screen.clientHeight, this.rows);
    const [left, right] = seen(this.x, this.screen.clientWidth, this.cols);
    return { top, bottom, left, right };
  }
}
