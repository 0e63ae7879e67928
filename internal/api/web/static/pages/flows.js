// Durable flows, their tasks, and what their audit finds.
import { call, Query, remit, settings } from "../api.js";
import { count, matches, sentence, when, words } from "../format.js";
import { html, nothing, repeat } from "../markup.js";
import { param } from "../route.js";
import { attempt } from "../toasts.js";
import { badge, command, emptyState, facts, filterSelect, firstOf, loaded, problem, searchBox } from "../widgets.js";

const list = new Query("tasks.flow.list");
const audit = new Query("tasks.audit");

const statuses = ["queued", "running", "waiting", "blocked", "succeeded", "failed", "cancelled", "lost"];

/** @type {Record<string, string>} */
const nextSteps = {
  restore_failed: remit("doctor"),
  blocked_task_missing: remit("tasks flow cancel --missing-task"),
  cancel_stuck: remit("tasks maintenance --apply"),
};

/** @param {FlowFinding} finding */
function findingView({ kind, severity, code, detail, token }) {
  return html`<li>
    <div class="line">${badge(severity, words(code))}<code>${token}</code></div>
    <p>${sentence(detail)}</p>
    ${command(nextSteps[code] ?? remit(kind === "task" ? "tasks show" : "tasks flow show", token))}
  </li>`;
}

/** @param {Flow} flow */
async function cancel({ flowId }) {
  const result = await call("tasks.flow.cancel", { flowId });
  await list.read();
  const now = list.value?.flows.find((flow) => flow.flowId === flowId);
  if (now?.status === "cancelled") return "The flow is cancelled.";
  if (now?.cancelRequestedAt) return "The flow is being cancelled, and ends when its tasks have.";
  throw new Error(result.message ?? list.error);
}

/** @param {Task} task */
function taskView(task) {
  const outcome = task.error ?? task.terminalSummary ?? task.progressSummary;
  return html`<li>
    <div class="line">
      ${badge(task.status)}<span class="clipped">${task.label ?? task.task}</span
      ><span class="hint push">${task.runtime}</span>
    </div>
    ${outcome ? html`<p class="text hint">${outcome}</p>` : nothing}
  </li>`;
}

/**
 * @param {Flow} flow
 * @param {FlowFinding[]} findings
 */
function flowView(flow, findings) {
  const { total, active } = flow.taskSummary;
  const ask = () => confirm(`Cancel “${flow.goal}”, and stop its tasks?`) && attempt(cancel(flow), (said) => said);
  return html`<li data-flow=${flow.flowId}>
    <details>
      <summary class="line">
        ${badge(flow.status)}<strong class="clipped">${flow.goal}</strong
        >${findings.map((finding) => badge(finding.severity, words(finding.code)))}
        <span class="hint push"
          >${[flow.currentStep, count(total, "task") + (active ? `, ${active} active` : "")]
            .filter(Boolean)
            .join(" · ")}</span
        >${when(flow.updatedAt)}
      </summary>
      ${facts([
        ["Flow", html`<code>${flow.flowId}</code>, revision ${flow.revision}`],
        ["Driven by", flow.controllerId ?? words(flow.syncMode)],
        ["Owner", html`<code>${flow.ownerKey}</code>`],
        ["Blocked", flow.blockedSummary],
        ["Cancel asked", flow.cancelRequestedAt ? when(flow.cancelRequestedAt) : undefined],
        [
          "Findings",
          findings.length
            ? html`<ul class="rows">
                ${findings.map(findingView)}
              </ul>`
            : undefined,
        ],
        [
          "Tasks",
          total
            ? html`<ul class="rows compact">
                ${flow.tasks.map(taskView)}
              </ul>`
            : undefined,
        ],
      ])}
      ${
        settings.writable && !flow.endedAt
          ? html`<button class="danger small" @click=${ask}>Cancel the flow</button>`
          : nothing
      }
    </details>
  </li>`;
}

/** Findings about damaged records, and about tasks that belong to no flow on the list. */
function strayFindings() {
  const listed = new Set(list.value?.flows.flatMap((flow) => [flow.flowId, ...flow.tasks.map((task) => task.taskId)]));
  const stray = (audit.value?.findings ?? []).filter((finding) => !listed.has(finding.token));
  if (!stray.length || (!list.value && !list.error)) return nothing;
  const [shown, more] = firstOf("stray", stray, 10);
  return html`<h2>Needs attention <span class="number">${stray.length.toLocaleString("en")}</span></h2>
    <ul id="attention" class="rows boxed">
      ${shown.map(findingView)}
    </ul>
    ${more}`;
}

/** @param {{flows: Flow[]}} result */
function content({ flows }) {
  if (!flows.length)
    return emptyState(
      "No flows",
      html`A flow appears when an agent or a script starts durable work, as with
        <code>${remit("tasks flow create")}</code>.`,
    );
  const findings = Map.groupBy(audit.value?.findings ?? [], (finding) => finding.token);
  const findingsOf = (/** @type {Flow} */ flow) =>
    [flow.flowId, ...flow.tasks.map((task) => task.taskId)].flatMap((id) => findings.get(id) ?? []);
  const [search, status] = [param("q"), param("status")];
  const wanted = (/** @type {Flow} */ flow) =>
    !status || (status === "findings" ? findingsOf(flow).length > 0 : flow.status === status);
  const found = flows.filter(
    (flow) =>
      wanted(flow) && matches(search, [flow.goal, flow.controllerId, flow.ownerKey, flow.currentStep], [flow.flowId]),
  );
  if (!found.length) return emptyState("No flow matches", `The filters hide ${count(flows.length, "flow")}.`);
  const [shown, more] = firstOf("flows", found);
  return html`<h2>Flows <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <ul class="rows boxed">
      ${repeat(
        shown,
        (flow) => flow.flowId,
        (flow) => flowView(flow, findingsOf(flow)),
      )}
    </ul>
    ${more}`;
}

/** @type {Page} */
export const flowsPage = {
  path: "/flows",
  title: "Flows",
  load: () => Promise.all([list.read(), audit.read()]),
  view: () =>
    html`<div class="toolbar">
        ${searchBox("Search flows")}
        ${filterSelect("status", "Status", [
          ["", "Any status"],
          ["findings", "With findings"],
          ...statuses.map((status) => /** @type {[string, string]} */ ([status, words(status)])),
        ])}
      </div>
      <div class="page" tabindex="0">
        ${problem(list.error ? "" : audit.error)}${strayFindings()}${loaded(list, content)}
      </div>`,
};
