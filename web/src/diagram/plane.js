// Draws one level of a board as a picture. A square is 100 wide, and the lower left corner of a1
// would be at (0, 800).

import { svg } from "../common/dom.js";
import { drawSymbol } from "./symbols.js";

/** @import {Markings, Plane, Unit} from "../common/types.js" */

/** @type {Plane} */
export const USUAL_PLANE = { level: "", corners: ["a1", "h8"] };

/** The room for the coordinates on the left and below, and for the frame on the other sides. */
const [WIDE_MARGIN, NARROW_MARGIN] = [44, 14];

/**
 * @typedef {object} Scene
 * @property {Unit[]} units
 * @property {Map<string, string>} signs The sign of each attribute.
 * @property {Markings | null} [markings]
 * @property {string[]} [changed] The squares that the last move has changed.
 */

/**
 * @param {string} square
 * @returns {{x: number, y: number}} Its upper left corner.
 */
function cornerOf(square) {
  return { x: "abcdefgh".indexOf(square[0]) * 100, y: (8 - Number(square[1])) * 100 };
}

/**
 * @param {Plane} plane
 * @returns {string[][]} Its squares rank by rank, from the top.
 */
export function ranksOf({ level, corners: [low, high] }) {
  const files = [..."abcdefgh"].filter((file) => low[0] <= file && file <= high[0]);
  const ranks = [..."87654321"].filter((rank) => low[1] <= rank && rank <= high[1]);
  return ranks.map((rank) => files.map((file) => file + rank + level));
}

/**
 * @param {string} square
 * @returns {boolean}
 */
function isDark(square) {
  const level = square[2] ? parseInt(square[2], 36) : 0;
  return (parseInt(square[0], 36) + Number(square[1]) + level) % 2 === 1;
}

/**
 * @param {string[]} squares
 * @param {string} kind
 * @param {number} [inset]
 * @returns {SVGElement | false} One shape for all of them, which keeps a page of diagrams light.
 */
function cover(squares, kind, inset = 0) {
  const side = 100 - 2 * inset;
  const d = squares.map(cornerOf).map(({ x, y }) => `M${x + inset} ${y + inset}h${side}v${side}h-${side}z`);
  return squares.length > 0 && svg("path", { d: d.join(""), class: kind });
}

/**
 * @param {Markings} markings
 * @param {string[]} squares Those of this level.
 * @returns {(SVGElement | false)[]}
 */
function drawMarkings({ holes, grid, special }, squares) {
  const has = (/** @type {string} */ square) => squares.includes(square);
  const lines = grid
    .filter((pair) => pair.every(has))
    .map(([one, other]) => {
      const { x, y } = cornerOf(one);
      return one[1] === other[1] ? `M${x + 100} ${y}v100` : `M${x} ${y}h100`;
    });
  const crosses = holes
    .filter(has)
    .map(cornerOf)
    .map(({ x, y }) => `M${x} ${y}l100 100m0-100l-100 100`);
  return [
    cover(holes.filter(has), "hole"),
    crosses.length > 0 && svg("path", { d: crosses.join(""), class: "hole" }),
    ...special.map(([, named], index) => cover(named.filter(has), `special kind-${index % 3}`, 7)),
    lines.length > 0 && svg("path", { d: lines.join(""), class: "grid" }),
  ];
}

/**
 * Units that share a square are drawn smaller, side by side.
 * @param {Unit} unit
 * @param {Scene} scene
 * @returns {SVGElement}
 */
function drawUnit(unit, { units, signs }) {
  const stack = units.filter((other) => other.square === unit.square);
  const [across, place] = [Math.ceil(Math.sqrt(stack.length)), stack.indexOf(unit)];
  const [{ x, y }, side] = [cornerOf(unit.square), 100 / across];
  const top = y + (100 - side * Math.ceil(stack.length / across)) / 2 + side * Math.floor(place / across);
  const transform = `translate(${x + side * (place % across)} ${top}) scale(${1 / across})`;
  const marks = unit.attributes.map((name) => signs.get(name)).join(" ");
  return svg(
    "g",
    { transform, class: "unit" },
    ...drawSymbol(unit),
    marks && svg("text", { x: 98, y: 21, class: "sign" }, marks),
  );
}

/**
 * @param {Plane} plane
 * @param {Scene} scene
 * @returns {SVGElement}
 */
export function drawPlane(plane, scene) {
  const ranks = ranksOf(plane);
  const squares = ranks.flat();
  const [{ x, y }, width, height] = [cornerOf(squares[0]), ranks[0].length * 100, ranks.length * 100];
  const margins = WIDE_MARGIN + NARROW_MARGIN;
  const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
    svg("text", { x, y, class: "coordinate" }, text);
  const picture = svg(
    "svg",
    { viewBox: `${x - WIDE_MARGIN} ${y - NARROW_MARGIN} ${width + margins} ${height + margins}`, class: "plane" },
    svg("rect", { x, y, width, height, class: "light" }),
    cover(squares.filter(isDark), "dark"),
    cover(
      (scene.changed ?? []).filter((square) => squares.includes(square)),
      "changed",
    ),
    ...(scene.markings ? drawMarkings(scene.markings, squares) : []),
    svg("rect", { x: x - 3, y: y - 3, width: width + 6, height: height + 6, class: "frame" }),
    ...ranks.map(([square]) => label(square[1], x - 27, cornerOf(square).y + 61)),
    ...ranks[0].map((square) => label(square[0], cornerOf(square).x + 50, y + height + 37)),
    plane.level && svg("text", { x: x - 24, y: y + height + 44, class: "coordinate level" }, plane.level),
    ...scene.units.filter((unit) => squares.includes(unit.square)).map((unit) => drawUnit(unit, scene)),
  );
  // A square is as large on a small board as on the usual one. Levels are drawn a little smaller.
  picture.style.width = `${((width + margins) / (800 + margins)) * (plane.level ? 75 : 100)}%`;
  return picture;
}

/**
 * @param {string} square
 * @returns {SVGElement} A clear shape over the square, for an editor to point at.
 */
export function drawTarget(square) {
  return svg("rect", { ...cornerOf(square), width: 100, height: 100, class: "target", "data-square": square });
}
