// Durable flows, their tasks, and what their audit finds.
import { call, Query, remit, settings } from "../api.js";
import { count, matches, sentence, when, words } from "../format.js";
import { html, nothing, repeat } from "../markup.js";
import { address, param } from "../route.js";
import { attempt } from "../toasts.js";
import { badge, command, emptyState, facts, filterSelect, firstOf, loaded, problem, searchBox } from "../widgets.js";

const list = new Query("tasks.flow.list");
const audit = new Query("tasks.audit");

const statuses = ["queued", "running", "waiting", "blocked", "succeeded", "failed", "cancelled", "lost"];
const cancelling = "Cancelling";

/** @type {Record<string, string>} */
const nextSteps = {
  restore_failed: remit("doctor"),
  blocked_task_missing: remit("tasks flow cancel --missing-task"),
  cancel_stuck: remit("tasks maintenance --apply"),
};

/** @param {Task} task */
const nameOf = (task) => task.label ?? task.task;

/** @param {Task} task */
const newsOf = (task) => task.error || task.terminalSummary || task.progressSummary;

/** @param {FlowFinding} finding a damaged record has no name */
const subjectOf = ({ flow, task }) => (task ? nameOf(task) : flow?.goal);

/** @param {Flow} flow */
const driverOf = (flow) => flow.controllerId ?? words(flow.syncMode);

/** @param {Flow} flow */
function progressOf({ currentStep, taskSummary: { total, active } }) {
  return [currentStep, count(total, "task") + (active ? `, ${active} active` : "")].filter(Boolean).join(" · ");
}

/**
 * Whether the search finds a row, by its texts as they are drawn.
 * @param {(string | undefined)[]} texts
 * @param {string[]} ids
 */
const searched = (texts, ids) => matches(param("q"), texts, ids);

/** @param {FlowFinding} finding */
const findingTexts = (finding) => [finding.code, words(finding.code), subjectOf(finding), sentence(finding.detail)];

/** @param {Flow} flow */
const idsOf = (flow) => [flow.flowId, ...flow.tasks.map((task) => task.taskId)];

/** @param {Flow} flow */
const flowTexts = (flow) => [
  words(flow.status),
  flow.cancelling ? cancelling : undefined,
  flow.goal,
  progressOf(flow),
  `revision ${flow.revision}`,
  driverOf(flow),
  flow.ownerKey,
  flow.blockedSummary,
  ...flow.tasks.flatMap((task) => [words(task.shownStatus), nameOf(task), task.runtime, newsOf(task)]),
];

/**
 * @param {FlowFinding} finding
 * @param {View} [subject]
 */
function findingView({ kind, severity, code, detail, token }, subject = nothing) {
  return html`<li>
    <div class="line">${badge(severity, words(code))}${subject}<code>${token}</code></div>
    <p>${sentence(detail)}</p>
    ${command(nextSteps[code] ?? remit(kind === "task" ? "tasks show" : "tasks flow show", token))}
  </li>`;
}

/** @param {Flow} flow */
async function cancel({ flowId }) {
  const { applied, code, message, current } = await call("tasks.flow.cancel", { flowId });
  const cancelledMeanwhile = code === "terminal" && current?.status === "cancelled";
  if (!applied && !cancelledMeanwhile) throw new Error(message);
}

/** @param {ShownTask} task */
function taskView(task) {
  const news = newsOf(task);
  return html`<li>
    <div class="line">
      ${badge(task.shownStatus)}<span class="clipped">${nameOf(task)}</span><code>${task.taskId}</code
      ><span class="hint push">${task.runtime}</span>
    </div>
    ${news ? html`<p class="text hint">${news}</p>` : nothing}
  </li>`;
}

/**
 * @param {Flow} flow
 * @param {FlowFinding[]} findings
 * @param {boolean} open
 */
function flowView(flow, findings, open) {
  const ask = () =>
    confirm(`Cancel “${flow.goal}”, and stop its tasks?`) && attempt(cancel(flow), "The flow is cancelled.");
  return html`<li data-flow=${flow.flowId}>
    <details ?open=${open}>
      <summary class="line">
        ${badge(flow.status)}${flow.cancelling ? badge("warn", cancelling) : nothing}
        <strong class="clipped">${flow.goal}</strong
        >${findings.map((finding) => badge(finding.severity, words(finding.code)))}
        <span class="hint push">${progressOf(flow)}</span>${when(flow.updatedAt)}
      </summary>
      ${facts([
        ["Flow", html`<code>${flow.flowId}</code>, revision ${flow.revision}`],
        ["Driven by", driverOf(flow)],
        ["Owner", html`<code>${flow.ownerKey}</code>`],
        ["Blocked", flow.blockedSummary],
        ["Cancel asked", flow.cancelRequestedAt ? when(flow.cancelRequestedAt) : undefined],
        [
          "Findings",
          findings.length
            ? html`<ul class="rows">
                ${findings.map((finding) => findingView(finding))}
              </ul>`
            : undefined,
        ],
        [
          "Tasks",
          flow.tasks.length
            ? html`<ul class="rows compact">
                ${flow.tasks.map(taskView)}
              </ul>`
            : undefined,
        ],
      ])}
      ${
        settings.writable && !flow.terminal
          ? html`<button class="danger small" @click=${ask}>Cancel the flow</button>`
          : nothing
      }
    </details>
  </li>`;
}

/**
 * A finding under the name of its flow or task, which leads to the flow.
 * @param {FlowFinding} finding
 */
function attentionView(finding) {
  const name = subjectOf(finding);
  const onList = finding.flow ?? list.value?.flows.find((flow) => flow.flowId === finding.task?.parentFlowId);
  const subject = onList
    ? html`<a class="clipped strong" data-route href=${address({ q: finding.token, status: "" })}>${name}</a>`
    : html`<strong class="clipped">${name}</strong>`;
  return findingView(finding, name ? subject : nothing);
}

/** All that the audit finds, in its order. */
function needsAttention() {
  const found = (audit.value?.findings ?? []).filter((finding) => searched(findingTexts(finding), [finding.token]));
  if (!found.length) return nothing;
  const [shown, more] = firstOf("attention", found, 10);
  return html`<h2>Needs attention <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <ul id="attention" class="rows boxed">
      ${shown.map(attentionView)}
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
  const findingsOf = (/** @type {Flow} */ flow) => idsOf(flow).flatMap((id) => findings.get(id) ?? []);
  const [search, status] = [param("q"), param("status")];
  const wanted = (/** @type {Flow} */ flow) =>
    !status || (status === "findings" ? findingsOf(flow).length > 0 : flow.status === status);
  const found = flows.filter(
    (flow) =>
      wanted(flow) &&
      (!search || searched([...flowTexts(flow), ...findingsOf(flow).flatMap(findingTexts)], idsOf(flow))),
  );
  if (!found.length) return emptyState("No flow matches", `The filters hide ${count(flows.length, "flow")}.`);
  const [shown, more] = firstOf("flows", found);
  return html`<h2>Flows <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <ul class="rows boxed">
      ${repeat(
        shown,
        (flow) => flow.flowId,
        (flow) => flowView(flow, findingsOf(flow), idsOf(flow).includes(search)),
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
        ${problem(list.error ? "" : audit.error)}${needsAttention()}${loaded(list, content)}
      </div>`,
};
