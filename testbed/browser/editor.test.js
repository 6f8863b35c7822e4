// Setting a problem up, checking it, and reading its solution.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as support from "./support.js";

const { COOKED, ENDLESS, HOSTILE, MORPHY, PHONE, check, eventually, inBrowsers, lines, paste, press, shown } = support;

const MORPHY_IN_WORDS =
  "black king on a8, black bishop on b8, white king on c8, black pawn on a7, black pawn on b7, white pawn on b6, " +
  "white rook on a1";

async function openEditor({ open, site }, options) {
  return open(`${(await site.app()).url}/problem`, options);
}

const position = (page) => page.locator(".editable").getAttribute("data-position");
const verdict = (page) => page.locator(".result .badge").textContent();

/** The middle of a square. The board is drawn anew at each change, so it is measured in the page. */
function middle(page, square) {
  return page.evaluate((square) => {
    document.querySelector(".editable").scrollIntoView({ block: "nearest" });
    const { x, y, width } = document.querySelector(`[data-square="${square}"]`).getBoundingClientRect();
    return [x + width / 2, y + width / 2].map(Math.round);
  }, square);
}

async function click(page, ...squares) {
  for (const square of squares) await page.mouse.click(...(await middle(page, square)));
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

async function choose(page, opener, search, name) {
  await press(page, opener);
  await page.getByRole("searchbox").fill(search);
  await page.getByRole("dialog").getByText(name, { exact: true }).click();
}

inBrowsers("a problem is set up by mouse, and its whole solution is played", async (test) => {
  const page = await openEditor(test);
  const units = { "White king": "c8", "White pawn": "b6", "Black king": "a8", "Black pawn": "a7 b7 h4 h4 g5" };
  for (const [piece, squares] of Object.entries(units)) {
    await press(page, piece);
    await click(page, ...squares.split(" "));
  }
  for (const [piece, square] of [
    ["White rook", "d1"],
    ["Black bishop", "b8"],
  ]) {
    const { x, y } = await page.getByRole("button", { name: piece }).boundingBox();
    await drag(page, [Math.round(x) + 20, Math.round(y) + 20], await middle(page, square));
  }
  await drag(page, await middle(page, "d1"), await middle(page, "a1"));
  await drag(page, await middle(page, "g5"), [900, 700]);
  assert.equal(await position(page), MORPHY_IN_WORDS);

  const card = await check(page);
  assert.equal(await verdict(page), "C+ sound");
  const phases = await Promise.all((await card.locator(".phase").all()).map(lines));
  const bishop = "1…Bh2, Bg3, Bf4, Be5, Bd6, Bc7 2.Rxa7#";
  assert.deepEqual(phases, [
    `SOLUTION | 1.Ra6! zugzwang | ${bishop} | 1…bxa6 2.b7#`,
    `SET PLAY | ${bishop}`,
    `TRIES | 1.Ra5? zugzwang | ${bishop} | but 1…a6! | 1.Rxa7+? but 1…Bxa7!`,
  ]);
  const solution = card.locator(".phase").first();
  await press(solution, "Be5");
  await press(solution, "2.Rxa7#");
  assert.match(await shown(card), /white rook on a7, black pawn on b7, white pawn on b6, black bishop on e5$/);
  await page.keyboard.press("ArrowLeft");
  assert.match(await shown(card), /white rook on a6.*black bishop on e5$/);
  await press(card, "1…a6!");
  assert.match(await shown(card), /black pawn on a6, white pawn on b6, white rook on a5$/);
  await press(card, "Diagram");
  assert.equal(await shown(card), MORPHY_IN_WORDS);
});

inBrowsers("a problem is set up and checked by the keyboard alone", async (test) => {
  const page = await openEditor(test);
  while (!(await page.evaluate(() => document.activeElement.matches(".editable")))) await page.keyboard.press("Tab");
  const keys = "k > > v v Shift+K < q Delete v v v v v > Shift+R Enter > > Enter Tab";
  const arrows = { ">": "ArrowRight", "<": "ArrowLeft", v: "ArrowDown" };
  for (const key of keys.split(" ")) await page.keyboard.press(arrows[key] ?? key);
  assert.equal(await position(page), "black king on a8, white king on c6, white rook on e1");
  await page.keyboard.press("Control+z");
  assert.match(await position(page), /rook on c1/);
  await page.keyboard.press("Control+y");
  await page.getByLabel("Stipulation").fill("h#2");
  await page.keyboard.press("Enter");
  assert.equal(await verdict(page), "C- cooked");
});

inBrowsers("a problem is set up by touch on a phone", async (test) => {
  const page = await openEditor(test, PHONE);
  // Playwright cannot touch an ordinary Firefox, so there the mouse stands in for a finger.
  const touch = (x, y) => (test.browserName === "firefox" ? page.mouse.click(x, y) : page.touchscreen.tap(x, y));
  const tap = async (square) => touch(...(await middle(page, square)));
  const tapButton = (scope, name) =>
    scope.getByRole("button", { name, exact: true })[test.browserName === "firefox" ? "click" : "tap"]();
  for (const [tool, squares] of [
    ["White king", "b6"],
    ["White rook", "g1 e4"],
    ["Black king", "a8"],
    ["Erase", "e4"],
    ["Move", "g1 h1"],
  ]) {
    await tapButton(page, tool);
    for (const square of squares.split(" ")) await tap(square);
  }
  assert.equal(await position(page), "black king on a8, white king on b6, white rook on h1");
  await page.getByLabel("Stipulation").fill("#1");
  const card = await check(page);
  await tapButton(card, "1.Rh8#!");
  assert.match(await shown(card), /white rook on h8/);
  assert.ok(await support.fitsWidth(page));
});

inBrowsers("fairy units, conditions, options, twins and the intention are chosen from lists", async (test) => {
  const page = await openEditor(test);
  await paste(page, "Begin Pieces White Kb6 Rh1 Black Ka8 Stip #1 End");
  await press(page, "Neutral");
  await press(page, "Neutral pawn");
  await choose(page, "Fairy piece…", "grassh", "Grasshopper (G)");
  await choose(page, "Attribute…", "patrol", "Patrol");
  await click(page, "c3");
  assert.match(await position(page), /neutral patrol grasshopper on c3/);

  await press(page, "Add a condition…");
  await page.getByRole("searchbox").fill("loch");
  assert.match(await page.getByRole("dialog").locator(".choices button").first().textContent(), /^HoleNo unit stops/);
  await page.keyboard.press("Enter");
  await click(page, "d4", "e5");
  await page.locator(".editable .hole").first().waitFor();
  await choose(page, "Add a condition…", "reborn on its home square", "Circe");
  await page.getByText("Varieties").click();
  await press(page, "RexInclusive");
  await press(page, "Remove condition 2");
  await choose(page, "Add an option…", "castling", "No castling");
  await page.getByLabel("option 1", { exact: true }).fill("NoCastling h1");
  await choose(page, "Add a twin…", "move", "Move a unit");
  await click(page, "h1", "g2");
  await page.getByText("Intended solution, composer").click();
  await page.getByLabel("Intended solution", { exact: true }).fill("a) 1.Rh8# b) 1.Rg8#");
  await page.getByLabel("Composers").fill(HOSTILE);

  const card = await check(page);
  assert.equal(await verdict(page), "C+ sound");
  assert.equal(await card.locator(".who").textContent(), HOSTILE.replace(/\s*&\s*/g, "; "));
  assert.match(await lines(card.locator("figcaption")), /Hole d4 e5 \| b\) wRh1→g2 .*Grasshopper.*Neutral.*Patrol: c3/);
  await press(card, "1.Rg8#!");
  assert.match(await shown(card), /white rook on g8/);
  await page.getByLabel("Intended solution", { exact: true }).fill("");
  await page.getByLabel("Number of solutions").fill("3");
  await check(page);
  assert.equal(await verdict(page), "C- intention-fails");
});

inBrowsers("a problem is pasted in every format", async (test) => {
  const page = await openEditor(test);
  const samples = join(import.meta.dirname, "../../archive/samples");
  for (const name of readdirSync(samples)) {
    await press(page, "New");
    await press(page, "Paste…");
    await page.getByLabel("The problem as text").fill(readFileSync(join(samples, name), "utf8"));
    await press(page, "Read");
    const choice = page.locator("dialog .choices button:not(.mistake)").first();
    await eventually(async () => ((await choice.count()) && (await choice.click()), position(page)), /king/);
  }
  await page.getByLabel("Stipulation").fill("s#3");
  await paste(page, `${MORPHY} w - - 0 1`);
  assert.equal(await position(page), MORPHY_IN_WORDS);
  await page.getByText("The text has no stipulation, so it is s#3.").waitFor();
});

inBrowsers("a mistake is shown at its place, and a reload loses nothing", async (test) => {
  const page = await openEditor(test);
  await paste(page, `Begin Forsyth ${MORPHY} Stip #2 Cond Circe Madrasi Twin Move a1 a2 End`);
  const mistakeAt = (label) =>
    page.locator(".place", { has: page.getByLabel(label, { exact: true }) }).locator(".mistake");
  for (const [label, wrong, cause] of [
    ["Stipulation", "h#", /h#/],
    ["condition 2", "Madrassi", /Madrasi/],
    ["twin 1", "Move h4 h5", /no unit on h4/],
  ]) {
    const field = page.getByLabel(label, { exact: true });
    const right = await field.inputValue();
    await field.fill(wrong);
    await press(page, "Check");
    await eventually(() => mistakeAt(label).textContent(), cause);
    await page.reload();
    assert.equal(await field.inputValue(), wrong);
    await field.fill(right);
    await eventually(() => page.locator(".place .mistake").count(), 0);
  }
  await press(page, "Erase");
  await click(page, "a8");
  await page.locator(".setup .mistake", { hasText: "Black has no king" }).waitFor();

  const faulty = "Begin\nPieces White Ka1 Black Kh8\nCondition Circ3\nStip #2 End";
  const box = page.getByLabel("The problem as text");
  await press(page, "Paste…");
  await box.fill(faulty);
  await press(page, "Read");
  await page.getByRole("button", { name: /^Line 3: .*Circ3/ }).waitFor();
  assert.equal(await box.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)), "Condition Circ3");
  await page.reload();
  await press(page, "Paste…");
  assert.equal(await box.inputValue(), faulty);
  assert.equal(await position(page), MORPHY_IN_WORDS.replace("black king on a8, ", ""));
});

inBrowsers("a cook is played and mended, and earlier versions come back", async (test) => {
  const page = await openEditor(test);
  await paste(page, `fen,stip,solution\n${COOKED},#2,1.Qg2!`);
  const card = await check(page);
  assert.equal(await lines(card.locator(".phase").first()), "COOK | 1.Rg1! threat 2.Qh1#");
  await press(card, "2.Qh1#");
  assert.match(await shown(card), /white rook on g1, white queen on h1$/);

  await click(page, "c1", "c2");
  await page.getByText("The problem has changed.").waitFor();
  await page.getByLabel("Check after every change").check();
  await click(page, "c2", "c3");
  await eventually(() => shown(card), /white rook on c3/);
  assert.ok(await page.getByText("The problem has changed.").isHidden());

  await page.getByLabel("Check after every change").uncheck();
  await page.reload();
  assert.match(await shown(card), /white rook on c3/);
  await page.locator(".version", { hasText: "C- cooked" }).last().click();
  assert.match(await position(page), /white rook on c1/);
});

inBrowsers("the problem is copied as a link, a FEN, Popeye's text and an Olive record", async (test) => {
  const { open, site } = test;
  const page = await openEditor(test);
  const original = `Begin\nAuthor Müller #1 100%\nForsyth ${MORPHY} Stip #2 Cond Circe Twin Move a1 a2 End`;
  await paste(page, original);
  await press(page, "Copy…");
  const text = (name) => page.getByRole("textbox", { name }).inputValue();
  assert.equal(await text("FEN"), `${MORPHY} w - - 0 1`);
  const files = [original, await text("Popeye's text"), await text("Olive record")];
  site.galley("verify", ...files.map((it, index) => site.write(`${index}.txt`, it)), "--report", "copies.jsonl");
  const report = readFileSync(site.path("copies.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  assert.equal(new Set(report.map((line) => `${line.problem} ${line.authors}`)).size, 1);
  await press(page, "Copy Link");
  await page.getByText(/^Copied.|^Press Ctrl/).waitFor();

  const link = await text("Link");
  const other = await open(link);
  assert.equal(await position(other), MORPHY_IN_WORDS);
  await press(other, "Copy…");
  assert.equal(await other.getByRole("textbox", { name: "Popeye's text" }).inputValue(), files[1]);
  assert.equal(await other.locator(".result .card").count(), 0);
  await other.keyboard.press("Escape");
  await press(other, "New");
  await paste(other, link);
  assert.equal(await position(other), MORPHY_IN_WORDS);
  const cut = await open(link.slice(0, link.indexOf("&conditions")));
  await cut.getByText("The link is damaged or cut short").waitFor();
  assert.equal(await position(cut), "an empty board");
});

inBrowsers(
  "a check shows its progress, stops, and carries on, also after the app was closed",
  async ({ open, site }) => {
    const app = await site.app();
    const page = await open(`${app.url}/problem`);
    await paste(page, ENDLESS);
    await press(page, "Check");
    await page.getByText(/^Complete up to length/).waitFor();
    // A slip must not end the search.
    await page.getByLabel("Stipulation").fill("#20y");
    await press(page, "Check");
    await page.locator(".stipulation .mistake").waitFor();
    await page.getByLabel("Stipulation").fill("#20");
    await press(page, "Stop");
    await page.getByText("it was stopped").waitFor();
    assert.equal(await verdict(page), "C? incomplete");
    const searched = async (job) =>
      JSON.parse(await (await fetch(`${app.url}/jobs/${job}/report.jsonl`)).text()).seconds;
    const first = await searched(1);

    await press(page, "Carry on");
    await page.getByText(/^Complete up to length/).waitFor();
    await Promise.all([once(app.child, "exit"), press(page, "Quit")]);
    assert.equal(app.child.exitCode, 0);
    await page.getByText("Galley has quit").waitFor();
    await site.app(app.url);
    const later = await page.context().newPage();
    await page.goto("about:blank");
    await later.goto(`${app.url}/problem`);
    await later.getByText(/^Complete up to length/).waitFor();
    // The stored progress is shown at once, so only a change in it shows that the search goes on.
    const shares = new Set();
    await eventually(async () => {
      const { search } = await (await fetch(`${app.url}/api/jobs/2/progress`)).json();
      if (search) shares.add(search.share);
      return shares.size > 1;
    }, true);
    await press(later, "Stop");
    await later.getByText("it was stopped").waitFor();
    assert.ok(first > 0 && (await searched(2)) > first);
  },
);

inBrowsers(
  "a new check replaces the page's own job, and leaves that of another tab running",
  async ({ open, site }) => {
    const { url } = await site.app();
    const page = await open(`${url}/problem`);
    await paste(page, ENDLESS);
    await press(page, "Check");
    await page.getByText(/^Complete up to length/).waitFor();
    const other = await page.context().newPage();
    await other.goto(`${url}/problem`);
    for (const stipulation of ["#1", "#2"]) {
      await paste(other, `${MORPHY} ${stipulation}`);
      await check(other);
    }
    await other.goto(url);
    assert.deepEqual(await other.locator("td a").allTextContents(), [
      "1. #20 from the editor",
      "3. #2 from the editor",
    ]);
  },
);

inBrowsers("typing makes one version, and the game array keeps what it replaces", async (test) => {
  const page = await openEditor(test);
  await paste(page, `${MORPHY} #2`);
  await page.getByText("Intended solution, composer").click();
  await page.getByLabel("Composers").fill("P");
  await page.getByLabel("Check after every change").check();
  for (const name of ["M", "Mor", "Morphy"]) {
    await page.getByLabel("Composers").fill(name);
    await eventually(() => page.locator(".result .who").allTextContents(), [name]);
  }
  await page.getByLabel("Check after every change").uncheck();
  await click(page, "a1", "a2");
  await press(page, "Game array");
  await eventually(() => page.locator(".version").count(), 2);
  await page.locator(".version").first().click();
  assert.match(await position(page), /white rook on a2/);
});

inBrowsers("the board shows the imitators that are checked, and the legend what the play brings", async (test) => {
  const page = await openEditor(test);
  await paste(page, "Begin Pieces White Ka1 Black Kh8 Stip ~1 Cond Alice Twin Add White Zd4 End");
  const card = await check(page);
  assert.match(await lines(card.locator(".legend")), /Zebra$/);
  await card.getByRole("button", { name: "1.Ka2B" }).first().click();
  assert.match(await lines(card.locator(".legend")), /ab = AliceB$/);
  await page.getByLabel("condition 1", { exact: true }).fill("Circe Imit C4");
  await eventually(() => position(page), /imitator on c4/);
});
