// A diagram on which the moves of a solution are played.

import { element, signButton } from "../common/dom.js";
import { drawCaption } from "../diagram/caption.js";
import { drawPosition } from "../diagram/diagram.js";
import { attributeSigns } from "../diagram/symbols.js";
import { ORTHODOX, changed, squaresIn } from "../diagram/units.js";

/** @import {Board, Unit} from "../common/types.js" */
/** @import {Move} from "./tree.js" */

export class Player {
  /** @type {Move | undefined} The root of the line that is played if the user has chosen none. */
  mainLine;
  /** @type {Move | undefined} The move that is shown. Without one, the diagram is. */
  current;
  /** @type {Move[]} The last line that was shown, so that going back and forth stays on it. */
  trail = [];
  stage = element("div", "stage");
  caption = element("div", "");
  moveShown = element("span", "move-shown");

  /**
   * @param {Board} board
   * @param {string[]} twins What each twin changes.
   * @param {Unit[]} ofTwins The units of the other twins, whose symbols the legend explains too.
   */
  constructor(board, twins, ofTwins) {
    this.board = board;
    this.twins = twins;
    this.units = changed([], board.diagram);
    this.origin = changed([], board.origin ?? "");
    /** The units besides the diagram's own that the legend explains. */
    this.others = [...this.origin, ...ofTwins];
    this.signs = attributeSigns([...this.units, ...this.others]);
    this.controls = element(
      "div",
      "controls",
      signButton("⟲", "Diagram", () => this.show(undefined)),
      signButton("‹", "Previous move", () => this.step(-1)),
      signButton("›", "Next move", () => this.step(1)),
      this.moveShown,
    );
  }

  /** @returns {HTMLElement[]} The diagram with its controls and its caption. */
  parts() {
    const { board, origin } = this;
    this.explain([]);
    this.show(undefined);
    const positionA =
      board.origin === undefined ? [] : [element("div", "position-a", "Position A", this.draw(origin), "Position B")];
    return [...positionA, element("div", "pinned", this.stage, this.controls), this.caption];
  }

  /**
   * Draws the caption, with a legend that also has these units.
   * @param {Unit[]} more
   * @returns {void}
   */
  explain(more) {
    const { board, units, others, twins } = this;
    others.push(...more);
    this.signs = attributeSigns([...units, ...others]);
    this.caption.replaceChildren(drawCaption({ ...board, units, others, twins }));
  }

  /**
   * @param {Unit[]} units
   * @param {string[]} [squares] Those that the last move has changed.
   * @returns {HTMLElement}
   */
  draw(units, squares) {
    const { markings, planes, names } = this.board;
    return drawPosition({ units, signs: this.signs, markings, changed: squares }, planes, names);
  }

  /**
   * Starts afresh with the lines that have just been drawn.
   * @param {Move | undefined} mainLine
   * @returns {void}
   */
  load(mainLine) {
    this.mainLine = mainLine;
    this.trail = [];
    this.controls.hidden = !mainLine;
    if (this.current) this.show(undefined);
  }

  /**
   * Of several moves that stand in one place, shows the one that is closest to the line being played.
   * @param {Move[]} alike
   * @returns {void}
   */
  choose(alike) {
    const closeness = (/** @type {Move} */ move) => move.path().filter((it) => this.trail.includes(it)).length;
    this.show(alike.reduce((best, move) => (closeness(move) > closeness(best) ? move : best)));
  }

  /**
   * @param {Move | undefined} move
   * @returns {void}
   */
  show(move) {
    this.current?.button?.removeAttribute("aria-current");
    move?.button?.setAttribute("aria-current", "step");
    this.current = move;
    const path = move?.path() ?? [];
    if (move && !this.trail.includes(move)) this.trail = path;
    const units = path.reduce((before, { changes }) => changed(before, changes), this.units);
    // The play may bring an attribute or a piece that no diagram has, as a move to Alice's second board does.
    const isKnown = (/** @type {Unit} */ { code, attributes }) =>
      attributes.every((name) => this.signs.has(name)) &&
      (Object.hasOwn(ORTHODOX, code) || [...this.units, ...this.others].some((unit) => unit.code === code));
    if (!units.every(isKnown)) this.explain(units.filter((unit) => !isKnown(unit)));
    this.stage.replaceChildren(this.draw(units, move?.parent && squaresIn(move.changes)));
    this.moveShown.textContent = move ? move.text || "Start" : "";
  }

  /**
   * Only in a proof game or `a=>b` does play start from another position than the diagram, so
   * elsewhere the root is passed over.
   * @param {1 | -1} way
   * @returns {void}
   */
  step(way) {
    const { current, trail } = this;
    const onward = (/** @type {Move} */ move) => trail[trail.indexOf(move) + 1] ?? move.next() ?? move;
    const root = trail[0] ?? this.mainLine;
    if (!root) return;
    const move = way < 0 ? current?.parent : current ? onward(current) : root;
    if (move !== root || root.changes) this.show(move);
    else this.show(way < 0 ? undefined : (trail[1] ?? root.next()));
  }
}
