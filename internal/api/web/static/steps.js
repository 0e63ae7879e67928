// What the agents, the runs and the decisions share: the server's verdicts and advice, and the way to the refusals.
import { words } from "./format.js";
import { html, nothing } from "./markup.js";
import { address } from "./route.js";
import { badge, command } from "./widgets.js";

/** @param {Step} step */
export const stepView = (step) =>
  html`<div class="step"><p>${step.text}</p>${step.command ? command(step.command) : nothing}</div>`;

/** @param {string} verdict in the server's words */
export const verdictBadge = (verdict) => badge(verdict === "would deny" ? "warning" : verdict, words(verdict));

/** @param {{agent?: string, session?: string, run?: string}} whose */
export const refusalsAddress = (whose) => address({ verdict: "denied", ...whose }, "/decisions");
