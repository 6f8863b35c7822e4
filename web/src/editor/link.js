// A problem as a link. All of it stands after the `#`, so the link works with any Galley at that
// address, and the coordinator keeps nothing for it.

import { emptyForm, formFrom, toCheck } from "./form.js";

/** @import {Form, Unit} from "../common/types.js" */

export const DAMAGED_LINK = "The link is damaged or cut short, so it was not opened.";

const POSITIONS = ["units", "origin"];

/**
 * @param {Unit} unit
 * @returns {string} Such as `White.Royal.G.b2`.
 */
function spell({ colour, attributes, code, square }) {
  return [colour, ...attributes, code, square].join(".");
}

/**
 * @param {string} word
 * @returns {Unit}
 */
function unitOf(word) {
  const [colour, ...rest] = word.split(".");
  const [code, square] = rest.splice(-2);
  return { colour, attributes: rest, code, square };
}

/**
 * @param {Form} form
 * @returns {string}
 */
export function linkTo(form) {
  const fields = Object.entries(toCheck(form)).flatMap(([name, value]) => {
    const texts = POSITIONS.includes(name)
      ? [/** @type {Unit[]} */ (value).map(spell).join("_")]
      : [value || ""].flat();
    return texts.filter(Boolean).map((text) => [name, String(text)]);
  });
  // Mail programs break long links, and one that has lost its end must not pass for another problem.
  return `${location.origin}/problem#${new URLSearchParams([...fields, ["end", "1"]])}`;
}

/**
 * @param {string} hash
 * @returns {Form | undefined} Nothing if the link is damaged.
 */
export function formInLink(hash) {
  const fields = [...new URLSearchParams(hash.slice(1))];
  /** @type {Record<string, any>} */
  const data = { ...emptyForm(), stipulation: "" };
  if (fields.pop()?.[0] !== "end") return undefined;
  for (const [name, text] of fields) {
    if (POSITIONS.includes(name)) data[name] = text.split("_").map(unitOf);
    else if (Array.isArray(data[name])) data[name].push(text);
    else data[name] = name === "zero_position" ? text === "true" : text;
  }
  return formFrom(data);
}
