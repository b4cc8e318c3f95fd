// Enlarges a card under a resting pointer, a long press or the keyboard's focus, and lets the arrow keys roam the table.

/** @import {Piece} from "./pieces.js" */
import { byId, middleOf, setLengths } from "./dom.js";
import { pieceAt } from "./pieces.js";

const HOVER_MS = 350;
const PRESS_MS = 400;
/** A second click this soon after the first, and this many pixels from it, is part of a double tap. */
const SECOND_TAP_MS = 450;
const SECOND_TAP_SLOP = 30;
const EDGE = 8;
/** @type {Record<string, number[] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const closeup = /** @type {HTMLImageElement} */ (byId("closeup"));
let timer = 0;
let wasLongPress = false;
let usesKeyboard = false;
let hasRead = false;
let latestClick = { x: 0, y: 0, time: -Infinity, isGuarded: false };

/** Whether the player has found out how to enlarge a card. */
export const hasReadACard = () => hasRead;

/** The click that is being handled puts something else under the finger, which a double tap must not reach. */
export function swallowSecondTap() {
  latestClick.isGuarded = true;
}

/** @param {MouseEvent} event */
function guardAgainstDoubleTap(event) {
  const { x, y, time, isGuarded } = latestClick;
  if (event.detail === 0) return;
  const isNear = Math.hypot(event.clientX - x, event.clientY - y) < SECOND_TAP_SLOP;
  if (isGuarded && isNear && event.timeStamp - time < SECOND_TAP_MS) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    latestClick = { x: event.clientX, y: event.clientY, time: event.timeStamp, isGuarded: false };
  }
}

export function hideCloseup() {
  clearTimeout(timer);
  closeup.hidden = true;
  closeup.removeAttribute("src");
}

/**
 * Above the piece if there is room, else below or beside it, and never under the finger.
 * @param {Piece} piece
 */
function enlarge({ look, card, image }) {
  if (!look.image || look.name === null || !card.isConnected) return false;
  const box = card.getBoundingClientRect();
  const longest = look.isCard ? 440 : 180;
  const scale = Math.min(
    longest / Math.max(look.width, look.height),
    (innerWidth * 0.8) / look.width,
    (innerHeight * 0.6) / look.height,
  );
  const [width, height] = [look.width * scale, look.height * scale];
  const within = (/** @type {number} */ at, /** @type {number} */ most) => Math.max(EDGE, Math.min(at, most - EDGE));
  const fitsAbove = box.top > height + 2 * EDGE;
  const beside = box.right + width + 2 * EDGE < innerWidth ? box.right + EDGE : box.left - width - EDGE;
  const isBeside = !fitsAbove && beside > 0;
  const top = isBeside
    ? box.top + (box.height - height) / 2
    : box.top > innerHeight - box.bottom
      ? box.top - height - EDGE
      : box.bottom + EDGE;
  const left = isBeside ? beside : box.left + (box.width - width) / 2;
  setLengths(closeup, {
    width,
    height,
    left: within(left, innerWidth - width),
    top: within(top, innerHeight - height),
  });
  Object.assign(closeup, { src: image.src, className: look.shape, hidden: false });
  return true;
}

/**
 * A zone's target may lie over the piece that the pointer is on.
 * @param {PointerEvent} event
 * @param {number} delay
 */
function enlargeSoon({ clientX, clientY, pointerType, type }, delay) {
  hideCloseup();
  const piece = document.elementsFromPoint(clientX, clientY).slice(0, 3).map(pieceAt).find(Boolean);
  if (!piece || (type === "pointerover" && (pointerType !== "mouse" || !piece.look.isCard))) return;
  timer = setTimeout(() => {
    wasLongPress = enlarge(piece) && type === "pointerdown";
    hasRead ||= wasLongPress;
  }, delay);
}

/** @param {number[]} direction */
function roam([dx, dy]) {
  const selector = ".lit:not(.crowded), .zone:not(.cell) .piece[tabindex], #buttons button";
  const [x, y] = middleOf(document.activeElement ?? document.body);
  const ahead = [...document.querySelectorAll(selector)].flatMap((element) => {
    const [toX, toY] = middleOf(element);
    const [along, aside] = [(toX - x) * dx + (toY - y) * dy, Math.abs((toX - x) * dy + (toY - y) * dx)];
    return along > 12 ? [{ element: /** @type {HTMLElement} */ (element), distance: along + 2.5 * aside }] : [];
  });
  ahead.sort((a, b) => a.distance - b.distance)[0]?.element.focus();
}

/** Moves a keyboard's focus to the first choice, if what had the focus is no longer one. */
export function keepFocus() {
  const isBusy = document.activeElement?.matches("[data-action], .lit:not(.crowded), button:enabled, input, select, dialog *");
  if (usesKeyboard && !isBusy) /** @type {HTMLElement | null} */ (document.querySelector("[data-action]"))?.focus();
}

/**
 * @param {(target: EventTarget | null, event?: MouseEvent) => void} onTap
 * @param {() => void} onEscape
 */
export function listen(onTap, onEscape) {
  const felt = byId("felt");
  felt.addEventListener("pointerover", (event) => event.pointerType === "mouse" && enlargeSoon(event, HOVER_MS));
  felt.addEventListener("pointerdown", (event) => {
    [wasLongPress, usesKeyboard] = [false, false];
    enlargeSoon(event, PRESS_MS);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave", "focusout"])
    felt.addEventListener(type, hideCloseup);
  felt.addEventListener("contextmenu", (event) => event.preventDefault());
  felt.addEventListener("click", (event) => (wasLongPress && event.detail > 0) || onTap(event.target, event));
  addEventListener("click", guardAgainstDoubleTap, true);
  felt.addEventListener("focusin", ({ target }) => {
    const piece = pieceAt(target);
    if (usesKeyboard && piece?.look.isCard) timer = setTimeout(() => enlarge(piece), HOVER_MS);
  });
  addEventListener("keydown", (event) => {
    usesKeyboard = true;
    const [direction, target] = [DIRECTIONS[event.key], /** @type {Element} */ (event.target)];
    if (target.closest("dialog, input, select")) return;
    if (event.key === "Escape") {
      hideCloseup();
      onEscape();
    } else if (direction) {
      event.preventDefault();
      roam(direction);
    } else if (["Enter", " "].includes(event.key) && target.matches("div.lit")) {
      event.preventDefault();
      if (!event.repeat) onTap(target);
    }
  });
}
