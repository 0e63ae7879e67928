// A run's diff. It is read only when the user asks, and is left alone when the runs are read again.
import { Query, remit, settings } from "../api.js";
import { count, sentence } from "../format.js";
import { html, nothing, repeat, visible } from "../markup.js";
import { redraw } from "../screen.js";
import { badge, firstOf, loaded, notice, problem } from "../widgets.js";
import { howKnown, rivals } from "./changes.js";
import { isUnfinished, name } from "./facts.js";
import { linesView } from "./lines.js";

const bytesOfOneFile = 8 << 20;

/**
 * @typedef {object} Diff
 * @property {Run} run
 * @property {RunListing} listing the one from which it was opened
 * @property {Query<"remit.runs.diff">} query
 * @property {boolean} early whether the run could still write when it was read
 * @property {Map<string, {query: Query<"remit.runs.diff">, showSecrets: boolean}>} alone the files asked for by path
 */
/** @typedef {Map<string, Diff>} OpenDiffs by the id of the run */

const reasonsToHide = { secret: "Looks secret", binary: "Binary", gone: "Not kept", limit: "Not read" };

/** @param {FileDiff} file */
function kindAndMode({ before, after }) {
  const side = after ?? before;
  const kind = side && side.kind !== "file" ? badge(side.kind) : nothing;
  if (before && after && before.mode !== after.mode)
    return html`${kind}<span class="mode">mode <code>${before.mode}</code> to <code>${after.mode}</code></span>`;
  const isNewOrGone = side && !(before && after) && side.kind !== "link";
  return html`${kind}${isNewOrGone ? html`<span class="hint">mode <code>${side.mode}</code></span>` : nothing}`;
}

/**
 * @param {FileDiff} file
 * @param {string} key
 * @param {RunListing} listing
 */
function editView(file, key, listing) {
  const { hidden, note } = file;
  const label = hidden && reasonsToHide[hidden];
  return html`<div class="about">
      <div class="line">
        ${badge(file.change)}${kindAndMode(file)}${label ? badge("warning", label) : nothing}${howKnown(file.by)}
        ${file.added || file.removed ? html`<span class="hint push">+${file.added} −${file.removed}</span>` : nothing}
      </div>
      ${rivals(file.also, listing)}${note ? html`<p class="hint">${visible(sentence(note))}</p>` : nothing}
    </div>
    ${linesView(file, key)}`;
}

/**
 * The way to what the diff holds back of one path.
 * @param {Diff} diff
 * @param {string} path
 * @param {FileDiff[]} edits
 */
function wayToMore({ run, alone }, path, edits) {
  const asked = alone.get(path);
  const isSecret = edits.some((edit) => edit.hidden === "secret");
  const isLarge = edits.some((edit) => edit.hidden === "limit");
  /**
   * @param {string} label
   * @param {() => void} act
   */
  const button = (label, act) => html`<button class="small" @click=${act}>${label}</button>`;
  const read = () => {
    const query = new Query("remit.runs.diff");
    alone.set(path, { query, showSecrets: isSecret });
    query.read({ run: run.id, paths: [path], showSecrets: isSecret, maxBytes: bytesOfOneFile });
  };
  const forget = () => {
    alone.delete(path);
    redraw();
  };
  if (asked?.query.error) return button("Try again", read);
  if (asked && !asked.query.value) return button("Reading…", forget);
  if (asked && isLarge)
    return html`<p>It is too large for this page. <code>${remit("runs diff", run.id)}</code> prints it.</p>`;
  if (isSecret && !settings.writable)
    return html`<p>To see it here, start the page with <code>${remit("serve --as operator.write")}</code>.</p>`;
  if (isSecret) return button("Show the secret", read);
  if (asked) return button(asked.showSecrets ? "Hide the secret" : "Hide these lines", forget);
  return isLarge ? button("Read this file", read) : nothing;
}

/**
 * A path has several edits if it became another kind of thing, or if something else changed it in between.
 * @param {Diff} diff
 * @param {[string, FileDiff[]]} entry
 */
function fileView(diff, [path, listed]) {
  const query = diff.alone.get(path)?.query;
  const edits = query?.value?.files.filter((file) => file.path === path) ?? listed;
  const more = wayToMore(diff, path, edits);
  return html`<details class="file" open>
    <summary>${name(path)}</summary>
    ${edits.map((edit, i) => editView(edit, `${diff.run.id} ${i} ${path}`, diff.listing))}
    ${more === nothing ? nothing : html`<div class="about">${problem(query?.error ?? "")}${more}</div>`}
  </details>`;
}

/**
 * @param {Diff} diff
 * @param {Results["remit.runs.diff"]} answer
 */
function filesView(diff, { files, more: leftOut }) {
  if (!files.length) return html`<p class="hint">No file differs.</p>`;
  const paths = [...Map.groupBy(files, (file) => file.path)];
  const [shown, more] = firstOf(`files ${diff.run.id}`, paths, 25);
  const wayToTheRest = html`These are the first ${count(paths.length, "file")}. Filter the runs by a path to see others,
    or run <code>${remit("runs diff", diff.run.id)}</code>.`;
  return html`${leftOut ? notice("plain", wayToTheRest) : nothing}${repeat(
    shown,
    ([path]) => path,
    (entry) => fileView(diff, entry),
  )}${more}`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing the diff has only its path, if it has one
 * @param {OpenDiffs} diffs
 */
export function diffView(run, listing, diffs) {
  const { path } = listing;
  const diff = diffs.get(run.id);
  const read = () => {
    const query = diff?.query ?? new Query("remit.runs.diff");
    diffs.set(run.id, { run, listing, query, early: isUnfinished(run), alone: new Map() });
    query.read({ run: run.id, paths: path ? [path] : undefined });
  };
  const close = () => {
    diffs.delete(run.id);
    redraw();
  };
  const mayDiffer = diff?.early || diff?.query.error;
  return html`<div class="line">
      <button class="small show-diff" aria-expanded=${Boolean(diff)} @click=${diff ? close : read}>
        ${diff ? "Hide" : "Show"} the diff${path ? " of this path" : ""}
      </button>
      ${mayDiffer ? html`<button class="small" @click=${read}>Read it again</button>` : nothing}
      ${diff?.early ? html`<span class="hint">The run could still write when this was read.</span>` : nothing}
    </div>
    ${diff ? html`<div class="diff">${loaded(diff.query, (answer) => filesView(diff, answer))}</div>` : nothing}`;
}
