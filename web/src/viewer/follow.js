// Fills the list from a coordinator: with a job's findings while it runs, and then with all its entries.

import { Refusal, explain, insist, pause } from "../common/coordinator.js";

/** @import {Exhibit} from "../common/types.js" */
/** @import {List} from "./list.js" */

/** The coordinator's answer if a job that had ended is running again, because a result was withdrawn. */
const CONFLICT = 409;

/**
 * A later finding replaces an earlier one of its entry.
 * @param {List} list
 * @param {string} source
 * @param {boolean} untilLast Whether to fetch them all. Otherwise it returns once the job has ended.
 * @returns {Promise<void>}
 */
async function followFindings(list, source, untilLast) {
  /** @type {Map<string, Exhibit>} */
  const latest = new Map();
  for (let seen = 0; ;) {
    /** @type {{exhibits: Exhibit[], last: boolean, ended: boolean}} */
    const news = await insist(`${source}?seen=${seen}`);
    if (news.ended && !untilLast) return;
    for (const exhibit of news.exhibits) latest.set(`${exhibit.record} ${exhibit.file}`, exhibit);
    if (news.exhibits.length > 0 || seen === 0) {
      list.exhibits = [...latest.values()];
      list.emptyText = "No fault has been found so far.";
      list.draw();
    }
    seen += news.exhibits.length;
    if (news.last) return;
    if (news.exhibits.length === 0) await pause();
  }
}

/**
 * The page's own query may name one record, as the links of a schedule's changes do.
 * @param {List} list
 * @param {string} source
 * @returns {Promise<void>}
 */
async function loadEntries(list, source) {
  const query = new URLSearchParams(location.search);
  /** @type {Exhibit[]} */
  const exhibits = [];
  for (let from = /** @type {number | null} */ (0); from !== null;) {
    query.set("from", String(from));
    /** @type {{entries: [number, Exhibit][], next: number | null, omits_sound: boolean, most: number}} */
    const page = await insist(`${source}?${query}`);
    for (const [number, exhibit] of page.entries) {
      list.inFull.set(exhibit, `${source}/${number}`);
      exhibits.push(exhibit);
    }
    const isFull = page.next !== null && exhibits.length >= page.most;
    from = isFull ? null : page.next;
    const notices = [
      from !== null && "More entries are on their way.",
      query.has("record") && "Only one record of the job is shown here.",
      page.omits_sound && "The job is so large that its sound entries are left out here.",
      isFull && `Only the first ${exhibits.length} of the others are listed.`,
      page.omits_sound && "The report has them all.",
    ];
    list.notice.textContent = notices.filter(Boolean).join(" ");
    list.exhibits = exhibits;
    list.emptyText = from === null ? "There are no entries." : "";
    list.draw();
  }
}

/**
 * @param {List} list
 * @param {string} findings
 * @param {string | undefined} entries
 * @returns {Promise<void>}
 */
export async function follow(list, findings, entries) {
  try {
    await followFindings(list, findings, !entries);
    if (entries) await loadEntries(list, entries);
  } catch (error) {
    if (error instanceof Refusal && error.status === CONFLICT) return follow(list, findings, entries);
    list.notice.textContent = `The list is not complete: ${explain(error)}`;
  }
}
