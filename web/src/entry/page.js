// What a page with cards does as a whole: the arrow keys, and printing.

import { cards } from "./card.js";

/** @type {Element | null | undefined} */
let lastUsed;

/**
 * @returns {Element | undefined} The card that the reader has used last or, if that is out of
 *   sight, the first one in sight.
 */
function activeCard() {
  const isInSight = (/** @type {Element} */ card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > 100 && top < innerHeight;
  };
  return [...(lastUsed ? [lastUsed] : []), ...document.querySelectorAll(".card:not(.bare)")].find(isInSight);
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function step(event) {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTaken = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (!way || isTaken || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const card = activeCard();
  if (card) cards.get(card)?.shown?.player.step(way < 0 ? -1 : 1);
}

/** @returns {void} */
export function unfoldCards() {
  for (const card of document.querySelectorAll(".card")) cards.get(card)?.unfold();
}

/** @returns {void} */
export function listenToArrowKeys() {
  for (const kind of ["pointerdown", "focusin"]) {
    addEventListener(
      kind,
      ({ target }) => (lastUsed = (target instanceof Element && target.closest(".card")) || lastUsed),
    );
  }
  addEventListener("keydown", step);
}
