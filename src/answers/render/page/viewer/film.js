/** @import { Item, Reel } from "./types" */

/** The things on the board in one frame of a reel. */
export class Film {
  /** By place, the sprites on it. @type {Map<number, number[]>} */
  items = new Map();
  #now = -1;

  /** @param {Reel} reel */
  constructor({ sprites, shots }) {
    this.sprites = sprites;
    this.shots = shots;
  }

  /** @param {number} frame */
  seek(frame) {
    for (; this.#now < frame; this.#now++) this.#change(this.shots[this.#now + 1].gone, this.shots[this.#now + 1].come);
    for (; this.#now > frame; this.#now--) this.#change(this.shots[this.#now].come, this.shots[this.#now].gone);
  }

  /** @param {Item[]} gone @param {Item[]} come */
  #change(gone, come) {
    for (const [place, sprite] of gone) {
      const others = this.at(place).filter((other) => other !== sprite);
      this.items.set(place, others);
    }
    for (const [place, sprite] of come) this.items.set(place, [...this.at(place), sprite]);
  }

  /** @param {number} place */
  at(place) {
    return this.items.get(place) ?? [];
  }

  /**
   * Each item, with where it is going in the next move if that has begun. One that the move makes appears at its end.
   * @param {boolean} isMoving
   * @returns {Iterable<[from: number, to: number, sprite: number]>}
   */
  *courses(isMoving) {
    const shifts = isMoving ? this.shots[this.#now + 1].shifts : [];
    const ends = new Map(shifts.map(([from, to, sprite]) => [`${from} ${sprite}`, to]));
    for (const [place, sprites] of this.items) {
      for (const sprite of sprites) yield [place, (ends.size > 0 && ends.get(`${place} ${sprite}`)) || place, sprite];
    }
  }
}
