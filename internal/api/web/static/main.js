import { settings } from "./api.js";
import { boardPage } from "./board/page.js";
import { editorsView } from "./card/editor.js";
import { loadCard, panelView } from "./card/panel.js";
import { gateway, gatewayAnswers } from "./gateway.js";
import { stayLive } from "./live.js";
import { html, keyed } from "./markup.js";
import { accessPage } from "./pages/access.js";
import { agentsPage } from "./pages/agents.js";
import { decisionsPage } from "./pages/decisions.js";
import { flowsPage } from "./pages/flows.js";
import { heldPage } from "./pages/held.js";
import { runsPage } from "./pages/runs.js";
import { address, followRoute } from "./route.js";
import { foreground, redraw, show } from "./screen.js";
import { header } from "./shell.js";

const pages = [agentsPage, boardPage, runsPage, decisionsPage, accessPage, flowsPage, heldPage];
const currentPage = () => pages.find((page) => page.path === location.pathname) ?? boardPage;

// Only the address that remit printed leads elsewhere, so that the link to the board works, and survives a reload.
const isPrintedAddress = location.pathname === "/" && /^\?token=[^&]*$/.test(location.search);
if (isPrintedAddress && settings.boardless) history.replaceState(null, "", agentsPage.path);

show(() => {
  const page = currentPage();
  document.title = `${page.title} · remit`;
  return html`${header(pages, page)}${keyed(
    page,
    html`<main>
      <h1 class="unseen">${page.title}</h1>
      ${page.view()}
    </main>`,
  )}${panelView()}${editorsView()}`;
});

let pageRead = "";

/** @param {boolean} [afresh] */
function loadPage(afresh) {
  pageRead = address({ card: "" });
  return currentPage().load(afresh);
}

followRoute(() => {
  if (address({ card: "" }) !== pageRead) loadPage();
  loadCard();
  redraw();
});

stayLive(
  (afresh) => {
    if (afresh) gateway.read(); // not waited for: a Gateway that hangs must not hold up the cards
    return Promise.all([loadPage(afresh), loadCard(afresh)]);
  },
  () => Boolean(currentPage().asksThePlugin) && gatewayAnswers(),
);

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || foreground() !== document.body) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
  target.click();
});
