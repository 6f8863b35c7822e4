// Which entries the list shows: the filters, and the search.

import { plain } from "../common/text.js";
import { CROSS_CHECK_TONES, TONES, verdictInWords } from "../entry/verdict.js";

/** @import {Exhibit} from "../common/types.js" */
/** @typedef {[string, (exhibit: Exhibit) => boolean]} Filter */

/** @type {Filter[]} */
const GROUPS = [
  ["Findings", (exhibit) => exhibit.mark !== "C+" && exhibit.mark !== "-"],
  ["New C-", (exhibit) => exhibit.mark === "C-" && !exhibit.known],
  ["Known C-", (exhibit) => exhibit.known],
  ["All", () => true],
];

/** @type {Filter[]} */
const CROSS_CHECKS = Object.keys(CROSS_CHECK_TONES).map((outcome) => [
  `Cross-check ${outcome}`,
  (exhibit) => exhibit.cross_check === outcome,
]);

/**
 * @param {Exhibit[]} exhibits
 * @returns {Filter[]} Those that some entry passes.
 */
export function filtersFor(exhibits) {
  const marks = Object.keys(TONES);
  const examples = [...new Map(exhibits.map((it) => [it.verdict, it])).values()];
  examples.sort((one, other) => marks.indexOf(one.mark) - marks.indexOf(other.mark));
  /** @type {Filter[]} */
  const verdicts = examples.map(({ mark, verdict }) => [
    verdictInWords({ mark, verdict }),
    (it) => it.verdict === verdict,
  ]);
  return [...GROUPS, ...verdicts, ...CROSS_CHECKS].filter(([, passes]) => exhibits.some(passes));
}

/** @type {WeakMap<Exhibit, string>} */
const texts = new WeakMap();

/**
 * @param {Exhibit} it
 * @returns {string} All by which it can be found.
 */
function textOf(it) {
  const rules = it.boards.map((board) => [
    board.remarks,
    Object.values(board.names),
    board.diagram.match(/(?<=[:,])\w+/g),
  ]);
  const place = `${it.file}:${it.line} line ${it.line} record ${it.record}`;
  const names = [it.authors, it.source].join(" ");
  // Without a German keyboard, Müller is typed as Muller or as Mueller.
  const respelt = names.normalize("NFD").replaceAll("\u0308", "e");
  const all = [
    names,
    respelt,
    it.id,
    place,
    it.stipulation,
    it.mark,
    it.verdict,
    it.message,
    it.notes,
    it.twins,
    rules,
  ];
  return plain(all.flat(3).join(" "));
}

/**
 * @param {string} search
 * @returns {(exhibit: Exhibit) => boolean} Whether an entry has every word. A number has to be whole,
 *   so that `record 12` does not find record 120.
 */
export function searchFor(search) {
  const terms =
    plain(search)
      .replace(/\s+/g, " ")
      .match(/(record|line) \d+|\S+/g) ?? [];
  const patterns = terms.map((term) => {
    const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(
      /^\d+$/.test(term) ? `(?<![\\w#.])${term}(?!\\w)` : escaped + (/\d$/.test(term) ? "(?!\\d)" : ""),
    );
  });
  return (exhibit) =>
    patterns.every((pattern) => {
      if (!texts.has(exhibit)) texts.set(exhibit, textOf(exhibit));
      return pattern.test(texts.get(exhibit) ?? "");
    });
}
