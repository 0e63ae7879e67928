import { html } from "./markup.js";

const paths = {
  allow: "M3.5 8.5l3 3 6-7",
  deny: "M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5M4 12l8-8",
  warn: "M8 2.5l6 10.5H2zM8 6.75v2.75M8 11.25v.01",
  wait: "M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5M8 5v3.25l2 1.25",
  comment: "M2.75 3.25h10.5v7.5H7l-2.75 2.5v-2.5h-1.5z",
  move: "M3 8h.01M8 8h.01M13 8h.01",
  close: "M4 4l8 8M12 4l-8 8",
  add: "M8 3v10M3 8h10",
  run: "M5 3l8 5-8 5z",
  refresh: "M13.25 8a5.25 5.25 0 1 1-1.75-3.9M12 1.75v2.75H9.25",
  theme: "M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5zM8 2.25v11.5M8 5.5l2.25-2.25M8 9l4.4-4.4M8 12.5L13.6 7",
  lock: "M3.75 7.25h8.5v6h-8.5zM5.5 7.25V5a2.5 2.5 0 0 1 5 0v2.25",
};

/** @param {keyof typeof paths} name */
export const icon = (name) =>
  html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${paths[name]} /></svg>`;
