// A card as the editor's fields hold it, and the way back.
import { joinLabels, splitLabels } from "./labels.js";

/** @typedef {Record<keyof typeof fieldNames, string>} Draft */
/** @typedef {Exclude<keyof Draft, "path" | "branch">} Part what is changed as a whole: a field, or the workspace */

export const fieldNames = {
  title: "Title",
  notes: "Notes",
  status: "Status",
  priority: "Priority",
  agentId: "Agent",
  boardId: "Board",
  labels: "Labels",
  kind: "Workspace",
  path: "Folder",
  branch: "Branch",
  scheduledAt: "Not before",
  sourceUrl: "Source link",
};

/** @type {Record<string, string>} */
export const workspaceKinds = { scratch: "Scratch", dir: "A folder", worktree: "A Git worktree" };

/** @type {(keyof Draft)[]} */
const workspaceFields = ["kind", "path", "branch"];

export const parts = /** @type {Part[]} */ (
  Object.keys(fieldNames).filter((field) => field !== "path" && field !== "branch")
);

/** @param {number | undefined} at */
function localTime(at) {
  const date = new Date(at ?? NaN);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 6e4);
  return Number.isNaN(local.getTime()) ? "" : local.toISOString().slice(0, 16);
}

/**
 * @param {Partial<Card>} card
 * @returns {Draft}
 */
export function draftOf({
  title = "",
  notes = "",
  status = "todo",
  priority = "normal",
  agentId = "",
  labels = [],
  sourceUrl = "",
  metadata,
}) {
  const { boardId = "default", workspace, scheduledAt } = metadata?.automation ?? {};
  return {
    title,
    notes,
    status,
    priority,
    agentId,
    boardId,
    sourceUrl,
    labels: joinLabels(labels),
    kind: workspace?.kind ?? "",
    path: workspace?.path ?? "",
    branch: workspace?.branch ?? "",
    scheduledAt: localTime(scheduledAt),
  };
}

/**
 * A part as the server stores it, so that two spellings of one value do not differ.
 * @param {Part} part
 * @param {Draft} draft
 */
function storedForm(part, draft) {
  const text = draft[part].trim();
  if (part === "labels") return splitLabels(text);
  if (part === "boardId") return text.toLowerCase();
  if (part === "scheduledAt") return text ? new Date(text).getTime() : null;
  if (part !== "kind") return text;
  const [kind, path, branch] = workspaceFields.map((field) => draft[field].trim());
  // A scratch card works in its agent's own workspace.
  return kind === "scratch" ? { kind } : kind ? { kind, path, branch } : null;
}

/** @type {(part: Part, one: Draft, other: Draft) => boolean} */
export const agree = (part, one, other) =>
  JSON.stringify(storedForm(part, one)) === JSON.stringify(storedForm(part, other));

/** @type {(one: Draft, other: Draft) => Part[]} */
export const changedParts = (one, other) => parts.filter((part) => !agree(part, one, other));

/**
 * Gives a draft another's version of one part.
 * @param {Part} part
 * @param {Draft} draft
 * @param {Draft} other
 */
export function take(part, draft, other) {
  for (const field of part === "kind" ? workspaceFields : [part]) draft[field] = other[field];
}

/**
 * @param {Part} part
 * @param {Draft} draft
 */
export function partText(part, draft) {
  if (part !== "kind") return draft[part];
  const { kind, path, branch } = draft;
  return [workspaceKinds[kind] ?? kind, ...(kind === "scratch" ? [] : [path, branch])].filter(Boolean).join("\n");
}

/**
 * How much of its limit each bounded field has used.
 * @param {Draft} draft
 * @returns {Partial<Record<keyof Draft, [used: number, limit: number, unit?: string]>>}
 */
export function usage(draft) {
  const labels = splitLabels(draft.labels);
  const longest = Math.max(...labels.map((label) => label.length));
  return {
    title: [draft.title.trim().length, 180],
    notes: [draft.notes.trim().length, 4000],
    labels: longest > 40 ? [longest, 40, "characters in one label"] : [labels.length, 12, "labels"],
    branch: [draft.kind === "worktree" ? draft.branch.trim().length : 0, 160],
  };
}

/**
 * The parameters for what differs from the base, and no others: saving a workspace stamps the caller's authority on
 * the card.
 * @param {Draft} draft
 * @param {Draft} base
 */
export function patchOf(draft, base) {
  /** @type {Record<string, string | number | object | null>} */
  const patch = {};
  for (const part of changedParts(draft, base)) {
    // A stored workspace cannot be taken away.
    if (part === "kind") patch.workspace = storedForm(part, draft) ?? { kind: "scratch" };
    else patch[part] = storedForm(part, draft);
  }
  return patch;
}
