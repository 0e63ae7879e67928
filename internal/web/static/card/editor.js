// Creating and editing a card. The draft belongs to the editor, so no reload and no refusal touches it.
import { call, Failure, messageOf, settings } from "../api.js";
import { board, loadBoard } from "../board/cards.js";
import { holdReloads, reloadNow } from "../live.js";
import { html, nothing } from "../markup.js";
import { param } from "../route.js";
import { redraw } from "../screen.js";
import { toast } from "../toasts.js";
import { facts, modal, notice, problem } from "../widgets.js";
import { differences, draftOf, fieldNames, patchOf, rebased } from "./draft.js";
import { fieldsView } from "./fields.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * @typedef {object} Editor
 * @property {Card} [card] absent for a new one
 * @property {Draft} base what the user's changes are measured against
 * @property {Draft} draft
 * @property {string} templateId
 * @property {string} error
 * @property {(keyof Draft)[]} conflict the fields that someone else has changed
 * @property {boolean} saving
 * @property {() => void} release
 */

/** @type {Editor | undefined} */
let editor;

/** @type {Record<string, string>} */
const templateNames = { bugfix: "Bug fix", docs: "Docs", release: "Release", pr_review: "PR review", plugin: "Plugin" };

/** @param {Card} [card] */
export function openEditor(card) {
  const base = draftOf(card ?? { metadata: { automation: { boardId: param("board") || undefined } } });
  editor = { card, base, draft: { ...base }, templateId: "", error: "", conflict: [], saving: false, release: holdReloads() };
  if (!board.value) loadBoard(); // for its agents and boards
  redraw();
}

function finish() {
  editor?.release();
  editor = undefined;
  redraw();
}

const hasChanges = () => editor !== undefined && differences(editor.draft, editor.base).length > 0;

function close() {
  if (!hasChanges() || confirm("Discard your changes?")) finish();
}

addEventListener("beforeunload", (event) => {
  if (hasChanges()) event.preventDefault();
});

/**
 * Fills the fields that the user has left as the last template made them.
 * @param {Editor} editor
 * @param {string} templateId
 */
function applyTemplate(editor, templateId) {
  const valuesOf = (/** @type {string} */ id) => settings.templates.find((each) => each.templateId === id) ?? draftOf({});
  const [last, next] = [valuesOf(editor.templateId), valuesOf(templateId)];
  for (const field of /** @type {const} */ (["notes", "labels", "priority"])) {
    if (editor.draft[field] === last[field]) editor.draft[field] = editor.base[field] = next[field];
  }
  editor.templateId = templateId;
  redraw();
}

/**
 * @param {Editor} editor
 * @param {Card} card
 * @returns {Promise<boolean>} false after a conflict that the user has to see
 */
async function update(editor, card) {
  const patch = patchOf(editor.draft, editor.base);
  try {
    if (Object.keys(patch).length) await call("workboard.cards.update", { id: card.id, expectedUpdatedAt: card.updatedAt, patch });
    return true;
  } catch (error) {
    if (!(error instanceof Failure && error.current)) throw error;
    const theirs = draftOf(error.current);
    editor.conflict = differences(theirs, editor.base);
    [editor.card, editor.draft, editor.base] = [error.current, rebased(editor.draft, editor.base, theirs), theirs];
    // A heartbeat or a comment changes nothing that the editor shows.
    return editor.conflict.length === 0 && update(editor, error.current);
  }
}

/** @param {Editor} editor */
async function save(editor) {
  if (editor.saving) return;
  [editor.saving, editor.error, editor.conflict] = [true, "", []];
  try {
    const { card, draft, templateId } = editor;
    if (!card) await call("workboard.cards.create", { ...patchOf(draft, draftOf({})), templateId });
    if (!card || (await update(editor, card))) {
      toast(!card ? `Created “${draft.title}”.` : hasChanges() ? "The card is saved." : "Nothing was changed.");
      finish();
      reloadNow();
    }
  } catch (error) {
    editor.error = messageOf(error);
  }
  editor.saving = false;
  redraw();
}

/** @param {Editor} editor */
function conflictView({ conflict, base }) {
  if (!conflict.length) return nothing;
  return html`<div id="conflict" role="alert">
    ${notice(
      "warn",
      html`<p><strong>This card was changed elsewhere while you were editing.</strong> Nothing is saved yet, and your text is kept below. The card now has:</p>
        ${facts(conflict.map((field) => [fieldNames[field], html`<span class="text">${base[field] || "(empty)"}</span>`]))}`,
    )}
  </div>`;
}

/** @param {Editor} editor */
function templatesView(editor) {
  const choice = (/** @type {string} */ id) => html`<label>
    <input type="radio" name="template" value=${id} .checked=${editor.templateId === id} @change=${() => applyTemplate(editor, id)} />${id ? (templateNames[id] ?? id) : "Blank"}
  </label>`;
  return html`<fieldset class="choices"><legend>Template</legend>${["", ...settings.templates.map((each) => each.templateId)].map(choice)}</fieldset>`;
}

export function editorView() {
  const open = editor;
  if (!open) return nothing;
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(open);
  };
  return modal(
    { kind: "sheet editor", title: open.card ? "Edit the card" : "New card", close },
    html`<form @submit=${submit}>
      <div class="body">${conflictView(open)}${open.card ? nothing : templatesView(open)}${fieldsView(open.draft, open.base, !open.card)}</div>
      <footer>
        ${problem(open.error)}
        <button type="button" @click=${close}>Cancel</button>
        <button class="primary">${open.conflict.length ? "Save mine over it" : open.card ? "Save" : "Create"}</button>
      </footer>
    </form>`,
  );
}
