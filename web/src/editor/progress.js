// How far a check has come, in words.

import { counted, element } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */

/**
 * @typedef {object} Coverage
 * @property {string} complete_up_to
 * @property {string} open_length
 * @property {number} first_moves
 * @property {number} open_count
 *
 * @typedef {object} Progress
 * @property {boolean} ended
 * @property {number} findings How often a fault has been announced.
 * @property {number} threads
 * @property {number | null} seconds_left
 * @property {{share: number, count: number, solutions: string[], coverage: Coverage | null} | null} search
 */

/**
 * @param {number} seconds
 * @returns {string}
 */
function roughly(seconds) {
  /** @type {[number, string][]} */
  const units = [
    [31_557_600, "year"],
    [86_400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ];
  const [length, name] = units.find(([length]) => seconds >= 2 * length) ?? [1, "second"];
  return seconds > 100 * units[0][0] ? "centuries" : counted(Math.round(seconds / length), name);
}

/**
 * @param {Coverage} coverage
 * @returns {string}
 */
function covered({ complete_up_to: done, open_length: length, first_moves: all, open_count: open }) {
  const now = `Searching length ${length}${open ? `, where ${open} of ${all} first moves are open` : ""}.`;
  return done ? `Complete up to length ${done}. ${now}` : now;
}

/**
 * @param {Progress | undefined} progress
 * @returns {Child[]}
 */
export function drawProgress(progress) {
  const { search, threads, seconds_left: left } = progress ?? {};
  const bar = element("progress", "");
  if (search) bar.value = search.share;
  const state =
    threads === 0 ? "Waiting for a worker." : search && left ? `Perhaps ${roughly(left)} left.` : "Searching…";
  return [
    element("p", "", bar, state),
    search?.coverage && element("p", "quiet", covered(search.coverage)),
    search &&
      search.count > 0 &&
      element("p", "", `${counted(search.count, "solution")} so far: ${search.solutions.join("; ")}`),
  ];
}
