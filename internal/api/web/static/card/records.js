// What has been recorded on a card.
import { call, settings } from "../api.js";
import { count, webLink, when, words } from "../format.js";
import { html, live, nothing, valueOf } from "../markup.js";
import { redraw } from "../screen.js";
import { attempt } from "../toasts.js";
import { badge, cardLink, gauge } from "../widgets.js";
import { form, listSection } from "./section.js";

/** @type {Record<string, string>} */
const linkNames = { parent: "Waits for", child: "Comes before" };

/** @param {CardView} view */
function dependencies({ card, linked }) {
  return listSection({ id: "dependencies", title: "Dependencies and links", none: "It depends on no card." }, card.metadata?.links, (link) => {
    const other = linked.find((each) => each.id === link.targetCardId);
    const target = other ? html`${cardLink(other.id, other.title)}${badge(other.status)}${other.archived ? badge("archived") : nothing}` : link.targetCardId ? html`${link.targetCardId}${badge("missing")}` : nothing;
    return html`<div class="line"><span class="hint">${linkNames[link.type] ?? words(link.type)}</span>${target}${link.url ? webLink(link.url, link.title) : nothing}</div>`;
  });
}

/**
 * @param {"parent" | "child"} type
 * @param {Card} card
 * @param {CardView["linked"]} linked
 */
export const linkedAs = (type, card, linked) => linked.filter((other) => card.metadata?.links?.some((link) => link.type === type && link.targetCardId === other.id));

const maxComment = 2000;

/** @type {Map<string, string>} comments that have been typed and not sent, by card */
const unsent = new Map();

addEventListener("beforeunload", (event) => {
  if ([...unsent.values()].some((text) => text.trim())) event.preventDefault();
});

/** @param {Card} card */
function comments({ id, metadata }) {
  const text = unsent.get(id) ?? "";
  // The field is free for the next comment at once, and gets this one back if it fails.
  const send = () => {
    unsent.delete(id);
    redraw();
    return call("workboard.cards.comment", { id, body: text }).catch((error) => {
      unsent.set(id, [text, unsent.get(id)].filter(Boolean).join("\n"));
      throw error;
    });
  };
  const typed = (/** @type {Event} */ event) => {
    unsent.set(id, valueOf(event));
    redraw();
  };
  const after = form(
    () => attempt(send(), "The comment is added.").then(() => false),
    html`<textarea name="body" rows="2" aria-label="Comment" placeholder="Add a comment" required .value=${live(text)} @input=${typed}></textarea>
      ${gauge(text.trim().length, maxComment)}<button ?disabled=${text.trim().length > maxComment}>Comment</button>`,
  );
  return listSection({ id: "comments", title: "Comments", none: "No comments.", open: true, after }, metadata?.comments, (comment) => html`
    <p class="text">${comment.body}</p>${when(comment.createdAt)}`);
}

/** @param {Card} card */
function proof({ id, metadata }) {
  const after = form(
    (fields) => attempt(call("workboard.cards.proof", { id, ...fields }), "The proof is recorded."),
    html`<input name="label" aria-label="What was checked" placeholder="What was checked" required />
      <select name="status" aria-label="Result">${["passed", "failed", "skipped"].map((status) => html`<option value=${status}>${words(status)}</option>`)}</select>
      <button>Record</button>`,
  );
  return html`
    ${listSection({ id: "proof", title: "Proof", none: "Nothing shows yet that the work was checked.", after }, metadata?.proof, (each) => html`
      <div class="line">${badge(each.status)}<strong>${each.label}</strong>${when(each.createdAt)}</div>
      ${each.command ? html`<code class="path">${each.command}</code>` : nothing}${each.note ? html`<p class="text">${each.note}</p>` : nothing}
      ${each.url ? html`<p>${webLink(each.url)}</p>` : nothing}`)}
    ${metadata?.artifacts?.length
      ? listSection({ id: "artifacts", title: "Artifacts", none: "" }, metadata.artifacts, (each) => html`
          <div class="line">${each.url ? webLink(each.url, each.label) : each.label}${each.path ? html`<code>${each.path}</code>` : nothing}${when(each.createdAt)}</div>`)
      : nothing}`;
}

/**
 * @param {string} id
 * @param {File} file
 */
async function upload(id, file) {
  if (file.size === 0 || file.size > settings.maxAttachmentBytes) throw new Error(`An attachment must have from 1 byte to ${settings.maxAttachmentBytes / 1024} KiB.`);
  const contentBase64 = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  await call("workboard.cards.attachments.add", { id, fileName: file.name, mimeType: file.type, contentBase64 });
}

/** @param {Card} card */
function attachments({ id, metadata }) {
  const after = form(
    ({ file }) => attempt(upload(id, /** @type {File} */ (file)), "The file is attached."),
    html`<input type="file" name="file" aria-label="File" required /><button>Attach</button>`,
  );
  return listSection({ id: "attachments", title: "Attachments", none: "No attachments.", after }, metadata?.attachments, (each) => html`
    <div class="line"><a href="/api/attachments/${encodeURIComponent(each.id)}" download>${each.fileName}</a>
      <span class="hint">${count(each.byteSize, "byte")}</span>${when(each.createdAt)}</div>
    ${each.note ? html`<p class="text">${each.note}</p>` : nothing}`);
}

/** @param {Card} card */
function history({ metadata, events }) {
  return html`
    ${listSection({ id: "attempts", title: "Attempts", none: "No worker has tried it." }, metadata?.attempts?.toReversed(), (each) => html`
      <div class="line">${badge(each.status)}${each.model}${when(each.endedAt ?? each.startedAt)}</div>
      ${each.error ? html`<p class="text">${each.error}</p>` : nothing}`)}
    ${listSection({ id: "logs", title: "Worker log", none: "No worker has written anything." }, metadata?.workerLogs?.toReversed(), (each) => html`
      <div class="line">${badge(each.level)}${when(each.createdAt)}</div><p class="text">${each.message}</p>`)}
    ${listSection({ id: "events", title: "Events", none: "No events.", open: false }, events?.toReversed(), ({ kind, fromStatus, toStatus, at }) => html`
      <div class="line">${words(kind)}<span class="hint">${[fromStatus, toStatus].filter(Boolean).join(" → ")}</span>${when(at)}</div>`)}`;
}

/** @param {CardView} view */
export const recordSections = (view) => [dependencies(view), ...[comments, proof, attachments, history].map((part) => part(view.card))];
