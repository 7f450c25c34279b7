// Builds the site into dist/. With --dev the library is not optimised, which is much quicker.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { build } from "vite";

const playground = path.join(import.meta.dirname, "..");
const inRepository = (/** @type {string[]} */ ...names) => path.join(playground, "..", ...names);
const generated = path.join(playground, "generated");

function buildLibrary(isOptimised = true) {
  const cwd = path.join(playground, "wasm");
  const cargo = (/** @type {string[]} */ ...words) =>
    execFileSync("cargo", words, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const target = "wasm32-unknown-unknown";
  cargo("build", "--target", target, "--profile", isOptimised ? "release" : "dev");
  const folder = JSON.parse(cargo("metadata", "--format-version", "1", "--no-deps").toString()).target_directory;
  const module = path.join(folder, target, isOptimised ? "release" : "debug", "puzzler_wasm.wasm");
  cargo("run", "--package", "bindgen", "--", module, generated);
}

/** Solves the small grid of each bundled spec, for its picture in the gallery. */
async function buildGallery() {
  const { ask } = await import("./library.js");
  const write = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    writeFileSync(path.join(generated, `${name}.json`), JSON.stringify(value));
  };
  const names = readdirSync(inRepository("specs")).filter((file) => file.endsWith(".puz"));
  const examples = names.sort().map((file) => {
    const name = path.basename(file, ".puz");
    const spec = readFileSync(inRepository("specs", file), "utf8");
    return { name, spec, grid: readFileSync(inRepository("tests", "grids", name, "small.txt"), "utf8") };
  });
  const thumbnails = examples.map(({ name, spec, grid }) => {
    const { value: problems, events } = ask({ job: "solve", spec, grid });
    if (problems.length > 0) throw new Error(`${name}: ${problems[0].message}`);
    const [picture] = events.flatMap((event) => (event.event === "answer" ? event.pictures : []));
    return [name, picture.view];
  });
  write("art", ask({ job: "art" }).value);
  write("examples", examples);
  write("thumbnails", Object.fromEntries(thumbnails));
}

/** Writes a `.br` beside each file. Brotli's best setting is too slow for a host to run on each request. */
function compressSite() {
  const entries = readdirSync(path.join(playground, "dist"), { recursive: true, withFileTypes: true });
  for (const entry of entries.filter((one) => one.isFile())) {
    const file = path.join(entry.parentPath, entry.name);
    writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file)));
  }
}

const isForUse = !process.argv.includes("--dev");
buildLibrary(isForUse);
await buildGallery();
await build({ root: playground });
if (isForUse) compressSite();
