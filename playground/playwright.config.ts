import { existsSync } from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

/** The browsers are the system's own. A variable may name each. */
export function installed(variable: string, ...names: string[]) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return process.env[variable] ?? names.flatMap((name) => folders.map((one) => path.join(one, name))).find(existsSync);
}

const port = Number(process.env.PORT ?? 4179);

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1440, height: 860 },
    launchOptions: { executablePath: installed("CHROMIUM", "chromium", "google-chrome") },
  },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${port} --strictPort`, port },
});
