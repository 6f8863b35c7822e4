// A searchable list of conditions, pieces or the like, each with its definition.

import { button, element, having } from "../common/dom.js";
import { plain } from "../common/text.js";
import { openDialog } from "./dialog.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Choice} from "../common/types.js" */

/**
 * @param {string} text
 * @returns {string} So that `take & make` finds `Take&MakeChess`.
 */
function squeezed(text) {
  return plain(text).replace(/[^\p{L}\d]/gu, "");
}

/**
 * @param {Choice} choice
 * @param {string} search
 * @returns {number} How well it fits: 0 for its very name, up to 3 for a word of its rule, and 4 for not at all.
 */
function distance(choice, search) {
  const [wanted, names] = [squeezed(search), [choice.name, choice.words, ...(choice.synonyms ?? [])].map(squeezed)];
  const tests = [
    () => names.includes(wanted),
    () => names.some((name) => name.startsWith(wanted)),
    () => names.some((name) => name.includes(wanted)),
    () =>
      plain(search)
        .split(/\s+/)
        .every((word) => plain(`${choice.name} ${choice.rule}`).includes(word)),
    () => true,
  ];
  return tests.findIndex((test) => test());
}

/**
 * @param {string} title
 * @param {(search: string) => Choice[]} choices
 * @param {(choice: Choice) => void} take
 * @param {(choice: Choice) => Child} [picture]
 * @returns {void}
 */
export function pick(title, choices, take, picture = () => null) {
  const search = having(element("input", ""), { type: "search", placeholder: "Search", "aria-label": "Search" });
  const list = element("div", "choices");
  const dialog = openDialog(title, search, list);
  const item = (/** @type {Choice} */ choice) => {
    const made = button(element("b", "", picture(choice), choice.name), () => {
      dialog.close();
      take(choice);
    });
    made.append(element("span", "", choice.rule.replaceAll("`", "")));
    return made;
  };
  const draw = () => {
    const rated = choices(search.value).map((choice) => ({ choice, distance: distance(choice, search.value) }));
    const found = rated.filter((it) => it.distance < 4).sort((one, other) => one.distance - other.distance);
    list.replaceChildren(
      ...(found.length ? found.map((it) => item(it.choice)) : [element("p", "quiet", "Nothing fits.")]),
    );
    list.scrollTop = 0;
  };
  search.addEventListener("input", draw);
  dialog.addEventListener("keydown", (event) => {
    const stops = [search, ...list.querySelectorAll("button")];
    const [at, way] = [stops.findIndex((it) => it === event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (way) stops[at + way]?.focus();
    else return;
    event.preventDefault();
  });
  draw();
}
