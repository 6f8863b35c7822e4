// Positions, and the words in which the coordinator writes them. `e4=` empties a square, and
// `e4=wG:Royal+bS` puts a royal white grasshopper and a black knight on it.

/** @import {Unit} from "../common/types.js" */

/** @type {Record<string, string>} */
const COLOURS = { w: "White", b: "Black", n: "Neutral" };

/** @type {Record<string, string>} */
export const ORTHODOX = { K: "king", Q: "queen", R: "rook", B: "bishop", S: "knight", P: "pawn" };

/** An imitator is drawn like a unit, but is none. */
export const IMITATOR = "I";

/**
 * @param {string} words
 * @returns {string[]}
 */
export function squaresIn(words) {
  return words
    .split(" ")
    .filter(Boolean)
    .map((word) => word.split("=")[0]);
}

/**
 * @param {Unit[]} units
 * @param {string} words
 * @returns {Unit[]} The position after these changes.
 */
export function changed(units, words) {
  const squares = squaresIn(words);
  const placed = words.split(" ").flatMap((word) => {
    const [square, standing = ""] = word.split("=");
    return standing
      .split("+")
      .filter(Boolean)
      .map((unit) => {
        const [code, attributes] = unit.slice(1).split(":");
        return { colour: COLOURS[unit[0]], code, attributes: attributes?.split(",") ?? [], square };
      });
  });
  return [...units.filter((unit) => !squares.includes(unit.square)), ...placed];
}

/**
 * @param {Omit<Unit, "square">} unit
 * @param {Record<string, string>} names The names of fairy pieces, by code.
 * @returns {string} Such as `white royal grasshopper`.
 */
export function nameOf({ colour, attributes, code }, names) {
  const words = code === IMITATOR ? ["imitator"] : [colour, ...attributes, ORTHODOX[code] ?? names[code] ?? code];
  return words.join(" ").toLowerCase();
}

/**
 * @param {Unit[]} units
 * @param {Record<string, string>} names
 * @returns {string} The position in words, from the top left, for a screen reader.
 */
export function describe(units, names) {
  const order = (/** @type {Unit} */ { square }) =>
    square === "hand" ? "" : `${square.slice(2) || "0"}${9 - Number(square[1])}${square[0]}`;
  const sorted = units.toSorted((one, other) => order(one).localeCompare(order(other)));
  const said = sorted.map((unit) => `${nameOf(unit, names)} ${unit.square === "hand" ? "in" : "on"} ${unit.square}`);
  return said.join(", ") || "an empty board";
}

/**
 * @param {Unit[]} units
 * @returns {string} The count that is printed under a diagram, such as `(3+4)`, or `(3+4+1)` with a neutral.
 */
export function countOf(units) {
  const counted = units.filter((unit) => unit.code !== IMITATOR && unit.square !== "hand");
  const counts = Object.values(COLOURS).map((colour) => counted.filter((unit) => unit.colour === colour).length);
  return `(${counts.slice(0, counts[2] ? 3 : 2).join("+")})`;
}
