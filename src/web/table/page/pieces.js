// One piece on the table. Its element is the part that shows, and so can be tapped; its picture may reach under others.

/** @import {Look} from "./types.js" */
import { make, prefersCalm, setLengths, setText, withAttributes } from "./dom.js";
import { addressOf } from "./server.js";
import { say } from "./words.js";

/** In nominal millimetres: pieces keep their proportions to each other, within what a screen can show. */
const SMALLEST = 26;
const LARGEST = 90;

/** @typedef {{width: number, height: number}} Size */
/**
 * The picture's box, with the part of it that is not covered if that is less, and a turn in degrees. That part lies at the
 * box's top left corner, unless it `isCentred`.
 * @typedef {Size & {x: number, y: number, open?: Size, isCentred?: boolean, angle?: number}} Placement
 */

/** @type {WeakMap<Element, Piece>} */
const byElement = new WeakMap();

/** @param {EventTarget | null} target */
export const pieceAt = (target) =>
  byElement.get((target instanceof Element && target.closest(".piece")) || document.body);

/** @param {Look} look */
export const keyOf = (look) => [look.image, look.name, look.isBack, look.width, look.height].join();

/**
 * @param {Look} look
 * @returns {Size}
 */
export function nominalSize({ width, height, isCard }) {
  const longest = Math.max(width, height);
  const scale = Math.min(Math.max(longest, isCard ? LARGEST * 0.8 : SMALLEST), LARGEST) / longest;
  return { width: width * scale, height: height * scale };
}

export class Piece {
  image = Object.assign(new Image(), { draggable: false });
  name = make("span", "name");
  badge = make("span", "badge");
  tag = make("span", "tag");
  card = make("span", "card", this.name, this.image);
  element = make("div", "piece", this.card, this.badge, this.tag);
  /** Its place in a spread, which stays a gap when it is taken. */
  slot = -1;
  /** @type {DOMRect | null} Where it glides from, if it was not on show there. */
  origin = null;
  count = 1;

  /** @param {Look} look */
  constructor(look) {
    this.look = look;
    byElement.set(this.element, this);
    // A phone may lose its network for a moment.
    this.image.onerror = () =>
      setTimeout(() => this.element.isConnected && this.image.setAttribute("src", this.image.src), 2000);
  }

  /** @param {Look} look */
  turnTo(look) {
    const isFlipped = look.isBack !== this.look.isBack && this.element.isConnected && !prefersCalm();
    this.look = look;
    if (isFlipped)
      this.card.animate({ transform: ["rotateY(90deg) scale(1.2)", "none"] }, { duration: 320, easing: "ease-out" });
  }

  /** What a screen reader says. */
  get label() {
    const { name, isBack } = this.look;
    const words = [name, isBack && say(name === null ? "faceDown" : "turned"), this.count > 1 && `× ${this.count}`];
    return [...words, this.tag.textContent].filter(Boolean).join(", ");
  }

  /**
   * @param {Placement} placement
   * @param {number} count How many lie here, this one on top.
   */
  place({ x, y, width, height, open = { width, height }, isCentred = false, angle = 0 }, count) {
    const { image, name, shape, isBack } = this.look;
    this.count = count;
    const [dx, dy] = isCentred ? [(width - open.width) / 2, (height - open.height) / 2] : [0, 0];
    setLengths(this.element, { left: x + dx, top: y + dy, ...open, "--width": width, "--height": height });
    setLengths(this.card, { left: -dx, top: -dy });
    this.element.style.setProperty("--angle", `${angle}deg`);
    this.card.className = ["card", shape, isBack && !image && "unprinted", count > 1 && "stacked"]
      .filter(Boolean)
      .join(" ");
    this.image.hidden = !image;
    withAttributes(this.image, { src: image && addressOf(image), alt: name ?? "" });
    setText(this.name, image || isBack ? "" : (name ?? ""));
    setText(this.badge, count > 1 ? String(count) : "");
    if (!this.element.dataset.action) this.describe();
  }

  describe() {
    withAttributes(this.element, { role: "img", "aria-label": this.label, tabindex: this.look.isBack ? null : "-1" });
  }
}

/**
 * Lets pieces glide from where they were to where `change` puts them.
 * @param {() => Piece[]} all
 * @param {number} duration
 * @param {() => void} change
 */
export function glide(all, duration, change) {
  const shown = () => all().filter((piece) => piece.element.isConnected);
  const before = new Map(shown().map((piece) => [piece, piece.card.getBoundingClientRect()]));
  change();
  const pieces = shown();
  for (const piece of pieces)
    piece.card.getAnimations().forEach((animation) => animation.id === "glide" && animation.cancel());
  const after = pieces.map((piece) => piece.card.getBoundingClientRect());
  pieces.forEach((piece, index) => {
    const [from, to] = [piece.origin ?? before.get(piece), after[index]];
    piece.origin = null;
    if (!from || duration === 0 || prefersCalm()) return;
    const [dx, dy] = [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
    if (Math.hypot(dx, dy) < 2) return;
    const scale = Math.max(from.width, from.height) / Math.max(to.width, to.height, 1);
    const timing = { duration, easing: "cubic-bezier(.3, 0, .2, 1)", id: "glide" };
    piece.card.animate({ translate: [`${dx}px ${dy}px`, "0 0"], scale: [scale, 1] }, timing);
    if (Math.hypot(dx, dy) > to.height * 0.8) piece.element.animate({ zIndex: [9, 9] }, duration);
  });
}
