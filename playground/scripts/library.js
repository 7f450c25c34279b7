// The WebAssembly module, run in Node.

import { readFileSync } from "node:fs";
import start, { respond } from "../generated/puzzler.js";

/** @typedef {import("../src/protocol").JobEvent} JobEvent */

/** @type {JobEvent[]} */
let events = [];
const puzzlerHost = { event: (/** @type {string} */ json) => events.push(JSON.parse(json)), panic: console.error };
Object.assign(globalThis, { puzzlerHost });
await start({ module_or_path: readFileSync(new URL("../generated/puzzler_bg.wasm", import.meta.url)) });

/** Throws if the job fails. @param {{ job: string, spec?: string, grid?: string }} request */
export function ask({ spec = "", grid = "", ...request }) {
  events = [];
  const { value, problems } = JSON.parse(respond(JSON.stringify(request), spec, grid));
  if (problems) throw new Error(problems[0].message);
  return { value, events };
}
