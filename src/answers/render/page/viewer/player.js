/** @import { Replay } from "./replay.js" */
import { make, signButton } from "./dom.js";

/** At normal speed, this many frames a second, or enough to play any trail in the time below. */
const SLOWEST_RATE = 6;
const LONGEST_PLAY_SECONDS = 20;
const SPEEDS = { "¼×": 0.25, "1×": 1, "4×": 4, "16×": 16 };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The controls that play a replay, and its clock. */
export class Player {
  /** @type {Replay | undefined} */
  replay;
  isPlaying = false;
  /** How much of the next frame has been played, and when that was worked out. */
  #progress = 0;
  #time = 0;

  #play = make("button", { type: "button", className: "play", title: "Play or pause (Space)" }, "Play");
  #slider = make("input", { type: "range", min: "0", max: "0", ariaLabel: "Step" });
  #position = make("output", { className: "position", ariaLive: "off" });
  #speed = make("select", { ariaLabel: "Speed" });

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.#play.onclick = () => this.toggle();
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    for (const [name, speed] of Object.entries(SPEEDS))
      this.#speed.add(new Option(name, `${speed}`, false, speed === 1));
    const back = signButton("‹", "One step back", ",", () => this.step(-1));
    const on = signButton("›", "One step on", ".", () => this.step(1));
    const controls = [this.#play, back, on, this.#slider, this.#position, this.#speed];
    this.element = make("div", { className: "transport", inert: true }, ...controls);
  }

  get progress() {
    return stillness.matches ? 0 : this.#progress;
  }

  /** @param {Replay} replay */
  load(replay) {
    this.replay = replay;
    this.#slider.max = `${replay.last}`;
    this.element.inert = replay.last === 0;
    this.seek(replay.last);
  }

  /** @param {number} frame */
  seek(frame) {
    [this.isPlaying, this.#progress] = [false, 0];
    this.replay?.seek(frame);
    this.onChange();
  }

  /** @param {number} by */
  step(by) {
    this.seek((this.replay?.now ?? 0) + by);
  }

  /** @param {number} frame */
  playFrom(frame) {
    this.seek(frame);
    [this.isPlaying, this.#time] = [true, performance.now()];
  }

  toggle() {
    if (this.isPlaying || !this.replay) this.step(0);
    else this.playFrom(this.replay.isAtEnd ? 0 : this.replay.now);
  }

  /** Moves on to the time of a new picture. @param {number} time */
  advance(time) {
    const { replay } = this;
    if (!replay) return;
    if (this.isPlaying) {
      const rate = Math.max(SLOWEST_RATE, replay.last / LONGEST_PLAY_SECONDS) * Number(this.#speed.value);
      this.#progress += (Math.max(time - this.#time, 0) / 1000) * rate;
      this.#time = time;
      replay.seek(replay.now + Math.floor(this.#progress));
      this.#progress %= 1;
      if (replay.isAtEnd) this.seek(replay.last);
      else this.onChange();
    }
    const action = this.isPlaying ? "Pause" : "Play";
    // Replacing the text between a press and its release would lose the click.
    if (this.#play.textContent !== action) this.#play.textContent = action;
    this.#slider.valueAsNumber = replay.now;
    this.#position.value = `step ${replay.now} of ${replay.last}`;
  }
}
