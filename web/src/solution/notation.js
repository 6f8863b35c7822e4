// Sets a tree of moves out as a magazine does. Defences that have the same answer share a line:
//
//     1.Ra6! zugzwang
//        1…Bc7, Bd6 2.Rxa7#
//        1…bxa6 2.b7#
//
// The move `2.Rxa7#` then stands for two moves of the tree, one after each defence. So the functions
// here take *alike* moves: all those that one place in the text stands for.

import { button, counted, element, present } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Move} from "./tree.js" */

/** Beyond this many moves, the play after a defence is drawn only when it is asked for. */
const MOST_UNFOLDED = 80;

/**
 * @param {string} label
 * @param {() => Child[]} draw
 * @returns {HTMLElement} A button that makes way for what it hides.
 */
export function fold(label, draw) {
  const made = button(label, () => made.replaceWith(...present(draw())), "fold");
  return made;
}

export class Notation {
  /** @param {(alike: Move[]) => void} choose Shows one of these moves on the board. */
  constructor(choose) {
    this.choose = choose;
  }

  /**
   * @param {Move[]} alike
   * @param {boolean} [hasNumber] The later moves of a list such as `1…Bc7, Bd6` have none.
   * @returns {HTMLElement}
   */
  move(alike, hasNumber = true) {
    const { text, depth } = alike[0];
    const made = button(hasNumber ? text : text.replace(/^\d+[.…]/, ""), () => this.choose(alike), "move");
    made.classList.toggle("first", depth === 1 || (depth === 0 && text.endsWith("!")));
    for (const move of alike) move.button = made;
    return made;
  }

  /**
   * @param {Move[][]} moves
   * @param {boolean} [hasNumber]
   * @returns {Child[]}
   */
  list(moves, hasNumber = true) {
    return moves.flatMap((alike, index) => {
      const move = this.move(alike, hasNumber && index === 0);
      return index === moves.length - 1 ? [move] : [element("span", "unbroken", move, ","), " "];
    });
  }

  /**
   * @param {Move} root Of a line without variations.
   * @returns {HTMLElement}
   */
  line(root) {
    const row = element("div", "row");
    for (let move = root.next(); move; move = move.next()) row.append(this.move([move]), " ");
    return row;
  }

  /**
   * @param {Move} root Of a key's play, of the tries or of the set play.
   * @returns {HTMLElement[]}
   */
  play(root) {
    if (root.replies[0]?.depth === 2) return this.variations([root]);
    return root.replies.map((first) => element("div", "row", ...this.attack([first])));
  }

  /**
   * An attack, its threat and its variations. A single variation goes on in the same line.
   * @param {Move[]} alike
   * @returns {Child[]}
   */
  attack(alike) {
    const { marks, depth, threats, replies } = alike[0];
    const threat = threats.length > 0 && this.continuations(childrenOf(alike, "threats"));
    const goesOn = depth > 1 && !threat && groupsOf(alike).length === 1;
    const rows = this.variations(alike, !goesOn);
    const refutations = childrenOf(alike, "replies").filter(([reply]) => isRefutation(reply));
    const isFlat = !threat || threat.every((part) => !(part instanceof HTMLDivElement));
    const but = refutations.length > 0 && ["but ", ...this.list(refutations)];
    return [
      this.move(alike),
      // Later in the play, magazines do not remark on a waiting move that leaves a single reply.
      marks.includes("z") && (depth === 1 || replies.length > 1) && element("i", "", " zugzwang"),
      threat &&
        element(isFlat ? "span" : "div", isFlat ? "threat" : "threat row", element("i", "", " threat "), ...threat),
      ...(goesOn ? [" ", ...rows[0].childNodes] : rows),
      but && element(rows.length || !isFlat ? "div" : "span", "row but", " ", ...but),
    ];
  }

  /**
   * @param {Move[]} alike The attack that the defences answer.
   * @param {boolean} [hasNumber] A defence that follows its attack in the same line has none.
   * @returns {HTMLElement[]}
   */
  variations(alike, hasNumber = true) {
    return groupsOf(alike).map((defences) =>
      element("div", "row", ...this.list(defences, hasNumber), " ", ...this.answer(defences.flat())),
    );
  }

  /**
   * @param {Move[]} defences They all have the same answer.
   * @returns {Child[]}
   */
  answer(defences) {
    const draw = () => this.continuations(childrenOf(defences, "replies"));
    const size = defences[0].size();
    return size <= MOST_UNFOLDED ? draw() : [fold(`Show ${counted(size, "move")}`, draw)];
  }

  /**
   * @param {Move[][]} attacks Several are a dual.
   * @returns {Child[]}
   */
  continuations(attacks) {
    if (attacks.every(([attack]) => !attack.next())) return this.list(attacks);
    if (attacks.length === 1) return this.attack(attacks[0]);
    return attacks.map((attack, index) =>
      element("div", "row", index > 0 && element("i", "", "or "), ...this.attack(attack)),
    );
  }
}

/**
 * @param {Move} reply
 * @returns {boolean}
 */
function isRefutation(reply) {
  return reply.depth === 2 && reply.marks === "!";
}

/**
 * @param {Move[]} alike
 * @param {"replies" | "threats"} kind
 * @returns {Move[][]} Each move that follows them, as the moves that it stands for.
 */
function childrenOf(alike, kind) {
  return alike[0][kind].map((_, index) => alike.map((move) => move[kind][index]));
}

/**
 * @param {Move[]} alike An attack.
 * @returns {Move[][][]} Its defences, grouped by their answers. The longest play comes first.
 */
function groupsOf(alike) {
  /** @type {Map<string, Move[][]>} */
  const groups = new Map();
  for (const defence of childrenOf(alike, "replies").filter(([reply]) => !isRefutation(reply))) {
    const sequel = defence[0].sequel();
    groups.set(sequel, [...(groups.get(sequel) ?? []), defence]);
  }
  return [...groups.values()].sort((one, other) => other[0][0].height() - one[0][0].height());
}
