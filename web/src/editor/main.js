// The page in which one problem is set up and checked.

import { explain, fetchText, offerToQuit, pause } from "../common/coordinator.js";
import { button, element, having, labelled, signButton } from "../common/dom.js";
import { listenToArrowKeys, unfoldCards } from "../entry/page.js";
import { EditorBoard } from "./board.js";
import { Check } from "./check.js";
import { loadChoices } from "./choices.js";
import { offerCopies } from "./copy.js";
import { Draft } from "./draft.js";
import { drawFields } from "./fields.js";
import { emptyForm, gameArray } from "./form.js";
import { listenToGestures } from "./gestures.js";
import { DAMAGED_LINK, formInLink } from "./link.js";
import { Palette } from "./palette.js";
import { Paste } from "./paste.js";
import { keepPreviewing } from "./preview.js";
import { keep, recall, storageWarning } from "./storage.js";
import { Vary } from "./vary.js";
import { Versions } from "./versions.js";

const AT_ONCE_KEY = "galley-checks-at-once";

const draft = new Draft();
const palette = new Palette();
const board = new EditorBoard(draft, palette);
const fields = drawFields(draft, board);
const versions = new Versions(draft);
const paste = new Paste(versions);
const check = new Check(draft, versions);
const vary = new Vary(versions);
const paper = element("div", "paper");
const atOnce = having(element("input", ""), { type: "checkbox" });

/** @returns {HTMLElement} */
function drawToolbar() {
  const [undo, redo] = [signButton("↶", "Undo", draft.undo), signButton("↷", "Redo", draft.redo)];
  draft.watch(() => ([undo.disabled, redo.disabled] = [draft.past.length === 0, draft.future.length === 0]));
  return element(
    "div",
    "chips toolbar",
    button("New", () => versions.open(emptyForm())),
    button("Game array", () => versions.open({ ...draft.form, [board.field]: gameArray() })),
    button("Paste…", () => paste.open()),
    button("Copy…", () => offerCopies(draft.form)),
    undo,
    redo,
  );
}

/**
 * Any web site can link here, so a link only fills the editor and never starts a search.
 * @returns {void}
 */
function openLink() {
  if (location.hash.length < 2) return;
  const form = formInLink(location.hash);
  // A reload must come back to the user's changes, and not to the link.
  history.replaceState(null, "", location.pathname);
  atOnce.checked = false;
  if (form) versions.open(form);
  else paste.notes.textContent = DAMAGED_LINK;
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function obeyShortcut(event) {
  const { key, ctrlKey, metaKey, shiftKey, target } = event;
  if (!(target instanceof Element) || target.closest("dialog")) return;
  const isCommand = ctrlKey || metaKey;
  if (key === "Enter" && (isCommand || target.matches("input[data-field]"))) check.beginIfCorrect();
  else if (!isCommand || target.matches("input, textarea")) return;
  else if (key.toLowerCase() === "z") (shiftKey ? draft.redo : draft.undo)();
  else if (key === "y") draft.redo();
  else return;
  event.preventDefault();
}

/**
 * The page would otherwise not notice an outage until the user does something.
 * @returns {Promise<void>}
 */
async function keepInTouch() {
  for (; ; await pause()) if (!document.hidden) await fetchText("/healthz", { seconds: 5 }).catch(explain);
}

document.getElementById("editor")?.append(
  storageWarning,
  element("div", "setup", drawToolbar(), board.element, paste.notes),
  element(
    "div",
    "checking",
    fields.element,
    element(
      "div",
      "chips go",
      check.start,
      check.stop,
      button("Vary…", () => vary.open()),
      labelled("Check after every change", atOnce),
    ),
    check.element,
  ),
  versions.element,
  paper,
);
atOnce.checked = recall("localStorage", AT_ONCE_KEY) === true;
atOnce.addEventListener("change", () => keep("localStorage", AT_ONCE_KEY, atOnce.checked));
draft.watch(({ form }) => palette.offer([...form.units, ...form.origin]));
keepPreviewing(draft, board, () => atOnce.checked && !check.isCurrent && check.begin(draft.form, draft.typingIn));
listenToGestures(board);
listenToArrowKeys();
offerToQuit();
addEventListener("keydown", obeyShortcut);
// Another tab may yet overwrite the draft that a new tab starts from.
addEventListener("pagehide", () => versions.add(draft.form));
addEventListener("hashchange", openLink);
addEventListener("beforeprint", () => {
  paper.replaceChildren(board.forPaper());
  unfoldCards();
});
openLink();
keepInTouch();
loadChoices().then(() => [palette, board, versions, ...fields.lists].forEach((part) => part.draw()));
