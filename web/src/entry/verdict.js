import { element } from "../common/dom.js";
import { withQuotes } from "../common/text.js";

/** @import {Exhibit} from "../common/types.js" */

/**
 * The colour of each mark, with the marks in the order in which they matter.
 * @type {Record<string, string>}
 */
export const TONES = { "C-": "bad", error: "bad", "C?": "open", "-": "none", "C+": "good" };

/** @type {Record<string, string>} */
export const CROSS_CHECK_TONES = { differs: "bad", unfinished: "open", agrees: "good" };

/**
 * @param {Pick<Exhibit, "mark" | "verdict">} judgement
 * @returns {string} Such as `C- cooked`.
 */
export function verdictInWords({ mark, verdict }) {
  return mark === "-" ? "Not verifiable" : `${mark} ${verdict}`;
}

/**
 * @param {Pick<Exhibit, "mark" | "verdict"> & {known?: boolean}} judgement
 * @returns {HTMLElement}
 */
export function badge({ mark, verdict, known }) {
  return element("span", `badge ${TONES[mark]}`, verdictInWords({ mark, verdict }) + (known ? ", known" : ""));
}

/**
 * @param {Exhibit} exhibit
 * @returns {HTMLElement}
 */
export function drawVerdict(exhibit) {
  const { cross_check: outcome, message } = exhibit;
  const crossCheck = outcome && element("span", `badge ${CROSS_CHECK_TONES[outcome]}`, `cross-check ${outcome}`);
  return element("p", "verdict", badge(exhibit), crossCheck, " ", element("span", "message", withQuotes(message)));
}
