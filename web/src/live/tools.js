// What an editor or an archive's keeper does with a job that has ended: sheets, duplicates and marks.

import { Outage, PAGES_HEADER, Refusal, address, ask, explain } from "../common/coordinator.js";
import { button, counted, element, having, labelled, refill } from "../common/dom.js";
import { NotationChoice } from "../common/notation.js";
import { capitalised } from "../common/text.js";

/** Comparing the entries of a large job takes a while. */
const COMPARING_SECONDS = 3600;

/**
 * @param {string} job
 * @returns {HTMLElement[]}
 */
function drawSheets(job) {
  const [notation, anonymous] = [new NotationChoice(), having(element("input", ""), { type: "checkbox" })];
  const html = having(element("a", "", "Sheet for printing"), { download: "" });
  const latex = having(element("a", "", "Sheet for LaTeX"), { download: "" });
  const settings = element("div", "settings", ...notation.controls, labelled("Anonymous, for a judge", anonymous));
  const update = () => {
    const query = notation.query();
    query.set("anonymous", String(anonymous.checked));
    html.href = `/jobs/${job}/sheet.html?${query}`;
    latex.href = `/jobs/${job}/sheet.tex?${query}`;
    // LaTeX's usual fonts have no Russian letters.
    latex.hidden = notation.language.value === "ru";
  };
  settings.addEventListener("change", update);
  update();
  return [
    element("h3", "", "Numbered diagrams, with the solutions apart"),
    settings,
    element("p", "links", html, latex),
  ];
}

/**
 * @param {string} job
 * @returns {HTMLElement[]}
 */
function drawDuplicates(job) {
  const found = having(element("div", ""), { role: "status" });
  const find = async () => {
    found.replaceChildren("Comparing…");
    /** @type {{listed: string[], count: number}} */
    const { listed, count } = await ask(`/api/jobs/${job}/duplicates`, { seconds: COMPARING_SECONDS });
    const more = count > listed.length ? ` These are the first ${listed.length}.` : "";
    refill(found, [
      element("p", "", `The job has ${count ? counted(count, "duplicate") : "no duplicates"}.${more}`),
      count > 0 && element("ul", "", ...listed.map((text) => element("li", "", text))),
    ]);
  };
  const finder = button("Find duplicates", () => find().catch((error) => found.replaceChildren(explain(error))));
  return [element("h3", "", "Entries that repeat an earlier one"), finder, found];
}

/**
 * @param {string} job
 * @param {File} file
 * @param {boolean} addsSolutions
 * @returns {Promise<string>} What to tell the user, once the copy is being saved.
 */
async function saveMarked(job, file, addsSolutions) {
  const query = new URLSearchParams({ name: file.name, solutions: String(addsSolutions) });
  const request = { method: "POST", headers: { [PAGES_HEADER]: "1" }, body: file };
  const brokenOff = () => Promise.reject(new Outage("The upload broke off."));
  const reply = await fetch(address(`/api/jobs/${job}/marked?${query}`), request).catch(brokenOff);
  const copy = await reply.blob().catch(brokenOff);
  if (!reply.ok) throw new Refusal(reply.status, `${capitalised(await copy.text())}.`);
  const name = file.name.replace(/(\.\w+)?$/, "-marked$1");
  having(element("a", ""), { href: URL.createObjectURL(copy), download: name }).click();
  const unmarked = Number(reply.headers.get("Galley-Unmarked"));
  return `The copy is saved as ${name}.${unmarked ? ` ${counted(unmarked, "record")} could not be marked.` : ""}`;
}

/**
 * @param {string} job
 * @returns {HTMLElement[]}
 */
function drawMarking(job) {
  const input = having(element("input", ""), { type: "file", hidden: "" });
  const solutions = having(element("input", ""), { type: "checkbox" });
  const status = having(element("p", ""), { role: "status" });
  input.addEventListener("change", async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    status.textContent = "Marking…";
    status.textContent = await saveMarked(job, file, solutions.checked).catch(explain);
    input.value = "";
  });
  const chooser = button("Choose the Olive or PGN file again", () => input.click());
  const settings = element("div", "settings", chooser, input, labelled("Add missing solutions", solutions));
  return [element("h3", "", "A copy of an archive, with the verdicts in it"), settings, status];
}

/**
 * @param {HTMLElement} root Its `data-job` is the job's number.
 * @returns {void}
 */
export function offerTools(root) {
  const job = root.dataset.job ?? "";
  const summary = element("summary", "", "Sheets, duplicates and marks");
  root.append(element("details", "", summary, ...drawSheets(job), ...drawDuplicates(job), ...drawMarking(job)));
}
