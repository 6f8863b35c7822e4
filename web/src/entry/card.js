// One problem as a magazine would print it, with its verdict and its solution beside it.

import { explain, insist } from "../common/coordinator.js";
import { button, chip, counted, element, refill } from "../common/dom.js";
import { withQuotes } from "../common/text.js";
import { drawMagazine } from "./magazine.js";
import { Twin } from "./twin.js";
import { drawVerdict } from "./verdict.js";

/** @import {Exhibit} from "../common/types.js" */

/** So many twins get their variations unasked. Any other gets them when its diagram is shown. */
const MOST_COMPLETED = 26;
/** A longer solution may go on over the end of a sheet, since it would otherwise leave half of one blank. */
const MOST_ROWS_UNBROKEN = 30;

/** @type {WeakMap<Element, Card>} */
export const cards = new WeakMap();

export class Card {
  /** @type {Twin[]} */
  twins = [];
  /** @type {Twin | undefined} The one whose diagram is shown. */
  shown;
  /** Gives up all that the card is waiting for. */
  waiting = new AbortController();
  figure = element("figure", "");
  text = element("div", "text");
  tabs = element("div", "chips tabs");
  element = element("article", "card", this.figure, this.text);

  /**
   * @param {Exhibit} exhibit
   * @param {object} [surroundings]
   * @param {string} [surroundings.inFull] Where the entry can be had with all its solutions.
   * @param {string} [surroundings.entry] The entry's address, even if the card has it in full already.
   * @param {boolean} [surroundings.isAlone] The problem comes from the editor, and from no file.
   */
  constructor(exhibit, { inFull, entry = inFull, isAlone = false } = {}) {
    this.exhibit = exhibit;
    this.inFull = inFull;
    this.isAlone = isAlone;
    this.magazine = exhibit.boards.some((board) => board.label) && drawMagazine(exhibit.solution, entry);
    cards.set(this.element, this);
    this.draw();
  }

  /** @returns {void} */
  draw() {
    const { exhibit, isAlone } = this;
    const { intention, notes, more_twins: moreTwins = 0, file, line, record } = exhibit;
    this.twins = exhibit.boards.map(
      (board) => new Twin(board, exhibit, (twin) => this.show(twin), this.waiting.signal),
    );
    const stated = [intention?.count && `Solutions: ${intention.count}`, intention?.text].filter(Boolean).join("\n");
    const whole = element("p", "more");
    whole.append(button("Whole solution", () => this.loadInFull(whole)));
    refill(this.text, [
      drawVerdict(exhibit),
      ...this.twins.map((twin) => twin.element),
      moreTwins > 0 && element("p", "quiet", `and ${counted(moreTwins, "more twin")}, which the JSON report has`),
      Boolean(this.inFull) && exhibit.boards.some((board) => board.label) && whole,
      this.magazine,
      exhibit.duplicate && element("p", "open", `Duplicate: ${exhibit.duplicate}`),
      notes.length > 0 && element("ul", "notes", ...notes.map((note) => element("li", "", withQuotes(note)))),
      stated &&
        !isAlone &&
        element("details", "stated", element("summary", "", "The record's intention"), element("pre", "", stated)),
      !isAlone && element("p", "place", `${file}:${line}, record ${record}`),
    ]);
    this.element.classList.toggle("bare", this.twins.length === 0);
    refill(this.figure, [this.drawCredits()]);
    const faulty = this.twins.find((twin) => twin.board.faulty && exhibit.mark !== "C+") ?? this.twins[0];
    if (faulty) this.show(faulty);
    this.completeTwins();
  }

  /** @returns {HTMLElement} */
  drawCredits() {
    const { authors, id, source, record, stipulation, boards } = this.exhibit;
    const who = authors?.join("; ") || id || (this.isAlone ? "" : `Record ${record}`);
    const where = [source, who !== id && id, boards.length === 0 && stipulation].filter(Boolean).join(" · ");
    return element("div", "credits", who && element("h3", "who", who), where && element("p", "", where));
  }

  /**
   * @param {Twin} twin
   * @returns {void}
   */
  show(twin) {
    if (twin === this.shown) return;
    this.shown?.player.show(undefined);
    this.shown = twin;
    const tab = (/** @type {Twin} */ it) => chip(it.name, it === twin, () => this.show(it));
    refill(this.tabs, this.twins.length > 1 ? this.twins.map(tab) : []);
    // The tabs stay where they are, so that the one which was pressed keeps the focus.
    for (const part of [...this.figure.children].slice(1)) if (part !== this.tabs) part.remove();
    if (!this.figure.contains(this.tabs)) this.figure.append(this.tabs);
    this.tabs.before(...twin.player.parts());
    twin.complete();
  }

  /** @returns {Promise<void>} */
  async completeTwins() {
    for (const twin of this.twins.slice(0, MOST_COMPLETED)) await twin.complete();
  }

  /**
   * @param {HTMLElement} status
   * @returns {Promise<void>}
   */
  async loadInFull(status) {
    status.replaceChildren("Looking for the whole solution…");
    try {
      this.exhibit = await insist(this.inFull ?? "");
      this.inFull = undefined;
      this.draw();
    } catch (error) {
      status.replaceChildren(explain(error));
    }
  }

  /**
   * Paper cannot be clicked, so the board goes back to the first diagram, and all play is unfolded.
   * @returns {void}
   */
  unfold() {
    if (this.twins.length > 0) this.show(this.twins[0]);
    if (this.shown?.player.current) this.shown.player.show(undefined);
    for (let fold; (fold = this.text.querySelector("button.fold")) instanceof HTMLElement;) fold.click();
    for (const phase of this.text.querySelectorAll("details.phase")) phase.toggleAttribute("open", true);
    this.element.classList.toggle("long", this.text.querySelectorAll(".row").length > MOST_ROWS_UNBROKEN);
  }
}
