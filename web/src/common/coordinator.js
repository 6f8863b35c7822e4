// Calls to the coordinator. One that is silent, cut off or away is an outage, which the page shows
// and waits out. Any other failure is a refusal, which trying again would not change.

import { element } from "./dom.js";

/** A coordinator that is well answers much sooner. */
const USUAL_SECONDS = 8;
const PAUSE_MS = 1000;

export class Outage extends Error {}

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} text
   */
  constructor(status, text) {
    super(text.trim());
    this.status = status;
  }
}

/**
 * @typedef {object} Call
 * @property {string} [method] POST if there is a body, and otherwise GET.
 * @property {unknown} [body] It is sent as JSON.
 * @property {number} [seconds] How long to wait for the whole answer.
 * @property {AbortSignal} [signal] Gives the call up, which then throws the signal's reason.
 */

/** The coordinator changes nothing for a request without it, and other web sites cannot send it. */
export const PAGES_HEADER = "Galley-Request";

/**
 * @param {string} path
 * @returns {URL} It has no user or password in it even if the page's own address has, since a
 *   script may not call such a one.
 */
export function address(path) {
  return new URL(path, location.origin);
}

/**
 * @param {boolean} isOut
 * @returns {void}
 */
function showOutage(isOut) {
  document.getElementById("offline")?.toggleAttribute("hidden", !isOut);
}

/**
 * Makes one call.
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<string>}
 */
export async function fetchText(path, { body, method, seconds = USUAL_SECONDS, signal } = {}) {
  const signals = [AbortSignal.timeout(seconds * 1000), ...(signal ? [signal] : [])];
  const answer = await fetch(address(path), {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { [PAGES_HEADER]: "1", "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.any(signals),
  })
    .then(async (reply) => ({ status: reply.status, text: await reply.text() }))
    .catch(() => undefined);
  signal?.throwIfAborted();
  // A proxy answers with one of these in place of a coordinator that is away.
  const isOut = !answer || [502, 503, 504].includes(answer.status);
  showOutage(isOut);
  if (isOut) throw new Outage("Galley does not answer.");
  if (answer.status >= 400) throw new Refusal(answer.status, answer.text);
  return answer.text;
}

/**
 * Makes one call whose answer is JSON.
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<any>}
 */
export async function ask(path, call) {
  const text = await fetchText(path, call);
  try {
    return JSON.parse(text);
  } catch {
    showOutage(true);
    throw new Outage("Galley's answer was cut off.");
  }
}

/** @returns {Promise<void>} */
export function pause() {
  return new Promise((resume) => setTimeout(resume, PAUSE_MS));
}

/**
 * Like `ask`, but through any outage. So the call must be one that can safely be made twice.
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<any>}
 */
export async function insist(path, call = {}) {
  // The wait doubles, so that an answer which really takes long does arrive in the end.
  for (let seconds = call.seconds ?? USUAL_SECONDS; ;) {
    const started = performance.now();
    try {
      return await ask(path, { ...call, seconds });
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
    }
    if (performance.now() - started >= seconds * 1000 && seconds < 60) seconds *= 2;
    await pause();
  }
}

/**
 * @param {unknown} error
 * @returns {string} What to tell the user of a call that has failed. Any other error is a bug in
 *   the page, and is thrown again.
 */
export function explain(error) {
  if (error instanceof Outage || error instanceof Refusal) return error.message;
  throw error;
}

/**
 * @returns {string} A name for a request, by which the coordinator knows it if it comes twice.
 */
export function requestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Works the button that only the app's pages have.
 * @returns {void}
 */
export function offerToQuit() {
  const quit = async () => {
    await ask("/api/quit", { method: "POST" });
    const words = "Galley has quit, and you can close this page. Checks carry on at its next start.";
    document.body.replaceChildren(element("main", "", element("h1", "", "Galley"), element("p", "", words)));
  };
  document.getElementById("quit")?.addEventListener("click", () => quit().catch(explain));
}
