// Checks the problem as a job of the coordinator, and shows the result.

import { Refusal, explain, insist, requestId } from "../common/coordinator.js";
import { button, element, having, refill } from "../common/dom.js";
import { Card } from "../entry/card.js";
import { drawVerdict } from "../entry/verdict.js";
import { isSame, toCheck } from "./form.js";
import { discard, holdUntil } from "./jobs.js";
import { goTo, showMistakes } from "./mistakes.js";
import { drawProgress } from "./progress.js";

/** @import {Exhibit, Form, Mistake} from "../common/types.js" */
/** @import {Draft, Request} from "./draft.js" */
/** @import {Progress} from "./progress.js" */
/** @import {Versions} from "./versions.js" */

const NOT_FOUND = 404;
const CANCELLED = "the job was cancelled";
/** In pixels. */
const ROOM_FOR_VERDICT = 250;

export class Check {
  /** Gives up following the job of an earlier check. */
  following = new AbortController();
  isRunning = false;
  /** Whether the latest search has ended before it was complete. */
  isUnfinished = false;
  /** @type {Card | undefined} */
  card;
  start = having(
    button("Check", () => this.beginIfCorrect(), "primary"),
    { title: "Ctrl+Enter" },
  );
  stop = button("Stop", () => this.halt());
  stale = element("p", "stale", "The problem has changed. What follows is about the earlier version.");
  status = having(element("div", "progress"), { role: "status" });
  outcome = element("div", "");
  element = having(element("section", "result", this.stale, this.status, this.outcome), { "aria-label": "Result" });

  /**
   * @param {Draft} draft
   * @param {Versions} versions
   */
  constructor(draft, versions) {
    this.draft = draft;
    this.versions = versions;
    draft.watch(() => this.drawState());
    if (draft.request) this.follow(draft.request);
  }

  /** @returns {boolean} Whether the latest check is of the problem as it stands. */
  get isCurrent() {
    const { request, form } = this.draft;
    return request !== undefined && isSame(request.form, form);
  }

  /** @returns {void} */
  drawState() {
    const isStale = this.draft.request !== undefined && !this.isCurrent;
    this.stale.hidden = !isStale;
    this.element.classList.toggle("outdated", isStale);
    this.start.textContent = this.isCurrent && this.isUnfinished && !this.isRunning ? "Carry on" : "Check";
    this.stop.hidden = !this.isRunning;
  }

  /**
   * The form is first searched for mistakes, so that a slip costs neither a running search nor a result.
   * @returns {Promise<void>}
   */
  async beginIfCorrect() {
    const [{ form }, scrolled] = [this.draft, scrollY];
    /** @type {Mistake[]} */
    const mistakes = await insist("/api/preview", { body: toCheck(form) }).then(
      (preview) => preview.mistakes,
      (error) => [{ field: "position", message: explain(error) }],
    );
    if (mistakes.length === 0) await this.begin(form);
    if (form !== this.draft.form) return;
    showMistakes(mistakes);
    // On a small screen the result would appear below the edge.
    const isHidden = this.element.getBoundingClientRect().top > innerHeight - ROOM_FOR_VERDICT;
    if (mistakes.length > 0) goTo(mistakes[0]);
    else if (isHidden && scrollY === scrolled) this.start.scrollIntoView({ block: "start" });
  }

  /**
   * @param {Form} form It has no mistake.
   * @param {string} [typingIn] The field whose change has started the check, if the user has not.
   * @returns {Promise<void>}
   */
  async begin(form, typingIn) {
    if (this.isRunning && this.draft.request && isSame(this.draft.request.form, form)) return;
    const { id, job, replaced = [] } = this.draft.request ?? {};
    const earlier = id && job !== undefined ? [{ id, job }] : [];
    this.draft.request = { id: requestId(), form, typingIn, replaced: [...replaced, ...earlier] };
    this.draft.save();
    await this.follow(this.draft.request);
  }

  /** @returns {void} */
  halt() {
    if (this.draft.request) this.draft.request.isStopped = true;
    this.draft.save();
    this.status.replaceChildren("Stopping…");
  }

  /**
   * Takes a check from wherever it is to its result. A reload of the page comes back here.
   * @param {Request} request
   * @returns {Promise<void>}
   */
  async follow(request) {
    this.following.abort();
    this.card?.waiting.abort();
    const { signal } = (this.following = new AbortController());
    holdUntil(request, signal);
    this.isRunning = true;
    this.isUnfinished = false;
    refill(this.status, drawProgress(undefined));
    this.outcome.replaceChildren();
    this.drawState();
    try {
      for (const earlier of request.replaced ?? []) await discard(earlier);
      signal.throwIfAborted();
      request.replaced = [];
      if (request.job === undefined) await this.submit(request, signal);
      await this.awaitEnd(request, signal);
      this.showResult(request, await insist(`/api/jobs/${request.job}/entries/0`, { signal }));
    } catch (error) {
      if (signal.aborted) return;
      this.showFailure(error);
    }
    this.isRunning = false;
    this.drawState();
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async submit(request, signal) {
    // The call is never given up, since a job whose number is not known could not be stopped.
    request.job = (await insist("/api/checks", { body: { request_id: request.id, form: toCheck(request.form) } })).job;
    if (signal.aborted) await discard(request);
    signal.throwIfAborted();
    this.draft.save();
    this.versions.add(request.form, { typingIn: request.typingIn });
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async awaitEnd(request, signal) {
    for (let seen = 0; ;) {
      /** @type {Progress} */
      const progress = await insist(`/api/jobs/${request.job}/progress?request_id=${request.id}`, { signal });
      if (progress.ended) return;
      if (request.isStopped) await insist(`/api/jobs/${request.job}/cancel`, { method: "POST", signal });
      else refill(this.status, drawProgress(progress));
      if (progress.findings > seen) {
        // A fault is certain as soon as it is found, although the search goes on.
        const { exhibits } = await insist(`/jobs/${request.job}/findings?seen=${progress.findings - 1}`, { signal });
        this.outcome.replaceChildren(...exhibits.slice(-1).map(drawVerdict));
        seen = progress.findings;
      }
    }
  }

  /**
   * @param {Request} request
   * @param {Exhibit} exhibit
   * @returns {void}
   */
  showResult(request, exhibit) {
    this.isUnfinished = exhibit.message.includes(CANCELLED) || Boolean(request.isStopped && exhibit.mark === "C-");
    this.card = new Card(
      { ...exhibit, message: exhibit.message.replace(CANCELLED, "it was stopped") },
      { isAlone: true, entry: `/api/jobs/${request.job}/entries/0` },
    );
    this.status.replaceChildren();
    this.outcome.replaceChildren(this.card.element);
    this.versions.add(request.form, { exhibit });
  }

  /**
   * @param {unknown} error
   * @returns {void}
   */
  showFailure(error) {
    const isDeleted = error instanceof Refusal && error.status === NOT_FOUND;
    const deleted = "The job of this check has been deleted. Press Check, and the search carries on where it was.";
    this.draft.request = undefined;
    this.draft.save();
    this.outcome.replaceChildren();
    refill(this.status, [element("p", "bad", isDeleted ? deleted : explain(error))]);
  }
}
