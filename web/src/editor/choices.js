// What the editor's lists offer. The engine supplies the conditions, pieces and attributes.

import { insist } from "../common/coordinator.js";

/** @import {Choice, Choices} from "../common/types.js" */

/** @type {Choices} It is empty until `loadChoices` has returned. */
export const choices = { conditions: [], pieces: [], attributes: [] };

/** @returns {Promise<void>} */
export async function loadChoices() {
  Object.assign(choices, await insist("/api/choices"));
}

/** @returns {Record<string, string>} The name of each piece, by its code. */
export function pieceNames() {
  return Object.fromEntries(choices.pieces.map(({ words, name }) => [words, name]));
}

/**
 * @param {[string, string, string, string?][]} rows Each name, its words, its meaning and what follows it.
 * @returns {Choice[]}
 */
function listed(rows) {
  return rows.map(([name, words, rule, takes]) => ({ name, words, rule, takes }));
}

export const OPTIONS = listed([
  ["Duplex", "Duplex", "The stipulation is solved twice, the second time with the sides' roles exchanged."],
  ["The other side starts", "HalfDuplex", "The sides' roles are exchanged, as when Black is to mate."],
  ["Set play", "SetPlay", "In help and series play, the set play belongs to the problem and is checked too."],
  ["No castling", "NoCastling", "The kings and rooks on these squares have moved, as in NoCastling a1h8.", "squares"],
  [
    "En passant",
    "EnPassant",
    "The last move was a double step over these three squares, as in EnPassant b7b6b5.",
    "squares",
  ],
  ["No white king", "NoWk", "White need not have a king."],
  ["No black king", "NoBk", "Black need not have a king."],
  ["Quodlibet", "Quodlibet", "In self and reflex play, the side that starts may also reach the goal itself."],
]);

export const TWINS = listed([
  ["Move a unit", "Move", "From one square to another, as in Move a1 b2. You can also type Ka1-b2.", "squares"],
  ["Remove a unit", "Remove", "As in Remove a5.", "squares"],
  ["Add a unit", "Add", "As in Add White Pa2. It replaces a unit that stands there.", "unit"],
  ["Exchange two units", "Exchange", "As in Exchange a1 h8.", "squares"],
  ["Replace a kind of piece", "Substitute", "Every piece of one kind becomes another, as in Substitute B S.", "pieces"],
  ["Rotate the board", "Rotate", "Anticlockwise by 90, 180 or 270 degrees, as in Rotate 90.", "degrees"],
  ["Mirror the board", "Mirror", "Two corners change places, as in Mirror a1<-->h1.", "corners"],
  [
    "Shift the position",
    "Shift",
    "Every unit moves as from the first square to the second, as in Shift a1 b1.",
    "squares",
  ],
  ["Exchange the colours", "PolishType", "Every unit changes its colour."],
  ["Another stipulation", "Stipulation", "As in Stipulation h=2.", "stipulation"],
  ["Other conditions", "Condition", "They replace those of the diagram, as in Condition Circe.", "conditions"],
  [
    "Continue the twin before",
    "Continued",
    "The changes that follow apply to the twin before, as in Continued Move a1 b2.",
    "changes",
  ],
]);
