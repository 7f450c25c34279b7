// The WebAssembly module has 32-bit sizes and other vector code, and must still give the command's answers.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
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
  const options = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };
  const bytes = files.reduce((sum, file) => sum + brotliCompressSync(readFileSync(file), options).length, 0);
  expect(bytes).toBeLessThanOrEqual(2_000_000);
});
