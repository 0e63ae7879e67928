// Keeping the page current. It reads again when the server tells of a change, when an answer expires, after a read has
// failed, and by routine, for what neither a file nor a known time tells of. No page has to do anything for that.
import { redraw } from "./screen.js";

const typingPause = 2000;
const shortestRest = 250;
/** A Gateway at work changes its files all the time, and its plugin tries a sandbox whenever it is asked for proof. */
const restOfThePlugin = 5000;
const firstRetry = 1000;
const routine = { shortestRest: 15_000, longestRest: 60_000, restPerRead: 20 };
/** A read that takes longer no longer counts as about to be answered. */
const patience = 10_000;

/**
 * The page is current, or about to be, while the link is live and it is neither behind nor waiting. It is behind until
 * a read succeeds, and changes wait for the user to pause.
 * @type {{link: "connecting" | "live" | "lost" | "ended", waiting: boolean, behind: boolean, reading: boolean}}
 */
export const status = {
  link: "connecting",
  behind: false,
  reading: false,
  get waiting() {
    return this.link === "live" && wanted && holds > 0;
  },
};

/** @type {(afresh: boolean) => Promise<unknown>} */
let read = () => Promise.resolve();
let asksThePlugin = () => false;
/** @type {EventSource | undefined} */
let events;
let holds = 0;
let wanted = false;
let afresh = false;
let reads = 0;
let ownChanges = 0;
let timer = 0;
let lastRead = { ended: -Infinity, took: 0 };
/** When the first of the answers on show expires. */
let expiry = Infinity;
/** What has gone wrong since the last read began, and in how many reads before that in a row. */
let trouble = { failed: false, stale: false, earlier: 0 };

/**
 * @param {typeof read} reader is told whether to look beyond the files too, as after a reconnect
 * @param {() => boolean} readerAsksThePlugin
 */
export function stayLive(reader, readerAsksThePlugin) {
  [read, asksThePlugin] = [reader, readerAsksThePlugin];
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
    [status.link, afresh, wanted] = ["live", true, true];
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

/** @param {number} span the milliseconds after which an answer that has just come may be wrong */
export function expireIn(span) {
  expiry = Math.min(expiry, performance.now() + span);
  pump();
}

/** @param {boolean} stale whether the page now shows something other than the server's present answer */
export function readFailed(stale) {
  trouble.failed = true;
  if (stale) status.behind = trouble.stale = true;
  pump();
}

/** Reads now, because the user has just changed something. */
export async function reloadNow() {
  ownChanges++;
  try {
    await readAll(false);
  } finally {
    ownChanges--;
    redraw();
  }
}

/** Whether what is on show may still be from before a change that the user has made. */
export const isCatchingUp = () => ownChanges > 0;

export function refresh() {
  if (status.link !== "live") connect();
  status.reading = true;
  return readAll(true);
}

/** @param {boolean} beyondFiles */
async function readAll(beyondFiles) {
  const start = performance.now();
  const slow = setTimeout(() => {
    status.behind = true;
    redraw();
  }, patience);
  [wanted, afresh, expiry] = [false, afresh && !beyondFiles, Infinity];
  trouble = { failed: false, stale: false, earlier: trouble.failed ? trouble.earlier + 1 : 0 };
  reads++;
  redraw();
  try {
    await read(beyondFiles);
  } finally {
    clearTimeout(slow);
    lastRead = { ended: performance.now(), took: performance.now() - start };
    if (--reads === 0) [status.reading, status.behind] = [false, trouble.stale];
    pump();
  }
}

function restBeforeNextRead() {
  const { took } = lastRead;
  // Resting as long as the read took leaves half of the machine to a busy Gateway.
  if (wanted) return Math.max(asksThePlugin() ? restOfThePlugin : shortestRest, took);
  const usual = Math.min(routine.longestRest, Math.max(routine.shortestRest, took * routine.restPerRead));
  return trouble.failed ? Math.min(usual, firstRetry * 2 ** trouble.earlier) : usual;
}

// It starts one read at a time, and all that arrives meanwhile becomes one more. It comes round even while nothing can
// be read, so that a time such as "just now" ages.
function pump() {
  redraw();
  clearTimeout(timer);
  const now = performance.now();
  if (expiry <= now) [wanted, expiry] = [true, Infinity];
  const mayRead = !reads && !holds && !document.hidden && (wanted || status.link === "live");
  const due = mayRead ? lastRead.ended + restBeforeNextRead() : Infinity;
  if (due > now) {
    timer = setTimeout(pump, Math.min(due - now, expiry - now, routine.shortestRest));
    return;
  }
  status.reading = wanted; // a routine read does not catch the eye
  readAll(afresh || !wanted);
}
