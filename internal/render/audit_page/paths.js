// What a typed path stands for, as far as a saved report can tell.

/** @param {string} path */
const asFolder = (path) => path.replaceAll("\\", "/").replace(/\/*$/, "/");

/** @param {string} folder @param {string} path */
const holds = (folder, path) => folder === "/" || asFolder(path).startsWith(asFolder(folder));

/** @param {string} a @param {string} b */
const overlap = (a, b) => holds(a, b) || holds(b, a);

/** Whether an entry gives a path, or something inside it. @param {Access} a @param {string} path */
const touches = (a, path) => overlap(a.path, path) && !a.except?.some((excepted) => holds(excepted, path));

/** Gives each entry the protected paths that the report keeps apart. @param {Review} report */
function unpack(report) {
  for (const a of report.access ?? []) {
    const shared = report.protected?.[a.exceptProtected ?? ""];
    if (shared) a.except = a.except ? [...a.except, ...shared] : shared;
  }
  return report;
}

/** Words what an entry excepts in a folder. @param {Access} a @param {string} folder @param {Review} report */
function exceptions(a, folder, { evidence }) {
  const inside = (a.except ?? []).filter((path) => holds(folder, path));
  const named = inside.filter((path) => !evidence.grants?.protected.includes(path));
  const others = inside.length - named.length;
  const words = others > 3 ? [...named, count(others, "protected path")] : inside;
  return words.length ? "except " + new Intl.ListFormat("en-GB").format(words) : "";
}

/**
 * Resolves ~, dots, doubled slashes and the symlinks that the map knows. It gives nothing for a relative path.
 * @param {string} typed @param {Review} report
 */
function canonical(typed, { evidence, access }) {
  const path = typed.replaceAll("\\", "/").replace(/^~(?=\/|$)/, () => evidence.home ?? "~");
  if (!/^([A-Za-z]:)?\//.test(path)) return undefined;
  /** @type {Map<string, string>} */
  const links = new Map();
  for (const a of access ?? []) {
    // A container's mount is spelt as the engine sees it, and holds only what lies below it.
    let [from, to] = [a.stored?.replace(/\/+$/, "") ?? "", a.path];
    if (from && from !== to) links.set(from, to);
    while (a.holder.kind !== "container" && from && to && from.split("/").pop() === to.split("/").pop()) {
      [from, to] = [from, to].map((p) => p.slice(0, Math.max(p.lastIndexOf("/"), 0)));
      if (from && from !== to) links.set(from, to);
    }
  }
  const [root, ...names] = path.split("/");
  let at = root;
  for (const name of names) {
    if (name === "..") at = at.slice(0, Math.max(at.lastIndexOf("/"), root.length));
    else if (name && name !== ".") at = links.get(`${at}/${name}`)?.replace(/\/$/, "") ?? `${at}/${name}`;
  }
  return at || "/";
}

/** Whether a report is about all of a path. @param {Evidence} evidence @param {string} path */
const covers = (evidence, path) => !evidence.path || holds(evidence.path, path);

/** Why the answer for a typed path may be incomplete. @param {string} typed @param {Review} report */
function doubts(typed, report) {
  const [path, { evidence }] = [canonical(typed, report), report];
  const ask = "Ask remit audit --path on that host.";
  const others = `cannot tell who else reaches ${path}. ${ask}`;
  if (!path) return `This report cannot tell where “${typed}” leads, so it is matched as text. Give an absolute path.`;
  if (!covers(evidence, path)) return `This report covers only ${evidence.path}, and cannot tell. ${ask}`;
  if (evidence.holder) return `This report covers only ${evidence.holder}, and ${others}`;
  if (!evidence.routes) return `This report has no routes, and ${others}`;
  return `Read as ${path}. A saved report cannot tell whether a symlink that it does not list lies on the way.`;
}
