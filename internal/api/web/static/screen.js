// Drawing: one view of the whole page, drawn again whenever something has changed.
import { render } from "./third_party/index.js";

/** @type {() => View} */
let view = () => "";
/** @type {(() => void)[]} */
const finishers = [];
/** @type {{dialog: HTMLDialogElement, opener: Focus}[]} */
const modals = [];
let pending = false;
let frozen = false;

/** @typedef {{element: Element | null, key?: string}} Focus */

/** @param {() => View} whole */
export function show(whole) {
  view = whole;
  redraw();
}

/** @param {() => void} finish runs after every drawing */
export const afterDrawing = (finish) => finishers.push(finish);

export function redraw() {
  if (pending) return;
  pending = true;
  queueMicrotask(draw);
}

/**
 * Nothing is drawn while a drag has rearranged the elements.
 * @param {boolean} on
 */
export function freeze(on) {
  frozen = on;
  redraw();
}

function draw() {
  pending = false;
  if (frozen) return;
  const before = presentFocus();
  render(view(), /** @type {HTMLElement} */ (document.getElementById("app")));
  let closed;
  while (modals.length && !modals[modals.length - 1].dialog.isConnected) closed = modals.pop();
  if (document.activeElement === document.body) restoreFocus(closed?.opener ?? before);
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.open) continue;
    if (!modals.some((modal) => modal.dialog === dialog)) modals.push({ dialog, opener: presentFocus() });
    dialog.showModal();
  }
  for (const finish of finishers) finish();
}

/** The element in which the user can act: everything outside the newest dialog is inert. */
export const foreground = () => modals.at(-1)?.dialog ?? document.body;

/** @returns {Focus} */
function presentFocus() {
  const element = document.activeElement;
  return { element, key: element instanceof HTMLElement ? element.dataset.focus : undefined };
}

/**
 * A card that changes its column is a new element, which is known by its data-focus.
 * @param {Focus} focus
 */
function restoreFocus({ element, key }) {
  const target = element?.isConnected || !key ? element : document.querySelector(`[data-focus="${CSS.escape(key)}"]`);
  const stillThere =
    key && !target ? (document.querySelector("[data-focus]") ?? document.getElementById("new")) : target;
  if (stillThere instanceof HTMLElement) stillThere.focus();
}
