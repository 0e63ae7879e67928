// What has been recorded on a card.
import { Failure, remit, settings, Unanswered } from "../api.js";
import { count, webLink, when, withCode, words } from "../format.js";
import { html, live, nothing, valueOf } from "../markup.js";
import { redraw } from "../screen.js";
import { attempt } from "../toasts.js";
import { badge, cardLink, gauge } from "../widgets.js";
import { callInTime } from "./patience.js";
import { form, listSection, section } from "./section.js";

/** @type {Record<string, string>} */
const linkNames = { parent: "Waits for", child: "Comes before" };

/**
 * @param {Entries["links"][0]} link
 * @param {View} target
 */
const linkRow = (link, target) =>
  html` <div class="line">
    <span class="hint">${linkNames[link.type] ?? words(link.type)}</span
    >${target}${link.url ? webLink(link.url, link.title) : nothing}
  </div>`;

/** @param {Entries["comments"][0]} comment */
const commentRow = (comment) =>
  html`<p class="text">${comment.body}</p>
    ${when(comment.createdAt)}`;

/** @param {Entries["proof"][0]} each */
const proofRow = (each) =>
  html` <div class="line">${badge(each.status)}<strong>${each.label}</strong>${when(each.createdAt)}</div>
    ${
      each.command ? html`<code class="path">${each.command}</code>` : nothing
    }${each.note ? html`<p class="text">${each.note}</p>` : nothing}
    ${each.url ? html`<p>${webLink(each.url)}</p>` : nothing}`;

/** @param {Entries["artifacts"][0]} each */
const artifactRow = (each) =>
  html` <div class="line">
    ${each.url ? webLink(each.url, each.label) : each.label}${
      each.path ? html`<code>${each.path}</code>` : nothing
    }${when(each.createdAt)}
  </div>`;

/** @param {Entries["attachments"][0]} each */
const attachmentRow = (each) =>
  html` <div class="line">
      <a href="/api/attachments/${encodeURIComponent(each.id)}" download>${each.fileName}</a>
      <span class="hint">${count(each.byteSize, "byte")}</span>${when(each.createdAt)}
    </div>
    ${each.note ? html`<p class="text">${each.note}</p>` : nothing}`;

/** @param {CardView} view */
function dependencies({ card, linked }) {
  return listSection(
    { id: "dependencies", title: "Dependencies and links", none: "It depends on no card." },
    card.metadata?.links,
    (link) => {
      const other = linked.find((each) => each.id === link.targetCardId);
      const target = other
        ? html`${cardLink(other.id, other.title)}${badge(other.status)}${other.archived ? badge("archived") : nothing}`
        : link.targetCardId
          ? html`${link.targetCardId}${badge("missing")}`
          : nothing;
      return linkRow(link, target);
    },
  );
}

/**
 * @param {"parent" | "child"} type
 * @param {Card} card
 * @param {CardView["linked"]} linked
 */
export const linkedAs = (type, card, linked) =>
  linked.filter((other) => card.metadata?.links?.some((link) => link.type === type && link.targetCardId === other.id));

/** @type {Map<string, string>} what has been typed and not sent, by card and list */
const unsent = new Map();

/** @type {Map<string, Card>} the card as it was before a call that got no answer, by card and entry */
const unanswered = new Map();

let underWay = 0;

addEventListener("beforeunload", (event) => {
  if (underWay || [...unsent.values()].some((text) => text.trim())) event.preventDefault();
});

const adders = /** @type {const} */ ({
  comments: "workboard.cards.comment",
  proof: "workboard.cards.proof",
  attachments: "workboard.cards.attachments.add",
});

/**
 * Adds an entry to a list, unless an attempt that got no answer has done so. Each attempt names a version of the card,
 * so that of two only one can be stored, however late the first arrives.
 * @param {Card} card
 * @param {keyof typeof adders} list
 * @param {object} entry the fields by which it is known
 * @param {object} [content] its other parameters
 * @returns {Promise<void>}
 */
async function addOnce(card, list, entry, content) {
  const key = JSON.stringify([card.id, list, entry, content]);
  const alike = (/** @type {Card} */ { metadata }) =>
    (metadata?.[list] ?? [])
      .filter((each) => Object.entries(entry).every(([name, value]) => Reflect.get(each, name) === value))
      .map((each) => each.id);
  const before = unanswered.get(key) ?? card;
  underWay++;
  try {
    await callInTime(adders[list], { id: card.id, expectedUpdatedAt: before.updatedAt, ...entry, ...content });
  } catch (error) {
    if (error instanceof Unanswered) unanswered.set(key, { ...before });
    const current = error instanceof Failure && error.current;
    if (!current) throw error;
    const stored = unanswered.delete(key) && alike(current).some((id) => !alike(before).includes(id));
    if (!stored) await addOnce(current, list, entry, content);
  } finally {
    underWay--;
  }
  unanswered.delete(key);
}

/**
 * The text of a list's field. The field is free for the next one as soon as it is sent, and gets it back if that fails.
 * @param {Card} card
 * @param {"comments" | "proof"} list
 * @param {number} limit
 */
function typing(card, list, limit) {
  const key = `${card.id} ${list}`;
  const text = unsent.get(key) ?? "";
  const typed = (/** @type {Event} */ event) => {
    unsent.set(key, valueOf(event));
    redraw();
  };
  /** @type {(entry: object, done: string) => Promise<boolean>} */
  const send = async (entry, done) => {
    unsent.delete(key);
    redraw();
    const adding = addOnce(card, list, entry).catch((error) => {
      unsent.set(key, [text, unsent.get(key)].filter(Boolean).join(list === "proof" ? " " : "\n"));
      throw error;
    });
    await attempt(adding, done, card);
    return false; // the form has nothing to clear
  };
  const button = (/** @type {string} */ label) =>
    html`${gauge(text.trim().length, limit)}<button ?disabled=${text.trim().length > limit}>${label}</button>`;
  return { text, typed, send, button };
}

/** @param {Card} card */
function comments(card) {
  const { metadata } = card;
  const { text, typed, send, button } = typing(card, "comments", 2000);
  const after = form(
    () => send({ body: text.trim() }, "The comment is added."),
    html`<textarea
        name="body"
        rows="2"
        aria-label="Comment"
        placeholder="Add a comment"
        required
        .value=${live(text)}
        @input=${typed}
      ></textarea
      >${button("Comment")}`,
  );
  return listSection(
    { id: "comments", title: "Comments", none: "No comments.", open: true, after },
    metadata?.comments,
    commentRow,
  );
}

/** @param {Card} card */
function proof(card) {
  const { metadata } = card;
  const { text, typed, send, button } = typing(card, "proof", 160);
  const after = form(
    ({ status }) => send({ label: text.trim(), status }, "The proof is recorded."),
    html`<input
        name="label"
        aria-label="What was checked"
        placeholder="What was checked"
        required
        .value=${live(text)}
        @input=${typed}
      />
      <select name="status" aria-label="Result">
        ${["passed", "failed", "skipped"].map((status) => html`<option value=${status}>${words(status)}</option>`)}
      </select>
      ${button("Record")}`,
  );
  return html` ${listSection(
    { id: "proof", title: "Proof", none: "Nothing shows yet that the work was checked.", after },
    metadata?.proof,
    proofRow,
  )}
  ${
    metadata?.artifacts?.length
      ? listSection({ id: "artifacts", title: "Artifacts", none: "" }, metadata.artifacts, artifactRow)
      : nothing
  }`;
}

/**
 * @param {Card} card
 * @param {File} file
 */
async function upload(card, file) {
  if (file.size === 0 || file.size > settings.maxAttachmentBytes)
    throw new Error(`An attachment must have from 1 byte to ${settings.maxAttachmentBytes / 1024} KiB.`);
  const contentBase64 = btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""),
  );
  const entry = { fileName: file.name.trim(), byteSize: file.size };
  await addOnce(card, "attachments", entry, { mimeType: file.type, contentBase64 });
}

/** @param {Card} card */
function attachments(card) {
  const { metadata } = card;
  const after = form(
    ({ file }) => attempt(upload(card, /** @type {File} */ (file)), "The file is attached.", card),
    html`<input type="file" name="file" aria-label="File" required /><button>Attach</button>`,
  );
  return listSection(
    { id: "attachments", title: "Attachments", none: "No attachments.", after },
    metadata?.attachments,
    attachmentRow,
  );
}

/** @param {Card} card */
function history({ metadata, events }) {
  return html` ${listSection(
    { id: "attempts", title: "Attempts", none: "No worker has tried it." },
    metadata?.attempts?.toReversed(),
    (each) =>
      html` <div class="line">${badge(each.status)}${each.model}${when(each.endedAt ?? each.startedAt)}</div>
        ${each.error ? html`<p class="text">${each.error}</p>` : nothing}`,
  )}
  ${listSection(
    { id: "logs", title: "Worker log", none: "No worker has written anything." },
    metadata?.workerLogs?.toReversed(),
    (each) =>
      html` <div class="line">${badge(each.level)}${when(each.createdAt)}</div>
        <p class="text">${each.message}</p>`,
  )}
  ${listSection(
    { id: "events", title: "Events", none: "No events.", open: false },
    events?.toReversed(),
    ({ kind, fromStatus, toStatus, at }) =>
      html` <div class="line">
        ${words(kind)}<span class="hint">${[fromStatus, toStatus].filter(Boolean).join(" → ")}</span>${when(at)}
      </div>`,
  )}`;
}

/** @param {CardView} view */
function pushedOff({ card, kept }) {
  if (!kept.count) return nothing;
  /** @type {[string, View[]][]} */
  const lists = [
    ["Attachments", kept.attachments.map(attachmentRow)],
    ["Proof", kept.proof.map(proofRow)],
    ["Artifacts", kept.artifacts.map(artifactRow)],
    [
      "Links",
      kept.links.map((link) =>
        linkRow(link, link.targetCardId ? cardLink(link.targetCardId, link.targetCardId) : nothing),
      ),
    ],
    ["Comments", kept.comments.map(commentRow)],
  ];
  const unlisted = kept.count - lists.reduce((sum, [, rows]) => sum + rows.length, 0);
  return section(
    { id: "kept", title: "Pushed off the card", aside: html`<span class="number">${kept.count}</span>` },
    html`<p class="hint">
        The card had no room for these. remit keeps them until the card is deleted, but OpenClaw and its workers do not
        see them.
        ${
          unlisted
            ? withCode(`For the ${unlisted} before them, run \`${remit("workboard show", card.id, "--kept")}\`.`)
            : nothing
        }
      </p>
      ${lists.map(([title, rows]) =>
        rows.length
          ? html`<h4>${title}</h4>
              <ul class="rows">
                ${rows.map((row) => html`<li>${row}</li>`)}
              </ul>`
          : nothing,
      )}`,
  );
}

/** @param {CardView} view */
export const recordSections = (view) => [
  dependencies(view),
  ...[comments, proof, attachments].map((part) => part(view.card)),
  pushedOff(view),
  history(view.card),
];
