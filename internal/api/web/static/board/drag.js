// Dragging. The library rearranges elements that the renderer owns, so each drag is undone and then made as a move.
import { settings } from "../api.js";
import { holdReloads } from "../live.js";
import { afterDrawing, freeze } from "../screen.js";
import { Sortable } from "../third_party/index.js";
import { columnOf, tileOf } from "./cards.js";
import { mayMove, move } from "./moves.js";

/** @type {{tile: Tile, place: Node | null, release: () => void} | undefined} */
let drag;

/** @param {Element | null} element */
const statusAt = (element) => element?.closest(".column")?.getAttribute("data-status") ?? "";

/** @param {Element | null} element */
const idOf = (element) => element?.getAttribute("data-card") ?? undefined;

/** @param {import("sortablejs").SortableEvent} event */
function begin({ item }) {
  const tile = tileOf(idOf(item));
  if (!tile) return;
  drag = { tile, place: item.nextSibling, release: holdReloads() };
  freeze(true);
  for (const column of document.querySelectorAll(".column"))
    column.setAttribute("data-drop", mayMove(tile, statusAt(column)) ? "valid" : "held");
}

/**
 * The card before which the dragged one now lies, which may be one that the column does not show yet.
 * @param {HTMLElement} item
 * @param {Tile[]} column without the dragged card
 */
function followerOf(item, column) {
  const above = idOf(item.previousElementSibling);
  return column[above ? column.findIndex((tile) => tile.id === above) + 1 : 0]?.id;
}

/** @param {import("sortablejs").SortableEvent & {originalEvent?: MouseEvent | TouchEvent}} event */
function end({ item, from, to, oldIndex, newIndex, originalEvent }) {
  if (!drag) return;
  const { tile, place, release } = drag;
  const cancelled = originalEvent?.type.endsWith("cancel");
  // The card rests in the last column that took it, which need not be where it was let go.
  const pointer = originalEvent && "changedTouches" in originalEvent ? originalEvent.changedTouches[0] : originalEvent;
  const status = pointer && !cancelled ? statusAt(document.elementFromPoint(pointer.clientX, pointer.clientY)) : "";
  const rests = status === statusAt(to);
  const beforeId = rests
    ? followerOf(
        item,
        columnOf(status).filter((other) => other.id !== tile.id),
      )
    : undefined;
  from.insertBefore(item, place);
  for (const column of document.querySelectorAll(".column")) column.removeAttribute("data-drop");
  drag = undefined;
  freeze(false);
  const moved = status !== statusAt(from) || (rests && oldIndex !== newIndex);
  if (status && moved) move(tileOf(tile.id) ?? tile, status, beforeId);
  release();
}

export function enableDragging() {
  if (!settings.writable) return;
  addEventListener("keydown", (event) => {
    // The library has no call that ends a drag. It listens for one of these, by browser.
    if (drag && event.key === "Escape")
      for (const type of ["pointercancel", "touchcancel"]) document.dispatchEvent(new Event(type));
  });
  afterDrawing(() => {
    for (const list of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tiles"))) {
      if (Sortable.get(list)) continue;
      Sortable.create(list, {
        group: { name: "cards", put: (to) => drag !== undefined && mayMove(drag.tile, statusAt(to.el)) },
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
