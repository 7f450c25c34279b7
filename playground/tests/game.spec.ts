// Puzzles with actions: played back on the page, and played by hand in the playground.

import type { Page } from "@playwright/test";
import {
  cellCentre,
  drawing,
  expect,
  openDraft,
  openPage,
  PHONE,
  press,
  scratchFile,
  screenshot,
  swipe,
  test,
} from "./support";

const BOXES = `input { grid of chars }
thing player, box
cells { '#' wall: block; '-' floor: pass; '$' floor: holds box; '@' floor: holds player; '.' target: pass }
action walk: player empty -> empty player
action push: player box empty -> empty player box
finish if all(box: target)
goal moves: distance else -1`;
const ROOM = "#######\n#@-$.-#\n#-----#\n#######";

const CARS = `input { grid of chars }
thing car
cells { '.' road: pass; 'A'..'Z' road: holds joined car[value] }
action drive: car[a] car[a] empty+ -> empty+ car car
finish if any(car[1]: col == cols)
goal moves: distance else -1`;

const caption = (page: Page) => page.locator(".caption");

async function begin(page: Page, spec: string, grid: string) {
  await openDraft(page, spec, grid);
  await expect(page.locator("#status")).toContainText("Proven");
  await page.getByRole("button", { name: "Try it" }).click();
  await expect(caption(page)).toHaveText("Your move");
}

test("the page moves the things, and lights the rule that fired", async ({ page }) => {
  await openPage(page, [scratchFile("boxes.puz", BOXES)], ROOM);
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Home");
  await expect(page.locator(".cell h3")).toHaveText("(2, 4) floor · box");
  const first = await drawing(page);
  await press(page, ".");
  await expect(page.locator("#spec .acted")).toHaveText([/^action walk/]);
  await press(page, ".");
  await expect(page.locator("#spec .acted")).toHaveText([/^action push/]);
  await expect(page.locator(".step .facts li")).toHaveText("push (2, 3) right: cost 2");
  await expect(page.locator(".cell h3")).toHaveText("(2, 4) floor · player");
  await screenshot(page, "page-things");
  await press(page, "Home");
  expect(await drawing(page)).toBe(first);
});

test("a puzzle is played with the keys, undone, and solved from where it stands", async ({ page }) => {
  await begin(page, BOXES, ROOM);
  await press(page, "ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight");
  await expect(caption(page)).toHaveText("3 moves");
  await press(page, "ArrowRight", "z");
  await page.getByRole("button", { name: "Solve from here" }).click();
  await expect(caption(page)).toHaveText("Finished in 6 moves");
  await page.getByRole("button", { name: "Restart" }).click();
  await expect(caption(page)).toHaveText("Your move");
  await press(page, "ArrowRight", "ArrowRight");
  await expect(caption(page)).toHaveText("Finished in 2 moves");

  await page.getByRole("button", { name: "Restart" }).click();
  await press(page, "ArrowDown", ...Array(3).fill("ArrowRight"), "ArrowUp", "ArrowLeft", "ArrowLeft");
  await page.getByRole("button", { name: "Solve from here" }).click();
  await expect(caption(page)).toHaveText("No way to finish after 7 moves");
  await page.getByRole("button", { name: "Stop playing" }).click();
  await expect(caption(page)).toHaveText("moves = 2");
});

test("any move can be taken from the list", async ({ page }) => {
  await begin(page, CARS, "AA..\nBB..");
  await press(page, "ArrowRight");
  await expect(page.locator("#notice")).toContainText("Several things");
  await page.getByRole("button", { name: "Moves" }).click();
  await page.getByRole("button", { name: "drive (1, 1) right 2" }).click();
  await expect(caption(page)).toHaveText("Finished in 1 move");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a swipe moves the thing that it starts on", async ({ page }) => {
    await begin(page, CARS, "AA.C\nBB.C\n....\n....");
    const from = async (cell: number[], right: number) => {
      const [x, y] = await cellCentre(page, [4, 4], cell);
      await swipe(page, [
        [x, y],
        [x + right, y],
      ]);
    };
    await from([2, 1], 60);
    await expect(page.locator(".step .facts li")).toHaveText("drive (2, 1) right 1: cost 1");
    await screenshot(page, "game-phone");
  });
});
