// The filters, and the lists of findings and access.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Review[]} */
const reports = [JSON.parse(byId("result").textContent ?? "")].flat().map(unpack);
/** @type {Table[]} */
const tables = JSON.parse(byId("tables").textContent ?? "");
/** @type {{code?: string[][], suppressions: Record<string, string>}[]} */
const wordings = JSON.parse(byId("words").textContent ?? "");
/** The parts of each text with code in it. Only remit can tell its own backticks from those of a path or a title. */
const codeSpans = wordings.map(({ code = [] }) => new Map(code.map((parts) => [parts.join("`"), parts])));
/** @type {Map<string, string>} */
const titles = new Map(Object.entries(JSON.parse(byId("titles").textContent ?? "")));
const form = /** @type {HTMLFormElement} */ (byId("filters"));
const BASELINE_LABELS = new Map([
  ["new", "new"],
  ["updated", "worse than in the baseline"],
  ["unchanged", "in the baseline"],
  ["uncompared", "the baseline did not look for this"],
]);
const FILTERS = ["text", "path", "kind", "severity", "seen"];
const SOME_ROUTES =
  "Each step is listed with one route, so an empty cell may hide one. Give a path to see everyone who reaches it.";

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * Draws the first items, and a button for more.
 * @template T @param {T[]} items @param {number} first @param {(item: T) => Node} draw
 */
function some(items, first, draw) {
  const list = el("div", "");
  const more = el("button", "link more");
  let shown = 0;
  const show = (/** @type {number} */ n) => {
    list.append(...items.slice(shown, (shown += n)).map(draw), more);
    more.textContent = `and ${(items.length - shown).toLocaleString("en")} more`;
    if (shown >= items.length) more.remove();
  };
  more.addEventListener("click", () => show(500));
  show(first);
  return list;
}

/** @param {Subject} subject */
function subjectNode(subject) {
  const shortID = subject.id.replace(/^([0-9a-f]{8})-[-0-9a-f]{27}$/, "$1");
  const label = subject.kind === "card" && subject.name ? `card ${shortID} ` : subject.kind + " ";
  const node = el("span", "", el("span", "quiet", label), el("bdi", "", nameOf(subject)));
  node.title = visible(subject.id);
  return node;
}

/** @param {string} text a message or a fix */
function prose(text) {
  return (codeSpans[hostIndex()].get(text) ?? [text]).map((part, i) => (i % 2 ? el("code", "", part) : part));
}

/** What suppresses a finding, or did until it expired. @param {Finding} finding */
const suppressionNote = (finding) => wordings[hostIndex()].suppressions[finding.fingerprint] ?? "";

/** @param {Finding[]} same findings of one code, severity and standing */
function findingGroup(same) {
  const { code, severity, suppression, baselineState } = same[0];
  const note = suppressionNote(same[0]);
  const oneFix = same.every((f) => f.fix === same[0].fix);
  const fix = (/** @type {Finding} */ f) => el("p", "", el("b", "", "Fix: "), ...prose(f.fix));
  const subject = (/** @type {Finding} */ f) =>
    el("div", "subject", subjectNode(f.subject), el("code", "", f.path ?? ""), el("code", "quiet", f.fingerprint));
  const cause = (/** @type {Finding[]} */ alike) =>
    el("div", "cause", el("p", "", ...prose(alike[0].message)), some(alike, 3, subject), oneFix ? "" : fix(alike[0]));
  const remarks = [count(same.length, "finding"), BASELINE_LABELS.get(baselineState ?? "")].filter(Boolean).join(", ");
  return el(
    "article",
    `panel finding ${severity}${isOpen(same[0]) ? "" : " settled"}`,
    el(
      "h3",
      "",
      el("span", "severity", severity),
      el("span", "", titles.get(code) ?? ""),
      el("code", "quiet", code),
      el("span", "quiet", remarks),
    ),
    note && el("p", suppression ? "" : "expired", note),
    some(
      groups(same, (f) => f.message + f.fix),
      5,
      cause,
    ),
    oneFix ? fix(same[0]) : "",
  );
}

const hostIndex = () => /** @type {HTMLSelectElement} */ (form.elements.namedItem("host")).selectedIndex;

/** What an entry does not give of the path that is asked about. @param {Access} a */
function exceptionsNode(a) {
  if (!a.except) return "";
  const report = reports[hostIndex()];
  const folder = canonical(field("path").value.trim(), report) ?? report.evidence.path ?? "/";
  const words = exceptions(a, folder, report);
  return words && el("span", "quiet", " " + words);
}

/** @param {Access[]} same all the access to one path */
function place(same) {
  const holder = (/** @type {Access} */ a) =>
    el(
      "div",
      "",
      subjectNode(a.holder),
      el("span", "quiet", " via " + a.via),
      exceptionsNode(a),
      a.stored ? el("span", "quiet", ", stored as ", el("code", "", a.stored)) : "",
    );
  const way = (/** @type {Access[]} */ alike) =>
    el(
      "div",
      "way",
      mark(alike[0], 1),
      el("span", "quiet", (alike[0].seen === "configured" ? "" : "seen ") + alike[0].seen),
      some(alike, 2, holder),
    );
  const ways = groups(same, (a) => [markKey(a), a.holder.kind, a.via].join()).sort(
    ([a], [b]) => byPower(a, b) || a.seen.localeCompare(b.seen),
  );
  return el("article", "place", el("code", "", same[0].path), el("div", "", ...ways.map(way)));
}

/** @param {Access} a */
function routeNode(a) {
  const steps = (a.route ?? []).flatMap((step) => [el("span", "quiet", `─ ${step.by} →`), subjectNode(step.to)]);
  return el("div", "route", subjectNode(a.holder), ...steps, mark(a, 1), el("code", "", a.path), exceptionsNode(a));
}

/** The findings and the access that pass the filters. @param {Review} report @param {Table} table */
function filtered(report, table) {
  const [text, path, kind, severity, seen] = FILTERS.map((name) => field(name).value.trim());
  const asked = canonical(path, report);
  const concerns = (/** @type {string | undefined} */ own) =>
    !path || (own && (asked ? overlap(asked, own) : own.includes(path)));
  const needle = text.toLowerCase();
  const matches = (/** @type {Subject} */ s, /** @type {(string | undefined)[]} */ ...texts) =>
    (!kind || s.kind === kind) && (!needle || [s.id, s.name, ...texts].some((t) => t?.toLowerCase().includes(needle)));
  const [all, { evidence }] = [report.access ?? [], report];
  const holders = asked ? reaching(all, table, asked) : all.filter((a) => concerns(a.path));
  // An escalation names one path, and stands for all that its step leads to.
  const routed = new Set(holders.map((a) => a.route && keyOf(a.holder)));
  const bears = (/** @type {Finding} */ f) =>
    concerns(f.path) || (f.code === "access.escalation" && routed.has(keyOf(f.subject)));
  return {
    total: asked && !evidence.holder && covers(evidence, asked) ? totalLine(holders, evidence) : "",
    findings: (report.findings ?? []).filter(
      (f) =>
        (!severity || f.severity === severity) &&
        bears(f) &&
        matches(f.subject, f.code, f.message, f.path, f.fingerprint),
    ),
    access: holders.filter((a) => (!seen || a.seen === seen) && matches(a.holder, a.path, a.stored, a.via)),
  };
}

/** @param {string} id @param {string} text */
function banner(id, text) {
  byId(id).hidden = !text;
  byId(id).textContent = visible(text);
}

/** @param {Finding[]} findings */
function findingList(findings) {
  const causes = groups(findings, (f) =>
    JSON.stringify([f.code, f.severity, f.baselineState, suppressionNote(f)]),
  ).sort((a, b) => Number(isOpen(b[0])) - Number(isOpen(a[0])));
  return causes.length ? some(causes, 200, findingGroup) : el("p", "panel empty", "No findings.");
}

/** @param {Access[]} access */
function placeList(access) {
  const onlyCards = (/** @type {Access[]} */ same) => Number(same.every((a) => a.holder.kind === "card"));
  const places = groups(access, (a) => a.path).sort(
    (a, b) => onlyCards(a) - onlyCards(b) || (a[0].path < b[0].path ? -1 : 1),
  );
  return places.length ? some(places, 40, place) : el("p", "empty", "No holder matches.");
}

function render() {
  const host = hostIndex();
  const [report, path] = [reports[host], field("path").value.trim()];
  const { total, findings, access } = filtered(report, tables[host]);
  const active = FILTERS.filter((name) => field(name).value).map((name) => `${name} “${field(name).value}”`);
  banner("filtered", active.length ? "Filtered by " + active.join(", ") : "");
  banner("answer", total);
  if (path) banner("unsure", doubts(path, report));
  else banner("unsure", report.evidence.routes === "some" ? SOME_ROUTES : "");

  const abridged = report.evidence.routes === "some" && !canonical(path, report);
  const routes = access.filter((a) => a.route).sort(byPower);
  byId("route-count").textContent = (abridged ? "at least " : "") + routes.length;
  byId("routes").replaceChildren(routes.length ? some(routes, 20, routeNode) : el("p", "empty", "No route matches."));
  byId("finding-count").textContent = `${findings.length} of ${report.findings?.length ?? 0}`;
  byId("findings").replaceChildren(findingList(findings));
  const listed = report.access?.length ?? 0;
  byId("access-count").textContent = access.length > listed ? String(access.length) : `${access.length} of ${listed}`;
  byId("access").replaceChildren(placeList(access));
  byId("picture").replaceChildren(
    picture(access, findings, abridged, (chosen) => {
      field("path").value = chosen;
      render();
    }),
  );
}

form.addEventListener("input", render);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  form.reset();
  render();
});
render();
document.querySelector("main")?.removeAttribute("hidden");
