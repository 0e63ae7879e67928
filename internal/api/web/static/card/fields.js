// The editor's fields.
import { settings } from "../api.js";
import { board } from "../board/cards.js";
import { words } from "../format.js";
import { icon } from "../icons.js";
import { html, live, nothing } from "../markup.js";
import { redraw } from "../screen.js";
import { gauge, options } from "../widgets.js";
import { fieldNames, patchOf, usage, workspaceKinds } from "./draft.js";
import { joinLabels, needsQuotes, splitLabels } from "./labels.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("../widgets.js").Option} Option */

/**
 * @param {string[]} values
 * @returns {Option[]}
 */
const named = (values) => values.map((value) => [value, words(value)]);

/** @type {Record<string, string>} */
const reaches = { "operator.admin": "the whole host", "operator.write": "every agent's workspace" };

/**
 * What becomes of the card's authority. Only an admin's save replaces it.
 * @param {boolean} isNew
 */
function stampView(isNew) {
  const { caller } = settings;
  const authority = `the authority of ${caller}, which reaches ${reaches[caller] ?? "its own workspace"}`;
  return html`<p id="stamp" class="hint whole">
    ${
      isNew || caller === "operator.admin"
        ? `The card gets ${authority}.`
        : `The card keeps only what it shares with ${authority}. If they share no folder, it becomes read-only.`
    }
  </p>`;
}

/**
 * Where the commas alone do not tell the labels apart, each is shown by itself.
 * @param {Draft} draft
 */
function labelsView(draft) {
  const labels = splitLabels(draft.labels);
  if (!labels.some(needsQuotes)) return nothing;
  const chip = (/** @type {string} */ label) => {
    const remove = () => {
      draft.labels = joinLabels(labels.filter((other) => other !== label));
      redraw();
    };
    return html`<button type="button" class="small" aria-label="Remove the label ${label}" @click=${remove}>
      ${label}${icon("close")}
    </button>`;
  };
  return html`<div id="labels" class="line whole">
    <span class="hint">A label in quotes may hold commas. The labels are:</span>${labels.map(chip)}
  </div>`;
}

/**
 * @param {Draft} draft
 * @param {Draft} base
 */
function scheduleView({ status, scheduledAt }, base) {
  if (status !== "scheduled" || scheduledAt) return nothing;
  return html`<p id="schedule" class="hint whole">
    ${
      base.status === "scheduled" && base.scheduledAt
        ? "With no time to wait for, the card goes to Ready, or to Todo if it waits for another card."
        : "With no time, the card stays in Scheduled until someone moves it."
    }
  </p>`;
}

/**
 * @param {Draft} draft is changed as the user types
 * @param {Draft} base
 * @param {boolean} isNew
 */
export function fieldsView(draft, base, isNew) {
  const { agents = [], boards = [] } = board.value ?? {};
  const change = (/** @type {Event} */ event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    draft[/** @type {keyof Draft} */ (name)] = value;
    redraw();
  };
  /** @type {(field: keyof Draft, control: View, span?: string) => View} */
  const labelled = (field, control, span = "") => {
    const used = usage(draft)[field];
    return html`<label class=${span}
      ><span>${fieldNames[field]} ${used ? gauge(...used) : nothing}</span>${control}</label
    >`;
  };
  /** @type {(field: keyof Draft, all: Option[]) => View} */
  const select = (field, all) =>
    labelled(
      field,
      html`<select name=${field}>
        ${options(all, draft[field])}
      </select>`,
    );
  /**
   * @type {(field: keyof Draft, how: {type?: string, hint?: string, list?: string, required?: boolean, span?: string})
   * => View}
   */
  const input = (field, { type = "text", hint, list, required, span }) =>
    labelled(
      field,
      html`<input
        name=${field}
        type=${type}
        min=${type === "datetime-local" ? "1971-01-01T00:00" : nothing}
        placeholder=${hint ?? nothing}
        list=${list ?? nothing}
        ?required=${required}
        .value=${live(draft[field])}
      />`,
      span,
    );

  const kinds = Object.entries(workspaceKinds);
  const hasFolder = draft.kind === "dir" || draft.kind === "worktree";
  const stamps = isNew || "workspace" in patchOf(draft, base);
  return html`<div class="fields" @input=${change}>
    ${labelled(
      "title",
      html`<input name="title" required autofocus autocomplete="off" .value=${live(draft.title)} />`,
      "whole",
    )}
    ${labelled("notes", html`<textarea name="notes" rows="6" .value=${live(draft.notes)}></textarea>`, "whole")}
    ${select("status", named(settings.statuses))}${select("priority", named(settings.priorities))}
    ${select("agentId", [["", "Unassigned"], ...agents.map(({ id }) => /** @type {Option} */ ([id, id]))])}
    ${input("boardId", {
      list: "boards",
      required: true,
    })}${input("labels", { hint: "bug, docs" })}${input("scheduledAt", { type: "datetime-local" })}
    ${labelsView(draft)}${scheduleView(draft, base)}
    ${select("kind", base.kind ? kinds : [["", "The agent's own"], ...kinds])}
    ${
      hasFolder
        ? input("path", { hint: "An absolute path", list: "folders", required: draft.kind === "dir", span: "wide" })
        : nothing
    }
    ${draft.kind === "worktree" ? input("branch", {}) : nothing}
    ${input("sourceUrl", { hint: "https://", span: draft.kind === "dir" ? "whole" : "wide" })}
    ${stamps ? stampView(isNew) : nothing}
    <datalist id="boards">${boards.map(({ id, name }) => html`<option value=${id}>${name}</option>`)}</datalist>
    <datalist id="folders">
      ${agents.map(({ id, workspace }) => html`<option value=${workspace}>${id}</option>`)}
    </datalist>
  </div>`;
}
