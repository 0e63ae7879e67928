// What the card's workers did, as the plugin recorded it.
import { html } from "../markup.js";
import { param } from "../route.js";
import { RunList } from "../runs/list.js";
import { loaded } from "../widgets.js";
import { section } from "./section.js";

export const runs = new RunList(() => (param("card") ? { cardId: param("card") } : undefined));

export function runsSection() {
  const { value, error } = runs.query;
  const number = value?.runs.length ?? 0;
  return section(
    { id: "runs", title: "Runs", open: number > 0 || error !== "", aside: html`<span class="number">${number}</span>` },
    loaded(runs.query, (listing) =>
      number ? runs.view(listing) : html`<p class="hint">The plugin has recorded no run of this card.</p>`,
    ),
  );
}
