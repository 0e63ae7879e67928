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

/**
 * The value of the field on which an event's listener sits.
 * @param {Event} event
 */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;
