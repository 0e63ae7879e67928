// A card as the editor's fields hold it, and the way back.

/** @typedef {Record<keyof typeof fieldNames, string>} Draft */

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

const fields = /** @type {(keyof Draft)[]} */ (Object.keys(fieldNames));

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
    labels: labels.join(", "),
    kind: workspace?.kind ?? "",
    path: workspace?.path ?? "",
    branch: workspace?.branch ?? "",
    scheduledAt: localTime(scheduledAt),
  };
}

/**
 * @param {Draft} one
 * @param {Draft} other
 */
export const differences = (one, other) => fields.filter((field) => one[field] !== other[field]);

/** @param {Draft} draft */
export const labelsOf = (draft) => [
  ...new Set(
    draft.labels
      .split(",")
      .map((label) => label.trim())
      .filter(Boolean),
  ),
];

/**
 * How much of its limit each bounded field has used.
 * @param {Draft} draft
 * @returns {Partial<Record<keyof Draft, [used: number, limit: number, unit?: string]>>}
 */
export function usage(draft) {
  const labels = labelsOf(draft);
  const longest = Math.max(...labels.map((label) => label.length));
  return {
    title: [draft.title.trim().length, 180],
    notes: [draft.notes.trim().length, 4000],
    labels: longest > 40 ? [longest, 40, "characters in one label"] : [labels.length, 12, "labels"],
    branch: [draft.kind === "worktree" ? draft.branch.trim().length : 0, 160],
  };
}

/**
 * The fields that both the user and someone else have changed. A workspace's three count as one.
 * @param {Draft} draft
 * @param {Draft} base
 * @param {Draft} theirs
 */
export function clashes(draft, base, theirs) {
  const group = (/** @type {string} */ field) => (["kind", "path", "branch"].includes(field) ? "workspace" : field);
  const mine = differences(draft, base).map(group);
  return differences(theirs, base).filter((field) => mine.includes(group(field)) && draft[field] !== theirs[field]);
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
  for (const field of differences(draft, base)) {
    if (field === "kind" || field === "path" || field === "branch") {
      const { kind, path, branch } = draft;
      // A stored workspace cannot be taken away, and a scratch card works in its agent's own.
      if (kind || base.kind)
        patch.workspace = kind && kind !== "scratch" ? { kind, path, branch } : { kind: "scratch" };
    } else if (field === "scheduledAt") {
      patch.scheduledAt = draft.scheduledAt ? new Date(draft.scheduledAt).getTime() : null;
    } else if (field === "labels") {
      patch.labels = labelsOf(draft);
    } else {
      patch[field] = draft[field];
    }
  }
  return patch;
}

/**
 * Lays the user's changes over a card that someone else has changed meanwhile.
 * @param {Draft} draft
 * @param {Draft} base
 * @param {Draft} theirs
 * @returns {Draft}
 */
export const rebased = (draft, base, theirs) => ({
  ...theirs,
  ...Object.fromEntries(differences(draft, base).map((field) => [field, draft[field]])),
});
