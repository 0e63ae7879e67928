// Dragging. The library carries a copy of the card and scrolls. The card itself marks where it would land, among
// elements that the renderer owns, so each drag is undone and then made as a move.
import { settings } from "../api.js";
import { holdReloads } from "../live.js";
import { afterDrawing, freeze } from "../screen.js";
import { Sortable } from "../third_party/index.js";
import { columnOf, tileOf } from "./cards.js";
import { mayMove, move } from "./moves.js";

/** @typedef {{clientX: number, clientY: number}} Point */

/**
 * @typedef {object} Drag
 * @property {Tile} tile as it was picked up
 * @property {HTMLElement} item
 * @property {{list: Element, next: Node | null, above: Element | null}} home
 * @property {Point} [pointer]
 * @property {() => void} release
 */

/** @type {Drag | undefined} */
let drag;

/** @param {Element | null | undefined} element */
const statusAt = (element) => element?.closest(".column")?.getAttribute("data-status") ?? "";

/** @param {Element | null} element */
const idOf = (element) => element?.getAttribute("data-card") ?? undefined;

/** @param {MouseEvent | TouchEvent} event */
const pointOf = (event) => ("changedTouches" in event ? event.changedTouches[0] : event);

/** @param {import("sortablejs").SortableEvent} event */
function begin({ item, from }) {
  const tile = tileOf(idOf(item));
  if (!tile) return;
  const home = { list: from, next: item.nextSibling, above: item.previousElementSibling };
  drag = { tile, item, home, release: holdReloads() };
  freeze(true);
  for (const column of document.querySelectorAll(".column"))
    column.setAttribute("data-drop", mayMove(tile, statusAt(column)) ? "valid" : "held");
}

/** @param {Element} element */
function middleOf(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return (top + bottom) / 2;
}

/**
 * Puts the card where it would land. Only the pointer's height counts, so gaps, margins and headings take it too.
 * @param {Drag} drag
 * @returns {string} the status of the column under the pointer, if any
 */
function markLanding({ tile, item, home, pointer }) {
  const column = pointer && document.elementFromPoint(pointer.clientX, pointer.clientY)?.closest(".column");
  const [list, status] = [column?.querySelector(".tiles"), statusAt(column)];
  if (pointer && list && mayMove(tile, status)) {
    const below = [...list.children].find((other) => other !== item && middleOf(other) > pointer.clientY) ?? null;
    if (item.parentElement !== list || item.nextElementSibling !== below) list.insertBefore(item, below);
  } else if (item.parentElement !== home.list || item.nextSibling !== home.next) {
    home.list.insertBefore(item, home.next);
  }
  return status;
}

/** @param {MouseEvent | TouchEvent} event */
function follow(event) {
  if (!drag) return;
  drag.pointer = pointOf(event);
  markLanding(drag);
}

/**
 * The card before which the dragged one now lies, which may be one that the column does not show yet.
 * @param {HTMLElement} item
 * @param {string} status
 */
function followerOf(item, status) {
  const column = columnOf(status).filter((tile) => tile.id !== idOf(item));
  const above = column.findIndex((tile) => tile.id === idOf(item.previousElementSibling));
  return above < 0 ? idOf(item.nextElementSibling) : column[above + 1]?.id;
}

/** @param {import("sortablejs").SortableEvent & {originalEvent?: MouseEvent | TouchEvent}} event */
function end({ originalEvent }) {
  if (!drag) return;
  const { tile, item, home, release } = drag;
  drag.pointer = originalEvent && !originalEvent.type.endsWith("cancel") ? pointOf(originalEvent) : undefined;
  const status = markLanding(drag);
  const moved = status !== tile.status || item.previousElementSibling !== home.above;
  const beforeId = followerOf(item, status);
  home.list.insertBefore(item, home.next);
  for (const column of document.querySelectorAll(".column")) column.removeAttribute("data-drop");
  drag = undefined;
  freeze(false);
  if (status && moved) move(tile, status, beforeId);
  release();
}

export function enableDragging() {
  if (!settings.writable) return;
  addEventListener("keydown", (event) => {
    // The library has no call that ends a drag. It listens for one of these, by browser.
    if (drag && event.key === "Escape")
      for (const type of ["pointercancel", "touchcancel"]) document.dispatchEvent(new Event(type));
  });
  addEventListener("pointermove", follow, { capture: true });
  addEventListener("touchmove", follow, { capture: true });
  addEventListener("scroll", () => drag?.pointer && markLanding(drag), { capture: true });
  afterDrawing(() => {
    for (const list of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tiles"))) {
      if (Sortable.get(list)) continue;
      Sortable.create(list, {
        sort: false,
        draggable: ".tile",
        filter: "button",
        preventOnFilter: false,
        // One way for mouse and touch, with a copy that can be styled.
        forceFallback: true,
        fallbackOnBody: true,
        fallbackTolerance: 4,
        fallbackClass: "carried",
        ghostClass: "source",
        delay: 250,
        delayOnTouchOnly: true,
        scrollSensitivity: 60,
        onStart: begin,
        onEnd: end,
      });
    }
  });
}
