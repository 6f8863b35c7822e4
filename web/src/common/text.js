/** @type {Record<string, string>} */
const UNACCENTED = { ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i" };

/**
 * A text as a search compares it: in small letters and without accents.
 * @param {string} text
 * @returns {string}
 */
export function plain(text) {
  const bare = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return bare.replace(/[ßøłđæœı]/g, (letter) => UNACCENTED[letter]);
}

/**
 * @param {string} text
 * @returns {string}
 */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {string} message As the engine writes it, with a user's words in backticks.
 * @returns {string}
 */
export function withQuotes(message) {
  return message.replace(/`([^`]*)`/g, "“$1”");
}
