// Reads a problem from text in any format that Galley knows.

import { Refusal, ask, explain } from "../common/coordinator.js";
import { button, element, having, refill } from "../common/dom.js";
import { capitalised, withQuotes } from "../common/text.js";
import { countOf } from "../diagram/units.js";
import { openDialog } from "./dialog.js";
import { DAMAGED_LINK, formInLink } from "./link.js";

/** @import {Form, Result} from "../common/types.js" */
/** @import {Versions} from "./versions.js" */

/**
 * @typedef {{line: number, form: Result<Form>, notes: string[]}} PastedRecord
 * @typedef {{records: PastedRecord[], has_more: boolean, lacks_stipulation: boolean}} Pasted
 */

const TOO_LARGE = 413;
const AS_ARCHIVE = "Drop its file on the page Archives to check it all.";

export class Paste {
  text = having(element("textarea", ""), {
    rows: 10,
    spellcheck: false,
    wrap: "off",
    "aria-label": "The problem as text",
  });
  records = having(element("div", "choices"), { role: "status" });
  /** What the reader has remarked on the record that was taken. */
  notes = having(element("p", "open"), { role: "status" });
  /** @type {HTMLDialogElement | undefined} */
  dialog;

  /** @param {Versions} versions */
  constructor(versions) {
    const { draft } = (this.versions = versions);
    this.text.value = draft.pasted;
    this.text.addEventListener("input", () => this.keepText());
    draft.watch(() => this.notes.replaceChildren());
    addEventListener("paste", ({ target, clipboardData }) => {
      const text = clipboardData?.getData("text");
      if (!text || (target instanceof Element && target.closest("input, textarea, dialog"))) return;
      this.text.value = text;
      this.keepText();
      this.read();
    });
  }

  /** @returns {void} */
  keepText() {
    // A whole archive would fill the browser's storage, and keep the problem from being saved.
    this.versions.draft.pasted = this.text.value.length < 200_000 ? this.text.value : "";
    this.versions.draft.save();
  }

  /** @returns {void} */
  open() {
    if (this.dialog?.open) return;
    const formats = element(
      "p",
      "quiet",
      "A typed entry, Popeye's language, a FEN, an Olive record, PGN, EPD, LaTeX, or any other format that Galley reads.",
    );
    this.dialog = openDialog(
      "Paste a problem",
      formats,
      this.text,
      element(
        "p",
        "",
        button("Read", () => this.read(), "primary"),
      ),
      this.records,
    );
  }

  /** @returns {Promise<void>} */
  async read() {
    const link = /^\s*https?:\S+\/problem(#\S*)\s*$/.exec(this.text.value);
    if (link) return this.readLink(link[1]);
    const { stipulation } = this.versions.draft.form;
    try {
      /** @type {Pasted} */
      const pasted = await ask("/api/paste", { body: { text: this.text.value, stipulation } });
      const given = pasted.records.find((record) => record.form.Ok)?.form.Ok?.stipulation;
      const kept = pasted.lacks_stipulation ? [`the text has no stipulation, so it is ${given}`] : [];
      const [first] = pasted.records;
      if (pasted.records.length === 1 && first.form.Ok) return this.take(first.form.Ok, [...kept, ...first.notes]);
      this.open();
      const more = pasted.has_more && element("p", "quiet", `The text has more records. ${AS_ARCHIVE}`);
      refill(this.records, [...pasted.records.map((record) => this.drawRecord(record, kept)), more]);
      if (pasted.records.length === 1) this.select(first.line);
    } catch (error) {
      this.open();
      const isLarge = error instanceof Refusal && error.status === TOO_LARGE;
      refill(this.records, [
        element("p", "mistake", isLarge ? `The text is longer than the limit of 2 MB. ${AS_ARCHIVE}` : explain(error)),
      ]);
    }
  }

  /**
   * @param {string} hash
   * @returns {void}
   */
  readLink(hash) {
    const form = formInLink(hash);
    if (form) return this.take(form, []);
    this.open();
    refill(this.records, [element("p", "mistake", DAMAGED_LINK)]);
  }

  /**
   * @param {PastedRecord} record
   * @param {string[]} notes
   * @returns {HTMLElement}
   */
  drawRecord({ line, form: { Ok: form, Err: fault }, notes: own }, notes) {
    if (!form) return button(`Line ${line}: ${withQuotes(fault)}`, () => this.select(line), "mistake");
    const made = button(element("b", "", `${form.stipulation} ${countOf(form.units)}`), () =>
      this.take(form, [...notes, ...own]),
    );
    made.append(element("span", "", [`Line ${line}`, form.authors, form.source].filter(Boolean).join(" · ")));
    return made;
  }

  /**
   * @param {number} line From 1.
   * @returns {void}
   */
  select(line) {
    const lines = this.text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, it) => sum + it.length + 1, 0);
    this.text.focus();
    this.text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.text.scrollTop = ((line - 3) / lines.length) * this.text.scrollHeight;
  }

  /**
   * @param {Form} form
   * @param {string[]} notes
   * @returns {void}
   */
  take(form, notes) {
    this.dialog?.close();
    this.records.replaceChildren();
    this.versions.open(form);
    this.notes.textContent = notes.map((note) => `${capitalised(note)}.`).join(" ");
  }
}
