// Calls that carry something typed. It has to come back to its writer even if no answer ever does.
import { call, Unanswered } from "../api.js";

// Well beyond the 10 s for which the server waits for the board's lock.
const patienceSeconds = 30;

/** @type {typeof call} */
export function callInTime(method, params) {
  const late = new Unanswered(`remit did not answer in ${patienceSeconds} seconds, so it is not known what was done`);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late), patienceSeconds * 1000);
    call(method, params)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
