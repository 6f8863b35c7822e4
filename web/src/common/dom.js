// Makes elements. A string among their children becomes text, and never markup.

/** @typedef {Node | string | false | null | undefined} Child One that is not there is left out. */

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
export function present(children) {
  return children.filter((child) => child !== false && child !== null && child !== undefined);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...present(children));
  return made;
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | number | boolean>} attributes
 * @returns {Made}
 */
export function having(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const made = having(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...present(children));
  return made;
}

/**
 * @param {Child} label
 * @param {() => unknown} press
 * @param {string} [classes]
 * @returns {HTMLButtonElement}
 */
export function button(label, press, classes = "") {
  const made = having(element("button", classes, label), { type: "button" });
  made.addEventListener("click", () => press());
  return made;
}

/**
 * A button that shows a sign or a picture, and has its name for screen readers and as a tooltip.
 * @param {Child} sign
 * @param {string} name
 * @param {() => unknown} press
 * @param {string} [classes]
 * @returns {HTMLButtonElement}
 */
export function signButton(sign, name, press, classes = "") {
  return having(button(sign, press, classes), { title: name, "aria-label": name });
}

/**
 * One of several buttons of which one is chosen.
 * @param {string} label
 * @param {boolean} isChosen
 * @param {() => unknown} press
 * @returns {HTMLButtonElement}
 */
export function chip(label, isChosen, press) {
  return having(button(label, press, "chip"), { "aria-pressed": isChosen, "data-name": label.replace(/ \d+$/, "") });
}

/**
 * Fills an element anew. If one of its named buttons had the focus, the new one of that name gets it.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 * @returns {void}
 */
export function refill(parent, children) {
  const focused = document.activeElement;
  const name = focused && parent.contains(focused) ? focused.getAttribute("data-name") : null;
  parent.replaceChildren(...present(children));
  const successor = name && parent.querySelector(`[data-name="${CSS.escape(name)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 * @returns {HTMLLabelElement}
 */
export function labelled(text, control) {
  const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
  return isBox ? element("label", "box", control, text) : element("label", "field", element("span", "", text), control);
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string} Such as `1 twin` or `3 twins`.
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
