// Fills the element `#sheet` with numbered diagrams, and with their solutions after them.

import { element } from "../common/dom.js";
import { drawCaption } from "../diagram/caption.js";
import { drawPosition } from "../diagram/diagram.js";
import { attributeSigns } from "../diagram/symbols.js";
import { changed } from "../diagram/units.js";
import { drawPrinted } from "../solution/printed.js";

/** @import {Board, Unit} from "../common/types.js" */

/**
 * @typedef {object} SheetEntry
 * @property {number} number
 * @property {string[]} [authors]
 * @property {string} [source]
 * @property {boolean} is_proved
 * @property {string} count
 * @property {string} solution
 *
 * @typedef {[SheetEntry, Board[], string[]]} Row An entry, the boards of its twins, and what each twin changes.
 */

/**
 * @param {Row} row
 * @returns {HTMLElement}
 */
function drawProblem([{ number, authors = [], source, is_proved: isProved, count }, boards, twins]) {
  const name = element("h3", "who", element("span", "number", String(number)), " ", authors.join("; "));
  const credits = element("div", "credits", name, source && element("p", "", source));
  const [board] = boards;
  if (!board) return element("figure", "", credits, element("p", "quiet", "This entry has no diagram."));
  const units = changed([], board.diagram);
  const origin = changed([], board.origin ?? "");
  const others = [...origin, ...boards.slice(1).flatMap((it) => changed([], it.diagram))];
  const names = Object.assign({}, ...boards.map((it) => it.names));
  const signs = attributeSigns([...units, ...others]);
  const draw = (/** @type {Unit[]} */ units) =>
    drawPosition({ units, signs, markings: board.markings }, board.planes, names);
  const remarks = [
    ...(board.remarks ?? []),
    ...(count ? [/^\d+$/.test(count) ? `${count} solution${count === "1" ? "" : "s"}` : count] : []),
    ...(twins[0]?.startsWith("a)") && !board.label ? ["Zero position"] : []),
    ...(board.label > "a" ? [`Shown here is twin ${board.label})`] : []),
  ];
  const caption = drawCaption({ ...board, units, others, names, remarks, twins });
  if (isProved) caption.querySelector(".count")?.append(" C+");
  const positionA =
    board.origin !== undefined && element("div", "position-a", "Position A", draw(origin), "Position B");
  return element("figure", "", credits, positionA, draw(units), caption);
}

/**
 * @param {Row} row
 * @returns {HTMLElement}
 */
function drawSolution([{ number, authors = [], solution }]) {
  return element("section", "", element("h3", "", [number, authors.join("; ")].join(" ")), drawPrinted(solution));
}

addEventListener("DOMContentLoaded", () => {
  const texts = document.querySelector(".exhibits")?.textContent.split("\n") ?? [];
  /** @type {Row[]} */
  const rows = texts.filter((text) => text.trim()).map((text) => JSON.parse(text));
  const [problems, solutions] = [element("div", "problems"), element("div", "solutions")];
  for (const row of rows) {
    problems.append(drawProblem(row));
    solutions.append(drawSolution(row));
  }
  document.getElementById("sheet")?.append(problems, element("h2", "", "Solutions"), solutions);
});
