// The place where archives are dropped.

import { Outage, PAGES_HEADER, Refusal, address, explain, requestId } from "../common/coordinator.js";
import { button, counted, element, having, labelled, refill } from "../common/dom.js";
import { chosenFiles, droppedFiles, formOf } from "./files.js";

/** @import {Picked} from "./files.js" */

const TIME_LIMITS = { "10 seconds": "10", "1 minute": "60", "10 minutes": "600", "1 hour": "3600", "No limit": "" };

/**
 * Unlike `fetch`, an XMLHttpRequest tells how much it has sent.
 * @param {URLSearchParams} query
 * @param {FormData} form
 * @param {HTMLProgressElement} progress
 * @param {XMLHttpRequest} request
 * @returns {Promise<{job: number, passed_over: number, named: string[]}>}
 */
function send(query, form, progress, request) {
  return new Promise((give, fail) => {
    request.open("POST", address(`/api/jobs?${query}`));
    request.setRequestHeader(PAGES_HEADER, "1");
    request.upload.onprogress = ({ loaded, total }) => Object.assign(progress, { max: total, value: loaded });
    request.onload = () =>
      request.status === 200
        ? give(JSON.parse(request.responseText))
        : fail(new Refusal(request.status, request.responseText));
    request.onerror = () => fail(new Outage("The upload broke off."));
    request.onabort = () => fail(new Outage("The upload was given up."));
    request.send(form);
  });
}

export class Upload {
  timeLimit = element(
    "select",
    "",
    ...Object.entries(TIME_LIMITS).map(([text, value]) => new Option(text, value, value === "60", value === "60")),
  );
  stipulation = having(element("input", ""), { placeholder: "such as #2", size: 9 });
  crossCheck = having(element("input", ""), { type: "checkbox" });
  /** A line for each upload, since several may be under way. */
  uploads = having(element("div", "uploads"), { role: "status" });

  /** @param {HTMLElement} root Its `data-limit` is the most bytes that the coordinator takes. */
  constructor(root) {
    this.limit = Number(root.dataset.limit);
    root.append(
      element("p", "invitation", "Drop files or a folder here to check an archive"),
      element("p", "quiet", "Popeye, Olive, PGN, EPD, LaTeX, CSV, typed entries, mails and more"),
      element(
        "p",
        "chips",
        ...this.chooser("Choose files", { multiple: "" }),
        ...this.chooser("Choose a folder", { webkitdirectory: "" }),
      ),
      element(
        "div",
        "settings",
        labelled("Time for each problem", this.timeLimit),
        labelled("Stipulation, where none is given", this.stipulation),
        labelled("Cross-check", this.crossCheck),
      ),
      this.uploads,
    );
    // A file that misses the box must not make the browser leave the page for it.
    addEventListener("dragover", (event) => {
      event.preventDefault();
      root.classList.add("ready");
    });
    addEventListener("dragleave", () => root.classList.remove("ready"));
    addEventListener("drop", async (event) => {
      event.preventDefault();
      root.classList.remove("ready");
      if (event.dataTransfer?.types.includes("Files")) await this.submit(await droppedFiles(event.dataTransfer));
    });
  }

  /**
   * @param {string} label
   * @param {Record<string, string>} attributes
   * @returns {HTMLElement[]}
   */
  chooser(label, attributes) {
    const input = having(element("input", ""), { type: "file", hidden: "", ...attributes });
    input.addEventListener("change", () => {
      this.submit(chosenFiles([...(input.files ?? [])]));
      input.value = "";
    });
    return [button(label, () => input.click()), input];
  }

  /**
   * @param {Picked[]} files
   * @param {string} [id] That of an earlier attempt, which may have arrived although its answer did not.
   * @param {HTMLElement} [status] The line of that attempt.
   * @returns {Promise<void>}
   */
  async submit(files, id = requestId(), status = this.uploads.appendChild(element("p", ""))) {
    const say = (/** @type {string} */ text) => element("span", "bad", text);
    const bytes = files.reduce((sum, { content }) => sum + (typeof content === "string" ? 0 : content.size), 0);
    if (files.length === 0) return refill(status, [say("There is no file in that.")]);
    if (bytes > this.limit)
      return refill(status, [say(`The files have ${bytes} bytes, and the limit is ${this.limit}.`)]);

    const tops = [...new Set(files.map(({ name }) => name.split("/")[0]))];
    const name = tops[0] + (tops.length > 1 ? ` and ${tops.length - 1} more` : "");
    const query = new URLSearchParams({
      name,
      request_id: id,
      stipulation: this.stipulation.value.trim(),
      cross_check: String(this.crossCheck.checked),
    });
    if (this.timeLimit.value) query.set("seconds", this.timeLimit.value);
    const [progress, request] = [element("progress", ""), new XMLHttpRequest()];
    refill(status, [progress, `Reading ${counted(files.length, "file")}… `, button("Give up", () => request.abort())]);
    try {
      const { job, passed_over: count, named } = await send(query, await formOf(files), progress, request);
      // Leaving the page would break off another upload, or hide what came of it.
      if (count === 0 && this.uploads.children.length === 1) return location.assign(`/jobs/${job}`);
      const list = named.join(", ") + (count > named.length ? ", …" : "");
      const link = having(element("a", "", `Job ${job} has started.`), { href: `/jobs/${job}` });
      refill(status, [link, count > 0 && ` Passed over, as in no known format: ${counted(count, "file")} (${list}).`]);
    } catch (error) {
      refill(status, [say(explain(error)), " ", button("Try again", () => this.submit(files, id, status))]);
    }
  }
}
