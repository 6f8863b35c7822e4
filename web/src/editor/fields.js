// All of a problem that is not on its board.

import { element, having, labelled } from "../common/dom.js";
import { OPTIONS, TWINS, choices } from "./choices.js";
import { Rows } from "./rows.js";

/** @import {EditorBoard} from "./board.js" */
/** @import {Draft} from "./draft.js" */

/**
 * @param {Draft} draft
 * @param {"id" | "authors" | "source" | "stipulation" | "count" | "solution"} field
 * @param {string} label
 * @param {string} [placeholder]
 * @returns {HTMLElement}
 */
function textField(draft, field, label, placeholder = "") {
  const input = element(field === "solution" ? "textarea" : "input", "");
  having(input, { placeholder, "data-field": field, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  input.addEventListener("input", () => draft.change({ [field]: input.value }, field));
  draft.watch(({ form }) => input.value === form[field] || (input.value = form[field]));
  return element("div", `place ${field}`, labelled(label, input));
}

/**
 * @param {Draft} draft
 * @param {number} row
 * @returns {string} The letter of that twin. A blank row makes no twin, and so has none of its own.
 */
function twinLabel({ form }, row) {
  const index = form.twins.slice(0, row).filter((it) => it.trim()).length + (form.zero_position ? 0 : 1);
  return index < 26 ? `${String.fromCharCode(97 + index)})` : `z${index - 25})`;
}

/**
 * @param {Draft} draft
 * @returns {HTMLElement}
 */
function zeroPosition(draft) {
  const box = having(element("input", ""), { type: "checkbox" });
  const label = labelled("Zero position: only the twins are solved", box);
  box.addEventListener("change", () => draft.change({ zero_position: box.checked }));
  draft.watch(({ form }) => ([box.checked, label.hidden] = [form.zero_position, form.twins.length === 0]));
  return label;
}

/**
 * @param {Draft} draft
 * @param {EditorBoard} board
 * @returns {{element: HTMLElement, lists: Rows[]}}
 */
export function drawFields(draft, board) {
  const lists = [
    new Rows({ field: "conditions", noun: "a condition", choices: () => choices.conditions }, draft, board),
    new Rows({ field: "options", noun: "an option", choices: () => OPTIONS }, draft, board),
    new Rows(
      { field: "twins", noun: "a twin", choices: () => TWINS, label: (row) => twinLabel(draft, row) },
      draft,
      board,
    ),
  ];
  const comments = new Rows({ field: "comments", noun: "a comment" }, draft, board);
  const summary = element("summary", "");
  const more = element(
    "details",
    "particulars",
    summary,
    textField(draft, "solution", "Intended solution", "1.Ra6! bxa6 2.b7#"),
    element(
      "div",
      "pair",
      textField(draft, "authors", "Composers"),
      textField(draft, "source", "Source"),
      textField(draft, "id", "Number"),
    ),
    comments.list,
    comments.adder,
  );
  // These bear on the verdict, so the user must know of them while they are folded away.
  draft.watch(({ form }) => {
    const given = [form.solution.trim() && "a solution", form.comments.length > 0 && "comments"].filter(Boolean);
    summary.textContent = `Intended solution, composer and source${given.length ? ` (has ${given.join(" and ")})` : ""}`;
  });
  const fields = element(
    "div",
    "fields",
    element(
      "div",
      "pair",
      textField(draft, "stipulation", "Stipulation", "#2, h#3, s#4"),
      textField(draft, "count", "Number of solutions", "1, 2 or 2.1.1.1"),
    ),
    ...lists.map((rows) => rows.list),
    zeroPosition(draft),
    element("div", "chips", ...lists.map((rows) => rows.adder)),
    more,
  );
  return { element: fields, lists };
}
