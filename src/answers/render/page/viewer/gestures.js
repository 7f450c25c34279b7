/** @import { Viewer } from "./viewer.js" */

/** A pointer that moves fewer pixels than this has tapped, and one that moves more than that has swiped. */
const TAP_REACH = 6;
const SWIPE_REACH = 24;

/** What the mouse and the fingers do on the board. */
export class Gestures {
  /** Where each pointer that is down was last seen. @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  #origin = { x: 0, y: 0 };
  /** What the pointers that are down have turned out to be doing. @type {"tap" | "drag" | "done"} */
  #intent = "tap";

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    const { board, camera } = viewer;
    board.addEventListener("pointerdown", (event) => this.#press(event));
    board.addEventListener("pointermove", (event) => this.#move(event));
    board.addEventListener("pointerup", (event) => this.#release(event));
    board.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    board.addEventListener("pointerleave", () => viewer.hover(null));
    const zoom = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)), event.offsetX, event.offsetY);
      viewer.refresh();
    };
    board.addEventListener("wheel", zoom, { passive: false });
  }

  /** @param {PointerEvent} event */
  #press({ button, pointerId, offsetX: x, offsetY: y }) {
    if (button !== 0) return;
    this.viewer.board.setPointerCapture(pointerId);
    this.#pointers.set(pointerId, { x, y });
    this.#origin = { x, y };
    this.#intent = this.#pointers.size === 1 ? "tap" : "done";
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, pointerType, offsetX: x, offsetY: y }) {
    const { viewer } = this;
    const before = this.#pointers.get(pointerId);
    if (!before) return viewer.hover(pointerType === "touch" ? null : viewer.camera.placeAt(x, y));
    const [right, down] = [x - this.#origin.x, y - this.#origin.y];
    if (this.#intent === "tap" && Math.hypot(right, down) < TAP_REACH) return;
    if (this.#intent === "tap") this.#intent = "drag";
    this.#pointers.set(pointerId, { x, y });

    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const spread = Math.hypot(x - other.x, y - other.y) / (Math.hypot(before.x - other.x, before.y - other.y) || 1);
      viewer.camera.zoom(spread, (x + other.x) / 2, (y + other.y) / 2);
      viewer.camera.pan((x - before.x) / 2, (y - before.y) / 2);
    } else if (this.#intent === "done") {
      return;
    } else if (viewer.tool.paint) {
      this.#paintLine(before, { x, y });
    } else if (!viewer.tool.push) {
      viewer.camera.pan(x - before.x, y - before.y);
    } else if (Math.hypot(right, down) >= SWIPE_REACH) {
      this.#intent = "done";
      // Headings run clockwise from up, in eighths of a turn.
      const heading = Math.abs(right) > Math.abs(down) ? (right > 0 ? 2 : 6) : down > 0 ? 4 : 0;
      viewer.tool.push(heading, viewer.camera.placeAt(this.#origin.x, this.#origin.y));
    }
    viewer.refresh();
  }

  /** A quick pointer skips cells between its events. @param {{ x: number, y: number }} from @param {{ x: number, y: number }} to */
  #paintLine(from, to) {
    const { camera } = this.viewer;
    const [right, down] = [to.x - from.x, to.y - from.y];
    const count = Math.ceil(Math.hypot(right, down) / Math.max(camera.side / 2, 1)) || 1;
    const places = Array.from({ length: count + 1 }, (_, at) => {
      return camera.placeAt(from.x + (right * at) / count, from.y + (down * at) / count);
    });
    for (const place of new Set(places)) this.viewer.paint(place);
  }

  /** @param {PointerEvent} event */
  #release({ pointerId, offsetX, offsetY }) {
    if (!this.#pointers.delete(pointerId) || this.#intent !== "tap") return;
    const { viewer } = this;
    const place = viewer.camera.placeAt(offsetX, offsetY);
    if (viewer.tool.paint) viewer.paint(place);
    else viewer.pin(place === viewer.pinned ? null : place);
  }
}
