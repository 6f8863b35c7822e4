// A page keeps one job, that of its latest check. Deleting an earlier one loses nothing, since the
// coordinator keeps what each search has proved, and a later check of that problem carries on there.

import { Refusal, insist } from "../common/coordinator.js";

/** @import {Request} from "./draft.js" */

/** @type {Map<string, Promise<unknown>>} For each request that this page has held, the release of its lock. */
const releases = new Map();

/**
 * A new tab starts with the check of the last one. The lock tells it that the other tab still wants that job.
 * @param {Request} request
 * @param {AbortSignal} signal
 * @returns {void}
 */
export function holdUntil({ id }, signal) {
  const aborted = new Promise((release) => signal.addEventListener("abort", release));
  // A page has locks only under HTTPS or on this machine.
  releases.set(
    id,
    navigator.locks?.request(id, { mode: "shared" }, () => aborted),
  );
}

/**
 * Deletes the job of a check that this page no longer follows, unless another tab does.
 * @param {Pick<Request, "id" | "job">} request
 * @returns {Promise<void>}
 */
export async function discard({ id, job }) {
  await releases.get(id);
  releases.delete(id);
  if ((await navigator.locks?.query())?.held?.some((lock) => lock.name === id)) return;
  try {
    // The request is named too, since the number may by now be that of another job, in another store.
    await insist(`/api/jobs/${job}?request_id=${id}`, { method: "DELETE" });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
