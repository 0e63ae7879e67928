// Creating and editing a card. The draft belongs to the editor, so no reload and no refusal touches it.
import { codeOf, messageOf, settings } from "../api.js";
import { board, loadBoard, visibleTiles } from "../board/cards.js";
import { focusTile } from "../board/sight.js";
import { words } from "../format.js";
import { holdReloads, reloadNow } from "../live.js";
import { html, nothing, repeat } from "../markup.js";
import { address, go, param } from "../route.js";
import { redraw } from "../screen.js";
import { standingToast, toast } from "../toasts.js";
import { modal, problem } from "../widgets.js";
import { authorityChange } from "./authority.js";
import { conflictView } from "./conflict.js";
import { changedParts, draftOf, usage } from "./draft.js";
import { fieldsView } from "./fields.js";
import { store } from "./saving.js";

/** @typedef {import("./saving.js").Edit & {opened?: Card, error: string, saving: boolean}} Editor */

/**
 * @type {Map<Editor, {shown: boolean, leave: () => void}>} Each is on show, and holds reloads, or was closed during its
 * save, and has a message that leads back to it. One whose save fails late opens again, above any other.
 */
const editors = new Map();

/** @type {Record<string, string>} */
const templateNames = { bugfix: "Bug fix", docs: "Docs", release: "Release", pr_review: "PR review", plugin: "Plugin" };

/** @param {Editor} editor */
function open(editor) {
  if (!editors.get(editor)?.shown) {
    finish(editor);
    editors.set(editor, { shown: true, leave: holdReloads() });
  }
  redraw();
}

/** @param {Editor} editor */
function setAside(editor) {
  finish(editor);
  const leave = standingToast(`“${editor.draft.title}” is still being saved.`, "Show the draft", () => open(editor));
  editors.set(editor, { shown: false, leave });
}

/** @param {Editor} editor */
function finish(editor) {
  editors.get(editor)?.leave();
  editors.delete(editor);
  redraw();
}

const shownEditors = () => [...editors].filter(([, { shown }]) => shown).map(([editor]) => editor);

/** @param {Card} [card] */
export function openEditor(card) {
  const base = draftOf(card ?? { metadata: { automation: { boardId: param("board") || undefined } } });
  const unfinished = card && [...editors.keys()].find((editor) => editor.id === card.id);
  open(
    unfinished ?? {
      key: crypto.randomUUID(),
      id: card?.id,
      opened: card,
      base,
      draft: { ...base },
      templateId: "",
      unanswered: [],
      clashes: [],
      error: "",
      saving: false,
    },
  );
  if (!board.value) loadBoard(); // for its agents and boards
}

/** @param {Editor} editor */
const hasChanges = ({ draft, base, unanswered, clashes, saving }) =>
  saving || unanswered.length > 0 || clashes.length > 0 || changedParts(draft, base).length > 0;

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
const maySave = (editor) =>
  !editor.saving &&
  editor.clashes.every((clash) => clash.kept) &&
  Object.values(usage(editor.draft)).every(([used, limit]) => used <= limit);

/**
 * Stores the draft, and says what the server has made of it.
 * @param {Editor} editor
 */
async function storeAndTell(editor) {
  const [isNew, { status }] = [!editor.id, editor.draft];
  const { card, written } = await store(editor);
  if (editor.clashes.length) return;
  if (!written) return toast("Nothing was changed.");
  const moved = card.status === status ? "" : `It is in ${words(card.status)}.`;
  const stamped = authorityChange(editor.opened ?? card, card);
  toast([`${isNew ? "Created" : "Saved"} “${card.title}”.`, moved, stamped].filter(Boolean).join(" "));
}

/** @param {Editor} editor */
async function save(editor) {
  if (!maySave(editor)) return;
  const isNew = !editor.id;
  [editor.saving, editor.error, editor.clashes] = [true, "", []];
  redraw();
  try {
    await storeAndTell(editor);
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
  if (isNew && editor.id && !shownEditors().length) showNew(editor.id);
}

/** @param {string} id */
function showNew(id) {
  const tile = visibleTiles().find((each) => each.id === id);
  if (tile) focusTile(tile);
  else go(address({ card: id }));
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
  const close = () => {
    if (editor.saving) setAside(editor);
    else if (!hasChanges(editor) || confirm("Discard your changes?")) finish(editor);
  };
  return modal(
    { kind: "sheet editor", title: editor.id ? "Edit the card" : "New card", close },
    html`<form @submit=${submit}>
      <div class="body">
        ${conflictView(editor, () => save(editor))}${editor.id ? nothing : templatesView(editor)}${fieldsView(
          editor.draft,
          editor.base,
          !editor.id,
        )}
      </div>
      <footer>
        ${problem(editor.error)}
        <button type="button" @click=${close}>${editor.saving ? "Close" : "Cancel"}</button>
        <button class="primary" ?disabled=${!maySave(editor)}>
          ${editor.saving ? "Saving…" : editor.id ? "Save" : "Create"}
        </button>
      </footer>
    </form>`,
  );
}

export const editorsView = () => html`${repeat(shownEditors(), (editor) => editor.key, editorView)}`;
