// How things and marks look. Those that differ in colour differ in shape too.

/** @import { Art, Sprite } from "./types" */
import { CELL, colour, darkTheme, FONT } from "./sheet.js";

/** For the light theme and the dark one. */
const HUES = [
  ["#0b6bc2", "#5cb8ff"],
  ["#b85c00", "#f5a94d"],
  ["#00805a", "#4fd1a1"],
  ["#a3309a", "#f28be6"],
  ["#c22a14", "#ff8b7a"],
  ["#474f5c", "#b8c2cf"],
];
/** A disc, a square, a diamond, a hexagon, a shield and an octagon. */
const SHAPES = [
  "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0",
  "M-10.5-10.5h21v21h-21z",
  "M0-12l12 12l-12 12l-12-12z",
  "M-6-10.5h12l6 10.5l-6 10.5h-12l-6-10.5z",
  "M-10-10h20v13l-10 9l-10-9z",
  "M-5-11h10l6 6v10l-6 6h-10l-6-6v-10z",
].map((path) => new Path2D(path));
const ARROW = new Path2D("M0-8l6.5 13l-6.5-3.5l-6.5 3.5z");
/** Half the width of a joined thing. */
const GIRTH = 13;

/** One cell of a joined thing reaches to each side where it is joined. @param {number} bonds */
function joinedShape(bonds) {
  const [up, right, down, left] = [0, 2, 4, 6].map((heading) => ((bonds >> heading) & 1 ? CELL / 2 + 0.5 : GIRTH));
  const corners = [up + left, up + right, down + right, down + left].map((reach) => (reach === 2 * GIRTH ? 6 : 0));
  const shape = new Path2D();
  shape.roundRect(-left, -up, left + right, up + down, corners);
  return shape;
}

/** @param {Sprite} sprite */
export function hueOf({ index, bonds, text }) {
  // Joined things are told apart by their letters, so those choose the colour.
  return HUES[(index + (bonds && text ? text.charCodeAt(0) + 5 : 0)) % HUES.length][Number(darkTheme.matches)];
}

/** Draws a sprite about (0, 0), in the units of the stamps. @param {CanvasRenderingContext2D} context @param {Art} art @param {Sprite} sprite */
export function paintSprite(context, art, sprite) {
  const { sort, index, text, heading, bonds } = sprite;
  context.save();
  Object.assign(context, { fillStyle: hueOf(sprite), strokeStyle: hueOf(sprite), lineWidth: 4, lineJoin: "round" });
  if (sort === "light") {
    Object.assign(context, { fillStyle: colour(art, "light"), globalAlpha: 0.3 });
    context.fillRect(-CELL / 2, -CELL / 2, CELL, CELL);
  } else if (bonds) {
    context.fill(joinedShape(bonds));
  } else {
    // A mark is small and leans toward its heading, since several share a cell.
    const [down, across] = heading === null ? [0, 0] : art.deltas[heading];
    if (sort === "mark") context.transform(0.45, 0, 0, 0.45, 7 * across, 7 * down);
    context.fill(SHAPES[index % SHAPES.length]);
    context.stroke(SHAPES[index % SHAPES.length]);
  }
  context.fillStyle = colour(art, "paper");
  if (heading !== null) {
    context.rotate((heading * Math.PI) / 4);
    context.fill(ARROW);
  } else if (text) {
    const size = 15 * Math.min(1, 2.4 / text.length);
    Object.assign(context, { font: `600 ${size}px ${FONT}`, textAlign: "center", textBaseline: "alphabetic" });
    context.fillText(text, 0, 0.36 * size, 22);
  }
  context.restore();
}
