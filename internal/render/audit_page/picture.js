"use strict";
// The picture of holders against paths. It folds both, so that it fits a page at any size.

/**
 * @typedef {{kind: string, id: string, name?: string}} Subject
 * @typedef {{path: string, stored?: string, writable: boolean, holder: Subject, via: string, seen: string,
 *   except?: string[], exceptProtected?: string, writableBelow?: boolean, route?: {to: Subject, by: string}[]}} Access
 * @typedef {{code: string, severity: string, subject: Subject, path?: string, message: string, fix: string,
 *   fingerprint: string, baselineState?: string, suppression?: {reason: string, expires: string}}} Finding
 * @typedef {{findings: Finding[] | null, access: Access[] | null,
 *   protected?: Record<string, string[]>,
 *   evidence: {home?: string, path?: string, holder?: string, routes?: string, grants?: {protected: string[]}}}} Review
 * @typedef {{prefix: string, paths: string[]}} Row
 * @typedef {{kind: string, label: string, access: Access[]}} Column
 */

const MAX_ROWS = 36;
const SEVERITIES = ["error", "warning", "info"];
/** How many holders of each kind get a column of their own. */
const OWN_COLUMNS = new Map([
  ["agent", 12],
  ["board", 4],
  ["card", 6],
  ["container", 6],
  ["config", 2],
]);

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

/** @param {Finding} finding */
function isOpen(finding) {
  return !finding.suppression && finding.baselineState !== "unchanged" && finding.baselineState !== "uncompared";
}

/** Splits a row into its own path and the folders just below it. @param {Row} row @returns {Row[]} */
function unfold(row) {
  const below = (/** @type {string} */ path) => {
    const end = path.slice(row.prefix.length + 1).search(/[\\/]/);
    return end < 0 ? path : path.slice(0, row.prefix.length + 1 + end);
  };
  return [...Map.groupBy(row.paths, below)].map(([prefix, paths]) => ({ prefix, paths }));
}

/**
 * Opens folders, those with the fewest entries first, for as long as the rows fit.
 * A folder that stays shut still gives up its own path, and its flagged ones while there is room.
 * @param {string[]} paths sorted @param {Map<string, number>} flagged @returns {Row[]}
 */
function foldPaths(paths, flagged) {
  const single = (/** @type {string} */ path) => ({ prefix: path, paths: [path] });
  /** @type {Row[]} */
  const rows = [];
  /** @type {{row: Row, parts: Row[]}[]} */
  const shut = [];
  const add = (/** @type {Row} */ row) =>
    row.paths.length === 1 ? rows.push(single(row.paths[0])) : shut.push({ row, parts: unfold(row) });
  add({ prefix: "", paths });
  while (shut.sort((a, b) => b.parts.length - a.parts.length).length) {
    if (rows.length + shut.length - 1 + shut[shut.length - 1].parts.length > MAX_ROWS) break;
    shut.pop()?.parts.forEach(add);
  }
  const room = MAX_ROWS - rows.length - shut.length;
  const urgency = (/** @type {string} */ path) => flagged.get(path) ?? SEVERITIES.length;
  const notable = shut
    .flatMap(({ row }) => row.paths.filter((path) => flagged.has(path)))
    .sort((a, b) => urgency(a) - urgency(b));
  const apart = new Set([...shut.map(({ row }) => row.prefix), ...notable.slice(0, Math.min(room, 8))]);
  for (const { row } of shut) {
    const rest = row.paths.filter((path) => !apart.has(path));
    rows.push(...row.paths.filter((path) => apart.has(path)).map(single));
    if (rest.length) rows.push(rest.length === 1 ? single(rest[0]) : { prefix: row.prefix + "/", paths: rest });
  }
  return rows.sort((a, b) => (a.prefix < b.prefix ? -1 : 1));
}

/**
 * One column for each holder of a kind, or, past the limit, for each way in.
 * @param {Access[]} access @returns {Column[][]}
 */
function foldHolders(access) {
  return [...OWN_COLUMNS]
    .map(([kind, limit]) => {
      const all = access.filter((a) => a.holder.kind === kind);
      const holders = byHolder(all);
      if (holders.length <= limit) return holders.map((own) => ({ kind, label: nameOf(own[0].holder), access: own }));
      const ways = groups(all, (a) => a.via);
      if (ways.length > limit) return [{ kind, label: "all", access: all }];
      return ways.map((own) => ({ kind, label: "via " + own[0].via, access: own }));
    })
    .filter((columns) => columns.length);
}

/** @param {Access} access @param {number} holders */
function mark(access, holders) {
  const mode = access.writable ? "write" : "read";
  const letters = mode[0].toUpperCase() + (access.writableBelow ? "+W" : "") + (access.except ? "−" : "");
  const number = holders > 1 ? " " + holders.toLocaleString("en") : "";
  const node = el("span", `mark ${mode} ${access.seen}`, letters + number);
  const who = holders > 1 ? count(holders, access.holder.kind) : nameOf(access.holder);
  const remarks = (access.except ? " with exceptions" : "") + (access.writableBelow ? ", and write inside it" : "");
  node.title = visible(`${who}: ${mode}${remarks}, ${access.seen}`);
  return node;
}

/** @param {Access[]} access @param {Finding[]} findings @param {(path: string) => void} choose */
function picture(access, findings, choose) {
  if (!access.length) return el("p", "empty", "No holder matches.");
  /** @type {Map<string, number>} */
  const flagged = new Map();
  for (const f of findings) {
    if (!f.path || !isOpen(f) || f.severity === "info" || flagged.has(f.path)) continue;
    flagged.set(f.path, SEVERITIES.indexOf(f.severity));
  }
  const rows = foldPaths([...new Set(access.map((a) => a.path))].sort(), flagged);
  const rowOf = new Map(rows.flatMap((row) => row.paths.map((path) => [path, row])));
  const lines = rows.map((row) => el("tr", "", rowHeading(row, flagged, choose)));
  const kinds = el("tr", "", el("th", ""));
  const names = el("tr", "", el("th", ""));
  for (const columns of foldHolders(access)) {
    const heading = el("th", "first", count(byHolder(columns.flatMap((c) => c.access)).length, columns[0].kind));
    heading.setAttribute("colspan", String(columns.length));
    kinds.append(heading);
    columns.forEach((column, i) => {
      const edge = i === 0 ? "first" : "";
      names.appendChild(el("th", edge, el("span", "", column.label))).title = visible(column.label);
      const cells = Map.groupBy(column.access, (a) => rowOf.get(a.path));
      rows.forEach((row, n) => {
        const ways = groups(cells.get(row) ?? [], (a) => [a.seen, a.writable, a.writableBelow, !a.except].join());
        lines[n].append(el("td", edge, ...ways.map((same) => mark(same[0], byHolder(same).length))));
      });
    });
  }
  return el("table", "", el("thead", "", kinds, names), el("tbody", "", ...lines));
}

/** @param {Row} row @param {Map<string, number>} flagged @param {(path: string) => void} choose */
function rowHeading(row, flagged, choose) {
  const folded = row.paths.length > 1;
  const remark = folded ? " " + count(row.paths.length, "path") : row.prefix === "/" ? " everything" : "";
  const button = el("button", "link", el("code", "", row.prefix + (folded ? "…" : "")), el("span", "quiet", remark));
  button.addEventListener("click", () => choose(row.prefix));
  const worst = SEVERITIES.find((_, rank) => row.paths.some((path) => flagged.get(path) === rank));
  if (worst) button.appendChild(el("span", "dot " + worst, "!")).title = worst;
  return el("th", "", button);
}
