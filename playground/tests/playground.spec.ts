import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  bundled,
  CATALOGUE,
  cellCentre,
  expect,
  openDraft,
  openExample,
  PHONE,
  press,
  puzzler,
  screenshot,
  swipe,
  test,
  textOf,
} from "./support";

const MAZE = `puzzle "Maze"
input { grid of chars }
cells { '.' floor: pass; '#' wall: block; rim: block }
moves { all }
start at (1, 1); finish at (rows, cols)
goal steps: distance else -1
`;

const output = (page: Page) => page.locator("#output");

async function typeAtEnd(page: Page, editor: "spec" | "grid", text: string) {
  await page.locator(`#${editor} .cm-content`).focus();
  await press(page, "Control+End");
  await page.keyboard.type(text);
}

test("it opens on a solved example", async ({ page }) => {
  await page.goto("");
  await expect(page.locator(".caption")).toHaveText("mirrors = 4");
  await expect(output(page)).toHaveText("4");
  await screenshot(page, "playground");
});

test("the gallery has a picture of every spec, and Back returns to what was typed", async ({ page }) => {
  await openDraft(page, MAZE, "..\n..");
  await typeAtEnd(page, "grid", "\n..");
  await expect(output(page)).toHaveText("3");

  await page.getByRole("button", { name: "Examples" }).click();
  await expect(page.locator("#examples li")).toHaveCount(CATALOGUE.length);
  const unpainted = (all: HTMLCanvasElement[]) => all.filter((canvas) => canvas.width !== 220).length;
  await expect.poll(() => page.locator("#examples canvas").evaluateAll(unpainted)).toBe(0);
  await screenshot(page, "gallery");
  await page.getByLabel("Search the examples").fill("reindeer");
  await page.getByRole("link", { name: "Reindeer Maze" }).click();
  await expect(page.locator(".caption")).toHaveText("part1 = 2010");

  await page.goBack();
  await expect(output(page)).toHaveText("3");
  expect(await textOf(page, "grid")).toBe("..\n..\n..");
  await page.goForward();
  await expect(page.locator("#title")).toHaveText("Reindeer Maze");
  await page.getByRole("button", { name: "Examples" }).click();
  await page.locator("#drafts").getByRole("button", { name: "Maze" }).click();
  await expect(output(page)).toHaveText("3");
});

test("nothing typed is lost on a reload or a new visit, and a link holds it all", async ({ page, browser }) => {
  await openDraft(page, MAZE, "..\n..");
  await typeAtEnd(page, "spec", "# 미로 🧩");
  await page.reload();
  await expect(output(page)).toHaveText("2");
  expect(await textOf(page, "spec")).toBe(`${MAZE}# 미로 🧩`);
  const later = await page.context().newPage();
  await later.goto("");
  await expect(later.locator("#spec")).toContainText("미로");
  await later.close();

  await page.getByRole("button", { name: "Share" }).click();
  await expect(page).toHaveURL(/#draft=/);
  const stranger = await browser.newPage();
  await stranger.goto(page.url());
  await expect(output(stranger)).toHaveText("2");
  expect(await textOf(stranger, "spec")).toBe(`${MAZE}# 미로 🧩`);
  await stranger.goto(page.url().slice(0, -20));
  await expect(stranger.locator("#notice")).toContainText("cannot be opened");
  await stranger.close();
});

test("the text of a link stays text", async ({ page }) => {
  const markup = "<img/src=x/onerror=alert(1)>";
  const spec = `puzzle "${markup}"\ninput { grid of words }\ncells { '.' floor: pass; '${markup}' odd: block }
    goal g: count(odd) prints "${markup}"`;
  await openDraft(page, spec, `. ${markup}`);
  await expect(output(page)).toHaveText(markup);
  await expect(page.locator("#title")).toHaveText(markup);
  await expect(page.locator("#brushes")).toContainText(markup);
  await typeAtEnd(page, "grid", " <u>x");
  await expect(page.locator("#problems")).toContainText("<u>x");
  await page.getByRole("button", { name: "Examples" }).click();
  await expect(page.locator("#drafts")).toContainText(markup);
  await expect(page.locator("img[src=x], u")).toHaveCount(0);
});

test("mistakes in either text are underlined, with their hints", async ({ page }) => {
  await openDraft(page, MAZE, "..\n..");
  await typeAtEnd(page, "spec", 'goal g: 1 prints "🧩"; goal walls: count(wal)');
  await expect(page.locator("#spec .cm-lintRange-error")).toHaveText("wal");
  await page.locator("#spec .cm-lintRange-error").hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText("did you mean `wall`?");
  await expect(page.locator("#viewer")).toHaveClass(/is-stale/);
  await screenshot(page, "mistake");
  await press(page, "ArrowLeft", "l");
  await expect(page.locator("#problems li")).toHaveCount(0);

  await typeAtEnd(page, "grid", "\n.?");
  await expect(page.locator("#grid .cm-lintRange-error")).toHaveText("?");
  await expect(page.locator("#problems")).toContainText("grid, line 3");
});

test("words are completed and explained even in a spec with errors, and it can be formatted", async ({ page }) => {
  await openDraft(page, `# 🧩\n${MAZE}`, "..\n.#");
  await typeAtEnd(page, "spec", "goal   walls: count(wa");
  await expect(page.getByRole("option", { selected: true, name: "wall" })).toBeVisible();
  await screenshot(page, "completion");
  await page.getByRole("option", { name: "wall" }).click();
  await page.locator("#spec").getByText("distance").hover();
  await expect(page.locator(".cm-tooltip-hover code")).toHaveText("distance");
  await page.keyboard.type(")");
  await expect(output(page)).toHaveText("-1 1");
  await page.getByRole("button", { name: "Format" }).click();
  await expect.poll(() => textOf(page, "spec")).toContain("\ngoal walls: count(wall)");
});

test("cells are painted by dragging or by the keys, and that can be undone", async ({ page }) => {
  await openDraft(page, MAZE, "....\n....\n....");
  await page.getByRole("button", { name: "'#' wall" }).click();
  await page.mouse.move(...(await cellCentre(page, [3, 4], [2, 1])));
  await page.mouse.down();
  await page.mouse.move(...(await cellCentre(page, [3, 4], [2, 4])));
  await page.mouse.up();
  await expect(output(page)).toHaveText("-1");
  expect(await textOf(page, "grid")).toBe("....\n####\n....");

  await page.getByRole("button", { name: "'.' floor" }).press("Enter");
  await page.locator(".stage canvas").focus();
  await press(page, "ArrowDown", "ArrowDown", "Enter");
  await expect(output(page)).toHaveText("5");
  await press(page, "Control+z");
  await expect(output(page)).toHaveText("-1");
});

test("a board that breaks an expectation can still be painted", async ({ page }) => {
  await openDraft(page, bundled("reindeer-maze"), "S..");
  await expect(page.locator("#problems li")).toHaveCount(1);
  await expect(page.locator(".caption")).toHaveText("not solved");
  await page.getByRole("button", { name: "'E' target" }).click();
  await page.mouse.click(...(await cellCentre(page, [1, 3], [1, 3])));
  await expect(output(page)).toHaveText("2 3");
});

test("a step lights its line in the editor", async ({ page }) => {
  await openExample(page, "key-maze");
  await page.locator(".stage canvas").focus();
  await press(page, "Home");
  await expect(page.locator("#spec .acted")).toHaveText(["start at origin"]);
  await press(page, ".", ".", ".", ".");
  await expect(page.locator("#spec .acted")).toHaveText([/then keys \+= value/, "moves { all }"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await screenshot(page, "playground-dark");
});

test("a long search shows progress, leaves the page alive, and can be stopped", async ({ page }) => {
  await openDraft(page, bundled("queens").replace(/^goal peaceful.*$/m, ""), "19");
  await expect(page.locator("#status")).toHaveText(/Solving… .* s: .*\d+/);
  await expect(page.locator(".caption")).toHaveText("not solved");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("#status")).toHaveText(/Stopped after .* Unproven: /);
  await page.getByRole("button", { name: "Solve", exact: true }).click();
  await expect(page.locator("#status")).toContainText("Solving…");
  await page.locator("#grid .cm-content").fill("4");
  await expect(output(page)).toHaveText("2");
});

test("running out of memory is a message, and the next board is solved", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.03 }));
  const spec = `input { read n; grid n by n filled '.' }; register k: 0..n * n * n * n
    cells { '.' floor: pass then k += row; rim: block }; moves { all }; start at (1, 1); goal g: count(visited)`;
  await openDraft(page, spec, "60");
  await expect(page.locator("#problems")).toContainText("ran out of memory", { timeout: 60_000 });
  await page.locator("#grid .cm-content").fill("2");
  await expect(output(page)).toHaveText("4");
});

test("uniqueness is checked, and two solutions are both shown", async ({ page }) => {
  await openDraft(page, bundled("light-up"), "..\n..");
  await page.getByRole("button", { name: "Unique?" }).click();
  await expect(page.locator("#notes li").first()).toHaveText("solve: the solution is not unique");
  await expect(page.getByLabel("Goal").locator("option")).toHaveText([
    "solve: one solution",
    "solve: another solution",
  ]);
  await page.locator("#grid .cm-content").fill("...\n.4.\n...");
  await page.getByRole("button", { name: "Unique?" }).click();
  await expect(page.locator("#notes")).toHaveText("solve: the solution is unique");
});

test("what is forced is shown, and the rest is left open", async ({ page }) => {
  await openDraft(page, bundled("light-up"), ".1#..");
  await page.getByRole("button", { name: "Forced" }).click();
  await expect(output(page)).toHaveText("*1#??");
  await expect(page.locator(".caption")).toHaveText("solve: what is forced");
  await expect(page.locator(".legend")).toContainText("not forced: 2 cells");
  await screenshot(page, "forced");
});

test("a board is generated, and its picture is downloaded", async ({ page }) => {
  await openExample(page, "light-up");
  await page.getByRole("button", { name: "Generate…" }).click();
  await page.getByLabel("Rows").fill("5");
  await page.getByLabel("Columns").fill("6");
  await page.getByLabel("with exactly one solution").check();
  await page.getByRole("button", { name: "Generate", exact: true }).click();
  await expect(output(page)).toHaveText(/^(\S{6}\s+){5}$/);
  const grid = await textOf(page, "grid");
  expect(puzzler(["run", "light-up", "--unique"], grid).status).toBe(0);

  await expect(page.locator("#status")).toContainText("Proven");
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#download").click()]);
  const expected = test.info().outputPath("expected.svg");
  puzzler(["run", "light-up", "--svg", expected], grid);
  expect(readFileSync(await download.path(), "utf8")).toBe(readFileSync(expected, "utf8"));
});

test("Tab reaches every pane and is never trapped", async ({ page }) => {
  await openExample(page, "mirror-install");
  const panes = new Set<string | undefined>();
  for (let count = 0; count < 30; count++) {
    await press(page, "Tab");
    panes.add(await page.evaluate(() => document.activeElement?.closest(".pane")?.id));
  }
  expect([...panes].filter(Boolean)).toEqual(["spec-pane", "grid-pane", "answer-pane", "picture-pane"]);
});

test("nothing overflows the window at any width", async ({ page }) => {
  await openExample(page, "reindeer-maze");
  for (const width of [320, 761, 1101, 900]) {
    await page.setViewportSize({ width, height: 720 });
    const overflowing = (parts: Element[]) => parts.filter((part) => part.scrollWidth > part.clientWidth).length;
    expect(await page.locator("html, .pane").evaluateAll(overflowing), `at ${width}`).toBe(0);
  }
  await screenshot(page, "playground-narrow");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the picture comes first, and a finger paints it", async ({ page }) => {
    await openDraft(page, MAZE, "...\n...\n...");
    await page.getByRole("button", { name: "'#' wall" }).tap();
    await expect(output(page)).toHaveText("4");
    await swipe(page, [await cellCentre(page, [3, 3], [1, 2]), await cellCentre(page, [3, 3], [2, 2])]);
    await expect.poll(() => textOf(page, "grid")).toBe(".#.\n.#.\n...");
    await expect(page.locator(".step .quotes li").first()).toBeInViewport();
    await screenshot(page, "playground-phone");
  });
});
