// The list of entries. Only one page of them is drawn at a time, except on paper.

import { button, chip, element, having, refill } from "../common/dom.js";
import { Card } from "../entry/card.js";
import { unfoldCards } from "../entry/page.js";
import { filtersFor, searchFor } from "./filters.js";

/** @import {Exhibit} from "../common/types.js" */

const PAGE = 20;
/** A browser would take minutes over more, and they would fill some hundred sheets. */
const MOST_PRINTED = 2000;

export class List {
  /** @type {Exhibit[]} */
  exhibits = [];
  /** @type {Exhibit[]} Those that pass the filter and the search. */
  shown = [];
  /** @type {WeakMap<Exhibit, string>} Where an entry can be had with all its solutions. */
  inFull = new WeakMap();
  /** @type {WeakMap<Exhibit, HTMLElement>} */
  drawn = new WeakMap();
  /** What is shown while there is no entry. */
  emptyText = "There are no entries.";
  search = having(element("input", ""), {
    type: "search",
    "aria-label": "Search",
    placeholder: "Composer, source, record 12, verdict or condition",
  });
  chips = element("div", "chips");
  notice = element("p", "quiet");
  cards = element("div", "cards");
  pager = element("nav", "pager");

  /** @param {HTMLElement} root */
  constructor(root) {
    // The address keeps the reader's place, so that a reload or a bookmark comes back to it.
    const saved = new URLSearchParams(location.hash.slice(1));
    /** The name of the filter that the reader has chosen, if any. */
    this.chosen = saved.get("filter") ?? "";
    this.page = Math.max(0, Math.trunc(Number(saved.get("page"))) - 1 || 0);
    this.search.value = saved.get("search") ?? "";
    this.search.addEventListener("input", () => this.turnTo(0));
    root.append(element("div", "filters", this.chips, this.search), this.notice, this.cards, this.pager);
    addEventListener("beforeprint", () => this.drawForPaper());
    addEventListener("afterprint", () => this.draw());
  }

  /**
   * @param {number} page
   * @returns {void}
   */
  turnTo(page) {
    this.page = page;
    const place = { filter: this.chosen, search: this.search.value, page: page ? String(page + 1) : "" };
    const hash = new URLSearchParams(Object.entries(place).filter(([, value]) => value));
    history.replaceState(null, "", `#${hash}`);
    this.draw();
  }

  /** @returns {void} */
  draw() {
    const [found, filters] = [this.exhibits.filter(searchFor(this.search.value)), filtersFor(this.exhibits)];
    const filter = filters.find(([name]) => name === this.chosen) ?? filters.find(([, passes]) => found.some(passes));
    this.shown = filter ? found.filter(filter[1]) : [];
    const choose = (/** @type {string} */ name) => {
      this.chosen = name;
      this.turnTo(0);
    };
    refill(
      this.chips,
      filters.map(([name, passes]) =>
        chip(`${name} ${found.filter(passes).length}`, name === filter?.[0], () => choose(name)),
      ),
    );
    const pages = Math.max(1, Math.ceil(this.shown.length / PAGE));
    const page = Math.min(this.page, pages - 1);
    const nothing = this.exhibits.length ? "No entry fits." : this.emptyText;
    const cards = this.cardsOf(this.shown.slice(page * PAGE, (page + 1) * PAGE));
    this.place(cards.length ? cards : [element("p", "quiet", nothing)]);
    this.drawPager(page, pages);
  }

  /** @returns {void} */
  drawForPaper() {
    const leftOut = `These are the first ${MOST_PRINTED} of ${this.shown.length} entries. Narrow the filter to print others.`;
    const note = this.shown.length > MOST_PRINTED ? [element("p", "", leftOut)] : [];
    this.place([...note, ...this.cardsOf(this.shown.slice(0, MOST_PRINTED))]);
    unfoldCards();
  }

  /**
   * @param {Exhibit[]} exhibits
   * @returns {HTMLElement[]}
   */
  cardsOf(exhibits) {
    return exhibits.map((exhibit) => {
      const card = this.drawn.get(exhibit) ?? new Card(exhibit, { inFull: this.inFull.get(exhibit) }).element;
      this.drawn.set(exhibit, card);
      return card;
    });
  }

  /**
   * A card that stays is not touched, so that it keeps the focus and the reader's selection.
   * @param {HTMLElement[]} cards
   * @returns {void}
   */
  place(cards) {
    /** @type {Set<Element>} */
    const staying = new Set(cards);
    for (const old of [...this.cards.children]) if (!staying.has(old)) old.remove();
    let next = this.cards.firstElementChild;
    for (const card of cards) {
      if (card === next) next = card.nextElementSibling;
      else this.cards.insertBefore(card, next);
    }
  }

  /**
   * @param {number} page
   * @param {number} pages
   * @returns {void}
   */
  drawPager(page, pages) {
    const buttons = Object.entries({ First: 0, Previous: page - 1, Next: page + 1, Last: pages - 1 }).map(
      ([label, target]) => {
        const turn = button(label, () => {
          this.turnTo(target);
          this.chips.scrollIntoView({ block: "nearest" });
        });
        turn.disabled = target < 0 || target >= pages || target === page;
        return having(turn, { "data-name": label });
      },
    );
    refill(this.pager, [
      ...buttons.slice(0, 2),
      element("span", "quiet", `Page ${page + 1} of ${pages}`),
      ...buttons.slice(2),
    ]);
    this.pager.hidden = pages === 1;
  }
}
