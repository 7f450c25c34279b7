// The parts of index.html, and the line of news at its foot.

export { make } from "../../src/answers/render/page/viewer/dom.js";

const NOTICE_MILLISECONDS = 6000;

export const byId = <Part = HTMLElement>(id: string) => document.getElementById(id) as Part;

let noticeTimer = 0;

export function notify(text: string) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => byId("notice").replaceChildren(), NOTICE_MILLISECONDS);
}

export function download(name: string, type: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
