// One piece on the table. Its element is the part that shows, and so can be tapped; its picture may reach under others.

/** @import {Figure, Look, Zone} from "./types.js" */
import { make, prefersCalm, redraw, setLengths, setText, withAttributes } from "./dom.js";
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
  notes = make("span", "tags");
  card = make("span", "card", this.name, this.image);
  element = make("div", "piece", this.card, this.badge, this.notes);
  /** Its place in a spread, which stays a gap when it is taken. */
  slot = -1;
  /** @type {DOMRect | null} Where it glides from, if it was not on show there. */
  origin = null;
  count = 1;
  /** In degrees, clockwise. */
  turn = 0;
  /** @type {string | null} The point of the compass at which it stands on what lies under it. */
  spot = null;
  /** @type {string[]} */
  tags = [];
  /** @type {Figure[]} */
  figures = [];
  /** Whether it lies face down, and is up only until its viewer taps on. */
  isPeeked = false;
  /** Whether it is part of a selection, or is its viewer's secret pick. */
  isTicked = false;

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

  /**
   * Takes the pose and the notes of the piece at `index` of `zone`, or none.
   * @param {Zone | undefined} zone
   * @param {number | null} index
   */
  lieAs(zone, index) {
    const pose = zone?.poses.find((pose) => pose.index === index);
    this.turn = pose?.turn ?? 0;
    this.spot = pose?.spot ?? null;
    this.tags = zone?.tags.flatMap(([at, text]) => (at === index ? [text] : [])) ?? [];
    this.figures = zone?.figures.filter((figure) => figure.index === index) ?? [];
    this.isPeeked = zone?.peeked.includes(index ?? -1) ?? false;
    this.isTicked = false;
  }

  /** The same for copies that may lie in one stack. */
  get likeness() {
    return JSON.stringify([keyOf(this.look), this.remarks, this.turn, this.isTicked]);
  }

  /** All that its notes say. */
  get remarks() {
    return [...this.figures.map(({ name, value }) => (value === null ? name : `${name}: ${value}`)), ...this.tags];
  }

  /** What a screen reader says. */
  get label() {
    const { name, isBack } = this.look;
    const words = [name, isBack && say(name === null ? "faceDown" : "turned"), this.count > 1 && `× ${this.count}`];
    return [...words, ...this.remarks, this.isTicked && say("picked")].filter(Boolean).join(", ");
  }

  /**
   * @param {Placement} placement
   * @param {number} count How many lie here, this one on top.
   */
  place({ x, y, width, height, open = { width, height }, isCentred = false, angle = 0 }, count) {
    const { image, name, shape, isBack, isDie } = this.look;
    this.count = count;
    const [dx, dy] = isCentred ? [(width - open.width) / 2, (height - open.height) / 2] : [0, 0];
    setLengths(this.element, { left: x + dx, top: y + dy, ...open, "--width": width, "--height": height });
    setLengths(this.card, { left: -dx, top: -dy });
    this.element.style.setProperty("--angle", `${angle + this.turn}deg`);
    this.element.classList.toggle("ticked", this.isTicked);
    this.element.classList.toggle("peeked", this.isPeeked);
    this.card.className = ["card", shape, isDie && "cube", isBack && !image && "unprinted", count > 1 && "stacked"]
      .filter(Boolean)
      .join(" ");
    this.image.hidden = !image;
    withAttributes(this.image, { src: image && addressOf(image), alt: name ?? "" });
    setText(this.name, image || isBack ? "" : (name ?? ""));
    setText(this.badge, count > 1 ? String(count) : "");
    redraw(this.notes, this.tags, () => this.tags.map((tag) => make("span", "tag", tag)));
    if (!this.element.classList.contains("lit")) this.describe();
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
