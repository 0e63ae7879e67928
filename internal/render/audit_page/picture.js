// The picture of holders against paths. It folds both, so that it fits a page at any size.

/**
 * @typedef {{prefix: string, paths: string[]}} Row
 * @typedef {{kind: string, label: string, access: Access[], shared?: boolean}} Column
 */

const MAX_ROWS = 36;
/** As many as fit the width of a page. More go into further tables. */
const MAX_COLUMNS = 20;
/** How many ways in get a column of their own, where the holders are too many for one each. */
const MAX_WAYS = 8;
/** Puts team-2 before team-10. */
const inOrder = new Intl.Collator("en", { numeric: true }).compare;
const SEVERITIES = ["error", "warning", "info"];
/** How many holders of each kind get a column of their own. */
const OWN_COLUMNS = new Map([
  ["agent", 100],
  ["board", 4],
  ["card", 6],
  ["container", 6],
  ["config", 2],
]);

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
  return rows.sort((a, b) => inOrder(a.prefix, b.prefix));
}

/**
 * One column for each holder of a kind, or, past the limit, for each way in.
 * @param {Access[]} access @returns {Column[]}
 */
function foldHolders(access) {
  return [...OWN_COLUMNS].flatMap(([kind, limit]) => {
    const all = access.filter((a) => a.holder.kind === kind);
    const holders = byHolder(all).map((own) => ({ kind, label: nameOf(own[0].holder), access: own }));
    if (holders.length <= limit) return holders.sort((a, b) => inOrder(a.label, b.label));
    const ways = groups(all, (a) => a.via);
    if (ways.length > MAX_WAYS) return [{ kind, label: "all", access: all, shared: true }];
    return ways.map((own) => ({ kind, label: "via " + own[0].via, access: own, shared: true }));
  });
}

/**
 * Deals columns out to tables. If one will not do, the agents get their own, of equal width.
 * @param {Column[]} columns @returns {Column[][]}
 */
function bands(columns) {
  if (columns.length <= MAX_COLUMNS) return [columns];
  return groups(columns, (column) => String(column.kind === "agent")).flatMap((some) => {
    const width = Math.ceil(some.length / Math.ceil(some.length / MAX_COLUMNS));
    return [...Map.groupBy(some, (_, i) => Math.floor(i / width)).values()];
  });
}

/**
 * @param {Access[]} access @param {Finding[]} findings @param {boolean} abridged whether routes are left out
 * @param {(path: string) => void} choose
 */
function picture(access, findings, abridged, choose) {
  if (!access.length) return el("p", "empty", "No holder matches.");
  /** @type {Map<string, number>} */
  const flagged = new Map();
  for (const f of findings) {
    if (!f.path || !isOpen(f) || f.severity === "info" || flagged.has(f.path)) continue;
    flagged.set(f.path, SEVERITIES.indexOf(f.severity));
  }
  const columns = foldHolders(access);
  const totals = new Map(groups(access, (a) => a.holder.kind).map((all) => [all[0].holder.kind, byHolder(all).length]));
  const notes = [...new Set(columns.filter((column) => column.shared).map((column) => column.kind))].map(
    (kind) =>
      `${count(totals.get(kind) ?? 0, kind)} are too many to name here, so they share their columns. ` +
      `Filter by text or path: up to ${OWN_COLUMNS.get(kind)} are named.`,
  );
  return el(
    "div",
    "",
    ...notes.map((note) => el("p", "quiet folded", note)),
    ...bands(columns).map((band) => table(band, { totals, flagged, abridged, choose })),
  );
}

/**
 * Some columns, with the paths that they hold.
 * @param {Column[]} band
 * @param {{totals: Map<string, number>, flagged: Map<string, number>, abridged: boolean,
 *   choose: (path: string) => void}} whole
 */
function table(band, { totals, flagged, abridged, choose }) {
  const rows = foldPaths([...new Set(band.flatMap((column) => column.access.map((a) => a.path)))].sort(), flagged);
  const rowOf = new Map(rows.flatMap((row) => row.paths.map((path) => [path, row])));
  const wholeHost = band.some((column) => column.access.some((a) => a.path === "/" && !a.except));
  const lines = rows.map((row) => el("tr", "", rowHeading(row, wholeHost, flagged, choose)));
  const kinds = el("tr", "", el("th", ""));
  const names = el("tr", "", el("th", ""));
  for (const columns of groups(band, (column) => column.kind)) {
    const { kind, shared } = columns[0];
    const total = totals.get(kind) ?? 0;
    const part = !shared && columns.length < total ? `${columns.length} of ` : "";
    kinds.appendChild(el("th", "first", part + count(total, kind))).setAttribute("colspan", String(columns.length));
    columns.forEach((column, i) => {
      const edge = i === 0 ? "first" : "";
      names.appendChild(el("th", edge, el("span", shared ? "" : kind, column.label))).title = visible(column.label);
      const cells = Map.groupBy(column.access, (a) => rowOf.get(a.path));
      rows.forEach((row, n) => {
        const ways = groups(cells.get(row) ?? [], markKey).sort(([a], [b]) => byPower(a, b));
        const marks = ways.map((same) => mark(same[0], byHolder(same).length, abridged && shared && !!same[0].route));
        lines[n].append(el("td", edge, ...marks));
      });
    });
  }
  return el("table", "", el("thead", "", kinds, names), el("tbody", "", ...lines));
}

/**
 * @param {Row} row @param {boolean} wholeHost whether some holder has the root with no exception
 * @param {Map<string, number>} flagged @param {(path: string) => void} choose
 */
function rowHeading(row, wholeHost, flagged, choose) {
  const folded = row.paths.length > 1;
  const remark = folded ? " " + count(row.paths.length, "path") : row.prefix === "/" && wholeHost ? " everything" : "";
  const button = el("button", "link", el("code", "", row.prefix + (folded ? "…" : "")), el("span", "quiet", remark));
  button.addEventListener("click", () => choose(row.prefix));
  const worst = SEVERITIES.find((_, rank) => row.paths.some((path) => flagged.get(path) === rank));
  if (worst) button.appendChild(el("span", "dot " + worst, "!")).title = worst;
  return el("th", "", button);
}
