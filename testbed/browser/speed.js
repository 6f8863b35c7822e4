// Measures how soon the app shows a twomover's whole solution, and how soon a large report opens.
//
//     GALLEY_PROGRAMS=../../target/release node speed.js [ARCHIVE]
//
// The problems come from an Olive file, by default the example. No search is stored before it is timed.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BROWSERS, launch } from "./browsers.js";
import { Site } from "./programs.js";

const MOST_TWOMOVERS = 40;
const ENTRIES = 20_000;
const OPENINGS = 5;

const archive = readFileSync(process.argv[2] ?? join(import.meta.dirname, "../../examples/sampler.olv"), "utf8");
const records = archive.split(/^(?=---)/m).filter((record) => /^stipulation: ["']#2["']/m.test(record));

function summary(times) {
  const sorted = times.map(Math.round).sort((one, other) => one - other);
  return `median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms, of ${sorted.length}`;
}

/** Runs in the page. The time ends with the first frame that is painted after the play has come. */
async function timeCheck() {
  const card = () => document.querySelector(".result .card");
  const [earlier, started] = [card(), performance.now()];
  document.querySelector(".go .primary").click();
  const isWhole = () => card() && card() !== earlier && !/Looking for/.test(card().textContent);
  const frame = () => new Promise(requestAnimationFrame);
  while (!isWhole()) {
    if (document.querySelector(".place .mistake")) return undefined;
    await frame();
  }
  await frame();
  return performance.now() - started;
}

async function timeTwomovers(browser, site) {
  const page = await browser.newPage();
  await page.goto(`${(await site.app(undefined, [])).url}/problem`);
  const times = [];
  for (const record of records.slice(0, MOST_TWOMOVERS)) {
    await page.getByRole("button", { name: "Paste…" }).click();
    await page.getByLabel("The problem as text").fill(record);
    await page.getByRole("button", { name: "Read" }).click();
    await page.waitForTimeout(500);
    if (await page.getByRole("dialog").isVisible()) await page.keyboard.press("Escape");
    else times.push(await page.evaluate(timeCheck));
  }
  return summary(times.filter(Boolean));
}

/** Runs in a report from its start, and notes the first frame after one with cards, and after one with all entries. */
function watchOpening(entries) {
  const tests = {
    first: () => document.querySelector(".card"),
    all: () => document.querySelector(".filters")?.textContent.includes(`All ${entries}`),
  };
  window.opening = {};
  for (const [name, test] of Object.entries(tests)) {
    const look = () => requestAnimationFrame(test() ? () => (window.opening[name] = performance.now()) : look);
    look();
  }
}

async function timeReport(browser, file) {
  const times = [];
  while (times.length < OPENINGS) {
    const page = await browser.newPage();
    await page.addInitScript(watchOpening, ENTRIES);
    await page.goto(pathToFileURL(file).href);
    await page.waitForFunction(() => window.opening.all);
    times.push(await page.evaluate(() => window.opening));
    await page.close();
  }
  return `first cards ${summary(times.map((it) => it.first))}; all entries ${summary(times.map((it) => it.all))}`;
}

const reports = new Site();
const repeated = (texts) => Array.from({ length: ENTRIES }, (_, index) => texts[index % texts.length]).join("");
// With a move to spare most twomovers are unsound, and the report then holds the play after their keys.
const kinds = {
  "as they are": records,
  "as threemovers": records.map((it) => it.replace(/(stipulation: .)#2/, "$1#3")),
};
for (const [kind, texts] of Object.entries(kinds)) {
  reports.galley("verify", reports.write("many.olv", repeated(texts)), "--report", `${kind}.html`);
}
for (const name of BROWSERS) {
  const [browser, site] = [await launch(name), new Site()];
  console.log(`${name}: from Check to a twomover's whole solution: ${await timeTwomovers(browser, site)}`);
  await site.close();
  for (const kind of Object.keys(kinds)) {
    const file = reports.path(`${kind}.html`);
    const megabytes = Math.round(statSync(file).size / 1e6);
    console.log(`${name}: ${ENTRIES} twomovers ${kind}, ${megabytes} MB: ${await timeReport(browser, file)}`);
  }
  await browser.close();
}
await reports.close();
