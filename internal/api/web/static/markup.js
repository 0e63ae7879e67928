// Templates. A value is always text to the renderer; here it also loses what could disguise it.
import { html as template } from "./third_party/index.js";

export { keyed, live, nothing, repeat } from "./third_party/index.js";

// Control characters but for tabs and line ends, and the marks that reorder text.
const invisible = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** @param {string} text */
export const clean = (text) => text.replace(invisible, "");

/**
 * @param {TemplateStringsArray} strings
 * @param {unknown[]} values
 */
export const html = (strings, ...values) =>
  template(strings, ...values.map((value) => (typeof value === "string" ? clean(value) : value)));

// Characters that show as nothing, end a line, or reorder text.
const unseenClass = String.raw`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
const unseen = new RegExp(`(${unseenClass}+)`, "u");
const unseenButTabs = new RegExp(`((?:(?!\t)${unseenClass})+)`, "u");

/** @type {Record<string, string>} */
const escapes = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** @param {string} character */
const spelt = (character) =>
  escapes[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/**
 * Text in which every character counts, such as a file's name or content: none is dropped, and none can act.
 * @param {string} text
 * @param {{tabs?: boolean}} [kept] whether tabs stay as they are
 * @returns {View}
 */
export const visible = (text, { tabs = false } = {}) =>
  text
    .split(tabs ? unseenButTabs : unseen)
    .map((part, i) => (i % 2 ? html`<span class="control">${[...part].map(spelt).join(" ")}</span>` : part));

/**
 * The value of the field on which an event's listener sits.
 * @param {Event} event
 */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;
