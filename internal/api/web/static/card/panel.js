// A card's panel. It is open while the address names a card, on whichever page.
import { call, Failure, Query, settings } from "../api.js";
import { board, boardName, loadBoard } from "../board/cards.js";
import { place } from "../board/moves.js";
import { statusOf } from "../board/placements.js";
import { dateTime, webLink, when, words } from "../format.js";
import { gateway } from "../gateway.js";
import { html, keyed, nothing, valueOf } from "../markup.js";
import { address, go, param } from "../route.js";
import { attempt } from "../toasts.js";
import { facts, loaded, modal, options, problem } from "../widgets.js";
import { containerSections } from "./container.js";
import { diagnosticsSection } from "./diagnostics.js";
import { workspaceKinds } from "./draft.js";
import { openEditor } from "./editor.js";
import { holdSection } from "./hold.js";
import { linkedAs, recordSections } from "./records.js";
import { runs, runsSection } from "./runs.js";
import { approvalSection, authoritySections, verdictSection } from "./verdict.js";
import { isTaken, session, sessionKeyOf, workerSection } from "./worker.js";

const shown = new Query("remit.card");
let opened = "";

/** @param {boolean} [afresh] */
export async function loadCard(afresh) {
  const id = param("card");
  if (id && id !== opened) gateway.read();
  if (!(opened = id)) return;
  if (!board.value && location.pathname !== "/") loadBoard(); // for its agents and boards
  runs.load(afresh);
  await shown.read({ id });
  const card = shown.value?.card;
  if (card && sessionKeyOf(card)) session.read({ id: card.id }); // not waited for: it asks the Gateway
}

const close = () => go(address({ card: "" }));

/** @param {CardView} view */
async function remove({ card, linked }) {
  const waiting = linkedAs("child", card, linked);
  const effect = waiting.length
    ? ` These cards depend on it, and will no longer wait for it: ${waiting.map((other) => other.title).join("; ")}.`
    : "";
  if (!confirm(`Delete “${card.title}” for good, with its comments and attachments?${effect}`)) return;
  const deletion = call("workboard.cards.delete", { id: card.id, expectedUpdatedAt: card.updatedAt });
  const refused = (/** @type {unknown} */ error) => {
    const changed = error instanceof Failure && error.current;
    throw changed ? new Error(`“${card.title}” was changed elsewhere meanwhile, so it is not deleted`) : error;
  };
  await attempt(
    deletion.then(() => param("card") && card.id.startsWith(param("card")) && close(), refused),
    `Deleted “${card.title}”.`,
  );
}

/**
 * The panel takes the whole card that the server answers with, or nothing of it: Edit and Delete send its version as
 * proof of what the user has seen.
 * @param {Card} card
 * @param {string} status
 */
async function changeStatus(card, status) {
  const stored = await place(card, status);
  const view = shown.value;
  if (!stored || view?.card.id !== stored.id || view.card.updatedAt >= stored.updatedAt) return;
  shown.value = { ...view, card: stored };
  shown.outdate();
}

/**
 * In a closed list each of these keys would choose, and so store, the status that it passes.
 * @param {KeyboardEvent} event
 */
function openFirst(event) {
  if (event.ctrlKey || event.metaKey || !/^(Arrow|Page|Home$|End$|\S$)/.test(event.key)) return;
  event.preventDefault();
  /** @type {HTMLSelectElement} */ (event.currentTarget).showPicker?.();
}

/** @param {CardView} view */
function actions(view) {
  const { card, holds } = view;
  const { id } = card;
  const archived = Boolean(card.metadata?.archivedAt);
  /** @type {import("../widgets.js").Option[]} */
  const statuses = settings.statuses.filter((status) => !holds[status]).map((status) => [status, words(status)]);
  const archive = () =>
    attempt(
      call("workboard.cards.archive", { id, archived: !archived }),
      archived ? "The card is back." : "The card is archived.",
      card,
    );
  return html`<div class="line">
    <select
      name="status"
      aria-label="Status"
      ?disabled=${!settings.writable}
      @keydown=${openFirst}
      @change=${(/** @type {Event} */ event) => changeStatus(card, valueOf(event))}
    >
      ${options(statuses, statusOf(card))}
    </select>
    ${
      settings.writable
        ? html`<button id="edit" @click=${() => openEditor(card)}>Edit</button
            ><button id="archive" @click=${archive}>${archived ? "Unarchive" : "Archive"}</button>
            <button
              id="delete"
              class="danger"
              ?disabled=${isTaken(card)}
              title=${isTaken(card) ? "Stop it or take it back first." : nothing}
              @click=${() => remove(view)}
            >
              Delete
            </button>`
        : nothing
    }
    <span class="hint push">${archived ? "Archived, " : ""}updated ${when(card.updatedAt)}</span>
  </div>`;
}

/** @param {Card} card */
function details(card) {
  const { boardId = "default", workspace, scheduledAt } = card.metadata?.automation ?? {};
  return html`${card.notes ? html`<p class="text notes">${card.notes}</p>` : nothing}
  ${facts([
    ["Card", html`<code>${card.id}</code>`],
    ["Board", boardName(boardId)],
    ["Agent", card.agentId ?? "Unassigned"],
    ["Priority", words(card.priority)],
    ["Labels", card.labels.length ? card.labels.map((label) => html`<span class="label">${label}</span> `) : undefined],
    [
      "Workspace",
      workspace &&
        html`${workspaceKinds[workspace.kind] ?? workspace.kind}${workspace.branch ? `, on ${workspace.branch}` : ""}${
          workspace.path ? html`<code class="path">${workspace.path}</code>` : nothing
        }`,
    ],
    ["Not before", scheduledAt ? dateTime(scheduledAt) : undefined],
    ["Source", card.sourceUrl && webLink(card.sourceUrl)],
  ])}`;
}

/** @param {CardView} view */
function content(view) {
  return html`${keyed(
    view.card.id,
    html`${actions(view)}${verdictSection(view)}${approvalSection(
      view,
    )}${details(view.card)}${workerSection(view)}${runsSection()}${diagnosticsSection(view)}
    ${
      view.decision ? authoritySections(view.decision) : nothing
    }${view.decision?.heldBy ? holdSection(view.decision.heldBy) : containerSections(view)}${recordSections(view)}`,
  )}`;
}

export function panelView() {
  if (!param("card")) return nothing;
  return modal(
    { kind: "panel", title: shown.value?.card.title ?? "Card", close },
    html`<div class="body">
      ${shown.error && shown.code === "card.absent" ? problem(shown.error) : loaded(shown, content)}
    </div>`,
  );
}
