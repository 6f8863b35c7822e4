// Starts Galley's programs for a test or a benchmark. They come from the workspace's debug build, or from the
// folder that GALLEY_PROGRAMS names.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
const programs = resolve(process.env.GALLEY_PROGRAMS ?? join(target, "debug"));

/** A scratch folder, and the processes that run in it. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "galley-"));
  children = [];

  path(name) {
    return join(this.folder, name);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** Runs `galley` to its end, and returns what it has printed. */
  galley(...args) {
    const options = { cwd: this.folder, env: { HOME: this.folder, GALLEY_TOKEN: "client" }, maxBuffer: 1 << 30 };
    const { status, stdout, stderr } = spawnSync(join(programs, "galley"), args, options);
    assert.notEqual(status, 2, String(stderr));
    return String(stdout);
  }

  start(program, args, token = "") {
    const env = { HOME: this.folder, GALLEY_TOKEN: token };
    const child = spawn(join(programs, program), args, { cwd: this.folder, env });
    this.children.push(child);
    return child;
  }

  /** Starts the app. With the address of an earlier one, it takes that one's place. */
  async app(url = "http://127.0.0.1:0", flags = ["--threads", "1"]) {
    const args = ["app", "--no-browser", "--state", "state", "--http", new URL(url).host, ...flags];
    const child = this.start("galley", args);
    child.stderr.resume();
    const [line] = await once(createInterface(child.stdout), "line");
    return { child, url: line.match(/http:\/\/[\d.:]+/)[0] };
  }

  /** Starts a coordinator without workers, and returns its two addresses. */
  async coordinator(...flags) {
    const listen = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-format", "json"];
    const { stderr } = this.start("galley-coordinator", [...listen, ...flags]);
    const urls = {};
    for await (const line of createInterface(stderr)) {
      const { service, address } = JSON.parse(line).fields;
      if (service) urls[service] = `http://${address}`;
      if (urls.grpc) break;
    }
    stderr.resume();
    return urls;
  }

  worker(grpc, ...flags) {
    const child = this.start("galley-worker", ["--coordinator", grpc, "--threads", "1", ...flags], "worker");
    child.stderr.resume();
  }

  async close() {
    await Promise.all(this.children.map(kill));
    rmSync(this.folder, { recursive: true });
  }
}

export async function kill(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}
