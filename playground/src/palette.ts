import type { Viewer } from "../../src/answers/render/page/viewer/viewer.js";
import { byId, make } from "./page";
import type { Brush, Stroke } from "./protocol";

/** The symbols of the legend as buttons. While one is pressed, the pointer paints with it. */
export class Palette {
  readonly #viewer: Viewer;
  readonly #onStroke: (stroke: Stroke) => Promise<void>;
  #buttons = new Map<string, HTMLButtonElement>();
  #offered = "";
  #chosen?: string;
  /** Each stroke edits the text that the one before it left. */
  #strokes = Promise.resolve();

  constructor(viewer: Viewer, onStroke: (stroke: Stroke) => Promise<void>) {
    this.#viewer = viewer;
    this.#onStroke = onStroke;
  }

  offer(brushes: Brush[]) {
    // The same buttons stay, so that the focus does.
    if (JSON.stringify(brushes) === this.#offered) return;
    this.#offered = JSON.stringify(brushes);
    const button = ({ symbol, kind }: Brush, at: number) => {
      const onclick = () => this.choose(symbol === this.#chosen ? undefined : symbol);
      const name = kind === brushes[at - 1]?.kind ? [] : [make("span", {}, kind)];
      const properties = { type: "button", ariaLabel: `'${symbol}' ${kind}`, onclick } as const;
      return [
        symbol,
        make("button", properties, make("code", { className: "symbol" }, symbol.replace(/^ $/, "␣")), ...name),
      ] as const;
    };
    this.#buttons = new Map(brushes.map(button));
    byId("brushes").replaceChildren(...this.#buttons.values());
    this.choose(this.#buttons.has(this.#chosen ?? "") ? this.#chosen : undefined);
  }

  choose(symbol: string | undefined) {
    this.#chosen = symbol;
    for (const [own, button] of this.#buttons) button.ariaPressed = String(own === symbol);
    const paint = (row: number, col: number) => {
      const stroke = { case: this.#viewer.replay?.view.case ?? 1, row, col, symbol: symbol ?? "" };
      this.#strokes = this.#strokes.then(() => this.#onStroke(stroke));
    };
    this.#viewer.tool.paint = symbol === undefined ? undefined : paint;
    this.#viewer.refresh();
  }
}
