// The lines of one file's diff.
import { html, nothing, visible } from "../markup.js";
import { firstOf } from "../widgets.js";

const firstRows = 200;
const firstCharacters = 1000;

/** @typedef {{hunk: Hunk} | {sign: string, text: string, before?: number, after?: number}} Row */

/** @type {WeakMap<FileDiff, Row[]>} so that a huge file is not numbered again at every drawing */
const numbered = new WeakMap();

/**
 * @param {Hunk} hunk
 * @returns {Row[]}
 */
function rowsOf(hunk) {
  let before = hunk.oldStart;
  let after = hunk.newStart;
  const rows = hunk.lines.map((line) => ({
    sign: line[0],
    text: line.slice(1),
    before: line[0] === "+" ? undefined : before++,
    after: line[0] === "-" ? undefined : after++,
  }));
  return [{ hunk }, ...rows];
}

/**
 * @param {Row} row
 * @param {string} key
 * @param {boolean} isLink a link's target has no line end, and lacks none
 */
function rowView(row, key, isLink) {
  if ("hunk" in row) {
    const { oldStart, oldLines, newStart, newLines } = row.hunk;
    return html`<tr class="hunk"><td colspan="4">@@ -${oldStart},${oldLines} +${newStart},${newLines} @@</td></tr>`;
  }
  const { sign, text, before, after } = row;
  const ended = text.endsWith("\n");
  const [shown, more] = firstOf(key, ended ? text.slice(0, -1) : text, firstCharacters);
  const kind = { "+": "added", "-": "removed" }[sign];
  const lack = ended || isLink ? nothing : html`<span class="hint">No line end</span>`;
  return html`<tr class=${kind ?? nothing}>
    <td class="at">${before}</td>
    <td class="at">${after}</td>
    <td class="sign">${sign}</td>
    <td><code>${visible(shown, { tabs: true })}</code>${more}${lack}</td>
  </tr>`;
}

/**
 * @param {FileDiff} file
 * @param {string} key tells it from every other on the page
 */
export function linesView(file, key) {
  if (!file.hunks.length) return nothing;
  const rows = numbered.get(file) ?? file.hunks.flatMap(rowsOf);
  numbered.set(file, rows);
  const [shown, more] = firstOf(`lines ${key}`, rows, firstRows);
  const isLink = (file.after ?? file.before)?.kind === "link";
  return html`<table class="lines">
      <thead class="unseen">
        <tr><th>Line before</th><th>Line after</th><th>Change</th><th>${isLink ? "Target" : "Text"}</th></tr>
      </thead>
      <tbody>${shown.map((row, i) => rowView(row, `line ${i} ${key}`, isLink))}</tbody>
    </table>
    ${more}`;
}
