/** @import { Replay } from "./replay.js" */
/** @import { Area } from "./types" */
import { contextOf } from "./dom.js";
import { colour } from "./sheet.js";

/**
 * Draws a board from afar. Each pixel takes the top layer among its cells, so that a thin line is never lost.
 * @param {CanvasRenderingContext2D} context @param {Replay} replay @param {Area} area @param {number} side
 */
export function paintOverview(context, replay, { top, bottom, left, right }, side) {
  const { art, view, stride, tiles, leaves } = replay;
  const highlight = ["light", "route", "notch"][view.highlightFollows ?? 2];
  const layers = ["floor", "gate", "wall", "light", highlight, "route", "chosen"];
  const [LIGHT, COUNTED, ROUTE] = [3, 4, 5];
  // A pen that has no layer of its own counts as a gate's.
  const layerOfTile = view.pieces.map((piece) => {
    return Math.max(0, ...(piece?.stamps.map(([pen]) => Math.abs(layers.indexOf(pen))) ?? []));
  });
  const block = Math.ceil(1 / side);
  const [width, height] = [Math.ceil((right - left + 1) / block), Math.ceil((bottom - top + 1) / block)];
  const shades = new Uint8Array(width * height);
  const [[counted], [light, traveller]] = [view.badges[0], leaves];
  for (let row = top; row <= bottom; row++) {
    const first = Math.floor((row - top) / block) * width;
    for (let col = left, place = row * stride + left; col <= right; col++, place++) {
      const isCounted = replay.badges[place] & counted && replay.badgesAt(place) & counted;
      const traced = traveller[place] ? ROUTE : isCounted ? COUNTED : light[place] ? LIGHT : 0;
      const pixel = first + Math.floor((col - left) / block);
      shades[pixel] = Math.max(shades[pixel], layerOfTile[tiles[place]], traced);
    }
  }

  const bytes = layers.flatMap((pen, layer) => {
    const channels = colour(art, pen).match(/\w\w/g) ?? [];
    return [...channels.map((hex) => Number.parseInt(hex, 16)), layer && 255];
  });
  const [palette, image] = [new Uint32Array(Uint8Array.from(bytes).buffer), new ImageData(width, height)];
  const pixels = new Uint32Array(image.data.buffer);
  for (let pixel = 0; pixel < shades.length; pixel++) pixels[pixel] = palette[shades[pixel]];
  const bitmap = new OffscreenCanvas(width, height);
  contextOf(bitmap).putImageData(image, 0, 0);
  context.imageSmoothingEnabled = side * block < 2;
  context.drawImage(bitmap, left * side, top * side, width * block * side, height * block * side);
}
