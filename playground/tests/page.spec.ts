// The page of `puzzler run --html`, and so the viewer.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import {
  cellCentre,
  drawing,
  expect,
  gridPath,
  openPage,
  PHONE,
  press,
  scratchFile,
  screenshot,
  swipe,
  test,
} from "./support";

const openBundled = (page: Page, name: string, grid?: string) => openPage(page, [name, gridPath(name, grid)]);

/** What is said of each step, and the lines of the listing that light up for it. */
async function everyStep(page: Page) {
  const last = Number(await page.locator(".transport input").getAttribute("max"));
  const steps = [];
  for (let step = 0; step <= last; step++) {
    await press(page, step === 0 ? "Home" : ".");
    await expect(page.locator(".step h3")).toHaveText(`Step ${step}`);
    const lines = await page.locator("#spec .acted").allTextContents();
    const said = await page.locator(".step .facts li").first().textContent();
    steps.push({ said, lines: lines.map((line) => line.trim().replaceAll(/\s+/g, " ")) });
  }
  return steps;
}

test("every step of a route lights the lines that made it", async ({ page }) => {
  await openBundled(page, "mirror-install");
  const [floor, mount] = ["'.' floor: pass", "'!' mount: choose pass | slash price 1 | backslash price 1"];
  const steps = await everyStep(page);
  expect(steps.map(({ lines }) => lines)).toEqual([
    ["start at first door heading all"],
    ["'#' door: pass"],
    ...[mount, floor, floor, mount, floor, floor, floor, mount, floor, floor, floor, mount].map((line) => [line]),
    [floor, "finish at last door"],
  ]);
  expect(steps.at(-1)?.said).toBe("The traveller arrives at (8, 2), heading down: cost 14, price 4");
});

test("a step lights the rule of the cell that it enters, and names its keys", async ({ page }) => {
  await openBundled(page, "key-maze");
  const steps = await everyStep(page);
  const entering = (cell: string) => steps.find(({ said }) => said?.includes(cell));
  expect(entering("(1, 1)")?.lines).toEqual(["'a'..'f' key: pass then keys += value", "moves { all }"]);
  expect(entering("(3, 4)")?.lines).toEqual(["'A'..'F' door: pass if value in keys", "moves { all }"]);
  expect(steps.at(-1)?.said).toContain("keys = {a, b}");
  await page.mouse.move(...(await cellCentre(page, [5, 7], [4, 5])));
  await expect(page.locator(".cell h3")).toHaveText("(4, 5) 'B' door");
  await screenshot(page, "page");
});

test("a jump lands, and lights its row", async ({ page }) => {
  const spec = `input { grid of chars }; cells { '.' a: pass }; start at (1, 1) heading right; goal g: distance
    finish at (3, 4); moves {
    straight
    jump (2, 2)
    }`;
  await openPage(page, [scratchFile("jump.puz", spec)], "....\n....\n....");
  const jump = (await everyStep(page)).find(({ said }) => said?.includes("lands"));
  expect(jump?.lines).toContain("jump (2, 2)");
});

test("chosen numbers are written in their cells", async ({ page }) => {
  const spec = `input { grid of chars }; cells { '.' a: pass }; choose n: 1..9; require all(n == 2 * col); goal g: find`;
  await page.addInitScript(() => {
    const written: string[] = [];
    Object.assign(window, { written });
    CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
  });
  await openPage(page, [scratchFile("chosen.puz", spec)], "...");
  expect(await page.evaluate("written")).toEqual(expect.arrayContaining(["2", "4", "6"]));
  await press(page, "ArrowRight", "ArrowRight");
  await expect(page.locator(".cell h3")).toHaveText("(1, 2) '.' a · n = 4");
});

test("of two rows for one move, the cheaper one is lit", async ({ page }) => {
  const spec = `input { grid of chars }; cells { '.' a: pass }; start at (1, 1) heading right; goal g: distance
    finish at (1, 2); moves {
    right cost 5
    right cost 2
    }`;
  await openPage(page, [scratchFile("two.puz", spec)], "..");
  await expect(page.locator(".step .quotes li").first()).toHaveText("4right cost 2");
});

test("the last step is described, and Back returns to the goal that was chosen", async ({ page }) => {
  await openBundled(page, "reindeer-maze");
  await expect(page.locator(".step")).toContainText("cost 2010");
  await page.getByLabel("Goal").selectOption({ index: 1 });
  await expect(page.locator(".caption")).toContainText("part2");
  const shown = await drawing(page);
  await page.goto("about:blank");
  await page.goBack();
  await expect(page.locator(".caption")).toContainText("part2");
  expect(await drawing(page)).toBe(shown);
  await press(page, "Home");
  await expect(page.locator(".step h3")).toHaveText("Step 0");
});

test("a cell's first arrival is its cheapest", async ({ page }) => {
  await openBundled(page, "ice-slide", "slides-past");
  await expect(page.locator(".caption")).toHaveText("pushes = -1");
  for (const [cell, cost] of [
    [[1, 3], 0],
    [[3, 3], 1],
  ] as const) {
    await page.mouse.move(...(await cellCentre(page, [3, 3], [...cell])));
    await expect(page.locator(".cell h3")).toContainText(`(${cell.join(", ")})`);
    await expect(page.locator(".cell .facts li").first()).toContainText(`cost ${cost}`);
  }
});

test("a traveller with no route can be played, and shows the rule that stops it", async ({ page }) => {
  await openBundled(page, "key-maze", "no-key");
  await expect(page.locator(".caption")).toHaveText("escape = -1");
  await expect(page.locator(".position")).toHaveText("step 1 of 1");
  await press(page, "ArrowRight", "ArrowRight");
  await expect(page.locator(".cell h3")).toHaveText("(1, 2) '.' floor · visited");
  await expect(page.locator(".cell .facts")).toContainText("cost 1, keys = {}");
  await press(page, "ArrowRight");
  await expect(page.locator(".cell .facts")).toHaveText("The traveller never gets here.");
  await expect(page.locator("#spec .declared")).toContainText("pass if value in keys");
});

test("a cell that is clicked stays beside the step, and its arrivals can be followed", async ({ page }) => {
  await openBundled(page, "mirror-install");
  await page.mouse.click(...(await cellCentre(page, [8, 8], [2, 6])));
  await page.locator(".cell .facts button").click();
  await expect(page.locator(".step h3")).toHaveText("Step 4");
  await expect(page.locator(".cell h3")).toHaveText("(2, 6) backslash on mount · price 1");
  await press(page, "Escape");
  await expect(page.locator(".cell h3")).toHaveCount(0);
});

test("after a click the keys are still the viewer's, and after Tab they are the control's", async ({ page }) => {
  await openBundled(page, "reindeer-maze");
  await page.getByLabel("One step back").click();
  await press(page, "Home", "Space");
  await expect(page.locator(".play")).toHaveText("Pause");
  await expect(page.locator(".position")).toHaveText("step 12 of 12");
  await page.getByLabel("Speed").click();
  await press(page, "Escape", "Home");
  await expect(page.locator(".position")).toHaveText("step 0 of 12");
  await expect(page.getByLabel("Speed")).toHaveValue("1");

  await press(page, "Tab", "Tab", "Tab");
  await expect(page.getByLabel("One step on")).toBeFocused();
  await press(page, "Space");
  await expect(page.locator(".position")).toHaveText("step 1 of 12");
});

test("the zoom outlasts a change of goal, and the board cannot be panned away", async ({ page }) => {
  await openBundled(page, "reindeer-maze");
  const fitted = await drawing(page);
  await press(page, "+", "+", ...Array(30).fill("Shift+ArrowRight"));
  const near = await drawing(page);
  expect(near).not.toBe(fitted);
  await press(page, "g");
  await expect(page.locator(".caption")).toContainText("part2");
  await press(page, "g");
  await expect(page.locator(".caption")).toContainText("part1");
  expect(await drawing(page)).toBe(near);
  await page.locator(".stage canvas").hover();
  await expect(page.locator(".cell h3")).toContainText("(4, ");
  await page.mouse.move(0, 0);
  await press(page, "0");
  expect(await drawing(page)).toBe(fitted);
});

test("a menu tells files apart by what differs", async ({ page }) => {
  const folder = test.info().outputPath("a-folder-with-a-very-long-name");
  mkdirSync(folder);
  const files = ["one.txt", "two.txt"].map((name) => path.join(folder, name));
  for (const file of files) writeFileSync(file, "S.E\n");
  await openPage(page, ["reindeer-maze", ...files]);
  await expect(page.getByLabel("Case").locator("option")).toHaveText(["one.txt", "two.txt"]);
  await expect(page.getByLabel("Goal").locator("option")).toHaveText(["part1 = 2", "part2 = 3"]);
});

test("text stays text, and the light plays before the traveller", async ({ page }) => {
  const title = "</script><script>document.title = 1</script>";
  const spec = `puzzle "${title}"
input { read t; cases t { read rows, cols; grid rows by cols of words } }
register coins: 0..2
cells {
  '.' floor: pass
  '<b>' bank: pass then coins += 1
  'M' mirror: { right -> down }
  'L' lamp: emit up
}
start at (1, 1) heading right
goal walk: distance
goal glow: count(lit)`;
  await openPage(page, [scratchFile("marked.puz", spec)], "2\n3 3\n. <b> M\n. . .\nL . .\n1 2\n. L\n");
  await expect(page).toHaveTitle(title);
  const steps = await everyStep(page);
  expect(steps[0]).toEqual({ said: "Light is emitted at (3, 1), heading up", lines: ["'L' lamp: emit up"] });
  expect(steps[7]).toEqual({
    said: "The traveller arrives at (2, 3), heading down: cost 3, coins = 1",
    lines: ["'M' mirror: { right -> down }"],
  });
  expect(steps.filter(({ lines }) => lines.length === 0)).toEqual([]);
  await expect(page.locator("b")).toHaveCount(0);
  for (const [key, caption] of [
    ["g", "glow = 3"],
    ["]", "glow = 1"],
    ["g", "walk = 2"],
    ["[", "walk = 5"],
  ]) {
    await press(page, key);
    await expect(page.locator(".caption")).toHaveText(caption);
  }
  const light = await drawing(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => drawing(page)).not.toBe(light);
  await screenshot(page, "page-dark");
});

test("a large board is drawn from afar and from near", async ({ page }) => {
  const spec = `input { grid of chars }; cells { '.' floor: pass; '/' mirror: slash; 'L' lamp: emit all }
    goal glow: count(lamp and lit)`;
  const cell = (at: number) => (at % 601 === 600 ? "\n" : at % 100_003 === 50_000 ? "L" : at % 97 === 0 ? "/" : ".");
  await openPage(
    page,
    [scratchFile("large.puz", spec)],
    Array.from({ length: 600 * 601 }, (_, at) => cell(at)).join(""),
  );
  const whole = await drawing(page);
  await screenshot(page, "page-large");
  await press(page, ...Array(8).fill("+"));
  expect(await drawing(page)).not.toBe(whole);
});

test("no control is covered or cut off at any width", async ({ page }) => {
  await openBundled(page, "reindeer-maze");
  for (const width of [320, 500, 761, 790, 830, 1000]) {
    await page.setViewportSize({ width, height: 720 });
    const isCovered = (controls: Element[]) => {
      return controls.filter((control) => {
        const { right, top, width, height } = control.getBoundingClientRect();
        return width > 0 && document.elementFromPoint(right - 4, top + height / 2) !== control;
      }).length;
    };
    expect(await page.locator("button, select, input").evaluateAll(isCovered), `at ${width}`).toBe(0);
  }
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the board, the step and its line are all in sight", async ({ page }) => {
    await openBundled(page, "key-maze");
    for (const part of [".stage", ".step .facts li", ".step .quotes li", ".transport input"]) {
      await expect(page.locator(part).first()).toBeInViewport({ ratio: 1 });
    }
    expect((await page.locator(".transport input").boundingBox())?.width).toBeGreaterThan(300);
    const door = await cellCentre(page, [5, 7], [3, 4]);
    await page.touchscreen.tap(...door);
    await expect(page.locator(".cell h3")).toHaveText("(3, 4) 'A' door");
    await screenshot(page, "page-phone");
    await page.getByLabel("Let go of the cell").tap();
    await expect(page.locator(".cell")).toBeHidden();
  });

  test("a swipe leaves a fitted board where it is, and a pinch zooms", async ({ page }) => {
    await openBundled(page, "key-maze");
    const fitted = await drawing(page);
    await swipe(page, [
      [300, 200],
      [30, 200],
    ]);
    expect(await drawing(page)).toBe(fitted);
    await swipe(
      page,
      [
        [170, 200],
        [90, 200],
      ],
      [
        [220, 200],
        [300, 200],
      ],
    );
    expect(await drawing(page)).not.toBe(fitted);
  });
});
