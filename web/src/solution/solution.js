// All the lines of one twin, under their headings.

import { counted, element, present } from "../common/dom.js";
import { Notation, fold } from "./notation.js";
import { treeOf } from "./tree.js";

/** @import {Board, Line} from "../common/types.js" */
/** @import {Move} from "./tree.js" */

/** Set play and tries start folded if they have more moves than this. */
const MOST_SHOWN_AT_FIRST = 120;
const MOST_LINES_AT_FIRST = 12;

/**
 * @param {string} verdict
 * @param {Line[]} lines
 * @returns {Record<string, string>} The heading for each kind of line.
 */
function headings(verdict, lines) {
  // Where the record does not say which solution is meant, no single one can be called the cook.
  const hasIntention = lines.some((line) => line.kind === "intention");
  const witness = { cooked: hasIntention ? "Cook" : "Solution", short: "Short solution" }[verdict];
  // A verdict names only the first few cooks or short solutions, so the rest may be such too.
  const isApart = hasIntention || (witness !== "Solution" && lines.some((line) => line.kind === "witness"));
  return {
    witness: witness ?? "Witness",
    intention: "Intention",
    solution: isApart ? "Further solution" : "Solution",
    "set play": "Set play",
    try: "Tries",
  };
}

/**
 * @param {string} heading
 * @param {Line[]} lines
 * @param {Move[]} roots Their trees.
 * @param {Notation} notation
 * @returns {HTMLElement}
 */
function drawPhase(heading, lines, roots, notation) {
  const draw = (/** @type {Line} */ line) => {
    const root = roots[lines.indexOf(line)];
    const cut = line.play ? "There is more play than is listed here." : "Its play is not listed.";
    return present([
      ...(line.play ? notation.play(root) : [notation.line(root)]),
      line.cut && element("p", "quiet", cut),
    ]);
  };
  const [first, others] = [lines.slice(0, MOST_LINES_AT_FIRST), lines.slice(MOST_LINES_AT_FIRST)];
  const rows = [
    ...first.flatMap(draw),
    others.length > 0 && fold(`Show ${others.length} more`, () => others.flatMap(draw)),
  ];
  const isAside = lines[0].kind === "try" || lines[0].kind === "set play";
  const title =
    heading + (lines.length > 1 && !isAside && heading !== "Intention" ? (heading === "Witness" ? "es" : "s") : "");
  const classes = `phase ${lines[0].kind.replace(" ", "-")}`;
  if (!isAside) return element("section", classes, element("h4", "", title), ...rows);
  const phase = element("details", classes, element("summary", "", title), ...rows);
  phase.open = roots.reduce((sum, root) => sum + root.size(), 0) <= MOST_SHOWN_AT_FIRST;
  return phase;
}

/**
 * @param {Board} board
 * @param {Line[]} lines
 * @param {string} verdict
 * @param {(alike: Move[]) => void} choose Shows one of these moves on the board.
 * @returns {{parts: HTMLElement[], mainLine: Move | undefined}} The main line is the root of the first.
 */
export function drawSolution(board, lines, verdict, choose) {
  const notation = new Notation(choose);
  const names = headings(verdict, lines);
  /** @type {Move[]} */
  const allRoots = [];
  const halves = (board.starters ?? [""]).flatMap((starter, half) => {
    const own = lines.filter((line) => (line.half ?? 0) === half);
    const phases = [...new Set(Object.values(names))].flatMap((heading) => {
      const alike = own.filter((line) => names[line.kind] === heading);
      const roots = alike.map(treeOf);
      allRoots.push(...roots);
      return alike.length ? [drawPhase(heading, alike, roots, notation)] : [];
    });
    return starter && own.length ? [element("h4", "half", `${starter} starts`), ...phases] : phases;
  });
  const more = board.more ? [element("p", "quiet", `and ${counted(board.more, "more solution")}`)] : [];
  return { parts: [...halves, ...more], mainLine: allRoots[0] };
}
