// Draws one unit. Its colours are part of the drawing, so that they are printed and stay the same in
// dark mode.

import { svg } from "../common/dom.js";
import { FIGURINES, TURNED } from "./figurines.js";
import { IMITATOR } from "./units.js";

/** @import {Unit} from "../common/types.js" */

const [INK, PAPER] = ["#16130f", "#fff"];

/**
 * @param {string} code
 * @param {boolean} isBlack
 * @returns {SVGElement}
 */
function drawPiece(code, isBlack) {
  const [fill, opposite] = isBlack ? [INK, PAPER] : [PAPER, INK];
  const pen = { fill, stroke: INK, "stroke-width": 3.4, "stroke-linejoin": "round", "stroke-linecap": "round" };
  const [shape, degrees] = TURNED[code] ?? [code, 0];
  if (!Object.hasOwn(FIGURINES, shape)) {
    const size = [46, 46, 36][code.length] ?? 96 / code.length;
    const letters = { x: 50, y: 50 + size * 0.35, "font-size": size, fill: opposite, stroke: "none", class: "code" };
    return svg("g", pen, svg("circle", { cx: 50, cy: 50, r: 36 }), svg("text", letters, code));
  }
  const { outlines, lines, onBlack = "" } = FIGURINES[shape];
  const inner = svg("path", {
    d: isBlack ? lines + onBlack : lines,
    fill: "none",
    stroke: opposite,
    "stroke-width": isBlack ? 2.6 : 3,
  });
  const turn = `rotate(${degrees} 50 50)`;
  return svg("g", { ...pen, transform: turn }, ...outlines.map((d) => svg("path", { d })), inner);
}

/**
 * A neutral piece is white on the left and black on the right.
 * @param {Pick<Unit, "colour" | "code">} unit
 * @returns {SVGElement[]} Its parts, in a square of 100 by 100.
 */
export function drawSymbol({ colour, code }) {
  if (code === IMITATOR) return [svg("circle", { cx: 50, cy: 50, r: 22, fill: INK })];
  const half = { x: 50, width: 50, height: 100, viewBox: "50 0 50 100" };
  const piece = drawPiece(code, colour === "Black");
  return colour === "Neutral" ? [piece, svg("svg", half, drawPiece(code, true))] : [piece];
}

/**
 * @param {Pick<Unit, "colour" | "code">} unit
 * @returns {SVGElement} The symbol by itself, for a legend or a button.
 */
export function symbol(unit) {
  return svg("svg", { viewBox: "0 0 100 100", class: "symbol", "aria-hidden": "true" }, ...drawSymbol(unit));
}

/**
 * A short sign for each attribute that a diagram has. It is the attribute's capitals or, where two
 * have the same, enough letters to tell them apart: `par` for Paralysing and `pat` for Patrol.
 * @param {Unit[]} units
 * @returns {Map<string, string>}
 */
export function attributeSigns(units) {
  const all = [...new Set(units.flatMap((unit) => unit.attributes))].sort();
  const capitals = (/** @type {string} */ name) => name.replace(/[^A-Z]/g, "") || name.slice(0, 1);
  const sign = (/** @type {string} */ name) => {
    const rivals = all.filter((other) => other !== name && capitals(other) === capitals(name));
    let length = 2;
    while (length < name.length && rivals.some((other) => other.startsWith(name.slice(0, length)))) length++;
    return (rivals.length ? name.slice(0, length) : capitals(name)).toLowerCase();
  };
  return new Map(all.map((name) => [name, sign(name)]));
}
