// Archives, jobs and schedules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as support from "./support.js";

const { COOKED, ENDLESS, HOSTILE, MORPHY, PHONE, eventually, fitsWidth, inBrowsers, press, quoted, table } = support;

const places = (page) => page.locator(".card .place").allTextContents();

/** Chromium can be made to drop what is on the disk. Firefox gets the same event from a script. */
async function drop(page, browserName, site, names) {
  if (browserName === "chromium") {
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: names.map((name) => site.path(name)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
    return;
  }
  const files = names.map((name) => [name, readFileSync(site.path(name), "utf8")]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

inBrowsers("dropped files are checked, and the job is downloaded and deleted", async ({ open, site, browserName }) => {
  site.write("Müller's.csv", table(`1,${COOKED},#2,${quoted(HOSTILE)}`, `2,${MORPHY},#2`));
  site.write("z.fen", `${MORPHY}\n`);
  const page = await open((await site.app()).url);
  await page.getByLabel("Stipulation, where none is given").fill("#1");
  await drop(page, browserName, site, ["z.fen", "Müller's.csv"]);
  await press(page, "All 3");
  assert.deepEqual(await places(page), ["Müller's.csv:2, record 1", "Müller's.csv:3, record 2", "z.fen:1, record 1"]);
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C- cooked", "C+ sound", "C- no-solution"]);
  const sound = page.locator(".card").nth(1);
  await press(sound, "Whole solution");
  await sound.getByRole("button", { name: "1.Ra5?" }).waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "CSV" }).click(),
  ]);
  assert.equal(download.suggestedFilename(), "z-job-1.csv");
  assert.match(readFileSync(await download.path(), "utf8"), /Müller's.csv.*cooked/);

  const watcher = await open(page.url());
  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Delete");
  await page.getByRole("heading", { name: "Archives and jobs" }).waitFor();
  await watcher.getByText("This job has been deleted.").waitFor();
  assert.ok(await watcher.locator("#offline").isHidden());
});

inBrowsers("of a folder, the archives are checked and other files are named", async ({ open, site, browserName }) => {
  const files = {
    "a.inp": `Begin Forsyth ${MORPHY} Stip #2 End`,
    "deep/b.txt": `${COOKED} #2`,
    "letter.txt": "Dear editor",
    ".hidden/c.inp": ENDLESS,
  };
  for (const [name, text] of Object.entries(files)) site.write(`box/${name}`, text);
  const page = await open((await site.app()).url);
  const input = page.locator("[webkitdirectory]");
  // Playwright cannot hand a folder to Firefox, so there a script gives the list that choosing one does.
  const list = (input, files) => {
    const file = ([name, text]) =>
      Object.defineProperty(new File([text], name), "webkitRelativePath", { value: `box/${name}` });
    Object.defineProperty(input, "files", { value: Object.entries(files).map(file) });
    input.dispatchEvent(new Event("change"));
  };
  const ways = {
    chromium: [() => input.setInputFiles(site.path("box")), () => drop(page, browserName, site, ["box"])],
    firefox: [() => input.evaluate(list, files)],
  };
  for (const give of ways[browserName]) {
    await give();
    await page.getByText("1 file (box/letter.txt)").waitFor();
    await page.getByRole("link", { name: "has started" }).click();
    await press(page, "All 2");
    assert.deepEqual(await places(page), ["box/a.inp:1, record 1", "box/deep/b.txt:1, record 1"]);
    await page.getByRole("link", { name: "Archives" }).click();
    await page.getByText("Drop files").waitFor();
  }
});

inBrowsers("a cancelled job shows its unfinished entry, and carries on", async ({ open, site }) => {
  const page = await open((await site.app()).url);
  await page.locator("input[multiple]").setInputFiles(site.write("endless.inp", ENDLESS));
  await page.getByText("Longest searches").waitFor();
  await press(page, "Cancel");
  await page.getByText("the job was cancelled").waitFor();
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["C? incomplete"]);
  await press(page, "Carry on");
  await page.getByRole("heading", { name: "Job 2: endless.inp" }).waitFor();
  await page.getByText("Longest searches").waitFor();
});

inBrowsers("a shared coordinator's pages follow a job, and link a schedule's changes", async ({ open, site }) => {
  const write = (morphy) =>
    site.write("root/a.csv", table(`,${morphy},#2,${quoted(HOSTILE)}`, `,${COOKED},#2,${quoted(HOSTILE)}`));
  write(MORPHY);
  const { grpc, http } = await site.coordinator(
    "--archive-root",
    "root",
    "--client-token",
    "client",
    "--worker-token",
    "worker",
  );
  site.galley("submit", "root", "--name", HOSTILE, "--coordinator", grpc);
  const page = await open(http, { ...PHONE, httpCredentials: { username: "anyone", password: "client" } });
  assert.equal(await page.getByRole("button", { name: "Quit" }).count(), 0);
  await page.getByRole("link", { name: `1. ${HOSTILE}` }).click();
  await page.getByText("Waiting for a worker.").waitFor();
  site.worker(grpc, "--name", "<script>window.hit=1</script>");
  await page.getByRole("button", { name: "All 2" }).waitFor();
  assert.equal(await page.locator(".who").textContent(), HOSTILE);

  site.galley("schedule", "add", "nightly", "--folder", ".", "--cron", "@yearly", "--coordinator", grpc);
  site.galley("schedule", "run", "nightly", "--coordinator", grpc);
  await page.goto(http);
  await page.getByText("<script>window.hit=1</script>", { exact: true }).waitFor();
  assert.ok(await fitsWidth(page));
  await page.getByRole("link", { name: "nightly", exact: true }).click();
  write(MORPHY.replace("R7", "1R6"));
  site.galley("schedule", "run", "nightly", "--coordinator", grpc);
  await page.getByText("edited; C+ sound is now C- no-solution").waitFor();
  assert.ok(await fitsWidth(page));
  await page.getByRole("link", { name: "root/a.csv:2" }).click();
  assert.match(await support.shown(page.locator(".card")), /white rook on b1/);

  await page.getByRole("link", { name: "Problem" }).click();
  await support.paste(page, `${MORPHY} #2`);
  assert.equal(await (await support.check(page)).locator(".badge").textContent(), "C+ sound");
});

inBrowsers("a live page replaces an early finding by the final one", async ({ open, site }) => {
  // The first twin is cooked at once, and the second keeps the search going until it is cancelled.
  site.write("early.inp", `Begin Forsyth ${COOKED.replace("N", "S")} Stip #2 Twin Stip exact-#40 End`);
  const { grpc, http } = await site.coordinator();
  site.galley("submit", "early.inp", "--cross-check", "--time-limit", "none", "--coordinator", grpc);
  const page = await open(`${http}/jobs/1`);
  site.worker(grpc);
  await page.locator(".badge", { hasText: "C- cooked" }).waitFor();
  await press(page.locator(".card"), "1.Qg2!");
  // The page is updated meanwhile, and that must not take the keys away from the card.
  await page.getByText("Longest searches").waitFor();
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator(".move-shown").textContent(), "2.Rh1#");

  site.galley("cancel", "1", "--coordinator", grpc);
  await page.getByText("the cross-check is unfinished: the job was cancelled").waitFor();
  await page.getByText("Cross-check: 1 unfinished").waitFor();
  assert.equal(await page.locator(".card").count(), 1);
});

inBrowsers("the overview pages through more than a hundred jobs", async ({ open, site }) => {
  const { http } = await site.coordinator();
  const submit = () => {
    const body = new FormData();
    body.append("file", new Blob([`${MORPHY} +`]), "a.fen");
    return fetch(`${http}/api/jobs?name=study`, { method: "POST", body, headers: { "galley-request": "1" } });
  };
  await Promise.all(Array.from({ length: 103 }, submit));
  const page = await open(http);
  await page.getByText("Jobs 1 to 100 of 103").waitFor();
  await page.getByRole("link", { name: "Older" }).click();
  await eventually(() => page.locator("td a").allTextContents(), ["3. study", "2. study", "1. study"]);
});

inBrowsers("a second upload does not break off the first", async ({ open, site }) => {
  const { child, url } = await site.app();
  const page = await open(url);
  child.kill("SIGSTOP");
  for (const name of ["a.fen", "b.fen"])
    await page.locator("input[multiple]").setInputFiles(site.write(name, `${MORPHY} #2`));
  await eventually(() => page.getByRole("button", { name: "Give up" }).count(), 2);
  child.kill("SIGCONT");
  await eventually(() => page.getByRole("link", { name: "has started" }).count(), 2);
});
