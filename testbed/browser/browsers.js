// Starts the browsers. Each is looked for on the path, unless CHROMIUM or FIREFOX names it.

import { spawnSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

function find(variable, ...names) {
  const found = process.env[variable] ?? String(spawnSync("which", names).stdout).split("\n")[0];
  if (!found) throw new Error(`${names[0]} is not on the path, and ${variable} is not set`);
  return found;
}

const LAUNCHERS = {
  chromium: () => chromium.launch({ executablePath: find("CHROMIUM", "chromium") }),
  // This channel drives an ordinary Firefox. Playwright 1.65 and later need a newer one than Debian has.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: find("FIREFOX", "firefox-esr", "firefox") }),
};

/** BROWSERS may name one of them alone. */
export const BROWSERS = process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHERS);

export function launch(name) {
  return LAUNCHERS[name]();
}
