// Makes parts of the table glow and answer a tap.
//
// An element that makes or starts a choice has `data-action`, and its middle can always be tapped. So a space of the main
// board has none while it is panned out of view, or lies too close to another. A tap on the board then zooms in.

/** @import {TableView} from "./table.js" */
import { FINGER, middleOf, spacingOf, withAttributes } from "./dom.js";
import { pieceAt } from "./pieces.js";
import { say } from "./words.js";

/** In pixels. Spaces that are closer together cannot be told apart by a finger. */
export const LEAST_SPACING = FINGER - 4;

/**
 * An `aside` only changes a choice in the making, and is no action.
 * @typedef {{label: string, act: (event?: MouseEvent) => void, isAside?: boolean, isHinted?: boolean}} Light
 */

/** @type {Map<HTMLElement, Light>} */
const lights = new Map();
/** @type {TableView | null} */
let litTable = null;

/**
 * The lit element that a tap is on, if any. A route is tapped anywhere along its length.
 * @param {EventTarget | null} target
 */
export function litAt(target) {
  if (!(target instanceof Element)) return null;
  const element = target.closest(".lit") ?? target.closest(".way")?.parentElement?.querySelector(".target.lit");
  return element instanceof HTMLElement && lights.has(element) ? element : null;
}

/**
 * @param {HTMLElement} element
 * @param {MouseEvent} [event]
 */
export const actOn = (element, event) => lights.get(element)?.act(event);

/**
 * @param {HTMLElement} element
 * @param {Light} light
 */
export function light(element, light) {
  lights.set(element, light);
  element.hidden = false;
  element.classList.add("lit");
  element.classList.toggle("aside", light.isAside === true);
  if (element.classList.contains("target")) element.closest(".zone")?.classList.add("offered");
  withAttributes(element, {
    "data-action": light.isAside ? null : light.label,
    "data-hint": light.isHinted ? "" : null,
    role: "button",
    tabindex: "0",
    "aria-label": light.label,
  });
}

/** @param {HTMLElement} element */
function extinguish(element) {
  const attributes = ["data-action", "data-hint", "role", "tabindex", "aria-label", "aria-pressed"];
  for (const name of attributes) element.removeAttribute(name);
  element.classList.remove("lit", "aside", "crowded");
  if (element.matches(".target, .magnifier")) element.hidden = true;
  pieceAt(element)?.describe();
  lights.delete(element);
}

export function putOut() {
  for (const element of lights.keys()) extinguish(element);
  for (const element of document.querySelectorAll(".picked, .zone.offered, .zone.choosing"))
    element.classList.remove("picked", "offered", "choosing");
  for (const view of litTable?.views() ?? []) for (const overlay of view.overlays.splice(0)) overlay.remove();
  litTable?.dice.describe();
}

/**
 * Settles which of the main board's lights can be tapped as it is zoomed and panned now.
 * @param {TableView} table
 * @param {boolean} mayPan Whether to bring one into view if none is.
 */
export function settleLights(table, mayPan) {
  litTable = table;
  const { viewport } = table;
  if (!viewport) return;
  viewport.onChange = () => settleLights(table, false);
  const onBoard = [...lights].filter(([element]) => viewport.window.contains(element));
  const views = viewport.surface.views().filter((view) => lights.has(view.target));
  const spacing = spacingOf(views.map((view) => middleOf(view.target)));
  const isCrowded = spacing < LEAST_SPACING;
  const shown = () => onBoard.filter(([element]) => viewport.shows(middleOf(element)));
  const hinted = views.find((view) => lights.get(view.target)?.isHinted);
  const wanted = hinted ?? (shown().length === 0 ? views[0] : undefined);
  if (mayPan && wanted && !isCrowded && !viewport.shows(middleOf(wanted.target))) viewport.closeIn(wanted, 1);

  const tappable = new Set(isCrowded ? [] : shown().map(([element]) => element));
  for (const [element, { label, isAside }] of onBoard) {
    element.classList.toggle("crowded", isCrowded);
    withAttributes(element, { "data-action": tappable.has(element) && !isAside ? label : null });
  }
  if (!isCrowded) return extinguish(viewport.magnifier);
  const act = (/** @type {MouseEvent | undefined} */ event) => {
    const [x, y] = event?.detail ? [event.clientX, event.clientY] : middleOf(viewport.window);
    const distance = (/** @type {Element} */ target) => Math.hypot(middleOf(target)[0] - x, middleOf(target)[1] - y);
    const nearest = views.reduce((best, view) => (distance(view.target) < distance(best.target) ? view : best));
    viewport.closeIn(nearest, (FINGER + 8) / spacing);
    viewport.onChange();
    dispatchEvent(new Event("zoomedin"));
  };
  light(viewport.magnifier, { label: say("tapToZoom"), act, isAside: onBoard.every(([, light]) => light.isAside) });
  viewport.magnifier.dataset.words = say("tapToZoom");
}
