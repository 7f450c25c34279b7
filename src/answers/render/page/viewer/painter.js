/** @import { Camera } from "./camera.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Area, Stamp, Step } from "./types" */
import { contextOf } from "./dom.js";
import { paintOverview } from "./overview.js";
import { CELL, colour, FONT, Sheet } from "./sheet.js";
import { hueOf, paintSprite } from "./sprites.js";

const MOST_STAMPED_CELLS = 20000;
const SMALLEST_STAMP = 4;
const MOST_MARKERS = 400;
const MOST_JUMPS = 2000;
/** How much of a step is taken toward something that stops it. */
const SHORT_STEP = 0.44;

/** @param {number} index */
const middle = (index) => (index + 0.5) * CELL;

/** Draws a replay on a canvas: with stamps from near, and a pixel for each cell from afar. */
export class Painter {
  /** The places with a start, a finish or a flag, which stay visible from afar. @type {number[]} */
  #markers = [];

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera @param {Replay} replay */
  constructor(canvas, camera, replay) {
    this.context = contextOf(canvas);
    this.camera = camera;
    this.replay = replay;
    const { view, badges } = replay;
    const markerBits = view.badges.slice(1).reduce((bits, [bit]) => bits | bit, 0);
    for (let place = 0; place < badges.length; place++) if (badges[place] & markerBits) this.#markers.push(place);
    camera.aim(view.rows, view.cols, this.#beyond());
  }

  /** How far the picture reaches past each side of the board, in cells. */
  #beyond() {
    const { view } = this.replay;
    const beyond = { top: 0, bottom: 0, left: 0, right: 0 };
    const include = (/** @type {number} */ place, { x, y } = { x: 0, y: 0 }) => {
      const [row, col] = this.replay.coordinates(place);
      beyond.top = Math.max(beyond.top, 1 - row - y / CELL);
      beyond.bottom = Math.max(beyond.bottom, row + y / CELL - view.rows);
      beyond.left = Math.max(beyond.left, 1 - col - x / CELL);
      beyond.right = Math.max(beyond.right, col + x / CELL - view.cols);
    };
    for (const place of [...this.#markers, ...(view.trails[1]?.to ?? [])]) include(place);
    for (const [place, decal] of Object.entries(view.overlay)) {
      for (const label of this.replay.isRim(Number(place)) ? (decal?.labels ?? []) : []) include(Number(place), label);
    }
    return beyond;
  }

  /**
   * @param {number} progress How much of the next frame's steps to draw.
   * @param {(number | null)[]} outlined The places that are pointed at.
   */
  paint(progress, outlined) {
    const { context, camera, replay } = this;
    const { side, area, rows, cols } = camera;
    context.canvas.width = camera.screen.clientWidth * devicePixelRatio;
    context.canvas.height = camera.screen.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(camera.x, camera.y);
    context.fillStyle = colour(replay.art, "floor");
    context.fillRect(side, side, cols * side, rows * side);
    if (area.top > area.bottom || area.left > area.right) return;

    if (side >= SMALLEST_STAMP && (area.bottom - area.top) * (area.right - area.left) <= MOST_STAMPED_CELLS) {
      this.#stampCells(area, progress);
    } else {
      paintOverview(context, replay, area, side);
      this.#stampMarkers();
    }
    this.#paintThings(area, progress);
    this.#paintHeads(progress);
    if (camera.margin > 10) this.#paintRulers(area);
    for (const [row, col] of outlined.flatMap((place) => (place === null ? [] : [replay.coordinates(place)]))) {
      Object.assign(context, { strokeStyle: colour(replay.art, "letter"), lineWidth: 2 });
      context.strokeRect(col * side - 1, row * side - 1, side + 2, side + 2);
    }
  }

  /** @param {Area} area @param {number} progress */
  #stampCells({ top, bottom, left, right }, progress) {
    const { replay } = this;
    const { art, view, stride, leaves } = replay;
    const sheet = new Sheet(art);
    const [width, height] = [view.cols * CELL, view.rows * CELL];
    for (let row = Math.max(top, 1); row <= bottom; row++) sheet.stamp(CELL, row * CELL, [["grid", `h${width}`]]);
    for (let col = Math.max(left, 1); col <= right; col++) sheet.stamp(col * CELL, CELL, [["grid", `v${height}`]]);
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const [place, x, y] = [row * stride + col, middle(col), middle(row)];
        sheet.stamp(x, y, this.#badgeStamps(place)).cell(x, y, replay, place);
        if (!(leaves[0][place] | leaves[1][place])) continue;
        for (const mover of [0, 1]) sheet.stamp(x, y, this.#stepStamps(mover, row, col));
        if (replay.piece(place).lettering?.[0] === "letter") sheet.stamp(x, y, [art.backing]);
      }
    }
    // The jumps to every cell at once would be a thicket.
    const isThicket = replay.isAtEnd && view.trails[1]?.course === "cheapest-ways";
    for (const { frame, step } of replay.jumps.slice(0, isThicket ? 0 : MOST_JUMPS)) {
      const [row, col] = replay.coordinates(step.from);
      if (frame <= replay.now) sheet.stamp(middle(col), middle(row), [this.#arc(step)]);
    }
    for (const step of progress > 0 ? replay.steps(replay.now + 1) : []) {
      const [[row, col], [down, across]] = [replay.coordinates(step.from), this.#advance(step, progress)];
      const [pen] = art.strokes[step.mover][0].whole;
      if (step.gait === "step") sheet.stamp(middle(col), middle(row), [[pen, `l${across * CELL} ${down * CELL}`]]);
    }
    sheet.paint(this.context, this.camera.side / CELL);
  }

  /** A jump bows to one side, and has a barb where it lands. @param {Step} step @returns {Stamp} */
  #arc(step) {
    const [y, x] = this.#advance(step, 1).map((cells) => cells * CELL);
    const [bendX, bendY] = [x / 2 + y / 6, y / 2 - x / 6];
    const angle = Math.atan2(y - bendY, x - bendX);
    const barbs = [-0.5, 0.5].map((turn) => {
      const [right, down] = [9 * Math.cos(angle + turn), 9 * Math.sin(angle + turn)];
      return `m${-right} ${-down}l${right} ${down}`;
    });
    return [this.replay.art.strokes[step.mover][0].whole[0], `q${bendX} ${bendY} ${x} ${y}${barbs.join("")}`];
  }

  /** @param {Area} area @param {number} progress */
  #paintThings({ top, bottom, left, right }, progress) {
    const { context, replay } = this;
    const { side } = this.camera;
    const { film } = replay;
    if (!film) return;
    const courses = [...film.courses(progress > 0)];
    for (const sort of ["light", "thing", "mark"]) {
      for (const [from, to, index] of courses.filter(([, , index]) => film.sprites[index].sort === sort)) {
        const [start, end] = [replay.coordinates(from), replay.coordinates(to)];
        const [row, col] = start.map((at, axis) => at + (end[axis] - at) * progress);
        if (row < top || row > bottom || col < left || col > right) continue;
        if (side < 2 * SMALLEST_STAMP && sort !== "light") {
          context.fillStyle = hueOf(film.sprites[index]);
          context.fillRect(col * side, row * side, side, side);
          continue;
        }
        context.save();
        context.transform(side / CELL, 0, 0, side / CELL, (col + 0.5) * side, (row + 0.5) * side);
        paintSprite(context, replay.art, film.sprites[index]);
        context.restore();
      }
    }
  }

  #stampMarkers() {
    const [sheet, scale] = [new Sheet(this.replay.art), 0.5];
    for (const place of this.#markers.length <= MOST_MARKERS ? this.#markers : []) {
      const [y, x] = this.replay.coordinates(place).map((index) => ((index + 0.5) * this.camera.side) / scale);
      sheet.stamp(x, y, this.#badgeStamps(place));
    }
    sheet.paint(this.context, scale);
  }

  /** @param {number} place */
  #badgeStamps(place) {
    const bits = this.replay.badgesAt(place);
    return bits ? this.replay.view.badges.flatMap(([bit, stamps]) => (bits & bit ? stamps : [])) : [];
  }

  /** Light ends at a wall, and at the edge of the board. @param {number} mover @param {number} place */
  #stopsShort(mover, place) {
    return this.replay.piece(place).blocks || (mover === 0 && this.replay.isRim(place));
  }

  /** @param {number} mover @param {number} row @param {number} col */
  *#stepStamps(mover, row, col) {
    const { replay } = this;
    const [plane, place] = [replay.leaves[mover], row * replay.stride + col];
    for (const [heading, [down, across]] of replay.art.deltas.entries()) {
      if (!((plane[place] >> heading) & 1)) continue;
      const next = place + down * replay.stride + across;
      const { whole, half, tip } = replay.art.strokes[mover][heading];
      const [goesOn, comesBack] = [heading, (heading + 4) % 8].map((way) => (plane[next] >> way) & 1);
      const needsTip = ((down ? row : col) % 3 === 0 || !goesOn) && !replay.piece(place).hasArrows;
      yield this.#stopsShort(mover, next) ? half : whole;
      if (needsTip && !comesBack && !replay.piece(next).blocks) yield tip;
    }
  }

  /** How far a step has gone, down and across, in cells. @param {Step} step @param {number} progress */
  #advance({ mover, from, to, heading, gait }, progress) {
    const [start, end] = [this.replay.coordinates(from), this.replay.coordinates(to)];
    if (gait !== "step") return start.map((at, axis) => (end[axis] - at) * progress);
    const length = Math.min(progress, this.#stopsShort(mover, to) ? SHORT_STEP : 1);
    return this.replay.art.deltas[heading].map((delta) => delta * length);
  }

  /** An arrow on whatever has just moved. @param {number} progress */
  #paintHeads(progress) {
    const { replay, context } = this;
    if (replay.isAtEnd) return;
    const { side } = this.camera;
    const size = Math.max(side / 4.5, 4);
    const arrow = new Path2D(`M0 ${-1.2 * size}L${size} ${size}L0 ${0.45 * size}L${-size} ${size}z`);
    for (const step of [...replay.steps(replay.now + Math.ceil(progress))].slice(0, MOST_MARKERS)) {
      const [[row, col], [down, across]] = [replay.coordinates(step.from), this.#advance(step, progress || 1)];
      context.save();
      context.translate((col + across + 0.5) * side, (row + down + 0.5) * side);
      context.rotate((step.heading * Math.PI) / 4);
      context.fillStyle = colour(replay.art, replay.art.strokes[step.mover][0].tip[0]);
      Object.assign(context, { strokeStyle: colour(replay.art, "paper"), lineWidth: size / 2.5 });
      context.stroke(arrow);
      context.fill(arrow);
      context.restore();
    }
  }

  /** Row and column numbers, which stay in view however the board is panned. @param {Area} area */
  #paintRulers({ top, bottom, left, right }) {
    const { context, camera } = this;
    const { side, rows, cols } = camera;
    /** Every 1st, 5th, 10th, 50th and so on. @type {(first: number, last: number, room: number) => Iterable<number>} */
    const numbers = function* (first, last, room) {
      let every = 1;
      for (let turn = 0; every * side < room; turn++) every *= turn % 2 ? 2 : 5;
      for (let number = Math.ceil(Math.max(first, 1) / every) * every; number <= last; number += every) yield number;
    };
    Object.assign(context, { font: `11px ${FONT}`, textAlign: "center", textBaseline: "middle", lineWidth: 4 });
    const [fillStyle, strokeStyle] = ["faint", "paper"].map((pen) => colour(this.replay.art, pen));
    Object.assign(context, { fillStyle, strokeStyle, lineJoin: "round" });
    /** @type {(number: number, x: number, y: number) => void} */
    const write = (number, x, y) => {
      context.strokeText(String(number), x, y);
      context.fillText(String(number), x, y);
    };
    const [rowWidth, colWidth] = [rows, cols].map((size) => 7 * String(size).length + 8);
    const [topEdge, leftEdge] = [camera.beyond.top, camera.beyond.left].map((cells) => (1 - cells) * side);
    for (const col of numbers(left, Math.min(right, cols), colWidth)) {
      write(col, (col + 0.5) * side, Math.max(topEdge - 11, 10 - camera.y));
    }
    for (const row of numbers(top, Math.min(bottom, rows), 16)) {
      write(row, Math.max(leftEdge - rowWidth / 2 - 3, rowWidth / 2 - camera.x), (row + 0.5) * side);
    }
  }
}
