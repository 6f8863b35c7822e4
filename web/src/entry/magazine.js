// The part of a card that has the solution as a magazine prints it, with the facts that judges ask for.

import { explain, insist } from "../common/coordinator.js";
import { element } from "../common/dom.js";
import { NotationChoice } from "../common/notation.js";
import { drawPrinted } from "../solution/printed.js";

const TITLE = "As a magazine prints it";

/**
 * @param {string | undefined} solution The text, if a report has it already.
 * @param {string | undefined} entry The entry's address, if a coordinator can be asked for the text.
 * @returns {HTMLElement | undefined}
 */
export function drawMagazine(solution, entry) {
  const details = element("details", "magazine", element("summary", "", TITLE));
  if (!entry) {
    if (solution) details.append(drawPrinted(solution));
    return solution ? details : undefined;
  }
  const [notation, text] = [new NotationChoice(), element("div", "")];
  let waiting = new AbortController();
  const load = async () => {
    waiting.abort();
    const { signal } = (waiting = new AbortController());
    text.replaceChildren("Setting the solution out…");
    try {
      text.replaceChildren(drawPrinted(await insist(`${entry}/solution?${notation.query()}`, { seconds: 60, signal })));
    } catch (error) {
      if (!signal.aborted) text.replaceChildren(explain(error));
    }
  };
  details.addEventListener("change", load);
  details.addEventListener(
    "toggle",
    () => {
      details.append(element("div", "settings", ...notation.controls), text);
      load();
    },
    { once: true },
  );
  return details;
}
