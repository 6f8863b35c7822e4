// The editor's state. Every change is saved at once: for this tab, which is what a reload finds, and
// for the browser, which is what a new tab starts from.

import { emptyForm, formFrom, isSame } from "./form.js";
import { keep, recall } from "./storage.js";

/** @import {Form} from "../common/types.js" */

/**
 * @typedef {object} Request The latest check.
 * @property {string} id
 * @property {Form} form The problem as it was then.
 * @property {string} [typingIn] The field whose change has started it, if the user has not.
 * @property {number} [job] It is missing until the coordinator has answered.
 * @property {{id: string, job: number}[]} [replaced] Earlier checks whose jobs have yet to be deleted.
 * @property {boolean} [isStopped] The user has pressed Stop.
 */

const KEY = "galley-draft";
const MOST_UNDONE = 500;

export class Draft {
  /** @type {((draft: Draft) => void)[]} */
  listeners = [];
  /** @type {Form[]} */
  past = [];
  /** @type {Form[]} */
  future = [];
  /** The text field that was changed last. Typing on in it is undone in one step. */
  typingIn = "";

  constructor() {
    const saved = recall("sessionStorage", KEY) ?? recall("localStorage", KEY);
    this.form = formFrom(saved?.form) ?? emptyForm();
    /** The text in the box for pasting. */
    this.pasted = typeof saved?.pasted === "string" ? saved.pasted : "";
    const checked = formFrom(saved?.request?.form);
    /** @type {Request | undefined} */
    this.request = checked && { ...saved.request, form: checked };
  }

  /** @returns {void} */
  save() {
    const { form, pasted, request } = this;
    keep("sessionStorage", KEY, { form, pasted, request });
    keep("localStorage", KEY, { form, pasted, request });
  }

  /**
   * @param {(draft: Draft) => void} listener It is called now, and after every change of the form.
   * @returns {void}
   */
  watch(listener) {
    this.listeners.push(listener);
    listener(this);
  }

  /**
   * @param {Partial<Form>} changes
   * @param {string} [typingIn]
   * @returns {void}
   */
  change(changes, typingIn = "") {
    const form = { ...this.form, ...changes };
    if (isSame(form, this.form)) return;
    if (!typingIn || typingIn !== this.typingIn) this.past = [...this.past.slice(-MOST_UNDONE), this.form];
    this.future = [];
    this.set(form, typingIn);
  }

  /**
   * Undoes a change, or makes it again.
   * @param {Form[]} from
   * @param {Form[]} to
   * @returns {void}
   */
  travel(from, to) {
    const form = from.pop();
    if (!form) return;
    to.push(this.form);
    this.set(form, "");
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  /**
   * @param {Form} form
   * @param {string} typingIn
   * @returns {void}
   */
  set(form, typingIn) {
    this.form = form;
    this.typingIn = typingIn;
    this.save();
    for (const listener of this.listeners) listener(this);
  }
}
