// How long a first visit takes, from the request until the example's answer shows, in Chromium with an empty cache.
// The built site is served from its `.br` files, as a host would, over lines of a few speeds.

import { readFileSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const VISITS = 5;
/** Megabits a second, and the milliseconds that each request waits. */
const LINES = [
  [100, 10],
  [20, 40],
];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

const root = path.join(import.meta.dirname, "..");
/** @type {Map<string, Buffer>} */
const packed = new Map();
let [megabits, latency] = LINES[0];
/** When the line will have sent all that has been asked of it. */
let busyUntil = 0;

/** The browser's own throttling passes over workers, so the server holds each file back instead.
 * @type {import("vite").Connect.NextHandleFunction} */
function serve(request, response) {
  const name = request.url === "/" ? "index.html" : (request.url ?? "");
  const body = packed.get(name) ?? readFileSync(path.join(root, "dist", `${name}.br`));
  packed.set(name, body);
  busyUntil = Math.max(busyUntil, performance.now() + latency) + (8 * body.length) / (1000 * megabits);
  const type = Object.entries(TYPES).find(([ending]) => name.endsWith(ending))?.[1] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "content-encoding": "br" });
  setTimeout(() => response.end(body), busyUntil - performance.now());
}

const plugin = {
  name: "slow-line",
  configurePreviewServer: (/** @type {import("vite").PreviewServer} */ { middlewares }) => void middlewares.use(serve),
};
const server = await preview({ root, plugins: [plugin], preview: { host: "127.0.0.1", port: 4181 } });

async function visit() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await browser.newPage();
  const began = performance.now();
  await page.goto(server.resolvedUrls?.local[0] ?? "", { waitUntil: "commit" });
  await page.waitForFunction(() => /\d/.test(document.querySelector("#output")?.textContent ?? ""));
  const took = performance.now() - began;
  await browser.close();
  return took;
}

// This visit only fills `packed`.
await visit();
const bytes = [...packed.values()].reduce((sum, body) => sum + body.length, 0);
console.log(`\nA first visit loads ${(bytes / 1e6).toFixed(2)} MB.\n\n| Line | Median ms |\n|---|--:|`);
for ([megabits, latency] of LINES) {
  const times = [];
  for (let count = 0; count < VISITS; count += 1) times.push(await visit());
  const median = times.sort((one, other) => one - other)[VISITS >> 1];
  console.log(`| ${megabits} Mbit/s, ${latency} ms a request | ${median.toFixed(0)} |`);
}
await server.close();
