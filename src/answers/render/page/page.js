// The page of `run --html`: the viewer beside a listing of the spec.

/** @import { Art, View } from "./viewer/types" */
import { make } from "./viewer/dom.js";
import { keyList, Viewer } from "./viewer/viewer.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{ art: Art, spec: string[], views: View[] }} */
const data = JSON.parse(byId("data").textContent ?? "");
const listing = byId("spec");
const listedLines = data.spec.map((line) => make("li", {}, line));
for (const line of listedLines) listing.append(line);
listing.after(keyList());

const pageViewer = new Viewer(byId("viewer"), data.art, document.documentElement);
pageViewer.spec = data.spec;
pageViewer.onHighlight = ({ acted, declared }) => {
  for (const [at, line] of listedLines.entries()) {
    line.classList.toggle("acted", acted.includes(at + 1));
    line.classList.toggle("declared", declared.includes(at + 1));
  }
  const marked = listedLines[(declared[0] ?? acted[0]) - 1];
  const offset = marked ? marked.offsetTop - listing.scrollTop : 0;
  if (offset < 0 || offset > listing.clientHeight - 20) listing.scrollTop += offset - listing.clientHeight / 2;
};
// Back and a reload return to the case and the goal that were chosen.
Object.assign(pageViewer.menus.wanted, history.state);
pageViewer.onShow = () => history.replaceState(pageViewer.menus.wanted, "");
pageViewer.show(data.views);
