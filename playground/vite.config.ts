import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any host.
  base: "./",
  // The viewer and the grammar lie outside this folder.
  server: { fs: { allow: [".."] } },
  worker: { format: "es" },
  // An older target would rewrite `light-dark()` into something that needs more than it does.
  build: { target: ["chrome123", "firefox128", "safari17.5"], chunkSizeWarningLimit: 1000 },
});
