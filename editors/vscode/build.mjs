// Gathers into dist/ all that the extension needs. The grammar and the licences live outside this folder.
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
for (const file of ["grammar/puz.tmLanguage.json", "LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(`../../${file}`, `dist/${basename(file)}`);
}
