// Calls of the table of operations.
import { expireIn, readFailed, reloadSoon } from "./live.js";
import { redraw } from "./screen.js";

export class Failure extends Error {
  /**
   * @param {string} message
   * @param {Details} [details]
   */
  constructor(message, details = {}) {
    super(inPageWords(details) ?? message);
    this.code = details.code;
    this.current = details.card;
  }
}

/** A call that may or may not have been carried out. */
export class Unanswered extends Failure {}

/** A call that the server turned away before any operation saw it. */
class TurnedAway extends Failure {}

/** @type {Record<string, string>} the page's words for the parameters that a refusal names */
const parameterNames = {
  body: "the comment",
  title: "the title",
  notes: "the notes field",
  label: "what was checked",
  sourceUrl: "the source link",
  path: "the folder",
  branch: "the branch",
  fileName: "the file's name",
};

/** @param {Details} details */
function inPageWords({ code, parameter = "", problem }) {
  const name = parameterNames[parameter] ?? parameter;
  if (code === "parameter.required") return `${name} cannot be empty`;
  if (code === "parameter.invalid") return `${name} ${problem}`;
  return code === "card.state" ? `the card ${problem}` : undefined;
}

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Failure ? error.code : undefined);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function request(path, init) {
  const lost = () =>
    Promise.reject(
      new Unanswered("remit did not answer, so it is not known what was done. Is remit serve still running?"),
    );
  const response = await fetch(path, init).catch(lost);
  if (!response.ok) throw new TurnedAway((await response.text()).trim());
  const expiresIn = response.headers.get("Remit-Expires-In");
  if (expiresIn) expireIn(Number(expiresIn));
  return response.json().catch(lost);
}

/**
 * @template {keyof Results} Method
 * @param {Method} method
 * @param {object} [params]
 * @returns {Promise<Results[Method]>}
 */
export async function call(method, params = {}) {
  const frame = await request("/api/rpc", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ type: "req", id: 1, method, params }),
  });
  if (!frame.ok) throw new Failure(frame.error.message, frame.error.details);
  return frame.payload;
}

/** @type {Settings} */
export const settings = await request("/api/settings");

/**
 * A command that acts on this installation when it is pasted into a new shell.
 * @param {string} subcommand a literal, which may have flags
 * @param {string[]} words each is quoted
 */
export function remit(subcommand, ...words) {
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return [`${settings.shell.installation}remit`, subcommand, ...quoted].join(" ");
}

/**
 * The latest answer to one question. An answer that a later question has overtaken is dropped. After a read that has
 * failed, the page reads again by itself.
 * @template {keyof Results} Method
 */
export class Query {
  /** @type {Results[Method] | undefined} */
  value;
  error = "";
  /** @type {Details["code"]} that of the error */
  code;
  #method;
  #asked = "";
  #turn = 0;
  /** @type {PromiseWithResolvers<void> | undefined} shared by the reads that are on their way */
  #reading;

  /** @param {Method} method */
  constructor(method) {
    this.#method = method;
  }

  /**
   * The old answer stays on show meanwhile, unless it was about something else. A read that is overtaken ends with the
   * later one, so its caller never goes on with an answer from before it asked.
   * @param {object} [params]
   * @param {string} [subject] what the question is about, if not all of its parameters
   */
  read(params = {}, subject = JSON.stringify(params)) {
    if (subject !== this.#asked) {
      [this.#asked, this.value, this.error] = [subject, undefined, ""];
      redraw();
    }
    this.#reading ??= Promise.withResolvers();
    const turn = ++this.#turn;
    call(this.#method, params).then(
      (value) => turn === this.#turn && this.#succeed(value),
      (error) => turn === this.#turn && this.#fail(error),
    );
    return this.#reading.promise;
  }

  /** @param {Results[Method]} value */
  #succeed(value) {
    [this.value, this.error, this.code] = [value, "", undefined];
    this.#endReading();
  }

  /** @param {unknown} error */
  #fail(error) {
    [this.error, this.code] = [messageOf(error), codeOf(error)];
    const unheard = error instanceof Unanswered || error instanceof TurnedAway;
    // A refusal with a code, such as card.absent, is the present answer.
    if (!this.code) readFailed(unheard || this.value !== undefined);
    this.#endReading();
  }

  #endReading() {
    this.#reading?.resolve();
    this.#reading = undefined;
    redraw();
  }

  /**
   * The answer, unless it is about something else.
   * @param {object} params
   */
  about(params) {
    return JSON.stringify(params) === this.#asked ? this : { value: undefined, error: "" };
  }

  /** Drops an answer that is on its way, since it predates a change, and has the page ask again. */
  outdate() {
    this.#turn++;
    this.#endReading();
    reloadSoon();
  }
}
