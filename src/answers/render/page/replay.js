// The recorded steps of one view, and how far they have been played.

const { shared, views } = JSON.parse(document.getElementById("data").textContent);

async function unpack(text, length) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const plane = new Uint8Array(length);
  plane.set(new Uint8Array(await new Response(stream).arrayBuffer()));
  return plane;
}

class Replay {
  static async load(view) {
    const places = (view.rows + 2) * (view.cols + 2);
    return new Replay(view, await Promise.all(view.planes.map((text) => unpack(text, places))));
  }

  constructor(view, [tiles, badges, ...whole]) {
    Object.assign(this, { view, tiles, badges, whole, stride: view.cols + 2 });
    // A frame holds the steps of one tick. The light's come first, then the traveller's.
    this.frames = [];
    view.trails.forEach((trail, mover) => {
      trail?.tick.forEach((tick, at) => {
        if (tick !== trail.tick[at - 1]) this.frames.push({ mover, trail, first: at, end: at });
        this.frames.at(-1).end++;
      });
    });
    this.isCutShort = view.trails.some((trail) => trail?.isCutShort);
    this.last = Math.max(this.frames.length - 1 + this.isCutShort, 0);
    this.played = whole.map((plane) => new Uint8Array(plane.length));
    this.reached = whole.map((plane) => new Uint8Array(plane.length));
    this.playedTo = -1;
    this.seek(this.last);
  }

  get isAtEnd() {
    return this.now === this.last;
  }

  /** By mover and place, a bit for each heading in which it has left by now. */
  get leaves() {
    return this.isAtEnd ? this.whole : this.played;
  }

  seek(frame) {
    this.now = Math.max(0, Math.min(frame, this.last));
    if (this.isAtEnd) return;
    if (this.now < this.playedTo) {
      [...this.played, ...this.reached].forEach((plane) => plane.fill(0));
      this.playedTo = -1;
    }
    while (this.playedTo < this.now) {
      for (const { mover, from, to, heading } of this.steps(++this.playedTo)) {
        if (from !== to) this.played[mover][from] |= 1 << heading;
        this.reached[mover][to] = 1;
      }
    }
  }

  *steps(frame) {
    const { mover, trail, first, end } = this.frames[frame] ?? {};
    for (let at = first; at < end; at++) yield this.step(mover, trail, at);
  }

  step(mover, trail, at) {
    const [from, to, heading, tick, line, holds] = ["from", "to", "heading", "tick", "line", "holds"].map(
      (field) => trail[field][at],
    );
    return { mover, from, to, heading, tick, line, holds };
  }

  frameOf({ mover, tick }) {
    return this.frames.findIndex((frame) => frame.mover === mover) + tick;
  }

  /** The steps so far whose `from` or `to` is a place. */
  *stepsAt(field, place) {
    const current = this.frames[this.now];
    for (const [mover, trail] of this.view.trails.entries()) {
      if (!trail || mover > current?.mover) continue;
      const [places, end] = [trail[field], mover === current?.mover ? current.end : Infinity];
      for (let at = places.indexOf(place); at >= 0 && at < end; at = places.indexOf(place, at + 1)) {
        yield this.step(mover, trail, at);
      }
    }
  }

  /** A highlight that stands for a trail grows with it. */
  badgesAt(place) {
    const [follows, [highlight]] = [this.view.highlightFollows, this.view.badges[0]];
    const isEarly = follows !== null && !this.isAtEnd && !this.reached[follows][place];
    return isEarly ? this.badges[place] & ~highlight : this.badges[place];
  }

  isRim(place) {
    return this.tiles[place] === 0;
  }

  piece(place) {
    return this.view.pieces[this.tiles[place]];
  }

  text(place) {
    return this.view.words?.[place] ?? this.piece(place).text;
  }

  coordinates(place) {
    return [Math.floor(place / this.stride), place % this.stride];
  }
}

