// Asks the coordinator what it makes of the form, whenever the user pauses.

import { explain, insist } from "../common/coordinator.js";
import { USUAL_PLANE } from "../diagram/plane.js";
import { toCheck } from "./form.js";
import { showMistakes } from "./mistakes.js";

/** @import {Preview} from "../common/types.js" */
/** @import {EditorBoard} from "./board.js" */
/** @import {Draft} from "./draft.js" */

const PAUSE_MS = 250;

/**
 * @param {Draft} draft
 * @param {EditorBoard} board
 * @param {() => void} isCorrect It is called whenever the form has been found free of mistakes.
 * @returns {void}
 */
export function keepPreviewing(draft, board, isCorrect) {
  let latest = new AbortController();

  /** @type {(signal: AbortSignal) => Promise<void>} */
  const preview = async (signal) => {
    /** @type {Preview} */
    const { mistakes, markings, planes, imitators, twins } = await insist("/api/preview", {
      body: toCheck(draft.form),
      signal,
    });
    if (markings) [board.markings, board.planes] = [markings, planes ?? [USUAL_PLANE]];
    board.imitators = imitators;
    board.twins = twins;
    board.draw();
    // Every board lacks a king at first, and that is no mistake yet.
    const isEarly = draft.form.units.length < 2;
    showMistakes(mistakes.filter(({ field }) => !isEarly || field !== "position"));
    if (mistakes.length === 0) isCorrect();
  };

  draft.watch(() => {
    latest.abort();
    const { signal } = (latest = new AbortController());
    const fail = (/** @type {unknown} */ error) =>
      signal.aborted || showMistakes([{ field: "position", message: explain(error) }]);
    setTimeout(() => signal.aborted || preview(signal).catch(fail), PAUSE_MS);
  });
}
