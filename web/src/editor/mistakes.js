// Shows each mistake beside the field that has it.

import { element, having } from "../common/dom.js";
import { capitalised, withQuotes } from "../common/text.js";

/** @import {Mistake} from "../common/types.js" */

/**
 * @param {Mistake} mistake
 * @returns {HTMLElement | null}
 */
function controlOf({ field, row }) {
  return document.querySelector(`[data-field="${field}"]${row === undefined ? "" : `[data-row="${row}"]`}`);
}

/**
 * @param {Mistake[]} mistakes
 * @returns {void}
 */
export function showMistakes(mistakes) {
  for (const old of document.querySelectorAll(".place > .mistake")) old.remove();
  for (const control of document.querySelectorAll("[data-field]")) control.removeAttribute("aria-invalid");
  for (const mistake of mistakes) {
    const control = controlOf(mistake) ?? controlOf({ field: "position", message: "" });
    control?.setAttribute("aria-invalid", "true");
    control?.closest("details")?.toggleAttribute("open", true);
    control
      ?.closest(".place")
      ?.append(having(element("p", "mistake", capitalised(withQuotes(mistake.message))), { role: "alert" }));
  }
}

/**
 * @param {Mistake} mistake
 * @returns {void}
 */
export function goTo(mistake) {
  const control = controlOf(mistake);
  control?.focus({ preventScroll: true });
  control?.closest(".place")?.querySelector(".mistake")?.scrollIntoView({ block: "nearest" });
}
