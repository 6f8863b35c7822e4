// The pages while the coordinator hangs, is cut off, or is killed and started again.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { kill } from "./programs.js";
import { COOKED, ENDLESS, MORPHY, inBrowsers, paste, press, table } from "./support.js";

const outage = (page, state) => page.getByText("Galley does not answer. Nothing is lost").waitFor({ state });

/** Passes requests on, and breaks off the first reply of each kind in the middle. */
async function cuttingProxy(t, url) {
  const cut = new Set();
  const proxy = createServer((asked, reply) => {
    const { method, headers } = asked;
    const kind = `${method} ${asked.url.replace(/\?.*|\d/g, "")}`;
    const passed = request(url + asked.url, { method, headers }, async (answer) => {
      const body = Buffer.concat(await answer.toArray());
      const isCut = /api|findings/.test(kind) && !/paste/.test(kind) && !cut.has(kind);
      reply.writeHead(answer.statusCode, answer.headers);
      if (!isCut) return reply.end(body);
      cut.add(kind);
      reply.write(body.subarray(0, body.length / 2), () => reply.destroy());
    });
    asked.pipe(passed.on("error", () => reply.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}`, cut };
}

inBrowsers("a hung coordinator is noticed, and the pages carry on when it wakes", async ({ open, site }) => {
  const { child, url } = await site.app();
  const editor = await open(`${url}/problem`);
  await paste(editor, `${MORPHY} #2`);
  const overview = await open(url);
  child.kill("SIGSTOP");
  await press(editor, "Check");
  await Promise.all([outage(editor, "visible"), outage(overview, "visible")]);
  child.kill("SIGCONT");
  await editor.getByRole("button", { name: "1.Ra5?" }).waitFor();
  await overview.getByRole("link", { name: "#2 from the editor" }).waitFor();
  await Promise.all([outage(editor, "hidden"), outage(overview, "hidden")]);
  assert.equal(await overview.locator("td a").count(), 1);
});

inBrowsers("replies that are cut off lose no result, and start no job twice", async ({ open, site, t }) => {
  const app = await site.app();
  const { url, cut } = await cuttingProxy(t, app.url);
  const page = await open(`${url}/problem`);
  await paste(page, `${MORPHY} #2`);
  await press(page, "Check");
  await page.getByRole("button", { name: "1.Ra5?" }).waitFor();

  await page.goto(url);
  await page.locator("input[multiple]").setInputFiles(site.write("a.csv", table(`1,${COOKED},#2`, `2,${MORPHY},#2`)));
  await press(page, "Try again");
  await page.getByRole("button", { name: "All 2" }).waitFor();
  for (const kind of [
    "POST /api/checks",
    "POST /api/play",
    "POST /api/jobs",
    "GET /jobs//findings",
    "GET /api/jobs//entries",
  ]) {
    assert.ok(cut.has(kind), kind);
  }
  await page.goto(url);
  assert.equal(await page.locator("td a").count(), 2);
});

inBrowsers("a check and a job's page outlast a kill", async ({ open, site }) => {
  const { child, url } = await site.app();
  const job = await open(url);
  await job
    .locator("input[multiple]")
    .setInputFiles(site.write("a.inp", `Begin Forsyth ${MORPHY} Stip #1 End ${ENDLESS}`));
  await job.locator(".badge", { hasText: "no-solution" }).waitFor();
  const editor = await open(`${url}/problem`);
  await paste(editor, ENDLESS.replace("#20", "#21"));
  await press(editor, "Check");
  await editor.getByText(/^Complete up to length/).waitFor();

  await kill(child);
  await Promise.all([outage(editor, "visible"), outage(job, "visible")]);
  await press(editor, "Stop");
  await editor.getByLabel("Number of solutions").fill("3");
  await site.app(url);
  await editor.getByText("it was stopped").waitFor();
  assert.equal(await editor.getByLabel("Number of solutions").inputValue(), "3");
  await outage(job, "hidden");
  await press(job, "Cancel");
  await job.getByRole("button", { name: "All 2" }).waitFor();
});
