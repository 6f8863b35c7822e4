// The board on which units are set up. `gestures.js` turns the mouse, touch and keys into its methods.

import { chip, element, having, refill } from "../common/dom.js";
import { drawCaption } from "../diagram/caption.js";
import { drawPosition } from "../diagram/diagram.js";
import { USUAL_PLANE, drawPlane, drawTarget, ranksOf } from "../diagram/plane.js";
import { attributeSigns } from "../diagram/symbols.js";
import { IMITATOR, describe } from "../diagram/units.js";
import { pieceNames } from "./choices.js";
import { hasPositionA } from "./form.js";

/** @import {Markings, Plane, Unit} from "../common/types.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Palette, Piece} from "./palette.js" */

const KEYS =
  "Arrow keys choose a square. K, Q, R, B, S and P put a black piece there, and with Shift a white one. " +
  "Enter uses the chosen tool, and Delete empties the square.";

export class EditorBoard {
  /** @type {Plane[]} */
  planes = [USUAL_PLANE];
  /** @type {Markings | null} */
  markings = null;
  /** @type {string[]} */
  twins = [];
  /** @type {string[][]} Their squares in the diagram, and in position A. */
  imitators = [[], []];
  /** The square that the keys work on. */
  cursor = "a8";
  /** @type {string | undefined} The square of a unit that is about to be moved. */
  lifted;
  /** @type {((square: string) => void) | undefined} While a field wants squares, it gets those that are pressed. */
  takeSquare;
  showsPositionA = false;
  tabs = element("div", "chips");
  board = having(element("div", "board editable"), {
    tabindex: 0,
    role: "application",
    "aria-label": "Board",
    "aria-description": KEYS,
  });
  caption = element("div", "");
  spoken = having(element("p", "spoken"), { "aria-live": "polite" });

  /**
   * @param {Draft} draft
   * @param {Palette} palette
   */
  constructor(draft, palette) {
    this.draft = draft;
    this.palette = palette;
    // All that can grow stands below the palette, so that nothing moves under the user's pointer.
    const keys = element("p", "keys quiet", KEYS);
    const mistakes = element("div", "place", having(element("span", ""), { "data-field": "position" }));
    this.element = element(
      "figure",
      "",
      this.tabs,
      this.board,
      palette.element,
      mistakes,
      keys,
      this.caption,
      this.spoken,
    );
    draft.watch(() => {
      this.lifted = undefined;
      this.draw();
    });
  }

  /** @returns {"units" | "origin"} */
  get field() {
    return this.showsPositionA && hasPositionA(this.draft.form) ? "origin" : "units";
  }

  /** @returns {Unit[]} */
  get units() {
    return this.draft.form[this.field];
  }

  /** @param {Unit[]} units */
  set units(units) {
    this.draft.change({ [this.field]: units });
  }

  /**
   * @param {string} square
   * @returns {Unit | undefined} The uppermost unit there.
   */
  unitOn(square) {
    return this.units.findLast((unit) => unit.square === square);
  }

  /**
   * @param {Unit} unit
   * @param {Unit} [leaving] The same unit on the square that it comes from.
   * @returns {void}
   */
  put(unit, leaving) {
    const stays = (/** @type {Unit} */ other) =>
      other !== leaving && (this.palette.stacks || other.square !== unit.square);
    this.units = [...this.units.filter(stays), unit];
  }

  /**
   * @param {Piece} piece
   * @param {string} square
   * @returns {void}
   */
  place(piece, square) {
    this.put(this.palette.unit(piece, square));
  }

  /**
   * @param {string} square
   * @returns {void}
   */
  erase(square) {
    this.units = this.units.filter((unit) => unit !== this.unitOn(square));
  }

  /**
   * @param {string} from
   * @param {string} to
   * @returns {void}
   */
  move(from, to) {
    const unit = this.unitOn(from);
    if (unit && from !== to) this.put({ ...unit, square: to }, unit);
  }

  /**
   * Uses the chosen tool on a square. A piece that is put where it stands already is taken away.
   * @param {string} square
   * @returns {void}
   */
  press(square) {
    const [{ tool, stacks }, { lifted }, standing] = [this.palette, this, this.unitOn(square)];
    this.cursor = square;
    this.lifted = undefined;
    if (this.takeSquare) this.takeSquare(square);
    else if (tool === "erase") this.erase(square);
    else if (tool === "move" && lifted) this.move(lifted, square);
    else if (tool === "move") this.lifted = standing && square;
    else if (!stacks && standing && describe([standing], {}) === describe([this.palette.unit(tool, square)], {}))
      this.erase(square);
    else this.place(tool, square);
    this.draw();
  }

  /**
   * @param {number} right
   * @param {number} down Past the edge of one level, the cursor goes on to the next.
   * @returns {void}
   */
  moveCursor(right, down) {
    const ranks = this.planes.flatMap(ranksOf);
    const rank = Math.max(
      0,
      ranks.findIndex((it) => it.includes(this.cursor)),
    );
    const squares = ranks[rank + down] ?? ranks[rank];
    const file = Math.max(0, ranks[rank].indexOf(this.cursor) + right);
    this.cursor = squares[Math.min(file, squares.length - 1)];
    this.draw();
  }

  /**
   * @param {"units" | "origin"} field
   * @returns {Unit[]} The units of a position, and the imitators that a condition puts there.
   */
  withImitators(field) {
    const imitator = (/** @type {string} */ square) => ({ colour: "Neutral", code: IMITATOR, attributes: [], square });
    return [...this.draft.form[field], ...this.imitators[field === "units" ? 0 : 1].map(imitator)];
  }

  /** @returns {void} */
  draw() {
    const { form } = this.draft;
    const [units, names, { markings, twins }] = [this.withImitators(this.field), pieceNames(), this];
    const scene = { units, markings, signs: attributeSigns(units), changed: this.lifted ? [this.lifted] : [] };
    const drawn = this.planes.map((plane) => {
      const picture = drawPlane(plane, scene);
      picture.append(...ranksOf(plane).flat().map(drawTarget));
      picture.querySelector(`[data-square="${this.cursor}"]`)?.classList.add("cursor");
      return picture;
    });
    this.board.replaceChildren(...drawn);
    this.board.dataset.position = describe(units, names);
    const here = units.filter((unit) => unit.square === this.cursor);
    this.spoken.textContent = here.length ? describe(here, names) : `${this.cursor}, empty`;

    const tab = (/** @type {string} */ name, /** @type {boolean} */ isA) =>
      chip(name, isA === (this.field === "origin"), () => {
        this.showsPositionA = isA;
        this.draw();
      });
    refill(this.tabs, hasPositionA(form) ? [tab("Position A", true), tab("Position B", false)] : []);
    const remarks = [...form.conditions, ...form.options].filter((it) => it.trim());
    this.caption.replaceChildren(
      drawCaption({ stipulation: form.stipulation, units, names, remarks, twins, markings }),
    );
  }

  /** @returns {HTMLElement} The problem as it is printed while it has no result. */
  forPaper() {
    const { authors, source, stipulation, conditions, options } = this.draft.form;
    const [units, others] = [
      this.withImitators("units"),
      hasPositionA(this.draft.form) ? this.withImitators("origin") : undefined,
    ];
    const [names, { markings, twins }, signs] = [pieceNames(), this, attributeSigns([...units, ...(others ?? [])])];
    const draw = (/** @type {Unit[]} */ units) => drawPosition({ units, markings, signs }, this.planes, names);
    return element(
      "figure",
      "",
      element("div", "credits", element("h3", "", authors), element("p", "", source)),
      others && element("div", "position-a", "Position A", draw(others), "Position B"),
      draw(units),
      drawCaption({ stipulation, units, others, names, remarks: [...conditions, ...options], twins, markings }),
    );
  }
}
