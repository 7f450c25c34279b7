// Joins the two editors, the solver and the viewer.

import { EditorView, highlightWhitespace } from "@codemirror/view";
import type { Art } from "../../src/answers/render/page/viewer/types";
import { keyList, Viewer } from "../../src/answers/render/page/viewer/viewer.js";
import artwork from "../generated/art.json";
import { assistance } from "./assist";
import { currentDraft, save, share } from "./drafts";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { Gallery } from "./gallery";
import { Game } from "./game";
import { byId, download, notify } from "./page";
import { Palette } from "./palette";
import { Problems } from "./problems";
import type { Draft, Inquiry, Order, Stroke } from "./protocol";
import { Solver } from "./solver";
import { Status } from "./status";
import { syntax } from "./syntax";

const art = artwork as unknown as Art;
/** For the jobs that take no time, so that they need not wait for a search. */
const assistant = new Engine();

const bare = byId<HTMLInputElement>("bare");
const spec = new Editor("spec", onEdit, [syntax, assistance(assistant), EditorView.lineWrapping]);
const grid = new Editor("grid", onEdit, highlightWhitespace());
const viewer = new Viewer(byId("viewer"), art, byId("picture-pane"));
const problems = new Problems({ spec, grid });
const status = new Status();
const solver = new Solver(viewer, problems, status);
const game = new Game(viewer, status);
const palette = new Palette(viewer, paint);
const gallery = new Gallery(art, openCurrent);

const draft = (): Draft => ({ spec: spec.text, grid: grid.text, bare: bare.checked });

function onEdit() {
  save(draft());
  // An editor takes no changes while it is telling of one.
  queueMicrotask(follow);
}

function solve(inquiry?: Inquiry) {
  game.end();
  solver.solve(draft(), inquiry);
}

async function follow() {
  const typed = draft();
  solve();
  const reply = await assistant.ask("check", { ...typed, grid: "" }, {});
  if (reply && typed.spec === spec.text) problems.set("checking", reply.problems ?? reply.value ?? []);
}

async function openCurrent() {
  const address = location.href;
  const opened = await currentDraft();
  if (address !== location.href) return;
  gallery.close();
  palette.choose(undefined);
  viewer.menus.wanted = { case: 0, goal: 0 };
  viewer.pin(null);
  spec.open(opened.spec);
  grid.open(opened.grid);
  bare.checked = opened.bare;
  follow();
}

async function paint(stroke: Stroke) {
  const before = draft();
  const reply = await assistant.ask("paint", before, stroke);
  if (reply?.value && before.grid === grid.text) grid.apply(reply.value);
  for (const { message, hint } of reply?.problems ?? []) notify([message, hint].filter(Boolean).join("; "));
}

async function format() {
  const before = draft();
  const reply = await assistant.ask("format", before, {});
  if (reply?.value && before.spec === spec.text) spec.apply(reply.value);
}

async function generate(form: HTMLFormElement) {
  form.hidePopover();
  game.end();
  const fields = new FormData(form);
  const [rows, cols] = ["rows", "cols"].map((name) => Number(fields.get(name)));
  const size: Order["size"] = rows || cols ? [rows || cols, cols || rows] : null;
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const text = await solver.generate(draft(), { seed, size, unique: fields.has("unique") });
  if (text === undefined) return;
  bare.checked = false;
  grid.replace(text);
}

async function copyLink() {
  const link = await share(draft());
  try {
    await navigator.clipboard.writeText(link);
    notify("A link to this spec and grid has been copied.");
  } catch {
    notify("The address bar now holds a link to this spec and grid.");
  }
}

solver.onSpec = ({ title, brushes, playable }) => {
  byId("begin").hidden = !playable;
  byId("title").textContent = title ?? "";
  document.title = title ? `${title} · puzzler` : "puzzler playground";
  palette.offer(brushes);
};
viewer.onHighlight = (highlights) => spec.highlight(highlights);
viewer.onShow = () => {
  byId<HTMLButtonElement>("download").disabled = !solver.picture;
};

byId("picture-pane").onkeydown = (event) => {
  if (game.isOn && ["z", "Backspace"].includes(event.key)) game.undo();
  else if (event.key === "z" && (event.ctrlKey || event.metaKey)) grid.undo();
};
bare.onchange = onEdit;
byId("open-gallery").onclick = () => gallery.open();
byId("format").onclick = format;
byId("share").onclick = copyLink;
byId("stop").onclick = () => (game.isOn ? game.stop() : solver.stop(draft()));
byId("again").onclick = () => solve();
byId("end").onclick = () => solve();
byId("begin").onclick = () => {
  solver.stop(draft());
  palette.choose(undefined);
  game.begin(draft());
};
byId("unique").onclick = () => solve({ unique: true });
byId("forced").onclick = () => solve({ forced: true });
byId("download").onclick = () => {
  const { picture } = solver;
  if (picture) download(`${picture.view.goal}.svg`, "image/svg+xml", picture.svg);
};
byId("generator").onsubmit = (event) => {
  event.preventDefault();
  generate(byId("generator"));
};
byId("help").append(keyList());
addEventListener("popstate", openCurrent);
openCurrent();
