"use strict";
// What a report holds, and the pieces that all its views are made of.

/**
 * @typedef {{kind: string, id: string, name?: string}} Subject
 * @typedef {{path: string, stored?: string, writable: boolean, holder: Subject, via: string, seen: string,
 *   except?: string[], exceptProtected?: string, writableBelow?: boolean, route?: {to: Subject, by: string}[]}} Access
 * @typedef {{code: string, severity: string, subject: Subject, path?: string, message: string, fix: string,
 *   fingerprint: string, baselineState?: string, suppression?: {reason: string, expires: string}}} Finding
 * @typedef {{home?: string, path?: string, holder?: string, routes?: string, partial: boolean,
 *   grants?: {protected: string[]}}} Evidence
 * @typedef {{findings: Finding[] | null, access: Access[] | null, protected?: Record<string, string[]>,
 *   evidence: Evidence}} Review
 */

/**
 * Makes an element. Strings become text, with characters that hide or reorder text spelt out.
 * @param {string} tag @param {string} classes @param {...(string | Node)} children
 */
function el(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  for (const child of children) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

/** @param {string} text */
function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

/** @template T @param {T[]} items @param {(item: T) => string} key @returns {T[][]} */
function groups(items, key) {
  return [...Map.groupBy(items, key).values()];
}

/** @param {number} n @param {string} noun */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {Subject} subject */
function nameOf(subject) {
  return subject.name || subject.id;
}

/** @param {Access[]} access */
function byHolder(access) {
  return groups(access, (a) => a.holder.kind + ":" + a.holder.id);
}

/** Puts writers before readers, and of each the direct ones first. @param {Access} a @param {Access} b */
const byPower = (a, b) => Number(b.writable) - Number(a.writable) || Number(!b.route) - Number(!a.route);

/** @param {Finding} finding */
function isOpen(finding) {
  return !finding.suppression && finding.baselineState !== "unchanged" && finding.baselineState !== "uncompared";
}

/** Entries with one key have one mark. @param {Access} a */
const markKey = (a) => [a.seen, a.writable, a.writableBelow, !a.except, !a.route].join();

/** @param {Access} access @param {number} holders @param {boolean} [atLeast] whether more may be left out */
function mark(access, holders, atLeast) {
  const mode = access.writable ? "write" : "read";
  const letters = mode[0].toUpperCase() + (access.writableBelow ? "+W" : "") + (access.except ? "−" : "");
  const number = atLeast || holders > 1 ? (atLeast ? " ≥" : " ") + holders.toLocaleString("en") : "";
  const node = el("span", `mark ${mode} ${access.seen}${access.route ? " routed" : ""}`, letters + number);
  const who = number ? (atLeast ? "at least " : "") + count(holders, access.holder.kind) : nameOf(access.holder);
  const remarks = (access.except ? " with exceptions" : "") + (access.writableBelow ? ", and write inside it" : "");
  node.title = visible(`${who}: ${mode}${remarks}, ${access.route ? "through others" : access.seen}`);
  return node;
}
