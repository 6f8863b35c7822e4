import { element, having, signButton } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */

/**
 * Opens a box above the page. It is removed once it is closed.
 * @param {string} title
 * @param {...Child} content
 * @returns {HTMLDialogElement}
 */
export function openDialog(title, ...content) {
  const close = signButton("✕", "Close", () => dialog.close(), "plain close");
  const dialog = having(element("dialog", "", element("h2", "", title), ...content, close), { "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
