// The tools for setting up the board: a button for each piece in each colour, and the attributes
// that the next unit gets.

import { button, chip, element, having, refill, signButton } from "../common/dom.js";
import { capitalised } from "../common/text.js";
import { symbol } from "../diagram/symbols.js";
import { ORTHODOX, nameOf } from "../diagram/units.js";
import { choices, pieceNames } from "./choices.js";
import { pick } from "./picker.js";

/** @import {Choice, Unit} from "../common/types.js" */
/** @typedef {Pick<Unit, "colour" | "code">} Piece */
/** @typedef {Piece | "move" | "erase"} Tool */

const MOST_RECENT = 3;

/**
 * A hunter is any two pieces with a stroke between their codes, so no list can hold them all.
 * @param {string} search
 * @returns {Choice[]}
 */
function fairyPieces(search) {
  const [names, words] = [pieceNames(), search.trim().toUpperCase()];
  const halves = words.split("/").map((code) => names[code]);
  const rule = `It advances as the ${halves[0]}, and retreats as the ${halves[1]}.`;
  const hunter = halves.length === 2 && halves.every(Boolean) ? [{ name: `Hunter ${words}`, words, rule }] : [];
  const listed = choices.pieces.filter((piece) => !Object.hasOwn(ORTHODOX, piece.words));
  return [
    ...hunter,
    ...listed.map((piece) => ({
      ...piece,
      name: `${capitalised(piece.name)} (${piece.words})`,
      synonyms: [piece.name],
    })),
  ];
}

export class Palette {
  /** @type {Tool} */
  tool = "move";
  /** @type {Set<string>} */
  attributes = new Set();
  /** Whether a new unit joins those on its square, as some conditions allow. */
  stacks = false;
  /** @type {Piece[]} Those of the position. */
  inUse = [];
  /** @type {Piece[]} The last few that the user has asked for. They have buttons too. */
  recent = [];
  /** @type {WeakMap<Element, Piece>} */
  pieces = new WeakMap();
  element = element("div", "palette");

  /**
   * @param {Piece[]} units Those of the position, each of which gets a button.
   * @returns {void}
   */
  offer(units) {
    this.inUse = units;
    this.draw();
  }

  /**
   * @param {Piece} piece
   * @returns {void}
   */
  remember(piece) {
    this.recent = [...this.recent, piece].slice(-MOST_RECENT);
    this.draw();
  }

  /**
   * @param {Piece} piece
   * @param {string} square
   * @returns {Unit}
   */
  unit({ colour, code }, square) {
    return { colour, code, attributes: [...this.attributes].sort(), square };
  }

  /**
   * @param {Tool} tool
   * @returns {void}
   */
  choose(tool) {
    this.tool = tool;
    this.draw();
  }

  /**
   * @param {Piece} piece
   * @returns {HTMLElement}
   */
  drawPiece(piece) {
    const name = capitalised(nameOf({ ...piece, attributes: [] }, pieceNames()));
    const isChosen =
      typeof this.tool !== "string" && this.tool.colour === piece.colour && this.tool.code === piece.code;
    const made = signButton(symbol(piece), name, () => this.choose(isChosen ? "move" : piece), "piece");
    this.pieces.set(made, piece);
    return having(made, { "aria-pressed": isChosen, "data-name": name });
  }

  /** @returns {void} */
  draw() {
    const edit = (/** @type {() => unknown} */ change) => () => {
      change();
      this.draw();
    };
    const colour = typeof this.tool === "string" ? "White" : this.tool.colour;
    const offered = [...this.inUse, ...this.recent, ...(typeof this.tool === "string" ? [] : [this.tool])];
    const codes = new Set([...Object.keys(ORTHODOX), ...offered.map((piece) => piece.code).sort()]);
    const colours = new Set(["White", "Black", ...offered.map((piece) => piece.colour)]);
    const addPiece = () =>
      pick(
        "Fairy pieces",
        fairyPieces,
        ({ words }) => this.remember((this.tool = { colour, code: words })),
        ({ words }) => symbol({ colour, code: words }),
      );
    const addAttribute = () =>
      pick(
        "Attributes",
        () => choices.attributes,
        ({ words }) => edit(() => this.attributes.add(words))(),
      );
    const named = (/** @type {string} */ label, /** @type {() => void} */ press) =>
      having(button(label, press), { "data-name": label });
    const row = (/** @type {string} */ colour) =>
      element("div", "pieces", ...[...codes].map((code) => this.drawPiece({ colour, code })));
    const attributes = [...this.attributes].map((name) =>
      signButton(
        `${name} ✕`,
        `No longer ${name}`,
        edit(() => this.attributes.delete(name)),
        "chip",
      ),
    );
    const tools = [
      chip("Move", this.tool === "move", () => this.choose("move")),
      chip("Erase", this.tool === "erase", () => this.choose("erase")),
    ];
    const stack = chip(
      "Stack",
      this.stacks,
      edit(() => (this.stacks = !this.stacks)),
    );
    stack.title = "A unit joins those on its square, as some conditions allow";
    refill(this.element, [
      element("div", "tools", element("div", "", ...[...colours].map(row)), element("div", "", ...tools)),
      element(
        "div",
        "chips",
        named("Fairy piece…", addPiece),
        !colours.has("Neutral") && named("Neutral", () => this.remember({ colour: "Neutral", code: "K" })),
        named("Attribute…", addAttribute),
        stack,
      ),
      attributes.length > 0 && element("div", "chips", element("span", "quiet", "New units are"), ...attributes),
    ]);
  }
}
