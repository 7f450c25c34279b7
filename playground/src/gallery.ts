// The bundled specs, each with its picture, and the user's own drafts.

import { Camera } from "../../src/answers/render/page/viewer/camera.js";
import { Painter } from "../../src/answers/render/page/viewer/painter.js";
import { Replay } from "../../src/answers/render/page/viewer/replay.js";
import type { Art, View } from "../../src/answers/render/page/viewer/types";
import examples from "../generated/examples.json";
import thumbnailsUrl from "../generated/thumbnails.json?url";
import { savedDrafts, visitDraft } from "./drafts";
import { byId, make } from "./page";

const THUMBNAIL = { clientWidth: 220, clientHeight: 136 };

const titleOf = (spec: string) => /^\s*puzzle\s+"(.+?)"/m.exec(spec)?.[1];

/** The comment that a spec opens with. */
const summaryOf = (spec: string) => /(^#.*\n)+/m.exec(spec)?.[0].replaceAll(/^# */gm, "") ?? "";

export class Gallery {
  readonly #art: Art;
  readonly #onOpenDraft: () => void;
  readonly #dialog = byId<HTMLDialogElement>("gallery");
  readonly #cards = examples.map(({ name, spec }) => {
    const canvas = make("canvas", { ariaHidden: "true" });
    const words = [make("strong", {}, titleOf(spec) ?? name), make("p", {}, summaryOf(spec))];
    const link = make("a", { href: `#example=${name}`, onclick: () => this.#dialog.close() }, canvas, ...words);
    return { name, canvas, item: make("li", {}, link), text: `${name} ${spec}`.toLowerCase() };
  });
  #thumbnails?: Promise<Record<string, View>>;

  constructor(art: Art, onOpenDraft: () => void) {
    this.#art = art;
    this.#onOpenDraft = onOpenDraft;
    byId("examples").append(...this.#cards.map(({ item }) => item));
    byId("close-gallery").onclick = () => this.close();
    const filter = byId<HTMLInputElement>("filter");
    filter.oninput = () => {
      const words = filter.value.toLowerCase().split(/\s+/);
      for (const { item, text } of this.#cards) item.hidden = !words.every((word) => text.includes(word));
    };
  }

  async open() {
    this.#listDrafts();
    this.#dialog.showModal();
    this.#thumbnails ??= fetch(thumbnailsUrl).then((response) => response.json());
    const views = await this.#thumbnails;
    for (const { name, canvas } of this.#cards) {
      new Painter(canvas, new Camera(THUMBNAIL, 2), await Replay.load(this.#art, views[name])).paint(0, []);
    }
  }

  close() {
    this.#dialog.close();
  }

  #listDrafts() {
    const items = savedDrafts().map(({ key, spec, time }) => {
      const onclick = () => {
        visitDraft(key);
        this.#onOpenDraft();
      };
      const when = make("time", {}, new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" }));
      return make(
        "li",
        {},
        make("button", { type: "button", onclick }, titleOf(spec)?.slice(0, 40) ?? "Untitled", when),
      );
    });
    byId("drafts").replaceChildren(...items);
    byId("drafts").hidden = byId("drafts-heading").hidden = items.length === 0;
  }
}
