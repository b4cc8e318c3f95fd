// The dice in the middle of the table, which a script throws and does not keep as pieces.

/** @import {Game, Throw} from "./types.js" */
import { make, prefersCalm, redraw, withAttributes } from "./dom.js";
import { addressOf } from "./server.js";
import { say } from "./words.js";

/** Which of a face's nine places hold a pip. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MOST_SHOWN = 12;
/** Dice that nobody has thrown for this many steps give up their room. */
const LINGER_STEPS = 12;

/** @param {Throw} thrown */
function die({ label, hasPips, image }) {
  const pips = hasPips ? PIPS[Number(label) - 1] : undefined;
  if (image) return make("span", "die", Object.assign(new Image(), { src: addressOf(image), alt: "" }));
  if (!pips) return make("span", label.length > 2 ? "die wordy" : "die", label);
  return make(
    "span",
    "die pipped",
    ...Array.from({ length: 9 }, (_, place) => make("i", pips.includes(place) ? "pip" : "")),
  );
}

/**
 * @param {Element} element
 * @param {number} duration
 */
export function tumble(element, duration) {
  const path = ["translate(-40px, -50px) rotate(-400deg) scale(1.4)", "translate(8px, 4px) rotate(30deg)", "none"];
  if (!prefersCalm()) element.animate({ transform: path, offset: [0, 0.75, 1] }, { duration: duration * 0.7, easing: "ease-out" });
}

export class Dice {
  element = Object.assign(make("div", "dice"), { hidden: true });
  /** @type {Throw[]} */
  throws = [];
  /** How many were thrown in the latest step that had a throw, and its position. */
  latest = { count: MOST_SHOWN, position: -1 };

  /**
   * A die that was thrown again is shown once.
   * @param {Game} game
   */
  follow({ table, phases, position, mayThrow }) {
    const count = phases.flatMap((phase) => phase.motions).filter((motion) => motion.kind === "throw").length;
    if (count > 0 || this.latest.position < 0) this.latest = { count: Math.min(count || MOST_SHOWN, MOST_SHOWN), position };
    const isRecent = Math.abs(position - this.latest.position) < LINGER_STEPS;
    this.element.hidden = !mayThrow && !(isRecent && table.throws.length > 0);
    this.show(table.throws.slice(-this.latest.count));
  }

  /** @param {Throw[]} throws */
  show(throws) {
    this.throws = throws;
    redraw(this.element, throws, () => (throws.length > 0 ? throws : [{ label: "?", hasPips: false }]).map(die));
    this.describe();
  }

  describe() {
    const label = say("thrown", this.throws.map((thrown) => thrown.label).join(", ") || "—");
    withAttributes(this.element, { role: "img", "aria-label": label });
  }

  /**
   * @param {Throw[]} throws
   * @param {number} duration
   */
  roll(throws, duration) {
    this.element.hidden = false;
    this.show(throws.slice(-MOST_SHOWN));
    for (const element of this.element.children) tumble(element, duration);
  }
}
