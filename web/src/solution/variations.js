// Asks the coordinator for the play that a verdict does not hold: the variations after each key, the
// set play and the tries.

import { insist } from "../common/coordinator.js";

/** @import {Board, Line, Play} from "../common/types.js" */

/** A problem with more keys than this is a flood, and the play of the rest would tell nothing new. */
const MOST_KEYS = 30;

/**
 * @param {Board} board
 * @param {number} seconds The time for each half of a duplex.
 * @param {AbortSignal} signal
 * @returns {Promise<{lines: Line[], lacksTime: boolean}>} The board's lines with that play.
 */
export async function withVariations(board, seconds, signal) {
  let [lines, lacksTime] = [board.lines, false];
  for (const [half, task] of (board.tasks ?? []).entries()) {
    const keyLines = lines.filter((line) => line.key && (line.half ?? 0) === half).slice(0, MOST_KEYS);
    const body = { task, keys: keyLines.map((line) => line.key), seconds };
    /** @type {Play} */
    const play = await insist("/api/play", { body, seconds: 3 * seconds + 10, signal });
    const completed = (/** @type {Line} */ line) => {
      const found = play.keys[keyLines.indexOf(line)];
      return found ? { ...line, play: found.play, cut: found.cut } : line;
    };
    const phases = [play.set_play, play.tries].filter((phase) => phase.play || phase.cut);
    lines = [...lines.map(completed), ...phases.map((phase) => ({ ...phase, half }))];
    lacksTime ||= play.lacks_time;
  }
  return { lines, lacksTime };
}
