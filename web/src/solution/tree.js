// A line with its variations, as a tree of half moves.

/** @import {Line} from "../common/types.js" */

export class Move {
  /** @type {Move[]} The replies, or the continuations after a defence. */
  replies = [];
  /** @type {Move[]} What the same side would play next if the other did nothing. */
  threats = [];
  /** @type {HTMLElement | undefined} Where it stands in the solution, once that is drawn. */
  button;

  /**
   * @param {Move | undefined} parent The root of a tree has none, and is no move.
   * @param {string} text With its number and its marks.
   * @param {string} changes
   */
  constructor(parent, text, changes) {
    this.parent = parent;
    this.text = text;
    this.changes = changes;
    this.depth = 0;
    this.marks = "";
  }

  /** @returns {Move[]} The root, and the moves up to this one. */
  path() {
    return [...(this.parent?.path() ?? []), this];
  }

  /** @returns {Move | undefined} The move that follows in the main line. */
  next() {
    return this.threats[0] ?? this.replies[0];
  }

  /** @returns {number} How many half moves its longest line has after it. */
  height() {
    return this.replies.reduce((most, reply) => Math.max(most, reply.height() + 1), 0);
  }

  /** @returns {number} How many moves it has after it, in all its lines. */
  size() {
    return [...this.threats, ...this.replies].reduce((sum, move) => sum + move.size() + 1, 0);
  }

  /** @returns {string} The same for two defences after which the play reads alike. */
  sequel() {
    const write = (/** @type {Move[]} */ moves) => moves.map((move) => `${move.text}${move.marks}(${move.sequel()})`);
    return `${write(this.threats)};${write(this.replies)}`;
  }
}

/**
 * @param {Line} line
 * @returns {Move} The root, whose changes lead from the diagram to where play starts.
 */
export function treeOf(line) {
  const root = new Move(undefined, "", line.start);
  let last = root;
  for (const [depth, text, marks, changes] of line.play ?? []) {
    let parent = last;
    while (parent.parent && parent.depth >= depth) parent = parent.parent;
    const number = `${Math.ceil(depth / 2)}${depth % 2 ? "." : "…"}`;
    last = Object.assign(new Move(parent, number + text + marks.replace("z", ""), changes), { depth, marks });
    (parent !== root && depth > parent.depth + 1 ? parent.threats : parent.replies).push(last);
  }
  for (const [text, changes] of line.play ? [] : line.steps) {
    last = last.replies[0] = new Move(last, text.replace("...", "…"), changes);
  }
  return root;
}
