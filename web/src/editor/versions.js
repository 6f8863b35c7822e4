// The earlier versions of the user's problems: each that was checked, or that another has replaced.

import { button, element, having } from "../common/dom.js";
import { drawPosition } from "../diagram/diagram.js";
import { attributeSigns } from "../diagram/symbols.js";
import { countOf } from "../diagram/units.js";
import { badge } from "../entry/verdict.js";
import { pieceNames } from "./choices.js";
import { emptyForm, formFrom, isSame } from "./form.js";
import { keep, recall } from "./storage.js";

/** @import {Exhibit, Form} from "../common/types.js" */
/** @import {Draft} from "./draft.js" */

/**
 * @typedef {object} Version
 * @property {Form} form
 * @property {number} time
 * @property {string} [typingIn]
 * @property {Pick<Exhibit, "mark" | "verdict">} [judgement]
 */

const KEY = "galley-versions";
/** A browser gives a page about five megabytes. */
const MOST_KEPT = 300;
const SHOWN_AT_FIRST = 12;

/**
 * @param {string} typingIn A field's name, which the number of a row may follow.
 * @param {Form} one
 * @param {Form} other
 * @returns {boolean}
 */
function differOnlyIn(typingIn, one, other) {
  const blank = { [typingIn.split(" ")[0]]: "" };
  return isSame({ ...one, ...blank }, { ...other, ...blank });
}

export class Versions {
  shown = SHOWN_AT_FIRST;
  list = element("div", "versions");
  element = having(element("section", "earlier", element("h2", "", "Versions"), this.list), {
    "aria-label": "Versions",
  });

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    // Another tab may have added one.
    addEventListener("storage", ({ key }) => key === KEY && this.draw());
    this.draw();
  }

  /** @returns {Version[]} The newest first. */
  all() {
    const saved = recall("localStorage", KEY);
    return (Array.isArray(saved) ? saved : []).filter((version) => formFrom(version?.form));
  }

  /**
   * A version that is there already keeps its place.
   * @param {Form} form
   * @param {object} [about]
   * @param {Exhibit} [about.exhibit]
   * @param {string} [about.typingIn] Each letter that is typed may start a check, and only the last is kept.
   * @returns {void}
   */
  add(form, { exhibit, typingIn } = {}) {
    const all = this.all();
    const known = all.find((version) => isSame(version.form, form));
    if (isSame(form, emptyForm()) || (known && !exhibit)) return;
    const version = known ?? { form, time: Date.now(), typingIn };
    if (!known && typingIn && all[0]?.typingIn === typingIn && differOnlyIn(typingIn, form, all[0].form)) all.shift();
    if (exhibit) version.judgement = { mark: exhibit.mark, verdict: exhibit.verdict };
    keep("localStorage", KEY, known ? all : [version, ...all].slice(0, MOST_KEPT));
    // The result matters more, so it is painted first.
    setTimeout(() => this.draw());
  }

  /**
   * Puts another problem into the editor, and keeps the one that was there.
   * @param {Form} form
   * @returns {void}
   */
  open(form) {
    this.add(this.draft.form);
    this.draft.change(form);
  }

  /**
   * @param {Version} version
   * @returns {HTMLElement}
   */
  drawVersion({ form, time, judgement }) {
    const { units, stipulation, conditions, twins } = form;
    const made = button(
      drawPosition({ units, signs: attributeSigns(units) }, null, pieceNames()),
      () => {
        this.open(form);
        scrollTo({ top: 0 });
      },
      "version",
    );
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
    const more = [...conditions, twins.length > 0 && "twins"].filter(Boolean).join(", ");
    made.append(
      element("span", "", `${stipulation} ${countOf(units)} ${more}`),
      judgement ? badge(judgement) : "not checked",
      element("small", "", when),
    );
    return made;
  }

  /** @returns {void} */
  draw() {
    const all = this.all();
    const showAll = button(`Show all ${all.length}`, () => {
      this.shown = MOST_KEPT;
      this.draw();
    });
    const limit = element("p", "quiet", `The browser keeps the latest ${MOST_KEPT}.`);
    const last = all.length > this.shown ? [showAll] : all.length === MOST_KEPT ? [limit] : [];
    this.list.replaceChildren(...all.slice(0, this.shown).map((version) => this.drawVersion(version)), ...last);
    this.element.hidden = all.length === 0;
  }
}
