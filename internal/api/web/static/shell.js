// What is around every page: the navigation, the state of the connection, and the theme.
import { remit, settings } from "./api.js";
import { sentence } from "./format.js";
import { gateway, gatewayAnswers } from "./gateway.js";
import { icon } from "./icons.js";
import { refresh, status } from "./live.js";
import { html, nothing } from "./markup.js";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  localStorage.setItem("theme", root.dataset.theme);
}

function linkState() {
  if (status.link === "live" && status.behind)
    return html`<span id="link" class="lamp warn" title="A read failed or is slow. The page keeps trying."
      >Out of date</span
    >`;
  if (status.waiting)
    return html`<span id="link" class="lamp warn" title="The page will catch up when you pause."
      >Changes waiting</span
    >`;
  const [tone, text] = {
    connecting: ["", "Connecting"],
    live: ["good", "Live"],
    lost: ["bad", "Reconnecting"],
    ended: ["bad", "Disconnected"],
  }[status.link];
  return html`<span id="link" class="lamp ${tone}">${text}</span>`;
}

function gatewayState() {
  const found = gateway.value;
  if (!found) return nothing;
  return gatewayAnswers()
    ? html`<span id="gateway" class="lamp good" title="OpenClaw ${found.version}">Gateway</span>`
    : html`<span id="gateway" class="lamp" title=${sentence(found.problem ?? "")}>No Gateway</span>`;
}

function banner() {
  if (status.link === "ended")
    return html`<p class="banner bad" role="alert">
      remit no longer accepts this page. If it was started again, open the address that it printed.
    </p>`;
  if (status.link === "lost")
    return html`<p class="banner bad" role="alert">
      remit does not answer, so this page may be out of date. Is <code>remit serve</code> still running?
    </p>`;
  if (settings.example)
    return html`<p class="banner">
      This is an example installation with stand-in containers. Change whatever you like.
    </p>`;
  if (!settings.writable)
    return html`<p class="banner">
      ${icon("lock")} Read-only. <code>${remit("serve --as operator.write")}</code> allows changes.
    </p>`;
  return nothing;
}

/**
 * @param {Page[]} pages
 * @param {Page} current
 */
export function header(pages, current) {
  return html`<header class="top">
    <div class="bar">
      <span class="brand" title=${settings.stateDir}
        ><img src="/static/icon.svg" alt="" width="22" height="22" />remit</span
      >
      <nav aria-label="Pages">
        ${pages.map(
          (page) =>
            html`<a data-route href=${page.path} aria-current=${page === current ? "page" : nothing}>${page.title}</a>`,
        )}
      </nav>
      <div class="status">
        ${linkState()}${gatewayState()}
        <code class="caller" title="The scope of this page">${settings.caller}</code>
        <button class="quiet" aria-label="Switch between light and dark" @click=${switchTheme}>${icon("theme")}</button>
        <button id="refresh" class=${status.reading ? "busy" : ""} @click=${refresh}>
          ${icon("refresh")}<span>Refresh</span>
        </button>
      </div>
    </div>
    ${banner()}
  </header>`;
}
