// The paths to which the kernel keeps a card's worker.
import { count } from "../format.js";
import { html, nothing } from "../markup.js";
import { badge, facts } from "../widgets.js";
import { section } from "./section.js";

/** @param {Hold["paths"][number]} held */
function pathView({ path, except = [] }) {
  const excepted = html`<span class="hint" title=${except.join("\n")}>except ${count(except.length, "path")}</span>`;
  return html`<code class="path">${path} ${except.length ? excepted : nothing}</code>`;
}

/** @param {Hold} hold */
export function holdSection({ paths, network }) {
  const listed = (/** @type {boolean} */ writable) => {
    const some = paths.filter((held) => held.writable === writable);
    return some.length ? html`${some.map(pathView)}` : "Nothing";
  };
  return section(
    { id: "hold", title: "Held by the kernel", open: true, aside: badge("passed", "As configured") },
    facts([
      ["Read and write", listed(true)],
      ["Read only", listed(false)],
      ["Network", network ? "The host's, for its commands" : "None for its commands"],
    ]),
  );
}
