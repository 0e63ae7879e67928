// Reading again when the server tells of a change. An event says only that there was one.
import { redraw } from "./screen.js";

const typingPause = 2000;
const shortestRest = 250;

/** @type {{link: "connecting" | "live" | "lost" | "ended", waiting: boolean, reading: boolean}} */
export const status = { link: "connecting", waiting: false, reading: false };

/** @type {(afresh: boolean) => Promise<unknown>} */
let read = () => Promise.resolve();
/** @type {EventSource | undefined} */
let events;
let holds = 0;
let wanted = false;
let afresh = false;
let notBefore = 0;
let timer = 0;

/** @param {typeof read} reader is told whether to look beyond the files too, as after a reconnect */
export function stayLive(reader) {
  read = reader;
  // A browser has six connections to a server, so a hidden tab gives its own back.
  document.addEventListener("visibilitychange", connect);
  /** @type {(() => void) | undefined} */
  let release;
  let pause = 0;
  document.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.inputType)) return;
    release ??= holdReloads();
    clearTimeout(pause);
    pause = setTimeout(() => {
      release?.();
      release = undefined;
    }, typingPause);
  });
  connect();
}

function connect() {
  events?.close();
  if (document.hidden) return;
  const source = (events = new EventSource("/api/events"));
  source.onopen = () => {
    [status.link, afresh] = ["live", true];
  };
  source.onmessage = reloadSoon; // the first comes at once
  source.onerror = () => {
    status.link = source.readyState === EventSource.CLOSED ? "ended" : "lost";
    redraw();
  };
}

/** Reloads wait until the function that this returns has been called. */
export function holdReloads() {
  holds++;
  return () => {
    holds--;
    pump();
  };
}

export function reloadSoon() {
  wanted = true;
  pump();
}

/** Reads now, because the user has asked or has just changed something. */
export function reloadNow() {
  return read(false);
}

export async function refresh() {
  if (status.link !== "live") connect();
  status.reading = true;
  redraw();
  await read(true);
  status.reading = false;
  pump();
}

// One read runs at a time, and all that arrives meanwhile becomes one more.
async function pump() {
  status.waiting = wanted && holds > 0;
  redraw();
  clearTimeout(timer);
  if (!wanted || holds > 0 || status.reading) return;
  const start = performance.now();
  if (start < notBefore) {
    timer = setTimeout(pump, notBefore - start);
    return;
  }
  const beyondFiles = afresh;
  [wanted, afresh, status.reading] = [false, false, true];
  await read(beyondFiles);
  // Resting as long as the read took leaves half of the machine to a busy Gateway.
  notBefore = performance.now() + Math.max(shortestRest, performance.now() - start);
  status.reading = false;
  pump();
}
