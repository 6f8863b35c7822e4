// Fills the list from the blocks of JSON lines in a report, while the browser is still loading it.

/** @import {Board, Exhibit} from "../common/types.js" */
/** @import {List} from "./list.js" */

const PAUSE_MS = 100;
/** It starts an entry's last field. No text can hold it, since the quotes of a text are escaped. */
const BOARDS = ',"boards":';

/**
 * The boards are most of an entry, and few are ever looked at, so they are parsed when they are first needed.
 * @param {string} row
 * @returns {Exhibit}
 */
function parse(row) {
  const start = row.indexOf(BOARDS);
  /** @type {Board[] | undefined} */
  let boards;
  const get = () => (boards ??= JSON.parse(row.slice(start + BOARDS.length, row.lastIndexOf("}"))));
  return Object.defineProperty(JSON.parse(`${row.slice(0, start)}}`), "boards", { get, enumerable: true });
}

/**
 * @param {List} list
 * @returns {void}
 */
export function readBlocks(list) {
  let blocksRead = 0;
  const readOn = () => {
    const isLoading = document.readyState === "loading";
    // The last block may not be whole yet.
    const blocks = [...document.querySelectorAll("#exhibits, .exhibits")].slice(blocksRead, isLoading ? -1 : undefined);
    for (const row of blocks.flatMap((block) => block.textContent.split("\n"))) {
      if (row.trim()) list.exhibits.push(parse(row));
    }
    blocksRead += blocks.length;
    list.notice.textContent = isLoading ? "More entries are on their way." : "";
    if (blocks.length > 0 || !isLoading) list.draw();
    if (!isLoading) clearInterval(timer);
  };
  const timer = setInterval(readOn, PAUSE_MS);
  addEventListener("DOMContentLoaded", readOn);
}
