// The buttons, the keys, the pointer and the side panel.

const MOST_FACTS = 40;
/** At normal speed, this many frames a second, or enough to play any trail in the time below. */
const SLOWEST_RATE = 6;
const LONGEST_PLAY_SECONDS = 20;
const MOVERS = ["Light", "The traveller"];

const element = (id) => document.getElementById(id);
const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const board = element("board");
const specLines = shared.spec.map((line) => make("li", line));
const cases = [];
for (const view of views) {
  const [first] = cases.at(-1) ?? [];
  if (first?.file === view.file && first.case === view.case) cases.at(-1).push(view);
  else cases.push([view]);
}

let replay, painter;
let pointed = null;
let isPlaying = false;
/** How much of the next frame has been played, and when that was worked out. */
let progress = 0;
let lastTime = 0;
let isDue = false;

function refresh() {
  if (isDue || !painter) return;
  isDue = true;
  requestAnimationFrame((time) => {
    isDue = false;
    if (isPlaying) advance(time);
    painter.paint(pointed, progress);
    describe();
  });
}

function advance(time) {
  const rate = Math.max(SLOWEST_RATE, replay.last / LONGEST_PLAY_SECONDS) * element("speed").value;
  progress += (Math.max(time - lastTime, 0) / 1000) * rate;
  lastTime = time;
  replay.seek(replay.now + Math.floor(progress));
  progress %= 1;
  if (replay.isAtEnd) seek(replay.last);
  else refresh();
}

function seek(frame) {
  [isPlaying, progress] = [false, 0];
  replay.seek(frame);
  refresh();
}

function togglePlay() {
  const plays = !isPlaying;
  seek(plays && replay.isAtEnd ? 0 : replay.now);
  [isPlaying, lastTime] = [plays, performance.now()];
}

const coordinates = (place) => `(${replay.coordinates(place).join(", ")})`;

function sentence(step, where) {
  const { mover, from, to, heading, tick, holds } = step;
  const start = mover ? "starts" : "is emitted";
  const verb = tick === 0 ? start : from === to ? "pivots" : replay.piece(to).blocks ? "bumps" : "arrives";
  return `${MOVERS[mover]} ${verb}${where}, heading ${shared.headings[heading]}${holds ? `: ${holds}` : ""}`;
}

/** What the side panel says of the cell that is pointed at. */
function cellFacts() {
  const [piece, bits] = [replay.piece(pointed), replay.badgesAt(pointed)];
  const badges = replay.view.legend.filter((key) => key.badge & bits).map((key) => key.label.replace(/: \d+ cells?$/, ""));
  const arrivals = [...replay.stepsAt("to", pointed)];
  const departures = [...replay.stepsAt("from", pointed)];
  return {
    subject: `${coordinates(pointed)} ${[piece.label, ...badges].join(" · ")}`,
    facts: arrivals.length ? arrivals.map((step) => sentence(step, ` at step ${replay.frameOf(step)}`)) : [unreached()],
    declared: piece.lines,
    acted: departures.map((step) => step.line),
  };
}

function unreached() {
  if (!replay.isAtEnd) return "Nothing has come here yet.";
  return replay.isCutShort ? "None of the recorded steps comes here." : "No line comes here.";
}

/** What it says of the current frame. */
function frameFacts() {
  const steps = replay.isAtEnd ? [] : [...replay.steps(replay.now)];
  const facts = steps.map((step) => sentence(step, ` at ${coordinates(step.to)}`));
  if (replay.isAtEnd) facts.push("Point at a cell to see what happens there, and which line of the spec does it.");
  if (replay.isAtEnd && replay.isCutShort) facts.push("This trail is long: only its first steps can be played.");
  const subject = replay.isAtEnd ? "The whole board" : `Step ${replay.now}`;
  return { subject, facts, declared: [], acted: steps.map((step) => step.line) };
}

function describe() {
  const { subject, facts, declared, acted } = pointed === null ? frameFacts() : cellFacts();
  const more = facts.length > MOST_FACTS ? [`and ${facts.length - MOST_FACTS} more`] : [];
  element("status").ariaLive = isPlaying ? "off" : "polite";
  element("subject").textContent = subject;
  element("facts").replaceChildren(...[...facts.slice(0, MOST_FACTS), ...more].map((fact) => make("li", fact)));
  const acting = new Set(acted);
  specLines.forEach((line, at) => (line.className = acting.has(at + 1) ? "acted" : declared.includes(at + 1) ? "declared" : ""));
  const [spec, marked] = [element("spec"), document.querySelector(".acted") ?? document.querySelector(".declared")];
  if (marked) spec.scrollTop = marked.offsetTop - spec.clientHeight / 2;
  element("play").textContent = isPlaying ? "Pause" : "Play";
  element("scrub").value = replay.now;
  element("position").value = `step ${replay.now} of ${replay.last}`;
}

function drawLegend() {
  const entries = replay.view.legend.map(({ label, stamps, cell }) => {
    const [entry, sheet] = [make("li", label), new Sheet().stamp(0, 0, stamps)];
    const canvas = Object.assign(make("canvas"), { width: 2 * CELL + 8, height: 2 * CELL + 8 });
    const context = canvas.getContext("2d");
    context.setTransform(2, 0, 0, 2, CELL + 4, CELL + 4);
    if (cell !== null) sheet.letter(0, 0, replay, cell);
    sheet.paint(context);
    entry.prepend(canvas);
    return entry;
  });
  element("legend").replaceChildren(...entries);
}

function offer(id, labels, chosen) {
  element(id).replaceChildren(...labels.map((label) => new Option(label)));
  element(id).selectedIndex = Math.min(chosen, labels.length - 1);
  element(`${id}-picker`).hidden = labels.length < 2;
}

const chosenView = () => cases[element("case").selectedIndex][element("goal").selectedIndex];

async function showChosen() {
  const goals = cases[element("case").selectedIndex];
  offer("goal", goals.map((view) => view.caption), Math.max(element("goal").selectedIndex, 0));
  const loaded = await Replay.load(chosenView());
  if (loaded.view !== chosenView()) return;
  [replay, painter, pointed] = [loaded, new Painter(board, loaded), null];
  element("caption").textContent = replay.view.caption;
  element("scrub").max = replay.last;
  element("transport").hidden = replay.last === 0;
  drawLegend();
  seek(replay.last);
}

function cycle(id, by) {
  const { selectedIndex, length } = element(id);
  element(id).selectedIndex = (selectedIndex + by + length) % length;
  showChosen();
}

function point(down, across) {
  const { rows, cols } = replay.view;
  const central = painter.isFitted ? null : painter.placeAt(board.clientWidth / 2, board.clientHeight / 2);
  if (pointed === null) [pointed, down, across] = [central ?? replay.stride + 1, 0, 0];
  const [row, col] = replay.coordinates(pointed);
  const within = (index, size) => Math.max(0, Math.min(index, size + 1));
  pointed = within(row + down, rows) * replay.stride + within(col + across, cols);
  painter.reveal(pointed);
}

const buttons = {
  play: togglePlay,
  back: () => seek(replay.now - 1),
  forward: () => seek(replay.now + 1),
  "zoom-in": () => painter.zoom(1.5),
  "zoom-out": () => painter.zoom(1 / 1.5),
  fit: () => painter.fit(),
};
const arrow = (down, across) => (event) => (event.shiftKey ? painter.pan(-80 * across, -80 * down) : point(down, across));
const keys = {
  " ": buttons.play,
  ",": buttons.back,
  ".": buttons.forward,
  "+": buttons["zoom-in"],
  "=": buttons["zoom-in"],
  "-": buttons["zoom-out"],
  0: buttons.fit,
  Home: () => seek(0),
  End: () => seek(replay.last),
  Escape: () => (pointed = null),
  "[": () => cycle("case", -1),
  "]": () => cycle("case", 1),
  g: () => cycle("goal", 1),
  G: () => cycle("goal", -1),
  ArrowUp: arrow(-1, 0),
  ArrowDown: arrow(1, 0),
  ArrowLeft: arrow(0, -1),
  ArrowRight: arrow(0, 1),
};

/** Handles an event, and then draws what it changed. */
function listen(target, type, handle, options) {
  target.addEventListener(type, (event) => replay && (handle(event), refresh()), options);
}

/** A control that has the focus keeps the keys that work it. */
function isForControl({ target, key }) {
  const ownKeys = { BUTTON: /^ $/, INPUT: /^Arrow/, SELECT: /^(Arrow| $|Home|End)/ };
  return ownKeys[target.tagName]?.test(key);
}

for (const [id, press] of Object.entries(buttons)) listen(element(id), "click", press);
for (const id of ["case", "goal"]) listen(element(id), "change", showChosen);
listen(element("scrub"), "input", ({ target }) => seek(Number(target.value)));
listen(document, "keydown", (event) => {
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (!Object.hasOwn(keys, event.key) || isShortcut || isForControl(event)) return;
  event.preventDefault();
  keys[event.key](event);
});
listen(board, "pointerdown", (event) => {
  board.setPointerCapture(event.pointerId);
  pointed = painter.placeAt(event.offsetX, event.offsetY);
});
listen(board, "pointermove", (event) => {
  if (board.hasPointerCapture(event.pointerId)) painter.pan(event.movementX, event.movementY);
  else pointed = painter.placeAt(event.offsetX, event.offsetY);
});
listen(board, "pointerleave", (event) => event.pointerType === "mouse" && (pointed = null));
const wheel = (event) => {
  event.preventDefault();
  painter.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)), event.offsetX, event.offsetY);
};
listen(board, "wheel", wheel, { passive: false });
listen(darkTheme, "change", drawLegend);
new ResizeObserver(() => {
  if (painter?.isFitted) painter.fit();
  painter?.paint(pointed, progress);
}).observe(board);

const hasSeveralFiles = views.some((view) => view.file !== views[0].file);
const caseName = ([view]) => (hasSeveralFiles ? `${view.file}: ${view.case}` : String(view.case));
element("spec").replaceChildren(...specLines);
offer("case", cases.map(caseName), 0);
showChosen();
