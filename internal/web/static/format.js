// Values as people read them.
import { clean, html } from "./markup.js";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const units = [["year", 31536e6], ["month", 2592e6], ["day", 864e5], ["hour", 36e5], ["minute", 6e4]];

/** @param {number | string} at */
export function dateTime(at) {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "an unknown time" : absolute.format(date);
}

/** @param {number | string} at */
export function when(at) {
  const ahead = new Date(at).getTime() - Date.now();
  const [unit, length] = units.find(([, length]) => Math.abs(ahead) >= length) ?? [];
  const text = unit && length ? relative.format(Math.trunc(ahead / length), unit) : Number.isNaN(ahead) ? dateTime(at) : "just now";
  return html`<span class="when" title=${dateTime(at)}>${text}</span>`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} name a value such as timed_out */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {string} text a message that was written to follow a prefix. A name at its start, such as card.title, keeps its case. */
export const sentence = (text) => text.replace(/^(?!remit\b)[a-z](?=[a-z']*[ ,]|[a-z]*$)/, (first) => first.toUpperCase()) + (/[.?]$/.test(text) ? "" : ".");

/** @param {string} text in which `this` is code */
export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? html`<code>${part}</code>` : clean(part)));

/**
 * A link if the address is http or https, and else only text.
 * @param {string} url
 * @param {string} [label]
 */
export function webLink(url, label) {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") return html`<span>${label ? `${label} (${url})` : url}</span>`;
  return html`<a href=${parsed.href} title=${parsed.href} target="_blank" rel="noopener noreferrer">${label || url}</a>`;
}

/**
 * Whether every word of a search is in one of the texts.
 * @param {string} search
 * @param {(string | undefined)[]} texts
 */
export function matches(search, texts) {
  if (!search) return true;
  const all = texts.join("\n").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}
