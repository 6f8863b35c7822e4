// What a magazine prints under a diagram.

import { element, svg } from "../common/dom.js";
import { capitalised } from "../common/text.js";
import { attributeSigns, symbol } from "./symbols.js";
import { IMITATOR, ORTHODOX, countOf } from "./units.js";

/** @import {Markings, Unit} from "../common/types.js" */

/**
 * @typedef {object} Particulars
 * @property {string} stipulation
 * @property {Unit[]} units Those of the diagram.
 * @property {Unit[]} [others] Those of position A, of the twins or of the play, which the legend explains too.
 * @property {Record<string, string>} names The names of fairy pieces, by code.
 * @property {string[]} [remarks]
 * @property {string[]} [twins]
 * @property {Markings | null} [markings]
 */

/**
 * @param {string} heading Such as `b) wKb7-->b5, -bPa2`.
 * @returns {string}
 */
function withArrows(heading) {
  return heading
    .replaceAll("<-->", "↔")
    .replaceAll("-->", "→")
    .replaceAll(" ==> ", "⇒")
    .replace(/ -(?=[wbn])/g, " −");
}

/**
 * @param {Unit[]} units
 * @param {Record<string, string>} names
 * @returns {HTMLElement[]} A line for each fairy piece, with its symbol in each colour that it has.
 */
function piecesLegend(units, names) {
  const codes = new Set(units.map((unit) => unit.code).filter((code) => !Object.hasOwn(ORTHODOX, code)));
  const line = (/** @type {Unit[]} */ alike, /** @type {string} */ name) => {
    const symbols = new Map(alike.map((unit) => [`${unit.colour} ${unit.code}`, symbol(unit)]));
    return element("li", "", ...symbols.values(), ` = ${name}`);
  };
  const neutrals = units.filter((unit) => unit.colour === "Neutral" && unit.code !== IMITATOR);
  const nameOf = (/** @type {string} */ code) => (code === IMITATOR ? "imitator" : (names[code] ?? code));
  const fairies = [...codes].map((code) =>
    line(
      units.filter((unit) => unit.code === code),
      capitalised(nameOf(code)),
    ),
  );
  return neutrals.length ? [...fairies, line(neutrals, "Neutral")] : fairies;
}

/**
 * @param {Unit[]} all
 * @param {Unit[]} units Those of the diagram, whose squares are named.
 * @returns {HTMLElement[]}
 */
function attributesLegend(all, units) {
  return [...attributeSigns(all)].map(([name, sign]) => {
    const squares = new Set(units.filter((unit) => unit.attributes.includes(name)).map((unit) => unit.square));
    return element(
      "li",
      "",
      element("b", "sign", sign),
      ` = ${name}${squares.size ? ": " : ""}${[...squares].join(", ")}`,
    );
  });
}

/**
 * @param {Markings} markings
 * @returns {HTMLElement[]}
 */
function squaresLegend({ special }) {
  return special.map(([name], index) => {
    const frame = svg("path", { d: "M14 14h72v72h-72z", class: `special kind-${index % 3}` });
    return element("li", "", svg("svg", { viewBox: "0 0 100 100", class: "symbol" }, frame), ` = ${name}`);
  });
}

/**
 * @param {Particulars} particulars
 * @returns {HTMLElement}
 */
export function drawCaption({ stipulation, units, others = [], names, remarks = [], twins = [], markings }) {
  const all = [...units, ...others];
  const legend = [
    ...piecesLegend(all, names),
    ...attributesLegend(all, units),
    ...(markings ? squaresLegend(markings) : []),
  ];
  const list = (/** @type {string} */ kind, /** @type {HTMLElement[]} */ items) =>
    items.length > 0 && element("ul", kind, ...items);
  return element(
    "figcaption",
    "",
    element("p", "", element("b", "stipulation", stipulation), element("span", "count", countOf(units))),
    list(
      "remarks",
      remarks.map((remark) => element("li", "", remark.replace(/([a-h][1-8])(?=[a-h][1-8])/g, "$1 "))),
    ),
    list(
      "twins",
      twins.map((twin) => element("li", "", withArrows(twin))),
    ),
    list("legend", legend),
  );
}
