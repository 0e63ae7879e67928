// The record of verdicts on starts and on tool calls.
import { Query, remit } from "../api.js";
import { count, dateTime, matches } from "../format.js";
import { html, nothing, valueOf } from "../markup.js";
import { address, go, param } from "../route.js";
import { badge, cardLink, emptyState, filterSelect, firstOf, loaded, notice, searchBox } from "../widgets.js";

let newest = 2000;
const record = new Query("remit.decisions");

/** @param {Recorded} decision */
function decisionView({
  id,
  time,
  cardId,
  title,
  agent,
  caller,
  allow,
  mode,
  source,
  tool,
  paths = [],
  reasons,
  warnings,
}) {
  const observed = !allow && mode === "observe";
  return html`<li>
    <div class="line">
      ${badge(allow ? "allowed" : observed ? "warning" : "denied", observed ? "Would deny" : undefined)}<strong
        >${cardLink(cardId, title)}</strong
      >
      <span class="hint push"
        >${[agent && `@${agent}`, caller, source, tool].filter(Boolean).join(" · ")} · <code>${id}</code></span
      ><span class="when">${dateTime(time)}</span>
    </div>
    ${reasons.map((cause) => html`<p><code class="code">${cause.code}</code> ${cause.message}</p>`)}
    ${paths.map((path) => html`<p class="hint"><code>${path}</code></p>`)}
    ${
      warnings?.length
        ? html`<p class="hint">Warnings: ${warnings.map((code) => html`<code class="code">${code}</code> `)}</p>`
        : nothing
    }
  </li>`;
}

function load() {
  const [verdict, day] = [param("verdict"), param("day")];
  const hours = day ? { since: Date.parse(`${day}T00:00`), until: Date.parse(`${day}T23:59:59.999`) } : {};
  return record.read({ limit: newest, allow: verdict ? verdict === "allowed" : undefined, ...hours }, verdict + day);
}

function readOlder() {
  newest *= 4;
  load();
}

/** @param {Results["remit.decisions"]} listing */
function content({ decisions, more: older, damaged }) {
  if (!decisions.length && !damaged && !param("verdict") && !param("day")) {
    return emptyState(
      "No decisions are recorded",
      html`A dispatch records its refusals here. After <code>${remit("plugin install")}</code>, so does every start that
        the Gateway makes.`,
    );
  }
  const search = param("q");
  const found = decisions.filter((d) =>
    matches(
      search,
      [
        d.title,
        d.agent,
        d.caller,
        d.tool,
        ...(d.paths ?? []),
        ...(d.warnings ?? []),
        ...d.reasons.flatMap((cause) => [cause.code, cause.message]),
      ],
      [d.id, d.cardId],
    ),
  );
  const [shown, more] = firstOf("decisions", found);
  return html`${
    damaged ? notice("warn", `${count(damaged, "damaged line")} of the record could not be read.`) : nothing
  }
  ${
    older
      ? notice(
          "plain",
          html`These are the newest ${count(newest, "decision")}.
            <button class="link" @click=${readOlder}>Read older ones</button>`,
        )
      : nothing
  }
  ${
    found.length
      ? html`<h2>Decisions <span class="number">${found.length.toLocaleString("en")}</span></h2>
          <ul class="rows boxed">
            ${shown.map(decisionView)}
          </ul>
          ${more}`
      : emptyState("No decision matches", "Try another search, verdict or day.")
  }`;
}

/** @type {Page} */
export const decisionsPage = {
  path: "/decisions",
  title: "Decisions",
  load,
  view: () =>
    html`<div class="toolbar">
        ${searchBox("Search decisions")}
        ${filterSelect("verdict", "Verdict", [
          ["", "Any verdict"],
          ["allowed", "Allowed"],
          ["denied", "Denied"],
        ])}
        <input
          type="date"
          name="day"
          aria-label="Day"
          .value=${param("day")}
          @change=${(/** @type {Event} */ event) => go(address({ day: valueOf(event) }))}
        />
      </div>
      <div class="page" tabindex="0">${loaded(record, content)}</div>`,
};
