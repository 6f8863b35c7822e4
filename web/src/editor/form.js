// The problem that is being edited, as plain data.

/** @import {Form, Unit} from "../common/types.js" */

/** @returns {Form} */
export function emptyForm() {
  return {
    id: "",
    authors: "",
    source: "",
    units: [],
    origin: [],
    stipulation: "#2",
    options: [],
    conditions: [],
    zero_position: false,
    twins: [],
    count: "",
    solution: "",
    comments: [],
  };
}

/**
 * @param {any} unit
 * @returns {boolean}
 */
function isUnit(unit) {
  const isWord = (/** @type {unknown} */ text, /** @type {RegExp} */ pattern) =>
    typeof text === "string" && pattern.test(text);
  return (
    Object.keys(unit ?? {}).length === 4 &&
    isWord(unit.colour, /^(White|Black|Neutral)$/) &&
    isWord(unit.code, /^[A-Z0-9/]{1,8}$/) &&
    isWord(unit.square, /^[a-h][1-8][A-H]?$/) &&
    Array.isArray(unit.attributes) &&
    unit.attributes.every((/** @type {unknown} */ name) => isWord(name, /^\w+$/))
  );
}

/**
 * Checks data from a link or from the browser's storage, which anyone may have written.
 * @param {any} data
 * @returns {Form | undefined} Nothing if any part of it is not understood.
 */
export function formFrom(data) {
  /** @type {Record<string, any>} */
  const empty = emptyForm();
  const fits = (/** @type {[string, unknown]} */ [name, value]) => {
    if (!Object.hasOwn(empty, name)) return false;
    if (!Array.isArray(empty[name])) return typeof value === typeof empty[name];
    const isItem =
      name === "units" || name === "origin" ? isUnit : (/** @type {unknown} */ it) => typeof it === "string";
    return Array.isArray(value) && value.every(isItem);
  };
  return typeof data === "object" && data && Object.entries(data).every(fits) ? { ...empty, ...data } : undefined;
}

/**
 * @param {Form} form
 * @returns {boolean} Whether the stipulation is `a=>b`, which has two diagrams.
 */
export function hasPositionA(form) {
  return /a=>b/i.test(form.stipulation);
}

/**
 * @param {Form} form
 * @returns {Form} What is checked. Position A is kept in the form while the stipulation is another.
 */
export function toCheck(form) {
  return hasPositionA(form) ? form : { ...form, origin: [] };
}

/**
 * @param {Form} one
 * @param {Form} other
 * @returns {boolean}
 */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @returns {Unit[]} The units at the start of a game. */
export function gameArray() {
  const ranks = { 1: "RSBQKBSR", 2: "PPPPPPPP", 7: "PPPPPPPP", 8: "RSBQKBSR" };
  return Object.entries(ranks).flatMap(([rank, codes]) =>
    [...codes].map((code, file) => ({
      colour: rank < "3" ? "White" : "Black",
      code,
      attributes: [],
      square: "abcdefgh"[file] + rank,
    })),
  );
}
