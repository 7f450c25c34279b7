import { byId } from "./page";

/** Work that ends sooner than this is not worth announcing. */
const BEAT_MILLISECONDS = 150;

/** The line under the answer: what is being done, for how long, and how far it has come. */
export class Status {
  #timer = 0;
  #began = 0;
  /** The best value and the bound so far, in words. */
  #figures = "";

  /** `onBeat` is called several times a second until the work ends. */
  begin(doing: string, onBeat = () => {}) {
    clearInterval(this.#timer);
    [this.#began, this.#figures] = [performance.now(), ""];
    byId("progress").ariaBusy = "true";
    this.#timer = window.setInterval(() => {
      this.#say(`${doing}… ${this.#elapsed}${this.#figures && `: ${this.#figures}`}`, "stop");
      onBeat();
    }, BEAT_MILLISECONDS);
  }

  progress({ best, bound }: { best: string | null; bound: string | null }) {
    this.#figures = [best && `${best} so far`, bound && `bound ${bound}`].filter(Boolean).join(", ");
  }

  succeed() {
    this.#end(`Proven in ${this.#elapsed}`);
  }

  invite() {
    this.#end("Move with the arrow keys, or swipe");
  }

  fail() {
    this.#end("Not solved");
  }

  stop() {
    this.#end(`Stopped after ${this.#elapsed}${this.#figures && `. Unproven: ${this.#figures}`}`, "again");
  }

  get #elapsed() {
    const milliseconds = performance.now() - this.#began;
    return milliseconds < 100 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  }

  #end(text: string, offer?: "again") {
    clearInterval(this.#timer);
    byId("progress").ariaBusy = "false";
    this.#say(text, offer);
  }

  #say(text: string, offer?: "stop" | "again") {
    const hadFocus = byId("progress").contains(document.activeElement);
    byId("status").textContent = text;
    for (const id of ["stop", "again"]) byId(id).hidden = id !== offer;
    if (hadFocus && offer) byId(offer).focus();
  }
}
