// What the browser keeps for the editor. Storage may be full or forbidden, and the user is then told.

import { element, having } from "../common/dom.js";

export const storageWarning = having(
  element("p", "mistake", "This browser does not let the page save your work, so a reload would lose it."),
  { role: "alert", hidden: "" },
);

/**
 * @param {"localStorage" | "sessionStorage"} where
 * @param {string} key
 * @returns {any}
 */
export function recall(where, key) {
  try {
    return JSON.parse(window[where].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} where
 * @param {string} key
 * @param {unknown} value
 * @returns {void}
 */
export function keep(where, key, value) {
  try {
    window[where].setItem(key, JSON.stringify(value));
  } catch {
    storageWarning.hidden = false;
  }
}
