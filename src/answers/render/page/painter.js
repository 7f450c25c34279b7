// Draws a replay on a canvas: with stamps from near, and a pixel for each cell from afar.

const CELL = 32;
const MOST_STAMPED_CELLS = 20000;
const MOST_MARKERS = 400;
const FONT = "system-ui, Helvetica, Arial, sans-serif";
const darkTheme = matchMedia("(prefers-color-scheme: dark)");
const inks = Object.fromEntries(shared.inks.map((ink, layer) => [ink.name, { ...ink, layer }]));
const colour = (pen) => inks[pen][darkTheme.matches ? "dark" : "light"];
const middle = (index) => (index + 0.5) * CELL;

/** Stamps and letters, gathered into one layer for each pen. */
class Sheet {
  paths = {};
  letters = [];

  stamp(x, y, stamps) {
    for (const [pen, path] of stamps) this.paths[pen] = `${this.paths[pen] ?? ""}M${x} ${y}${path}`;
    return this;
  }

  letter(x, y, replay, place) {
    const [[pen, size], text] = [replay.piece(place).lettering ?? [], replay.text(place)];
    if (pen) this.letters.push([x, y, text, pen, size * Math.min(1, 2.5 / text.length)]);
  }

  paint(context) {
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "alphabetic" });
    for (const { name, width, dash } of shared.inks.filter((ink) => this.paths[ink.name])) {
      context.fillStyle = context.strokeStyle = colour(name);
      Object.assign(context, { lineWidth: width, lineCap: dash ? "butt" : "round" });
      context.setLineDash(dash ? [dash] : []);
      context[width ? "stroke" : "fill"](new Path2D(this.paths[name]));
    }
    context.setLineDash([]);
    for (const [x, y, text, pen, size] of this.letters) {
      Object.assign(context, { fillStyle: colour(pen), font: `600 ${size}px ${FONT}` });
      context.fillText(text, x, y + 0.36 * size, CELL - 4);
    }
  }
}

class Painter {
  /** The screen position of the rim's top left corner, and the side of a cell, in pixels. */
  x = 0;
  y = 0;
  side = CELL;

  constructor(canvas, replay) {
    Object.assign(this, { canvas, replay, context: canvas.getContext("2d") });
    const isEnd = replay.view.badges.slice(1).reduce((bits, [bit]) => bits | bit, 0);
    this.markers = [];
    replay.badges.forEach((bits, place) => bits & isEnd && this.markers.push(place));
    const ends = [...this.markers, ...(replay.view.trails[1]?.to ?? [])];
    this.usesRim = ends.some((place) => replay.isRim(place));
    this.fit();
  }

  get fittingSide() {
    const [{ rows, cols }, { clientWidth, clientHeight }] = [this.replay.view, this.canvas];
    return Math.max(Math.min((clientWidth - 70) / (cols + 2), (clientHeight - 50) / (rows + 2), 72), 1e-5);
  }

  fit() {
    const { rows, cols } = this.replay.view;
    this.side = this.fittingSide;
    this.x = (this.canvas.clientWidth - this.side * (cols + 2)) / 2;
    this.y = (this.canvas.clientHeight - this.side * (rows + 2)) / 2;
    this.isFitted = true;
  }

  pan(right, down) {
    Object.assign(this, { x: this.x + right, y: this.y + down, isFitted: false });
  }

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const side = Math.max(this.fittingSide / 2, Math.min(this.side * factor, 160));
    this.pan((x - this.x) * (1 - side / this.side), (y - this.y) * (1 - side / this.side));
    this.side = side;
  }

  /** Pans just enough to bring a place into view. */
  reveal(place) {
    const [row, col] = this.replay.coordinates(place);
    const shift = (start, room) => Math.max(-start, 0) + Math.min(room - start - this.side, 0);
    const right = shift(this.x + col * this.side, this.canvas.clientWidth);
    const down = shift(this.y + row * this.side, this.canvas.clientHeight);
    if (right || down) this.pan(right, down);
  }

  placeAt(x, y) {
    const { view, stride } = this.replay;
    const [row, col] = [Math.floor((y - this.y) / this.side), Math.floor((x - this.x) / this.side)];
    return row >= 0 && col >= 0 && row < view.rows + 2 && col < stride ? row * stride + col : null;
  }

  /** `progress` says how much of the next frame's steps to draw. */
  paint(pointed, progress) {
    const { canvas, context, side, replay } = this;
    const { rows, cols } = replay.view;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const seen = (start, room, size) => [
      Math.max(Math.floor(-start / side) - 1, 0),
      Math.min(Math.ceil((room - start) / side), size + 1),
    ];
    const [top, bottom] = seen(this.y, canvas.clientHeight, rows);
    const [left, right] = seen(this.x, canvas.clientWidth, cols);
    const area = { top, bottom, left, right };

    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(this.x, this.y);
    context.fillStyle = colour("floor");
    context.fillRect(side, side, cols * side, rows * side);
    if (top > bottom || left > right) return;
    if (side >= 4 && (bottom - top) * (right - left) <= MOST_STAMPED_CELLS) this.stampCells(area, progress);
    else this.shadeCells(area);
    this.paintHeads(progress);
    this.paintRulers(area);
    if (pointed !== null) {
      const [row, col] = replay.coordinates(pointed);
      Object.assign(context, { strokeStyle: colour("letter"), lineWidth: 2 });
      context.strokeRect(col * side - 1, row * side - 1, side + 2, side + 2);
    }
  }

  stampCells({ top, bottom, left, right }, progress) {
    const { replay, context } = this;
    const { view, stride, leaves } = replay;
    const sheet = new Sheet();
    for (let row = Math.max(top, 1); row <= bottom; row++) sheet.stamp(CELL, row * CELL, [["grid", `h${view.cols * CELL}`]]);
    for (let col = Math.max(left, 1); col <= right; col++) sheet.stamp(col * CELL, CELL, [["grid", `v${view.rows * CELL}`]]);
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const [place, x, y] = [row * stride + col, middle(col), middle(row)];
        const piece = replay.piece(place);
        sheet.stamp(x, y, [...this.badgeStamps(place), ...piece.stamps]).letter(x, y, replay, place);
        if (!(leaves[0][place] | leaves[1][place])) continue;
        leaves.forEach((plane, mover) => sheet.stamp(x, y, this.stepStamps(plane, mover, row, col)));
        if (piece.lettering?.[0] === "letter") sheet.stamp(x, y, [shared.backing]);
      }
    }
    for (const step of progress > 0 ? replay.steps(replay.now + 1) : []) {
      const [[row, col], [down, across]] = [replay.coordinates(step.from), this.advance(step, progress)];
      const [pen] = shared.strokes[step.mover][0].whole;
      sheet.stamp(middle(col), middle(row), [[pen, `l${across * CELL} ${down * CELL}`]]);
    }
    context.save();
    context.scale(this.side / CELL, this.side / CELL);
    sheet.paint(context);
    context.restore();
  }

  badgeStamps(place) {
    const bits = this.replay.badgesAt(place);
    return bits ? this.replay.view.badges.flatMap(([bit, stamps]) => (bits & bit ? stamps : [])) : [];
  }

  /** Light ends at a wall, and at the edge of the board. */
  stopsShort(mover, place) {
    return this.replay.piece(place).blocks || (mover === 0 && this.replay.isRim(place));
  }

  *stepStamps(plane, mover, row, col) {
    const { replay } = this;
    const place = row * replay.stride + col;
    for (const [heading, [down, across]] of shared.deltas.entries()) {
      if (!((plane[place] >> heading) & 1)) continue;
      const [next, { whole, half, tip }] = [place + down * replay.stride + across, shared.strokes[mover][heading]];
      const [goesOn, comesBack] = [heading, (heading + 4) % 8].map((way) => (plane[next] >> way) & 1);
      const isDue = ((down ? row : col) % 3 === 0 || !goesOn) && !replay.piece(place).hasArrows;
      yield this.stopsShort(mover, next) ? half : whole;
      if (isDue && !comesBack && !replay.piece(next).blocks) yield tip;
    }
  }

  /** How far a step has gone, down and across, in cells. */
  advance({ mover, from, to, heading }, progress) {
    const length = from === to ? 0 : Math.min(progress, this.stopsShort(mover, to) ? 0.44 : 1);
    return shared.deltas[heading].map((delta) => delta * length);
  }

  /** Each pixel takes the top layer among its cells, so that a thin line is never lost. */
  shadeCells({ top, bottom, left, right }) {
    const { replay, context, side } = this;
    const { view, stride, tiles, leaves } = replay;
    const highlight = ["light", "route", "notch"][view.highlightFollows ?? 2];
    const order = ["floor", "gate", "wall", "light", highlight, "route", "chosen"];
    const ranks = view.pieces.map((piece) => {
      const pens = piece?.stamps.map(([pen]) => Math.abs(order.indexOf(pen))) ?? [];
      return Math.max(0, ...pens);
    });
    const block = Math.ceil(1 / side);
    const [width, height] = [Math.ceil((right - left + 1) / block), Math.ceil((bottom - top + 1) / block)];
    const [shades, [counted]] = [new Uint8Array(width * height), view.badges[0]];
    const [light, traveller] = leaves;
    for (let row = top; row <= bottom; row++) {
      const first = Math.floor((row - top) / block) * width;
      for (let col = left, place = row * stride + left; col <= right; col++, place++) {
        const isCounted = replay.badges[place] & counted && replay.badgesAt(place) & counted;
        const rank = Math.max(ranks[tiles[place]], traveller[place] ? 5 : isCounted ? 4 : light[place] ? 3 : 0);
        const pixel = first + Math.floor((col - left) / block);
        if (rank > shades[pixel]) shades[pixel] = rank;
      }
    }
    const bytes = order.flatMap((pen, rank) => [...colour(pen).match(/\w\w/g).map((hex) => parseInt(hex, 16)), rank && 255]);
    const [palette, image] = [new Uint32Array(Uint8Array.from(bytes).buffer), new ImageData(width, height)];
    const pixels = new Uint32Array(image.data.buffer);
    shades.forEach((rank, pixel) => (pixels[pixel] = palette[rank]));
    const bitmap = new OffscreenCanvas(width, height);
    bitmap.getContext("2d").putImageData(image, 0, 0);
    context.imageSmoothingEnabled = side * block < 2;
    context.drawImage(bitmap, left * side, top * side, width * block * side, height * block * side);

    const sheet = new Sheet();
    for (const place of this.markers.length <= MOST_MARKERS ? this.markers : []) {
      const [y, x] = replay.coordinates(place).map((index) => 2 * (index + 0.5) * side);
      sheet.stamp(x, y, this.badgeStamps(place));
    }
    context.save();
    context.scale(0.5, 0.5);
    sheet.paint(context);
    context.restore();
  }

  /** An arrow on whatever has just moved. */
  paintHeads(progress) {
    const { replay, context, side } = this;
    if (replay.isAtEnd) return;
    const size = Math.max(side / 4.5, 4);
    for (const step of [...replay.steps(replay.now + (progress > 0))].slice(0, MOST_MARKERS)) {
      const [[row, col], [down, across]] = [replay.coordinates(step.from), this.advance(step, progress || 1)];
      context.save();
      context.translate((col + across + 0.5) * side, (row + down + 0.5) * side);
      context.rotate((step.heading * Math.PI) / 4);
      const arrow = new Path2D(`M0 ${-1.2 * size}L${size} ${size}L0 ${0.45 * size}L${-size} ${size}z`);
      const [pen] = shared.strokes[step.mover][0].tip;
      Object.assign(context, { fillStyle: colour(pen), strokeStyle: colour("paper"), lineWidth: size / 2.5 });
      context.stroke(arrow);
      context.fill(arrow);
      context.restore();
    }
  }

  /** Row and column numbers, which stay in view however the board is panned. */
  paintRulers({ top, bottom, left, right }) {
    const { context, side } = this;
    const { rows, cols } = this.replay.view;
    const numbers = function* (first, last, room) {
      let every = 1;
      for (let turn = 0; every * side < room; turn++) every *= turn % 2 ? 2 : 5;
      for (let number = Math.ceil(Math.max(first, 1) / every) * every; number <= last; number += every) yield number;
    };
    Object.assign(context, { font: `11px ${FONT}`, textAlign: "center", textBaseline: "middle", lineWidth: 4 });
    Object.assign(context, { fillStyle: colour("faint"), strokeStyle: colour("paper"), lineJoin: "round" });
    const write = (number, x, y) => ["strokeText", "fillText"].forEach((how) => context[how](number, x, y));
    const [rowWidth, colWidth] = [rows, cols].map((size) => 7 * String(size).length + 8);
    const gap = this.usesRim ? 0.1 * side : side;
    for (const col of numbers(left, Math.min(right, cols), colWidth)) {
      write(col, (col + 0.5) * side, Math.max(gap - 14, 10 - this.y));
    }
    for (const row of numbers(top, Math.min(bottom, rows), 16)) {
      write(row, Math.max(gap - rowWidth / 2 - 7, rowWidth / 2 - this.x), (row + 0.5) * side);
    }
  }
}

