import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";
import { pack } from "../src/link";

export { expect };

export const ROOT = path.join(import.meta.dirname, "..", "..");
export const CATALOGUE = readdirSync(path.join(ROOT, "specs")).flatMap((file) => file.match(/^.*(?=\.puz$)/) ?? []);
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Any test fails if its page throws, breaks its own policy, or asks another host for anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(baseURL ?? "")) complaints.push(request.url());
    });
    await use(page);
    expect(complaints).toEqual([]);
  },
});

export const bundled = (name: string) => readFileSync(path.join(ROOT, "specs", `${name}.puz`), "utf8");
export const gridPath = (name: string, grid = "small") => path.join(ROOT, "tests", "grids", name, `${grid}.txt`);

/** Runs the command that `cargo build` made. */
export function puzzler(words: string[], input = "") {
  const program = process.env.PUZZLER ?? path.join(ROOT, "target", "debug", "puzzler");
  const ran = spawnSync(program, words, { input, encoding: "utf8" });
  if (ran.error) throw ran.error;
  return ran;
}

export function scratchFile(name: string, text: string) {
  writeFileSync(test.info().outputPath(name), text);
  return test.info().outputPath(name);
}

/** Gives the address of what `puzzler run ... --html` writes. */
export function writePage(words: string[], input = "") {
  const file = test.info().outputPath("page.html");
  expect(puzzler(["run", ...words, "--html", file], input).status).toBe(0);
  return pathToFileURL(file).href;
}

export async function openPage(page: Page, words: string[], input = "") {
  await page.goto(writePage(words, input));
  await expect(page.locator(".caption")).not.toBeEmpty();
}

export async function openDraft(page: Page, spec: string, grid: string) {
  await page.goto(`#draft=${await pack({ spec, grid, bare: false })}`);
}

export async function openExample(page: Page, name: string) {
  await page.goto(`#example=${name}`);
  await expect(page.locator("#status")).toContainText("Proven");
  await expect(page.locator(".caption")).not.toBeEmpty();
}

export async function textOf(page: Page, editor: "spec" | "grid") {
  return (await page.locator(`#${editor} .cm-line`).allTextContents()).join("\n");
}

/** Where a cell of a fitted board is on the screen, if nothing is drawn on its rim. */
export async function cellCentre(page: Page, [rows, cols]: number[], [row, col]: number[]) {
  const box = await page.locator(".stage canvas").boundingBox();
  if (!box) throw new Error("the board is not shown");
  const side = Math.min((box.width - 44) / cols, (box.height - 44) / rows, 72);
  return [
    box.x + box.width / 2 + (col - 0.5 - cols / 2) * side,
    box.y + box.height / 2 + (row - 0.5 - rows / 2) * side,
  ] as const;
}

/** The board's pixels, once whatever is due has been drawn. */
export function drawing(page: Page) {
  return page.locator(".stage canvas").evaluate(async (canvas: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(canvas.toDataURL()));
    return new Uint8Array(digest).join();
  });
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Moves some fingers, each from its first point to its second. */
export async function swipe(page: Page, ...fingers: (readonly [readonly number[], readonly number[]])[]) {
  const session = await page.context().newCDPSession(page);
  const at = (share: number) => {
    return fingers.map(([[x, y], [endX, endY]], id) => ({ id, x: x + (endX - x) * share, y: y + (endY - y) * share }));
  };
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
  for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

/** For people to look at, in test-results/screenshots. Nothing compares them. */
export function screenshotPath(name: string) {
  const folder = path.join(test.info().project.outputDir, "screenshots");
  mkdirSync(folder, { recursive: true });
  return `${folder}/${name}.png` as const;
}

export const screenshot = (page: Page, name: string) => page.screenshot({ path: screenshotPath(name) });
