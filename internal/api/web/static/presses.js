// One press does one thing, on every control of the page: the rest of a double click does nothing, nor does a held key,
// nor a control whose last change is still under way.

/** What acts once in a double click. A button that only shows more of a list may be hurried. */
const actsOnce = "button:not(.more), a, dialog";
/** The keys that are held in order to move from one element to the next. */
const travelling = /^(Arrow|Page|Tab$)/;

/** @type {Element | undefined} */
let firstClicked;
/** @type {EventTarget | null} */
let firstKeyed = null;
/** @type {Event | undefined} */
let latest;

/** @param {Event} event */
const controlOf = ({ target }) =>
  target instanceof Element ? (target.closest("button, a, label, summary") ?? target) : undefined;

/**
 * Drops some events before any other listener hears of them.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => boolean | undefined} unmeant
 */
function drop(type, unmeant) {
  const sift = (/** @type {WindowEventMap[Type]} */ event) => {
    if (!unmeant(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, sift, true);
}

/**
 * The first half of a double click can change what lies under the second, as when it closes a dialog.
 * @param {MouseEvent} event
 */
const isEcho = (event) => event.detail > 1 && (controlOf(event) !== firstClicked || firstClicked?.matches(actsOnce));

/** @param {Event} event */
function isBusy(event) {
  latest = event;
  return controlOf(event)?.hasAttribute("data-busy");
}

drop("mousedown", (event) => {
  if (event.detail < 2) firstClicked = controlOf(event);
  return isEcho(event);
});
drop("click", (event) => isEcho(event) || isBusy(event));
drop("submit", isBusy);
drop("keydown", ({ key, repeat, target }) => {
  if (!repeat) firstKeyed = target;
  if (!repeat || travelling.test(key)) return false;
  return target !== firstKeyed || key === "Escape" || (key === "Enter" && !(target instanceof HTMLTextAreaElement));
});

/** The button or form whose event is being handled takes no other until the function that this returns is called. */
export function holdControl() {
  let control = latest?.eventPhase ? controlOf(latest) : undefined;
  control?.toggleAttribute("data-busy", true);
  return () => {
    control?.removeAttribute("data-busy");
    control = undefined;
  };
}
