// Legacy records that a migration kept aside.
import { Query, remit } from "../api.js";
import { count, matches, sentence, words } from "../format.js";
import { html, nothing } from "../markup.js";
import { param } from "../route.js";
import { badge, command, emptyState, firstOf, loaded, searchBox } from "../widgets.js";

const records = new Query("remit.held");

/** @param {Held} record */
const origin = ({ size, file }) => `${count(size, "byte")} from ${file}`;

/** @param {Held & {step: HeldStep}} record */
function recordView(record) {
  const { title, code, reason, differences, step } = record;
  return html`<li>
    <div class="line">
      ${badge("warning", words(code))}
      ${title ? html`<strong class="clipped" title=${title}>${title}</strong>` : nothing}
      <code class="path ${title ? "" : "strong"}">${step.name}</code>
    </div>
    <p>${sentence(reason)}</p>
    <p class="hint">${origin(record)}</p>
    ${
      differences.length
        ? html`<table class="compare">
            <thead>
              <tr>
                <th>Field</th>
                <th>In use now</th>
                <th>Held</th>
              </tr>
            </thead>
            <tbody>
              ${differences.map(
                (d) =>
                  html`<tr>
                    <th>${d.field}</th>
                    <td>${d.current || "–"}</td>
                    <td>${d.legacy || "–"}</td>
                  </tr>`,
              )}
            </tbody>
          </table>`
        : nothing
    }
    ${command(step.command)}${step.otherwise ? html`<p class="hint">…${step.otherwise}.</p>` : nothing}
  </li>`;
}

/** @param {Results["remit.held"]} result */
function content({ held, steps }) {
  if (!held.length)
    return emptyState(
      "No records are held",
      html`When <code>${remit("doctor --fix")}</code> cannot migrate a legacy record, it keeps it whole, and it is
        listed here.`,
    );
  const search = param("q");
  const found = held
    .map((record, i) => ({ ...record, step: steps[i] }))
    .filter((record) =>
      matches(search, [
        record.title,
        record.step.name,
        record.step.exportFile,
        record.id,
        record.code,
        sentence(record.reason),
        origin(record),
        ...record.differences.flatMap(Object.values),
      ]),
    );
  if (!found.length) return emptyState("No record matches", `The search hides ${count(held.length, "record")}.`);
  const [shown, more] = firstOf("held", found);
  return html`<h2>Held records <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <p class="hint">Nothing here is lost. Resolve each in a terminal, with the Gateway stopped.</p>
    <ul class="rows boxed">
      ${shown.map(recordView)}
    </ul>
    ${more}`;
}

/** @type {Page} */
export const heldPage = {
  path: "/held",
  title: "Held",
  load: () => records.read(),
  view: () =>
    html`<div class="toolbar">${searchBox("Search held records")}</div>
      <div class="page" tabindex="0">${loaded(records, content)}</div>`,
};
