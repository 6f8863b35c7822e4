// The tools for editors, keepers and composers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { HOSTILE, check, eventually, inBrowsers, lines, paste, press } from "./support.js";

const MORPHY = "White: Kc8 Ra1, pawn b6\nBlack: Ka8 Bb8, pawns a7 b7\n#2";

async function saved(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await download.path(), "utf8");
}

inBrowsers("a typed entry is repaired, and its solution is printed in German", async ({ open, site }) => {
  const page = await open(`${(await site.app()).url}/problem`);
  await paste(page, `Dear editor,\n\n${MORPHY.replace("Ra1", "Rb1")}\n1.Ra1-a6! bxa6 2.b7#`);
  await press(page, "Vary…");
  await page.getByLabel("Look for").selectOption("repair");
  await press(page, "Search");
  const first = page.locator("dialog .choices button").first();
  assert.equal(await lines(first), "wRb1→a1 | 1.Ra6!");
  await first.click();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  const card = await check(page);
  assert.equal(await card.locator(".badge").textContent(), "C+ sound");
  await card.getByText("As a magazine prints it").click();
  await card.getByLabel("Language").selectOption("de");
  await eventually(() => lines(card.locator(".magazine")), /1\.Ta6! Zugzwang \| 1\.\.\.Lh2, Lg3/);
});

inBrowsers("a job gives its sheets, its duplicates and a marked copy", async ({ open, site }) => {
  const record = (rook, stipulation) =>
    `---\nauthors: [${JSON.stringify(HOSTILE)}]\nalgebraic:\n  white: [Kc8, ${rook}, Pb6]\n` +
    `  black: [Ka8, Bb8, Pa7, Pb7]\nstipulation: '${stipulation}'\n`;
  site.write("a.olv", record("Ra1", "#2") + record("Rb1", "#2") + record("Ra1", "#2"));
  site.write("other.olv", record("Ra1", "#3"));
  const page = await open((await site.app()).url);
  await page.locator("input[multiple]").setInputFiles(site.path("a.olv"));
  await page.getByText("Sheets, duplicates and marks").click();
  const tools = page.locator("#tools");

  const sheet = () => saved(page, () => tools.getByRole("link", { name: "Sheet for printing" }).click());
  site.write("sheet.html", await sheet());
  const printed = await open(pathToFileURL(site.path("sheet.html")).href);
  await printed.getByRole("heading", { name: "Solutions" }).waitFor();
  assert.deepEqual(await printed.locator(".count").allTextContents(), ["(3+4) C+", "(3+4)", "(3+4) C+"]);
  assert.equal(await printed.locator(".who").first().textContent(), `1 ${HOSTILE}`);
  assert.match(await lines(printed.locator(".solutions section").last()), /2\.b7# \| Duplicate: the same as No\. 1$/);
  await tools.getByLabel("Anonymous").check();
  assert.doesNotMatch(await sheet(), /authors":|a\.olv/);

  await press(tools, "Find duplicates");
  await tools.getByText("Record 3 of a.olv: the same as record 1 of a.olv").waitFor();

  const input = tools.locator("input[type=file]");
  await tools.getByLabel("Add missing solutions").check();
  const copy = await saved(page, () => input.setInputFiles(site.path("a.olv")));
  assert.deepEqual(copy.match(/\[galley\] C.|^solution/gm), [
    "solution",
    "[galley] C+",
    "[galley] C-",
    "solution",
    "[galley] C+",
  ]);
  await tools.getByText("The copy is saved as a-marked.olv.").waitFor();
  await input.setInputFiles(site.path("other.olv"));
  await tools.getByText("is not as the job has checked it").waitFor();
});
