// The container that the config leads to, beside the one that is there.
import { sentence } from "../format.js";
import { html, nothing } from "../markup.js";
import { badge, command, firstOf } from "../widgets.js";
import { section } from "./section.js";

/** @param {Sandbox} sandbox */
function headline({ engine, live, stale, drifted }) {
  if (!engine.answered) return badge("unknown", "Not seen");
  if (!live) return badge("absent", "Not created");
  if (stale || drifted) return badge("failed", stale ? "Stale" : "Drifted");
  return badge("passed", `As expected, ${live.status}`);
}

/**
 * @param {Sandbox} sandbox
 * @returns {{name: string, expected: string, live?: string}[]}
 */
function comparison({ configHash, scopeKey, image, user, mounts, live, registry, settings }) {
  const rows = [
    {
      name: "config hash",
      expected: configHash,
      live: live ? live.configHash || (registry?.configHash ?? "") : undefined,
    },
    { name: "session", expected: scopeKey, live: live?.scopeKey },
  ];
  if (live) return [...rows, ...settings];
  const mounted = mounts.map((mount) => ({
    name: `mount ${mount.target}`,
    expected: `${mount.source} (${mount.writable ? "rw" : "ro"})`,
  }));
  return [...rows, { name: "image", expected: image }, { name: "user", expected: user }, ...mounted];
}

/** @param {CardView} view */
export function containerSections({ sandbox, dispatchSandbox, sandboxProblem }) {
  const title = { id: "container", title: "Container" };
  if (!sandbox) return section(title, html`<p class="hint">${sentence(sandboxProblem ?? "")}</p>`);
  return [
    containerSection(title, sandbox),
    dispatchSandbox
      ? containerSection({ id: "dispatch-container", title: "Container made at dispatch" }, dispatchSandbox)
      : nothing,
  ];
}

/**
 * @param {{id: string, title: string}} title
 * @param {Sandbox} sandbox
 */
function containerSection(title, sandbox) {
  const amiss = sandbox.stale || sandbox.drifted;
  const differs = (/** @type {{expected: string, live?: string}} */ row) =>
    row.live !== undefined && row.live !== row.expected;
  const [rows, more] = firstOf(
    title.id,
    comparison(sandbox).toSorted((a, b) => Number(differs(b)) - Number(differs(a))),
    8 + sandbox.settings.filter(differs).length,
  );
  return section(
    { ...title, open: amiss, aside: headline(sandbox) },
    html`<p><code class="path">${sandbox.containerName}</code></p>
      ${sandbox.notes.map((note) => html`<p class="hint">${sentence(note)}</p>`)}
      <table class="compare">
        <thead>
          <tr>
            <th>Setting</th>
            <th>Expected</th>
            <th>Live</th>
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) =>
              html`<tr class=${differs(row) ? "differs" : ""}>
                <th>${row.name}</th>
                <td>${row.expected || "none"}</td>
                <td>${row.live === undefined ? "–" : differs(row) ? row.live || "none" : "the same"}</td>
              </tr>`,
          )}
        </tbody>
      </table>
      ${more}
      ${
        amiss
          ? html`<p class="hint">To have it made anew at the next start, losing what lies outside its mounts:</p>
              ${command(sandbox.recreate)}`
          : nothing
      }`,
  );
}
