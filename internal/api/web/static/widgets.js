// Pieces that several views share.
import { sentence, withCode, words } from "./format.js";
import { icon } from "./icons.js";
import { html, live, nothing, valueOf } from "./markup.js";
import { address, go, param, typeInto } from "./route.js";
import { redraw } from "./screen.js";
import { toast } from "./toasts.js";

/** @typedef {"good" | "bad" | "warn" | "info" | "plain"} Tone */
/** @typedef {[value: string, label: string]} Option */

/** @type {[Tone, string[]][]} */
const tones = [
  ["good", ["allowed", "passed", "succeeded", "done", "started"]],
  ["bad", ["denied", "failed", "error", "blocked", "lost", "timed_out", "timeout", "killed", "refused", "missing"]],
  ["warn", ["warn", "warned", "warning", "waiting", "unconfirmed"]],
  ["info", ["running"]],
];

/**
 * A state, in the colour that goes with it.
 * @param {string} state
 * @param {string} [label]
 */
export function badge(state, label = words(state)) {
  return html`<span class="badge ${tones.find(([, states]) => states.includes(state))?.[0] ?? "plain"}"
    >${label}</span
  >`;
}

/**
 * @param {Tone} tone
 * @param {View} content
 */
export const notice = (tone, content) =>
  html`<div class="notice ${tone}" role=${tone === "bad" ? "alert" : nothing}>${content}</div>`;

/** @param {string} message */
export const problem = (message) => (message ? notice("bad", withCode(sentence(message))) : nothing);

/**
 * @param {string} heading
 * @param {View} help
 */
export const emptyState = (heading, help) =>
  html`<div class="empty">
    <h2>${heading}</h2>
    <div>${help}</div>
  </div>`;

/**
 * What a query has given, or else that it is on its way or has failed.
 * @template T
 * @param {{value: T | undefined, error: string}} query
 * @param {(value: T) => View} view
 */
export function loaded({ value, error }, view) {
  return html`${problem(error)}${
    value !== undefined ? view(value) : error ? nothing : html`<p class="loading">Reading…</p>`
  }`;
}

/**
 * The chosen value is always offered, so that a filter from an old address is not invisible.
 * @param {Option[]} all
 * @param {string} chosen
 */
export function options(all, chosen) {
  const offered = all.some(([value]) => value === chosen) ? all : [...all, [chosen, chosen]];
  return offered.map(
    ([value, label]) => html`<option .value=${live(value)} .selected=${live(value === chosen)}>${label}</option>`,
  );
}

/**
 * A choice that is kept in the address.
 * @param {string} name
 * @param {string} label
 * @param {Option[]} all
 */
export function filterSelect(name, label, all) {
  return html`<select
    name=${name}
    aria-label=${label}
    class=${param(name) ? "chosen" : ""}
    @change=${(/** @type {Event} */ e) => go(address({ [name]: valueOf(e) }))}
  >
    ${options(all, param(name))}
  </select>`;
}

/**
 * @param {string} label
 * @param {() => void} [changed]
 */
export function searchBox(label, changed) {
  const typed = (/** @type {Event} */ e) => {
    typeInto("q", valueOf(e));
    redraw();
    changed?.();
  };
  return html`<input
    type="search"
    name="q"
    aria-label=${label}
    placeholder=${label}
    aria-keyshortcuts="/"
    .value=${live(param("q"))}
    @input=${typed}
  />`;
}

/** @type {Map<string, number>} */
const lengths = new Map();

/**
 * The start of a long list or text, and the button that shows more of it.
 * @template {unknown[] | string} Whole
 * @param {string} name
 * @param {Whole} all
 * @param {number} [step]
 * @returns {[Whole, View]}
 */
export function firstOf(name, all, step = 100) {
  const length = lengths.get(name) ?? step;
  const more = () => {
    lengths.set(name, length * 2);
    redraw();
  };
  const rest = all.length - length;
  return [
    /** @type {Whole} */ (all.slice(0, length)),
    rest > 0
      ? html`<button class="more" @click=${more}>Show more (${rest.toLocaleString("en")} left)</button>`
      : nothing,
  ];
}

/**
 * @param {string} id
 * @param {string} [title]
 */
export const cardLink = (id, title) => html`<a data-route href=${address({ card: id })}>${title || id}</a>`;

/** @param {string} text */
export function command(text) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied."),
      () => toast("The browser did not allow copying.", "bad"),
    );
  return html`<div class="command">
    <pre>${text}</pre>
    <button class="small" @click=${copy}>Copy</button>
  </div>`;
}

/**
 * @param {Cause & {fix?: string}} cause
 * @param {Tone} tone
 */
export function reason({ code, message, fix }, tone) {
  return html`<div class="reason ${tone}">
    <code class="code">${code}</code>
    <p>${message}</p>
    ${fix ? html`<p class="fix"><strong>Fix:</strong> ${withCode(fix)}</p>` : nothing}
  </div>`;
}

/** @param {[name: string, value: View | undefined][]} rows those with no value are left out */
export const facts = (rows) =>
  html`<dl class="facts">
    ${rows.map(([name, value]) =>
      value
        ? html`<dt>${name}</dt>
            <dd>${value}</dd>`
        : nothing,
    )}
  </dl>`;

/**
 * Says how far a text is from its limit, once that is near.
 * @param {number} used
 * @param {number} limit
 * @param {string} [unit]
 */
export function gauge(used, limit, unit = "characters") {
  if (used < limit * 0.8) return nothing;
  const figures = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")} ${unit}`;
  return used > limit
    ? html`<span class="gauge over" role="alert">Too long: ${figures}</span>`
    : html`<span class="gauge hint">${figures}</span>`;
}

/**
 * A dialog, which is open for as long as it is drawn.
 * @param {{kind: string, title: string, close: () => void}} dialog
 * @param {View} content
 */
export function modal({ kind, title, close }, content) {
  const cancel = (/** @type {Event} */ event) => {
    if (event.target !== event.currentTarget) return; // a file chooser's cancel bubbles
    event.preventDefault();
    close();
  };
  const outside = (/** @type {MouseEvent} */ event) => event.target === event.currentTarget && close();
  return html`<dialog class=${kind} aria-label=${title} @cancel=${cancel} @close=${redraw} @mousedown=${outside}>
    <div class="frame">
      <header>
        <h2>${title}</h2>
        <button class="quiet" aria-label="Close" @click=${close}>${icon("close")}</button>
      </header>
      ${content}
    </div>
  </dialog>`;
}
