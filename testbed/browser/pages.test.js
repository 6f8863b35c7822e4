// The HTML report and the coordinator's pages, in headless Chromium.
// They need a debug build of the workspace, and `chromium` on the path or named by CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const programs = resolve(process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target"), "debug");
const cwd = mkdtempSync(join(tmpdir(), "galley-"));
const env = { HOME: cwd, GALLEY_TOKEN: "client" };
const children = [];
let browser;

const HOSTILE = `</script><script>window.hit=1</script><img src=x onerror="window.hit=1">`;
const MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7";
const COOKED = "4K3/4N3/2Q1p3/7k/8/8/8/2R5";
const hostile = `"${HOSTILE.replaceAll('"', '""')}"`;
const table = (...rows) => ["id,fen,stip,author,solution,status", ...rows].join("\n");

function galley(...args) {
  const { status, stderr } = spawnSync(join(programs, "galley"), args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  assert.notEqual(status, 2, String(stderr));
}

function start(program, args, token) {
  const child = spawn(join(programs, program), args, { cwd, env: { ...env, GALLEY_TOKEN: token } });
  children.push(child);
  return child;
}

async function startCoordinator(...flags) {
  const listen = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-format", "json"];
  const { stderr } = start("galley-coordinator", [...listen, ...flags], "");
  const urls = {};
  for await (const line of createInterface(stderr)) {
    const { service, address } = JSON.parse(line).fields;
    if (service) urls[service] = `http://${address}`;
    if (urls.grpc) break;
  }
  stderr.resume();
  return urls;
}

/** Opens a page, and fails the test if it has an error or asks for anything from elsewhere. */
async function open(t, url, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (asked) => {
    if (new URL(asked.url()).origin !== new URL(url).origin) faults.push(asked.url());
  });
  t.after(async () => {
    assert.equal(await page.evaluate(() => window.hit), undefined);
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

async function openReport(t, name, text, options) {
  writeFileSync(join(cwd, name), text);
  galley("verify", name, "--report", `${name}.html`, "--name", HOSTILE);
  return open(t, pathToFileURL(join(cwd, `${name}.html`)).href, options);
}

const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth);
const units = (card) => card.locator(".board").getAttribute("aria-label");

before(async () => {
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  await Promise.all(children.map((child) => new Promise((ended) => child.on("exit", ended).kill("SIGKILL"))));
  rmSync(cwd, { recursive: true });
});

test("a report keeps names as text, filters by verdict, and fits a phone", async (t) => {
  const rows = [`1,${COOKED},#2,${hostile},1.Qg2! </script>`, `2,${COOKED},#2,=cmd(),,Cooked`, `3,${MORPHY},#2`];
  const page = await openReport(t, "few.csv", table(...rows), { viewport: { width: 360, height: 700 } });
  const who = () => page.locator(".who").allTextContents();
  assert.equal(await page.locator("h1").textContent(), HOSTILE);
  assert.deepEqual(await who(), [HOSTILE, "=cmd()"]);
  await page.getByRole("button", { name: "Known C- 1" }).click();
  assert.deepEqual(await who(), ["=cmd()"]);
  await page.getByRole("button", { name: "C+ sound 1" }).click();
  assert.deepEqual(await who(), ["3"]);
  await page.getByRole("button", { name: "New C- 1" }).click();
  await page.getByText("The record's intention").click();
  assert.equal(await page.locator("pre").textContent(), "1.Qg2! </script>");
  assert.ok(await fitsWidth(page));
});

test("moves are stepped through with their fairy effects", async (t) => {
  const hopper = "Begin Pieces White Kb6 Rh1 Gh8 Black Ka8 Sh2 Stip ~1 Twin Move h1 g1 End";
  const game = "Begin Forsyth rsbqkbsr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RSBQKBSR Stip dia1 End";
  const page = await openReport(t, "fairy.inp", `${hopper}\n${game}`);
  await page.getByRole("button", { name: "All" }).click();
  const [fairy, proofGame] = await page.locator(".card").all();
  assert.match(await units(fairy), /white grasshopper on h8.*black knight on h2/);
  await fairy.getByRole("button", { name: "b)" }).click();
  assert.match(await units(fairy), /white rook on g1/);

  const diagram = await units(proofGame);
  await proofGame.getByRole("button", { name: "Next move" }).click();
  assert.match(await units(proofGame), /black pawn on d7.*white pawn on e2/);
  await page.keyboard.press("ArrowRight");
  assert.match(await units(proofGame), /black pawn on d7.*white pawn on e4/);
  await page.keyboard.press("ArrowRight");
  assert.equal(await units(proofGame), diagram);

  const rebirth = await openReport(t, "circe.inp", "Begin Pieces White Kb6 Rh1 Black Ka8 Sh2 Stip x1 Cond Circe End");
  const card = rebirth.locator(".card");
  await card.getByRole("button", { name: "1.Rh1*h2[+bSb8]" }).click();
  assert.match(await units(card), /black knight on b8.*white rook on h2$/);
  assert.equal(await card.locator(".changed").count(), 3);
});

test("hands, stacks and levels are drawn", async (t) => {
  const problems = [
    "White Kb6 Black Ka8 Stip #1 Cond PocketPieces WhiteHand R",
    "White Kb6 Rh1 Sh1 Black Ka8 Stip #1 Cond Augsburg",
    "White Kc3C Qc3B Black Ka1A Stip +1 Cond SpaceChess 3 3 3",
  ];
  const page = await openReport(t, "models.inp", problems.map((it) => `Begin Pieces ${it} End`).join("\n"));
  const [pocket, stack, space] = await page.locator(".card").all();
  assert.match(await units(pocket), /white rook in hand/);
  await pocket.getByRole("button", { name: "1.R@c8" }).click();
  assert.match(await units(pocket), /white rook on c8, white king on b6$/);
  assert.match(await units(stack), /white rook on h1, white knight on h1/);
  assert.equal(await space.locator(".plane > div").count(), 27);
  assert.match(await units(space), /black king on a1A, white queen on c3B/);
});

test("a report of two thousand entries draws one page, and finds any entry", async (t) => {
  const rows = Array.from({ length: 2000 }, (_, id) => `${id},${id % 2 ? COOKED : MORPHY},#2,Composer${id}x`);
  const page = await openReport(t, "many.csv", table(...rows));
  assert.equal(await page.locator(".card").count(), 20);
  await page.getByRole("button", { name: "Last" }).click();
  assert.equal(await page.locator(".who").last().textContent(), "Composer1999x");
  await page.getByRole("searchbox").fill("composer1235x");
  assert.deepEqual(await page.locator(".who").allTextContents(), ["Composer1235x"]);
});

test("the live pages need the token, follow a job, and show a schedule's changes", async (t) => {
  mkdirSync(join(cwd, "root"));
  const write = (morphy) => writeFileSync(join(cwd, "root/a.csv"), table(`1,${morphy},#2,${hostile}`, `2,${COOKED},#2,${hostile}`));
  const { grpc, http } = await startCoordinator("--state", "guarded", "--archive-root", "root", "--client-token", "client", "--worker-token", "worker");
  const status = async (path, token) => (await fetch(http + path, { headers: token ? { authorization: `Bearer ${token}` } : {} })).status;
  write(MORPHY);
  galley("submit", "root", "--name", HOSTILE, "--coordinator", grpc);
  for (const path of ["/", "/jobs/1", "/jobs/1/findings", "/jobs/1/report.csv", "/schedules/a"]) {
    assert.deepEqual([await status(path), await status(path, "worker")], [401, 401], path);
  }
  assert.deepEqual([await status("/metrics"), await status("/jobs/9", "client")], [200, 404]);

  const httpCredentials = { username: "anyone", password: "client" };
  const page = await open(t, http, { httpCredentials, viewport: { width: 360, height: 700 } });
  await page.getByRole("link", { name: `1. ${HOSTILE}` }).click();
  await page.getByText("Waiting for a worker.").waitFor();
  start("galley-worker", ["--coordinator", grpc, "--threads", "1", "--name", "<script>window.hit=1</script>"], "worker");
  assert.equal(await page.locator(".who").textContent(), HOSTILE);
  await page.getByRole("link", { name: "HTML" }).click();
  await page.getByRole("button", { name: "All 2" }).waitFor();

  galley("schedule", "add", "nightly", "--folder", ".", "--cron", "@yearly", "--coordinator", grpc);
  galley("schedule", "run", "nightly", "--coordinator", grpc);
  await page.goto(http);
  await page.getByRole("cell", { name: "<script>window.hit=1</script>", exact: true }).waitFor();
  assert.ok(await fitsWidth(page));
  await page.getByRole("link", { name: "nightly", exact: true }).click();
  write(MORPHY.replace("R7", "1R6"));
  galley("schedule", "run", "nightly", "--coordinator", grpc);
  await page.getByText("C+ sound is now C- no-solution").waitFor();
  await page.getByText(HOSTILE).waitFor();
  assert.ok(await fitsWidth(page));
});

test("a report shows each cross-check, and filters by it", async (t) => {
  const problems = [`Forsyth ${MORPHY} Stip #2`, "InitialGameArray Stip #20"];
  writeFileSync(join(cwd, "checked.inp"), problems.map((it) => `Begin ${it} End`).join("\n"));
  galley("verify", "checked.inp", "--cross-check", "--time-limit", "1s", "--threads", "1", "--report", "checked.html");
  const page = await open(t, pathToFileURL(join(cwd, "checked.html")).href, { viewport: { width: 360, height: 700 } });
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C? incomplete"]);
  await page.getByRole("button", { name: "Cross-check agrees 1" }).click();
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C+ sound", "cross-check agrees"]);
  assert.ok(await fitsWidth(page));
});

test("a live page replaces an early finding by the final one", async (t) => {
  // The first twin is cooked at once, and the second keeps the search going until it is cancelled.
  const twins = `Begin Forsyth ${COOKED.replace("N", "S")} Stip #2 Twin Stip exact-#40 End`;
  writeFileSync(join(cwd, "early.inp"), twins);
  const { grpc, http } = await startCoordinator("--state", "early");
  galley("submit", "early.inp", "--cross-check", "--time-limit", "none", "--coordinator", grpc);
  const page = await open(t, `${http}/jobs/1`);
  start("galley-worker", ["--coordinator", grpc, "--threads", "1"], "worker");
  await page.getByText("C- cooked", { exact: true }).waitFor();
  assert.equal(await page.locator(".card .badge").count(), 1);

  galley("cancel", "1", "--coordinator", grpc);
  await page.getByText("the cross-check is unfinished: the job was cancelled").waitFor();
  await page.getByText("Cross-check: 1 unfinished").waitFor();
  assert.equal(await page.locator(".card").count(), 1);

  // Its solutions come in over many work units, so the first count is not the last.
  writeFileSync(join(cwd, "many.inp"), "Begin Pieces White Kb2 Rh2 Black Kb6 Sa5 Stip exact-h#4 End");
  const flags = ["--unit-budget", "5ms", "--max-solutions", "100000", "--report", "many.jsonl"];
  galley("verify", "many.inp", ...flags, "--coordinator", grpc);
  await page.goto(`${http}/jobs/2`);
  const { message } = JSON.parse(readFileSync(join(cwd, "many.jsonl"), "utf8"));
  assert.equal(await page.locator(".message").textContent(), message);
});

test("without a token, the pages answer only to a local name", async () => {
  const { http } = await startCoordinator("--state", "open");
  const status = (host) => new Promise((answered) => request(http, { headers: { host } }, (reply) => answered(reply.resume().statusCode)).end());
  assert.deepEqual([await status("localhost:1"), await status("elsewhere.example")], [200, 403]);
});
