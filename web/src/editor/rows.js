// A list of the form, such as its conditions or twins: a row of text for each, with its definition.

import { button, chip, element, having, refill, signButton } from "../common/dom.js";
import { pick } from "./picker.js";

/** @import {Choice} from "../common/types.js" */
/** @import {EditorBoard} from "./board.js" */
/** @import {Draft} from "./draft.js" */

/**
 * @typedef {object} Kind
 * @property {"conditions" | "options" | "twins" | "comments"} field
 * @property {string} noun
 * @property {(row: number) => string} [label] What stands before a row.
 * @property {() => Choice[]} [choices] Without them, a row is free text of several lines.
 */

export class Rows {
  /** @type {{input: HTMLInputElement | HTMLTextAreaElement, label: HTMLElement, help: HTMLElement}[]} */
  rows = [];
  /** The row that takes the squares which are pressed on the board, or -1. */
  pointing = -1;
  list = element("div", "rows");

  /**
   * @param {Kind} kind
   * @param {Draft} draft
   * @param {EditorBoard} board
   */
  constructor(kind, draft, board) {
    this.kind = kind;
    this.draft = draft;
    this.board = board;
    const { choices, noun } = kind;
    const add = () => (choices ? pick(`Add ${noun}`, choices, (choice) => this.add(choice)) : this.add());
    this.adder = button(`Add ${noun}${choices ? "…" : ""}`, add);
    // Any other use of the form or the palette ends the pointing.
    addEventListener("focusin", ({ target }) => {
      const isNear =
        target instanceof Element &&
        (target.closest(".editable") || this.list.children[this.pointing]?.contains(target));
      if (this.pointing >= 0 && !isNear) this.point(-1);
    });
    draft.watch(() => this.draw());
  }

  /** @returns {string[]} */
  get texts() {
    return this.draft.form[this.kind.field];
  }

  /**
   * @param {Choice} [choice]
   * @returns {void}
   */
  add(choice) {
    this.draft.change({ [this.kind.field]: [...this.texts, choice ? choice.words + (choice.takes ? " " : "") : ""] });
    const row = this.texts.length - 1;
    if (!choice || choice.takes) this.rows[row].input.focus();
    if (choice?.takes === "squares") this.point(row);
  }

  /**
   * @param {number} row
   * @param {string} text
   * @returns {void}
   */
  write(row, text) {
    this.draft.change({ [this.kind.field]: this.texts.with(row, text) }, `${this.kind.field} ${row}`);
  }

  /**
   * @param {number} row
   * @returns {void}
   */
  point(row) {
    // A twin names its squares one by one, while a condition or an option takes them as one word.
    const append = (/** @type {string} */ square) => {
      const text = this.texts[row].trimEnd();
      this.write(row, text + (this.kind.field !== "twins" && /[a-h][1-8]$/.test(text) ? "" : " ") + square);
      if (this.kind.field === "twins" && /^Remove \w+$|[a-h][1-8] \w+$/.test(this.texts[row])) this.point(-1);
    };
    this.pointing = row;
    this.board.takeSquare = row < 0 ? undefined : append;
    this.draw();
  }

  /**
   * @param {number} row
   * @returns {HTMLElement}
   */
  drawRow(row) {
    const { field, noun, choices } = this.kind;
    const name = `${noun.replace(/^an? /, "")} ${row + 1}`;
    const input = having(element(choices ? "input" : "textarea", ""), {
      "aria-label": name,
      "data-field": field,
      "data-row": row,
      spellcheck: false,
      autocapitalize: "off",
    });
    input.addEventListener("input", () => this.write(row, input.value));
    const remove = () => {
      this.point(-1);
      this.draft.change({ [field]: this.texts.toSpliced(row, 1) });
      this.adder.focus();
    };
    const [label, help] = [element("span", "label"), element("div", "help")];
    this.rows[row] = { input, label, help };
    return element(
      "div",
      "place",
      element("div", "entry", label, input, signButton("✕", `Remove ${name}`, remove, "plain")),
      help,
    );
  }

  /**
   * @param {number} row
   * @returns {Choice | undefined} The one whose words the row starts with.
   */
  choiceOf(row) {
    const text = `${this.texts[row].trim().toLowerCase()} `;
    const fitting = (this.kind.choices?.() ?? []).filter(({ words }) => text.startsWith(`${words.toLowerCase()} `));
    return fitting.sort((one, other) => other.words.length - one.words.length)[0];
  }

  /**
   * @param {number} row
   * @returns {void}
   */
  drawHelp(row) {
    const [{ help }, choice, isPointing] = [this.rows[row], this.choiceOf(row), this.pointing === row];
    const shown = `${choice?.name} ${isPointing}`;
    if (help.dataset.shown === shown) return;
    help.dataset.shown = shown;
    const option = (/** @type {string} */ words) =>
      button(words, () => this.write(row, `${this.texts[row].trimEnd()} ${words.split(" ")[0]}`), "chip");
    const groups = (choice?.options ?? []).map(([words, about]) =>
      element("p", "chips", ...words.map(option), about.replaceAll("`", "")),
    );
    const pointer = chip("Pick squares on the board", isPointing, () => this.point(isPointing ? -1 : row));
    refill(help, [
      choice && element("p", "", choice.rule.replaceAll("`", ""), " ", choice.takes === "squares" && pointer),
      groups.length > 0 && element("details", "", element("summary", "", "Varieties"), ...groups),
    ]);
  }

  /**
   * The rows are kept and only refilled, so that the one in which the user types keeps its cursor.
   * @returns {void}
   */
  draw() {
    const { texts, rows, list } = this;
    if (this.pointing >= texts.length) return this.point(-1);
    while (rows.length < texts.length) list.append(this.drawRow(rows.length));
    for (; rows.length > texts.length; rows.pop()) list.lastElementChild?.remove();
    rows.forEach(({ input, label }, row) => {
      if (input.value !== texts[row]) input.value = texts[row];
      label.textContent = this.kind.label?.(row) ?? "";
      this.drawHelp(row);
    });
  }
}
