// What the card's workers did, as the plugin recorded it.
import { Query } from "../api.js";
import { sentence, when } from "../format.js";
import { html, nothing } from "../markup.js";
import { badge, firstOf, notice } from "../widgets.js";
import { listSection } from "./section.js";

export const runs = new Query("remit.runs");

/** @param {Run} run */
function runView(run) {
  const [changed, more] = firstOf(`changed ${run.runId}`, run.changed, 10);
  const tools = Object.entries(run.calls.byTool).map(
    ([tool, { allowed, refused }]) => `${tool} ${allowed}${refused ? ` and ${refused} refused` : ""}`,
  );
  return html`<div class="line">
      ${badge(run.allow ? "allowed" : "denied")}${run.endedAt ? nothing : badge("running")}
      <span class="hint push">started by ${run.caller}</span>${when(run.startedAt)}
    </div>
    ${run.revoked ? html`<p>The worker was told that ${run.revoked}.</p>` : nothing}
    <p class="hint">${tools.length ? `Calls: ${tools.join(", ")}` : "No tool calls"}</p>
    ${run.findings.map((found) =>
      notice(
        found.suppressed ? "plain" : "bad",
        html`<code class="code">${found.code}</code> It left ${found.what} in <code>${found.path}</code>, which Git
          would run on the host.${found.suppressed ? ` Suppressed: ${found.suppressed}` : ""}`,
      ),
    )}
    ${changed.map(
      (file) => html`<div class="line">${badge(file.change)}<code class="path">${file.path}</code></div>`,
    )}${more}
    ${run.uncertain.length ? html`<p class="hint">Uncertain: ${sentence(run.uncertain.join("; "))}</p>` : nothing}`;
}

export const runsSection = () =>
  listSection(
    {
      id: "runs",
      title: "Runs",
      none: runs.error ? sentence(runs.error) : "The plugin has recorded no run of this card.",
    },
    runs.value?.runs,
    runView,
  );
