// The buttons that cancel, resume and delete a job.

import { ask, explain } from "../common/coordinator.js";
import { element, having } from "../common/dom.js";
import { refresh } from "./refresh.js";

/** Copying the entries of a large job takes a while. */
const RESUMING_SECONDS = 3600;

const failure = having(element("p", "mistake"), { role: "alert" });

/**
 * @param {HTMLButtonElement} pressed
 * @returns {Promise<void>}
 */
async function act({ dataset: { action, job, name } }) {
  const path = `/api/jobs/${job}`;
  if (action === "cancel") {
    await ask(`${path}/cancel`, { method: "POST" });
  } else if (action === "resume") {
    const started = await ask(`${path}/resume`, { method: "POST", seconds: RESUMING_SECONDS });
    location.assign(`/jobs/${started.job}`);
  } else if (confirm(`Delete job ${job}, "${name}", and its report?`)) {
    await ask(path, { method: "DELETE" });
    if (location.pathname !== "/") location.assign("/");
  }
}

/** @returns {void} */
export function listenToActions() {
  document.getElementById("live")?.before(failure);
  let isBusy = false;
  addEventListener("click", async ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !target.dataset.action || isBusy) return;
    [isBusy, failure.textContent] = [true, ""];
    await act(target).catch((error) => (failure.textContent = explain(error)));
    isBusy = false;
    await refresh();
  });
}
