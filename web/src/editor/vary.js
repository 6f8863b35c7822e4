// Checks the neighbours of the problem, and offers those that are sound.

import { explain, insist, requestId } from "../common/coordinator.js";
import { button, counted, element, having, labelled, refill } from "../common/dom.js";
import { openDialog } from "./dialog.js";
import { toCheck } from "./form.js";
import { discard } from "./jobs.js";

/** @import {Versions} from "./versions.js" */

/**
 * @typedef {object} Suggestion
 * @property {string} change
 * @property {string} mark
 * @property {string} verdict
 * @property {string[]} solutions
 * @property {string[]} loses
 * @property {boolean} is_impossible
 * @property {string} problem
 *
 * @typedef {{neighbours: number, undecided: number, found: Suggestion[]}} Suggestions
 */

/** What can be looked for, and the example for those searches that take a word. */
const SEARCHES = {
  remove: ["Superfluous units", ""],
  moves: ["Other squares for a unit", "its square, or all units"],
  add: ["Squares for a further unit", "wP,bP"],
  twins: ["Sound twins", ""],
  repair: ["Repairs of a copyist's slip", ""],
};
const TIME_LIMITS = { "5 seconds": 5, "1 minute": 60, "10 minutes": 600 };
/** Reading the play of hundreds of neighbours takes a while. */
const READING_SECONDS = 120;

export class Vary {
  search = element("select", "", ...Object.entries(SEARCHES).map(([name, [text]]) => new Option(text, name)));
  word = having(element("input", ""), { size: 18 });
  wordField = labelled("Which", this.word);
  seconds = element("select", "", ...Object.entries(TIME_LIMITS).map(([text, it]) => new Option(text, String(it))));
  stop = button("Stop", () => (this.isStopped = true));
  status = having(element("p", ""), { role: "status" });
  found = element("div", "choices");
  /** Gives up the search that is under way. */
  following = new AbortController();
  isStopped = false;
  /** @type {HTMLDialogElement | undefined} */
  dialog;

  /** @param {Versions} versions */
  constructor(versions) {
    this.versions = versions;
    this.search.addEventListener("change", () => this.drawWord());
    this.drawWord();
  }

  /** @returns {void} */
  drawWord() {
    const [, example] = SEARCHES[/** @type {keyof typeof SEARCHES} */ (this.search.value)];
    Object.assign(this.word, { value: "", placeholder: example });
    this.wordField.hidden = !example;
  }

  /** @returns {void} */
  open() {
    const about = element("p", "quiet", "Galley checks each problem that differs from this one by one small change.");
    const fields = [labelled("Look for", this.search), this.wordField, labelled("Time for each", this.seconds)];
    const settings = element(
      "div",
      "settings",
      ...fields,
      button("Search", () => this.start(), "primary"),
      this.stop,
    );
    this.stop.hidden = true;
    this.status.replaceChildren();
    this.found.replaceChildren();
    this.dialog = openDialog("Vary the problem", about, settings, this.status, this.found);
    this.dialog.addEventListener("close", () => this.following.abort());
  }

  /** @returns {Promise<void>} */
  async start() {
    this.following.abort();
    const { signal } = (this.following = new AbortController());
    const changes = { [this.search.value]: this.wordField.hidden ? true : this.word.value };
    const [id, form] = [requestId(), toCheck(this.versions.draft.form)];
    const body = { request_id: id, form, changes, seconds: Number(this.seconds.value) };
    [this.isStopped, this.stop.hidden, this.status.textContent] = [false, false, "Searching…"];
    this.found.replaceChildren();
    /** @type {number | undefined} */
    let job;
    try {
      // The call is never given up, since a job whose number is not known could not be deleted.
      ({ job } = await insist("/api/neighbours", { body }));
      await this.awaitEnd(`/api/jobs/${job}`, id, signal);
      this.show(await insist(`/api/jobs/${job}/suggestions`, { body, seconds: READING_SECONDS, signal }));
    } catch (error) {
      if (!signal.aborted) refill(this.status, [element("span", "mistake", explain(error))]);
    }
    if (!signal.aborted) this.stop.hidden = true;
    if (job !== undefined) await discard({ id, job });
  }

  /**
   * @param {string} path The job's.
   * @param {string} id Its request's.
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async awaitEnd(path, id, signal) {
    for (;;) {
      const { ended, judged, entries } = await insist(`${path}/progress?request_id=${id}`, { signal });
      if (ended) return;
      if (this.isStopped) await insist(`${path}/cancel`, { method: "POST", signal });
      refill(this.status, [
        having(element("progress", ""), { max: entries, value: judged }),
        `${judged} of ${entries}`,
      ]);
    }
  }

  /**
   * @param {Suggestions} suggestions
   * @returns {void}
   */
  show({ neighbours, undecided, found }) {
    const open = undecided ? ` ${undecided} need more time.` : "";
    const outcome = found.length ? `${counted(found.length, "suggestion")}; press one to take it` : "no suggestion";
    this.status.textContent = `${counted(neighbours, "neighbour")}, ${outcome}.${open}`;
    const wholeFirst = found.toSorted((one, other) => Math.sign(one.loses.length) - Math.sign(other.loses.length));
    this.found.replaceChildren(...wholeFirst.map((suggestion) => this.drawSuggestion(suggestion)));
  }

  /**
   * @param {Suggestion} suggestion
   * @returns {HTMLElement}
   */
  drawSuggestion({ change, mark, verdict, solutions, loses, is_impossible: isImpossible, problem }) {
    const take = async () => {
      const { records } = await insist("/api/paste", { body: { text: problem, stipulation: "" } });
      const { Ok: form, Err: cause } = records[0].form;
      if (!form) return refill(this.status, [element("span", "mistake", cause)]);
      const { id, authors, source } = this.versions.draft.form;
      this.dialog?.close();
      this.versions.open({ ...form, id, authors, source });
    };
    const remarks = [
      solutions.join(" / "),
      mark !== "C+" && `the composer's solution works, but it is ${mark} ${verdict}`,
      loses.length > 0 && `loses ${loses.join(", ")}`,
      isImpossible && "the position is impossible",
    ];
    const made = button(element("b", "", change.replace("<->", "↔").replace("->", "→")), take);
    made.append(element("span", "", remarks.filter(Boolean).join(" · ")));
    return made;
  }
}
