// Shows the problem in each form in which it can be passed on.

import { ask, explain } from "../common/coordinator.js";
import { button, element, having } from "../common/dom.js";
import { capitalised, withQuotes } from "../common/text.js";
import { openDialog } from "./dialog.js";
import { toCheck } from "./form.js";
import { linkTo } from "./link.js";

/** @import {Form, Result} from "../common/types.js" */

/**
 * @param {string} name
 * @param {Result<string>} result
 * @param {string} [remark]
 * @returns {HTMLElement}
 */
function drawText(name, { Ok: text, Err: cause }, remark = "") {
  if (text === undefined)
    return element("div", "copy", element("h3", "", name), element("p", "quiet", `${capitalised(withQuotes(cause))}.`));
  const box = having(element("textarea", "", text), {
    readonly: "",
    rows: Math.min(6, text.trim().split("\n").length),
    "aria-label": name,
    wrap: "off",
  });
  const done = having(element("span", "quiet", remark), { role: "status" });
  const copy = async () => {
    box.select();
    // A page has the clipboard only under HTTPS or on this machine.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    done.textContent = isCopied ? "Copied." : "Press Ctrl+C to copy the selected text.";
  };
  const copier = having(button("Copy", copy), { "aria-label": `Copy ${name}` });
  return element("div", "copy", element("h3", "", name), done, copier, box);
}

/**
 * @param {Form} form
 * @returns {Promise<void>}
 */
export async function offerCopies(form) {
  const texts = element("div", "");
  openDialog("Copy the problem", drawText("Link", { Ok: linkTo(form) }), texts);
  try {
    const { fen, popeye, olive } = await ask("/api/texts", { body: toCheck(form) });
    const lacks = "It has no stipulation, conditions or twins.";
    texts.append(drawText("FEN", fen, lacks), drawText("Popeye's text", popeye), drawText("Olive record", olive));
  } catch (error) {
    texts.append(element("p", "mistake", explain(error)));
  }
}
