// Whether a card may start, why not, and by whose authority.
import { holdText } from "../board/face.js";
import { count, dateTime, words } from "../format.js";
import { icon } from "../icons.js";
import { html, nothing } from "../markup.js";
import { badge, cardLink, command, facts, problem, reason } from "../widgets.js";
import { cureView } from "./authority.js";
import { linkedAs } from "./records.js";
import { section } from "./section.js";

const verdictIcons = /** @type {const} */ ({ good: "allow", bad: "deny", warn: "warn" });

const observingHint = html`<p class="hint" id="observing">
  The plugin only observes, so it keeps no worker from starting or from going on. Run and Dispatch still refuse this
  card.
</p>`;

/** @param {CardView} view */
export function verdictSection(view) {
  const { card, decision, decisionProblem, commands, holds, linked, judgedAs, verdict = "" } = view;
  if (!decision) return problem(`the card could not be judged: ${decisionProblem}`);
  const hold = card.status === "done" ? "" : holdText(holds, card.metadata?.automation?.scheduledAt);
  const shelved = linkedAs("parent", card, linked).filter((other) => other.archived && other.status !== "done");
  const tone = decision.allow ? "good" : verdict === "denied" ? "bad" : "warn";
  return html`<section id="verdict" class="ruling ${tone}">
    <h3>
      ${icon(verdictIcons[tone])}${words(verdict)}
      ${decision.allow ? nothing : `for ${count(decision.reasons.length, "reason")}`}
      <span class="hint">if <code>${judgedAs}</code> starts it</span>
    </h3>
    ${tone === "warn" ? observingHint : nothing}
    ${hold ? html`<p class="hold">${icon("wait")}${hold}</p>` : nothing}
    ${shelved.map(
      (other) =>
        html`<p class="hold">
          It waits for ${cardLink(other.id, other.title)}, which is archived and not done. Finish or delete that card.
        </p>`,
    )}
    ${decision.reasons.map((each) => reason(each, tone))}${decision.warnings.map((each) => reason(each, "warn"))}
    ${
      commands.length
        ? html`<p class="hint">To make the config changes, run:</p>
            ${command(commands.join("\n"))}`
        : nothing
    }
    ${cureView(view)}
  </section>`;
}

/** @param {CardView} view */
export function approvalSection({ approval }) {
  if (!approval) return nothing;
  const { approver, reason: why, changed } = approval;
  const end = Date.parse(approval.expiresAt);
  // It can run out while reloads are held, or while the server is away.
  const state = approval.state === "valid" && end <= Date.now() ? "expired" : approval.state;
  return section(
    {
      id: "approval",
      title: "Approval",
      open: true,
      aside: badge(state === "valid" ? "passed" : "failed", words(state)),
    },
    facts([
      ["By", approver],
      ["Reason", why],
      [end <= Date.now() ? "Ran out" : "Until", end > 0 ? dateTime(end) : undefined], // a damaged one has no end
      ["Changed since", changed.join(", ")],
    ]),
  );
}

/**
 * @param {Authority | null} authority
 * @param {Hold} [hold]
 */
function authorityView(authority, hold) {
  if (!authority) return "None: it takes the caller's at its start";
  if (authority.unrestricted && hold) return "Unrestricted to OpenClaw, and held by the kernel";
  if (authority.unrestricted) return html`${badge("warning", "Unrestricted")} the whole host`;
  if (!authority.roots?.length) return "No folder";
  return html`${authority.writable ? "Read and write" : "Read only"}${authority.roots.map(
    (root) => html`<code class="path">${root}</code>`,
  )}`;
}

/** @param {Decision} decision */
export function authoritySections({ explanation, authority, cwd, heldBy }) {
  const passed = explanation.checks.filter((check) => check.result === "passed").length;
  return html` ${section(
    { id: "authority", title: "Authority", open: true },
    facts([
      ["Stored", authorityView(explanation.stored, heldBy)],
      ["Caller's", authorityView(explanation.caller, heldBy)],
      ["Effective", authorityView(authority, heldBy)],
      ["Worker's folder", cwd ? html`<code class="path">${cwd}</code>` : "Chosen by OpenClaw"],
    ]),
  )}
  ${section(
    {
      id: "checks",
      title: "Checks",
      aside: html`<span class="number">${passed} of ${explanation.checks.length} passed</span>`,
    },
    html`<ul class="rows compact">
      ${explanation.checks.map((check) => html`<li class="line">${badge(check.result)}${check.rule}</li>`)}
    </ul>`,
  )}`;
}
