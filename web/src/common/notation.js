// Lets the reader choose how solutions are printed.

import { element, having, labelled } from "./dom.js";

const LANGUAGES = { en: "English", de: "Deutsch", fr: "Français", ru: "Русский" };

export class NotationChoice {
  language = element("select", "", ...Object.entries(LANGUAGES).map(([code, name]) => new Option(name, code)));
  figurines = having(element("input", ""), { type: "checkbox" });
  controls = [labelled("Language", this.language), labelled("Figurines", this.figurines)];

  constructor() {
    const own = navigator.language.slice(0, 2);
    if (Object.hasOwn(LANGUAGES, own)) this.language.value = own;
  }

  /** @returns {URLSearchParams} */
  query() {
    return new URLSearchParams({ language: this.language.value, figurines: String(this.figurines.checked) });
  }
}
