// Durable flows, their tasks, and what their audit finds.
import { call, Query, settings } from "../api.js";
import { count, matches, when, words } from "../format.js";
import { html, nothing, repeat } from "../markup.js";
import { param } from "../route.js";
import { attempt } from "../toasts.js";
import { badge, emptyState, facts, filterSelect, firstOf, loaded, problem, searchBox } from "../widgets.js";

const list = new Query("tasks.flow.list");
const audit = new Query("tasks.audit");

const statuses = ["queued", "running", "waiting", "blocked", "succeeded", "failed", "cancelled", "lost"];

/** @param {Flow} flow */
async function cancel({ flowId, revision }) {
  const result = await call("tasks.flow.cancel", { flowId, expectedRevision: revision });
  if (!result.applied) throw new Error(result.message);
}

/** @param {Task} task */
function taskView(task) {
  const outcome = task.error ?? task.terminalSummary ?? task.progressSummary;
  return html`<li><div class="line">${badge(task.status)}<span class="clipped">${task.label ?? task.task}</span><span class="hint push">${task.runtime}</span></div>
    ${outcome ? html`<p class="text hint">${outcome}</p>` : nothing}</li>`;
}

/**
 * @param {Flow} flow
 * @param {FlowFinding[]} findings
 */
function flowView(flow, findings) {
  const { total, active } = flow.taskSummary;
  const ask = () => confirm(`Cancel “${flow.goal}”, and stop its tasks?`) && attempt(cancel(flow), "The flow is cancelled.");
  return html`<li data-flow=${flow.flowId}><details>
    <summary class="line">
      ${badge(flow.status)}<strong class="clipped">${flow.goal}</strong>${findings.map((finding) => badge(finding.severity, words(finding.code)))}
      <span class="hint push">${[flow.currentStep, count(total, "task") + (active ? `, ${active} active` : "")].filter(Boolean).join(" · ")}</span>${when(flow.updatedAt)}
    </summary>
    ${facts([
      ["Flow", html`<code>${flow.flowId}</code>, revision ${flow.revision}`],
      ["Driven by", flow.controllerId ?? words(flow.syncMode)],
      ["Owner", html`<code>${flow.ownerKey}</code>`],
      ["Blocked", flow.blockedSummary],
      ["Cancel asked", flow.cancelRequestedAt ? when(flow.cancelRequestedAt) : undefined],
      ["Findings", findings.map((finding) => finding.detail).join("; ")],
      ["Tasks", total ? html`<ul class="rows compact">${flow.tasks.map(taskView)}</ul>` : undefined],
    ])}
    ${settings.writable && !flow.endedAt ? html`<button class="danger small" @click=${ask}>Cancel the flow</button>` : nothing}
  </details></li>`;
}

/** @param {{flows: Flow[]}} result */
function content({ flows }) {
  if (!flows.length) return emptyState("No flows", html`A flow appears when an agent or a script starts durable work, as with <code>remit tasks flow create</code>.`);
  const findings = Map.groupBy(audit.value?.findings ?? [], (finding) => finding.token);
  const findingsOf = (/** @type {Flow} */ flow) => [flow.flowId, ...flow.tasks.map((task) => task.taskId)].flatMap((id) => findings.get(id) ?? []);
  const [search, status] = [param("q"), param("status")];
  const wanted = (/** @type {Flow} */ flow) => !status || (status === "findings" ? findingsOf(flow).length > 0 : flow.status === status);
  const found = flows.filter((flow) => wanted(flow) && matches(search, [flow.flowId, flow.goal, flow.controllerId, flow.ownerKey, flow.currentStep]));
  if (!found.length) return emptyState("No flow matches", `The filters hide ${count(flows.length, "flow")}.`);
  const [shown, more] = firstOf("flows", found);
  return html`<h2>Flows <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <ul class="rows boxed">${repeat(shown, (flow) => flow.flowId, (flow) => flowView(flow, findingsOf(flow)))}</ul>${more}`;
}

/** @type {Page} */
export const flowsPage = {
  path: "/flows",
  title: "Flows",
  load: () => Promise.all([list.read(), audit.read()]),
  view: () => html`<div class="toolbar">
      ${searchBox("Search flows")}
      ${filterSelect("status", "Status", [["", "Any status"], ["findings", "With findings"], ...statuses.map((status) => /** @type {[string, string]} */ ([status, words(status)]))])}
    </div>
    <div class="page" tabindex="0">${problem(list.error ? "" : audit.error)}${loaded(list, content)}</div>`,
};
