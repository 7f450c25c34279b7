/** @import { Art, Step, Trail, View } from "./types" */
import { clamp } from "./dom.js";
import { Film } from "./film.js";

/** @param {string} text @param {number} length */
async function unpack(text, length) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const plane = new Uint8Array(length);
  plane.set(new Uint8Array(await new Response(stream).arrayBuffer()));
  return plane;
}

/** The recorded steps of one view, and how far they have been played. */
export class Replay {
  /**
   * A frame holds the steps of one tick. The light's come first, then the traveller's.
   * @type {{ mover: number, first: number, end: number }[]}
   */
  frames = [];
  now = 0;
  #playedTo = -1;

  /** @param {Art} art @param {View} view */
  static async load(art, view) {
    const places = (view.rows + 2) * (view.cols + 2);
    return new Replay(art, view, await Promise.all(view.planes.map((text) => unpack(text, places))));
  }

  /** @param {Art} art @param {View} view @param {Uint8Array[]} planes */
  constructor(art, view, [tiles, badges, ...whole]) {
    this.art = art;
    this.view = view;
    this.tiles = tiles;
    this.badges = badges;
    this.whole = whole;
    this.stride = view.cols + 2;
    view.trails.forEach((trail, mover) => {
      trail?.tick.forEach((tick, at) => {
        if (tick !== trail.tick[at - 1]) this.frames.push({ mover, first: at, end: at });
        this.frames[this.frames.length - 1].end++;
      });
    });
    /** A trail that is cut short ends with one more frame, which shows all of it. */
    this.isCutShort = view.trails.some((trail) => trail?.isCutShort);
    /** Where things move, each frame is one of their states, and there are no trails. */
    this.film = view.film ? new Film(view.film) : null;
    this.last = Math.max((view.film?.shots ?? this.frames).length - (this.isCutShort ? 0 : 1), 0);
    /** A jump is in no plane, so each is kept with its frame. */
    this.jumps = [...this.#stepsWhere((trail, at) => trail.gait[at] === "jump")];
    this.played = whole.map((plane) => new Uint8Array(plane.length));
    this.reached = whole.map((plane) => new Uint8Array(plane.length));
    this.seek(this.last);
  }

  get isAtEnd() {
    return this.now === this.last;
  }

  /** By mover and place, a bit for each heading in which it has left by now. */
  get leaves() {
    return this.isAtEnd ? this.whole : this.played;
  }

  /** @param {number} frame */
  seek(frame) {
    this.now = clamp(frame, 0, this.last);
    this.film?.seek(this.now);
    if (this.isAtEnd) return;
    if (this.now < this.#playedTo) {
      for (const plane of [...this.played, ...this.reached]) plane.fill(0);
      this.#playedTo = -1;
    }
    while (this.#playedTo < this.now) {
      for (const { mover, from, to, heading, gait } of this.steps(++this.#playedTo)) {
        if (gait === "step") this.played[mover][from] |= 1 << heading;
        this.reached[mover][to] = 1;
      }
    }
  }

  /** @param {number} frame */
  *steps(frame) {
    const { mover = 0, first = 0, end = 0 } = this.frames[frame] ?? {};
    for (let at = first; at < end; at++) yield this.#step(mover, at);
  }

  /** @param {number} mover @param {number} at @returns {Step} */
  #step(mover, at) {
    const { from, to, heading, gait, lines, holds } = /** @type {Trail} */ (this.view.trails[mover]);
    return {
      mover,
      from: from[at],
      to: to[at],
      heading: heading[at],
      gait: gait[at],
      lines: lines[at],
      holds: holds[at],
    };
  }

  /**
   * Every recorded step whose `from` or `to` is a place, with its frame.
   * @param {"from" | "to"} field @param {number} place
   */
  stepsAt(field, place) {
    return this.#stepsWhere((trail, at) => trail[field][at] === place);
  }

  /** @param {(trail: Trail, at: number) => boolean} isWanted */
  *#stepsWhere(isWanted) {
    for (const [frame, { mover, first, end }] of this.frames.entries()) {
      const trail = /** @type {Trail} */ (this.view.trails[mover]);
      for (let at = first; at < end; at++) if (isWanted(trail, at)) yield { frame, step: this.#step(mover, at) };
    }
  }

  /** A highlight that stands for a trail grows with it. @param {number} place */
  badgesAt(place) {
    const [follows, [highlight]] = [this.view.highlightFollows, this.view.badges[0]];
    const isEarly = follows !== null && !this.isAtEnd && !this.reached[follows][place];
    return isEarly ? this.badges[place] & ~highlight : this.badges[place];
  }

  /** @param {number} place */
  isRim(place) {
    return this.tiles[place] === 0;
  }

  /** @param {number} place */
  piece(place) {
    return this.view.pieces[this.tiles[place]];
  }

  /** @param {number} place */
  text(place) {
    return this.view.words?.[place] ?? this.piece(place).text;
  }

  /** @param {number} place */
  coordinates(place) {
    return [Math.floor(place / this.stride), place % this.stride];
  }
}
