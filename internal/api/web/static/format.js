// Values as people read them.
import { clean, html } from "./markup.js";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const day = 864e5;
/** How far the server's clock may be ahead of the browser's before what has just happened seems yet to come. */
const clockSkew = 5000;
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const units = [
  ["day", day],
  ["hour", 36e5],
  ["minute", 6e4],
];

/** @param {number | string} at */
export function dateTime(at) {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "an unknown time" : absolute.format(date);
}

/** @param {number | string} at */
const midnight = (at) => new Date(at).setHours(0, 0, 0, 0);

/** @param {number | string} at */
export function when(at) {
  const ahead = new Date(at).getTime() - Date.now();
  const [unit, length] = units.find(([, length]) => Math.abs(ahead) >= length) ?? [];
  // "Yesterday" is a day of the calendar, and not 24 hours.
  const days = Math.round((midnight(at) - midnight(Date.now())) / day);
  const text =
    Number.isNaN(ahead) || Math.abs(days) > 30
      ? dateTime(at)
      : unit && length
        ? relative.format(unit === "day" ? days : Math.trunc(ahead / length), unit)
        : ahead > clockSkew
          ? "in under a minute"
          : "just now";
  return html`<span class="when" title=${dateTime(at)}>${text}</span>`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} name a value such as timed_out */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/**
 * @param {string} text a message that was written to follow a prefix. A name at its start, such as card.title, keeps
 * its case.
 */
export const sentence = (text) =>
  text.replace(/^(?!remit\b)[a-z](?=[a-z']*[ ,]|[a-z]*$)/, (first) => first.toUpperCase()) +
  (/[.?]$/.test(text) ? "" : ".");

/** @param {string} text in which `this` is code */
export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? html`<code>${part}</code>` : clean(part)));

/**
 * A link if the address is http or https, and else only text.
 * @param {string} url
 * @param {string} [label]
 */
export function webLink(url, label) {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:")
    return html`<span>${label ? `${label} (${url})` : url}</span>`;
  return html`<a href=${parsed.href} title=${parsed.href} target="_blank" rel="noopener noreferrer"
    >${label || url}</a
  >`;
}

/** @param {string} text */
const folded = (text) => clean(text).normalize().toLowerCase();

/**
 * Whether every word of a search is in one of the texts as it is shown, or starts one of the ids.
 * @param {string} search
 * @param {(string | undefined)[]} texts
 * @param {string[]} [ids]
 */
export function matches(search, texts, ids = []) {
  if (!search) return true;
  const all = folded(texts.join("\n"));
  return folded(search)
    .split(/\s+/)
    .every((word) => all.includes(word) || ids.some((id) => id.toLowerCase().startsWith(word)));
}
