// Creating and editing a card. The draft belongs to the editor, so no reload and no refusal touches it.
import { call, codeOf, Failure, messageOf, settings, Unanswered } from "../api.js";
import { board, loadBoard, visibleTiles } from "../board/cards.js";
import { focusTile } from "../board/keys.js";
import { words } from "../format.js";
import { holdReloads, reloadNow } from "../live.js";
import { html, nothing, repeat } from "../markup.js";
import { address, go, param } from "../route.js";
import { redraw } from "../screen.js";
import { toast } from "../toasts.js";
import { modal, notice, problem } from "../widgets.js";
import { clashes, differences, draftOf, fieldNames, patchOf, rebased, usage } from "./draft.js";
import { fieldsView } from "./fields.js";
import { isTaken } from "./worker.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * @typedef {object} Editor
 * @property {string} key makes a second attempt to create the card give the first card
 * @property {Card} [card] absent for a new one
 * @property {Draft} base what the user's changes are measured against
 * @property {Draft} draft
 * @property {Draft} [unanswered] what was sent to be stored, and may have been
 * @property {string} templateId
 * @property {string} error
 * @property {(keyof Draft)[]} conflict the fields that someone else has changed too
 * @property {boolean} saving
 */

/**
 * @type {Map<Editor, () => void>} The open ones, each with its hold on reloads. One whose save fails late opens again,
 * above any other.
 */
const editors = new Map();

/** @type {Record<string, string>} */
const templateNames = { bugfix: "Bug fix", docs: "Docs", release: "Release", pr_review: "PR review", plugin: "Plugin" };

/** @param {Editor} editor */
function open(editor) {
  if (!editors.has(editor)) editors.set(editor, holdReloads());
  redraw();
}

/** @param {Card} [card] */
export function openEditor(card) {
  const base = draftOf(card ?? { metadata: { automation: { boardId: param("board") || undefined } } });
  open({
    key: crypto.randomUUID(),
    card,
    base,
    draft: { ...base },
    templateId: "",
    error: "",
    conflict: [],
    saving: false,
  });
  if (!board.value) loadBoard(); // for its agents and boards
}

/** @param {Editor} editor */
function finish(editor) {
  editors.get(editor)?.();
  editors.delete(editor);
  redraw();
}

/** @param {Editor} editor */
const hasChanges = (editor) => editor.unanswered !== undefined || differences(editor.draft, editor.base).length > 0;

addEventListener("beforeunload", (event) => {
  if ([...editors.keys()].some(hasChanges)) event.preventDefault();
});

/**
 * Fills the fields that the user has left as the last template made them.
 * @param {Editor} editor
 * @param {string} templateId
 */
function applyTemplate(editor, templateId) {
  const valuesOf = (/** @type {string} */ id) =>
    settings.templates.find((each) => each.templateId === id) ?? draftOf({});
  const [last, next] = [valuesOf(editor.templateId), valuesOf(templateId)];
  for (const field of /** @type {const} */ (["notes", "labels", "priority"])) {
    if (editor.draft[field] === last[field]) editor.draft[field] = editor.base[field] = next[field];
  }
  editor.templateId = templateId;
  redraw();
}

/** @param {Editor} editor */
async function create(editor) {
  const sent = editor.unanswered ?? { ...editor.draft };
  try {
    const { card } = await call("workboard.cards.create", {
      ...patchOf(sent, draftOf({})),
      templateId: editor.templateId,
      idempotencyKey: editor.key,
    });
    [editor.card, editor.base, editor.unanswered] = [card, sent, undefined];
    return card;
  } catch (error) {
    editor.unanswered = error instanceof Unanswered ? sent : undefined;
    throw error;
  }
}

/**
 * Counts as saved whatever an unanswered save did store.
 * @param {Editor} editor
 * @param {Draft} sent
 * @param {string} id
 */
async function learnOutcome(editor, sent, id) {
  const stored = draftOf((await call("remit.card", { id })).card);
  for (const field of differences(sent, editor.base)) {
    if (stored[field] === sent[field]) editor.base[field] = sent[field];
  }
  editor.unanswered = undefined;
}

/**
 * Stores the draft as it is now, unless it meets a conflict that the user has to settle.
 * @param {Editor} editor
 * @param {Card} card
 */
async function update(editor, card) {
  if (editor.unanswered) await learnOutcome(editor, editor.unanswered, card.id);
  const sent = { ...editor.draft };
  const patch = patchOf(sent, editor.base);
  if ("agentId" in patch && isTaken(card))
    throw new Error("a worker has this card. Take it back in the card's Worker section before you change its agent");
  try {
    if (Object.keys(patch).length)
      editor.card = (await call("remit.card.save", { id: card.id, expectedUpdatedAt: card.updatedAt, patch })).card;
    editor.base = sent;
  } catch (error) {
    if (error instanceof Unanswered) editor.unanswered = sent;
    if (!(error instanceof Failure && error.current)) throw error;
    const theirs = draftOf(error.current);
    editor.conflict = clashes(editor.draft, editor.base, theirs);
    const mine = Object.fromEntries(editor.conflict.map((field) => [field, editor.draft[field]]));
    [editor.card, editor.draft, editor.base] = [
      error.current,
      { ...rebased(editor.draft, editor.base, theirs), ...mine },
      theirs,
    ];
    if (!editor.conflict.length) await update(editor, error.current);
  }
}

/** @param {Editor} editor */
const maySave = (editor) =>
  !editor.saving &&
  !editor.conflict.length &&
  Object.values(usage(editor.draft)).every(([used, limit]) => used <= limit);

/** @param {Editor} editor */
async function save(editor) {
  if (!maySave(editor)) return;
  const [isNew, changed, pressed] = [!editor.card, hasChanges(editor), { ...editor.draft }];
  [editor.saving, editor.error] = [true, ""];
  redraw();
  try {
    const card = editor.card ?? (await create(editor));
    if (!isNew || differences(pressed, editor.base).length) await update(editor, card);
    const { status } = editor.card ?? card; // a time to come makes a new card Scheduled
    const moved = status === editor.base.status ? "" : ` It is in ${words(status)}.`;
    if (!editor.conflict.length)
      toast(isNew || changed ? `${isNew ? "Created" : "Saved"} “${pressed.title}”.${moved}` : "Nothing was changed.");
  } catch (error) {
    editor.error =
      codeOf(error) === "card.absent"
        ? "the card has been deleted elsewhere. Copy what you want to keep"
        : messageOf(error);
  }
  editor.saving = false;
  // What was typed meanwhile is not saved yet.
  if (editor.error || hasChanges(editor)) {
    open(editor);
    return queueMicrotask(() => document.getElementById("conflict")?.focus());
  }
  finish(editor);
  await reloadNow();
  if (isNew && editor.card && !editors.size) showNew(editor.card.id);
}

/** @param {string} id */
function showNew(id) {
  const tile = visibleTiles().find((each) => each.id === id);
  if (tile) focusTile(tile);
  else go(address({ card: id }));
}

/** @param {Editor} editor */
function conflictView(editor) {
  const { conflict, base, draft } = editor;
  if (!conflict.length) return nothing;
  const settle = (/** @type {boolean} */ mine) => {
    for (const field of mine ? [] : conflict) draft[field] = base[field];
    editor.conflict = [];
    if (mine) save(editor);
    redraw();
  };
  return html`<div id="conflict" role="alert" tabindex="-1">
    ${notice(
      "warn",
      html`<p>
          <strong>This card was changed elsewhere while you were editing.</strong> Nothing of yours is saved yet.
        </p>
        <div class="line">
          <button type="button" id="keep-theirs" @click=${() => settle(false)}>Keep theirs</button>
          <button type="button" id="overwrite" class="danger" @click=${() => settle(true)}>
            Save mine over theirs
          </button>
        </div>
        <table class="compare">
          <thead>
            <tr>
              <th>Field</th>
              <th>Theirs</th>
              <th>Yours</th>
            </tr>
          </thead>
          <tbody>
            ${conflict.map(
              (field) =>
                html`<tr>
                  <th>${fieldNames[field]}</th>
                  <td class="text">${base[field] || "(empty)"}</td>
                  <td class="text">${draft[field] || "(empty)"}</td>
                </tr>`,
            )}
          </tbody>
        </table>`,
    )}
  </div>`;
}

/** @param {Editor} editor */
function templatesView(editor) {
  const choice = (/** @type {string} */ id) =>
    html`<label>
      <input
        type="radio"
        name="template"
        value=${id}
        .checked=${editor.templateId === id}
        @change=${() => applyTemplate(editor, id)}
      />${id ? (templateNames[id] ?? id) : "Blank"}
    </label>`;
  return html`<fieldset class="choices">
    <legend>Template</legend>
    ${["", ...settings.templates.map((each) => each.templateId)].map(choice)}
  </fieldset>`;
}

/** @param {Editor} editor */
function editorView(editor) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(editor);
  };
  const close = () => (editor.saving || !hasChanges(editor) || confirm("Discard your changes?")) && finish(editor);
  return modal(
    { kind: "sheet editor", title: editor.card ? "Edit the card" : "New card", close },
    html`<form @submit=${submit}>
      <div class="body">
        ${conflictView(editor)}${editor.card ? nothing : templatesView(editor)}${fieldsView(
          editor.draft,
          editor.base,
          !editor.card,
        )}
      </div>
      <footer>
        ${problem(editor.error)}
        <button type="button" @click=${close}>${editor.saving ? "Close" : "Cancel"}</button>
        <button class="primary" ?disabled=${!maySave(editor)}>
          ${editor.saving ? "Saving…" : editor.card ? "Save" : "Create"}
        </button>
      </footer>
    </form>`,
  );
}

export const editorsView = () => html`${repeat(editors.keys(), (editor) => editor.key, editorView)}`;
