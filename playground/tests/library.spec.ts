// The WebAssembly module has 32-bit sizes and other vector code, and must still give the command's answers.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { ask } from "../scripts/library.js";
import { bundled, CATALOGUE, expect, gridPath, puzzler, ROOT, test } from "./support";

test("every bundled spec answers its grids as the command does", () => {
  for (const name of CATALOGUE) {
    const folder = path.dirname(gridPath(name));
    for (const file of readdirSync(folder).filter((file) => file.endsWith(".txt"))) {
      const grid = readFileSync(path.join(folder, file), "utf8");
      const { stdout, status } = puzzler(["run", name], grid);
      if (status === 0) expect(ask({ job: "output", spec: bundled(name), grid }).value, `${name} ${file}`).toBe(stdout);
    }
  }
});

test("the whole site is at most 2 MB under Brotli", () => {
  const entries = readdirSync(path.join(ROOT, "playground", "dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  let bytes = 0;
  for (const file of files.filter((file) => !file.endsWith(".br"))) {
    const packed = readFileSync(`${file}.br`);
    expect(brotliDecompressSync(packed).equals(readFileSync(file)), file).toBe(true);
    bytes += packed.length;
  }
  expect(bytes).toBeLessThanOrEqual(2_000_000);
});
