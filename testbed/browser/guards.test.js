// Who may read and change what, and how much.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ENDLESS, MORPHY, inBrowsers, siteFor } from "./support.js";

const FROM_PAGES = { "galley-request": "1" };

/** They are read from the source, so that a new route cannot be forgotten here. */
function routes() {
  const read = (file) => readFileSync(join(import.meta.dirname, "../../coordinator/src/http", file), "utf8");
  const source = ["mod.rs", "api/mod.rs", "pages/mod.rs"].map(read).join("");
  const found = [...source.matchAll(/\.route\(\s*"([^"]+)",\s*(\w+)/g)];
  return found.map(([, path, method]) => [method.replace("asset", "get").toUpperCase(), path.replace(/{\w+}/g, "1")]);
}

function status(url, method, headers) {
  return new Promise((give) => request(url, { method, headers }, (reply) => give(reply.resume().statusCode)).end());
}

async function upload(http, files) {
  const body = new FormData();
  for (const [name, content] of Object.entries(files)) body.append("file", new Blob([content]), name);
  const reply = await fetch(`${http}/api/jobs`, { method: "POST", body, headers: FROM_PAGES });
  return `${reply.status} ${await reply.text()}`;
}

test("the client token covers every route but the health check and the metrics", async (t) => {
  const { http } = await siteFor(t).coordinator("--client-token", "client", "--worker-token", "worker");
  assert.ok(routes().length > 25);
  for (const [method, path] of routes()) {
    const asked = (token) =>
      status(http + path, method, { ...FROM_PAGES, ...(token && { authorization: `Bearer ${token}` }) });
    const wanted = ["/healthz", "/metrics"].includes(path) ? 200 : 401;
    assert.deepEqual([await asked(), await asked("worker")], [wanted, wanted], path);
    assert.ok(![401, 403, 405].includes(await asked("client")), path);
  }
});

test("every request that may change something has to come from the pages", async (t) => {
  const { url } = await siteFor(t).app();
  for (const [method, path] of routes().filter(([method]) => method !== "GET")) {
    for (const headers of [
      {},
      { ...FROM_PAGES, "sec-fetch-site": "same-site" },
      { ...FROM_PAGES, host: "elsewhere.example" },
    ]) {
      assert.equal(await status(url + path, method, headers), 403, path);
    }
  }
  assert.deepEqual(
    [await status(url, "GET", { host: "localhost:1" }), await status(url, "GET", { host: "elsewhere.example" })],
    [200, 403],
  );
});

test("an upload meets the limits of gRPC, and one that is refused leaves no job", async (t) => {
  const site = siteFor(t);
  const { grpc, http } = await site.coordinator("--max-upload", "100KiB", "--max-records", "5");
  const record = `${MORPHY} #2\n`;
  const padded = record + "\n".repeat(60_000);
  for (const [files, cause] of [
    [{ "a.fen": padded, "b.fen": padded }, /^413 the upload is larger than the coordinator's limit of 100.0 KiB/],
    [{ "a.fen.gz": gzipSync(padded), "b.fen.gz": gzipSync(padded) }, /^413 unpacked, the job's files are larger/],
    [{ "a.fen": record.repeat(6) }, /^413 the job has more records than the coordinator's limit of 5/],
    [{ ["a".repeat(2000)]: record }, /^400 a file's name is too long/],
    [{}, /^400/],
  ]) {
    assert.match(await upload(http, files), cause);
  }
  const headers = { ...FROM_PAGES, "content-type": "multipart/form-data; boundary=b" };
  const body = `--b\r\nContent-Disposition: form-data; name="file"; filename="a.fen"\r\n\r\n${record}`;
  assert.equal((await fetch(`${http}/api/jobs`, { method: "POST", headers, body })).status, 400, "it has no end");
  assert.doesNotMatch(site.galley("jobs", "--coordinator", grpc), /^\s*\d/m);
  assert.match(await upload(http, { "a.fen": record.repeat(5) }), /^200/);
});

inBrowsers("the page says why an upload is refused", async ({ open, site }) => {
  const page = await open((await site.coordinator("--max-upload", "1MB", "--max-records", "5")).http);
  await page.locator("input[multiple]").setInputFiles(site.write("large.fen", "\n".repeat(1_000_001)));
  await page.getByText("the limit is 1000000").waitFor();
  await page.locator("input[multiple]").setInputFiles(site.write("many.fen", `${MORPHY} #2\n`.repeat(25_000)));
  await page.getByText("more records than the coordinator's limit of 5").waitFor();
});

inBrowsers(
  "another site cannot submit, cancel, delete or quit through the user's browser",
  async ({ open, site, t }) => {
    site.write("token", "client");
    const { child, url } = await site.app(undefined, ["--threads", "1", "--client-token-file", "token"]);
    const page = await open(url, { httpCredentials: { username: "anyone", password: "client" } });
    await page.locator("input[multiple]").setInputFiles(site.write("endless.inp", ENDLESS));
    await page.getByText("Longest searches").waitFor();

    const other = createServer((_, reply) =>
      reply.setHeader("content-type", "text/html").end("<iframe name=hidden></iframe>"),
    );
    await once(other.listen(0, "127.0.0.1"), "listening");
    t.after(() => other.close().closeAllConnections());
    await page.goto(`http://127.0.0.1:${other.address().port}`);
    const attempt = async ([url, record]) => {
      const body = new FormData();
      body.append("file", new Blob([record]), "a.fen");
      const posts = [["/api/jobs", body], ["/api/jobs/1/cancel"], ["/api/quit"]];
      const call = (path, options) =>
        fetch(url + path, { credentials: "include", ...options }).then(
          (reply) => reply.text(),
          () => "",
        );
      let read = (await call("/jobs/1/findings")) + (await call("/api/jobs/1", { method: "DELETE" }));
      for (const [path, body] of posts) {
        read += await call(path, { method: "POST", body, mode: "no-cors" });
        read += await call(path, { method: "POST", body, headers: { "Galley-Request": "1" } });
        const form = Object.assign(document.createElement("form"), {
          action: url + path,
          method: "POST",
          target: "hidden",
        });
        await new Promise((loaded) => {
          document.querySelector("iframe").onload = loaded;
          document.body.appendChild(form).submit();
        });
      }
      return read;
    };
    assert.equal(await page.evaluate(attempt, [url, `${MORPHY} #2`]), "");

    await page.goto(url);
    assert.deepEqual(await page.locator("td a, td button").allTextContents(), ["1. endless.inp", "Cancel", "Delete"]);
    assert.equal(child.exitCode, null);
  },
);
