// The HTML report, on screen and on paper.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import * as support from "./support.js";

const { COOKED, HOSTILE, MORPHY, PHONE, fitsWidth, inBrowsers, lines, press, quoted, shown, table } = support;

function report(site, name, text, ...flags) {
  site.write(name, text);
  site.galley("verify", name, "--report", "report.html", "--name", HOSTILE, ...flags);
  return pathToFileURL(site.path("report.html")).href;
}

const problems = (...commands) => commands.map((it) => `Begin ${it} End`).join("\n");
const who = (page) => page.locator(".who").allTextContents();

inBrowsers("a report keeps names as text, filters by verdict, and fits a phone", async ({ open, site }) => {
  const rows = [
    `1,${COOKED},#2,${quoted(HOSTILE)},1.Qg2! </script>`,
    `2,${COOKED},#2,=cmd(),,Cooked`,
    `3,${MORPHY},#2`,
  ];
  const page = await open(report(site, "few.csv", table(...rows)), PHONE);
  assert.equal(await page.locator("h1").textContent(), HOSTILE);
  assert.deepEqual(await who(page), [HOSTILE, "=cmd()"]);
  await press(page, "Known C- 1");
  assert.deepEqual(await who(page), ["=cmd()"]);
  await press(page, "C+ sound 1");
  assert.deepEqual(await who(page), ["3"]);
  await press(page, "New C- 1");
  await page.getByText("The record's intention").click();
  assert.equal(await page.locator("pre").textContent(), "1.Qg2! </script>");
  assert.ok(await fitsWidth(page));
});

inBrowsers("moves are stepped through with their fairy effects, and a cook with its play", async ({ open, site }) => {
  const text = problems(
    "Pieces White Kb6 Rh1 Gh8 Black Ka8 Sh2 Stip ~1 Twin Move h1 g1",
    "Forsyth rsbqkbsr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RSBQKBSR Stip dia1",
    "Pieces White Kb6 Rh1 Black Ka8 Sh2 Stip x1 Cond Circe",
    `Forsyth ${COOKED.replace("N", "S")} Stip #2`,
  );
  const page = await open(`${report(site, "fairy.inp", text)}#filter=All`);
  const [fairy, proofGame, rebirth, cooked] = await page.locator(".card").all();
  assert.match(await shown(fairy), /white grasshopper on h8.*black knight on h2/);
  await press(fairy, "b)");
  assert.match(await shown(fairy), /white rook on g1/);

  const diagram = await shown(proofGame);
  await press(proofGame, "Next move");
  assert.match(await shown(proofGame), /black pawn on d7.*white pawn on e2/);
  await page.keyboard.press("ArrowRight");
  assert.match(await shown(proofGame), /black pawn on d7.*white pawn on e4/);
  await page.keyboard.press("ArrowRight");
  assert.equal(await shown(proofGame), diagram);

  await press(rebirth, "1.Rxh2[+bSb8]!");
  assert.match(await shown(rebirth), /black knight on b8.*white rook on h2$/);

  assert.match(await lines(cooked.locator(".lines")), /1.Qg2! threat 2.Rh1# \| 1.Rg1! threat 2.Qh1#/);
  await press(cooked, "2.Qh1#");
  assert.match(await shown(cooked), /white rook on g1, white queen on h1$/);
});

inBrowsers("a diagram says all that is needed to solve it", async ({ open, site }) => {
  const text = problems(
    "Pieces White Ke1 Ra1h1 Gd4 White Patrol Sb2 Black Ke8 DAf7 Black Paralysing Sa5 Neutral Pg4 Stip #1 " +
      "Option NoCastling a1 Cond Circe GridChess Hole e4 MagicSquares c3 Twin Move d4 d5 Twin Cont Remove f7",
    "Pieces White Kb6 Rh1 Black Ka8 Stip h#1 Option Duplex",
    "Pieces White Ka1 Black Kh8 Stip a=>b1 Pieces White Ka2 Black Kh7",
    "Cond Quidditch Pieces White Ka1 Rb2 Black Kh8 Stip #2",
    "Pieces White Ka1 Rb2 Black Kh8 Stip #2 Option PostKeyPlay",
    `Forsyth ${MORPHY} Stip #2 ${"Twin Move a1 a2 ".repeat(14)}`,
  );
  const page = await open(`${report(site, "all.inp", text)}#filter=All`);
  const [fairy, duplex, twoDiagrams, unsupported, unverifiable, manyTwins] = await page.locator(".card").all();
  assert.equal(
    (await lines(fairy.locator("figcaption"))).replace("DA | =", "DA ="),
    "#1 | (5+3+1) | Hole e4 | GridChess | MagicSquares c3 | Circe | Castling rights: White 0-0 | b) wGd4→d5 | " +
      "+c) −bDAf7 | = Grasshopper | DA = Dabbaba | = Neutral | par = Paralysing: a5 | pat = Patrol: b2 | = MagicSquares",
  );
  for (const part of [".hole", ".grid", ".special"]) assert.ok(await fairy.locator(`.board ${part}`).count(), part);
  assert.deepEqual(await fairy.locator(".board .sign").allTextContents(), ["par", "pat"]);
  assert.equal((await fairy.locator(".coordinate").allTextContents()).join(""), "87654321abcdefgh");

  assert.match(await lines(duplex), /Duplex.*Black starts \| SOLUTION \| 1.Kb8 Rh8#/i);
  const positionA = twoDiagrams.locator(".position-a .board");
  assert.equal(await positionA.getAttribute("aria-label"), "black king on h8, white king on a1");
  assert.equal(await shown(twoDiagrams), "black king on h7, white king on a2");
  for (const card of [unsupported, unverifiable]) assert.match(await shown(card), /white rook on b2/);
  assert.match(await lines(unsupported.locator("figcaption")), /Quidditch/);
  assert.match(await lines(manyTwins), /and 3 more twins/);
});

inBrowsers("hands, stacks and levels are drawn", async ({ open, site }) => {
  const text = problems(
    "Pieces White Kb6 Black Ka8 Stip #1 Cond PocketPieces WhiteHand R",
    "Pieces White Kb6 Rh1 Sh1 Black Ka8 Stip #1 Cond Augsburg",
    "Pieces White Kc3C Qc3B Black Ka1A Stip +1 Cond SpaceChess 3 3 3",
  );
  const page = await open(report(site, "models.inp", text));
  const [pocket, stack, space] = await page.locator(".card").all();
  assert.match(await shown(pocket), /white rook in hand/);
  await pocket.getByRole("button", { name: "1.R@c8" }).click();
  assert.match(await shown(pocket), /white rook on c8, white king on b6$/);
  assert.match(await shown(stack), /white rook on h1, white knight on h1/);
  assert.equal(await space.locator(".plane").count(), 3);
  assert.match(await shown(space), /black king on a1A, white queen on c3B/);
});

inBrowsers("the search finds any entry, and a reload keeps it and the filter", async ({ open, site }) => {
  const rows = Array.from(
    { length: 500 },
    (_, id) => `Box${Math.floor(id / 10)},${id % 2 ? COOKED : MORPHY},#2,Composer${id}x`,
  );
  const page = await open(report(site, "many.csv", table(...rows, `,${MORPHY},#2 Circe,Müller`)));
  assert.equal(await page.locator(".card").count(), 20);
  await press(page, "Last");
  assert.ok((await who(page)).includes("Composer499x"));
  const found = async (words) => {
    await page.getByRole("searchbox").fill(words);
    return who(page);
  };
  for (const words of ["muller", "Mueller", "MÜLLER", "circe", "record 501", "many.csv:502"]) {
    assert.deepEqual(await found(words), ["Müller"], words);
  }
  assert.deepEqual(await found("record 13"), ["Composer12x"]);
  assert.deepEqual(await found("line 13"), ["Composer11x"]);
  assert.deepEqual(
    await found("cooked box49"),
    [491, 493, 495, 497, 499].map((id) => `Composer${id}x`),
  );

  await found("box49");
  await press(page, "C+ sound 5");
  await page.reload();
  assert.equal(await page.getByRole("searchbox").inputValue(), "box49");
  assert.equal((await who(page))[0], "Composer490x");
});

inBrowsers("the arrow keys need no focus, and on a phone the board stays in sight", async ({ open, site }) => {
  const url = report(site, "long.inp", problems("Pieces White Ka5 Qh2 Black Kc8 Pa7b7f7g7h7 Stip h#2 Twin Move h2 g2"));
  const page = await open(url, { ...PHONE, viewport: { width: 360, height: 480 } });
  const card = page.locator(".card");
  const diagram = await shown(card);
  await page.keyboard.press("ArrowRight");
  assert.notEqual(await shown(card), diagram);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await shown(card), diagram);

  await card.locator(".move").last().click();
  const { top, bottom } = await card.locator(".stage").evaluate((it) => it.getBoundingClientRect().toJSON());
  assert.ok((await page.evaluate(() => scrollY)) > 300 && top >= -1 && bottom <= 480, `${top} to ${bottom}`);
});

inBrowsers("on paper every card is there, whole, with its squares", async ({ open, site, browserName }) => {
  const rows = Array.from({ length: 45 }, (_, id) => `,${COOKED},#2,Composer${id}x`);
  const page = await open(report(site, "many.csv", table(...rows)));
  await press(page.locator(".card").first(), "1.Qg2!");
  // Playwright gives Firefox a number of inches, which it takes for centimetres.
  const a4 = browserName === "firefox" ? { width: "21in", height: "29.7in" } : { format: "A4" };
  const pdf = site.write("report.pdf", await page.pdf(a4));
  const sheets = String(execFileSync("pdftotext", [pdf, "-"])).split("\f");
  const count = (text, words) => text.split(words).length - 1;
  assert.equal(count(sheets.join(), "Composer"), 45);
  // A name stands above its board, and the count of units below it.
  for (const sheet of sheets) assert.equal(count(sheet, "Composer"), count(sheet, "(4+2)"));
  const greys = execFileSync("pdftoppm", ["-gray", "-r", "30", "-f", "2", "-l", "2", pdf]);
  assert.ok(greys.filter((grey) => Math.abs(grey - 0xcf) < 3).length > 2000, "the dark squares are printed");
  await support.eventually(() => page.locator(".card").count(), 20);
});

inBrowsers("a report shows each cross-check, and filters by it", async ({ open, site }) => {
  const text = problems(`Forsyth ${MORPHY} Stip #2`, "InitialGameArray Stip #20");
  const page = await open(report(site, "checked.inp", text, "--cross-check", "--time-limit", "1s", "--threads", "1"));
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C? incomplete"]);
  await press(page, "Cross-check agrees 1");
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C+ sound", "cross-check agrees"]);
});
