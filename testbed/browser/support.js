// What the tests share.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, launch } from "./browsers.js";
import { Site } from "./programs.js";

export const HOSTILE = `</script><script>window.hit=1</script><img src=x onerror="window.hit=1">`;
export const MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7";
export const COOKED = "4K3/4N3/2Q1p3/7k/8/8/8/2R5";
/** No test outlasts its search. */
export const ENDLESS = "Begin InitialGameArray Stip #20 End";
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

export const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
export const table = (...rows) => ["id,fen,stip,author,solution,status", ...rows].join("\n");

/** The limit only turns a hang into a failure. */
const PATIENCE_MS = 90_000;
const running = {};
after(() => Promise.all(Object.values(running).map(async (browser) => (await browser).close())));

export function siteFor(t) {
  const site = new Site();
  t.after(() => site.close());
  return site;
}

/**
 * Runs a test in each browser. Its `open` makes a page in a profile of its own. The test fails if a page has an
 * error, runs a user's text, or asks for anything from elsewhere.
 */
export function inBrowsers(name, body) {
  for (const browserName of BROWSERS) {
    test(`${name} (${browserName})`, async (t) => {
      const browser = await (running[browserName] ??= launch(browserName));
      const [pages, faults] = [[], []];
      const open = async (url, options = {}) => {
        const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
        context.setDefaultTimeout(PATIENCE_MS);
        const page = await context.newPage();
        // Firefox counts it as an error when it has kept one site from reading another.
        page.on("pageerror", (error) => /Cross-Origin Request Blocked/.test(error) || faults.push(error));
        page.on("request", (asked) => /^(file|data):|\/\/127\.0\.0\.1:/.test(asked.url()) || faults.push(asked.url()));
        pages.push(page);
        await page.goto(url);
        return page;
      };
      try {
        await body({ open, site: siteFor(t), browserName, t });
        for (const page of pages) assert.equal(await page.evaluate(() => window.hit), undefined);
        assert.deepEqual(faults, []);
      } finally {
        await Promise.all(pages.map((page) => page.context().close()));
      }
    });
  }
}

/** Waits until `read` gives a value that equals or matches the wanted one. */
export async function eventually(read, wanted) {
  for (const started = Date.now(); ; await new Promise((resume) => setTimeout(resume, 50))) {
    try {
      return (wanted instanceof RegExp ? assert.match : assert.deepEqual)(await read(), wanted);
    } catch (error) {
      if (Date.now() - started > PATIENCE_MS) throw error;
    }
  }
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth);

/** The position on a card's board, in words. */
export const shown = (card) => card.locator(".stage .board").getAttribute("aria-label");

/** The text of an element as it is laid out, with a bar for each line break. */
export const lines = async (locator) =>
  (await locator.innerText())
    .trim()
    .replace(/ +/g, " ")
    .replace(/\s*\n\s*/g, " | ");

/** Puts a problem into the editor. */
export async function paste(page, text) {
  await press(page, "Paste…");
  await page.getByLabel("The problem as text").fill(text);
  await press(page, "Read");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** Presses Check, and returns the card once it has all its play. */
export async function check(page) {
  const earlier = await page.$(".result .card");
  await press(page, "Check");
  await earlier?.waitForElementState("hidden");
  const card = page.locator(".result .card");
  await card.waitFor();
  await eventually(() => card.getByText("Looking for").count(), 0);
  return card;
}
