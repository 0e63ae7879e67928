// The parts from which a card's panel is built.
import { settings } from "../api.js";
import { html, nothing } from "../markup.js";

/**
 * @param {{id: string, title: string, open?: boolean, aside?: View}} section
 * @param {View} content
 */
export function section({ id, title, open = false, aside = nothing }, content) {
  return html`<details id=${id} class="section" ?open=${open}>
    <summary>
      <h3>${title}</h3>
      ${aside}
    </summary>
    <div class="inside">${content}</div>
  </details>`;
}

/**
 * A section that lists entries, and says so when it has none.
 * @template T
 * @param {{id: string, title: string, none: string, open?: boolean, after?: View}} list
 * @param {T[] | undefined} entries
 * @param {(entry: T) => View} view
 */
export function listSection({ id, title, none, open, after = nothing }, entries = [], view) {
  return section(
    { id, title, open: open ?? entries.length > 0, aside: html`<span class="number">${entries.length}</span>` },
    html`${
      entries.length
        ? html`<ul class="rows">
            ${entries.map((entry) => html`<li>${view(entry)}</li>`)}
          </ul>`
        : html`<p class="hint">${none}</p>`
    }${after}`,
  );
}

/**
 * Opens a section, and puts the focus in its first field.
 * @param {string} id
 */
export function reveal(id) {
  const details = /** @type {HTMLDetailsElement} */ (document.getElementById(id));
  details.open = true;
  /** @type {HTMLElement} */ (details.querySelector("input") ?? details.querySelector("summary")).focus();
}

/**
 * A form for a writer. It keeps what was typed unless the change succeeds, and whatever is typed meanwhile.
 * @param {(fields: Record<string, FormDataEntryValue>) => Promise<boolean>} submit
 * @param {View} content
 */
export function form(submit, content) {
  const send = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    const held = () =>
      [...new FormData(element).values()].map((value) => (value instanceof File ? value.name : value)).join("\n");
    const sent = held();
    if ((await submit(Object.fromEntries(new FormData(element)))) && held() === sent) element.reset();
    element.ariaBusy = null;
  };
  return settings.writable ? html`<form class="inline" @submit=${send}>${content}</form>` : nothing;
}
