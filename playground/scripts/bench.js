// The built module against the command on one thread, in CPU time. Node and Chromium share an engine.
// Each figure is the least of some runs. The command's includes starting it, which is under a millisecond.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { ask } from "./library.js";

/** The first few run before the engine has optimised the module. */
const RUNS = 7;
const root = path.join(import.meta.dirname, "..", "..");

/** The program that a variable names, or else the one that cargo builds. @param {string} name @param {string} folder */
function program(name, folder) {
  const given = process.env[name.toUpperCase()];
  if (!given) execFileSync("cargo", ["build", "--release", "--quiet"], { cwd: path.join(root, folder) });
  return given ?? path.join(root, folder, "target", "release", name);
}

const puzzler = program("puzzler", ".");
const yardstick = program("yardstick", "benches/yardstick");

/** Each spec, with the family and the side of a board from yardstick. Queens reads only its size. */
const ROWS = [
  ["mirror-install", "dense", "2000"],
  ["air-conditioner", "mirrors", "2000"],
  ["laser-phones", "maze", "2000"],
  ["lava-floor", "classic", "2000"],
  ["crucible", "classic", "700"],
  ["guard-patrol", "classic", "700"],
  ["reindeer-maze", "classic", "2000"],
  ["wall-breaker", "dense", "2000"],
  ["paintings", "noise", "2000"],
  ["tomatoes", "rubble", "2000"],
  ["garden-fences", "classic", "1500"],
  ["treetops", "classic", "2000"],
  ["blizzards", "square", "600"],
  ["life", "soup", "2000"],
  ["seating", "classic", "1000"],
  ["sokoban", "roomy", "20"],
  ["rush-hour", "crowded", "50"],
  ["queens", "", "9"],
];

/** @param {string} name @param {string} grid */
function native(name, grid) {
  const timed = ["-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "-", puzzler, "run", name, "--threads", "1"];
  const { stdout, stderr } = spawnSync("bash", timed, { input: grid, encoding: "utf8" });
  const [user, system] = stderr.split(" ").map(Number);
  return { output: stdout, milliseconds: 1000 * (user + system) };
}

/** @param {string} name @param {string} grid */
function inModule(name, grid) {
  const spec = readFileSync(path.join(root, "specs", `${name}.puz`), "utf8");
  const before = process.cpuUsage();
  const { value } = ask({ job: "output", spec, grid });
  const { user, system } = process.cpuUsage(before);
  return { output: value, milliseconds: (user + system) / 1000 };
}

console.log("| Board | Native ms | WebAssembly ms | Ratio |\n|---|--:|--:|--:|");
const ratios = ROWS.map(([name, family, side]) => {
  const words = ["gen", name, family, side, "1"];
  const grid = family ? execFileSync(yardstick, words, { encoding: "utf8", maxBuffer: 1 << 28 }) : side;
  const runs = [native, inModule].map((solve) => Array.from({ length: RUNS }, () => solve(name, grid)));
  if (new Set(runs.flat().map(({ output }) => output)).size > 1) throw new Error(`the answers differ on ${name}`);
  const [ours, theirs] = runs.map((all) => Math.min(...all.map(({ milliseconds }) => milliseconds)));
  const board = [name, family, side].filter(Boolean).join(" ");
  console.log(`| ${board} | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(theirs / ours).toFixed(2)} |`);
  return theirs / ours;
});
const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
console.log(`| geometric mean | | | ${mean.toFixed(2)} |`);
