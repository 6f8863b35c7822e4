// Keeps the element `#live` as the coordinator would send it now.

import { Refusal, explain, fetchText } from "../common/coordinator.js";
import { element } from "../common/dom.js";

/** The page is small, so a coordinator that takes longer over it has hung. */
const SECONDS = 5;
const NOT_FOUND = 404;

/**
 * Changes only what differs, so that the reader keeps the focus, the selection and the scrolling.
 * @param {Node} old
 * @param {Node} fresh
 * @returns {void}
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const isAlike = old.cloneNode().isEqualNode(fresh.cloneNode()) && old.childNodes.length === fresh.childNodes.length;
  if (!isAlike) return void old.parentNode?.replaceChild(fresh, old);
  const children = [...fresh.childNodes];
  [...old.childNodes].forEach((child, index) => update(child, children[index]));
}

/** @returns {Promise<void>} */
export async function refresh() {
  const live = document.getElementById("live");
  if (!live) return;
  try {
    const page = await fetchText(location.pathname + location.search, { seconds: SECONDS });
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("live");
    if (fresh) update(live, fresh);
  } catch (error) {
    const cause = explain(error);
    if (!(error instanceof Refusal)) return;
    const what = location.pathname.startsWith("/jobs/") ? "job" : "schedule";
    live.replaceChildren(element("p", "bad", error.status === NOT_FOUND ? `This ${what} has been deleted.` : cause));
    if (error.status === NOT_FOUND) document.getElementById("viewer")?.remove();
  }
}
