// A solution that Galley has set out as text.

import { element } from "../common/dom.js";

/**
 * @param {string} text Its rows are indented by two spaces for each step.
 * @returns {HTMLElement} Each row is in the one before it that is indented less, so that it keeps its place when it wraps.
 */
export function drawPrinted(text) {
  const open = [element("div", "printed")];
  for (const row of text.split("\n")) {
    const steps = Math.min(Math.floor(row.search(/\S|$/) / 2), open.length - 1);
    const made = element("div", "", element("p", "", row.trim()));
    open[steps].append(made);
    open.splice(steps + 1, Infinity, made);
  }
  return open[0];
}
