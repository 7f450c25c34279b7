// A smoke test. Playwright drives only its own build of Firefox, so Puppeteer drives the system's.

import { launch } from "puppeteer-core";
import { installed } from "../playwright.config";
import { expect, gridPath, screenshotPath, test, writePage } from "./support";

test("the playground and the page work in Firefox", async ({ baseURL }) => {
  const executablePath = installed("FIREFOX", "firefox", "firefox-esr");
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1440, height: 860 } });
  try {
    const [page, errors] = [await browser.newPage(), [] as unknown[]];
    page.on("pageerror", (error) => errors.push(error));
    const text = (selector: string) =>
      expect.poll(() => page.$eval(selector, (part) => part.textContent?.trim()).catch(String));

    await page.goto(baseURL ?? "");
    await text(".caption").toBe("mirrors = 4");
    await page.screenshot({ path: screenshotPath("firefox") });
    await page.focus("#spec .cm-content");
    await page.keyboard.type("goal doors: maximize count(door) ");
    await text("#output").toBe("2\n4");

    await page.goto(writePage(["mirror-install", gridPath("mirror-install")]));
    await text(".position").toBe("step 14 of 14");
    await page.keyboard.press("Home");
    await page.keyboard.press(".");
    await text("#spec .acted").toBe("'#' door:  pass");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
